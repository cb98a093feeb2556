//! Turns an archive or a folder into a [`Tree`](super::Tree).
//!
//! Invariant: every file is either in the tree or listed as skipped, with the reason, and the
//! outcome does not depend on the order in which files arrive.

mod archive;
mod builder;
#[cfg(not(target_arch = "wasm32"))]
mod disk;
mod error;
mod folder;
mod git_index;
mod ignores;
mod input;
mod intake;
mod kept;
mod kind;
mod members;
mod names;
#[cfg(not(target_arch = "wasm32"))]
mod reread;
mod revision;
mod tar_members;
mod top_folder;
mod zip_members;

pub use archive::ArchiveLoader;
#[cfg(not(target_arch = "wasm32"))]
pub use disk::read_folder;
#[cfg(not(target_arch = "wasm32"))]
pub(super) use disk::{Taken, read_selection};
pub use error::{LoadError, MAX_TREE_BYTES, MAX_TREE_FILES};
pub use folder::{BlindSpot, FolderFacts, FolderLoader};
pub use input::ReadSeek;
pub use kept::{KeptLoader, write_kept};
pub use kind::ArchiveKind;
#[cfg(not(target_arch = "wasm32"))]
pub(super) use reread::read_again;
