//! All that goes to standard error.

use std::io::{self, Write};

use crate::export::harmless;
use crate::model::Listing;

const SKIPPED_CHARACTERS_SHOWN: usize = 200;

/// An error is a message for the user.
pub type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

pub fn report(prefix: &str, listing: &Listing) {
    let provenance = &listing.provenance;
    for notice in listing.notices().chain(&provenance.remarks_on_file) {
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
