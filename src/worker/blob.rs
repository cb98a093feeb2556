//! Reads a browser's file as if it were on disk, which only a worker may do.

use std::io::{self, Read, Seek, SeekFrom};

use js_sys::{ArrayBuffer, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, DomException, FileReaderSync};

use crate::document::Input;
use crate::tree::ReadSeek;

/// Each read is a round trip to the browser's own process, so reads that follow on grow.
const FIRST_READ_BYTES: u64 = 256 << 10;
const LARGEST_READ_BYTES: u64 = 8 << 20;

#[derive(Clone)]
pub enum File {
    Blob(Blob),
    /// The page has read it, since this worker cannot.
    Bytes(Uint8Array),
}

impl File {
    /// `None` for what is no file.
    pub fn from_page(sent: JsValue) -> Option<Self> {
        match sent.dyn_into() {
            Ok(blob) => Some(Self::Blob(blob)),
            Err(other) => Some(Self::Bytes(Uint8Array::new(
                other.dyn_ref::<ArrayBuffer>()?,
            ))),
        }
    }

    pub fn blob(&self) -> Option<&Blob> {
        match self {
            Self::Blob(blob) => Some(blob),
            Self::Bytes(_) => None,
        }
    }
}

impl Input for File {
    fn reader(&self) -> Box<dyn ReadSeek> {
        let held = match self {
            Self::Blob(_) => Uint8Array::new_with_length(0),
            Self::Bytes(bytes) => bytes.clone(),
        };
        Box::new(Reader {
            blob: self.blob().cloned(),
            size: self.size(),
            position: 0,
            held_range: 0..u64::from(held.length()),
            held,
        })
    }

    fn size(&self) -> u64 {
        match self {
            Self::Blob(blob) => blob.size() as u64,
            Self::Bytes(bytes) => u64::from(bytes.length()),
        }
    }
}

struct Reader {
    /// `None` if all of it is held.
    blob: Option<Blob>,
    size: u64,
    position: u64,
    /// The bytes last fetched. They stay outside wasm memory, which never shrinks.
    held: Uint8Array,
    held_range: std::ops::Range<u64>,
}

impl Reader {
    fn fetch(&mut self) -> Result<(), JsValue> {
        let follows_on = self.position == self.held_range.end;
        let length = if follows_on {
            (self.held_range.end - self.held_range.start) * 2
        } else {
            0
        };
        let end = self
            .size
            .min(self.position + length.clamp(FIRST_READ_BYTES, LARGEST_READ_BYTES));
        let slice = (self.blob.as_ref().ok_or(JsValue::NULL)?)
            .slice_with_f64_and_f64(self.position as f64, end as f64)?;
        self.held = Uint8Array::new(&FileReaderSync::new()?.read_as_array_buffer(&slice)?.into());
        self.held_range = self.position..self.position + u64::from(self.held.length());
        Ok(())
    }
}

impl Drop for Reader {
    /// What was fetched is garbage now, but an idle worker never collects it. A large buffer that is
    /// never touched takes no memory, and makes the browser collect.
    fn drop(&mut self) {
        const PROMPT_BYTES: u32 = 64 << 20;
        if self.held_range.end > LARGEST_READ_BYTES {
            self.held = Uint8Array::new_with_length(0);
            (0..2).for_each(|_| drop(Uint8Array::new_with_length(PROMPT_BYTES)));
        }
    }
}

fn explain(error: JsValue) -> io::Error {
    io::Error::other(match error.dyn_ref::<DomException>() {
        Some(error) if ["NotReadableError", "NotFoundError"].contains(&error.name().as_str()) => {
            "it has changed or moved since it was picked. Open it again.".to_owned()
        }
        Some(error) => error.message(),
        None => "the browser gave no reason.".to_owned(),
    })
}

impl Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.position >= self.size {
            return Ok(0);
        }
        if !self.held_range.contains(&self.position) {
            self.fetch().map_err(explain)?;
        }
        let start = (self.position - self.held_range.start) as u32;
        let length = buffer
            .len()
            .min((self.held_range.end - self.position) as usize);
        self.held
            .subarray(start, start + length as u32)
            .copy_to(&mut buffer[..length]);
        self.position += length as u64;
        Ok(length)
    }
}

impl Seek for Reader {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.size.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}
