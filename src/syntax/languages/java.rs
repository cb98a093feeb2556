//! Java: the rules of the C family, with classes.

use std::sync::LazyLock;

use super::spec::{Names, Spec};
use crate::syntax::structure::c_family::read_statements;
use crate::syntax::tokens::{Dialect, KeywordList, Keywords, TokenKind, Traits};

pub const NAMES: Names = Names {
    extensions: &["java"],
    file_stems: &[],
    aliases: &[],
};

pub static SPEC: Spec = Spec {
    dialect: Dialect {
        traits: Traits {
            has_triple_quotes: true,
            has_generics: true,
            generics_lead_methods: true,
            declares_like_c: true,
            has_classes: true,
            has_anonymous_classes: true,
            enumerators_take_arguments: true,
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
        (Type, "void boolean byte char short int long float double"),
        (Storage, "public private protected static final abstract native transient volatile"),
        (Storage, "strictfp synchronized default"),
        (Record, "class interface"),
        (Enum, "enum"),
        (Control, "if while for switch catch try"),
        (Then, "else do finally"),
        (Case, "case"),
        (Value, "true false null"),
        (Keyword, "return break continue new throw throws extends implements instanceof import"),
        (Keyword, "package assert"),
    ]
};
