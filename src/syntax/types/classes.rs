//! Owners in Java, C#, Go, Rust, JavaScript and Python, from what one file writes down: `this`, `self`,
//! a receiver, a variable's type. Another file's classes are known only by name.

use std::rc::Rc;

use foldhash::HashMap;

use super::declared::Target;
use super::members::Member;
use super::own_file::OwnFile;
use crate::compact_sort::CompactSort;
use crate::model::{Access, Alphabet};
use crate::syntax::outline::{NameKind, Standing};
use crate::syntax::tokens::{Scanner, TokenKind};
use crate::syntax::usage::{Holder, Lead};
use crate::syntax::{Language, Scratch, Tag};

/// How many holders, or bases, are followed.
const FURTHEST: usize = 16;
/// How much of a head or an initialiser is read.
const MOST_TOKENS: usize = 64;

/// A class that declares a name, and the offset at which it first does.
type Declarer<'a> = (&'a str, usize);

pub struct Classes<'a> {
    own: OwnFile<'a>,
    language: Language,
    declarations: HashMap<&'a str, Rc<[(usize, Tag)]>>,
    declarers: HashMap<&'a str, Rc<[Declarer<'a>]>>,
}

fn is_receiver(word: &str) -> bool {
    matches!(word, "this" | "self" | "cls" | "Self")
}

impl<'a> Classes<'a> {
    pub fn new(own: OwnFile<'a>) -> Self {
        Self {
            own,
            language: own.outline.language(),
            declarations: HashMap::default(),
            declarers: HashMap::default(),
        }
    }

    fn word(&self, start: usize) -> &'a str {
        Alphabet::Code.name_from(self.own.text, start)
    }

    fn declarations(&mut self, name: &'a str) -> Rc<[(usize, Tag)]> {
        let own = self.own;
        self.declarations
            .entry(name)
            .or_insert_with(|| own.outline.declarations_of(own.text, name).into())
            .clone()
    }

    /// The classes of this file that have a member of this name. Assigning `self.name` gives one.
    fn declarers(&mut self, name: &'a str) -> Rc<[Declarer<'a>]> {
        if let Some(known) = self.declarers.get(name) {
            return known.clone();
        }
        let (own, mut all) = (self.own, Vec::new());
        for &(start, _) in self
            .declarations(name)
            .iter()
            .filter(|(_, tag)| !tag.is_local())
        {
            let owner = own
                .facts
                .declaration_at(own.text, start)
                .and_then(|it| it.owner);
            all.extend(owner.map(|owner| (&own.text[owner], start)));
        }
        if self.language.assigning_makes_members() {
            let mut scratch = Scratch::default();
            own.outline.occurrences_of(own.text, name, &mut |span| {
                let label = own.outline.label(own.text, span.clone(), &mut scratch);
                if label.access == Some(Access::Write)
                    && label.member == Some("")
                    && label.via.is_some_and(is_receiver)
                {
                    all.extend(
                        own.outline
                            .class_at(span.start)
                            .map(|class| (&own.text[class], span.start)),
                    );
                }
            });
        }
        all.compact_sort();
        all.dedup_by_key(|(class, _)| *class);
        self.declarers.entry(name).or_insert(all.into()).clone()
    }

    /// Each declaration of a member of this name.
    pub fn declared(&mut self, name: &'a str) -> Vec<Member> {
        self.declarers(name)
            .iter()
            .map(|&(class, start)| self.member(class, name, Some(start)))
            .collect()
    }

    fn member(&mut self, class: &'a str, name: &str, start: Option<usize>) -> Member {
        // What a class and its base both assign is one attribute.
        let bases = if self.language.assigning_makes_members() {
            self.bases(class)
        } else {
            None
        };
        Member {
            owner: class.into(),
            other_owners: bases.into_iter().flatten().map(Into::into).collect(),
            name: name.into(),
            target: start.map(|start| Target {
                file: self.own.number,
                line: self.own.line_at(start),
            }),
        }
    }

    /// What a class extends or implements. `None` if this file does not define it.
    fn bases(&mut self, class: &'a str) -> Option<Vec<&'a str>> {
        let is_type = |tag| matches!(tag, Tag::Class | Tag::Struct | Tag::Interface | Tag::Enum);
        let &(start, _) = self
            .declarations(class)
            .iter()
            .find(|(_, tag)| is_type(*tag))?;
        let (text, mut bases, mut angles) = (self.own.text, Vec::new(), 0);
        let mut previous = TokenKind::Edge;
        for (kind, span) in
            Scanner::new(text, start + class.len(), self.language.dialect()).take(MOST_TOKENS)
        {
            match kind {
                TokenKind::OpenBrace | TokenKind::Semicolon => break,
                TokenKind::Colon
                    if !self.language.dialect().traits.declares_like_c && angles == 0 =>
                {
                    break;
                }
                TokenKind::Less | TokenKind::OpenSquare => angles += 1,
                TokenKind::Greater | TokenKind::CloseSquare => angles -= 1,
                // The `a` of `a.Base`, and Python's `metaclass=`.
                TokenKind::Dot | TokenKind::Assign
                    if previous == TokenKind::Name && angles == 0 =>
                {
                    _ = bases.pop()
                }
                TokenKind::Name
                    if angles == 0
                        && previous != TokenKind::Assign
                        && &text[span.clone()] != "object" =>
                {
                    bases.push(&text[span]);
                }
                _ => {}
            }
            previous = kind;
        }
        Some(bases)
    }

    /// The class that gives `class` this member, with where it does if this file shows that.
    fn declarer(&mut self, class: &'a str, name: &'a str) -> Option<(&'a str, Option<usize>)> {
        let declarers = self.declarers(name);
        let mut line = vec![class];
        for next in 0..FURTHEST {
            let Some(&class) = line.get(next) else { break };
            if let Ok(found) = declarers.binary_search_by_key(&class, |&(class, _)| class) {
                return Some((class, Some(declarers[found].1)));
            }
            line.extend(self.bases(class).into_iter().flatten());
        }
        // A class with no base that is known has it from another file, as a method or a `partial` part.
        (line.len() == 1).then_some((class, None))
    }

    /// `None` if the name is no member, and empty if its owner is unknown.
    pub fn members(&mut self, Standing { start, kind }: Standing) -> Option<Vec<Member>> {
        let (own, name) = (self.own, self.word(start));
        let found = match kind {
            NameKind::Declared(tag) if tag.is_local() => return None,
            NameKind::Declared(tag) => match own
                .facts
                .declaration_at(own.text, start)
                .and_then(|it| it.owner)
            {
                Some(owner) => Some((&own.text[owner], Some(start))),
                None => return (tag == Tag::Member).then(Vec::new),
            },
            NameKind::Member => self
                .holder_class(start, FURTHEST)
                .and_then(|class| self.declarer(class, name)),
            _ if self.follows_path(start) => {
                let class = self.class_named(self.word_before(start - 2)?, start)?;
                self.declarer(class, name)
            }
            _ if self.is_key_of_literal(start) => self
                .class_of_literal(start)
                .and_then(|class| self.declarer(class, name)),
            NameKind::Other(Lead::Nothing) => Some(self.bare_member(start)?),
            NameKind::Other(_) | NameKind::MemberArgument => return None,
        };
        Some(
            found
                .map(|(class, at)| self.member(class, name, at))
                .into_iter()
                .collect(),
        )
    }

    fn follows_path(&self, start: usize) -> bool {
        self.own.text[..start].ends_with("::")
    }

    fn word_before(&self, end: usize) -> Option<&'a str> {
        Some(&self.own.text[Alphabet::Code.name_around(&self.own.text[..end], end)])
            .filter(|word| !word.is_empty())
    }

    /// The `a` of Go's and Rust's `T{a: 1}`.
    fn is_key_of_literal(&self, start: usize) -> bool {
        let (own, end) = (self.own, start + self.word(start).len());
        matches!(self.language, Language::Go | Language::Rust)
            && own.text[end..].starts_with(':')
            && own
                .outline
                .label(own.text, start..end, &mut Scratch::default())
                .access
                == Some(Access::Write)
    }

    fn class_of_literal(&mut self, key: usize) -> Option<&'a str> {
        let brace = self.own.enclosing_brace(key)?;
        let name = self.word_before(self.own.text[..brace].trim_ascii_end().len())?;
        let class = if name == "Self" {
            &self.own.text[self.own.outline.class_at(key)?]
        } else {
            name
        };
        // `[]T{a: 1}` and `map[K]T{a: 1}` are no structs.
        (!self.own.text[..brace]
            .trim_ascii_end()
            .strip_suffix(name)?
            .ends_with(']'))
        .then_some(class)
    }

    /// In Java and C#, a name that no local hides may be a member of the class around it.
    fn bare_member(&mut self, start: usize) -> Option<(&'a str, Option<usize>)> {
        let (own, name) = (self.own, self.word(start));
        if !self.language.dialect().traits.has_classes || self.is_local(start) {
            return None;
        }
        let mut class = &own.text[own.outline.class_at(start)?];
        for _ in 0..FURTHEST {
            if let Some(found @ (_, Some(_))) = self.declarer(class, name).filter(|_| name != class)
            {
                return Some(found);
            }
            let outer =
                |&(start, _): &(usize, Tag)| own.facts.declaration_at(own.text, start)?.owner;
            class = self
                .declarations(class)
                .iter()
                .filter_map(outer)
                .map(|it| &own.text[it])
                .find(|&it| it != class)?;
        }
        None
    }

    fn is_local(&mut self, start: usize) -> bool {
        let declarations = self.declarations(self.word(start));
        !self.own.locals(&declarations, start).is_empty()
    }

    /// Whether a bare name that this file does not explain may be a member that a class inherits.
    pub fn may_be_inherited(&mut self, start: usize) -> bool {
        self.language.dialect().traits.has_classes
            && self.own.outline.class_at(start).is_some()
            && !self.is_local(start)
    }

    /// The class of what stands straight before the member at `start`.
    fn holder_class(&mut self, start: usize, room: usize) -> Option<&'a str> {
        let own = self.own;
        let Holder::Name(holder) = own.outline.holder_at(own.text, start) else {
            return None;
        };
        let name = self.word(holder);
        // After `list[0].`, the type that is written is not the holder's.
        let is_straight = own.text[holder + name.len()..start]
            .bytes()
            .all(|it| it.is_ascii_whitespace() || b".?!#".contains(&it));
        if !is_straight || room == 0 {
            return None;
        }
        let is_member = own
            .outline
            .neighbours_at(own.text, holder..holder + name.len())
            .lead
            == Lead::MemberAccess;
        let declared = if is_member {
            let class = self.holder_class(holder, room - 1)?;
            self.declarer(class, name)?.1?
        } else if is_receiver(name) {
            return Some(&own.text[own.outline.class_at(start)?]);
        } else if let Some(&local) = own.locals(&self.declarations(name), holder).last() {
            local
        } else if let Some((_, Some(field))) = self
            .bare_member(holder)
            .filter(|_| self.bases(name).is_none())
        {
            field
        } else {
            return self.class_named(name, holder);
        };
        self.class_of_declaration(declared)
    }

    /// The `Config` of `Config.timeout`, or the class of a variable of the file's.
    fn class_named(&mut self, name: &'a str, at: usize) -> Option<&'a str> {
        if name == "Self" {
            return Some(&self.own.text[self.own.outline.class_at(at)?]);
        } else if self.bases(name).is_some() {
            return Some(name);
        }
        let is_variable = |tag| matches!(tag, Tag::Variable | Tag::Constant);
        match self
            .declarations(name)
            .iter()
            .find(|(_, tag)| is_variable(*tag))
        {
            Some(&(variable, _)) => self.class_of_declaration(variable),
            None => (self.follows_path(at) && name.starts_with(char::is_uppercase)).then_some(name),
        }
    }

    /// The class that a declaration writes down: `T x`, `x: &T`, `x := &T{`, `x = new T(`.
    fn class_of_declaration(&mut self, start: usize) -> Option<&'a str> {
        let (own, dialect) = (self.own, self.language.dialect());
        let written = own
            .facts
            .declaration_at(own.text, start)
            .and_then(|it| it.written_type);
        let written = written.filter(|it| !own.text[it.clone()].ends_with("var"));
        let end = start + self.word(start).len();
        let (from, to) = match &written {
            Some(written) => (written.start, written.end),
            None => {
                let rest = own.text[end..]
                    .trim_start_matches([' ', ':'])
                    .strip_prefix('=')?;
                (own.text.len() - rest.len(), own.text.len())
            }
        };
        let (mut class, mut is_new, mut previous) = (None, false, TokenKind::Edge);
        for (kind, span) in Scanner::new(&own.text[..to], from, dialect).take(MOST_TOKENS) {
            let word = &own.text[span];
            match kind {
                // An annotation, or a lifetime.
                TokenKind::Name if matches!(previous, TokenKind::At | TokenKind::Operator) => {}
                TokenKind::Name
                    if written.is_some() || class.is_none() || previous != TokenKind::Name =>
                {
                    class = Some(word)
                }
                // Python's `x: "T"`
                TokenKind::String if written.is_some() => {
                    class = Some(word.trim_matches(['"', '\'']))
                }
                TokenKind::Keyword => is_new |= word == "new",
                TokenKind::Storage
                | TokenKind::Qualifier
                | TokenKind::At
                | TokenKind::Dot
                | TokenKind::Path => {}
                TokenKind::Ampersand
                | TokenKind::Star
                | TokenKind::Question
                | TokenKind::Comment => {}
                TokenKind::Operator if word == "'" => {}
                // Another file's generic type may hand its members on to what it holds, as `Box<T>` does.
                TokenKind::Less => {
                    return class.filter(|&class| {
                        (written.is_some() || is_new) && self.bases(class).is_some()
                    });
                }
                TokenKind::OpenBrace => return class.filter(|_| written.is_none()),
                TokenKind::OpenParen => {
                    return class.filter(|&class| {
                        written.is_none() && (is_new || self.bases(class).is_some())
                    });
                }
                _ => return None,
            }
            previous = kind;
        }
        // A lone capital is a type's parameter.
        let class = class.filter(|class| {
            written.is_some() && class.len() > 1 && Alphabet::Code.holds_all(class)
        })?;
        if class == "Self" {
            Some(&own.text[own.outline.class_at(start)?])
        } else {
            Some(class)
        }
    }
}
