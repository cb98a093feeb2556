//! Reads a function from its parameters on: whether it has a body, and where it ends.

use super::head::{Head, constraint_end};
use super::parameters::old_style_body;
use crate::syntax::Tag;
use crate::syntax::conventions::{
    names_a_parameter, result_type_precedes_name, takes_suite_and_test,
};
use crate::syntax::tokens::{Code, Declarator, Group, REACH, TokenKind};

/// Says whether the function has a body, which ends the declaration.
pub fn read_function(
    code: &mut Code,
    start: usize,
    name: usize,
    parameters: usize,
    head: &Head,
) -> bool {
    // `typedef int name(int a);`
    if head.tag == Some(Tag::Typedef) {
        code.set_group(parameters, Group::Parameters);
        code.tag(name, Tag::Typedef);
        return false;
    }
    // `record Point(int x, int y) { … }`
    if !code.traits.has_macros && code.word(name.wrapping_sub(1)) == "record" {
        let body = skip_to_body(code, head.end);
        code.tag(name, Tag::Class);
        code.set_record(parameters, Group::Record, Some(name));
        code.set_record(body, Group::Record, Some(name));
        return true;
    }
    let old_style = old_style_body(code, parameters);
    let end = old_style.unwrap_or_else(|| skip_to_body(code, head.end));
    let (tag, last) = match code.kind(end) {
        TokenKind::OpenBrace => {
            code.set_group(end, Group::Block);
            (Tag::Function, last_handler(code, code.mate(end)))
        }
        // `int f() => 1;`
        TokenKind::FatArrow => (
            Tag::Function,
            code.find(end, &[TokenKind::Semicolon]).unwrap_or(end),
        ),
        TokenKind::Semicolon | TokenKind::Comma | TokenKind::Assign => (Tag::Prototype, end),
        // The next line, which is not seen, has either `{` or `;`.
        _ if code.is_fragment() => (Tag::Undecided, end - 1),
        // One of several heads for one body, each in its own `#if` branch.
        _ => (Tag::Prototype, end - 1),
    };
    let has_body = tag == Tag::Function;
    code.tag(name, tag);
    code.set_group(
        parameters,
        if has_body {
            Group::Arguments
        } else {
            Group::Parameters
        },
    );
    // A prototype within a function is no scope of its own.
    if has_body || code.context(start) != Group::Block {
        code.add_function(start, name, last);
    }
    // Another declaration starts right after the parameters.
    if old_style.is_some() || code.kind(end).is_keyword() {
        code.set_group(code.mate(parameters), Group::Claimed);
    }
    has_body
}

/// The end of the last `catch (…) { … }` after a function's body, or else that of the body.
fn last_handler(code: &Code, mut last: usize) -> usize {
    while code.kind(last + 1) == TokenKind::Control && code.word(last + 1) == "catch" {
        last = code.skip(code.skip(last + 2)) - 1;
    }
    last
}

/// Skips what may stand between parameters and body: `throws E`, `-> T`, `try`, `: member(1)`.
fn skip_to_body(code: &mut Code, from: usize) -> usize {
    use TokenKind::*;
    if !code.traits.has_classes
        || !matches!(
            code.kind(from),
            Colon | Arrow | Keyword | Ampersand | And | Then
        )
    {
        return from;
    }
    let (mut at, mut has_initializers) = (from, false);
    for _ in 0..REACH * 4 {
        match code.kind(at) {
            Colon => has_initializers = code.traits.has_direct_initialization,
            // `member(1)` and `member{1}` write the member. A body may follow a macro, but no comma follows a body.
            OpenBrace | OpenParen
                if has_initializers
                    && matches!(code.before(at), Name | CloseAngle)
                    && (code.kind(at) == OpenParen || initializes(code, at)) =>
            {
                code.set_group(at, Group::Targets);
            }
            Keyword if code.traits.has_macros && code.word(at) == "requires" => {
                at = constraint_end(code, at + 1);
                continue;
            }
            // Another branch may have the rest of the list, or a head of its own.
            Branch
                if !has_initializers
                    || code.kind(at + 1) != Colon
                        && code.kind(at + 1) != Comma
                        && code.before(at) != Comma =>
            {
                if code.mate(at) == 0 {
                    break;
                }
                at = code.mate(at) + 1;
                continue;
            }
            Comma => code.set_group(at, Group::Claimed),
            OpenBrace | Semicolon | FatArrow | Assign | Edge | CloseBrace => break,
            _ => {}
        }
        at = code.skip(at);
    }
    at
}

/// Whether a brace in a constructor's list is that of `member{1}`.
fn initializes(code: &Code, brace: usize) -> bool {
    use TokenKind::*;
    matches!(
        code.kind(code.skip(brace)),
        Comma | OpenBrace | Ellipsis | Branch | Edge
    )
}

/// `DEFINE_HANDLER(name, int, first, long, second) { … }` defines the function `name`.
pub fn read_macro_function(code: &mut Code, start: usize, opener: usize) {
    let (first, closer) = (opener + 1, code.mate(opener));
    let is_lone = |code: &Code, at: usize| {
        code.kind(at) == TokenKind::Name
            && (code.kind(at + 1) == TokenKind::Comma || at + 1 == closer)
    };
    let name = match (is_lone(code, first), is_lone(code, first + 2)) {
        (true, true) if takes_suite_and_test(code.word(opener - 1)) => {
            code.tag(first, Tag::Mention);
            code.set_class(first + 2, first);
            first + 2
        }
        (true, true) if result_type_precedes_name(code.word(first), code.word(first + 2)) => {
            first + 2
        }
        (true, _) => first,
        // With no name among its arguments, the function goes by the macro's.
        _ => opener - 1,
    };
    code.tag(name, Tag::Function);
    code.add_function(start, name, code.mate(closer + 1));
    code.add_declarator(Declarator {
        name,
        written_type: start..opener - 1,
        extent: opener - 1..closer + 1,
    });
    code.set_group(opener, Group::Arguments);
    let last_position = code.token(closer - 1).commas;
    let mut argument_start = first;
    for at in (first + 1..closer).take(REACH) {
        let is_whole_argument =
            code.parent(at) == opener && code.before(at) == TokenKind::Comma && is_lone(code, at);
        if is_whole_argument && names_a_parameter(code.token(at).commas, last_position) {
            code.tag(at, Tag::Argument);
            code.add_declarator(Declarator {
                name: at,
                written_type: argument_start..at - 1,
                extent: at..at + 1,
            });
        } else if code.parent(at) == opener && code.before(at) == TokenKind::Comma {
            argument_start = at;
        }
    }
}
