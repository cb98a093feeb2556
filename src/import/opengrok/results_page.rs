//! Reads the results page: a directory, then for each file `H A D`, its name and its rows.
//!
//! Pastes are often fragments, so a path holds as much as was seen: perhaps just the file's name.

use super::annotations::Annotations;
use super::framing::{is_pager, is_sentence, read_page_framing, read_results_title};
use crate::import::error::ImportError;
use crate::import::heading::Heading;
use crate::import::line::Line;
use crate::import::parser::LineParser;

use crate::import::scan::{has_extension, inner_numbers, is_possible_path, number_and_text};
use crate::import::sink::Sink;
use crate::model::Row;

#[derive(Default)]
pub struct ResultsPage {
    directory: String,
    file: Heading,
    /// The number of the file's last row, or zero while it has none.
    last_line: u32,
}

/// `/demo/src/`, perhaps with a description after it.
fn directory(text: &str) -> Option<&str> {
    let text = text.trim_ascii_end();
    let described = text.find("/ - ").map(|at| &text[..=at]);
    let path = described.unwrap_or(text.trim_end_matches(['!', ' ']));
    (path.starts_with('/')
        && path.ends_with('/')
        && !path.starts_with("/*")
        && !path.starts_with("//"))
    .then_some(path)
}

/// What follows the links to a file's history, annotation and download.
fn after_letters(text: &str) -> Option<&str> {
    let rest = ["H A D", "H\tA\tD", "HAD", "H D", "A D", "D"]
        .iter()
        .find_map(|letters| text.strip_prefix(letters))?;
    rest.starts_with([' ', '\t'])
        .then(|| rest.trim_ascii_start())
}

/// A file's name, and what follows it.
fn file(text: &str) -> Option<(&str, &str)> {
    let lettered = after_letters(text);
    let cells = lettered.unwrap_or(text);
    let before_number = || {
        let names = || inner_numbers(cells).map(|(name, ..)| name);
        names()
            .find(|name| has_extension(name))
            .or_else(|| names().next())
    };
    let name = match cells.split_once('\t') {
        Some((name, _))
            if before_number().is_none_or(|other| other.len() >= name.trim_ascii_end().len()) =>
        {
            name
        }
        _ => before_number().unwrap_or(cells),
    };
    let rest = cells[name.len()..].trim_ascii_start();
    let name = name.trim_ascii_end();
    let is_file = match lettered {
        Some(_) => text.starts_with('H') || is_possible_path(name),
        None => {
            let is_named = has_extension(name) && (!name.contains(' ') || cells.contains('\t'))
                || cells[name.len()..].starts_with('\t');
            let has_row = number_and_text(rest).is_some_and(|(_, code)| !code.is_empty());
            is_named && has_row && !name.starts_with('.') && is_possible_path(name)
        }
    };
    (is_file && !name.is_empty() && !name.contains('/')).then_some((name, rest))
}

impl ResultsPage {
    fn row(&mut self, text: &str, sink: &mut Sink) -> bool {
        let Some((number, text)) = number_and_text(text) else {
            return false;
        };
        self.last_line = number;
        sink.listing.provenance.lacks_indentation = true;
        let row = Annotations::RESULTS.split_row(text.trim_ascii_end());
        self.file.add(
            Row {
                line: Some(number),
                ..row
            },
            sink,
        );
        true
    }

    fn end_file(&mut self, sink: &mut Sink) {
        self.file.set(None, sink);
        self.last_line = 0;
    }
}

impl LineParser for ResultsPage {
    fn line(&mut self, line: &Line, sink: &mut Sink) -> bool {
        let text = line.text;
        if is_pager(text) {
            return true;
        }
        if let Some((number, rest)) = number_and_text(text) {
            let stands_apart = self.file.path().is_none() && self.last_line == 0
                || line.follows_blank && number <= self.last_line;
            if stands_apart && (rest.is_empty() || is_sentence(rest, self.last_line > 0)) {
                return rest.is_empty();
            }
            return self.row(text, sink);
        }
        if read_results_title(text, sink) {
            self.end_file(sink);
            self.directory.clear();
        } else if let Some(directory) = directory(text) {
            self.end_file(sink);
            directory.clone_into(&mut self.directory);
        } else if let Some((name, rest)) = file(text) {
            self.end_file(sink);
            self.file.set(Some([&self.directory, name].concat()), sink);
            sink.observations.is_format_certain |= text.starts_with("H A D");
            return rest.is_empty() || self.row(rest, sink);
        } else {
            return read_page_framing(text, self.file.path(), sink);
        }
        true
    }

    fn finish(&mut self, sink: &mut Sink) -> Result<(), ImportError> {
        self.end_file(sink);
        Ok(())
    }
}
