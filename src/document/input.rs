//! A file that a user gave, and what kind of thing it holds.

use std::io::{Cursor, Read};
use std::rc::Rc;

use crate::import::{self, ImportError};
use crate::review;
use crate::tree::{ArchiveKind, LoadError, ReadSeek};

/// A file that can be read from its start any number of times.
pub trait Input {
    fn reader(&self) -> Box<dyn ReadSeek>;
    fn size(&self) -> u64;
}

impl Input for Rc<[u8]> {
    fn reader(&self) -> Box<dyn ReadSeek> {
        Box::new(Cursor::new(self.clone()))
    }

    fn size(&self) -> u64 {
        self.len() as u64
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Archive,
    Review,
    Listing,
}

impl Content {
    /// Takes the start of a file to judge it by, and hands that back.
    pub fn of(reader: &mut dyn Read) -> Result<(Self, Vec<u8>), LoadError> {
        const DECODED_HEAD_BYTES: u64 = 512;
        let (mut head, mut text) = (Vec::new(), Vec::new());
        reader
            .take(ArchiveKind::HEAD_BYTES as u64)
            .read_to_end(&mut head)
            .map_err(|error| LoadError::Unreadable(ImportError::from(error).to_string()))?;
        if ArchiveKind::of(&head)?.is_some() {
            return Ok((Self::Archive, head));
        }
        // The head may end in the middle of anything. Real faults show when all of it is read.
        let _ = import::decoded(Box::new(Cursor::new(head.clone())))
            .take(DECODED_HEAD_BYTES)
            .read_to_end(&mut text);
        Ok((
            if review::is_review_file(&text) {
                Self::Review
            } else {
                Self::Listing
            },
            head,
        ))
    }
}
