//! Reads which paths git tracks from its index, as gitformat-index(5) describes it.

use foldhash::HashMap;

use super::names::{folders_above, path_of_bytes};

/// An index of a million files is smaller.
pub(super) const MAX_INDEX_BYTES: u64 = 256 << 20;
const HAS_MORE_FLAGS: u16 = 0x4000;
/// Among the further flags: a sparse checkout leaves the file out.
const SKIPS_WORKTREE: u16 = 0x4000;
/// The mode's highest bits, for what is neither a link nor a submodule.
const PLAIN_FILE: u32 = 0b1000;
/// The flags' part that gives the name's length, or that it is at least this.
const NAME_LENGTH: u16 = 0xfff;

#[derive(Default)]
pub(super) struct Tracked {
    /// The tracked files and the folders above them, with no final slash, and whether each is a file to expect.
    paths: HashMap<Box<str>, bool>,
    index_count: usize,
}

impl Tracked {
    /// Adds an index, or the shared part of a split one. Says whether it could be read.
    pub fn add(&mut self, index: &[u8]) -> bool {
        // Only the repository's settings say whether ids are SHA-1 or SHA-256, but just one of them will fit.
        let Some(paths) = [20, 32]
            .into_iter()
            .find_map(|id_bytes| paths_in(index, id_bytes))
        else {
            return false;
        };
        self.index_count += 1;
        for (path, is_expected) in paths {
            for folder in folders_above(&path).rev() {
                let folder = folder.trim_end_matches('/');
                if folder.is_empty() || self.has(folder) {
                    break;
                }
                self.paths.insert(folder.into(), false);
            }
            self.paths
                .insert(path.trim_end_matches('/').into(), is_expected);
        }
        true
    }

    pub fn has(&self, path: &str) -> bool {
        self.paths.contains_key(path)
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.paths.keys().map(|path| &**path)
    }

    /// The plain files that should be on disk. The shared part of a split index may be outdated, so that gives none.
    pub fn expected_files(&self) -> impl Iterator<Item = &str> {
        let expected = self
            .paths
            .iter()
            .filter(|(_, is_expected)| **is_expected && self.index_count == 1);
        expected.map(|(path, _)| &**path)
    }
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}

fn paths_in(index: &[u8], id_bytes: usize) -> Option<Vec<(String, bool)>> {
    let rest = &mut index.strip_prefix(b"DIRC")?;
    let version =
        Some(u32::from_be_bytes(take(rest)?)).filter(|version| (2..=4).contains(version))?;
    let count = u32::from_be_bytes(take(rest)?);
    let (mut paths, mut path) = (Vec::new(), Vec::new());
    for _ in 0..count {
        let before = rest.len();
        let _times_and_inode = take::<24>(rest)?;
        let mode = u32::from_be_bytes(take(rest)?);
        let _owner_size_and_id = rest.split_off(..12 + id_bytes)?;
        let flags = u16::from_be_bytes(take(rest)?);
        let more_flags = if flags & HAS_MORE_FLAGS == 0 {
            0
        } else {
            u16::from_be_bytes(take(rest)?)
        };
        // Version 4 says how much to drop from the end of the path before, and pads nothing.
        let dropped = if version == 4 {
            take_number(rest)?
        } else {
            path.len()
        };
        path.truncate(path.len().checked_sub(dropped)?);
        path.extend(rest.split_off(..memchr::memchr(0, rest)?)?);
        let zeros = if version == 4 {
            1
        } else {
            8 - (before - rest.len()) % 8
        };
        rest.split_off(..zeros)?;
        if path.len().min(NAME_LENGTH.into()) != usize::from(flags & NAME_LENGTH) {
            return None;
        }
        // A split index leaves out the names that its shared part has, and no tree has a longer path than this.
        if (1..NAME_LENGTH.into()).contains(&path.len()) {
            let is_expected = mode >> 12 == PLAIN_FILE && more_flags & SKIPS_WORKTREE == 0;
            paths.push((path_of_bytes(&path).into_owned(), is_expected));
        }
    }
    // A checksum ends the file.
    (rest.len() >= id_bytes).then_some(paths)
}

/// Seven bits a byte, the highest first, and each byte but the last counts one more.
fn take_number(bytes: &mut &[u8]) -> Option<usize> {
    let mut number = 0_usize;
    loop {
        let [byte] = take(bytes)?;
        number = number.checked_mul(128)? + usize::from(byte & 0x7f);
        if byte < 0x80 {
            return Some(number);
        }
        number = number.checked_add(1)?;
    }
}
