//! Every word of a tree outside its comments and strings, in order, with where to find it.

use std::cmp::Ordering;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::root::Shard;
use crate::syntax::Tag;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Entry {
    /// As completion counts them. A word that it does not offer has none.
    pub uses: u32,
    pub tag: Option<Tag>,
    /// The number of the first file that defines a type of this name.
    pub type_file: Option<u32>,
    /// The number of the file that defines it, if only one does.
    pub sole_file: Option<u32>,
    pub has_rows: bool,
    /// Unless it has rows: the numbers of the blocks that have it.
    #[serde(with = "crate::tree::steps")]
    pub blocks: Vec<u32>,
}

/// One shard's piece. The names stand together, since neighbours are much alike.
#[derive(Default, Serialize, Deserialize)]
pub struct Page {
    /// Each with a line feed.
    pub names: String,
    pub entries: Vec<Entry>,
}

impl Page {
    pub fn parse(plain: &[u8]) -> Option<Self> {
        postcard::from_bytes(plain).ok()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Entry)> {
        self.names.split_terminator('\n').zip(&self.entries)
    }
}

fn folded(name: &str) -> impl Iterator<Item = u8> {
    name.bytes().map(|byte| byte.to_ascii_lowercase())
}

/// The shard that has a name if any does. [`name_order`](crate::tree::symbols::name_order) sorts them.
pub fn shard_of<'a>(shards: &'a [Shard], name: &str) -> Option<&'a Shard> {
    let is_before = |shard: &Shard| crate::tree::symbols::name_order(&shard.start, name).is_le();
    shards[..shards.partition_point(is_before)].last()
}

/// The shards that may have a name that starts with `prefix`, in any case.
pub fn shards_from(shards: &[Shard], prefix: &str) -> Range<usize> {
    let rank =
        |shard: &Shard| -> Ordering { folded(&shard.start).take(prefix.len()).cmp(folded(prefix)) };
    let first = shards
        .partition_point(|shard| rank(shard).is_lt())
        .saturating_sub(1);
    first
        ..shards
            .partition_point(|shard| rank(shard).is_le())
            .max(first)
}
