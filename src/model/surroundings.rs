//! The source around a listing's rows, as hashes: what a verdict covers besides its own line.
//!
//! The `survey` module makes these. Stores and review files hold them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::marks::Doubt;

/// Which tree a listing's rows were found in, for a report.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
pub struct TreeName {
    pub name: String,
    /// The commit that was checked out. Files may have been edited since.
    #[serde(default)]
    pub revision: Option<String>,
}

/// A file omits an unknown revision. A message to the page names no fields, so it may omit none.
impl Serialize for TreeName {
    fn serialize<S: serde::Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeStruct;
        let has_revision = self.revision.is_some() || !out.is_human_readable();
        let mut fields = out.serialize_struct("TreeName", 1 + usize::from(has_revision))?;
        fields.serialize_field("name", &self.name)?;
        if has_revision {
            fields.serialize_field("revision", &self.revision)?;
        }
        fields.end()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Surroundings {
    pub passages: Vec<Passage>,
    /// One for each row; absent for a row that was not found in the tree.
    pub spots: Vec<Option<Spot>>,
    /// Known only while the tree is, and so never for a review file.
    pub files: Option<Arc<TreeFiles>>,
}

/// A whole function or, outside one, a whole statement or comment.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Passage {
    /// Of its code, less comments and the whitespace outside strings.
    pub hash: u64,
    /// Of a function's name, and otherwise zero.
    pub name: u32,
    pub first_line: u32,
    /// A short hash of each line's code, and zero for a line with none. They tell which lines
    /// changed, never whether any did.
    pub lines: Arc<[u16]>,
}

/// Where a row is in its passage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spot {
    /// An index into [`Surroundings::passages`].
    pub passage: u32,
    /// An index into [`Passage::lines`].
    pub line: u32,
    pub print: Print,
}

/// The code that someone sees in giving a row a verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Print {
    #[serde(with = "postcard::fixint::le")]
    pub passage: u64,
    pub statement: u32,
    pub line: u32,
    /// Of the comments that hits are in, and zero if there are none.
    pub comment: u32,
    /// Of where the hits are in the passage's code, which wrapping the lines does not change.
    pub hits: u32,
    /// How much of the passage's code comes before the line.
    pub start: u32,
}

impl Print {
    /// Why a verdict on this code does not hold for `now`, if it does not.
    pub fn doubt_about(&self, now: &Self, is_function: bool) -> Option<Doubt> {
        let is_same_row = self.hits == now.hits
            || (self.start == now.start && self.line == now.line && self.comment == 0);
        if self.passage == now.passage && self.comment == now.comment && is_same_row {
            None
        } else if self.line != now.line {
            Some(Doubt::Line)
        } else if self.comment != now.comment {
            Some(Doubt::Comment)
        } else if self.passage == now.passage {
            Some(Doubt::Place)
        } else if is_function && self.statement == now.statement {
            Some(Doubt::Function)
        } else {
            Some(Doubt::Statement)
        }
    }
}

/// Which files a tree has, to tell a file that moved from one that was copied.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TreeFiles {
    /// The hash of each path, sorted.
    pub paths: Vec<u64>,
    /// Of all paths and sizes.
    pub digest: u64,
}
