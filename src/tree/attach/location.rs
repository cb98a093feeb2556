//! What attaching finds out about one row.

use serde::{Deserialize, Serialize};

use crate::tree::FileId;

/// Where a row is in the tree now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    pub file: FileId,
    /// For a changed row, where its neighbours suggest that it was.
    pub line: u32,
    /// The byte of the line at which a row starts that is only a part of it.
    pub start: u32,
    pub drift: Drift,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Drift {
    Same,
    Moved,
    /// Its text no longer matches.
    Changed,
    /// It is a message and not its line's text, so only its number places it.
    Unchecked,
    /// A patch removes it and the tree has that patch, or it adds it and the tree has not.
    OtherSide,
}

impl Drift {
    /// Whether the tree's line is the row's.
    pub fn is_found(self) -> bool {
        !matches!(self, Self::Changed | Self::OtherSide)
    }
}
