//! Picks the rows that a subject is worked out from, so that the work does not grow with the listing.

use crate::model::{Finder, Pattern, Role, RowId, Rows};

pub const SAMPLE_ROWS: usize = 400;
/// How many rows the first inference is tried on, in search of some that refute it.
pub const CHECKED_ROWS: usize = 20_000;
pub const MAX_SAMPLE_ROW_BYTES: usize = 2000;

pub fn missed_by(patterns: &[Pattern]) -> impl Fn(&&str) -> bool + use<> {
    let finders: Vec<_> = patterns
        .iter()
        .filter_map(|pattern| Finder::new(pattern).ok())
        .collect();
    move |text| !finders.iter().any(|finder| finder.occurs_in(text))
}

/// The text of up to `count` matches, evenly spread. A clipped row may not show its hit.
pub fn evenly_spread(rows: &Rows, count: usize) -> impl Iterator<Item = &str> {
    let stride = rows.len().div_ceil(count).max(1);
    (0..rows.len()).step_by(stride).filter_map(move |start| {
        // Each stretch is entered at another place, or a listing with a period would seem to be one row.
        let end = rows.len().min(start + stride);
        let entry = start
            + (xxhash_rust::xxh3::xxh3_64(&(start as u64).to_le_bytes()) % (end - start) as u64)
                as usize;
        let stretch = (entry..end)
            .chain(start..entry)
            .map(|row| RowId(row as u32));
        let mut texts = stretch
            .filter(|&row| rows.role(row) == Role::Match)
            .map(|row| rows.text(row));
        texts.find(|text| {
            let has_ellipsis = !text.is_ascii() && text.contains(['…', '⟪']);
            let is_clipped = has_ellipsis || text.starts_with("[Omitted long ");
            text.len() <= MAX_SAMPLE_ROW_BYTES && !is_clipped
        })
    })
}
