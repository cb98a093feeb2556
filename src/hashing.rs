//! The hashes of paths and names that stores and review files hold, and so can never change.

use xxhash_rust::xxh3::xxh3_64;

pub fn chain(rest: u64, hash: u64) -> u64 {
    xxh3_64([rest, hash].map(u64::to_le_bytes).as_flattened())
}

pub fn hash_all(hashes: &[u64]) -> u64 {
    hashes.iter().rev().fold(0, |rest, &hash| chain(rest, hash))
}

/// A hash for each component, whichever way the slashes lean. Empty for an unknown path.
pub fn path_components(path: Option<&str>) -> Vec<u64> {
    path.unwrap_or_default()
        .split(['/', '\\'])
        .filter(|component| !matches!(*component, "" | "."))
        .map(|component| xxh3_64(component.as_bytes()))
        .collect()
}

/// Of one line of a passage, squeezed. Zero for a line with no code.
pub fn line_hash(code: &[u8]) -> u16 {
    if code.is_empty() {
        0
    } else {
        (xxh3_64(code) as u16).max(1)
    }
}

/// Never zero, which stands for none.
pub fn short_hash(bytes: &[u8]) -> u32 {
    xxh3_64(bytes) as u32 | 1
}
