//! The one definition of a name, which the lexer, searches, filters and importers share.
//!
//! A name is a run of letters and digits of any script, accents and `_`. Only `$` depends on the
//! language.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alphabet {
    /// `$` is a letter, as in JavaScript's `$el`.
    Code,
    /// `$` only leads to a name, as in the shell's `$HOME` and assembly's `$SIZE`. Prose, `grep -w`
    /// and text of an unknown language go by this.
    Words,
}

/// The alphabets that each ASCII character is in: bit 0 for `Code`, and bit 1 for `Words`.
const ASCII: [u8; 256] = {
    let mut table = [0; 256];
    let mut byte = 0_u8;
    while byte.is_ascii() {
        table[byte as usize] = match byte {
            b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' | b'_' => 0b11,
            b'$' => 0b01,
            _ => 0,
        };
        byte += 1;
    }
    table
};

impl Alphabet {
    #[inline]
    fn holds_ascii(self, byte: u8) -> bool {
        ASCII[usize::from(byte)] & (1 << self as u8) != 0
    }

    /// Whether a name may have this character.
    #[inline]
    pub fn holds(self, character: char) -> bool {
        if character.is_ascii() {
            return self.holds_ascii(character as u8);
        }
        let is_combining_accent = matches!(character, '\u{300}'..='\u{36f}');
        character.is_alphanumeric() || is_combining_accent
    }

    /// Whether a name may have every character of `text`.
    pub fn holds_all(self, text: &str) -> bool {
        text.chars().all(|character| self.holds(character))
    }

    /// The run of a name's characters that starts at byte `start`. It is empty if there is none.
    #[inline]
    pub fn name_from(self, text: &str, start: usize) -> &str {
        let rest = text.get(start..).unwrap_or_default();
        let Some(ascii) = rest.bytes().position(|byte| !self.holds_ascii(byte)) else {
            return rest;
        };
        if rest.as_bytes()[ascii].is_ascii() {
            return &rest[..ascii];
        }
        let after = rest[ascii..].trim_start_matches(|character| self.holds(character));
        &rest[..rest.len() - after.len()]
    }

    /// The run of a name's characters that holds byte `offset` or ends there.
    #[inline]
    pub fn name_around(self, text: &str, offset: usize) -> Range<usize> {
        let before = text[..offset].trim_end_matches(|character| self.holds(character));
        before.len()..offset + self.name_from(text, offset).len()
    }

    /// Whether `span` is not part of a longer name.
    #[inline]
    pub fn stands_alone(self, text: &str, span: &Range<usize>) -> bool {
        let holds = |character| self.holds(character);
        !text[..span.start].ends_with(holds) && !text[span.end..].starts_with(holds)
    }
}
