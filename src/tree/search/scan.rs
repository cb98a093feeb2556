//! Runs a plan on one file after another.
//!
//! A file is analysed only if its text leaves the plan undecided or holds something to list. One
//! that is analysed already answers for a name from its outline, without a look at its text.

use std::ops::Range;
use std::sync::Arc;

use super::plan::Plan;
use super::probe::{Probe, Sought};
use crate::tree::analysis::Analysis;
use crate::tree::effort::Effort;
use crate::tree::{File, FileId, Progress, Tree};

/// A chosen file with something to list.
pub(in crate::tree) struct Match {
    pub file: FileId,
    pub analysis: Arc<Analysis>,
    /// In order and apart. An empty one lists its line without marking anything.
    pub spans: Vec<Range<usize>>,
}

pub(in crate::tree) struct Scan {
    pub plan: Plan,
    next: u32,
}

impl Scan {
    pub fn new(plan: Plan) -> Self {
        Self { plan, next: 0 }
    }

    /// The next match, unless the effort or the tree runs out first.
    pub fn next(&mut self, tree: &mut Tree, effort: &mut Effort) -> Option<Match> {
        while !self.is_done(tree)
            && tree.analyses.learn_macros(&tree.files, effort)
            && effort.remains()
        {
            let id = FileId(self.next);
            self.next += 1;
            let file = &tree.files[id.index()];
            let is_analysed = tree.analyses.kept(id).is_some();
            if !file.is_dropped
                && self
                    .plan
                    .may_list(&file.path, &file.text, is_analysed, effort)
            {
                let analysis = tree.analyses.get(&tree.files, id, effort);
                if let Some(found) = self.plan.examine(id, file, analysis, effort) {
                    return Some(found);
                }
            }
        }
        None
    }

    /// Visits the matches of one step, and says whether they were the last.
    pub fn step(&mut self, tree: &mut Tree, visit: &mut dyn FnMut(&Tree, &Match)) -> bool {
        let effort = &mut Effort::one_step();
        while let Some(found) = self.next(tree, effort) {
            visit(tree, &found);
            effort.label(found.spans.len());
        }
        self.is_done(tree)
    }

    pub fn is_done(&self, tree: &Tree) -> bool {
        self.next as usize >= tree.file_count()
    }

    pub fn progress(&self, tree: &Tree) -> Progress {
        Progress {
            done: self.next.into(),
            total: tree.file_count() as u64,
        }
    }
}

impl Plan {
    /// What path and text tell without an outline. It errs only towards yes.
    pub fn may_list(&self, path: &str, text: &str, is_analysed: bool, effort: &mut Effort) -> bool {
        effort.scan(0);
        if self.chooses(path, &mut |_| None) == Some(false) {
            return false;
        }
        if is_analysed && self.probes.iter().all(|probe| probe.exact_name().is_some()) {
            return true;
        }
        let mut seen = vec![None; self.probes.len()];
        let mut occurs = |number: usize| {
            *seen[number].get_or_insert_with(|| self.probes[number].occurs_in(text, effort))
        };
        let chosen = self.chooses(path, &mut |number| match occurs(number) {
            true if self.probes[number].sought != Sought::Text => None,
            occurs => Some(occurs),
        });
        let mut listed = (0..self.probes.len()).filter(|&number| self.probes[number].is_listed);
        chosen != Some(false) && (self.lists_files() || listed.any(occurs))
    }

    /// Whether no term says what to list, so that a file's first line stands for it.
    pub fn lists_files(&self) -> bool {
        self.listed().next().is_none()
    }

    pub fn examine_file(&self, tree: &mut Tree, id: FileId) -> Option<Match> {
        let analysis = tree.analysis(id);
        self.examine(
            id,
            &tree.files[id.index()],
            analysis,
            &mut Effort::unlimited(),
        )
    }

    pub fn examine(
        &self,
        id: FileId,
        file: &File,
        analysis: Arc<Analysis>,
        effort: &mut Effort,
    ) -> Option<Match> {
        let mut spans = Vec::new();
        let mut holds = |probe: &Probe| {
            let known = spans.len();
            probe.find(&file.text, &analysis.outline, &mut spans, effort);
            let holds = spans.len() > known;
            if !probe.is_listed {
                spans.truncate(known);
            }
            holds
        };
        let holds: Vec<_> = self.probes.iter().map(&mut holds).collect();
        if self.lists_files() {
            spans.push(0..0);
        }
        if spans.is_empty()
            || self.chooses(&file.path, &mut |number| Some(holds[number])) != Some(true)
        {
            return None;
        }
        if self.probes.len() > 1 {
            spans.sort_by_key(|span| (span.start, std::cmp::Reverse(span.end)));
            spans.dedup_by(|later, earlier| later.start < earlier.end);
        }
        Some(Match {
            file: id,
            analysis,
            spans,
        })
    }
}
