//! Grep's layout: `path:line:text`, with `-` for context and unknown parts left out.
//!
//! A row of a comparison starts with a sign, and shows changed words as `[-old-]{+new+}`.
//! A mark and its note follow the text. A finding has its code and its notes on lines of their own.

use super::job::{Export, Part, change_sign, note_line};
use super::plain::{push, push_harmless, push_number};
use crate::model::{Change, Mark, Report, Role, RowId};
use crate::review::changed_words;

const RED: &str = "31";
const BOLD_RED: &str = "1;31";
const GREEN: &str = "32";
const YELLOW: &str = "33";
const MAGENTA: &str = "35";
const CYAN: &str = "36";

pub fn write(export: &Export, part: Part, out: &mut Vec<u8>) {
    let mut line = LineWriter { export, out };
    let rows = &export.listing.rows;
    let mut above = part.previous;
    for &row in part.rows {
        // Without numbers, nothing else would show where a hunk ends.
        let is_apart = |above| rows.line(row).is_none() && rows.is_apart(above, row);
        if above.replace(row).is_some_and(is_apart) {
            push(line.out, "--\n");
        }
        line.place(row);
        let report = rows.report(row);
        match report.as_ref().and_then(|it| it.said.as_deref()) {
            Some(said) => line.code(said),
            None => line.text_or_edit(row),
        }
        line.mark(row);
        if export.listing.is_in_changed_function(row) {
            line.coloured(YELLOW, |line| push(line.out, "  (its function changed)"));
        }
        line.out.push(b'\n');
        if let Some(report) = report {
            line.code_and_notes(row, &report);
        }
    }
}

struct LineWriter<'a> {
    export: &'a Export<'a>,
    out: &'a mut Vec<u8>,
}

impl LineWriter<'_> {
    fn place(&mut self, id: RowId) {
        if let Some(change) = self.export.change(id) {
            let colour = match change {
                Change::New => GREEN,
                Change::Gone => RED,
                Change::Same | Change::Changed => YELLOW,
            };
            self.coloured(colour, |line| push(line.out, change_sign(change)));
        }
        let rows = &self.export.listing.rows;
        let separator = match rows.role(id) {
            Role::Match => b':',
            Role::Context => b'-',
        };
        if let Some(path) = rows.paths.get(id.index()) {
            self.coloured(MAGENTA, |line| push_harmless(line.out, path));
            self.out.push(separator);
        }
        if let Some(number) = rows.line(id) {
            self.coloured(GREEN, |line| push_number(line.out, number as usize));
            self.out.push(separator);
        }
    }

    fn text_or_edit(&mut self, row: RowId) {
        match self.export.before(row) {
            Some(before) => self.edited_text(before, self.export.listing.rows.text(row)),
            None => self.text(row),
        }
    }

    /// The lines under a finding, as a compiler prints them.
    fn code_and_notes(&mut self, row: RowId, report: &Report) {
        if report.said.is_some() {
            push(
                self.out,
                &format!("{:5} | ", self.export.listing.rows.line(row).unwrap_or(1)),
            );
            self.text_or_edit(row);
            self.out.push(b'\n');
        }
        for note in &report.notes {
            push_harmless(self.out, &note_line(note));
            self.out.push(b'\n');
        }
    }

    fn text(&mut self, row: RowId) {
        let listing = self.export.listing;
        let text = listing.rows.text(row);
        let mut written = 0;
        if self.export.colour {
            for hit in listing.hits.of(row) {
                if hit.span.start >= written {
                    self.code(&text[written..hit.span.start]);
                    written = hit.span.end;
                    self.coloured(BOLD_RED, |line| line.code(&text[hit.span]));
                }
            }
        }
        self.code(&text[written..]);
    }

    fn edited_text(&mut self, before: &str, after: &str) {
        let mut written = 0;
        for edit in changed_words(before, after) {
            self.code(&after[written..edit.after.start]);
            written = edit.after.end;
            self.bracketed(RED, ["[-", "-]"], &before[edit.before]);
            self.bracketed(GREEN, ["{+", "+}"], &after[edit.after]);
        }
        self.code(&after[written..]);
    }

    fn bracketed(&mut self, colour: &str, [open, close]: [&str; 2], words: &str) {
        if !words.is_empty() {
            self.coloured(colour, |line| {
                push(line.out, open);
                line.code(words);
                push(line.out, close);
            });
        }
    }

    fn mark(&mut self, row: RowId) {
        let marks = &self.export.listing.marks;
        let parts = [
            Some(marks.get(row))
                .filter(|&mark| mark != Mark::None)
                .map(Mark::word),
            marks.note(row).map(|note| &**note),
        ];
        if parts == [None, None] {
            return;
        }
        self.coloured(CYAN, |line| {
            let words = parts.into_iter().flatten().flat_map(str::lines);
            for (index, words) in words.enumerate() {
                push(line.out, if index == 0 { "  [" } else { " | " });
                push_harmless(line.out, words);
            }
            push(line.out, "]");
            if let Some(explanation) = marks.marking(row).and_then(|it| it.explanation()) {
                push_harmless(line.out, &format!(" ({explanation})"));
            }
        });
    }

    fn code(&mut self, text: &str) {
        if self.export.terminal {
            push_harmless(self.out, text);
        } else {
            push(self.out, text);
        }
    }

    fn coloured(&mut self, colour: &str, write: impl FnOnce(&mut Self)) {
        if !self.export.colour {
            return write(self);
        }
        for piece in ["\x1b[", colour, "m"] {
            push(self.out, piece);
        }
        write(self);
        push(self.out, "\x1b[0m");
    }
}
