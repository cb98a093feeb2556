//! Requests that wait their turn, so that keys act in order however long the work between them takes.

use std::collections::VecDeque;
use std::rc::Rc;

use super::jobs::Purpose;
use super::parts::Parts;
use crate::document::Input;
use crate::protocol::{AnyQuestion, FileOf, Gesture, QuestionId, Request, WriteFile};

/// A request, and the file that came with it.
pub type Letter = (Request, Option<Rc<dyn Input>>);

#[derive(Default)]
pub struct Backlog(VecDeque<Letter>);

/// What must be ready before a request is acted on. Each takes in those before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Needs {
    Nothing,
    /// The rows that the lens calls for.
    Result,
    StoredMarks,
    /// The hashes of the source around the shown listings' rows.
    Survey,
    /// The hashes of the rows themselves.
    Sketch,
}

fn needs(request: &Request) -> Needs {
    match request {
        Request::Review(_) | Request::Keep { keep: true, .. } => Needs::Sketch,
        Request::View(Gesture::Scroll(_) | Gesture::Columns(_)) => Needs::Nothing,
        Request::View(_) => Needs::Result,
        Request::Ask(_, question) => match question {
            AnyQuestion::PackLink(_) => Needs::Survey,
            AnyQuestion::WriteFile(WriteFile { of }) => match of {
                FileOf::Review(_) => Needs::Survey,
                FileOf::View(_) => Needs::StoredMarks,
                FileOf::Selection => Needs::Result,
                FileOf::Tree => Needs::Nothing,
            },
            AnyQuestion::WhatWouldLeave(_) => Needs::Result,
            _ => Needs::Nothing,
        },
        _ => Needs::Nothing,
    }
}

/// Whether it changes nothing but the cursor and what is in view.
fn only_looks(request: &Request) -> bool {
    matches!(
        request,
        Request::View(_) | Request::Ask(..) | Request::Echo(_)
    )
}

impl Backlog {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn push(&mut self, letter: Letter) {
        self.0.push_back(letter);
    }

    pub fn withdraw(&mut self, id: QuestionId) {
        (self.0).retain(|(request, _)| !matches!(request, Request::Ask(other, _) if *other == id));
    }

    /// The first request, if it can be acted on. If not, the work that it waits for is started.
    /// `is_urgent` says that the store, which may never answer, is not to be waited for.
    pub fn next_ready(&mut self, parts: &mut Parts, is_urgent: bool) -> Option<Letter> {
        let (request, _) = self.0.front()?;
        let needs = needs(request);
        if !only_looks(request) && parts.jobs.any(|it| matches!(it, Purpose::Export(_))) {
            return None;
        }
        let counts_growth = !matches!(request, Request::View(gesture) if gesture.is_light());
        if needs >= Needs::Result && !parts.has_result(counts_growth) {
            return None;
        }
        let is_about_view = |(it, _): &Letter| {
            only_looks(it)
                || matches!(
                    it,
                    Request::Review(_) | Request::Show { .. } | Request::Keep { .. }
                )
        };
        let mut must_wait = false;
        for id in parts
            .shown_ids()
            .into_iter()
            .filter(|_| needs > Needs::Result)
        {
            must_wait |= (needs >= Needs::Survey && parts.survey(id))
                || (needs == Needs::Sketch && parts.sketch(id))
                || (parts.persistence.awaits_marks(id)
                    && !is_urgent
                    && self.0.iter().all(is_about_view));
        }
        (!must_wait).then(|| self.0.pop_front()).flatten()
    }

    /// Takes out the requests that wait for a result that is not to come.
    pub fn take_waiting(&mut self) -> Vec<Request> {
        let (waiting, rest) = (self.0.drain(..)).partition(|(it, _)| needs(it) > Needs::Nothing);
        self.0 = rest;
        waiting
            .into_iter()
            .map(|(request, _): Letter| request)
            .collect()
    }

    /// Whether a request makes all that waits pointless: moves in a result that it replaces.
    pub fn is_overtaken_by(&self, request: &Request) -> bool {
        let is_move = |it: &Request| {
            matches!(
                it,
                Request::View(_) | Request::Ask(_, AnyQuestion::WhatWouldLeave(_))
            )
        };
        matches!(
            request,
            Request::Show { .. } | Request::Search(_) | Request::Close(_)
        ) && (self.0.iter()).all(|(it, _)| needs(it) == Needs::Nothing || is_move(it))
    }
}
