//! Reads SARIF 2.1.0, one value at a time, so that its text is never held whole.
//!
//! A run may give its rules and its files after its results. So results wait, packed, until their run ends.

mod log;
mod message;
mod run;
mod schema;
mod stream;
mod uri;

pub use log::SarifLog;
