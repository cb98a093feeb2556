//! Finds a name's occurrences in a file without a look at its text.

use std::ops::Range;

use crate::model::Alphabet;

/// The names of a file, numbered in the order of the text.
#[derive(Clone, Debug)]
pub struct NameIndex {
    starts: Box<[u32]>,
    hashes: Box<[u16]>,
    /// A bit for each hash, folded to about two bits for each name. It tells at a glance that most
    /// names are not in the file.
    filter: Box<[u8]>,
}

#[inline]
fn short_hash(name: &[u8]) -> u16 {
    xxhash_rust::xxh3::xxh3_64(name) as u16
}

/// The byte of a filter of `length` bytes that stands for a hash, and the bit in it.
fn filter_bit(length: usize, hash: u16) -> (usize, u8) {
    (usize::from(hash >> 3) & (length - 1), 1 << (hash & 7))
}

impl NameIndex {
    pub fn new(text: &str, names: impl Iterator<Item = Range<usize>> + Clone) -> Self {
        const BYTES_FOR_EVERY_HASH: usize = 1 << 13;
        let hashes: Box<[u16]> = names
            .clone()
            .map(|name| short_hash(&text.as_bytes()[name]))
            .collect();
        let mut filter = vec![
            0;
            (hashes.len() / 4)
                .next_power_of_two()
                .min(BYTES_FOR_EVERY_HASH)
        ];
        for &hash in &hashes {
            let (byte, bit) = filter_bit(filter.len(), hash);
            filter[byte] |= bit;
        }
        Self {
            starts: names.map(|name| name.start as u32).collect(),
            hashes,
            filter: filter.into(),
        }
    }

    /// The offset of each name.
    pub fn starts(&self) -> &[u32] {
        &self.starts
    }

    #[inline]
    pub fn span(&self, text: &str, number: usize) -> Range<usize> {
        name_at(text, self.starts[number] as usize)
    }

    /// Visits the number and the bytes of each occurrence.
    pub fn occurrences_of(
        &self,
        text: &str,
        name: &str,
        each: &mut dyn FnMut(usize, Range<usize>),
    ) {
        const LANES: usize = 32;
        let hash = short_hash(name.as_bytes());
        let (byte, bit) = filter_bit(self.filter.len(), hash);
        if self.filter[byte] & bit == 0 {
            return;
        }
        for (chunk, hashes) in self.hashes.chunks(LANES).enumerate() {
            // Without an early exit the compiler compares many at once.
            if !hashes
                .iter()
                .fold(false, |found, &other| found | (other == hash))
            {
                continue;
            }
            for (lane, _) in hashes
                .iter()
                .enumerate()
                .filter(|&(_, &other)| other == hash)
            {
                let start = self.starts[chunk * LANES + lane] as usize;
                let span = start..start + name.len();
                if text.get(span.clone()) == Some(name) && Alphabet::Code.stands_alone(text, &span)
                {
                    each(chunk * LANES + lane, span);
                }
            }
        }
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&*self.starts) + size_of_val(&*self.hashes) + self.filter.len()
    }
}

/// The bytes of the name token that starts at `start`.
#[inline]
pub fn name_at(text: &str, start: usize) -> Range<usize> {
    start..start + Alphabet::Code.name_from(text, start).len()
}
