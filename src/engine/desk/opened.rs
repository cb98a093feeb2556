//! One open listing, with its review and all that is known of where it came from.
//!
//! Invariant: its document changes only through methods that advance one of its revisions.

use std::cell::OnceCell;
use std::rc::Rc;
use std::sync::Arc;

use crate::compact_sort::CompactSort;
use crate::document::{Adder, Document, Input, rows_in_file};
use crate::import::Format;
use crate::model::{Coverage, Listing, NameId, RowId, TreeFiles};
use crate::protocol::{ListingInfo, ListingKey, Location, Origin, TreeKey, Whereabouts};
use crate::review::store::Caption;
use crate::review::{Relatives, Review, VersionId};
use crate::survey::Survey;
use crate::tree::{self, Drift, Progress, Tree};
use crate::wording::counted;

/// Stays the same when a listing's key changes, and is never used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct OpenedId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Until it is known to hold something, the page does not hear of it.
    Hidden,
    Growing,
    Complete,
}

/// How a listing's rows lead to the open tree.
pub enum Tie {
    None,
    /// It is the result of a search in it.
    Exact,
    /// It is the result of a search in the earlier tree.
    Earlier,
    Attached(Vec<Option<tree::Location>>),
}

/// Each counts one kind of change, so that whoever shows the listing can tell what is out of date.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Revisions {
    /// It has other rows or labels, or marks from elsewhere, and must be filtered again at once.
    pub content: u32,
    /// It has more rows, which can wait to be shown.
    pub growth: u32,
    pub marks: u32,
}

pub struct Opened {
    pub id: OpenedId,
    pub key: ListingKey,
    pub origin: Origin,
    /// Its file and the format that it was read as, to read it again as another.
    pub input: Option<(Rc<dyn Input>, Format)>,
    /// Its first mark was made since it was opened.
    pub is_newly_marked: bool,
    /// It has been marked since its review file was last written.
    pub has_unwritten_marks: bool,
    document: Document,
    relatives: Relatives,
    stage: Stage,
    tie: Tie,
    searched_in: Option<TreeKey>,
    /// Whether the source around its rows has yet to be hashed, and how far that has come.
    survey: Option<Option<Survey>>,
    revisions: Revisions,
    /// How many functions and files its rows are in, counted once it is complete.
    spread: Option<[usize; 2]>,
    /// The version that it was before rows were added, until the store has been told.
    widened_from: Option<Option<VersionId>>,
    /// With the number of unchecked verdicts. Counting reads every row.
    coverage: OnceCell<(Coverage, u32)>,
}

impl Opened {
    pub(super) fn new(id: OpenedId, key: ListingKey, origin: Origin, document: Document) -> Self {
        Self {
            id,
            key,
            origin,
            input: None,
            is_newly_marked: false,
            has_unwritten_marks: origin == Origin::PasteAgain,
            document,
            relatives: Relatives::default(),
            stage: Stage::Hidden,
            tie: Tie::None,
            searched_in: None,
            survey: None,
            revisions: Revisions::default(),
            spread: None,
            widened_from: None,
            coverage: OnceCell::new(),
        }
    }

    pub fn listing(&self) -> &Listing {
        &self.document.listing
    }

    pub fn review(&self) -> &Review {
        &self.document.review
    }

    pub fn relatives(&self) -> &Relatives {
        &self.relatives
    }

    pub fn chosen_symbol(&self) -> Option<&str> {
        self.document.chosen_symbol()
    }

    pub fn stage(&self) -> Stage {
        self.stage
    }

    pub fn is_complete(&self) -> bool {
        self.stage == Stage::Complete
    }

    pub fn revisions(&self) -> Revisions {
        self.revisions
    }

    /// To add rows.
    pub fn grow(&mut self) -> &mut Document {
        self.revisions.growth += 1;
        self.coverage.take();
        &mut self.document
    }

    /// To change its labels, or to say that it must be filtered again.
    pub fn rework(&mut self) -> &mut Document {
        self.revisions.content += 1;
        self.coverage.take();
        &mut self.document
    }

    /// To change its marks. It must have been surveyed.
    pub fn mark(&mut self) -> (&mut Document, &mut Relatives) {
        self.revisions.marks += 1;
        self.coverage.take();
        self.consult()
    }

    /// For work that may hash the listing, but changes nothing that is shown.
    pub fn consult(&mut self) -> (&mut Document, &mut Relatives) {
        (&mut self.document, &mut self.relatives)
    }

    pub fn reveal(&mut self) {
        if self.stage == Stage::Hidden {
            self.stage = Stage::Growing;
        }
    }

    pub fn finish(&mut self) {
        self.stage = Stage::Complete;
        self.recount();
    }

    /// Rows have come or gone.
    pub fn recount(&mut self) {
        self.spread = Some(spread(&self.rework().listing));
    }

    /// Lends what adds lines of the open tree. The listing must be tied to that, and surveyed.
    pub fn add_rows<T>(&mut self, tree: &mut Tree, add: &mut dyn FnMut(&mut Adder) -> T) -> T {
        self.widened_from.get_or_insert(self.review().version());
        self.rework();
        let locations = match &mut self.tie {
            Tie::Attached(locations) => Some(locations),
            _ => None,
        };
        add(&mut Adder {
            document: &mut self.document,
            tree,
            locations,
        })
    }

    /// For a listing that is tied to no tree.
    pub fn copy_additions(&mut self, from: &mut Document) {
        self.widened_from.get_or_insert(self.review().version());
        self.rework().copy_additions(from);
    }

    /// Gives the version that it was, if rows may have been added since the last call.
    pub fn end_widening(&mut self, is_users_doing: bool) -> Option<Option<VersionId>> {
        let before = self.widened_from.take()?;
        self.relatives
            .follow_widening(&mut self.document.review, before, is_users_doing);
        Some(before)
    }

    /// Its rows in one file of the open tree, each with its line there.
    pub fn rows_in_file(&self, tree: &Tree, file: tree::FileId) -> Vec<(RowId, u32)> {
        match &self.tie {
            Tie::None | Tie::Earlier => Vec::new(),
            Tie::Exact => rows_in_file(self.listing(), None, tree, file),
            Tie::Attached(locations) => rows_in_file(self.listing(), Some(locations), tree, file),
        }
    }

    /// Whether its rows are tied to the open tree.
    pub fn has_source(&self) -> bool {
        !matches!(self.tie, Tie::None | Tie::Earlier)
    }

    pub fn is_search_of_earlier_tree(&self) -> bool {
        matches!(self.tie, Tie::Earlier)
    }

    pub fn is_search_of_open_tree(&self) -> bool {
        matches!(self.tie, Tie::Exact)
    }

    pub fn tie_to(&mut self, tie: Tie, key: &TreeKey, tree: &Tree) {
        self.document.name_tree(key.name(), tree);
        self.searched_in = matches!(tie, Tie::Exact | Tie::Earlier).then(|| key.clone());
        self.tie = tie;
        self.survey = Some(None);
    }

    /// The open tree has become the earlier one, which only searches stay tied to.
    pub(super) fn follow_tree_back(&mut self) {
        match self.tie {
            Tie::Exact => self.tie = Tie::Earlier,
            _ => self.untie(),
        }
    }

    pub(super) fn untie(&mut self) {
        self.tie = Tie::None;
        self.survey = None;
    }

    /// With paths and scopes it is another version of the listing, with a review of its own.
    pub fn become_attached(&mut self, mut listing: Listing) {
        let document = self.rework();
        listing.marks = Default::default();
        document.review = document.review.for_attached(&document.listing);
        document.listing = listing;
        self.relatives = Relatives::default();
    }

    pub fn needs_survey(&self) -> bool {
        self.is_complete() && self.survey.is_some()
    }

    /// Whether its review's first use would take long, since that hashes every row.
    pub fn needs_sketch(&self) -> bool {
        const MANY_ROWS: usize = 30_000;
        self.is_complete()
            && !self.needs_survey()
            && self.review().version().is_none()
            && self.listing().rows.len() > MANY_ROWS
    }

    pub fn survey_progress(&self) -> Progress {
        let survey = self.survey.as_ref().and_then(Option::as_ref);
        survey.map(Survey::progress).unwrap_or_default()
    }

    pub(super) fn step_survey(
        &mut self,
        tree: &mut Tree,
        files_of: impl FnOnce(&Tree) -> Arc<TreeFiles>,
    ) -> bool {
        if !self.needs_survey() {
            return true;
        }
        let listing = &self.document.listing;
        let mut survey = self
            .survey
            .take()
            .flatten()
            .unwrap_or_else(|| match &self.tie {
                Tie::Attached(locations) => Survey::of_attached(listing, locations),
                _ => Survey::of_search(tree, listing),
            });
        if survey.step(tree, listing) {
            let files = files_of(tree);
            self.document.finish_survey(survey, tree, files);
        } else {
            self.survey = Some(Some(survey));
        }
        self.survey.is_none()
    }

    pub fn location(&self, tree: &Tree, row: RowId) -> Option<Location> {
        let Listing { rows, hits, .. } = self.listing();
        match &self.tie {
            Tie::None | Tie::Earlier => None,
            Tie::Exact => Some(Location {
                column: hits
                    .of(row)
                    .next()
                    .map_or(0, |hit| hit.span.start as u32 + 1),
                ..Location::of_line(rows.paths.get(row.index())?, rows.line(row).unwrap_or(1))
            }),
            Tie::Attached(locations) => locations[row.index()].map(|at| Location {
                column: self
                    .text_before_hit(tree, row)
                    .map_or(0, |before| before.len() as u32 + 1),
                ..Location::of_line(tree.path(at.file), at.line)
            }),
        }
    }

    /// What an attached tree's line has before a row's first hit. The row itself may be indented otherwise.
    pub fn text_before_hit<'a>(&'a self, tree: &'a Tree, row: RowId) -> Option<&'a str> {
        let (Tie::Attached(locations), Listing { rows, hits, .. }) = (&self.tie, self.listing())
        else {
            return None;
        };
        locations[row.index()]?.text_before(tree, rows.text(row), &hits.of(row).next()?.span)
    }

    /// The files whose texts [`Self::text_before_hit`] reads, with repeats.
    pub(super) fn attached_files(&self) -> impl Iterator<Item = tree::FileId> {
        let locations = match &self.tie {
            Tie::Attached(locations) => &locations[..],
            _ => &[],
        };
        locations.iter().flatten().map(|location| location.file)
    }

    /// Where a note of a row's finding is in the attached tree. In the row's own file it has moved as far as the row.
    pub fn location_of_note(
        &self,
        tree: &Tree,
        row: RowId,
        path: &str,
        line: u32,
    ) -> Option<Location> {
        let Tie::Attached(locations) = &self.tie else {
            return None;
        };
        let (at, listed) = (locations[row.index()], self.listing().rows.get(row));
        let file = tree::file_of_note(tree, path, listed.path.zip(at.map(|at| at.file)))?;
        let moved = at
            .filter(|at| at.file == file && at.drift == Drift::Moved)
            .zip(listed.line);
        let line = moved.map_or(line, |(at, listed)| {
            line.saturating_add(at.line).saturating_sub(listed)
        });
        Some(Location::of_line(tree.path(file), line.max(1)))
    }

    pub fn whereabouts(&self, row: RowId) -> Option<Whereabouts> {
        let Tie::Attached(locations) = &self.tie else {
            return None;
        };
        let Some(at) = locations[row.index()] else {
            let rows = &self.listing().rows;
            let has_no_place = rows.paths.get(row.index()).is_none()
                && rows.reports().severity(row.index()).is_some();
            return (!has_no_place).then_some(Whereabouts::FileMissing);
        };
        match at.drift {
            Drift::Same | Drift::Unchecked => Some(Whereabouts::InPlace),
            Drift::Moved => Some(Whereabouts::Moved(at.line)),
            Drift::Changed => Some(Whereabouts::TextChanged),
            Drift::OtherSide => Some(Whereabouts::OtherSide),
        }
    }

    /// `41 lines · 5 functions`
    fn extent(&self) -> String {
        let rows = &self.listing().rows;
        // The unknown and the empty name are always counted.
        let [functions, files] = self
            .spread
            .unwrap_or([0, rows.paths.names().id_count() - 2]);
        let some = |count: usize, noun| (count > 0).then(|| counted(count, noun));
        let parts = [
            Some(counted(rows.match_count(), "line")),
            some(functions, "function"),
            some(files, "file"),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
    }

    pub fn title(&self) -> String {
        self.info().title()
    }

    pub fn caption(&self) -> Caption {
        let tree = self.listing().tree.as_ref().map(|tree| tree.name.clone());
        Caption {
            title: self.title(),
            key: self.key.to_string(),
            place: tree.or_else(|| common_folder(self.listing())),
        }
    }

    /// All but what only the store knows.
    pub fn info(&self) -> ListingInfo {
        let listing = self.listing();
        let provenance = &listing.provenance;
        let count = || (listing.coverage(), count_unchecked(listing));
        let &(coverage, unchecked) = self.coverage.get_or_init(count);
        let awaiting_source = Some(self.relatives.awaiting_source())
            .filter(|&count| count > 0)
            .map(|count| {
                format!(
                    "Attach the tree to see {} that you marked in its source.",
                    counted(count, "more line")
                )
            });
        ListingInfo {
            key: self.key.clone(),
            symbol: listing.subject.name(),
            basis: listing.subject.basis,
            chosen_symbol: self.chosen_symbol().map(str::to_owned),
            own_symbol: self.document.own_subject().name(),
            alternatives: provenance.alternatives.clone(),
            extent: self.extent(),
            format: self.input.as_ref().map(|(_, format)| *format),
            format_name: provenance.format.clone(),
            skipped: provenance.skipped.len() as u32,
            notices: (listing.notices().chain(&provenance.remarks_on_file))
                .cloned()
                .chain(awaiting_source)
                .collect(),
            is_complete: self.is_complete(),
            has_source: self.has_source(),
            tree: listing.tree.clone(),
            searched_in: self.searched_in.clone(),
            coverage,
            unchecked,
            offers: self.relatives.offers().cloned().collect(),
            loan: self.relatives.loan(self.review()).cloned(),
            gone: listing.marks.gone.len() as u32,
            is_kept: false,
            has_review: listing.has_review(),
            is_newly_marked: self.is_newly_marked,
            is_at_risk: false,
        }
    }
}

/// How many functions and files the rows are in. Functions of one name in two files are two.
fn spread(Listing { rows, .. }: &Listing) -> [usize; 2] {
    // The unknown and the empty name are always counted.
    let mut files = rows.paths.names().id_count() - 2;
    if !rows.scopes.names().has_any() && rows.added().is_empty() {
        return [0, files];
    }
    let mut places = Vec::new();
    for (row, place) in rows
        .ids()
        .zip(rows.paths.ids().iter().zip(rows.scopes.ids()))
    {
        if places.last() != Some(&place) && !rows.is_hidden(row) {
            places.push(place);
        }
    }
    places.sort_by_number(|(path, scope)| u64::from(path.0) << u32::BITS | u64::from(scope.0));
    places.dedup();
    if !rows.added().is_empty() {
        files = places
            .chunk_by(|a, b| a.0 == b.0)
            .filter(|run| *run[0].0 > NameId::EMPTY)
            .count();
    }
    [
        places
            .iter()
            .filter(|place| *place.1 > NameId::EMPTY)
            .count(),
        files,
    ]
}

fn count_unchecked(Listing { rows, marks, .. }: &Listing) -> u32 {
    if marks.is_empty() {
        return 0;
    }
    let is_unchecked = |&row: &RowId| marks.marking(row).is_some_and(|it| it.is_unchecked);
    rows.ids().filter(is_unchecked).count() as u32
}

/// The name of the innermost folder that holds every row's file.
fn common_folder(listing: &Listing) -> Option<String> {
    let mut paths = listing
        .rows
        .paths
        .names()
        .iter()
        .flatten()
        .filter(|it| !it.is_empty());
    let mut common: Vec<_> = paths.next()?.split(['/', '\\']).collect();
    common.pop();
    for path in paths {
        let shared = common
            .iter()
            .zip(path.split(['/', '\\']))
            .take_while(|(a, b)| *a == b);
        common.truncate(shared.count());
    }
    let name = common
        .pop()
        .filter(|name| !matches!(*name, "" | "." | ".."))?;
    Some(name.to_owned())
}
