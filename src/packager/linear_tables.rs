//! Leaves checksums' tables out of a download, and puts them back. LZMA cannot pack them, but eight of a
//! table's 256 entries give all the others: the entry at `a ^ b` is the exclusive or of those at `a` and `b`.
//!
//! The packager folds, and `src/bin/unpacker.rs` unfolds.

const ENTRIES: usize = 256;
/// An offset, and the width of an entry.
const NOTE_BYTES: usize = 5;

/// Each byte of a table that follows from two earlier ones, with those.
fn derived_bytes(width: usize) -> impl Iterator<Item = [usize; 3]> {
    let entries = (3..ENTRIES).filter(|entry| !entry.is_power_of_two());
    entries.flat_map(move |entry| {
        let rest = entry & (entry - 1);
        (0..width).map(move |byte| [entry, rest, entry - rest].map(|it| it * width + byte))
    })
}

/// Zeroes what can be derived. Adds a note for each table, and then their count.
pub fn fold(bytes: &[u8]) -> Vec<u8> {
    let (mut folded, mut notes, mut start) = (bytes.to_vec(), Vec::new(), 0);
    while start < bytes.len() && notes.len() < NOTE_BYTES * usize::from(u8::MAX) {
        let is_table = |&width: &usize| {
            (bytes.get(start..start + ENTRIES * width)).is_some_and(|table| {
                table[width] != 0
                    && derived_bytes(width).all(|[at, a, b]| table[at] == table[a] ^ table[b])
            })
        };
        let Some(width) = [4, 8].into_iter().find(is_table) else {
            start += 1;
            continue;
        };
        derived_bytes(width).for_each(|[at, ..]| folded[start + at] = 0);
        notes.extend((start as u32).to_le_bytes());
        notes.push(width as u8);
        start += ENTRIES * width;
    }
    notes.push((notes.len() / NOTE_BYTES) as u8);
    folded.append(&mut notes);
    folded
}

pub fn unfold(mut bytes: Vec<u8>) -> Option<Vec<u8>> {
    for _ in 0..bytes.pop()? {
        let [start @ .., width] = *bytes.last_chunk::<NOTE_BYTES>()?;
        bytes.truncate(bytes.len() - NOTE_BYTES);
        let (start, width) = (u32::from_le_bytes(start) as usize, usize::from(width));
        let table = bytes.get_mut(start..)?.get_mut(..ENTRIES * width)?;
        derived_bytes(width).for_each(|[at, a, b]| table[at] = table[a] ^ table[b]);
    }
    Some(bytes)
}
