//! Makes each block's signature of grams, and writes them all crosswise.

use std::io;

use rayon::prelude::*;

use super::output::Output;
use crate::tree::published::grams::{GramTable, SIGNATURE_BITS, each_gram};

const PIECE_BYTES: usize = 96 << 10;

pub struct Signature(Box<[u8]>);

impl Signature {
    pub fn of<'a>(texts: impl Iterator<Item = &'a str>) -> Self {
        let mut bits = vec![0; SIGNATURE_BITS / 8];
        for text in texts {
            each_gram(text, |bit| bits[bit / 8] |= 1 << (bit % 8));
        }
        Self(bits.into())
    }
}

/// Each signature comes with its block's number.
pub fn write(signatures: &[(u32, Signature)], output: &Output) -> io::Result<GramTable> {
    let numbers = signatures.iter().map(|&(number, _)| number as usize + 1);
    let slice_bytes = numbers.max().unwrap_or(1).div_ceil(8);
    let slices = (1 << (PIECE_BYTES / slice_bytes).max(1).ilog2()).clamp(8, SIGNATURE_BITS);
    let piece = |at: usize| {
        let mut plain = vec![0; slices * slice_bytes];
        for (number, Signature(bits)) in signatures {
            let (byte, shift) = (*number as usize / 8, number % 8);
            for (slice, bit) in (at * slices..).take(slices).enumerate() {
                plain[slice * slice_bytes + byte] |= (bits[bit / 8] >> (bit % 8) & 1) << shift;
            }
        }
        output.put_bytes(&plain)
    };
    Ok(GramTable {
        slice_bytes: slice_bytes as u32,
        pieces: (0..SIGNATURE_BITS / slices)
            .into_par_iter()
            .map(piece)
            .collect::<io::Result<_>>()?,
    })
}
