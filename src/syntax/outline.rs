//! What is kept of an analysed file: twelve bytes for each name, its comments, its functions.
//!
//! An outline holds no text. Its methods take the text that it was made from.

use std::ops::{Range, RangeInclusive};

use memchr::memmem;

use super::code::{Aside, place_at};
use super::keywords::Keywords;
use super::links::{Facts, Holder, Links, Scratch};
use super::token::Kind;
use super::{Language, Tag};
use crate::model::{Access, Alphabet, Label, Place};

/// One name's label. Other names are given by their distance in names, with 0 for none.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Detail {
    pub access: Option<Access>,
    pub tag: Option<Tag>,
    pub member: u8,
    pub holder: u8,
    pub callee: u8,
    pub argument: u8,
}

impl Detail {
    /// The link is too long for a byte, and is in [`Outline::far`].
    pub const FAR: u8 = u8::MAX;
    /// Added to `holder` when it is called.
    pub const CALLED: u8 = 0x80;
    pub const UNKNOWN_HOLDER: u8 = Self::CALLED;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Link {
    Member,
    Callee,
    Through,
}

#[derive(Clone, Debug)]
pub(super) struct Scope {
    pub extent: Range<u32>,
    pub name: Range<u32>,
}

#[derive(Clone, Debug)]
pub struct Outline {
    pub(super) language: Language,
    pub(super) starts: Box<[u32]>,
    pub(super) hashes: Box<[u16]>,
    pub(super) sieve: Sieve,
    pub(super) details: Box<[Detail]>,
    /// Rare links, sorted: from which name, of what kind, to which name.
    pub(super) far: Box<[(u32, Link, u32)]>,
    pub(super) asides: Box<[Aside]>,
    pub(super) scopes: Box<[Scope]>,
    /// From each offset on, which of `scopes` is innermost. An index past their end means none.
    pub(super) scope_changes: Box<[(u32, u32)]>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    pub name: Range<usize>,
    pub tag: Tag,
    /// The bytes of a whole function, or of any other definition's name.
    pub extent: Range<usize>,
}

impl Definition {
    /// The lines of `extent`, from 1. This counts from the start of `text`.
    pub fn lines(&self, text: &str) -> RangeInclusive<u32> {
        let breaks =
            |span: Range<usize>| memchr::memchr_iter(b'\n', &text.as_bytes()[span]).count() as u32;
        let first = 1 + breaks(0..self.extent.start);
        first..=first + breaks(self.extent.clone())
    }
}

#[inline]
pub(super) fn name_hash(name: &[u8]) -> u16 {
    xxhash_rust::xxh3::xxh3_64(name) as u16
}

/// Tells at a glance that most names are not in a file: a bit for each hash, folded to about as many
/// bits as the file has occurrences.
#[derive(Clone, Debug)]
pub(super) struct Sieve(Box<[u8]>);

impl Sieve {
    pub fn of(hashes: &[u16]) -> Self {
        let mut sieve = Self(vec![0; (hashes.len() / 4).next_power_of_two().min(1 << 13)].into());
        for &hash in hashes {
            let (byte, bit) = sieve.place(hash);
            sieve.0[byte] |= bit;
        }
        sieve
    }

    fn place(&self, hash: u16) -> (usize, u8) {
        (usize::from(hash >> 3) & (self.0.len() - 1), 1 << (hash & 7))
    }

    fn may_hold(&self, hash: u16) -> bool {
        let (byte, bit) = self.place(hash);
        self.0[byte] & bit != 0
    }
}

fn widen(span: &Range<u32>) -> Range<usize> {
    span.start as usize..span.end as usize
}

impl Outline {
    /// The language that it was read as. A `.h` file may turn out to be C++.
    pub fn language(&self) -> Language {
        self.language
    }

    /// `None` in prose.
    pub fn place_at(&self, offset: usize) -> Option<Place> {
        (self.language != Language::Text).then(|| place_at(&self.asides, offset))
    }

    /// The name of the innermost function around an offset. Its head and a prototype count.
    pub fn scope_at(&self, offset: usize) -> Option<Range<usize>> {
        self.function_at(offset).map(|scope| widen(&scope.name))
    }

    /// The bytes of each function or prototype and of its name, in order of their start.
    pub fn functions(&self) -> impl Iterator<Item = (Range<usize>, Range<usize>)> {
        (self.scopes.iter()).map(|scope| (widen(&scope.extent), widen(&scope.name)))
    }

    /// The bytes of each comment and string, in order.
    pub fn comments_and_strings(&self) -> impl Iterator<Item = (Range<usize>, Place)> {
        (self.asides.iter()).map(|aside| (widen(&(aside.start..aside.end)), aside.place))
    }

    fn function_at(&self, offset: usize) -> Option<&Scope> {
        let passed = self
            .scope_changes
            .partition_point(|&(from, _)| from as usize <= offset);
        self.scopes
            .get(self.scope_changes[passed.checked_sub(1)?].1 as usize)
    }

    /// Every name outside comments and strings, in order, but no keyword.
    /// It is empty for languages without expressions, whose words are in no table.
    pub fn names<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let count = if self.language.has_expressions() {
            self.starts.len()
        } else {
            0
        };
        (0..count).map(|index| self.span(text, index))
    }

    /// Each place outside comments and strings where `name` stands as a whole word, in order.
    /// Only for a keyword, a number or a language without expressions is the text searched.
    pub fn occurrences_of(&self, text: &str, name: &str, each: &mut dyn FnMut(Range<usize>)) {
        let is_tabled = self.language.has_expressions()
            && !name.starts_with(|first: char| first.is_ascii_digit())
            && Keywords::of(self.language).kind(name.as_bytes()) == Kind::Name;
        if !is_tabled {
            return self.search(text, name, each);
        }
        const LANES: usize = 32;
        let hash = name_hash(name.as_bytes());
        if !self.sieve.may_hold(hash) {
            return;
        }
        for (chunk, hashes) in self.hashes.chunks(LANES).enumerate() {
            // Without an early exit the compiler compares many at once.
            if !hashes
                .iter()
                .fold(false, |found, &other| found | (other == hash))
            {
                continue;
            }
            for (lane, _) in hashes
                .iter()
                .enumerate()
                .filter(|&(_, &other)| other == hash)
            {
                let span = self.span(text, chunk * LANES + lane);
                // In JavaScript's `/a/gX`, the token `X` is only the end of a word.
                if text[span.clone()] == *name && Alphabet::Code.stands_alone(text, &span) {
                    each(span);
                }
            }
        }
    }

    fn search(&self, text: &str, name: &str, each: &mut dyn FnMut(Range<usize>)) {
        for start in memmem::find_iter(text.as_bytes(), name) {
            let span = start..start + name.len();
            if self.language.alphabet().stands_alone(text, &span)
                && place_at(&self.asides, start) == Place::Code
            {
                each(span);
            }
        }
    }

    fn span(&self, text: &str, index: usize) -> Range<usize> {
        let start = self.starts[index] as usize;
        start..start + Alphabet::Code.name_from(text, start).len()
    }

    /// The first name that overlaps `span`.
    #[inline]
    fn name_in(&self, text: &str, span: &Range<usize>) -> Option<usize> {
        let next = self
            .starts
            .partition_point(|&start| start as usize <= span.start);
        let covers = |&index: &usize| {
            self.starts[index] as usize == span.start || self.span(text, index).end > span.start
        };
        let follows = || {
            self.starts
                .get(next)
                .is_some_and(|&start| (start as usize) < span.end)
        };
        next.checked_sub(1).filter(covers).or_else(|| {
            (follows() && place_at(&self.asides, span.start) == Place::Code).then_some(next)
        })
    }

    /// What the name at `span` declares, if anything. See [`Tag::is_definition`].
    pub fn tag_at(&self, text: &str, span: Range<usize>) -> Option<Tag> {
        self.details[self.name_in(text, &span)?]
            .tag
            .filter(|tag| tag.word().is_some())
    }

    /// The label of the first name that `span` overlaps. Without one, only the place is set.
    pub fn label<'a>(
        &self,
        text: &'a str,
        span: Range<usize>,
        scratch: &'a mut Scratch,
    ) -> Label<'a> {
        let Some(index) = self.name_in(text, &span) else {
            return Label {
                place: self.place_at(span.start),
                ..Label::default()
            };
        };
        let Detail {
            access,
            tag,
            callee,
            argument,
            ..
        } = self.details[index];
        let mut links = Stored {
            outline: self,
            text,
        };
        let callee = match callee {
            0 => None,
            Detail::FAR => self.far_link(index, Link::Callee),
            distance => Some(index - usize::from(distance)),
        };
        let facts = Facts {
            access,
            tag,
            member: links.next_member(index),
            call: callee.map(|callee| (callee, argument)),
            through: (callee.is_some() && access != Some(Access::Read))
                .then(|| self.far_link(index, Link::Through))
                .flatten(),
        };
        scratch.label(&mut links, index, facts)
    }

    fn far_link(&self, from: usize, link: Link) -> Option<usize> {
        let found = self
            .far
            .binary_search_by_key(&(from as u32, link), |&(from, link, _)| (from, link));
        Some(self.far[found.ok()?].2 as usize)
    }

    /// Everything that the file defines, in order, locals and arguments included.
    pub fn definitions<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Definition> + 'a {
        self.details
            .iter()
            .enumerate()
            .filter_map(|(index, detail)| {
                let tag = detail.tag.filter(|tag| tag.is_definition())?;
                let name = self.span(text, index);
                let function = (tag == Tag::Function)
                    .then(|| self.function_at(name.start))
                    .flatten();
                let own = function.filter(|scope| scope.name.start as usize == name.start);
                let extent = own.map_or(name.clone(), |scope| widen(&scope.extent));
                Some(Definition { name, tag, extent })
            })
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&*self.starts)
            + size_of_val(&*self.hashes)
            + self.sieve.0.len()
            + size_of_val(&*self.details)
            + size_of_val(&*self.far)
            + size_of_val(&*self.asides)
            + size_of_val(&*self.scopes)
            + size_of_val(&*self.scope_changes)
    }
}

struct Stored<'a, 'text> {
    outline: &'a Outline,
    text: &'text str,
}

impl<'text> Links<'text> for Stored<'_, 'text> {
    fn name(&self, at: usize) -> &'text str {
        Alphabet::Code.name_from(self.text, self.outline.starts[at] as usize)
    }

    fn next_member(&mut self, at: usize) -> Option<usize> {
        match self.outline.details[at].member {
            0 => None,
            Detail::FAR => self.outline.far_link(at, Link::Member),
            distance => Some(at + usize::from(distance)),
        }
    }

    fn holder_of(&self, at: usize) -> Holder {
        match self.outline.details[at].holder {
            0 => Holder::Nothing,
            Detail::UNKNOWN_HOLDER => Holder::Unknown,
            distance @ ..Detail::CALLED => Holder::Name(at - usize::from(distance)),
            called => Holder::Call(at - usize::from(called - Detail::CALLED)),
        }
    }
}
