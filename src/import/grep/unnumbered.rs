//! Rows without line numbers: `path:text`, and `path-text` for context.

use super::message::read_tool_message;
use super::path::{CurrentPath, unquote};
use super::row::{GROUP_SEPARATOR, emit};
use crate::import::error::ImportError;
use crate::import::held::HeldLines;
use crate::import::line::Line;
use crate::import::parser::LineParser;
use crate::import::scan::{
    MAX_PATH_BYTES, has_extension, is_clear_path, is_digits, is_possible_path,
};
use crate::import::sink::Sink;
use crate::model::{Listing, Role, Row};

pub struct Unnumbered {
    /// Whether every path starts with a revision and a colon.
    has_revision: bool,
    has_context: bool,
    path: CurrentPath,
    /// Lines that may be context before a match.
    held: HeldLines,
}

/// Whether a listing that was read with line numbers left too many `path:text` lines unread.
pub fn lacks_numbers(numbered: &Listing) -> bool {
    let is_row = |text: &str| {
        split(text, false).is_some_and(|(path, text)| {
            let has_file = |(path, _)| is_clear_path(path);
            let is_row = is_clear_path(&unquote(path)) || split(text, false).is_some_and(has_file);
            is_row && !text.is_empty() && !text.contains('\0') && !is_digits(text.trim_ascii_end())
        })
    };
    let lines = numbered
        .provenance
        .skipped
        .iter()
        .map(|line| line.text.as_str());
    let unread: Vec<_> = lines.filter(|text| is_row(text)).collect();
    // One remark such as `a.c: see below` does not outweigh numbered rows.
    let is_remark = matches!(unread[..], [only] if only.contains(": ") && numbered.rows.len() > 1);
    unread.len() * 5 > numbered.rows.len() && !is_remark
}

/// Splits at a NUL, or at the first colon that ends neither a drive letter nor a revision.
fn split(text: &str, has_revision: bool) -> Option<(&str, &str)> {
    let start = &text.as_bytes()[..text.len().min(MAX_PATH_BYTES)];
    let has_drive =
        matches!(start, [letter, b':', b'\\' | b'/', ..] if letter.is_ascii_alphabetic());
    let at = memchr::memchr(0, start)
        .or_else(|| memchr::memchr_iter(b':', start).nth(usize::from(has_drive || has_revision)))?;
    let path = &text[..at];
    let text = &text[at + 1..];
    let is_address = text.starts_with("//") && path.bytes().all(|byte| byte.is_ascii_lowercase());
    (at > 0 && !is_address).then_some((path, text))
}

impl Unnumbered {
    pub fn new(head: &HeldLines) -> Self {
        let files = |has_revision| {
            let rows = head
                .iter()
                .filter_map(|line| split(line.text, has_revision));
            rows.filter(|(path, _)| has_extension(path)).count()
        };
        let has_revision = files(true) > files(false) * 4;
        let is_context = |(line, other): (Line, Line)| {
            let rest =
                split(other.text, has_revision).and_then(|(path, _)| line.text.strip_prefix(path));
            line.text == GROUP_SEPARATOR
                || rest.is_some_and(|rest| {
                    rest.starts_with('=') || (rest.starts_with('-') && split(rest, false).is_none())
                })
        };
        let neighbours = || head.iter().zip(head.iter().skip(1));
        Self {
            has_revision,
            has_context: neighbours()
                .any(|(first, second)| is_context((first, second)) || is_context((second, first))),
            path: CurrentPath::default(),
            held: HeldLines::default(),
        }
    }

    fn new_path<'a>(&self, text: &'a str) -> Option<&'a str> {
        let (path, _) = split(text, self.has_revision)?;
        let is_unusual_path = has_extension(path) && !path.contains([' ', '\t']);
        (is_unusual_path || is_possible_path(&unquote(path))).then_some(path)
    }

    fn emit_in_current_file(&self, line: &Line, takes_context: bool, sink: &mut Sink) -> bool {
        let rest = self.path.strip(line.text).unwrap_or_default();
        let role = match rest.bytes().next() {
            Some(b':' | 0) => Role::Match,
            Some(b'-' | b'=') if takes_context => Role::Context,
            _ => return false,
        };
        let row = Row {
            path: self.path.get(),
            role,
            text: &rest[1..],
            ..Row::default()
        };
        emit(row, None, line, sink);
        true
    }

    fn read_alone(&mut self, line: &Line, sink: &mut Sink) -> bool {
        if self.emit_in_current_file(line, self.has_context, sink) {
            return true;
        }
        if let Some(path) = self.new_path(line.text) {
            self.path.set(path);
        }
        self.emit_in_current_file(line, true, sink)
    }

    /// Reads the held lines. The last of them that start with `next_path` are its context.
    fn release(&mut self, next_path: Option<&str>, sink: &mut Sink) {
        let mut held = std::mem::take(&mut self.held);
        for line in held.iter() {
            if let Some(path) = next_path.filter(|path| is_context_of(line.text, path)) {
                self.path.set(path);
            }
            if !self.read_alone(&line, sink) {
                sink.skip(&line);
            }
        }
        held.clear();
        self.held = held;
    }
}

fn is_context_of(text: &str, path: &str) -> bool {
    text.strip_prefix(path)
        .is_some_and(|rest| rest.starts_with(['-', '=']))
}

impl LineParser for Unnumbered {
    fn line(&mut self, line: &Line, sink: &mut Sink) -> bool {
        if line.text.trim_ascii_end() == GROUP_SEPARATOR {
            self.release(None, sink);
            sink.listing.rows.end_hunk();
            self.has_context = true;
            self.path.set("");
            return true;
        }
        let may_be_notice = !line.text.ends_with([';', '{', ',']);
        if may_be_notice && read_tool_message(line.text, sink) {
            return true;
        }
        if !self.has_context {
            return self.read_alone(line, sink);
        }
        if let Some(last) = self.held.last() {
            let claiming = self
                .new_path(line.text)
                .filter(|path| is_context_of(last.text, path));
            let continues = self
                .new_path(last.text)
                .filter(|path| has_extension(path))
                .and_then(|path| line.text.strip_prefix(path));
            if claiming.is_some()
                || continues.is_some_and(|rest| rest.starts_with([':', '-']))
                || self.held.is_full()
            {
                self.release(claiming, sink);
            }
        }
        if !self.held.is_empty() || !self.emit_in_current_file(line, true, sink) {
            self.held.push(line);
        }
        true
    }

    fn finish(&mut self, sink: &mut Sink) -> Result<(), ImportError> {
        self.release(None, sink);
        Ok(())
    }
}
