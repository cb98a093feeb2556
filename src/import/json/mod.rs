//! Reads the JSON formats that are streams of records, and has what every JSON format needs.

mod own;
mod problem;
mod records;
mod ripgrep;
mod shape;
mod string;

pub use problem::{problem, reason_of};
pub use records::Records;
pub use shape::format_of;
pub use string::JsonString;
