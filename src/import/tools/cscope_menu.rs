//! Reads the menu that Vim shows for `:cscope find`: `1   9  a.c <<drain>>`, with the text on the next line.

use crate::import::error::ImportError;
use crate::import::held::HeldLines;
use crate::import::line::Line;
use crate::import::parser::LineParser;
use crate::import::scan::number;
use crate::import::sink::Sink;
use crate::model::{Alphabet, Pattern, Row};

#[derive(Default)]
pub struct CscopeMenu {
    /// The entry that waits for its text.
    entry: HeldLines,
}

fn entry(text: &str) -> Option<Row<'_>> {
    let (line, rest) = number(number(text)?.1.strip_prefix(' ')?.trim_ascii_start())?;
    let (path, scope) = rest
        .strip_prefix(' ')?
        .trim_ascii()
        .strip_suffix(">>")?
        .rsplit_once(" <<")?;
    let scope =
        Some(scope).filter(|it| !matches!(*it, "GLOBAL" | "global") && !it.starts_with('<'));
    Some(Row {
        path: Some(path),
        line: Some(line),
        scope,
        ..Row::default()
    })
}

impl LineParser for CscopeMenu {
    fn line(&mut self, line: &Line, sink: &mut Sink) -> bool {
        let mut held = std::mem::take(&mut self.entry);
        let is_entry = entry(line.text).is_some();
        if let Some(row) = held
            .first()
            .filter(|it| !is_entry && line.margin > it.margin)
            .and_then(|it| entry(it.text))
        {
            sink.row(Row {
                text: line.text,
                ..row
            });
            sink.listing.provenance.lacks_indentation = true;
            sink.observations.is_format_certain = true;
            return true;
        }
        held.skip(sink);
        if is_entry {
            self.entry.push(line);
        } else if let Some(query) = line.text.trim_ascii_end().strip_prefix("Cscope tag: ") {
            let pattern = if Alphabet::Words.holds_all(query) {
                Pattern::Name
            } else {
                Pattern::Text
            };
            sink.observations
                .clues
                .query(query, [pattern(query.to_owned())]);
        } else {
            return line.text.contains("filename / context / line")
                || line.text.starts_with("Type number and <Enter>");
        }
        true
    }

    fn finish(&mut self, sink: &mut Sink) -> Result<(), ImportError> {
        self.entry.skip(sink);
        Ok(())
    }
}
