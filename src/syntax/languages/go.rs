//! Go.

use std::sync::LazyLock;

use super::spec::{Names, Spec};
use crate::syntax::Tag;
use crate::syntax::structure::keyword_led::{
    FunctionHead, FunctionRules, binding_start, each_parameter, is_field_of_literal, item_end,
    read_function, read_punctuation, read_signature, read_targets, starts_item,
};
use crate::syntax::tokens::{
    Backtick, Code, Declarator, Dialect, Group, KeywordList, Keywords, REACH, TokenKind, Traits,
};

pub const NAMES: Names = Names {
    extensions: &["go"],
    file_stems: &[],
    aliases: &[],
};

pub static SPEC: Spec = Spec {
    dialect: Dialect {
        traits: Traits {
            backtick: Backtick::RawString,
            ends_statements_at_lines: true,
            line_starts_with_unary: true,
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
        (Function, "func"),
        (Let, "var const"),
        (Typedef, "type"),
        (Record, "struct interface"),
        (Namespace, "package"),
        (Control, "if for switch select"),
        (Goto, "goto"),
        (Value, "true false nil"),
        (Keyword, "return break continue else case default defer go range import map chan"),
        (Keyword, "fallthrough"),
    ]
};

const FUNCTIONS: FunctionRules = FunctionRules {
    read_parameters,
    has_where_clauses: false,
};

fn read_structure(code: &mut Code) {
    for at in 1..code.first_directive {
        match code.kind(at) {
            TokenKind::Function => function(code, at),
            TokenKind::Let => {
                if let Some((first, tag)) = binding_start(code, at) {
                    each_specification(code, first, |code, name| name_list(code, name, tag));
                }
            }
            TokenKind::Typedef => each_specification(code, at + 1, type_specification),
            TokenKind::Record => code.set_group(at + 1, Group::Record),
            TokenKind::Namespace => code.tag(at + 1, Tag::Namespace),
            TokenKind::Goto => code.tag(at + 1, Tag::Mention),
            // `a, b := …`
            TokenKind::Assign if code.before(at) == TokenKind::Colon => {
                read_targets(code, at - 1, true, Some(Tag::Local))
            }
            TokenKind::Assign => read_targets(code, at, true, None),
            TokenKind::Colon => {
                if is_field_of_literal(code, at) && builds_struct(code, code.parent(at)) {
                    code.set_group(at, Group::Targets);
                }
            }
            TokenKind::Name if code.context(at) == Group::Record => field(code, at),
            _ => read_punctuation(code, at),
        }
    }
}

fn function(code: &mut Code, keyword: usize) {
    let mut at = keyword + 1;
    let after = code.skip(at);
    // `func (r *T) name(…)`
    let has_receiver = code.kind(at) == TokenKind::OpenParen
        && code.kind(after) == TokenKind::Name
        && code.kind(after + 1) == TokenKind::OpenParen
        && code.parent(keyword) == 0;
    if has_receiver {
        read_parameters(code, at, Tag::Argument);
        let names = code
            .siblings(at + 1)
            .filter(|&word| code.kind(word) == TokenKind::Name);
        if let Some(class) = names.last() {
            code.set_class(after, class);
        }
        at = after;
    }
    read_function(code, keyword, FunctionHead::at(code, at), &FUNCTIONS);
}

/// A list names all of its parameters, `(a, b int)`, or none, `(int, io.Reader)`.
fn read_parameters(code: &mut Code, opener: usize, tag: Tag) {
    let are_named = code.siblings(opener + 1).any(|at| {
        code.kind(at) == TokenKind::Name
            && !matches!(
                code.kind(at + 1),
                TokenKind::Comma | TokenKind::CloseParen | TokenKind::Dot
            )
    });
    each_parameter(code, opener, |code, first, end| {
        code.tag(first, if are_named { tag } else { Tag::Mention });
        code.mention(first..end);
        code.add_declarator(Declarator {
            name: first,
            written_type: first + 1..end,
            extent: first..end,
        });
    });
}

/// One specification follows a keyword, `var a int`, or several do in parentheses.
fn each_specification(code: &mut Code, first: usize, mut read: impl FnMut(&mut Code, usize)) {
    if code.kind(first) != TokenKind::OpenParen {
        return read(code, first);
    }
    let mut at = first + 1;
    while at < code.mate(first) {
        if starts_specification(code, at) {
            read(code, at);
        }
        at = code.skip(at);
    }
}

/// The `b` of `a, b int` starts none.
fn starts_specification(code: &Code, at: usize) -> bool {
    starts_item(code, at) && code.before(at) != TokenKind::Comma
}

/// `a, b Type = …`
fn name_list(code: &mut Code, first: usize, tag: Tag) {
    let mut last_name = first;
    while code.kind(last_name + 1) == TokenKind::Comma
        && code.kind(last_name + 2) == TokenKind::Name
    {
        last_name += 2;
    }
    let last = item_end(code, last_name);
    let value = (last_name..=last)
        .take(REACH)
        .find(|&at| code.kind(at) == TokenKind::Assign);
    let written_type = last_name + 1..value.unwrap_or(last + 1);
    for name in (first..=last_name).step_by(2) {
        code.tag(name, tag);
        code.add_declarator(Declarator {
            name,
            written_type: written_type.clone(),
            extent: name..written_type.end,
        });
    }
    code.mention(written_type);
}

/// `Name struct { … }`, `Name[T any] interface { … }` or `Name []T`.
fn type_specification(code: &mut Code, name: usize) {
    let is_generic =
        code.kind(name + 1) == TokenKind::OpenSquare && code.touches_previous(name + 1);
    let keyword = if is_generic {
        code.skip(name + 1)
    } else {
        name + 1
    };
    if code.kind(keyword) != TokenKind::Record {
        return code.tag(name, Tag::Typedef);
    }
    code.tag(name, Tag::of_keyword(code.word(keyword)));
    code.set_record(keyword + 1, Group::Record, Some(name));
    code.add_declarator(Declarator::untyped(name, name..code.skip(keyword + 1)));
}

/// Reads a line of a struct or an interface, if one starts at `name`.
fn field(code: &mut Code, name: usize) {
    if !starts_specification(code, name) {
        return;
    }
    match code.kind(name + 1) {
        // A method of an interface: `Read(p []byte) int`.
        TokenKind::OpenParen => read_signature(code, name, Some(name), name + 1, &FUNCTIONS),
        // An embedded type: `io.Reader`, or a name alone.
        TokenKind::Dot | TokenKind::CloseBrace => {}
        _ if code.follows_line_break(name + 1) => code.tag(name, Tag::Mention),
        _ => name_list(code, name, Tag::Member),
    }
}

/// Whether a brace is that of `T{a: 1}` or of a literal within one, and not of `map[K]V{a: 1}` or a block.
fn builds_struct(code: &Code, brace: usize) -> bool {
    let is_map = code.before(brace - 1) == TokenKind::CloseSquare;
    (code.touches_previous(brace) && !is_map)
        || matches!(
            code.before(brace),
            TokenKind::OpenBrace | TokenKind::Comma | TokenKind::Colon
        )
}
