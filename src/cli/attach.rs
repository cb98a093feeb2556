//! `--tree`: gives listings the code, the functions and the labels of a tree.

use std::path::{Path, PathBuf};

use super::input::name_of;
use super::marks::carry;
use super::messages::{Result, tell};
use super::trees::{open_tree, readmit, supply_pieces, survey, tree_name};
use crate::document::{Adder, Document};
use crate::survey::Survey;
use crate::tree::{Attach, Attached, Tree, read_folder};

/// `documents` are those of `files`, and `reviews` those whose marks they are to take.
pub fn attach_all(
    path: &Path,
    files: &[PathBuf],
    documents: &mut [Document],
    reviews: &mut [Document],
) -> Result {
    let mut tree = open_tree(path, read_folder)?;
    for notice in tree.notices() {
        tell(&notice);
    }
    for (file, document) in files.iter().zip(documents) {
        let name = name_of(file);
        let Attached {
            mut listing,
            mut locations,
            summary,
        } = attach(&mut tree, path, document)?;
        let names_a_file =
            listing.rows.paths.names().has_any() || listing.rows.reports().is_empty();
        if names_a_file && !locations.is_empty() && locations.iter().all(Option::is_none) {
            return Err(format!("{name}: The tree was not attached. {summary}").into());
        }
        tell(&format!("{name}: {summary}"));
        listing.marks = Default::default();
        let mut attached = Document::new(listing);
        attached.review = document.review.for_attached(&document.listing);
        attached.name_tree(&tree_name(path), &tree);
        survey(
            Survey::of_attached(&attached.listing, &locations),
            &mut attached,
            &mut tree,
            path,
        )?;
        if document.review.has_facts() {
            carry(&name, document, &mut attached);
        }
        readmit(
            Adder {
                document: &mut attached,
                tree: &mut tree,
                locations: Some(&mut locations),
            },
            reviews,
            path,
        )?;
        *document = attached;
    }
    Ok(())
}

fn attach(tree: &mut Tree, path: &Path, Document { listing, .. }: &Document) -> Result<Attached> {
    let mut attach = Attach::new(tree, listing)?;
    loop {
        if let Some(attached) = attach.step(tree, listing) {
            return Ok(attached);
        }
        supply_pieces(tree, path)?;
    }
}
