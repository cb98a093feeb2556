//! C++: the rules of the C family, with classes.

use std::sync::LazyLock;

use super::c;
use super::spec::{Names, Spec};
use crate::syntax::structure::c_family::read_statements;
use crate::syntax::tokens::{Code, Dialect, KeywordList, Keywords, Scanner, TokenKind, Traits};

pub const NAMES: Names = Names {
    extensions: &[
        "cc", "cpp", "cxx", "c++", "hh", "hpp", "hxx", "h++", "tcc", "ipp", "inl", "cu", "cuh",
        "ino", "mm", "cp", "hp", "ii", "icc", "tpp", "txx", "cppm", "ccm", "cxxm", "c++m", "ixx",
        "mpp", "hip", "tlh", "tli",
    ],
    file_stems: &[],
    aliases: &[],
};

pub static SPEC: Spec = Spec {
    dialect: Dialect {
        traits: Traits {
            raw_string_end: c::raw_string_end,
            has_directives: true,
            has_macros: true,
            arrow_is_member_access: true,
            has_generics: true,
            declares_like_c: true,
            has_classes: true,
            has_references: true,
            has_direct_initialization: true,
            defines_members_outside: true,
            ..Traits::CODE
        },
        keywords: LazyLock::new(|| Keywords::new(&[c::KEYWORDS, KEYWORDS])),
    },
    read_structure: read_statements,
};

#[rustfmt::skip]
const KEYWORDS: KeywordList = {
    use TokenKind::*;
    &[
        (Type, "wchar_t char8_t char16_t char32_t"),
        (Storage, "public private protected virtual explicit friend mutable constexpr consteval"),
        (Storage, "constinit thread_local typename"),
        (Record, "class"),
        (Namespace, "namespace"),
        (Template, "template"),
        (Overload, "operator"),
        (Control, "catch"),
        (Then, "try"),
        (Sizeof, "static_assert typeid"),
        (Typeof, "decltype"),
        (Attribute, "noexcept"),
        (Value, "nullptr"),
        (Keyword, "new delete throw using requires concept co_await co_return co_yield and or not"),
        (Keyword, "static_cast dynamic_cast const_cast reinterpret_cast"),
    ]
};

/// Whether a text starts as headers do. Those of the standard library, and others, have no extension.
pub fn starts_as_header(text: &str) -> bool {
    let start = &text[..text.floor_char_boundary(1 << 13)];
    let mode = start
        .lines()
        .next()
        .and_then(|line| line.split("-*-").nth(1));
    if mode.is_some_and(|mode| mode.to_ascii_lowercase().contains("c++")) {
        return true;
    }
    let mut tokens =
        Scanner::new(start, 0, &SPEC.dialect).filter(|(kind, _)| *kind != TokenKind::Comment);
    let Some((_, first)) = tokens.next() else {
        return false;
    };
    let line = start[first.start..].lines().next().unwrap_or_default();
    match line.split_whitespace().take(4).collect::<Vec<_>>()[..] {
        ["#pragma", ..]
        | ["#ifndef" | "#ifdef", _]
        | ["#ifndef", _, "//" | "/*", ..]
        | ["namespace", _, "{"] => true,
        ["#include" | "#include_next", header, ..] => header.starts_with(['<', '"']),
        ["#if", condition, ..] => condition.trim_start_matches('!').starts_with("defined"),
        _ => line.starts_with("template <") || line.starts_with("template<"),
    }
}

/// Whether a file that was lexed as C has what only C++ has, as many a `.h` file does.
pub fn shows_at_top_level(code: &Code) -> bool {
    // The braces of `extern "C" { … }` are stepped into.
    let next = |&at: &usize| {
        Some(if code.before(at) == TokenKind::String {
            at + 1
        } else {
            code.skip(at)
        })
    };
    std::iter::successors(Some(1), next)
        .take_while(|&at| at < code.first_directive)
        .any(|at| match code.kind(at) {
            TokenKind::Name => starts_own_syntax(code, at),
            TokenKind::Record => match code.kind(at + 2) {
                // `struct A : B`
                TokenKind::Colon => code.kind(at + 3) == TokenKind::Name,
                TokenKind::OpenBrace => has_methods(code, at + 2),
                _ => false,
            },
            _ => false,
        })
}

fn starts_own_syntax(code: &Code, name: usize) -> bool {
    use TokenKind::*;
    match (code.kind(name + 1), code.kind(name + 2)) {
        (Less, _) => matches!(code.word(name), "template" | "operator"),
        // `std::string`
        (Path, Name) => true,
        (Operator | Update, OpenParen) => code.word(name) == "operator",
        // `class A {`, `namespace {` and `enum class A {`, but not C's `struct class {`.
        (Name, OpenBrace | Colon | Name | OpenParen | Semicolon | Assign) | (OpenBrace, _) => {
            matches!(code.word(name), "class" | "namespace" | "using")
                && (!code.before(name).starts_type()
                    || (code.before(name) == Enum && code.kind(name + 2) == OpenBrace))
        }
        _ => false,
    }
}

fn has_methods(code: &Code, body: usize) -> bool {
    use TokenKind::*;
    code.siblings(body + 1).any(|at| match code.kind(at) {
        Path | Tilde if code.kind(at + 1) == Name => {
            code.kind(at) == Path || code.kind(at + 2) == OpenParen
        }
        Colon => {
            matches!(code.word(at - 1), "public" | "protected" | "private")
                && code.kind(at + 1) != Number
        }
        // `f() {` and `f() const`, but not `struct __aligned(8) {`.
        OpenParen if code.before(at) == Name && !matches!(code.before(at - 1), Record | Enum) => {
            let after = code.skip(at);
            code.kind(after) == OpenBrace
                || (code.kind(after) == Qualifier
                    && matches!(code.kind(after + 1), OpenBrace | Semicolon))
        }
        _ => false,
    })
}
