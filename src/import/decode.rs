//! Turns bytes into text: gzip, a byte-order mark and UTF-16 are undone, bad bytes replaced.
//!
//! Invariant: what comes out is UTF-8, and ends in an error once it passes the limit on text.

use std::cell::Cell;
use std::io::{self, BufRead, Cursor, ErrorKind, Read};
use std::rc::Rc;

use super::error::ImportError;
use crate::compression::{Compression, Trailer};
use crate::model::MAX_TEXT_BYTES;
use crate::unicode::Encoding;

const CHUNK_BYTES: usize = 64 << 10;

/// Reads `reader` as UTF-8 text. Its errors convert to [`ImportError`] with their cause intact.
pub fn decoded(reader: Box<dyn Read>) -> Decoded {
    let log = Rc::<DecodingLog>::default();
    Decoded {
        source: Box::new(CountingReader {
            reader,
            log: log.clone(),
        }),
        is_gzip: None,
        encoding: None,
        bytes: Vec::new(),
        unfinished: 0,
        text: String::new(),
        consumed: 0,
        total: 0,
        has_ended: false,
        log,
    }
}

/// What decoding has met so far, to be watched while a parser owns the text.
#[derive(Default)]
pub(super) struct DecodingLog {
    pub bytes_read: Cell<u64>,
    /// The name of the encoding in which some bytes were not valid.
    pub invalid_in: Cell<Option<&'static str>>,
}

struct CountingReader {
    reader: Box<dyn Read>,
    log: Rc<DecodingLog>,
}

impl Read for CountingReader {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let count = self.reader.read(into)?;
        self.log.bytes_read.update(|read| read + count as u64);
        Ok(count)
    }
}

pub struct Decoded {
    source: Box<dyn Read>,
    /// Whether the source is gzip, which is unknown until the first read.
    is_gzip: Option<bool>,
    /// Unknown until then, too.
    encoding: Option<Encoding>,
    bytes: Vec<u8>,
    /// How many of `bytes` are left over from the last chunk, which ended inside a character.
    unfinished: usize,
    text: String,
    consumed: usize,
    total: usize,
    has_ended: bool,
    pub(super) log: Rc<DecodingLog>,
}

impl Decoded {
    /// The text that has been decoded and not consumed.
    pub(super) fn buffered(&self) -> &str {
        &self.text[self.consumed..]
    }

    /// How much of the raw input has been read, before any decompression.
    pub fn bytes_read(&self) -> u64 {
        self.log.bytes_read.get()
    }

    pub(super) fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// The least text that an input of `size` bytes can hold, once its start has been read.
    pub(super) fn least_text_in(&self, size: u64) -> u64 {
        match self.is_gzip {
            Some(false) if self.encoding == Some(Encoding::Utf8) => size.saturating_sub(3),
            Some(false) => size.saturating_sub(2) / 2,
            _ => 0,
        }
    }

    /// Decodes one more chunk onto the end of the buffered text.
    pub(super) fn extend(&mut self) -> Result<(), ImportError> {
        if self.has_ended {
            return Ok(());
        }
        let count = self.read_chunk()?;
        self.has_ended = count < CHUNK_BYTES;
        // A reader of bytes may have stopped inside a character.
        let done = self.text.floor_char_boundary(self.consumed);
        self.text.drain(..done);
        self.consumed -= done;

        let chunk = &self.bytes[..count];
        let (encoding, chunk) = (self.encoding).map_or(Encoding::of(chunk), |known| (known, chunk));
        self.encoding = Some(encoding);
        self.unfinished = match self.has_ended {
            true => 0,
            false => encoding.unfinished(chunk),
        };
        let (text, is_lossy) = encoding.decode(&chunk[..chunk.len() - self.unfinished]);
        self.text.push_str(&text);
        self.total += text.len();
        self.bytes.copy_within(count - self.unfinished..count, 0);
        if is_lossy {
            self.log.invalid_in.set(Some(encoding.name()));
        }
        if self.total > MAX_TEXT_BYTES {
            return Err(ImportError::TooMuchText);
        }
        Ok(())
    }

    fn read_chunk(&mut self) -> Result<usize, ImportError> {
        if self.is_gzip.is_none() {
            self.look_for_gzip()?;
        }
        self.bytes.resize(CHUNK_BYTES, 0);
        let mut count = self.unfinished;
        while count < CHUNK_BYTES {
            match self.source.read(&mut self.bytes[count..]) {
                Ok(0) => break,
                Ok(more) => count += more,
                Err(error) => match error.kind() {
                    ErrorKind::Interrupted => {}
                    ErrorKind::InvalidInput | ErrorKind::InvalidData | ErrorKind::UnexpectedEof
                        if self.is_gzip == Some(true) =>
                    {
                        return Err(ImportError::Gzip(error.to_string()));
                    }
                    _ => return Err(error.into()),
                },
            }
        }
        Ok(count)
    }

    fn look_for_gzip(&mut self) -> io::Result<()> {
        let mut start = Vec::new();
        (&mut self.source).take(2).read_to_end(&mut start)?;
        let is_gzip = Compression::of(&start) == Some(Compression::Gzip);
        let rest = std::mem::replace(&mut self.source, Box::new(io::empty()));
        self.source = Box::new(Cursor::new(start).chain(rest));
        if is_gzip {
            let packed = std::mem::replace(&mut self.source, Box::new(io::empty()));
            self.source = Compression::Gzip.undo(packed, Trailer::Zeros);
        }
        self.is_gzip = Some(is_gzip);
        Ok(())
    }
}

impl BufRead for Decoded {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.consumed == self.text.len() && !self.has_ended {
            self.extend().map_err(io::Error::other)?;
        }
        Ok(&self.text.as_bytes()[self.consumed..])
    }

    fn consume(&mut self, count: usize) {
        self.consumed += count;
    }
}

impl Read for Decoded {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(into)?;
        self.consume(count);
        Ok(count)
    }
}
