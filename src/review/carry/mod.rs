//! Carries facts from one version of a listing to another. They are copied, and never moved.
//!
//! Invariant: a claim arrives without doubt only where the code is the same. With source, that is
//! its whole passage. Without, it is the line's text, and strong evidence that it is that line.

mod by_lines;
mod by_passages;
mod claims;
mod kinship;
mod passage_rows;
mod route;
mod routes;

pub use claims::carry;
pub use kinship::{Kinship, could_be_related};
pub use routes::{Routes, route_by_passages};
