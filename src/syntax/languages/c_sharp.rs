//! C#: the rules of the C family, with classes.

use std::sync::LazyLock;

use super::spec::{Names, Spec};
use crate::syntax::structure::c_family::read_statements;
use crate::syntax::tokens::{Dialect, KeywordList, Keywords, TokenKind, Traits, end_after};

pub const NAMES: Names = Names {
    extensions: &["cs"],
    file_stems: &[],
    aliases: &["c#"],
};

pub static SPEC: Spec = Spec {
    dialect: Dialect {
        traits: Traits {
            has_triple_quotes: true,
            raw_string_end,
            is_interpolation_prefix: |prefix| prefix.contains(&b'$'),
            has_directives: true,
            arrow_is_member_access: true,
            has_out_arguments: true,
            has_generics: true,
            declares_like_c: true,
            has_classes: true,
            has_nullable_types: true,
            has_keyword_modifiers: true,
            ..Traits::CODE
        },
        keywords: LazyLock::new(|| Keywords::new(&[KEYWORDS])),
    },
    read_structure: read_statements,
};

#[rustfmt::skip]
const KEYWORDS: KeywordList = {
    use TokenKind::*;
    &[
        (Type, "void bool byte sbyte char short ushort int uint long ulong float double decimal"),
        (Type, "string object var"),
        (Storage, "public private protected internal static readonly const sealed abstract virtual"),
        (Storage, "override extern unsafe volatile async partial event implicit explicit params"),
        (Storage, "ref out"),
        (Typedef, "delegate"),
        (Record, "class struct interface"),
        (Enum, "enum"),
        (Namespace, "namespace"),
        (Overload, "operator"),
        (Control, "if while for foreach switch catch lock using fixed"),
        (Then, "else do try finally"),
        (Case, "case default"),
        (Goto, "goto"),
        (Sizeof, "sizeof typeof nameof"),
        (Value, "true false null"),
        (Keyword, "return break continue new throw in is as await yield where stackalloc"),
    ]
};

/// `@"text"`, in which `""` is a quote.
fn raw_string_end(text: &[u8], quote: usize) -> Option<usize> {
    if !text[..quote].ends_with(b"@") && !text[..quote].ends_with(b"@$") {
        return None;
    }
    let mut end = end_after(text, quote + 1, b"\"");
    while text.get(end) == Some(&b'"') {
        end = end_after(text, end + 1, b"\"");
    }
    Some(end)
}
