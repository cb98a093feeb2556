//! The piece that a reader fetches first: the catalog, and the tables that say which piece holds what.
//!
//! Other pieces refer to files and blocks by *numbers*, which they keep from one publication to the next.
//! A file that is added therefore changes only the pieces that mention it.

use serde::{Deserialize, Serialize};
use serde_bytes::Bytes;

use super::grams::GramTable;
use super::pieces::{Piece, PublishedError, unpack};
use crate::tree::catalog::Catalog;

#[derive(Serialize, Deserialize)]
pub struct Root {
    pub catalog: Catalog,
    pub tables: Tables,
}

#[derive(Serialize, Deserialize)]
pub struct Tables {
    /// By file.
    #[serde(with = "crate::tree::steps")]
    pub file_numbers: Vec<u32>,
    /// In the order of their files.
    pub blocks: Vec<Block>,
    /// In the dictionary's order, as are `rows`.
    pub dictionary: Vec<Shard>,
    pub rows: Vec<Shard>,
    pub grams: GramTable,
    /// Each holds the surveys of a run of files.
    pub globals: Vec<Piece>,
    /// The tree has more names than completion counts.
    pub lacks_names: bool,
}

/// Holds a [`StoredFile`] for each of a run of files.
#[derive(Serialize, Deserialize)]
pub struct Block {
    pub piece: Piece,
    pub number: u32,
    pub file_count: u32,
}

/// A file's text, and its serialised gloss.
pub type StoredFile<'a> = (&'a Bytes, &'a Bytes);

/// Holds something about each of a run of names.
#[derive(Serialize, Deserialize)]
pub struct Shard {
    pub piece: Piece,
    /// No name of the shard comes before this, and every earlier shard's does.
    pub start: Box<str>,
    /// Those of its most used name.
    pub most_uses: u32,
}

impl Root {
    pub fn parse(packed: &[u8]) -> Result<Self, PublishedError> {
        let root = unpack(packed).and_then(|plain| postcard::from_bytes::<Self>(&plain).ok());
        root.filter(Self::is_sound).ok_or(PublishedError::Damaged)
    }

    fn is_sound(&self) -> bool {
        let Tables {
            file_numbers,
            blocks,
            grams,
            ..
        } = &self.tables;
        let in_blocks: u64 = blocks.iter().map(|block| u64::from(block.file_count)).sum();
        let numbers = file_numbers
            .iter()
            .chain(blocks.iter().map(|block| &block.number));
        file_numbers.len() == self.catalog.file_count()
            && in_blocks == file_numbers.len() as u64
            && numbers
                .max()
                .is_none_or(|&most| (most as usize) < crate::tree::MAX_TREE_FILES)
            && grams.is_sound()
    }
}

impl Tables {
    /// All but the root.
    pub fn pieces(&self) -> impl Iterator<Item = Piece> {
        let shards = self
            .dictionary
            .iter()
            .chain(&self.rows)
            .map(|shard| shard.piece);
        let blocks = self.blocks.iter().map(|block| block.piece);
        shards
            .chain(blocks)
            .chain(self.grams.pieces.iter().chain(&self.globals).copied())
    }
}
