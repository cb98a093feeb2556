//! Any bytes give a review or an error. A review can be written back, and learns nothing from itself.
#![no_main]

use refsift::model::Listing;
use refsift::review::{self, Review};

fn written(listing: &Listing, review: &mut Review) -> Vec<u8> {
    let mut bytes = Vec::new();
    review::write_file(listing, review, &mut bytes);
    bytes
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok((mut listing, mut review)) = review::read_file(bytes) else {
        return;
    };
    assert_eq!(listing.hits.labelled_rows(), listing.rows.len());

    let file = written(&listing, &mut review);
    let (copy, mut review_of_copy) = review::read_file(&file).expect("what was written can be read");
    assert_eq!(written(&copy, &mut review_of_copy), file);

    if let Some(merge) = review.plan_merge(&listing, &mut review_of_copy, &copy) {
        review.merge(&mut listing, merge);
        for row in listing.rows.ids() {
            assert_eq!(listing.marks.get(row), copy.marks.get(row));
        }
    }
});
