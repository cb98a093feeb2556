//! One listed line as hashes.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::hashing::{chain, short_hash};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    /// Of the text without its whitespace.
    #[serde(with = "postcard::fixint::le")]
    pub text: u64,
    /// One bit for each name in the text, to tell an edited line from another one.
    #[serde(with = "postcard::fixint::le")]
    pub names: u64,
    /// Of its strings, whitespace included. Zero where unknown.
    pub spacing: u32,
    /// Zero where unknown.
    pub scope: u32,
    /// Zero where unknown.
    pub number: u32,
    /// An index into the sketch's paths.
    pub file: u32,
}

impl Line {
    /// `buffer` is scratch space.
    #[inline]
    pub fn of_text(text: &str, buffer: &mut Vec<u8>) -> Self {
        let (hash, names) = if text.is_ascii() {
            hash_bytes(text.trim_ascii().as_bytes(), buffer)
        } else {
            hash_bytes(text.replace(char::is_whitespace, " ").as_bytes(), buffer)
        };
        Self {
            text: hash,
            names,
            spacing: hash_strings(text.trim_ascii_end().as_bytes()),
            ..Self::default()
        }
    }

    /// Whether they differ in nothing but whitespace outside strings.
    pub fn has_text_of(&self, other: &Line) -> bool {
        self.text == other.text
            && (self.spacing == other.spacing || self.spacing == 0 || other.spacing == 0)
    }

    pub fn scope_allows(&self, other: &Line) -> bool {
        self.scope == other.scope || self.scope == 0 || other.scope == 0
    }

    /// The share of names that two lines have in common, in percent.
    pub fn likeness(&self, other: &Line) -> u32 {
        let total = self.names.count_ones() + other.names.count_ones();
        200 * (self.names & other.names).count_ones() / total.max(1)
    }

    /// How far the line has moved in `later`.
    pub fn drift(&self, later: &Line) -> Option<i64> {
        (self.number != 0 && later.number != 0)
            .then(|| i64::from(later.number) - i64::from(self.number))
    }
}

/// Each distinct name in a text, in any case, sorted.
pub fn hash_names(text: &str) -> Vec<u64> {
    let text = text.to_ascii_lowercase();
    let names = text
        .as_bytes()
        .split(|&byte| NAME_MASKS[usize::from(byte)] == 0);
    let mut hashes: Vec<_> = names.filter(|name| !name.is_empty()).map(xxh3_64).collect();
    hashes.sort_unstable();
    hashes.dedup();
    hashes
}

/// Producers differ on whether a method's name has its class before it.
pub fn hash_scope(scope: Option<&str>) -> u32 {
    match scope.and_then(|scope| scope.rsplit([':', '.']).next()) {
        None | Some("") => 0,
        Some(name) => short_hash(name.as_bytes()),
    }
}

/// All ones for a byte of a name, else zero.
const NAME_MASKS: [u32; 256] = {
    let mut masks = [0; 256];
    let mut byte = 0;
    while byte < masks.len() {
        if (byte as u8).is_ascii_alphanumeric() || byte == b'_' as usize || byte >= 0x80 {
            masks[byte] = u32::MAX;
        }
        byte += 1;
    }
    masks
};

/// A lone line does not show whether `'` is an apostrophe, so a quote left open runs to its end.
#[inline]
fn hash_strings(mut text: &[u8]) -> u32 {
    let mut hash = 0;
    while let Some(start) = memchr::memchr3(b'"', b'\'', b'`', text) {
        let mut end = start + 1;
        while end < text.len() && text[end] != text[start] {
            end += 1 + usize::from(text[end] == b'\\');
        }
        let end = text.len().min(end + 1);
        hash = chain(hash, xxh3_64(&text[start..end]));
        text = &text[end..];
    }
    hash as u32 | 1
}

/// One pass with no branch, since where a name or a blank starts cannot be predicted.
fn hash_bytes(text: &[u8], squeezed: &mut Vec<u8>) -> (u64, u64) {
    const SPREAD: u32 = 0x9e37_79b1;
    let bit = |name: u32| u64::from(name != 0) << (name.wrapping_mul(SPREAD) >> 26);
    if squeezed.len() < text.len() {
        squeezed.resize(text.len(), 0);
    }
    let (mut length, mut name, mut names) = (0, 0u32, 0);
    for &byte in text {
        squeezed[length] = byte;
        length += usize::from(byte > b' ');
        let in_name = NAME_MASKS[usize::from(byte)];
        names |= bit(name & !in_name);
        name = (name.rotate_left(5) ^ u32::from(byte)) & in_name;
    }
    (xxh3_64(&squeezed[..length]), names | bit(name))
}
