//! Tells a language's reserved words from names.

use super::token::TokenKind;

/// Words, with spaces between them, under the part that they play.
pub type KeywordList = &'static [(TokenKind, &'static str)];

/// An open-addressed table, sparse enough that most names miss at the first probe.
pub struct Keywords {
    slots: Box<[u8; Self::SLOTS]>,
    words: Vec<(&'static str, TokenKind)>,
}

impl Keywords {
    const SLOTS: usize = 4096;

    pub fn new(lists: &[KeywordList]) -> Self {
        let mut table = Self {
            slots: Box::new([0; Self::SLOTS]),
            words: Vec::new(),
        };
        for &(kind, words) in lists.iter().copied().flatten() {
            for word in words.split(' ') {
                let mut slot = Self::first_slot(word.as_bytes());
                while table.slots[slot] != 0 {
                    slot = (slot + 1) % Self::SLOTS;
                }
                table.words.push((word, kind));
                table.slots[slot] = table.words.len() as u8;
            }
        }
        table
    }

    #[inline]
    fn first_slot(word: &[u8]) -> usize {
        let [first, ..] = *word else { return 0 };
        let (middle, last) = (word[word.len() / 2], word[word.len() - 1]);
        let key = u32::from_le_bytes([first, middle, last, word.len() as u8]);
        (key.wrapping_mul(0x9E37_79B1) >> 20) as usize
    }

    /// The keyword's kind, or `TokenKind::Name`.
    #[inline]
    pub fn kind(&self, word: &[u8]) -> TokenKind {
        let mut slot = Self::first_slot(word);
        while let Some(index) = self.slots[slot].checked_sub(1) {
            let (keyword, kind) = self.words[usize::from(index)];
            if keyword.as_bytes() == word {
                return kind;
            }
            slot = (slot + 1) % Self::SLOTS;
        }
        TokenKind::Name
    }
}
