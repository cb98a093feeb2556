//! Reads the heads of functions that have no name, and tags what they declare.

use crate::syntax::Tag;
use crate::syntax::tokens::{Code, Group, REACH, TokenKind};

/// Reads `[a, b = c](int d) mutable -> T { … }`, if the square bracket starts such a thing.
pub fn read_captures(code: &mut Code, opener: usize) {
    use TokenKind::*;
    // `a[1](…)`, `new int[1]{…}` and `delete[] (a)`
    if code.ends_operand(opener - 1)
        || matches!(code.before(opener), Type | CloseAngle)
        || code.word(opener - 1) == "delete"
    {
        return;
    }
    let mut parameters = code.skip(opener);
    if code.kind(parameters) == OpenAngle {
        parameters = code.skip(parameters);
    }
    if !matches!(
        code.kind(parameters),
        OpenParen | OpenBrace | Storage | Arrow
    ) || code.kind(opener + 1) == OpenSquare
    {
        return;
    }
    let body = code.find(parameters, &[OpenBrace, Semicolon, Comma, Assign]);
    let Some(body) =
        body.filter(|&body| code.kind(body) == OpenBrace && code.group(body) == Group::Unread)
    else {
        return;
    };
    code.set_group(body, Group::Block);
    if code.kind(parameters) == OpenParen {
        code.set_group(parameters, Group::Arguments);
    }
    code.mention(parameters..body);
    for at in (opener + 1..code.mate(opener)).take(REACH) {
        if code.parent(at) == opener && code.kind(at + 1) == Assign {
            code.tag(at, Tag::Local);
        }
    }
}

/// Reads what stands before the arrow of Java's `(a, b) -> …` or C#'s `a => …`.
pub fn read_arrow(code: &mut Code, arrow: usize) {
    use TokenKind::*;
    let last = arrow - 1;
    let first = if code.kind(last) == CloseParen {
        code.mate(last)
    } else {
        last
    };
    let starts_operand = match code.before(first) {
        OpenParen | Assign | Update => true,
        // The other commas before an arrow are those of a `switch`.
        Comma => code.context(first) == Group::Call,
        Keyword => code.word(first - 1) == "return",
        _ => false,
    };
    if !starts_operand || code.traits.has_macros {
        return;
    }
    for at in (first..=last).take(REACH) {
        if (at == last || code.parent(at) == first)
            && matches!(code.kind(at + 1), Comma | CloseParen | FatArrow)
        {
            code.tag(at, Tag::Argument);
        }
    }
}
