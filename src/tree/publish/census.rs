//! Counts every word of a tree, chooses those that get rows, and writes the dictionary.

use std::borrow::Cow;
use std::io;
use std::ops::Range;

use foldhash::HashMap;
use rayon::prelude::*;

use super::cutting::cut;
use super::output::Output;
use crate::syntax::{Language, Tag};
use crate::tree::published::Piece;
use crate::tree::published::dictionary::{Entry, Page};
use crate::tree::published::root::Shard;
use crate::tree::symbols::{Counted, name_order};

/// A name in no more blocks than this is quickly found in their text.
const MOST_BLOCKS_WITHOUT_ROWS: u32 = 5;
/// A word that is used more often is a keyword in all but name.
const MOST_HITS_WITH_ROWS: u32 = 1_000_000;
const PAGE_BYTES: usize = 112 << 10;

#[derive(Clone, Copy, Default)]
pub struct Word {
    pub hits: u32,
    pub uses: u32,
    tag: Option<Tag>,
    type_file: Option<u32>,
    sole_file: Option<u32>,
    block_count: u32,
    /// Its last among [`Census::sightings`].
    last_sighting: u32,
}

#[derive(Default)]
pub struct Census<'a> {
    words: HashMap<Cow<'a, str>, Word>,
    /// A block's number, and the same word's sighting before this one.
    sightings: Vec<(u32, u32)>,
}

pub type Named<'a> = (Cow<'a, str>, Word);

/// A keyword, or a word that is no name in any code, is seldom sought.
fn has_rows((name, word): &Named) -> bool {
    word.block_count > MOST_BLOCKS_WITHOUT_ROWS
        && word.uses > 0
        && word.hits <= MOST_HITS_WITH_ROWS
        && !Language::C.has_keyword(name)
}

impl<'a> Census<'a> {
    pub fn add_block(&mut self, number: u32, words: HashMap<Cow<'a, str>, u32>) {
        for (name, hits) in words {
            let word = self.words.entry(name).or_default();
            word.hits = word.hits.saturating_add(hits);
            word.block_count += 1;
            self.sightings.push((number, word.last_sighting));
            word.last_sighting = self.sightings.len() as u32 - 1;
        }
    }

    pub fn add_symbol(&mut self, symbol: Counted<'a>, file_numbers: &[u32]) {
        let word = self.words.entry(symbol.name.into()).or_default();
        word.uses = symbol.uses;
        word.tag = symbol.tag;
        word.sole_file = symbol.sole_file.map(|file| file_numbers[file.index()]);
        word.type_file = symbol.type_file.map(|file| file_numbers[file.index()]);
    }

    /// Returns the dictionary's shards, and the names that are to have rows, in its order.
    pub fn write(self, output: &Output) -> io::Result<(Vec<Shard>, Vec<Named<'a>>)> {
        let mut words: Vec<_> = self.words.into_iter().collect();
        words.par_sort_unstable_by(|(one, _), (other, _)| name_order(one, other));
        let entry = |named @ (_, word): &Named| {
            let has_rows = has_rows(named);
            let sighting = |at: u32| self.sightings.get(at as usize);
            let sightings = std::iter::successors(sighting(word.last_sighting), |&&(_, before)| {
                sighting(before)
            });
            let count = if has_rows {
                0
            } else {
                word.block_count as usize
            };
            let mut blocks: Vec<_> = sightings.take(count).map(|&(block, _)| block).collect();
            blocks.sort_unstable();
            Entry {
                uses: word.uses,
                tag: word.tag,
                type_file: word.type_file,
                sole_file: word.sole_file,
                has_rows,
                blocks,
            }
        };
        let write = |run: Range<usize>| {
            let mut page = Page::default();
            for named in &words[run.clone()] {
                page.names.extend([&named.0, "\n"]);
                page.entries.push(entry(named));
            }
            Ok(shard(&words, run, output.put(&page)?))
        };
        let runs = cut(
            words.iter().map(|(name, _)| (&**name, name.len() + 8)),
            PAGE_BYTES,
        );
        let shards = runs.into_par_iter().map(write).collect::<io::Result<_>>()?;
        words.retain(has_rows);
        words.shrink_to_fit();
        Ok((shards, words))
    }
}

/// Describes a run of `words`. Its start is as short as will tell it from the run before.
pub fn shard(words: &[Named], run: Range<usize>, piece: Piece) -> Shard {
    let (first, before) = (&*words[run.start].0, words[..run.start].last());
    let starts = first.char_indices().map(|(end, _)| &first[..end]);
    let mut parting =
        starts.filter(|start| before.is_none_or(|(last, _)| name_order(last, start).is_lt()));
    Shard {
        piece,
        start: parting.next().unwrap_or(first).into(),
        most_uses: words[run]
            .iter()
            .map(|(_, word)| word.uses)
            .max()
            .unwrap_or(0),
    }
}
