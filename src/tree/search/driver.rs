//! Drives a search over a tree, a step at a time.

use super::batch::{RowBatch, SearchError};
use super::file::search_file;
use super::notices::notice;
use super::plan::Plan;
use super::probe::Sought;
use super::scan::Scan;
use crate::model::{Basis, Listing, Subject};
use crate::query::QueryError;
use crate::tree::effort::Effort;
use crate::tree::{Progress, Tree};

/// A step ends as soon as the listing has this many rows, so that a first screen shows at once.
const FIRST_SCREEN: usize = 100;

pub struct Search {
    query: String,
    pub(super) scan: Scan,
    /// The rows of the last file that are not in the listing yet.
    batch: RowBatch,
    is_finished: bool,
}

impl Search {
    /// Needs no tree, so a query can be checked while one loads.
    pub fn new(query: &str) -> Result<Self, QueryError> {
        Ok(Self {
            query: query.trim().to_owned(),
            scan: Scan::new(Plan::new(query)?),
            batch: RowBatch::default(),
            is_finished: false,
        })
    }

    /// Says that only the rows' text and the hits' positions will be read, which spares a search for
    /// text the analysis of its files. A name still needs it, to be told from a comment or a string.
    pub fn skip_labels(&mut self) {
        let plan = &mut self.scan.plan;
        plan.needs_analysis = plan.probes.iter().any(|probe| probe.sought != Sought::Text);
    }

    /// An empty listing that knows its subject, for [`Self::step`] to fill.
    pub fn listing(&self) -> Listing {
        let mut patterns = Vec::new();
        for probe in self.scan.plan.listed() {
            if !patterns.contains(&probe.pattern) {
                patterns.push(probe.pattern.clone());
            }
        }
        let mut listing = Listing {
            subject: Subject {
                patterns,
                basis: Basis::Search,
                query: Some(self.query.clone()),
            },
            ..Listing::default()
        };
        listing.provenance.format = "search".to_owned();
        listing
    }

    /// Adds rows for a few milliseconds, and says whether the search is finished. Pass the same
    /// tree and listing each time.
    pub fn step(&mut self, tree: &mut Tree, listing: &mut Listing) -> Result<bool, SearchError> {
        let effort = &mut Effort::one_step();
        let fills_first_screen = listing.rows.len() < FIRST_SCREEN;
        while effort.remains() && !(fills_first_screen && listing.rows.len() >= FIRST_SCREEN) {
            if self.batch.is_drained() {
                let Some(batch) = self.scan.next(tree, effort, search_file) else {
                    break;
                };
                self.batch = batch;
            }
            self.batch.drain_into(listing, effort)?;
        }
        if self.batch.is_drained() && self.scan.is_finished(tree) {
            self.finish(tree, listing);
        }
        Ok(self.is_finished)
    }

    /// Counts files.
    pub fn progress(&self, tree: &Tree) -> Progress {
        self.scan.progress(tree)
    }

    pub(super) fn finish(&mut self, tree: &Tree, listing: &mut Listing) {
        if !std::mem::replace(&mut self.is_finished, true) {
            let notice = notice(
                &self.query,
                &self.scan.plan,
                tree.catalog(),
                listing.rows.is_empty(),
            );
            listing.provenance.notices.extend(notice.map(str::to_owned));
        }
    }
}
