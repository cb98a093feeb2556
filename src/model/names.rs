//! Strings stored once, and columns that refer to them by number.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::room::{OutOfMemory, grow};
use super::vocabulary::Vocabulary;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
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
    table: HashTable<NameId>,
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

fn slice<'a>(text: &'a str, bounds: &[u32], id: NameId) -> &'a str {
    &text[bounds[id.index()] as usize..bounds[id.index() + 1] as usize]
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
        let Self {
            text,
            bounds,
            table,
            hasher,
        } = self;
        let hash = hasher.hash_one(name);
        if let Some(&id) = table.find(hash, |&id| slice(text, bounds, id) == name) {
            return id;
        }
        let id = NameId(bounds.len() as u32 - 1);
        text.push_str(name);
        bounds.push(text.len() as u32);
        table.insert_unique(hash, id, |&id| hasher.hash_one(slice(text, bounds, id)));
        id
    }

    pub fn find(&self, name: &str) -> Option<NameId> {
        if name.is_empty() {
            return Some(NameId::EMPTY);
        }
        let hash = self.hasher.hash_one(name);
        self.table
            .find(hash, |&id| slice(&self.text, &self.bounds, id) == name)
            .copied()
    }

    #[inline]
    pub fn get(&self, id: NameId) -> Option<&str> {
        (id != NameId::UNKNOWN).then(|| slice(&self.text, &self.bounds, id))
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

#[derive(Clone, Debug, Default)]
pub struct NameColumn {
    ids: Vec<NameId>,
    names: Names,
}

impl NameColumn {
    #[inline]
    pub fn push(&mut self, name: Option<&str>) {
        // Paths and scopes come in runs, and comparing is cheaper than hashing.
        let id = match self.ids.last() {
            Some(&last) if name.is_some() && self.names.get(last) == name => last,
            _ => self.names.intern(name),
        };
        self.ids.push(id);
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
