//! Answers the page's questions, and writes the files that it saves.

mod about_listings;
mod about_source;
mod about_tree;
mod completion;
mod dispatch;
mod readiness;

pub use dispatch::answer;
