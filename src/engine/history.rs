//! The order of the user's actions across listings. Each review knows how to undo its own.

use super::desk::OpenedId;
use crate::model::{RowId, Verdict};

#[derive(Default)]
pub struct History {
    /// For each action, the listings that it changed.
    undoable: Vec<Vec<OpenedId>>,
    redoable: Vec<Vec<OpenedId>>,
    /// What the last edit left for the next one to take up.
    pub sequel: Option<Sequel>,
}

#[derive(PartialEq)]
pub enum Sequel {
    /// A note is being typed for this row, so further keys join the same action.
    Typing(OpenedId, RowId),
    /// These findings were spared this verdict.
    Spared(Verdict, Vec<(OpenedId, Vec<RowId>)>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Undo,
    Redo,
}

impl History {
    pub fn record(&mut self, changed: Vec<OpenedId>) {
        if !changed.is_empty() {
            self.undoable.push(changed);
            self.redoable.clear();
        }
    }

    pub fn join_last_actions(&mut self) {
        self.undoable.pop();
    }

    /// The listings that are each to take one step.
    pub fn travel(&mut self, direction: Direction) -> Option<Vec<OpenedId>> {
        let (from, to) = match direction {
            Direction::Undo => (&mut self.undoable, &mut self.redoable),
            Direction::Redo => (&mut self.redoable, &mut self.undoable),
        };
        let ids = from.pop()?;
        to.push(ids.clone());
        Some(ids)
    }

    pub fn can_undo(&self) -> bool {
        !self.undoable.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redoable.is_empty()
    }

    pub fn forget(&mut self, id: OpenedId) {
        self.sequel = None;
        for actions in [&mut self.undoable, &mut self.redoable] {
            actions.retain_mut(|ids| {
                ids.retain(|&other| other != id);
                !ids.is_empty()
            });
        }
    }
}
