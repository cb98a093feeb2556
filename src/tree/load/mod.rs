//! Turns an archive or a folder into a [`Tree`](super::Tree).
//!
//! Invariant: every file is either in the tree or listed as skipped, with the reason, and the
//! outcome does not depend on the order in which files arrive.

mod archive;
mod builder;
#[cfg(not(target_arch = "wasm32"))]
mod disk;
mod folder;
mod ignores;
mod input;
mod intake;
mod members;
mod revision;

use serde::{Deserialize, Serialize};

pub use archive::ArchiveLoader;
pub(super) use builder::path_order;
#[cfg(not(target_arch = "wasm32"))]
pub use disk::read_folder;
#[cfg(not(target_arch = "wasm32"))]
pub(super) use disk::read_folder_keeping;
pub use folder::FolderLoader;
pub use input::{ArchiveKind, ReadSeek};

use crate::model::vocabulary;

pub const MAX_TREE_BYTES: u64 = 2 << 30;
pub const MAX_TREE_FILES: usize = 500_000;

vocabulary! {
    SkipReason {
        Binary = "binary",
        Git = ".git",
        Ignored = "ignored",
        Link = "link",
        /// A device, a pipe or a socket.
        Special = "special file",
        Unreadable = "unreadable",
        /// It leads out of the tree, is absurdly long, or holds a control character.
        UnsafePath = "unsafe path",
        /// A later file has the same path.
        Duplicate = "duplicate",
    }
}

/// A file that is not in the tree, or a whole folder if the path ends in `/`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Skipped {
    pub path: String,
    pub reason: SkipReason,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LoadError {
    #[error(
        "This is neither a folder nor a .tar, .tar.gz, .tar.xz or .zip file. \
         If it is another kind of archive, unpack it and open the folder."
    )]
    NotAnArchive,
    #[error("This tree holds more than the limit of 2 GiB of text. Open a subfolder instead.")]
    TooMuchText,
    #[error("This tree holds more than the limit of 500,000 files. Open a subfolder instead.")]
    TooManyFiles,
    #[error("There is not enough memory for this tree. Open a subfolder instead.")]
    OutOfMemory,
    #[error(
        "This archive unpacks to hundreds of times its size, like a decompression bomb. \
         If you trust it, unpack it and open the folder or a subfolder."
    )]
    Bomb,
    #[error("This archive is truncated: it ends early, {place}. Download or create it again.")]
    Truncated { place: String },
    #[error("This archive cannot be read {place}: {cause}. Download or create it again.")]
    Damaged { place: String, cause: String },
    #[error("{0}")]
    Unreadable(String),
}
