//! C. Its rules are those of the C family.

use std::sync::LazyLock;

use super::spec::Spec;
use crate::syntax::structure::c_family::read_statements;
use crate::syntax::tokens::{Dialect, KeywordList, Keywords, TokenKind, Traits};

pub static SPEC: Spec = Spec {
    extensions: &["c", "h", "i", "m", "cl"],
    file_stems: &[],
    aliases: &[],
    dialect: Dialect {
        traits: Traits {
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
        (Attribute, "__attribute__ __attribute __declspec _Alignas alignas asm __asm __asm__"),
        (Value, "true false"),
        (Keyword, "return break continue _Generic"),
    ]
};
