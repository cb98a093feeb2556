//! A text as tokens, with the small questions that every later pass asks of them.
//!
//! Promise: any index may be asked about. Those outside the text are edges.

use std::ops::Range;

use super::token::{Group, Kind, Token};
use super::{Language, Tag};
use crate::model::Place;

/// How far any look around one token may go, which keeps the whole analysis linear.
pub(super) const REACH: usize = 256;

/// A function's tokens, from the start of its declaration to the end of its body.
#[derive(Clone, Copy, Debug)]
pub(super) struct Function {
    pub first: usize,
    pub name: usize,
    pub last: usize,
}

/// A comment or a string.
#[derive(Clone, Copy, Debug)]
pub(super) struct Aside {
    pub start: u32,
    pub end: u32,
    pub place: Place,
}

pub(super) fn place_at(asides: &[Aside], offset: usize) -> Place {
    let next = asides.partition_point(|aside| aside.end as usize <= offset);
    match asides.get(next) {
        Some(aside) if aside.start as usize <= offset => aside.place,
        _ => Place::Code,
    }
}

/// What lexing fills, kept between texts to spare allocations.
#[derive(Debug, Default)]
pub(super) struct Buffers {
    /// An edge, the code, an edge, then the directives: they may interrupt any statement.
    pub tokens: Vec<Token>,
    pub directives: Vec<Token>,
    pub asides: Vec<Aside>,
    pub functions: Vec<Function>,
}

pub(super) struct Code<'a> {
    pub text: &'a str,
    pub language: Language,
    pub tokens: &'a mut [Token],
    pub first_directive: usize,
    pub asides: &'a [Aside],
    pub functions: &'a mut Vec<Function>,
}

impl<'a> Code<'a> {
    #[inline]
    pub fn token(&self, at: usize) -> &Token {
        self.tokens.get(at).unwrap_or(&Token::EDGE)
    }

    #[inline]
    pub fn kind(&self, at: usize) -> Kind {
        self.token(at).kind
    }

    /// The kind of the token before.
    #[inline]
    pub fn before(&self, at: usize) -> Kind {
        self.kind(at.wrapping_sub(1))
    }

    #[inline]
    pub fn mate(&self, at: usize) -> usize {
        self.token(at).mate as usize
    }

    #[inline]
    pub fn parent(&self, at: usize) -> usize {
        self.token(at).parent as usize
    }

    #[inline]
    pub fn group(&self, opener: usize) -> Group {
        self.token(opener).group
    }

    /// The group that a token is in.
    #[inline]
    pub fn context(&self, at: usize) -> Group {
        self.group(self.parent(at))
    }

    /// The opening brackets around a token, from the inside out.
    pub fn ancestors(&self, at: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(self.parent(at)), |&opener| Some(self.parent(opener)))
            .take_while(|&opener| opener != 0)
            .take(REACH / 4)
    }

    /// The next token at the same depth.
    #[inline]
    pub fn skip(&self, at: usize) -> usize {
        if self.kind(at).is_opener() {
            self.mate(at).max(at) + 1
        } else {
            at + 1
        }
    }

    /// The tokens at the depth of `from`, up to the end of their group.
    pub fn siblings(&self, from: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(from), |&at| Some(self.skip(at)))
            .take_while(|&at| self.kind(at) != Kind::Edge && !self.kind(at).is_closer())
    }

    /// The token after a name such as `a##b` or `a::b`, whose parts are joined by one of `joins`.
    #[inline]
    pub fn joined_end(&self, name: usize, joins: &[Kind]) -> usize {
        let mut end = name + 1;
        while joins.contains(&self.kind(end))
            && matches!(self.kind(end + 1), Kind::Name | Kind::Number)
        {
            end += 2;
        }
        end
    }

    /// The first sibling within reach that is one of `kinds`.
    pub fn find(&self, from: usize, kinds: &[Kind]) -> Option<usize> {
        self.siblings(from)
            .take(REACH)
            .find(|&at| kinds.contains(&self.kind(at)))
    }

    #[inline]
    pub fn span(&self, at: usize) -> Range<usize> {
        let token = self.token(at);
        token.start as usize..token.end as usize
    }

    #[inline]
    pub fn word(&self, at: usize) -> &'a str {
        self.text.get(self.span(at)).unwrap_or("")
    }

    /// Whether nothing lies between a token and the one before.
    pub fn touches_previous(&self, at: usize) -> bool {
        self.token(at.wrapping_sub(1)).end == self.token(at).start
    }

    /// Whether a line ends between a token and the one before.
    pub fn follows_line_break(&self, at: usize) -> bool {
        let gap = self.token(at.wrapping_sub(1)).end as usize..self.token(at).start as usize;
        self.text
            .as_bytes()
            .get(gap)
            .is_none_or(|gap| gap.contains(&b'\n'))
    }

    pub fn in_directive(&self, at: usize) -> bool {
        at >= self.first_directive
    }

    pub fn is_fragment(&self) -> bool {
        self.group(0) == Group::Unknown
    }

    pub fn set_group(&mut self, at: usize, group: Group) {
        if let Some(token) = self.tokens.get_mut(at) {
            token.group = group;
        }
    }

    /// Tags a name, unless it has a tag already.
    pub fn tag(&mut self, at: usize, tag: Tag) {
        if let Some(token) = self
            .tokens
            .get_mut(at)
            .filter(|token| token.kind == Kind::Name)
        {
            token.tag.get_or_insert(tag);
        }
    }

    /// Marks the names of a type, leaving alone macro calls and what brackets hold.
    pub fn mention(&mut self, Range { mut start, end }: Range<usize>) {
        while start < end {
            if self.kind(start + 1) != Kind::OpenParen || self.group(start + 1) == Group::Claimed {
                self.tag(start, Tag::Mention);
            }
            start = self.skip(start);
        }
    }

    pub fn add_function(&mut self, first: usize, name: usize, last: usize) {
        if !self.in_directive(name) {
            self.functions.push(Function { first, name, last });
        }
    }

    /// What a variable declared at a token would be.
    pub fn variable_tag(&self, at: usize) -> Tag {
        match self.context(at) {
            Group::File => Tag::Variable,
            Group::Record | Group::Enum => Tag::Member,
            Group::Arguments => Tag::Argument,
            Group::Parameters | Group::Call => Tag::Parameter,
            Group::Unknown | Group::MacroBody => Tag::Undecided,
            _ => Tag::Local,
        }
    }

    /// The first name that overlaps a span of the text.
    pub fn name_in(&self, span: &Range<usize>) -> Option<usize> {
        [
            1..self.first_directive,
            self.first_directive..self.tokens.len(),
        ]
        .into_iter()
        .filter_map(|part| {
            let passed =
                self.tokens[part.clone()].partition_point(|token| token.end as usize <= span.start);
            (part.start + passed..part.end)
                .take_while(|&at| self.span(at).start < span.end)
                .find(|&at| self.kind(at) == Kind::Name)
        })
        .min_by_key(|&at| self.token(at).start)
    }
}

/// Whether a name is written as macros are.
pub(super) fn is_capitals(name: &str) -> bool {
    name.len() > 1 && !name.bytes().any(|byte| byte.is_ascii_lowercase())
}

/// Whether a name is written as types are: `size_t`, `u32`, `__le16`, `ulong`.
pub(super) fn looks_like_type(name: &str) -> bool {
    let name = name.trim_start_matches('_');
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let is_sized = matches!(&name[stem.len()..], "8" | "16" | "32" | "64" | "128");
    let is_any =
        |word: &str, words: &[&str]| words.iter().any(|other| word.eq_ignore_ascii_case(other));
    name.ends_with("_t")
        || (is_sized && is_any(stem, &["u", "s", "i", "le", "be", "int", "uint"]))
        || is_any(name, &["uint", "ulong", "ushort", "uchar", "type"])
}
