//! The cursor, the selection and the scroll position of a list.

use std::ops::Range;

use crate::protocol::{ScrollOrder, Viewport};

pub struct Cursor {
    pub at: Option<u32>,
    /// The other end of the selection.
    anchor: u32,
    pub viewport: Viewport,
    pub order: ScrollOrder,
}

impl Default for Cursor {
    fn default() -> Self {
        // The viewport is a guess, until the page has measured itself.
        let viewport = Viewport {
            top: 0,
            rows: 40,
            width: 120,
            serial: 0,
        };
        Self {
            at: None,
            anchor: 0,
            viewport,
            order: ScrollOrder::default(),
        }
    }
}

impl Cursor {
    pub fn selection(&self) -> Range<u32> {
        self.at
            .map_or(0..0, |at| at.min(self.anchor)..at.max(self.anchor) + 1)
    }

    pub fn select_all(&mut self, total: u32) {
        self.anchor = 0;
        self.at = total.checked_sub(1);
    }

    /// Moves without scrolling.
    pub fn place(&mut self, at: Option<u32>) {
        if at != self.at || at.is_none_or(|at| self.anchor > at) {
            self.at = at;
            self.anchor = at.unwrap_or(0);
        }
    }

    pub fn move_to(&mut self, index: u32, extend: bool) {
        if !extend || self.at.is_none() {
            self.anchor = index;
        }
        self.at = Some(index);
        self.reveal();
    }

    /// Shows a few rows beyond the cursor too, for someone who is working down the list.
    pub fn look_ahead(&mut self, total: u32) {
        const AHEAD: u32 = 2;
        let Viewport { top, rows, .. } = self.viewport;
        let end = self
            .at
            .map_or(0, |at| total.min(at + 1 + AHEAD.min(rows / 4)));
        if rows > 0 && end > top + rows {
            self.scroll_to(end - rows);
        }
    }

    pub fn scroll_to(&mut self, top: u32) {
        self.viewport.top = top;
        self.order = ScrollOrder {
            serial: self.order.serial + 1,
            top,
        };
    }

    pub fn follow(&mut self, mut viewport: Viewport) {
        if viewport.serial != self.order.serial {
            viewport.top = self.viewport.top;
        }
        // The row that was just picked must not vanish under the pane that opens for it.
        let Viewport { top, rows, .. } = self.viewport;
        let shrinks_over_cursor =
            viewport.rows < rows && self.at.is_some_and(|at| (top..=top + rows).contains(&at));
        self.viewport = viewport;
        if shrinks_over_cursor {
            self.reveal();
        }
    }

    /// Scrolls a near cursor just into view, and a far one to the upper part of it.
    pub fn reveal(&mut self) {
        let (Some(at), Viewport { top, rows, .. }) = (self.at, self.viewport) else {
            return;
        };
        let rows = rows.max(1);
        if at + rows < top || at > top + 2 * rows {
            self.scroll_to(at.saturating_sub(rows / 3));
        } else if at <= top {
            self.scroll_to(at);
        } else if at >= top + rows {
            self.scroll_to(at + 1 - rows);
        }
    }
}
