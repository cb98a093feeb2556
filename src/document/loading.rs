//! Reads a listing and labels its rows, a step at a time.

use std::io::Read;

use crate::crew::Crew;
use crate::import::{Format, ImportError, Importer, Options, Step};
use crate::label::{Arrival, Labeller};
use crate::model::{Listing, MAX_HITS};

pub struct Loader {
    /// Gone once it has given all its rows.
    importer: Option<Importer>,
    labeller: Labeller,
    format: Option<Format>,
    bytes_read: u64,
}

impl Loader {
    pub fn new(reader: Box<dyn Read>, options: Options) -> Self {
        Self {
            importer: Some(Importer::new(reader, options)),
            labeller: Labeller::default(),
            format: None,
            bytes_read: 0,
        }
    }

    /// Works for a few milliseconds, and says whether the listing is complete. Pass the same one
    /// each time. Its subject may change along the way, and its labels then start over.
    pub fn step(&mut self, listing: &mut Listing, crew: &mut Crew) -> Result<bool, ImportError> {
        let is_behind = !self.labeller.step(listing, self.arrival(), crew);
        if let Some(importer) = self.importer.as_mut().filter(|_| !is_behind) {
            // Where the importer cannot tell the size, a doubling of this much could fail, and fatally.
            if listing.rows.all_text().len() > 128 << 20 {
                listing.rows.try_reserve(1 << 16, 4 << 20)?;
            }
            let step = importer.step(listing)?;
            self.bytes_read = importer.bytes_read();
            self.format = importer.format();
            if step == Step::Done {
                self.importer = None;
            }
            self.labeller.step(listing, self.arrival(), crew);
        }
        if listing.hits.entry_count() > MAX_HITS {
            return Err(ImportError::TooManyHits);
        }
        Ok(self.importer.is_none() && listing.hits.labelled_rows() == listing.rows.len())
    }

    fn arrival(&self) -> Arrival {
        self.importer
            .as_ref()
            .map_or(Arrival::Complete, |_| Arrival::Ongoing)
    }

    /// Known once the head of the input has been read.
    pub fn format(&self) -> Option<Format> {
        self.format
    }

    pub fn bytes_read(&self) -> u64 {
        self.bytes_read
    }
}
