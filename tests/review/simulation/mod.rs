//! Edits C files at random, knows the truth by the identity of each line, and scores the marks.
//!
//! `cargo test --test review -- --ignored --nocapture` runs it on Linux.

mod project;
mod scoring;
