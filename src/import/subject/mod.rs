//! What a listing is about.

mod clues;
mod common;
mod header;
mod sample;

pub use clues::Clues;
