//! A name's neighbours: what holds it, and which call it is an argument of.

use super::effect::MacroLookup;
use crate::syntax::structure::callee;
use crate::syntax::tokens::{Code, Group, REACH, TokenKind};

/// What stands before the `.` or `->` of a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holder {
    /// It is no member.
    Nothing,
    Name(usize),
    /// The result of calling this name.
    Call(usize),
    Unknown,
}

#[inline]
pub fn holder(code: &Code, name: usize) -> Holder {
    if !code.is_member(name) {
        return Holder::Nothing;
    }
    let mut last = name - 2;
    for _ in 0..REACH / 4 {
        let opener = code.mate(last);
        last = match code.kind(last) {
            TokenKind::Name => return Holder::Name(last),
            // `a?.x`, `a!.x` and `a++->x`
            TokenKind::Question | TokenKind::Not | TokenKind::Increment => last - 1,
            // `a[i].x`
            TokenKind::CloseSquare if opener != 0 => opener - 1,
            TokenKind::CloseParen if code.group(opener) == Group::Call => {
                return callee(code, opener).map_or(Holder::Unknown, Holder::Call);
            }
            // `(*a).x` and `((T *)a)->x`
            TokenKind::CloseParen if opener != 0 && holds_one_operand(code, opener) => last - 1,
            _ => break,
        };
    }
    Holder::Unknown
}

fn holds_one_operand(code: &Code, opener: usize) -> bool {
    let start = code.operand_start(code.mate(opener) - 1);
    code.siblings(opener + 1)
        .take_while(|&at| at < start)
        .take(REACH)
        .all(|at| {
            matches!(code.kind(at), TokenKind::Star | TokenKind::Ampersand)
                || code.group(at) == Group::Cast
        })
}

/// The innermost call around a token, and which of its arguments holds the token, from 1.
#[inline]
pub fn enclosing_call(code: &Code, mut at: usize) -> Option<(usize, u8)> {
    for _ in 0..REACH / 4 {
        let opener = code.parent(at);
        match code.group(opener) {
            Group::Call | Group::Loop => {
                // The count stops at 255, which then means "not known".
                return Some((callee(code, opener)?, code.token(at).commas.wrapping_add(1)));
            }
            Group::Plain | Group::Cast | Group::Unevaluated | Group::Initializer => at = opener,
            _ => break,
        }
    }
    None
}

/// Whether a parenthesis is that of the standard `offsetof(T, member)`.
pub fn is_offsetof(code: &Code, opener: usize) -> bool {
    matches!(
        code.word(opener.wrapping_sub(1)),
        "offsetof" | "__builtin_offsetof"
    )
}

/// Whether a name starts an argument that may be a member's name, with no `.` or `->` to say so.
#[inline]
pub fn is_member_argument(code: &Code, name: usize, macros: &mut dyn MacroLookup) -> bool {
    let opener = code.parent(name);
    let is_first = name == opener + 1;
    if !(is_first || code.before(name) == TokenKind::Comma)
        || code.kind(opener) != TokenKind::OpenParen
        || !code.traits.has_macros
    {
        return false;
    }
    let position = usize::from(code.token(name).commas);
    // No function takes a type, so in `unknown(p, struct s, name)` a member is likely.
    let follows_type = !is_first && code.kind(name.wrapping_sub(3)) == TokenKind::Record;
    (position == 1 && is_offsetof(code, opener))
        || (matches!(code.group(opener), Group::Call | Group::Loop)
            && code.before(opener) == TokenKind::Name
            && (follows_type || macros.takes_member(code.word(opener - 1), position)))
}

/// What stands before a name, where that says which kind of thing it is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Lead {
    #[default]
    Nothing,
    /// `.` or `->`
    MemberAccess,
    /// `struct`, `union` or `enum`
    RecordKeyword,
    Goto,
}

/// What the tokens on either side of a name say of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Neighbours {
    pub lead: Lead,
    /// A parenthesis follows it.
    pub is_called: bool,
}

#[inline]
pub fn neighbours(before: TokenKind, after: TokenKind) -> Neighbours {
    Neighbours {
        lead: match before {
            TokenKind::Dot | TokenKind::Arrow => Lead::MemberAccess,
            TokenKind::Record | TokenKind::Enum => Lead::RecordKeyword,
            TokenKind::Goto => Lead::Goto,
            _ => Lead::Nothing,
        },
        is_called: after == TokenKind::OpenParen,
    }
}
