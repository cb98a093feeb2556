//! The text of each file, or the note that it is awaited. It knows nothing of where text comes from.
//!
//! Invariant: a text that is absent is never given as empty, and one that is at hand stays until it is let go of.

use std::collections::BTreeSet;

use foldhash::HashMap;

use super::catalog::FileId;
use super::gloss::Gloss;

pub(super) const NOT_REQUESTED: &str =
    "a file's text must be requested and supplied before it is read";

pub(super) struct Texts {
    /// Each text is an allocation of its own, so a tree grows without ever being copied.
    texts: Vec<Option<Box<str>>>,
    awaited: BTreeSet<FileId>,
    /// Of the texts that came from a published tree.
    glosses: HashMap<FileId, Gloss>,
}

impl Texts {
    pub fn new(texts: Vec<Option<Box<str>>>) -> Self {
        Self {
            texts,
            awaited: BTreeSet::new(),
            glosses: HashMap::default(),
        }
    }

    #[inline]
    pub fn get(&self, file: FileId) -> Option<&str> {
        self.texts[file.index()].as_deref()
    }

    /// A text that the caller knows to be at hand.
    #[inline]
    pub fn held(&self, file: FileId) -> &str {
        self.get(file).expect(NOT_REQUESTED)
    }

    /// Says whether a text is at hand. If not, it is awaited from now on.
    #[inline]
    pub fn request(&mut self, file: FileId) -> bool {
        let is_at_hand = self.get(file).is_some();
        if !is_at_hand {
            self.awaited.insert(file);
        }
        is_at_hand
    }

    #[inline]
    pub fn gloss(&self, file: FileId) -> Option<&Gloss> {
        self.glosses.get(&file)
    }

    pub fn supply_glossed(&mut self, file: FileId, text: String, gloss: Gloss) {
        self.supply(file, text);
        self.glosses.insert(file, gloss);
    }

    pub fn glossed_files(&self) -> Vec<FileId> {
        self.glosses.keys().copied().collect()
    }

    /// Only a published tree's text can be had again, so any other stays.
    pub fn let_go(&mut self, file: FileId) {
        if self.glosses.remove(&file).is_some() {
            self.texts[file.index()] = None;
        }
    }

    pub fn take_awaited(&mut self) -> Vec<FileId> {
        std::mem::take(&mut self.awaited).into_iter().collect()
    }

    pub fn supply(&mut self, file: FileId, text: String) {
        self.awaited.remove(&file);
        self.texts[file.index()].get_or_insert(text.into());
    }
}
