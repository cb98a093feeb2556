//! Opens what a FILE argument names: a listing or a review file, on disk or on standard input.

use std::fs::File;
use std::io::{self, Cursor, IsTerminal, Read};
use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::helpers::Helpers;
use super::messages::{Result, report, tell};
use crate::document::{Content, Document, Loader};
use crate::import::{Format, ImportError, Options};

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
    pub fn open_all(&self, paths: &[PathBuf]) -> Result<Vec<Document>> {
        if paths.iter().filter(|path| is_standard_input(path)).count() > 1 {
            return Err("Standard input can be read only once, so give `-` only once.".into());
        }
        let open = |path: &PathBuf| {
            let name = name_of(path);
            let document = self
                .open(path)
                .map_err(|error| format!("{name}: {error}"))?;
            report(&format!("{name}: "), &document.listing);
            Ok(document)
        };
        paths.iter().map(open).collect()
    }

    fn open(&self, path: &Path) -> Result<Document> {
        let (mut reader, size_hint) = reader_of(path)?;
        let (content, head) = Content::of(&mut reader)?;
        let reader = Box::new(Cursor::new(head).chain(reader));
        let format = self.input_format;
        let mut document = match content {
            Content::Archive => {
                let advice = "Search it with: refsift search QUERY ARCHIVE";
                return Err(format!("This is an archive, not a listing. {advice}").into());
            }
            Content::Review => Document::read_review_file(reader)?,
            Content::Listing => load(Loader::new(reader, Options { format, size_hint }))?,
        };
        if let Some(symbol) = &self.symbol {
            let chosen = document.choose_symbol(Some(symbol));
            chosen.map_err(|error| format!("--symbol: {error}"))?;
        }
        Ok(document)
    }
}

/// A grep that found nothing is a listing with no rows, and no error.
fn load(mut loader: Loader) -> Result<Document> {
    let (mut document, mut helpers) = (Document::default(), Helpers::default());
    loop {
        match loader.step(&mut document.listing, helpers.crew()) {
            Ok(false) => {}
            Ok(true) => return Ok(document),
            Err(ImportError::Empty) => {
                let mut document = Document::default();
                let remarks = &mut document.listing.provenance.remarks_on_file;
                remarks.push("This is empty, so there are no rows.".to_owned());
                return Ok(document);
            }
            Err(error) => return Err(error.into()),
        }
    }
}

fn reader_of(path: &Path) -> Result<(Box<dyn Read>, Option<u64>)> {
    if is_standard_input(path) {
        if io::stdin().is_terminal() {
            tell("Reading a listing from the terminal. Paste it, then press Ctrl-D.");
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
