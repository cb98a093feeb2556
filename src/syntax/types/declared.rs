//! Parses a statement into what it declares: records with their members, typedefs, variables, functions.

use std::ops::Range;
use std::sync::Arc;

use super::macros::Macro;
use super::piece::{Around, Piece, Splice, parse};
use super::positions::Positions;
use super::written::{Layers, Specifier};
use crate::compact_sort::CompactSort;
use crate::syntax::tokens::{Buffers, Code, Declarator, Group, TokenKind};
use crate::syntax::{Language, Tag};

/// How many macros deep the start of a declaration is expanded.
const MOST_ROUNDS: usize = 12;
const DEEPEST_RECORD: usize = 32;

/// Where something is declared. Lines count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Target {
    pub file: u32,
    pub line: u32,
}

/// A type before its declarator. Its names mean what they do to the file that uses it.
#[derive(Clone, Debug)]
pub enum Base {
    Scalar,
    Tag(Arc<str>),
    Body(Arc<Record>),
    /// Names with spaces between, of which one may be a typedef.
    Words(Arc<str>),
    /// A type that must be parsed where it is used, such as `typeof(*p)`.
    Written(Arc<str>),
}

#[derive(Clone, Debug)]
pub struct Declared {
    /// Empty for a member with no name, whose own members count as its record's.
    pub name: Box<str>,
    pub tag: Tag,
    pub is_static: bool,
    /// The offset of its name in the text that it was read from.
    pub origin: usize,
    /// `None` for a member of a record that the tree does not define.
    pub target: Option<Target>,
    /// For a member, the name of the record that declares it.
    pub owner: Option<Arc<str>>,
    /// For a member that a macro stands for, the record that the macro's first step is in.
    pub reached_from: Option<Arc<str>>,
    pub base: Base,
    pub layers: Layers,
}

impl Declared {
    /// All that is known of a member whose record the tree does not define.
    pub fn member_of_undefined(name: &str, owner: Arc<str>) -> Self {
        Self {
            name: name.into(),
            tag: Tag::Member,
            is_static: false,
            origin: 0,
            target: None,
            owner: Some(owner),
            reached_from: None,
            base: Base::Scalar,
            layers: Layers::default(),
        }
    }
}

#[derive(Debug)]
pub struct Record {
    /// Its tag, else its typedef's name, else the path of the names that hold it: `ib_wc.ex`.
    pub name: Arc<str>,
    /// The classes that it derives from, each by its last name.
    pub bases: Vec<Arc<str>>,
    /// In order, each with its position for an initialiser. Those of `#if` branches share positions.
    pub members: Vec<(u32, Arc<Declared>)>,
    /// The named ones, those within nameless members included, by name.
    by_name: Vec<Arc<Declared>>,
}

impl Record {
    /// Several only in `#if` branches.
    pub fn named(&self, name: &str) -> &[Arc<Declared>] {
        let rest = &self.by_name[self.by_name.partition_point(|member| *member.name < *name)..];
        &rest[..rest.partition_point(|member| *member.name == *name)]
    }

    pub fn all_named(&self) -> &[Arc<Declared>] {
        &self.by_name
    }
}

/// Where a statement stands.
pub struct Setting<'a> {
    pub file: u32,
    pub language: Language,
    /// `File` or `Block`.
    pub top: Group,
    /// The line of each origin.
    pub line_at: &'a dyn Fn(usize) -> u32,
}

/// All that a statement declares outside its records, and then the records that have tags.
pub fn read_statement(
    mut statement: Splice,
    setting: &Setting,
    macros: &mut dyn FnMut(&str) -> Arc<[Arc<Macro>]>,
) -> Vec<Arc<Declared>> {
    let (mut buffers, mut language) = (Buffers::default(), setting.language);
    for round in 0.. {
        let code = parse(&mut buffers, &statement.text, language, setting.top);
        if let Some(corrected) = language.corrected_by(&code) {
            language = corrected;
            continue;
        }
        let piece = Piece {
            code: &code,
            stretches: &statement.stretches,
            around: Around::Nowhere,
        };
        match expand_leading_macros(&piece, macros).filter(|_| round < MOST_ROUNDS) {
            Some(expanded) => statement = expanded,
            None => {
                let mut reader = Reader::new(&piece, setting.file, setting.line_at);
                let mut all: Vec<_> = reader
                    .within(0, None)
                    .into_iter()
                    .map(|(_, declared)| declared)
                    .collect();
                all.append(&mut reader.tagged);
                return all;
            }
        }
    }
    unreachable!("the rounds are counted")
}

/// Expands each macro that starts a declaration, since it may make the whole of it. `None` if none does.
fn expand_leading_macros(
    piece: &Piece,
    macros: &mut dyn FnMut(&str) -> Arc<[Arc<Macro>]>,
) -> Option<Splice> {
    let code = piece.code;
    let (mut expanded, mut copied, mut at) = (None::<Splice>, 0, 1);
    // A macro that needs no semicolon may be followed by another.
    let mut follows_macro = false;
    while at < piece.tokens().end {
        let is_leading =
            code.kind(at) == TokenKind::Name && (follows_macro || starts_declaration(code, at));
        let definitions = is_leading.then(|| macros(code.word(at)));
        // Of several `#if` branches, the longest declares the most.
        let uses = definitions.iter().flat_map(|all| all.iter());
        // A type's new name may hold in only some configurations, so both are tried where it is used.
        let uses = uses.filter(|it| it.parameters.is_some() || !it.is_one_name());
        let used = uses
            .filter_map(|it| Some((it, piece.end_of_use(at, it)?)))
            .max_by_key(|(it, _)| it.body_bytes());
        follows_macro = used.is_some_and(|(_, end)| code.follows_line_break(end));
        if let Some((definition, end)) = used {
            let splice = expanded.get_or_insert_default();
            splice.copy(piece, copied..code.span(at).start);
            splice.expand(piece, at, definition);
            copied = code.span(end - 1).end;
            at = end;
        } else if code.kind(at) == TokenKind::OpenBrace
            && !matches!(code.group(at), Group::Record | Group::File)
        {
            at = code.skip(at);
        } else {
            at += 1;
        }
    }
    let mut expanded = expanded?;
    expanded.copy(piece, copied..code.text.len());
    Some(expanded)
}

fn starts_declaration(code: &Code, at: usize) -> bool {
    use TokenKind::*;
    let is_directly_within = code.parent(at) == 0 || code.context(at) == Group::Record;
    let is_at_start = matches!(
        code.before(at),
        Edge | Semicolon | OpenBrace | Storage | Extern | Typedef | Qualifier
    );
    is_directly_within && is_at_start
        // The `name` of `int *const name`.
        && (code.before(at) != Qualifier || code.kind(at + 1) == OpenParen)
}

pub struct Reader<'a> {
    piece: &'a Piece<'a>,
    file: u32,
    line_at: &'a dyn Fn(usize) -> u32,
    tagged: Vec<Arc<Declared>>,
    depth: usize,
}

impl<'a> Reader<'a> {
    pub fn new(piece: &'a Piece<'a>, file: u32, line_at: &'a dyn Fn(usize) -> u32) -> Self {
        Self {
            piece,
            file,
            line_at,
            tagged: Vec::new(),
            depth: 0,
        }
    }

    /// What is declared directly within a bracket, each with its first token. `owner` names a record.
    fn within(&mut self, opener: usize, owner: Option<&Arc<str>>) -> Vec<(usize, Arc<Declared>)> {
        let code = self.piece.code;
        let end = if opener == 0 {
            self.piece.tokens().end
        } else {
            code.mate(opener)
        };
        let first = code
            .declarators
            .partition_point(|declarator| declarator.name < opener);
        let mut declarators = (code.declarators[first..].iter())
            .take_while(|declarator| declarator.name < end)
            .filter(|it| {
                !it.written_type.is_empty() && code.parent(it.written_type.start) == opener
            })
            .peekable();
        let mut found = Vec::new();
        let mut at = opener + 1;
        while at < end {
            let mut next = code.skip(at);
            let mut shared = None;
            while let Some(declarator) = declarators.next_if(|it| it.written_type.start <= at) {
                let base = shared
                    .take()
                    .unwrap_or_else(|| self.base(declarator, owner));
                shared = Some(base.clone()).filter(|base| !matches!(base, Base::Written(_)));
                found.push((
                    declarator.name,
                    Arc::new(self.declared(declarator, base, owner)),
                ));
                next = next.max(declarator.written_type.end);
            }
            if next == code.skip(at) && shared.is_none() {
                found.extend(
                    self.without_declarator(at..end, owner)
                        .map(|nameless| (at, nameless)),
                );
            }
            at = next;
        }
        found
    }

    /// Reads `struct s { … };`, and gives the member that a record with no name at all is.
    fn without_declarator(
        &mut self,
        rest: Range<usize>,
        owner: Option<&Arc<str>>,
    ) -> Option<Arc<Declared>> {
        let (code, at) = (self.piece.code, rest.start);
        let opener = match code.kind(at) {
            // `struct_group(name, int a; int b;)`, where the tree lacks that macro.
            TokenKind::OpenParen if code.group(at) == Group::Record => at,
            TokenKind::Record => {
                let end = code.find(at, &[TokenKind::Semicolon]).unwrap_or(rest.end);
                let Specifier::Body {
                    keyword,
                    name,
                    opener,
                } = Specifier::read(self.piece, at..end)
                else {
                    return None;
                };
                if name.is_some() {
                    self.body(keyword, name, opener, "");
                    return None;
                }
                opener
            }
            _ => return None,
        };
        let base = Base::Body(self.record(opener, owner?.clone()));
        Some(Arc::new(self.named(at, "", Tag::Member, base, owner)))
    }

    fn named(
        &self,
        at: usize,
        name: &str,
        tag: Tag,
        base: Base,
        owner: Option<&Arc<str>>,
    ) -> Declared {
        let origin = self.piece.origin(at);
        Declared {
            name: name.into(),
            tag,
            is_static: false,
            origin,
            target: Some(Target {
                file: self.file,
                line: (self.line_at)(origin),
            }),
            owner: owner.cloned(),
            reached_from: None,
            base,
            layers: Layers::default(),
        }
    }

    fn declared(&self, declarator: &Declarator, base: Base, owner: Option<&Arc<str>>) -> Declared {
        let (piece, name) = (self.piece, declarator.name);
        let code = piece.code;
        let tag = code.token(name).tag.unwrap_or(Tag::Undecided);
        Declared {
            is_static: piece
                .siblings(declarator.written_type.clone())
                .any(|at| code.word(at) == "static"),
            layers: match base {
                Base::Written(_) if self.initialiser(declarator).is_some() => Layers::default(),
                // The parenthesis of `T name(a, b);` holds a constructor's arguments.
                _ if matches!(tag, Tag::Local | Tag::Variable)
                    && code.kind(name + 1) == TokenKind::OpenParen =>
                {
                    Layers::read(piece, declarator.extent.start..name + 1, name..name + 1)
                }
                _ => Layers::read(piece, declarator.extent.clone(), name..name + 1),
            },
            ..self.named(name, code.word(name), tag, base, owner)
        }
    }

    /// One declarator by itself.
    pub fn read(&mut self, declarator: &Declarator) -> Declared {
        let base = self.base(declarator, None);
        self.declared(declarator, base, None)
    }

    /// What follows the `=` of `auto name = …`, or the `:` of `for (auto name : …)`.
    fn initialiser(&self, declarator: &Declarator) -> Option<Range<usize>> {
        let (piece, assign) = (self.piece, declarator.extent.end);
        let is_deduced = || {
            matches!(
                Specifier::read(piece, declarator.written_type.clone()),
                Specifier::Deduced
            )
        };
        (matches!(
            piece.code.kind(assign),
            TokenKind::Assign | TokenKind::Colon
        ) && is_deduced())
        .then(|| {
            let end = piece
                .code
                .find(assign, &[TokenKind::Semicolon, TokenKind::Comma]);
            assign + 1..end.unwrap_or(assign + 1)
        })
    }

    fn base(&mut self, declarator: &Declarator, owner: Option<&Arc<str>>) -> Base {
        let (piece, tokens) = (self.piece, declarator.written_type.clone());
        let code = piece.code;
        match Specifier::read(piece, tokens.clone()) {
            // `using Name = T *;`
            _ if tokens.start > declarator.name => Base::Written(piece.text(tokens).into()),
            Specifier::Scalar => Base::Scalar,
            Specifier::Tag(name) => Base::Tag(code.word(name).into()),
            Specifier::Body {
                keyword,
                name,
                opener,
            } => {
                let holder = code.word(declarator.name);
                let path =
                    owner.map_or_else(|| holder.to_owned(), |owner| format!("{owner}.{holder}"));
                Base::Body(self.body(keyword, name, opener, &path))
            }
            Specifier::Deduced => self.initialiser(declarator).map_or(Base::Scalar, |value| {
                let each = if code.before(value.start) == TokenKind::Colon {
                    "*(@).begin()"
                } else {
                    "@"
                };
                Base::Written(format!("typeof({})", each.replace('@', piece.text(value))).into())
            }),
            Specifier::Words
                if piece
                    .siblings(tokens.clone())
                    .all(|at| !code.kind(at).is_opener() && code.kind(at) != TokenKind::Path) =>
            {
                let names = piece
                    .siblings(tokens)
                    .filter(|&at| code.kind(at) == TokenKind::Name);
                Base::Words(
                    names
                        .map(|at| code.word(at))
                        .collect::<Vec<_>>()
                        .join(" ")
                        .into(),
                )
            }
            Specifier::Words | Specifier::TypeOf(_) => Base::Written(piece.text(tokens).into()),
        }
    }

    /// `holder` names the record if it has no tag.
    pub fn body(
        &mut self,
        keyword: usize,
        name: Option<usize>,
        opener: usize,
        holder: &str,
    ) -> Arc<Record> {
        let code = self.piece.code;
        let record = self.record(opener, name.map_or(holder, |name| code.word(name)).into());
        if let Some(name) = name {
            let tag = Tag::of_keyword(code.word(keyword));
            let declared = self.named(name, code.word(name), tag, Base::Body(record.clone()), None);
            self.tagged.push(Arc::new(declared));
        }
        record
    }

    fn record(&mut self, opener: usize, name: Arc<str>) -> Arc<Record> {
        self.depth += 1;
        let all = if self.depth < DEEPEST_RECORD {
            self.within(opener, Some(&name))
        } else {
            Vec::new()
        };
        self.depth -= 1;
        let mut positions = Positions::after(self.piece.code, opener);
        let (mut members, mut by_name) = (Vec::new(), Vec::new());
        for (at, member) in all {
            match &member.base {
                Base::Body(inner) if member.name.is_empty() => {
                    by_name.extend_from_slice(&inner.by_name)
                }
                _ => by_name.push(member.clone()),
            }
            if member.tag == Tag::Member && !member.is_static {
                members.push((positions.of(at), member));
                positions.next += 1;
            }
        }
        by_name.compact_sort_by(|one, other| one.name.cmp(&other.name));
        // A macro may declare a member twice over, as the two sides of a union.
        by_name.dedup_by(|one, other| one.name == other.name && one.origin == other.origin);
        Arc::new(Record {
            name,
            bases: bases_of(self.piece.code, opener),
            members,
            by_name,
        })
    }
}

/// The `A` and the `B` of `class C : public A, b::B<T> {`, given its brace.
fn bases_of(code: &Code, opener: usize) -> Vec<Arc<str>> {
    let (mut bases, mut at) = (Vec::new(), opener);
    let mut is_last_of_item = true;
    while at > 1 && code.traits.has_classes {
        at -= 1;
        match code.kind(at) {
            TokenKind::Colon => return bases,
            TokenKind::CloseAngle => at = code.mate(at),
            TokenKind::Comma => is_last_of_item = true,
            TokenKind::Name if std::mem::take(&mut is_last_of_item) => {
                bases.push(code.word(at).into())
            }
            TokenKind::Name | TokenKind::Path | TokenKind::Storage => {}
            _ => break,
        }
    }
    Vec::new()
}
