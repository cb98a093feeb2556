//! Takes a plan through a tree's files in order, and waits where a text is not at hand.

use super::file::{Match, find_spans};
use super::plan::Plan;
use crate::tree::analysis::{AnalysisCache, SourceFile};
use crate::tree::effort::Effort;
use crate::tree::{FileId, Progress, Tree};

/// When one text must be waited for, this many files are requested, so that they can come together.
const REQUESTED_AT_ONCE: usize = 64;

pub(in crate::tree) struct Scan {
    pub(super) plan: Plan,
    /// The only files that can match, in order, if that is known.
    pub(super) candidates: Option<Vec<FileId>>,
    /// How many files have been tried.
    tried: usize,
}

impl Scan {
    pub fn new(plan: Plan) -> Self {
        Self {
            plan,
            candidates: None,
            tried: 0,
        }
    }

    fn file_count(&self, tree: &Tree) -> usize {
        self.candidates.as_ref().map_or(tree.file_count(), Vec::len)
    }

    fn file(&self, position: usize) -> FileId {
        self.candidates
            .as_ref()
            .map_or(FileId(position as u32), |files| files[position])
    }

    /// The files still to try, less those that their paths rule out.
    pub(super) fn remaining<'a>(&'a self, tree: &'a Tree) -> impl Iterator<Item = FileId> {
        let files = (self.tried..self.file_count(tree)).map(|position| self.file(position));
        files.filter(|&file| !self.plan.rules_out(tree.path(file)))
    }

    /// The next thing that `examine` makes of a file, unless the effort or the files run out first,
    /// or a text must be waited for.
    pub(super) fn next<T>(
        &mut self,
        tree: &mut Tree,
        effort: &mut Effort,
        examine: impl Fn(&Plan, SourceFile, &mut AnalysisCache, &mut Effort) -> Option<T>,
    ) -> Option<T> {
        if self.plan.needs_analysis && !tree.survey_step(effort) {
            return None;
        }
        while !self.is_finished(tree) && effort.remains() {
            let id = self.file(self.tried);
            let mut found = None;
            if let Some((file, cache)) = tree.file_and_cache(id) {
                found = examine(&self.plan, file, cache, effort);
            } else if self.plan.rules_out(tree.path(id)) {
                effort.scan(0);
            } else {
                for file in self
                    .remaining(tree)
                    .take(REQUESTED_AT_ONCE)
                    .collect::<Vec<_>>()
                {
                    tree.request(file);
                }
                return None;
            }
            self.tried += 1;
            if found.is_some() {
                return found;
            }
        }
        None
    }

    /// Visits the matches of a few milliseconds, and says whether the scan is finished.
    pub fn step(&mut self, tree: &mut Tree, visit: &mut dyn FnMut(&Tree, &Match)) -> bool {
        let effort = &mut Effort::one_step();
        while let Some(found) = self.next(tree, effort, find_spans) {
            visit(tree, &found);
            effort.label(found.spans.len());
        }
        self.is_finished(tree)
    }

    /// The match in one file, out of turn. Its text must be at hand.
    pub fn match_in(&self, tree: &mut Tree, file: FileId) -> Option<Match> {
        let effort = &mut Effort::unlimited();
        tree.analysis(file, effort);
        let (file, cache) = tree.file_and_cache(file)?;
        find_spans(&self.plan, file, cache, effort)
    }

    pub(super) fn is_finished(&self, tree: &Tree) -> bool {
        self.tried >= self.file_count(tree)
    }

    pub fn progress(&self, tree: &Tree) -> Progress {
        Progress {
            done: self.tried as u64,
            total: self.file_count(tree) as u64,
        }
    }
}
