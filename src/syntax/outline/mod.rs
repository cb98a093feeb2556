//! The last pass: runs the others, and keeps what they found.
//!
//! A whole file gives an [`Outline`] and [`Facts`]. A few lines give only labels.

mod analyser;
mod details;
mod facts;
mod fragments;
mod gather;
mod name_index;
mod owners;
mod scopes;
mod spelling;
mod stored;

pub use analyser::Analyser;
pub use facts::{Declaration, Facts, Storage};
pub use fragments::Fragments;
pub use spelling::Scratch;
pub use stored::{Definition, NameKind, Outline, Standing};
