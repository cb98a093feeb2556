//! Writes chosen rows of a listing in each output format, for the page and the command line alike.
//!
//! Output is UTF-8 with line feeds. A row's text stays text in every format.
//!
//! ```
//! use refsift::export::{Export, Format};
//! use refsift::model::{Listing, Row};
//!
//! let mut listing = Listing::default();
//! let row = listing.rows.push(Row { path: Some("a.c"), line: Some(7), text: "ep = 0;", ..Row::default() });
//! listing.hits.end_row();
//!
//! let rows = [row];
//! let export = Export::new(Format::Text, &listing, &rows);
//! let mut bytes = Vec::new();
//! // Or `export.write_to(&mut file)`. An `Export` holds no state, so the worker can yield between
//! // parts and make a new one for the next.
//! for part in 0..export.part_count() {
//!     export.write_part(part, &mut bytes);
//! }
//! assert_eq!(bytes, b"a.c:7:ep = 0;\n");
//! ```
//!
//! [`LinkTemplate`] links a row to an editor or a code host, and [`share`] packs a listing into a link.

mod csv;
mod jsonl;
mod link;
mod markdown;
mod opengrok;
mod plain;
mod quickfix;
pub mod share;
mod text;

use std::io::{self, Write};

use crate::import::UNKNOWN_PATH;
use crate::model::{Change, Listing, RowId, vocabulary};
use crate::review::Review;

pub use link::{LinkError, LinkTemplate};
pub use plain::harmless;

/// A part takes a few milliseconds to write.
const ROWS_IN_A_PART: usize = 4096;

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
    }
}

impl Format {
    pub fn extension(self) -> &'static str {
        match self {
            Self::Text | Self::OpenGrok | Self::Quickfix => "txt",
            Self::Jsonl => "jsonl",
            Self::Csv => "csv",
            Self::Markdown => "md",
        }
    }

    pub fn media_type(self) -> &'static str {
        match self {
            Self::Text | Self::OpenGrok | Self::Quickfix => "text/plain;charset=utf-8",
            Self::Jsonl => "application/jsonl",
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
    /// The listing's review, from which a report takes earlier verdicts and gone marks.
    pub review: Option<&'a Review>,
    /// Another listing was written before this one, so CSV has its column names already.
    pub follows_another: bool,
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
            colour: false,
            terminal: false,
        }
    }

    /// At least one, since a format may have a heading.
    pub fn part_count(&self) -> usize {
        self.rows.len().div_ceil(ROWS_IN_A_PART).max(1)
    }

    /// Appends one part to `out`. All parts in order make the output.
    pub fn write_part(&self, index: usize, out: &mut Vec<u8>) {
        let (earlier, rest) = self.rows.split_at(index * ROWS_IN_A_PART);
        let part = Part {
            rows: &rest[..rest.len().min(ROWS_IN_A_PART)],
            previous: earlier.last().copied(),
        };
        let start = out.len();
        match self.format {
            Format::Text => return text::write(self, part, out),
            Format::Jsonl => jsonl::write(self, part, out),
            Format::OpenGrok => opengrok::write(self, part, out),
            Format::Quickfix => quickfix::write(self, part, out),
            Format::Csv => csv::write(self, part, out),
            Format::Markdown => markdown::write(self, part, out),
        }
        if self.terminal {
            let written = out.split_off(start);
            for line in String::from_utf8_lossy(&written).split_terminator('\n') {
                plain::push_harmless(out, line);
                out.push(b'\n');
            }
        }
    }

    pub fn write_to(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut bytes = Vec::new();
        for index in 0..self.part_count() {
            bytes.clear();
            self.write_part(index, &mut bytes);
            out.write_all(&bytes)?;
        }
        out.flush()
    }

    fn change(&self, row: RowId) -> Option<Change> {
        Some(self.listing.changes.as_ref()?.kinds[row.index()])
    }

    fn before(&self, row: RowId) -> Option<&'a str> {
        Some(self.listing.changes.as_ref()?.before.get(&row)?)
    }
}

#[derive(Clone, Copy)]
struct Part<'a> {
    rows: &'a [RowId],
    /// The last row of the part before, or none in the first part.
    previous: Option<RowId>,
}

/// The sign that a row of a comparison starts with.
fn change_sign(change: Change) -> &'static str {
    match change {
        Change::Same => "  ",
        Change::New => "+ ",
        Change::Changed => "~ ",
        Change::Gone => "- ",
    }
}
