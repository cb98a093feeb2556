//! Where parsers put what they find.

use std::ops::Range;

use super::line::Line;
use super::notices::{Notice, Notices};
use super::subject::Clues;
use crate::model::{Alphabet, Listing, Pattern, Report, Role, Row, RowId, SkippedLine};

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

    /// Adds a finding or a frame.
    pub fn report(&mut self, row: Row, report: &Report) -> RowId {
        self.listing.provenance.is_prose = true;
        self.listing.rows.push_reported(row, Some(report))
    }

    /// Adds a finding that came in parts. Its row's text is made of them, as a compiler would print it.
    pub fn finding(&mut self, row: Row, report: &Report) {
        let mut text = String::with_capacity(report.message.len() + 80);
        text.extend(report.severity.into_iter().flat_map(|it| [it.word(), ": "]));
        text.push_str(report.message.trim());
        text.extend(report.rule.iter().flat_map(|rule| [" [", rule, "]"]));
        if memchr::memchr2(b'\r', b'\n', text.as_bytes()).is_some() {
            text = text.replace(['\r', '\n'], " ");
        }
        self.report(Row { text: &text, ..row }, report);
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

    /// Notes a query whose tool does not say how it was matched. A lone word is taken to be a whole one.
    pub fn plain_query(&mut self, query: &str) {
        let pattern = if Alphabet::Words.holds_all(query) {
            Pattern::Word
        } else {
            Pattern::Text
        };
        self.observations
            .clues
            .query(query, [pattern(query.to_owned())]);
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
