//! Strings stored once, and columns that refer to them by number.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::room::{OutOfMemory, grow};
use super::vocabulary::Vocabulary;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct NameId(pub u32);

impl NameId {
    pub const UNKNOWN: Self = Self(0);
    pub const EMPTY: Self = Self(1);

    /// The id of a word among the names that are collected from its vocabulary's words.
    #[inline]
    pub fn of_word(word: Option<impl Vocabulary>) -> Self {
        word.map_or(Self::EMPTY, |word| {
            Self(Self::EMPTY.0 + 1 + u32::from(word.index()))
        })
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Ids are dense and in order of first use, so an array indexed by them can stand for a map.
#[derive(Clone, Debug)]
pub struct Names {
    text: String,
    /// Name `n` owns `text[bounds[n]..bounds[n + 1]]`.
    bounds: Vec<u32>,
    /// Each name's hash is kept, so that the table grows without a look at any text.
    table: HashTable<(u32, NameId)>,
    hasher: RandomState,
}

impl Default for Names {
    fn default() -> Self {
        Self {
            text: String::new(),
            bounds: vec![0; 3],
            table: HashTable::new(),
            hasher: RandomState::default(),
        }
    }
}

impl<Text: AsRef<str>> FromIterator<Text> for Names {
    fn from_iter<Texts: IntoIterator<Item = Text>>(texts: Texts) -> Self {
        let mut names = Self::default();
        for text in texts {
            names.intern(Some(text.as_ref()));
        }
        names
    }
}

impl Serialize for Names {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Vec::from_iter(self.iter().flatten()).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Names {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::<&str>::deserialize(deserializer).map(Self::from_iter)
    }
}

/// The table goes by both the top and the bottom bits.
fn widen(hash: u32) -> u64 {
    u64::from(hash) << u32::BITS | u64::from(hash)
}

impl Names {
    #[inline]
    pub fn intern(&mut self, name: Option<&str>) -> NameId {
        match name {
            None => NameId::UNKNOWN,
            Some("") => NameId::EMPTY,
            Some(name) => self.intern_text(name),
        }
    }

    fn intern_text(&mut self, name: &str) -> NameId {
        let hash = self.hasher.hash_one(name) as u32;
        self.find_hashed(hash, name).unwrap_or_else(|| {
            let id = NameId(self.id_count() as u32);
            self.text.push_str(name);
            self.bounds.push(self.text.len() as u32);
            (self.table).insert_unique(widen(hash), (hash, id), |&(hash, _)| widen(hash));
            id
        })
    }

    pub fn find(&self, name: &str) -> Option<NameId> {
        if name.is_empty() {
            return Some(NameId::EMPTY);
        }
        self.find_hashed(self.hasher.hash_one(name) as u32, name)
    }

    #[inline]
    fn find_hashed(&self, hash: u32, name: &str) -> Option<NameId> {
        let is_it = |&(other, id): &(u32, NameId)| other == hash && self.spells(id, name);
        Some(self.table.find(widen(hash), is_it)?.1)
    }

    #[inline]
    fn span(&self, id: NameId) -> Range<usize> {
        self.bounds[id.index()] as usize..self.bounds[id.index() + 1] as usize
    }

    #[inline]
    fn spells(&self, id: NameId, name: &str) -> bool {
        self.text.as_bytes()[self.span(id)] == *name.as_bytes()
    }

    #[inline]
    pub fn get(&self, id: NameId) -> Option<&str> {
        match id {
            NameId::UNKNOWN => None,
            NameId::EMPTY => Some(""),
            _ => Some(&self.text[self.span(id)]),
        }
    }

    /// One more than the highest id; the unknown and the empty name always count.
    pub fn id_count(&self) -> usize {
        self.bounds.len() - 1
    }

    /// Whether any name is neither unknown nor empty.
    pub fn has_any(&self) -> bool {
        !self.text.is_empty()
    }

    pub fn any_holds(&self, character: char) -> bool {
        self.text.contains(character)
    }

    /// Every name in order of id, from the unknown one on.
    pub fn iter(&self) -> impl Iterator<Item = Option<&str>> {
        (0..self.id_count() as u32).map(|id| self.get(NameId(id)))
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct NameColumn {
    ids: Vec<NameId>,
    names: Names,
}

impl NameColumn {
    #[inline(always)]
    pub fn push(&mut self, name: Option<&str>) {
        let id = match name {
            Some(name) if !name.is_empty() => self.intern_next(name),
            _ => self.names.intern(name),
        };
        self.ids.push(id);
    }

    /// Paths and scopes come in runs, and comparing is cheaper than hashing.
    fn intern_next(&mut self, name: &str) -> NameId {
        match self.ids.last() {
            Some(&last) if self.names.spells(last, name) => last,
            _ => self.names.intern_text(name),
        }
    }

    pub(super) fn append(&mut self, later: &Self) {
        let ids = Vec::from_iter(later.names.iter().map(|name| self.names.intern(name)));
        self.ids.extend(later.ids.iter().map(|id| ids[id.index()]));
    }

    pub fn set(&mut self, index: usize, name: Option<&str>) {
        self.ids[index] = self.names.intern(name);
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<&str> {
        self.names.get(self.ids[index])
    }

    pub fn ids(&self) -> &[NameId] {
        &self.ids
    }

    pub fn names(&self) -> &Names {
        &self.names
    }

    #[inline]
    pub(super) fn try_reserve(&mut self, more: usize) -> Result<(), OutOfMemory> {
        grow(&mut self.ids, more)
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.ids.shrink_to_fit();
    }
}
