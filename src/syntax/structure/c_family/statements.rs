//! One walk over the tokens that finds where statements start, and hands each to the rules for
//! declarations.

use super::declarations::read_declaration;
use super::head::{is_section_name, starts_section};
use super::lambdas::{read_arrow, read_captures};
use crate::syntax::Tag;
use crate::syntax::conventions::is_capitals;
use crate::syntax::structure::brackets::{read_bracket, read_namespace};
use crate::syntax::tokens::{Code, Declarator, Group, REACH, TokenKind};

pub fn read_statements(code: &mut Code) {
    statement(code, 1);
    for at in 1..code.tokens.len() {
        let next = at + 1;
        match code.kind(at) {
            kind @ (TokenKind::OpenParen | TokenKind::OpenBrace | TokenKind::OpenSquare) => {
                if kind == TokenKind::OpenSquare
                    && code.traits.has_references
                    && code.group(at) == Group::Unread
                {
                    read_captures(code, at);
                }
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
            TokenKind::Branch if code.group(at) == Group::Claimed => {
                item(code, next, code.context(at))
            }
            // A label in a class, even after a macro that needs no semicolon: `public:`, `public slots:`.
            TokenKind::Storage if code.traits.has_classes && starts_section(code, at) => {
                code.tag(next, Tag::Mention);
                code.set_group(
                    next + usize::from(code.kind(next) != TokenKind::Colon),
                    Group::Claimed,
                );
            }
            TokenKind::Colon
                if code.context(at) == Group::Record
                    && code.traits.has_macros
                    && code.before(at) == TokenKind::Name
                    && is_section_name(code, at - 1) =>
            {
                statement(code, next)
            }
            // A header may be for the assembler too: `.macro NAME`.
            TokenKind::Dot
                if code.parent(at) == 0
                    && code.word(next) == "macro"
                    && code.follows_line_break(at) =>
            {
                code.tag(next + 1, Tag::Macro)
            }
            TokenKind::FatArrow => read_arrow(code, at),
            TokenKind::Namespace if code.word(at - 1) != "using" => read_namespace(code, at),
            // `using Name = T;`
            TokenKind::Keyword
                if matches!(
                    code.kind(next + 1),
                    TokenKind::Assign
                        | TokenKind::Name
                        | TokenKind::Attribute
                        | TokenKind::OpenSquare
                ) && code.traits.has_macros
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
            // C#'s `using Name = T;`
            TokenKind::Control
                if code.kind(next + 1) == TokenKind::Assign && code.word(at) == "using" =>
            {
                code.tag(next, Tag::Typedef)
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
    if code.traits.has_directives {
        at = last_without_comma(code, at);
    }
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

/// Tags all but the last of some enumerators that no comma parts, and gives the last. Macros may
/// bring their own commas, and only one of several `#if`s may hold.
fn last_without_comma(code: &mut Code, mut first: usize) -> usize {
    use TokenKind::*;
    let mut at = first;
    while at - first < REACH
        && !matches!(code.kind(at), Comma | Edge | Branch | Semicolon)
        && !code.kind(at).is_closer()
    {
        at = code.skip(at);
        if code.kind(at) != Name || !matches!(code.before(at), Name | Number | CloseParen) {
            continue;
        }
        let is_macro = code.kind(first + 1) == OpenParen;
        let gap = code.span(at - 1).end..code.span(at).start;
        if code
            .text
            .get(gap)
            .is_some_and(|gap| gap.contains(if is_macro { "\n" } else { "\n#" }))
        {
            if !is_macro {
                code.tag(first, Tag::Enumerator);
            }
            first = at;
        }
    }
    first
}

/// Whether a word is a macro that has a line to itself, before a blank line or another kind of
/// statement: `Q_OBJECT`, `__BEGIN_DECLS`.
fn stands_alone(code: &Code, at: usize) -> bool {
    use TokenKind::*;
    if !code.traits.has_macros
        || !matches!(code.context(at), Group::File | Group::Record)
        || !code.follows_line_break(at + 1)
        || !is_capitals(code.word(at))
    {
        return false;
    }
    let gap = code
        .text
        .get(code.span(at).end..code.span(at + 1).start)
        .unwrap_or("");
    match (code.kind(at + 1), code.kind(at + 2)) {
        (Template | Typedef | Keyword | Namespace, _) | (Extern, String) => true,
        (Name, OpenParen)
            if is_capitals(code.word(at + 1))
                && code.kind(code.skip(at + 2)) != OpenBrace
                && code.context(at) == Group::Record =>
        {
            true
        }
        (Name, Semicolon | Assign | Comma | OpenSquare) => false,
        (Name, OpenParen) if !is_capitals(code.word(at + 1)) => false,
        (next, _) => {
            (next == Name || next.is_keyword()) && (gap.contains("\n\n") || gap.contains("\n\r\n"))
        }
    }
}

#[inline]
fn statement(code: &mut Code, mut at: usize) {
    while code.kind(at) == TokenKind::Name && stands_alone(code, at) {
        code.tag(at, Tag::Mention);
        at += 1;
    }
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
        // Java's `default:`
        (TokenKind::Storage, TokenKind::Colon) => code.set_group(at + 1, Group::Claimed),
        // C++'s `export { … }`, `import std;` and `export module name;`
        (TokenKind::Name, TokenKind::OpenBrace) if code.word(at) == "export" => {
            code.set_group(at + 1, Group::File)
        }
        (TokenKind::Name, TokenKind::Name)
            if code.traits.has_references && code.parent(at) == 0 && names_module(code, at) => {}
        (TokenKind::Name, TokenKind::Colon) => label(code, at),
        // `extern "C" { … }`
        (TokenKind::Extern, TokenKind::String) if code.kind(at + 2) == TokenKind::OpenBrace => {
            code.set_group(at + 2, Group::File)
        }
        // C#'s `new public void f()`
        (TokenKind::Keyword, TokenKind::Storage)
            if code.traits.has_keyword_modifiers && code.context(at) == Group::Record =>
        {
            read_declaration(code, at + 1)
        }
        (TokenKind::Control | TokenKind::Then | TokenKind::Keyword, _) => {}
        _ => read_declaration(code, at),
    }
}

fn names_module(code: &Code, at: usize) -> bool {
    let at = at + usize::from(code.word(at) == "export");
    matches!(code.word(at), "import" | "module") && code.kind(at + 2) != TokenKind::OpenParen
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
