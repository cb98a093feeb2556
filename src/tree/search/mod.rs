//! Searches a tree into a listing.
//!
//! Invariant: rows come in order of path and line, each labelled as it is added, and they are the
//! same whatever is cached and however the work is divided.

#[cfg(not(target_arch = "wasm32"))]
mod all_cores;
mod batch;
mod driver;
mod file;
mod notices;
mod plan;
mod probe;
mod scan;

pub use batch::SearchError;
pub use driver::Search;
pub(super) use file::Match;
pub(super) use plan::Plan;
pub(super) use scan::Scan;
