//! From a name to its definitions, and from a function to its callers.
//!
//! Both go by what the analyser says of each file, and never parse its text. No expression's type is
//! known, so both give every candidate.

mod callers;
mod definitions;
mod site;

pub use callers::{Caller, Callers, Use};
pub use definitions::Definitions;
pub use site::Site;
