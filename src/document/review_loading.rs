//! Reads a review file, a step at a time.

use std::io::Read;

use super::reviewed::Document;
use crate::import::{self, Decoded, ImportError};
use crate::review::FileReader;

/// A few milliseconds of parsing.
const BYTES_IN_A_STEP: u64 = 512 << 10;

pub struct ReviewLoader {
    text: Decoded,
    reader: FileReader,
    has_ended: bool,
}

impl ReviewLoader {
    pub fn new(reader: Box<dyn Read>) -> Self {
        Self {
            text: import::decoded(reader),
            reader: FileReader::default(),
            has_ended: false,
        }
    }

    /// The error is a message for the user.
    pub fn step(&mut self) -> Result<Option<Document>, String> {
        if !self.has_ended {
            let mut piece = Vec::new();
            let read = (&mut self.text)
                .take(BYTES_IN_A_STEP)
                .read_to_end(&mut piece);
            let length = read.map_err(|error| ImportError::from(error).to_string())?;
            self.has_ended = (length as u64) < BYTES_IN_A_STEP;
            self.reader.feed(&piece, self.has_ended);
            return Ok(None);
        }
        if !self.reader.step_sketch() {
            return Ok(None);
        }
        let read = std::mem::take(&mut self.reader).finish();
        let (listing, review) = read.map_err(|error| error.to_string())?;
        let mut document = Document::new(listing);
        document.review = review;
        Ok(Some(document))
    }

    /// Of the raw input, before any decompression.
    pub fn bytes_read(&self) -> u64 {
        self.text.bytes_read()
    }

    /// The memory that the next steps will take at once.
    pub fn bytes_needed(&self) -> u64 {
        if self.has_ended {
            self.reader.bytes_to_sketch()
        } else {
            0
        }
    }
}

impl Document {
    /// Does all that a [`ReviewLoader`] does.
    pub fn read_review_file(reader: Box<dyn Read>) -> Result<Self, String> {
        let mut loader = ReviewLoader::new(reader);
        loop {
            if let Some(document) = loader.step()? {
                return Ok(document);
            }
        }
    }
}
