//! Opens what a TREE argument names, and reads the pieces of it that work waits for.

use std::fs::{self, File};
use std::path::Path;

use super::messages::Result;
use crate::document::{Adder, Document};
use crate::survey::{Survey, files_of};
use crate::tree::{ArchiveLoader, LoadError, MANIFEST_FILE, Manifest, PIECES_FOLDER, Piece, Tree};

/// The last part of the path alone, so that a report does not tell where the tree lies.
pub fn tree_name(path: &Path) -> String {
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let name = path.file_name().unwrap_or(path.as_os_str());
    name.to_string_lossy().into_owned()
}

/// `read_folder` reads a folder that is no published tree.
pub fn open_tree(
    path: &Path,
    read_folder: impl FnOnce(&Path) -> std::result::Result<Tree, LoadError>,
) -> Result<Tree> {
    let open = || -> Result<Tree> {
        let kind = fs::metadata(path)?;
        if kind.is_dir() && path.join(MANIFEST_FILE).exists() {
            return Ok(Tree::published(&Manifest::read(path)?.root.read(path)?)?);
        }
        if kind.is_dir() && is_unfinished_publication(path) {
            return Err("Its publishing did not finish. Publish it again.".into());
        }
        if kind.is_dir() {
            return Ok(read_folder(path)?);
        }
        if !kind.is_file() {
            return Err(LoadError::NotAnArchive.into());
        }
        let mut loader = ArchiveLoader::new(Box::new(File::open(path)?))?;
        loop {
            if let Some(tree) = loader.step()? {
                return Ok(tree);
            }
        }
    };
    open().map_err(|error| format!("{}: {error}", path.display()).into())
}

/// Searched as a folder, it would have no hits.
fn is_unfinished_publication(path: &Path) -> bool {
    let is_piece =
        |entry: fs::DirEntry| Piece::of_file(&entry.file_name().to_string_lossy()).is_some();
    fs::read_dir(path.join(PIECES_FOLDER)).is_ok_and(|entries| entries.flatten().any(is_piece))
}

/// Reads what the last step lacked, if the tree at `path` is a published one.
pub fn supply_pieces(tree: &mut Tree, path: &Path) -> Result {
    let supplied = tree
        .pieces()
        .map_or(Ok(()), |pieces| pieces.supply_from(path));
    Ok(supplied.map_err(|error| format!("{}: {error}", path.display()))?)
}

/// Runs a survey of a document's rows to its end.
pub fn survey(mut survey: Survey, document: &mut Document, tree: &mut Tree, path: &Path) -> Result {
    if !tree.is_published() {
        survey.run(tree, &document.listing);
    }
    while !survey.step(tree, &document.listing) {
        supply_pieces(tree, path)?;
    }
    let files = files_of(tree);
    document.finish_survey(survey, tree, files);
    Ok(())
}

/// Adds to a surveyed document the lines that some reviews marked in the source, so that their marks carry over.
pub fn readmit(mut adder: Adder, reviews: &mut [Document], path: &Path) -> Result {
    for review in reviews {
        if let Some(additions) = adder.document.additions_of(review) {
            while !adder.readmit(&additions) {
                supply_pieces(adder.tree, path)?;
            }
        }
    }
    Ok(())
}
