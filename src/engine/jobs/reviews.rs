//! The jobs that get a listing ready to be marked, and the one that reads a review file.

use super::job::{Bench, Finished, Job, Step};
use crate::document::{Document, ReviewLoader};
use crate::engine::desk::OpenedId;
use crate::review::{Additions, Sketcher, could_share_marks};
use crate::tree::Progress;

/// What a row's spot takes, with its share of the passages.
const SURVEY_BYTES_FOR_A_ROW: u64 = 90;

pub struct SurveyListing(pub OpenedId);

impl Job for SurveyListing {
    fn step(&mut self, bench: &mut Bench) -> Result<Step, String> {
        let opened = bench.opened(self.0)?;
        let is_first = opened.survey_progress().total == 0;
        let rows = if is_first {
            opened.listing().rows.len()
        } else {
            0
        };
        if !bench.has_room(rows as u64 * SURVEY_BYTES_FOR_A_ROW) {
            return Ok(Step::Cramped);
        }
        if bench.desk.step_survey(self.0) {
            return Ok(Step::Done(Finished::Prepared(self.0)));
        }
        Ok(Step::More(bench.opened(self.0)?.survey_progress()))
    }
}

/// Finds in the tree the lines that were added to a listing's stored versions.
pub struct SeekAdded {
    pub id: OpenedId,
    /// The next is last.
    pub additions: Vec<Additions>,
}

impl Job for SeekAdded {
    fn step(&mut self, bench: &mut Bench) -> Result<Step, String> {
        let (source, opened) = bench.desk.source_and_listing(self.id)?;
        self.additions
            .pop_if(|next| opened.add_rows(&mut source.tree, &mut |adder| adder.readmit(next)));
        Ok(match self.additions.is_empty() {
            true => Step::Done(Finished::Widened(self.id)),
            false => Step::More(Progress::default()),
        })
    }
}

pub struct SketchListing {
    id: OpenedId,
    /// With the revision of the rows that it is of.
    sketcher: Option<(u32, Sketcher)>,
}

impl SketchListing {
    pub fn new(id: OpenedId) -> Self {
        Self { id, sketcher: None }
    }
}

impl Job for SketchListing {
    fn step(&mut self, bench: &mut Bench) -> Result<Step, String> {
        let opened = bench.opened(self.id)?;
        // A tree may have been attached meanwhile, which is to be surveyed first.
        if !opened.needs_sketch() {
            return Ok(Step::Done(Finished::Prepared(self.id)));
        }
        let (content, bytes) = (
            opened.revisions().content,
            Sketcher::bytes_to_review(opened.listing()),
        );
        self.sketcher.take_if(|(of, _)| *of != content);
        if self.sketcher.is_none() && !bench.has_room(bytes) {
            return Ok(Step::Cramped);
        }
        let (
            Document {
                listing, review, ..
            },
            _,
        ) = bench.opened(self.id)?.consult();
        let (_, mut sketcher) =
            (self.sketcher.take()).unwrap_or_else(|| (content, Sketcher::new(listing)));
        if sketcher.step(listing) {
            review.begin(listing, sketcher);
            return Ok(Step::Done(Finished::Prepared(self.id)));
        }
        let progress = Progress::of(sketcher.rows_done(), listing.rows.len());
        self.sketcher = Some((content, sketcher));
        Ok(Step::More(progress))
    }
}

/// Its listing stays empty and hidden, and holds the file's key meanwhile.
pub struct LoadReview {
    id: OpenedId,
    loader: ReviewLoader,
    size: u64,
    /// The file once it is read, while the listings that it may be merged into are got ready.
    document: Option<Document>,
    sketching: Option<SketchListing>,
    may_merge: bool,
}

impl LoadReview {
    pub fn new(id: OpenedId, loader: ReviewLoader, size: u64, may_merge: bool) -> Self {
        Self {
            id,
            loader,
            size,
            document: None,
            sketching: None,
            may_merge,
        }
    }
}

impl Job for LoadReview {
    fn step(&mut self, bench: &mut Bench) -> Result<Step, String> {
        if self.document.is_none() {
            if !bench.has_room(self.loader.bytes_needed()) {
                return Ok(Step::Cramped);
            }
            self.document = self.loader.step()?;
        }
        let Some(file) = &self.document else {
            let (done, total) = (self.loader.bytes_read(), self.size);
            return Ok(Step::More(Progress { done, total }));
        };
        let unready = bench.desk.listings.revealed().find(|it| {
            (it.needs_survey() || it.needs_sketch())
                && could_share_marks(it.listing(), &file.listing)
        });
        let step = match unready.filter(|_| self.may_merge) {
            Some(it) if it.needs_survey() => SurveyListing(it.id).step(bench)?,
            Some(it) => {
                self.sketching.take_if(|job| job.id != it.id);
                self.sketching
                    .get_or_insert(SketchListing::new(it.id))
                    .step(bench)?
            }
            None => {
                let file = Box::new(self.document.take().unwrap_or_default());
                return Ok(Step::Done(Finished::Review(self.id, file)));
            }
        };
        Ok(match step {
            Step::Done(_) => Step::More(Progress::of(1, 1)),
            step => step,
        })
    }
}
