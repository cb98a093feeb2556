//! What the views draw from one line's tokens: its colours, and its shape.

mod colour;
mod shape;

pub use colour::{Class, colour};
pub use shape::shape;
