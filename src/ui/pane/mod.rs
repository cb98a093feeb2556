//! The pane under the results: the selected row's labels, its mark and its note.

mod opinions;
mod report;
mod selected;

pub use selected::Pane;
