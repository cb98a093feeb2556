//! Hashes the source around each row of a listing, so that a verdict can tell when that changes.
//!
//! Invariant: the hashes depend on the code alone. Comments, the whitespace outside strings, line
//! numbers and paths make no difference, except that a hit in a comment covers that comment.

mod file;
mod passages;
mod source;
mod squeeze;
mod walk;

pub use walk::{Survey, files_of};
