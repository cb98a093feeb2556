//! One walk over the tokens that finds where statements start, and hands each to the rules for
//! declarations.

use super::declarations::read_declaration;
use crate::syntax::Tag;
use crate::syntax::structure::brackets::{read_bracket, read_namespace};
use crate::syntax::tokens::{Code, Declarator, Group, TokenKind};

pub fn read_statements(code: &mut Code) {
    statement(code, 1);
    for at in 1..code.tokens.len() {
        let next = at + 1;
        match code.kind(at) {
            TokenKind::OpenParen | TokenKind::OpenBrace | TokenKind::OpenSquare => {
                read_bracket(code, at);
                item(code, next, code.group(at));
            }
            TokenKind::Comma if code.group(at) != Group::Claimed => match code.context(at) {
                Group::Block | Group::File | Group::Control | Group::MacroBody => {}
                context => item(code, next, context),
            },
            // Java's constants are followed by ordinary members: `enum E { A, B; int n; }`.
            TokenKind::Semicolon if code.context(at) == Group::Enum => {
                code.set_group(code.parent(at), Group::Record);
                statement(code, next);
            }
            TokenKind::Semicolon if code.context(at) != Group::Control => statement(code, next),
            TokenKind::CloseBrace => match code.group(code.mate(at)) {
                Group::Block | Group::File | Group::Unknown => statement(code, next),
                // In C and C++ the declaration goes on: `struct { … } name;`.
                Group::Record | Group::Enum if !code.traits.has_macros => statement(code, next),
                _ => {}
            },
            TokenKind::CloseParen
                if matches!(code.group(code.mate(at)), Group::Control | Group::Loop) =>
            {
                statement(code, next);
            }
            // A label, or the end of a macro call that needs no semicolon.
            TokenKind::Colon | TokenKind::CloseParen if code.group(at) == Group::Claimed => {
                statement(code, next)
            }
            TokenKind::Then => statement(code, next),
            // A lambda's only parameter: `map(x -> x + 1)`.
            TokenKind::FatArrow
                if matches!(
                    code.before(at - 1),
                    TokenKind::OpenParen | TokenKind::Assign
                ) =>
            {
                code.tag(at - 1, Tag::Argument);
            }
            TokenKind::Namespace if code.word(at - 1) != "using" => read_namespace(code, at),
            // `using Name = T;`
            TokenKind::Keyword
                if code.kind(next + 1) == TokenKind::Assign
                    && matches!(code.word(at), "using" | "concept") =>
            {
                code.tag(next, Tag::Typedef);
                if let Some(end) = code.find(next, &[TokenKind::Semicolon]) {
                    code.add_declarator(Declarator {
                        name: next,
                        written_type: next + 2..end,
                        extent: next..next + 1,
                    });
                }
            }
            TokenKind::Goto | TokenKind::Record | TokenKind::Enum => code.tag(next, Tag::Mention),
            TokenKind::Path => code.tag(at - 1, Tag::Mention),
            _ => {}
        }
    }
}

/// Reads what follows an opening bracket or a comma.
#[inline]
fn item(code: &mut Code, at: usize, context: Group) {
    match context {
        Group::Enum => enumerator(code, at),
        // A macro may take a declaration: `TP_PROTO(struct sock *sk)`.
        Group::Call | Group::Loop if code.kind(at).starts_type() => read_declaration(code, at),
        Group::Arguments | Group::Parameters => read_declaration(code, at),
        // C declares only in `for (int i = 0; …)`, and its heirs also in `catch (E e)`.
        Group::Control if code.traits.has_classes || code.word(at - 2) == "for" => {
            read_declaration(code, at)
        }
        Group::File | Group::Unknown | Group::Block | Group::Record | Group::MacroBody => {
            statement(code, at)
        }
        _ => {}
    }
}

fn enumerator(code: &mut Code, mut at: usize) {
    // `@Deprecated(…) NAME`
    while code.kind(at) == TokenKind::At {
        at += 2;
        if code.kind(at) == TokenKind::OpenParen {
            at = code.skip(at);
        }
    }
    // `[Obsolete] NAME`
    if code.kind(at) == TokenKind::OpenSquare {
        at = code.skip(at);
    }
    // In C, `NAME(…)` is a macro that makes enumerators.
    if code.kind(at + 1) != TokenKind::OpenParen || code.traits.enumerators_take_arguments {
        code.tag(at, Tag::Enumerator);
    }
}

#[inline]
fn statement(code: &mut Code, at: usize) {
    match (code.kind(at), code.kind(at + 1)) {
        // The commonest statements plainly declare nothing: `a->…`, `a = …`.
        (TokenKind::Name, TokenKind::Arrow | TokenKind::Assign | TokenKind::Update) => {}
        (TokenKind::Case, _) => {
            if let Some(colon) = code.find(
                at,
                &[TokenKind::Colon, TokenKind::Semicolon, TokenKind::FatArrow],
            ) {
                code.set_group(colon, Group::Claimed);
            }
        }
        // `public:`
        (TokenKind::Storage, TokenKind::Colon) => code.set_group(at + 1, Group::Claimed),
        (TokenKind::Name, TokenKind::Colon) => label(code, at),
        // `extern "C" { … }`
        (TokenKind::Extern, TokenKind::String) if code.kind(at + 2) == TokenKind::OpenBrace => {
            code.set_group(at + 2, Group::File)
        }
        (TokenKind::Control | TokenKind::Then | TokenKind::Keyword, _) => {}
        _ => read_declaration(code, at),
    }
}

fn label(code: &mut Code, name: usize) {
    let is_label = match code.context(name) {
        Group::Block => true,
        // In a fragment, `name :` or `name: more` is more likely the middle of `?:`.
        Group::Unknown => code.touches_previous(name + 1) && code.follows_line_break(name + 2),
        _ => false,
    };
    if is_label {
        code.tag(name, Tag::Label);
    }
    // No statement follows the colon of a nameless bit-field: `u32 : 4;`.
    if is_label || code.kind(name + 2) != TokenKind::Number {
        code.set_group(name + 1, Group::Claimed);
    }
}
