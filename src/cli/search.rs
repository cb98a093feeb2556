//! `refsift search`: makes a listing from a folder or an archive.

use std::path::PathBuf;

use clap::Args;

use super::marks::Check;
use super::messages::{Result, report, tell};
use super::output::OutputArgs;
use super::trees::{open_tree, tree_name};
use crate::document::Document;
use crate::survey::{Survey, files_of};
use crate::tree::Search;

const HELP: &str = "\
Query:
  refs:skb         A whole name, outside comments and strings. A bare name means this
  refs:sk_buff.len That member's uses, also through macros, and those of unknown owner
  refs:n@a.c:12    The uses of the one n that is declared there
  defs:skb         Its definitions only
  callers:f        Calls of f, and of the members that f is put in
  impls:ops.open   The functions that are put in that member
  full:\"1 << 31\"   Any text. Case matters only if it has a capital
  path:net/        Files with this anywhere in their path
  type:c           Files of a language, or with an extension
  sk_*  /regex/    Wildcards in names and paths; a regular expression in any term
  -a  a OR b  (a)  Not, or, and a group

  The query chooses files. A line is listed if it holds any term that is not negated.

Examples:
  refsift search 'refs:sk_err path:net/' linux --filter access:write
  refsift search refs:sk_buff.len linux --filter access:store
  refsift search 'kmalloc -kfree type:c' linux.tar.xz --format quickfix
  refsift search copy_from_user . --marks audit.json --check";

#[derive(Args)]
#[command(after_help = [HELP, super::help::FILTER].join("\n\n"))]
pub struct SearchArgs {
    /// What to find
    #[arg(allow_hyphen_values = true)]
    query: String,
    /// A folder, a .tar, .tar.gz, .tar.xz or .zip, or a published tree
    tree: PathBuf,
    /// Give each jsonl hit the PATH:LINE of the declarations that it may refer to
    #[arg(long)]
    targets: bool,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn search(
    SearchArgs {
        query,
        tree: path,
        targets,
        output,
    }: &SearchArgs,
) -> Result<Check> {
    let mut output = output.prepare(1)?;
    let mut search = Search::new(query).map_err(|error| match query.get(error.span.clone()) {
        Some("") | None => error.to_string(),
        Some(part) => format!("QUERY, at “{part}”: {error}"),
    })?;
    if *targets {
        search.find_targets();
    } else if !output.reads_labels() {
        search.skip_labels();
    }
    let mut tree = open_tree(path, |folder| search.read_folder(folder))?;
    for notice in tree.notices() {
        tell(&notice);
    }
    let named = |error: &dyn std::fmt::Display| format!("{}: {error}", path.display());
    let mut document = Document::new(match tree.is_published() {
        true => search
            .run_published(&mut tree, path)
            .map_err(|error| named(&error))?,
        false => search.run(&mut tree)?,
    });
    report("", &document.listing);
    document.name_tree(&tree_name(path), &tree);
    if output.uses_marks() {
        let mut survey = Survey::of_search(&tree, &document.listing);
        if !tree.is_published() {
            survey.run(&tree, &document.listing);
        }
        while !survey.step(&mut tree, &document.listing) {
            tree.pieces()
                .map_or(Ok(()), |pieces| pieces.supply_from(path))
                .map_err(|error| named(&error))?;
        }
        let files = files_of(&tree);
        document.finish_survey(survey, &mut tree, files);
    }
    // The process is about to end, and freeing a large tree takes a tenth of a second.
    std::mem::forget(tree);
    output.print_all(vec![document])
}
