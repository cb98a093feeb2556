//! Takes a plan through a tree's files in order, and waits where a text is not at hand.

use super::file::{Match, find_spans};
use super::narrowing::narrow;
use super::plan::Plan;
use super::preparation::{Driver, Preparation, in_steps};
use super::stored::StoredRows;
use super::walk::Walk;
use crate::tree::effort::Effort;
use crate::tree::{FileId, Progress, Tree};

pub(in crate::tree) struct Scan {
    pub(super) plan: Plan,
    pub(in crate::tree) preparation: Preparation,
    pub(super) walk: Walk,
    /// The files that the walk leaves out because a published tree has their rows.
    pub(super) stored: StoredRows,
}

impl Scan {
    pub fn new(plan: Plan) -> Self {
        Self {
            plan,
            preparation: Preparation::default(),
            walk: Walk::default(),
            stored: StoredRows::default(),
        }
    }

    /// Does what must come before any file is searched, and says whether that is finished.
    pub(super) fn prepare(&mut self, tree: &mut Tree, effort: &mut Effort, drive: Driver) -> bool {
        let is_prepared = !self.plan.needs_analysis
            || (tree.survey_step(effort)
                && (!self.plan.needs_types() || tree.request_types())
                && self.preparation.step(&mut self.plan, tree, effort, drive));
        is_prepared && self.narrow(tree).is_some()
    }

    fn narrow(&mut self, tree: &mut Tree) -> Option<()> {
        if let Some((index, catalog)) = tree
            .index_and_catalog()
            .filter(|_| self.walk.candidates.is_none())
        {
            let (files, stored) = narrow(&self.plan, index, catalog)?;
            self.walk.candidates = Some(files);
            self.stored = stored;
            self.walk.look_ahead(tree, &|_| false);
        }
        Some(())
    }

    /// The next match, unless the effort or the files run out first, or a text must be waited for.
    pub(super) fn next(&mut self, tree: &mut Tree, effort: &mut Effort) -> Option<Match> {
        self.prepare(tree, effort, &in_steps).then_some(())?;
        let plan = &self.plan;
        self.walk.next(
            tree,
            effort,
            &|path| plan.rules_out(path),
            &|file, cache, effort| find_spans(plan, file, cache, effort),
        )
    }

    /// Visits the matches of a few milliseconds, and says whether the scan is finished.
    pub fn step(&mut self, tree: &mut Tree, visit: &mut dyn FnMut(&Tree, &Match)) -> bool {
        let effort = &mut Effort::one_step();
        while let Some(found) = self.next(tree, effort) {
            visit(tree, &found);
            effort.label(found.spans.len());
        }
        self.is_finished(tree)
    }

    /// The match in one file, out of turn. Its text must be at hand, and the plan must have no aim.
    pub fn match_in(&self, tree: &mut Tree, file: FileId) -> Option<Match> {
        let effort = &mut Effort::unlimited();
        tree.analysis(file, effort);
        let (file, cache) = tree.file_and_cache(file)?;
        find_spans(&self.plan, file, cache, effort)
    }

    pub(super) fn is_finished(&self, tree: &Tree) -> bool {
        self.walk.is_finished(tree)
            && self.stored.next_file().is_none()
            && self.preparation.is_finished(&self.plan)
    }

    /// A scan whose preparation walks through the files too counts them twice.
    pub fn progress(&self, tree: &Tree) -> Progress {
        let (first, second) = (
            self.preparation.walk.progress(tree),
            self.walk.progress(tree),
        );
        Progress {
            done: first.done + second.done + self.stored.done() as u64,
            total: if first.done > 0 { first.total } else { 0 }
                + second.total
                + self.stored.total as u64,
        }
    }
}
