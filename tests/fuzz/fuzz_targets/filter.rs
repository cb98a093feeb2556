//! Any text parses and filters, or gives an error that points into it.
#![no_main]

use refsift::import::{self, Options};
use refsift::model::Listing;
use refsift::query::{self, Dialect, Filter, QueryError};

thread_local! {
    static LISTING: Listing = {
        let page = &include_bytes!("../../fixtures/formats/og-lines-new.html")[..];
        let mut listing = import::read(Box::new(page), Options::default()).unwrap();
        refsift::label::label_all(&mut listing);
        listing
    };
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let check = |error: QueryError| assert!(text.get(error.span).is_some());
    for dialect in [Dialect::Filter, Dialect::Search] {
        query::parse(text, dialect).map_or_else(check, drop);
    }
    match Filter::new(text) {
        Ok(filter) => LISTING.with(|listing| {
            for row in filter.select(listing).rows {
                let text = listing.rows.text(row);
                assert!(filter.highlights(text).all(|span| text.get(span).is_some()));
            }
        }),
        Err(error) => check(error),
    }
});
