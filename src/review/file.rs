//! The review file: a listing with its labels and marks, as JSON with one row a line.
//!
//! Invariant: the same review always gives the same bytes. `docs/review.md` specifies the format.

use std::io::{self, Write};
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::edit::Edits;
use super::entry::Entry;
use super::file_rows::{FileGone, FileRow, Table};
use super::layer::Source;
use super::marking::{Action, Review};
use super::sketch::hash_all;
use crate::model::{Basis, Listing, Provenance, SkippedLine, Subject};

const VERSION: u64 = 1;
const FIRST_KEY: &str = "\"refsift_review\"";

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FileError {
    #[error(
        "This review file is version {0}, from a newer refsift; this one reads version {VERSION}. \
         Update refsift to open it. The file was left as it is."
    )]
    Newer(u64),
    #[error(
        "This review file cannot be read: {0}. If it was cut short, copy it again. If git left \
         conflict markers in it, open both versions instead, which merges them."
    )]
    Damaged(String),
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Contents {
    subject: Subject,
    format: String,
    prose: bool,
    notices: Vec<String>,
    skipped: Vec<SkippedLine>,
    rows: Option<Table>,
    gone: Vec<FileGone>,
}

/// Whether decoded text that starts with `head` is a review file. A few hundred bytes will do.
pub fn is_review_file(head: &[u8]) -> bool {
    after_first_key(head).is_some()
}

fn after_first_key(text: &[u8]) -> Option<&[u8]> {
    let rest = text.trim_ascii_start().strip_prefix(b"{")?;
    rest.trim_ascii_start().strip_prefix(FIRST_KEY.as_bytes())
}

/// Reads decoded text. The listing comes labelled, and the review's marks wait to be saved.
pub fn read_file(text: &[u8]) -> Result<(Listing, Review), FileError> {
    let damaged = |problem: &str| FileError::Damaged(problem.to_owned());
    // A newer version may differ in anything else, so the number is read on its own.
    let value = after_first_key(text).and_then(|rest| rest.trim_ascii_start().strip_prefix(b":"));
    let version =
        value.map(|value| u64::deserialize(&mut serde_json::Deserializer::from_slice(value)));
    match version {
        Some(Ok(VERSION)) => {}
        Some(Ok(newer)) if newer > VERSION => return Err(FileError::Newer(newer)),
        _ => return Err(damaged("it does not start with its version")),
    }
    let contents: Contents =
        serde_json::from_slice(text).map_err(|error| damaged(&error.to_string()))?;
    let Table { mut listing, marks } = contents.rows.ok_or_else(|| damaged("it has no rows"))?;
    listing.subject = contents.subject;
    listing.provenance = Provenance {
        format: contents.format,
        skipped: contents.skipped,
        notices: contents.notices,
        is_prose: contents.prose,
        ..Provenance::default()
    };
    if listing.subject.basis == Basis::Marked {
        let hits = |row| {
            listing
                .hits
                .of(row)
                .map(move |hit| (row, hit.span.start as u32..hit.span.end as u32))
        };
        listing.provenance.marked = listing.rows.ids().flat_map(hits).collect();
    }

    let mut review = Review::default();
    if marks.is_empty() && contents.gone.is_empty() {
        return Ok((listing, review));
    }
    review.open_layer(&listing);
    let mut edits = Edits::default();
    for (row, entry) in marks {
        match review.line_of(&listing, row) {
            Some(line) => edits.push(line, &Entry::EMPTY, entry),
            None => {
                listing.marks.set(row, entry.mark());
                listing.marks.set_note(row, entry.note());
            }
        }
    }
    let mut action: Action = edits.edits.into_iter().map(|edit| (0, edit)).collect();
    if !contents.gone.is_empty() {
        let gone = add_gone_layer(&mut review, &listing, contents.gone);
        action.extend(gone.ok_or_else(|| damaged("a gone mark has lost its hashes"))?);
    }
    review.apply(&mut listing, &action);
    Ok((listing, review))
}

/// Gone lines go after a copy of the listing's, so that none can take a listed line for itself.
fn add_gone_layer(review: &mut Review, listing: &Listing, gone: Vec<FileGone>) -> Option<Action> {
    let mut sketch = (*review.layers[0].sketch).clone();
    let paths = sketch.paths.iter().map(|path| hash_all(path)).zip(0..);
    let mut files = foldhash::HashMap::default();
    for (path, file) in paths {
        files.entry(path).or_insert(file);
    }
    let (mut edits, mut sources) = (Edits::default(), Vec::new());
    for mark in gone {
        let (mut line, path) = mark.hashes()?;
        line.file = *files.entry(hash_all(&path)).or_insert_with(|| {
            sketch.paths.push(path);
            sketch.paths.len() as u32 - 1
        });
        let at = sketch.lines.len();
        sketch.lines.push(line);
        edits.push(at, &Entry::EMPTY, FileRow::entry(mark.marks));
        sources.push((
            at,
            Source {
                path: mark.path,
                text: mark.text,
            },
        ));
    }
    let index = review.layer_of(listing, sketch.id(), &Rc::new(sketch));
    review.layers[index].sources.extend(sources);
    Some(edits.edits.into_iter().map(|edit| (index, edit)).collect())
}

/// Writes all of a labelled listing. Give `Review::default()` to leave the marks out.
pub fn write_file(listing: &Listing, review: &Review, out: &mut Vec<u8>) {
    write_fields(listing, review, out).expect("plain data always fits in a vector");
}

fn write_fields(listing: &Listing, review: &Review, out: &mut Vec<u8>) -> io::Result<()> {
    let provenance = &listing.provenance;
    write!(out, "{{{FIRST_KEY}: {VERSION}")?;
    write_field(out, "subject", &listing.subject)?;
    write_field(out, "format", &provenance.format)?;
    write_field(out, "prose", &provenance.is_prose)?;
    write_list(out, "notices", &provenance.notices)?;
    write_list(out, "skipped", &provenance.skipped)?;
    let rows = listing
        .rows
        .ids()
        .map(|row| FileRow::new(listing, row, review.opinions(listing, row)));
    write_list(out, "rows", rows)?;
    let gone = (0..review.gone_count()).filter_map(|index| {
        Some(FileGone::new(
            review.gone(listing, index)?,
            review.gone_hashes(index)?,
        ))
    });
    write_list(out, "gone", gone)?;
    out.write_all(b"}\n")
}

fn write_field(out: &mut Vec<u8>, key: &str, value: &impl Serialize) -> io::Result<()> {
    write!(out, ",\n\"{key}\": ")?;
    Ok(serde_json::to_writer(out, value)?)
}

fn write_list(
    out: &mut Vec<u8>,
    key: &str,
    items: impl IntoIterator<Item: Serialize>,
) -> io::Result<()> {
    write!(out, ",\n\"{key}\": [")?;
    for (index, item) in items.into_iter().enumerate() {
        out.write_all(if index == 0 { b"\n" } else { b",\n" })?;
        serde_json::to_writer(&mut *out, &item)?;
    }
    out.write_all(b"\n]")
}
