//! Packs a small file, usually a review file, into text for a link's fragment: zlib, then base64url.
//!
//! Both directions have the same limits, so a link that can be made can be opened.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::Compression;
use flate2::bufread::{ZlibDecoder, ZlibEncoder};

/// Mail and chat programs cut longer links.
pub const MAX_PAYLOAD_CHARACTERS: usize = 32_000;
pub const MAX_CONTENT_BYTES: usize = 2 << 20;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ShareError {
    #[error("This listing is too large for a link. Send it as a review file instead.")]
    TooLarge,
    #[error(
        "The listing in this link is cut short or damaged. Ask for the whole link, or for a review file."
    )]
    Damaged,
}

pub fn pack(content: &[u8]) -> Result<String, ShareError> {
    if content.len() > MAX_CONTENT_BYTES {
        return Err(ShareError::TooLarge);
    }
    let packed = read_limited(&mut ZlibEncoder::new(content, Compression::best()))?;
    Some(URL_SAFE_NO_PAD.encode(packed))
        .filter(|payload| payload.len() <= MAX_PAYLOAD_CHARACTERS)
        .ok_or(ShareError::TooLarge)
}

pub fn unpack(payload: &str) -> Result<Vec<u8>, ShareError> {
    // Mail and chat take the punctuation after a link for a part of it.
    let payload =
        payload.trim_end_matches(|it: char| !it.is_ascii_alphanumeric() && !"-_".contains(it));
    if payload.len() > MAX_PAYLOAD_CHARACTERS {
        return Err(ShareError::TooLarge);
    }
    let packed = URL_SAFE_NO_PAD
        .decode(payload)
        .map_err(|_| ShareError::Damaged)?;
    let mut decoder = ZlibDecoder::new(&packed[..]);
    let content = read_limited(&mut decoder)?;
    if content.is_empty() {
        return Err(ShareError::Damaged);
    }
    Ok(content)
}

fn read_limited(reader: &mut dyn Read) -> Result<Vec<u8>, ShareError> {
    let mut bytes = Vec::new();
    let mut limited = reader.take(MAX_CONTENT_BYTES as u64 + 1);
    match limited.read_to_end(&mut bytes) {
        Ok(..=MAX_CONTENT_BYTES) => Ok(bytes),
        Ok(_) => Err(ShareError::TooLarge),
        Err(_) => Err(ShareError::Damaged),
    }
}
