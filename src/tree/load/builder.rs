//! Gathers files in any order and makes the tree of them.

use foldhash::HashSet;

use super::error::{LoadError, MAX_TREE_BYTES};
use super::ignores::Ignores;
use super::intake::Decoded;
use super::names::{MAX_PATH_BYTES, clean_path, folders_above};
use super::revision::resolve_head;
use crate::syntax::{Globals, Survey};
use crate::tree::Tree;
use crate::tree::catalog::{Catalog, Caveat, Root, SkipReason, Skipped, path_order};
use crate::tree::texts::Texts;

/// A text file, as the tree will have it.
pub(super) struct Content {
    /// `None` if it was left on disk.
    pub text: Option<Box<str>>,
    pub text_bytes: usize,
    pub is_lossy: bool,
    /// Made while the text was at hand. A loader gives one for every file or for none.
    pub survey: Option<Survey>,
}

impl From<Decoded> for Content {
    fn from(Decoded { text, is_lossy }: Decoded) -> Self {
        Self {
            text_bytes: text.len(),
            text: Some(text.into()),
            is_lossy,
            survey: None,
        }
    }
}

#[derive(Default)]
pub(super) struct Builder {
    entries: Vec<(String, Result<Content, SkipReason>)>,
    text_bytes: u64,
    /// The commit, if it is known from something other than a `.git` among the entries.
    pub revision: Option<String>,
    pub root: Root,
    pub caveats: Vec<Caveat>,
}

impl Builder {
    pub fn add(&mut self, path: String, content: Content) -> Result<(), LoadError> {
        if content.text_bytes as u64 > self.room() {
            return Err(LoadError::TooMuchText);
        }
        self.text_bytes += content.text_bytes as u64;
        self.entries.push((path, Ok(content)));
        Ok(())
    }

    pub fn skip(&mut self, mut path: String, reason: SkipReason) {
        if reason == SkipReason::UnsafePath {
            path.truncate(path.floor_char_boundary(MAX_PATH_BYTES));
            path = path.replace(char::is_control, "\u{fffd}");
        }
        self.entries.push((path, Err(reason)));
    }

    /// Lists as missing those of `paths` that are not accounted for.
    pub fn expect(&mut self, paths: impl Iterator<Item = String>) {
        let known: HashSet<_> = self.entries.iter().map(|(path, _)| &**path).collect();
        let is_known = |path: &str| {
            folders_above(path)
                .chain([path])
                .any(|it| known.contains(it))
        };
        for path in Vec::from_iter(
            paths
                .filter(|path| !is_known(path))
                .filter_map(|path| clean_path(&path)),
        ) {
            self.skip(path, SkipReason::Missing);
        }
    }

    /// How many more bytes of text the limit allows.
    pub fn room(&self) -> u64 {
        MAX_TREE_BYTES - self.text_bytes
    }

    /// What was added or skipped as number `place`.
    pub fn text_at(&self, place: usize) -> Result<&str, SkipReason> {
        match &self.entries[place].1 {
            Ok(content) => content.text.as_deref().ok_or(SkipReason::Unreadable),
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

    pub fn finish(self, ignores: &Ignores) -> Tree {
        self.make_tree(ignores, ignores.path_judge())
    }

    /// For entries that have all been judged by `ignores` already.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn finish_judged(self, ignores: &Ignores) -> Tree {
        self.make_tree(ignores, |_| None)
    }

    fn make_tree(
        mut self,
        ignores: &Ignores,
        mut skipped_part: impl FnMut(&str) -> Option<Skipped>,
    ) -> Tree {
        self.entries.sort_by(|a, b| path_order(&a.0, &b.0));
        let revision = self.revision.take().or_else(|| self.embedded_revision());
        let mut catalog = Catalog::new(revision, self.root, self.entries.len());
        let mut texts = Vec::with_capacity(self.entries.len());
        let mut globals = Globals::default();
        let mut entries = self.entries.into_iter().peekable();
        while let Some((path, mut content)) = entries.next() {
            if let Some(outer) = skipped_part(&path) {
                if catalog.skipped().last() != Some(&outer) {
                    catalog.skip(outer);
                }
                continue;
            }
            if entries.peek().is_some_and(|next| next.0 == path) {
                content = Err(SkipReason::Duplicate);
            }
            match content {
                Ok(content) => {
                    catalog.add(path, content.text_bytes as u32, content.is_lossy);
                    texts.push(content.text);
                    if let Some(survey) = content.survey {
                        globals.push(survey);
                    }
                }
                Err(reason) => catalog.skip(Skipped { path, reason }),
            }
        }
        self.caveats.extend(ignores.caveats(catalog.skipped()));
        catalog.finish(self.caveats);
        Tree::new(catalog, Texts::new(texts), globals)
    }
}
