//! What follows the path in a row of grep's: a line number, a separator, perhaps a column, and text.

use crate::import::line::Line;
use crate::import::notices::Notice;
use crate::import::scan;
use crate::import::sink::Sink;
use crate::model::{Role, Row};

pub const GROUP_SEPARATOR: &str = "--";

pub fn starts_with_time(text: &str) -> bool {
    let shape = |byte: u8| if byte.is_ascii_digit() { b'0' } else { byte };
    [&b"00:00:00"[..], b"0:00:00"].iter().any(|time| {
        text.bytes()
            .map(shape)
            .take(time.len())
            .eq(time.iter().copied())
    })
}

#[inline]
pub fn column(text: &str) -> Option<(u32, &str)> {
    let (column, rest) = scan::number(text)?;
    Some((column, rest.strip_prefix([':', '\0'])?))
}

/// Whether `text` is what ripgrep prints for a line longer than `--max-columns`.
#[inline]
pub fn is_omitted(text: &str) -> bool {
    text.ends_with(']') && (text.starts_with("[Omitted long ") || text.contains(" [... "))
}

/// A line number, the separator after it, and the rest of the line.
#[derive(Clone, Copy)]
pub struct Numbered<'a> {
    pub line: u32,
    pub separator: u8,
    pub text: &'a str,
}

impl<'a> Numbered<'a> {
    #[inline]
    pub fn parse(text: &'a str) -> Option<Self> {
        let (line, rest) = scan::number(text)?;
        Some(Self {
            line,
            text: rest.strip_prefix([':', '-', '=', '\0'])?,
            separator: rest.as_bytes()[0],
        })
    }

    /// The number that follows the line's own, and the text after that.
    pub fn offset(&self) -> Option<(u64, &'a str)> {
        let (digits, rest) = self.text.split_once(char::from(self.separator))?;
        Some((
            digits.parse().ok().filter(|_| scan::is_digits(digits))?,
            rest,
        ))
    }

    #[inline]
    pub fn role(&self) -> Role {
        match self.separator {
            b'-' | b'=' => Role::Context,
            _ => Role::Match,
        }
    }
}

#[derive(Clone, Copy)]
pub struct RowLayout {
    pub has_columns: bool,
    /// `grep -T` pads the number and puts a tab before the text.
    pub has_tabs: bool,
    /// `grep -b` puts the line's offset in its file before the text.
    pub has_offsets: bool,
    /// PowerShell prints context like matches, but for one more `>` before those. This many mark context.
    pub quotes_of_context: Option<usize>,
}

impl RowLayout {
    /// Adds the row that `numbered`, the end of `line`, holds.
    #[inline]
    pub fn emit(self, path: Option<&str>, numbered: Numbered, line: &Line, sink: &mut Sink) {
        let role = if self.quotes_of_context == Some(line.quotes) {
            Role::Context
        } else {
            numbered.role()
        };
        let mut text = numbered.text;
        if self.has_offsets {
            text = numbered.offset().map_or(text, |(_, rest)| rest);
        }
        let mut hit = None;
        if self.has_columns
            && role == Role::Match
            && let Some((column, rest)) = column(text)
        {
            hit = Some(column as usize - 1);
            text = rest;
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
pub fn emit(row: Row, hit: Option<usize>, line: &Line, sink: &mut Sink) {
    let id = sink.row(row);
    sink.add_hits(id, line.styled_from(line.text.len() - row.text.len()));
    if let Some(start) = hit {
        sink.observations.clues.hit_starts(row.text, start);
    }
    if is_omitted(row.text) {
        sink.notice(Notice::Clipped, "");
    }
}
