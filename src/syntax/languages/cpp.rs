//! C++: the rules of the C family, with classes.

use std::sync::LazyLock;

use super::c;
use super::spec::Spec;
use crate::syntax::structure::c_family::read_statements;
use crate::syntax::tokens::{Code, Dialect, KeywordList, Keywords, TokenKind, Traits, end_after};

pub static SPEC: Spec = Spec {
    extensions: &[
        "cc", "cpp", "cxx", "c++", "hh", "hpp", "hxx", "h++", "tcc", "ipp", "inl", "cu", "cuh",
        "ino", "mm",
    ],
    file_stems: &[],
    aliases: &[],
    dialect: Dialect {
        traits: Traits {
            raw_string_end,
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

/// `R"delimiter(text)delimiter"`
fn raw_string_end(text: &[u8], quote: usize) -> Option<usize> {
    const LONGEST_DELIMITER: usize = 16;
    if !text[..quote].ends_with(b"R") {
        return None;
    }
    let rest = &text[quote + 1..];
    let length = rest
        .iter()
        .take(LONGEST_DELIMITER + 1)
        .position(|&byte| byte == b'(')?;
    let delimiter = &rest[..length];
    (!delimiter.contains(&b' ') && !delimiter.contains(&b'"'))
        .then(|| end_after(text, quote + 1, &[b")", delimiter, b"\""].concat()))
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
        .filter(|&at| code.kind(at) == TokenKind::Name)
        .any(|at| match (code.kind(at + 1), code.kind(at + 2)) {
            (TokenKind::Less, _) => code.word(at) == "template",
            // `std::string`
            (TokenKind::Path, TokenKind::Name) => true,
            // `class A {` and `namespace {`, but not C's `struct class {`.
            (TokenKind::Name, TokenKind::OpenBrace | TokenKind::Colon | TokenKind::Name)
            | (TokenKind::OpenBrace, _) => {
                matches!(code.word(at), "class" | "namespace") && !code.before(at).starts_type()
            }
            _ => false,
        })
}
