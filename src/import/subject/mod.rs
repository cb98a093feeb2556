//! What a listing is about.

mod candidates;
mod clues;
mod commands;
mod common;
mod doubts;
mod header;
mod names;
mod sample;

pub use clues::Clues;
