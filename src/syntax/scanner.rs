//! Cuts text into tokens. logos finds them; where a comment or a string ends depends on the
//! language, and is settled here.
//!
//! Promise: tokens are in order, do not overlap, and start and end on character boundaries.

use std::ops::Range;

use logos::{Lexer, Logos};
use memchr::{memchr, memchr2, memchr3, memmem};

use super::Language;
use super::interpolation::{is_interpolated, text_pieces};
use super::keywords::Keywords;
use super::token::Kind;
use crate::model::Alphabet;

pub(super) struct Scanner<'a> {
    lexer: Lexer<'a, Kind>,
    source: &'a str,
    text: &'a [u8],
    language: Language,
    keywords: &'static Keywords,
    previous: Kind,
    /// For each `${` of a JavaScript template that is open, how many braces are open inside it.
    templates: Vec<u32>,
    /// The text still to come of an interpolated string, last first.
    pieces: Vec<Range<usize>>,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str, from: usize, language: Language) -> Self {
        let mut lexer = Kind::lexer(text.as_bytes());
        let mark = text.len() - text.trim_start_matches('\u{feff}').len();
        lexer.bump(from.max(mark));
        Self {
            lexer,
            source: text,
            text: text.as_bytes(),
            language,
            keywords: Keywords::of(language),
            previous: Kind::Edge,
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

    fn line_end(&self, from: usize) -> usize {
        memchr(b'\n', &self.text[from..]).map_or(self.text.len(), |at| from + at)
    }

    fn after(&self, from: usize, closer: &[u8]) -> usize {
        memmem::find(&self.text[from..], closer)
            .map_or(self.text.len(), |at| from + at + closer.len())
    }

    fn block_comment_end(&self, start: usize) -> usize {
        let nests = self.language == Language::Rust;
        let (mut at, mut depth) = (start + 2, 1);
        // `floor` keeps the star of an opening from also serving a closing.
        let mut floor = at;
        while let Some(found) = memchr(b'/', &self.text[at..]) {
            let slash = at + found;
            at = slash + 1;
            if slash > floor && self.text[slash - 1] == b'*' {
                depth -= 1;
                if depth == 0 {
                    return at;
                }
            } else if nests && self.text.get(at) == Some(&b'*') {
                depth += 1;
                at += 1;
                floor = at;
            }
        }
        self.text.len()
    }

    /// The end of a literal with backslash escapes, or else of the line that leaves it open.
    fn quoted_end(&self, mut at: usize, quote: u8, spans_lines: bool) -> Result<usize, usize> {
        let stop = if spans_lines { quote } else { b'\n' };
        while let Some(found) = self
            .text
            .get(at..)
            .and_then(|rest| memchr3(quote, b'\\', stop, rest))
        {
            at += found;
            match self.text[at] {
                b'\\' if self.text[at..].starts_with(b"\\\r\n") => at += 3,
                b'\\' => at += 2,
                b'\n' => return Err(at),
                _ => return Ok(at + 1),
            }
        }
        Err(self.text.len())
    }

    fn triple_quoted_end(&self, start: usize) -> usize {
        let (quotes, mut at) = (&self.text[start..start + 3], start + 3);
        while let Ok(end) = self.quoted_end(at, quotes[0], true) {
            if self.text[end - 1..].starts_with(quotes) {
                return end + 2;
            }
            at = end;
        }
        self.text.len()
    }

    /// The end of a stretch of template text: its closing quote, or its next `${`.
    fn template_end(&mut self, mut at: usize) -> usize {
        while let Some(found) = self
            .text
            .get(at..)
            .and_then(|rest| memchr3(b'`', b'\\', b'$', rest))
        {
            at += found + 1;
            match self.text[at - 1] {
                b'`' => return at,
                b'\\' => at += 1,
                _ if self.text.get(at) == Some(&b'{') => {
                    self.templates.push(0);
                    return at + 1;
                }
                _ => {}
            }
        }
        self.text.len()
    }

    /// The end of a literal that has no escapes, if the quote at `start` opens one.
    fn raw_string_end(&self, start: usize) -> Option<usize> {
        let (before, rest) = (&self.text[..start], &self.text[start + 1..]);
        match self.language {
            Language::Rust => {
                let hashes = before
                    .iter()
                    .rev()
                    .take_while(|&&byte| byte == b'#')
                    .count();
                let closer = [b"\"", &before[start - hashes..]];
                before[..start - hashes]
                    .ends_with(b"r")
                    .then(|| self.after(start + 1, &closer.concat()))
            }
            Language::Cpp if before.ends_with(b"R") => {
                let length = rest.iter().take(17).position(|&byte| byte == b'(')?;
                let delimiter = &rest[..length];
                (!delimiter.contains(&b' ') && !delimiter.contains(&b'"'))
                    .then(|| self.after(start + 1, &[b")", delimiter, b"\""].concat()))
            }
            Language::CSharp if before.ends_with(b"@") || before.ends_with(b"@$") => {
                let mut end = self.after(start + 1, b"\"");
                while self.text.get(end) == Some(&b'"') {
                    end = self.after(end + 1, b"\"");
                }
                Some(end)
            }
            _ => None,
        }
    }

    /// The end of the literal that the quote at `start` opens, if it opens one.
    fn string_end(&mut self, start: usize) -> Option<usize> {
        use Language::*;
        let quote = self.text[start];
        let tripled = self.text[start..].starts_with(&[quote; 3]);
        let either = |end: Result<usize, usize>| Some(end.unwrap_or_else(|end| end));
        match (quote, self.language) {
            (_, Text | Make | Shell) => None,
            (b'`', Go) => Some(self.after(start + 1, b"`")),
            (b'`', JavaScript) => Some(self.template_end(start + 1)),
            (b'`', _) => None,
            (_, Python | Java | CSharp) if tripled => Some(self.triple_quoted_end(start)),
            (b'"', language) => self
                .raw_string_end(start)
                .or_else(|| either(self.quoted_end(start + 1, quote, language == Rust))),
            (_, Python | JavaScript) => either(self.quoted_end(start + 1, quote, false)),
            _ => self.character_end(start),
        }
    }

    /// An apostrophe may also mark a lifetime, separate digits or be part of prose.
    fn character_end(&self, start: usize) -> Option<usize> {
        let rest = &self.text[start + 1..];
        let escaped = rest.first() == Some(&b'\\');
        let skipped = 1 + usize::from(escaped);
        let window = rest.get(skipped..rest.len().min(12))?;
        let length = skipped + memchr2(b'\'', b'\n', window)?;
        let single = length == 1 || escaped || !rest[0].is_ascii();
        let packed = self.language.has_macros() && length <= 4 && self.previous != Kind::Number;
        (rest[length] == b'\'' && (single || packed)).then_some(start + length + 2)
    }

    /// The end of a JavaScript regular expression, if the slash at `start` opens one.
    fn pattern_end(&self, start: usize) -> Option<usize> {
        use Kind::*;
        const LONGEST: usize = 2000;
        if matches!(
            self.previous,
            Name | Number | String | Value | CloseParen | CloseSquare | CloseBrace | Step | Less
        ) {
            return None;
        }
        let (mut in_class, mut escaped) = (false, false);
        for (at, &byte) in self.text.iter().enumerate().skip(start + 1).take(LONGEST) {
            match byte {
                b'\n' => break,
                _ if escaped => {}
                b'[' | b']' => in_class = byte == b'[',
                b'/' if !in_class => {
                    let flags = self.text[at + 1..].iter();
                    return Some(
                        at + 1 + flags.take_while(|flag| flag.is_ascii_lowercase()).count(),
                    );
                }
                _ => {}
            }
            escaped = !escaped && byte == b'\\';
        }
        None
    }

    /// Whether a short name is that of `L"…"` or `rb'…'`.
    #[inline]
    fn is_literal_prefix(&self, name: &Range<usize>) -> bool {
        matches!(self.text.get(name.end), Some(b'"' | b'\''))
            && self.language.has_expressions()
            && self.text[name.clone()]
                .iter()
                .all(|letter| b"bfLrRuU8$".contains(letter))
    }

    /// Finishes a token that is, or is followed by, a character outside ASCII: `café`, `été`, `—`.
    #[cold]
    fn beyond_ascii(&mut self, mut kind: Kind) -> Option<(Kind, Range<usize>)> {
        loop {
            let mut span = self.lexer.span();
            if !matches!(kind, Kind::Name | Kind::Number | Kind::Foreign) {
                return Some((kind, span));
            }
            span.end = span.start + Alphabet::Code.name_from(self.source, span.start).len();
            if !span.is_empty() {
                self.skip_to(span.end);
                return Some((
                    if kind == Kind::Foreign {
                        Kind::Name
                    } else {
                        kind
                    },
                    span,
                ));
            }
            kind = self.lexer.next()?.unwrap_or(Kind::Operator);
        }
    }

    /// Settles the tokens whose meaning or length depends on the language.
    fn refine(&mut self, kind: Kind, Range { start, end }: Range<usize>) -> (Kind, usize) {
        let language = self.language;
        match kind {
            Kind::Comment if !language.has_slash_comments() => match self.text.get(end) {
                Some(b'=') => (Kind::Update, end + 1),
                _ => (Kind::Operator, end),
            },
            Kind::Comment if self.text[start + 1] == b'/' => (kind, self.line_end(end)),
            Kind::Comment => (kind, self.block_comment_end(start)),
            Kind::String => match self.string_end(start) {
                Some(end)
                    if self.pieces.is_empty() && is_interpolated(&self.text[..start], language) =>
                {
                    self.pieces = text_pieces(self.text, start..end);
                    self.pieces.reverse();
                    (kind, self.pieces.pop().map_or(end, |first| first.end))
                }
                Some(end) => (kind, end),
                None => (Kind::Operator, end),
            },
            Kind::Hash | Kind::Paste if language.has_hash_comments() => {
                let starts_word = start == 0 || self.text[start - 1].is_ascii_whitespace();
                if starts_word || language == Language::Python {
                    (Kind::Comment, self.line_end(end))
                } else {
                    (kind, end)
                }
            }
            Kind::Arrow if !language.has_macros() && language != Language::CSharp => {
                (Kind::FatArrow, end)
            }
            Kind::Operator | Kind::Update if self.text[start] == b'/' => self
                .pattern_end(start)
                .map_or((kind, end), |end| (Kind::String, end)),
            Kind::OpenBrace | Kind::CloseBrace => match self.templates.last_mut() {
                Some(0) if kind == Kind::CloseBrace => {
                    self.templates.pop();
                    (Kind::String, self.template_end(end))
                }
                Some(depth) => {
                    *depth = if kind == Kind::OpenBrace {
                        *depth + 1
                    } else {
                        *depth - 1
                    };
                    (kind, end)
                }
                None => (kind, end),
            },
            _ => (kind, end),
        }
    }
}

impl Iterator for Scanner<'_> {
    type Item = (Kind, Range<usize>);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let mut kind = self.lexer.next()?.unwrap_or(Kind::Operator);
        let mut span = self.lexer.span();
        if kind == Kind::Foreign || self.text.get(span.end).is_some_and(|next| !next.is_ascii()) {
            (kind, span) = self.beyond_ascii(kind)?;
        }
        let is_script = self.language == Language::JavaScript;
        if let Some(piece) = self.pieces.pop_if(|piece| piece.start <= span.start) {
            span.end = span.end.max(piece.end);
            self.skip_to(span.end);
            self.previous = Kind::String;
            return Some((Kind::String, span));
        }
        match kind {
            Kind::Name if span.len() < 3 && self.is_literal_prefix(&span) => kind = Kind::Value,
            // After a dot even a keyword is a member: `promise.catch`.
            Kind::Name if matches!(self.previous, Kind::Dot | Kind::Paste) => {}
            Kind::Name => kind = self.keywords.kind(&self.text[span.clone()]),
            Kind::Operator | Kind::Update | Kind::OpenBrace | Kind::CloseBrace if !is_script => {}
            Kind::Comment
            | Kind::String
            | Kind::Hash
            | Kind::Paste
            | Kind::Arrow
            | Kind::Operator
            | Kind::Update
            | Kind::OpenBrace
            | Kind::CloseBrace => {
                (kind, span.end) = self.refine(kind, span.clone());
                self.skip_to(span.end);
            }
            _ => {}
        }
        if kind != Kind::Comment {
            self.previous = kind;
        }
        Some((kind, span))
    }
}

/// Whether only blanks lie between the start of its line and `offset`.
pub(super) fn starts_line(text: &str, offset: usize) -> bool {
    let before = text[..offset].trim_end_matches([' ', '\t', '\u{a0}', '\u{feff}']);
    before.is_empty() || before.ends_with('\n')
}

/// The end of the line at `from`, after any continuation lines.
pub(super) fn logical_line_end(text: &[u8], mut from: usize) -> usize {
    while let Some(found) = memchr(b'\n', &text[from..]) {
        let line = &text[from..from + found];
        if !line.trim_ascii_end().ends_with(b"\\") {
            return from + found;
        }
        from += found + 1;
    }
    text.len()
}
