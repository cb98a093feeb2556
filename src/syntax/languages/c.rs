//! C. Its rules are those of the C family.

use std::sync::LazyLock;

use super::spec::{Names, Spec};
use crate::syntax::structure::c_family::read_statements;
use crate::syntax::tokens::{Dialect, KeywordList, Keywords, TokenKind, Traits, end_after};

pub const NAMES: Names = Names {
    extensions: &["c", "h", "i", "m", "cl", "inc"],
    file_stems: &[],
    aliases: &[],
};

pub static SPEC: Spec = Spec {
    dialect: Dialect {
        traits: Traits {
            raw_string_end,
            has_directives: true,
            has_macros: true,
            arrow_is_member_access: true,
            declares_like_c: true,
            has_old_style_functions: true,
            static_means_private: true,
            ..Traits::CODE
        },
        keywords: LazyLock::new(|| Keywords::new(&[KEYWORDS])),
    },
    read_structure: read_statements,
};

#[rustfmt::skip]
pub const KEYWORDS: KeywordList = {
    use TokenKind::*;
    &[
        (Type, "void char short int long float double signed unsigned bool _Bool _Complex __int128"),
        (Type, "auto __auto_type __signed__"),
        (Qualifier, "const volatile restrict __restrict __restrict__ __volatile__ __const _Atomic"),
        (Storage, "static inline __inline __inline__ register _Noreturn _Thread_local __thread"),
        (Extern, "extern"),
        (Typedef, "typedef"),
        (Record, "struct union"),
        (Enum, "enum"),
        (Control, "if while for switch"),
        (Then, "else do __extension__"),
        (Case, "case default"),
        (Goto, "goto"),
        (Sizeof, "sizeof _Alignof __alignof__ __alignof alignof _Static_assert"),
        (Sizeof, "__builtin_offsetof __builtin_types_compatible_p"),
        (Typeof, "typeof __typeof __typeof__ typeof_unqual"),
        (Attribute, "__attribute__ __attribute __declspec _Alignas alignas asm __asm __asm__ _Pragma __pragma"),
        (Value, "true false"),
        (Keyword, "return break continue _Generic"),
    ]
};

/// `R"delimiter(text)delimiter"`, which GNU C has from C++.
pub fn raw_string_end(text: &[u8], quote: usize) -> Option<usize> {
    const LONGEST_DELIMITER: usize = 16;
    let before = text[..quote].strip_suffix(b"R")?;
    // `COLOR"…"` is a macro and an ordinary string.
    let is_of_name = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
    let encoding = &before[before.len() - before.iter().rev().take_while(is_of_name).count()..];
    let rest = &text[quote + 1..];
    let ends_delimiter = |byte: &u8| byte.is_ascii_whitespace() || b"()\\\"".contains(byte);
    let length = rest
        .iter()
        .take(LONGEST_DELIMITER + 1)
        .position(ends_delimiter)?;
    (rest[length] == b'(' && matches!(encoding, b"" | b"L" | b"u" | b"U" | b"u8"))
        .then(|| end_after(text, quote + 1, &[b")", &rest[..length], b"\""].concat()))
}
