//! What the page and the engine say to each other: plain data, a screenful at most.
//!
//! The page sends [`Request`]s, and the engine sends a [`Reply`] whenever something that is shown
//! has changed. A [`Question`] changes nothing and gets exactly one [`Answer`].

mod lens;
mod question;
mod screen;
mod seeds;
mod workspace;

use std::ops::Range;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

pub use lens::*;
pub use question::*;
pub use screen::*;
pub use seeds::*;
pub use workspace::*;

use crate::import;
use crate::model::{RowId, Verdict};
use crate::query::{Field, QueryError};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Request {
    /// Comes first, with the name that scopes this site's storage.
    Start {
        storage: String,
    },
    Ask(u32, Question),
    /// Is sent back once all that came before it shows in the workspace and the summary.
    Echo(u32),

    /// Comes with a file: a listing, a review file or an archive.
    Open {
        key: String,
        origin: Origin,
    },
    /// Opens the listing that a link carries.
    OpenShared {
        key: String,
        payload: String,
    },
    /// Each path comes with a file. A large folder takes several of these, in a row.
    OpenFolder {
        name: String,
        paths: Vec<String>,
        is_first: bool,
        is_last: bool,
    },
    Search(String),
    Reread {
        key: String,
        format: Option<import::Format>,
    },
    Attach(String),
    Close(String),
    CloseTree,
    Cancel(u32),

    /// Overtakes any earlier one that has not been answered.
    Show {
        generation: u32,
        lens: Lens,
        row: Option<RowId>,
    },
    View(Gesture),

    Review(Edit),
    Keep {
        key: String,
        keep: bool,
    },
    /// Opens the kept listings that have been closed.
    ReopenKept,
    /// This listing's review has been handed to the user in a file.
    Written(String),
    /// Erases one stored review, or all that is stored.
    Erase(Option<String>),
}

impl Request {
    /// The page and the engine both count these, so that the page can tell when it is behind.
    pub fn may_move_cursor(&self) -> bool {
        matches!(
            self,
            Self::View(Gesture::Move { .. })
                | Self::Review(Edit::Mark(_) | Edit::Undo | Edit::Redo)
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

/// What changes how a result is seen, but not the address.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Gesture {
    Scroll(Viewport),
    /// The columns of the Members matrix that fit.
    Columns(Range<u32>),
    Move {
        motion: Motion,
        extend: bool,
    },
    SelectAll,
    Deselect,
    /// Opens or closes the group at the cursor; `None` toggles it.
    Fold(Option<bool>),
    FoldAll(bool),
    MoreValues(Field),
    ToggleFolder(String),
}

impl Gesture {
    /// Whether it only moves through a result, and so leaves its summary as it is.
    pub fn is_light(&self) -> bool {
        matches!(
            self,
            Self::Scroll(_)
                | Self::Columns(_)
                | Self::SelectAll
                | Self::Deselect
                | Self::Move { .. }
        )
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Viewport {
    pub top: u32,
    pub rows: u32,
    /// About how many characters of code fit in a row.
    pub width: u32,
    /// That of the last scroll order obeyed. A viewport from before the latest order has no say in `top`.
    pub serial: u32,
}

impl Viewport {
    /// The items to draw: those in view and a margin, or all of a short list.
    pub fn window(self, total: u32) -> Range<u32> {
        const MARGIN: u32 = 12;
        const SHORT: u32 = 100;
        if total <= SHORT {
            return 0..total;
        }
        let top = self.top.min(total.saturating_sub(self.rows));
        top.saturating_sub(MARGIN)..(top + self.rows + MARGIN).min(total)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Motion {
    To(u32),
    By(i32),
    Pages(i32),
    /// To the first row, unless the cursor is somewhere already.
    Enter,
    NextUnreviewed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Edit {
    /// Marks the selection and moves on. `None` takes its marks off.
    Mark(Option<Verdict>),
    /// Marks every row that passes the filter.
    MarkShown(Option<Verdict>),
    /// Names its row in full, since the view may have moved on while the note was typed.
    Note {
        key: String,
        row: RowId,
        text: String,
    },
    /// Gives every selected row this note.
    NoteSelected(String),
    ForgetGone(String),
    Undo,
    Redo,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Reply {
    Workspace(Rc<Workspace>),
    /// A listing that the user asked for has its first rows. The engine shows it alone, in place of
    /// the lens of this generation.
    Opened {
        key: String,
        generation: u32,
    },
    /// What was opened under this key failed or was cancelled. It comes before the workspace loses it.
    Failed(String),
    Echo(u32),
    Page {
        generation: u32,
        /// How many requests that may move the cursor it has seen.
        moves: u32,
        page: Rc<Page>,
        detail: Option<Rc<Detail>>,
    },
    Summary(Rc<Summary>),
    BadSearch(QueryError),
    Notice(Notice),
    Answer(u32, Result<Answer, String>),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Notice {
    Done(String),
    Problem(String),
}

/// `1234567` as `1,234,567`.
pub fn grouped(number: impl ToString) -> String {
    let mut digits = number.to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    digits
}

/// `1 line`, `2,000 lines`.
pub fn counted(number: impl ToString, noun: &str) -> String {
    let number = grouped(number);
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// `980 B`, `1.3 GB`.
pub fn in_bytes(bytes: u64) -> String {
    let units = [(1_000_000_000, "GB"), (1_000_000, "MB"), (1000, "kB")];
    match units.into_iter().find(|&(size, _)| bytes >= size) {
        Some((size, unit)) if bytes < 10 * size => {
            format!("{}.{} {unit}", bytes / size, bytes * 10 / size % 10)
        }
        Some((size, unit)) => format!("{} {unit}", bytes / size),
        None => format!("{bytes} B"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_read_as_people_write_them() {
        let counts = [0, 1, 999, 1000, 1_234_567].map(|count| counted(count, "line"));
        assert_eq!(
            counts,
            [
                "0 lines",
                "1 line",
                "999 lines",
                "1,000 lines",
                "1,234,567 lines"
            ]
        );
    }
}
