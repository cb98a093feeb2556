//! The arguments, and what each command does with them.

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use super::help;
use super::input::{InputArgs, name_of};
use super::marks::{Check, carry};
use super::messages::{Result, tell};
use super::output::OutputArgs;
use super::publish::{PublishArgs, publish};
use super::search::{SearchArgs, search};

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
    Search(SearchArgs),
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
    /// Add a source tree or a listing to a site, to be searched from static files
    Publish(PublishArgs),
}

pub fn run() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::List {
            files,
            output,
            input,
        } => list(&files, &input, &output),
        Command::Search(arguments) => search(&arguments),
        Command::Publish(arguments) => publish(&arguments),
        Command::Diff {
            old,
            new,
            output,
            input,
        } => diff([old, new], &input, &output),
    };
    match outcome {
        Ok(Check::Passed) => ExitCode::SUCCESS,
        Ok(Check::Failed) => ExitCode::from(1),
        Err(error) => {
            tell(&error.to_string());
            ExitCode::from(2)
        }
    }
}

fn list(files: &[PathBuf], input: &InputArgs, output: &OutputArgs) -> Result<Check> {
    let mut output = output.prepare(files.len())?;
    output.print_all(input.open_all(files)?)
}

fn diff(files: [PathBuf; 2], input: &InputArgs, output: &OutputArgs) -> Result<Check> {
    let mut output = output.prepare(1)?;
    let Ok([mut old, mut new]) = <[_; 2]>::try_from(input.open_all(&files)?) else {
        unreachable!("two files were opened");
    };
    if old.review.has_facts() {
        carry(&name_of(&files[0]), &mut old, &mut new);
    }
    output.print_comparison(&old, new)
}
