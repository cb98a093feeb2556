//! Reads the head of a C-style declaration: everything up to its `;`, `,`, `=` or body.
//!
//! No table of types is kept. Which word is the declared name and which are attribute macros is
//! judged from position and spelling.

use super::nested::{
    Nested, holds_lone_name, read_nested, starts_as_pointer, wrapped_function, wrapped_parameters,
};
use super::parameters::{declares_parameters, is_untyped_function};
use super::records::read_record;
use super::special_members::{names_own_class, operator_parameters};
use crate::syntax::Tag;
use crate::syntax::conventions::{
    has_type_suffix, is_capitals, is_internal, is_named_as_attribute, is_named_as_definer,
    is_reserved, takes_bare_operand,
};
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
    /// The word that was taken for the type, though it may be a macro before that.
    first_word: Option<usize>,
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

    /// Takes a name that stands in parentheses, and says where its declarator ends.
    fn take_nested(&mut self, nested: Nested) -> usize {
        self.restart();
        self.is_certain = true;
        if let Some(name) = nested.name {
            self.propose(name, Spelling::NotJudged.shaped(), nested.parameters);
        }
        nested.end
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
        // `noexcept`, and the `__asm` of `__asm void f(void)`
        TokenKind::Attribute if code.traits.has_classes || code.kind(next).starts_type() => {}
        // `[[nodiscard]]`
        TokenKind::OpenSquare if code.kind(next) == TokenKind::OpenSquare => {
            return Some(code.skip(at));
        }
        TokenKind::OpenSquare if binds_parts(code, at) => return None,
        // `name[4]`
        TokenKind::OpenSquare if head.name.is_some() => {
            head.claim.is_shaped = true;
            return Some(code.skip(at));
        }
        // C#'s `(int, T) name`
        TokenKind::OpenParen
            if code.traits.has_out_arguments
                && !head.has_type
                && code.context(at) == Group::Record =>
        {
            head.has_type = true;
            return Some(code.skip(at));
        }
        TokenKind::OpenParen => return nested_declarator(code, at, head),
        // The head goes on after the `#endif`.
        TokenKind::Branch if code.mate(at) != 0 && at > start => return Some(code.mate(at) + 1),
        // `@ 0x40`, `@ "SECTION"` and `@far`, in embedded C.
        TokenKind::At
            if code.traits.has_macros
                && (head.name.is_some()
                    || code.word(next) == "far"
                    || takes_bare_operand(code.word(next))) =>
        {
            return Some(code.skip(next));
        }
        _ if head.is_complete() => return None,
        TokenKind::Storage if starts_section(code, at) => return None,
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

/// Whether a square bracket is that of `auto [a, b]` or `auto &[a, b]`.
pub fn binds_parts(code: &Code, opener: usize) -> bool {
    let is_between = |&at: &usize| {
        matches!(
            code.kind(at),
            TokenKind::Ampersand | TokenKind::And | TokenKind::Qualifier
        )
    };
    code.traits.has_references
        && code.kind(opener) == TokenKind::OpenSquare
        && (0..opener)
            .rev()
            .take(4)
            .find(|at| !is_between(at))
            .is_some_and(|at| code.word(at) == "auto")
}

/// Whether a keyword is that of `public:`, or of Qt's `public slots:`.
pub fn starts_section(code: &Code, at: usize) -> bool {
    code.traits.has_macros
        && (code.kind(at + 1) == TokenKind::Colon || code.kind(at + 2) == TokenKind::Colon)
        && matches!(code.word(at), "public" | "protected" | "private")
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
                && (code.kind(next + 2) == TokenKind::CloseParen
                    || code.word(next + 2) == "void") => {}
        // `T? name`
        TokenKind::Question if code.traits.has_nullable_types && code.touches_previous(at) => {}
        // `public new void f()`
        TokenKind::Keyword
            if code.traits.has_keyword_modifiers && code.before(at) == TokenKind::Storage => {}
        // C#'s `in T name`
        TokenKind::Keyword
            if code.traits.has_out_arguments && at == start && code.word(at) == "in" => {}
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
        // `non-sealed`
        TokenKind::Operator if code.traits.has_anonymous_classes && code.word(next) == "sealed" => {
        }
        // `@interface`
        TokenKind::At => {}
        // `operator+=(…)` and `operator()(…)`
        TokenKind::Overload
            if head.has_type || !matches!(code.context(at), Group::Block | Group::Control) =>
        {
            let parameters = operator_parameters(code, at)?;
            head.is_certain = true;
            head.propose(at, Spelling::Ordinary.shaped(), Some(parameters));
            return Some(code.skip(parameters));
        }
        _ => return None,
    }
    Some(next)
}

/// The end of C++'s `A<T> && (b || c)` after `requires`.
pub fn constraint_end(code: &Code, start: usize) -> usize {
    use TokenKind::*;
    let is_expression = |keyword: usize| keyword >= start && code.word(keyword) == "requires";
    let goes_on = |&at: &usize| {
        at == start
            || matches!(code.kind(at), OpenAngle | Path | And | Operator)
            || matches!(code.before(at), Path | And | Operator | Keyword | Not)
            // `requires (T t) { … }`
            || (code.kind(at) == OpenBrace && code.before(at) == CloseParen && is_expression(code.mate(at - 1) - 1))
    };
    let last = code.siblings(start).take(REACH).take_while(goes_on).last();
    last.map_or(start, |last| code.skip(last))
}

/// Takes in a word, which may be a type, an attribute or the declared name.
fn word(code: &mut Code, name: usize, head: &mut Head) -> Option<usize> {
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
        // `interrupt 1`
        TokenKind::Number if takes_bare_operand(code.word(name)) => return Some(next + 1),
        // `interrupt [TIMER] void f(void)`
        TokenKind::OpenSquare
            if !head.has_type && code.kind(code.skip(next)) == TokenKind::Type =>
        {
            return Some(code.skip(next));
        }
        // Qt's `signals:`, after a macro that needs no semicolon.
        TokenKind::Colon
            if code.traits.has_macros
                && code.context(name) == Group::Record
                && is_section_name(code, name) =>
        {
            return None;
        }
        _ if !head.has_type => {
            head.has_type = true;
            head.first_word = Some(name);
        }
        _ if is_record_attribute(code, name, head) || head.is_complete() => {}
        TokenKind::OpenSquare => head.propose(name, Spelling::NotJudged.shaped(), None),
        // `API_DATA T LIMIT = 1`
        TokenKind::Assign
            if head
                .first_word
                .is_some_and(|first| is_named_as_attribute(code.word(first)))
                && !is_named_as_attribute(code.word(name)) =>
        {
            head.propose(name, Spelling::Ordinary.alone(), None)
        }
        _ => head.propose(name, Spelling::of(code.word(name)).alone(), None),
    }
    Some(next)
}

/// Whether the name before a colon in a class is no bit-field's.
pub fn is_section_name(code: &Code, name: usize) -> bool {
    code.follows_line_break(name)
        && code.follows_line_break(name + 2)
        && code.kind(name + 2) != TokenKind::Number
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
fn call(code: &mut Code, name: usize, opener: usize, head: &mut Head) -> Option<usize> {
    let after = code.skip(opener);
    let context = code.context(name);
    let in_block = matches!(context, Group::Block | Group::Control);
    // `name __P((int a))`
    if let Some(parameters) = wrapped_parameters(code, name)
        && !head.is_complete()
        && code.before(name) == TokenKind::Name
        && (head.name == Some(name - 1) || (head.name.is_none() && !in_block))
    {
        code.set_group(opener, Group::Claimed);
        head.is_certain = true;
        head.propose(name - 1, Spelling::NotJudged.shaped(), Some(parameters));
        return Some(after);
    }
    // An attribute after the name: `f(void) __acquires(lock)`, or a parameter's `n __aligned(8)`.
    if head.is_complete()
        || is_record_attribute(code, name, head)
        || (head.name.is_some() && matches!(context, Group::Arguments | Group::Parameters))
    {
        return Some(after);
    }
    let spelling = Spelling::of(code.word(name));
    let is_outside = matches!(context, Group::File | Group::Record) && code.traits.has_macros;
    let is_macro = spelling != Spelling::Ordinary || (is_internal(code.word(name)) && !in_block);
    if is_outside && code.traits.has_classes && names_own_class(code, name) {
        head.restart();
        head.is_certain = true;
        head.propose(name, Spelling::Ordinary.shaped(), Some(opener));
    } else if is_outside
        && is_macro
        && leads_function(code, after)
        && (head.has_type || !code.follows_line_break(after))
    {
        // `void __interrupt() f(void)` and `API(int) f(void)`
        head.has_type = true;
    } else if is_outside
        && head.has_type
        && let Some(nested) = wrapped_function(code, name, opener)
    {
        code.set_group(opener, Group::Claimed);
        return Some(head.take_nested(nested));
    } else if head.has_type
        && !(spelling == Spelling::Capitals && makes_declaration(code, name, after))
    {
        // `T f()` and `T f(…) {`
        let is_evident = code.kind(opener + 1) == TokenKind::CloseParen
            || (!in_block && code.kind(after) == TokenKind::OpenBrace);
        if is_evident
            || declares_parameters(code, opener)
            || (spelling == Spelling::Ordinary
                && head.leading_call.is_none()
                && !is_attribute_of(code, head, opener))
        {
            head.propose(name, spelling.shaped(), Some(opener));
        } else if head.name.is_none() && !in_block && !is_capitals(code.word(name)) {
            head.propose(name, Spelling::LikeAttributeCall.alone(), Some(opener));
        }
    } else if !in_block && !head.has_type && is_untyped_function(code, name, opener) {
        head.is_certain = true;
        head.has_type = true;
        head.propose(name, spelling.shaped(), Some(opener));
    } else {
        head.restart();
        head.has_type = false;
        head.leading_call = Some(opener);
        // `__printf(1, 2) static void f(…)`
        let is_attribute = code.kind(after).starts_type() || code.kind(after) == TokenKind::Storage;
        // `STACK_OF(T) *name`
        let is_type = is_macro && matches!(code.kind(after), TokenKind::Name | TokenKind::Star)
            || (is_macro
                && is_outside
                && (code.kind(after) == TokenKind::Ampersand
                    || is_pointer_to_function(code, after)));
        // On the next line, only a lone name needs this for its type: `API(int)`, then `count;`.
        let is_cut_off = code.follows_line_break(after)
            && !(is_outside
                && matches!(
                    code.kind(after + 1),
                    TokenKind::Semicolon | TokenKind::Assign
                )
                && !is_capitals(code.word(after)));
        if !(is_attribute || is_type) || is_cut_off {
            return None;
        }
        head.has_type = true;
    }
    Some(after)
}

/// Whether `name(int a)` or `name()` starts at a token, and the name is written as no macro is.
fn leads_function(code: &Code, name: usize) -> bool {
    code.kind(name) == TokenKind::Name
        && code.kind(name + 1) == TokenKind::OpenParen
        && Spelling::of(code.word(name)) == Spelling::Ordinary
        && (code.kind(name + 2) == TokenKind::CloseParen || declares_parameters(code, name + 1))
}

/// Whether a macro in capitals is like that of `__visible DEFINE_PER_CPU(struct s, name) = …`.
fn makes_declaration(code: &Code, name: usize, after: usize) -> bool {
    match code.kind(after) {
        TokenKind::Assign => {
            code.context(name) == Group::File && code.kind(after + 1) != TokenKind::Keyword
        }
        TokenKind::Semicolon => is_named_as_definer(code.word(name)),
        _ => false,
    }
}

/// Whether a call is like that of `int name aligned(8)`: no parameter starts with a literal.
fn is_attribute_of(code: &Code, head: &Head, opener: usize) -> bool {
    head.name.is_some()
        && !code.traits.has_direct_initialization
        && matches!(code.kind(opener + 1), TokenKind::Number | TokenKind::String)
}

fn is_pointer_to_function(code: &Code, opener: usize) -> bool {
    code.kind(opener) == TokenKind::OpenParen
        && code.kind(code.skip(opener)) == TokenKind::OpenParen
        && starts_as_pointer(code, opener)
}

/// Whether a parenthesis is around the declared name.
fn is_nested_declarator(code: &Code, opener: usize, head: &Head) -> bool {
    if head.is_complete() || !code.traits.has_macros {
        return false;
    }
    let starts_with_star = code.kind(opener + 1) == TokenKind::Star;
    // `void name<T>(int a)`
    if head.has_type
        && code.before(opener) == TokenKind::CloseAngle
        && declares_parameters(code, opener)
    {
        return false;
    }
    let after = code.skip(opener);
    // Only a declarator can follow `int` or `T *`.
    let follows_type = head.has_type
        && head.name.is_none()
        && code.before(opener) != TokenKind::Name
        && (head.is_certain || code.context(opener) == Group::File);
    let is_outside = || matches!(code.context(opener), Group::File | Group::Record);
    match code.kind(after) {
        // `(*name)(…)` and `(WINAPI *name)(…)`
        TokenKind::OpenParen if starts_as_pointer(code, opener) => true,
        // `int (name)(…)` and `int (WINAPI name)(…)`, but not `int WRAP(name)(…)`.
        TokenKind::OpenParen
            if head.has_type
                && code.before(opener) == TokenKind::Name
                && code.touches_previous(opener) =>
        {
            false
        }
        TokenKind::OpenParen => {
            let is_short = matches!(code.mate(opener).wrapping_sub(opener), 2 | 3)
                || holds_lone_name(code, opener);
            let has_parameters = || {
                declares_parameters(code, after) || code.kind(after + 1) == TokenKind::CloseParen
            };
            is_short
                && (head.is_certain
                    || (is_outside()
                        && (head.has_type || !code.touches_previous(opener))
                        && has_parameters()))
        }
        // `(*name)[…]` and `(&name)[…]`
        TokenKind::OpenSquare => {
            starts_with_star
                || follows_type
                || (code.kind(opener + 1) == TokenKind::Ampersand
                    && starts_as_pointer(code, opener))
        }
        // `T (*name) __P((…))`
        TokenKind::Name if starts_with_star && wrapped_parameters(code, after).is_some() => true,
        // `int (*name);`
        _ if starts_with_star => head.is_certain && head.name.is_none(),
        // `int (name);` and `int (name(void)) {`, but not C++'s `int(a) + b` or a parameter's `int (T)`.
        TokenKind::Semicolon | TokenKind::Assign | TokenKind::Comma | TokenKind::OpenBrace => {
            follows_type
                && code.kind(opener + 1) != TokenKind::Number
                && (is_outside() || code.context(opener) == Group::Block)
        }
        _ => false,
    }
}

fn nested_declarator(code: &mut Code, opener: usize, head: &mut Head) -> Option<usize> {
    (head.has_type && is_nested_declarator(code, opener, head))
        .then(|| head.take_nested(read_nested(code, opener)))
}
