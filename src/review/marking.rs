//! The review of one open listing: marking, undoing and merging.
//!
//! Invariant: after every call, `listing.marks` shows what the layers say, and every change to a
//! layer waits in `unsaved` until it is taken.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::edit::{Edit, Edits};
use super::entry::{Entry, Opinion};
use super::gone::Gone;
use super::layer::{Layer, combined};
use super::sketch::{ListingId, Sketch, is_listed, rows_of_line};
use crate::model::{Listing, Mark, Role, RowId, Verdict};

/// Edits, each with the index of its layer.
pub(super) type Action = Vec<(usize, Edit)>;

/// Every method takes the listing that the review is of, whose rows must be complete.
#[derive(Default)]
pub struct Review {
    /// The open listing's own layer, then other versions. Empty until first needed, so that a
    /// listing that is only read is never hashed.
    pub(super) layers: Vec<Layer>,
    /// The first row of each line of the open listing.
    pub(super) first_rows: Vec<RowId>,
    pub(super) gone: Gone,
    pub(super) unsaved: Action,
    /// Stored listings that were found to be of other audits.
    pub(super) unrelated: Vec<ListingId>,
    undo: Vec<Action>,
    redo: Vec<Action>,
}

/// How many match rows have each mark.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    counts: [u32; Mark::ALL.len()],
}

impl Progress {
    pub fn of(listing: &Listing) -> Self {
        let mut progress = Self::default();
        for row in listing
            .rows
            .ids()
            .filter(|&row| is_listed(listing, row, Role::Match))
        {
            progress.counts[listing.marks.get(row) as usize] += 1;
        }
        progress
    }

    pub fn count(&self, mark: Mark) -> u32 {
        self.counts[mark as usize]
    }

    pub fn reviewed(&self) -> u32 {
        let marks = Mark::ALL.iter().filter(|mark| mark.is_reviewed());
        marks.map(|&mark| self.count(mark)).sum()
    }

    pub fn total(&self) -> u32 {
        self.counts.iter().sum()
    }
}

impl Review {
    /// Gives the rows a verdict, or none, and keeps their notes. Context and gone rows take no mark.
    pub fn set_verdict(&mut self, listing: &mut Listing, rows: &[RowId], verdict: Option<Verdict>) {
        self.rewrite(listing, rows, &|entry| entry.with_verdict(verdict));
    }

    /// Replaces the rows' notes. A blank note removes them.
    pub fn set_note(&mut self, listing: &mut Listing, rows: &[RowId], note: &str) {
        let note = Entry::of_note(note);
        self.rewrite(listing, rows, &|entry| entry.with_notes_of(&note));
    }

    /// The sides of a row's mark: a stale mark's earlier verdict, or each side of a conflict.
    pub fn opinions(&self, listing: &Listing, row: RowId) -> Vec<Opinion> {
        let line = self.line_of(listing, row);
        line.map_or_else(Vec::new, |line| combined(&self.layers, line).opinions())
    }

    /// How many actions can be undone. One that changes nothing is not counted.
    pub fn action_count(&self) -> usize {
        self.undo.len()
    }

    /// Makes one action of the last two.
    pub fn join_last_actions(&mut self) {
        if let [.., earlier, last] = &mut self.undo[..] {
            earlier.append(last);
            self.undo.pop();
        }
    }

    pub fn clear_history(&mut self) {
        (self.undo, self.redo) = Default::default();
    }

    /// Takes back the last action, and gives the first row that it touched, if it touched any.
    pub fn undo(&mut self, listing: &mut Listing) -> Option<RowId> {
        let action = inverse(&self.undo.pop()?);
        let row = self.apply(listing, &action);
        self.redo.push(action);
        row
    }

    pub fn redo(&mut self, listing: &mut Listing) -> Option<RowId> {
        let action = inverse(&self.redo.pop()?);
        let row = self.apply(listing, &action);
        self.undo.push(action);
        row
    }

    pub fn id(&mut self, listing: &Listing) -> ListingId {
        self.open_layer(listing).id
    }

    /// Whether `other` reviews the same code for the same symbol, so that merging makes sense.
    pub fn is_same_audit(&mut self, listing: &Listing, other: &Review) -> bool {
        let open = self.open_layer(listing);
        let is_same = |layer: &Layer| {
            layer.id == open.id || Layer::over(open, layer.id, layer.sketch.clone()).is_same_audit()
        };
        other.layers.first().is_some_and(is_same)
    }

    /// Adds the marks of another review, as one action. Where verdicts differ, the row is a conflict.
    pub fn merge(&mut self, listing: &mut Listing, other: &Review) {
        let mut action = Action::new();
        for theirs in other
            .layers
            .iter()
            .filter(|layer| !layer.entries.is_empty())
        {
            let index = self.layer_of(listing, theirs.id, &theirs.sketch);
            let ours = &mut self.layers[index];
            ours.sources.extend(theirs.sources.clone());
            let mut edits = Edits::default();
            for (line, entry) in theirs.entries.iter() {
                let before = ours.entries.get(line);
                edits.push(line, before, before.union(entry));
            }
            action.extend(edits.edits.into_iter().map(|edit| (index, edit)));
        }
        self.perform(listing, action);
    }

    pub(super) fn open_layer(&mut self, listing: &Listing) -> &Layer {
        if self.layers.is_empty() {
            let (sketch, first_rows) = Sketch::of(listing, Role::Match);
            self.layers.push(Layer::open(sketch));
            self.first_rows = first_rows;
        }
        &self.layers[0]
    }

    pub(super) fn index_of(&self, id: ListingId) -> Option<usize> {
        self.layers.iter().position(|layer| layer.id == id)
    }

    /// The index of a version's layer, which is added if it is new.
    pub(super) fn layer_of(
        &mut self,
        listing: &Listing,
        id: ListingId,
        sketch: &Rc<Sketch>,
    ) -> usize {
        self.open_layer(listing);
        self.index_of(id).unwrap_or_else(|| {
            self.layers
                .push(Layer::over(&self.layers[0], id, sketch.clone()));
            self.layers.len() - 1
        })
    }

    pub(super) fn line_of(&self, listing: &Listing, row: RowId) -> Option<usize> {
        if row.index() >= listing.rows.len() || !is_listed(listing, row, Role::Match) {
            return None;
        }
        if self.first_rows.get(row.index()) == Some(&row) {
            return Some(row.index());
        }
        self.first_rows
            .partition_point(|&first| first <= row)
            .checked_sub(1)
    }

    /// Puts each row's new entry in the open layer, and retires what other layers said about it.
    fn rewrite(&mut self, listing: &mut Listing, rows: &[RowId], change: &dyn Fn(&Entry) -> Entry) {
        self.open_layer(listing);
        let mut lines: Vec<_> = rows
            .iter()
            .filter_map(|&row| self.line_of(listing, row))
            .collect();
        lines.sort_unstable();
        lines.dedup();
        let mut edits: Vec<_> = self.layers.iter().map(|_| Edits::default()).collect();
        for line in lines {
            let shown = combined(&self.layers, line);
            let wanted = change(&shown);
            if wanted == shown {
                continue;
            }
            edits[0].push(line, self.layers[0].entries.get(line), wanted);
            for (layer, edits) in self.layers.iter().zip(&mut edits).skip(1) {
                if let Some(claim) = layer.claim(line) {
                    // A doubtful link may be wrong, so the mark at its far end is not thrown away.
                    let retired = if claim.is_sure {
                        Entry::EMPTY
                    } else {
                        claim.entry.superseded(true)
                    };
                    edits.push(claim.line, claim.entry, retired);
                }
            }
        }
        self.perform(listing, action_of(edits));
    }

    pub(super) fn perform(&mut self, listing: &mut Listing, action: Action) {
        if !action.is_empty() {
            self.apply(listing, &action);
            self.undo.push(action);
            self.redo.clear();
        }
    }

    /// Gives the first row that the action touched.
    pub(super) fn apply(&mut self, listing: &mut Listing, action: &Action) -> Option<RowId> {
        for (index, edit) in action {
            self.layers[*index].entries.apply(edit);
        }
        let (mut first, mut touches_gone) = (usize::MAX, false);
        for (index, edit) in action {
            for line in edit.lines() {
                match self.layers[*index].open_line(line) {
                    Some(line) => {
                        self.show(listing, line);
                        first = first.min(line);
                    }
                    None => touches_gone = true,
                }
            }
        }
        if touches_gone {
            self.gone = Gone::among(&self.layers);
        }
        self.unsaved.extend_from_slice(action);
        self.first_rows.get(first).copied()
    }

    pub(super) fn show(&self, listing: &mut Listing, line: usize) {
        let entry = combined(&self.layers, line);
        for row in rows_of_line(listing, self.first_rows[line]) {
            listing.marks.set(row, entry.mark());
            listing.marks.set_note(row, entry.note());
        }
    }
}

fn inverse(action: &Action) -> Action {
    action
        .iter()
        .rev()
        .map(|(index, edit)| (*index, edit.inverse()))
        .collect()
}

/// From the edits of each layer in turn.
pub(super) fn action_of(edits: Vec<Edits>) -> Action {
    let by_layer = edits.into_iter().map(|all| all.edits).enumerate();
    by_layer
        .flat_map(|(index, edits)| edits.into_iter().map(move |edit| (index, edit)))
        .collect()
}
