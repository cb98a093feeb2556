//! One term that looks into files, and how it finds its occurrences.

use std::ops::Range;

use regex_syntax::hir::HirKind;

use crate::model::{Alphabet, Finder, Pattern, PatternError, Place};
use crate::syntax::Outline;
use crate::tree::effort::Effort;
use crate::tree::lines::end_of_line;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sought {
    Text,
    Reference,
    Definition,
}

pub(super) struct Probe {
    pub sought: Sought,
    pub pattern: Pattern,
    /// It is not negated, so its occurrences are listed.
    pub is_listed: bool,
    has_wildcards: bool,
    finder: Finder,
    /// Finds text that every match of a regular expression holds, many times faster than it.
    screen: Option<Finder>,
}

/// The longest plain text that stands outside any group, repetition or alternative.
fn required_text(source: &str) -> Option<Pattern> {
    let expression = regex_syntax::parse(source).ok()?;
    let parts = match expression.kind() {
        HirKind::Concat(parts) => parts,
        _ => std::slice::from_ref(&expression),
    };
    let literals = parts.iter().filter_map(|part| match part.kind() {
        HirKind::Literal(literal) => str::from_utf8(&literal.0).ok(),
        _ => None,
    });
    let longest = literals.max_by_key(|text| text.len())?;
    (longest.len() > 1 && longest.is_ascii()).then(|| Pattern::Text(longest.to_ascii_lowercase()))
}

impl Probe {
    pub fn new(sought: Sought, pattern: Pattern, is_listed: bool) -> Result<Self, PatternError> {
        let finder = Finder::new(&pattern)?;
        let screen = match &pattern {
            Pattern::Regex(source) | Pattern::NameRegex(source) => required_text(source),
            _ => None,
        };
        Ok(Self {
            sought,
            is_listed,
            has_wildcards: matches!(&pattern, Pattern::Name(name) if name.contains(['*', '?'])),
            finder,
            screen: screen.as_ref().map(Finder::new).transpose()?,
            pattern,
        })
    }

    /// The name, if the term is one name with no wildcard.
    pub fn exact_name(&self) -> Option<&str> {
        match &self.pattern {
            Pattern::Name(name) if !self.has_wildcards => Some(name),
            _ => None,
        }
    }

    /// Whether the pattern is anywhere in the text, comments and strings included.
    pub fn occurs_in(&self, text: &str, alphabet: Alphabet, effort: &mut Effort) -> bool {
        self.charge(text, effort);
        self.next(text, alphabet, 0).is_some()
    }

    fn charge(&self, text: &str, effort: &mut Effort) {
        match (&self.pattern, &self.screen) {
            (Pattern::Regex(_) | Pattern::NameRegex(_), None) => effort.read(text.len()),
            _ => effort.scan(text.len()),
        }
    }

    fn next(&self, text: &str, alphabet: Alphabet, mut from: usize) -> Option<Range<usize>> {
        let Some(screen) = &self.screen else {
            return self.finder.find_in(alphabet, text, from);
        };
        while from < text.len() {
            let at = screen.find(text, from)?.start;
            let feed = memchr::memrchr(b'\n', &text.as_bytes()[from..at]);
            let end = end_of_line(text, at);
            let found = self.finder.find_in(
                alphabet,
                &text[..end],
                feed.map_or(from, |feed| from + feed + 1),
            );
            if found.is_some() {
                return found;
            }
            from = end + 1;
        }
        None
    }

    /// Appends the occurrences in one file, in order.
    pub fn find(
        &self,
        text: &str,
        outline: &Outline,
        spans: &mut Vec<Range<usize>>,
        effort: &mut Effort,
    ) {
        let alphabet = outline.language().alphabet();
        if self.sought == Sought::Text {
            self.charge(text, effort);
            return self.find_text(text, alphabet, spans);
        }
        let mut add = |span: Range<usize>| {
            let tag = || outline.tag_at(text, span.clone());
            if self.sought == Sought::Reference || tag().is_some_and(|tag| tag.is_definition()) {
                spans.push(span);
            }
        };
        if let Some(name) = self.exact_name() {
            effort.scan(text.len() / 8);
            return outline.occurrences_of(text, name, &mut add);
        }
        if !self.occurs_in(text, alphabet, effort) {
            return;
        }
        effort.read(text.len());
        // The outline's names leave keywords out, but only programming languages have them.
        let mut names = outline.names(text).peekable();
        if names.peek().is_some() {
            names
                .filter(|span| self.finder.matches_name(&text[span.clone()]))
                .for_each(add);
        } else {
            let is_name = |span: &Range<usize>| {
                !text.as_bytes()[span.start].is_ascii_digit()
                    && outline
                        .place_at(span.start)
                        .is_none_or(|place| place == Place::Code)
            };
            self.finder
                .find_all_in(alphabet, text)
                .filter(is_name)
                .for_each(add);
        }
    }

    /// A regular expression such as `^$` may match nothing at all, which still lists the line.
    fn find_text(&self, text: &str, alphabet: Alphabet, spans: &mut Vec<Range<usize>>) {
        let mut from = 0;
        // The start of the first line that no empty match has listed.
        let mut unlisted = 0;
        while let Some(span) = self.next(text, alphabet, from) {
            let is_at_end = span.start == text.len();
            if is_at_end && (text.is_empty() || text.ends_with('\n')) {
                return;
            }
            from = text.ceil_char_boundary(span.end + usize::from(span.is_empty()));
            if !span.is_empty() {
                spans.push(span);
            } else if span.start >= unlisted {
                unlisted = end_of_line(text, span.start) + 1;
                spans.push(span);
            }
            if is_at_end {
                return;
            }
        }
    }
}
