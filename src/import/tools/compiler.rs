//! Reads diagnostics: `path:9:6: warning: message`, MSVC's `path(9,6): …` and rustc's `-->`.
//!
//! A row's text is the message. The source that a compiler echoes under it is framing.

use super::visual_studio;
use crate::import::error::ImportError;
use crate::import::held::HeldLines;
use crate::import::line::Line;
use crate::import::parser::LineParser;
use crate::import::scan::{MAX_PATH_BYTES, is_possible_path, number};
use crate::import::sink::Sink;
use crate::model::{Alphabet, Row};

const SEVERITIES: &[&str] = &[
    "warning",
    "error",
    "note",
    "fatal error",
    "remark",
    "info",
    "style",
];

#[derive(Default)]
pub struct Compiler {
    /// A message that waits for its place, which rustc prints on the next line.
    message: HeldLines,
    last_path: String,
}

struct Diagnostic<'a> {
    path: &'a str,
    line: u32,
    column: Option<u32>,
    /// The message, with the blank that follows the colon.
    message: &'a str,
}

/// Reads `path:9:6: message`, in which the column and the message may be missing.
fn place(text: &str) -> Option<Diagnostic<'_>> {
    let start = &text.as_bytes()[..text.len().min(MAX_PATH_BYTES)];
    memchr::memchr_iter(b':', start).find_map(|at| {
        let (line, rest) = number(&text[at + 1..])?;
        let column = rest.strip_prefix(':').and_then(number);
        let rest = column.map_or(rest, |(_, rest)| rest);
        Some(Diagnostic {
            path: &text[..at],
            line,
            column: column.map(|(column, _)| column),
            message: rest.strip_prefix(':').or(rest.is_empty().then_some(rest))?,
        })
    })
}

fn diagnostic(text: &str) -> Option<Diagnostic<'_>> {
    let in_brackets = || {
        let (path, line, message) = visual_studio::split_row(text)?;
        // MSBuild numbers its parallel jobs: `2>C:\a.c(9): …`.
        let path = number(path)
            .and_then(|(_, rest)| rest.strip_prefix('>'))
            .unwrap_or(path);
        Some(Diagnostic {
            path,
            line,
            column: None,
            message,
        })
    };
    place(text)
        .or_else(in_brackets)
        .filter(|found| found.message.starts_with(' '))
}

/// Whether `message` starts like `warning: …`, `error C2065: …` or `error[E0425]: …`.
fn has_severity(message: &str) -> bool {
    let message = message.trim_ascii_start();
    let Some(rest) = SEVERITIES
        .iter()
        .find_map(|severity| message.strip_prefix(severity))
    else {
        return false;
    };
    let is_code = |code: &str| {
        code.ends_with(|last: char| last.is_ascii_digit())
            && code
                .bytes()
                .all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
    };
    rest.split_once(": ")
        .is_some_and(|(code, _)| code.is_empty() || is_code(code.trim_matches([' ', '[', ']'])))
}

impl Compiler {
    /// Whether the rows of `head` hold messages, where grep's would hold source.
    pub fn wrote(head: &HeldLines) -> bool {
        let mut places = 0;
        let mut severe = 0;
        let mut worded = 0;
        let mut pointing = 0;
        let mut previous = "";
        for line in head.iter() {
            let found = diagnostic(line.text);
            let is_place = found.is_some()
                || place(line.text)
                    .is_some_and(|found| is_possible_path(found.path) && !found.message.is_empty());
            let is_arrow = line.text.starts_with("--> ") && has_severity(previous);
            places += usize::from(is_place || is_arrow);
            severe += usize::from(is_arrow);
            previous = line.text;
            let Some(Diagnostic {
                column, message, ..
            }) = found
            else {
                continue;
            };
            severe += usize::from(has_severity(message));
            // Linters name no severity. Their columns, unlike grep's, do not point into the text.
            if let Some(column) = column.filter(|_| {
                message[1..]
                    .starts_with(|first: char| first.is_alphabetic() || "'\"".contains(first))
            }) {
                let is_name_at = |column: u32| {
                    !Alphabet::Words
                        .name_from(message, (column as usize).wrapping_sub(1))
                        .is_empty()
                };
                worded += 1;
                pointing += usize::from(is_name_at(column) && !is_name_at(column - 1));
            }
        }
        severe * 2 > places || (worded == places && pointing < worded)
    }

    fn emit(&mut self, found: &Diagnostic, sink: &mut Sink) -> bool {
        if found.path != self.last_path || found.path.is_empty() {
            if !is_possible_path(found.path) && !found.path.starts_with('<') {
                return false;
            }
            found.path.clone_into(&mut self.last_path);
        }
        sink.listing.provenance.is_prose = true;
        sink.observations.is_format_certain =
            sink.observations.is_format_certain || has_severity(found.message);
        sink.row(Row {
            path: Some(found.path),
            line: Some(found.line),
            text: found.message.trim_ascii_start(),
            ..Row::default()
        });
        true
    }

    /// Takes the place that belongs to the held message, or else gives the message up.
    fn place_message(&mut self, text: &str, sink: &mut Sink) -> bool {
        let mut held = std::mem::take(&mut self.message);
        let found = text.strip_prefix("--> ").and_then(place).zip(held.first());
        let is_placed = found.is_some_and(|(found, line)| {
            self.emit(
                &Diagnostic {
                    message: line.text,
                    ..found
                },
                sink,
            )
        });
        if !is_placed {
            held.skip(sink);
        }
        is_placed
    }
}

/// Whether `text` is the echo of a source line, the carets under it, or the way to it.
fn is_framing(text: &str) -> bool {
    let text = text.trim_ascii_end();
    let gutter = number(text).map_or(text.trim_start_matches('+'), |(_, rest)| rest);
    gutter.trim_ascii_start().starts_with('|')
        || text.bytes().all(|byte| b"^~ .".contains(&byte))
        || [
            "In file included from ",
            "from ",
            "inlined from ",
            "In function ",
            "= note: ",
            "= help: ",
        ]
        .iter()
        .any(|start| text.starts_with(start))
            && (text.ends_with([':', ',']) || text.starts_with('='))
        || (text.ends_with(':') && (text.contains(": In ") || text.contains(": At ")))
        || (text.ends_with(" generated.") && number(text).is_some())
}

impl LineParser for Compiler {
    fn line(&mut self, line: &Line, sink: &mut Sink) -> bool {
        if !self.message.is_empty() && self.place_message(line.text, sink) {
            return true;
        }
        if is_framing(line.text)
            || diagnostic(line.text).is_some_and(|found| self.emit(&found, sink))
        {
            return true;
        }
        if has_severity(line.text) {
            self.message.push(line);
        }
        !self.message.is_empty()
    }

    fn finish(&mut self, sink: &mut Sink) -> Result<(), ImportError> {
        self.message.skip(sink);
        Ok(())
    }
}
