//! Turns a listing and a lens into screenfuls: groups, facets and the four views.
//!
//! Invariant: every count is of rows, and equals what its filter terms leave.

mod buckets;
mod calls;
mod code;
mod completion;
mod cursor;
mod detail;
mod facets;
mod folders;
mod functions;
mod layout;
mod lines;
mod members;
mod one_way;
mod picking;
mod reports;
mod units;
mod viewer;

pub use code::{source_spans, visible};
pub use completion::Word;
pub use viewer::Viewer;
