//! Brackets, paths, and what is assigned to with no `=` straight after it.

use super::items::starts_item;
use crate::syntax::Tag;
use crate::syntax::structure::brackets::read_bracket;
use crate::syntax::tokens::{Code, Group, REACH, TokenKind};

/// Reads a token that its language has no rule of its own for.
pub fn read_punctuation(code: &mut Code, at: usize) {
    match code.kind(at) {
        TokenKind::OpenParen | TokenKind::OpenSquare | TokenKind::OpenBrace => {
            read_bracket(code, at)
        }
        // The `a` of `a::b` is no value, but that of `a::<T>()` is.
        TokenKind::Path if code.kind(at + 1) != TokenKind::OpenAngle => {
            code.tag(at - 1, Tag::Mention)
        }
        TokenKind::Assign => read_targets(code, at, false, None),
        TokenKind::Colon if is_field_of_literal(code, at) => code.set_group(at, Group::Targets),
        _ => {}
    }
}

/// Whether a colon is that of `Type { field: value }`, and the braces are no pattern.
pub fn is_field_of_literal(code: &Code, colon: usize) -> bool {
    let brace = code.parent(colon);
    code.before(colon) == TokenKind::Name
        && matches!(
            code.before(colon - 1),
            TokenKind::OpenBrace | TokenKind::Comma
        )
        && code.kind(brace) == TokenKind::OpenBrace
        && !matches!(
            code.kind(code.skip(brace)),
            TokenKind::Assign | TokenKind::FatArrow
        )
}

/// Reads the targets of `[a, b] = …`, and with `allows_bare_list` those of `a, b = …`. `operator` is
/// the token after the last target. If the assignment declares them, `tag` says as what.
pub fn read_targets(code: &mut Code, operator: usize, allows_bare_list: bool, tag: Option<Tag>) {
    let mut last = operator - 1;
    let is_bracketed =
        code.kind(last).is_closer() && code.mate(last) != 0 && starts_item(code, code.mate(last));
    if is_bracketed {
        code.set_group(last, Group::Targets);
        last -= 1;
    } else if !allows_bare_list || matches!(code.context(operator), Group::Call | Group::Arguments)
    {
        // In `f(a, b=1)` the comma parts arguments.
        return;
    }
    for _ in 0..REACH {
        if let Some(tag) = tag {
            code.tag(last, tag);
        }
        let first = code.operand_start(last);
        let comma = first.wrapping_sub(1 + usize::from(code.before(first) == TokenKind::Star));
        if code.kind(comma) != TokenKind::Comma {
            break;
        }
        code.set_group(comma, Group::Targets);
        last = comma - 1;
    }
}
