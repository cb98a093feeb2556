//! What a name means at a place: a local, else the file's own, else a header's.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;

use super::declared::{Base, Declared, Reader, Record, Setting, Target, read_statement};
use super::library::{Library, Seen, Sight};
use super::macros::{Macro, UNKNOWN};
use super::own_file::OwnFile;
use super::piece::{Around, Piece, Splice};
use crate::compact_sort::CompactSort;
use crate::syntax::tokens::{Group, TokenKind};
use crate::syntax::{Language, Tag};

/// A declaration that a name may mean.
#[derive(Clone)]
pub enum Meaning {
    /// In the file itself, by the offset of its name. It is not parsed until its type is wanted.
    Own(usize),
    Parsed(Arc<Declared>),
}

#[derive(Default)]
pub struct Meanings<'p> {
    pub declarations: Vec<Meaning>,
    /// For a local of a piece: where its type is to be understood.
    pub within: Option<Around<'p>>,
    pub macros: Vec<Arc<Macro>>,
}

#[derive(Clone, Copy)]
enum Namespace {
    Values,
    Records,
}

/// How many of the parts between a name's underscores are tried as the argument that it was pasted from.
const MOST_PARTS: usize = 12;

/// What has been looked up under one name.
#[derive(Default)]
struct Known {
    own: Option<Rc<[(usize, Tag)]>>,
    macros: Option<(Sight, Arc<[Arc<Macro>]>)>,
    /// By [`Namespace`].
    declarations: [Option<Seen<Arc<Declared>>>; 2],
}

pub struct Lookup<'a> {
    pub library: Library<'a>,
    /// Absent where only a header's survey is looked into.
    pub own: Option<OwnFile<'a>>,
    pub language: Language,
    names: HashMap<Box<str>, Known>,
    /// By the offset of the name.
    parsed: HashMap<usize, Option<Arc<Declared>>>,
    macro_statements: Option<HashMap<&'a str, Vec<Range<usize>>>>,
    /// What each of those declares, by its offset.
    made: HashMap<usize, Vec<Arc<Declared>>>,
}

fn is_record(tag: Tag) -> bool {
    matches!(tag, Tag::Struct | Tag::Union | Tag::Class)
}

fn is_value(tag: Tag) -> bool {
    use Tag::*;
    matches!(
        tag,
        Variable | Extern | Function | Prototype | Typedef | Enumerator
    )
}

impl<'a> Lookup<'a> {
    pub fn new(library: Library<'a>, own: Option<OwnFile<'a>>) -> Self {
        Self {
            library,
            language: own.map_or(Language::C, |own| own.outline.language()),
            own,
            names: HashMap::default(),
            parsed: HashMap::default(),
            macro_statements: None,
            made: HashMap::default(),
        }
    }

    fn known(&mut self, name: &str) -> (&mut Known, &Library<'a>) {
        if !self.names.contains_key(name) {
            self.names.insert(name.into(), Known::default());
        }
        (
            self.names.get_mut(name).expect("it was just added"),
            &self.library,
        )
    }

    fn own_declarations(&mut self, name: &str) -> Rc<[(usize, Tag)]> {
        let own = self.own;
        let find = || {
            own.map_or_else(Vec::new, |own| own.outline.declarations_of(own.text, name))
                .into()
        };
        self.known(name).0.own.get_or_insert_with(find).clone()
    }

    fn seen_macros(&mut self, name: &str) -> (Sight, Arc<[Arc<Macro>]>) {
        let (known, library) = self.known(name);
        let find = || {
            let seen = library.macros(name);
            (seen.sight, seen.all.into())
        };
        known.macros.get_or_insert_with(find).clone()
    }

    pub fn macros(&mut self, name: &str) -> Arc<[Arc<Macro>]> {
        self.seen_macros(name).1
    }

    /// Parses a statement of this file's, or of a piece.
    pub fn read(&mut self, statement: Splice, top: Group) -> Vec<Arc<Declared>> {
        let own = self.own;
        let setting = Setting {
            file: self.library.file,
            language: self.language,
            top,
            line_at: &|offset| own.map_or(0, |own| own.line_at(offset)),
        };
        read_statement(statement, &setting, &mut |name| self.macros(name))
    }

    pub fn declared(&mut self, meaning: &Meaning) -> Option<Arc<Declared>> {
        let offset = match meaning {
            Meaning::Own(offset) => *offset,
            Meaning::Parsed(declared) => return Some(declared.clone()),
        };
        if let Some(known) = self.parsed.get(&offset) {
            return known.clone();
        }
        let own = self.own?;
        let declared = own
            .facts
            .declaration_at(own.text, offset)
            .and_then(|declaration| {
                // Only within a function is `T name(a, b);` a variable.
                let top = if declaration.tag == Tag::Local {
                    Group::Block
                } else {
                    Group::File
                };
                let all = self.read(own.statement_of(&declaration), top);
                let name = &own.text[declaration.name];
                all.into_iter()
                    .find(|it| it.origin == offset && *it.name == *name)
            });
        self.parsed.insert(offset, declared.clone());
        declared
    }

    pub fn target(&self, meaning: &Meaning) -> Option<Target> {
        match meaning {
            Meaning::Own(offset) => self.own.map(|own| Target {
                file: own.number,
                line: own.line_at(*offset),
            }),
            Meaning::Parsed(declared) => declared.target,
        }
    }

    /// What `name` means just before token `at` of a piece.
    pub fn meanings_in<'p>(
        &mut self,
        mut piece: &'p Piece<'p>,
        mut at: usize,
        name: &str,
    ) -> Meanings<'p> {
        loop {
            if !matches!(piece.around, Around::Verbatim)
                && let Some(local) = self.local_of_piece(piece, at, name)
            {
                return local;
            }
            match piece.around {
                Around::Verbatim => return self.meanings_at(Some(piece.origin(at)), name),
                Around::At(offset) => return self.meanings_at(Some(offset), name),
                around @ (Around::Class(_) | Around::Nowhere) => {
                    return self.meanings_around(around, name);
                }
                Around::Inside(outer, call) => (piece, at) = (outer, call),
            }
        }
    }

    /// What `name` means where `around` is.
    pub fn meanings_around<'p>(&mut self, around: Around<'p>, name: &str) -> Meanings<'p> {
        match around {
            Around::Inside(piece, at) => self.meanings_in(piece, at, name),
            Around::Class(class) => self
                .in_class(None, class, name)
                .unwrap_or_else(|| self.meanings_at(None, name)),
            Around::At(offset) => self.meanings_at(Some(offset), name),
            Around::Verbatim | Around::Nowhere => self.meanings_at(None, name),
        }
    }

    /// The `t` of a macro's `({ T *t = …; t; })`.
    fn local_of_piece<'p>(
        &self,
        piece: &'p Piece<'p>,
        at: usize,
        name: &str,
    ) -> Option<Meanings<'p>> {
        let code = piece.code;
        let before = &code.declarators[..code.declarators.partition_point(|it| it.name < at)];
        let declarator = before.iter().rev().find(|it| {
            let block = code
                .ancestors(it.name)
                .find(|&opener| code.kind(opener) == TokenKind::OpenBrace);
            code.word(it.name) == name
                && matches!(
                    code.token(it.name).tag,
                    Some(Tag::Local | Tag::Argument | Tag::Typedef)
                )
                && block.is_none_or(|block| code.mate(block) > at)
        })?;
        let mut declared = Reader::new(piece, self.library.file, &|_| 0).read(declarator);
        declared.target = None;
        Some(Meanings {
            declarations: vec![Meaning::Parsed(Arc::new(declared))],
            within: Some(Around::Inside(piece, declarator.name)),
            macros: Vec::new(),
        })
    }

    /// What `name` means at an offset of the file, or outside its functions.
    pub fn meanings_at(&mut self, offset: Option<usize>, name: &str) -> Meanings<'static> {
        let mut meanings = Meanings::default();
        if name.contains(UNKNOWN) {
            return meanings;
        }
        let in_file = self.own_declarations(name);
        if let (Some(own), Some(offset)) = (self.own, offset) {
            meanings
                .declarations
                .extend(own.locals(&in_file, offset).into_iter().map(Meaning::Own));
            if !meanings.declarations.is_empty() {
                return meanings;
            }
        }
        if !self.language.has_macros() {
            return meanings;
        }
        if let Some(members) = offset
            .and_then(|at| self.class_at(at))
            .and_then(|class| self.in_class(offset, class, name))
        {
            return members;
        }
        let (macro_sight, macros) = self.seen_macros(name);
        let (sight, declarations) = self.outside_functions(offset, name, Namespace::Values);
        // A macro may wrap the function of its name, so a declaration is kept unless it is only a guess.
        if sight >= macro_sight.min(Sight::Included) {
            meanings.declarations = declarations;
        }
        if macro_sight >= sight {
            meanings.macros = macros.to_vec();
        }
        if sight == Sight::None && macro_sight == Sight::None {
            meanings.declarations = self.made_by_macros(name);
        }
        meanings
    }

    pub fn has_classes(&self) -> bool {
        self.language.dialect().traits.has_classes
    }

    /// Whether the name of a C function, or of a prototype outside all functions, starts at an offset of the file.
    pub fn names_plain_function(&self, offset: usize) -> bool {
        let name = self.own.and_then(|own| own.outline.scope_at(offset));
        !self.has_classes() && name.is_some_and(|name| name.start == offset)
    }

    /// The class of the method that an offset of the file is in.
    pub fn class_at(&self, offset: usize) -> Option<&'a str> {
        let own = self.own.filter(|_| self.has_classes())?;
        Some(&own.text[own.outline.class_at(offset)?])
    }

    /// `None` if the class has no such member. Its own name is a type within it, and no constructor.
    fn in_class(
        &mut self,
        offset: Option<usize>,
        class: &str,
        name: &str,
    ) -> Option<Meanings<'static>> {
        let bodies = if name == class {
            Vec::new()
        } else {
            self.bodies(offset, class)
        };
        let mut members = self.members(&bodies, name);
        members.retain(|member| Some(&*member.name) != member.owner.as_deref());
        (!members.is_empty()).then(|| Meanings {
            declarations: members.into_iter().map(Meaning::Parsed).collect(),
            ..Meanings::default()
        })
    }

    /// The members of one name that some records have, or else that their nearest bases have.
    pub fn members(&mut self, records: &[Arc<Record>], name: &str) -> Vec<Arc<Declared>> {
        const MOST_BASES: usize = 64;
        let (mut level, mut passed) = (records.to_vec(), Vec::new());
        loop {
            let found: Vec<_> = level
                .iter()
                .flat_map(|record| record.named(name))
                .cloned()
                .collect();
            if !found.is_empty() || level.is_empty() || passed.len() > MOST_BASES {
                return found;
            }
            let known = passed.len();
            for base in level.iter().flat_map(|record| &record.bases) {
                if !passed.contains(base) {
                    passed.push(base.clone());
                }
            }
            level = passed[known..]
                .iter()
                .flat_map(|base| self.bodies(None, base))
                .collect();
        }
    }

    /// The members that a name with nothing before it is, in a method.
    pub fn bare_members(&mut self, piece: &Piece, at: usize) -> Vec<Arc<Declared>> {
        let (code, name) = (piece.code, piece.code.word(at));
        // In `: size(size)` the first is the member, although an argument hides it.
        let meanings = match self.class_at(piece.origin(at)) {
            None => return Vec::new(),
            Some(class) if code.group(at + 1) == Group::Targets => {
                self.in_class(None, class, name).unwrap_or_default()
            }
            Some(_) => self.meanings_in(piece, at, name),
        };
        let member = |meaning| match meaning {
            Meaning::Parsed(declared)
                if declared.owner.is_some() && declared.tag != Tag::Typedef =>
            {
                Some(declared)
            }
            _ => None,
        };
        meanings
            .declarations
            .into_iter()
            .filter_map(member)
            .collect()
    }

    /// The definitions of `struct tag` as seen at an offset of the file, or outside its functions.
    pub fn records(&mut self, offset: Option<usize>, tag: &str) -> Vec<Meaning> {
        self.outside_functions(offset, tag, Namespace::Records).1
    }

    /// What a name means unless it is a local variable.
    fn outside_functions(
        &mut self,
        offset: Option<usize>,
        name: &str,
        namespace: Namespace,
    ) -> (Sight, Vec<Meaning>) {
        let wanted = [is_value, is_record][namespace as usize];
        let in_file = self.own_declarations(name);
        let (own, inner) = self
            .own
            .map(|own| own.in_view(&in_file, offset, wanted))
            .unwrap_or_default();
        if !inner.is_empty() {
            return (Sight::Own, inner.into_iter().map(Meaning::Own).collect());
        }
        let (known, library) = self.known(name);
        let seen =
            known.declarations[namespace as usize].get_or_insert_with(|| match own.is_empty() {
                true => library.declarations(name, wanted),
                false => Seen {
                    sight: Sight::Own,
                    all: library.rivals(name, wanted),
                },
            });
        let others = seen.all.iter().cloned().map(Meaning::Parsed);
        (
            seen.sight,
            own.into_iter().map(Meaning::Own).chain(others).collect(),
        )
    }

    /// The `attr_size` that the file's `DEFINE_ATTRIBUTE(size);` makes by pasting.
    fn made_by_macros(&mut self, name: &str) -> Vec<Meaning> {
        let Some(own) = self.own else {
            return Vec::new();
        };
        let statements = self
            .macro_statements
            .get_or_insert_with(|| own.macro_statements());
        let ends = name
            .match_indices('_')
            .map(|(at, _)| at)
            .chain([name.len()]);
        let starts = name.match_indices('_').map(|(at, _)| at + 1).chain([0]);
        let parts = ends.take(MOST_PARTS).flat_map(|end| {
            starts
                .clone()
                .take(MOST_PARTS)
                .filter_map(move |start| name.get(start..end))
        });
        let mut candidates: Vec<_> = parts
            .filter_map(|part| statements.get(part))
            .flat_map(|all| all.iter().take(MOST_PARTS))
            .cloned()
            .collect();
        candidates.compact_sort_by_key(|bytes| bytes.start);
        candidates.dedup();
        let mut found = Vec::new();
        for bytes in candidates {
            if !self.made.contains_key(&bytes.start) {
                let mut statement = Splice::default();
                statement.spell(&own.text[bytes.clone()], bytes.start);
                statement.spell(";", bytes.end);
                let made = self.read(statement, Group::File);
                self.made.insert(bytes.start, made);
            }
            let made = self.made[&bytes.start]
                .iter()
                .filter(|it| *it.name == *name && is_value(it.tag));
            found.extend(made.cloned().map(Meaning::Parsed));
        }
        found
    }

    pub fn bodies(&mut self, offset: Option<usize>, tag: &str) -> Vec<Arc<Record>> {
        let body = |declared: Arc<Declared>| match &declared.base {
            Base::Body(record) => Some(record.clone()),
            _ => None,
        };
        self.records(offset, tag)
            .iter()
            .filter_map(|meaning| body(self.declared(meaning)?))
            .collect()
    }
}
