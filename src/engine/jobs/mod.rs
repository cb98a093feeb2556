//! Long work, done in short steps that take turns, so that any of it can be watched and cancelled.

mod exports;
mod job;
mod lookups;
mod queue;
mod reviews;
mod showing;
mod work;

pub use exports::{ExportReview, ExportRows};
pub use job::{Bench, Finished, Purpose};
pub use lookups::{FindCallees, FindCallers, FindDefinitions};
pub use queue::{Jobs, Queued, Turn};
pub use reviews::{LoadReview, SketchListing, SurveyListing};
pub use showing::{Present, Relabel};
pub use work::{AttachTree, AwaitFolder, LoadArchive, LoadListing, RunSearch};
