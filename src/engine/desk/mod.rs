//! What is open: listings, and at most one tree.

mod listings;
mod opened;
mod source;

pub use listings::Listings;
pub use opened::{Opened, OpenedId, Revisions, Stage, Tie};
pub use source::{Desk, Source};
