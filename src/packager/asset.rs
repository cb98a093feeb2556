//! A file that the page loads, either from the site or from inside the single file.
//!
//! Invariant: an asset's URL holds a hash of its bytes, and the browser checks them against it, so
//! files of two deployments cannot mix.

use anyhow::{Context, Result};
use base64::prelude::*;
use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use std::{fs, io, io::Write, path::Path};

const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

pub struct Asset {
    path: String,
    pub url: String,
    pub bytes: Vec<u8>,
    integrity: String,
}

impl Asset {
    /// An asset whose file name holds the hash.
    pub fn hashed(stem: &str, extension: &str, bytes: Vec<u8>) -> Self {
        let path = format!("{stem}-{}.{extension}", short_hash(&bytes));
        Self::new(path.clone(), path, bytes)
    }

    /// An asset that people know by its file name, which leaves the hash to the query.
    pub fn named(path: &str, bytes: Vec<u8>) -> Self {
        let escaped = utf8_percent_encode(path, ESCAPED_IN_PATHS);
        let url = format!("{escaped}?v={}", short_hash(&bytes));
        Self::new(path.to_owned(), url, bytes)
    }

    fn new(path: String, url: String, bytes: Vec<u8>) -> Self {
        // Some servers send `.gz` with `Content-Encoding: gzip`, and the browser then checks and
        // gives the page what it has unpacked. Either hash of a list may match.
        let hashes = [Some(integrity(&bytes)), unpacked_integrity(&bytes)];
        let integrity = Vec::from_iter(hashes.into_iter().flatten()).join(" ");
        Self {
            path,
            url,
            bytes,
            integrity,
        }
    }

    /// Tells the scripts where to fetch the asset.
    pub fn link(&self) -> Value {
        json!({ "url": self.url, "integrity": self.integrity })
    }

    /// The asset as text for the single file.
    pub fn as_text(&self) -> String {
        BASE64_STANDARD.encode(&self.bytes)
    }

    /// Likewise, for one that is not packed already.
    pub fn as_packed_text(&self) -> Result<String> {
        Ok(BASE64_STANDARD.encode(gzip(&self.bytes, Compression::best())?))
    }

    pub fn write(&self, site: &Path) -> Result<()> {
        let path = site.join(&self.path);
        fs::create_dir_all(path.parent().unwrap_or(site))?;
        fs::write(&path, &self.bytes).with_context(|| format!("cannot write {}", path.display()))
    }
}

pub fn gzip(bytes: &[u8], level: Compression) -> Result<Vec<u8>> {
    let mut gzip = GzEncoder::new(Vec::new(), level);
    gzip.write_all(bytes)?;
    Ok(gzip.finish()?)
}

/// A hash in the form that both `fetch` and a content security policy take.
pub fn integrity(bytes: &[u8]) -> String {
    format!("sha256-{}", BASE64_STANDARD.encode(Sha256::digest(bytes)))
}

/// The hash of what `bytes` hold, if they are gzip.
fn unpacked_integrity(bytes: &[u8]) -> Option<String> {
    let mut hash = Sha256::new();
    io::copy(&mut GzDecoder::new(bytes), &mut hash).ok()?;
    Some(format!(
        "sha256-{}",
        BASE64_STANDARD.encode(hash.finalize())
    ))
}

pub fn short_hash(bytes: &[u8]) -> String {
    format!("{:.16x}", Sha256::digest(bytes))
}
