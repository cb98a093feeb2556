//! Cuts text into tokens. logos finds them, and those that depend on the language are settled here.
//!
//! Promise: tokens are in order, do not overlap, and start and end on character boundaries.

use std::ops::Range;

use logos::{Lexer, Logos};
use memchr::memchr3;

use super::interpolation::{literal_prefix, text_pieces};
use super::keywords::Keywords;
use super::literals::{
    block_comment_end, character_end, end_after, line_end, quoted_end, regex_end, triple_quoted_end,
};
use super::token::TokenKind;
use super::traits::{Backtick, Comments, Dialect, Traits};
use crate::model::Alphabet;

pub struct Scanner<'a> {
    lexer: Lexer<'a, TokenKind>,
    text: &'a str,
    traits: &'static Traits,
    keywords: &'static Keywords,
    /// A `/` may open a literal, or a `}` may go back into one.
    has_literals_in_operators: bool,
    /// The kind of the last token that was no comment.
    previous: TokenKind,
    /// For each `${` of a template that is open, how many braces are open inside it.
    templates: Vec<u32>,
    /// The text still to come of an interpolated string, last first.
    pieces: Vec<Range<usize>>,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str, from: usize, dialect: &'static Dialect) -> Self {
        let traits = &dialect.traits;
        let mut lexer = TokenKind::lexer(text.as_bytes());
        lexer.bump(from);
        Self {
            lexer,
            text,
            traits,
            keywords: &dialect.keywords,
            has_literals_in_operators: traits.has_regex_literals
                || traits.backtick == Backtick::Template,
            previous: TokenKind::Edge,
            templates: Vec::new(),
            pieces: Vec::new(),
        }
    }

    /// Goes on from a later offset.
    pub fn skip_to(&mut self, offset: usize) {
        let offset = offset.min(self.text.len());
        self.lexer
            .bump(offset.saturating_sub(self.lexer.span().end));
    }

    /// Takes the rest of `<stdio.h>`, whose `<` was the last token, and gives its end. Without a `>`
    /// before `limit`, it takes nothing.
    pub fn take_header_name(&mut self, limit: usize) -> usize {
        let from = self.lexer.span().end;
        let rest = self.text.as_bytes().get(from..limit).unwrap_or_default();
        let end = from + memchr::memchr(b'>', rest).map_or(0, |closer| closer + 1);
        self.skip_to(end);
        end
    }

    /// The end of a stretch of template text: its closing quote, or its next `${`.
    fn template_end(&mut self, mut at: usize) -> usize {
        let text = self.text.as_bytes();
        while let Some(found) = text
            .get(at..)
            .and_then(|rest| memchr3(b'`', b'\\', b'$', rest))
        {
            at += found + 1;
            match text[at - 1] {
                b'`' => return at,
                b'\\' => at += 1,
                _ if text.get(at) == Some(&b'{') => {
                    self.templates.push(0);
                    return at + 1;
                }
                _ => {}
            }
        }
        text.len()
    }

    /// The end of the literal that the quote at `start` opens, if it opens one.
    fn string_end(&mut self, start: usize) -> Option<usize> {
        let (text, traits) = (self.text.as_bytes(), self.traits);
        let quote = text[start];
        match quote {
            _ if !traits.has_strings => None,
            b'`' => match traits.backtick {
                Backtick::Nothing => None,
                Backtick::RawString => Some(end_after(text, start + 1, b"`")),
                Backtick::Template => Some(self.template_end(start + 1)),
            },
            _ if traits.has_triple_quotes && text[start..].starts_with(&[quote; 3]) => {
                Some(triple_quoted_end(text, start))
            }
            b'"' => (traits.raw_string_end)(text, start).or_else(|| {
                Some(quoted_end(
                    text,
                    start + 1,
                    quote,
                    traits.strings_span_lines,
                ))
            }),
            _ if traits.apostrophes_quote_strings => {
                Some(quoted_end(text, start + 1, quote, false))
            }
            // `1'000'000` holds no packed character.
            _ => character_end(
                text,
                start,
                traits.has_macros && self.previous != TokenKind::Number,
            ),
        }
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

    /// Whether a `/` here divides, as in `a / b / c`, or closes a JSX element, as in `</b>`.
    fn slash_is_operator(&self) -> bool {
        use TokenKind::*;
        !self.traits.has_regex_literals
            || matches!(
                self.previous,
                Name | Number
                    | String
                    | Value
                    | CloseParen
                    | CloseSquare
                    | CloseBrace
                    | Increment
                    | Less
            )
    }

    /// Whether a short name is that of `L"…"` or `rb'…'`.
    #[inline]
    fn is_literal_prefix(&self, name: &Range<usize>) -> bool {
        let text = self.text.as_bytes();
        matches!(text.get(name.end), Some(b'"' | b'\''))
            && self.traits.has_expressions
            && text[name.clone()]
                .iter()
                .all(|letter| b"bfLrRuU8$".contains(letter))
    }

    /// Makes a word of a token such as `café`, `été` or the `a` of `a—`. A lone `—` gives way to the next token.
    #[cold]
    fn beyond_ascii(&mut self) -> Option<(TokenKind, Range<usize>)> {
        loop {
            let start = self.lexer.span().start;
            let word = Alphabet::Code.name_from(self.text, start);
            if let Some(first) = word.bytes().next() {
                self.skip_to(start + word.len());
                let kind = if first.is_ascii_digit() {
                    TokenKind::Number
                } else {
                    TokenKind::Name
                };
                return Some((kind, start..start + word.len()));
            }
            let kind = self.lexer.next()?.unwrap_or(TokenKind::Operator);
            if kind != TokenKind::Foreign {
                return Some((kind, self.lexer.span()));
            }
        }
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
                (kind, block_comment_end(text, start, nests))
            }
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
            TokenKind::Arrow if !traits.arrow_is_member_access => (TokenKind::FatArrow, end),
            TokenKind::Operator | TokenKind::Update
                if text[start] == b'/' && !self.slash_is_operator() =>
            {
                regex_end(text, start).map_or((kind, end), |end| (TokenKind::String, end))
            }
            TokenKind::OpenBrace | TokenKind::CloseBrace => {
                match (kind, self.templates.last_mut()) {
                    (_, None) => {}
                    (TokenKind::OpenBrace, Some(depth)) => *depth += 1,
                    // The `}` of `${code}` goes back into the template's text.
                    (_, Some(0)) => {
                        self.templates.pop();
                        return (TokenKind::String, self.template_end(end));
                    }
                    (_, Some(depth)) => *depth -= 1,
                }
                (kind, end)
            }
            _ => (kind, end),
        }
    }
}

impl Iterator for Scanner<'_> {
    type Item = (TokenKind, Range<usize>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let text = self.text.as_bytes();
        let mut kind = self.lexer.next()?.unwrap_or(TokenKind::Operator);
        let mut span = self.lexer.span();
        if kind == TokenKind::Foreign {
            let token = self.beyond_ascii()?;
            kind = token.0;
            span = token.1;
        }
        if let Some(piece) = self.pieces.pop_if(|piece| piece.start <= span.start) {
            span.end = span.end.max(piece.end);
            self.skip_to(span.end);
            self.previous = TokenKind::String;
            return Some((TokenKind::String, span));
        }
        match kind {
            TokenKind::Name if span.len() < 3 && self.is_literal_prefix(&span) => {
                kind = TokenKind::Value
            }
            // After a dot even a keyword is a member: `promise.catch`.
            TokenKind::Name if matches!(self.previous, TokenKind::Dot | TokenKind::Paste) => {}
            TokenKind::Name => kind = self.keywords.kind(&text[span.clone()]),
            TokenKind::Operator
            | TokenKind::Update
            | TokenKind::OpenBrace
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
