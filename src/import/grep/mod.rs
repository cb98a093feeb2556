//! Reads grep, git grep and ripgrep: `path:9:text` and its relatives.
//!
//! No rule on one line is always right, as paths hold colons and `-2-`. So the layout is decided
//! for the whole listing, and a line that reads two ways waits for its neighbours to decide.

mod headed;
mod prefixed;
mod unnumbered;

use std::borrow::Cow;

pub use unnumbered::{Unnumbered, lacks_numbers};

use super::lines::{Held, Line, Parser};
use super::remarks::Remark;
use super::scan::{self, MAX_PATH_BYTES};
use super::sink::Sink;
use crate::model::{Role, Row, Rows};

const GROUP_SEPARATOR: &str = "--";

/// A parser for rows with line numbers, whether each names its path or stands under a heading.
pub fn numbered(head: &Held, has_columns: bool) -> Box<dyn Parser> {
    let mut style = Style {
        has_columns,
        has_tabs: false,
    };
    let (mut bare, mut prefixed, mut padded, mut tabbed) = (0, 0, 0, 0);
    for line in head.iter() {
        let (is_padded, numbered) = match Numbered::parse(line.text) {
            Some(numbered) if numbered.separator == b':' => {
                bare += 1;
                (line.margin > 0, numbered)
            }
            Some(_) => continue,
            None => {
                let Some((at, numbered)) = prefixed::first_match(line.text, true) else {
                    continue;
                };
                prefixed += 1;
                (line.text[at + 1..].starts_with(' '), numbered)
            }
        };
        padded += usize::from(is_padded);
        tabbed += usize::from(numbered.text.starts_with('\t'));
    }
    let is_headed = bare > prefixed;
    // An indented paste has a margin too, but there the numbers are not right-aligned.
    let is_aligned = || {
        let mut ends = head.iter().filter_map(|line| {
            Some((
                line.margin,
                line.text.len() - Numbered::parse(line.text)?.text.len(),
            ))
        });
        let first = ends.next().unwrap_or_default();
        ends.any(|(margin, width)| margin != first.0 && margin + width == first.0 + first.1)
    };
    style.has_tabs = padded > 0 && tabbed == bare + prefixed && (!is_headed || is_aligned());
    if is_headed {
        Box::new(headed::Headed::new(style))
    } else {
        Box::new(prefixed::Prefixed::new(style, head))
    }
}

/// Whether every match, read without columns, starts with a column that fits its text.
pub fn has_columns(rows: &Rows) -> bool {
    let matches = || {
        rows.ids()
            .filter(|&row| rows.role(row) == Role::Match)
            .map(|row| rows.text(row))
    };
    let fits = |(column, text): (u32, &str)| {
        column as usize <= text.len() + 1 || text.len() >= 1000 || is_omitted(text)
    };
    matches().all(|text| column(text).is_some_and(fits)) && !matches().all(starts_with_time)
}

fn starts_with_time(text: &str) -> bool {
    let shape = |byte: u8| if byte.is_ascii_digit() { b'0' } else { byte };
    [&b"00:00:00"[..], b"0:00:00"].iter().any(|time| {
        text.bytes()
            .map(shape)
            .take(time.len())
            .eq(time.iter().copied())
    })
}

#[inline]
fn column(text: &str) -> Option<(u32, &str)> {
    let (column, rest) = scan::number(text)?;
    Some((column, rest.strip_prefix([':', '\0'])?))
}

/// What ripgrep prints for a line longer than `--max-columns`.
#[inline]
fn is_omitted(text: &str) -> bool {
    text.ends_with(']') && (text.starts_with("[Omitted long ") || text.contains(" [... "))
}

/// A line number, the separator after it, and the rest of the line.
#[derive(Clone, Copy)]
struct Numbered<'a> {
    line: u32,
    separator: u8,
    text: &'a str,
}

impl<'a> Numbered<'a> {
    #[inline]
    fn parse(text: &'a str) -> Option<Self> {
        let (line, rest) = scan::number(text)?;
        Some(Self {
            line,
            text: rest.strip_prefix([':', '-', '=', '\0'])?,
            separator: rest.as_bytes()[0],
        })
    }

    #[inline]
    fn role(&self) -> Role {
        match self.separator {
            b'-' | b'=' => Role::Context,
            _ => Role::Match,
        }
    }
}

#[derive(Clone, Copy)]
struct Style {
    has_columns: bool,
    /// `grep -T` pads the number and puts a tab before the text.
    has_tabs: bool,
}

impl Style {
    /// Adds the row that `numbered`, the end of `line`, holds.
    #[inline]
    fn emit(self, path: Option<&str>, numbered: Numbered, line: &Line, sink: &mut Sink) {
        let role = numbered.role();
        let mut text = numbered.text;
        let mut hit = None;
        if self.has_columns
            && role == Role::Match
            && let Some((column, rest)) = column(text)
        {
            (hit, text) = (Some(column as usize - 1), rest);
        }
        if self.has_tabs {
            text = text.strip_prefix('\t').unwrap_or(text);
        }
        let row = Row {
            path,
            line: Some(numbered.line),
            role,
            text,
            ..Row::default()
        };
        emit(row, hit, line, sink);
    }
}

/// Adds a row whose text is the end of `line`, with the byte at which a hit is said to start.
#[inline]
fn emit(row: Row, hit: Option<usize>, line: &Line, sink: &mut Sink) {
    let id = sink.row(row);
    sink.mark(id, line.styled_from(line.text.len() - row.text.len()));
    if let Some(start) = hit {
        sink.findings.clues.hit_starts(row.text, start);
    }
    if is_omitted(row.text) {
        sink.remark(Remark::Clipped, "");
    }
}

/// Takes a line in which the tool speaks for itself.
pub fn read_notice(text: &str, sink: &mut Sink) -> bool {
    const TOOLS: [&str; 6] = ["grep", "egrep", "fgrep", "zgrep", "ggrep", "rg"];
    if text.len() > MAX_PATH_BYTES || !text.contains(' ') {
        return false;
    }
    let text = text.trim_ascii_end();
    let message = text
        .split_once(": ")
        .and_then(|(tool, message)| TOOLS.contains(&tool.rsplit('/').next()?).then_some(message));
    let said = message.unwrap_or(text);
    // In a row, a colon with no blank after it comes first.
    let is_row = text
        .split_once(':')
        .is_some_and(|(_, rest)| !rest.starts_with([' ', '\\']));
    if is_row && !text.starts_with("Binary file ") {
        return false;
    }
    let binary = (said.strip_prefix("Binary file "))
        .and_then(|rest| rest.strip_suffix(" matches"))
        .or_else(|| {
            let (path, rest) = said.split_once(": ").unwrap_or(("", said));
            let is_binary = (rest == "binary file matches" && message.is_some())
                || rest.starts_with("binary file matches (found ")
                || rest.starts_with("WARNING: stopped searching binary file");
            is_binary.then_some(path)
        });
    match binary {
        Some(path) => sink.remark(Remark::BinaryFile, path),
        None if message.is_some() || (text.ends_with(')') && text.contains(" (os error ")) => {
            sink.remark(Remark::ToolMessage, said);
        }
        None => return false,
    }
    sink.findings.is_certain |= binary.is_some();
    true
}

/// Undoes git's quoting of an unusual path, which may follow a revision: `"caf\303\251.h"`.
pub fn unquote(path: &str) -> Cow<'_, str> {
    let quoted = path.strip_suffix('"').and_then(|rest| rest.split_once('"'));
    let Some((revision, body)) = quoted.filter(|(revision, body)| {
        (revision.is_empty() || revision.ends_with(':')) && body.contains('\\')
    }) else {
        return Cow::Borrowed(path);
    };
    let mut bytes = revision.as_bytes().to_vec();
    let mut rest = body.as_bytes();
    while let [first, after @ ..] = rest {
        let (byte, after) = match (first, after) {
            (
                b'\\',
                [
                    high @ b'0'..=b'3',
                    middle @ b'0'..=b'7',
                    low @ b'0'..=b'7',
                    after @ ..,
                ],
            ) => ((high & 7) << 6 | (middle & 7) << 3 | (low & 7), after),
            (b'\\', [letter, after @ ..]) => {
                let control = b"abtnvfr".iter().position(|name| name == letter);
                (control.map_or(*letter, |index| 7 + index as u8), after)
            }
            _ => (*first, after),
        };
        bytes.push(byte);
        rest = after;
    }
    Cow::Owned(String::from_utf8_lossy(&bytes).into_owned())
}

/// The path of the latest row.
#[derive(Default)]
struct CurrentPath {
    printed: String,
    unquoted: String,
}

impl CurrentPath {
    fn set(&mut self, printed: &str) {
        if self.printed != printed {
            printed.clone_into(&mut self.printed);
            unquote(printed).as_ref().clone_into(&mut self.unquoted);
        }
    }

    #[inline]
    fn get(&self) -> Option<&str> {
        Some(self.unquoted.as_str()).filter(|&path| !path.is_empty() && path != scan::UNKNOWN_PATH)
    }

    /// What follows this path in `text`.
    #[inline]
    fn strip<'a>(&self, text: &'a str) -> Option<&'a str> {
        text.strip_prefix(self.printed.as_str())
            .filter(|_| !self.printed.is_empty())
    }
}
