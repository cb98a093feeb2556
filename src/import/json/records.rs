//! Reads streams of JSON records, one to a line or spread over several as `jq` prints them.
//!
//! A record that does not parse is skipped and the rest still load. If none parses, that is an error.

use super::problem::problem;
use super::{own, ripgrep};
use crate::import::error::ImportError;
use crate::import::grep::read_tool_message;
use crate::import::held::HeldLines;
use crate::import::line::Line;
use crate::import::notices::Notice;
use crate::import::parser::LineParser;
use crate::import::sink::Sink;

/// Adds the rows of one record.
type ReadRecord = fn(&str, &mut Sink) -> serde_json::Result<()>;

pub struct Records {
    read_record: ReadRecord,
    /// The lines so far of a record that has several.
    open: HeldLines,
    first_error: Option<ImportError>,
}

impl Records {
    pub fn of_ripgrep() -> Self {
        Self::new(ripgrep::read_record)
    }

    pub fn of_refsift() -> Self {
        Self::new(own::read_record)
    }

    fn new(read_record: ReadRecord) -> Self {
        Self {
            read_record,
            open: HeldLines::default(),
            first_error: None,
        }
    }

    fn read_text(&mut self, text: &str, number: u32, sink: &mut Sink) -> bool {
        let record = text.trim_ascii_end().trim_end_matches(',');
        let Err(error) = (self.read_record)(record, sink) else {
            sink.observations.is_format_certain = true;
            return true;
        };
        if error.is_eof() {
            sink.notice(Notice::CutShort, &number.to_string());
        }
        self.first_error
            .get_or_insert_with(|| problem(number, &error));
        false
    }

    fn close(&mut self, sink: &mut Sink) {
        let mut lines = std::mem::take(&mut self.open);
        if lines
            .first()
            .is_some_and(|first| !self.read_text(lines.text(), first.number, sink))
        {
            lines.skip(sink);
        }
        lines.clear();
        self.open = lines;
    }
}

impl LineParser for Records {
    fn line(&mut self, line: &Line, sink: &mut Sink) -> bool {
        let text = line.text.trim_ascii_end();
        if let Some(first) = self.open.first() {
            let closes = line.margin <= first.margin && text.starts_with('}');
            self.open.push(line);
            if closes || self.open.is_full() {
                self.close(sink);
            }
            return true;
        }
        match text {
            "{" => self.open.push(line),
            "[" | "]" => {}
            _ if text.starts_with(['{', '[']) => return self.read_text(text, line.number, sink),
            _ => return read_tool_message(text, sink),
        }
        true
    }

    fn finish(&mut self, sink: &mut Sink) -> Result<(), ImportError> {
        self.close(sink);
        self.first_error
            .take()
            .filter(|_| sink.listing.rows.is_empty())
            .map_or(Ok(()), Err)
    }
}
