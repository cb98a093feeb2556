//! Labels a listing a step at a time, as its rows arrive, with any helpers that there are.

use super::handover;
use super::reader::Reader;
use super::stretch::Stretch;
use crate::crew::{Crew, Relay};
use crate::model::{Hits, Listing};

/// A shorter listing is labelled before a helper would have started.
const ROWS_WORTH_HELP: usize = 120_000;
/// Adding a helper's stretch takes a fraction of the time that labelling it does.
const ANSWERS_IN_A_STEP: usize = 6;

/// Labels every row anew.
pub fn label_all(listing: &mut Listing) {
    listing.hits = Hits::default();
    let mut labeller = Labeller::default();
    while !labeller.step(listing, Arrival::Complete, &mut Crew::default()) {}
}

/// Whether a listing has all of its rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrival {
    /// More may come, so its last run of consecutive rows cannot be labelled yet.
    Ongoing,
    Complete,
}

#[derive(Default)]
pub struct Labeller {
    reader: Reader,
    ahead: Relay<Stretch>,
}

impl Labeller {
    /// Labels a few milliseconds' worth of rows, starting over if the subject has changed. Says whether
    /// it is finished or, while rows arrive, whether it is ready for more.
    pub fn step(&mut self, listing: &mut Listing, arrival: Arrival, crew: &mut Crew) -> bool {
        let is_complete = arrival == Arrival::Complete;
        self.begin_step(listing);
        if listing.rows.capacity() >= listing.hits.labelled_rows() + ROWS_WORTH_HELP {
            crew.call();
        }
        for _ in 0..ANSWERS_IN_A_STEP {
            if self.ahead.is_first_answered() {
                self.finish_first(listing);
            }
        }
        while self.ahead.is_empty() || self.ahead.wants_parts(crew, None) {
            let first = (self.ahead.last()).map_or(listing.hits.labelled_rows(), Stretch::end);
            match Stretch::starting_at(listing, first, is_complete) {
                Some(stretch) => self.ahead.push(stretch, |stretch| {
                    handover::give(crew, self.reader.subject(), &stretch.transcript(listing))
                }),
                None if is_complete => break,
                None => return true,
            }
        }
        self.finish_first(listing);
        listing.hits.labelled_rows() == listing.rows.len()
    }

    fn begin_step(&mut self, listing: &mut Listing) {
        if self.reader.follow(&listing.subject) {
            self.ahead = Relay::default();
            listing.hits = Hits::default();
        }
        // Other work may have labelled the listing anew.
        if (self.ahead.first()).is_some_and(|it| it.first != listing.hits.labelled_rows()) {
            self.ahead = Relay::default();
        }
        listing.shapes.take();
        if listing.hits.labelled_rows() == 0 {
            let rows = listing.rows.capacity();
            listing.hits.reserve(rows, rows + rows / 4);
        } else if listing.hits.entry_count() > 1 << 22 {
            // Ahead of need, so that the columns grow by less than double.
            listing.hits.reserve(0, 1 << 20);
        }
    }

    fn finish_first(&mut self, listing: &mut Listing) {
        if let Some((stretch, ticket)) = self.ahead.pop()
            && !ticket.is_some_and(|ticket| handover::take_back(&ticket, &mut listing.hits))
        {
            let mut hits = std::mem::take(&mut listing.hits);
            self.reader.label(&stretch.transcript(listing), &mut hits);
            listing.hits = hits;
        }
    }
}
