//! Answers from a published tree's pieces: a file's text, the globals, and which files may have a name or a text.

use std::ops::Range;

use foldhash::HashSet;

use super::dictionary::{Entry, Page, shard_of, shards_from};
use super::grams::grams_of;
use super::pieces::{Piece, Pieces};
use super::root::{StoredFile, Tables};
use super::rows::{FileRows, NameRows, RowReader, RowsPage};
use crate::compact_sort::CompactSort;
use crate::syntax::{Globals, Survey};
use crate::tree::catalog::{Catalog, FileId};
use crate::tree::gloss::Gloss;

/// What is known of one term in one file, without its text.
#[derive(Clone, Copy)]
pub enum Presence {
    Absent,
    Possible,
    Stored(FileRows),
}

/// By file.
pub type Whereabouts = Vec<Presence>;

pub struct Index {
    pub pieces: Pieces,
    pub(super) tables: Tables,
    root: Piece,
    /// The first file of each block, and then the number of files.
    block_starts: Vec<u32>,
    /// By number.
    files: Vec<Option<FileId>>,
    blocks: Vec<Option<u32>>,
    /// How many pieces of the globals have been read.
    globals_read: usize,
}

/// The place of each number among `numbers`.
fn places<Place: Clone>(
    numbers: impl Iterator<Item = u32> + Clone,
    place: fn(u32) -> Place,
) -> Vec<Option<Place>> {
    let mut places = vec![None; numbers.clone().max().map_or(0, |most| most as usize + 1)];
    for (at, number) in (0..).zip(numbers) {
        places[number as usize] = Some(place(at));
    }
    places
}

impl Index {
    pub fn new(root: Piece, tables: Tables) -> Self {
        let mut block_starts = vec![0];
        for block in &tables.blocks {
            block_starts.push(block_starts[block_starts.len() - 1] + block.file_count);
        }
        Self {
            pieces: Pieces::default(),
            root,
            block_starts,
            files: places(tables.file_numbers.iter().copied(), FileId),
            blocks: places(tables.blocks.iter().map(|block| block.number), |at| at),
            tables,
            globals_read: 0,
        }
    }

    pub fn all_pieces(&self) -> Vec<Piece> {
        let mut seen = HashSet::default();
        [self.root]
            .into_iter()
            .chain(self.tables.pieces())
            .filter(|&piece| seen.insert(piece))
            .collect()
    }

    pub fn shed(&mut self, room: u64) {
        self.pieces.shed(room);
    }

    pub fn number_of(&self, file: FileId) -> u32 {
        self.tables.file_numbers[file.index()]
    }

    fn block_of(&self, file: FileId) -> usize {
        self.block_starts.partition_point(|&start| start <= file.0) - 1
    }

    fn files_of(&self, block: usize) -> Range<usize> {
        self.block_starts[block] as usize..self.block_starts[block + 1] as usize
    }

    /// Notes that a file's text will be needed.
    pub fn expect(&mut self, file: FileId) {
        self.pieces
            .expect(self.tables.blocks[self.block_of(file)].piece);
    }

    pub fn file(&mut self, file: FileId, catalog: &Catalog) -> Option<(String, Gloss)> {
        let block = self.block_of(file);
        let place = file.index() - self.files_of(block).start;
        self.pieces.read(self.tables.blocks[block].piece, |plain| {
            let (text, gloss) = *postcard::from_bytes::<Vec<StoredFile>>(plain)
                .ok()?
                .get(place)?;
            let text = str::from_utf8(text)
                .ok()
                .filter(|text| text.len() == catalog.bytes_of(file))?;
            Some((text.to_owned(), postcard::from_bytes(gloss).ok()?))
        })
    }

    /// Adds the surveys of one more piece, and says whether `globals` are whole.
    pub fn read_globals(&mut self, globals: &mut Globals) -> bool {
        let (rest, lacking) = (
            &self.tables.globals[self.globals_read..],
            self.tables.file_numbers.len() - globals.file_count(),
        );
        let parse = |plain: &[u8]| {
            let surveys = postcard::from_bytes::<Vec<Survey>>(plain).ok();
            surveys.filter(|it| it.len() <= lacking && (rest.len() > 1 || it.len() == lacking))
        };
        if let Some(&next) = rest.first()
            && self.pieces.request(rest.iter().copied()).is_some()
            && let Some(surveys) = self.pieces.read(next, parse)
        {
            surveys.into_iter().for_each(|survey| globals.push(survey));
            self.globals_read += 1;
        }
        self.globals_read == self.tables.globals.len()
    }

    /// The entries of those of the names that the tree has.
    fn entries(&mut self, names: &[&str]) -> Option<Vec<(String, Entry)>> {
        let shards = names
            .iter()
            .filter_map(|name| shard_of(&self.tables.dictionary, name));
        let pages = shards.map(|shard| shard.piece).collect();
        let names: HashSet<_> = names.iter().copied().collect();
        self.entries_in(pages, &|name| names.contains(name))
    }

    fn entries_in(
        &mut self,
        mut pages: Vec<Piece>,
        is_wanted: &dyn Fn(&str) -> bool,
    ) -> Option<Vec<(String, Entry)>> {
        pages.compact_sort();
        pages.dedup();
        self.pieces.request(pages.iter().copied())?;
        let mut entries = Vec::new();
        for page in pages {
            let page = self.pieces.read(page, Page::parse)?;
            let wanted = page.iter().filter(|(name, _)| is_wanted(name));
            entries.extend(wanted.map(|(name, entry)| (name.to_owned(), entry.clone())));
        }
        Some(entries)
    }

    /// The first file that defines a type of this name, if any does.
    pub fn defining_file(&mut self, name: &str) -> Option<FileId> {
        let number = self.entries(&[name])?.pop()?.1.type_file?;
        *self.files.get(number as usize)?
    }

    pub fn sole_defining_file(&mut self, name: &str) -> Option<FileId> {
        let number = self.entries(&[name])?.pop()?.1.sole_file?;
        *self.files.get(number as usize)?
    }

    /// Which files have a name outside their comments and strings, and its rows if they are stored.
    pub fn find_name(&mut self, name: &str) -> Option<(Whereabouts, Option<RowReader>)> {
        let (entries, mut reader) = (self.entries(&[name])?, None);
        let whereabouts = self.locate(&entries, &mut |rows| {
            reader = Some(RowReader::new(name, rows)?);
            Some(())
        })?;
        Some((whereabouts, reader))
    }

    /// Likewise for any of several names. What is stored is of one of them.
    pub fn find_names(&mut self, names: &[&str]) -> Option<Whereabouts> {
        let entries = self.entries(names)?;
        self.locate(&entries, &mut |_| Some(()))
    }

    /// Likewise for the names that start with `prefix` and that `fits` passes.
    pub fn find_names_from(
        &mut self,
        prefix: &str,
        fits: &dyn Fn(&str) -> bool,
    ) -> Option<Whereabouts> {
        let shards = &self.tables.dictionary[shards_from(&self.tables.dictionary, prefix)];
        let entries = self.entries_in(shards.iter().map(|shard| shard.piece).collect(), fits)?;
        self.locate(&entries, &mut |_| Some(()))
    }

    fn locate(
        &mut self,
        entries: &[(String, Entry)],
        take: &mut dyn FnMut(NameRows<&[u8]>) -> Option<()>,
    ) -> Option<Whereabouts> {
        let with_rows = entries.iter().filter(|(_, entry)| entry.has_rows);
        let pages = with_rows
            .filter_map(|(name, _)| Some((shard_of(&self.tables.rows, name)?.piece, name)));
        let pages: Vec<_> = pages.collect();
        self.pieces.request(pages.iter().map(|&(page, _)| page))?;
        let mut whereabouts = vec![Presence::Absent; self.tables.file_numbers.len()];
        for (page, name) in pages {
            self.pieces.read(page, |plain| {
                let page: RowsPage = postcard::from_bytes(plain).ok()?;
                let (_, rows) = page.into_iter().find(|(other, _)| other == name)?;
                let rows: NameRows<&[u8]> = postcard::from_bytes(rows).ok()?;
                for (&number, &file) in rows.file_numbers.iter().zip(&rows.files) {
                    whereabouts[(*self.files.get(number as usize)?)?.index()] = match file.hit_count
                    {
                        0 => Presence::Possible,
                        _ => Presence::Stored(file),
                    };
                }
                take(rows)
            })?;
        }
        let numbers: HashSet<_> = entries
            .iter()
            .flat_map(|(_, entry)| &entry.blocks)
            .collect();
        for block in numbers
            .into_iter()
            .filter_map(|&number| *self.blocks.get(number as usize)?)
        {
            whereabouts[self.files_of(block as usize)].fill(Presence::Possible);
        }
        Some(whereabouts)
    }

    /// Which files may have all of some texts.
    pub fn find_texts(&mut self, texts: &[&str]) -> Option<Whereabouts> {
        const MOST_GRAMS: usize = 12;
        let counts = self.count_with(&[grams_of(texts.iter().copied(), MOST_GRAMS)])?;
        let mut whereabouts = vec![Presence::Absent; self.tables.file_numbers.len()];
        for block in (0..counts.len()).filter(|&block| counts[block] > 0) {
            whereabouts[self.files_of(block)].fill(Presence::Possible);
        }
        Some(whereabouts)
    }

    /// Which files may have at least half of the lines of one of some groups, whitespace aside.
    pub fn find_lines(&mut self, groups: &[Vec<&str>]) -> Option<Vec<FileId>> {
        /// Few will do, since a block must pass for many lines.
        const MOST_GRAMS: usize = 2;
        let grams = |lines: &Vec<&str>| {
            Vec::from_iter(lines.iter().map(|&line| grams_of([line], MOST_GRAMS)))
        };
        let groups: Vec<_> = groups.iter().map(grams).collect();
        self.request_grams(groups.iter().flatten())?;
        let mut passed = vec![0; self.tables.blocks.len()];
        for lines in groups.iter().filter(|lines| !lines.is_empty()) {
            for (passed, count) in passed.iter_mut().zip(self.count_with(lines)?) {
                *passed += usize::from(2 * count >= lines.len());
            }
        }
        let blocks = (0..passed.len()).filter(|&block| passed[block] > 0);
        Some(
            blocks
                .flat_map(|block| self.files_of(block))
                .map(|file| FileId(file as u32))
                .collect(),
        )
    }

    fn request_grams<'a>(&mut self, sets: impl Iterator<Item = &'a Vec<usize>>) -> Option<()> {
        self.pieces
            .request(sets.flatten().map(|&bit| self.tables.grams.piece_of(bit)))
    }

    /// For each block: of how many of the sets it has every gram.
    fn count_with(&mut self, sets: &[Vec<usize>]) -> Option<Vec<usize>> {
        self.request_grams(sets.iter())?;
        let mut counts = vec![0; self.tables.blocks.len()];
        for bits in sets {
            let slices = bits
                .iter()
                .map(|&bit| self.tables.grams.slice(&mut self.pieces, bit));
            let slices: Vec<_> = slices.collect::<Option<_>>()?;
            for (count, block) in counts.iter_mut().zip(&self.tables.blocks) {
                let (byte, bit) = (block.number as usize / 8, block.number % 8);
                let has = |slice: &Vec<u8>| slice.get(byte).is_none_or(|byte| byte >> bit & 1 != 0);
                *count += usize::from(slices.iter().all(has));
            }
        }
        Some(counts)
    }
}
