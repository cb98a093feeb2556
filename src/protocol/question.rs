//! What the page can ask without changing anything.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Span;
use crate::export;
use crate::query::Dialect;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Question {
    Complete {
        dialect: Dialect,
        text: String,
        caret: usize,
    },
    /// The first `limit` of a list.
    List {
        of: ListOf,
        limit: u32,
    },
    /// Lines of a tree's file, counted from 0.
    Source {
        path: String,
        lines: Range<u32>,
    },
    File(FileOf),
    /// The shown listing, packed for a link.
    Share,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ListOf {
    SkippedLines(String),
    GoneMarks(String),
    SkippedFiles,
    FilesLike(String),
    Outline(String),
    /// The function that a line is in, if any.
    Enclosing(Location),
    Definitions(Location),
    Callers {
        name: String,
        in_file: Option<String>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum FileOf {
    View(export::Format),
    Selection,
    Review(String),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    Completions(Completions),
    List(List),
    Source(SourceLines),
    /// The file's bytes come with the message.
    File,
    Text(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Completions {
    /// The bytes of the text that a choice replaces.
    pub span: Range<usize>,
    pub choices: Vec<Completion>,
    /// Says that there are more, or that the tree is still being read.
    pub footnote: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Completion {
    pub text: String,
    pub hint: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct List {
    pub entries: Vec<ListEntry>,
    pub total: u32,
}

impl List {
    pub fn first<T>(
        limit: u32,
        all: impl ExactSizeIterator<Item = T>,
        entry: impl FnMut(T) -> ListEntry,
    ) -> Self {
        Self {
            total: all.len() as u32,
            entries: all.take(limit as usize).map(entry).collect(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ListEntry {
    pub name: String,
    pub detail: String,
    pub location: Option<Location>,
    /// It is a function, whose callers can be asked for in turn.
    pub has_callers: bool,
}

/// A place in the open tree. Lines and byte columns count from 1; column 0 is none in particular.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    pub path: String,
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SourceLines {
    pub path: String,
    pub total: u32,
    pub first: u32,
    pub lines: Vec<Vec<SourceSpan>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SourceSpan {
    pub span: Span,
    /// Where it starts, if it is a name that can be looked up.
    pub column: Option<u32>,
}
