//! Labels a listing for another symbol, a step at a time. Its old labels stay until the new are whole.

use std::mem::swap;

use super::reviewed::Document;
use crate::crew::Crew;
use crate::label::{Arrival, Labeller, chosen_subject};
use crate::model::{Hits, MAX_HITS, Subject};
use crate::query::QueryError;

pub struct Relabelling {
    typed: Option<String>,
    subject: Subject,
    hits: Hits,
    labeller: Labeller,
}

impl Relabelling {
    /// For what the user says the listing is about or, with `None`, again for its own subject.
    pub fn new(document: &Document, typed: Option<&str>) -> Result<Self, QueryError> {
        let chosen = typed.map(chosen_subject).transpose()?;
        Ok(Self {
            typed: typed.map(str::to_owned),
            subject: chosen.unwrap_or_else(|| document.own_subject().clone()),
            hits: Hits::default(),
            labeller: Labeller::default(),
        })
    }

    /// Works for a few milliseconds, and says whether it is done. It leaves the document as it was.
    pub fn step(
        &mut self,
        Document { listing, .. }: &mut Document,
        crew: &mut Crew,
    ) -> Result<bool, QueryError> {
        let shapes = std::mem::take(&mut listing.shapes);
        swap(&mut listing.subject, &mut self.subject);
        swap(&mut listing.hits, &mut self.hits);
        let is_done = self.labeller.step(listing, Arrival::Complete, crew);
        swap(&mut listing.subject, &mut self.subject);
        swap(&mut listing.hits, &mut self.hits);
        listing.shapes = shapes;
        if self.hits.entry_count() > MAX_HITS {
            let span = 0..self.typed.as_ref().map_or(0, String::len);
            return Err(QueryError::new(
                "It has more than the limit of 40 million hits",
                &span,
            ));
        }
        Ok(is_done)
    }

    pub fn rows_done(&self) -> usize {
        self.hits.labelled_rows()
    }

    /// For a listing whose rows have changed meanwhile.
    pub fn start_over(&mut self) {
        (self.hits, self.labeller) = Default::default();
    }

    /// Follows the last step.
    pub fn apply(&mut self, document: &mut Document) {
        let hits = std::mem::take(&mut self.hits);
        document.take_labels(self.typed.take(), self.subject.clone(), hits);
    }
}

impl Document {
    /// Does all of a [`Relabelling`].
    pub fn choose_symbol(&mut self, typed: Option<&str>) -> Result<(), QueryError> {
        let mut relabelling = Relabelling::new(self, typed)?;
        while !relabelling.step(self, &mut Crew::default())? {}
        relabelling.apply(self);
        Ok(())
    }
}
