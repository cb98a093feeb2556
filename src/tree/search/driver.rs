//! Drives a search over a tree, a step at a time.

use super::batch::SearchError;
use super::file::Match;
use super::notices::notice;
use super::plan::{Detail, Plan};
use super::probe::Sought;
use super::scan::Scan;
use super::sharing::Sharing;
use crate::crew::Crew;
use crate::model::{Basis, Listing, Pattern, Subject};
use crate::query::QueryError;
use crate::tree::effort::Effort;
use crate::tree::{Catalog, Progress, Tree};

/// A step ends as soon as the listing has this many rows, so that a first screen shows at once.
const FIRST_SCREEN: usize = 100;
/// About a millisecond of labelling, so that a file with millions of hits takes many steps.
const HITS_IN_A_BATCH: usize = 2048;

pub struct Search {
    query: String,
    pub(super) scan: Scan,
    /// A file that is not all in the listing yet, with how many of its spans are.
    unfinished: Option<(Match, usize)>,
    /// The rows that were made while a folder was read.
    #[cfg(not(target_arch = "wasm32"))]
    pub(super) found: std::collections::BTreeMap<
        crate::tree::FileId,
        Result<super::batch::RowBatch, SearchError>,
    >,
    sharing: Sharing,
    /// A helper that compiled the query would have the same plan.
    is_plan_as_typed: bool,
    has_begun: bool,
    is_finished: bool,
}

impl Search {
    /// Needs no tree, so a query can be checked while one loads.
    pub fn new(query: &str) -> Result<Self, QueryError> {
        let mut plan = Plan::new(query)?;
        plan.wants_only_rows = true;
        Ok(Self {
            query: query.trim().to_owned(),
            is_plan_as_typed: !plan.needs_types(),
            sharing: Sharing::default(),
            scan: Scan::new(plan),
            unfinished: None,
            #[cfg(not(target_arch = "wasm32"))]
            found: Default::default(),
            has_begun: false,
            is_finished: false,
        })
    }

    /// Says that only the rows' text and the hits' positions will be read, which spares a search for
    /// text the analysis of its files. A name still needs it, to be told from a comment or a string.
    pub fn skip_labels(&mut self) {
        let plan = &mut self.scan.plan;
        plan.needs_analysis = plan.probes.iter().any(|probe| probe.sought != Sought::Text);
        plan.detail = Detail::Nothing;
        self.is_plan_as_typed = false;
    }

    /// Has each hit say which declarations it may refer to: see `Hits::targets`.
    pub fn find_targets(&mut self) {
        self.scan.plan.detail = Detail::Targets;
        self.is_plan_as_typed = false;
    }

    /// An empty listing that knows its subject, for [`Self::step`] to fill.
    pub fn listing(&self) -> Listing {
        let mut listing = Listing {
            subject: Subject {
                patterns: self.patterns(),
                basis: Basis::Search,
                query: Some(self.query.clone()),
            },
            ..Listing::default()
        };
        listing.provenance.format = "search".to_owned();
        listing
    }

    fn patterns(&self) -> Vec<Pattern> {
        let mut patterns = Vec::new();
        for probe in self.scan.plan.listed() {
            if !patterns.contains(&probe.pattern) {
                patterns.push(probe.pattern.clone());
            }
        }
        patterns
    }

    /// Adds rows for a few milliseconds, and says whether the search is finished. Pass the same
    /// tree and listing each time.
    pub fn step(&mut self, tree: &mut Tree, listing: &mut Listing) -> Result<bool, SearchError> {
        self.step_with(tree, listing, &mut Crew::default())
    }

    /// Like [`Self::step`], with helpers for the files that must be analysed.
    pub fn step_with(
        &mut self,
        tree: &mut Tree,
        listing: &mut Listing,
        crew: &mut Crew,
    ) -> Result<bool, SearchError> {
        self.begin(tree.catalog());
        if self.is_plan_as_typed && !tree.is_published() {
            (self.sharing).hand_out(&self.query, &mut self.scan, tree, crew);
        }
        let analysed_before = tree.analysed_bytes();
        self.add_rows(tree, listing)?;
        self.sharing.analysed_bytes += tree.analysed_bytes() - analysed_before;
        if self.unfinished.is_none() && self.sharing.is_empty() && self.scan.is_finished(tree) {
            self.finish(tree, listing);
        }
        Ok(self.is_finished)
    }

    fn add_rows(&mut self, tree: &mut Tree, listing: &mut Listing) -> Result<(), SearchError> {
        let effort = &mut Effort::one_step();
        let fills_first_screen = listing.rows.len() < FIRST_SCREEN;
        while effort.remains() && !(fills_first_screen && listing.rows.len() >= FIRST_SCREEN) {
            if self.unfinished.is_none() {
                let found = self.sharing.next(&mut self.scan, tree, effort);
                self.unfinished = found.map(|it| (it, 0));
            }
            if let Some(batch) = self.sharing.returned.front() {
                batch.append_to(listing, effort)?;
                self.sharing.returned.pop_front();
                continue;
            }
            let next_text = (self.unfinished.as_ref().map(|(found, _)| found.file))
                .or_else(|| self.scan.walk.next_file(tree));
            if self
                .scan
                .stored
                .next_file()
                .is_some_and(|file| next_text.is_none_or(|next| file < next))
            {
                self.scan.stored.append_next(tree, listing, effort)?;
                continue;
            }
            let Some((found, done)) = &mut self.unfinished else {
                break;
            };
            let file = tree
                .source_file(found.file)
                .expect("a text that is at hand stays");
            let (batch, count) = found.rows(file, *done, HITS_IN_A_BATCH, effort)?;
            batch.append_to(listing, effort)?;
            *done += count;
            if let Some((found, _)) =
                (self.unfinished).take_if(|(found, done)| *done == found.spans.len())
            {
                tree.end_glance(found.file);
            }
        }
        Ok(())
    }

    /// Counts files.
    pub fn progress(&self, tree: &Tree) -> Progress {
        self.scan.progress(tree)
    }

    pub(super) fn begin(&mut self, catalog: &Catalog) {
        let is_first = !std::mem::replace(&mut self.has_begun, true);
        if let Some(folder) = catalog.top_folder().filter(|_| is_first) {
            self.scan.plan.allow_for_top_folder(folder, catalog);
        }
    }

    pub(super) fn finish(&mut self, tree: &Tree, listing: &mut Listing) {
        if !std::mem::replace(&mut self.is_finished, true) {
            let notice = notice(
                &self.query,
                &self.scan.plan,
                tree.catalog(),
                listing.rows.is_empty(),
            );
            listing.provenance.top_folder = tree.catalog().top_folder().map(str::to_owned);
            // A term such as `a.b` may have turned out to be text.
            listing.subject.patterns = self.patterns();
            listing
                .provenance
                .notices
                .append(&mut self.scan.preparation.notices);
            listing.provenance.notices.extend(notice.map(str::to_owned));
        }
    }
}
