//! Reads a declared name that stands inside parentheses: its own, or a macro's.

use super::parameters::declares_parameters;
use crate::syntax::Tag;
use crate::syntax::conventions::{is_capitals, is_internal, is_prototype_macro, looks_like_type};
use crate::syntax::tokens::{Code, Group, TokenKind};

pub struct Nested {
    pub name: Option<usize>,
    /// The parenthesis that makes the name a function.
    pub parameters: Option<usize>,
    /// The first token after the declarator.
    pub end: usize,
}

/// Whether a parenthesis starts as `(*`, `(WINAPI *`, `(T::*` or, where that declares, `(&` or `(^` does.
pub fn starts_as_pointer(code: &Code, opener: usize) -> bool {
    use TokenKind::*;
    let mut at = opener + 1;
    match code.kind(at) {
        Ampersand | And => {
            return code.traits.has_references && code.context(opener) != Group::Block;
        }
        Operator => return code.word(at) == "^",
        OpenParen => return code.kind(at + 1) == Star,
        Attribute => at = code.skip(at + 1),
        _ => {}
    }
    const MOST_WORDS: usize = 8;
    let words = code.siblings(at).take(MOST_WORDS);
    let mut rest = words.skip_while(|&at| matches!(code.kind(at), Name | Path | OpenAngle));
    rest.next().is_some_and(|star| {
        code.kind(star) == Star && (star <= at + 1 || code.before(star) == Path)
    })
}

/// Whether a parenthesis holds a name and nothing else but more of them: `(name)`, `((name))`.
pub fn holds_lone_name(code: &Code, opener: usize) -> bool {
    let depth = (opener..)
        .take(4)
        .take_while(|&at| code.kind(at) == TokenKind::OpenParen)
        .count();
    code.kind(opener + depth) == TokenKind::Name && code.mate(opener) == opener + 2 * depth
}

/// Reads `(*name)(…)`, `(name)` and their like.
pub fn read_nested(code: &mut Code, opener: usize) -> Nested {
    use TokenKind::*;
    let (mut at, mut is_pointer) = (opener, false);
    loop {
        match (code.kind(at), code.kind(at + 1)) {
            (OpenParen, _) => {
                code.set_group(at, Group::Claimed);
                if code.kind(code.skip(at)) == OpenParen {
                    code.set_group(code.skip(at), Group::Parameters);
                }
            }
            (Star | Ampersand | And | Operator, _) => is_pointer = true,
            (Qualifier | Path | OpenAngle, _) => {}
            (Attribute, OpenParen) => at += 1,
            // The `WINAPI` of `(WINAPI *name)`, and the `T` of `(T::*name)`.
            (Name, Star | Name | Qualifier | Path | OpenAngle) => code.tag(at, Tag::Mention),
            _ => break,
        }
        at = if code.group(at) == Group::Claimed {
            at + 1
        } else {
            code.skip(at)
        };
    }
    let after = code.skip(opener);
    let outer = match code.kind(after) {
        OpenParen => Some(after),
        _ => wrapped_parameters(code, after),
    };
    let end = if code.kind(after) == Name && outer.is_some() {
        code.skip(after + 1)
    } else {
        outer.map_or(after, |outer| code.skip(outer))
    };
    if let Some(outer) = outer {
        code.set_group(outer, Group::Parameters);
    }
    // `void (*name(int a))(…)` and `int (name)(…)` are functions, but `int (*name)(…)` is not.
    let own = (code.kind(at + 1) == OpenParen).then_some(at + 1);
    Nested {
        name: (code.kind(at) == Name).then_some(at),
        parameters: own.or(outer.filter(|_| !is_pointer)),
        end,
    }
}

/// The inner parenthesis of `__P((int a))`, by which old code hid parameters from older compilers.
pub fn wrapped_parameters(code: &Code, wrapper: usize) -> Option<usize> {
    let (outer, inner) = (wrapper + 1, wrapper + 2);
    let is_doubled = code.kind(inner) == TokenKind::OpenParen
        && code.kind(outer) == TokenKind::OpenParen
        && code.kind(wrapper) == TokenKind::Name
        && code.skip(inner) == code.mate(outer);
    (is_doubled && (declares_parameters(code, inner) || is_prototype_macro(code.word(wrapper))))
        .then_some(inner)
}

/// Reads a macro that takes a function's name: `WRAP(name)(…)`, `WRAP(name(…))` or `WRAP(name, (…))`.
pub fn wrapped_function(code: &Code, wrapper: usize, opener: usize) -> Option<Nested> {
    use TokenKind::*;
    let (name, after) = (opener + 1, code.skip(opener));
    if code.kind(name) != Name {
        return None;
    }
    let (parameters, end) = match code.kind(name + 1) {
        CloseParen if code.kind(after) == OpenParen => (after, code.skip(after)),
        OpenParen if code.skip(name + 1) + 1 == after => (name + 1, after),
        Comma if code.kind(name + 2) == OpenParen && code.skip(name + 2) + 1 == after => {
            (name + 2, after)
        }
        _ => return None,
    };
    let (wrapper, word) = (code.word(wrapper), code.word(name));
    let is_macro = is_capitals(wrapper) || is_internal(wrapper) || parameters == after;
    let is_list = declares_parameters(code, parameters) || code.kind(end) == OpenBrace;
    (is_macro && is_list && !looks_like_type(word)).then_some(Nested {
        name: Some(name),
        parameters: Some(parameters),
        end,
    })
}
