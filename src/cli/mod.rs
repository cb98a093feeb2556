//! The command line: a thin native front on the engine.
//!
//! Rows go to standard output and all else to standard error. The exit status is 0, also with no
//! rows, or 2 on an error.
//!
//! A command flattens [`output::OutputArgs`] into its arguments and calls `prepare` before its work,
//! so that a bad filter fails at once. It then hands each labelled listing to `Output::print`.

mod help;
mod input;
mod output;
mod search;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::review::compare;
use input::InputArgs;
use output::{OutputArgs, tell};

/// An error is a message for the user.
type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Sift code cross-reference listings: who writes what, where, and what is left to review
#[derive(Parser)]
#[command(name = "refsift", version, after_help = help::OVERVIEW)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Label, filter and convert listings from OpenGrok, grep, cscope and others
    #[command(after_help = [help::FILTER, help::LIST].join("\n\n"))]
    List {
        /// Listings or review files; `-` is standard input
        #[arg(value_name = "FILE", default_value = "-")]
        files: Vec<PathBuf>,
        #[command(flatten)]
        output: OutputArgs,
        #[command(flatten)]
        input: InputArgs,
    },
    /// Search a source folder or archive, and label what each hit does
    Search(search::SearchArgs),
    /// Compare two listings, ignoring line drift, whitespace and the order of files
    #[command(after_help = [help::FILTER, help::DIFF].join("\n\n"))]
    Diff {
        /// The earlier listing or review file; `-` is standard input
        old: PathBuf,
        /// The later one. It takes over the marks of OLD
        new: PathBuf,
        #[command(flatten)]
        output: OutputArgs,
        #[command(flatten)]
        input: InputArgs,
    },
}

pub fn run() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::List {
            files,
            output,
            input,
        } => list(&files, &input, &output),
        Command::Search(arguments) => search::search(&arguments),
        Command::Diff {
            old,
            new,
            output,
            input,
        } => diff([old, new], &input, &output),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            tell(&error.to_string());
            ExitCode::from(2)
        }
    }
}

fn list(files: &[PathBuf], input: &InputArgs, output: &OutputArgs) -> Result {
    let output = output.prepare()?;
    let mut opened = input.open_all(files)?;
    for (listing, review) in &mut opened {
        output.carry_marks(listing, review);
    }
    output.write(&opened)
}

fn diff(files: [PathBuf; 2], input: &InputArgs, output: &OutputArgs) -> Result {
    let output = output.prepare()?;
    let mut opened = input.open_all(&files)?;
    let [(old, old_review), (new, new_review)] = &mut opened[..] else {
        unreachable!("two files were opened");
    };
    new_review.merge(new, old_review);
    output.carry_marks(new, new_review);
    output.write(&[(compare(old, new)?, Default::default())])
}
