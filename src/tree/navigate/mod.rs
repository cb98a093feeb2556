//! From a name to its definitions, and from a function to its callers and callees.
//!
//! All go by what the analyser says of each file, and never parse its text. Where a name's meaning is
//! unknown, they give every candidate.

mod callees;
mod callers;
mod definitions;
mod meaning;
mod site;

pub use callees::Callees;
pub use callers::Callers;
pub use definitions::Definitions;
pub(super) use definitions::declared_on;
pub use meaning::Meaning;
pub(super) use meaning::name_at;
pub use site::{Reference, Site, Use};
