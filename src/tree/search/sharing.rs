//! Has helpers search files that lie ahead of the one whose turn it is.

use std::collections::VecDeque;

use super::batch::RowBatch;
use super::file::{Match, find_spans, text_may_match};
use super::scan::Scan;
use crate::crew::{Briefing, Craft, Crew, Relay};
use crate::tree::analysis::{AnalysisCache, SourceFile};
use crate::tree::effort::Effort;
use crate::tree::{FileId, Tree};

/// A few milliseconds of analysis.
const BYTES_IN_A_PART: usize = 400 << 10;
/// A larger file's rows are made in several steps, which only the search itself can do.
const LARGEST_GIVEN: usize = 2 << 20;
/// How much a search analyses before it judges how much is still to come.
const SAMPLE_BYTES: u64 = 1 << 20;
/// Less than this is analysed before a helper has been briefed.
const BYTES_WORTH_HELP: u64 = 16 << 20;

#[derive(Default)]
pub(super) struct Sharing {
    /// What this search has had to analyse itself.
    pub analysed_bytes: u64,
    /// Present once helpers are called.
    briefing: Option<Briefing>,
    ahead: Relay<Vec<FileId>>,
    /// What is left of the part whose turn it is: the files to search, or the rows that a helper made of them.
    own: VecDeque<FileId>,
    pub returned: VecDeque<RowBatch>,
}

impl Sharing {
    /// Keeps the helpers busy. They know only the query, so its plan must need no preparation.
    pub fn hand_out(&mut self, query: &str, scan: &mut Scan, tree: &mut Tree, crew: &mut Crew) {
        let walked = scan.walk.progress(tree);
        let to_come = self.analysed_bytes * (walked.total - walked.done) / walked.done.max(1);
        if self.analysed_bytes >= SAMPLE_BYTES && to_come >= BYTES_WORTH_HELP {
            (self.briefing).get_or_insert_with(|| Briefing::new(tree.types().0.heap_bytes()));
        }
        let Some(briefing) = self.briefing.as_ref().filter(|it| it.most_told() > 0) else {
            return;
        };
        crew.call();
        crew.brief(briefing, &(query, tree.catalog(), tree.types().0));
        let effort = &mut Effort::one_step();
        while self.ahead.wants_parts(crew, Some(briefing))
            && let Some((files, is_for_helper)) = next_part(scan, tree, effort)
        {
            self.ahead.push(files, |files| {
                is_for_helper.then_some(())?;
                let texts = Vec::from_iter(files.iter().map(|&file| (file.0, tree.text(file))));
                crew.assign(Craft::Searching, Some(briefing), &texts)
            });
        }
    }

    /// Like [`Scan::next`]. It also stops where a helper's rows are next, which are then in `returned`.
    pub fn next(&mut self, scan: &mut Scan, tree: &mut Tree, effort: &mut Effort) -> Option<Match> {
        while effort.remains() && self.returned.is_empty() {
            if let Some(id) = self.own.pop_front() {
                let (file, cache) = tree.file_and_cache(id).expect("its text was at hand");
                if let Some(found) = find_spans(&scan.plan, file, cache, effort) {
                    return Some(found);
                }
            } else if let Some((files, ticket)) = self.ahead.pop() {
                match ticket.and_then(|ticket| ticket.answer()?) {
                    Some(batches) => self.returned = batches,
                    None => self.own = files.into(),
                }
            } else {
                return scan.next(tree, effort);
            }
        }
        None
    }

    pub fn is_empty(&self) -> bool {
        self.ahead.is_empty() && self.own.is_empty() && self.returned.is_empty()
    }
}

/// The next files that may have rows, and whether they are fit for a helper.
fn next_part(scan: &mut Scan, tree: &mut Tree, effort: &mut Effort) -> Option<(Vec<FileId>, bool)> {
    let plan = &scan.plan;
    let screen = |file: SourceFile, cache: &mut AnalysisCache, effort: &mut Effort| {
        effort.scan(0);
        let is_kept = cache.kept(file.id).is_some();
        let may_match = !plan.rules_out(file.path)
            && (is_kept || text_may_match(plan, file.path, &mut |it| it.may_be_in(file, effort)));
        may_match.then_some((file.id, file.text.len(), is_kept))
    };
    let (mut files, mut total, mut is_for_helper) = (Vec::new(), 0, true);
    while total < BYTES_IN_A_PART
        && let Some((file, bytes, is_kept)) =
            (scan.walk).next(tree, effort, &|path| plan.rules_out(path), &screen)
    {
        files.push(file);
        total += bytes;
        is_for_helper &= !is_kept && bytes <= LARGEST_GIVEN;
    }
    (!files.is_empty()).then_some((files, is_for_helper))
}
