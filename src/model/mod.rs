//! The one table in the middle: rows and their hits, as columns of equal length.
//!
//! An import and a search build the same [`Listing`]; nothing downstream knows which made it.

mod alphabet;
mod hits;
mod line_regex;
mod listing;
mod marks;
mod names;
mod pattern;
mod rows;
mod surroundings;
mod vocabulary;

pub use alphabet::Alphabet;
pub use hits::{Access, Hit, HitId, Hits, Label, Place};
pub use line_regex::PatternError;
pub use listing::{Basis, Change, Changes, Listing, Provenance, SkippedLine, Subject};
pub use marks::{
    Coverage, Doubt, GoneMark, Mark, Marking, Marks, Opinion, Standing, Verdict, timestamp,
};
pub use names::{NameColumn, NameId, Names};
pub use pattern::{Finder, Pattern, wildcard_matches};
pub use rows::{MAX_ROWS, MAX_TEXT_BYTES, Role, Row, RowId, Rows};
pub use surroundings::{Passage, Print, Spot, Surroundings, TreeFiles, TreeName};
pub(crate) use vocabulary::vocabulary;
