//! The files of a published tree: each is compressed, named by its content, and fetched whole.

use std::collections::BTreeSet;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::compact_sort::CompactSort;

/// In a published tree's folder.
pub const PIECES_FOLDER: &str = "pieces";
/// Some hosts refuse a file of over 25 MiB, so a larger piece is stored in parts.
pub(in crate::tree) const PART_BYTES: usize = 16 << 20;
/// A block stays unpacked, since its files are read in turn. A very common name's rows are read once, and the
/// listing that is made of them needs their memory.
const LARGEST_KEPT_OPEN: usize = 4 << 20;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PublishedError {
    #[error("It was published by another version of refsift. Publish it again with this one.")]
    OtherVersion,
    #[error("Its published files are damaged. Publish it again.")]
    Damaged,
    #[error("Its file {0} cannot be read: {1}. If it was being published, try again.")]
    Unreadable(String, String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Piece {
    hash: [u8; 8],
    bytes: u32,
}

impl Piece {
    pub fn of(packed: &[u8]) -> Self {
        Self {
            hash: xxh3_64(packed).to_be_bytes(),
            bytes: packed.len() as u32,
        }
    }

    /// Its size on the host.
    pub fn bytes(self) -> u64 {
        self.bytes.into()
    }

    /// `HASH-BYTES`
    pub fn name(self) -> String {
        format!("{:016x}-{}", u64::from_be_bytes(self.hash), self.bytes)
    }

    pub fn from_name(name: &str) -> Option<Self> {
        let (hash, bytes) = name.split_once('-')?;
        Some(Self {
            hash: u64::from_str_radix(hash, 16).ok()?.to_be_bytes(),
            bytes: bytes.parse().ok()?,
        })
    }

    /// The piece that one of [`Self::files`] is of.
    pub fn of_file(file: &str) -> Option<Self> {
        Self::from_name(file.strip_suffix(".bin")?.split('.').next()?)
    }

    /// The files in [`PIECES_FOLDER`] that make it up, end to end.
    pub fn files(self) -> impl Iterator<Item = String> {
        (0..(self.bytes as usize).div_ceil(PART_BYTES))
            .map(move |part| format!("{}.{part}.bin", self.name()))
    }

    /// Reads it from a published tree's folder.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn read(self, tree: &std::path::Path) -> Result<Vec<u8>, PublishedError> {
        use std::io::Read;
        let mut packed = Vec::new();
        for file in self.files() {
            std::fs::File::open(tree.join(PIECES_FOLDER).join(&file))
                .and_then(|mut part| part.read_to_end(&mut packed))
                .map_err(|error| PublishedError::Unreadable(file, error.to_string()))?;
        }
        (Self::of(&packed) == self)
            .then_some(packed)
            .ok_or(PublishedError::Damaged)
    }
}

#[cfg(not(target_arch = "wasm32"))]
pub(super) fn unpack(packed: &[u8]) -> Option<Vec<u8>> {
    let size = zstd::zstd_safe::get_frame_content_size(packed).ok()??;
    let mut plain = Vec::new();
    plain.try_reserve_exact(size.try_into().ok()?).ok()?;
    zstd::zstd_safe::decompress(&mut plain, packed).ok()?;
    Some(plain)
}

#[cfg(target_arch = "wasm32")]
pub(super) fn unpack(packed: &[u8]) -> Option<Vec<u8>> {
    let mut decoder = ruzstd::decoding::StreamingDecoder::new(packed).ok()?;
    let mut plain = Vec::new();
    plain
        .try_reserve_exact(decoder.decoder.content_size().try_into().ok()?)
        .ok()?;
    std::io::Read::read_to_end(&mut decoder, &mut plain).ok()?;
    Some(plain)
}

/// The pieces that work has asked for in vain.
#[derive(Debug, Default)]
pub struct Wants {
    /// It cannot go on until it has all of these.
    pub needed: BTreeSet<Piece>,
    /// It will need these, in this order.
    pub ahead: Vec<Piece>,
}

/// The pieces that are at hand, still compressed. It knows nothing of where they come from.
#[derive(Default)]
pub struct Pieces {
    /// Each with the time of its last use.
    held: HashMap<Piece, (Vec<u8>, u64)>,
    clock: u64,
    last_opened: Option<(Piece, Vec<u8>)>,
    wants: Wants,
    has_met_damage: bool,
}

impl Pieces {
    pub fn holds(&self, piece: Piece) -> bool {
        self.held.contains_key(&piece)
    }

    /// Bytes are known by their hash, so damaged ones meet no need.
    pub fn supply(&mut self, packed: Vec<u8>) {
        self.held.insert(Piece::of(&packed), (packed, self.clock));
    }

    /// What was asked for since the last call. Supply it, or drop the work that waits. The error says
    /// that the work met a piece that makes no sense, and will never finish.
    pub fn take_wants(&mut self) -> Result<Wants, PublishedError> {
        let wants = std::mem::take(&mut self.wants);
        match std::mem::take(&mut self.has_met_damage) {
            true => Err(PublishedError::Damaged),
            false => Ok(wants),
        }
    }

    pub(in crate::tree) fn has_all_needed(&self) -> bool {
        self.wants.needed.is_empty() && !self.has_met_damage
    }

    /// Supplies what is needed from a published tree's folder.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn supply_from(&mut self, tree: &std::path::Path) -> Result<(), PublishedError> {
        for piece in self.take_wants()?.needed {
            self.supply(piece.read(tree)?);
        }
        Ok(())
    }

    /// Lets go of those that were used longest ago, until the rest fit.
    pub(super) fn shed(&mut self, mut room: u64) {
        self.last_opened = None;
        let mut by_age: Vec<_> = self
            .held
            .iter()
            .map(|(&piece, &(_, used))| (used, piece))
            .collect();
        by_age.compact_sort();
        for (_, piece) in by_age.into_iter().rev() {
            match room.checked_sub(piece.bytes()) {
                Some(rest) => room = rest,
                None => _ = self.held.remove(&piece),
            }
        }
    }

    /// Asks for all of them together, so that they take one round trip.
    pub fn request(&mut self, pieces: impl IntoIterator<Item = Piece>) -> Option<()> {
        let missing: Vec<_> = pieces
            .into_iter()
            .filter(|&piece| !self.holds(piece))
            .collect();
        self.wants.needed.extend(&missing);
        missing.is_empty().then_some(())
    }

    /// A piece as it was supplied.
    pub fn packed(&mut self, piece: Piece) -> Option<&[u8]> {
        self.request([piece])?;
        self.held.get(&piece).map(|(packed, _)| &packed[..])
    }

    pub(super) fn expect(&mut self, piece: Piece) {
        if !self.holds(piece) && self.wants.ahead.last() != Some(&piece) {
            self.wants.ahead.push(piece);
        }
    }

    /// What `parse` makes of a piece's plain bytes. If it makes nothing, the piece is damaged.
    pub(super) fn read<T>(
        &mut self,
        piece: Piece,
        parse: impl FnOnce(&[u8]) -> Option<T>,
    ) -> Option<T> {
        self.request([piece])?;
        self.clock += 1;
        let (packed, used) = self.held.get_mut(&piece)?;
        *used = self.clock;
        let kept = self.last_opened.take().filter(|(last, _)| *last == piece);
        let plain = kept.map(|(_, plain)| plain).or_else(|| unpack(packed));
        let parsed = plain.as_deref().and_then(parse);
        self.last_opened = plain
            .filter(|plain| plain.len() <= LARGEST_KEPT_OPEN)
            .map(|plain| (piece, plain));
        self.has_met_damage |= parsed.is_none();
        parsed
    }
}
