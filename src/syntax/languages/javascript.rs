//! JavaScript and TypeScript.

use std::sync::LazyLock;

use super::spec::{Names, Spec};
use crate::syntax::Tag;
use crate::syntax::structure::keyword_led::{
    FunctionHead, FunctionRules, binding_start, item_end, read_binding, read_field, read_function,
    read_member, read_parameters, read_punctuation, read_signature, read_type, starts_field,
    starts_item,
};
use crate::syntax::tokens::{
    Backtick, Code, Dialect, Group, KeywordList, Keywords, TokenKind, Traits,
};

pub const NAMES: Names = Names {
    extensions: &["js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx"],
    file_stems: &[],
    aliases: &["typescript"],
};

pub static SPEC: Spec = Spec {
    dialect: Dialect {
        traits: Traits {
            apostrophes_quote_strings: true,
            backtick: Backtick::Template,
            has_regex_literals: true,
            ends_statements_at_lines: true,
            line_starts_with_increment: true,
            has_generics: true,
            generics_hold_braces: true,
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
        (Function, "function"),
        (Let, "let const var"),
        (Record, "class interface"),
        (Enum, "enum"),
        (Storage, "static async export public private protected readonly"),
        (Control, "if while for switch catch with"),
        (Value, "true false null undefined"),
        (Keyword, "return break continue else do try finally case default new delete throw typeof"),
        (Keyword, "void in instanceof import extends implements await yield"),
    ]
};

const FUNCTIONS: FunctionRules = FunctionRules {
    read_parameters,
    has_where_clauses: false,
};

fn read_structure(code: &mut Code) {
    for at in 1..code.first_directive {
        // A method may have a reserved name: `delete() { … }`.
        if code.kind(at).is_keyword()
            && code.kind(at + 1) == TokenKind::OpenParen
            && starts_class_member(code, at)
        {
            code.tokens[at].kind = TokenKind::Name;
        }
        // Many of TypeScript's words are plain names in JavaScript: `interface = …`.
        if matches!(code.kind(at), TokenKind::Record | TokenKind::Storage)
            && matches!(code.kind(at + 1), TokenKind::Assign | TokenKind::Dot)
            && code.word(at) != "export"
        {
            code.tokens[at].kind = TokenKind::Name;
        }
        match code.kind(at) {
            TokenKind::Function => {
                let mut head = FunctionHead::at(code, at + 1);
                head.name = head.name.or_else(|| take_assigned_name(code, at));
                read_function(code, at, head, &FUNCTIONS);
            }
            TokenKind::FatArrow => arrow_function(code, at),
            TokenKind::Let => bindings(code, at),
            TokenKind::Record | TokenKind::Enum => read_type(code, at),
            TokenKind::Name if starts_type_alias(code, at) => code.tag(at + 1, Tag::Typedef),
            TokenKind::Name
                if matches!(
                    code.kind(at + 1),
                    TokenKind::OpenParen | TokenKind::OpenAngle
                ) =>
            {
                method(code, at)
            }
            TokenKind::Name if starts_class_member(code, at) => read_member(code, at),
            TokenKind::Name if is_put_in_prototype(code, at) => code.tag(at, Tag::Member),
            _ => read_punctuation(code, at),
        }
        if starts_field(code, at) {
            // A `#` marks a private member.
            read_field(code, at + 1, |_, hash| hash + 1);
        }
    }
}

/// `Class.prototype.name = …`
fn is_put_in_prototype(code: &Code, name: usize) -> bool {
    code.kind(name + 1) == TokenKind::Assign
        && code.before(name) == TokenKind::Dot
        && code.word(name.wrapping_sub(2)) == "prototype"
}

/// `let a = 1, b = 2`
fn bindings(code: &mut Code, keyword: usize) {
    let Some((first, tag)) = binding_start(code, keyword) else {
        return;
    };
    let mut last = read_binding(code, first, tag);
    while code.kind(last + 1) == TokenKind::Comma {
        last = read_binding(code, last + 2, tag);
    }
}

/// `type Name = …`, where `type` is no reserved word.
fn starts_type_alias(code: &Code, at: usize) -> bool {
    code.kind(at + 1) == TokenKind::Name
        && code.word(at) == "type"
        && matches!(code.kind(at + 2), TokenKind::Assign | TokenKind::OpenAngle)
        && !code.follows_line_break(at + 1)
}

fn starts_class_member(code: &Code, at: usize) -> bool {
    code.context(at) == Group::Record
        && (starts_item(code, at)
            || matches!(code.before(at), TokenKind::CloseBrace | TokenKind::Storage)
            || (code.before(at) == TokenKind::Hash && code.before(at - 1) != TokenKind::Dot))
}

/// The name that `name = …` or `name: …` gives to a function that starts at `first`. It loses its
/// tag, since it is no variable after all.
fn take_assigned_name(code: &mut Code, first: usize) -> Option<usize> {
    // `name = async …`
    let operator = first - 1 - usize::from(code.before(first) == TokenKind::Storage);
    let is_key = code.kind(operator) == TokenKind::Colon
        && matches!(
            code.kind(operator.wrapping_sub(2)),
            TokenKind::Comma | TokenKind::OpenBrace
        );
    // The `T` of `name: T = …` is not the name.
    let is_named = (is_key || code.kind(operator) == TokenKind::Assign)
        && code.before(operator) == TokenKind::Name
        && code.token(operator - 1).tag != Some(Tag::Mention);
    is_named.then(|| {
        code.tokens[operator - 1].tag = None;
        operator - 1
    })
}

/// `name(…) { … }`, in a class or an object.
fn method(code: &mut Code, name: usize) {
    let opener = if code.kind(name + 1) == TokenKind::OpenAngle {
        code.skip(name + 1)
    } else {
        name + 1
    };
    let after = code.skip(opener);
    let in_class = code.context(name) == Group::Record;
    let is_method = match code.kind(after) {
        TokenKind::OpenBrace => in_class || !code.follows_line_break(after),
        // `name(…): T`
        TokenKind::Colon => in_class,
        _ => false,
    };
    // `extends mixin(A) {` and `a ? name() : b`
    let is_expression = matches!(
        code.before(name),
        TokenKind::Dot | TokenKind::Keyword | TokenKind::Question
    );
    if is_method
        && !is_expression
        && code.kind(opener) == TokenKind::OpenParen
        && code.group(opener) == Group::Unread
    {
        read_signature(code, name, Some(name), opener, &FUNCTIONS);
    }
}

/// `a => …`, `(a, b) => …` and `(a): T => …`
fn arrow_function(code: &mut Code, arrow: usize) {
    const LONGEST_RESULT_TYPE: usize = 8;
    let result_type = (arrow.saturating_sub(LONGEST_RESULT_TYPE)..arrow)
        .rev()
        .take_while(|&at| {
            !matches!(
                code.kind(at),
                TokenKind::CloseParen | TokenKind::OpenParen | TokenKind::Comma
            )
        })
        .find(|&at| code.kind(at) == TokenKind::Colon && code.before(at) == TokenKind::CloseParen);
    let last = result_type.unwrap_or(arrow) - 1;
    let first = match code.kind(last) {
        TokenKind::Name => {
            code.tag(last, Tag::Argument);
            last
        }
        TokenKind::CloseParen if code.mate(last) != 0 => {
            read_parameters(code, code.mate(last), Tag::Argument);
            code.mate(last)
        }
        _ => return,
    };
    if let Some(name) = take_assigned_name(code, first) {
        code.tag(name, Tag::Function);
        code.add_function(name, name, item_end(code, arrow + 1));
    }
}
