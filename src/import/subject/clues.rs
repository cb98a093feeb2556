//! Works out what a listing is about: from its header, else its marked hits, else its rows.

use super::common::{self, Inference};
use super::sample::{CHECKED_ROWS, MAX_SAMPLE_ROW_BYTES, SAMPLE_ROWS, evenly_spread, missed_by};
use super::{commands, doubts, header};
use crate::compact_sort::CompactSort;
use crate::model::{Alphabet, Basis, Finder, Listing, Pattern, Rows, Subject};

/// More distinct hits than this are a regular expression's, and have no name.
const MAX_PATTERNS: usize = 64;

/// What parsers pass on about the subject.
#[derive(Default)]
pub struct Clues {
    queries: Vec<String>,
    patterns: Vec<Pattern>,
    /// The distinct names at which the listing's columns point.
    pointed: Vec<String>,
    pub is_about_every_name: bool,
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
        self.subject_and_rivals(listing).0
    }

    /// Gives a finished listing its subject, and says what is in doubt about that.
    pub fn conclude(&self, listing: &mut Listing) {
        let (subject, rivals) = self.subject_and_rivals(listing);
        listing.subject = subject;
        doubts::record(rivals, listing);
    }

    fn subject_and_rivals(&self, listing: &Listing) -> (Subject, Vec<String>) {
        let rows = &listing.rows;
        let sample: Vec<_> = evenly_spread(rows, SAMPLE_ROWS).collect();
        let mut subject = Subject {
            query: (!self.queries.is_empty()).then(|| self.queries.join(" ")),
            ..Subject::default()
        };
        let mut rivals = Vec::new();
        let typed = commands::names_of_several(&listing.provenance.skipped);
        if self.is_about_every_name {
            subject.basis = Basis::EveryName;
        } else if let Some(patterns) = header::fitted(&self.patterns, &sample, rows) {
            subject.patterns = patterns;
            subject.basis = Basis::Header;
        } else if !listing.provenance.marked.is_empty() {
            subject.patterns = marked_patterns(listing);
            subject.basis = Basis::Marked;
        } else if !typed.is_empty() && !sample.iter().any(missed_by(&typed)) {
            subject.patterns = typed;
            subject.basis = Basis::Header;
        } else if !listing.provenance.is_prose {
            let inference = self.infer(sample, rows);
            subject.patterns = inference.patterns;
            rivals = inference.rivals;
        }
        (subject, rivals)
    }

    fn infer<'a>(&self, mut sample: Vec<&'a str>, rows: &'a Rows) -> Inference {
        let first = common::infer(&sample, &self.pointed);
        if rows.len() <= SAMPLE_ROWS || first.patterns.is_empty() {
            return first;
        }
        // A rare row that the subject misses shows that the search was for something else.
        let sampled = sample.len();
        sample.extend(
            evenly_spread(rows, CHECKED_ROWS)
                .filter(missed_by(&first.patterns))
                .take(SAMPLE_ROWS / 8),
        );
        let second = (sample.len() > sampled).then(|| common::infer(&sample, &self.pointed));
        second
            .filter(|second| !second.patterns.is_empty())
            .unwrap_or(first)
    }
}

/// The distinct marked texts, the most frequent first.
fn marked_patterns(listing: &Listing) -> Vec<Pattern> {
    let mut seen: Vec<(&str, usize, bool)> = Vec::new();
    for (row, span) in &listing.provenance.marked {
        let text = listing.rows.text(*row);
        let start = span.start as usize;
        let end = span.end as usize;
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
    seen.compact_sort_by_key(|&(_, count, _)| std::cmp::Reverse(count));
    let pattern = |(hit, _, is_name): (&str, _, bool)| {
        if is_name {
            Pattern::Name(hit.to_owned())
        } else {
            Pattern::Text(hit.to_owned())
        }
    };
    seen.into_iter().map(pattern).collect()
}
