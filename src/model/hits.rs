//! The hit table: each occurrence of the symbol, and what the code does with it there.
//!
//! Invariant: every labelled row has at least one entry. A row with no occurrence has a blank
//! one, so that a filter can run over entries alone.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::room::{OutOfMemory, grow};
use super::{Access, HitId, Label, LabelColumns, NameColumn, Position, RowId};

/// The most entries in one listing. Each takes some 30 bytes, and as much again in a view.
pub const MAX_HITS: usize = 40_000_000;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Hit<'a> {
    /// Bytes of the row's text, on character boundaries.
    pub span: Range<usize>,
    pub label: Label<'a>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Hits {
    /// Row `n` owns entries `bounds[n]..bounds[n + 1]`.
    bounds: Vec<u32>,
    rows: Vec<RowId>,
    spans: Vec<[u32; 2]>,
    pub labels: LabelColumns,
    /// Empty unless they were asked for. It may stop short of the last entries.
    targets: NameColumn,
}

impl Default for Hits {
    fn default() -> Self {
        Self {
            bounds: vec![0],
            rows: Vec::new(),
            spans: Vec::new(),
            labels: LabelColumns::default(),
            targets: NameColumn::default(),
        }
    }
}

impl Hits {
    /// Adds a hit to the row being labelled, which is the first one not yet ended.
    #[inline]
    pub fn push(&mut self, Hit { span, label }: Hit) {
        self.rows.push(RowId(self.labelled_rows() as u32));
        self.spans.push([span.start as u32, span.end as u32]);
        self.labels.push(label);
    }

    /// Adds the hits of the rows that follow, as if each were pushed. They must have no targets.
    pub fn append(&mut self, later: &Self) {
        let (rows, entries) = (self.labelled_rows() as u32, self.entry_count() as u32);
        (self.bounds).extend(later.bounds[1..].iter().map(|bound| bound + entries));
        (self.rows).extend(later.rows.iter().map(|row| RowId(row.0 + rows)));
        self.spans.extend_from_slice(&later.spans);
        self.labels.append(&later.labels);
    }

    /// Says which declarations the hit that was added last may refer to, with line feeds between.
    pub fn set_last_targets(&mut self, targets: &str) {
        while self.targets.ids().len() + 1 < self.rows.len() {
            self.targets.push(None);
        }
        self.targets.push(Some(targets));
    }

    /// The `PATH:LINE` of each declaration that a hit may refer to, if they were sought.
    pub fn targets(&self, id: HitId) -> Option<impl Iterator<Item = &str>> {
        let joined =
            (id.index() < self.targets.ids().len()).then(|| self.targets.get(id.index()))??;
        Some(joined.split_terminator('\n'))
    }

    /// Whether a hit is written, changed, or stored into by a known writer.
    #[inline]
    pub fn is_store(&self, id: HitId) -> bool {
        matches!(self.access(id), Some(Access::Write | Access::Modify))
            || self.labels.writer.get(id.index()).is_some()
    }

    /// Ends the row being labelled. Call it once for every row, in order.
    #[inline]
    pub fn end_row(&mut self) {
        if self.bounds.last() == Some(&(self.rows.len() as u32)) {
            self.push(Hit::default());
        }
        self.bounds.push(self.rows.len() as u32);
    }

    /// How many rows have been ended. While a listing loads, only these are shown.
    #[inline]
    pub fn labelled_rows(&self) -> usize {
        self.bounds.len() - 1
    }

    /// A row's occurrences, from left to right.
    pub fn of(&self, row: RowId) -> impl Iterator<Item = Hit<'_>> {
        self.entries(row)
            .map(|id| self.get(id))
            .filter(|hit| !hit.span.is_empty())
    }

    /// A row's entries: its occurrences, or the blank one.
    #[inline]
    pub fn entries(&self, row: RowId) -> impl ExactSizeIterator<Item = HitId> + use<> {
        (self.bounds[row.index()]..self.bounds[row.index() + 1]).map(HitId)
    }

    #[inline]
    pub fn get(&self, id: HitId) -> Hit<'_> {
        Hit {
            span: self.span(id),
            label: self.labels.get(id),
        }
    }

    #[inline]
    pub fn span(&self, id: HitId) -> Range<usize> {
        let [start, end] = self.spans[id.index()];
        start as usize..end as usize
    }

    #[inline]
    pub fn row(&self, id: HitId) -> RowId {
        self.rows[id.index()]
    }

    #[inline]
    pub fn access(&self, id: HitId) -> Option<Access> {
        self.labels.access.get(id.index())
    }

    #[inline]
    pub fn argument(&self, id: HitId) -> Option<Position> {
        self.labels.argument.get(id.index())
    }

    pub fn entry_count(&self) -> usize {
        self.rows.len()
    }

    /// See [`Rows::try_reserve`](super::Rows::try_reserve).
    #[inline]
    pub fn try_reserve(
        &mut self,
        more_rows: usize,
        more_entries: usize,
    ) -> Result<(), OutOfMemory> {
        grow(&mut self.bounds, more_rows)?;
        grow(&mut self.rows, more_entries)?;
        grow(&mut self.spans, more_entries)?;
        self.labels.try_reserve(more_entries)
    }

    /// Like [`Self::try_reserve`], for a caller that goes on either way.
    pub fn reserve(&mut self, more_rows: usize, more_entries: usize) {
        let _ = self.try_reserve(more_rows, more_entries);
    }

    pub fn shrink_to_fit(&mut self) {
        self.bounds.shrink_to_fit();
        self.rows.shrink_to_fit();
        self.spans.shrink_to_fit();
        self.labels.shrink_to_fit();
    }
}
