//! Reads Visual Studio's Find Results: `Find all "slot", …`, then rows such as `C:\a.c(9):text`.

use super::search_box::SearchBox;
use crate::import::line::Line;
use crate::import::parser::LineParser;
use crate::import::scan::{MAX_PATH_BYTES, is_possible_path, number};
use crate::import::sink::Sink;
use crate::model::Row;

#[derive(Default)]
pub struct VisualStudio {
    last_path: String,
}

/// Splits at the first `(9):` or `(9,6):`, since a path may hold `(x86)` or `(2)`.
fn split_row(text: &str) -> Option<(&str, u32, &str)> {
    let start = &text.as_bytes()[..text.len().min(MAX_PATH_BYTES)];
    memchr::memchr_iter(b'(', start).find_map(|at| {
        let (line, rest) = number(&text[at + 1..])?;
        let rest = rest
            .strip_prefix(',')
            .and_then(number)
            .map_or(rest, |(_, rest)| rest);
        Some((&text[..at], line, rest.strip_prefix("):")?))
    })
}

fn read_header(text: &str, sink: &mut Sink) -> bool {
    let header = text.strip_prefix("Find all \"");
    let Some((query, options)) = header.and_then(|header| header.split_once("\", ")) else {
        return false;
    };
    let search = SearchBox {
        keeps_case: options.contains("Match case"),
        is_whole_word: options.contains("Whole word"),
        is_regex: options.contains("Regular expressions"),
    };
    sink.observations.is_format_certain = true;
    sink.observations
        .clues
        .query(query, [search.pattern(query)]);
    true
}

impl LineParser for VisualStudio {
    fn line(&mut self, line: &Line, sink: &mut Sink) -> bool {
        let row = split_row(line.text).filter(|&(path, ..)| {
            !path.is_empty() && (path == self.last_path || is_possible_path(path))
        });
        let Some((path, number, text)) = row else {
            return read_header(line.text, sink) || line.text.starts_with("Matching lines: ");
        };
        path.clone_into(&mut self.last_path);
        sink.row(Row {
            path: Some(path),
            line: Some(number),
            text,
            ..Row::default()
        });
        true
    }
}
