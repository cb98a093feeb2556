//! Takes a review file's rows out of its text as that arrives, so that the text is never held whole.
//!
//! Invariant: what is left of the text has its other faults on the same lines.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::rows::Table;

#[derive(Clone, Default)]
pub struct RowStream {
    pub table: Table,
    /// The text so far, with only line feeds in its list of rows.
    pub rest: Vec<u8>,
    /// The first thing wrong with that list.
    pub fault: Option<String>,
    unread: Vec<u8>,
    /// A long value is tried again only once this much is unread, or that would be quadratic.
    enough: usize,
    place: Place,
}

/// What comes next.
#[derive(Clone, Copy, Default, PartialEq)]
enum Place {
    #[default]
    Object,
    Key,
    Colon {
        is_rows: bool,
    },
    Value {
        is_rows: bool,
    },
    Comma,
    FirstRow,
    Row,
    RowComma,
    /// Nothing but blanks, if the file is sound.
    End,
    /// The text so far shows a fault, and the rest is not needed.
    Nothing,
}

/// How many bytes were read, and where that leads. `None` if the text ends too soon to tell.
type Advance = Option<(usize, Place)>;

impl RowStream {
    pub fn feed(&mut self, text: &[u8]) {
        if self.place != Place::Nothing {
            self.unread.extend_from_slice(text);
        }
    }

    /// Reads what it can of what was fed.
    pub fn read(&mut self, is_whole: bool) {
        if self.unread.len() < self.enough && !is_whole {
            return;
        }
        let mut unread = std::mem::take(&mut self.unread);
        let mut text = &unread[..];
        while let Some((length, next)) = self.advance(text, is_whole) {
            let is_row = matches!(self.place, Place::FirstRow | Place::Row | Place::RowComma);
            let (read, later) = text.split_at(length);
            if is_row && next != Place::Comma {
                (self.rest).extend(memchr::memchr_iter(b'\n', read).map(|_| b'\n'));
            } else {
                self.rest.extend_from_slice(read);
            }
            (text, self.place) = (later, next);
        }
        let left = text.len();
        unread.drain(..unread.len() - left);
        (self.unread, self.enough) = (unread, 2 * left);
    }

    fn advance(&mut self, text: &[u8], is_whole: bool) -> Advance {
        let first = *text.first()?;
        let blanks = text.iter().take_while(|it| b" \t\r\n".contains(it)).count();
        let broken = (text.len(), Place::Nothing);
        Some(match (self.place, first) {
            _ if blanks > 0 => (blanks, self.place),
            (Place::Object, b'{') | (Place::Comma, b',') => (1, Place::Key),
            (Place::Key, b'"') => match value::<String>(text, is_whole)? {
                Ok((key, length)) => (
                    length,
                    Place::Colon {
                        is_rows: key == "rows",
                    },
                ),
                Err(_) => broken,
            },
            (Place::Colon { is_rows }, b':') => (1, Place::Value { is_rows }),
            (Place::Value { is_rows: true }, b'[') => (1, Place::FirstRow),
            (Place::Value { .. }, _) => value::<IgnoredAny>(text, is_whole)?
                .map_or(broken, |(_, length)| (length, Place::Comma)),
            (Place::Comma, b'}') => (1, Place::End),
            (Place::FirstRow | Place::RowComma, b']') => (1, Place::Comma),
            (Place::RowComma, b',') => (1, Place::Row),
            (Place::FirstRow | Place::Row, _) => self.row(text, is_whole)?,
            (Place::RowComma, _) => {
                self.blame("expected `,` or `]`", 1);
                broken
            }
            _ => broken,
        })
    }

    /// After a fault, rows are only passed over: the file may yet prove to be of a newer version.
    fn row(&mut self, text: &[u8], is_whole: bool) -> Advance {
        if self.fault.is_none() {
            match value(text, is_whole)? {
                Ok((row, length)) => {
                    if let Err(problem) = self.table.push(row) {
                        self.blame(problem, 1);
                    }
                    return Some((length, Place::RowComma));
                }
                Err(error) => {
                    let message = error.to_string();
                    let (problem, _) = message.rsplit_once(" at line ").unwrap_or((&message, ""));
                    self.blame(problem, error.line());
                }
            }
        }
        let passed = value::<IgnoredAny>(text, is_whole)?;
        Some(passed.map_or((text.len(), Place::Nothing), |(_, length)| {
            (length, Place::RowComma)
        }))
    }

    /// `line` counts from that of the unread text, as 1.
    fn blame(&mut self, problem: &str, line: usize) {
        if self.fault.is_none() {
            let line = line + memchr::memchr_iter(b'\n', &self.rest).count();
            self.fault = Some(format!("{problem} at line {line}"));
        }
    }
}

/// The value that `text` starts with, and its length. `None` if more text could make it another.
fn value<'a, T: Deserialize<'a>>(
    text: &'a [u8],
    is_whole: bool,
) -> Option<serde_json::Result<(T, usize)>> {
    let mut values = serde_json::Deserializer::from_slice(text).into_iter();
    match values.next()? {
        Ok(_) if values.byte_offset() == text.len() && !is_whole => None,
        Err(error) if error.is_eof() && !is_whole => None,
        value => Some(value.map(|value| (value, values.byte_offset()))),
    }
}
