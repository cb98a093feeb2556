//! Hands each request, event and time slice to the part that it is for.

use std::collections::VecDeque;
use std::rc::Rc;

use super::history::Sequel;
use super::jobs::Purpose;
use super::parts::Parts;
use super::persistence::Errand;
use super::port::{Effect, Event, Outbox, Port};
use super::rehearsal::rehearse;
use super::scheduler::{Scheduler, Worker};
use super::workspace::{is_busy, workspace};
use super::{answers, marker, opening, outcomes, showing};
use crate::document::Input;
use crate::protocol::{Gesture, JobId, ListingKey, Origin, Reply, Request, Workspace};

pub struct Engine {
    router: Router,
    scheduler: Scheduler,
}

impl Engine {
    pub fn new(port: Box<dyn Port>) -> Self {
        let router = Router {
            parts: Parts::new(Outbox::new(port)),
            held: VecDeque::new(),
            echo: None,
            edits_seen: 0,
            last_workspace: Rc::default(),
        };
        let scheduler = Scheduler::default();
        Self { router, scheduler }
    }

    /// `file` is the one that came with an `Open`.
    pub fn handle(&mut self, request: Request, file: Option<Rc<dyn Input>>) {
        self.router.take(request, file);
        self.router.see_to_store();
        self.scheduler.note_news();
    }

    pub fn resume(&mut self, event: Event) {
        let parts = &mut self.router.parts;
        match event {
            Event::Stored(result) => {
                if let Some(delivery) = parts.persistence.finish(result) {
                    outcomes::take_delivery(parts, delivery);
                }
            }
            Event::StoreChanged => parts.persistence.find_all(&parts.desk.listings),
            Event::FolderProgress(job, progress) => parts.jobs.report(job, progress),
            Event::FolderRead(job, tree) => opening::end_folder(parts, job, tree),
        }
        self.router.release_held();
        self.router.see_to_store();
        self.scheduler.note_news();
    }

    /// Works for a few milliseconds and sends what has changed. Returns whether to call it again
    /// at once. It is also to be called after every request and event.
    pub fn work(&mut self) -> bool {
        self.scheduler.run(&mut self.router)
    }
}

struct Router {
    parts: Parts,
    /// A request that waits for the shown listings' surveys or stored marks, and those behind it.
    held: VecDeque<Request>,
    echo: Option<u32>,
    edits_seen: u32,
    last_workspace: Rc<Workspace>,
}

impl Router {
    fn take(&mut self, request: Request, file: Option<Rc<dyn Input>>) {
        use Request::*;
        if matches!(
            request,
            Review(_) | View(_) | Ask(..) | Show { .. } | Echo(_) | Keep { .. }
        ) {
            self.held.push_back(request);
            return self.release_held();
        }
        // Anything else may change what is shown, so what was meant for this must be done first.
        while !matches!(request, Cancel(_) | Withdraw(_))
            && let Some(earlier) = self.held.pop_front()
        {
            for id in self.parts.shown_ids() {
                self.parts.desk.finish_survey(id);
            }
            self.route(earlier, None);
        }
        self.route(request, file);
        self.release_held();
    }

    fn release_held(&mut self) {
        while let Some(request) = self.held.pop_front() {
            if self.must_wait(&request) {
                return self.held.push_front(request);
            }
            self.route(request, None);
        }
    }

    /// A verdict must know the source around its line, and which stored verdicts it replaces.
    fn must_wait(&mut self, request: &Request) -> bool {
        let needs_review = match request {
            Request::Review(_) | Request::Keep { keep: true, .. } => true,
            Request::Ask(_, question) => answers::needs_review(question),
            _ => false,
        };
        let mut must_wait = false;
        for id in self.parts.shown_ids().into_iter().filter(|_| needs_review) {
            must_wait |= self.parts.survey(id) || self.parts.persistence.awaits_marks(id);
        }
        must_wait
    }

    fn route(&mut self, request: Request, file: Option<Rc<dyn Input>>) {
        let parts = &mut self.parts;
        if request.may_move_cursor() {
            parts.presenter.count_move();
        }
        match request {
            Request::Start { seed, .. } => {
                parts.signer.nonce = seed;
                parts.persistence.send_on(Errand::ReadKept);
            }
            Request::Sign(name) => marker::sign(parts, name),
            Request::Ask(id, question) => {
                // What was asked for before the question goes out first, and is what it is about.
                self.publish(false);
                answers::answer(&mut self.parts, id, question);
            }
            Request::Withdraw(id) => {
                self.held
                    .retain(|held| !matches!(held, Request::Ask(other, _) if *other == id));
                (parts.jobs)
                    .take(|job| matches!(job.purpose, Purpose::Lookup(other, _) if other == id));
            }
            Request::Echo(number) => self.echo = Some(number),
            Request::Open { key, origin } => {
                if let Some(file) = file {
                    opening::open(parts, key, origin, file);
                }
            }
            Request::OpenSiteTree(name) => {
                if let Some(file) = file {
                    opening::open_site_tree(parts, name, file);
                }
            }
            Request::OpenShared(payload) => opening::open_shared(parts, &payload),
            Request::OpenFolder {
                name,
                is_first: true,
                ..
            } => opening::begin_folder(parts, name),
            // The host gathers the rest of a folder.
            Request::OpenFolder { .. } => {}
            Request::Search(query) => opening::search(parts, &query, Origin::File),
            Request::SearchAgain { query, serial } => opening::search_again(parts, &query, serial),
            Request::Reread { key, format } => opening::reread(parts, key, format),
            Request::Attach(key) => opening::attach(parts, &key),
            Request::Close(key) => opening::close(parts, &key),
            Request::CloseTree => opening::set_source(parts, None),
            Request::Cancel(job) => self.cancel(job),
            Request::Show {
                generation,
                lens,
                row,
            } => showing::show(parts, Some(generation), lens, row),
            Request::View(gesture) => {
                let is_move = matches!(gesture, Gesture::Move { .. });
                (parts.history.sequel).take_if(|it| is_move && matches!(it, Sequel::Typing(..)));
                (parts.presenter).act(&parts.desk.listings, gesture, &mut parts.outbox);
            }
            Request::Review(edit) => {
                self.edits_seen += 1;
                marker::edit(parts, edit);
            }
            Request::Keep { key, keep } => self.keep(&key, keep),
            Request::ReopenKept => parts.persistence.send_on(Errand::ReadKept),
            Request::Written(key) => {
                if let Some(opened) = parts.desk.listings.find_mut(&key) {
                    opened.has_unwritten_marks = false;
                }
            }
            Request::Erase(audit) => {
                for id in Vec::from_iter(parts.desk.listings.iter().map(|opened| opened.id)) {
                    parts.forget_history_of(id);
                }
                parts.persistence.send_on(Errand::Erase(audit));
                parts.persistence.find_all(&parts.desk.listings);
            }
        }
    }

    /// Cancelling a survey also cancels what was waiting for it.
    fn cancel(&mut self, job: JobId) {
        let is_survey = |purpose: &Purpose| matches!(purpose, Purpose::Survey(_));
        let was_surveying = self.parts.jobs.any(is_survey);
        opening::cancel(&mut self.parts, |queued| queued.id == job);
        if !was_surveying || self.parts.jobs.any(is_survey) {
            return;
        }
        for request in std::mem::take(&mut self.held) {
            match request {
                Request::Review(_) => {
                    self.edits_seen += 1;
                    if request.may_move_cursor() {
                        self.parts.presenter.count_move();
                    }
                    self.parts
                        .outbox
                        .complain("The marks that were waiting were not made.");
                }
                Request::Ask(id, _) => self
                    .parts
                    .outbox
                    .send(Reply::Answer(id, Err("Cancelled.".to_owned()))),
                Request::Keep { .. } => {}
                _ => self.route(request, None),
            }
        }
    }

    fn keep(&mut self, key: &ListingKey, keep: bool) {
        let Parts {
            desk,
            persistence,
            outbox,
            ..
        } = &mut self.parts;
        let Some(opened) = desk.listings.find_mut(key).filter(|it| it.is_complete()) else {
            return;
        };
        match opened.review().version() {
            _ if keep => persistence.save(opened, true, outbox.now()),
            Some(version) => persistence.unkeep(version),
            None => {}
        }
    }

    fn see_to_store(&mut self) {
        let Parts {
            desk,
            persistence,
            presenter,
            outbox,
            ..
        } = &mut self.parts;
        for opened in desk.listings.iter_mut() {
            if !persistence.awaits_marks(opened.id) {
                persistence.save(opened, false, outbox.now());
            }
        }
        for opened in presenter
            .lens()
            .keys()
            .filter_map(|key| desk.listings.find(key))
        {
            persistence.catch_up(opened);
        }
        if let Some(task) = persistence.next_task(&desk.listings) {
            outbox.emit(Effect::Store(task));
        }
    }
}

impl Worker for Router {
    fn now(&self) -> f64 {
        self.parts.outbox.now()
    }

    fn owes_rows(&self) -> bool {
        self.parts.presenter.owes_rows(&self.parts.desk)
    }

    fn has_jobs(&self) -> bool {
        !self.parts.jobs.is_empty()
    }

    fn step_job(&mut self) -> bool {
        let parts = &mut self.parts;
        if !parts.jobs.is_any_ready(&parts.desk) {
            return false;
        }
        if let Some(turn) = parts.jobs.step(&mut parts.desk) {
            outcomes::take_turn(parts, turn);
            self.release_held();
            self.see_to_store();
        }
        true
    }

    fn step_idle(&mut self) -> bool {
        /// A larger result is surveyed only if it is marked, since that costs memory for each row.
        const MOST_ROWS: usize = 100_000;
        let parts = &mut self.parts;
        if !parts.jobs.is_empty() {
            return false;
        }
        let to_survey = parts.shown_ids().into_iter().find(|&id| {
            let opened = parts.desk.listings.get(id);
            opened.is_some_and(|it| it.needs_survey() && it.listing().rows.len() <= MOST_ROWS)
        });
        if let Some(id) = to_survey {
            parts.desk.step_survey(id);
            return true;
        }
        let Some(tree) = parts.desk.tree().ok().filter(|tree| !tree.is_settled()) else {
            return false;
        };
        if tree.idle_step() {
            rehearse(tree);
        }
        true
    }

    fn publish(&mut self, is_due: bool) {
        let now = workspace(&self.parts, &self.last_workspace, self.edits_seen, is_due);
        let is_busy = is_busy(&self.parts) || !self.held.is_empty();
        let Parts {
            desk,
            presenter,
            outbox,
            arrivals,
            ..
        } = &mut self.parts;
        if now != *self.last_workspace {
            self.last_workspace = Rc::new(now);
            outbox.send(Reply::Workspace(self.last_workspace.clone()));
        }
        for (key, generation) in arrivals.drain(..) {
            if desk.listings.find(&key).is_some() {
                outbox.send(Reply::Opened { key, generation });
            }
        }
        presenter.send_page(desk, is_busy, is_due, outbox);
        presenter.send_summary(&desk.listings, is_busy, outbox);
        if let Some(number) = self.echo.take() {
            outbox.send(Reply::Echo(number));
        }
        outbox.emit(Effect::Flush);
    }
}
