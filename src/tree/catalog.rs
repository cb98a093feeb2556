//! Which files a tree has, and an account of what was left out. It is small, and knows no file's text.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use crate::model::vocabulary;
use crate::syntax::Language;

/// A file's position in its tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct FileId(pub u32);

impl FileId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

vocabulary! {
    SkipReason {
        Binary = "binary",
        Git = ".git",
        Ignored = "ignored",
        Link = "link",
        /// A device, a pipe or a socket.
        Special = "special file",
        Unreadable = "unreadable",
        /// It leads out of the tree, is absurdly long, or holds a control character.
        UnsafePath = "unsafe path",
        /// A later file has the same path.
        Duplicate = "duplicate",
    }
}

/// A file that is not in the tree, or a whole folder if the path ends in `/`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Skipped {
    pub path: String,
    pub reason: SkipReason,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Entry {
    path: Box<str>,
    language: Language,
    text_bytes: u32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Catalog {
    /// In [`path_order`].
    files: Vec<Entry>,
    skipped: Vec<Skipped>,
    /// The files in which invalid bytes were replaced.
    lossy: Vec<FileId>,
    text_bytes: u64,
    revision: Option<String>,
}

impl Catalog {
    pub(super) fn new(revision: Option<String>, capacity: usize) -> Self {
        Self {
            files: Vec::with_capacity(capacity),
            revision,
            ..Self::default()
        }
    }

    /// Files, the skipped ones too, must come in [`path_order`].
    pub(super) fn add(&mut self, path: String, text_bytes: u32, is_lossy: bool) {
        if is_lossy {
            self.lossy.push(FileId(self.files.len() as u32));
        }
        self.text_bytes += u64::from(text_bytes);
        self.files.push(Entry {
            language: Language::of_path(Some(&path)),
            path: path.into(),
            text_bytes,
        });
    }

    pub(super) fn skip(&mut self, skipped: Skipped) {
        self.skipped.push(skipped);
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

    /// The language that its name shows.
    pub fn language(&self, file: FileId) -> Language {
        self.files[file.index()].language
    }

    /// The size of its text, as UTF-8.
    pub fn bytes_of(&self, file: FileId) -> usize {
        self.files[file.index()].text_bytes as usize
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
            let files = some_of(self.path(*first), rest.len());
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

/// The order of a walk that sorts each folder, as `rg --sort path` does.
pub(super) fn path_order(a: &str, b: &str) -> Ordering {
    let shared = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
    let next = |path: &str| (path.as_bytes().get(shared)).map(|&byte| (byte != b'/', byte));
    next(a).cmp(&next(b))
}
