//! Cuts a listing into stretches of rows that can be labelled apart.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::model::{Basis, HitId, Label, Listing, Role, RowId};
use crate::syntax::Language;

/// Longer runs of consecutive rows are read in pieces of this many.
const MAX_RUN: usize = 4096;
/// A few milliseconds of labelling.
const ROWS_IN_A_STRETCH: usize = 4096;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct RowKind {
    /// Of its text, with the line feed.
    pub bytes: u32,
    /// If a run starts with it, that run's language.
    pub starts: Option<Language>,
    /// It is the same source line as the row above.
    pub repeats: bool,
    pub is_context: bool,
}

/// Whole runs of rows.
pub(super) struct Stretch {
    pub first: usize,
    kinds: Vec<RowKind>,
}

/// All that the labels of a stretch depend on, but for the subject.
#[derive(Serialize, Deserialize)]
pub(super) struct Transcript<'a> {
    pub text: &'a str,
    pub kinds: Vec<RowKind>,
    /// What the listing's tool highlighted, each with its row's place in the stretch.
    pub marks: Vec<(u32, Range<u32>)>,
    /// The labels that the listing gave for the first of those.
    #[serde(borrow)]
    pub given: Vec<Label<'a>>,
}

impl Stretch {
    /// The stretch that starts at row `first`. Unless the listing `is_complete`, its last run is left for later.
    pub fn starting_at(listing: &Listing, first: usize, is_complete: bool) -> Option<Self> {
        let (rows, total) = (&listing.rows, listing.rows.len());
        let mut kinds = Vec::with_capacity(total.saturating_sub(first).min(ROWS_IN_A_STRETCH + 64));
        let mut last_kind = None;
        let mut language = Language::Text;
        let joins = |&row: &usize| {
            let (above, row) = (RowId(row as u32 - 1), RowId(row as u32));
            (rows.repeats(row) || rows.continues(row))
                && listing.change(above) == listing.change(row)
                && listing.is_code(above) == listing.is_code(row)
        };
        while kinds.len() < ROWS_IN_A_STRETCH && first + kinds.len() < total {
            let start = first + kinds.len();
            let later = start + 1..total.min(start + MAX_RUN);
            let end = start + 1 + later.take_while(joins).count();
            if end == total && !is_complete {
                break;
            }
            let head = RowId(start as u32);
            let kind = (rows.paths.ids()[start], listing.is_code(head));
            if last_kind.replace(kind) != Some(kind) {
                language = Language::of_row(listing, head);
            }
            kinds.extend((head.0..end as u32).map(RowId).map(|row| RowKind {
                bytes: rows.span(row).len() as u32 + 1,
                starts: (row == head).then_some(language),
                repeats: rows.repeats(row),
                is_context: rows.role(row) == Role::Context,
            }));
        }
        (!kinds.is_empty()).then_some(Self { first, kinds })
    }

    /// The row after its last.
    pub fn end(&self) -> usize {
        self.first + self.kinds.len()
    }

    pub fn transcript<'a>(&self, listing: &'a Listing) -> Transcript<'a> {
        let (first, last) = (RowId(self.first as u32), RowId(self.end() as u32 - 1));
        let (rows, marked) = (&listing.rows, &listing.provenance.marked);
        let marks = marked.partition_point(|(row, _)| *row < first)
            ..marked.partition_point(|(row, _)| *row <= last);
        let given_count = match listing.subject.basis {
            Basis::Chosen => 0,
            _ => listing.given.entry_count(),
        };
        let given = |index| listing.given.get(HitId(index as u32)).label;
        let mark = |(row, span): &(RowId, Range<u32>)| (row.0 - first.0, span.clone());
        Transcript {
            text: &rows.all_text()[rows.span(first).start..=rows.span(last).end],
            kinds: self.kinds.clone(),
            given: (marks.start..marks.end.min(given_count))
                .map(given)
                .collect(),
            marks: marked[marks].iter().map(mark).collect(),
        }
    }
}
