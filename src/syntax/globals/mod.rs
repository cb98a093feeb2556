//! What one file's analysis needs to know of the others: their macros, the declarations of their
//! headers, and who includes whom.
//!
//! Each file is surveyed once, without being lexed. After that no other file's text is needed.

mod declared_names;
mod derive;
mod excerpts;
mod files;
mod index;
mod memo;
mod resolver;
mod skim;
mod survey;
mod tables;
mod visibility;

pub use files::{MOST_CANDIDATES, Reach};
pub use index::Entry;
pub use memo::Memo;
pub use resolver::{Resolver, SeenMacros};
pub use survey::{Shelf, Survey, macro_name};
pub use tables::Globals;
pub use visibility::{Nearness, is_compiled, nearness};
