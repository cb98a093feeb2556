//! The one policy for opening, merging and comparing, which the page and the command line share.

mod combining;
mod holding;
mod input;
mod loading;
mod reviewed;

pub use combining::{Part, together};
pub use holding::Holding;
pub use input::{Content, Input};
pub use loading::Loader;
pub use reviewed::Document;
