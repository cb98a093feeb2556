//! The arguments, and what each command does with them.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use super::attach::attach_all;
use super::help;
use super::input::{InputArgs, name_of};
use super::marks::{Check, carry};
use super::messages::{Result, tell};
use super::output::OutputArgs;
use super::publish::{PublishArgs, publish};
use super::search::{SearchArgs, search, search_to_compare};

/// Sift code cross-reference listings: who writes what, where, and what is left to review
#[derive(Parser)]
#[command(name = "refsift", version, after_help = help::OVERVIEW)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Label, filter and convert search results, findings, stack traces and patches
    #[command(after_help = [help::FILTER, help::LIST].join("\n\n"))]
    List {
        /// Listings or review files; `-` is standard input
        #[arg(value_name = "FILE", default_value = "-")]
        files: Vec<PathBuf>,
        /// A folder or an archive to find the rows in. Findings and frames gain their code
        #[arg(long)]
        tree: Option<PathBuf>,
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
        /// Compare one search of two trees. OLD and NEW are then folders or archives
        #[arg(long, value_name = "QUERY", allow_hyphen_values = true, conflicts_with_all = ["symbol", "input_format"])]
        search: Option<String>,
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
            tree,
            output,
            input,
        } => list(&files, tree.as_deref(), &input, &output),
        Command::Search(arguments) => search(&arguments),
        Command::Publish(arguments) => publish(&arguments),
        Command::Diff {
            old,
            new,
            search,
            output,
            input,
        } => diff([old, new], search.as_deref(), &input, &output),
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

fn list(
    files: &[PathBuf],
    tree: Option<&Path>,
    input: &InputArgs,
    output: &OutputArgs,
) -> Result<Check> {
    let mut output = output.prepare(files.len())?;
    let mut documents = input.open_all(files)?;
    if let Some(tree) = tree {
        attach_all(tree, files, &mut documents, output.reviews())?;
    }
    output.print_all(documents)
}

fn diff(
    files: [PathBuf; 2],
    query: Option<&str>,
    input: &InputArgs,
    output: &OutputArgs,
) -> Result<Check> {
    let mut output = output.prepare(1)?;
    let documents = match query {
        Some(query) => files
            .iter()
            .map(|tree| search_to_compare(query, tree, output.reviews()))
            .collect(),
        None => input.open_all(&files),
    };
    let Ok([mut old, mut new]) = <[_; 2]>::try_from(documents?) else {
        unreachable!("two files were opened");
    };
    if old.review.has_facts() {
        carry(&name_of(&files[0]), &mut old, &mut new);
    }
    output.print_comparison(&old, new)
}
