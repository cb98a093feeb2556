//! The four views of a result.

mod calls;
mod functions;
mod grid;
mod keys;
mod lines;
mod members;
mod overview;
mod row;

pub use grid::{Results, title};
pub use lines::Place;
