//! Marks and notes, as actions that can be undone, over one listing or several.

use super::Engine;
use super::opened::{Opened, OpenedId};
use crate::model::{Listing, Mark, RowId, Verdict};
use crate::protocol::{Edit, counted};
use crate::review::{Progress, Review};

impl Engine {
    pub(super) fn review(&mut self, edit: Edit) {
        self.refresh(true);
        let typed_note = self.typed_note.take();
        let listing = self.shown.listing(&self.listings);
        match edit {
            Edit::Mark(verdict) => {
                let rows = self.viewer.selected_rows(listing);
                if self.mark(&rows, verdict) {
                    self.viewer.move_on(self.shown.listing(&self.listings));
                }
            }
            Edit::MarkShown(verdict) => _ = self.mark(&self.viewer.shown_rows(listing), verdict),
            Edit::Note { key, row, text } => self.type_note(&key, row, &text, typed_note),
            Edit::NoteSelected(text) => {
                let rows = self.viewer.selected_rows(listing);
                self.edit_rows(&rows, &|review, listing, rows| {
                    review.set_note(listing, rows, &text)
                });
            }
            Edit::ForgetGone(key) => {
                let indices = Vec::from_iter(self.position_of_key(&key));
                self.act(&indices, |_, review, listing| {
                    review.remove_gone(listing, 0..review.gone_count())
                });
            }
            Edit::Undo => self.travel(true),
            Edit::Redo => self.travel(false),
        }
    }

    fn can_mark(&mut self, index: usize) -> bool {
        let is_complete = self.listings[index].is_complete;
        if !is_complete {
            self.tell("Lines can be marked once the listing is complete.".to_owned());
        }
        is_complete
    }

    /// The keys that make one note are one action.
    fn type_note(
        &mut self,
        key: &str,
        row: RowId,
        text: &str,
        typed_before: Option<(OpenedId, RowId)>,
    ) {
        let Some(index) = self
            .position_of_key(key)
            .filter(|&index| self.can_mark(index))
        else {
            return;
        };
        let note = Some((self.listings[index].id, row));
        let has_acted = self.act(&[index], |_, review, listing| {
            review.set_note(listing, &[row], text)
        });
        if has_acted && typed_before == note {
            self.listings[index].review.join_last_actions();
            self.undoable.pop();
        }
        self.typed_note = note.filter(|_| has_acted || typed_before == note);
    }

    fn mark(&mut self, rows: &[RowId], verdict: Option<Verdict>) -> bool {
        self.edit_rows(rows, &|review, listing, rows| {
            review.set_verdict(listing, rows, verdict)
        })
    }

    /// Takes rows of what is shown. Returns whether there were any that could be marked.
    fn edit_rows(
        &mut self,
        rows: &[RowId],
        edit: &dyn Fn(&mut Review, &mut Listing, &[RowId]),
    ) -> bool {
        let mut own_rows = vec![Vec::new(); self.listings.len()];
        for (opened, row) in rows
            .iter()
            .filter_map(|&row| self.shown.origin(&self.listings, row))
        {
            own_rows[self.position(opened.id).unwrap_or_default()].push(row);
        }
        let indices: Vec<_> = (0..own_rows.len())
            .filter(|&index| !own_rows[index].is_empty())
            .collect();
        if rows.is_empty() {
            self.tell("No line is selected. Pick one with the arrow keys or a click.".to_owned());
        }
        let can_mark = !rows.is_empty() && indices.iter().all(|&index| self.can_mark(index));
        if can_mark {
            self.act(&indices, |index, review, listing| {
                edit(review, listing, &own_rows[index])
            });
        }
        can_mark
    }

    pub(super) fn merge(&mut self, index: usize, name: &str, other: &Review) {
        self.typed_note = None;
        self.act(&[index], |_, review, listing| review.merge(listing, other));
        let opened = &self.listings[index];
        let outcome = match Progress::of(&opened.listing).count(Mark::Conflict) {
            0 => "No marks conflict.".to_owned(),
            conflicts => format!(
                "The filter mark:conflict shows the {} on which they differ.",
                counted(conflicts, "line")
            ),
        };
        let (key, title) = (opened.key.clone(), opened.info(false).title());
        self.announce(key);
        self.tell(format!("{name} was merged into {title}. {outcome}"));
    }

    /// Returns whether anything changed. Only then is there something to undo.
    fn act(
        &mut self,
        indices: &[usize],
        mut change: impl FnMut(usize, &mut Review, &mut Listing),
    ) -> bool {
        let mut changed = Vec::new();
        for &index in indices {
            let opened = &mut self.listings[index];
            let (had_review, actions) = (opened.has_review(), opened.review.action_count());
            change(index, &mut opened.review, &mut opened.listing);
            if opened.review.action_count() > actions {
                opened.is_newly_marked |= !had_review;
                changed.push(opened.id);
                self.edited(index);
            }
        }
        let has_changed = !changed.is_empty();
        if has_changed {
            self.undoable.push(changed);
            self.redoable.clear();
        }
        has_changed
    }

    fn travel(&mut self, is_back: bool) {
        let Some(ids) = (if is_back {
            &mut self.undoable
        } else {
            &mut self.redoable
        })
        .pop() else {
            return self.tell(format!(
                "There is nothing to {}.",
                if is_back { "undo" } else { "redo" }
            ));
        };
        for &id in &ids {
            let Some(index) = self.position(id) else {
                continue;
            };
            let Opened {
                listing,
                review,
                key,
                ..
            } = &mut self.listings[index];
            let (row, key) = (
                if is_back {
                    review.undo(listing)
                } else {
                    review.redo(listing)
                },
                key.clone(),
            );
            self.edited(index);
            match row.and_then(|row| self.shown.row_of(id, row)) {
                Some(row) => self.viewer.go_to(row),
                None if !self.is_shown(&key) => self.tell(format!(
                    "{} in {key}.",
                    if is_back { "Undone" } else { "Redone" }
                )),
                None => {}
            }
        }
        (if is_back {
            &mut self.redoable
        } else {
            &mut self.undoable
        })
        .push(ids);
    }

    pub(super) fn forget_history_of(&mut self, id: OpenedId) {
        self.typed_note = None;
        if let Some(index) = self.position(id) {
            self.listings[index].review.clear_history();
        }
        for history in [&mut self.undoable, &mut self.redoable] {
            history.retain_mut(|ids| {
                ids.retain(|&other| other != id);
                !ids.is_empty()
            });
        }
    }

    fn edited(&mut self, index: usize) {
        self.listings[index].has_unwritten_marks = true;
        self.save(index);
        self.marks_changed();
    }

    /// The filter is not run again, so that rows do not jump while they are being marked.
    pub(super) fn marks_changed(&mut self) {
        if !self.stale.listing {
            self.shown.follow_marks(&self.listings);
        }
        (self.stale.page, self.stale.summary, self.stale.workspace) = (true, true, true);
    }
}
