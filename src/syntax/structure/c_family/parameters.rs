//! Tells a C-style list of parameters from the arguments of a call.

use crate::syntax::conventions::{is_capitals, is_reserved, looks_like_type};
use crate::syntax::tokens::{Code, Group, REACH, TokenKind};

/// Whether `name(…)` with no type before it declares a function.
pub fn is_untyped_function(code: &Code, name: usize, opener: usize) -> bool {
    let after = code.kind(code.skip(opener));
    let context = code.context(name);
    if is_capitals(code.word(name)) && code.traits.has_macros {
        return false;
    }
    match context {
        // In C++ a class's own name is known by now, so this is likelier a macro: `wxDEPRECATED("why")`.
        Group::Record if code.traits.has_references && code.parent(name) != 0 => {
            let has_parameters =
                code.kind(opener + 1) == TokenKind::CloseParen || declares_parameters(code, opener);
            matches!(after, TokenKind::OpenBrace | TokenKind::Colon)
                || (after == TokenKind::Semicolon && has_parameters)
        }
        // A constructor, but not a macro such as `__class_requires(T);`.
        Group::Record if code.traits.has_classes => {
            !is_reserved(code.word(name)) || after != TokenKind::Semicolon
        }
        // Implicit `int`: `main() { … }`.
        Group::File if after == TokenKind::OpenBrace => true,
        // `T::T(…)` and `T::~T()`
        Group::File
            if code.traits.defines_members_outside
                && matches!(code.before(name), TokenKind::Path | TokenKind::Tilde) =>
        {
            true
        }
        Group::File if old_style_body(code, opener).is_some() => true,
        // Its type is a macro on the line before: `API(int)`.
        Group::File
            if code.group(name - 1) == Group::Claimed
                && code.before(name) == TokenKind::CloseParen
                && declares_parameters(code, opener) =>
        {
            true
        }
        // Its type is before the `#if`.
        Group::File if code.before(name) == TokenKind::Branch && after != TokenKind::Semicolon => {
            true
        }
        // Its type is on a line that is not seen: `name(struct s *p)`, `name(void)`.
        Group::File | Group::Unknown => {
            let (first, second) = (opener + 1, opener + 2);
            let is_void = code.kind(second) == TokenKind::CloseParen && code.word(first) == "void";
            (after != TokenKind::Semicolon
                || (context == Group::Unknown && code.kind(first).starts_type()))
                && (is_void || names_first_parameter(code, opener))
        }
        _ => false,
    }
}

/// Whether a parenthesis starts with a type followed by a name.
fn names_first_parameter(code: &Code, opener: usize) -> bool {
    let mut words = 0;
    for at in code.siblings(opener + 1).take(REACH) {
        match code.kind(at) {
            TokenKind::Comma => break,
            TokenKind::Star if words > 0 && is_spaced_as_pointer(code, at) => {}
            TokenKind::Name => words += 1,
            TokenKind::Type => words = 1,
            TokenKind::Qualifier | TokenKind::Record | TokenKind::Enum => {}
            _ => return false,
        }
    }
    words >= 2
}

/// Whether a parenthesis holds parameters rather than values.
pub fn declares_parameters(code: &Code, opener: usize) -> bool {
    let first = opener + 1;
    if code.kind(first) != TokenKind::Name {
        return code.kind(first).starts_type();
    }
    let second = code.joined_end(first, &[TokenKind::Path]);
    match code.kind(second) {
        // `(T *p`, but neither `(a * b` nor `(a *2`.
        TokenKind::Star | TokenKind::Ampersand | TokenKind::And => {
            code.kind(second + 1) != TokenKind::Number && is_spaced_as_pointer(code, second)
        }
        // `(T a` and `(List<T>`
        TokenKind::Name | TokenKind::OpenAngle => true,
        // `(T const` and `(size_t)`
        kind => kind.starts_type() || looks_like_type(code.word(first)),
    }
}

/// `type *name` and `type* name`, but neither `a * b` nor `a*b`.
pub fn is_spaced_as_pointer(code: &Code, star: usize) -> bool {
    let is_between_operands = code.before(star) == TokenKind::Name
        && matches!(code.kind(star + 1), TokenKind::Name | TokenKind::OpenParen);
    code.touches_previous(star) != code.touches_previous(star + 1)
        || !is_between_operands
        || looks_like_type(code.word(star - 1))
}

/// The body of a function whose parameters are declared after their parenthesis: `f(a) int a; { … }`.
pub fn old_style_body(code: &Code, opener: usize) -> Option<usize> {
    let after = code.skip(opener);
    let next = code.kind(after);
    let may_be = code.traits.has_old_style_functions
        && (next.starts_type() || matches!(next, TokenKind::Name | TokenKind::Storage))
        && code.kind(opener + 1) == TokenKind::Name
        && matches!(
            code.kind(opener + 2),
            TokenKind::Comma | TokenKind::CloseParen
        );
    may_be
        .then(|| code.find(after, &[TokenKind::OpenBrace, TokenKind::Assign]))?
        .filter(|&body| code.before(body) == TokenKind::Semicolon)
}
