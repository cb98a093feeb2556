//! Everything that can happen to the page.

use std::any::Any;
use std::rc::Rc;

use super::places::Shift;
use super::preferences::Preferences;
use crate::export::{Contents, Format};
use crate::protocol::{Edit, Gesture, ListingKey, Notice, Origin, Reply, Request, is_archive_name};
use crate::site_list::EntryKind;
use crate::tree::FolderFacts;
use crate::view_state::Change;

pub enum Action {
    Start(Start),
    Change(Change),
    Shift(Shift),
    /// The address was changed from outside, as by Back, to this fragment.
    Navigated(String),
    Send(Request),
    Replies(Vec<Reply>),
    Open(Intake),
    /// Whether a folder is being listed, to be opened.
    ListingFolder(bool),
    /// How many files the folder that is being listed has shown so far.
    Listed(Option<u32>),
    OpenSeed(String),
    Fetched(String, Origin, Result<FileHandle, String>),
    /// Filters again, which marking alone does not, so that rows do not jump.
    Refilter,
    Search(String),
    /// Searches the open tree, though the user had another in mind.
    SearchOpenTree(String),
    /// Ties the shown listing to the tree, asking for a folder if none is open.
    Attach,
    /// Goes to the first seed, as a first visit does.
    Home,
    /// With its place among the [`EXAMPLES`](super::EXAMPLES).
    Example(usize),
    /// Whether a search stays open when another is made.
    Pin(ListingKey, bool),
    CloseReader,
    /// Whether the source has the results' room too.
    ReadAlone(bool),
    /// Shows the tree's files in the sidebar, with the cursor on this path if one is given.
    Files(Option<String>),
    Facets,
    /// What this browser remembers of the user's trees.
    Remembered(Vec<RememberedTree>),
    /// Opens one of those. It may ask the user for leave to.
    Reopen(String),
    /// Has this browser keep the open tree's code, or erase it.
    KeepTree(bool),
    /// Reads the open folder's changed files again.
    Reread,
    Close(ListingKey),
    /// The user knows that this loses marks.
    CloseAnyway(ListingKey),
    WriteNote,
    Save(Saving),
    Dialog(Option<Dialog>),
    Notify(Notice),
    Dismiss(u32),
    DeclineKeeping(ListingKey),
    Prefer(Preferences),
    Sidebar(bool),
    Dragging(bool),
    UpdateReady(bool),
    /// A second has passed while the page waited for the engine.
    Tick,
    /// Ends a worker that does not answer, and starts another.
    StopEngine,
    /// Why the worker stopped.
    Crashed(String),
}

/// What the page was shipped with, and where it was opened.
pub struct Start {
    pub seeds: Vec<Seed>,
    pub report: Result<Option<Report>, String>,
    pub fragment: String,
}

/// One of the site's own files.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Seed {
    /// The path below `seeds/`, or the name that it was published under.
    pub name: String,
    pub size: u64,
    /// Whether a report has this seed anyway, and so need not carry it as a listing.
    pub in_single_file: bool,
    /// Present if `refsift publish` added it.
    pub published: Option<EntryKind>,
}

impl Seed {
    pub fn is_tree(&self) -> bool {
        match &self.published {
            Some(kind) => matches!(kind, EntryKind::Tree { .. }),
            None => is_archive_name(&self.name),
        }
    }

    pub fn revision(&self) -> Option<&str> {
        match &self.published {
            Some(EntryKind::Tree { revision }) => revision.as_deref(),
            _ => None,
        }
    }
}

/// What a single file was saved with.
pub struct Report {
    /// The view, as in the address.
    pub fragment: String,
    /// Each listing's review file.
    pub listings: Vec<(ListingKey, FileHandle)>,
}

/// A file, which only `ui` looks into: a blob, or the `String` that was pasted.
#[derive(Clone, Debug)]
pub struct FileHandle(Rc<dyn Any>);

impl FileHandle {
    pub fn new(file: impl Any) -> Self {
        Self(Rc::new(file))
    }

    pub fn get<File: Any>(&self) -> Option<&File> {
        self.0.downcast_ref()
    }
}

/// The files of one tree.
#[derive(Default)]
pub struct Folder {
    pub name: String,
    /// By their paths in it. A path that ends in `/` is a folder that could not be listed.
    pub files: Vec<(String, FileHandle)>,
    pub facts: FolderFacts,
    /// The `FileSystemDirectoryHandle` or `FileSystemDirectoryEntry` that it was listed through, if either.
    pub handle: Option<FileHandle>,
    /// The browser can store that handle.
    pub can_be_remembered: bool,
}

/// A tree that this browser can open again: by its folder's handle, or from a copy of its code.
#[derive(Clone, Debug, PartialEq)]
pub struct RememberedTree {
    pub name: String,
    /// The size of the copy. A handle has none.
    pub kept_bytes: Option<u64>,
}

pub enum Intake {
    /// Each opens by itself.
    Files(Vec<(String, FileHandle)>),
    Folder(Folder),
    Paste(String),
    /// A tree's name, and the copy of it that this browser kept.
    Kept(String, FileHandle),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Saving {
    View(Format),
    Selection,
    Review,
    Report,
    Link,
    App,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Dialog {
    Help,
    Paste,
    FindFile,
    Note,
    Author,
    Storage,
    LinkTemplate,
    /// The address, and what it holds.
    Link(String, Contents),
    SkippedLines(ListingKey),
    GoneMarks(ListingKey),
    SkippedFiles,
}

macro_rules! actions_from {
    ($($source:ty => $make:expr),+ $(,)?) => {$(
        impl From<$source> for Action {
            fn from(source: $source) -> Self {
                $make(source)
            }
        }
    )+};
}

actions_from! {
    Change => Action::Change,
    Shift => Action::Shift,
    Request => Action::Send,
    Saving => Action::Save,
    Notice => Action::Notify,
    Intake => Action::Open,
    Dialog => |dialog| Action::Dialog(Some(dialog)),
    Gesture => |gesture| Action::Send(Request::View(gesture)),
    Edit => |edit| Action::Send(Request::Review(edit)),
}
