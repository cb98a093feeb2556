//! Reads `struct name { … }` and its like: unions, enumerations, classes and interfaces.

use crate::syntax::Tag;
use crate::syntax::conventions::{is_capitals, is_reserved};
use crate::syntax::tokens::{Code, Declarator, Group, REACH, TokenKind};

/// Reads the type that starts at `keyword`, with or without a body, and says where it ends.
pub fn read_record(code: &mut Code, keyword: usize) -> usize {
    let is_enum = code.kind(keyword) == TokenKind::Enum;
    // `enum class Name`
    let first = keyword + 1 + usize::from(is_enum && code.kind(keyword + 1) == TokenKind::Record);
    let (name, mut after_name) = find_name(code, first);
    while code.kind(after_name) == TokenKind::Branch && code.mate(after_name) != 0 {
        after_name = code.mate(after_name) + 1;
    }
    let has_bases = match code.kind(after_name) {
        // `class A : B`, but neither `enum e a : 2;` nor `for (struct s a : list)`.
        TokenKind::Colon => {
            code.kind(after_name + 1) != TokenKind::Number
                && code.context(keyword) != Group::Control
        }
        // `class A extends B`
        TokenKind::Keyword | TokenKind::Name => true,
        _ => false,
    };
    let body = if has_bases {
        code.find(after_name, &[TokenKind::OpenBrace, TokenKind::Semicolon])
    } else {
        Some(after_name)
    };
    let tag = Tag::of_keyword(code.word(keyword));
    let Some(body) = body.filter(|&body| code.kind(body) == TokenKind::OpenBrace) else {
        // Only C and C++ write the keyword where they use a type: `struct s *p`.
        if !code.traits.has_macros {
            code.tag(first, tag);
        }
        // `class EXPORTED Name;` declares no variable.
        if let Some(name) = name
            && code.kind(after_name) == TokenKind::Semicolon
            && code.word(keyword) == "class"
            && (name == first
                || code.kind(first) != TokenKind::Name
                || is_capitals(code.word(first)))
        {
            code.mention(first..after_name);
            return after_name;
        }
        return match code.kind(first) {
            TokenKind::Name => code.joined_end(first, &[TokenKind::Paste, TokenKind::Path]),
            _ => first,
        };
    };
    if let Some(name) = name {
        code.tag(name, tag);
        code.add_declarator(Declarator::untyped(name, keyword..code.skip(body)));
    }
    code.claim_as_types(after_name..body);
    code.set_record(
        body,
        if is_enum { Group::Enum } else { Group::Record },
        name,
    );
    // Only in C and C++ can declarators follow the body.
    if code.traits.has_macros {
        code.skip(body)
    } else {
        body
    }
}

/// The last word that is no attribute, and the token after them all.
fn find_name(code: &Code, first: usize) -> (Option<usize>, usize) {
    let mut at = first;
    let mut name = None;
    while at - first < REACH {
        match (code.kind(at), code.kind(at + 1)) {
            // Java's `class A permits B`
            (TokenKind::Name, _) if name.is_some() && !code.traits.has_macros => break,
            // C#'s `class A(int b)`
            (TokenKind::OpenParen, _) if !code.traits.has_macros => at = code.skip(at),
            (TokenKind::Attribute, _) => at = code.skip(at + 1),
            (TokenKind::OpenSquare, TokenKind::OpenSquare) => at = code.skip(at),
            // `struct __aligned(8) name`
            (TokenKind::Name, TokenKind::OpenParen)
                if name.is_none_or(|name| {
                    is_macro(code, name) && is_macro(code, at) && code.traits.has_classes
                }) && (code.kind(code.skip(at + 1)) == TokenKind::Name
                    || (name.is_none()
                        && is_macro(code, at)
                        && code.kind(code.skip(at + 1)) == TokenKind::OpenBrace)) =>
            {
                at = code.skip(at + 1);
            }
            // `class EXPORTED Name final`
            (TokenKind::Name, _) => {
                let is_suffix = |name: usize| {
                    code.before(at) != TokenKind::Path
                        && (matches!(code.word(at), "final" | "sealed")
                            || (is_macro(code, at)
                                && !is_macro(code, name)
                                && code.before(at) != TokenKind::Paste))
                };
                if !name.is_some_and(is_suffix) {
                    name = Some(at);
                }
                at += 1;
            }
            (TokenKind::Path | TokenKind::Paste | TokenKind::OpenAngle, _) => at = code.skip(at),
            _ => break,
        }
    }
    (name, at)
}

fn is_macro(code: &Code, name: usize) -> bool {
    is_capitals(code.word(name)) || is_reserved(code.word(name))
}
