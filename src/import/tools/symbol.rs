//! Finds the symbol that an index tool names beside each row.

use std::ops::Range;

use crate::model::Alphabet;

/// Where `symbol` stands in `text` as a whole name.
pub fn occurrences(symbol: &str, text: &str) -> impl Iterator<Item = Range<usize>> {
    let starts = memchr::memchr_iter(symbol.bytes().next().unwrap_or(b'\n'), text.as_bytes());
    starts
        .map(|start| start..start + symbol.len())
        .filter(move |span| {
            text[span.start..].starts_with(symbol) && Alphabet::Words.stands_alone(text, span)
        })
}
