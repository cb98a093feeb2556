//! Searches a tree into a listing.
//!
//! Invariant: rows come in order of path and line, each labelled as it is added, and they are the
//! same whatever is cached and however the work is divided.

mod aim;
#[cfg(not(target_arch = "wasm32"))]
mod all_cores;
mod batch;
mod driver;
mod file;
mod helper;
mod labeller;
mod narrowing;
mod notices;
mod plan;
mod preparation;
mod probe;
mod referent;
mod scan;
mod sharing;
mod stored;
mod walk;

pub use batch::SearchError;
pub use driver::Search;
pub(super) use file::Match;
pub use helper::SearchHelper;
pub(super) use labeller::Labeller;
pub(super) use plan::Plan;
pub use referent::Referent;
pub(super) use scan::Scan;
