//! What is to be written, as every format's writer is handed it.

use super::contents::Contents;
use crate::model::{Change, GoneMark, Listing, Note, NoteKind, RowId, vocabulary};
use crate::review::Review;

vocabulary! {
    #[derive(Default)]
    Format {
        #[default]
        Text = "text",
        Jsonl = "jsonl",
        OpenGrok = "opengrok",
        Quickfix = "quickfix",
        Csv = "csv",
        Markdown = "markdown",
        Sarif = "sarif",
    }
}

impl Format {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Text | Self::OpenGrok | Self::Quickfix => "txt",
            Self::Jsonl => "jsonl",
            Self::Csv => "csv",
            Self::Markdown => "md",
            Self::Sarif => "sarif",
        }
    }

    pub fn media_type(self) -> &'static str {
        match self {
            Self::Text | Self::OpenGrok | Self::Quickfix => "text/plain;charset=utf-8",
            Self::Jsonl => "application/jsonl",
            Self::Sarif => "application/sarif+json",
            Self::Csv => "text/csv;charset=utf-8",
            Self::Markdown => "text/markdown;charset=utf-8",
        }
    }
}

#[derive(Clone, Copy)]
pub struct Export<'a> {
    pub format: Format,
    pub listing: &'a Listing,
    /// Labelled rows, in the order to write them.
    pub rows: &'a [RowId],
    /// The filter that chose the rows, which a report states.
    pub filter: &'a str,
    /// The listing's review, from which a report takes what changed around a stale mark.
    pub review: Option<&'a Review>,
    /// Another listing was written before this one, so CSV has its column names already.
    pub follows_another: bool,
    /// CSV has the columns of findings, as it must for all listings that share its column names.
    pub has_reports: bool,
    /// CSV has those of a comparison, likewise.
    pub has_changes: bool,
    /// Colours `text` with terminal escapes.
    pub colour: bool,
    /// Spells out control characters, which a terminal would obey.
    pub terminal: bool,
}

impl<'a> Export<'a> {
    pub fn new(format: Format, listing: &'a Listing, rows: &'a [RowId]) -> Self {
        Self {
            format,
            listing,
            rows,
            filter: "",
            review: None,
            follows_another: false,
            has_reports: !listing.rows.reports().is_empty(),
            has_changes: listing.changes.is_some(),
            colour: false,
            terminal: false,
        }
    }

    pub(super) fn change(&self, row: RowId) -> Option<Change> {
        self.listing.change(row)
    }

    /// What the export holds. Only a report and CSV have the marks of deleted lines.
    pub fn contents(&self) -> Contents {
        let mut contents = Contents::default();
        contents.add(self.listing, self.rows.iter().copied(), self.gone_marks());
        contents
    }

    /// A deleted line passes no filter, so its mark leaves only with the whole listing.
    pub(super) fn gone_marks(&self) -> &'a [GoneMark] {
        if self.filter.trim().is_empty() {
            &self.listing.marks.gone
        } else {
            &[]
        }
    }

    pub(super) fn before(&self, row: RowId) -> Option<&'a str> {
        Some(self.listing.changes.as_ref()?.before.get(&row)?)
    }
}

#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub rows: &'a [RowId],
    /// The last row of the part before, or none in the first part.
    pub previous: Option<RowId>,
    pub is_last: bool,
}

/// The sign that a row of a comparison starts with.
pub fn change_sign(change: Change) -> &'static str {
    match change {
        Change::Same => "  ",
        Change::New => "+ ",
        Change::Changed => "~ ",
        Change::Gone => "- ",
    }
}

/// A note of a finding on one line, as a compiler prints it.
pub fn note_line(note: &Note) -> String {
    let place = match (&note.path, note.line) {
        (Some(path), Some(line)) => format!("{path}:{line}:"),
        (Some(path), None) => format!("  = {path}:"),
        (None, _) => "  =".to_owned(),
    };
    let kind = if note.kind == NoteKind::Note {
        String::new()
    } else {
        format!("{}: ", note.kind.word())
    };
    format!(
        "{place} note: {kind}{}",
        note.message.replace(['\r', '\n'], " ")
    )
}
