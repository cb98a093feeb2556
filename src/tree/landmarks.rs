//! Where a file's functions, comments and strings lie: all that marks need of its analysis.

use std::ops::Range;

use crate::model::Place;
use crate::syntax::{Language, Outline};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Landmarks {
    pub language: Language,
    /// The bytes of each function or prototype and of its name, in order of their start.
    pub functions: Vec<(Range<usize>, Range<usize>)>,
    pub comments_and_strings: Vec<(Range<usize>, Place)>,
}

impl Landmarks {
    pub(super) fn of(outline: &Outline) -> Self {
        Self {
            language: outline.language(),
            functions: outline.functions().collect(),
            comments_and_strings: outline.comments_and_strings().collect(),
        }
    }
}
