//! Reads Sublime Text's Find Results: `Searching 9 files for "slot"`, then `path:` and rows such as `  9: text`.

use super::search_box::SearchBox;
use super::vscode::row;
use crate::import::error::ImportError;
use crate::import::heading::Heading;
use crate::import::line::Line;
use crate::import::notices::Notice;
use crate::import::parser::LineParser;
use crate::import::scan::{is_possible_path, number};
use crate::import::sink::Sink;

#[derive(Default)]
pub struct Sublime {
    file: Heading,
}

fn read_header(text: &str, sink: &mut Sink) -> Option<()> {
    let (count, rest) = text.strip_prefix("Searching ")?.split_once(" for \"")?;
    let (query, options) = rest.rsplit_once('"').filter(|_| count.contains(" file"))?;
    let search = SearchBox {
        keeps_case: options.contains("case sensitive"),
        is_whole_word: options.contains("whole word"),
        is_regex: options.contains("regex"),
    };
    sink.observations.is_format_certain = true;
    sink.observations
        .clues
        .query(query, [search.pattern(query)]);
    Some(())
}

/// `3 matches across 2 files`, `1 match in 1 file` or `0 matches`.
fn is_total(text: &str) -> bool {
    text == "0 matches"
        || number(text)
            .is_some_and(|(_, rest)| rest.starts_with(" match") && rest.contains(" file"))
}

impl LineParser for Sublime {
    fn line(&mut self, line: &Line, sink: &mut Sink) -> bool {
        if let Some(row) = row(line.text).filter(|_| self.file.path().is_some()) {
            self.file.add(row, sink);
            return true;
        }
        let text = line.text.trim_ascii_end();
        if read_header(text, sink).is_some() || is_total(text) {
            self.file.set(None, sink);
        } else if let Some(path) = text.strip_suffix(':') {
            // A tab that was never saved has a name such as `<untitled 3>`.
            let is_path = is_possible_path(path)
                || path.starts_with('<')
                || (sink.observations.is_format_certain && line.follows_blank);
            self.file.set(is_path.then(|| path.to_owned()), sink);
            return is_path;
        } else if let Some(problem) = text.strip_prefix("ERROR: ") {
            sink.notice(Notice::ToolMessage, problem);
        } else {
            return text == "<binary>" || text.bytes().all(|byte| byte == b'.');
        }
        true
    }

    fn finish(&mut self, sink: &mut Sink) -> Result<(), ImportError> {
        self.file.set(None, sink);
        Ok(())
    }
}
