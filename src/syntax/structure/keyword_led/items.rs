//! Where statements and the items of lists start and end, when a line's end may do for a semicolon.

use crate::syntax::tokens::{Code, REACH, TokenKind};

/// The last token of the statement or list item that `from` is in.
pub fn item_end(code: &Code, from: usize) -> usize {
    let ends_before = |at: usize| match code.kind(at) {
        TokenKind::Comma | TokenKind::Semicolon | TokenKind::CloseAngle => true,
        // A chain goes on over a line that starts with `.next()`.
        TokenKind::Dot => false,
        _ => at > from && starts_line_of_its_own(code, at),
    };
    let last = code
        .siblings(from)
        .take(REACH)
        .take_while(|&at| !ends_before(at))
        .last();
    last.map_or(from, |last| code.skip(last) - 1)
}

/// Whether a token is the first of a line, or of what a bracket, comma or semicolon starts.
pub fn starts_item(code: &Code, at: usize) -> bool {
    code.before(at).is_opener()
        || matches!(
            code.before(at),
            TokenKind::Comma | TokenKind::Semicolon | TokenKind::Edge
        )
        || starts_line_of_its_own(code, at)
}

/// Whether a line starts here, and the one before does not end as `a +` does.
fn starts_line_of_its_own(code: &Code, at: usize) -> bool {
    code.starts_statement_by_line(at)
        && (code.ends_operand(at - 1)
            || matches!(
                code.before(at),
                TokenKind::CloseBrace | TokenKind::CloseAngle
            ))
}
