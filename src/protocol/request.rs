//! What the page tells the engine.

use serde::{Deserialize, Serialize};

use super::gesture::Gesture;
use super::key::ListingKey;
use super::lens::Lens;
use super::question::{AnyQuestion, Location, QuestionId};
use super::workspace::JobId;
use crate::import;
use crate::model::{RowId, Verdict};
use crate::review::VersionId;
use crate::tree::FolderFacts;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// Comes first.
    Start {
        /// The name that scopes this site's storage.
        storage: String,
        /// Random, so that no two tabs name their facts alike.
        seed: u64,
    },
    /// The name to give marks from now on, and those that this tab made without one.
    Sign(Option<String>),
    Ask(QuestionId, AnyQuestion),
    /// The answer is no longer wanted, so any work on it stops.
    Withdraw(QuestionId),
    /// Is sent back once all that came before it shows in the workspace and the summary.
    Echo(u32),
    /// Is answered at once, whatever else waits.
    Ping,

    /// Comes with a file of this name. The answer is its [`Holding`](crate::document::Holding).
    Identify(QuestionId, String),
    /// Comes with a file: a listing, a review file or an archive.
    Open {
        key: ListingKey,
        origin: Origin,
    },
    /// Comes with the archive, or the published tree's manifest, that the site has under this name.
    OpenSiteTree(String),
    /// Comes with the file that this browser kept the tree of this name in.
    OpenKeptTree(String),
    /// Opens the listing that a link carries, from its payload.
    OpenShared(String),
    /// Each path comes with a file. A large folder takes several of these, in a row, of which the first has the facts.
    OpenFolder {
        name: String,
        facts: FolderFacts,
        paths: Vec<String>,
        is_first: bool,
        is_last: bool,
    },
    Search(String),
    /// Searches without taking over the view, unless the tree of this serial is gone or going.
    SearchAgain {
        query: String,
        serial: u32,
    },
    /// Searches the earlier tree, for a result to compare with.
    SearchEarlier(String),
    Reread {
        key: ListingKey,
        format: Option<import::Format>,
    },
    Attach(ListingKey),
    Close(ListingKey),
    CloseTree,
    CloseEarlierTree,
    Cancel(JobId),
    /// Has a stalled job go on.
    Proceed(JobId),
    /// Stores all of the open published tree in the browser.
    KeepTreeOffline,

    /// Overtakes any earlier one that has not been answered.
    Show {
        generation: u32,
        lens: Lens,
        row: Option<RowId>,
    },
    View(Gesture),

    Review(Edit),
    Keep {
        key: ListingKey,
        keep: bool,
    },
    /// Opens the kept listings that have been closed.
    ReopenKept,
    /// This listing's review has been handed to the user in a file.
    Written(ListingKey),
    /// Erases one stored audit, or all that is stored.
    Erase(Option<VersionId>),
}

impl Request {
    /// The page and the engine both count these, so that the page can tell when it is behind.
    pub fn may_move_cursor(&self) -> bool {
        matches!(
            self,
            Self::View(Gesture::Move { .. } | Gesture::BackToMarked)
                | Self::Review(Edit::Mark(_) | Edit::Confirm | Edit::Undo | Edit::Redo)
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Origin {
    File,
    Paste,
    /// It came with the site or the report, and opens without taking over the view.
    Bundled,
    /// A paste that is handed to a new worker, which likewise leaves the view alone.
    PasteAgain,
    /// It comes from this browser's storage.
    Kept,
}

impl Origin {
    /// Whether it opens without taking over the view.
    pub fn is_quiet(self) -> bool {
        !matches!(self, Self::File | Self::Paste)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Edit {
    /// Marks the selection and moves on. `None` takes its marks off. Where several rows are marked
    /// at once, findings more severe than the verdict are spared.
    Mark(Option<Verdict>),
    /// Likewise marks every row that passes the filter.
    MarkShown(Option<Verdict>),
    /// Marks the findings that the last edit spared, too.
    MarkSpared,
    /// Gives the stale rows of the selected rows' functions their earlier verdicts.
    Confirm,
    /// Names its row in full, since the view may have moved on while the note was typed.
    Note {
        key: ListingKey,
        row: RowId,
        text: String,
        /// The note as it was when the user began to edit it.
        seen: String,
    },
    /// Adds this note to every selected row.
    NoteSelected(String),
    /// Marks a line of the open tree. One that is no row yet is added to the shown listing.
    MarkLine(Location, Option<Verdict>),
    /// Likewise. See [`Self::Note`].
    NoteLine {
        at: Location,
        text: String,
        seen: String,
    },
    ForgetGone(ListingKey),
    TakeOffer(ListingKey, VersionId),
    DeclineOffer(ListingKey, VersionId),
    /// Gives back the marks that a listing took unasked.
    ReturnLoan(ListingKey),
    /// Takes the marks of one open listing into another, and shows that.
    Merge {
        from: ListingKey,
        into: ListingKey,
    },
    Undo,
    Redo,
}
