//! The one definition of a name, which the lexer, searches, filters and importers share.
//!
//! A name is a run of letters and digits of any script, accents and `_`. Only `$` depends on the
//! language.

use std::ops::Range;

use wide::u8x16;

use super::block::{Block, equal, letters, within};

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

    /// Which of sixteen bytes are a name's ASCII characters.
    #[inline(always)]
    pub(crate) fn ascii_among(self, bytes: u8x16) -> u8x16 {
        letters(bytes)
            | within(bytes, b'0', b'9')
            | equal(bytes, b'_')
            | equal(bytes, if self == Self::Code { b'$' } else { b'_' })
    }

    /// How many of the first bytes are a name's ASCII characters. A survey reads the name of every
    /// `#define`, and Linux has five million, so sixteen bytes are tested at once.
    #[inline]
    fn ascii_length(self, bytes: &[u8]) -> usize {
        let mut length = 0;
        while let Some(&block) = bytes[length..].first_chunk() {
            let held = self.ascii_among(u8x16::from_array(block));
            let count = held.to_bitmask().trailing_ones() as usize;
            length += count;
            if count < size_of::<u8x16>() {
                return length;
            }
        }
        length
            + bytes[length..]
                .iter()
                .take_while(|&&byte| self.holds_ascii(byte))
                .count()
    }

    /// Visits each name and number of a text in order, until `visit` says true. Says whether it did.
    #[inline]
    pub fn any_word(self, text: &str, mut visit: impl FnMut(Range<usize>) -> bool) -> bool {
        // Where the word that is open started.
        let mut open = None;
        for base in (0..=text.len()).step_by(Block::BYTES) {
            let block = Block::at(text.as_bytes(), base);
            let held = match block.bits(|bytes| within(bytes, 0x80, 0xff)) {
                0 => block.bits(|bytes| self.ascii_among(bytes)),
                _ => (base..text.len().min(base + Block::BYTES))
                    .rev()
                    .fold(0, |bits, at| {
                        bits << 1
                            | u64::from(
                                text[text.floor_char_boundary(at)..]
                                    .starts_with(|it| self.holds(it)),
                            )
                    }),
            };
            let follows_held = held << 1 | u64::from(open.is_some());
            let (mut starts, mut ends) = (held & !follows_held, !held & follows_held);
            let next = |bits: &mut u64| {
                let at = base + bits.trailing_zeros() as usize;
                *bits &= bits.wrapping_sub(1);
                at
            };
            while ends != 0 {
                let start = open.take().unwrap_or_else(|| next(&mut starts));
                if visit(start..next(&mut ends)) {
                    return true;
                }
            }
            if starts != 0 {
                open = Some(next(&mut starts));
            }
        }
        false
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
        let ascii = self.ascii_length(rest.as_bytes());
        if rest.as_bytes().get(ascii).is_none_or(u8::is_ascii) {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_ends_at_the_first_character_that_the_alphabet_lacks() {
        let others = ['é', '\u{301}', '名', '，', '—'];
        for alphabet in [Alphabet::Code, Alphabet::Words] {
            for character in ('\0'..='\x7f').chain(others) {
                for before in [0, 1, 15, 16, 17, 33] {
                    let text = format!("{}{character}{}", "a".repeat(before), "b".repeat(before));
                    let expected = if alphabet.holds(character) {
                        text.len()
                    } else {
                        before
                    };
                    assert_eq!(
                        alphabet.name_from(&text, 0).len(),
                        expected,
                        "{alphabet:?} {text:?}"
                    );
                }
            }
        }
    }
}
