//! Which files a tree has, and an account of what was left out. It is small, and knows no file's text.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use crate::compact_sort::CompactSort;
use crate::model::vocabulary;
use crate::syntax::Language;
use crate::wording::counted;

/// Analysis can take thirty times a file's size. Linux's largest header has 23 MiB, and what is larger is generated.
const MAX_ANALYSED_BYTES: usize = 32 << 20;

/// The language that a file's name shows, unless the file is too large to analyse.
pub(super) fn language_of(path: &str, text_bytes: usize) -> Language {
    match text_bytes {
        ..=MAX_ANALYSED_BYTES => Language::of_path(Some(path)),
        _ => Language::Text,
    }
}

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
        /// Git tracks it, and a browser that hides some files did not show it.
        Missing = "hidden or deleted",
    }
}

/// A file that is not in the tree, or a whole folder if the path ends in `/`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Skipped {
    pub path: String,
    pub reason: SkipReason,
}

/// A way in which a tree may not be what its user takes it for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Caveat {
    /// A few words.
    pub label: String,
    pub sentence: String,
}

impl Caveat {
    pub(super) fn new(label: &str, sentence: &str) -> Self {
        Self {
            label: label.to_owned(),
            sentence: sentence.to_owned(),
        }
    }
}

/// The folder that a tree's paths are relative to.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) enum Root {
    #[default]
    Unknown,
    Folder(String),
    /// An archive's own paths all start with it.
    TopFolder(String),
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
    root: Root,
    caveats: Vec<Caveat>,
}

impl Catalog {
    pub(super) fn new(revision: Option<String>, root: Root, capacity: usize) -> Self {
        Self {
            files: Vec::with_capacity(capacity),
            revision,
            root,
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
            language: language_of(&path, text_bytes as usize),
            path: match self.below_top_folder(&path) {
                Some(rest) => rest.into(),
                None => path.into(),
            },
            text_bytes,
        });
    }

    pub(super) fn skip(&mut self, skipped: Skipped) {
        self.skipped.push(skipped);
    }

    /// Follows the last file.
    pub(super) fn finish(&mut self, caveats: Vec<Caveat>) {
        self.caveats = caveats;
        if self.top_folder().is_some() {
            let mut skipped = std::mem::take(&mut self.skipped);
            for file in &mut skipped {
                file.path = self
                    .below_top_folder(&file.path)
                    .unwrap_or(&file.path)
                    .to_owned();
            }
            skipped.compact_sort_by(|a, b| path_order(&a.path, &b.path));
            self.skipped = skipped;
        }
        let mut plain = (self.files.iter()).filter(|file| {
            file.text_bytes as usize > MAX_ANALYSED_BYTES
                && Language::of_path(Some(&file.path)) != Language::Text
        });
        if let Some(first) = plain.next() {
            let more = plain.count();
            self.caveats.push(Caveat {
                label: format!("{} as plain text", counted(more + 1, "file")),
                sentence: format!(
                    "Read as plain text, with no labels or definitions, for being over {} MiB: {}.",
                    MAX_ANALYSED_BYTES >> 20,
                    some_of(&first.path, more)
                ),
            });
            // A kept tree has said so before.
            self.caveats.dedup();
        }
    }

    /// The name of the folder that the paths are relative to, if it is known.
    pub fn root_name(&self) -> Option<&str> {
        match &self.root {
            Root::Unknown => None,
            Root::Folder(name) | Root::TopFolder(name) => Some(name),
        }
    }

    /// The folder that was taken off the start of an archive's paths.
    pub fn top_folder(&self) -> Option<&str> {
        self.root_name()
            .filter(|_| matches!(self.root, Root::TopFolder(_)))
    }

    fn below_top_folder<'a>(&self, path: &'a str) -> Option<&'a str> {
        path.strip_prefix(self.top_folder()?)?.strip_prefix('/')
    }

    pub fn caveats(&self) -> &[Caveat] {
        &self.caveats
    }

    /// Whether it is mostly binary files and has no source file, as a program's package or an album.
    pub fn is_mostly_binary(&self) -> bool {
        let binaries = self
            .skipped
            .iter()
            .filter(|file| file.reason == SkipReason::Binary);
        binaries.count() >= self.files.len()
            && self
                .files
                .iter()
                .all(|file| Language::of_path(Some(&file.path)) == Language::Text)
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

    /// How many files a folder holds, given its first. The folder's path ends in `/`.
    pub(super) fn count_under(&self, folder: &str, first: FileId) -> u32 {
        self.files[first.index()..].partition_point(|file| file.path.starts_with(folder)) as u32
    }

    /// Whether bytes of it were replaced, since they are not UTF-8.
    pub fn is_lossy(&self, file: FileId) -> bool {
        self.lossy.binary_search(&file).is_ok()
    }

    /// The language that it is read as.
    pub fn language(&self, file: FileId) -> Language {
        self.files[file.index()].language
    }

    /// The size of its text, as UTF-8.
    pub fn bytes_of(&self, file: FileId) -> usize {
        self.files[file.index()].text_bytes as usize
    }

    /// The file with exactly this path, or else with this path in its archive.
    pub fn file(&self, path: &str) -> Option<FileId> {
        let find = |path| {
            (self.files)
                .binary_search_by(|file| path_order(&file.path, path))
                .ok()
        };
        let found = find(path).or_else(|| find(self.below_top_folder(path)?));
        found.map(|index| FileId(index as u32))
    }

    /// In order of path.
    pub fn skipped(&self) -> &[Skipped] {
        &self.skipped
    }

    /// A sentence on what was skipped and one on what was not UTF-8, where there is any, and then the caveats.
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
        let caveats = self.caveats.iter().map(|caveat| caveat.sentence.clone());
        skipped.into_iter().chain(lossy).chain(caveats).collect()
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
    const WORD: usize = size_of::<u64>();
    let words = |path| str::as_bytes(path).as_chunks::<WORD>().0.iter();
    let shared = WORD * words(a).zip(words(b)).take_while(|(a, b)| a == b).count();
    let rest = |path| str::as_bytes(path)[shared..].iter();
    let shared = shared + rest(a).zip(rest(b)).take_while(|(a, b)| a == b).count();
    let next = |path: &str| (path.as_bytes().get(shared)).map(|&byte| (byte != b'/', byte));
    next(a).cmp(&next(b))
}
