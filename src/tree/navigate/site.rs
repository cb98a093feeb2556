//! One occurrence of a name, with all that a list shows of it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::syntax::Tag;
use crate::tree::analysis::Analysis;
use crate::tree::lines::line_around;
use crate::tree::{FileId, Tree};

/// How much of its line a site carries on either side of the name.
const CONTEXT_BYTES: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Site {
    pub file: FileId,
    pub path: String,
    pub line: u32,
    /// The bytes before the name in its line.
    pub column: u32,
    pub name: String,
    /// The function or the macro that it is in.
    pub scope: Option<String>,
    /// What it declares.
    pub tag: Option<Tag>,
    /// Its line without the indentation, or the part around it of a long one.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Use {
    Call,
    /// A call of a member, which may or may not hold the function.
    MemberCall,
    /// It is named without being called: stored in a table, passed on, or exported.
    Address,
    /// It is put in the member that was asked about.
    Implementation,
}

/// A place where a function is called or named.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reference {
    pub site: Site,
    pub kind: Use,
}

impl Site {
    pub(super) fn new(tree: &Tree, file: FileId, analysis: &Analysis, span: Range<usize>) -> Self {
        let (text, outline) = (tree.text(file), &analysis.outline);
        let from = text.ceil_char_boundary(span.start.saturating_sub(CONTEXT_BYTES));
        let near = &text[from..text.floor_char_boundary(span.end + CONTEXT_BYTES)];
        let define = analysis
            .facts
            .define_around(text, span.start)
            .filter(|_| outline.language().has_macros());
        let line = analysis.lines.line_at(text, span.start);
        Self {
            file,
            path: tree.path(file).to_owned(),
            line,
            column: analysis
                .lines
                .start_of(text, line)
                .map_or(0, |start| span.start - start) as u32,
            name: text[span.clone()].to_owned(),
            scope: define
                .or_else(|| outline.scope_at(span.start))
                .map(|name| text[name].to_owned()),
            text: near[line_around(near, span.start - from)].trim().to_owned(),
            tag: outline.tag_at(text, span),
        }
    }
}
