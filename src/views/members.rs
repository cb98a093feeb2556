//! The Members view: a matrix of member path against function.

use std::ops::Range;

use super::buckets::{Buckets, tally};
use super::one_way::OneWay;
use super::units::Units;
use crate::model::{HitId, Listing, NameId};
use crate::protocol::{MatrixHead, MemberItem, Sort};
use crate::query::edit::term;
use crate::query::{Column, Field};

pub struct Matrix {
    members: Buckets,
    /// The unit of each column.
    columns: Vec<usize>,
    /// The column of each unit.
    column_of: Vec<u32>,
}

impl Matrix {
    pub fn new(listing: &Listing, units: &Units, hits: &[HitId], sort: Sort) -> Self {
        let column = Column::new(listing, Field::Member);
        let keys = column.keys(hits);
        let mut members = Buckets::new(
            listing,
            hits,
            keys.iter().map(|key| key.index()),
            column.names().id_count(),
        );
        members.sort(listing, sort, |key| column.name(NameId(key as u32)));
        let columns: Vec<_> = units
            .buckets(listing, hits, sort)
            .groups
            .iter()
            .map(|unit| unit.key)
            .collect();
        let mut column_of = vec![0; units.count()];
        for (column, &unit) in (0..).zip(&columns) {
            column_of[unit] = column;
        }
        Self {
            members,
            columns,
            column_of,
        }
    }

    pub fn len(&self) -> u32 {
        self.members.groups.len() as u32
    }

    /// The columns wanted, moved left as far as is needed for them to exist.
    pub fn clamp(&self, wanted: Range<u32>) -> Range<u32> {
        let total = self.columns.len() as u32;
        let width = (wanted.len() as u32).min(total);
        let first = wanted.start.min(total - width);
        first..first + width
    }

    pub fn head(&self, listing: &Listing, units: &Units, columns: Range<u32>) -> MatrixHead {
        MatrixHead {
            total: self.columns.len() as u32,
            first: columns.start,
            columns: columns
                .map(|column| units.describe(listing, self.columns[column as usize]))
                .collect(),
        }
    }

    pub fn item(
        &self,
        listing: &Listing,
        units: &Units,
        one_way: &OneWay,
        index: u32,
        columns: Range<u32>,
    ) -> MemberItem {
        let bucket = &self.members.groups[index as usize];
        let hits = self.members.hits(bucket);
        let mut cells = vec![Vec::new(); columns.len()];
        for &hit in hits {
            let column = self.column_of[units.of_hit(listing, hit)];
            if columns.contains(&column) {
                cells[(column - columns.start) as usize].push(hit);
            }
        }
        let name = listing
            .hits
            .labels
            .member
            .names()
            .get(NameId(bucket.key as u32))
            .unwrap_or_default();
        MemberItem {
            name: name.to_owned(),
            terms: term(Field::Member, name),
            tally: tally(listing, hits),
            only: one_way.access_of(bucket.key),
            cells: cells.iter().map(|hits| tally(listing, hits)).collect(),
        }
    }
}
