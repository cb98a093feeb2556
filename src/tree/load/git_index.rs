//! Reads which paths git tracks from its index, as gitformat-index(5) describes it.

use foldhash::HashSet;

use super::names::{folders_above, path_of_bytes};

/// An index of a million files is smaller.
pub(super) const MAX_INDEX_BYTES: u64 = 256 << 20;
/// An entry's times, inode, mode, owner and size.
const STATUS_BYTES: usize = 40;
const HAS_MORE_FLAGS: u16 = 0x4000;
/// The flags' part that gives the name's length, or that it is at least this.
const NAME_LENGTH: u16 = 0xfff;

/// The tracked files and the folders above them, with no final slash.
#[derive(Default)]
pub(super) struct Tracked(HashSet<Box<str>>);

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
        for path in paths {
            for folder in folders_above(&path).rev() {
                let folder = folder.trim_end_matches('/');
                if folder.is_empty() || self.has(folder) {
                    break;
                }
                self.0.insert(folder.into());
            }
            self.0.insert(path.trim_end_matches('/').into());
        }
        true
    }

    pub fn has(&self, path: &str) -> bool {
        self.0.contains(path)
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|path| &**path)
    }
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}

fn paths_in(index: &[u8], id_bytes: usize) -> Option<Vec<String>> {
    let rest = &mut index.strip_prefix(b"DIRC")?;
    let version =
        Some(u32::from_be_bytes(take(rest)?)).filter(|version| (2..=4).contains(version))?;
    let count = u32::from_be_bytes(take(rest)?);
    let (mut paths, mut path) = (Vec::new(), Vec::new());
    for _ in 0..count {
        let before = rest.len();
        rest.split_off(..STATUS_BYTES + id_bytes)?;
        let flags = u16::from_be_bytes(take(rest)?);
        if flags & HAS_MORE_FLAGS != 0 {
            take::<2>(rest)?;
        }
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
            paths.push(path_of_bytes(&path).into_owned());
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
