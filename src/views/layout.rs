//! Orders and groups the rows of the Lines view, and lays them out as one list of items.

use std::collections::HashSet;
use std::ops::Range;

use super::buckets::{Buckets, row_count};
use crate::compact_sort::CompactSort;
use crate::model::{HitId, Listing, NameId, ReportText, RowId};
use crate::protocol::{Grouping, Sort};
use crate::query::{Column, Field, WithContext};

#[derive(Default)]
pub struct Layout {
    /// The groups in reading order, parents before their children.
    groups: Vec<Group>,
    /// The match rows in view order. Grouped by a label, a row stands under each of its values.
    matches: Vec<RowId>,
    /// A row, or a group's index with `GROUP_BIT` set.
    items: Vec<u32>,
}

const GROUP_BIT: u32 = 1 << 31;

pub struct Group {
    pub depth: u8,
    /// `None` heads a part, whose index is then the key.
    pub field: Option<Field>,
    pub key: NameId,
    pub parent: Option<u32>,
    matches: Range<u32>,
}

/// What one line of the Lines view shows: a group's heading, or a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GridLine {
    Group(u32),
    Row(RowId),
}

/// Which groups are closed, by what they are about, so that folds outlast a change of filter.
#[derive(Default)]
pub struct Folds {
    pub all_closed: bool,
    exceptions: HashSet<(u8, NameId, Option<NameId>), foldhash::fast::RandomState>,
}

impl Folds {
    pub fn all(closed: bool) -> Self {
        Self {
            all_closed: closed,
            ..Self::default()
        }
    }
}

#[derive(Clone, Copy)]
enum Level {
    Parts,
    /// All rows with one value come together.
    Values(Field),
    /// Only neighbours come together, since two functions may share a name.
    ScopeRuns,
}

struct Arranger<'a> {
    listing: &'a Listing,
    sort: Sort,
    path_ranks: Vec<u32>,
    layout: Layout,
}

impl Layout {
    pub fn new(listing: &Listing, hits: &[HitId], grouping: Grouping, sort: Sort) -> Self {
        let by = |field| vec![Level::Values(field)];
        let levels = match grouping {
            Grouping::Location if is_trace(listing) => by(Field::Stack),
            Grouping::Location => {
                let levels = [
                    (listing.part_starts.len() > 1, Level::Parts),
                    (
                        listing.rows.paths.names().has_any(),
                        Level::Values(Field::Path),
                    ),
                    (listing.rows.scopes.names().has_any(), Level::ScopeRuns),
                ];
                levels
                    .into_iter()
                    .filter_map(|(applies, level)| applies.then_some(level))
                    .collect()
            }
            Grouping::File => by(Field::Path),
            Grouping::Function => by(Field::Func),
            Grouping::Access => by(Field::Access),
            Grouping::Member => by(Field::Member),
            Grouping::Owner => by(Field::Owner),
            Grouping::Callee => by(Field::Callee),
            Grouping::Shape => by(Field::Shape),
            Grouping::Rule => by(Field::Rule),
            Grouping::Severity => by(Field::Severity),
            Grouping::None => Vec::new(),
        };
        let path_ranks = if sort == Sort::Path {
            path_ranks(listing)
        } else {
            Vec::new()
        };
        let layout = Self {
            matches: Vec::with_capacity(hits.len()),
            ..Self::default()
        };
        let mut arranger = Arranger {
            listing,
            sort,
            path_ranks,
            layout,
        };
        let hits = listing.with_added_in_place(hits, &|hit| listing.hits.row(hit));
        arranger.arrange(&hits, &levels, None);
        arranger.layout
    }

    /// Lays out the items anew.
    pub fn unfold(&mut self, listing: &Listing, folds: &Folds) {
        let mut items = std::mem::take(&mut self.items);
        items.clear();
        items.reserve_exact(self.matches.len() + self.groups.len());
        if self.groups.is_empty() {
            push_with_context(listing, &self.matches, &mut items);
        }
        let mut closed_at = u8::MAX;
        for (index, group) in self.groups.iter().enumerate() {
            if group.depth > closed_at {
                continue;
            }
            items.push(GROUP_BIT | index as u32);
            let is_open = self.is_open(index as u32, folds);
            closed_at = if is_open { u8::MAX } else { group.depth };
            if is_open && self.is_leaf(index) {
                push_with_context(listing, self.matches_of(index as u32), &mut items);
            }
        }
        self.items = items;
    }

    fn is_leaf(&self, group: usize) -> bool {
        self.groups
            .get(group + 1)
            .is_none_or(|next| next.depth <= self.groups[group].depth)
    }

    fn identity(&self, group: u32) -> (u8, NameId, Option<NameId>) {
        let group = self.group(group);
        (
            group.depth,
            group.key,
            group.parent.map(|parent| self.group(parent).key),
        )
    }

    pub fn is_open(&self, group: u32, folds: &Folds) -> bool {
        folds.all_closed
            == (!folds.exceptions.is_empty() && folds.exceptions.contains(&self.identity(group)))
    }

    pub fn set_open(&self, group: u32, open: bool, folds: &mut Folds) {
        if open == folds.all_closed {
            folds.exceptions.insert(self.identity(group));
        } else {
            folds.exceptions.remove(&self.identity(group));
        }
    }

    pub fn len(&self) -> u32 {
        self.items.len() as u32
    }

    pub fn grid_line(&self, index: u32) -> Option<GridLine> {
        let item = *self.items.get(index as usize)?;
        Some(if item & GROUP_BIT == 0 {
            GridLine::Row(RowId(item))
        } else {
            GridLine::Group(item & !GROUP_BIT)
        })
    }

    pub fn position(&self, line: GridLine) -> Option<u32> {
        let item = match line {
            GridLine::Group(group) => GROUP_BIT | group,
            GridLine::Row(RowId(row)) => row,
        };
        self.items
            .iter()
            .position(|&other| other == item)
            .map(|index| index as u32)
    }

    pub fn group(&self, group: u32) -> &Group {
        &self.groups[group as usize]
    }

    /// Whether another group under the same heading has the same value, as two runs of a function do.
    pub fn has_namesake(&self, index: u32) -> bool {
        let own = self.group(index);
        let first = own.parent.map_or(0, |parent| parent + 1);
        let family = self.groups[first as usize..].iter().zip(first..);
        let mut family = family.take_while(|(other, _)| other.depth >= own.depth);
        family.any(|(other, at)| at != index && other.depth == own.depth && other.key == own.key)
    }

    /// The group that directly holds the item at `index`.
    pub fn holder(&self, index: u32) -> Option<u32> {
        match self.grid_line(index)? {
            GridLine::Group(group) => self.group(group).parent,
            GridLine::Row(_) => self.items[..index as usize]
                .iter()
                .rfind(|&item| item & GROUP_BIT != 0)
                .map(|item| item & !GROUP_BIT),
        }
    }

    pub fn matches_of(&self, group: u32) -> &[RowId] {
        let Range { start, end } = self.group(group).matches;
        &self.matches[start as usize..end as usize]
    }

    /// Every row in view order, once, whatever is folded.
    pub fn all_rows(&self, listing: &Listing) -> Vec<RowId> {
        let mut rows = Vec::with_capacity(self.matches.len());
        push_with_context(listing, &self.matches, &mut rows);
        without_repeats(listing, rows.into_iter().map(RowId))
    }

    /// The rows that a run of items stands for: those in it, and those that its closed groups hide.
    /// A heading alone stands for its group.
    pub fn rows_in(&self, listing: &Listing, items: Range<u32>, folds: &Folds) -> Vec<RowId> {
        let mut rows = Vec::new();
        for line in items.clone().filter_map(|index| self.grid_line(index)) {
            match line {
                GridLine::Row(row) => rows.push(row),
                GridLine::Group(group) if items.len() == 1 || !self.is_open(group, folds) => {
                    rows.extend(self.matches_of(group))
                }
                GridLine::Group(_) => {}
            }
        }
        without_repeats(listing, rows.into_iter())
    }
}

/// Frames mean something only in their order, which groups by file would lose.
pub fn is_trace(listing: &Listing) -> bool {
    listing.part_starts.len() <= 1 && listing.rows.reports().names(ReportText::Stack).has_any()
}

fn without_repeats(listing: &Listing, rows: impl Iterator<Item = RowId>) -> Vec<RowId> {
    let mut seen = vec![false; listing.rows.len()];
    rows.filter(|row| !std::mem::replace(&mut seen[row.index()], true))
        .collect()
}

fn push_with_context(listing: &Listing, matches: &[RowId], items: &mut Vec<u32>) {
    if !listing.rows.has_context() {
        return items.extend(matches.iter().map(|row| row.0));
    }
    // While a listing loads, its last rows may not be labelled yet.
    let labelled = listing.hits.labelled_rows() as u32;
    let mut context = WithContext::new(&listing.rows);
    items.extend(
        matches
            .iter()
            .flat_map(|&row| context.around(row))
            .filter(|&row| row < labelled),
    );
}

/// What a row is sorted by. One without a number comes first.
fn line_number(listing: &Listing, row: RowId) -> u64 {
    listing.rows.line(row).unwrap_or(0).into()
}

fn path_ranks(listing: &Listing) -> Vec<u32> {
    let mut paths: Vec<_> = listing.rows.paths.names().iter().zip(0..).collect();
    paths.compact_sort();
    let mut ranks = vec![0; paths.len()];
    for (rank, (_, id)) in (0..).zip(paths) {
        ranks[id] = rank;
    }
    ranks
}

impl Arranger<'_> {
    fn arrange(&mut self, hits: &[HitId], levels: &[Level], parent: Option<u32>) {
        let Some((&level, inner)) = levels.split_first() else {
            return self.push_rows(hits);
        };
        let listing = self.listing;
        let row_of = |hit: &HitId| listing.hits.row(*hit);
        let scope_of =
            |hit: &HitId| listing.rows.scopes.ids()[row_of(hit).index()].max(NameId::EMPTY);
        match level {
            Level::Parts => {
                let mut rest = hits;
                for index in 0..listing.part_starts.len() {
                    let is_own = |hit: &HitId| listing.part_of(row_of(hit)) == index;
                    let (own, later) = rest.split_at(rest.partition_point(is_own));
                    rest = later;
                    if !own.is_empty() {
                        self.push_group(None, NameId(index as u32), own, inner, parent);
                    }
                }
            }
            // Most listings have each file's rows together already.
            Level::Values(Field::Path)
                if self.sort == Sort::Listing && listing.rows.paths.ids().is_sorted() =>
            {
                let path_of =
                    |hit: &HitId| listing.rows.paths.ids()[row_of(hit).index()].max(NameId::EMPTY);
                let mut rest = hits;
                while let Some(path) = rest.first().map(path_of) {
                    let (run, later) =
                        rest.split_at(rest.iter().take_while(|hit| path_of(hit) == path).count());
                    self.push_group(Some(Field::Path), path, run, inner, parent);
                    rest = later;
                }
            }
            Level::Values(field) => {
                let column = Column::new(listing, field);
                let keys = column.keys(hits);
                let mut buckets = Buckets::new(
                    listing,
                    hits,
                    keys.iter().map(|key| key.index()),
                    column.names().id_count(),
                );
                drop(keys);
                buckets.sort(listing, self.sort, |key| column.name(NameId(key as u32)));
                for bucket in &buckets.groups {
                    self.push_group(
                        Some(field),
                        NameId(bucket.key as u32),
                        buckets.hits(bucket),
                        inner,
                        parent,
                    );
                }
            }
            Level::ScopeRuns if hits.iter().all(|hit| scope_of(hit) == NameId::EMPTY) => {
                self.push_rows(hits)
            }
            Level::ScopeRuns => {
                let mut runs: Vec<_> = hits
                    .chunk_by(|one, other| scope_of(one) == scope_of(other))
                    .collect();
                match self.sort {
                    Sort::Listing => {}
                    Sort::Path | Sort::Line => {
                        runs.sort_by_number(|run| line_number(listing, row_of(&run[0])))
                    }
                    Sort::Size => {
                        runs.sort_by_number(|run| u64::MAX - u64::from(row_count(listing, run)))
                    }
                }
                for run in runs {
                    self.push_group(Some(Field::Func), scope_of(&run[0]), run, inner, parent);
                }
            }
        }
    }

    fn push_group(
        &mut self,
        field: Option<Field>,
        key: NameId,
        hits: &[HitId],
        inner: &[Level],
        parent: Option<u32>,
    ) {
        let index = self.layout.groups.len();
        let start = self.layout.matches.len() as u32;
        let depth = parent.map_or(0, |parent| self.layout.group(parent).depth + 1);
        self.layout.groups.push(Group {
            depth,
            field,
            key,
            parent,
            matches: start..start,
        });
        self.arrange(hits, inner, Some(index as u32));
        self.layout.groups[index].matches.end = self.layout.matches.len() as u32;
    }

    fn push_rows(&mut self, hits: &[HitId]) {
        let rows = &self.listing.rows;
        let start = self.layout.matches.len();
        let matches = &mut self.layout.matches;
        matches.extend(hits.iter().map(|&hit| self.listing.hits.row(hit)));
        // Repeats go without a branch, which the processor would mispredict for each row with two hits.
        let (mut kept, mut last) = (start, None);
        for index in start..matches.len() {
            let row = matches[index];
            matches[kept] = row;
            kept += usize::from(last.replace(row) != Some(row));
        }
        matches.truncate(kept);
        let added = &mut self.layout.matches[start..];
        match self.sort {
            Sort::Listing | Sort::Size => {}
            Sort::Line => added.sort_by_number(|&row| line_number(self.listing, row)),
            Sort::Path => added.sort_by_number(|&row| {
                let rank = self.path_ranks[rows.paths.ids()[row.index()].index()];
                u64::from(rank) << u32::BITS | line_number(self.listing, row)
            }),
        }
    }
}
