//! What is kept to search an analysed file: twelve bytes for each name, its comments, its functions.
//!
//! An outline holds no text. Its methods take the text that it was made from.

use std::borrow::Cow;
use std::ops::Range;

use memchr::memmem;

use super::details::Details;
use super::name_index::NameIndex;
use super::scopes::{Scope, Scopes};
use super::spelling::{Links, Scratch};
use crate::model::{Alphabet, Label, Place};
use crate::syntax::tokens::{NonCode, Scanner, TokenKind, place_at};
use crate::syntax::usage::{Holder, Lead, Neighbours, neighbours};
use crate::syntax::{Language, Tag};

#[derive(Clone, Debug)]
pub struct Outline {
    pub(super) language: Language,
    pub(super) names: NameIndex,
    pub(super) details: Details,
    pub(super) non_code: Box<[NonCode]>,
    pub(super) scopes: Scopes,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    pub name: Range<usize>,
    pub tag: Tag,
    /// The bytes of a whole function, or of any other definition's name.
    pub extent: Range<usize>,
}

/// Where a name starts, and what its place in the code says of it.
#[derive(Clone, Copy, Debug)]
pub struct Standing {
    pub start: usize,
    pub kind: NameKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    Declared(Tag),
    /// It follows `.` or `->`.
    Member,
    /// It starts an argument that a macro may take as a member's name.
    MemberArgument,
    Other(Lead),
}

impl Outline {
    /// The language that it was read as. A `.h` file may turn out to be C++.
    pub fn language(&self) -> Language {
        self.language
    }

    /// `None` in prose.
    pub fn place_at(&self, offset: usize) -> Option<Place> {
        (self.language != Language::Text).then(|| place_at(&self.non_code, offset))
    }

    /// The name of the innermost function around an offset. Its head and a prototype count.
    pub fn scope_at(&self, offset: usize) -> Option<Range<usize>> {
        self.scopes.innermost_at(offset).map(Scope::name)
    }

    /// That name as a listing has it: after its class and a dot, if it is a method.
    #[inline]
    pub fn spelled_scope_at<'a>(&self, text: &'a str, offset: usize) -> Option<Cow<'a, str>> {
        let scope = self.scopes.innermost_at(offset)?;
        let mut name = Cow::from(&text[scope.title()]);
        // `operator ()` is `operator()`, but `operator bool` needs its blank.
        if let Some(symbol) = name
            .strip_prefix("operator ")
            .filter(|it| !it.contains(char::is_alphabetic))
        {
            name = format!("operator{}", symbol.replace(' ', "")).into();
        }
        Some(match scope.class() {
            Some(class) => [&text[class], ".", &name].concat().into(),
            None => name,
        })
    }

    /// The class of the method that an offset is in.
    #[inline]
    pub(in crate::syntax) fn class_at(&self, offset: usize) -> Option<Range<usize>> {
        self.scopes.class_at(offset)
    }

    /// What stands before the member at `start`, by offset.
    pub(in crate::syntax) fn holder_at(&self, text: &str, start: usize) -> Holder {
        match self
            .name_in(text, &(start..start + 1))
            .map(|name| self.details.holder(name))
        {
            Some(Holder::Name(holder)) => Holder::Name(self.names.starts()[holder] as usize),
            _ => Holder::Unknown,
        }
    }

    /// The bytes of each function or prototype and of its name, in order of their start.
    pub fn functions(&self) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
        self.scopes
            .all()
            .iter()
            .map(|scope| (scope.extent(), scope.name()))
    }

    /// The bytes of each comment and string, in order.
    pub fn comments_and_strings(&self) -> impl Iterator<Item = (Range<usize>, Place)> {
        self.non_code
            .iter()
            .map(|part| (part.start as usize..part.end as usize, part.place))
    }

    /// Every name outside comments and strings, in order, but no keyword.
    /// It is empty for languages without expressions, whose words are in no table.
    pub fn names<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let count = if self.language.has_expressions() {
            self.names.starts().len()
        } else {
            0
        };
        (0..count).map(|number| self.names.span(text, number))
    }

    /// Each place outside comments and strings where `name` stands as a whole word, in order.
    /// Only for a keyword, a number or a language without expressions is the text searched.
    pub fn occurrences_of(&self, text: &str, name: &str, each: &mut dyn FnMut(Range<usize>)) {
        let dialect = self.language.dialect();
        let is_indexed = dialect.traits.has_expressions
            && !name.starts_with(|first: char| first.is_ascii_digit())
            && dialect.keywords.kind(name.as_bytes()) == TokenKind::Name;
        if is_indexed {
            return self
                .names
                .occurrences_of(text, name, &mut |_, span| each(span));
        }
        // A name that spells out its `$` is matched with it, as a finder does.
        let alphabet = if name.contains('$') {
            Alphabet::Code
        } else {
            dialect.traits.alphabet()
        };
        for start in memmem::find_iter(text.as_bytes(), name) {
            let span = start..start + name.len();
            if alphabet.stands_alone(text, &span) && place_at(&self.non_code, start) == Place::Code
            {
                each(span);
            }
        }
    }

    /// Each name that has a number, in order. In a language without expressions, only a declared one has.
    pub fn numbered_names(&self, text: &str) -> impl Iterator<Item = Range<usize>> {
        (0..self.names.starts().len()).map(move |number| self.names.span(text, number))
    }

    /// Visits, in order, all that [`Self::occurrences_of`] gives for any name. Numbers are left out, as are
    /// names with a `$` where that is no letter.
    pub fn each_word(&self, text: &str, mut visit: impl FnMut(Range<usize>)) {
        let (dialect, mut starts) = (self.language.dialect(), self.names.starts());
        dialect.traits.alphabet().any_word(text, |span| {
            while starts
                .first()
                .is_some_and(|&start| (start as usize) < span.start)
            {
                starts = &starts[1..];
            }
            let word = text[span.clone()].as_bytes();
            let is_indexed =
                || dialect.traits.has_expressions && dialect.keywords.kind(word) == TokenKind::Name;
            let is_hit = match starts.first() {
                _ if word[0].is_ascii_digit() => false,
                Some(&start) if start as usize == span.start && dialect.traits.has_expressions => {
                    true
                }
                _ => !is_indexed() && place_at(&self.non_code, span.start) == Place::Code,
            };
            if is_hit {
                visit(span);
            }
            false
        });
    }

    /// The offset of each declaration of a name, in order, with what it declares.
    pub(in crate::syntax) fn declarations_of(&self, text: &str, name: &str) -> Vec<(usize, Tag)> {
        let mut found = Vec::new();
        self.names.occurrences_of(text, name, &mut |number, span| {
            let tag = self.details.tag(number).filter(|tag| tag.word().is_some());
            found.extend(tag.map(|tag| (span.start, tag)));
        });
        found
    }

    /// What the first name that `span` overlaps may be, as far as members go.
    #[inline]
    pub(in crate::syntax) fn standing(&self, text: &str, span: &Range<usize>) -> Option<Standing> {
        let name = self.name_in(text, span)?;
        let kind = match (self.details.tag(name), self.details.neighbours(name).lead) {
            (Some(tag), _) if tag.word().is_some() => NameKind::Declared(tag),
            (_, Lead::MemberAccess) => NameKind::Member,
            _ if self.details.is_member_argument(name) => NameKind::MemberArgument,
            (_, lead) => NameKind::Other(lead),
        };
        Some(Standing {
            start: self.names.starts()[name] as usize,
            kind,
        })
    }

    /// The bytes of the function around an offset, or else of the stretch between two functions.
    pub(in crate::syntax) fn region_at(&self, text: &str, offset: usize) -> Range<usize> {
        let region = self.scopes.region_at(offset);
        region.start..region.end.min(text.len())
    }

    /// In C, the bytes of the top-level record or initialiser around an offset, with the rest of its statement, if
    /// that can be parsed without the rest of its region.
    pub(in crate::syntax) fn statement_at(&self, offset: usize) -> Option<Range<usize>> {
        self.scopes
            .statement_at(offset)
            .filter(|_| self.language.keeps_names_apart())
    }

    /// Each name before a parenthesis that lies outside all functions.
    pub(in crate::syntax) fn calls_outside_functions(
        &self,
        text: &str,
    ) -> impl Iterator<Item = Range<usize>> {
        let starts = self.names.starts();
        let after = move |offset: usize| starts.partition_point(|&start| (start as usize) < offset);
        let outside = self
            .scopes
            .gaps()
            .flat_map(move |gap| after(gap.start)..after(gap.end));
        let calls = outside.filter(|&name| {
            self.details.tag(name).is_none() && self.details.neighbours(name).is_called
        });
        calls.map(move |name| self.names.span(text, name))
    }

    /// The comments and strings that start before `offset`, the last first.
    #[inline]
    pub(in crate::syntax) fn non_code_before(
        &self,
        offset: usize,
    ) -> impl Iterator<Item = Range<usize>> {
        let passed = self
            .non_code
            .partition_point(|part| (part.start as usize) < offset);
        self.non_code[..passed]
            .iter()
            .rev()
            .map(|part| part.start as usize..part.end as usize)
    }

    /// The number of the first name that overlaps `span`.
    #[inline]
    pub fn name_in(&self, text: &str, span: &Range<usize>) -> Option<usize> {
        let starts = self.names.starts();
        let next = starts.partition_point(|&start| start as usize <= span.start);
        let covers_start = |&number: &usize| {
            starts[number] as usize == span.start || self.names.span(text, number).end > span.start
        };
        next.checked_sub(1).filter(covers_start).or_else(|| {
            let starts_within = starts
                .get(next)
                .is_some_and(|&start| (start as usize) < span.end);
            (starts_within && place_at(&self.non_code, span.start) == Place::Code).then_some(next)
        })
    }

    /// What the name at `span` declares, if anything. See [`Tag::is_definition`].
    pub fn tag_at(&self, text: &str, span: Range<usize>) -> Option<Tag> {
        self.details
            .tag(self.name_in(text, &span)?)
            .filter(|tag| tag.word().is_some())
    }

    /// Whether the name at `span` stands where no value can, as a type does.
    pub fn is_mention(&self, text: &str, span: &Range<usize>) -> bool {
        self.name_in(text, span)
            .is_some_and(|name| self.details.tag(name) == Some(Tag::Mention))
    }

    /// What stands on either side of the word at `span`. Outside code, nothing does.
    pub fn neighbours_at(&self, text: &str, span: Range<usize>) -> Neighbours {
        match self.name_in(text, &span) {
            Some(name) => self.details.neighbours(name),
            None if self.place_at(span.start) == Some(Place::Code) => {
                neighbours_in_line(text, span)
            }
            None => Neighbours::default(),
        }
    }

    /// The label of the first name that `span` overlaps. Without one, only the place is set.
    #[inline]
    pub fn label<'a>(
        &self,
        text: &'a str,
        span: Range<usize>,
        scratch: &'a mut Scratch,
    ) -> Label<'a> {
        match self.name_in(text, &span) {
            Some(name) => scratch.label(
                &mut StoredLinks {
                    outline: self,
                    text,
                },
                name,
                self.details.label_parts(name),
            ),
            None => Label {
                place: self.place_at(span.start),
                ..Label::default()
            },
        }
    }

    /// Everything that the file defines, in order, macros, locals and arguments included.
    pub fn definitions<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Definition> + 'a {
        self.details.tags().enumerate().filter_map(|(number, tag)| {
            let tag = tag.filter(|tag| tag.is_definition())?;
            let name = self.names.span(text, number);
            let function = (tag == Tag::Function)
                .then(|| self.scopes.named_at(name.start))
                .flatten();
            let extent = function.map_or(name.clone(), Scope::extent);
            Some(Definition { name, tag, extent })
        })
    }

    pub fn heap_bytes(&self) -> usize {
        self.names.heap_bytes()
            + self.details.heap_bytes()
            + size_of_val(&*self.non_code)
            + self.scopes.heap_bytes()
    }
}

/// For a word that is in no table, as in assembly or a script, the text next to it is lexed as C.
fn neighbours_in_line(text: &str, span: Range<usize>) -> Neighbours {
    const NEAR_BYTES: usize = 32;
    let before = &text[text.ceil_char_boundary(span.start.saturating_sub(NEAR_BYTES))..span.start];
    let after = &text[span.end..text.floor_char_boundary(span.end + NEAR_BYTES)];
    let kinds = |text| Scanner::new(text, 0, Language::C.dialect()).map(|(kind, _)| kind);
    // A quote or a slash further back could make a literal of the token that matters.
    let before = before
        .rsplit(['\n', '"', '\'', '/'])
        .next()
        .unwrap_or_default();
    neighbours(
        kinds(before).last().unwrap_or(TokenKind::Edge),
        kinds(after).next().unwrap_or(TokenKind::Edge),
    )
}

struct StoredLinks<'a, 'text> {
    outline: &'a Outline,
    text: &'text str,
}

impl<'text> Links<'text> for StoredLinks<'_, 'text> {
    fn name(&self, at: usize) -> &'text str {
        &self.text[self.outline.names.span(self.text, at)]
    }

    fn next_member(&mut self, at: usize) -> Option<usize> {
        self.outline.details.next_member(at)
    }

    fn holder_of(&self, at: usize) -> Holder {
        self.outline.details.holder(at)
    }
}
