//! The Functions view: each function with its span, its counts and where its hits fall.

use super::buckets::{Bucket, Buckets, coverage_of, tally};
use super::units::Units;
use crate::model::{Access, Listing};
use crate::protocol::FunctionItem;
use crate::query::rows_of;

pub fn item(listing: &Listing, units: &Units, buckets: &Buckets, bucket: &Bucket) -> FunctionItem {
    let hits = buckets.hits(bucket);
    let lines = units.lines(bucket.key);
    // The most notable access at each hundredth of the span.
    let mut strip: [Option<Option<Access>>; 101] = [None; 101];
    for &hit in hits {
        if let (Some((first, last)), Some(line)) = (lines, listing.rows.line(listing.hits.row(hit)))
        {
            let at = u64::from(line - first) * 100 / u64::from((last - first).max(1));
            let slot = &mut strip[at as usize];
            *slot = Some(
                slot.flatten()
                    .into_iter()
                    .chain(listing.hits.access(hit))
                    .min(),
            );
        }
    }
    FunctionItem {
        unit: units.describe(listing, bucket.key),
        lines,
        tally: tally(listing, hits),
        coverage: coverage_of(listing, rows_of(listing, hits)),
        ticks: (0..)
            .zip(strip)
            .filter_map(|(at, access)| Some((at, access?)))
            .collect(),
    }
}
