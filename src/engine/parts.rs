//! The engine's parts side by side, for the work that needs several of them.

use std::sync::Arc;

use super::desk::{Desk, OpenedId};
use super::history::History;
use super::jobs::{Bench, Jobs, Present, Purpose, SketchListing, SurveyListing, Turn};
use super::persistence::Persistence;
use super::port::{Effect, Outbox};
use super::presenter::Presenter;
use crate::crew::Crew;
use crate::hashing::chain;
use crate::protocol::ListingKey;
use crate::review::Signature;

pub struct Parts {
    pub outbox: Outbox,
    pub desk: Desk,
    pub jobs: Jobs,
    pub crew: Crew,
    pub history: History,
    pub persistence: Persistence,
    pub presenter: Presenter,
    pub signer: Signer,
    /// Listings that the engine has gone to, each with the generation of the lens that it left. The
    /// page hears of them right after the workspace that has them.
    pub arrivals: Vec<(ListingKey, u32)>,
    /// Work that requests may be waiting for was cancelled or has failed.
    pub has_given_up: bool,
}

impl Parts {
    pub fn new(outbox: Outbox) -> Self {
        Self {
            outbox,
            desk: Desk::default(),
            jobs: Jobs::default(),
            crew: Crew::default(),
            history: History::default(),
            persistence: Persistence::default(),
            presenter: Presenter::default(),
            signer: Signer::default(),
            arrivals: Vec::new(),
            has_given_up: false,
        }
    }

    /// Brings the result up to date, for whatever is about to read it.
    pub fn refresh(&mut self) {
        (self.presenter).refresh(&self.desk.listings, true, &mut self.outbox);
    }

    /// Whether the result is that of the lens. If not, a job is at work on it.
    pub fn has_result(&mut self, counts_growth: bool) -> bool {
        (self.presenter).refresh(&self.desk.listings, counts_growth, &mut self.outbox);
        self.see_to_presenter();
        !(self.jobs).any(|it| matches!(it, Purpose::Present(_) | Purpose::Relabel(..)))
    }

    /// Keeps a job for as long as the presenter has long work, under that work's name.
    pub fn see_to_presenter(&mut self) {
        let wanted = self.presenter.toil().map(Purpose::Present);
        (self.jobs).take(|it| {
            matches!(it.purpose, Purpose::Present(_)) && Some(&it.purpose) != wanted.as_ref()
        });
        if let Some(purpose) = wanted.filter(|wanted| !self.jobs.any(|it| it == wanted)) {
            self.jobs.start(purpose, Present);
        }
    }

    pub fn step_job(&mut self) -> Option<Turn> {
        let is_loading_tree = self.jobs.any(Purpose::loads_tree);
        self.desk.may_hold_too_much = true;
        let was_called = self.crew.is_called();
        let turn = self.jobs.step(&mut Bench {
            desk: &mut self.desk,
            presenter: &mut self.presenter,
            outbox: &mut self.outbox,
            crew: &mut self.crew,
            is_loading_tree,
        });
        if self.crew.is_called() && !was_called {
            self.outbox.emit(Effect::CallHelpers);
        }
        for (helper, message) in self.crew.take_outgoing() {
            self.outbox.emit(Effect::Assign(helper, message));
        }
        turn
    }

    /// A helper's memory goes with it, and another starts in a moment.
    pub fn dismiss_idle_crew(&mut self) {
        if self.crew.is_called() && !self.jobs.any(Purpose::can_be_helped) {
            self.crew = Crew::default();
            self.outbox.emit(Effect::DismissHelpers);
        }
    }

    pub fn shown_ids(&self) -> Vec<OpenedId> {
        let keys = self.presenter.lens().keys();
        keys.filter_map(|key| self.desk.listings.id_of(key))
            .collect()
    }

    /// Starts to survey a listing that needs it. Returns whether it does.
    pub fn survey(&mut self, id: OpenedId) -> bool {
        let needs_it = self
            .desk
            .listings
            .get(id)
            .is_some_and(|it| it.needs_survey());
        if needs_it && !self.jobs.any(|purpose| *purpose == Purpose::Survey(id)) {
            self.jobs.start(Purpose::Survey(id), SurveyListing(id));
        }
        needs_it
    }

    /// Surveys a listing at once. A published tree cannot be waited for here, so that is only begun.
    pub fn finish_survey(&mut self, id: OpenedId) -> Result<(), String> {
        if !self.desk.finish_survey(id) && self.survey(id) {
            return Err(
                "The code around these lines is being fetched. Try again once it is here."
                    .to_owned(),
            );
        }
        Ok(())
    }

    /// Likewise hashes the rows of a large listing.
    pub fn sketch(&mut self, id: OpenedId) -> bool {
        let needs_it = self
            .desk
            .listings
            .get(id)
            .is_some_and(|it| it.needs_sketch());
        if needs_it && !self.jobs.any(|purpose| *purpose == Purpose::Sketch(id)) {
            self.jobs.start(Purpose::Sketch(id), SketchListing::new(id));
        }
        needs_it
    }

    pub fn forget_history_of(&mut self, id: OpenedId) {
        self.history.forget(id);
        if let Some(opened) = self.desk.listings.get_mut(id) {
            opened.consult().0.review.clear_history();
        }
    }
}

#[derive(Default)]
pub struct Signer {
    pub author: Option<Arc<str>>,
    /// Random at first, and another after each signature.
    pub nonce: u64,
}

impl Signer {
    /// `now` is in milliseconds since 1970.
    pub fn sign(&mut self, now: f64) -> Signature {
        self.nonce = chain(self.nonce, now as u64);
        Signature {
            author: self.author.clone(),
            time: now as u64 / 1000,
            nonce: self.nonce,
        }
    }
}
