//! Reads `cscope -L` and `global --result=cscope`: `path scope 9 text`.

use super::symbol::occurrences;
use crate::import::held::HeldLines;
use crate::import::line::Line;
use crate::import::notices::Notice;
use crate::import::parser::LineParser;
use crate::import::scan::{has_extension, inner_numbers, is_possible_path};
use crate::import::sink::Sink;
use crate::model::Row;

/// What cscope prints in a field for which it has nothing.
const UNKNOWN: &str = "<unknown>";

pub struct Cscope {
    /// Whether the second field is the symbol or the callee, where most searches print the function.
    names_symbol: bool,
    last_path: String,
}

/// A row whose scope is the second field, as printed.
fn parse(text: &str) -> Option<Row<'_>> {
    let mut readings = inner_numbers(text).filter_map(|(before, line, text)| {
        let (path, field) = before.split_at(before.bytes().rposition(|byte| byte == b' ')?);
        let field = &field[1..];
        let is_name = |letter: char| letter.is_alphanumeric() || "_$~:.".contains(letter);
        (matches!(field, "<global>" | UNKNOWN) || field.chars().all(is_name)).then_some(Row {
            path: Some(path),
            line: Some(line),
            scope: Some(field),
            text,
            ..Row::default()
        })
    });
    // A path may hold a space and even a number.
    let is_complete = |row: &Row| row.path.is_some_and(has_extension);
    let first = readings.next()?;
    let is_plain = is_complete(&first) || first.scope.is_some_and(|field| field.starts_with('<'));
    Some(if is_plain {
        first
    } else {
        readings.take(2).find(is_complete).unwrap_or(first)
    })
}

impl Cscope {
    pub fn new(head: &HeldLines) -> Self {
        let rows = || head.iter().filter_map(|line| parse(line.text));
        let fields = || rows().map(|row| (row.scope.unwrap_or_default(), row.text));
        let is_constant = fields()
            .zip(fields().skip(1))
            .all(|(one, next)| one.0 == next.0);
        let holding = fields().filter(|(field, text)| occurrences(field, text).next().is_some());
        Self {
            // Rows that each hold their own function's name are otherwise its signature.
            names_symbol: holding.count() == rows().count()
                && (is_constant || rows().any(|row| row.text.ends_with(';'))),
            last_path: String::new(),
        }
    }
}

impl LineParser for Cscope {
    fn line(&mut self, line: &Line, sink: &mut Sink) -> bool {
        let Some(mut row) = parse(line.text) else {
            let is_problem = line.text.starts_with("File does not have expected format");
            if is_problem {
                sink.notice(Notice::ToolMessage, line.text);
            }
            return is_problem
                || (line.text.starts_with("cscope: ") && line.text.ends_with(" lines"));
        };
        let path = row.path.unwrap_or_default();
        if path != self.last_path {
            if !is_possible_path(path) {
                return false;
            }
            path.clone_into(&mut self.last_path);
        }
        // `-7` finds files, and prints each as `a.c <unknown> 1 <unknown>`.
        if row.text == UNKNOWN && row.line == Some(1) {
            sink.notice(Notice::FileNameOnly, path);
            sink.observations.is_format_certain = true;
            return true;
        }
        // Text searches print the line as it is. The others print it from the index, without indentation.
        sink.listing.provenance.lacks_indentation |= row.scope != Some(UNKNOWN);
        let field = row.scope.take().filter(|field| !field.starts_with('<'));
        if self.names_symbol {
            let id = sink.row(row);
            sink.add_hits(id, occurrences(field.unwrap_or_default(), row.text));
        } else {
            sink.row(Row {
                scope: field,
                ..row
            });
        }
        true
    }
}
