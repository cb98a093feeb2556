//! Says which member a function is put in: by `.slot = f`, by `p->slot = f`, or by its place in a list.

use std::sync::Arc;

use super::declared::Declared;
use super::evaluate::Evaluator;
use super::initialisers::destination;
use super::members::call_around;
use super::piece::Piece;
use crate::compact_sort::CompactSort;
use crate::syntax::tokens::{Code, Group, REACH, TokenKind};

/// A member that a value is put in.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot {
    pub name: Box<str>,
    /// `None` if it is not known.
    pub owner: Option<Arc<str>>,
}

/// The first token of the value that the name at `at` may be the whole of: `&f`, `(T)f`, `c ? f : g`.
fn value_start(code: &Code, mut first: usize) -> Option<usize> {
    use TokenKind::*;
    let mut end = first + 1;
    for _ in 0..REACH {
        match (code.before(first), code.kind(end)) {
            (Ampersand, _) if code.is_unary(first - 1) => first -= 1,
            (CloseParen, _) if code.group(code.mate(first - 1)) == Group::Cast => {
                first = code.mate(first - 1)
            }
            (OpenParen, CloseParen) if code.group(first - 1) != Group::Call => {
                (first, end) = (first - 1, end + 1)
            }
            (Question, Colon) | (Colon, Comma | Semicolon | CloseParen | CloseBrace | Edge) => {
                while !matches!(
                    code.before(first),
                    Assign | Comma | Semicolon | OpenBrace | OpenParen | Edge
                ) {
                    first = if code.before(first).is_closer() {
                        code.mate(first - 1).max(1)
                    } else {
                        first - 1
                    };
                }
                let rest = code
                    .siblings(end)
                    .take_while(|&at| !matches!(code.kind(at), Comma | Semicolon));
                end = rest.last().map_or(end, |last| code.skip(last));
            }
            (_, Comma | Semicolon | CloseParen | CloseBrace | Edge) => return Some(first),
            _ => return None,
        }
    }
    None
}

pub(super) fn slots_at(evaluator: &mut Evaluator, piece: &Piece, at: usize) -> Vec<Slot> {
    let code = piece.code;
    let Some(first) = value_start(code, at) else {
        return Vec::new();
    };
    let (opener, mut slots) = (code.parent(first), Vec::new());
    let is_argument =
        code.kind(opener) == TokenKind::OpenParen && code.before(opener) == TokenKind::Name;
    if code.before(first) == TokenKind::Assign || !is_argument {
        let slot = |member: &Arc<Declared>| Slot {
            name: member.name.clone(),
            owner: member.owner.clone().filter(|owner| !owner.is_empty()),
        };
        slots.extend(
            destination(evaluator, piece, first)
                .members
                .iter()
                .map(slot),
        );
    }
    // `SET_HANDLER(p, f)`, or `DEFINE_TABLE(name, .slot = f)`
    if slots.is_empty()
        && let Some(call) = call_around(code, first)
    {
        let definitions = evaluator.lookup.macros(code.word(call - 1));
        evaluator.expansions(piece, call - 1, &definitions, &mut |evaluator, inner| {
            for copy in inner
                .tokens()
                .filter(|&copy| inner.is_copy(copy, piece, at))
            {
                slots.extend(slots_at(evaluator, inner, copy));
            }
        });
    }
    // In `a->slot = b->slot = f`, both get it.
    if code.before(first) == TokenKind::Assign && code.is_member(first - 2) {
        if slots.is_empty() {
            slots.push(Slot {
                name: code.word(first - 2).into(),
                owner: None,
            });
        }
        let left = code.operand_start(first - 2);
        if code.before(left) == TokenKind::Assign {
            let outer =
                evaluator.deeper(0, |evaluator| destination(evaluator, piece, left).members);
            slots.extend(outer.iter().map(|member| Slot {
                name: member.name.clone(),
                owner: member.owner.clone(),
            }));
        }
    }
    slots.compact_sort();
    slots.dedup();
    slots
}
