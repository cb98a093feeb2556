//! Reads the "Lines Matching" page: a line number, the code, then perhaps `in f()` and a tag.
//!
//! Only an `xref:` line names the file, and the title may be missing: neither is ever invented.

use super::annotations::Annotations;
use super::framing::{is_sentence, read_lines_title, read_page_framing};
use crate::import::error::ImportError;
use crate::import::heading::Heading;
use crate::import::held::HeldLines;
use crate::import::line::Line;
use crate::import::parser::LineParser;
use crate::import::scan::{UNKNOWN_PATH, number_and_text};
use crate::import::sink::Sink;
use crate::model::Row;

pub struct LinesPage {
    annotations: Annotations,
    file: Heading,
    /// The number of the last row: zero right after a title, and `u32::MAX` before any row or title.
    last_line: u32,
}

impl LinesPage {
    pub fn new(head: &HeldLines) -> Self {
        Self {
            annotations: Annotations::for_head(head),
            file: Heading::default(),
            last_line: u32::MAX,
        }
    }
}

impl LineParser for LinesPage {
    fn line(&mut self, line: &Line, sink: &mut Sink) -> bool {
        if let Some((number, text)) = number_and_text(line.text) {
            let is_first = self.last_line == u32::MAX;
            let stands_apart = (is_first || line.follows_blank) && number <= self.last_line;
            if stands_apart && is_sentence(text, !is_first) {
                return false;
            }
            self.last_line = number;
            let row = self.annotations.split_row(text);
            self.file.add(
                Row {
                    line: Some(number),
                    ..row
                },
                sink,
            );
            return true;
        }
        if let Some(path) = line.text.strip_prefix("xref:") {
            let path = path
                .rsplit_once(" (revision ")
                .map_or(path, |(path, _)| path)
                .trim();
            let is_known = !path.is_empty() && path != UNKNOWN_PATH;
            self.file.set(is_known.then(|| path.to_owned()), sink);
        } else if !read_lines_title(line.text, sink) {
            return read_page_framing(line.text, self.file.path(), sink);
        }
        self.last_line = 0;
        true
    }

    fn finish(&mut self, sink: &mut Sink) -> Result<(), ImportError> {
        self.file.set(None, sink);
        Ok(())
    }
}
