//! Source trees: loading them.

mod file_type;
mod files;
mod find_file;
mod load;

pub use file_type::type_names;
use files::File;
pub use files::{FileId, Progress, Tree};
pub use find_file::FoundFiles;
#[cfg(not(target_arch = "wasm32"))]
pub use load::read_folder;
pub use load::{
    ArchiveKind, ArchiveLoader, FolderLoader, LoadError, MAX_TREE_BYTES, MAX_TREE_FILES, ReadSeek,
    SkipReason, Skipped,
};
