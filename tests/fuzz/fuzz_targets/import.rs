//! Any bytes give a sound listing or an error. The last byte may force a format.
#![no_main]

use std::io::Cursor;

use refsift::export::{self, Export};
use refsift::import::{self, Format, Options};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let forced = bytes.last().and_then(|last| last.checked_sub(0x80));
    let options = Options {
        format: forced.and_then(|index| Format::ALL.get(usize::from(index)).copied()),
        size_hint: Some(bytes.len() as u64),
    };
    let text = bytes[..bytes.len() - usize::from(options.format.is_some())].to_vec();
    if let Ok(mut listing) = import::read(Box::new(Cursor::new(text)), options) {
        let rows = &listing.rows;
        assert_eq!(rows.all_text().matches('\n').count(), rows.len());
        for (row, span) in &listing.provenance.marked {
            assert!(!rows.text(*row)[span.start as usize..span.end as usize].is_empty());
        }
        refsift::label::label_all(&mut listing);
        assert_eq!(listing.hits.labelled_rows(), listing.rows.len());
        let rows = Vec::from_iter(listing.rows.ids());
        if listing.provenance.is_prose || listing.changes.is_some() {
            for format in [export::Format::Sarif, export::Format::Jsonl, export::Format::Text] {
                Export::new(format, &listing, &rows).write_part(0, &mut Vec::new());
            }
        }
    }
});
