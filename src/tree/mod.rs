//! Source trees: loading, searching, navigating, and attaching one to a listing.
//!
//! A [`Tree`] keeps its files' text and no index. Files are analysed when something needs them,
//! and [`Tree::idle_step`] does it ahead of time; neither changes any result. Long work is a value
//! with a `step` of a few milliseconds and a `progress`; drop it to cancel.
//!
//! | To | Use |
//! |---|---|
//! | Open an archive | [`ArchiveKind::of`], then [`ArchiveLoader`] |
//! | Open a folder or loose files | [`FolderLoader`], or natively `read_folder` |
//! | Say what was left out | [`Tree::skipped`], [`Tree::notices`] |
//! | Search | [`Search`] |
//! | Complete a name, find a file | [`Tree::complete`], [`Tree::find_files`] |
//! | Show a file | [`Tree::file`], [`Tree::source`], [`Tree::outline`] |
//! | Follow a name | [`Definitions`], [`Callers`] |
//! | Give a listing context | [`Attach`] |
//!
//! ```
//! use refsift::tree::{Callers, FolderLoader, Search};
//!
//! let files = [("a.c", "void stop(int n) { n = 0; }\nvoid run(void) { stop(1); }")];
//! let mut folder = FolderLoader::new(files.map(|(path, text)| (path.into(), text.len() as u64)));
//! for index in folder.ignore_files() {
//!     folder.add_ignore_file(index, files[index].1.as_bytes());
//! }
//! for index in folder.wanted()? {
//!     folder.add(index, files[index].1.into())?;
//! }
//! let mut tree = folder.finish();
//!
//! let mut search = Search::new("refs:n")?;
//! let mut listing = search.listing();
//! while !search.step(&mut tree, &mut listing)? {}
//! assert_eq!(listing.rows.scopes.get(0), Some("stop"));
//!
//! let mut callers = Callers::new(&mut tree, "stop", None);
//! while !callers.step(&mut tree) {}
//! assert_eq!(callers.found()[0].site.scope.as_deref(), Some("run"));
//!
//! while !tree.idle_step() {}
//! assert_eq!(tree.complete("st", false, 10).names[0].name, "stop");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// The tree and what is known of it.
mod analysis;
mod effort;
mod files;
mod lines;
mod load;
mod symbols;

// What can be asked of it.
mod attach;
mod find_file;
mod landmarks;
mod navigate;
mod search;
mod source;

pub use attach::{Attach, Attached, Drift, Location};
use files::File;
pub use files::{FileId, Progress, Tree};
pub use find_file::FoundFiles;
pub use landmarks::Landmarks;
#[cfg(not(target_arch = "wasm32"))]
pub use load::read_folder;
pub use load::{
    ArchiveKind, ArchiveLoader, FolderLoader, LoadError, MAX_TREE_BYTES, MAX_TREE_FILES, ReadSeek,
    SkipReason, Skipped,
};
pub use navigate::{Caller, Callers, Definitions, Site, Use};
pub use search::{Search, TooManyRows};
pub use source::{FileOutline, OutlineEntry, SourceLine, SourceWindow};
pub use symbols::{Completion, Completions};
