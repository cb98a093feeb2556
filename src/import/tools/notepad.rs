//! Reads Notepad++'s search results: a title, `path (3 hits)`, and rows such as `Line 9: text`.
//!
//! The words are translated, so only the shapes are relied on.

use super::search_box::SearchBox;
use crate::import::error::ImportError;
use crate::import::heading::Heading;
use crate::import::line::Line;
use crate::import::parser::LineParser;
use crate::import::scan::{is_clear_path, is_digits, number};
use crate::import::sink::Sink;
use crate::model::Row;

#[derive(Default)]
pub struct NotepadPlusPlus {
    has_title: bool,
    file: Heading,
}

fn row(text: &str) -> Option<(u32, &str)> {
    let (word, rest) = text.split_at(text.bytes().position(|byte| byte == b' ')?);
    let (line, rest) = number(rest.trim_ascii_start())?;
    let text = rest.strip_prefix(": ").or((rest == ":").then_some(""))?;
    word.chars()
        .all(char::is_alphabetic)
        .then_some((line, text))
}

/// What stands before a count in brackets, and the rest.
fn before_count(text: &str) -> Option<(&str, &str)> {
    let (before, count) = text.rsplit_once(" (")?;
    let (inside, after) = count.split_once(')')?;
    let is_word = |word: &str| {
        word.trim_end_matches([':', ','])
            .chars()
            .all(char::is_alphabetic)
    };
    let has_count = inside.split(' ').any(is_digits)
        && inside.split(' ').any(is_word)
        && inside
            .split(' ')
            .all(|word| is_digits(word) || is_word(word));
    has_count.then_some((before, after))
}

fn read_title(before: &str, options: &str, sink: &mut Sink) -> bool {
    let Some((word, query)) = before
        .strip_suffix('"')
        .and_then(|title| title.split_once(" \""))
    else {
        return false;
    };
    let search = SearchBox {
        keeps_case: options.contains("Case"),
        is_whole_word: options.contains("Word"),
        is_regex: options.contains("RegEx"),
    };
    // Older titles do not say whether the query is a regular expression, so their rows must tell.
    let is_plain = !options.is_empty() || !query.contains(['\\', '|', '[', '*', '+', '^', '$']);
    let pattern = (is_plain && !options.contains("Extended")).then(|| search.pattern(query));
    sink.observations.is_format_certain |= word == "Search";
    sink.observations.clues.query(query, pattern);
    true
}

impl LineParser for NotepadPlusPlus {
    fn line(&mut self, line: &Line, sink: &mut Sink) -> bool {
        if let Some((number, text)) =
            row(line.text).filter(|_| self.file.path().is_some() || line.text.starts_with("Line "))
        {
            sink.observations.is_format_certain |= self.has_title && self.file.path().is_some();
            self.file.add(
                Row {
                    line: Some(number),
                    text,
                    ..Row::default()
                },
                sink,
            );
            return true;
        }
        let Some((before, after)) = before_count(line.text.trim_ascii_end()) else {
            return false;
        };
        if read_title(before, after, sink) {
            self.has_title = true;
            self.file.set(None, sink);
            return true;
        }
        // A tab that was never saved has a name such as `new 1`.
        let is_file = after.is_empty()
            && (is_clear_path(before)
                || line.text.contains(" hit")
                || (self.has_title && line.margin > 0));
        // If it is a heading after all, the rows under it are not the last file's.
        self.file.set(is_file.then(|| before.to_owned()), sink);
        is_file
    }

    fn finish(&mut self, sink: &mut Sink) -> Result<(), ImportError> {
        self.file.set(None, sink);
        Ok(())
    }
}
