//! Goes through a tree's files in order, and waits where a text is not at hand.

use crate::tree::analysis::{AnalysisCache, SourceFile};
use crate::tree::effort::Effort;
use crate::tree::{FileId, Progress, Tree};

/// When one text must be waited for, this many files are requested, so that they can come together.
const REQUESTED_AT_ONCE: usize = 64;

/// Whether a path alone shows that its file is of no interest.
pub(super) type RulesOut<'a> = &'a dyn Fn(&str) -> bool;

#[derive(Default)]
pub(super) struct Walk {
    /// The only files of interest, in order, if that is known.
    pub candidates: Option<Vec<FileId>>,
    /// How many files have been tried.
    tried: usize,
    /// A published tree has been told which files will be needed.
    has_looked_ahead: bool,
}

impl Walk {
    fn file_count(&self, tree: &Tree) -> usize {
        self.candidates.as_ref().map_or(tree.file_count(), Vec::len)
    }

    fn file(&self, position: usize) -> FileId {
        self.candidates
            .as_ref()
            .map_or(FileId(position as u32), |files| files[position])
    }

    /// The files still to try.
    pub fn remaining<'a>(
        &'a self,
        tree: &'a Tree,
        rules_out: RulesOut<'a>,
    ) -> impl Iterator<Item = FileId> {
        let files = (self.tried..self.file_count(tree)).map(|position| self.file(position));
        files.filter(move |&file| !rules_out(tree.path(file)))
    }

    /// The next thing that `examine` makes of a file, unless the effort or the files run out first,
    /// or a text must be waited for.
    pub fn next<T>(
        &mut self,
        tree: &mut Tree,
        effort: &mut Effort,
        rules_out: RulesOut,
        examine: &(impl Fn(SourceFile, &mut AnalysisCache, &mut Effort) -> Option<T> + ?Sized),
    ) -> Option<T> {
        self.look_ahead(tree, rules_out);
        while let Some(id) = self.next_file(tree).filter(|_| effort.remains()) {
            let mut found = None;
            if tree.is_published() && !rules_out(tree.path(id)) {
                tree.glance(id, effort).then_some(())?;
            }
            if let Some((file, cache)) = tree.file_and_cache(id) {
                found = examine(file, cache, effort);
            } else if rules_out(tree.path(id)) {
                effort.scan(0);
            } else {
                let wanted: Vec<_> = self
                    .remaining(tree, rules_out)
                    .take(REQUESTED_AT_ONCE)
                    .collect();
                for file in wanted {
                    tree.request(file);
                }
                return None;
            }
            self.tried += 1;
            if found.is_some() {
                return found;
            }
            tree.end_glance(id);
        }
        None
    }

    /// Tells a published tree, once, which files will be needed.
    pub fn look_ahead(&mut self, tree: &mut Tree, rules_out: RulesOut) {
        if tree.is_published() && !std::mem::replace(&mut self.has_looked_ahead, true) {
            let files: Vec<_> = self.remaining(tree, rules_out).collect();
            tree.expect(files);
        }
    }

    pub fn next_file(&self, tree: &Tree) -> Option<FileId> {
        (!self.is_finished(tree)).then(|| self.file(self.tried))
    }

    /// In a published tree, each pass has candidates of its own.
    pub fn restart(&mut self, tree: &Tree) {
        let candidates = self.candidates.take().filter(|_| !tree.is_published());
        *self = Self {
            candidates,
            ..Self::default()
        };
    }

    pub fn is_finished(&self, tree: &Tree) -> bool {
        self.tried >= self.file_count(tree)
    }

    pub fn progress(&self, tree: &Tree) -> Progress {
        Progress {
            done: self.tried as u64,
            total: self.file_count(tree) as u64,
        }
    }
}
