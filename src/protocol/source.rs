//! One screenful of a file, and what the listings say of it. Bytes of a line count from 0.

use std::ops::Range;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::screen::Span;
use crate::model::{Access, Mark};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SourceLines {
    pub path: String,
    pub total: u32,
    /// No analyser reads it, so its words may be no names.
    pub is_prose: bool,
    /// The index of `lines[0]`.
    pub first: u32,
    pub lines: Vec<Rc<SourceLine>>,
}

impl SourceLines {
    /// A line is cut after this many bytes.
    pub const WIDTH: usize = 2000;

    /// Lines count from 1 here.
    pub fn line(&self, number: u32) -> Option<&SourceLine> {
        Some(
            self.lines
                .get(number.checked_sub(self.first + 1)? as usize)?,
        )
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SourceLine {
    pub spans: Vec<SourceSpan>,
    /// Where the text that is sought is.
    pub found: Vec<Range<u32>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SourceSpan {
    pub span: Span,
    pub start: u32,
    pub link: Option<Link>,
}

impl SourceSpan {
    /// Whether it has the byte at a column, which counts from 1.
    pub fn holds(&self, column: u32) -> bool {
        (self.start + 1..=self.start + self.span.text.len() as u32).contains(&column)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Link {
    Name,
    /// What an `#include` names, with its quotes.
    Include,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct GutterLine {
    /// Counts from 1.
    pub line: u32,
    pub hits: Vec<Range<u32>>,
    /// The most notable among its hits.
    pub access: Option<Access>,
    /// It is in a listing for being a hit or a finding, and not only for its mark.
    pub is_listed: bool,
    pub mark: Mark,
    pub note: Option<String>,
}
