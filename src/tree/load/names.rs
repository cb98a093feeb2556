//! Makes a tree's paths of the names that archives, disks and browsers give.

use std::borrow::Cow;

pub(super) const MAX_PATH_BYTES: usize = 4096;

/// The path without `./` and needless slashes, or nothing if it is unsafe. As for tar, a leading
/// slash is needless.
pub(super) fn clean_path(path: &str) -> Option<String> {
    if path.len() > MAX_PATH_BYTES || path.contains(char::is_control) {
        return None;
    }
    let mut clean = String::with_capacity(path.len());
    for part in path.split('/').filter(|part| !matches!(*part, "" | ".")) {
        if part == ".." {
            return None;
        }
        if !clean.is_empty() {
            clean.push('/');
        }
        clean.push_str(part);
    }
    (!clean.is_empty()).then_some(clean)
}

/// A byte that is not UTF-8 becomes `%E9`, so that two names that differ stay two.
pub(super) fn path_of_bytes(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(path) = str::from_utf8(bytes) {
        return path.into();
    }
    let mut path = String::new();
    for chunk in bytes.utf8_chunks() {
        path.push_str(chunk.valid());
        path.extend(
            chunk
                .invalid()
                .iter()
                .map(|&byte| percent_encoding::percent_encode_byte(byte)),
        );
    }
    path.into()
}

/// The folders above `path`, from the root down.
pub(super) fn folders_above(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    let below_root = memchr::memchr_iter(b'/', path.as_bytes()).map(|slash| &path[..=slash]);
    std::iter::once("").chain(below_root)
}

/// The checkout whose `.git` is or holds `path`.
pub(super) fn checkout_of(path: &str) -> Option<&str> {
    folders_above(path).find(|folder| {
        let rest = &path[folder.len()..];
        rest == ".git" || rest.starts_with(".git/")
    })
}
