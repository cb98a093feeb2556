//! Decides whether bytes are text, and decodes them.
//!
//! As for ripgrep, a file is binary if it holds a zero byte and no UTF-16 byte order mark.

use std::borrow::Cow;
use std::io::{self, Read};

use super::error::LoadError;
use crate::unicode::Encoding;

/// A binary file gives itself away within this, before its whole size is allocated.
pub(super) const CHUNK_BYTES: u64 = 256 << 10;

pub(super) struct Decoded<T = String> {
    pub text: T,
    /// Invalid bytes were replaced.
    pub is_lossy: bool,
}

pub(super) fn decode(bytes: &[u8]) -> Option<Decoded<Cow<'_, str>>> {
    // One search serves both questions, for the many files that have neither.
    let is_plain = memchr::memchr2(0, b'\r', bytes).is_none();
    if !is_plain && !is_utf16(bytes) && has_zero(bytes) {
        return None;
    }
    let (encoding, after_mark) = Encoding::of(bytes);
    let (mut text, is_lossy) = encoding.decode(after_mark);
    if is_lossy
        && encoding == Encoding::Utf8
        && let Some(masked) = without_double_bytes(bytes)
    {
        text = masked.into();
    }
    if !is_plain && ends_lines_with_returns(&text) {
        text = text.replace("\r\n", "\n").replace('\r', "\n").into();
    }
    (encoding == Encoding::Utf8 || !has_zero(text.as_bytes())).then_some(Decoded { text, is_lossy })
}

/// Like [`decode`], but text that is valid already keeps its allocation.
pub(super) fn decode_owned(bytes: Vec<u8>) -> Option<Decoded> {
    let Decoded { text, is_lossy } = decode(&bytes)?;
    let text = match text {
        // SAFETY: `text` is a `str` borrowed from `bytes`, and as long as all of them.
        Cow::Borrowed(text) if text.len() == bytes.len() => unsafe {
            String::from_utf8_unchecked(bytes)
        },
        text => text.into_owned(),
    };
    Some(Decoded { text, is_lossy })
}

/// Whether most lines end with a lone carriage return, as on the classic Mac OS.
fn ends_lines_with_returns(text: &str) -> bool {
    let bytes = text.as_bytes();
    let returns = memchr::memchr_iter(b'\r', bytes)
        .filter(|&at| !matches!(bytes.get(at + 1), Some(b'\n' | b'\r')));
    returns.count() > memchr::memchr_iter(b'\n', bytes).count()
}

/// A text in Shift-JIS, GBK or Big5, with each character outside ASCII replaced. The second byte of
/// one may be that of `\`, which would otherwise escape the quote that ends a string.
fn without_double_bytes(bytes: &[u8]) -> Option<String> {
    let (valid, invalid) = bytes.utf8_chunks().fold((0, 0), |(valid, invalid), chunk| {
        let beyond_ascii = chunk.valid().bytes().filter(|byte| !byte.is_ascii());
        (
            valid + beyond_ascii.count(),
            invalid + chunk.invalid().len(),
        )
    });
    // UTF-8 with a few faults is not such a text.
    if valid > invalid * 3 {
        return None;
    }
    let read = |has_single_kana: bool| {
        // In Latin-1 too a letter may follow an accented one, but such pairs prove nothing.
        let (mut text, mut rest, mut is_proven) = (String::new(), bytes, false);
        while let [first, after @ ..] = rest {
            rest = match (first, after) {
                (..=0x7F, _) => after,
                (0xA1..=0xDF, _) if has_single_kana => after,
                (0x81..=0xFE, [second @ (0x40..=0x7E | 0x80..=0xFE), after @ ..]) => {
                    is_proven |= *first < 0xC0 || !second.is_ascii();
                    after
                }
                _ => return None,
            };
            text.push(if first.is_ascii() {
                char::from(*first)
            } else {
                char::REPLACEMENT_CHARACTER
            });
        }
        is_proven.then_some(text)
    };
    read(false).or_else(|| read(true))
}

fn is_utf16(bytes: &[u8]) -> bool {
    Encoding::of(bytes).0 != Encoding::Utf8
}

fn has_zero(bytes: &[u8]) -> bool {
    memchr::memchr(0, bytes).is_some()
}

pub(super) enum Chunk {
    More,
    Last,
    Binary,
}

pub(super) enum IntakeError {
    Io(io::Error),
    Refused(LoadError),
}

/// Appends the next chunk of a file of `size` bytes, of which the tree has `room` for so many.
pub(super) fn read_chunk(
    file: &mut dyn Read,
    bytes: &mut Vec<u8>,
    size: u64,
    room: u64,
) -> Result<Chunk, IntakeError> {
    let start = bytes.len();
    let left = size - start as u64;
    let count = left.min(CHUNK_BYTES);
    if start > 0 && size > room {
        return Err(IntakeError::Refused(LoadError::TooMuchText));
    }
    let wanted = if start == 0 { count } else { left };
    if bytes.try_reserve_exact(wanted as usize).is_err() {
        return Err(IntakeError::Refused(LoadError::OutOfMemory));
    }
    bytes.resize(start + count as usize, 0);
    file.read_exact(&mut bytes[start..])
        .map_err(IntakeError::Io)?;
    Ok(if count == left {
        Chunk::Last
    } else if !is_utf16(bytes) && has_zero(&bytes[start..]) {
        Chunk::Binary
    } else {
        Chunk::More
    })
}

/// Reads a whole file, or as much of it as shows [`decode`] that it is binary.
pub(super) fn read_all(
    file: &mut dyn Read,
    bytes: &mut Vec<u8>,
    size: u64,
    room: u64,
) -> Result<(), IntakeError> {
    bytes.clear();
    while let Chunk::More = read_chunk(file, bytes, size, room)? {}
    Ok(())
}
