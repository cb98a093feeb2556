//! Reads Source Insight's search results: `---- slot Matches (3 in 2 files) ----`, then `a.c (src): text`.
//!
//! A row may also have its function and its number: `drain in a.c (src) line 9 : text`.

use crate::import::line::Line;
use crate::import::parser::LineParser;
use crate::import::scan::{has_extension, is_possible_path};
use crate::import::sink::Sink;
use crate::model::Row;

#[derive(Default)]
pub struct SourceInsight {
    has_title: bool,
}

fn query_of_title(text: &str) -> Option<&str> {
    let (query, count) = text
        .trim_ascii_end()
        .strip_prefix("---- ")?
        .rsplit_once(" Matches (")?;
    count.ends_with(") ----").then_some(query)
}

impl SourceInsight {
    fn read_row(&self, text: &str, sink: &mut Sink) -> Option<()> {
        // The colon of a drive or of `Ring::put` has no blank beside it.
        let ends_place = |&at: &usize| {
            let after = &text[at + 1..];
            text[..at].ends_with([' ', ')'])
                || (!after.starts_with(['\\', ':']) && !text[..at].ends_with(':'))
        };
        let colon = memchr::memchr_iter(b':', text.as_bytes()).find(ends_place)?;
        let (place, code) = (&text[..colon], &text[colon + 1..]);
        let code = code
            .strip_prefix(' ')
            .filter(|_| place.ends_with(' '))
            .unwrap_or(code);
        let place = place.trim_ascii_end();
        let numbered = place
            .rsplit_once(" line ")
            .and_then(|(place, line)| Some((place, line.parse().ok()?)));
        let (place, line) = numbered.map_or((place, None), |(place, line)| (place, Some(line)));
        let (file, folder) = place
            .strip_suffix(')')
            .and_then(|it| it.split_once(" ("))
            .unwrap_or((place, ""));
        let (scope, file) = file
            .split_once(" in ")
            .map_or((None, file), |(scope, file)| (Some(scope), file));
        let is_shaped = !folder.is_empty() || line.is_some();
        if !is_possible_path(file)
            || !(self.has_title || (is_shaped && has_extension(file)))
            || (!is_shaped && file.contains(' '))
        {
            return None;
        }
        let slash = if folder.contains('/') { "/" } else { "\\" };
        let path = if folder.is_empty() {
            file.to_owned()
        } else {
            [folder.trim_end_matches(slash), file].join(slash)
        };
        sink.row(Row {
            path: Some(&path),
            line,
            scope,
            text: code,
            ..Row::default()
        });
        Some(())
    }
}

impl LineParser for SourceInsight {
    fn line(&mut self, line: &Line, sink: &mut Sink) -> bool {
        let Some(query) = query_of_title(line.text) else {
            return self.read_row(line.text, sink).is_some();
        };
        // The title does not say how the query was matched, so the rows must bear this out.
        sink.plain_query(query);
        sink.observations.is_format_certain = true;
        self.has_title = true;
        true
    }
}
