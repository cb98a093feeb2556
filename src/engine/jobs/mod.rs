//! Long work, done in short steps that take turns, so that any of it can be watched and cancelled.

mod exports;
mod job;
mod lookups;
mod published;
mod queue;
mod reviews;
mod showing;
mod supply;
mod work;

pub use exports::{ExportReview, ExportRows, ExportTree};
pub use job::{Bench, Finished, Purpose};
pub use lookups::{FindCallees, FindCallers, FindDefinitions};
pub use published::{AwaitPieces, KeepOffline, LoadPublished};
pub use queue::{Jobs, Queued, Turn};
pub use reviews::{LoadReview, SeekAdded, SketchListing, SurveyListing};
pub use showing::{Present, Relabel};
pub use work::{AttachTree, AwaitFolder, LoadArchive, LoadKept, LoadListing, RunSearch};
