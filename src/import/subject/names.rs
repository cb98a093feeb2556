//! Splits rows into names, and counts the rows that hold each.

use crate::compact_sort::CompactSort;
use std::cmp::Reverse;

use foldhash::HashMap;

/// Words that rows share by chance more often than because someone searched for them.
#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "NULL", "bool", "break", "case", "char", "class", "const", "def", "define", "else", "enum",
    "extern", "false", "fn", "for", "goto", "if", "in", "include", "inline", "int", "let", "long",
    "new", "private", "pub", "public", "return", "self", "sizeof", "static", "struct", "the", "this",
    "true", "typedef", "union", "unsigned", "void", "while",
];

pub fn is_keyword(name: &str) -> bool {
    KEYWORDS.contains(&name)
}

pub fn is_name_letter(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

pub fn names(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|letter: char| !is_name_letter(letter));
    words.filter(|word| word.starts_with(|first: char| !first.is_ascii_digit()))
}

/// Each name with the number of rows that hold it, the most widespread and then the longest first.
pub fn row_counts<'a>(rows: &[&'a str]) -> Vec<(&'a str, usize)> {
    let mut counts = HashMap::default();
    for (index, row) in rows.iter().enumerate() {
        for name in names(row) {
            let (count, last_row) = counts.entry(name).or_insert((0, usize::MAX));
            *count += usize::from(*last_row != index);
            *last_row = index;
        }
    }
    let mut row_counts: Vec<_> = counts
        .into_iter()
        .map(|(name, (count, _))| (name, count))
        .collect();
    row_counts.compact_sort_by_key(|&(name, count)| (Reverse(count), Reverse(name.len()), name));
    row_counts
}
