//! Says which member a name is: after `.` or `->`, in a designator, in `offsetof`, or as a macro's argument.

use std::sync::Arc;

use super::declared::{Declared, Target};
use super::evaluate::Evaluator;
use super::initialisers::{is_designator, type_of_list};
use super::library::{Declarations, Library};
use super::lookup::Lookup;
use super::piece::{Around, Piece};
use super::type_set::{Core, Types, of_core, unite};

use crate::compact_sort::CompactSort;
use crate::syntax::globals::{Globals, Shelf};
use crate::syntax::tokens::{Code, TokenKind};
use crate::syntax::usage::{MacroLookup, is_member_argument, is_offsetof};

/// One declaration of a member.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Member {
    pub owner: Arc<str>,
    /// Those that it is also found under: the other end of a path that a macro stands for, or a class's bases.
    pub other_owners: Vec<Arc<str>>,
    pub name: Box<str>,
    /// `None` if the tree does not define its record.
    pub target: Option<Target>,
}

impl Member {
    /// `None` if there are none, and where configurations disagree.
    pub fn shared_owner(members: &[Self]) -> Option<&str> {
        let owner = &members.first()?.owner;
        members
            .iter()
            .all(|member| member.owner == *owner)
            .then_some(owner)
    }

    /// In order, and each once. A record that a macro makes with no name at all owns nothing.
    pub(super) fn list(declared: &[Arc<Declared>]) -> Vec<Self> {
        let member = |declared: &Arc<Declared>| {
            let mut owners = declared.reached_from.iter().chain(&declared.owner).cloned();
            Some(Self {
                owner: owners.next().filter(|owner| !owner.is_empty())?,
                other_owners: owners.collect(),
                name: declared.name.clone(),
                target: declared.target.filter(|target| target.line > 0),
            })
        };
        let mut members: Vec<_> = declared.iter().filter_map(member).collect();
        members.compact_sort();
        members.dedup();
        members
    }
}

/// The declarations that the name at token `at` may be a use of, if it is a member at all.
pub(super) fn member_at(
    evaluator: &mut Evaluator,
    macros: &mut dyn MacroLookup,
    piece: &Piece,
    at: usize,
) -> Option<Vec<Arc<Declared>>> {
    let code = piece.code;
    let first = code.operand_start(at);
    let opener = code.parent(first);
    let holder = if is_designator(code, first) {
        if code.kind(opener) == TokenKind::OpenParen {
            return Some(in_expansions(evaluator, macros, piece, opener, at).unwrap_or_default());
        }
        let list = type_of_list(evaluator, piece, first);
        // The braces may be an argument of a macro that gives them a type.
        if list.is_empty()
            && let Some(call) = call_around(code, first)
        {
            return Some(in_expansions(evaluator, macros, piece, call, at).unwrap_or_default());
        }
        let holder = evaluator.postfix(piece, list, first..at - 1);
        // A designator that a macro stands for is owned by its last step, as a compiler sees it.
        let turned = |member: Arc<Declared>| match member.reached_from.clone() {
            None => member,
            owner => Arc::new(Declared {
                owner,
                reached_from: member.owner.clone(),
                ..Declared::clone(&member)
            }),
        };
        return Some(
            evaluator
                .members_at(piece, holder, at)
                .into_iter()
                .map(turned)
                .collect(),
        );
    } else if code.kind(first) == TokenKind::Name && is_member_argument(code, first, macros) {
        let is_defined = !evaluator.lookup.macros(code.word(opener - 1)).is_empty();
        if is_defined && !is_offsetof(code, opener) {
            match in_expansions(evaluator, macros, piece, opener, at) {
                None if first != at => evaluator.unary(piece, first..at - 1),
                found => return found,
            }
        } else {
            // `offsetof(T, a.b)`, or an unknown macro that takes the same two arguments.
            let written = piece
                .items(opener)
                .take_while(|item| item.end < first)
                .last()?;
            let types = evaluator.type_name(piece, written);
            let members = evaluator.members_at(piece, types, first);
            if first == at {
                let is_sure = is_offsetof(code, opener)
                    || members.iter().any(|member| member.target.is_some());
                let is_variable = || {
                    !evaluator
                        .lookup
                        .meanings_in(piece, at, code.word(at))
                        .declarations
                        .is_empty()
                };
                // Without the macro or the record, a name that means nothing else may well be a member.
                return if is_sure {
                    Some(members)
                } else {
                    (!{ is_variable }()).then(Vec::new)
                };
            }
            let types = evaluator.types_of_members(&members);
            evaluator.postfix(piece, types, first + 1..at - 1)
        }
    } else if code.before(at) == TokenKind::Path {
        return Some(evaluator.members_after_path(piece, at)).filter(|members| !members.is_empty());
    } else if code.is_member(at) {
        evaluator.unary(piece, first..at - 1)
    } else {
        return Some(evaluator.lookup.bare_members(piece, at))
            .filter(|members| !members.is_empty());
    };
    Some(evaluator.members_at(piece, holder, at))
}

/// The parenthesis of the innermost call of a name around a token.
pub(super) fn call_around(code: &Code, at: usize) -> Option<usize> {
    let is_call = |&opener: &usize| {
        code.kind(opener) == TokenKind::OpenParen && code.before(opener) == TokenKind::Name
    };
    code.ancestors(at).find(is_call)
}

/// Expands the macro whose arguments start at `opener`, and asks about each copy of token `at`.
fn in_expansions(
    evaluator: &mut Evaluator,
    macros: &mut dyn MacroLookup,
    piece: &Piece,
    opener: usize,
    at: usize,
) -> Option<Vec<Arc<Declared>>> {
    let definitions = evaluator.lookup.macros(piece.code.word(opener - 1));
    let mut found: Option<Vec<_>> = None;
    evaluator.expansions(piece, opener - 1, &definitions, &mut |evaluator, inner| {
        // The copies of one argument nearly always agree, and each may lead through many more macros.
        let copies = inner
            .tokens()
            .filter(|&copy| inner.is_copy(copy, piece, at));
        for members in copies.filter_map(|copy| member_at(evaluator, macros, inner, copy)) {
            found.get_or_insert_default().extend_from_slice(&members);
            if !members.is_empty() {
                break;
            }
        }
    });
    found
}

/// The members of what a path such as `ib_wc` and `ex` leads to, given the types that its first name has.
pub(super) fn members_along(
    evaluator: &mut Evaluator,
    mut types: Types,
    path: &[&str],
    name: Option<&str>,
) -> Vec<Member> {
    for step in path {
        let members = evaluator.members(&types, step);
        types = evaluator.types_of_members(&members);
    }
    let Some(name) = name else {
        let records: Vec<_> = types.iter().flat_map(|one| evaluator.bodies(one)).collect();
        return Member::list(
            &records
                .iter()
                .flat_map(|it| it.all_named())
                .cloned()
                .collect::<Vec<_>>(),
        );
    };
    let mut members = Member::list(&evaluator.members(&types, name));
    // An alias is sought under its own name.
    members
        .iter_mut()
        .for_each(|member| member.name = name.into());
    members
}

/// The members that `holder`, such as `sk_buff` or `ib_wc` and `ex`, has as one file sees it: all, or
/// those of one name. Its first name is a tag, a typedef, or a variable whose record has no name of its own.
pub(super) fn members_in_view(
    evaluator: &mut Evaluator,
    holder: &[&str],
    name: Option<&str>,
) -> Vec<Member> {
    let Some((&first, path)) = holder.split_first() else {
        return Vec::new();
    };
    let find = |evaluator: &mut Evaluator| {
        let mut types = evaluator.type_named(first, Around::Nowhere);

        let bodies = evaluator.lookup.bodies(None, first);
        unite(
            &mut types,
            bodies
                .into_iter()
                .map(Core::Body)
                .flat_map(of_core)
                .collect(),
        );
        for meaning in evaluator.lookup.meanings_at(None, first).declarations {
            let declared = evaluator.lookup.declared(&meaning);
            let mut own = declared
                .map(|it| evaluator.type_of(&it, Around::Nowhere))
                .unwrap_or_default();
            own.retain(|one| matches!(&one.core, Core::Body(record) if *record.name == *first));
            unite(&mut types, own);
        }
        members_along(evaluator, types, path, name)
    };
    evaluator.ask(None, find).unwrap_or_default()
}

/// Like `Binder::members_of`, for every header that declares the first name of `holder`.
pub fn members_of(
    globals: &Globals,
    parsed: &Declarations,
    holder: &[&str],
    name: Option<&str>,
) -> Vec<Member> {
    let entries = holder.first().map_or(&[][..], |first| {
        globals.in_headers(Shelf::Statements, first)
    });
    let mut members = Vec::new();
    for entries in entries.chunk_by(|one, other| one.file == other.file) {
        let lookup = Lookup::new(Library::new(globals, parsed, entries[0].file), None);
        members.extend(members_in_view(&mut Evaluator::new(lookup), holder, name));
    }
    members.compact_sort();
    members.dedup();
    members
}
