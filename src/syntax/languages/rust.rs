//! Rust.

use std::sync::LazyLock;

use super::spec::{Names, Spec};
use crate::syntax::Tag;
use crate::syntax::structure::keyword_led::{
    FunctionHead, FunctionRules, bind, binding_start, loop_variables, read_binding, read_field,
    read_function, read_parameters, read_punctuation, read_type, starts_field,
};
use crate::syntax::structure::read_namespace;
use crate::syntax::tokens::{
    Code, Comments, Dialect, Group, KeywordList, Keywords, TokenKind, Traits, end_after,
    literal_prefix,
};

pub const NAMES: Names = Names {
    extensions: &["rs"],
    file_stems: &[],
    aliases: &[],
};

pub static SPEC: Spec = Spec {
    dialect: Dialect {
        traits: Traits {
            comments: Comments::NestedSlashes,
            strings_span_lines: true,
            raw_string_end,
            has_bang_macros: true,
            has_qualified_borrows: true,
            has_generics: true,
            capitals_are_variants: true,
            ..Traits::CODE
        },
        keywords: LazyLock::new(|| Keywords::new(&[KEYWORDS])),
    },
    read_structure,
};

#[rustfmt::skip]
const KEYWORDS: KeywordList = {
    use TokenKind::*;
    &[
        (Function, "fn"),
        (Let, "let const static"),
        (Typedef, "type"),
        (Record, "struct trait"),
        (Enum, "enum"),
        (Namespace, "mod"),
        (Qualifier, "mut ref"),
        (Control, "if while for match"),
        (Value, "true false"),
        (Keyword, "return break continue else loop in as impl use pub where unsafe async await"),
        (Keyword, "move dyn extern crate super"),
    ]
};

const FUNCTIONS: FunctionRules = FunctionRules {
    read_parameters,
    has_where_clauses: true,
};

/// `r#"text"#`, with any number of hashes.
fn raw_string_end(text: &[u8], quote: usize) -> Option<usize> {
    let hashes = text[..quote]
        .iter()
        .rev()
        .take_while(|&&byte| byte == b'#')
        .count();
    let (before, hashes) = text[..quote].split_at(quote - hashes);
    matches!(literal_prefix(before), b"r" | b"br" | b"cr")
        .then(|| end_after(text, quote + 1, &[b"\"", hashes].concat()))
}

fn read_structure(code: &mut Code) {
    for at in 1..code.first_directive {
        match (code.kind(at), code.kind(at + 1)) {
            (TokenKind::Function, _) => {
                read_function(code, at, FunctionHead::at(code, at + 1), &FUNCTIONS)
            }
            (TokenKind::Let, _) => binding(code, at),
            (TokenKind::Record | TokenKind::Enum, _) => read_type(code, at),
            (TokenKind::Name, TokenKind::Name) if code.word(at) == "union" => read_type(code, at),
            (TokenKind::Name, TokenKind::Not) if code.word(at) == "macro_rules" => {
                code.tag(at + 2, Tag::Macro)
            }
            (TokenKind::Typedef, _) => code.tag(at + 1, Tag::Typedef),
            (TokenKind::Namespace, _) => read_namespace(code, at),
            (TokenKind::Control, _) => loop_variables(code, at),
            (TokenKind::Keyword, _) if code.word(at) == "impl" => implementation(code, at),
            (TokenKind::Operator, _) if code.word(at) == "|" => closure(code, at),
            _ => read_punctuation(code, at),
        }
        if starts_field(code, at) {
            // A `#` starts `#[attribute]`.
            read_field(code, at + 1, |code, hash| code.skip(hash + 1));
        }
    }
}

fn binding(code: &mut Code, keyword: usize) {
    let Some((first, tag)) = binding_start(code, keyword) else {
        return;
    };
    let tag = match tag {
        // `impl T { const N: u8 = 1; }`
        Tag::Member => Tag::Constant,
        // Even in a fragment, `let` is within a function.
        _ if code.word(keyword) == "let" => Tag::Local,
        tag => tag,
    };
    read_binding(code, first, tag);
}

/// `impl Trait for Type { … }`, but not the `impl Trait` before a function's body, which is read already.
fn implementation(code: &mut Code, keyword: usize) {
    if let Some(body) = code.find(
        keyword,
        &[
            TokenKind::OpenBrace,
            TokenKind::Semicolon,
            TokenKind::Assign,
        ],
    ) && code.group(body) == Group::Unread
    {
        let head = code
            .siblings(keyword)
            .take_while(|&at| at < body && code.word(at) != "where");
        let name = head.filter(|&at| code.kind(at) == TokenKind::Name).last();
        code.set_record(body, Group::Record, name);
        code.mention(keyword..body);
    }
}

/// `|a, b| …`
fn closure(code: &mut Code, bar: usize) {
    if matches!(
        code.before(bar),
        TokenKind::OpenParen | TokenKind::Comma | TokenKind::Assign | TokenKind::Keyword
    ) && let Some(end) = code.find(
        bar + 1,
        &[TokenKind::Operator, TokenKind::Colon, TokenKind::Semicolon],
    ) {
        bind(code, bar + 1, end - 1, Tag::Argument);
    }
}
