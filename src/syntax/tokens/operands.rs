//! Where operands start and end.

use super::code::{Code, REACH};
use super::token::{Group, TokenKind};

impl Code<'_> {
    /// Whether a token ends an operand, so that a `*` or `&` after it is binary.
    #[inline]
    pub fn ends_operand(&self, at: usize) -> bool {
        match self.kind(at) {
            TokenKind::Name
            | TokenKind::Number
            | TokenKind::String
            | TokenKind::Value
            | TokenKind::CloseSquare => true,
            TokenKind::CloseParen => !matches!(
                self.group(self.mate(at)),
                Group::Cast | Group::Control | Group::Loop
            ),
            TokenKind::Increment => matches!(
                self.before(at),
                TokenKind::Name | TokenKind::CloseSquare | TokenKind::CloseParen
            ),
            _ => false,
        }
    }

    /// Whether a line break before a token cuts it off from the operand that precedes it.
    #[inline]
    pub fn starts_statement_by_line(&self, at: usize) -> bool {
        self.traits.ends_statements_at_lines && self.follows_line_break(at)
    }

    #[inline]
    pub fn is_member(&self, name: usize) -> bool {
        matches!(self.before(name), TokenKind::Dot | TokenKind::Arrow)
    }

    /// Whether the `*` or `&` at a token has only one operand.
    pub fn is_unary(&self, at: usize) -> bool {
        match self.before(at) {
            // At the start of a fragment only the spacing tells `*p` from `* b`.
            TokenKind::Edge => self.touches_previous(at + 1),
            _ => {
                !self.ends_operand(at - 1)
                    || (self.traits.line_starts_with_unary && self.follows_line_break(at))
            }
        }
    }

    /// The first token of the postfix expression that ends at `last`.
    pub fn operand_start(&self, mut last: usize) -> usize {
        for _ in 0..REACH {
            let first = match self.kind(last) {
                TokenKind::CloseSquare | TokenKind::CloseParen if self.mate(last) != 0 => {
                    self.mate(last)
                }
                _ => last,
            };
            last = match self.kind(first) {
                TokenKind::Name
                    if self.is_member(first) || self.before(first) == TokenKind::Path =>
                {
                    // `(T){ … }.a`
                    let literal = self.mate(first - 2);
                    if self.group(literal) == Group::Initializer
                        && self.before(literal) == TokenKind::CloseParen
                    {
                        return self.mate(literal - 1).max(1);
                    } else if !self.ends_operand(first - 2) {
                        return first - 1;
                    }
                    first - 2
                }
                TokenKind::OpenSquare | TokenKind::Increment if self.ends_operand(first - 1) => {
                    first - 1
                }
                // `static_cast<T>(a)` and `f<T>(a)`
                TokenKind::OpenParen if self.before(first) == TokenKind::CloseAngle => {
                    self.mate(first - 1) - 1
                }
                TokenKind::OpenParen if self.group(first) == Group::Call => first - 1,
                _ => return first,
            };
        }
        last
    }
}
