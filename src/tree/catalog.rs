//! The tree itself: text files in a fixed order, and an account of what was left out.

use serde::{Deserialize, Serialize};

use super::analysis::Analyses;
use super::load::path_order;
use super::symbols::Symbols;
use super::{SkipReason, Skipped};
use crate::syntax::Language;

/// A file's position in its tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct FileId(pub u32);

impl FileId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    pub done: u64,
    pub total: u64,
}

/// Each text is an allocation of its own, so a tree grows without ever being copied.
pub(super) struct File {
    pub path: Box<str>,
    pub text: Box<str>,
    pub language: Language,
    /// Its text was left on disk, since the one search that the tree is for cannot match it.
    pub is_dropped: bool,
}

impl File {
    pub fn new(path: String, text: String, is_dropped: bool) -> Self {
        Self {
            language: Language::of_path(Some(&path)),
            is_dropped,
            path: path.into(),
            text: text.into(),
        }
    }
}

pub struct Tree {
    pub(super) files: Vec<File>,
    pub(super) analyses: Analyses,
    pub(super) symbols: Symbols,
    skipped: Vec<Skipped>,
    /// The files in which invalid bytes were replaced.
    lossy: Vec<String>,
    text_bytes: u64,
    revision: Option<String>,
}

impl Tree {
    pub(super) fn new(
        files: Vec<File>,
        skipped: Vec<Skipped>,
        lossy: Vec<String>,
        revision: Option<String>,
    ) -> Self {
        Self {
            text_bytes: files.iter().map(|file| file.text.len() as u64).sum(),
            analyses: Analyses::new(files.len()),
            symbols: Symbols::default(),
            files,
            skipped,
            lossy,
            revision,
        }
    }

    /// In the order of `rg --sort path`.
    pub fn file_ids(&self) -> impl ExactSizeIterator<Item = FileId> + use<> {
        (0..self.files.len() as u32).map(FileId)
    }

    pub fn file_count(&self) -> usize {
        self.files.len()
    }

    pub fn text_bytes(&self) -> u64 {
        self.text_bytes
    }

    /// The git commit that the tree is known to be at, in hexadecimal.
    pub fn revision(&self) -> Option<&str> {
        self.revision.as_deref()
    }

    pub fn path(&self, file: FileId) -> &str {
        &self.files[file.index()].path
    }

    pub fn text(&self, file: FileId) -> &str {
        &self.files[file.index()].text
    }

    /// The file with exactly this path.
    pub fn file(&self, path: &str) -> Option<FileId> {
        let found = (self.files).binary_search_by(|file| path_order(&file.path, path));
        found.ok().map(|index| FileId(index as u32))
    }

    /// In order of path.
    pub fn skipped(&self) -> &[Skipped] {
        &self.skipped
    }

    /// A sentence on what was skipped and one on what was not UTF-8, where there is any.
    pub fn notices(&self) -> Vec<String> {
        let describe = |&reason: &SkipReason| {
            let mut paths = self.skipped.iter().filter(|file| file.reason == reason);
            let first = &paths.next()?.path;
            Some(format!(
                "{}: {}",
                reason.word(),
                some_of(first, paths.count())
            ))
        };
        let reasons: Vec<_> = SkipReason::ALL.iter().filter_map(describe).collect();
        let skipped = (!reasons.is_empty()).then(|| format!("Skipped {}.", reasons.join("; ")));
        let lossy = self.lossy.split_first().map(|(first, rest)| {
            let files = some_of(first, rest.len());
            format!("Bytes that are not UTF-8 were replaced in {files}.")
        });
        skipped.into_iter().chain(lossy).collect()
    }
}

fn some_of(first: &str, more: usize) -> String {
    match more {
        0 => first.to_owned(),
        _ => format!("{first} and {more} more"),
    }
}
