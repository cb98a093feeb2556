//! The way out that every command shares: marks, filter, format, and messages on standard error.

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ColorChoice};

use super::Result;
use super::input::{InputArgs, name_of};
use crate::export::{Export, Format, harmless};
use crate::import::UNKNOWN_PATH;
use crate::model::{Basis, Listing, Provenance};
use crate::query::Filter;
use crate::review::Review;

const SKIPPED_CHARACTERS_SHOWN: usize = 200;

#[derive(Args)]
pub struct OutputArgs {
    /// Print only the rows that pass this filter
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    filter: Option<String>,
    /// How to print the rows
    #[arg(long, default_value = "text")]
    #[arg(value_parser = PossibleValuesParser::new(Format::WORDS).try_map(output_format))]
    format: Format,
    /// Carry over the marks of a review file. Repeat it to merge several
    #[arg(long, value_name = "REVIEW")]
    marks: Vec<PathBuf>,
    /// When to colour text. `auto` is on a terminal, unless NO_COLOR is set
    #[arg(long, alias = "colour", value_name = "WHEN", default_value = "auto")]
    color: ColorChoice,
}

fn output_format(word: String) -> Result<Format> {
    Ok(Format::from_word(&word).ok_or("unknown format")?)
}

pub struct Output<'a> {
    arguments: &'a OutputArgs,
    filter: Filter,
    reviews: Vec<(Listing, Review)>,
}

impl OutputArgs {
    pub fn prepare(&self) -> Result<Output<'_>> {
        let text = self.filter.as_deref().unwrap_or_default();
        let filter = Filter::new(text).map_err(|error| {
            let part = text.get(error.span.clone()).unwrap_or(text);
            format!("--filter, at “{part}”: {error}")
        })?;
        Ok(Output {
            arguments: self,
            filter,
            reviews: InputArgs::default().open_all(&self.marks)?,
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
    match subject.name() {
        _ if subject.basis != Basis::Inferred || rows.is_empty() => None,
        None => Some("The symbol is unknown, so no row has labels. Name it with --symbol.".to_owned()),
        Some(name) => (rows.match_count() < ENOUGH_ROWS).then(|| format!("The symbol is taken to be {name}, from few rows. If it is not, name it with --symbol.")),
    }
}

impl Output<'_> {
    /// Whether scopes, tags or labels could make any difference to what is printed.
    pub fn reads_labels(&self) -> bool {
        let OutputArgs {
            filter,
            format,
            marks,
            ..
        } = self.arguments;
        filter.is_some() || !marks.is_empty() || !matches!(format, Format::Text | Format::Quickfix)
    }

    /// Prints a labelled listing that came from no file, with its notices.
    pub fn print(&self, mut listing: Listing) -> Result {
        report("", &listing.provenance);
        let mut review = Review::default();
        self.carry_marks(&mut listing, &mut review);
        self.write(&[(listing, review)])
    }

    pub fn carry_marks(&self, listing: &mut Listing, review: &mut Review) {
        for (path, (other_listing, other)) in self.arguments.marks.iter().zip(&self.reviews) {
            let name = name_of(path);
            if other_listing.marks.is_empty() && other.gone_count() == 0 {
                tell(&format!("{name}: This holds no marks."));
            } else if review.is_same_audit(listing, other) {
                review.merge(listing, other);
                review.recall(other, other_listing);
            } else {
                tell(&format!(
                    "{name}: This reviews other code or another symbol, so no mark was carried."
                ));
            }
        }
    }

    pub fn write(&self, listings: &[(Listing, Review)]) -> Result {
        let mut out = io::stdout().lock();
        let (format, terminal) = (self.arguments.format, out.is_terminal());
        for (index, (listing, review)) in listings.iter().enumerate() {
            let rows = self.filter.select(listing).rows;
            if self.arguments.filter.is_some() {
                doubt_about_symbol(listing).inspect(|doubt| tell(doubt));
            }
            let lacks_a_path = || {
                rows.iter()
                    .any(|row| listing.rows.paths.get(row.index()).is_none())
            };
            if format == Format::Quickfix && lacks_a_path() {
                tell(&format!(
                    "Some rows name no file, so their path is {UNKNOWN_PATH}."
                ));
            }
            if format != Format::Markdown && review.gone_count() > 0 {
                let count = review.gone_count();
                tell(&format!(
                    "Marks whose line is not in this listing: {count}. --format markdown lists them."
                ));
            }
            let export = Export {
                filter: self.arguments.filter.as_deref().unwrap_or_default(),
                review: Some(review),
                follows_another: index > 0,
                colour: self.arguments.wants_colour(terminal),
                terminal,
                ..Export::new(format, listing, &rows)
            };
            match export.write_to(&mut out) {
                Err(error) if error.kind() == ErrorKind::BrokenPipe => break,
                written => {
                    written.map_err(|error| format!("The output could not be written: {error}"))?
                }
            }
        }
        Ok(())
    }
}

pub fn report(prefix: &str, provenance: &Provenance) {
    for notice in &provenance.notices {
        tell(&format!("{prefix}{notice}"));
    }
    for line in &provenance.skipped {
        let shown: String = line.text.chars().take(SKIPPED_CHARACTERS_SHOWN).collect();
        let cut = if shown.len() < line.text.len() {
            "…"
        } else {
            ""
        };
        tell(&format!(
            "{prefix}line {} not understood: {shown}{cut}",
            line.number
        ));
    }
}

/// Writes one message to standard error.
pub fn tell(message: &str) {
    // If standard error is closed, there is nobody left to tell.
    let _ = io::stderr().write_all(format!("refsift: {}\n", harmless(message)).as_bytes());
}
