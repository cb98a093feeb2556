//! Gathers files in any order and makes the tree of them.

use std::cmp::Ordering;

use super::ignores::{Ignores, folders_above};
use super::intake::Text;
use super::revision::resolve_head;
use super::{LoadError, MAX_TREE_BYTES, SkipReason, Skipped};
use crate::tree::{File, Tree};

const MAX_PATH_BYTES: usize = 4096;

/// The path without `./` and needless slashes, or nothing if it is unsafe. As for tar, a leading
/// slash is needless.
pub(super) fn clean_path(path: &str) -> Option<String> {
    if path.len() > MAX_PATH_BYTES || path.contains(char::is_control) {
        return None;
    }
    let mut clean = String::with_capacity(path.len());
    for part in path.split('/').filter(|part| !matches!(*part, "" | ".")) {
        if part == ".." {
            return None;
        }
        if !clean.is_empty() {
            clean.push('/');
        }
        clean.push_str(part);
    }
    (!clean.is_empty()).then_some(clean)
}

/// The order of a walk that sorts each folder, as `rg --sort path` does.
pub(in crate::tree) fn path_order(a: &str, b: &str) -> Ordering {
    let shared = a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count();
    let next = |path: &str| (path.as_bytes().get(shared)).map(|&byte| (byte != b'/', byte));
    next(a).cmp(&next(b))
}

#[derive(Default)]
pub(super) struct Builder {
    entries: Vec<(String, Result<Text, SkipReason>)>,
    text_bytes: u64,
    /// The commit, if it is known from something other than a `.git` among the entries.
    pub revision: Option<String>,
}

impl Builder {
    pub fn add(&mut self, path: String, text: Text) -> Result<(), LoadError> {
        if text.text.len() as u64 > self.room() {
            return Err(LoadError::TooMuchText);
        }
        self.text_bytes += text.text.len() as u64;
        self.entries.push((path, Ok(text)));
        Ok(())
    }

    pub fn skip(&mut self, mut path: String, reason: SkipReason) {
        if reason == SkipReason::UnsafePath {
            path.truncate(path.floor_char_boundary(MAX_PATH_BYTES));
            path = path.replace(char::is_control, "\u{fffd}");
        }
        self.entries.push((path, Err(reason)));
    }

    /// How many more bytes of text the limit allows.
    pub fn room(&self) -> u64 {
        MAX_TREE_BYTES - self.text_bytes
    }

    /// What was added or skipped as number `place`.
    pub fn text_at(&self, place: usize) -> Result<&str, SkipReason> {
        match &self.entries[place].1 {
            Ok(text) => Ok(&text.text),
            Err(reason) => Err(*reason),
        }
    }

    /// The commit of a checkout that holds all the entries, which must be sorted.
    fn embedded_revision(&self) -> Option<String> {
        let (first, last) = (&self.entries.first()?.0, &self.entries.last()?.0);
        let read = |path: String| {
            let found = self
                .entries
                .binary_search_by(|entry| path_order(&entry.0, &path));
            self.text_at(found.ok()?).ok().map(str::to_owned)
        };
        let mut shared = folders_above(first).filter(|folder| last.starts_with(folder));
        shared.find_map(|folder| resolve_head(|name| read(format!("{folder}.git/{name}"))))
    }

    pub fn finish(mut self, ignores: &Ignores) -> Tree {
        self.entries.sort_by(|a, b| path_order(&a.0, &b.0));
        let revision = self.revision.take().or_else(|| self.embedded_revision());
        let mut sieve = ignores.sieve();
        let mut files = Vec::with_capacity(self.entries.len());
        let mut skipped: Vec<Skipped> = Vec::new();
        let mut lossy = Vec::new();
        let mut entries = self.entries.into_iter().peekable();
        while let Some((path, mut content)) = entries.next() {
            if let Some(outer) = sieve(&path) {
                if skipped.last() != Some(&outer) {
                    skipped.push(outer);
                }
                continue;
            }
            if entries.peek().is_some_and(|next| next.0 == path) {
                content = Err(SkipReason::Duplicate);
            }
            match content {
                Ok(Text {
                    text,
                    is_lossy,
                    is_dropped,
                }) => {
                    lossy.extend(is_lossy.then(|| path.clone()));
                    files.push(File::new(path, text, is_dropped));
                }
                Err(reason) => skipped.push(Skipped { path, reason }),
            }
        }
        Tree::new(files, skipped, lossy, revision)
    }
}
