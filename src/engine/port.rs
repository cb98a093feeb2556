//! The engine's one way out, and what comes back in.

use std::rc::Weak;

use crate::protocol::{JobId, Notice, QuestionId, Reply, Stall};
use crate::review::store::{Outcome, StoreError, Task};
use crate::tree::{Piece, Progress, Tree};

/// The host's side of the engine. It must not call the engine from within these.
pub trait Port {
    fn emit(&mut self, effect: Effect);
    /// In milliseconds since 1970.
    fn now(&self) -> f64;
    /// How much more memory the engine may take.
    fn free_bytes(&self) -> u64 {
        u64::MAX
    }
}

pub enum Effect<'a> {
    /// Replies may wait to go together, until a flush.
    Reply(Reply),
    Flush,
    /// Appends to the file that goes with this question's [`Reply::File`].
    FilePart(QuestionId, &'a [u8]),
    AbandonFile(QuestionId),
    /// To be answered with [`Event::Stored`]. No other is sent until then.
    Store(Task),
    /// The folder whose first request has just come is to be read, as this job.
    ReadFolder(JobId),
    AbandonFolder(JobId),
    /// To be answered with [`Event::Fetched`] for each piece, unless [`Event::Stalled`] ends it.
    Fetch(Order),
    /// Each helper that starts is to be told to [`Engine::enlist`](super::Engine::enlist). None need start.
    CallHelpers,
    /// A message for the helper of this number, whose answer is an [`Event::Helped`].
    Assign(usize, Vec<u8>),
    /// Nothing more may come from any helper so far.
    DismissHelpers,
}

/// Pieces of one of the site's published trees, the most urgent first.
pub struct Order {
    pub job: JobId,
    pub tree: String,
    pub pieces: Vec<Piece>,
    /// If more bytes than this would have to be downloaded, nothing is.
    pub allowance: u64,
    /// They are all of the tree, and are to be stored for good, but not handed over.
    pub keeps: bool,
    pub(super) interest: Weak<()>,
}

impl Order {
    /// Once it is not, nothing more is to be fetched, and no stall reported.
    pub fn is_wanted(&self) -> bool {
        self.interest.strong_count() > 0
    }
}

pub enum Event {
    Stored(Result<Outcome, StoreError>),
    /// Another tab has written to the store.
    StoreChanged,
    FolderProgress(JobId, Progress),
    FolderRead(JobId, Result<Box<Tree>, String>),
    /// The host has checked that the bytes are that piece.
    Fetched {
        job: JobId,
        piece: Piece,
        packed: Option<Vec<u8>>,
        was_downloaded: bool,
    },
    Stalled(JobId, Stall),
    Helped(usize, Vec<u8>),
}

pub struct Outbox(Box<dyn Port>);

impl Outbox {
    pub fn new(port: Box<dyn Port>) -> Self {
        Self(port)
    }

    pub fn emit(&mut self, effect: Effect) {
        self.0.emit(effect);
    }

    pub fn now(&self) -> f64 {
        self.0.now()
    }

    pub fn free_bytes(&self) -> u64 {
        self.0.free_bytes()
    }

    pub fn send(&mut self, reply: Reply) {
        self.emit(Effect::Reply(reply));
    }

    pub fn notify(&mut self, notice: Notice) {
        self.send(Reply::Notice(notice));
    }

    pub fn tell(&mut self, news: impl Into<String>) {
        self.notify(Notice::Done(news.into()));
    }

    pub fn complain(&mut self, problem: impl Into<String>) {
        self.notify(Notice::Problem(problem.into()));
    }
}
