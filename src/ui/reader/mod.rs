//! The source, beside the results: one file to read, search, follow and mark.

mod breadcrumb;
mod card;
mod cursor;
mod earlier;
mod find;
mod keys;
mod line;
mod line_bar;
mod lists;
mod lookups;
mod navigator;
mod pointer;
mod text;
mod whole;

pub use earlier::EarlierSource;
pub use whole::{Reader, Shown};
