//! Reads the head of a C-style declaration: everything up to its `;`, `,`, `=` or body.
//!
//! No table of types is kept, since headers are not read. Which word is the declared name and
//! which are attribute macros is judged from position and spelling.

use super::code::{Code, REACH, is_capitals};
use super::token::{Group, Kind};
use super::{Language, Tag};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Head {
    pub name: Option<usize>,
    /// How sure we are of `name`. A later word replaces it only with a better claim.
    rank: u8,
    /// The parenthesis that makes `name` a function.
    pub parameters: Option<usize>,
    /// The first token after the head.
    pub end: usize,
    pub has_type: bool,
    /// Whether a keyword or a shape rules out an expression.
    pub is_certain: bool,
    /// The first `*` or `&`, which could also be an operator.
    pub pointer: Option<usize>,
    /// What `typedef` or `extern` makes of the name.
    pub storage: Option<Tag>,
    /// A macro call that stands where the type should, or that is the whole statement.
    pub leading_call: Option<usize>,
}

/// The rank of a name followed by parameters or an array bound.
const SHAPED: u8 = 8;

impl Head {
    /// The head of a further declarator, after a comma.
    pub fn continued(self) -> Self {
        Self {
            has_type: true,
            is_certain: true,
            storage: self.storage,
            ..Self::default()
        }
    }

    fn propose(&mut self, name: usize, rank: u8, parameters: Option<usize>) {
        // Of two like words the first is a type, but of two reserved ones the second is an attribute.
        let wins_tie = rank == self.rank && matches!(rank, CAPITALS | ORDINARY);
        if rank > self.rank || wins_tie {
            (self.name, self.rank, self.parameters) = (Some(name), rank, parameters);
        }
    }

    /// What came so far was no name after all, because more of the type follows.
    fn restart(&mut self) {
        (self.name, self.rank, self.parameters, self.has_type) = (None, 0, None, true);
    }

    fn is_complete(&self) -> bool {
        self.rank >= SHAPED
    }
}

const ORDINARY: u8 = 4;
const CAPITALS: u8 = 3;
const RESERVED: u8 = 2;

fn spelling_rank(name: &str) -> u8 {
    match name {
        _ if name.starts_with("__") && !name.ends_with("_t") => RESERVED,
        _ if is_capitals(name) => CAPITALS,
        _ => ORDINARY,
    }
}

impl Code<'_> {
    pub fn read_head(&mut self, start: usize, mut head: Head) -> Head {
        let mut at = start;
        while let Some(next) = self.head_part(at, start, &mut head) {
            at = next;
            // Only broken code leads out of its brackets.
            if self.kind(at - 1).is_closer() && self.mate(at - 1) < start {
                break;
            }
        }
        head.end = at;
        head
    }

    /// Takes in the part at `at` and says where the next starts, or that the head has ended.
    #[inline]
    fn head_part(&mut self, at: usize, start: usize, head: &mut Head) -> Option<usize> {
        let next = at + 1;
        let is_c = self.language == Language::C;
        match self.kind(at) {
            Kind::Name => return self.head_name(at, head),
            // `_Atomic(type)`
            Kind::Qualifier if !head.has_type && self.kind(next) == Kind::OpenParen => {
                (head.has_type, head.is_certain) = (true, true);
                return Some(self.skip(next));
            }
            Kind::Qualifier => head.is_certain = true,
            Kind::Attribute | Kind::Storage
                if self.kind(next) == Kind::OpenParen && self.language.has_macros() =>
            {
                return Some(self.skip(next));
            }
            Kind::Attribute if !is_c => {}
            Kind::OpenSquare if head.name.is_some() => {
                head.rank |= SHAPED;
                return Some(self.skip(at));
            }
            Kind::OpenParen => return self.nested_declarator(at, head),
            _ if head.is_complete() => return None,
            Kind::Storage => head.is_certain = true,
            Kind::Extern => (head.is_certain, head.storage) = (true, Some(Tag::Extern)),
            Kind::Typedef => (head.is_certain, head.storage) = (true, Some(Tag::Typedef)),
            Kind::String if self.before(at) == Kind::Extern => {}
            Kind::Type | Kind::Typeof | Kind::Record | Kind::Enum => {
                head.restart();
                head.is_certain = true;
                return Some(match self.kind(at) {
                    Kind::Type => next,
                    Kind::Typeof => self.skip(next),
                    _ => self.record(at),
                });
            }
            Kind::Star if head.has_type => {
                head.restart();
                head.pointer.get_or_insert(at);
            }
            _ if is_c => return None,
            _ => return self.head_part_beyond_c(at, start, head),
        }
        Some(next)
    }

    fn head_part_beyond_c(&mut self, at: usize, start: usize, head: &mut Head) -> Option<usize> {
        let next = at + 1;
        let is_cpp = self.language == Language::Cpp;
        match self.kind(at) {
            Kind::Ampersand | Kind::And if is_cpp && head.has_type => {
                head.restart();
                head.pointer.get_or_insert(at);
            }
            Kind::Template => head.is_certain = true,
            Kind::Keyword if self.word(at) == "requires" => return Some(self.constraint_end(next)),
            Kind::OpenAngle => return Some(self.skip(at)),
            Kind::Path | Kind::Ellipsis => {}
            Kind::Tilde
                if self.kind(next + 1) == Kind::OpenParen
                    && self.kind(next + 2) == Kind::CloseParen => {}
            Kind::Question if self.language == Language::CSharp && self.touches_previous(at) => {}
            Kind::Keyword
                if self.language == Language::CSharp && self.before(at) == Kind::Storage => {}
            // An attribute, or the brackets of an array type.
            Kind::OpenSquare
                if at == start
                    || !head.has_type
                    || matches!(
                        self.kind(next),
                        Kind::CloseSquare | Kind::Comma | Kind::OpenSquare
                    ) =>
            {
                return Some(self.skip(at));
            }
            Kind::At if self.kind(next) == Kind::Name => {
                let end = self.joined_end(next, &[Kind::Dot]);
                return Some(if self.kind(end) == Kind::OpenParen {
                    self.skip(end)
                } else {
                    end
                });
            }
            Kind::At => {}
            Kind::Overload => {
                let from = if self.kind(next) == Kind::OpenParen {
                    self.skip(next)
                } else {
                    next
                };
                let parameters = self.find(from, &[Kind::OpenParen, Kind::Semicolon])?;
                head.is_certain = true;
                head.propose(at, SHAPED | ORDINARY, Some(parameters));
                return Some(self.skip(parameters));
            }
            _ => return None,
        }
        Some(next)
    }

    /// The end of C++'s `A<T> && (b || c)` after `requires`.
    fn constraint_end(&self, start: usize) -> usize {
        let goes_on = |&at: &usize| {
            at == start
                || matches!(
                    self.kind(at),
                    Kind::OpenAngle | Kind::Path | Kind::And | Kind::Operator
                )
                || matches!(
                    self.before(at),
                    Kind::Path | Kind::And | Kind::Operator | Kind::Keyword
                )
        };
        self.siblings(start)
            .take(REACH)
            .take_while(goes_on)
            .last()
            .map_or(start, |last| self.skip(last))
    }

    fn head_name(&mut self, name: usize, head: &mut Head) -> Option<usize> {
        let mut next = self.joined_end(name, &[Kind::Paste]);
        if self.kind(next) == Kind::OpenAngle {
            next = self.skip(next);
        }
        match self.kind(next) {
            Kind::Path if !head.is_complete() => return Some(next + 1),
            Kind::Dot if !self.language.has_macros() => return Some(next + 1),
            Kind::OpenParen if !self.is_nested_declarator(next, head) => {
                return self.head_call(name, next, head);
            }
            _ if !head.has_type => head.has_type = true,
            // `struct { … } __packed;` declares nothing.
            _ if self.is_record_attribute(name, head) => {}
            _ if head.is_complete() => {}
            Kind::OpenSquare => head.propose(name, SHAPED, None),
            _ => head.propose(name, spelling_rank(self.word(name)), None),
        }
        Some(next)
    }

    fn is_record_attribute(&self, name: usize, head: &Head) -> bool {
        head.has_type
            && self.before(name) == Kind::CloseBrace
            && head.storage != Some(Tag::Typedef)
            && self.kind(name + 1) != Kind::OpenSquare
            && self.word(name).starts_with("__")
    }

    /// A name before a parenthesis: the function being declared, or a macro.
    fn head_call(&mut self, name: usize, opener: usize, head: &mut Head) -> Option<usize> {
        let after = self.skip(opener);
        if head.is_complete() {
            return Some(after);
        }
        if self.is_record_attribute(name, head)
            || (head.name.is_some()
                && matches!(self.context(name), Group::Arguments | Group::Parameters))
        {
            return Some(after);
        }
        let rank = spelling_rank(self.word(name));
        let in_block = matches!(self.context(name), Group::Block | Group::Control);
        if head.has_type {
            let is_evident = self.kind(opener + 1) == Kind::CloseParen
                || (!in_block && self.kind(after) == Kind::OpenBrace);
            if is_evident
                || self.declares_parameters(opener)
                || (rank == ORDINARY && head.leading_call.is_none())
            {
                head.propose(name, SHAPED | rank, Some(opener));
            } else if head.name.is_none() && !in_block && !is_capitals(self.word(name)) {
                head.propose(name, 1, Some(opener));
            }
        } else if !in_block && self.is_untyped_function(name, opener) {
            head.is_certain = true;
            head.has_type = true;
            head.propose(name, SHAPED | rank, Some(opener));
        } else {
            head.leading_call = Some(opener);
            let goes_on = self.kind(after).starts_type() || self.kind(after) == Kind::Storage;
            let is_type = (rank != ORDINARY || self.word(name).starts_with('_') && !in_block)
                && matches!(self.kind(after), Kind::Name | Kind::Star);
            if !(goes_on || is_type) || self.follows_line_break(after) {
                return None;
            }
            head.has_type = true;
        }
        Some(after)
    }

    /// Whether a parenthesis is that of `(*name)(…)`, `(*name)[…]` or `(name)(…)`.
    fn is_nested_declarator(&self, opener: usize, head: &Head) -> bool {
        let follows = self.kind(self.skip(opener));
        let is_pointer = self.kind(opener + 1) == Kind::Star
            || (self.kind(opener + 2) == Kind::Star && self.kind(opener + 1) == Kind::Name);
        match follows {
            _ if head.is_complete() || !self.language.has_macros() => false,
            Kind::OpenParen if is_pointer => true,
            Kind::OpenParen => {
                head.is_certain && matches!(self.mate(opener).wrapping_sub(opener), 2 | 3)
            }
            Kind::OpenSquare => self.kind(opener + 1) == Kind::Star,
            _ => head.is_certain && head.name.is_none() && self.kind(opener + 1) == Kind::Star,
        }
    }

    fn nested_declarator(&mut self, opener: usize, head: &mut Head) -> Option<usize> {
        if !head.has_type || !self.is_nested_declarator(opener, head) {
            return None;
        }
        head.restart();
        let mut at = opener;
        loop {
            match (self.kind(at), self.kind(at + 1)) {
                (Kind::OpenParen, _) => {
                    self.set_group(at, Group::Claimed);
                    if self.kind(self.skip(at)) == Kind::OpenParen {
                        self.set_group(self.skip(at), Group::Parameters);
                    }
                }
                (Kind::Star | Kind::Qualifier, _) => {}
                (Kind::Name, Kind::Star | Kind::Name | Kind::Qualifier) => {
                    self.tag(at, Tag::Mention)
                }
                _ => break,
            }
            at += 1;
        }
        let after = self.skip(opener);
        let has_parameters = self.kind(after) == Kind::OpenParen;
        if self.kind(at) == Kind::Name {
            let own = (self.kind(at + 1) == Kind::OpenParen).then_some(at + 1);
            let outer = (at == opener + 1 && has_parameters).then_some(after);
            head.propose(at, SHAPED, own.or(outer));
        }
        head.is_certain = true;
        Some(if has_parameters {
            self.skip(after)
        } else {
            after
        })
    }
}
