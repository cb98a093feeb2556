//! Reads the head of a C-style declaration: everything up to its `;`, `,`, `=` or body.
//!
//! No table of types is kept. Which word is the declared name and which are attribute macros is
//! judged from position and spelling.

use super::parameters::{declares_parameters, is_untyped_function};
use super::records::read_record;
use crate::syntax::Tag;
use crate::syntax::conventions::{has_type_suffix, is_capitals, is_internal, is_reserved};
use crate::syntax::tokens::{Code, Group, REACH, TokenKind};

#[derive(Clone, Copy, Debug, Default)]
pub struct Head {
    pub name: Option<usize>,
    /// How sure `name` is. A later word replaces it only with a better claim.
    claim: Claim,
    /// The parenthesis that makes `name` a function.
    pub parameters: Option<usize>,
    /// The first token after the head.
    pub end: usize,
    has_type: bool,
    /// Whether a keyword or a shape rules out an expression.
    pub is_certain: bool,
    /// The first `*` or `&`, which could also be an operator.
    pub pointer: Option<usize>,
    /// What `typedef` or `extern` makes of the name.
    pub tag: Option<Tag>,
    /// A macro call that stands where the type should, or that is the whole statement.
    pub leading_call: Option<usize>,
}

/// A word's claim to be the declared name. Its shape counts before its spelling.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Claim {
    /// Parameters or an array's bound follow it.
    is_shaped: bool,
    spelling: Spelling,
}

/// From the least like a declared name to the most.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Spelling {
    #[default]
    NotJudged,
    /// `__printf(1, 2)`, which is the name only if nothing else is.
    LikeAttributeCall,
    /// `__init`
    Reserved,
    /// `UNUSED`
    Capitals,
    Ordinary,
}

impl Spelling {
    fn of(name: &str) -> Self {
        match name {
            _ if is_reserved(name) && !has_type_suffix(name) => Self::Reserved,
            _ if is_capitals(name) => Self::Capitals,
            _ => Self::Ordinary,
        }
    }

    fn alone(self) -> Claim {
        Claim {
            is_shaped: false,
            spelling: self,
        }
    }

    fn shaped(self) -> Claim {
        Claim {
            is_shaped: true,
            spelling: self,
        }
    }
}

impl Head {
    /// The head of a further declarator, after a comma.
    pub fn continued(self) -> Self {
        Self {
            has_type: true,
            is_certain: true,
            tag: self.tag,
            ..Self::default()
        }
    }

    /// Where the type that starts at `start` ends: before the `*p` of `int *p`, or the `(*f)` of `int (*f)()`.
    pub fn declarator_start(&self, code: &Code, start: usize, name: usize) -> usize {
        let mut first = self.pointer.map_or(name, |pointer| pointer.min(name));
        while first > start && matches!(code.before(first), TokenKind::Star | TokenKind::OpenParen)
        {
            first -= 1;
        }
        first
    }

    fn propose(&mut self, name: usize, claim: Claim, parameters: Option<usize>) {
        // In `noinline T name` the last word wins, but in `T __name __initdata` the first.
        let wins_tie = !claim.is_shaped && claim.spelling >= Spelling::Capitals;
        if claim > self.claim || (claim == self.claim && wins_tie) {
            self.name = Some(name);
            self.claim = claim;
            self.parameters = parameters;
        }
    }

    /// What came so far was no name after all, because more of the type follows.
    fn restart(&mut self) {
        self.name = None;
        self.claim = Claim::default();
        self.parameters = None;
        self.has_type = true;
    }

    fn add_pointer(&mut self, at: usize) {
        self.restart();
        self.pointer.get_or_insert(at);
    }

    /// Whether only attributes can follow.
    fn is_complete(&self) -> bool {
        self.claim.is_shaped
    }
}

pub fn read_head(code: &mut Code, start: usize, mut head: Head) -> Head {
    let mut at = start;
    while let Some(next) = part(code, at, start, &mut head) {
        at = next;
        // Only broken code leads out of its brackets.
        if code.kind(at - 1).is_closer() && code.mate(at - 1) < start {
            break;
        }
    }
    head.end = at;
    head
}

/// Takes in the part at `at` and says where the next starts, or that the head has ended.
#[inline]
fn part(code: &mut Code, at: usize, start: usize, head: &mut Head) -> Option<usize> {
    let next = at + 1;
    match code.kind(at) {
        TokenKind::Name => return word(code, at, head),
        // `_Atomic(type)`
        TokenKind::Qualifier if !head.has_type && code.kind(next) == TokenKind::OpenParen => {
            head.has_type = true;
            head.is_certain = true;
            return Some(code.skip(next));
        }
        TokenKind::Qualifier => head.is_certain = true,
        // `__attribute__((…))` and `explicit(…)`
        TokenKind::Attribute | TokenKind::Storage
            if code.kind(next) == TokenKind::OpenParen && code.traits.has_macros =>
        {
            return Some(code.skip(next));
        }
        // `noexcept`
        TokenKind::Attribute if code.traits.has_classes => {}
        // `name[4]`
        TokenKind::OpenSquare if head.name.is_some() => {
            head.claim.is_shaped = true;
            return Some(code.skip(at));
        }
        TokenKind::OpenParen => return nested_declarator(code, at, head),
        _ if head.is_complete() => return None,
        TokenKind::Storage => head.is_certain = true,
        kind @ (TokenKind::Extern | TokenKind::Typedef) => {
            head.is_certain = true;
            head.tag = Some(if kind == TokenKind::Extern {
                Tag::Extern
            } else {
                Tag::Typedef
            });
        }
        // `extern "C"`
        TokenKind::String if code.before(at) == TokenKind::Extern => {}
        kind @ (TokenKind::Type | TokenKind::Typeof | TokenKind::Record | TokenKind::Enum) => {
            head.restart();
            head.is_certain = true;
            return Some(match kind {
                TokenKind::Type => next,
                TokenKind::Typeof => code.skip(next),
                _ => read_record(code, at),
            });
        }
        TokenKind::Star if head.has_type => head.add_pointer(at),
        _ if code.traits.has_classes => return part_beyond_c(code, at, start, head),
        _ => return None,
    }
    Some(next)
}

fn part_beyond_c(code: &Code, at: usize, start: usize, head: &mut Head) -> Option<usize> {
    let next = at + 1;
    match code.kind(at) {
        TokenKind::Ampersand | TokenKind::And if code.traits.has_references && head.has_type => {
            head.add_pointer(at)
        }
        TokenKind::Template => head.is_certain = true,
        TokenKind::Keyword if code.word(at) == "requires" => {
            return Some(constraint_end(code, next));
        }
        TokenKind::OpenAngle => return Some(code.skip(at)),
        TokenKind::Path | TokenKind::Ellipsis => {}
        // A destructor: `~T()`.
        TokenKind::Tilde
            if code.kind(next + 1) == TokenKind::OpenParen
                && code.kind(next + 2) == TokenKind::CloseParen => {}
        // `T? name`
        TokenKind::Question if code.traits.has_nullable_types && code.touches_previous(at) => {}
        // `public new void f()`
        TokenKind::Keyword
            if code.traits.has_keyword_modifiers && code.before(at) == TokenKind::Storage => {}
        // An attribute, `[Test]` or `[[nodiscard]]`, or an array type, `T[]` or `T[,]`.
        TokenKind::OpenSquare
            if at == start
                || !head.has_type
                || matches!(
                    code.kind(next),
                    TokenKind::CloseSquare | TokenKind::Comma | TokenKind::OpenSquare
                ) =>
        {
            return Some(code.skip(at));
        }
        // `@a.Annotation(…)`
        TokenKind::At if code.kind(next) == TokenKind::Name => {
            let end = code.joined_end(next, &[TokenKind::Dot]);
            return Some(if code.kind(end) == TokenKind::OpenParen {
                code.skip(end)
            } else {
                end
            });
        }
        // `@interface`
        TokenKind::At => {}
        // `operator+=(…)` and `operator()(…)`
        TokenKind::Overload => {
            let from = if code.kind(next) == TokenKind::OpenParen {
                code.skip(next)
            } else {
                next
            };
            let parameters = code.find(from, &[TokenKind::OpenParen, TokenKind::Semicolon])?;
            head.is_certain = true;
            head.propose(at, Spelling::Ordinary.shaped(), Some(parameters));
            return Some(code.skip(parameters));
        }
        _ => return None,
    }
    Some(next)
}

/// The end of C++'s `A<T> && (b || c)` after `requires`.
fn constraint_end(code: &Code, start: usize) -> usize {
    use TokenKind::*;
    let goes_on = |&at: &usize| {
        at == start
            || matches!(code.kind(at), OpenAngle | Path | And | Operator)
            || matches!(code.before(at), Path | And | Operator | Keyword)
    };
    let last = code.siblings(start).take(REACH).take_while(goes_on).last();
    last.map_or(start, |last| code.skip(last))
}

/// Takes in a word, which may be a type, an attribute or the declared name.
fn word(code: &Code, name: usize, head: &mut Head) -> Option<usize> {
    let mut next = code.joined_end(name, &[TokenKind::Paste]);
    if code.kind(next) == TokenKind::OpenAngle {
        next = code.skip(next);
    }
    match code.kind(next) {
        // The `a` of `a::T` and `a.T`.
        TokenKind::Path if !head.is_complete() => return Some(next + 1),
        TokenKind::Dot if !code.traits.has_macros => return Some(next + 1),
        TokenKind::OpenParen if !is_nested_declarator(code, next, head) => {
            return call(code, name, next, head);
        }
        _ if !head.has_type => head.has_type = true,
        _ if is_record_attribute(code, name, head) || head.is_complete() => {}
        TokenKind::OpenSquare => head.propose(name, Spelling::NotJudged.shaped(), None),
        _ => head.propose(name, Spelling::of(code.word(name)).alone(), None),
    }
    Some(next)
}

/// Whether a word is like that of `struct { … } __packed;`, which declares nothing.
fn is_record_attribute(code: &Code, name: usize, head: &Head) -> bool {
    head.has_type
        && code.before(name) == TokenKind::CloseBrace
        && head.tag != Some(Tag::Typedef)
        && code.kind(name + 1) != TokenKind::OpenSquare
        && is_reserved(code.word(name))
}

/// Takes in a word before a parenthesis: the function being declared, or a macro.
fn call(code: &Code, name: usize, opener: usize, head: &mut Head) -> Option<usize> {
    let after = code.skip(opener);
    let context = code.context(name);
    // An attribute after the name: `f(void) __acquires(lock)`, or a parameter's `n __aligned(8)`.
    if head.is_complete()
        || is_record_attribute(code, name, head)
        || (head.name.is_some() && matches!(context, Group::Arguments | Group::Parameters))
    {
        return Some(after);
    }
    let spelling = Spelling::of(code.word(name));
    let in_block = matches!(context, Group::Block | Group::Control);
    if head.has_type {
        // `T f()` and `T f(…) {`
        let is_evident = code.kind(opener + 1) == TokenKind::CloseParen
            || (!in_block && code.kind(after) == TokenKind::OpenBrace);
        if is_evident
            || declares_parameters(code, opener)
            || (spelling == Spelling::Ordinary && head.leading_call.is_none())
        {
            head.propose(name, spelling.shaped(), Some(opener));
        } else if head.name.is_none() && !in_block && !is_capitals(code.word(name)) {
            head.propose(name, Spelling::LikeAttributeCall.alone(), Some(opener));
        }
    } else if !in_block && is_untyped_function(code, name, opener) {
        head.is_certain = true;
        head.has_type = true;
        head.propose(name, spelling.shaped(), Some(opener));
    } else {
        head.leading_call = Some(opener);
        // `__printf(1, 2) static void f(…)`
        let is_attribute = code.kind(after).starts_type() || code.kind(after) == TokenKind::Storage;
        // `STACK_OF(T) *name`
        let is_macro =
            spelling != Spelling::Ordinary || (is_internal(code.word(name)) && !in_block);
        let is_type = is_macro && matches!(code.kind(after), TokenKind::Name | TokenKind::Star);
        if !(is_attribute || is_type) || code.follows_line_break(after) {
            return None;
        }
        head.has_type = true;
    }
    Some(after)
}

/// Whether a parenthesis is around the declared name.
fn is_nested_declarator(code: &Code, opener: usize, head: &Head) -> bool {
    let starts_with_star = code.kind(opener + 1) == TokenKind::Star;
    let is_pointer = starts_with_star
        || (code.kind(opener + 1) == TokenKind::Name && code.kind(opener + 2) == TokenKind::Star);
    match code.kind(code.skip(opener)) {
        _ if head.is_complete() || !code.traits.has_macros => false,
        // `(*name)(…)` and `(WINAPI *name)(…)`
        TokenKind::OpenParen if is_pointer => true,
        // `int (name)(…)` and `int (WINAPI name)(…)`
        TokenKind::OpenParen => {
            head.is_certain && matches!(code.mate(opener).wrapping_sub(opener), 2 | 3)
        }
        // `(*name)[…]`
        TokenKind::OpenSquare => starts_with_star,
        // `int (*name);`
        _ => head.is_certain && head.name.is_none() && starts_with_star,
    }
}

fn nested_declarator(code: &mut Code, opener: usize, head: &mut Head) -> Option<usize> {
    if !head.has_type || !is_nested_declarator(code, opener, head) {
        return None;
    }
    head.restart();
    let mut at = opener;
    loop {
        match (code.kind(at), code.kind(at + 1)) {
            (TokenKind::OpenParen, _) => {
                code.set_group(at, Group::Claimed);
                if code.kind(code.skip(at)) == TokenKind::OpenParen {
                    code.set_group(code.skip(at), Group::Parameters);
                }
            }
            (TokenKind::Star | TokenKind::Qualifier, _) => {}
            // The `WINAPI` of `(WINAPI *name)`.
            (TokenKind::Name, TokenKind::Star | TokenKind::Name | TokenKind::Qualifier) => {
                code.tag(at, Tag::Mention)
            }
            _ => break,
        }
        at += 1;
    }
    let after = code.skip(opener);
    let has_parameters = code.kind(after) == TokenKind::OpenParen;
    if code.kind(at) == TokenKind::Name {
        // `void (*name(int a))(…)` and `int (name)(…)` are functions, but `int (*name)(…)` is not.
        let own = (code.kind(at + 1) == TokenKind::OpenParen).then_some(at + 1);
        let outer = (at == opener + 1 && has_parameters).then_some(after);
        head.propose(at, Spelling::NotJudged.shaped(), own.or(outer));
    }
    head.is_certain = true;
    Some(if has_parameters {
        code.skip(after)
    } else {
        after
    })
}
