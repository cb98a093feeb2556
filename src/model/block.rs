//! Tests 64 bytes of a text at once. A loop over single bytes mispredicts a branch for nearly every word.

use wide::u8x16;

/// The bit by which the two cases of an ASCII letter differ.
pub const CASE_BIT: u8 = 0x20;

#[derive(Clone, Copy)]
pub struct Block([u8x16; 4]);

impl Block {
    pub const BYTES: usize = u64::BITS as usize;

    /// The bytes from `start` on, with zeros past the end of the text.
    #[inline(always)]
    pub fn at(text: &[u8], start: usize) -> Self {
        /// Out of line, so that a whole block is not copied too.
        #[inline(never)]
        fn padded(rest: &[u8]) -> [u8; Block::BYTES] {
            let mut bytes = [0; _];
            bytes[..rest.len()].copy_from_slice(rest);
            bytes
        }
        let rest = text.get(start..).unwrap_or_default();
        let bytes = match rest.first_chunk() {
            Some(whole) => whole,
            None => &padded(rest),
        };
        let quarters = bytes.as_chunks().0;
        Self([0, 1, 2, 3].map(|index| u8x16::from_array(quarters[index])))
    }

    /// A bit for each byte that passes, from the lowest.
    #[inline(always)]
    pub fn bits(self, test: impl Fn(u8x16) -> u8x16) -> u64 {
        Self::joint_bits([self], |[bytes]| test(bytes))
    }

    /// The same, for a test of the bytes at one place in several blocks.
    #[inline(always)]
    pub fn joint_bits<const COUNT: usize>(
        blocks: [Self; COUNT],
        test: impl Fn([u8x16; COUNT]) -> u8x16,
    ) -> u64 {
        let quarter = |index: usize| {
            u64::from(test(std::array::from_fn(|at| blocks[at].0[index])).to_bitmask())
                << (16 * index)
        };
        quarter(0) | quarter(1) | quarter(2) | quarter(3)
    }
}

/// A test for [`Block::bits`], as are the two below.
#[inline(always)]
pub fn equal(bytes: u8x16, wanted: u8) -> u8x16 {
    bytes.simd_eq(u8x16::splat(wanted))
}

#[inline(always)]
pub fn within(bytes: u8x16, first: u8, last: u8) -> u8x16 {
    let offset = bytes - u8x16::splat(first);
    offset.min(u8x16::splat(last - first)).simd_eq(offset)
}

#[inline(always)]
pub fn letters(bytes: u8x16) -> u8x16 {
    within(bytes | u8x16::splat(CASE_BIT), b'a', b'z')
}

/// Whether any byte of a text passes. It is for short texts, whose last bytes would take a loop of their own.
#[inline(always)]
pub fn any_byte(text: &str, test: impl Fn(u8x16) -> u8x16) -> bool {
    /// Two runs of `N` bytes, which may overlap, cover a text of up to twice that.
    #[inline(always)]
    fn ends<const N: usize>(bytes: &[u8]) -> Option<u8x16> {
        let ends = [*bytes.first_chunk::<N>()?, *bytes.last_chunk::<N>()?];
        Some(u8x16::from_array(std::array::from_fn(|at| {
            ends[at / N % 2][at % N]
        })))
    }
    let bytes = text.as_bytes();
    let passes = |chunk: &[u8; 16]| test(u8x16::from_array(*chunk));
    let passed = match bytes.last_chunk() {
        Some(last) => (bytes.as_chunks().0.iter()).fold(passes(last), |any, it| any | passes(it)),
        None => (ends::<8>(bytes).or_else(|| ends::<4>(bytes)))
            .or_else(|| ends::<2>(bytes).or_else(|| ends::<1>(bytes)))
            .map_or(u8x16::splat(0), &test),
    };
    passed.to_bitmask() != 0
}

#[inline(always)]
pub fn any_of<const COUNT: usize>(text: &str, marks: &[u8; COUNT]) -> bool {
    any_byte(text, |bytes| {
        marks
            .iter()
            .fold(u8x16::splat(0), |any, &mark| any | equal(bytes, mark))
    })
}

/// The position of each bit that is set, from the lowest.
#[inline(always)]
pub fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize)?;
        bits &= bits - 1;
        Some(lowest)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_byte_is_found_at_any_place_in_a_text_of_any_length() {
        for length in 0..70 {
            let plain = "a".repeat(length);
            assert!(!any_byte(&plain, |it| !equal(it, b'a')), "{length}");
            for at in 0..length {
                let text = [&plain[..at], "b", &plain[at + 1..]].concat();
                assert!(any_byte(&text, |it| equal(it, b'b')), "{text}");
                let bits = Block::at(text.as_bytes(), 0).bits(|it| equal(it, b'b'));
                assert_eq!(ones(bits).next(), Some(at).filter(|&at| at < Block::BYTES));
            }
        }
    }
}
