//! Keeps the result in step with the lens and the listings, and sends the page what has changed.
//!
//! Nothing tells it that a listing has changed. It compares revisions with those that it last saw.

use std::rc::Rc;

use super::desk::{Desk, Listings, OpenedId};
use super::port::{Effect, Outbox};
use super::shown::{Made, Making, Shown};
use crate::model::{Listing, RowId};
use crate::protocol::{Detail, EarlierPlace, Gesture, Lens, ListingKey, Location, Reply, Summary};
use crate::tree::Progress;
use crate::views::Viewer;

#[derive(Default)]
pub struct Presenter {
    viewer: Viewer,
    shown: Shown,
    making: Option<Making>,
    /// How far a slow filter has come, until it is through.
    filtering: Option<Progress>,
    /// What `shown` and the viewer's result were made from.
    made_from: Ingredients,
    generation: u32,
    /// How many requests that may move the cursor have been handled.
    moves: u32,
    /// Counts changes to the result, and so to the page and the summary.
    result_revision: u32,
    /// Counts changes to which part of it is in view or selected.
    cursor_revision: u32,
    sent_page: PageStamp,
    sent_summary: SummaryStamp,
    last_summary: Rc<Summary>,
}

/// Long work towards a result. Until it is done, the page keeps the rows that it has.
#[derive(Clone, Copy, PartialEq)]
pub enum Toil {
    Comparing,
    Joining,
    Filtering,
}

/// Differs once the shown rows, their labels or their marks do.
#[derive(PartialEq)]
pub struct Edition(Ingredients);

/// The revisions of the listings that a lens names.
#[derive(Clone, Default, PartialEq)]
struct Ingredients {
    /// For each key, its listing and that one's content.
    content: Vec<Option<(OpenedId, u32)>>,
    is_comparison: bool,
    /// In a comparison, whether the source around the rows of both sides is known.
    is_surveyed: bool,
    growth: u32,
    marks: u32,
}

impl Ingredients {
    fn of(lens: &Lens, listings: &Listings) -> Self {
        let mut all = Self {
            is_comparison: lens.against.is_some(),
            is_surveyed: lens.against.is_some()
                && lens.keys().all(|key| {
                    listings
                        .find(key)
                        .is_some_and(|it| it.listing().surroundings.is_some())
                }),
            ..Self::default()
        };
        for opened in lens.keys().map(|key| listings.find(key)) {
            let revisions = opened.map(|it| it.revisions()).unwrap_or_default();
            all.content
                .push(opened.map(|it| (it.id, revisions.content)));
            all.growth += revisions.growth;
            all.marks += revisions.marks;
        }
        all
    }

    fn has_content_of(&self, other: &Self) -> bool {
        self.content == other.content
            && (self.is_comparison, self.is_surveyed) == (other.is_comparison, other.is_surveyed)
    }
}

#[derive(Default, PartialEq)]
struct PageStamp {
    result: u32,
    cursor: u32,
    moves: u32,
    source: u32,
}

#[derive(Default, PartialEq)]
struct SummaryStamp {
    result: u32,
    is_busy: bool,
}

impl Presenter {
    pub fn lens(&self) -> &Lens {
        self.viewer.lens()
    }

    pub fn generation(&self) -> u32 {
        self.generation
    }

    pub fn is_shown(&self, key: &ListingKey) -> bool {
        self.lens().keys().any(|shown| shown == key)
    }

    /// `generation` is absent where the engine goes somewhere by itself.
    pub fn show(&mut self, generation: Option<u32>, lens: Lens, row: Option<RowId>) {
        self.generation = generation.unwrap_or(self.generation);
        self.viewer.show(lens, row);
        self.result_revision += 1;
    }

    pub fn count_move(&mut self) {
        self.moves += 1;
    }

    /// Brings the result up to date, unless that is long work. Without `counts_growth`, rows that
    /// have come since can wait.
    pub fn refresh(&mut self, listings: &Listings, counts_growth: bool, outbox: &mut Outbox) {
        self.follow(listings, counts_growth);
        let is_small = self.making.as_ref().is_some_and(Making::is_small);
        while is_small && self.making.is_some() {
            self.make(listings, outbox);
        }
        if self.making.is_none() {
            let listing = self.shown.listing(listings);
            let tried = self.viewer.screen(listing);
            self.filtering = tried.map(|rows| Progress::of(rows, listing.rows.len()));
            if self.filtering.is_none() {
                self.viewer.refresh(listing);
            }
        }
    }

    /// Takes a step of the long work, and says how far that has come if there is more.
    pub fn work(&mut self, listings: &Listings, outbox: &mut Outbox) -> Option<Progress> {
        self.refresh(listings, false, outbox);
        if self.making.is_none() {
            return self.filtering;
        }
        self.make(listings, outbox)
            .or_else(|| self.work(listings, outbox))
    }

    fn follow(&mut self, listings: &Listings, counts_growth: bool) {
        let now = Ingredients::of(self.lens(), listings);
        let has_grown = now.growth != self.made_from.growth;
        if !now.has_content_of(&self.made_from) {
            (self.shown, self.making) = Shown::new(self.lens(), listings);
            self.viewer.listing_changed(Vec::new());
            self.made_from = now;
        } else if has_grown && (counts_growth || !self.viewer.is_fresh()) {
            self.viewer.listing_grew();
            self.made_from = now;
        } else if now.marks != self.made_from.marks && self.making.is_none() {
            // The filter is not run again, so that rows do not jump while they are being marked.
            self.shown.follow_marks(listings);
            self.made_from.marks = now.marks;
        } else {
            return;
        }
        self.result_revision += 1;
    }

    fn make(&mut self, listings: &Listings, outbox: &mut Outbox) -> Option<Progress> {
        match self.making.as_mut()?.step(listings) {
            Ok(Made::Partly(progress)) => return Some(progress),
            Ok(Made::Whole(shown, parts)) => {
                self.shown = shown;
                self.viewer.listing_changed(parts);
            }
            Err(problem) => outbox.complain(problem),
        }
        self.making = None;
        None
    }

    pub fn toil(&self) -> Option<Toil> {
        match &self.making {
            Some(making) if making.is_comparison => Some(Toil::Comparing),
            Some(_) => Some(Toil::Joining),
            None => self.filtering.map(|_| Toil::Filtering),
        }
    }

    /// The memory that the long work has yet to take.
    pub fn bytes_needed(&self) -> u64 {
        self.making.as_ref().map_or(0, |making| making.bytes_needed)
    }

    pub fn give_up_filter(&mut self) {
        (self.viewer).give_up_filter("This filter was cancelled. Enter runs it again");
        self.filtering = None;
        self.result_revision += 1;
    }

    pub fn edition(&self, listings: &Listings) -> Edition {
        Edition(Ingredients {
            growth: 0,
            ..Ingredients::of(self.lens(), listings)
        })
    }

    /// The result as of the last refresh.
    pub fn result<'a>(&'a self, listings: &'a Listings) -> (&'a Viewer, &'a Listing) {
        (&self.viewer, self.shown.listing(listings))
    }

    pub fn shown(&self) -> &Shown {
        &self.shown
    }

    pub fn act(&mut self, listings: &Listings, gesture: Gesture, outbox: &mut Outbox) {
        // Scrolling must not wait for a growing listing to be counted again.
        self.refresh(listings, !gesture.is_light(), outbox);
        let changes_summary = self.viewer.act(self.shown.listing(listings), gesture);
        self.result_revision += u32::from(changes_summary);
        self.cursor_revision += 1;
    }

    /// Moves past what was just marked.
    pub fn move_on(&mut self, listings: &Listings) {
        self.viewer.move_on(self.shown.listing(listings));
        self.cursor_revision += 1;
    }

    pub fn go_to(&mut self, id: OpenedId, row: RowId) {
        if let Some(row) = self.shown.row_of(id, row) {
            self.viewer.go_to(row);
            self.cursor_revision += 1;
        }
    }

    fn page_stamp(&self, desk: &Desk) -> PageStamp {
        PageStamp {
            result: self.result_revision,
            cursor: self.cursor_revision,
            moves: self.moves,
            source: desk.source_revision(),
        }
    }

    /// Whether the user is waiting to see other rows, which comes before any long work.
    pub fn owes_rows(&self, desk: &Desk) -> bool {
        let now = Ingredients::of(self.lens(), &desk.listings);
        let is_behind =
            self.page_stamp(desk) != self.sent_page || now.marks != self.made_from.marks;
        !now.has_content_of(&self.made_from) || (is_behind && self.toil().is_none())
    }

    /// `is_due` says that rows which have come meanwhile are worth showing.
    pub fn send_page(&mut self, desk: &Desk, is_busy: bool, is_due: bool, outbox: &mut Outbox) {
        // A summary is counted from the listing as it is now.
        let owes_summary = self.summary_stamp(is_busy) != self.sent_summary;
        self.refresh(&desk.listings, is_due || owes_summary, outbox);
        if self.page_stamp(desk) == self.sent_page || self.toil().is_some() {
            return;
        }
        self.sent_page = self.page_stamp(desk);
        let whereabouts = |row| {
            let (id, row) = self.shown.origin(row)?;
            desk.listings.get(id)?.whereabouts(row)
        };
        let listing = self.shown.listing(&desk.listings);
        outbox.send(Reply::Page {
            generation: self.generation,
            moves: self.moves,
            page: Rc::new(self.viewer.page(listing, &whereabouts)),
            detail: self.detail(desk).map(Rc::new),
        });
    }

    fn summary_stamp(&self, is_busy: bool) -> SummaryStamp {
        SummaryStamp {
            result: self.result_revision,
            is_busy,
        }
    }

    /// Follows [`Self::send_page`].
    pub fn send_summary(&mut self, listings: &Listings, is_busy: bool, outbox: &mut Outbox) {
        /// Counting more rows than this takes long enough for the page to draw meanwhile.
        const MANY_ROWS: u32 = 400_000;
        if self.toil().is_some() {
            if !self.last_summary.busy {
                Rc::make_mut(&mut self.last_summary).busy = true;
                outbox.send(Reply::Summary(self.last_summary.clone()));
            }
            return;
        }
        if self.summary_stamp(is_busy) == self.sent_summary {
            return;
        }
        self.sent_summary = self.summary_stamp(is_busy);
        if self.viewer.len() > MANY_ROWS {
            outbox.emit(Effect::Flush);
        }
        let summary = self.viewer.summary(self.shown.listing(listings));
        self.last_summary = Rc::new(Summary {
            generation: self.generation,
            busy: is_busy,
            ..summary
        });
        outbox.send(Reply::Summary(self.last_summary.clone()));
    }

    fn detail(&self, desk: &Desk) -> Option<Detail> {
        let mut detail = self.viewer.detail(self.shown.listing(&desk.listings))?;
        if let Some((id, row)) = self.shown.origin(detail.row) {
            let opened = desk.listings.get(id)?;
            detail.owner = opened
                .listing()
                .takes_mark(row)
                .then(|| (opened.key.clone(), row));
            detail.source = desk.source().and_then(|it| opened.location(&it.tree, row));
            detail.whereabouts = opened.whereabouts(row);
            if let Some(before) = desk
                .source()
                .and_then(|it| opened.text_before_hit(&it.tree, row))
                && let Some(first) = detail.hits.first_mut()
            {
                first.column = before.chars().count() as u32 + 1;
            }
            for note in detail.report.iter_mut().flat_map(|it| &mut it.notes) {
                let place = desk.source().zip(note.path.as_deref());
                note.source = place.and_then(|(it, path)| {
                    opened.location_of_note(&it.tree, row, path, note.line.unwrap_or(1))
                });
            }
            if detail.marking.doubt.is_some() {
                detail.passage_diff = opened.review().passage_diff(opened.listing(), row);
            }
        }
        for (id, row) in [
            self.shown.origin(detail.row),
            self.shown.partner(detail.row),
        ]
        .into_iter()
        .flatten()
        {
            let opened = desk.listings.get(id)?;
            detail.source = detail
                .source
                .or_else(|| opened.location(&desk.source()?.tree, row));
            let (source, row) = (
                desk.earlier()
                    .filter(|_| opened.is_search_of_earlier_tree()),
                opened.listing().rows.get(row),
            );
            detail.earlier = detail
                .earlier
                .or(source.zip(row.path).map(|(source, path)| EarlierPlace {
                    tree: source.key.name().to_owned(),
                    at: Location::of_line(path, row.line.unwrap_or(1)),
                }));
        }
        Some(detail)
    }
}
