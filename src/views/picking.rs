//! Works out what a click on each value of a facet leaves.

use std::ops::AddAssign;

use crate::model::{HitId, Listing};
use crate::protocol::FacetValue;
use crate::query::edit::Choice;
use crate::query::{Column, Field, Offer, rows_of};

/// The rows that have one value, or that are in one folder.
#[derive(Clone, Copy, Default)]
pub struct Counts {
    /// Were nothing picked in the facet.
    pub unpicked: u32,
    /// Of those, the rows that the facet's exclusions leave.
    pub reachable: u32,
    /// Of those, the rows with a hit of this value that no included value covers.
    uncovered: u32,
    /// Of those, the rows that are not shown for another hit either.
    unshown: u32,
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.unpicked += other.unpicked;
        self.reachable += other.reachable;
        self.uncovered += other.uncovered;
        self.unshown += other.unshown;
    }
}

pub struct Picking {
    field: Field,
    /// For each key of the column.
    pub counts: Vec<Counts>,
    /// How many rows the included values leave, if there are any such values.
    shown: Option<u32>,
}

impl Picking {
    pub fn new(listing: &Listing, field: Field, column: &Column, offer: &Offer) -> Self {
        let unpicked = column.count_rows(&offer.unpicked);
        let all = |count| Counts {
            unpicked: count,
            reachable: count,
            ..Counts::default()
        };
        let mut counts: Vec<_> = unpicked.into_iter().map(all).collect();
        let mut fill = |hits: &[HitId], slot: fn(&mut Counts) -> &mut u32| {
            for (counts, count) in counts.iter_mut().zip(column.count_rows(hits)) {
                *slot(counts) = count;
            }
        };
        if let Some(reachable) = &offer.reachable {
            fill(reachable, |counts| &mut counts.reachable);
        }
        let shown = offer.included.as_ref().map(|included| {
            let mut others = (offer.reachable.as_deref().unwrap_or(&offer.unpicked)).to_vec();
            let mut covered = included.iter().peekable();
            others.retain(|hit| covered.next_if_eq(&hit).is_none());
            fill(&others, |counts| &mut counts.uncovered);
            let mut is_shown = vec![false; listing.rows.len()];
            let shown = rows_of(listing, included).map(|row| is_shown[row.index()] = true);
            let shown = shown.count() as u32;
            others.retain(|&hit| !is_shown[listing.hits.row(hit).index()]);
            fill(&others, |counts| &mut counts.unshown);
            shown
        });
        Self {
            field,
            counts,
            shown,
        }
    }

    pub fn value(&self, name: &str, term: String, choice: Choice, counts: Counts) -> FacetValue {
        let together = self.shown.map(|shown| shown + counts.unshown);
        // A file in a picked folder, or the folder around picked files, is no alternative to them.
        let is_inside = counts.uncovered == 0;
        let is_around = self.field == Field::Path && together == Some(counts.reachable);
        let (count, added) = match (choice, together) {
            (Choice::Excluded, _) => (counts.unpicked, None),
            (Choice::Free, Some(together)) if !is_inside && !is_around => {
                (together, Some(counts.unshown))
            }
            _ => (counts.reachable, None),
        };
        FacetValue {
            name: name.to_owned(),
            term,
            count,
            added,
            choice,
            depth: 0,
            folder: None,
        }
    }
}
