//! Works out the type of an expression.

use std::ops::Range;
use std::sync::Arc;

use super::declared::{Base, Declared, Reader, Record};
use super::lookup::{Lookup, Meaning, Meanings};
use super::macros::Macro;
use super::piece::{Around, Piece, Splice, Stretch, parse};
use super::standard;
use super::type_set::{
    Core, Type, Types, addressed, called, dereferenced, of_core, of_tag, unite, with_layers,
};
use super::written::{Layers, Specifier};
use crate::syntax::Tag;
use crate::syntax::tokens::{Buffers, Code, Group, TokenKind};

/// How many typedefs, macros and brackets deep an answer is sought.
const DEEPEST: u32 = 96;
/// The work allowed for one answer, in tokens. Macros with many definitions multiply it.
const FUEL: usize = 400_000;

pub struct Evaluator<'a> {
    pub lookup: Lookup<'a>,
    /// Where in the file the question was asked, which says whose local records are in view.
    offset: Option<usize>,
    fuel: usize,
    depth: u32,
    spare_buffers: Vec<Buffers>,
}

impl<'a> Evaluator<'a> {
    pub fn new(lookup: Lookup<'a>) -> Self {
        Self {
            lookup,
            offset: None,
            fuel: 0,
            depth: 0,
            spare_buffers: Vec::new(),
        }
    }

    /// Answers one question. `None` if that took too much work, since a part of the answer could mislead.
    pub fn ask<T>(
        &mut self,
        offset: Option<usize>,
        question: impl FnOnce(&mut Self) -> T,
    ) -> Option<T> {
        self.offset = offset;
        self.fuel = FUEL;
        let answer = question(self);
        (self.fuel > 0).then_some(answer)
    }

    /// Goes one step deeper at a cost, if there is room.
    pub fn deeper<T: Default>(&mut self, cost: usize, step: impl FnOnce(&mut Self) -> T) -> T {
        self.fuel = if self.depth < DEEPEST {
            self.fuel.saturating_sub(cost + 1)
        } else {
            0
        };
        if self.fuel == 0 {
            return T::default();
        }
        self.depth += 1;
        let result = step(self);
        self.depth -= 1;
        result
    }

    /// Parses a text, and looks into it.
    pub fn within<T: Default>(
        &mut self,
        text: &str,
        stretches: &[Stretch],
        around: Around,
        look: &mut dyn FnMut(&mut Self, &Piece) -> T,
    ) -> T {
        self.deeper(text.len() / 4, |this| {
            let mut buffers = this.spare_buffers.pop().unwrap_or_default();
            let code = &parse(&mut buffers, text, this.lookup.language, Group::Block);
            let result = look(
                this,
                &Piece {
                    code,
                    stretches,
                    around,
                },
            );
            this.spare_buffers.push(buffers);
            result
        })
    }

    /// Looks into what the macro at `name` expands to under each of its distinct `definitions`. The call of
    /// an alias, as in `#define new old` and `new(a)`, comes along. Gives the token after what was expanded.
    pub fn expansions(
        &mut self,
        piece: &Piece,
        name: usize,
        definitions: &[Arc<Macro>],
        look: &mut dyn FnMut(&mut Self, &Piece),
    ) -> Option<usize> {
        let code = piece.code;
        let end = if code.kind(name + 1) == TokenKind::OpenParen {
            code.skip(name + 1)
        } else {
            name + 1
        };
        let mut is_used = false;
        for (index, definition) in definitions.iter().enumerate() {
            if let Some(own_end) = piece.end_of_use(name, definition)
                && !definitions[..index]
                    .iter()
                    .any(|earlier| earlier.body == definition.body)
                && self.fuel > 0
            {
                let mut splice = Splice::default();
                splice.expand(piece, name, definition);
                splice.copy(piece, piece.bytes(own_end..end));
                self.within(
                    &splice.text,
                    &splice.stretches,
                    Around::Inside(piece, name),
                    look,
                );
                is_used = true;
            }
        }
        is_used.then_some(end)
    }

    /// `around` is where the names in its type are to be looked up.
    pub fn type_of(&mut self, declared: &Declared, around: Around) -> Types {
        let base = match &declared.base {
            Base::Scalar => Types::new(),
            Base::Tag(tag) => of_tag(tag.clone()),
            Base::Body(record) => of_core(Core::Body(record.clone())),
            Base::Words(words) => self.deeper(0, |this| {
                let each = words.split(' ').map(|word| this.type_named(word, around));
                each.into_iter()
                    .find(|types| !types.is_empty())
                    .unwrap_or_default()
            }),
            Base::Written(text) => self.written_type(text, around),
        };
        with_layers(base, |inner| Some(declared.layers.around(inner)))
    }

    fn written_type(&mut self, text: &str, around: Around) -> Types {
        self.within(text, &Stretch::spelled_at(0), around, &mut |this, piece| {
            this.type_name(piece, piece.tokens())
        })
    }

    /// The types of those `meanings` that are typedefs, or else of those that are not.
    fn types_of(&mut self, meanings: &Meanings, wants_typedefs: bool) -> Types {
        let mut types = Types::new();
        for meaning in &meanings.declarations {
            let declared = self.lookup.declared(meaning);
            if let Some(declared) = declared.filter(|it| (it.tag == Tag::Typedef) == wants_typedefs)
            {
                let around = meanings.within.unwrap_or(match *meaning {
                    // In C, nothing within a function bears on the type of its result.
                    Meaning::Own(offset) if self.lookup.names_plain_function(offset) => {
                        Around::Nowhere
                    }
                    // The `p` of `typeof(p) p` is an outer one.
                    Meaning::Own(offset) => Around::At(offset.saturating_sub(1)),
                    Meaning::Parsed(_) => declared
                        .owner
                        .as_deref()
                        .map_or(Around::Nowhere, Around::Class),
                });
                unite(&mut types, self.type_of(&declared, around));
            }
        }
        types
    }

    /// A typedef, a macro that stands for a type, or a class.
    pub fn type_named(&mut self, word: &str, around: Around) -> Types {
        let meanings = self.lookup.meanings_around(around, word);
        let mut types = self.types_of(&meanings, true);
        for definition in meanings.macros.iter().filter(|it| it.parameters.is_none()) {
            let body = definition.body_alone();
            if types.is_empty()
                && !body
                    .split(|it: char| it != '_' && !it.is_alphanumeric())
                    .any(|it| it == word)
            {
                unite(&mut types, self.written_type(&body, around));
            }
        }
        if types.is_empty()
            && self.lookup.has_classes()
            && !self.lookup.records(self.offset, word).is_empty()
        {
            return of_tag(word.into());
        }
        types
    }

    /// A type with no declared name in it, as a cast has.
    pub fn type_name(&mut self, piece: &Piece, tokens: Range<usize>) -> Types {
        let code = piece.code;
        let base = self.deeper(0, |this| match Specifier::read(piece, tokens.clone()) {
            Specifier::Scalar | Specifier::Deduced => Types::new(),
            Specifier::Tag(name) => of_tag(code.word(name).into()),
            Specifier::Body {
                keyword,
                name,
                opener,
            } => {
                let mut reader = Reader::new(piece, this.lookup.library.file, &|_| 0);
                let record = reader.body(keyword, name, opener, "");
                name.map(|_| of_core(Core::Body(record)))
                    .unwrap_or_default()
            }
            Specifier::TypeOf(inside) => this.type_or_expression(piece, inside),
            Specifier::Words => {
                let names = piece
                    .siblings(tokens.clone())
                    .filter(|&at| code.kind(at) == TokenKind::Name);
                // In `a::T` only the last name is the type.
                let qualifies = |at: usize| {
                    let next = if code.kind(at + 1) == TokenKind::OpenAngle {
                        code.skip(at + 1)
                    } else {
                        at + 1
                    };
                    code.kind(next) == TokenKind::Path
                };
                let mut each = names
                    .filter(|&at| !qualifies(at))
                    .map(|at| this.type_word(piece, at));
                each.find(|types| !types.is_empty()).unwrap_or_default()
            }
        });
        let layers = Layers::read_abstract(piece, tokens);
        with_layers(base, |inner| Some(layers.around(inner)))
    }

    fn type_word(&mut self, piece: &Piece, at: usize) -> Types {
        let (code, mut types) = (piece.code, Types::new());
        if code.kind(at + 1) == TokenKind::OpenParen && code.kind(at + 2) != TokenKind::Star {
            let definitions = self.lookup.macros(code.word(at));
            let look = &mut |this: &mut Self, inner: &Piece| {
                unite(&mut types, this.type_name(inner, inner.tokens()))
            };
            if self.expansions(piece, at, &definitions, look).is_some() {
                return types;
            }
        }
        if code.before(at) == TokenKind::Path {
            if code.before(at - 1) == TokenKind::CloseAngle && code.word(at).ends_with("iterator") {
                let containers =
                    self.deeper(0, |this| this.type_word(piece, code.mate(at - 2) - 1));
                return containers.iter().flat_map(standard::iterator_of).collect();
            }
            let mut members = self.members_after_path(piece, at);
            members.retain(|member| member.tag == Tag::Typedef);
            types = self.types_of_members(&members);
        }
        // The standard library's classes are not the tree's, whatever their names.
        let is_standard = code.before(at) == TokenKind::Path && code.word(at - 2) == "std";
        if types.is_empty() && !is_standard {
            types = self.type_named(code.word(at), Around::Inside(piece, at));
        }
        if code.kind(at + 1) == TokenKind::OpenAngle
            && types.iter().all(|one| one.element.is_none())
        {
            let template = if is_standard {
                format!("std::{}", code.word(at))
            } else {
                code.word(at).to_owned()
            };
            let held = piece
                .items(at + 1)
                .nth(standard::held_argument(&template))
                .unwrap_or_default();
            let held = self.type_name(piece, held);
            let whole = standard::holding(&template, held);
            match (types.is_empty(), whole.first()) {
                (false, Some(whole)) => types
                    .iter_mut()
                    .for_each(|one| one.element.clone_from(&whole.element)),
                _ => types = whole,
            }
        }
        types
    }

    /// The type that `tokens` name, if they are no expression.
    fn as_type(&mut self, piece: &Piece, tokens: Range<usize>) -> Option<Types> {
        use TokenKind::*;
        let code = piece.code;
        let mut kinds = piece.siblings(tokens.clone()).map(|at| code.kind(at));
        if code.kind(tokens.start).starts_type() || code.before(tokens.end) == Star {
            return Some(self.type_name(piece, tokens));
        }
        let may_be = code.kind(tokens.start) == Name
            && kinds.all(|kind| kind == Name || kind == Star || kind.starts_type());
        may_be
            .then(|| self.type_name(piece, tokens))
            .filter(|types| !types.is_empty())
    }

    fn type_or_expression(&mut self, piece: &Piece, tokens: Range<usize>) -> Types {
        self.as_type(piece, tokens.clone())
            .unwrap_or_else(|| self.expression(piece, tokens))
    }

    pub fn expression(&mut self, piece: &Piece, tokens: Range<usize>) -> Types {
        self.deeper(tokens.len() / 8, |this| this.operators(piece, tokens))
    }

    /// Takes the loosest operators first. Of those between operands, only `+` and `-` leave a pointer.
    fn operators(&mut self, piece: &Piece, tokens: Range<usize>) -> Types {
        let code = piece.code;
        let tokens = piece.items_of(tokens).last().unwrap_or_default();
        let is_loose = |&at: &usize| {
            matches!(
                code.kind(at),
                TokenKind::Assign | TokenKind::Update | TokenKind::Question
            )
        };
        match piece.siblings(tokens.clone()).find(is_loose) {
            Some(question) if code.kind(question) == TokenKind::Question => {
                let mut open = 0;
                let colon = piece.siblings(question..tokens.end).find(|&at| {
                    open += i32::from(code.kind(at) == TokenKind::Question)
                        - i32::from(code.kind(at) == TokenKind::Colon);
                    open == 0
                });
                let Some(colon) = colon else {
                    return Types::new();
                };
                // `a ?: b`
                let first = if colon == question + 1 {
                    tokens.start..question
                } else {
                    question + 1..colon
                };
                let types = self.expression(piece, first);
                if types.is_empty() {
                    self.expression(piece, colon + 1..tokens.end)
                } else {
                    types
                }
            }
            Some(assign) => self.unary(piece, tokens.start..assign),
            None => {
                let mut types = self.unary(piece, tokens.clone());
                for at in piece
                    .siblings(tokens.clone())
                    .filter(|&at| code.kind(at) == TokenKind::Operator)
                {
                    match (code.word(at), types.is_empty()) {
                        ("+", true) => types = self.unary(piece, at + 1..tokens.end),
                        ("-", false) if !self.unary(piece, at + 1..tokens.end).is_empty() => {
                            types.clear()
                        }
                        _ => {}
                    }
                }
                types
            }
        }
    }

    /// The operand that `tokens` start with. What follows it is ignored.
    pub fn unary(&mut self, piece: &Piece, tokens: Range<usize>) -> Types {
        use TokenKind::*;
        let (code, at) = (piece.code, tokens.start);
        let mut operand = || self.deeper(0, |this| this.unary(piece, at + 1..tokens.end));
        let (types, next) = match code.kind(at) {
            _ if tokens.is_empty() => return Types::new(),
            Star => return dereferenced(operand()),
            Ampersand => return addressed(operand()),
            // `++p` and `__extension__ p`
            Increment | Then => return operand(),
            Name | Path if self.lookup.has_classes() => self.qualified_name(piece, at),
            Name => self.name(piece, at),
            // `static_cast<T>(x)`
            Keyword if code.kind(at + 1) == OpenAngle => (
                self.type_name(piece, at + 2..code.mate(at + 1)),
                code.skip(code.skip(at + 1)),
            ),
            Keyword if code.word(at) == "new" => {
                let end = piece
                    .siblings(at + 2..tokens.end)
                    .find(|&it| matches!(code.kind(it), OpenParen | OpenBrace | OpenSquare));
                return addressed(self.type_name(piece, at + 1..end.unwrap_or(tokens.end)));
            }
            Keyword if code.word(at) == "_Generic" => {
                (self.any_of(piece, at + 1), code.skip(at + 1))
            }
            OpenParen if code.kind(at + 1) == OpenBrace => {
                (self.last_statement(piece, at + 1), code.skip(at))
            }
            OpenParen => {
                let (inside, after) = (at + 1..code.mate(at), code.skip(at));
                let cast = match code.kind(after) {
                    _ if after >= tokens.end => None,
                    Name | Number | String | Value | OpenBrace | Tilde | Not | Sizeof | Then
                    | Keyword => Some(self.type_name(piece, inside.clone())),
                    OpenParen | Star | Ampersand | Increment | Operator => {
                        self.as_type(piece, inside.clone())
                    }
                    _ => None,
                };
                match cast {
                    Some(types) if code.kind(after) == OpenBrace => (types, code.skip(after)),
                    Some(types) => return types,
                    None => (self.expression(piece, inside), after),
                }
            }
            _ => return Types::new(),
        };
        self.postfix(piece, types, next..tokens.end)
    }

    /// `this`, `a::b`, `f<T>` or `T(…)` in C++. Gives the token after it.
    fn qualified_name(&mut self, piece: &Piece, first: usize) -> (Types, usize) {
        let (code, last) = (piece.code, last_of_path(piece.code, first));
        let (word, has_arguments) = (code.word(last), code.kind(last + 1) == TokenKind::OpenAngle);
        let end = if has_arguments {
            code.skip(last + 1)
        } else {
            last + 1
        };
        if word == "this" {
            let class = self.offset.and_then(|offset| self.lookup.class_at(offset));
            return (
                addressed(class.map(|class| of_tag(class.into())).unwrap_or_default()),
                end,
            );
        } else if word == "move" && last > first {
            return (
                self.expression(piece, end + 1..code.mate(end)),
                code.skip(end),
            );
        }
        let argument = |this: &mut Self| this.type_name(piece, last + 2..end - 1);
        if let Some(made) = has_arguments
            .then(|| standard::made_by(word, argument(self)))
            .flatten()
        {
            return (made, code.skip(end));
        }
        let members = self.members_after_path(piece, last);
        let (types, next) = if members.is_empty() {
            self.name(piece, last)
        } else {
            (self.types_of_members(&members), end)
        };
        // A constructor has no type, and makes its class.
        if types.is_empty() && matches!(code.kind(end), TokenKind::OpenParen | TokenKind::OpenBrace)
        {
            return (self.type_name(piece, first..end), code.skip(end));
        }
        (types, next.max(end))
    }

    /// The `b` of `A::b`, if `A` is a class.
    pub fn members_after_path(&mut self, piece: &Piece, name: usize) -> Vec<Arc<Declared>> {
        let code = piece.code;
        if code.before(name) != TokenKind::Path {
            return Vec::new();
        }
        let class = if code.before(name - 1) == TokenKind::CloseAngle {
            code.mate(name - 2) - 1
        } else {
            name - 2
        };
        let types = self.deeper(0, |this| this.type_word(piece, class));
        let mut members = self.members(&types, code.word(name));
        members.retain(|member| member.target.is_some());
        members
    }

    /// A name, with its call if it is a macro. Gives the token after them.
    fn name(&mut self, piece: &Piece, at: usize) -> (Types, usize) {
        let (code, word) = (piece.code, piece.code.word(at));
        let is_called = code.kind(at + 1) == TokenKind::OpenParen;
        match word {
            "__builtin_choose_expr" if is_called => {
                return (self.any_of(piece, at + 1), code.skip(at + 1));
            }
            "va_arg" | "__builtin_va_arg" if is_called => {
                let written = piece.items(at + 1).last().unwrap_or_default();
                return (self.type_name(piece, written), code.skip(at + 1));
            }
            _ => {}
        }
        let meanings = self.lookup.meanings_in(piece, at, word);
        let mut expanded = Types::new();
        let end = self.expansions(piece, at, &meanings.macros, &mut |this, inner| {
            unite(&mut expanded, this.expression(inner, inner.tokens()));
        });
        let declared = self.types_of(&meanings, false);
        let Some(end) = end else {
            return (declared, at + 1);
        };
        unite(
            &mut expanded,
            if is_called {
                called(declared)
            } else {
                declared
            },
        );
        (expanded, end)
    }

    /// The types of all arguments but the first, less the `T:` that each of `_Generic`'s has.
    fn any_of(&mut self, piece: &Piece, opener: usize) -> Types {
        let code = piece.code;
        let mut types = Types::new();
        for mut item in piece.items(opener).skip(1) {
            if code.before(opener) == TokenKind::Keyword {
                item.start = code
                    .find(item.start, &[TokenKind::Colon])
                    .map_or(item.end, |colon| colon + 1);
            }
            unite(&mut types, self.expression(piece, item));
        }
        types
    }

    /// The value of `({ …; last; })`.
    fn last_statement(&mut self, piece: &Piece, opener: usize) -> Types {
        let code = piece.code;
        let mut last = 0..0;
        let mut start = opener + 1;
        for at in code.siblings(opener + 1) {
            match code.kind(at) {
                TokenKind::Semicolon if at > start => {
                    last = std::mem::replace(&mut start, at + 1)..at
                }
                TokenKind::Semicolon => start = at + 1,
                TokenKind::OpenBrace if code.group(at) == Group::Block => start = code.skip(at),
                TokenKind::Colon if code.group(at) == Group::Claimed => start = at + 1,
                _ => {}
            }
        }
        self.expression(piece, last)
    }

    /// Applies the subscripts, calls and members that `tokens` start with.
    pub fn postfix(&mut self, piece: &Piece, mut types: Types, tokens: Range<usize>) -> Types {
        let (code, mut at) = (piece.code, tokens.start);
        while at < tokens.end && !types.is_empty() {
            types = match code.kind(at) {
                TokenKind::OpenSquare => dereferenced(types),
                TokenKind::OpenParen => called(types),
                TokenKind::Increment | TokenKind::OpenAngle => types,
                TokenKind::Dot | TokenKind::Arrow => {
                    at += 1;
                    let holder = self.holder_of(piece, types, at);
                    let members = self.members(&holder, code.word(at));
                    let mut types = self.types_of_members(&members);
                    if types.is_empty() && holder.iter().any(|one| one.element.is_some()) {
                        types = holder
                            .iter()
                            .flat_map(|one| standard::result_of(one, code.word(at)))
                            .collect();
                        at += usize::from(code.kind(at + 1) == TokenKind::OpenParen);
                    }
                    types
                }
                _ => break,
            };
            at = code.skip(at);
        }
        types
    }

    pub fn types_of_members(&mut self, members: &[Arc<Declared>]) -> Types {
        let mut types = Types::new();
        for member in members {
            let around = member
                .owner
                .as_deref()
                .filter(|_| self.lookup.has_classes())
                .map_or(Around::Nowhere, Around::Class);
            unite(&mut types, self.type_of(member, around));
        }
        types
    }

    /// The member whose name is token `at`, of a holder that has these types.
    pub fn members_at(&mut self, piece: &Piece, holder: Types, at: usize) -> Vec<Arc<Declared>> {
        let holder = self.holder_of(piece, holder, at);
        self.members(&holder, piece.code.word(at))
    }

    /// What the `.` or `->` before token `at` looks into. In C only the record matters.
    fn holder_of(&self, piece: &Piece, mut types: Types, at: usize) -> Types {
        if self.lookup.has_classes() && piece.code.before(at) == TokenKind::Arrow {
            types = dereferenced(types);
        }
        types.retain(|one| one.layers.top().is_none() || !self.lookup.has_classes());
        types
    }

    pub fn bodies(&mut self, of: &Type) -> Vec<Arc<Record>> {
        match &of.core {
            Core::Tag(tag) => {
                let mut bodies = self.lookup.bodies(self.offset, tag);
                // `#define old_tag new_tag`
                if bodies.is_empty() {
                    for alias in self.lookup.macros(tag).iter().filter(|it| it.is_one_name()) {
                        bodies.extend(self.lookup.bodies(self.offset, &alias.body_alone()));
                    }
                }
                bodies
            }
            Core::Body(record) => vec![record.clone()],
        }
    }

    /// Each declaration that a member's name may mean.
    pub fn members(&mut self, holder: &[Type], name: &str) -> Vec<Arc<Declared>> {
        let mut found = Vec::new();
        let mut undefined = Vec::new();
        for one in holder {
            let bodies = self.bodies(one);
            found.extend(self.lookup.members(&bodies, name));
            match &one.core {
                // The tag says who owns the member, even if the tree lacks the header.
                Core::Tag(tag)
                    if bodies.is_empty()
                        && one.element.is_none()
                        && self.lookup.macros(tag).is_empty() =>
                {
                    undefined.push(tag.clone())
                }
                _ => {}
            }
        }
        if found.is_empty() && !holder.is_empty() {
            found = self.deeper(0, |this| this.members_by_alias(holder, name));
        }
        if found.is_empty() {
            found.extend(
                undefined
                    .into_iter()
                    .map(|owner| Arc::new(Declared::member_of_undefined(name, owner))),
            );
        }
        found
    }

    /// `#define state common.raw_state` makes `p->state` mean that.
    fn members_by_alias(&mut self, holder: &[Type], name: &str) -> Vec<Arc<Declared>> {
        let mut found = Vec::new();
        for definition in self
            .lookup
            .macros(name)
            .iter()
            .filter(|it| it.parameters.is_none())
        {
            self.within(
                &definition.body_alone(),
                &Stretch::spelled_at(0),
                Around::Nowhere,
                &mut |this, piece| {
                    let code = piece.code;
                    let last = piece
                        .siblings(piece.tokens())
                        .filter(|&at| code.kind(at) == TokenKind::Name)
                        .last();
                    let Some(last) =
                        last.filter(|_| code.kind(1) == TokenKind::Name && code.word(1) != name)
                    else {
                        return;
                    };
                    let first = this.members(holder, code.word(1));
                    let mut members = first.clone();
                    if last > 1 {
                        let types = this.types_of_members(&first);
                        let types = this.postfix(piece, types, 2..last - 1);
                        members = this.members(&types, code.word(last));
                    }
                    let subscripts = piece.siblings(last + 1..piece.tokens().end).count();
                    // The record of a later step may be one that the tree lacks.
                    for member in if members.is_empty() { &first } else { &members } {
                        found.push(Arc::new(Declared {
                            reached_from: first[0].reached_from.clone().or(first[0].owner.clone()),
                            base: if members.is_empty() {
                                Base::Scalar
                            } else {
                                member.base.clone()
                            },
                            layers: (0..subscripts)
                                .fold(member.layers, |layers, _| layers.without_top()),
                            ..Declared::clone(member)
                        }));
                    }
                },
            );
        }
        found
    }
}

/// The `c` of `a::b<T>::c`.
fn last_of_path(code: &Code, first: usize) -> usize {
    let next = |&name: &usize| {
        let after = if code.kind(name + 1) == TokenKind::OpenAngle {
            code.skip(name + 1)
        } else {
            name + 1
        };
        (code.kind(after) == TokenKind::Path && code.kind(after + 1) == TokenKind::Name)
            .then_some(after + 1)
    };
    let first = first + usize::from(code.kind(first) == TokenKind::Path);
    std::iter::successors(Some(first), next)
        .last()
        .unwrap_or(first)
}
