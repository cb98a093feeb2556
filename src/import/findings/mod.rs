//! Reads what compilers and analysers print as text. A finding is a place, and then its wording.
//!
//! The two are read apart, so any spelling of a place goes with any spelling of a severity and a rule.
//! A row's text is the wording. The source that a tool echoes is kept only to check the place by.

mod boxed;
mod draft;
mod framing;
mod place;
mod reader;
mod recognition;
mod wording;

pub use draft::Draft;
pub use recognition::{are_in, parser};
pub use wording::severity_of;
