//! The source's cursor and scroll position.

use crate::protocol::{Location, ScrollOrder, Viewport};

/// Where the reader is. It starts again from each location that the page goes to.
#[derive(Clone, PartialEq)]
pub struct Reading {
    /// That location, and which visit of it this is.
    pub from: (Location, u32),
    pub line: u32,
    pub column: u32,
    pub viewport: Viewport,
    pub order: ScrollOrder,
}

impl Reading {
    pub fn start(at: &Location, visit: u32, earlier: Option<&Self>) -> Self {
        let viewport = earlier.map_or(
            Viewport {
                rows: 12,
                ..Viewport::default()
            },
            |earlier| earlier.viewport,
        );
        let order = earlier.map(|earlier| earlier.order).unwrap_or_default();
        let mut reading = Self {
            from: (at.clone(), visit),
            line: at.line,
            column: at.column,
            viewport,
            order,
        };
        reading.centre();
        reading
    }

    pub fn location(&self) -> Location {
        Location {
            path: self.from.0.path.clone(),
            line: self.line,
            column: self.column,
        }
    }

    pub fn follow(&mut self, viewport: Viewport) {
        let was = std::mem::replace(&mut self.viewport, viewport);
        if was.rows != viewport.rows {
            self.centre();
        } else if viewport.serial != self.order.serial {
            self.viewport.top = was.top;
        }
    }

    fn centre(&mut self) {
        self.scroll_to(self.line.saturating_sub(1 + self.viewport.rows * 2 / 5));
    }

    fn scroll_to(&mut self, top: u32) {
        self.viewport.top = top;
        self.order = ScrollOrder {
            serial: self.order.serial + 1,
            top,
        };
    }

    pub fn go(&mut self, line: u32, column: u32) {
        self.line = line;
        self.column = column;
        let Viewport { top, rows, .. } = self.viewport;
        if line <= top || line > top + rows {
            self.scroll_to(if line <= top {
                line - 1
            } else {
                line - rows.max(1)
            });
        }
    }
}
