//! The file finder: paths that hold the typed letters in order, best first.

use serde::{Deserialize, Serialize};

use super::catalog::{Catalog, FileId};
use crate::compact_sort::CompactSort;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FoundFiles {
    pub files: Vec<FileId>,
    /// How many match, of which `files` has the best.
    pub total: usize,
}

pub(super) fn find_files(catalog: &Catalog, typed: &str, limit: usize) -> FoundFiles {
    let typed = typed.to_ascii_lowercase().replace('\\', "/");
    let words: Vec<_> = typed.split_whitespace().collect();
    let mut path = String::new();
    let mut ranked = Vec::new();
    for file in catalog.file_ids() {
        catalog.path(file).clone_into(&mut path);
        path.make_ascii_lowercase();
        let cost: Option<usize> = words.iter().map(|word| cost(word, &path)).sum();
        let length = if words.is_empty() { 0 } else { path.len() };
        ranked.extend(cost.map(|cost| (cost, length, file)));
    }
    let total = ranked.len();
    if limit < total {
        ranked.select_nth_unstable(limit);
        ranked.truncate(limit);
    }
    ranked.compact_sort();
    let files = ranked.into_iter().map(|(.., file)| file).collect();
    FoundFiles { files, total }
}

/// Lower is better: the file's name beats its folders, and adjacent letters beat scattered ones.
fn cost(word: &str, path: &str) -> Option<usize> {
    let scattered_in_path = jumps(word, path)?;
    let name = path.rsplit('/').next().unwrap_or(path);
    Some(match name.strip_prefix(word) {
        Some("") => 0,
        Some(rest) if rest.starts_with('.') => 1,
        Some(_) => 2,
        None if name.contains(word) => 3,
        None if path.contains(word) => 4,
        None => jumps(word, name).map_or(7 + scattered_in_path, |jumps| 4 + jumps),
    })
}

/// How often one must skip to find the letters of `word` in `text`, working back from its end.
fn jumps(word: &str, text: &str) -> Option<usize> {
    let mut rest = text.as_bytes();
    let mut jumps = 0;
    for (index, letter) in word.bytes().rev().enumerate() {
        let at = memchr::memrchr(letter, rest)?;
        jumps += usize::from(index > 0 && at + 1 < rest.len());
        rest = &rest[..at];
    }
    Some(jumps)
}
