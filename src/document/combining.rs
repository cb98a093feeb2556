//! Puts several listings end to end.

use crate::model::{Change, Listing, MAX_HITS, RowId, check_limits};

/// One of several listings that are shown as one.
pub struct Part {
    /// What it is about, and then its extent: `ep · 41 lines`.
    pub title: String,
}

impl Part {
    pub fn name(&self) -> String {
        let name = self.title.split(" · ").next();
        name.unwrap_or_default().to_owned()
    }
}

/// Copies the rows, a step at a time.
pub struct Joiner {
    whole: Listing,
    /// The listing that is being copied, and its next row.
    at: (usize, usize),
}

impl Joiner {
    /// The error is a message for the user.
    pub fn new(listings: &[&Listing]) -> Result<Self, String> {
        let total = |size: fn(&Listing) -> usize| -> u64 {
            listings.iter().map(|listing| size(listing) as u64).sum()
        };
        let rows = total(|listing| listing.rows.len());
        let bytes = total(|listing| listing.rows.text_bytes() as usize);
        let hits = total(|listing| listing.hits.entry_count());
        if check_limits(rows, bytes).is_err() || hits > MAX_HITS as u64 {
            let problem = "Together these listings pass the limit of 1 GiB, 20 million rows or 40 million hits.";
            return Err(format!("{problem} Show fewer at once."));
        }
        let mut whole = Listing::default();
        (whole.rows.try_reserve(rows as usize, bytes as usize))
            .and_then(|()| whole.hits.try_reserve(rows as usize, hits as usize))
            .map_err(|error| error.to_string())?;
        whole.changes = listings
            .iter()
            .any(|it| it.changes.is_some())
            .then(Default::default);
        Ok(Self { whole, at: (0, 0) })
    }

    /// Works for a few milliseconds. Pass the same listings each time.
    pub fn step(&mut self, listings: &[&Listing]) -> Option<Listing> {
        const ROWS_IN_A_STEP: usize = 16_384;
        let (whole, (index, first)) = (&mut self.whole, self.at);
        let Some(listing) = listings.get(index) else {
            return Some(std::mem::take(whole));
        };
        if first == 0 {
            whole.part_starts.push(RowId(whole.rows.len() as u32));
            whole.rows.end_hunk();
        }
        let end = listing.rows.len().min(first + ROWS_IN_A_STEP);
        for row in (first as u32..end as u32).map(RowId) {
            whole.copy_row(listing, row);
            if let Some(changes) = &mut whole.changes {
                changes
                    .kinds
                    .push(listing.change(row).unwrap_or(Change::Same));
            }
        }
        self.at = if end < listing.rows.len() {
            (index, end)
        } else {
            (index + 1, 0)
        };
        None
    }

    pub fn rows_done(&self) -> usize {
        self.whole.rows.len()
    }
}
