//! Splits text into names, numbers and marks, in the same way for every language.

use std::ops::Range;

use logos::Logos;

use super::token::TokenKind;
use crate::model::Alphabet;
use crate::model::block::{Block, equal, within};

pub struct Splitter<'a> {
    text: &'a str,
    /// Where the next token is sought from.
    at: usize,
    /// Where the block ends whose bytes the two masks below stand for.
    block_end: usize,
    /// Neither blanks nor the `\` that continues a line.
    visible: u64,
    /// The ASCII characters of names.
    held: u64,
}

/// The marks that are never part of a longer one. They are most of all marks, and are spared a call of logos.
#[inline(always)]
fn lone_mark(byte: u8) -> Option<TokenKind> {
    const KINDS: [Option<TokenKind>; 256] = {
        let mut kinds = [None; 256];
        kinds[b'(' as usize] = Some(TokenKind::OpenParen);
        kinds[b'[' as usize] = Some(TokenKind::OpenSquare);
        kinds[b'{' as usize] = Some(TokenKind::OpenBrace);
        kinds[b')' as usize] = Some(TokenKind::CloseParen);
        kinds[b']' as usize] = Some(TokenKind::CloseSquare);
        kinds[b'}' as usize] = Some(TokenKind::CloseBrace);
        kinds[b',' as usize] = Some(TokenKind::Comma);
        kinds[b';' as usize] = Some(TokenKind::Semicolon);
        kinds
    };
    KINDS[usize::from(byte)]
}

impl<'a> Splitter<'a> {
    pub fn new(text: &'a str, from: usize) -> Self {
        Self {
            text,
            at: from,
            block_end: from,
            visible: 0,
            held: 0,
        }
    }

    /// The end of the last token, or of what was skipped after it.
    pub fn offset(&self) -> usize {
        self.at
    }

    /// Goes on from a later offset.
    #[inline]
    pub fn skip_to(&mut self, offset: usize) {
        self.at = self.at.max(offset.min(self.text.len()));
    }

    /// Goes on to the next block that has a token, if there is one.
    fn next_block(&mut self) -> Option<()> {
        self.visible = 0;
        while self.visible == 0 {
            self.skip_to(self.block_end);
            (self.at < self.text.len()).then_some(())?;
            let block = Block::at(self.text.as_bytes(), self.at);
            self.visible = !block.bits(|bytes| within(bytes, 0, b' ') | equal(bytes, b'\\'));
            self.held = block.bits(|bytes| Alphabet::Code.ascii_among(bytes));
            self.block_end = self.at + Block::BYTES;
        }
        Some(())
    }

    #[inline(never)]
    fn long_name_end(&self, start: usize) -> usize {
        start + Alphabet::Code.name_from(self.text, start).len()
    }
}

impl Iterator for Splitter<'_> {
    type Item = (TokenKind, Range<usize>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let text = self.text.as_bytes();
        loop {
            // A shift by an offset less the block's end is one by its place in the block.
            let place = |at: usize| at.wrapping_sub(self.block_end) as u32;
            let visible = self.visible.wrapping_shr(place(self.at));
            if self.at >= self.block_end || visible == 0 {
                self.next_block()?;
                continue;
            }
            let start = self.at + visible.trailing_zeros() as usize;
            let first = text[start];
            if let Some(kind) = lone_mark(first) {
                self.at = start + 1;
                return Some((kind, start..self.at));
            }
            self.at = start + self.held.wrapping_shr(place(start)).trailing_ones() as usize;
            if self.at == self.block_end || text.get(self.at).is_some_and(|it| !it.is_ascii()) {
                self.at = self.long_name_end(start);
            }
            if self.at > start {
                let kind = match first.is_ascii_digit() {
                    true => TokenKind::Number,
                    false => TokenKind::Name,
                };
                return Some((kind, start..self.at));
            } else if first.is_ascii() {
                let mut marks = TokenKind::lexer(&text[start..]);
                let kind = marks.next()?.unwrap_or(TokenKind::Operator);
                self.at = start + marks.span().end;
                return Some((kind, start..self.at));
            }
            // A character such as `—` is no token.
            self.at = self.text.ceil_char_boundary(start + 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tokens_are_the_same_wherever_the_blocks_end() {
        let long = "n".repeat(70);
        let gap = " ".repeat(70);
        let tokens = [
            "a", "$x_1", "0x1F", "café", "名", &long, "(", ";", "->", ">>=", "*",
        ];
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..500 {
            let expected =
                Vec::from_iter((0..random.usize(..40)).map(|_| random.choice(tokens).unwrap()));
            let mut text = String::new();
            for token in &expected {
                text.extend([
                    random.choice([" ", "\n\t", "\\\r\n", "—", &gap]).unwrap(),
                    token,
                ]);
            }
            let found = Vec::from_iter(Splitter::new(&text, 0).map(|(_, span)| &text[span]));
            assert_eq!(found, expected, "{text}");
        }
    }
}
