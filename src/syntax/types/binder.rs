//! Answers questions about the names of one analysed file.

use std::ops::Range;
use std::sync::Arc;

use super::classes::Classes;
use super::declared::{Base, Declared, Target};
use super::evaluate::Evaluator;
use super::initialisers::is_designator;
use super::library::{Declarations, Library};
use super::lookup::{Lookup, Meaning};
use super::macros::{Macro, UNKNOWN};
use super::members::{Member, member_at, members_in_view};
use super::own_file::OwnFile;
use super::piece::{Around, Piece, Splice, Stretch, parse};
use super::slots::{Slot, slots_at};
use super::through::{Carried, Carriers, Deed};
use crate::compact_sort::CompactSort;
use crate::model::Alphabet;
use crate::syntax::globals::{Globals, Resolver};
use crate::syntax::outline::NameKind;
use crate::syntax::tokens::{Buffers, Group, Scanner, TokenKind};
use crate::syntax::usage::Lead;
use crate::syntax::{Language, Storage, Tag};

/// What a name that is no member refers to.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Binding {
    /// In order. Several only where the configuration decides.
    pub targets: Vec<Target>,
    /// They only declare it, and another file may define it.
    pub is_external: bool,
    /// No file can name it but its own and those that include that.
    pub is_private: bool,
    /// It is a local, an argument or a label.
    pub is_local: bool,
    /// It is a function, or nothing that is known.
    pub may_be_function: bool,
    /// What its first declaration makes of it. A macro comes before any.
    pub tag: Option<Tag>,
}

/// A function, a statement, a stretch between functions or a macro's body, lexed once for all the hits in it.
#[derive(Default)]
struct Region {
    bytes: Range<usize>,
    /// For a macro: its body, less its parameters' names.
    body: Option<String>,
    buffers: Buffers,
}

/// Some bytes of the file, and the members that are declared there, in order.
type MembersWithin = (Range<usize>, Vec<Arc<Declared>>);

pub struct Binder<'a> {
    own: OwnFile<'a>,
    evaluator: Evaluator<'a>,
    classes: Classes<'a>,
    macros: Resolver<'a>,
    /// The last whole one and the last part of one, since hits may alternate between the two.
    regions: [Region; 2],
    /// The members that the region declares.
    region_members: Option<MembersWithin>,
}

impl<'a> Binder<'a> {
    pub fn new(own: OwnFile<'a>, globals: &'a Globals, parsed: &'a Declarations) -> Self {
        Self {
            own,
            evaluator: Evaluator::new(Lookup::new(
                Library::new(globals, parsed, own.number),
                Some(own),
            )),
            classes: Classes::new(own),
            macros: Resolver::new(globals, own.number),
            regions: Default::default(),
            region_members: None,
        }
    }

    /// The members that the first name in `span` may be or declare. `None` if it is no member, and empty
    /// if it is one whose owner is unknown.
    #[inline]
    pub fn members(&mut self, span: &Range<usize>) -> Option<Vec<Member>> {
        let standing = self.own.outline.standing(self.own.text, span)?;
        let (own, start) = (self.own, standing.start);
        let traits = &own.outline.language().dialect().traits;
        let in_region = |this: &mut Self| {
            this.in_region(start, &mut |it, macros, piece, at| {
                member_at(it, macros, piece, at)
            })
        };
        let declared = match standing.kind {
            _ if !traits.has_macros => return self.classes.members(standing),
            // A template's arguments may hold any of the marks that would bound an operand.
            NameKind::Member if traits.has_classes => {
                Some(in_region(self).flatten().unwrap_or_default())
            }
            NameKind::Member => Some(self.used_member(start)),
            NameKind::MemberArgument => in_region(self)?,
            NameKind::Declared(Tag::Member) => Some(self.declared_member(start)),
            NameKind::Declared(Tag::Function | Tag::Prototype | Tag::Variable)
                if traits.has_classes =>
            {
                return self.classes.members(standing);
            }
            NameKind::Other(Lead::Nothing)
                if traits.has_classes && self.may_be_of_a_class(start) =>
            {
                in_region(self)?
            }
            NameKind::Declared(_) | NameKind::Other(_) => None,
        };
        Some(Member::list(&declared?))
    }

    /// Whether a bare name of C++ follows `::`, or is one that the class of its method has.
    fn may_be_of_a_class(&mut self, start: usize) -> bool {
        let (text, lookup) = (self.own.text, &mut self.evaluator.lookup);
        let bodies = lookup
            .class_at(start)
            .map(|class| lookup.bodies(Some(start), class))
            .unwrap_or_default();
        text[..start].ends_with("::")
            || !lookup
                .members(&bodies, Alphabet::Code.name_from(text, start))
                .is_empty()
    }

    /// Whether a name that is no known member lies in a method and means nothing else, so that a base
    /// which is not at hand may have it.
    pub fn may_be_inherited(&mut self, span: &Range<usize>) -> bool {
        let is_bare = self
            .own
            .outline
            .standing(self.own.text, span)
            .is_some_and(|it| it.kind == NameKind::Other(Lead::Nothing));
        is_bare
            && self.classes.may_be_inherited(span.start)
            && self.binding(span).targets.is_empty()
    }

    /// Outside C and C++: the members of this name that the file declares, whichever class has them.
    pub fn declared_members(&mut self, name: &'a str) -> Vec<Member> {
        self.classes.declared(name)
    }

    /// Most members need only their own operand to be lexed.
    fn used_member(&mut self, start: usize) -> Vec<Arc<Declared>> {
        let own = self.own;
        let mut found = None;
        let is_lexed = self.regions.iter().any(|it| it.bytes.contains(&start));
        if !is_lexed && own.facts.define_at(start).is_none() {
            let from = own.operand_bound(start);
            let text = &own.text[from..start + Alphabet::Code.name_from(own.text, start).len()];
            let look = &mut |evaluator: &mut Evaluator, piece: &Piece| {
                let at = piece.tokens().end - 1;
                let first = piece.code.operand_start(at);
                let origin = piece.origin(first);
                let is_argument = || {
                    let standing = own.outline.standing(own.text, &(origin..origin + 1));
                    standing.is_some_and(|it| it.kind == NameKind::MemberArgument)
                };
                let is_whole =
                    piece.origin(at) == start && piece.code.kind(first) != TokenKind::Dot;
                (is_whole && !is_designator(piece.code, first) && !is_argument()).then(|| {
                    let holder = evaluator.unary(piece, first..at - 1);
                    evaluator.members_at(piece, holder, at)
                })
            };
            let stretches = Stretch::spelled_at(from);
            let answer = self.evaluator.ask(Some(start), |it| {
                it.within(text, &stretches, Around::Verbatim, look)
            });
            found = answer.unwrap_or(Some(Vec::new()));
        }
        let in_region = || {
            self.in_region(start, &mut |it, macros, piece, at| {
                member_at(it, macros, piece, at)
            })?
        };
        found.or_else(in_region).unwrap_or_default()
    }

    /// Asks about the name at `start` with all of its surroundings at hand.
    fn in_region<T>(
        &mut self,
        start: usize,
        ask: &mut dyn FnMut(&mut Evaluator, &mut Resolver, &Piece, usize) -> T,
    ) -> Option<T> {
        let own = self.own;
        let language = own.outline.language();
        let define = own.facts.define_at(start);
        let part = define.clone().or_else(|| own.outline.statement_at(start));
        let region = &mut self.regions[usize::from(part.is_some())];
        let bytes = part.unwrap_or_else(|| own.outline.region_at(own.text, start));
        let is_new = region.bytes != bytes;
        if is_new {
            region.body = define.map(|define| body_in_place(&own.text[define]));
            region.bytes = bytes.clone();
        }
        let text = region.body.as_deref().unwrap_or(&own.text[bytes.clone()]);
        let (top, around) = match region.body {
            Some(_) => (Group::Block, Around::At(bytes.start)),
            // A constructor is a function only within its class.
            None if own.outline.class_at(start).is_some() => (Group::Record, Around::Verbatim),
            None => (Group::File, Around::Verbatim),
        };
        let code = &if is_new {
            parse(&mut region.buffers, text, language, top)
        } else {
            region.buffers.code(text, &language.dialect().traits)
        };
        let offset = start - bytes.start;
        let at = code
            .name_in(&(offset..offset + 1))
            .filter(|&at| !code.in_directive(at))?;
        let stretches = &Stretch::spelled_at(bytes.start);
        let piece = &Piece {
            code,
            stretches,
            around,
        };
        self.evaluator.ask(Some(start), |evaluator| {
            ask(evaluator, &mut self.macros, piece, at)
        })
    }

    fn declared_member(&mut self, start: usize) -> Vec<Arc<Declared>> {
        if !self
            .region_members
            .as_ref()
            .is_some_and(|(bytes, _)| bytes.contains(&start))
        {
            self.region_members = self
                .members_of_class_around(start)
                .or_else(|| self.members_of_statement_around(start));
        }
        let all = self
            .region_members
            .as_ref()
            .map_or(&[][..], |(_, members)| members);
        let rest = &all[all.partition_point(|member| member.origin < start)..];
        rest.iter()
            .take_while(|member| member.origin == start)
            .take(1)
            .cloned()
            .collect()
    }

    /// A class is found by the facts, since its methods cut it into several regions.
    fn members_of_class_around(&mut self, start: usize) -> Option<MembersWithin> {
        let (own, lookup) = (self.own, &mut self.evaluator.lookup);
        let class = own
            .facts
            .declaration_at(own.text, start)
            .filter(|_| lookup.has_classes())?
            .owner?
            .start;
        let extent = own.facts.declaration_at(own.text, class)?.extent;
        let members = members_in_order(&[lookup.declared(&Meaning::Own(class))?]);
        members
            .iter()
            .any(|member| member.origin == start)
            .then_some((extent, members))
    }

    fn members_of_statement_around(&mut self, start: usize) -> Option<MembersWithin> {
        self.in_region(start, &mut |evaluator, _, piece, at| {
            let tokens = outermost_record(piece, at);
            let mut statement = Splice::default();
            statement.copy(piece, piece.bytes(tokens.clone()));
            statement.spell(";", 0);
            let members = members_in_order(&evaluator.lookup.read(statement, Group::File));
            (
                piece.origin(tokens.start)..piece.origin(tokens.end - 1) + 1,
                members,
            )
        })
    }

    /// What the first name in `span` refers to, if it is no member.
    pub fn binding(&mut self, span: &Range<usize>) -> Binding {
        let own = self.own;
        let Some(standing) = own.outline.standing(own.text, span) else {
            return Binding::default();
        };
        let (start, lookup) = (standing.start, &mut self.evaluator.lookup);
        let name = Alphabet::Code.name_from(own.text, start);
        let in_file = |wanted: Tag, within: Range<usize>| {
            let all = own.outline.declarations_of(own.text, name).into_iter();
            all.filter(move |(offset, tag)| *tag == wanted && within.contains(offset))
                .map(|it| Meaning::Own(it.0))
        };
        let define = own.facts.define_at(start).unwrap_or_default();
        let parameter = (!define.is_empty())
            .then(|| in_file(Tag::Parameter, define).next())
            .flatten();
        let is_called = own.outline.neighbours_at(own.text, span.clone()).is_called;
        let (mut declarations, mut macros): (Vec<_>, Vec<Arc<Macro>>) = match standing.kind {
            _ if parameter.is_some() => (parameter.into_iter().collect(), Vec::new()),
            NameKind::Declared(Tag::Prototype | Tag::Extern)
                if own.outline.language().has_macros() =>
            {
                (lookup.meanings_at(None, name).declarations, Vec::new())
            }
            NameKind::Declared(_) => (vec![Meaning::Own(start)], Vec::new()),
            NameKind::Other(Lead::Goto) => (
                in_file(Tag::Label, own.outline.region_at(own.text, start)).collect(),
                Vec::new(),
            ),
            NameKind::Other(Lead::RecordKeyword) => (lookup.records(Some(start), name), Vec::new()),
            NameKind::Member => return Binding::default(),
            NameKind::Other(_) | NameKind::MemberArgument => {
                let meanings = lookup.meanings_at(Some(start), name);
                (meanings.declarations, meanings.macros)
            }
        };
        // `#define name name` only says that a function exists.
        macros.retain(|it| {
            if it.parameters.is_some() {
                is_called
            } else {
                it.body_alone() != name
            }
        });
        let describe = |meaning: &Meaning| match meaning {
            Meaning::Parsed(declared) => (declared.tag, declared.is_static),
            &Meaning::Own(offset) => (own.facts.declaration_at(own.text, offset))
                .map_or((Tag::Parameter, false), |it| {
                    (it.tag, it.storage == Storage::Static)
                }),
        };
        let only_declares =
            |meaning: &Meaning| matches!(describe(meaning).0, Tag::Prototype | Tag::Extern);
        // A prototype counts only where what it declares is not at hand, as beside another branch's `static` stub.
        let is_defined = |is_static| {
            declarations
                .iter()
                .any(|it| !only_declares(it) && describe(it).1 == is_static)
        };
        let is_defined = [false, true].map(is_defined);
        declarations.retain(|it| !only_declares(it) || !is_defined[usize::from(describe(it).1)]);
        let of_macros = macros.iter().map(|it| Target {
            file: it.file,
            line: it.line,
        });
        let mut targets: Vec<_> = declarations
            .iter()
            .filter_map(|it| lookup.target(it))
            .chain(of_macros)
            .collect();
        targets.compact_sort();
        targets.dedup();
        let hides = own.outline.language().static_means_private();
        let is_private = |meaning| {
            let (tag, is_static) = describe(meaning);
            (hides && is_static) || tag.is_local()
        };
        Binding {
            targets,
            tag: macros
                .first()
                .map(|_| Tag::Macro)
                .or(declarations.first().map(|it| describe(it).0)),
            is_external: declarations.iter().any(only_declares),
            is_private: !declarations.is_empty() && declarations.iter().all(is_private),
            is_local: declarations.iter().any(|it| describe(it).0.is_local()),
            may_be_function: (declarations.is_empty() && macros.is_empty())
                || declarations
                    .iter()
                    .any(|it| matches!(describe(it).0, Tag::Function | Tag::Prototype)),
        }
    }

    /// The members that the function named in `span` is put in there.
    pub fn slots(&mut self, span: &Range<usize>) -> Vec<Slot> {
        if !self.own.outline.language().has_macros() {
            return Vec::new();
        }
        self.in_region(span.start, &mut |evaluator, _, piece, at| {
            slots_at(evaluator, piece, at)
        })
        .unwrap_or_default()
    }

    /// The uses of the carriers' member that the macro named in `span` makes there.
    pub fn carried(&mut self, span: &Range<usize>, carriers: &Carriers) -> Vec<Carried> {
        let own = self.own;
        let is_use = own
            .outline
            .standing(own.text, span)
            .is_some_and(|it| !matches!(it.kind, NameKind::Declared(_)));
        if !is_use
            || self
                .evaluator
                .lookup
                .macros(&own.text[span.clone()])
                .is_empty()
        {
            return Vec::new();
        }
        let mut is_reached = false;
        let uses = self.in_region(span.start, &mut |evaluator, macros, piece, at| {
            is_reached = true;
            let mut uses = Vec::new();
            carriers.uses_through(evaluator, macros, piece, at, &mut uses);
            // A macro that is only ever another's argument initialises nothing where it is written.
            uses.retain(|it| !(it.is_designator && it.members.is_empty()));
            uses
        });
        // An expansion that was too much work may hold a use.
        let unknown = Carried {
            members: Vec::new(),
            deed: Deed::UNKNOWN,
            is_designator: false,
        };
        uses.unwrap_or_else(|| is_reached.then_some(unknown).into_iter().collect())
    }

    /// The members that `holder`, such as `sk_buff` or `ib_wc` and `ex`, has in this file: all, or those of one name.
    pub fn members_of(&mut self, holder: &[&str], name: Option<&str>) -> Vec<Member> {
        members_in_view(&mut self.evaluator, holder, name)
    }
}

/// A `#define` from its name on, with its head blanked and its parameters made unknown. No byte moves.
fn body_in_place(define: &str) -> String {
    let parsed = Macro::parse(define, 0, 0);
    let head_end = parsed
        .parameters
        .as_ref()
        .and_then(|_| define.find(')'))
        .map_or(parsed.name.len(), |at| at + 1);
    let mut body = " ".repeat(head_end);
    for (kind, span) in Scanner::new(define, head_end, Language::C.dialect()) {
        let word = &define[span.clone()];
        body.push_str(&define[body.len()..span.start]);
        let is_unknown =
            kind == TokenKind::Paste || parsed.parameters.iter().flatten().any(|it| **it == *word);
        match kind {
            TokenKind::Hash => body.push('!'),
            _ if is_unknown => body.push_str(&UNKNOWN.repeat(word.len())),
            _ => body.push_str(word),
        }
    }
    body
}

/// The tokens of the statement that holds the outermost record around a member.
fn outermost_record(piece: &Piece, member: usize) -> Range<usize> {
    let code = piece.code;
    let records = code
        .ancestors(member)
        .take_while(|&opener| !matches!(code.group(opener), Group::Block | Group::File));
    let body = records.last().unwrap_or(member);
    let mut start = body;
    while !matches!(
        code.before(start),
        TokenKind::Semicolon | TokenKind::OpenBrace | TokenKind::CloseBrace | TokenKind::Edge
    ) {
        start = if code.before(start).is_closer() {
            code.mate(start - 1).max(1)
        } else {
            start - 1
        };
    }
    start
        ..code
            .find(body, &[TokenKind::Semicolon, TokenKind::Assign])
            .unwrap_or(code.skip(body))
}

fn members_in_order(declared: &[Arc<Declared>]) -> Vec<Arc<Declared>> {
    let mut members = Vec::new();
    gather_members(declared, &mut members);
    members.compact_sort_by_key(|member| member.origin);
    members
}

fn gather_members(declared: &[Arc<Declared>], members: &mut Vec<Arc<Declared>>) {
    let mut last = None;
    for declared in declared {
        // Declarators that share a record share its members.
        if let Base::Body(record) = &declared.base
            && last.replace(Arc::as_ptr(record)) != Some(Arc::as_ptr(record))
        {
            members.extend_from_slice(record.all_named());
            gather_members(record.all_named(), members);
        }
    }
}
