//! Owns all that is open, and turns the page's requests into replies. It has no DOM, disk or clock.
//!
//! Its host repeats three calls: [`Engine::handle`] for each request that has arrived,
//! [`Engine::step`] while its time slice lasts, and [`Engine::publish`]. Results are worked out only
//! in the last, so a newer request overtakes an older one. The host also reads folders, and does
//! the engine's [`Chore`]s in storage.

mod answers;
pub mod input;
mod jobs;
mod lookups;
mod opened;
mod opening;
mod publishing;
mod rehearsal;
mod reviewing;
mod shown;
mod storage;

use std::collections::VecDeque;
use std::rc::Rc;

pub use input::Input;
use jobs::Job;
use opened::{Opened, OpenedId};
use publishing::Staleness;
use shown::Shown;
use storage::Storage;
pub use storage::{Chore, Done};

use crate::model::RowId;
use crate::protocol::{Gesture, Lens, Notice, Reply, Request, Workspace};
use crate::tree::Tree;
use crate::views::Viewer;

/// Where replies go. They may wait to go together, until [`Outbox::flush`].
pub trait Outbox {
    fn send(&mut self, reply: Reply);
    fn flush(&mut self) {}
    /// Appends to the file that goes with the next answer.
    fn write(&mut self, bytes: &[u8]);
}

pub struct Engine {
    outbox: Box<dyn Outbox>,
    listings: Vec<Opened>,
    source: Option<Source>,
    jobs: VecDeque<Job>,
    /// The last number given to a listing, a job or a tree.
    serial: u32,

    generation: u32,
    moves: u32,
    viewer: Viewer,
    shown: Shown,
    stale: Staleness,
    last_workspace: Rc<Workspace>,
    echo: Option<u32>,

    /// For each action, the listings that it changed.
    undoable: Vec<Vec<OpenedId>>,
    redoable: Vec<Vec<OpenedId>>,
    /// The row whose note the last action was typed into, until the user does something else.
    typed_note: Option<(OpenedId, RowId)>,
    storage: Storage,
}

struct Source {
    serial: u32,
    name: String,
    tree: Tree,
    notices: Vec<String>,
}

impl Engine {
    pub fn new(outbox: Box<dyn Outbox>) -> Self {
        Self {
            outbox,
            listings: Vec::new(),
            source: None,
            jobs: VecDeque::new(),
            serial: 0,
            generation: 0,
            moves: 0,
            viewer: Viewer::default(),
            shown: Shown::default(),
            stale: Staleness::default(),
            last_workspace: Rc::default(),
            echo: None,
            undoable: Vec::new(),
            redoable: Vec::new(),
            typed_note: None,
            storage: Storage::default(),
        }
    }

    /// `file` is the one that came with an `Open`.
    pub fn handle(&mut self, request: Request, file: Option<Rc<dyn Input>>) {
        self.stale.workspace |= !matches!(request, Request::View(_) | Request::Ask(..));
        if request.may_move_cursor() {
            (self.moves, self.stale.page) = (self.moves + 1, true);
        }
        match request {
            Request::Start { .. } | Request::ReopenKept => self.storage.start(),
            // The host reads folders, through `begin_folder`.
            Request::OpenFolder { .. } => {}
            Request::Ask(id, question) => self.ask(id, question),
            Request::Echo(number) => (self.echo, self.stale.summary) = (Some(number), true),
            Request::Open { key, origin } => file
                .into_iter()
                .for_each(|file| self.open(key.clone(), origin, file)),
            Request::OpenShared { key, payload } => self.open_shared(key, &payload),
            Request::Search(query) => self.search(&query, true),
            Request::Reread { key, format } => self.reread(&key, format),
            Request::Attach(key) => self.attach(&key),
            Request::Close(key) => self.close(&key),
            Request::CloseTree => self.set_source(None),
            Request::Cancel(job) => self.cancel(job),
            Request::Show {
                generation,
                lens,
                row,
            } => {
                self.generation = generation;
                self.show(lens, row);
            }
            Request::View(gesture) => {
                self.typed_note
                    .take_if(|_| matches!(gesture, Gesture::Move { .. }));
                // Scrolling must not wait for a growing listing to be counted again.
                self.refresh(!gesture.is_light());
                self.stale.summary |= self.viewer.act(self.shown.listing(&self.listings), gesture);
                self.stale.page = true;
            }
            Request::Review(edit) => self.review(edit),
            Request::Keep { key, keep } => self.keep(&key, keep),
            Request::Written(key) => self
                .listings
                .iter_mut()
                .filter(|opened| opened.key == key)
                .for_each(|opened| opened.has_unwritten_marks = false),
            Request::Erase(id) => self.erase(id.as_deref()),
        }
    }

    fn show(&mut self, lens: Lens, row: Option<RowId>) {
        let earlier = self.viewer.lens();
        let is_other = (&lens.listings, &lens.against) != (&earlier.listings, &earlier.against);

        self.viewer.show(lens, row);
        self.stale.listing |= is_other;
        (self.stale.page, self.stale.summary) = (true, true);
        self.follow_chosen_symbol();
        if is_other {
            self.search_for_missing();
            self.catch_up_on_marks();
        }
    }

    fn next_serial(&mut self) -> u32 {
        self.serial += 1;
        self.serial
    }

    fn position(&self, id: OpenedId) -> Option<usize> {
        self.listings.iter().position(|opened| opened.id == id)
    }

    fn position_of_key(&self, key: &str) -> Option<usize> {
        self.listings
            .iter()
            .position(|opened| opened.is_revealed && opened.key == key)
    }

    fn is_shown(&self, key: &str) -> bool {
        let lens = self.viewer.lens();
        lens.listings
            .iter()
            .chain(&lens.against)
            .any(|shown| shown == key)
    }

    fn tell(&mut self, news: String) {
        self.outbox.send(Reply::Notice(Notice::Done(news)));
    }

    fn complain(&mut self, problem: String) {
        self.outbox.send(Reply::Notice(Notice::Problem(problem)));
    }
}
