//! From a name to its definitions, and from a function to its callers.
//!
//! No type is known and no `#include` is followed, so both give every candidate, likeliest first.

mod callers;
mod definitions;

use std::ops::Range;

use serde::{Deserialize, Serialize};

pub use callers::{Caller, Callers, Use};
pub use definitions::Definitions;

use super::analysis::Analysis;
use super::lines::{line_around, start_of_continued_line};
use super::{FileId, Tree};
use crate::model::Place;
use crate::syntax::{Outline, Tag};

/// How much of its line a site carries on either side of the name.
const CONTEXT_BYTES: usize = 200;

/// One occurrence of a name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Site {
    pub file: FileId,
    pub path: String,
    pub line: u32,
    /// The function or the macro that it is in.
    pub scope: Option<String>,
    /// What it declares.
    pub tag: Option<Tag>,
    /// Its line without the indentation, or the part around it of a long one.
    pub text: String,
}

impl Site {
    fn new(tree: &Tree, file: FileId, analysis: &Analysis, span: Range<usize>) -> Self {
        let (text, outline) = (tree.text(file), &analysis.outline);
        let from = text.ceil_char_boundary(span.start.saturating_sub(CONTEXT_BYTES));
        let near = &text[from..text.floor_char_boundary(span.end + CONTEXT_BYTES)];
        Self {
            file,
            path: tree.path(file).to_owned(),
            line: analysis.lines.line_at(text, span.start),
            scope: (macro_around(text, outline, span.start))
                .or_else(|| outline.scope_at(span.start).map(|name| &text[name]))
                .map(str::to_owned),
            text: near[line_around(near, span.start - from)].trim().to_owned(),
            tag: outline.tag_at(text, span),
        }
    }
}

/// The name of the `#define` whose body holds `offset`.
fn macro_around<'a>(text: &'a str, outline: &Outline, offset: usize) -> Option<&'a str> {
    const LONGEST_MACRO: usize = 16 << 10;
    let before = &text[text.ceil_char_boundary(offset.saturating_sub(LONGEST_MACRO))..offset];
    let directive = before[start_of_continued_line(before, before.len())..].trim_start();
    let rest = directive
        .strip_prefix('#')?
        .trim_start()
        .strip_prefix("define")?
        .trim_start();
    let name = &rest[..rest.find(|character| !super::search::in_name(character))?];
    outline.language().has_macros().then_some(name)
}

/// The text before `start` less its final blanks, or nothing if a comment or a string ends it.
fn code_before<'a>(text: &'a str, outline: &Outline, start: usize) -> &'a str {
    let before = text[..start].trim_ascii_end();
    match outline.place_at(before.len().saturating_sub(1)) {
        Some(Place::Code) => before,
        _ => "",
    }
}

/// Whether the name at `start` follows `.` or `->`.
fn is_member(text: &str, outline: &Outline, start: usize) -> bool {
    let before = code_before(text, outline, start);
    before.ends_with("->") || (before.ends_with('.') && !before.ends_with(".."))
}
