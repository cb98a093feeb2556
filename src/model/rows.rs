//! The row table: one source line a row.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::room::{OutOfMemory, grow, grow_text};
use super::{NameColumn, Report, Reports, vocabulary};

/// The most text in one listing. It keeps offsets within `u32`.
pub const MAX_TEXT_BYTES: usize = 1 << 30;
pub const MAX_ROWS: usize = 20_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OverLimit {
    Rows,
    Text,
}

/// Whether a listing may have this many rows and bytes of text, each row's line feed included.
#[inline]
pub fn check_limits(rows: u64, text_bytes: u64) -> Result<(), OverLimit> {
    if rows > MAX_ROWS as u64 {
        Err(OverLimit::Rows)
    } else if text_bytes > MAX_TEXT_BYTES as u64 {
        Err(OverLimit::Text)
    } else {
        Ok(())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct RowId(pub u32);

impl RowId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

vocabulary! {
    #[derive(Default)]
    Role {
        #[default]
        Match = "match",
        Context = "context",
    }
}

/// One row, borrowed. `text` holds no line feed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Row<'a> {
    pub path: Option<&'a str>,
    /// Counts from 1.
    pub line: Option<u32>,
    pub role: Role,
    pub scope: Option<&'a str>,
    pub tag: Option<&'a str>,
    pub text: &'a str,
}

#[derive(Clone, Debug)]
pub struct Rows {
    /// Each row's text and a line feed: one scan covers all rows, and neighbours read as source.
    text: String,
    /// Row `n` owns `text[bounds[n]..bounds[n + 1]]`, hence one extra entry.
    bounds: Vec<u32>,
    /// Zero where the number is unknown.
    lines: Vec<u32>,
    roles: Vec<Role>,
    match_count: usize,
    /// The rows, in order, that source lines lie before though no number shows it: those after grep's `--`.
    hunk_starts: Vec<RowId>,
    /// The rows, in order, that a reviewer added from the source. Each is context, and is hidden, while it has no mark.
    added: Vec<RowId>,
    pub paths: NameColumn,
    pub scopes: NameColumn,
    pub tags: NameColumn,
    reports: Reports,
}

impl Default for Rows {
    fn default() -> Self {
        Self {
            text: String::new(),
            bounds: vec![0],
            lines: Vec::new(),
            roles: Vec::new(),
            match_count: 0,
            hunk_starts: Vec::new(),
            added: Vec::new(),
            paths: NameColumn::default(),
            scopes: NameColumn::default(),
            tags: NameColumn::default(),
            reports: Reports::default(),
        }
    }
}

impl Rows {
    /// Whether one more row with this text stays within a listing's limits.
    #[inline]
    pub fn check_room_for(&self, text: &str) -> Result<(), OverLimit> {
        check_limits(
            self.len() as u64 + 1,
            self.text_bytes() + text.len() as u64 + 1,
        )
    }

    /// The caller checks the limits: for each row, or with [`check_limits`] for many at once.
    #[inline]
    pub fn push(&mut self, row: Row) -> RowId {
        debug_assert!(!row.text.contains('\n'));
        self.text.push_str(row.text);
        self.text.push('\n');
        self.bounds.push(self.text.len() as u32);
        self.lines.push(row.line.unwrap_or(0));
        self.roles.push(row.role);
        self.match_count += usize::from(row.role == Role::Match);
        self.paths.push(row.path);
        self.scopes.push(row.scope);
        self.tags.push(row.tag);
        RowId(self.lines.len() as u32 - 1)
    }

    /// Adds a finding or a frame.
    pub fn push_reported(&mut self, row: Row, report: Option<&Report>) -> RowId {
        let id = self.push(row);
        if let Some(report) = report {
            self.reports.add(id.index(), report);
        }
        id
    }

    #[inline]
    pub fn report(&self, row: RowId) -> Option<Report<'_>> {
        self.reports.get(row.index())
    }

    pub fn reports(&self) -> &Reports {
        &self.reports
    }

    /// What a tool said in a finding or a frame, whether the row shows that or its code.
    #[inline]
    pub fn words(&self, row: RowId) -> Option<&str> {
        Some(
            self.reports
                .said(row.index())?
                .unwrap_or_else(|| self.text(row)),
        )
    }

    /// What counts against the limit on text: the rows' own, or their reports' if that is more.
    pub fn text_bytes(&self) -> u64 {
        self.reports.text_bytes().max(self.text.len() as u64)
    }

    /// Sets the next row apart from the last.
    pub fn end_hunk(&mut self) {
        let next = RowId(self.len() as u32);
        if self.hunk_starts.last() != Some(&next) {
            self.hunk_starts.push(next);
        }
    }

    pub fn starts_hunk(&self, row: RowId) -> bool {
        self.hunk_starts.binary_search(&row).is_ok()
    }

    /// Says that the last row is one that a reviewer added.
    pub fn flag_as_added(&mut self) {
        self.added.push(RowId(self.len() as u32 - 1));
    }

    pub fn added(&self) -> &[RowId] {
        &self.added
    }

    #[inline]
    pub fn is_added(&self, row: RowId) -> bool {
        self.added.first().is_some_and(|&first| first <= row)
            && self.added.binary_search(&row).is_ok()
    }

    /// Whether it was added and has no mark now, so that only its history is of use.
    #[inline]
    pub fn is_hidden(&self, row: RowId) -> bool {
        self.role(row) == Role::Context && self.is_added(row)
    }

    pub(super) fn set_role(&mut self, row: RowId, role: Role) {
        let before = std::mem::replace(&mut self.roles[row.index()], role);
        self.match_count += usize::from(role == Role::Match);
        self.match_count -= usize::from(before == Role::Match);
    }

    /// Whether any row is shown as another's context.
    pub fn has_context(&self) -> bool {
        let hidden = self
            .added
            .iter()
            .filter(|&&row| self.role(row) == Role::Context);
        self.match_count < self.len() && self.match_count + hidden.count() < self.len()
    }

    /// Whether `row`, shown under `above`, would wrongly read as the source line after it.
    pub fn is_apart(&self, above: RowId, row: RowId) -> bool {
        match self.line(above).zip(self.line(row)) {
            Some((above, line)) => line.abs_diff(above) > 1,
            // Matches alone are not read as one piece of code.
            None if !self.has_context() => false,
            None => above.0 + 1 != row.0 || self.starts_hunk(row),
        }
    }

    #[inline]
    pub fn get(&self, row: RowId) -> Row<'_> {
        Row {
            path: self.paths.get(row.index()),
            line: self.line(row),
            role: self.role(row),
            scope: self.scopes.get(row.index()),
            tag: self.tags.get(row.index()),
            text: self.text(row),
        }
    }

    #[inline]
    pub fn text(&self, row: RowId) -> &str {
        &self.text[self.span(row)]
    }

    #[inline]
    pub fn line(&self, row: RowId) -> Option<u32> {
        Some(self.lines[row.index()]).filter(|&line| line != 0)
    }

    #[inline]
    pub fn role(&self, row: RowId) -> Role {
        self.roles[row.index()]
    }

    /// The text of all rows, each followed by a line feed.
    pub fn all_text(&self) -> &str {
        &self.text
    }

    /// Where a row's text lies in [`Self::all_text`], less its line feed.
    #[inline]
    pub fn span(&self, row: RowId) -> Range<usize> {
        self.bounds[row.index()] as usize..self.bounds[row.index() + 1] as usize - 1
    }

    /// The index of the row that holds an offset of [`Self::all_text`], sought from row `from` on.
    #[inline]
    pub fn row_at(&self, offset: usize, from: usize) -> usize {
        from + self.bounds[from + 1..]
            .iter()
            .take_while(|&&end| end as usize <= offset)
            .count()
    }

    /// Whether `row` is the source line right after the row before it.
    #[inline]
    pub fn continues(&self, row: RowId) -> bool {
        self.lines_after_previous(row) == Some(1)
    }

    /// Whether `row` lists the same source line as the row before it, as `--vimgrep` does.
    #[inline]
    pub fn repeats(&self, row: RowId) -> bool {
        self.lines_after_previous(row) == Some(0)
            && self.text(row) == self.text(RowId(row.0 - 1))
            && self.reports.are_alike(row.index() - 1, row.index())
    }

    #[inline]
    fn lines_after_previous(&self, row: RowId) -> Option<u32> {
        let previous = RowId(row.0.checked_sub(1)?);
        let paths = self.paths.ids();
        let distance = self.line(row)?.checked_sub(self.line(previous)?)?;
        (paths[row.index()] == paths[previous.index()]).then_some(distance)
    }

    pub fn ids(
        &self,
    ) -> impl DoubleEndedIterator<Item = RowId> + ExactSizeIterator + Clone + use<> {
        (0..self.len() as u32).map(RowId)
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// How many rows there is room for.
    pub fn capacity(&self) -> usize {
        self.lines.capacity()
    }

    pub fn match_count(&self) -> usize {
        self.match_count
    }

    /// Makes room at once. WebAssembly memory never shrinks, so growth by doubling is paid for.
    #[inline]
    pub fn try_reserve(&mut self, more_rows: usize, more_bytes: usize) -> Result<(), OutOfMemory> {
        grow_text(&mut self.text, more_bytes)?;
        grow(&mut self.bounds, more_rows)?;
        grow(&mut self.lines, more_rows)?;
        grow(&mut self.roles, more_rows)?;
        for column in [&mut self.paths, &mut self.scopes, &mut self.tags] {
            column.try_reserve(more_rows)?;
        }
        Ok(())
    }

    /// Like [`Self::try_reserve`], for a caller that goes on either way.
    pub fn reserve(&mut self, more_rows: usize, more_bytes: usize) {
        let _ = self.try_reserve(more_rows, more_bytes);
    }

    pub fn shrink_to_fit(&mut self) {
        self.text.shrink_to_fit();
        self.bounds.shrink_to_fit();
        self.lines.shrink_to_fit();
        self.roles.shrink_to_fit();
        for column in [&mut self.paths, &mut self.scopes, &mut self.tags] {
            column.shrink_to_fit();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_listing_may_reach_its_limits_and_not_pass_them() {
        let [rows, bytes] = [MAX_ROWS as u64, MAX_TEXT_BYTES as u64];
        assert_eq!(check_limits(rows, bytes), Ok(()));
        assert_eq!(check_limits(rows + 1, bytes), Err(OverLimit::Rows));
        assert_eq!(check_limits(rows, bytes + 1), Err(OverLimit::Text));
    }
}
