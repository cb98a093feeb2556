//! Finds a name's occurrences in a file without a look at its text.

use std::ops::Range;

use wide::i16x8;

use crate::model::Alphabet;
use crate::model::block::ones;

/// The names of a file, numbered in the order of the text.
#[derive(Clone, Debug)]
pub struct NameIndex {
    starts: Box<[u32]>,
    hashes: Box<[i16]>,
    /// A bit for each hash, folded to about two bits for each name. It tells at a glance that most
    /// names are not in the file.
    filter: Box<[u8]>,
}

#[inline]
fn short_hash(name: &[u8]) -> i16 {
    xxhash_rust::xxh3::xxh3_64(name) as i16
}

/// The byte of a filter of `length` bytes that stands for a hash, and the bit in it.
fn filter_bit(length: usize, hash: i16) -> (usize, u8) {
    (
        usize::from(hash.cast_unsigned() >> 3) & (length - 1),
        1 << (hash & 7),
    )
}

impl NameIndex {
    pub fn new(text: &str, names: impl Iterator<Item = Range<usize>> + Clone) -> Self {
        const BYTES_FOR_EVERY_HASH: usize = 1 << 13;
        let hashes: Box<[i16]> = names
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
        let mut visit = |number: usize| {
            let start = self.starts[number] as usize;
            let span = start..start + name.len();
            if text.get(span.clone()) == Some(name) && Alphabet::Code.stands_alone(text, &span) {
                each(number, span);
            }
        };
        let (chunks, rest) = self.hashes.as_chunks::<LANES>();
        for (chunk, hashes) in chunks.iter().enumerate() {
            let eights = hashes.as_chunks().0;
            let equal = [0, 1, 2, 3]
                .map(|index| i16x8::from_array(eights[index]).simd_eq(i16x8::splat(hash)));
            if (equal[0] | equal[1] | equal[2] | equal[3]).any() {
                let bits = equal
                    .iter()
                    .rfold(0, |bits, it| bits << 8 | u64::from(it.to_bitmask()));
                ones(bits).for_each(|lane| visit(chunk * LANES + lane));
            }
        }
        for (lane, _) in rest.iter().enumerate().filter(|(_, other)| **other == hash) {
            visit(chunks.len() * LANES + lane);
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
