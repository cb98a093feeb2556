//! Long work, done in short steps that take turns, so that any of it can be watched and cancelled.

mod job;
mod lookups;
mod queue;
mod work;

pub use job::{Finished, Purpose};
pub use lookups::{FindCallees, FindCallers, FindDefinitions};
pub use queue::{Jobs, Queued, Turn};
pub use work::{AttachTree, AwaitFolder, LoadArchive, LoadListing, RunSearch, SurveyListing};
