//! The pane under the results: the selected row's labels, its mark and note, and its source.

mod earlier_source;
mod line;
mod lists;
mod lookups;
mod navigator;
mod note;
mod opinions;
mod reading;
mod report;
mod selected;
mod source;

pub use selected::Pane;
pub use source::Shown;
