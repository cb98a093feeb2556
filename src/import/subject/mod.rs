//! Works out what a listing is about: from its header, else its marked hits, else its rows.

mod common;
mod header;

use crate::model::{Alphabet, Basis, Finder, Listing, Pattern, Role, RowId, Rows, Subject};

/// More distinct hits than this are a regular expression's, and have no name.
const MAX_PATTERNS: usize = 64;
const SAMPLE_ROWS: usize = 400;
/// How many rows the first inference is tried on, in search of some that refute it.
const CHECKED_ROWS: usize = 20_000;
const MAX_SAMPLE_ROW_BYTES: usize = 2000;

/// What parsers pass on about the subject.
#[derive(Default)]
pub struct Clues {
    queries: Vec<String>,
    patterns: Vec<Pattern>,
    /// The distinct names at which the listing's columns point.
    pointed: Vec<String>,
}

impl Clues {
    pub fn opengrok_query(&mut self, query: &str) {
        if self.is_new(query) {
            self.query(query, header::opengrok_patterns(query));
        }
    }

    /// A header's query. Stacked searches add up.
    pub fn query(&mut self, query: &str, patterns: impl IntoIterator<Item = Pattern>) {
        if !self.is_new(query) {
            return;
        }
        self.queries.push(query.to_owned());
        for pattern in patterns.into_iter().take(MAX_PATTERNS) {
            if !self.patterns.contains(&pattern) && Finder::new(&pattern).is_ok() {
                self.patterns.push(pattern);
            }
        }
    }

    fn is_new(&self, query: &str) -> bool {
        !query.is_empty()
            && self.patterns.len() < MAX_PATTERNS
            && self.queries.len() < MAX_PATTERNS
            && !self.queries.iter().any(|known| known == query)
    }

    /// A hit of unknown length starts at byte `start` of `text`.
    #[inline]
    pub fn hit_starts(&mut self, text: &str, start: usize) {
        if self.pointed.len() > common::MAX_SYMBOLS {
            return;
        }
        let name = Alphabet::Words.name_from(text, start);
        if !self.pointed.iter().any(|known| known == name) {
            self.pointed.push(name.to_owned());
        }
    }

    pub fn subject(&self, listing: &Listing) -> Subject {
        let rows = &listing.rows;
        let sample: Vec<_> = spread(rows, SAMPLE_ROWS).collect();
        let (patterns, basis) =
            if let Some(patterns) = header::fitted(&self.patterns, &sample, rows) {
                (patterns, Basis::Header)
            } else if !listing.provenance.marked.is_empty() {
                (marked_patterns(listing), Basis::Marked)
            } else if listing.provenance.is_prose {
                (Vec::new(), Basis::Inferred)
            } else {
                (self.inferred_patterns(sample, rows), Basis::Inferred)
            };
        let query = (!self.queries.is_empty()).then(|| self.queries.join(" "));
        Subject {
            patterns,
            basis,
            query,
        }
    }

    fn inferred_patterns<'a>(&self, mut sample: Vec<&'a str>, rows: &'a Rows) -> Vec<Pattern> {
        let patterns = common::infer(&sample, &self.pointed);
        if rows.len() <= SAMPLE_ROWS || patterns.is_empty() {
            return patterns;
        }
        // A rare form, such as `kfree_skb` among `kfree`, shows that the search was for something wider.
        let sampled = sample.len();

        sample.extend(
            spread(rows, CHECKED_ROWS)
                .filter(missed_by(&patterns))
                .take(SAMPLE_ROWS / 8),
        );
        let wider = (sample.len() > sampled).then(|| common::infer(&sample, &self.pointed));
        wider.filter(|wider| !wider.is_empty()).unwrap_or(patterns)
    }
}

fn missed_by(patterns: &[Pattern]) -> impl Fn(&&str) -> bool + use<> {
    let finders: Vec<_> = patterns
        .iter()
        .filter_map(|pattern| Finder::new(pattern).ok())
        .collect();
    move |text| !finders.iter().any(|finder| finder.occurs_in(text))
}

/// The text of up to `count` matches, evenly spread. A clipped row may not show its hit.
fn spread(rows: &Rows, count: usize) -> impl Iterator<Item = &str> {
    let stride = rows.len().div_ceil(count).max(1);
    (0..rows.len()).step_by(stride).filter_map(move |start| {
        // Each stretch is entered at another place, or a listing with a period would seem to be one row.
        let end = rows.len().min(start + stride);
        let entry = start
            + (xxhash_rust::xxh3::xxh3_64(&(start as u64).to_le_bytes()) % (end - start) as u64)
                as usize;
        let stretch = (entry..end)
            .chain(start..entry)
            .map(|row| RowId(row as u32));
        let mut texts = stretch
            .filter(|&row| rows.role(row) == Role::Match)
            .map(|row| rows.text(row));
        texts.find(|text| {
            let is_clipped = text.contains(['…', '⟪']) || text.starts_with("[Omitted long ");
            text.len() <= MAX_SAMPLE_ROW_BYTES && !is_clipped
        })
    })
}

/// The distinct marked texts, the most frequent first.
fn marked_patterns(listing: &Listing) -> Vec<Pattern> {
    let mut seen: Vec<(&str, usize, bool)> = Vec::new();
    for (row, span) in &listing.provenance.marked {
        let (text, start, end) = (
            listing.rows.text(*row),
            span.start as usize,
            span.end as usize,
        );
        let hit = &text[start..end];
        let is_whole = Alphabet::Words.stands_alone(text, &(start..end));
        match seen.iter().position(|(known, ..)| *known == hit) {
            Some(index) => seen[index] = (hit, seen[index].1 + 1, seen[index].2 && is_whole),
            None if seen.len() == MAX_PATTERNS || hit.len() > MAX_SAMPLE_ROW_BYTES => {
                return Vec::new();
            }
            None => seen.push((hit, 1, is_whole && Alphabet::Words.holds_all(hit))),
        }
    }
    seen.sort_by_key(|&(_, count, _)| std::cmp::Reverse(count));
    let pattern = |(hit, _, is_name): (&str, _, bool)| {
        if is_name {
            Pattern::Name(hit.to_owned())
        } else {
            Pattern::Text(hit.to_owned())
        }
    };
    seen.into_iter().map(pattern).collect()
}
