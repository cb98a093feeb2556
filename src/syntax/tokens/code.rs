//! A text as tokens, with the small questions that every later pass asks of them.
//!
//! Promise: any index may be asked about. Those outside the text are edges.

use std::ops::Range;

use super::token::{Group, Token, TokenKind};
use super::traits::Traits;
use crate::model::Place;
use crate::syntax::Tag;

/// How far any look around one token may go, which keeps the whole analysis linear.
pub const REACH: usize = 256;

/// A function's tokens, from the start of its declaration to the end of its body.
#[derive(Clone, Copy, Debug)]
pub struct Function {
    pub first: usize,
    pub name: usize,
    pub last: usize,
}

/// How one name is declared, in tokens.
#[derive(Clone, Debug)]
pub struct Declarator {
    pub name: usize,
    /// The `static int` of `static int a, *b[2];`. It is empty if no type is written.
    pub written_type: Range<usize>,
    /// The `*b[2]` of the same, or all of `struct s { … }`.
    pub extent: Range<usize>,
}

impl Declarator {
    pub fn untyped(name: usize, extent: Range<usize>) -> Self {
        Self {
            name,
            written_type: name..name,
            extent,
        }
    }
}

/// The bytes of a comment or a string.
#[derive(Clone, Copy, Debug)]
pub struct NonCode {
    pub start: u32,
    pub end: u32,
    pub place: Place,
}

pub fn place_at(non_code: &[NonCode], offset: usize) -> Place {
    let next = non_code.partition_point(|part| part.end as usize <= offset);
    match non_code.get(next) {
        Some(part) if part.start as usize <= offset => part.place,
        _ => Place::Code,
    }
}

/// What the passes fill, kept between texts to spare allocations.
#[derive(Debug, Default)]
pub struct Buffers {
    /// An edge, the code, an edge, then the directives: they may interrupt any statement.
    pub tokens: Vec<Token>,
    pub directives: Vec<Token>,
    pub non_code: Vec<NonCode>,
    pub functions: Vec<Function>,
    pub declarators: Vec<Declarator>,
    pub record_names: Vec<(usize, usize)>,
    pub first_directive: usize,
}

impl Buffers {
    /// What was last lexed into these buffers, given the same text.
    pub fn code<'a>(&'a mut self, text: &'a str, traits: &'static Traits) -> Code<'a> {
        Code {
            text,
            traits,
            tokens: &mut self.tokens,
            first_directive: self.first_directive,
            non_code: &self.non_code,
            functions: &mut self.functions,
            declarators: &mut self.declarators,
            record_names: &mut self.record_names,
        }
    }
}

pub struct Code<'a> {
    pub text: &'a str,
    pub traits: &'static Traits,
    pub tokens: &'a mut [Token],
    pub first_directive: usize,
    pub non_code: &'a [NonCode],
    pub functions: &'a mut Vec<Function>,
    pub declarators: &'a mut Vec<Declarator>,
    /// The opening bracket of each named record's body, or the name of a member that stands in no such
    /// body, and the token of the record's name.
    pub record_names: &'a mut Vec<(usize, usize)>,
}

impl<'a> Code<'a> {
    #[inline]
    pub fn token(&self, at: usize) -> &Token {
        self.tokens.get(at).unwrap_or(&Token::EDGE)
    }

    #[inline]
    pub fn kind(&self, at: usize) -> TokenKind {
        self.token(at).kind
    }

    /// The kind of the token before.
    #[inline]
    pub fn before(&self, at: usize) -> TokenKind {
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
            .take_while(|&at| self.kind(at) != TokenKind::Edge && !self.kind(at).is_closer())
    }

    /// The token after a name such as `a##b` or `a::b`, whose parts are joined by one of `joins`.
    #[inline]
    pub fn joined_end(&self, name: usize, joins: &[TokenKind]) -> usize {
        let mut end = name + 1;
        while joins.contains(&self.kind(end))
            && matches!(self.kind(end + 1), TokenKind::Name | TokenKind::Number)
        {
            end += 2;
        }
        end
    }

    /// The first sibling within reach that is one of `kinds`.
    pub fn find(&self, from: usize, kinds: &[TokenKind]) -> Option<usize> {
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
            .filter(|token| token.kind == TokenKind::Name)
        {
            token.tag.get_or_insert(tag);
        }
    }

    /// Marks the names of a type, leaving alone macro calls and what brackets hold.
    pub fn mention(&mut self, Range { mut start, end }: Range<usize>) {
        while start < end {
            if self.kind(start + 1) != TokenKind::OpenParen
                || self.group(start + 1) == Group::Claimed
            {
                self.tag(start, Tag::Mention);
            }
            // The other branches of an `#if` are read on their own.
            start = self.skip(start).max(self.mate(start) + 1);
        }
    }

    /// Marks every name in a list of bases or generic arguments as a type, and claims its commas.
    pub fn claim_as_types(&mut self, tokens: Range<usize>) {
        for at in tokens.take(REACH) {
            self.tag(at, Tag::Mention);
            if self.kind(at) == TokenKind::Comma {
                self.set_group(at, Group::Claimed);
            }
        }
    }

    /// Says that a bracket is the body of a record or an enumeration.
    pub fn set_record(&mut self, body: usize, group: Group, name: Option<usize>) {
        self.set_group(body, group);
        if let Some(name) = name.filter(|&name| self.kind(name) == TokenKind::Name) {
            self.record_names.push((body, name));
        }
    }

    /// Says whose a method or an attribute is, where no braces do: `func (r *T) name()`.
    pub fn set_class(&mut self, member: usize, class: usize) {
        if self.kind(class) == TokenKind::Name {
            self.record_names.push((member, class));
        }
    }

    pub fn add_declarator(&mut self, declarator: Declarator) {
        if !self.in_directive(declarator.name) {
            self.declarators.push(declarator);
        }
    }

    pub fn add_function(&mut self, first: usize, name: usize, last: usize) {
        if !self.in_directive(name) {
            self.functions.push(Function { first, name, last });
        }
    }

    /// The bytes of a function's whole name, given its word: `operator+=`, `~T`.
    pub fn title(&self, name: usize) -> Range<usize> {
        let word = self.span(name);
        if self.before(name) == TokenKind::Tilde && self.touches_previous(name) {
            return word.start - 1..word.end;
        } else if self.group(name + 1) != Group::Claimed || self.word(name) != "operator" {
            return word;
        }
        let is_in_title = |&at: &usize| {
            !matches!(self.group(at), Group::Arguments | Group::Parameters)
                && !self.follows_line_break(at)
// `[[nodiscard]]`
&& [at, at + 1].map(|at| self.kind(at)) != [TokenKind::OpenSquare; 2]
        };
        let last = (name + 1..self.first_directive)
            .take(REACH / 4)
            .take_while(is_in_title)
            .last();
        word.start..self.span(last.unwrap_or(name)).end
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
                .find(|&at| self.kind(at) == TokenKind::Name)
        })
        .min_by_key(|&at| self.token(at).start)
    }
}
