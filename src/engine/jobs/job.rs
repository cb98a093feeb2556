//! What a job is.

use crate::crew::Crew;
use crate::document::Document;
use crate::engine::desk::{Desk, Opened, OpenedId};
use crate::engine::port::Outbox;
use crate::engine::presenter::{Presenter, Toil};
use crate::protocol::{AnyQuestion, ListingKey, QuestionId, TreeKey};
use crate::tree::{Attached, Pieces, Progress, Tree};

pub trait Job {
    /// Works for a few milliseconds. The error is a message for the user. To cancel a job, drop it.
    fn step(&mut self, bench: &mut Bench) -> Result<Step, String>;

    /// A step that asks for pieces here in vain is followed by no other until they have come.
    fn shelf<'a>(&'a mut self, desk: &'a mut Desk) -> Option<Shelf<'a>> {
        let (tree, pieces) = desk.pieces()?;
        Some(Shelf {
            tree,
            pieces,
            keeps: false,
        })
    }
}

/// Where a job finds the pieces of a published tree.
pub struct Shelf<'a> {
    pub tree: &'a str,
    pub pieces: &'a mut Pieces,
    /// See [`Order::keeps`](crate::engine::Order::keeps).
    pub keeps: bool,
}

/// What a job works on.
pub struct Bench<'a> {
    pub desk: &'a mut Desk,
    pub presenter: &'a mut Presenter,
    pub outbox: &'a mut Outbox,
    pub crew: &'a mut Crew,
    pub is_loading_tree: bool,
}

impl Bench<'_> {
    pub fn opened(&mut self, id: OpenedId) -> Result<&mut Opened, String> {
        Ok(self.opened_and_crew(id)?.0)
    }

    pub fn opened_and_crew(&mut self, id: OpenedId) -> Result<(&mut Opened, &mut Crew), String> {
        let opened = self.desk.listings.get_mut(id).ok_or("It was closed.")?;
        Ok((opened, self.crew))
    }

    pub fn has_room(&self, bytes: u64) -> bool {
        self.desk.has_room(self.outbox, bytes)
    }
}

pub enum Step {
    More(Progress),
    /// There is more to do, but its listing has rows to show.
    Rows(Progress),
    /// It is not to be stepped again until this is so.
    Wait(Need),
    /// It lacks memory. It is stepped again if some can be freed, and fails if not.
    Cramped,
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
    /// A listing is surveyed, or sketched.
    Prepared(OpenedId),
    /// A listing has the lines that were added to its stored versions.
    Widened(OpenedId),
    /// A review file, in place of the empty listing that held its key.
    Review(OpenedId, Box<Document>),
    Answer(QuestionId, Vec<u8>),
    File(QuestionId),
    /// The tree has what this question needs.
    Answerable(QuestionId, Box<AnyQuestion>),
    Nothing,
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
    Sketch(OpenedId),
    /// With the symbol that was typed, if one was.
    Relabel(OpenedId, Option<String>),
    Present(Toil),
    Export(QuestionId),
    /// With what is sought: `the callers of stop`.
    Lookup(QuestionId, String),
    /// With the name of the tree.
    KeepOffline(String),
}

impl Purpose {
    pub fn title(&self) -> String {
        match self {
            Self::Import(_, key) | Self::Reread(_, key) => format!("Opening {key}"),
            Self::Tree(key) => format!("Opening {}", key.name()),
            Self::Search(_, key) => format!("Searching for {}", key.label()),
            Self::Attach(_) => "Finding the lines in the tree".to_owned(),
            Self::Survey(_) => "Reading the code around the lines".to_owned(),
            Self::Sketch(_) => "Getting the lines ready for marks".to_owned(),
            Self::Relabel(..) => "Labelling the lines".to_owned(),
            Self::Present(Toil::Comparing) => "Comparing".to_owned(),
            Self::Present(Toil::Joining) => "Joining the listings".to_owned(),
            Self::Present(Toil::Filtering) => "Filtering".to_owned(),
            Self::Export(_) => "Exporting".to_owned(),
            Self::Lookup(_, sought) => format!("Looking for {sought}"),
            Self::KeepOffline(tree) => format!("Downloading {tree}"),
        }
    }

    pub fn listing(&self) -> Option<OpenedId> {
        match *self {
            Self::Import(id, _) | Self::Reread(id, _) | Self::Search(id, _) => Some(id),
            Self::Attach(id) | Self::Survey(id) | Self::Sketch(id) | Self::Relabel(id, _) => {
                Some(id)
            }
            Self::Tree(_)
            | Self::Lookup(..)
            | Self::Present(_)
            | Self::Export(_)
            | Self::KeepOffline(_) => None,
        }
    }

    pub fn loads_tree(&self) -> bool {
        matches!(self, Self::Tree(_))
    }

    pub fn can_be_helped(&self) -> bool {
        matches!(
            self,
            Self::Import(..) | Self::Reread(..) | Self::Search(..) | Self::Relabel(..)
        )
    }

    pub fn reads_tree(&self) -> bool {
        matches!(
            self,
            Self::Search(..) | Self::Attach(_) | Self::Survey(_) | Self::Lookup(..)
        )
    }

    pub fn question(&self) -> Option<QuestionId> {
        match *self {
            Self::Lookup(id, _) | Self::Export(id) => Some(id),
            _ => None,
        }
    }

    /// Whether it is mostly over at once, so that showing it from its start would only flicker.
    pub fn is_often_brief(&self) -> bool {
        matches!(
            self,
            Self::Sketch(_) | Self::Relabel(..) | Self::Present(_) | Self::Export(_)
        )
    }
}
