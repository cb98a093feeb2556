//! Tells C++'s `in >> x`, which writes `x`, from a shift.

use std::ops::Range;

use crate::syntax::tokens::{Code, Group, REACH, TokenKind};

/// Whether the `>>` of two tokens ends just before `at`.
fn follows_shift(code: &Code, at: usize) -> bool {
    code.before(at) == TokenKind::Greater
        && code.before(at - 1) == TokenKind::Greater
        && code.touches_previous(at - 1)
}

/// Whether a name is written as those of input streams are.
fn is_named_as_stream(name: &str) -> bool {
    let name = name.trim_end_matches('_').to_ascii_lowercase();
    matches!(
        &*name,
        "cin" | "wcin" | "in" | "is" | "ss" | "iss" | "ifs" | "fin"
    ) || name.ends_with("stream")
        || name.ends_with("file")
}

/// Whether an operand is what a stream is read into.
#[inline]
pub fn is_extracted(code: &Code, operand: Range<usize>) -> bool {
    use TokenKind::*;
    if !follows_shift(code, operand.start)
        || !matches!(
            code.kind(operand.end),
            Semicolon | CloseParen | Greater | And | Edge
        )
    {
        return false;
    }
    let mut first = operand.start;
    for _ in 0..REACH {
        let last = first.saturating_sub(3);
        first = code.operand_start(last);
        first -= usize::from(code.before(first) == Star && code.is_unary(first - 1));
        if !follows_shift(code, first) {
            // A shift whose result is dropped would be of no use.
            let is_statement = match code.before(first) {
                Semicolon | OpenBrace | CloseBrace | Then => code.context(first) == Group::Block,
                CloseParen => code.group(code.mate(first - 1)) == Group::Control,
                _ => false,
            };
            return (is_statement && code.find(first, &[Semicolon]).is_some())
                || is_named_as_stream(code.word(last));
        }
    }
    false
}
