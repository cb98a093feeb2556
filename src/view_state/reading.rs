//! The reader's cursor, its range of lines and its scroll position.

use std::ops::RangeInclusive;

use crate::protocol::{Location, ScrollOrder, Viewport};

/// A place that the page sends the reader to.
#[derive(Clone, Debug, PartialEq)]
pub struct Destination {
    pub at: Location,
    /// The other end of a range of lines.
    pub to: Option<u32>,
    /// Differs each time, since it may be sent to one place twice.
    pub visit: u32,
    /// The top line's index when it was last left, if Back or Forward has brought it here.
    pub top: Option<u32>,
}

/// Where the reader is. It starts again from each destination.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub from: Destination,
    pub line: u32,
    pub column: u32,
    pub to: Option<u32>,
    pub viewport: Viewport,
    pub order: ScrollOrder,
}

impl Reading {
    pub fn start(from: &Destination, earlier: Option<&Self>) -> Self {
        /// A line nearer than this to an edge shows too little of what is around it.
        const MARGIN: u32 = 4;
        let mut reading = Self {
            from: from.clone(),
            line: from.at.line,
            column: from.at.column,
            to: from.to,
            viewport: earlier.map(|it| it.viewport).unwrap_or_default(),
            order: earlier.map(|it| it.order).unwrap_or_default(),
        };
        let is_in_view = |earlier: &Self| {
            let Viewport { top, rows, .. } = earlier.viewport;
            let first = if top == 0 { 0 } else { top + MARGIN };
            earlier.from.at.path == from.at.path
                && (first + 1..=(top + rows).saturating_sub(MARGIN)).contains(&from.at.line)
        };
        if from.top.is_some() || !earlier.is_some_and(is_in_view) {
            reading.show_destination();
        }
        reading
    }

    pub fn location(&self) -> Location {
        Location {
            path: self.from.at.path.clone(),
            line: self.line,
            column: self.column,
        }
    }

    /// The cursor's line, or the range that ends at it.
    pub fn selection(&self) -> RangeInclusive<u32> {
        let other = self.to.unwrap_or(self.line);
        other.min(self.line)..=other.max(self.line)
    }

    /// A file that has become shorter has no such line.
    pub fn keep_within(&mut self, total: u32) {
        self.line = self.line.min(total.max(1));
        self.to = self.to.map(|to| to.min(total.max(1)));
    }

    pub fn follow(&mut self, viewport: Viewport) {
        let was = std::mem::replace(&mut self.viewport, viewport);
        if viewport.serial != self.order.serial {
            self.viewport.top = was.top;
        }
        if was.rows == 0 {
            self.show_destination();
        } else if viewport.rows < was.rows && self.line <= was.top + was.rows && self.line > was.top
        {
            self.reveal_cursor();
        }
    }

    fn show_destination(&mut self) {
        self.scroll_to(self.from.top.unwrap_or(self.centred_top()));
    }

    fn centred_top(&self) -> u32 {
        self.line.saturating_sub(1 + self.viewport.rows / 3)
    }

    fn scroll_to(&mut self, top: u32) {
        self.viewport.top = top;
        self.order = ScrollOrder {
            serial: self.order.serial + 1,
            top,
        };
    }

    pub fn go(&mut self, line: u32, column: u32, extends: bool) {
        self.to = self
            .to
            .or(Some(self.line))
            .filter(|&to| extends && to != line);
        self.line = line;
        self.column = column;
        self.reveal_cursor();
    }

    /// Like [`Self::go`], but a line that was out of view comes to where destinations do.
    pub fn leap(&mut self, line: u32, column: u32) {
        let top = self.viewport.top;
        self.go(line, column, false);
        if self.viewport.top != top {
            self.scroll_to(self.centred_top());
        }
    }

    fn reveal_cursor(&mut self) {
        let Viewport { top, rows, .. } = self.viewport;
        if self.line <= top {
            self.scroll_to(self.line.saturating_sub(1));
        } else if self.line > top + rows {
            self.scroll_to(self.line - rows.max(1));
        }
    }
}

/// `120` or `120-130`, as it is typed to go there.
pub fn parse_lines(typed: &str) -> Option<(u32, Option<u32>)> {
    let number = |text: &str| {
        text.trim()
            .trim_start_matches(['L', ':'])
            .parse()
            .ok()
            .filter(|&line: &u32| line > 0)
    };
    match typed.split_once('-') {
        Some((first, last)) => Some((number(first)?, Some(number(last)?))),
        None => Some((number(typed)?, None)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sent(path: &str, line: u32, earlier: Option<&Reading>) -> Reading {
        let from = Destination {
            at: Location::of_line(path, line),
            to: None,
            visit: 0,
            top: None,
        };
        let mut reading = Reading::start(&from, earlier);
        if earlier.is_none() {
            reading.follow(Viewport {
                rows: 30,
                ..Viewport::default()
            });
        }
        reading
    }

    #[test]
    fn only_a_destination_that_is_out_of_view_scrolls() {
        let first = sent("a.c", 100, None);
        let tops = [("a.c", 110), ("a.c", 118), ("b.c", 110)]
            .map(|(path, line)| sent(path, line, Some(&first)).viewport.top);
        assert_eq!((first.viewport.top, tops), (89, [89, 107, 99]));
    }

    #[test]
    fn a_range_grows_from_where_it_began_and_ends_with_a_plain_move() {
        let mut reading = sent("a.c", 10, None);
        reading.go(12, 0, true);
        reading.go(7, 0, true);
        assert_eq!(reading.selection(), 7..=10);
        reading.go(8, 0, false);
        assert_eq!(reading.selection(), 8..=8);
    }

    #[test]
    fn lines_are_read_as_people_type_them() {
        let read = ["12", " L12-L15", "0", "x", "3-"].map(parse_lines);
        assert_eq!(
            read,
            [Some((12, None)), Some((12, Some(15))), None, None, None]
        );
    }
}
