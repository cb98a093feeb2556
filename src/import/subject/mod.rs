//! What a listing is about.

mod candidates;
mod clues;
mod common;
mod doubts;
mod header;
mod names;
mod sample;

pub use clues::Clues;
