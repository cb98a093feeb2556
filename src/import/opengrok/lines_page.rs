//! Reads the "Lines Matching" page: a line number, the code, then perhaps `in f()` and a tag.
//!
//! Only an `xref:` line names the file, and the title may be missing: neither is ever invented.

use super::annotations::Annotations;
use super::framing::{is_sentence, read_furniture, read_lines_title};
use crate::import::lines::{Held, Line, Parser};
use crate::import::scan::number_and_text;
use crate::import::sink::Sink;
use crate::model::Row;

pub struct LinesPage {
    annotations: Annotations,
    path: Option<String>,
    /// Zero right after a title, where any row may come, and the highest number before one.
    last_line: u32,
}

impl LinesPage {
    pub fn new(head: &Held) -> Self {
        Self {
            annotations: Annotations::for_head(head),
            path: None,
            last_line: u32::MAX,
        }
    }
}

impl Parser for LinesPage {
    fn line(&mut self, line: &Line, sink: &mut Sink) -> bool {
        if let Some((number, text)) = number_and_text(line.text) {
            let is_first = self.last_line == u32::MAX;
            let stands_apart = if is_first {
                line.number > 1 || text.ends_with(':')
            } else {
                line.follows_blank
            };
            if stands_apart && number <= self.last_line && is_sentence(text) {
                return false;
            }
            self.last_line = number;
            sink.row(Row {
                path: self.path.as_deref(),
                line: Some(number),
                ..self.annotations.peel(text)
            });
            return true;
        }
        if let Some(path) = line.text.strip_prefix("xref:") {
            let path = path
                .rsplit_once(" (revision ")
                .map_or(path, |(path, _)| path)
                .trim();
            self.path = (!path.is_empty()).then(|| path.to_owned());
        } else if !read_lines_title(line.text, sink) {
            return read_furniture(line.text, self.path.as_deref(), sink);
        }
        self.last_line = 0;
        true
    }
}
