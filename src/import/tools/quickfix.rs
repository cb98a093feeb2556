//! Reads a saved Vim quickfix window: `path|9 col 6| text`.

use crate::import::held::HeldLines;
use crate::import::line::Line;
use crate::import::parser::LineParser;
use crate::import::scan::number;
use crate::import::sink::Sink;
use crate::model::Row;

pub struct Quickfix {
    /// The list came from a compiler, not from a search.
    holds_messages: bool,
}

/// A row, and whether it is a message.
fn parse(text: &str) -> Option<(Row<'_>, bool)> {
    let (path, rest) = text.split_once('|')?;
    let (line, rest) = number(rest)?;
    let (details, text) = rest.split_once('|')?;
    let is_detail = |byte: u8| byte.is_ascii_alphanumeric() || b" -".contains(&byte);
    let text = text.strip_prefix(' ').or(text.is_empty().then_some(text))?;
    let row = Row {
        path: Some(path),
        line: Some(line),
        text,
        ..Row::default()
    };
    let has_type = details.ends_with(|last: char| last.is_ascii_alphabetic());
    let is_message = has_type
        || ["warning: ", "error: ", "note: "]
            .iter()
            .any(|start| text.starts_with(start));
    (!path.is_empty() && details.bytes().all(is_detail)).then_some((row, is_message))
}

impl Quickfix {
    pub fn new(head: &HeldLines) -> Self {
        let rows = || head.iter().filter_map(|line| parse(line.text));
        Self {
            holds_messages: rows().filter(|&(_, is_message)| is_message).count() * 2
                > rows().count(),
        }
    }
}

impl LineParser for Quickfix {
    fn line(&mut self, line: &Line, sink: &mut Sink) -> bool {
        sink.listing.provenance.is_prose = self.holds_messages;
        sink.listing.provenance.lacks_indentation = true;
        parse(line.text).map(|(row, _)| sink.row(row)).is_some()
    }
}
