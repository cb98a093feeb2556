//! What a job is.

use crate::engine::desk::{Desk, OpenedId};
use crate::protocol::{ListingKey, QuestionId, TreeKey};
use crate::tree::{Attached, Progress, Tree};

pub trait Job {
    /// Works for a few milliseconds. The error is a message for the user. To cancel a job, drop it.
    fn step(&mut self, bench: &mut Bench) -> Result<Step, String>;
}

/// What a job works on.
pub struct Bench<'a> {
    pub desk: &'a mut Desk,
    pub is_loading_tree: bool,
}

pub enum Step {
    More(Progress),
    /// There is more to do, but its listing has rows to show.
    Rows(Progress),
    /// It is not to be stepped again until this is so.
    Wait(Need),
    Done(Finished),
}

#[derive(Clone, Copy)]
pub enum Need {
    /// No tree is being loaded.
    TreeLoaded,
    Complete(OpenedId),
    /// The host does the work, and ends the job itself.
    Host,
}

pub enum Finished {
    Listing(OpenedId),
    Tree(TreeKey, Box<Tree>),
    Attached(OpenedId, Box<Attached>),
    Survey(OpenedId),
    Answer(QuestionId, Vec<u8>),
}

/// What a job is for, which decides its title and what goes with it if it is abandoned.
#[derive(Clone, PartialEq)]
pub enum Purpose {
    Import(OpenedId, ListingKey),
    /// It takes the place of an open listing, so it shows only once it is complete.
    Reread(OpenedId, ListingKey),
    Tree(TreeKey),
    Search(OpenedId, ListingKey),
    Attach(OpenedId),
    Survey(OpenedId),
    /// With what is sought: `the callers of stop`.
    Lookup(QuestionId, String),
}

impl Purpose {
    pub fn title(&self) -> String {
        match self {
            Self::Import(_, key) | Self::Reread(_, key) => format!("Opening {key}"),
            Self::Tree(key) => format!("Opening {}", key.name()),
            Self::Search(_, key) => format!("Searching for {}", key.label()),
            Self::Attach(_) => "Finding the lines in the tree".to_owned(),
            Self::Survey(_) => "Reading the code around the lines".to_owned(),
            Self::Lookup(_, sought) => format!("Looking for {sought}"),
        }
    }

    pub fn listing(&self) -> Option<OpenedId> {
        match *self {
            Self::Import(id, _) | Self::Reread(id, _) | Self::Search(id, _) => Some(id),
            Self::Attach(id) | Self::Survey(id) => Some(id),
            Self::Tree(_) | Self::Lookup(..) => None,
        }
    }

    pub fn loads_tree(&self) -> bool {
        matches!(self, Self::Tree(_))
    }

    pub fn reads_tree(&self) -> bool {
        !matches!(self, Self::Import(..) | Self::Reread(..) | Self::Tree(_))
    }
}
