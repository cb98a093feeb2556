//! The one table in the middle: rows and their hits, as columns of equal length.
//!
//! An import and a search build the same [`Listing`]; nothing downstream knows which made it.

mod alphabet;
pub(crate) mod block;
mod hits;
mod label_columns;
mod labels;
mod line_regex;
mod listing;
mod lockstep;
mod marks;
mod name_set;
mod names;
mod occurrences;
mod pattern;
mod pattern_budget;
mod report;
mod reports;
mod room;
mod rows;
mod surroundings;
mod vocabulary;

pub use alphabet::Alphabet;
pub use hits::{Hit, Hits, MAX_HITS};
pub use label_columns::{HitId, KeyedColumn, LabelColumns};
pub use labels::{
    Access, Certainty, LABELS, Label, LabelOf, LabelSpec, LabelValue, Place, Position, Uses,
};
pub(crate) use labels::{hit_record, if_name, with_label_table};
pub use line_regex::PatternError;
pub use listing::{Basis, Change, Changes, Listing, Provenance, SkippedLine, Subject, split_scope};
pub use marks::{
    Coverage, Doubt, GoneMark, Mark, Marking, Marks, Opinion, Standing, Verdict, timestamp,
};
pub use name_set::NameSet;
pub use names::{NameColumn, NameId, Names};
pub use pattern::{Finder, Pattern, wildcard_matches};
pub use pattern_budget::{OverBudget, PatternBudget};
pub use report::{ColumnUnit, Note, NoteKind, Report, Severity, without_line_numbers};
pub use reports::{ReportText, Reports};
pub use room::OutOfMemory;
pub(crate) use room::grow;
pub use rows::{MAX_ROWS, MAX_TEXT_BYTES, OverLimit, Role, Row, RowId, Rows, check_limits};
pub use surroundings::{Passage, Print, Spot, Surroundings, TreeFiles, TreeName};
pub use vocabulary::Vocabulary;
pub(crate) use vocabulary::vocabulary;
