//! The review file: a listing with its labels and the facts about its lines, as JSON.
//!
//! Invariants: the same review always gives the same bytes, and a row's marks have a line to
//! themselves, so that git merges marks on neighbouring rows. `docs/review-file.md` has the format.

mod conflict;
mod marks;
mod read;
mod rows;
mod stream;
mod write;

pub use read::{FileError, FileReader, is_review_file, read_file};
pub use write::{FileWriter, write_file, write_without_marks};
