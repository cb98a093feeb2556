//! Rows that start with their number, `9:text` or `8-text`, perhaps under a path on its own line.
//!
//! A line is a heading only if a row follows it, so each candidate is held for one line.

use super::message::read_tool_message;
use super::path::{CurrentPath, unquote};
use super::prefixed;
use super::row::{GROUP_SEPARATOR, Numbered, RowLayout};
use crate::import::error::ImportError;
use crate::import::held::HeldLines;
use crate::import::line::Line;
use crate::import::parser::LineParser;
use crate::import::scan::{has_extension, is_clear_path, is_possible_path};
use crate::import::sink::Sink;
use crate::model::Role;

pub struct Headed {
    layout: RowLayout,
    path: CurrentPath,
    last_line: u32,
    candidate: HeldLines,
}

impl Headed {
    pub(super) fn new(layout: RowLayout) -> Self {
        Self {
            layout,
            path: CurrentPath::default(),
            last_line: 0,
            candidate: HeldLines::default(),
        }
    }

    fn emit(&mut self, numbered: Numbered, line: &Line, sink: &mut Sink) {
        self.last_line = numbered.line;
        self.layout.emit(self.path.get(), numbered, line, sink);
    }

    /// Decides the held line, now that the number of the row after it is known, if there is one.
    fn settle(&mut self, next_line: Option<u32>, sink: &mut Sink) {
        let mut candidate = std::mem::take(&mut self.candidate);
        if let Some(line) = candidate.first() {
            let as_row = Numbered::parse(line.text).filter(|row| {
                next_line.is_none_or(|next| next - 1 == row.line || row.separator == b'=')
            });
            match (as_row, next_line) {
                (Some(row), _) => self.emit(row, &line, sink),
                (None, Some(next)) if self.is_heading(&line, next) => {
                    self.path.set(line.text.trim_ascii_end());
                    self.last_line = 0;
                }
                _ => {
                    // It may have been a heading after all, so the path above no longer holds.
                    if line.follows_blank || next_line.is_some_and(|next| next <= self.last_line) {
                        self.path.set("");
                    }
                    sink.skip(&line);
                }
            }
        }
        candidate.clear();
        self.candidate = candidate;
    }

    fn is_heading(&self, line: &Line, next_line: u32) -> bool {
        let printed = line.text.trim_ascii_end();
        let text = unquote(printed);
        let is_command =
            text.contains(' ') && text.split(' ').any(|word| matches!(word, "grep" | "rg"));
        let starts_file = line.follows_blank || next_line <= self.last_line;
        let is_in_place = line.number == 1
            || !text.contains([' ', '\t'])
            || (starts_file && self.path.get().is_some());
        let is_unusual_path = is_in_place
            && (has_extension(&text) || text.contains('/'))
            && !text.ends_with([':', '.']);
        let has_revision = !text.contains([' ', '\t'])
            && text
                .split_once(':')
                .is_some_and(|(_, path)| is_possible_path(path));
        !is_command && (is_possible_path(&text) || is_unusual_path || has_revision)
    }

    /// `rg --heading --null` puts a file's first row on the line of its heading.
    fn read_heading_with_row(&mut self, line: &Line, sink: &mut Sink) -> bool {
        let Some((path, row)) = line.text.split_once('\0') else {
            return false;
        };
        let Some(row) =
            Numbered::parse(row).filter(|_| is_possible_path(path) || has_extension(path))
        else {
            return false;
        };
        self.path.set(path);
        self.emit(row, line, sink);
        true
    }
}

impl LineParser for Headed {
    fn line(&mut self, line: &Line, sink: &mut Sink) -> bool {
        let numbered = Numbered::parse(line.text);
        if !self.candidate.is_empty() {
            self.settle(numbered.map(|row| row.line), sink);
        }
        let may_start_file = line.follows_blank || line.number == 1 || numbered.is_none();
        if may_start_file && self.read_heading_with_row(line, sink) {
            return true;
        }
        if let Some(row) = numbered {
            // `0001-fix.patch` is no row, but `2024-notes.txt` passes for one.
            let may_be_heading = row.role() == Role::Context
                && (line.follows_blank || row.line - 1 != self.last_line)
                && is_clear_path(line.text);
            if !may_be_heading {
                self.emit(row, line, sink);
                return true;
            }
        } else if line.text.trim_ascii_end() == GROUP_SEPARATOR
            || read_tool_message(line.text, sink)
        {
            return true;
        } else if prefixed::first_match(line.text, false).is_some() {
            return false;
        }
        self.candidate.push(line);
        true
    }

    fn finish(&mut self, sink: &mut Sink) -> Result<(), ImportError> {
        self.settle(None, sink);
        Ok(())
    }
}
