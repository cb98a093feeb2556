//! Every name in the tree's code with how often it is used, for completion.
//!
//! A name is stored as a place where it is used, so millions of them cost no text. Only files whose
//! text is at hand are counted.

use std::cmp::Ordering;
use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use serde::{Deserialize, Serialize};

use super::FileId;
use super::texts::Texts;
use crate::syntax::{Outline, Tag};

/// Twice what Linux has. Past it, completion says that it is partial.
const MAX_SYMBOLS: usize = 12_000_000;
/// Names are shelved by five bits of each of their first two bytes, which ignores case.
const SHELF_BITS: usize = 5;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Completion {
    pub name: String,
    pub uses: u32,
    /// What the tree defines it as, if anything.
    pub tag: Option<Tag>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Completions {
    /// The most used first, and then alphabetically.
    pub names: Vec<Completion>,
    /// Some files' names are not counted yet.
    pub is_partial: bool,
}

struct Symbol {
    file: FileId,
    start: u32,
    uses: u32,
    length: u16,
    /// The tag of its first definition outside a function, or else of its first within one.
    tag: Option<Tag>,
    home: Home,
}

/// What a symbol's `file` is to it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Home {
    /// It is used there.
    None,
    /// No other file defines it, but as a member or within a function.
    Sole,
    Several,
    /// It defines a type of this name, and no other file defines the name.
    SoleType,
    /// It is the first to define a type of this name.
    FirstType,
}

impl Home {
    fn has_type(self) -> bool {
        matches!(self, Self::SoleType | Self::FirstType)
    }

    fn is_sole(self) -> bool {
        matches!(self, Self::Sole | Self::SoleType)
    }

    /// Once a further definition is seen, which may be in the same file.
    fn with(self, tag: Tag, is_same_file: bool) -> Self {
        let is_type = matches!(tag, Tag::Struct | Tag::Union | Tag::Class | Tag::Typedef);
        if !is_type && (tag.is_local() || tag == Tag::Member) {
            return self;
        }
        let is_sole = self == Self::None || (self.is_sole() && is_same_file);
        match (is_type || self.has_type(), is_sole) {
            (true, true) => Self::SoleType,
            (true, false) => Self::FirstType,
            (false, true) => Self::Sole,
            (false, false) => Self::Several,
        }
    }
}

impl Symbol {
    fn spelled<'a>(&self, texts: &'a Texts) -> &'a str {
        &texts.held(self.file)[self.start as usize..][..self.length.into()]
    }

    fn name<'a>(&self, texts: &'a Texts) -> &'a [u8] {
        &texts.held(self.file).as_bytes()[self.start as usize..][..self.length.into()]
    }
}

pub(super) struct Symbols {
    shelves: Vec<HashTable<Symbol>>,
    hasher: RandomState,
    count: usize,
    lacks_files: bool,
}

impl Default for Symbols {
    fn default() -> Self {
        Self {
            shelves: (0..1 << (2 * SHELF_BITS))
                .map(|_| HashTable::new())
                .collect(),
            hasher: RandomState::default(),
            count: 0,
            lacks_files: false,
        }
    }
}

/// The shelves of the names that start so.
fn shelves_of(prefix: &[u8]) -> Range<usize> {
    let bits = |byte: &u8| usize::from(*byte) % (1 << SHELF_BITS);
    let (start, count) = match prefix {
        [] => (0, 1 << (2 * SHELF_BITS)),
        [first] => (bits(first) << SHELF_BITS, 1 << SHELF_BITS),
        [first, second, ..] => (bits(first) << SHELF_BITS | bits(second), 1),
    };
    start..start + count
}

impl Symbols {
    pub fn add_file(&mut self, texts: &Texts, file: FileId, outline: &Outline) {
        let text = texts.held(file);
        for span in outline.names(text) {
            if let Some(symbol) = self.entry(texts, file, span) {
                symbol.uses += 1;
            }
        }
        for definition in outline.definitions(text) {
            if let Some(symbol) = self.entry(texts, file, definition.name.clone()) {
                symbol.uses = symbol.uses.max(1);
                let before = symbol.home;
                symbol.home = before.with(definition.tag, symbol.file == file);
                if symbol.home != before && !before.has_type() {
                    symbol.file = file;
                    symbol.start = definition.name.start as u32;
                }
                if symbol
                    .tag
                    .is_none_or(|tag| tag.is_local() && !definition.tag.is_local())
                {
                    symbol.tag = Some(definition.tag);
                }
            }
        }
    }

    /// The first file that defines a type of this name.
    pub fn defining_file(&self, texts: &Texts, name: &str) -> Option<FileId> {
        let symbol = self.find(texts, name)?;
        symbol.home.has_type().then_some(symbol.file)
    }

    /// The file that defines a name, if all files are counted and only one does.
    pub fn sole_defining_file(&self, texts: &Texts, name: &str) -> Option<FileId> {
        let symbol = self.find(texts, name)?;
        (symbol.home.is_sole() && !self.is_partial()).then_some(symbol.file)
    }

    fn find(&self, texts: &Texts, name: &str) -> Option<&Symbol> {
        let name = name.as_bytes();
        self.shelves[shelves_of(name).start]
            .find(self.hasher.hash_one(name), |it| it.name(texts) == name)
    }

    /// Notes that a file's names are not counted.
    pub fn pass_over_file(&mut self) {
        self.lacks_files = true;
    }

    #[inline]
    fn entry(&mut self, texts: &Texts, file: FileId, span: Range<usize>) -> Option<&mut Symbol> {
        let length = u16::try_from(span.len()).ok()?;
        let name = &texts.held(file).as_bytes()[span.clone()];
        let shelf = &mut self.shelves[shelves_of(name).start];
        let hash = self.hasher.hash_one(name);
        let is_it = |symbol: &Symbol| symbol.length == length && symbol.name(texts) == name;
        match shelf.find_entry(hash, is_it) {
            Ok(entry) => Some(entry.into_mut()),
            Err(_) if self.count == MAX_SYMBOLS => None,
            Err(absent) => {
                self.count += 1;
                let symbol = Symbol {
                    file,
                    start: span.start as u32,
                    uses: 0,
                    length,
                    tag: None,
                    home: Home::None,
                };
                let rehash = |symbol: &Symbol| self.hasher.hash_one(symbol.name(texts));
                Some(
                    absent
                        .into_table()
                        .insert_unique(hash, symbol, rehash)
                        .into_mut(),
                )
            }
        }
    }

    /// The names that start with `prefix`, in any case unless it has a capital.
    pub fn complete(
        &self,
        texts: &Texts,
        prefix: &str,
        only_defined: bool,
        limit: usize,
    ) -> Completions {
        let mut best: Vec<&Symbol> = Vec::new();
        let rank = |one: &Symbol, other: &Symbol| {
            other
                .uses
                .cmp(&one.uses)
                .then_with(|| name_order(one.spelled(texts), other.spelled(texts)))
        };
        for symbol in self.shelves[shelves_of(prefix.as_bytes())].iter().flatten() {
            // Ranking first spares most symbols a visit to their text.
            let is_beaten =
                best.len() == limit && best.last().is_none_or(|worst| rank(worst, symbol).is_lt());
            if !is_beaten
                && (symbol.tag.is_some() || !only_defined)
                && completes(prefix, symbol.spelled(texts))
            {
                best.insert(
                    best.partition_point(|other| rank(other, symbol).is_lt()),
                    symbol,
                );
                best.truncate(limit);
            }
        }
        let describe = |symbol: &Symbol| Completion {
            name: symbol.spelled(texts).to_owned(),
            uses: symbol.uses,
            tag: symbol.tag,
        };
        Completions {
            names: best.into_iter().map(describe).collect(),
            is_partial: self.is_partial(),
        }
    }

    pub fn is_partial(&self) -> bool {
        self.lacks_files || self.count == MAX_SYMBOLS
    }

    /// In no order.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn all<'a>(&self, texts: &'a Texts) -> impl Iterator<Item = Counted<'a>> {
        self.shelves.iter().flatten().map(|symbol| Counted {
            name: symbol.spelled(texts),
            uses: symbol.uses,
            tag: symbol.tag,
            type_file: symbol.home.has_type().then_some(symbol.file),
            sole_file: (symbol.home.is_sole() && !self.is_partial()).then_some(symbol.file),
        })
    }
}

#[cfg(not(target_arch = "wasm32"))]
pub(super) struct Counted<'a> {
    pub name: &'a str,
    pub uses: u32,
    pub tag: Option<Tag>,
    /// The first file that defines a type of this name.
    pub type_file: Option<FileId>,
    pub sole_file: Option<FileId>,
}

/// Whether a name starts with `prefix`, in any case unless that has a capital.
pub(super) fn completes(prefix: &str, name: &str) -> bool {
    name.as_bytes().get(..prefix.len()).is_some_and(|start| {
        start == prefix.as_bytes()
            || (start.eq_ignore_ascii_case(prefix.as_bytes())
                && !prefix.contains(char::is_uppercase))
    })
}

/// Alphabetical, and by case only among names that differ in nothing else.
pub(super) fn name_order(one: &str, other: &str) -> Ordering {
    let shared = one
        .bytes()
        .zip(other.bytes())
        .take_while(|(one, other)| one.eq_ignore_ascii_case(other))
        .count();
    let next = |name: &str| name.as_bytes().get(shared).map(u8::to_ascii_lowercase);
    next(one).cmp(&next(other)).then_with(|| one.cmp(other))
}
