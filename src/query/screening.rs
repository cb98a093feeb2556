//! Runs the slow part of a filter a few rows at a time, so that it can be watched and cancelled.

use super::{Filter, Sifted};
use crate::model::{HitId, Listing, Role, RowId};

/// How far one filter has come with its clauses that are about no one field.
#[derive(Default)]
pub struct Screening {
    rows_tried: usize,
    passed: Vec<HitId>,
}

impl Screening {
    /// Tries a few more rows, and says whether all are tried. The listing may grow between calls.
    pub fn step(&mut self, filter: &Filter, listing: &Listing) -> bool {
        /// In bytes of a plain scan.
        const COST_OF_A_STEP: usize = 2 << 20;
        let Listing { rows, hits, .. } = listing;
        let (first, total) = (self.rows_tried, hits.labelled_rows());
        if first < total {
            let start = rows.span(RowId(first as u32)).start;
            let goal = start + COST_OF_A_STEP / filter.text_cost().max(1);
            self.rows_tried = (rows.row_at(goal, first) + 1).min(total);
            let matches = (first as u32..self.rows_tried as u32).map(RowId);
            let matches = matches.filter(|&row| rows.role(row) == Role::Match);
            let entries = matches.flat_map(|row| hits.entries(row)).collect();
            (self.passed).extend(filter.keep(listing, entries, |field| field.is_none()));
        }
        self.rows_tried >= total
    }

    pub fn rows_tried(&self) -> usize {
        self.rows_tried
    }

    /// Does whatever is left, and gives what [`Filter::sift`] would.
    pub fn sift(&mut self, filter: &Filter, listing: &Listing) -> Sifted {
        while !self.step(filter, listing) {}
        filter.sift_by_fields(listing, self.passed.clone())
    }
}
