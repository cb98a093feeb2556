//! Writes a tree as the static files that `published` reads.
//!
//! Invariant: the manifest is replaced last and at once, so a run that stops leaves the earlier version whole.

mod blocks;
mod census;
mod cutting;
mod labelling;
mod numbering;
mod output;
mod signatures;
mod sorting;
mod writer;

pub use output::{publish_file, replace_file};
pub use writer::{Published, Stage, publish};
