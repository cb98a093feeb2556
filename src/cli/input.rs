//! Opens what a FILE argument names: a listing or a review file, on disk or on standard input.

use std::fs::File;
use std::io::{self, Cursor, IsTerminal, Read};
use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::Result;
use super::output::report;
use crate::engine::input::{Kind, read_review};
use crate::import::{self, Format, ImportError, Options};
use crate::label::{chosen_subject, label_all};
use crate::model::Listing;
use crate::review::Review;

#[derive(Args, Default)]
pub struct InputArgs {
    /// What the listing is about [default: from its header or its rows]
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    symbol: Option<String>,
    /// How to read listings [default: detected]
    #[arg(long, value_name = "FORMAT")]
    #[arg(value_parser = PossibleValuesParser::new(Format::WORDS).try_map(input_format))]
    input_format: Option<Format>,
}

fn input_format(word: String) -> Result<Format> {
    Ok(Format::from_word(&word).ok_or("unknown format")?)
}

fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

pub fn name_of(path: &Path) -> String {
    if is_standard_input(path) {
        return "standard input".to_owned();
    }
    path.display().to_string()
}

impl InputArgs {
    /// Opens and labels each file, and reports what was not understood in it.
    pub fn open_all(&self, paths: &[PathBuf]) -> Result<Vec<(Listing, Review)>> {
        if paths.iter().filter(|path| is_standard_input(path)).count() > 1 {
            return Err("Standard input can be read only once, so give `-` only once.".into());
        }
        let open = |path: &PathBuf| {
            let name = name_of(path);
            let (listing, review) = self
                .open(path)
                .map_err(|error| format!("{name}: {error}"))?;
            report(&format!("{name}: "), &listing.provenance);
            Ok((listing, review))
        };
        paths.iter().map(open).collect()
    }

    fn open(&self, path: &Path) -> Result<(Listing, Review)> {
        let (mut reader, size_hint) = reader_of(path)?;
        let (kind, head) = Kind::of(&mut reader)?;
        if kind == Kind::Archive {
            return Err(
                "This is an archive, not a listing. Search it with: refsift search QUERY ARCHIVE"
                    .into(),
            );
        }
        let reader = Box::new(Cursor::new(head).chain(reader));

        let is_labelled = kind == Kind::Review;
        let (mut listing, review) = if is_labelled {
            read_review(reader)?
        } else {
            let format = self.input_format;
            match import::read(reader, Options { format, size_hint }) {
                Err(ImportError::Empty) => Default::default(),
                listing => (listing?, Review::default()),
            }
        };
        if let Some(symbol) = &self.symbol {
            listing.subject =
                chosen_subject(symbol).map_err(|error| format!("--symbol: {error}"))?;
        }
        if self.symbol.is_some() || !is_labelled {
            label_all(&mut listing);
        }
        Ok((listing, review))
    }
}

fn reader_of(path: &Path) -> Result<(Box<dyn Read>, Option<u64>)> {
    if is_standard_input(path) {
        if io::stdin().is_terminal() {
            super::tell("Reading a listing from the terminal. Paste it, then press Ctrl-D.");
        }
        return Ok((Box::new(io::stdin()), None));
    }
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    if metadata.is_dir() {
        return Err("This is a folder. To search it, use `refsift search QUERY TREE`.".into());
    }
    Ok((Box::new(file), metadata.is_file().then_some(metadata.len())))
}
