//! What the page can ask without changing anything. Each question has its answer's type.

use std::ops::Range;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::key::ListingKey;
use super::source::{GutterLine, SourceLines};
use crate::export::{self, Contents};
use crate::model::{GoneMark, SkippedLine};
use crate::query::Dialect;
use crate::tree::{
    Description, FolderRow, Found, Lit, Meaning, OutlineEntry, Reference, Site, Skipped,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct QuestionId(pub u32);

/// The answer to a question whose work the user cancelled.
pub const CANCELLED: &str = "Cancelled.";

pub trait Question: Into<AnyQuestion> + Clone + PartialEq + 'static {
    type Answer: Serialize + DeserializeOwned;

    fn encode(answer: &Self::Answer) -> Vec<u8> {
        postcard::to_stdvec(answer).expect("answers are plain data")
    }

    fn decode(bytes: &[u8]) -> Result<Self::Answer, String> {
        postcard::from_bytes(bytes).map_err(|_| "The engine's answer cannot be read.".to_owned())
    }
}

macro_rules! questions {
    ($($(#[$doc:meta])* $name:ident { $($field:ident: $kind:ty),* } -> $answer:ty;)+) => {
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        pub enum AnyQuestion {
            $($name($name)),+
        }

        $(
            $(#[$doc])*
            #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
            pub struct $name {
                $(pub $field: $kind),*
            }

            impl Question for $name {
                type Answer = $answer;
            }

            impl From<$name> for AnyQuestion {
                fn from(question: $name) -> Self {
                    Self::$name(question)
                }
            }
        )+
    };
}

questions! {
    Complete { dialect: Dialect, text: String, caret: usize } -> Completions;
    SkippedLines { key: ListingKey, limit: u32 } -> Portion<SkippedLine>;
    GoneMarks { key: ListingKey, limit: u32 } -> Portion<GoneMark>;
    SkippedFiles { limit: u32 } -> Portion<Skipped>;
    /// The answer is paths, the best first.
    FilesLike { typed: String, limit: u32 } -> Portion<String>;
    /// What a file defines, if the name holds `filter` in any case.
    OutlineOf { path: String, filter: String, limit: u32 } -> Portion<OutlineEntry>;
    /// The name of the function that a line is in, if any.
    FunctionAt { at: Location } -> Option<String>;
    DefinitionsAt { at: Location, limit: u32 } -> Portion<Site>;
    CallersOf { name: String, in_file: String, limit: u32 } -> Portion<Reference>;
    /// What the name at a place leads to. With no column, it is the function that the line is in.
    CalleesAt { at: Location, limit: u32 } -> Portion<Reference>;
    MeaningAt { at: Location } -> Option<Meaning>;
    /// Absent where there is no name of the code.
    DescriptionAt { at: Location } -> Option<Description>;
    /// The uses of what a name is, within some lines of its file. Ranges of lines count from 0.
    UsesAt { at: Location, lines: Range<u32> } -> Vec<Lit>;
    /// The paths that an `#include` in the file at `path` may mean.
    IncludedBy { path: String, included: String } -> Vec<String>;
    /// Lines of a file in the open tree or the earlier one, with where `sought` is in them.
    SourceOf { path: String, lines: Range<u32>, sought: String, is_earlier: bool } -> SourceLines;
    /// The lines as they are in the file.
    TextOf { path: String, lines: Range<u32> } -> String;
    /// What the shown listings say of some lines. A new `edition` asks again.
    GutterOf { path: String, lines: Range<u32>, edition: u32 } -> Vec<GutterLine>;
    /// The first match from a place on, or the last before it.
    FindFrom { at: Location, sought: String, is_backwards: bool } -> Option<Found>;
    /// The paths of folders end in `/`.
    FoldersOf { open: Vec<String> } -> Vec<FolderRow>;
    /// What each kind of export would hold now.
    WhatWouldLeave {} -> Leaving;
    /// The answer is a file.
    WriteFile { of: FileOf } -> ();
    /// The shown listing, packed for a link, and what that holds.
    PackLink {} -> (String, Contents);
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum FileOf {
    View(export::Format),
    Selection,
    Review(ListingKey),
    /// The open tree, for this browser to keep.
    Tree,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Leaving {
    /// The rows that pass the filter.
    pub view: Contents,
    /// All of the shown listings, as their review files have them.
    pub listings: Contents,
    /// Likewise the listing that they are compared with, which a report has too.
    pub earlier: Option<Contents>,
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

/// The start of a list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Portion<T> {
    pub entries: Vec<T>,
    pub total: u32,
}

impl<T> Portion<T> {
    pub fn first(limit: u32, all: impl ExactSizeIterator<Item = T>) -> Self {
        Self {
            total: all.len() as u32,
            entries: all.take(limit as usize).collect(),
        }
    }

    /// How many further entries there are.
    pub fn more(&self) -> u32 {
        self.total - self.entries.len() as u32
    }
}

/// A place in the open tree. Lines and byte columns count from 1; column 0 is none in particular.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    pub path: String,
    pub line: u32,
    pub column: u32,
}

impl Location {
    pub fn of_line(path: &str, line: u32) -> Self {
        Self {
            path: path.to_owned(),
            line,
            column: 0,
        }
    }
}
