//! Writes a review file of version 2.

use std::io::{self, Write};

use serde::Serialize;

use super::marks::marks_of;
use super::rows::{FileGone, FileRow};
use crate::model::{Listing, RowId};
use crate::review::entry::{Entry, Memo};
use crate::review::ledger::SeenLines;
use crate::review::marking::Review;
use crate::review::reading;
use crate::review::sheet::{GoneText, Sheet};

pub const VERSION: u64 = 2;
pub const VERSION_KEY: &str = "refsift_review";

/// Writes all of a labelled listing.
pub fn write_file(listing: &Listing, review: &Review, out: &mut Vec<u8>) {
    let mut writer = FileWriter::new(listing, review);
    while writer.write_part(listing, review, out) < listing.rows.len() {}
}

/// It reads back as the same version.
pub fn write_without_marks(listing: &Listing) -> Vec<u8> {
    let mut bytes = Vec::new();
    let review = Review::default();
    let mut writer = FileWriter {
        writes_all: true,
        ..FileWriter::new(listing, &review)
    };
    while writer.write_part(listing, &review, &mut bytes) < listing.rows.len() {}
    bytes
}

/// Writes a file a few thousand rows at a time.
pub struct FileWriter {
    rows_written: usize,
    has_written_a_row: bool,
    /// Even an added row that was never marked is written.
    writes_all: bool,
    /// For each passage of the listing.
    is_written: Vec<bool>,
    marks: MarksWriter,
}

impl FileWriter {
    pub fn new(listing: &Listing, review: &Review) -> Self {
        let seen_lines = review
            .sheet_with_facts()
            .map(|it| it.ledger().seen_lines.clone());
        let surroundings = listing.surroundings.as_ref();
        Self {
            rows_written: 0,
            has_written_a_row: false,
            writes_all: false,
            is_written: vec![false; surroundings.map_or(0, |it| it.passages.len())],
            marks: MarksWriter {
                unwritten: seen_lines.unwrap_or_default(),
                written: Memo::default(),
            },
        }
    }

    /// Appends the next part, and says how many rows are written by then. The part with the last row
    /// ends the file. Neither the listing nor its review may change between parts.
    pub fn write_part(&mut self, listing: &Listing, review: &Review, out: &mut Vec<u8>) -> usize {
        let written = self.write_rows(listing, review.sheet_with_facts(), out);
        written.expect("plain data always fits in a vector");
        self.rows_written
    }

    fn write_rows(
        &mut self,
        listing: &Listing,
        sheet: Option<&Sheet>,
        out: &mut Vec<u8>,
    ) -> io::Result<()> {
        const ROWS_IN_A_PART: usize = 4096;
        if self.rows_written == 0 {
            write_head(listing, out)?;
        }
        let end = listing.rows.len().min(self.rows_written + ROWS_IN_A_PART);
        for row in (self.rows_written as u32..end as u32).map(RowId) {
            let line = sheet.and_then(|sheet| Some((sheet, sheet.line_of(listing, row)?)));
            let first = line.filter(|(sheet, line)| sheet.first_row(*line) == row);
            let entry = first.map_or(&Entry::EMPTY, |(it, line)| it.ledger().get(line));
            if listing.rows.is_hidden(row) && entry.is_empty() && !self.writes_all {
                continue;
            }
            let follows_another = std::mem::replace(&mut self.has_written_a_row, true);
            out.write_all(if follows_another { b",\n" } else { b"\n" })?;
            write_value(out, FileRow::new(listing, row, &mut self.is_written))?;
            if listing.is_under_review(row) {
                self.marks.add(out, entry);
            }
        }
        self.rows_written = end;
        if end == listing.rows.len() {
            write_tail(sheet, &mut self.marks, out)?;
        }
        Ok(())
    }
}

/// All that comes before the first row.
fn write_head(listing: &Listing, out: &mut Vec<u8>) -> io::Result<()> {
    let provenance = &listing.provenance;
    write!(out, "{{\"{VERSION_KEY}\": {VERSION}")?;
    write_field(out, "subject", &listing.subject)?;
    if let Some(tree) = &listing.tree {
        write_field(out, "tree", tree)?;
    }
    write_field(out, "format", &provenance.format)?;
    write_field(out, "prose", &provenance.is_prose)?;
    if provenance.lacks_indentation {
        write_field(out, "unindented", &true)?;
    }
    if let Some(language) = &provenance.language {
        write_field(out, "language", language)?;
    }
    write_list(out, "notices", &provenance.notices, write_value)?;
    if !provenance.doubts.is_empty() {
        write_list(out, "doubts", &provenance.doubts, write_value)?;
        write_field(out, "alternatives", &provenance.alternatives)?;
    }
    write_list(out, "skipped", &provenance.skipped, write_value)?;
    out.write_all(b",\n\"rows\": [")
}

/// All that comes after the last row.
fn write_tail(sheet: Option<&Sheet>, marks: &mut MarksWriter, out: &mut Vec<u8>) -> io::Result<()> {
    out.write_all(b"\n]")?;
    let gone = sheet.iter().flat_map(|sheet| {
        let gone = sheet.ledger().gone.iter();
        gone.map(|(line, entry)| (line, entry, sheet.gone_text(line)))
    });
    write_list(out, "gone", gone, |out, (line, entry, known)| {
        // Of a mark that was cleared, only the history leaves.
        let GoneText { path, text } = reading::marking(entry).map(|_| known).unwrap_or_default();
        let gone = FileGone {
            path,
            line: Some(line.number).filter(|&number| number != 0),
            text,
            hashes: [line.text, line.path]
                .map(|hash| format!("{hash:x}"))
                .into(),
            marks: Vec::new(),
        };
        write_value(out, gone)?;
        marks.add(out, entry);
        Ok(())
    })?;
    out.write_all(b"}\n")
}

struct MarksWriter {
    unwritten: SeenLines,
    written: Memo<usize, std::rc::Rc<[u8]>>,
}

impl MarksWriter {
    /// Adds `marks` to the object that `out` ends with, on a new line.
    fn add(&mut self, out: &mut Vec<u8>, entry: &Entry) {
        let json = self.written.get(entry, self.unwritten.len(), || {
            let marks = marks_of(entry, &mut self.unwritten);
            serde_json::to_vec(&marks)
                .expect("marks are plain data")
                .into()
        });
        out.pop();
        for piece in [b",\n \"marks\":", &**json, b"}"] {
            out.extend_from_slice(piece);
        }
    }
}

fn write_value(out: &mut Vec<u8>, value: impl Serialize) -> io::Result<()> {
    Ok(serde_json::to_writer(out, &value)?)
}

fn write_field(out: &mut Vec<u8>, key: &str, value: &impl Serialize) -> io::Result<()> {
    write!(out, ",\n\"{key}\": ")?;
    write_value(out, value)
}

fn write_list<Item>(
    out: &mut Vec<u8>,
    key: &str,
    items: impl IntoIterator<Item = Item>,
    mut write_item: impl FnMut(&mut Vec<u8>, Item) -> io::Result<()>,
) -> io::Result<()> {
    write!(out, ",\n\"{key}\": [")?;
    for (index, item) in items.into_iter().enumerate() {
        out.write_all(if index == 0 { b"\n" } else { b",\n" })?;
        write_item(out, item)?;
    }
    out.write_all(b"\n]")
}
