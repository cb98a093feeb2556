//! Cuts text into tokens. The splitter finds them, and those that depend on the language are settled here.
//!
//! Promise: tokens are in order, do not overlap, and start and end on character boundaries.

use std::ops::Range;

use memchr::memchr;

use super::embedding::Embedding;
use super::interpolation::{literal_prefix, text_pieces};
use super::keywords::Keywords;
use super::literals::{
    block_comment_end, character_end, end_after, line_end, looks_like_opening, quoted_end,
    regex_end, triple_quoted_end,
};
use super::splitter::Splitter;
use super::token::TokenKind;
use super::traits::{Backtick, Comments, Dialect, Traits};
use crate::model::Alphabet;

pub struct Scanner<'a> {
    splitter: Splitter<'a>,
    text: &'a str,
    traits: &'static Traits,
    keywords: &'static Keywords,
    /// A `/` may open a literal, or a `}` may go back into one.
    has_literals_in_operators: bool,
    /// The kind of the last token that was no comment.
    previous: TokenKind,
    embedding: Embedding,
    /// How many more literals and comments that do not close may be cut short. Each costs a search
    /// to the end of the text.
    cuts_left: u32,
    /// Where the last literal that did not close was ended.
    cut_at: usize,
    /// The text still to come of an interpolated string, last first.
    pieces: Vec<Range<usize>>,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str, from: usize, dialect: &'static Dialect) -> Self {
        let traits = &dialect.traits;
        Self {
            splitter: Splitter::new(text, from),
            text,
            traits,
            keywords: &dialect.keywords,
            has_literals_in_operators: traits.has_regex_literals
                || traits.backtick == Backtick::Template,
            previous: TokenKind::Edge,
            embedding: Embedding::default(),
            cuts_left: 0,
            cut_at: 0,
            pieces: Vec::new(),
        }
    }

    /// Takes the text as a whole file, where what never closes is a mistake, and ends with its line.
    pub fn in_whole_file(self) -> Self {
        Self {
            cuts_left: 64,
            ..self
        }
    }

    /// Whether the string that ends at `end` lacks its closing quote.
    pub fn was_cut_at(&self, end: usize) -> bool {
        self.cut_at == end
    }

    /// Goes on from a later offset.
    #[inline]
    pub fn skip_to(&mut self, offset: usize) {
        self.splitter.skip_to(offset);
    }

    /// Takes the rest of `<stdio.h>`, whose `<` was the last token, and gives its end. Without a `>`
    /// before `limit`, it takes nothing.
    pub fn take_header_name(&mut self, limit: usize) -> usize {
        let from = self.splitter.offset();
        let rest = self.text.as_bytes().get(from..limit).unwrap_or_default();
        let end = from + memchr::memchr(b'>', rest).map_or(0, |closer| closer + 1);
        self.skip_to(end);
        end
    }

    /// Ends what starts at `start` with its line, and not at `end`.
    #[cold]
    fn cut(&mut self, start: usize, end: usize) -> usize {
        let Some(left) = self.cuts_left.checked_sub(1) else {
            return end;
        };
        self.cuts_left = left;
        self.cut_at = line_end(self.text.as_bytes(), start);
        self.cut_at
    }

    /// Where a literal that may span lines ends, given where the next `quote` would end it.
    fn long_literal_end(&mut self, start: usize, end: usize, quote: &[u8]) -> usize {
        let text = self.text.as_bytes();
        let literal = &text[start..end];
        let is_unclosed = if literal.ends_with(quote) {
            memchr(b'\n', literal).is_some() && looks_like_opening(text, end, quote)
        } else {
            end == text.len()
        };
        if is_unclosed {
            self.cut(start, end)
        } else {
            end
        }
    }

    fn template_end(&mut self, start: usize) -> usize {
        let text = self.text.as_bytes();
        let end = self.long_literal_end(start, Embedding::template_end(text, start + 1), b"`");
        self.embedding.after_template_text(text, end);
        end
    }

    /// The end of a literal that must close on its line.
    #[inline]
    fn short_literal_end(&mut self, start: usize) -> usize {
        let text = self.text.as_bytes();
        let end = quoted_end(text, start + 1, text[start], false);
        if (end == start + 1 || text[end - 1] != text[start]) && self.cuts_left > 0 {
            self.cut_at = end;
        }
        end
    }

    /// The end of the literal that the quote at `start` opens, if it opens one.
    fn string_end(&mut self, start: usize) -> Option<usize> {
        let (text, traits) = (self.text.as_bytes(), self.traits);
        let quote = text[start];
        Some(match quote {
            _ if !traits.has_strings => return None,
            b'`' => match traits.backtick {
                Backtick::Nothing => return None,
                Backtick::RawString => {
                    self.long_literal_end(start, end_after(text, start + 1, b"`"), b"`")
                }
                Backtick::Template => self.template_end(start),
            },
            _ if traits.has_triple_quotes && text[start..].starts_with(&[quote; 3]) => {
                self.long_literal_end(start, triple_quoted_end(text, start), &[quote; 3])
            }
            b'"' => match (traits.raw_string_end)(text, start) {
                Some(end) if matches!(text[end - 1], b'"' | b'#') => end,
                Some(end) => self.cut(start, end),
                None if traits.strings_span_lines || self.embedding.is_in_tag() => {
                    self.long_literal_end(start, quoted_end(text, start + 1, quote, true), b"\"")
                }
                None => self.short_literal_end(start),
            },
            _ if traits.apostrophes_quote_strings => self.short_literal_end(start),
            _ => return character_end(text, start, traits.has_macros),
        })
    }

    /// Whether a quote is one of those in `1'000'000`.
    fn separates_digits(&self, quote: usize) -> bool {
        let text = self.text.as_bytes();
        self.previous == TokenKind::Number
            && self.traits.has_macros
            && matches!(text[quote - 1..], [before, b'\'', after, ..]
                if before.is_ascii_hexdigit() && after.is_ascii_hexdigit())
    }

    /// A literal, or of an interpolated one the text before its first `{code}`.
    fn string(&mut self, start: usize) -> Option<usize> {
        let end = self.string_end(start)?;
        let text = self.text.as_bytes();
        if !self.pieces.is_empty()
            || !(self.traits.is_interpolation_prefix)(literal_prefix(&text[..start]))
        {
            return Some(end);
        }
        self.pieces = text_pieces(text, start..end);
        self.pieces.reverse();
        Some(self.pieces.pop().map_or(end, |first| first.end))
    }

    fn follows_operand(&self) -> bool {
        use TokenKind::*;
        matches!(
            self.previous,
            Name | Number | String | Value | CloseParen | CloseSquare | CloseBrace | Increment
        )
    }

    /// The end of the regular expression that a `/` opens, unless it divides or is part of a tag.
    fn regex_end(&self, slash: usize) -> Option<usize> {
        let text = self.text.as_bytes();
        if !self.traits.has_regex_literals
            || self.embedding.is_in_tag()
            || text[..slash].ends_with(b"<")
        {
            return None;
        }
        let end = regex_end(text, slash)?;
        // A statement may start with one: `if (a) /b/.test(c)`.
        let starts_statement = || {
            matches!(self.previous, TokenKind::CloseParen | TokenKind::CloseBrace)
                && matches!(text[end..], [b'.', method, ..] if method.is_ascii_alphabetic())
        };
        (!self.follows_operand() || starts_statement()).then_some(end)
    }

    /// Whether a short name is that of `L"…"` or `rb'…'`.
    #[inline]
    fn is_literal_prefix(&self, name: &Range<usize>) -> bool {
        let text = self.text.as_bytes();
        matches!(text.get(name.end), Some(b'"' | b'\''))
            && name.len() < 4
            && self.traits.has_expressions
            && text[name.clone()]
                .iter()
                .all(|letter| b"bfLrRuU8$".contains(letter))
    }

    /// Gives the kind and the end of a token whose meaning or length depends on the language.
    fn refine(
        &mut self,
        kind: TokenKind,
        Range { start, end }: Range<usize>,
    ) -> (TokenKind, usize) {
        let (text, traits) = (self.text.as_bytes(), self.traits);
        match kind {
            // Python's `a // b` and `a //= b`.
            TokenKind::Comment if !traits.has_slash_comments() => match text.get(end) {
                Some(b'=') => (TokenKind::Update, end + 1),
                _ => (TokenKind::Operator, end),
            },
            TokenKind::Comment if text[start + 1] == b'/' => (kind, line_end(text, end)),
            TokenKind::Comment => {
                let nests = traits.comments == Comments::NestedSlashes;
                match block_comment_end(text, start, nests) {
                    end if end == text.len() && !text.ends_with(b"*/") => {
                        (kind, self.cut(start, end))
                    }
                    end => (kind, end),
                }
            }
            TokenKind::String if self.separates_digits(start) => (
                TokenKind::Number,
                end + Alphabet::Code.name_from(self.text, end).len(),
            ),
            TokenKind::String => self
                .string(start)
                .map_or((TokenKind::Operator, end), |end| (kind, end)),
            TokenKind::Hash | TokenKind::Paste if traits.has_hash_comments() => {
                let follows_blank = start == 0 || text[start - 1].is_ascii_whitespace();
                if follows_blank || traits.comments == Comments::Hash {
                    (TokenKind::Comment, line_end(text, end))
                } else {
                    (kind, end)
                }
            }
            TokenKind::Arrow => (TokenKind::FatArrow, end),
            TokenKind::Operator | TokenKind::Update if text[start] == b'/' => self
                .regex_end(start)
                .map_or((kind, end), |end| (TokenKind::String, end)),
            TokenKind::Less => {
                self.embedding.less(text, end, !self.follows_operand());
                (kind, end)
            }
            TokenKind::Greater | TokenKind::Operator if text[start] == b'>' => {
                self.embedding.greater(text, start).unwrap_or((kind, end))
            }
            TokenKind::OpenBrace => {
                self.embedding.open_brace();
                (kind, end)
            }
            TokenKind::CloseBrace => match self.embedding.close_brace(text, end) {
                Some(ending) => ending,
                None => (TokenKind::String, self.template_end(start)),
            },
            _ => (kind, end),
        }
    }
}

impl Iterator for Scanner<'_> {
    type Item = (TokenKind, Range<usize>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let text = self.text.as_bytes();
        let (mut kind, mut span) = self.splitter.next()?;
        if let Some(piece) = self.pieces.pop_if(|piece| piece.start <= span.start) {
            span.end = span.end.max(piece.end);
            self.skip_to(span.end);
            self.previous = TokenKind::String;
            return Some((TokenKind::String, span));
        }
        match kind {
            TokenKind::Name if self.is_literal_prefix(&span) => kind = TokenKind::Value,
            // After a dot even a keyword is a member: `promise.catch`.
            TokenKind::Name if matches!(self.previous, TokenKind::Dot | TokenKind::Paste) => {}
            TokenKind::Name => kind = self.keywords.kind(&text[span.clone()]),
            TokenKind::Arrow if self.traits.arrow_is_member_access => {}
            TokenKind::Operator
            | TokenKind::Update
            | TokenKind::OpenBrace
            | TokenKind::Less
            | TokenKind::Greater
            | TokenKind::CloseBrace
                if !self.has_literals_in_operators => {}
            TokenKind::Comment
            | TokenKind::String
            | TokenKind::Hash
            | TokenKind::Paste
            | TokenKind::Arrow
            | TokenKind::Operator
            | TokenKind::Update
            | TokenKind::OpenBrace
            | TokenKind::Less
            | TokenKind::Greater
            | TokenKind::CloseBrace => {
                let (refined, end) = self.refine(kind, span.clone());
                self.skip_to(end);
                kind = refined;
                span.end = end;
            }
            _ => {}
        }
        if kind != TokenKind::Comment {
            self.previous = kind;
        }
        Some((kind, span))
    }
}
