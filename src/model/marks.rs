//! The reviewer's marks as filters, views and exports read them. The `review` module decides them.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{RowId, vocabulary};

vocabulary! {
    Verdict {
        Ok = "ok",
        Todo = "todo",
        Bug = "bug",
    }
}

vocabulary! {
    /// A row's state, as `mark:` names it.
    #[derive(Default)]
    Mark {
        #[default]
        None = "none",
        Ok = "ok",
        Todo = "todo",
        Bug = "bug",
        /// It had a verdict, but the line has changed, or may not be the one that was reviewed.
        Stale = "stale",
        /// Two reviews disagree about it.
        Conflict = "conflict",
    }
}

impl From<Verdict> for Mark {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Ok => Self::Ok,
            Verdict::Todo => Self::Todo,
            Verdict::Bug => Self::Bug,
        }
    }
}

impl Mark {
    pub fn is_reviewed(self) -> bool {
        matches!(self, Self::Ok | Self::Todo | Self::Bug)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Marks {
    /// May be shorter than the listing: later rows have no mark.
    states: Vec<Mark>,
    notes: BTreeMap<RowId, Arc<str>>,
}

impl Marks {
    #[inline]
    pub fn get(&self, row: RowId) -> Mark {
        self.states.get(row.index()).copied().unwrap_or_default()
    }

    pub fn set(&mut self, row: RowId, mark: Mark) {
        if self.states.len() <= row.index() {
            if mark == Mark::None {
                return;
            }
            self.states.resize(row.index() + 1, Mark::None);
        }
        self.states[row.index()] = mark;
    }

    pub fn note(&self, row: RowId) -> Option<&Arc<str>> {
        self.notes.get(&row)
    }

    pub fn set_note(&mut self, row: RowId, note: Option<Arc<str>>) {
        match note {
            Some(note) => self.notes.insert(row, note),
            None => self.notes.remove(&row),
        };
    }

    pub fn is_empty(&self) -> bool {
        self.notes.is_empty() && self.states.iter().all(|&mark| mark == Mark::None)
    }
}
