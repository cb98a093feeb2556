//! Marks, and how the rows of one listing correspond to those of another.

mod diff;
mod words;

pub use words::{WordEdit, changed_words};
