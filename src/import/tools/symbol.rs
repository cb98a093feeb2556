//! Finds the symbol that an index tool names beside each row.

use std::ops::Range;

use crate::model::is_name_byte;

/// Where `symbol` stands in `text` as a whole name.
pub fn occurrences(symbol: &str, text: &str) -> impl Iterator<Item = Range<usize>> {
    let symbol = symbol.as_bytes();
    let text = text.as_bytes();
    let is_name_at = |at: usize| text.get(at).copied().is_some_and(is_name_byte);
    let starts = memchr::memchr_iter(symbol.first().copied().unwrap_or(b'\n'), text);
    starts
        .map(|start| start..start + symbol.len())
        .filter(move |span| {
            !is_name_at(span.start.wrapping_sub(1))
                && !is_name_at(span.end)
                && text[span.start..].starts_with(symbol)
        })
}
