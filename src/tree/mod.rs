//! Source trees: loading, searching, navigating, and attaching one to a listing.
//!
//! A [`Tree`] has a [`Catalog`], its files' texts and its [`Globals`](crate::syntax::Globals), and no
//! index. Files are analysed when something needs them, and [`Tree::idle_step`] does it ahead of time;
//! neither changes any result. `docs/analyser.md` has the parts.
//!
//! Long work is a value with a `progress`, and a `step` of a few milliseconds that says whether it is
//! finished: with `true`, or with what it made. Drop it to cancel. A step that lacks a file's text does
//! not finish, and [`Tree::take_awaited`] then says what to supply.
//!
//! | To | Use |
//! |---|---|
//! | Open an archive | [`ArchiveKind::of`], then [`ArchiveLoader`] |
//! | Open a folder or loose files | [`FolderLoader`], or natively `read_folder` |
//! | Publish, and read what was published | `publish`, [`Tree::published`], [`Tree::pieces`] |
//! | Say what was left out | [`Tree::skipped`], [`Tree::notices`] |
//! | Search | [`Search`] |
//! | Complete a name, find a file | [`Tree::complete`], [`Tree::find_files`] |
//! | Show a file | [`Tree::file`], [`Tree::source`], [`Tree::outline`] |
//! | Follow a name | [`Definitions`], [`Meaning`], [`Callers`], [`Callees`] |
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

// The parts, which do not know the whole.
mod analysis;
mod catalog;
mod effort;
mod find_file;
mod folders;
mod gloss;
mod landmarks;
mod lines;
mod progress;
mod published;
mod source;
mod steps;
mod symbols;
mod texts;

// The whole.
mod source_tree;

// What makes one, and the long work on one.
mod attach;
mod load;
mod navigate;
#[cfg(not(target_arch = "wasm32"))]
mod publish;
mod reading;
mod search;

pub use attach::{Attach, Attached, Drift, Location, TooLarge, file_of_note};
pub use catalog::{Catalog, Caveat, FileId, SkipReason, Skipped};
pub use find_file::FoundFiles;
pub use folders::{FolderRow, first_file, folder_rows};
pub use landmarks::Landmarks;
#[cfg(not(target_arch = "wasm32"))]
pub use load::read_folder;
pub use load::{
    ArchiveKind, ArchiveLoader, BlindSpot, FolderFacts, FolderLoader, KeptLoader, LoadError,
    MAX_TREE_BYTES, MAX_TREE_FILES, ReadSeek, write_kept,
};
pub use navigate::{Callees, Callers, Definitions, Meaning, Reference, Site, Use};
pub use progress::Progress;
#[cfg(not(target_arch = "wasm32"))]
pub use publish::{Published, Stage, publish, publish_file, replace_file};
pub use published::{MANIFEST_FILE, Manifest, PIECES_FOLDER, Piece, Pieces, PublishedError, Wants};
pub use reading::{
    Description, Find, Found, Lit, describe, included_files, listed_lines, lit_uses, name_classes,
};
pub use search::{Referent, Search, SearchError, SearchHelper};
pub use source::{FileOutline, OutlineEntry, SourceLine, SourceWindow};
pub use source_tree::{Mismatch, Tree};
pub use symbols::{Completion, Completions};
