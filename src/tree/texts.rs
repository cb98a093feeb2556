//! The text of each file, or the note that it is awaited. It knows nothing of where text comes from.
//!
//! Invariant: a text that is absent is never given as empty, and one that is at hand stays.

use std::collections::BTreeSet;

use super::catalog::FileId;

pub(super) const NOT_REQUESTED: &str =
    "a file's text must be requested and supplied before it is read";

pub(super) struct Texts {
    /// Each text is an allocation of its own, so a tree grows without ever being copied.
    texts: Vec<Option<Box<str>>>,
    awaited: BTreeSet<FileId>,
}

impl Texts {
    pub fn new(texts: Vec<Option<Box<str>>>) -> Self {
        Self {
            texts,
            awaited: BTreeSet::new(),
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

    pub fn take_awaited(&mut self) -> Vec<FileId> {
        std::mem::take(&mut self.awaited).into_iter().collect()
    }

    pub fn supply(&mut self, file: FileId, text: String) {
        self.awaited.remove(&file);
        self.texts[file.index()].get_or_insert(text.into());
    }
}
