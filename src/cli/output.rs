//! The way out that every command shares: marks, filter and format.

use std::io::{self, ErrorKind, IsTerminal, Write};

use clap::builder::PossibleValuesParser;
use clap::{Args, ColorChoice};

use super::input::{InputArgs, name_of};
use super::marks::{Check, MarkArgs, carry};
use super::messages::{Result, tell};
use crate::document::Document;
use crate::export::{Export, Format};
use crate::import::UNKNOWN_PATH;
use crate::model::{Basis, Listing, RowId};
use crate::query::Filter;
use crate::review::{Review, compare, rows_of_later};
use crate::wording::counted;

/// The format that is no export of chosen rows, but the whole listing with its marks.
const REVIEW_FILE: &str = "review";

#[derive(Args)]
pub struct OutputArgs {
    /// Print only the rows that pass this filter
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    filter: Option<String>,
    /// How to print the rows. `review` is the review file: the whole listing, whatever the filter
    #[arg(long, default_value = "text")]
    #[arg(value_parser = PossibleValuesParser::new(Format::WORDS.iter().chain([&REVIEW_FILE])))]
    format: String,
    #[command(flatten)]
    marking: MarkArgs,
    /// When to colour text. `auto` is on a terminal, unless NO_COLOR is set
    #[arg(long, alias = "colour", value_name = "WHEN", default_value = "auto")]
    color: ColorChoice,
}

pub struct Output<'a> {
    arguments: &'a OutputArgs,
    /// `None` for the review file.
    format: Option<Format>,
    filter: Filter,
    /// One for each `--marks`.
    reviews: Vec<Document>,
    has_printed: bool,
    /// Whether any of the listings has findings, or changes. They share the columns of CSV.
    has_reports: bool,
    has_changes: bool,
}

impl OutputArgs {
    /// Comes before a command's work, so that a bad argument fails at once.
    pub fn prepare(&self, listing_count: usize) -> Result<Output<'_>> {
        let text = self.filter.as_deref().unwrap_or_default();
        let filter = Filter::new(text).map_err(|error| {
            let part = text.get(error.span.clone()).unwrap_or(text);
            format!("--filter, at “{part}”: {error}")
        })?;
        if self.format == REVIEW_FILE && listing_count > 1 {
            let advice = "To merge reviews, give one FILE and the others with --marks.";
            return Err(format!("A review file holds one listing. {advice}").into());
        }
        if self.format == Format::Sarif.word() && listing_count > 1 {
            return Err("A SARIF log is written of one listing. Give one FILE at a time.".into());
        }
        Ok(Output {
            arguments: self,
            has_reports: false,
            has_changes: false,
            format: Format::from_word(&self.format),
            filter,
            reviews: InputArgs::default().open_all(&self.marking.marks)?,
            has_printed: false,
        })
    }

    fn wants_colour(&self, is_terminal: bool) -> bool {
        let is_refused = std::env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty())
            || std::env::var_os("TERM").is_some_and(|name| name == "dumb");
        match self.color {
            ColorChoice::Auto => is_terminal && !is_refused,
            choice => choice == ColorChoice::Always,
        }
    }
}

/// A filter on labels that finds nothing must not pass for an answer, if the symbol is a weak guess.
fn doubt_about_symbol(Listing { subject, rows, .. }: &Listing) -> Option<String> {
    const ENOUGH_ROWS: usize = 5;
    let doubt = match subject.name() {
        _ if subject.basis != Basis::Inferred || rows.is_empty() || !rows.reports().is_empty() => {
            return None;
        }
        None => "The symbol is unknown, so no row has labels. Name it".to_owned(),
        Some(name) if rows.match_count() < ENOUGH_ROWS => {
            format!("The symbol is taken to be {name}, from few rows. If it is not, name it")
        }
        Some(_) => return None,
    };
    Some(format!("{doubt} with --symbol."))
}

impl Output<'_> {
    /// Whether the source around the rows could make any difference to what is printed.
    pub fn uses_marks(&self) -> bool {
        self.arguments.marking.are_used() || self.format.is_none()
    }

    /// The review files whose marks are to be carried over.
    pub fn reviews(&mut self) -> &mut [Document] {
        &mut self.reviews
    }

    /// Whether scopes, tags or labels could.
    pub fn reads_labels(&self) -> bool {
        self.arguments.filter.is_some()
            || self.uses_marks()
            || !matches!(self.format, Some(Format::Text | Format::Quickfix))
    }

    pub fn print_all(&mut self, documents: Vec<Document>) -> Result<Check> {
        let mut outcome = Ok(Check::Passed);
        self.has_reports = documents
            .iter()
            .any(|it| !it.listing.rows.reports().is_empty());
        self.has_changes = documents.iter().any(|it| it.listing.changes.is_some());
        for mut document in documents {
            self.carry_marks(&mut document);
            let rows = self.select(&document.listing);
            self.arguments.marking.set(&mut document, &rows);
            match self.format {
                Some(format) => self.export(format, &document.listing, &document.review, &rows)?,
                None => write_out(|out| document.write_review_file(out))?,
            }
            let check = self.arguments.marking.check(&document.listing, &rows);
            outcome = outcome.and_then(|so_far| Ok(so_far.and(check?)));
        }
        outcome
    }

    /// Marks are set on the later listing, and the review file is that one's.
    pub fn print_comparison(&mut self, old: &Document, mut new: Document) -> Result<Check> {
        self.carry_marks(&mut new);
        let mut comparison = compare(&old.listing, &new.listing)?;
        let rows = self.select(&comparison);
        let origins = rows_of_later(&comparison, &new.listing);
        let new_rows: Vec<_> = rows.iter().filter_map(|row| origins[row.index()]).collect();
        if self.arguments.marking.set(&mut new, &new_rows) {
            for (row, origin) in comparison.rows.ids().zip(origins) {
                if let Some(origin) = origin {
                    comparison
                        .marks
                        .set(row, new.listing.marks.marking(origin).cloned());
                }
            }
        }
        match self.format {
            Some(format) => self.export(format, &comparison, &Review::default(), &rows)?,
            None => write_out(|out| new.write_review_file(out))?,
        }
        self.arguments.marking.check(&comparison, &rows)
    }

    fn carry_marks(&mut self, document: &mut Document) {
        for (path, other) in self.arguments.marking.marks.iter().zip(&mut self.reviews) {
            carry(&name_of(path), other, document);
        }
    }

    fn select(&self, listing: &Listing) -> Vec<RowId> {
        if let Some(doubt) = doubt_about_symbol(listing).filter(|_| self.arguments.filter.is_some())
        {
            tell(&doubt);
        }
        self.filter.select(listing).rows
    }

    fn export(
        &mut self,
        format: Format,
        listing: &Listing,
        review: &Review,
        rows: &[RowId],
    ) -> Result {
        let lacks_a_path = |row: &RowId| listing.rows.paths.get(row.index()).is_none();
        if format == Format::Quickfix && rows.iter().any(lacks_a_path) {
            tell(&format!(
                "Some rows name no file, so their path is {UNKNOWN_PATH}."
            ));
        }
        let lists_gone_marks =
            matches!(format, Format::Markdown | Format::Csv) && self.arguments.filter.is_none();
        if !listing.marks.gone.is_empty() && !lists_gone_marks {
            let marks = counted(listing.marks.gone.len(), "mark");
            tell(&format!(
                "Not printed: {marks} on deleted lines. --format markdown with no filter lists them."
            ));
        }
        let terminal = io::stdout().is_terminal();
        let plain = Export::new(format, listing, rows);
        let export = Export {
            has_reports: plain.has_reports || self.has_reports,
            has_changes: plain.has_changes || self.has_changes,
            filter: self.arguments.filter.as_deref().unwrap_or_default(),
            review: Some(review),
            follows_another: std::mem::replace(&mut self.has_printed, true),
            colour: self.arguments.wants_colour(terminal),
            terminal,
            ..plain
        };
        write_out(|out| export.write_to(out))
    }
}

/// A reader that has seen enough, as `head` has, is no error.
fn write_out(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result {
    let mut out = io::stdout().lock();
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(format!("The output could not be written: {error}").into())
        }
        _ => Ok(()),
    }
}
