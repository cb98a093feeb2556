//! Hands each request, event and time slice to the part that it is for.

use std::rc::Rc;

use super::backlog::Backlog;
use super::history::Sequel;
use super::jobs::Purpose;
use super::parts::Parts;
use super::persistence::Errand;
use super::port::{Effect, Event, Outbox, Port};
use super::rehearsal::rehearse;
use super::scheduler::{Scheduler, Worker};
use super::workspace::{is_busy, workspace};
use super::{adding, answers, closing, marker, opening, outcomes, room, showing};
use crate::document::Input;
use crate::protocol::{CANCELLED, Gesture, ListingKey, Origin, Reply, Request, Workspace};

pub struct Engine {
    router: Router,
    scheduler: Scheduler,
}

impl Engine {
    pub fn new(port: Box<dyn Port>) -> Self {
        let router = Router {
            parts: Parts::new(Outbox::new(port)),
            backlog: Backlog::default(),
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
            Event::FolderProgress(job, progress) => {
                parts.jobs.report(job, progress);
                if !room::make_room(parts, 0) {
                    opening::refuse_for_memory(parts, job);
                }
            }
            Event::FolderRead(job, tree) => opening::end_folder(parts, job, tree),
            Event::Fetched {
                job,
                piece,
                packed,
                was_downloaded,
            } => parts
                .jobs
                .deliver(job, piece, packed, was_downloaded, &mut parts.desk),
            Event::Stalled(job, stall) => parts.jobs.stall(job, stall),
            Event::Helped(helper, answer) => return parts.crew.receive(helper, answer),
        }
        self.router.serve(false);
        self.router.see_to_store();
        self.scheduler.note_news();
    }

    /// A helper has started, and goes by the number that this gives.
    pub fn enlist(&mut self) -> usize {
        self.router.parts.crew.enlist()
    }

    /// The bytes of a file of the open tree, as they were when it was read.
    pub fn file_of_tree(&self, path: &str) -> Option<&[u8]> {
        let tree = &self
            .router
            .parts
            .desk
            .source()
            .filter(|it| !it.tree.is_published())?
            .tree;
        let file = tree
            .file(path)
            .filter(|&file| !tree.catalog().is_lossy(file))?;
        Some(tree.text(file).as_bytes())
    }

    /// Works for a few milliseconds and sends what has changed. Returns whether to call it again
    /// at once. It is also to be called after every request and event.
    pub fn work(&mut self) -> bool {
        let has_more = self.scheduler.run(&mut self.router);
        self.router.parts.dismiss_idle_crew();
        let Parts { jobs, desk, .. } = &self.router.parts;
        has_more || jobs.is_any_ready(desk)
    }
}

struct Router {
    parts: Parts,
    backlog: Backlog,
    echo: Option<u32>,
    edits_seen: u32,
    last_workspace: Rc<Workspace>,
}

impl Router {
    fn take(&mut self, request: Request, file: Option<Rc<dyn Input>>) {
        match request {
            Request::Cancel(_) | Request::Proceed(_) | Request::Withdraw(_) | Request::Ping => {
                self.route(request, file)
            }
            // The host must know at once whether to read a folder, so what came before is done now.
            Request::OpenFolder { .. } => {
                self.serve(true);
                while !self.backlog.is_empty() && self.step_job() {
                    self.serve(true);
                }
                self.route(request, file);
            }
            _ => {
                if self.backlog.is_overtaken_by(&request) {
                    self.drop_waiting();
                }
                self.backlog.push((request, file));
            }
        }
        self.serve(false);
    }

    /// Acts on the requests whose turn has come.
    fn serve(&mut self, is_urgent: bool) {
        if std::mem::take(&mut self.parts.has_given_up) {
            self.drop_waiting();
        }
        while let Some((request, file)) = self.backlog.next_ready(&mut self.parts, is_urgent) {
            self.route(request, file);
        }
    }

    fn drop_waiting(&mut self) {
        for request in self.backlog.take_waiting() {
            if request.may_move_cursor() {
                self.parts.presenter.count_move();
            }
            let outbox = &mut self.parts.outbox;
            match request {
                Request::Review(_) => {
                    self.edits_seen += 1;
                    outbox.complain("The marks that were waiting were not made.");
                }
                Request::Ask(id, _) => outbox.send(Reply::Answer(id, Err(CANCELLED.to_owned()))),
                _ => {}
            }
        }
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
                self.backlog.withdraw(id);
                parts.jobs.take(|job| job.purpose.question() == Some(id));
                parts.outbox.emit(Effect::AbandonFile(id));
            }
            Request::Ping => parts.outbox.send(Reply::Pong),
            Request::Echo(number) => self.echo = Some(number),
            Request::Identify(id, name) => opening::identify(parts, id, &name, file),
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
            Request::OpenKeptTree(name) => {
                if let Some(file) = file {
                    opening::open_kept_tree(parts, name, file);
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
            Request::SearchEarlier(query) => opening::search_earlier(parts, &query),
            Request::CloseEarlierTree => closing::close_earlier_tree(parts),
            Request::Reread { key, format } => opening::reread(parts, key, format),
            Request::Attach(key) => opening::attach(parts, &key),
            Request::Close(key) => closing::close(parts, &key),
            Request::CloseTree => opening::set_source(parts, None),
            Request::Cancel(job) => closing::cancel(parts, |queued| queued.id == job),
            Request::Proceed(job) => parts.jobs.proceed(job, &mut parts.outbox),
            Request::KeepTreeOffline => opening::keep_tree_offline(parts),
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

    fn keep(&mut self, key: &ListingKey, keep: bool) {
        /// The review file is several times the listing, and is copied on its way to the store.
        const COPIES: u64 = 8;
        let listing = self.parts.desk.listings.find(key).map(|it| it.listing());
        let bytes = listing.map_or(0, |it| it.copy_bytes() * COPIES);
        if keep && !room::make_room(&mut self.parts, bytes) {
            let problem =
                "This listing is too large to keep in the browser. Save its review file instead.";
            return self.parts.outbox.complain(problem);
        }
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
        adding::recall_marked(&mut self.parts);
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
        if let Some(turn) = parts.step_job() {
            outcomes::take_turn(parts, turn);
            self.serve(false);
            self.see_to_store();
        }
        true
    }

    fn step_idle(&mut self) -> bool {
        /// A larger result is surveyed only if it is marked, since that costs memory for each row.
        const MOST_ROWS: usize = 100_000;
        let parts = &mut self.parts;
        if !parts.jobs.any(|it| !matches!(it, Purpose::KeepOffline(_))) {
            parts.desk.shed();
        }
        // Nothing is fetched ahead of need.
        if !parts.jobs.is_empty()
            || !parts.desk.has_room(&parts.outbox, 0)
            || parts.desk.pieces().is_some()
        {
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
        let is_busy = is_busy(&self.parts) || !self.backlog.is_empty();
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
        self.parts.see_to_presenter();
        self.serve(false);
    }
}
