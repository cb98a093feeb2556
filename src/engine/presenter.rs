//! Keeps the result in step with the lens and the listings, and sends the page what has changed.
//!
//! Nothing tells it that a listing has changed. It compares revisions with those that it last saw.

use std::rc::Rc;

use super::desk::{Desk, Listings, OpenedId};
use super::port::{Effect, Outbox};
use super::shown::Shown;
use crate::model::{Listing, Role, RowId};
use crate::protocol::{Detail, Gesture, Lens, ListingKey, Reply, Summary, Whereabouts};
use crate::views::Viewer;

#[derive(Default)]
pub struct Presenter {
    viewer: Viewer,
    shown: Shown,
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
}

/// The revisions of the listings that a lens names.
#[derive(Clone, Default, PartialEq)]
struct Ingredients {
    /// For each key, its listing and that one's content.
    content: Vec<Option<(OpenedId, u32)>>,
    is_comparison: bool,
    growth: u32,
    marks: u32,
}

impl Ingredients {
    fn of(lens: &Lens, listings: &Listings) -> Self {
        let mut all = Self {
            is_comparison: lens.against.is_some(),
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
        self.content == other.content && self.is_comparison == other.is_comparison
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

    /// Brings the result up to date. Without `counts_growth`, rows that have come since can wait.
    pub fn refresh(&mut self, listings: &Listings, counts_growth: bool, outbox: &mut Outbox) {
        let now = Ingredients::of(self.lens(), listings);
        let has_grown = now.growth != self.made_from.growth;
        if !now.has_content_of(&self.made_from)
            || (has_grown && (counts_growth || !self.viewer.is_fresh()))
        {
            // The old one goes first, to make room.
            self.shown = Shown::Nothing;
            let (shown, parts) = Shown::new(self.lens(), listings).unwrap_or_else(|problem| {
                outbox.complain(problem);
                Default::default()
            });
            self.shown = shown;
            self.viewer.listing_changed(parts);
            self.made_from = now;
            self.result_revision += 1;
        } else if now.marks != self.made_from.marks {
            // The filter is not run again, so that rows do not jump while they are being marked.
            self.shown.follow_marks(listings);
            self.made_from.marks = now.marks;
            self.result_revision += 1;
        }
        self.viewer.refresh(self.shown.listing(listings));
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
        self.page_stamp(desk) != self.sent_page
            || !now.has_content_of(&self.made_from)
            || now.marks != self.made_from.marks
    }

    /// `is_due` says that rows which have come meanwhile are worth showing.
    pub fn send_page(&mut self, desk: &Desk, is_busy: bool, is_due: bool, outbox: &mut Outbox) {
        // A summary is counted from the listing as it is now.
        let owes_summary = self.summary_stamp(is_busy) != self.sent_summary;
        self.refresh(&desk.listings, is_due || owes_summary, outbox);
        if self.page_stamp(desk) == self.sent_page {
            return;
        }
        self.sent_page = self.page_stamp(desk);
        let is_outdated = |row| {
            let (id, row) = self.shown.origin(row)?;
            Some(desk.listings.get(id)?.whereabouts(row) == Some(Whereabouts::TextChanged))
        };
        let listing = self.shown.listing(&desk.listings);
        outbox.send(Reply::Page {
            generation: self.generation,
            moves: self.moves,
            page: Rc::new(
                self.viewer
                    .page(listing, &|row| is_outdated(row) == Some(true)),
            ),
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
        if self.summary_stamp(is_busy) == self.sent_summary {
            return;
        }
        self.sent_summary = self.summary_stamp(is_busy);
        if self.viewer.len() > MANY_ROWS {
            outbox.emit(Effect::Flush);
        }
        let summary = self.viewer.summary(self.shown.listing(listings));
        outbox.send(Reply::Summary(Rc::new(Summary {
            generation: self.generation,
            busy: is_busy,
            ..summary
        })));
    }

    fn detail(&self, desk: &Desk) -> Option<Detail> {
        let mut detail = self.viewer.detail(self.shown.listing(&desk.listings))?;
        if let Some((id, row)) = self.shown.origin(detail.row) {
            let opened = desk.listings.get(id)?;
            let is_match = opened.listing().rows.role(row) == Role::Match;
            detail.owner = is_match.then(|| (opened.key.clone(), row));
            detail.source = desk.source().and_then(|it| opened.location(&it.tree, row));
            detail.whereabouts = opened.whereabouts(row);
            if detail.marking.doubt.is_some() {
                detail.passage_diff = opened.review().passage_diff(opened.listing(), row);
            }
        }
        Some(detail)
    }
}
