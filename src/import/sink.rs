//! Where parsers put what they find.

use std::ops::Range;

use super::line::Line;
use super::notices::{Notice, Notices};
use super::subject::Clues;
use crate::model::{Listing, Role, Row, RowId, SkippedLine};

/// What parsers learn besides rows. The importer keeps it from one step to the next.
#[derive(Default)]
pub struct Observations {
    pub clues: Clues,
    pub notices: Notices,
    /// A line was seen that only this format has, so even a listing without rows is one.
    pub is_format_certain: bool,
}

pub struct Sink<'a> {
    pub listing: &'a mut Listing,
    pub observations: &'a mut Observations,
}

impl Sink<'_> {
    #[inline]
    pub fn row(&mut self, row: Row) -> RowId {
        self.listing.rows.push(row)
    }

    /// Records the hits that the producer shows in the newest row.
    /// Spans grow to whole characters; those out of order are left out.
    #[inline]
    pub fn add_hits(&mut self, row: RowId, spans: impl Iterator<Item = Range<usize>>) {
        let Listing {
            rows, provenance, ..
        } = &mut *self.listing;
        let mut end = 0;
        for span in spans {
            let text = rows.text(row);
            let start = text.floor_char_boundary(span.start);
            let next_end = text.ceil_char_boundary(span.end);
            if end <= start && start < next_end && !span.is_empty() && rows.role(row) == Role::Match
            {
                end = next_end;
                provenance.marked.push((row, start as u32..end as u32));
            }
        }
    }

    pub fn skip(&mut self, line: &Line) {
        self.listing.provenance.skipped.push(SkippedLine {
            number: line.number,
            text: line.text.to_owned(),
        });
    }

    pub fn notice(&mut self, notice: Notice, about: &str) {
        self.observations.notices.add(notice, about);
    }
}
