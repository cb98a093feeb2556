//! The command line: a thin native front on the parts that the page's engine also uses.
//!
//! Rows go to standard output and all else to standard error. The exit status is 0, also with no
//! rows; 1 if `--check` fails; or 2 on an error.

mod attach;
mod commands;
mod help;
mod helpers;
mod input;
mod marks;
mod messages;
mod output;
mod publish;
mod search;
mod trees;

pub use commands::run;
