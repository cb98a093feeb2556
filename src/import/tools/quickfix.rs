//! Reads a saved Vim quickfix window: `path|9 col 6| text`.

use crate::import::findings::{Draft, severity_of};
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

/// A row, what stands between its number and its text, and whether it is a message.
fn parse(text: &str) -> Option<(Row<'_>, &str, bool)> {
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
    (!path.is_empty() && details.bytes().all(is_detail)).then_some((row, details, is_message))
}

impl Quickfix {
    pub fn new(head: &HeldLines) -> Self {
        let rows = || head.iter().filter_map(|line| parse(line.text));
        Self {
            holds_messages: rows().filter(|&(.., is_message)| is_message).count() * 2
                > rows().count(),
        }
    }
}

impl LineParser for Quickfix {
    fn line(&mut self, line: &Line, sink: &mut Sink) -> bool {
        let Some((row, details, _)) = parse(line.text) else {
            return false;
        };
        if self.holds_messages {
            let mut draft = Draft::new(row.text, details.split(' ').find_map(severity_of));
            (draft.path, draft.line) = (row.path.map(str::to_owned), row.line);
            draft.report.column = details
                .split_once(" col ")
                .and_then(|(_, it)| Some(number(it)?.0));
            draft.add_to(sink);
        } else {
            sink.listing.provenance.lacks_indentation = true;
            sink.row(row);
        }
        true
    }
}
