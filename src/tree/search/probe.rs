//! One term that looks into files, and how it finds its occurrences.

use std::ops::{ControlFlow, Range};

use regex_syntax::hir::HirKind;

use super::aim::{Aim, Hits, Sight};
use crate::model::{Alphabet, Finder, Pattern, PatternError, Place};
use crate::syntax::{CONFIG_PREFIX, Outline, Tag};
use crate::tree::analysis::SourceFile;
use crate::tree::effort::Effort;
use crate::tree::lines::end_of_line;

/// The most hits in one file. They are all found at once, and one line's are labelled at once.
pub(super) const MAX_SPANS: usize = 10_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sought {
    Text,
    Reference,
    Definition,
    Call,
    /// What is put in a member.
    Implementation,
}

pub(super) struct Probe {
    pub sought: Sought,
    pub pattern: Pattern,
    /// It is not negated, so its occurrences are listed.
    pub is_listed: bool,
    has_wildcards: bool,
    pub finder: Finder,
    /// Finds text that every match of a regular expression holds, many times faster than it.
    screen: Option<Finder>,
    /// Finds `INET` for `CONFIG_INET`, which is how its entry in Kconfig spells it.
    config: Option<Finder>,
    /// The `+=` of `operator+=`, whose pattern is the word alone.
    pub symbol: Option<String>,
    /// Present if hits are chosen by what they mean. `pattern` is then its name.
    pub aim: Option<Box<Aim>>,
}

/// The plain texts that stand outside any group, repetition or alternative.
pub(super) fn required_texts(source: &str) -> Vec<String> {
    let Ok(expression) = regex_syntax::parse(source) else {
        return Vec::new();
    };
    let parts = match expression.kind() {
        HirKind::Concat(parts) => parts,
        _ => std::slice::from_ref(&expression),
    };
    let literals = parts.iter().filter_map(|part| match part.kind() {
        HirKind::Literal(literal) => str::from_utf8(&literal.0).ok(),
        _ => None,
    });
    literals.map(str::to_owned).collect()
}

fn required_text(source: &str) -> Option<Pattern> {
    let longest = required_texts(source).into_iter().max_by_key(String::len)?;
    (longest.len() > 1 && longest.is_ascii()).then(|| Pattern::Text(longest.to_ascii_lowercase()))
}

/// Whether the text after the word `operator` is `symbol`, and not a longer one.
fn starts_with_symbol(text: &str, symbol: &str) -> bool {
    let mut marks = text.chars().filter(|mark| !mark.is_whitespace());
    symbol.chars().all(|mark| marks.next() == Some(mark))
        && marks.next().is_none_or(|next| "(;,)".contains(next))
}

impl Probe {
    pub fn new(sought: Sought, pattern: Pattern, is_listed: bool) -> Result<Self, PatternError> {
        let finder = Finder::new(&pattern)?;
        let screen = match &pattern {
            Pattern::Regex(source) | Pattern::NameRegex(source) => required_text(source),
            _ => None,
        };
        let config = match &pattern {
            Pattern::Name(name) if sought != Sought::Text => name.strip_prefix(CONFIG_PREFIX),
            _ => None,
        };
        let config = config
            .filter(|name| !name.is_empty())
            .map(|name| Pattern::Name(name.to_owned()));
        Ok(Self {
            config: config.as_ref().map(Finder::new).transpose()?,
            sought,
            is_listed,
            has_wildcards: matches!(&pattern, Pattern::Name(name) if name.contains(['*', '?'])),
            finder,
            screen: screen.as_ref().map(Finder::new).transpose()?,
            pattern,
            symbol: None,
            aim: None,
        })
    }

    pub fn aimed(sought: Sought, aim: Aim, is_listed: bool) -> Result<Self, PatternError> {
        let probe = Self::new(sought, Pattern::Name(aim.referent.name.clone()), is_listed)?;
        Ok(Self {
            aim: Some(Box::new(aim)),
            ..probe
        })
    }

    pub fn become_text(&mut self, text: String) {
        *self = Self::new(Sought::Text, Pattern::Text(text), self.is_listed)
            .expect("its own name compiled");
    }

    /// The hits of a probe with an aim, in no order.
    pub fn find_meant(&self, aim: &Aim, sight: &mut Sight) -> Hits {
        if !aim.reaches(sight.file.id, sight.outline.language()) {
            return Hits::new();
        }
        let mut hits = match self.sought {
            Sought::Call => aim.calls(sight),
            Sought::Implementation => aim.implementations(sight),
            _ => aim.references(sight),
        };
        if self.sought == Sought::Definition {
            hits.retain(|(span, _)| {
                sight
                    .outline
                    .tag_at(sight.text, span.clone())
                    .is_some_and(|tag| tag.is_definition())
            });
        }
        hits
    }

    /// The name, if every hit is that name.
    pub fn exact_name(&self) -> Option<&str> {
        match &self.pattern {
            Pattern::Name(name) if !self.has_wildcards && self.aim.is_none() => Some(name),
            _ => None,
        }
    }

    /// Whether the pattern is anywhere in the text, comments and strings included.
    pub fn occurs_in(&self, text: &str, alphabet: Alphabet, effort: &mut Effort) -> bool {
        (self.visit(text, alphabet, effort, |_| ControlFlow::Break(()))).is_break()
            || self.config.as_ref().is_some_and(|config| {
                alphabet == Alphabet::Words && config.occurs_in(text) && text.contains("config")
            })
    }

    /// Whether a file may have hits, as far as its text tells. An aim must have been prepared.
    pub fn may_be_in(&self, file: SourceFile, effort: &mut Effort) -> bool {
        let alphabet = file.language.alphabet();
        let Some(aim) = &self.aim else {
            return self.occurs_in(file.text, alphabet, effort);
        };
        effort.scan(file.text.len() * if aim.other_names.is_empty() { 1 } else { 5 });
        aim.reaches(file.id, file.language)
            && aim.may_be_in(file, &mut self.finder.occurrences(alphabet, file.text, 0))
    }

    /// Appends every place where a file of code may have a hit, and says whether that can be told from its text.
    pub fn add_candidates(
        &self,
        file: SourceFile,
        spans: &mut Vec<Range<usize>>,
        effort: &mut Effort,
    ) -> bool {
        /// With more, little of a file would be left out.
        const MOST: usize = 1 << 12;
        let mut add = |span| {
            spans.push(span);
            if spans.len() > MOST {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        self.sought != Sought::Implementation
            && self
                .visit(file.text, file.language.alphabet(), effort, &mut add)
                .is_continue()
            && !(self.aim.iter()).any(|aim| {
                aim.other_names
                    .any_in(file.text, &mut |span| add(span).is_break())
            })
    }

    /// Hands over each occurrence of the pattern, in order.
    fn visit(
        &self,
        text: &str,
        alphabet: Alphabet,
        effort: &mut Effort,
        mut take: impl FnMut(Range<usize>) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let Some(screen) = &self.screen else {
            match self.pattern {
                Pattern::Regex(_) | Pattern::NameRegex(_) => effort.run_regex(text.len()),
                _ => effort.scan(text.len()),
            }
            return self
                .finder
                .occurrences(alphabet, text, 0)
                .try_for_each(take);
        };
        effort.scan(text.len());
        let mut from = 0;
        while from < text.len()
            && let Some(Range { start: at, .. }) = screen.find(text, from)
        {
            let feed = memchr::memrchr(b'\n', &text.as_bytes()[from..at]);
            let (start, end) = (feed.map_or(from, |it| from + it + 1), end_of_line(text, at));
            effort.run_regex(end - start);
            (self.finder.occurrences(alphabet, &text[..end], start)).try_for_each(&mut take)?;
            from = end + 1;
        }
        ControlFlow::Continue(())
    }

    /// Appends the occurrences in one file, in order. Past [`MAX_SPANS`] in all, and for a probe that
    /// is not listed, one may stand for the rest.
    pub fn find(
        &self,
        text: &str,
        outline: &Outline,
        spans: &mut Vec<Range<usize>>,
        effort: &mut Effort,
    ) {
        let alphabet = outline.language().alphabet();
        let room = if self.is_listed { MAX_SPANS } else { 0 };
        let most = room.max(spans.len()) + 1;
        if self.sought == Sought::Text {
            return self.find_text(text, alphabet, (spans, most), effort);
        }
        if let Some(config) = self.config.as_ref().filter(|_| alphabet == Alphabet::Words) {
            let entries = outline.definitions(text).filter(|it| it.tag == Tag::Config);
            spans.extend(
                entries
                    .map(|it| it.name)
                    .filter(|name| config.matches_name(&text[name.clone()])),
            );
        }
        let mut add = |span: Range<usize>| {
            let tag = || outline.tag_at(text, span.clone());
            if spans.len() < most
                && self
                    .symbol
                    .as_ref()
                    .is_none_or(|symbol| starts_with_symbol(&text[span.end..], symbol))
                && (self.sought == Sought::Reference || tag().is_some_and(|it| it.is_definition()))
            {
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
    fn find_text(
        &self,
        text: &str,
        alphabet: Alphabet,
        (spans, most): (&mut Vec<Range<usize>>, usize),
        effort: &mut Effort,
    ) {
        // The start of the first line that no empty match has listed.
        let mut unlisted = 0;
        let _ = self.visit(text, alphabet, effort, |span| {
            let is_past_last_line =
                span.start == text.len() && (text.is_empty() || text.ends_with('\n'));
            if is_past_last_line || spans.len() == most {
                return ControlFlow::Break(());
            }
            if !span.is_empty() {
                spans.push(span);
            } else if span.start >= unlisted {
                unlisted = end_of_line(text, span.start) + 1;
                spans.push(span);
            }
            ControlFlow::Continue(())
        });
    }
}
