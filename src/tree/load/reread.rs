//! Reads files of a folder once more, for a search that did not hold their texts and now needs some.

use std::fs;
use std::io::Read;
use std::path::Path;

use rayon::prelude::*;

use super::disk::BUFFER;
use super::error::LoadError;
use super::intake::decode;
use crate::tree::analysis::SourceFile;
use crate::tree::{FileId, Tree};

/// Gives the tree the text of each of `files` that it lacks and that `keeps_text` wants.
pub(in crate::tree) fn read_again(
    root: &Path,
    tree: &mut Tree,
    files: &[FileId],
    keeps_text: &(dyn Fn(SourceFile) -> bool + Sync),
) -> Result<(), LoadError> {
    let changed =
        |path: &str| LoadError::Unreadable(format!("{path} changed while it was being searched"));
    let (catalog, lacking) = (
        tree.catalog(),
        files
            .iter()
            .filter(|&&file| tree.source_file(file).is_none()),
    );
    let read = |bytes: &mut Vec<u8>, &file: &FileId| {
        let path = catalog.path(file);
        bytes.clear();
        let outcome = fs::File::open(root.join(path)).and_then(|mut it| it.read_to_end(bytes));
        let text = outcome
            .ok()
            .and_then(|_| decode(bytes))
            .ok_or_else(|| changed(path))?
            .text;
        let (globals, declarations) = tree.types();
        let source = SourceFile {
            gloss: None,
            id: file,
            path,
            language: catalog.language(file),
            text: &text,
            globals,
            declarations,
        };
        Ok(keeps_text(source).then(|| (file, text.into_owned())))
    };
    let lacking: Vec<_> = lacking.copied().collect();
    let texts: Result<Vec<_>, _> = lacking
        .par_iter()
        .map(|file| BUFFER.with_borrow_mut(|bytes| read(bytes, file)))
        .collect();
    for (file, text) in texts?.into_iter().flatten() {
        tree.supply(file, text)
            .map_err(|_| changed(tree.path(file)))?;
    }
    Ok(())
}
