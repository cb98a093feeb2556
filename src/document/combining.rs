//! Puts several listings end to end.

use crate::model::{Listing, RowId, check_limits};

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

/// Takes each listing with its title. The error is a message for the user.
pub fn together(listings: Vec<(String, &Listing)>) -> Result<(Listing, Vec<Part>), String> {
    let total = |size: fn(&Listing) -> usize| -> u64 {
        listings
            .iter()
            .map(|(_, listing)| size(listing) as u64)
            .sum()
    };
    let rows = total(|listing| listing.rows.len());
    let bytes = total(|listing| listing.rows.all_text().len());
    if check_limits(rows, bytes).is_err() {
        let problem = "Together these listings pass the limit of 1 GiB or 20 million rows.";
        return Err(format!("{problem} Show fewer at once."));
    }
    let mut whole = Listing::default();
    whole.rows.reserve(rows as usize, bytes as usize);
    let hits = total(|listing| listing.hits.entry_count());
    whole.hits.reserve(rows as usize, hits as usize);
    let mut parts = Vec::new();
    for (title, listing) in listings {
        whole.part_starts.push(RowId(whole.rows.len() as u32));
        whole.rows.end_hunk();
        parts.push(Part { title });
        for row in listing.rows.ids() {
            whole.copy_row(listing, row);
        }
    }
    Ok((whole, parts))
}
