//! What a reader of one file asks at every move. None of it searches the tree, so all is answered at once.
//!
//! The file's text must be at hand. Lines count from 1, and bytes of a line from 0.

mod description;
mod find;
mod includes;
mod names;
mod quotation;

pub use description::{Description, describe};
pub use find::{Find, Found};
pub use includes::included_files;
pub use names::{Lit, listed_lines, lit_uses, name_classes};
