//! Says where the subject could be another: which other symbols fit, and which longer names hold it.

use std::collections::BTreeSet;

use memchr::memmem;

use super::names::is_name_letter;
use super::sample::{CHECKED_ROWS, evenly_spread, missed_by};
use crate::model::{Alphabet, Basis, Listing, Pattern};

/// How many names a notice spells out.
const NAMED: usize = 4;
/// How many of the likeliest rivals are offered. One long line may have hundreds.
const OFFERED: usize = 16;

/// Fills in the listing's alternatives, and a sentence for each kind of doubt.
/// `rivals` are the other names that fit a sample of the rows.
pub fn record(mut rivals: Vec<String>, listing: &mut Listing) {
    let rows = || evenly_spread(&listing.rows, CHECKED_ROWS);
    let mut notices = Vec::new();
    rivals.truncate(OFFERED);
    rivals.retain(|name| rows().all(|text| text.contains(name)));
    if !rivals.is_empty() {
        let others = some_of(rivals.iter().map(String::as_str));
        notices.push(match listing.subject.name() {
            Some(name) => format!(
                "The symbol {name} is a guess: every row also holds {others}. \
                 If you searched for another, name it as the symbol."
            ),
            None => format!(
                "The rows do not show which symbol was searched for: each holds {others}. \
                 Name the symbol to get its labels."
            ),
        });
    }
    let mut alternatives = Vec::new();
    match &listing.subject.patterns[..] {
        // `grep -rn sk_err` also lists rows that only have `sk_error_report`.
        [Pattern::Name(name)] if listing.subject.basis == Basis::Inferred => {
            let longer = longer_names(rows().filter(missed_by(&listing.subject.patterns)), name);
            if !longer.is_empty() {
                let prefix = format!("{name}*");
                let is_missed = missed_by(&[Pattern::Name(prefix.clone())]);
                let needs_more = rows().any(|text| is_missed(&text) && text.contains(name));
                let wildcard = if needs_more {
                    format!("*{prefix}")
                } else {
                    prefix
                };
                notices.push(format!(
                    "Some rows have no hit, as they hold {name} only inside a longer name: {}. \
                     To count those too, name {wildcard} as the symbol.",
                    some_of(longer.into_iter())
                ));
                alternatives.push(wildcard);
            }
        }
        // The producer's own hits, and those of a piece such as `alloc`, may lie inside other names.
        [Pattern::Text(piece)] if Alphabet::Words.holds_all(piece) => {
            let longer = longer_names(rows(), piece);
            let lacks_whole_name = missed_by(&[Pattern::Name(piece.clone())]);
            if !longer.is_empty() && !rows().all(|text| lacks_whole_name(&text)) {
                notices.push(format!(
                    "The hits of {piece} include longer names: {}. \
                     To count the whole name alone, name {piece} as the symbol.",
                    some_of(longer.into_iter())
                ));
                alternatives.push(piece.clone());
            }
        }
        _ => {}
    }
    alternatives.splice(..0, rivals);
    listing.provenance.alternatives = alternatives;
    listing.provenance.doubts = notices;
}

fn longer_names<'a>(rows: impl Iterator<Item = &'a str>, piece: &str) -> BTreeSet<&'a str> {
    let finder = memmem::Finder::new(piece);
    let mut longer = BTreeSet::new();
    for text in rows {
        for at in finder.find_iter(text.as_bytes()) {
            let start = text[..at].trim_end_matches(is_name_letter).len();
            let end = text.len() - text[at..].trim_start_matches(is_name_letter).len();
            // One name more than is spelled out shows that there are others.
            if end - start > piece.len() && longer.insert(&text[start..end]) && longer.len() > NAMED
            {
                return longer;
            }
        }
    }
    longer
}

/// `a, b, c, d and others`.
fn some_of<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    let more = if names.len() > NAMED {
        " and others"
    } else {
        ""
    };
    names.take(NAMED).collect::<Vec<_>>().join(", ") + more
}
