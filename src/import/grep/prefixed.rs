//! Rows that each name their path: `path:9:text`, `path-8-text`, `path=6=text`, or with a NUL.
//!
//! Every group of context has a match. So a line that may be context is held until a match with
//! the same path and a later number claims it, or the run of numbers breaks.

use super::message::read_tool_message;
use super::path::{CurrentPath, unquote};
use super::row::{GROUP_SEPARATOR, Numbered, RowLayout, starts_with_time};
use crate::import::error::ImportError;
use crate::import::held::HeldLines;
use crate::import::line::Line;
use crate::import::notices::Notice;
use crate::import::parser::LineParser;
use crate::import::scan::{MAX_PATH_BYTES, has_extension, is_digits, is_possible_path};
use crate::import::sink::Sink;
use crate::model::Role;

const MAX_READINGS: usize = 16;

pub struct Prefixed {
    layout: RowLayout,
    path: CurrentPath,
    last_line: u32,
    /// Whether any group of context has been seen.
    has_context: bool,
    held: HeldLines,
    /// The ways in which all held lines read as context of one file.
    readings: Vec<ContextReading>,
}

#[derive(Clone, Copy)]
struct ContextReading {
    path_length: usize,
    last_line: u32,
    /// Whether the last line was git's `a.c=6=int f()`, which may stand any distance above its group.
    is_heading: bool,
}

/// Reads what follows a path: a separator, a number, and the same separator again.
#[inline]
fn after_path(rest: &str, may_be_padded: bool) -> Option<Numbered<'_>> {
    let mut digits = rest.strip_prefix([':', '-', '=', '\0'])?;
    if may_be_padded {
        digits = digits.trim_start_matches(' ');
    }
    let opening = rest.as_bytes()[0];
    Numbered::parse(digits).filter(|numbered| opening == numbered.separator || opening == 0)
}

/// The first place where a path could end before `:9:` or a NUL. Later ones are text.
pub(super) fn first_match(text: &str, may_be_padded: bool) -> Option<(usize, Numbered<'_>)> {
    let start = &text.as_bytes()[..text.len().min(MAX_PATH_BYTES)];
    memchr::memchr2_iter(b':', 0, start)
        .filter(|&at| at > 0)
        .find_map(|at| Some((at, after_path(&text[at..], may_be_padded)?)))
}

/// Whether a line only has the shape of a row, as a mail's `Date: 2 Jan 12:30:45` has.
fn is_time_or_prose(text: &str, path_length: usize) -> bool {
    let path = &text[..path_length];
    let before_hour = path.trim_end_matches(|last: char| last.is_ascii_digit());
    let is_time = starts_with_time(&text[before_hour.len()..])
        && (before_hour.is_empty() || before_hour.ends_with([' ', 'T', '[', '"', '(']));
    !has_extension(path) && (is_time || path.contains(": ") || path.contains(":\t"))
}

/// Whether `path` runs on past `short`, where it could end: `v6.y-2-rc/a.c` does, and
/// `a.c-8-see old.c`, the rest of a group that was cut, does not.
fn is_one_path(path: &str, short: usize) -> bool {
    let (file, rest) = path.split_at(short);
    let has_words = rest
        .split('/')
        .next()
        .is_some_and(|part| part.contains(' '));
    is_possible_path(&unquote(path)) && !(has_extension(file) && has_words)
}

impl Prefixed {
    pub(super) fn new(layout: RowLayout, head: &HeldLines) -> Self {
        Self {
            layout,
            path: CurrentPath::default(),
            last_line: 0,
            has_context: head.iter().any(|line| line.text == GROUP_SEPARATOR),
            held: HeldLines::default(),
            readings: Vec::new(),
        }
    }

    #[inline]
    fn at<'a>(&self, text: &'a str, path_length: usize) -> Option<Numbered<'a>> {
        after_path(text.get(path_length..)?, self.layout.has_tabs)
    }

    #[inline]
    fn in_current_file<'a>(&self, text: &'a str) -> Option<Numbered<'a>> {
        after_path(self.path.strip(text)?, self.layout.has_tabs)
    }

    #[inline]
    fn emit(&mut self, numbered: Numbered, line: &Line, sink: &mut Sink) {
        self.last_line = numbered.line;
        self.has_context |= numbered.role() == Role::Context;
        self.layout.emit(self.path.get(), numbered, line, sink);
    }

    fn emit_at(&mut self, path_length: usize, line: &Line, sink: &mut Sink) -> bool {
        let Some(numbered) = self.at(line.text, path_length) else {
            return false;
        };
        self.path.set(&line.text[..path_length]);
        self.emit(numbered, line, sink);
        true
    }

    /// Whether a line surely is the next of the current file. After the file `a`, the line
    /// `a-2-b.c:7:` may well belong to another.
    fn is_next_context(&self, numbered: Numbered) -> bool {
        numbered.line - 1 == self.last_line
            && (self.has_context || has_extension(&self.path.unquoted))
    }

    /// The length of the path, if colour sets the line number apart.
    fn coloured_path_length(&self, line: &Line) -> Option<usize> {
        let is_number = |text: &str| is_digits(text.trim_ascii_start());
        (line.styled_from(0).take(8))
            .find(|span| span.start > 1 && line.text.get(span.clone()).is_some_and(is_number))
            .map(|span| span.start - 1)
    }

    /// Each way in which the first `limit` bytes of `text` hold a path and a context row's number.
    fn context_readings(&self, text: &str, limit: usize) -> impl Iterator<Item = ContextReading> {
        let start = &text.as_bytes()[..limit.min(text.len()).min(MAX_PATH_BYTES)];
        let places = memchr::memchr2_iter(b'-', b'=', start).filter(|&at| at > 0);
        let readings = places.filter_map(move |path_length| {
            self.at(text, path_length).map(|numbered| ContextReading {
                path_length,
                last_line: numbered.line,
                is_heading: numbered.separator == b'=',
            })
        });
        readings.take(MAX_READINGS)
    }

    /// Takes a line that carries on the held run, or closes it with its match.
    fn carry_on(&mut self, line: &Line, sink: &mut Sink) -> bool {
        let first = self.held.text().as_bytes();
        let has_tabs = self.layout.has_tabs;
        let mut closing = None;
        self.readings.retain_mut(|reading| {
            let next = (line.text.split_at_checked(reading.path_length))
                .filter(|(path, _)| first.starts_with(path.as_bytes()))
                .and_then(|(_, rest)| after_path(rest, has_tabs))
                .filter(|next| next.line > reading.last_line);
            let Some(next) = next else { return false };
            if next.role() == Role::Match {
                closing.get_or_insert(reading.path_length);
            }
            let follows = reading.is_heading || next.line - 1 == reading.last_line;
            reading.last_line = next.line;
            reading.is_heading = next.separator == b'=';
            follows
        });
        if let Some(path_length) = closing {
            self.release(sink, |this, held, sink| {
                this.emit_at(path_length, held, sink)
            });
            return self.emit_at(path_length, line, sink);
        }
        if !self.readings.is_empty() {
            self.held.push(line);
        }
        !self.readings.is_empty()
    }

    fn release(&mut self, sink: &mut Sink, read: impl Fn(&mut Self, &Line, &mut Sink) -> bool) {
        let mut held = std::mem::take(&mut self.held);
        for line in held.iter() {
            if !read(self, &line, sink) {
                sink.skip(&line);
            }
        }
        held.clear();
        self.held = held;
    }

    /// Reads a line that no match claims, by its own shape.
    fn read_alone(&mut self, line: &Line, sink: &mut Sink) -> bool {
        let text = line.text;
        let as_match = first_match(text, self.layout.has_tabs)
            .map(|(path_length, _)| path_length)
            .filter(|&path_length| !is_time_or_prose(text, path_length));
        let as_context = || {
            if self.in_current_file(text).is_some() {
                return Some(self.path.printed.len());
            }
            (self.context_readings(text, as_match.unwrap_or(text.len())))
                .map(|reading| reading.path_length)
                .find(|&path_length| has_extension(text[..path_length].trim_end_matches('"')))
        };
        let path_length = match (as_match, as_context()) {
            (Some(long), Some(short)) if is_one_path(&text[..long], short) => Some(long),
            (as_match, as_context) => as_context.or(as_match),
        };
        match path_length {
            Some(path_length) => self.emit_at(path_length, line, sink),
            None => read_tool_message(text, sink),
        }
    }
}

impl LineParser for Prefixed {
    #[inline]
    fn line(&mut self, line: &Line, sink: &mut Sink) -> bool {
        if !self.held.is_empty() {
            if !self.held.is_full() && self.carry_on(line, sink) {
                return true;
            }
            self.release(sink, Self::read_alone);
        }
        if let Some(numbered) = self.in_current_file(line.text)
            && (numbered.role() == Role::Match || self.is_next_context(numbered))
        {
            self.emit(numbered, line, sink);
            return true;
        }
        if line.text.trim_ascii_end() == GROUP_SEPARATOR {
            return true;
        }
        if self
            .coloured_path_length(line)
            .is_some_and(|length| self.emit_at(length, line, sink))
        {
            return true;
        }
        let mut limit = line.text.len();
        if let Some((path_length, numbered)) = first_match(line.text, self.layout.has_tabs) {
            if line.text.as_bytes()[path_length] == 0 {
                if numbered.separator == 0 {
                    sink.notice(Notice::RolesLost, "");
                }
                return self.emit_at(path_length, line, sink);
            }
            limit = path_length;
        }
        let mut readings = std::mem::take(&mut self.readings);
        readings.clear();
        readings.extend(self.context_readings(line.text, limit));
        self.readings = readings;
        if self.readings.is_empty() {
            return self.read_alone(line, sink);
        }
        self.held.push(line);
        true
    }

    fn finish(&mut self, sink: &mut Sink) -> Result<(), ImportError> {
        self.release(sink, Self::read_alone);
        Ok(())
    }
}
