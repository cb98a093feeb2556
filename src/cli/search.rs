//! `refsift search`: makes a listing from a folder or an archive.

use std::path::{Path, PathBuf};

use clap::Args;

use super::marks::Check;
use super::messages::{Result, report, tell};
use super::output::OutputArgs;
use super::trees::{open_tree, readmit, survey, tree_name};
use crate::document::{Adder, Document};
use crate::survey::Survey;
use crate::tree::{Search, Tree, read_folder};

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
        tree,
        targets,
        output,
    }: &SearchArgs,
) -> Result<Check> {
    let mut output = output.prepare(1)?;
    let mut search = parse(query)?;
    if *targets {
        search.find_targets();
    } else if !output.reads_labels() {
        search.skip_labels();
    }
    let (document, tree) = run(
        search,
        tree,
        "",
        output.uses_marks().then_some(output.reviews()),
    )?;
    // The process is about to end, and freeing a large tree takes a tenth of a second.
    std::mem::forget(tree);
    output.print_all(vec![document])
}

/// One side of `refsift diff --search`.
pub fn search_to_compare(query: &str, path: &Path, reviews: &mut [Document]) -> Result<Document> {
    Ok(run(
        parse(query)?,
        path,
        &format!("{}: ", path.display()),
        Some(reviews),
    )?
    .0)
}

fn parse(query: &str) -> Result<Search> {
    Ok(
        Search::new(query).map_err(|error| match query.get(error.span.clone()) {
            Some("") | None => error.to_string(),
            Some(part) => format!("QUERY, at “{part}”: {error}"),
        })?,
    )
}

/// Messages start with `prefix`. With `reviews`, even none, the result is made ready for marks.
fn run(
    mut search: Search,
    path: &Path,
    prefix: &str,
    reviews: Option<&mut [Document]>,
) -> Result<(Document, Tree)> {
    // An added line may be in a file that has no hit.
    let needs_all_texts = reviews
        .iter()
        .flat_map(|all| all.iter())
        .any(|it| !it.listing.rows.added().is_empty());
    let mut tree = open_tree(path, |folder| {
        if needs_all_texts {
            read_folder(folder)
        } else {
            search.read_folder(folder)
        }
    })?;
    for notice in tree.notices() {
        tell(&format!("{prefix}{notice}"));
    }
    let mut document = Document::new(match tree.is_published() {
        true => (search.run_published(&mut tree, path))
            .map_err(|error| format!("{}: {error}", path.display()))?,
        false => search.run(&mut tree)?,
    });
    report(prefix, &document.listing);
    document.name_tree(&tree_name(path), &tree);
    if let Some(reviews) = reviews {
        survey(
            Survey::of_search(&tree, &document.listing),
            &mut document,
            &mut tree,
            path,
        )?;
        readmit(
            Adder {
                document: &mut document,
                tree: &mut tree,
                locations: None,
            },
            reviews,
            path,
        )?;
    }
    Ok((document, tree))
}
