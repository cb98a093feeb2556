//! Sorts hits into groups by a small key, in linear time.

use std::ops::Range;

use crate::compact_sort::CompactSort;
use crate::model::{Access, Coverage, HitId, Listing, Mark, RowId};
use crate::protocol::{Sort, Tally};
use crate::query::rows_of;

#[derive(Default)]
pub struct Buckets {
    /// The hits, group after group, each in listing order.
    hits: Vec<HitId>,
    /// The groups, in order of first appearance until they are sorted.
    pub groups: Vec<Bucket>,
}

#[derive(Clone)]
pub struct Bucket {
    pub key: usize,
    pub row_count: u32,
    span: Range<u32>,
}

impl Buckets {
    pub fn new(
        listing: &Listing,
        hits: &[HitId],
        keys: impl Iterator<Item = usize> + Clone,
        key_count: usize,
    ) -> Self {
        const NONE: u32 = u32::MAX;
        let mut group_of_key = vec![NONE; key_count];
        let mut groups: Vec<Bucket> = Vec::new();
        // For now a group's span holds its last row and its size.
        for (key, &hit) in keys.clone().zip(hits) {
            if group_of_key[key] == NONE {
                group_of_key[key] = groups.len() as u32;
                groups.push(Bucket {
                    key,
                    row_count: 0,
                    span: Range {
                        start: NONE,
                        end: 0,
                    },
                });
            }
            let (group, RowId(row)) = (
                &mut groups[group_of_key[key] as usize],
                listing.hits.row(hit),
            );
            group.row_count += u32::from(group.span.start != row);
            group.span = Range {
                start: row,
                end: group.span.end + 1,
            };
        }
        let mut start = 0;
        for group in &mut groups {
            let size = std::mem::replace(&mut group.span, start..start).end;
            start += size;
        }
        let mut sorted = vec![HitId(0); hits.len()];
        for (key, &hit) in keys.zip(hits) {
            let span = &mut groups[group_of_key[key] as usize].span;
            sorted[span.end as usize] = hit;
            span.end += 1;
        }
        Self {
            hits: sorted,
            groups,
        }
    }

    pub fn hits(&self, bucket: &Bucket) -> &[HitId] {
        &self.hits[bucket.span.start as usize..bucket.span.end as usize]
    }

    /// The sort is stable, so ties stay in listing order.
    pub fn sort<Name: Ord>(&mut self, listing: &Listing, sort: Sort, name: impl Fn(usize) -> Name) {
        let first_line = |bucket: &Bucket| {
            listing
                .rows
                .line(listing.hits.row(self.hits[bucket.span.start as usize]))
        };
        match sort {
            Sort::Listing => {}
            Sort::Path => {
                let mut named = Vec::from_iter(self.groups.drain(..).map(|it| (name(it.key), it)));
                named.compact_sort_by(|(one, _), (other, _)| one.cmp(other));
                self.groups
                    .extend(named.into_iter().map(|(_, bucket)| bucket));
            }
            Sort::Line => self
                .groups
                .sort_by_number(|it| first_line(it).unwrap_or(0).into()),
            Sort::Size => self
                .groups
                .sort_by_number(|it| u64::MAX - u64::from(it.row_count)),
        }
    }
}

/// Counts rows by what the given hits, which are in listing order, do in them.
pub fn tally(listing: &Listing, hits: &[HitId]) -> Tally {
    let mut counts = [(0, None); 4];
    for &hit in hits {
        let kind = match listing.hits.access(hit) {
            Some(Access::Read) => 0,
            Some(Access::Write | Access::Modify) => 1,
            Some(Access::Address) => 2,
            _ => 3,
        };
        let (count, last_row) = &mut counts[kind];
        let row = listing.hits.row(hit);
        *count += u32::from(last_row.replace(row) != Some(row));
    }
    let [reads, writes, addresses, others] = counts.map(|(count, _)| count);
    Tally {
        reads,
        writes,
        addresses,
        others,
    }
}

pub fn row_count(listing: &Listing, hits: &[HitId]) -> u32 {
    rows_of(listing, hits).count() as u32
}

/// A comparison's gone row is counted, but not its mark, which is about no code that is left.
pub fn coverage_of(listing: &Listing, rows: impl Iterator<Item = RowId>) -> Coverage {
    let mark = |row| {
        if listing.takes_mark(row) {
            listing.marks.get(row)
        } else {
            Mark::None
        }
    };
    Coverage::of(rows.map(mark))
}
