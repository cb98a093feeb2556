//! Keeps context rows with their match, however the matches are filtered or ordered.

use std::ops::Range;

use crate::model::{Role, RowId, Rows};

/// Hands out each match row with its context, leaving out what it gave for the match just before.
pub struct WithContext<'a> {
    rows: &'a Rows,
    has_context: bool,
    /// The most rows that the tool was seen to print before a match, and after one: grep's `-B` and `-A`.
    reach: (u32, u32),
    last_match: u32,
    last_end: u32,
}

impl<'a> WithContext<'a> {
    pub fn new(rows: &'a Rows) -> Self {
        let mut this = Self {
            rows,
            has_context: rows.has_context(),
            reach: (0, 0),
            last_match: 0,
            last_end: 0,
        };
        let mut start = 0;
        while this.has_context && start < rows.len() as u32 {
            let gap = this.gap_starting_at(start);
            if let Some(border) = this.border(gap.clone()) {
                let (before, after) = this.reach;
                this.reach = (before.max(gap.end - border), after.max(border - gap.start));
            }
            start = gap.end + 1;
        }
        this
    }

    #[inline]
    pub fn around(&mut self, RowId(row): RowId) -> Range<u32> {
        if !self.has_context {
            return row..row + 1;
        }
        let (before, after) = (self.gap_ending_at(row), self.gap_starting_at(row + 1));
        let mut start = self.split(before).1;
        if self.last_match < row {
            start = start.max(self.last_end);
        }
        self.last_match = row;
        self.last_end = self.split(after).0;
        start..self.last_end
    }

    fn is_context(&self, row: u32) -> bool {
        self.rows.role(RowId(row)) == Role::Context && !self.rows.is_added(RowId(row))
    }

    fn gap_ending_at(&self, end: u32) -> Range<u32> {
        end - (0..end)
            .rev()
            .take_while(|&row| self.is_context(row))
            .count() as u32..end
    }

    fn gap_starting_at(&self, start: u32) -> Range<u32> {
        start
            ..start
                + (start..self.rows.len() as u32)
                    .take_while(|&row| self.is_context(row))
                    .count() as u32
    }

    /// Where the earlier match's share of a run of context rows ends, and the later one's starts.
    fn split(&self, gap: Range<u32>) -> (u32, u32) {
        let (before, after) = self.reach;
        let length = gap.end - gap.start;
        match self.border(gap.clone()) {
            Some(border) => (border, border),
            // Context of no fixed size, such as a whole function, belongs to both.
            None if length > before + after => (gap.end, gap.start),
            None => (gap.start + after.min(length), gap.end - before.min(length)),
        }
    }

    /// The first row of a run of context rows, or the one after it, that starts another hunk.
    fn border(&self, gap: Range<u32>) -> Option<u32> {
        if gap.start == 0 {
            return Some(0);
        }
        if gap.end as usize == self.rows.len() {
            return Some(gap.end);
        }
        let paths = self.rows.paths.ids();
        let same_path = |one: u32, other: u32| paths[one as usize] == paths[other as usize];
        let follows = |row: u32| match self.rows.line(RowId(row)) {
            Some(_) if same_path(gap.start - 1, gap.end) => self.rows.continues(RowId(row)),
            _ => same_path(row - 1, row) && !self.rows.starts_hunk(RowId(row)),
        };
        (gap.start..=gap.end).find(|&row| !follows(row))
    }
}
