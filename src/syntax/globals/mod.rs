//! What one file's analysis needs to know of the others: their macros and who includes whom.
//!
//! Each file is surveyed once, without being lexed. After that no other file's text is needed.

mod derive;
mod includes;
mod macros;
mod resolver;
mod survey;
mod tables;
mod visibility;

pub use resolver::Resolver;
pub use survey::Survey;
pub use tables::Globals;
pub use visibility::{Nearness, is_compiled, nearness};
