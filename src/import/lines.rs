//! Cuts text into lines and takes off what a terminal, a mail or Markdown put around them.
//!
//! Every format's rows start with a path, a name or a number, so nothing of a row is lost with
//! the blanks and quote marks before it.

use std::ops::Range;

use super::ImportError;
use super::colour::{Bleach, ESCAPE};
use super::sink::Sink;

const NO_BREAK_SPACE: char = '\u{a0}';

/// A line that is not blank.
#[derive(Clone, Copy, Default)]
pub struct Line<'a> {
    pub number: u32,
    /// Without colour, quote marks, indentation and line ending.
    pub text: &'a str,
    /// How many bytes of quote marks and indentation came before `text`.
    pub margin: usize,
    /// The coloured stretches, counted from the start of the margin.
    pub styled: &'a [Range<usize>],
    pub follows_blank: bool,
}

impl Line<'_> {
    /// The coloured stretches that start at or after byte `from` of the text, counted from there.
    pub fn styled_from(&self, from: usize) -> impl Iterator<Item = Range<usize>> {
        let from = self.margin + from;
        let after = self.styled.iter().filter(move |span| span.start >= from);
        after.map(move |span| span.start - from..span.end - from)
    }
}

/// Reads one format, a line at a time.
pub trait Parser {
    /// Whether the line was understood. A parser that holds a line back answers for it later.
    fn line(&mut self, line: &Line, sink: &mut Sink) -> bool;

    /// For a parser that holds all its input.
    fn check_limits(&self) -> Result<(), ImportError> {
        Ok(())
    }

    fn finish(&mut self, _sink: &mut Sink) -> Result<(), ImportError> {
        Ok(())
    }

    #[inline]
    fn read(&mut self, line: &Line, sink: &mut Sink) {
        if !self.line(line, sink) {
            sink.skip(line);
        }
    }
}

/// Lines kept for later, in one buffer.
#[derive(Default)]
pub struct Held {
    /// Each line and a line feed.
    text: String,
    lines: Vec<(Range<usize>, Line<'static>)>,
}

impl Held {
    pub fn push(&mut self, line: &Line) {
        let span = self.text.len()..self.text.len() + line.text.len();
        self.text.push_str(line.text);
        self.text.push('\n');
        let line = Line {
            text: "",
            styled: &[],
            ..*line
        };
        self.lines.push((span, line));
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Line<'_>> + ExactSizeIterator + Clone {
        self.lines.iter().map(|(span, line)| Line {
            text: &self.text[span.clone()],
            ..*line
        })
    }

    pub fn first(&self) -> Option<Line<'_>> {
        self.iter().next()
    }

    pub fn last(&self) -> Option<Line<'_>> {
        self.iter().next_back()
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// Whether waiting any longer for what settles these lines would cost too much memory.
    pub fn is_full(&self) -> bool {
        self.lines.len() >= 100_000
    }

    pub fn clear(&mut self) {
        self.text.clear();
        self.lines.clear();
    }

    /// Gives up on these lines.
    pub fn skip(&mut self, sink: &mut Sink) {
        self.iter().for_each(|line| sink.skip(&line));
        self.clear();
    }
}

pub struct Splitter {
    /// A line feed, or a carriage return in text that has no line feed.
    pub terminator: u8,
    is_coloured: bool,
    /// A mail program or a web page wrote no-break spaces for blanks.
    has_hard_blanks: bool,
    pub has_softened: bool,
    /// Of the last line given out.
    pub number: u32,
    follows_blank: bool,
    bleach: Bleach,
}

impl Splitter {
    pub fn for_head(head: &str) -> Self {
        let only_returns = !head.trim_end().contains('\n') && head.trim_end().contains('\r');
        let terminator = if only_returns { b'\r' } else { b'\n' };
        let lines = || {
            head.split(char::from(terminator))
                .filter(|line| !line.trim().is_empty())
        };
        let total = lines().count();
        let is_common =
            |test: fn(&str) -> bool| lines().filter(|line| test(line)).count() * 4 > total;
        Self {
            terminator,
            is_coloured: is_common(|line| line.contains(char::from(ESCAPE))),
            has_hard_blanks: is_common(has_hard_blank),
            has_softened: false,
            number: 0,
            follows_blank: false,
            bleach: Bleach::default(),
        }
    }

    /// Visits each line of `text`, whose last needs no terminator, but for blank ones and fences.
    #[inline]
    pub fn split(&mut self, text: &str, mut visit: impl FnMut(&Line)) {
        let mut start = 0;
        let is_open = text
            .bytes()
            .last()
            .is_some_and(|last| last != self.terminator);
        let ends = memchr::memchr_iter(self.terminator, text.as_bytes());
        for end in ends.chain(is_open.then_some(text.len())) {
            self.visit(&text[start..end], &mut visit);
            start = end + 1;
        }
    }

    #[inline]
    fn visit(&mut self, raw: &str, visit: &mut impl FnMut(&Line)) {
        self.number += 1;
        let softened;
        let mut raw = raw;
        let after_number = raw
            .bytes()
            .position(|byte| !byte.is_ascii_digit())
            .unwrap_or(0);
        if self.has_hard_blanks || raw[after_number..].starts_with(NO_BREAK_SPACE) {
            self.has_softened = true;
            softened = raw.replace(NO_BREAK_SPACE, " ");
            raw = &softened;
        }
        let mut styled: &[_] = &[];
        if self.is_coloured || raw.as_bytes().first() == Some(&ESCAPE) {
            self.bleach.wash(raw);
            (raw, styled) = (&self.bleach.text, &self.bleach.styled);
        }
        let raw = raw.trim_end_matches(['\r', '\n']);
        let text = match raw.as_bytes().first() {
            Some(b'.'..=b'9' | b'A'..=b'Z' | b'a'..=b'z') => raw,
            _ => undress(raw),
        };
        let follows_blank = std::mem::replace(&mut self.follows_blank, text.is_empty());
        if !text.is_empty() {
            visit(&Line {
                number: self.number,
                text,
                margin: raw.len() - text.len(),
                styled,
                follows_blank,
            });
        }
    }
}

/// Files that were joined leave a byte-order mark at the start of a line, and DOS ends one in ^Z.
fn undress(line: &str) -> &str {
    let text = line.trim_start_matches(|first: char| {
        first.is_whitespace() || matches!(first, '>' | '\u{feff}' | '\u{1a}')
    });
    let is_fence = (text.starts_with("```") || text.starts_with("~~~"))
        && (text.trim_start_matches(['`', '~']).trim().chars())
            .all(|letter| letter.is_alphanumeric() || "+-#".contains(letter));
    if is_fence { "" } else { text }
}

/// Whether a no-break space stands where prose would have none: in a run, or by a line number.
fn has_hard_blank(line: &str) -> bool {
    line.match_indices(NO_BREAK_SPACE).any(|(at, found)| {
        let (before, after) = (line[..at].chars().next_back(), &line[at + found.len()..]);
        before.is_none_or(|before| before.is_whitespace() || before.is_ascii_digit())
            || after.starts_with(char::is_whitespace)
    })
}
