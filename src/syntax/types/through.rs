//! Finds the uses of a member that macros make: `#define peer_of(l) ((l)->peer)` carries `peer`.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashSet;

use super::evaluate::Evaluator;
use super::initialisers::is_designator;
use super::library::{Declarations, Library};
use super::lookup::Lookup;
use super::macros::Macro;
use super::members::{Member, member_at};
use super::piece::{Around, Piece, Splice, Stretch};
use crate::model::{Access, NameSet};
use crate::syntax::globals::{Entry, Globals, Resolver, Shelf, is_compiled, macro_name};
use crate::syntax::tokens::{Code, REACH, TokenKind};
use crate::syntax::usage::{
    MacroLookup, Viewpoint, enclosing_call, is_destination, strength, usage,
};

/// A use of a member within a macro's expansion.
#[derive(Clone, Debug)]
pub struct Carried {
    /// Empty if its owner is unknown.
    pub members: Vec<Member>,
    pub deed: Deed,
    /// It is like the `.a` of `{ .a = 1 }`.
    pub is_designator: bool,
}

/// What is done to a member.
#[derive(Clone, Debug)]
pub struct Deed {
    pub access: Access,
    /// The function that is known to store into it.
    pub writer: Option<Box<str>>,
}

impl Deed {
    pub const UNKNOWN: Self = Self {
        access: Access::Unknown,
        writer: None,
    };

    fn at(code: &Code, name: usize, macros: &mut dyn MacroLookup) -> Self {
        let usage = usage(code, name, Viewpoint::Source, macros);
        let stores = |&(callee, position): &(usize, u8)| {
            usage.is_pointed_to && is_destination(code.word(callee), position, usage.effect.access)
        };
        Self {
            access: usage.effect.access.unwrap_or(Access::Read),
            writer: enclosing_call(code, name)
                .filter(stores)
                .map(|(callee, _)| code.word(callee).into()),
        }
    }

    pub fn merge(self, other: Self) -> Self {
        Self {
            access: std::cmp::max_by_key(self.access, other.access, |&access| strength(access)),
            writer: self.writer.or(other.writer),
        }
    }
}

/// The macros whose expansions may use one member.
#[derive(Debug)]
pub struct Carriers {
    member: Box<str>,
    pub names: NameSet,
    /// The file and the line of each.
    definitions: HashSet<(u32, u32)>,
    /// The names that were added last, whose own users are still to be found.
    newest: NameSet,
}

impl Carriers {
    pub fn new(member: &str) -> Self {
        Self {
            member: member.into(),
            names: NameSet::default(),
            definitions: HashSet::default(),
            newest: NameSet::from_iter([member]),
        }
    }

    /// Adds the macros that name one that was found last, and says whether it is finished. A macro is left
    /// out if its body shows that it never uses a member that is `wanted`.
    pub fn step(
        &mut self,
        globals: &Globals,
        parsed: &Declarations,
        wanted: &dyn Fn(&Member) -> bool,
    ) -> bool {
        let mut found = Vec::new();
        for (file, survey) in globals.files().in_order() {
            for shelf in [Shelf::FunctionMacros, Shelf::ObjectMacros] {
                let excerpts = survey.shelf(shelf);
                for number in excerpts.naming(&self.newest, |_| true) {
                    let excerpt = excerpts.get(number);
                    let library = Library::new(globals, parsed, file);
                    if !self.definitions.contains(&(file, excerpt.line))
                        && self.may_carry(library, shelf, Entry { file, number }, wanted)
                    {
                        self.definitions.insert((file, excerpt.line));
                        found.extend(
                            Some(macro_name(excerpt.text)).filter(|name| !self.names.holds(name)),
                        );
                    }
                }
            }
        }
        self.names.extend(found.iter().copied());
        self.newest = NameSet::from_iter(found.iter().copied());
        found.is_empty()
    }

    fn may_carry(
        &self,
        library: Library,
        shelf: Shelf,
        entry: Entry,
        wanted: &dyn Fn(&Member) -> bool,
    ) -> bool {
        let (definition, globals) = (library.parse_macro(shelf, entry), library.globals);
        let mut macros = Resolver::new(globals, entry.file);
        // Only an analysis knows a source's own types, which may hide a header's.
        let is_source = is_compiled(globals.files().path(entry.file));
        let look = &mut |evaluator: &mut Evaluator, piece: &Piece| {
            let is_alias = shelf == Shelf::ObjectMacros && self.is_sought(piece.code.word(1));
            let mut uses = Vec::new();
            for at in piece.tokens() {
                self.visit(evaluator, &mut macros, piece, at, &mut uses);
            }
            let may_be_wanted =
                |it: &Carried| is_source || it.members.is_empty() || it.members.iter().any(wanted);
            is_alias || uses.iter().any(may_be_wanted)
        };
        let (body, stretches) = (definition.body_alone(), Stretch::spelled_at(0));
        let mut evaluator = Evaluator::new(Lookup::new(library, None));
        evaluator
            .ask(None, |it| {
                it.within(&body, &stretches, Around::Nowhere, look)
            })
            .unwrap_or(true)
    }

    pub(super) fn is_one(&self, definition: &Macro) -> bool {
        self.definitions
            .contains(&(definition.file, definition.line))
    }

    fn is_sought(&self, word: &str) -> bool {
        *word == *self.member || self.names.holds(word)
    }

    /// Adds the uses that token `at` is or stands for.
    fn visit(
        &self,
        evaluator: &mut Evaluator,
        macros: &mut dyn MacroLookup,
        piece: &Piece,
        at: usize,
        uses: &mut Vec<Carried>,
    ) {
        let word = piece.code.word(at);
        if *word == *self.member
            && let Some(members) = member_at(evaluator, macros, piece, at)
        {
            uses.push(Carried {
                members: Member::list(&members),
                deed: Deed::at(piece.code, at, macros),
                is_designator: is_designator(piece.code, piece.code.operand_start(at)),
            });
        } else if self.names.holds(word) {
            self.uses_through(evaluator, macros, piece, at, uses);
        }
    }

    /// Adds the uses that the macro at token `name` makes. It is expanded where it stands, since what is
    /// around it may say what is done: `peer_of(l) = 0`.
    pub(super) fn uses_through(
        &self,
        evaluator: &mut Evaluator,
        macros: &mut dyn MacroLookup,
        piece: &Piece,
        name: usize,
        uses: &mut Vec<Carried>,
    ) {
        let definitions: Vec<Arc<Macro>> = evaluator.lookup.macros(piece.code.word(name)).to_vec();
        for (index, definition) in definitions.iter().enumerate() {
            let is_repeat = definitions[..index]
                .iter()
                .any(|earlier| earlier.body == definition.body);
            let Some(end) = piece.end_of_use(name, definition).filter(|_| !is_repeat) else {
                continue;
            };
            let statement = statement_around(piece.code, name..end);
            let mut splice = Splice::default();
            splice.copy(
                piece,
                piece.code.span(statement.start).start..piece.code.span(name).start,
            );
            let body = splice.expand(piece, name, definition);
            splice.copy(piece, piece.bytes(end..statement.end));
            splice.spell(";", 0);
            let around = Around::Inside(piece, statement.start);
            evaluator.within(
                &splice.text,
                &splice.stretches,
                around,
                &mut |evaluator, inner| {
                    for at in inner.tokens() {
                        if self.is_sought(inner.code.word(at))
                            && inner.maker(at).is_some_and(|it| Rc::ptr_eq(it, &body))
                        {
                            self.visit(evaluator, macros, inner, at, uses);
                        }
                    }
                },
            );
        }
    }
}

/// The tokens of the statement, or the item of a list, that holds `inner`.
fn statement_around(code: &Code, inner: Range<usize>) -> Range<usize> {
    let brackets = code
        .ancestors(inner.start)
        .take_while(|&opener| code.kind(opener) != TokenKind::OpenBrace);
    let Range { mut start, mut end } = brackets
        .last()
        .map_or(inner, |opener| opener..code.skip(opener));
    let is_bound = |at| {
        use TokenKind::*;
        matches!(
            code.kind(at),
            Semicolon | Comma | OpenBrace | CloseBrace | Edge
        )
    };
    for _ in 0..REACH {
        if !is_bound(start - 1) {
            start = if code.before(start).is_closer() {
                code.mate(start - 1).max(1)
            } else {
                start - 1
            };
        }
        if !is_bound(end) {
            end = code.skip(end);
        }
    }
    start..end
}
