//! Moves through a result, and opens and closes its parts.

use super::{Arrangement, Viewer};
use crate::model::{Listing, Role, RowId};
use crate::protocol::{Gesture, Motion};
use crate::views::layout::{Folds, GridLine};

impl Viewer {
    /// Returns whether the summary has changed, besides the page.
    pub fn act(&mut self, listing: &Listing, gesture: Gesture) -> bool {
        let changes_summary = !gesture.is_light();
        let length = self.len();
        match gesture {
            Gesture::Scroll(viewport) => self.cursor.follow(viewport),
            Gesture::Columns(columns) => self.columns = columns,
            Gesture::Move { motion, extend } => self.move_cursor(listing, motion, extend),
            Gesture::BackToMarked => {
                let marked = std::mem::take(&mut self.just_marked);
                if !marked.is_empty() && marked.end <= length {
                    self.cursor.move_to(marked.start, false);
                    self.cursor.move_to(marked.end - 1, true);
                }
            }
            Gesture::Resume { total, top, cursor } if total == length => {
                // In the Lines view the address has placed the cursor, by its row.
                let at = self
                    .cursor
                    .at
                    .or(cursor.filter(|_| self.layout().is_none()));
                self.cursor.place(at.filter(|&at| at < length));
                self.cursor.scroll_to(top);
            }
            Gesture::Resume { .. } => {}
            Gesture::SelectAll => self.cursor.select_all(length),
            Gesture::Deselect => {
                self.sought = None;
                self.cursor.place(None);
            }
            Gesture::Fold(open) => self.fold(listing, open),
            Gesture::FoldAll(closed) => {
                self.folds = Folds::all(closed);
                self.sought = self.cursor_row();
                self.arrangement = None;
                self.starts_over = true;
            }
            Gesture::MoreValues(field) => {
                self.facet_choices.show_more(field);
                self.summary = None;
            }
            Gesture::ToggleFolder(folder) => {
                self.facet_choices.folders.toggle(folder);
                self.summary = None;
            }
        }
        changes_summary
    }

    fn move_cursor(&mut self, listing: &Listing, motion: Motion, extend: bool) {
        let at = self.cursor.at;
        let page = self.cursor.viewport.rows.max(2) as i32 - 1;
        let first = || {
            self.next_to_mark(listing, self.cursor.viewport.top)
                .or(Some(0))
        };
        let target = match motion {
            Motion::To(index) => Some(index),
            Motion::By(rows) => at.map(|at| at.saturating_add_signed(rows)).or_else(first),
            Motion::Pages(pages) => Some(at.unwrap_or(0).saturating_add_signed(pages * page)),
            Motion::Enter => at.or_else(first),
            Motion::NextUnreviewed => self.next_unreviewed(listing),
        };
        if let Some((target, last)) = target.zip(self.len().checked_sub(1)) {
            self.sought = None;
            self.cursor.move_to(target.min(last), extend);
            // A row that was clicked must stay under the pointer.
            if !matches!(motion, Motion::To(_)) {
                self.cursor.look_ahead(last + 1);
            }
        }
    }

    pub fn go_to(&mut self, row: RowId) {
        if let Some(index) = self
            .layout()
            .and_then(|layout| layout.position(GridLine::Row(row)))
        {
            self.cursor.move_to(index, false);
        }
    }

    /// Moves past what was just marked.
    pub fn move_on(&mut self, listing: &Listing) {
        let (Some(layout), Some(last)) = (self.layout(), self.cursor.selection().last()) else {
            return;
        };
        let next = match layout.grid_line(last) {
            Some(GridLine::Group(group)) => {
                let depth = layout.group(group).depth;
                (last + 1..layout.len()).find(|&index| match layout.grid_line(index) {
                    Some(GridLine::Group(other)) => layout.group(other).depth <= depth,
                    _ => false,
                })
            }
            _ => self.next_to_mark(listing, last + 1),
        };
        self.just_marked = self.cursor.selection();
        self.cursor.move_to(next.unwrap_or(last), false);
        self.cursor.look_ahead(self.len());
    }

    /// The first match row or closed group from `from` on.
    fn next_to_mark(&self, listing: &Listing, from: u32) -> Option<u32> {
        let layout = self.layout()?;
        (from..layout.len()).find(|&index| match layout.grid_line(index) {
            Some(GridLine::Row(row)) => listing.rows.role(row) == Role::Match,
            Some(GridLine::Group(group)) => !layout.is_open(group, &self.folds),
            None => false,
        })
    }

    /// Finds the next unreviewed row, wrapping around. It stops at a closed group that hides one.
    fn next_unreviewed(&self, listing: &Listing) -> Option<u32> {
        let layout = self.layout()?;
        let from = self.cursor.at.map_or(0, |at| at + 1);
        let is_due = |&row: &RowId| {
            listing.rows.role(row) == Role::Match && !listing.marks.get(row).is_reviewed()
        };
        (from..layout.len())
            .chain(0..from)
            .find(|&index| match layout.grid_line(index) {
                Some(GridLine::Row(row)) => is_due(&row),
                Some(GridLine::Group(group)) => {
                    !layout.is_open(group, &self.folds)
                        && layout.matches_of(group).iter().any(is_due)
                }
                None => false,
            })
    }

    /// Closing a row, or a group that is closed already, closes the group that holds it.
    fn fold(&mut self, listing: &Listing, open: Option<bool>) {
        let (Some(Arrangement::Lines(layout)), Some(at)) = (&mut self.arrangement, self.cursor.at)
        else {
            return;
        };
        let group = match layout.grid_line(at) {
            Some(GridLine::Group(group))
                if open != Some(false) || layout.is_open(group, &self.folds) =>
            {
                Some(group)
            }
            _ if open == Some(false) => layout.holder(at),
            _ => None,
        };
        let Some(group) = group else { return };
        layout.set_open(
            group,
            open.unwrap_or(!layout.is_open(group, &self.folds)),
            &mut self.folds,
        );
        layout.unfold(listing, &self.folds);
        self.cursor
            .move_to(layout.position(GridLine::Group(group)).unwrap_or(0), false);
    }
}
