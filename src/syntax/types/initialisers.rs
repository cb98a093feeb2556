//! Says what a value in an initialiser is for: the `1` of `{ .a = { 1 } }` is for the first member of `a`.

use std::ops::Range;
use std::sync::Arc;

use super::declared::{Declared, Record};
use super::evaluate::Evaluator;
use super::piece::{Around, Piece, Splice};
use super::positions::Positions;
use super::type_set::{Types, dereferenced, unite};
use super::written::Layer;
use crate::syntax::Tag;
use crate::syntax::tokens::{Code, Group, REACH, TokenKind};

/// What a value initialises.
#[derive(Default)]
pub struct Destination {
    pub types: Types,
    /// Empty unless it is a member.
    pub members: Vec<Arc<Declared>>,
}

/// Whether the chain that starts at `first` is like the `.a` of `{ .a = 1 }` or the `[2]` of `{ [2] = 1 }`.
pub fn is_designator(code: &Code, first: usize) -> bool {
    use TokenKind::*;
    matches!(code.kind(first), Dot | OpenSquare)
        && matches!(code.before(first), OpenBrace | OpenParen | Comma | Edge)
}

/// The type whose parts the list around token `at` initialises.
pub fn type_of_list(evaluator: &mut Evaluator, piece: &Piece, at: usize) -> Types {
    let opener = piece.code.parent(at);
    evaluator.deeper(0, |evaluator| {
        match (piece.code.kind(opener), piece.around) {
            (TokenKind::OpenBrace, _) => destination(evaluator, piece, opener).types,
            // A macro may stand for some items of a list.
            (TokenKind::Edge, Around::Inside(outer, call)) => type_of_list(evaluator, outer, call),
            _ => Types::new(),
        }
    })
}

/// What the value that starts at token `at` initialises or is assigned to.
pub fn destination(evaluator: &mut Evaluator, piece: &Piece, at: usize) -> Destination {
    let code = piece.code;
    let types = match (code.before(at), piece.around) {
        (TokenKind::Assign, _) => return left_of(evaluator, piece, at - 1),
        // `(T){ … }`
        (TokenKind::CloseParen, _) if code.kind(at) == TokenKind::OpenBrace => {
            evaluator.type_name(piece, code.mate(at - 1) + 1..at - 1)
        }
        (TokenKind::Edge, Around::Inside(outer, call)) => {
            return evaluator.deeper(0, |evaluator| destination(evaluator, outer, call));
        }
        (TokenKind::OpenBrace | TokenKind::Comma, _) => return by_position(evaluator, piece, at),
        _ => Types::new(),
    };
    Destination {
        types,
        members: Vec::new(),
    }
}

/// What stands before the `=` at token `assign`.
fn left_of(evaluator: &mut Evaluator, piece: &Piece, assign: usize) -> Destination {
    let code = piece.code;
    let first = code.operand_start(assign - 1);
    let mut name = assign - 1;
    while code.kind(name) == TokenKind::CloseSquare && code.mate(name) > first {
        name = code.mate(name) - 1;
    }
    let holder = if is_designator(code, first) {
        let list = type_of_list(evaluator, piece, first);
        if !code.is_member(name) {
            let types = evaluator.postfix(piece, list, first..assign);
            return Destination {
                types,
                members: Vec::new(),
            };
        }
        evaluator.postfix(piece, list, first..name - 1)
    } else if code.is_member(name) {
        evaluator.unary(piece, first..name - 1)
    } else {
        let types = declared_before(evaluator, piece, assign);
        return Destination {
            types,
            members: Vec::new(),
        };
    };
    let members = evaluator.members_at(piece, holder, name);
    let types = evaluator.types_of_members(&members);
    Destination {
        types: evaluator.postfix(piece, types, name + 1..assign),
        members,
    }
}

/// The type of the variable whose initialiser follows token `assign`.
fn declared_before(evaluator: &mut Evaluator, piece: &Piece, assign: usize) -> Types {
    let code = piece.code;
    let before = &code.declarators[..code.declarators.partition_point(|it| it.name < assign)];
    let mut statement = Splice::default();
    match before
        .iter()
        .rev()
        .take(REACH)
        .find(|it| it.extent.end == assign)
    {
        Some(declarator) => {
            statement.copy(piece, piece.bytes(declarator.written_type.clone()));
            statement.spell(" ", 0);
            statement.copy(piece, piece.bytes(declarator.extent.clone()));
        }
        // `DEFINE_PER_CPU(struct s, name) = …`
        None => statement.copy(piece, piece.bytes(code.operand_start(assign - 1)..assign)),
    }
    statement.spell(" = {};", 0);
    evaluator.deeper(statement.text.len() / 4, |evaluator| {
        let all = evaluator.lookup.read(statement, Group::File);
        let variable = all.iter().rfind(|declared| declared.tag == Tag::Variable);
        variable
            .map(|it| evaluator.type_of(it, Around::Inside(piece, assign)))
            .unwrap_or_default()
    })
}

/// What an item with no designator initialises: an element, or the next member.
fn by_position(evaluator: &mut Evaluator, piece: &Piece, at: usize) -> Destination {
    let mut found = Destination::default();
    for list in type_of_list(evaluator, piece, at) {
        match list.layers.top() {
            Some(Layer::Array) => unite(&mut found.types, dereferenced(vec![list])),
            Some(_) => {}
            None => {
                for record in evaluator.bodies(&list) {
                    let position = position_of(evaluator, piece, at, &record);
                    let members = record
                        .members
                        .iter()
                        .filter(|(other, _)| Some(*other) == position);
                    found
                        .members
                        .extend(members.map(|(_, member)| member.clone()));
                }
            }
        }
    }
    unite(&mut found.types, evaluator.types_of_members(&found.members));
    found
}

/// Counts the items before token `at` in its list. `None` where that does not tell which member is next.
fn position_of(
    evaluator: &mut Evaluator,
    piece: &Piece,
    at: usize,
    record: &Record,
) -> Option<u32> {
    let opener = piece.code.parent(at);
    let first = match (opener, piece.around) {
        (0, Around::Inside(outer, call)) => {
            evaluator.deeper(0, |it| position_of(it, outer, call, record))?
        }
        _ => 0,
    };
    count_items(evaluator, piece, opener + 1..at, first, record)
}

/// The position after the items of `tokens` that a comma ends, given that of the first.
fn count_items(
    evaluator: &mut Evaluator,
    piece: &Piece,
    tokens: Range<usize>,
    first: u32,
    record: &Record,
) -> Option<u32> {
    let code = piece.code;
    let mut positions = Positions::after(code, tokens.start - 1);
    positions.next = first;
    for item in piece.items_of(tokens.clone()) {
        let (start, mut position) = (item.start, positions.of(item.start));
        if code.kind(start) == TokenKind::Dot {
            let named = record
                .members
                .iter()
                .find(|(_, member)| *member.name == *code.word(start + 1));
            // After `.a.b = 1` the next item is `a`'s.
            position = named
                .filter(|_| code.kind(start + 2) == TokenKind::Assign)?
                .0;
        } else if code.kind(start) == TokenKind::Name && !item.is_empty() {
            // A macro may stand for several items.
            let definitions = evaluator.lookup.macros(code.word(start));
            let mut after = Vec::new();
            evaluator.expansions(piece, start, &definitions, &mut |evaluator, inner| {
                after.push(count_items(
                    evaluator,
                    inner,
                    inner.tokens(),
                    position,
                    record,
                ));
            });
            after.dedup();
            position = if after.len() > 1 {
                None
            } else {
                after.pop().unwrap_or(Some(position))
            }?;
        } else if code.kind(start) == TokenKind::Number && is_aggregate(evaluator, record, position)
        {
            // The inner braces are left out, and how many items they would hold is not known.
            return None;
        }
        positions.next = position + u32::from(item.end < tokens.end);
        evaluator.deeper(0, |_| Some(()))?;
    }
    Some(positions.next)
}

fn is_aggregate(evaluator: &mut Evaluator, record: &Record, position: u32) -> bool {
    let members = record
        .members
        .iter()
        .filter(|(other, _)| *other == position);
    members.into_iter().any(|(_, member)| {
        member.layers.top() == Some(Layer::Array)
            || evaluator
                .type_of(member, Around::Nowhere)
                .iter()
                .any(|one| one.layers.top().is_none())
    })
}
