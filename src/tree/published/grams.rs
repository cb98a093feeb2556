//! Tells which blocks may hold a text. Each block has a signature with a bit set for some of the runs of seven
//! characters in its lines, and the signatures are stored crosswise, so that one bit of them all is in one piece.
//!
//! Invariant: if a line holds a text, in any case and however it is spaced, the line has all the text's grams.

use serde::{Deserialize, Serialize};

use super::pieces::{Piece, Pieces};

pub const SIGNATURE_BITS: usize = 1 << 17;
const GRAM_BYTES: usize = 7;

#[derive(Serialize, Deserialize)]
pub struct GramTable {
    /// The size of a slice: one bit of every signature, by the block's number.
    pub slice_bytes: u32,
    /// Each has an equal share of the slices, in order.
    pub pieces: Vec<Piece>,
}

/// Visits the bit of each gram. Half of all runs are grams, as their hashes decide.
#[inline]
pub fn each_gram(text: &str, mut visit: impl FnMut(usize)) {
    const KELVIN_SIGN: char = '\u{212a}';
    const LONG_S: char = '\u{17f}';
    let (mut run, mut length) = (0_u64, 0);
    for character in text.chars() {
        let byte = match character {
            '!'..='~' => (character as u8).to_ascii_lowercase(),
            '\n' => {
                length = 0;
                continue;
            }
            // Only these two are another case of an ASCII letter.
            KELVIN_SIGN => b'k',
            LONG_S => b's',
            _ => continue,
        };
        run = run << 8 | u64::from(byte);
        length += 1;
        let gram = run & ((1 << (8 * GRAM_BYTES)) - 1);
        let hash = (gram ^ gram >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let bit = (hash >> (u64::BITS - SIGNATURE_BITS.ilog2() - 1)) as usize;
        if length >= GRAM_BYTES && bit < SIGNATURE_BITS {
            visit(bit);
        }
    }
}

/// The bits of up to `most` grams, spread over the texts. Each costs a piece.
pub fn grams_of<'a>(texts: impl IntoIterator<Item = &'a str>, most: usize) -> Vec<usize> {
    let mut bits = Vec::new();
    for text in texts {
        each_gram(text, |bit| bits.push(bit));
    }
    let count = bits.len().min(most);
    (0..count).map(|at| bits[at * bits.len() / count]).collect()
}

impl GramTable {
    pub(super) fn is_sound(&self) -> bool {
        self.pieces.len().is_power_of_two()
            && self.pieces.len() <= SIGNATURE_BITS
            && self.slice_bytes as usize <= crate::tree::MAX_TREE_FILES
    }

    fn slices_in_a_piece(&self) -> usize {
        SIGNATURE_BITS / self.pieces.len()
    }

    pub(super) fn piece_of(&self, bit: usize) -> Piece {
        self.pieces[bit / self.slices_in_a_piece()]
    }

    pub(super) fn slice(&self, pieces: &mut Pieces, bit: usize) -> Option<Vec<u8>> {
        let bytes = self.slice_bytes as usize;
        let start = bit % self.slices_in_a_piece() * bytes;
        pieces.read(self.piece_of(bit), |plain| {
            Some(plain.get(start..start + bytes)?.to_vec())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_has_the_grams_of_each_of_its_parts_in_any_case_and_spacing() {
        let mut random = fastrand::Rng::with_seed(4);
        let mut checked = 0;
        for _ in 0..500 {
            let line: Vec<_> = (0..40)
                .filter_map(|_| random.choice("abkS_( \té\u{212a}".chars().collect::<Vec<_>>()))
                .collect();
            let part = String::from_iter(&line[random.usize(..20)..random.usize(20..=40)]);
            let all = grams_of([&*String::from_iter(&line)], usize::MAX);
            for bit in grams_of([&*part.to_lowercase().replace('(', " (")], 5) {
                assert!(all.contains(&bit), "{part}");
                checked += 1;
            }
        }
        assert!(checked > 1000);
    }
}
