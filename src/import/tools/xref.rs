//! Reads the `-x` layouts: Global's `symbol 9 path text`, and ctags' `symbol kind 9 path text`.

use super::symbol::occurrences;
use crate::import::line::Line;
use crate::import::parser::LineParser;
use crate::import::scan::{has_extension, inner_numbers, is_possible_path};
use crate::import::sink::Sink;
use crate::model::Row;

const PATH_WIDTH: usize = 16;
const MAX_PATH_WORDS: usize = 8;

pub struct Xref {
    has_kind: bool,
    last_path: String,
}

/// The path that starts `text`. It is not quoted, so it ends at the first word with an extension, else it is one word.
fn path(text: &str) -> &str {
    let is_path_word =
        |word: &&str| !word.is_empty() && !word.contains(['\t', ';', '=', '>', '"', '*', ':']);
    let mut words = text.split(' ');
    let first = words.next().unwrap_or_default();
    if has_extension(first) {
        return first;
    }
    let mut end = first.len();
    for word in words.take(MAX_PATH_WORDS).take_while(is_path_word) {
        end += 1 + word.len();
        if has_extension(word) {
            return &text[..end];
        }
    }
    first
}

impl Xref {
    pub fn new(has_kind: bool) -> Self {
        Self {
            has_kind,
            last_path: String::new(),
        }
    }

    fn parse<'a>(&mut self, text: &'a str) -> Option<(&'a str, Row<'a>)> {
        let (mut symbol, line, rest) = inner_numbers(text).next()?;
        let mut tag = None;
        if self.has_kind {
            let (name, kind) = symbol.rsplit_once(' ')?;
            let is_kind = kind.bytes().all(|byte| byte.is_ascii_alphanumeric());
            symbol = name.trim_ascii_end();
            tag = Some(is_kind.then_some(kind)?);
        }
        let path = path(rest);
        if path.is_empty() || (symbol.contains(' ') && !(self.has_kind && has_extension(path))) {
            return None;
        }
        if path != self.last_path {
            is_possible_path(path).then(|| path.clone_into(&mut self.last_path))?;
        }
        let padded = &rest[path.len()..];
        let blanks = padded
            .bytes()
            .take(PATH_WIDTH.saturating_sub(path.len()) + 1);
        let row = Row {
            path: Some(path),
            line: Some(line),
            tag,
            text: &padded[blanks.take_while(|&byte| byte == b' ').count()..],
            ..Row::default()
        };
        Some((symbol, row))
    }
}

impl LineParser for Xref {
    fn line(&mut self, line: &Line, sink: &mut Sink) -> bool {
        let Some((symbol, row)) = self.parse(line.text) else {
            return false;
        };
        // ctags drops indentation and squeezes blanks, while Global keeps both.
        sink.listing.provenance.lacks_indentation = self.has_kind;
        let id = sink.row(row);
        sink.add_hits(id, occurrences(symbol, row.text));
        true
    }
}
