//! What a file holds, as far as that decides whether it opens by itself or joins a tree.

use std::io::{Cursor, Read};

use serde::{Deserialize, Serialize};

use super::input::{Content, Input};
use crate::import::{self, Importer, Options, Step};
use crate::model::Listing;
use crate::syntax::Language;
use crate::tree::ArchiveLoader;

const HEAD_BYTES: u64 = 256 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Holding {
    /// Or a review file.
    Listing,
    Archive,
    /// An archive or a document that opening will refuse, with the reason.
    Refused,
    Blank,
    /// Source, prose or binary data.
    Other,
}

impl Holding {
    pub fn of(name: &str, input: &dyn Input) -> Self {
        match Content::of(&mut input.reader()) {
            Ok((Content::Review, _)) => Self::Listing,
            Ok((Content::Archive, _)) if ArchiveLoader::new(input.reader()).is_ok() => {
                Self::Archive
            }
            Ok((Content::Archive, _)) | Err(_) => Self::Refused,
            Ok((Content::Listing, head)) if head.trim_ascii().is_empty() => Self::Blank,
            Ok((Content::Listing, _)) => match first_rows(input) {
                Some(listing) if outweighs_name(&listing, Language::of_path(Some(name))) => {
                    Self::Listing
                }
                _ => Self::Other,
            },
        }
    }
}

fn first_rows(input: &dyn Input) -> Option<Listing> {
    let mut head = Vec::new();
    import::decoded(input.reader())
        .take(HEAD_BYTES)
        .read_to_end(&mut head)
        .ok()?;
    if let Some(feed) = memchr::memrchr(b'\n', &head).filter(|_| head.len() as u64 == HEAD_BYTES) {
        head.truncate(feed + 1);
    }
    let mut importer = Importer::new(Box::new(Cursor::new(head)), Options::default());
    let mut listing = Listing::default();
    loop {
        match importer.step(&mut listing) {
            Ok(Step::Done) => return Some(listing),
            Ok(_) => {}
            // A JSON reply that was cut here is a listing all the same.
            Err(_) => {
                return importer
                    .format()
                    .filter(|_| input.size() > HEAD_BYTES)
                    .map(|_| listing);
            }
        }
    }
}

/// Source can pass for a listing, by its numbered labels or a comment that quotes a compiler. A file that is named
/// as source must therefore be rows throughout, each with a number or the name of a source file.
fn outweighs_name(listing: &Listing, language: Language) -> bool {
    let rows = &listing.rows;
    let is_placed = |row| {
        let row = rows.get(row);
        let names_source = row
            .path
            .is_some_and(|path| Language::of_path(Some(path)) != Language::Text);
        match language {
            Language::Assembly => names_source,
            Language::Make => row.line.is_some(),
            _ => names_source || row.line.is_some(),
        }
    };
    language == Language::Text
        || (listing.provenance.skipped.len() * 10 < rows.len() && rows.ids().all(is_placed))
}
