//! The one policy for opening, merging and comparing, which the page and the command line share.

mod adding;
mod combining;
mod holding;
mod input;
mod loading;
mod relabelling;
mod review_loading;
mod reviewed;

pub use adding::{Adder, rows_in_file};
pub use combining::{Joiner, Part};
pub use holding::Holding;
pub use input::{Content, Input};
pub use loading::Loader;
pub use relabelling::Relabelling;
pub use review_loading::ReviewLoader;
pub use reviewed::Document;
