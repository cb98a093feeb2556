//! Finds what a sample of rows has in common: a name, a piece of text, or a few names.
//!
//! Where the rows do not single anything out, the answer is nothing.

use memchr::memmem;

use super::candidates::candidates;
use super::names::{is_keyword, names, row_counts};
use crate::compact_sort::CompactSort;
use crate::model::Pattern;

pub const MAX_SYMBOLS: usize = 5;

/// What the rows are taken to be about, and which other names would do.
#[derive(Default)]
pub struct Inference {
    pub patterns: Vec<Pattern>,
    pub rivals: Vec<String>,
}

/// Infers the subject of `sample`. `pointed` are the distinct names at the listing's columns, if it has any.
pub fn infer(sample: &[&str], pointed: &[String]) -> Inference {
    let mut rows = Vec::from_iter(sample.iter().map(|text| text.trim()));
    rows.retain(|text| !text.is_empty());
    rows.compact_sort();
    rows.dedup();
    let is_pointed =
        |text: &&str| names(text).any(|name| pointed.iter().any(|known| known == name));
    let mut by_columns = (!rows.is_empty()
        && pointed.len() <= MAX_SYMBOLS
        && rows.iter().all(is_pointed)
        && pointed.iter().all(|name| names(name).next().is_some()))
    .then(|| {
        pointed
            .iter()
            .cloned()
            .map(Pattern::Name)
            .collect::<Vec<_>>()
    });
    if let Some(patterns) = by_columns.take_if(|_| pointed.len() == 1 && !is_keyword(&pointed[0])) {
        return Inference {
            patterns,
            rivals: Vec::new(),
        };
    }
    let candidates = candidates(&rows);
    let patterns = (in_every_row(&rows, &candidates).map(|pattern| vec![pattern]))
        .or(by_columns)
        .unwrap_or_else(|| covering(&rows));
    let mut rivals: Vec<_> = candidates.into_iter().map(str::to_owned).collect();
    rivals.retain(|name| !patterns.contains(&Pattern::Name(name.clone())));
    Inference { patterns, rivals }
}

/// The names that every row holds whole: those that are no keywords, and then the keywords.
fn whole_in_every_row<'a>(rows: &[&'a str]) -> (Vec<&'a str>, Vec<&'a str>) {
    let everywhere = row_counts(rows)
        .into_iter()
        .take_while(|&(_, count)| count == rows.len());
    everywhere
        .map(|(name, _)| name)
        .partition(|name| !is_keyword(name))
}

fn in_every_row(rows: &[&str], candidates: &[&str]) -> Option<Pattern> {
    if let [only] = candidates {
        return Some(Pattern::Name((*only).to_owned()));
    }
    if rows.len() < 2 {
        return None;
    }
    let (symbols, keywords) = whole_in_every_row(rows);
    let lowered: Vec<_> = rows.iter().map(|row| row.to_ascii_lowercase()).collect();
    let lowered: Vec<_> = lowered.iter().map(String::as_str).collect();
    let shared = shared_text(rows);
    if let Some(likeliest) = candidates.first() {
        // `out of memory` in every row is one phrase, and not three names.
        let words: Vec<_> = shared
            .split(' ')
            .filter(|word| symbols.contains(word) || keywords.contains(word))
            .collect();
        let phrase = words.join(" ");
        if words.iter().filter(|word| !is_keyword(word)).count() > 1 && shared.contains(&phrase) {
            return Some(Pattern::Text(phrase));
        }
        // Two rows that are nearly alike could be about any of their names.
        return (symbols.len() <= rows.len()).then(|| Pattern::Name((*likeliest).to_owned()));
    }
    // `Slot`, `SLOT` and `slot` are one word, sought in any case.
    let is_new = |word: &&str| {
        !keywords
            .iter()
            .any(|keyword| keyword.eq_ignore_ascii_case(word))
    };
    let caseless = shared_text(&lowered);
    if let Some(word) = whole_in_every_row(&lowered)
        .0
        .into_iter()
        .find(is_new)
        .filter(|word| word.len() > 2)
    {
        return Some(Pattern::Word(word.to_owned()));
    }
    let shared = if names_length(caseless) > names_length(shared) {
        caseless
    } else {
        shared
    };
    let least = match rows.len() {
        ..4 => 5,
        4..16 => 3,
        _ => 2,
    };
    let piece = match names(shared).collect::<Vec<_>>()[..] {
        // Punctuation that happens to surround a part of a name is not what was sought.
        [name] if !keywords.contains(&name) => name,
        [_] if rows.len() < 4 => "",
        [] if shared.ends_with([';', ',']) || rows.len() < 8 => "",
        _ => shared,
    };
    if piece.len() >= least && !keywords.contains(&piece) {
        return Some(Pattern::Text(piece.to_owned()));
    }
    keywords
        .first()
        .filter(|_| rows.len() > 2 || keywords.len() == 1)
        .map(|&keyword| Pattern::Name(keyword.to_owned()))
}

fn names_length(text: &str) -> usize {
    names(text).map(str::len).sum()
}

/// The longest text that every row holds, a letter counting for more than punctuation.
fn shared_text<'a>(rows: &[&'a str]) -> &'a str {
    let shortest = rows
        .iter()
        .copied()
        .min_by_key(|row| row.len())
        .unwrap_or_default();
    // The work grows with the square of this length.
    let shortest = &shortest[..shortest.floor_char_boundary(256)];
    let is_shared = |piece: &str| {
        let finder = memmem::Finder::new(piece);
        rows.iter().all(|row| finder.find(row.as_bytes()).is_some())
    };
    let worth = |piece: &str| names_length(piece) * 2 + piece.len();
    let mut best = "";
    let mut start = 0;
    for (at, letter) in shortest.char_indices() {
        let end = at + letter.len_utf8();
        while start < end && !is_shared(&shortest[start..end]) {
            start = shortest.ceil_char_boundary(start + 1);
        }
        let piece = shortest[start..end].trim();
        if worth(piece) > worth(best) {
            best = piece;
        }
    }
    best
}

/// A few names of which every row holds one, or one name that nearly every row holds.
fn covering(rows: &[&str]) -> Vec<Pattern> {
    let mut left = rows.to_vec();
    let mut patterns = Vec::new();
    let mut first_share = 0;
    while !left.is_empty() && patterns.len() < MAX_SYMBOLS.min(rows.len() / 2) {
        let commonest = row_counts(&left)
            .into_iter()
            .find(|&(name, _)| name.len() > 1 && !is_keyword(name));
        let Some((name, whole)) = commonest.filter(|&(_, count)| count > 1) else {
            break;
        };
        let before = left.len();
        left.retain(|row| {
            if name.len() > 3 {
                !row.contains(name)
            } else {
                names(row).all(|other| other != name)
            }
        });
        let is_whole = before - left.len() == whole;
        if patterns.is_empty() {
            first_share = before - left.len();
        }
        patterns.push(if is_whole {
            Pattern::Name(name.to_owned())
        } else {
            Pattern::Text(name.to_owned())
        });
    }
    if !left.is_empty() {
        patterns.truncate(usize::from(first_share * 5 >= rows.len() * 4));
    }
    patterns
}
