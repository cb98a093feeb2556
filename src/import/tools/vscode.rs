//! Reads VS Code's search editor: `# Query:` lines, then `path:` and rows such as `  9: text`.

use super::search_box::SearchBox;
use crate::import::error::ImportError;
use crate::import::heading::Heading;
use crate::import::held::HeldLines;
use crate::import::line::Line;
use crate::import::notices::Notice;
use crate::import::parser::LineParser;
use crate::import::scan::{is_clear_path, is_possible_path, number};
use crate::import::sink::Sink;
use crate::model::{Role, Row};

const OTHER_HEADERS: &[&str] = &[
    "# Flags:",
    "# Including:",
    "# Excluding:",
    "# ContextLines:",
];

pub struct VsCode {
    search: SearchBox,
    file: Heading,
}

pub(super) fn row(text: &str) -> Option<Row<'_>> {
    let (line, rest) = number(text)?;
    let (role, text) = match rest.as_bytes() {
        [b':', b' ', ..] => (Role::Match, &rest[2..]),
        [b' ', b' ', ..] => (Role::Context, &rest[2..]),
        [b':'] => (Role::Match, ""),
        [] | [b' '] => (Role::Context, ""),
        _ => return None,
    };
    Some(Row {
        line: Some(line),
        role,
        text,
        ..Row::default()
    })
}

/// Whether `text` is like `3 results - 2 files`, in any language.
fn is_count(text: &str) -> bool {
    let has_digit = |part: &str| part.contains(|letter: char| letter.is_ascii_digit());
    text == "No Results"
        || text
            .split_once(" - ")
            .is_some_and(|(results, files)| has_digit(results) && has_digit(files))
}

impl VsCode {
    pub fn new(head: &HeldLines) -> Self {
        let flags = head
            .iter()
            .find_map(|line| line.text.strip_prefix("# Flags:"))
            .unwrap_or_default();
        Self {
            search: SearchBox {
                keeps_case: flags.contains("CaseSensitive"),
                is_whole_word: flags.contains("WordMatch"),
                is_regex: flags.contains("RegExp"),
            },
            file: Heading::default(),
        }
    }

    fn read_query(&self, escaped: &str, sink: &mut Sink) {
        let pieces: Vec<_> = escaped
            .split(r"\\")
            .map(|piece| piece.replace(r"\n", "\n"))
            .collect();
        let query = pieces.join(r"\");
        let lines = query.lines().map(str::trim).filter(|line| !line.is_empty());
        sink.observations.is_format_certain = true;
        sink.observations.clues.query(
            &query.replace('\n', " "),
            lines.map(|line| self.search.pattern(line)),
        );
    }
}

impl LineParser for VsCode {
    fn line(&mut self, line: &Line, sink: &mut Sink) -> bool {
        if let Some(row) = row(line.text).filter(|_| self.file.path().is_some()) {
            self.file.add(row, sink);
            if !row.text.is_ascii() && row.text.contains('⟪') {
                sink.notice(Notice::Clipped, "");
            }
            return true;
        }
        let text = line.text.trim_ascii_end();
        let is_path = |path: &&str| {
            is_clear_path(path)
                || is_possible_path(path)
                || (sink.observations.is_format_certain && line.follows_blank)
        };
        if let Some(query) = text.strip_prefix("# Query:") {
            self.read_query(query.trim_ascii_start(), sink);
        } else if OTHER_HEADERS.iter().any(|start| text.starts_with(start)) {
            return true;
        } else if let Some(path) = text.strip_suffix(':').filter(is_path) {
            self.file.set(Some(path.to_owned()), sink);
        } else if text.starts_with("The result set only contains a subset") {
            sink.notice(Notice::OnePage, "only as many results as VS Code shows");
        } else {
            // It may be a heading after all, and then the rows under it are not the last file's.
            if text.ends_with(':') && line.follows_blank {
                self.file.set(None, sink);
            }
            return self.file.path().is_none() && is_count(text);
        }
        true
    }

    fn finish(&mut self, sink: &mut Sink) -> Result<(), ImportError> {
        self.file.set(None, sink);
        Ok(())
    }
}
