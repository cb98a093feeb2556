//! Finds the hits in an imported listing's rows, and labels them from the rows' own text.
//!
//! Rows with consecutive numbers are read together, since a statement often spans several.
//! Invariant: the labels do not depend on how the rows arrived.

use std::ops::Range;

use crate::compact_sort::CompactSort;
use crate::model::{
    Alphabet, Basis, Finder, Hit, HitId, Hits, Label, Listing, NameSet, Pattern, PatternBudget,
    Role, RowId, Subject,
};
use crate::query::{Dialect, QueryError, Value, parse};
use crate::syntax::{Fragments, Language, colour};

/// Longer runs of consecutive rows are read in pieces of this many.
const MAX_RUN: usize = 4096;

/// Labels every row anew.
pub fn label_all(listing: &mut Listing) {
    listing.hits = Hits::default();
    let mut labeller = Labeller::default();
    while !labeller.step(listing, Arrival::Complete) {}
}

/// The subject that a user typed: names, which may have wildcards, `"phrases"` and `/regexes/`.
pub fn chosen_subject(text: &str) -> Result<Subject, QueryError> {
    let (mut patterns, mut budget) = (Vec::new(), PatternBudget::default());
    for term in parse(text, Dialect::Search)?.wanted_terms() {
        let is_name = |name: &str| {
            name.split(['*', '?'])
                .all(|part| Alphabet::Code.holds_all(part))
        };
        let pattern = match &term.value {
            Value::Bare(name) if is_name(name.trim_end_matches(',')) => {
                Pattern::Name(name.trim_end_matches(',').to_owned())
            }
            value => value.as_text_pattern(),
        };
        let finder = Finder::new(&pattern).map_err(|error| QueryError::new(error, &term.span))?;
        (budget.admit(&finder)).map_err(|error| QueryError::new(error, &term.span))?;
        patterns.push(pattern);
    }
    Ok(Subject {
        patterns,
        basis: Basis::Chosen,
        query: None,
    })
}

/// The names in a line's code, which leaves out keywords, comments and strings. Prose has none.
fn names_in(line: &str, language: Language) -> Vec<Range<usize>> {
    if language == Language::Text {
        return Vec::new();
    }
    let (mut names, mut at) = (Vec::new(), 0);
    let classed = colour(line, language, None)
        .into_iter()
        .map(|(span, _)| span);
    for other in classed.chain(std::iter::once(line.len()..line.len())) {
        while let Some(gap) = line
            .get(at..other.start)
            .and_then(|code| code.find(|it| Alphabet::Words.holds(it)))
        {
            let start = at + gap;
            at = line[start..other.start]
                .find(|it| !Alphabet::Words.holds(it))
                .map_or(other.start, |length| start + length);
            names.push(start..at);
        }
        at = other.end;
    }
    names
}

/// Whether a listing has all of its rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arrival {
    /// More may come, so its last run of consecutive rows cannot be labelled yet.
    Ongoing,
    Complete,
}

#[derive(Default)]
pub struct Labeller {
    /// The subject by which the hits so far were found.
    subject: Subject,
    /// Its plain names, which are all sought at once, and its other patterns.
    names: NameSet,
    finders: Vec<Finder>,
    fragments: Fragments,
    /// The first span of `provenance.marked`, which the listing's tool highlighted, that is not yet used.
    next_mark: usize,
    /// The run's source lines, each once.
    text: String,
    spans: Vec<Range<usize>>,
    /// For each span, its row and where that row's line starts in `text`.
    span_rows: Vec<(RowId, usize)>,
}

impl Labeller {
    /// Labels a few milliseconds' worth of rows, starting over if the subject has changed.
    /// Says whether it is finished with the rows that have come.
    pub fn step(&mut self, listing: &mut Listing, arrival: Arrival) -> bool {
        const ROWS_IN_A_STEP: usize = 8192;
        self.follow_subject(listing);
        listing.shapes.take();
        let rows = &listing.rows;
        let (total, goal) = (rows.len(), listing.hits.labelled_rows() + ROWS_IN_A_STEP);
        let mut last_kind = None;
        let mut language = Language::Text;
        while listing.hits.labelled_rows() < goal.min(total) {
            let (rows, start) = (&listing.rows, listing.hits.labelled_rows());
            let joins = |&row: &usize| {
                let (above, row) = (RowId(row as u32 - 1), RowId(row as u32));
                (rows.repeats(row) || rows.continues(row))
                    && listing.change(above) == listing.change(row)
                    && listing.is_code(above) == listing.is_code(row)
            };
            let end = start
                + 1
                + (start + 1..total.min(start + MAX_RUN))
                    .take_while(joins)
                    .count();
            if end == total && arrival == Arrival::Ongoing {
                return true;
            }
            let first = RowId(start as u32);
            let kind = (rows.paths.ids()[start], listing.is_code(first));
            if last_kind.replace(kind) != Some(kind) {
                language = Language::of_row(listing, first);
            }
            self.label_run(listing, start as u32..end as u32, language);
        }
        listing.hits.labelled_rows() == total
    }

    fn follow_subject(&mut self, listing: &mut Listing) {
        let way =
            |subject: &Subject| [Basis::Chosen, Basis::EveryName].map(|it| subject.basis == it);
        if self.subject.patterns != listing.subject.patterns
            || way(&self.subject) != way(&listing.subject)
        {
            self.subject = listing.subject.clone();
            (self.names, self.finders) = Default::default();
            for pattern in &self.subject.patterns {
                match pattern {
                    Pattern::Name(name) if Alphabet::Words.holds_all(name) => {
                        self.names.extend([&**name])
                    }
                    _ => self.finders.extend(Finder::new(pattern)),
                }
            }
            self.next_mark = 0;
            listing.hits = Hits::default();
        }
        if listing.hits.labelled_rows() == 0 {
            let rows = listing.rows.capacity();
            listing.hits.reserve(rows, rows + rows / 4);
        } else if listing.hits.entry_count() > 1 << 22 {
            // Ahead of need, so that the columns grow by less than double.
            listing.hits.reserve(0, 1 << 20);
        }
    }

    fn label_run(&mut self, listing: &mut Listing, run: Range<u32>, language: Language) {
        self.text.clear();
        self.spans.clear();
        self.span_rows.clear();
        // A subject that was not typed here came from a tool such as `grep -w el`, which lists `$el`.
        let alphabet = match self.subject.basis {
            Basis::Chosen | Basis::Search => language.alphabet(),
            _ => Alphabet::Words,
        };
        let mut first = run.start;
        while first < run.end {
            let end = first
                + 1
                + (first + 1..run.end)
                    .take_while(|&row| listing.rows.repeats(RowId(row)))
                    .count() as u32;
            self.add_line(listing, first..end, (language, alphabet));
            first = end;
        }
        let Listing {
            hits,
            given,
            provenance,
            ..
        } = listing;
        let has_given = given.entry_count() > 0 && self.subject.basis != Basis::Chosen;
        let given = |row: RowId, span: &Range<usize>| {
            let index = provenance
                .marked
                .binary_search_by_key(&(row, span.start as u32), |(row, span)| (*row, span.start));
            let index = index.ok().filter(|&index| index < given.entry_count())?;
            Some(given.get(HitId(index as u32)).label).filter(|label| label.place.is_some())
        };
        let end_rows_before = |hits: &mut Hits, row: usize| {
            while hits.labelled_rows() < row {
                hits.end_row();
            }
        };
        self.fragments.label(
            self.text.strip_suffix('\n').unwrap_or_default(),
            language,
            &self.spans,
            &mut |index, label| {
                let ((row, line_start), span) = (self.span_rows[index], &self.spans[index]);
                end_rows_before(hits, row.index());
                let span = span.start - line_start..span.end - line_start;
                let label = match has_given.then(|| given(row, &span)).flatten() {
                    // Older exports name the callee, but not whether it is a writer.
                    Some(given) if given.writer.is_none() && given.callee == label.writer => {
                        Label {
                            writer: label.writer,
                            ..given
                        }
                    }
                    given => given.unwrap_or(label),
                };
                hits.push(Hit { span, label });
            },
        );
        end_rows_before(hits, run.end as usize);
    }

    /// Adds one source line. Where it is listed once for each hit, the hits are dealt out to its rows.
    fn add_line(
        &mut self,
        Listing {
            rows, provenance, ..
        }: &Listing,
        repeats: Range<u32>,
        (language, alphabet): (Language, Alphabet),
    ) {
        let (line, line_start, first_span) = (
            rows.text(RowId(repeats.start)),
            self.text.len(),
            self.spans.len(),
        );
        self.text.push_str(line);
        self.text.push('\n');
        let marks = provenance.marked[self.next_mark..]
            .iter()
            .take_while(|(row, _)| row.0 < repeats.end);
        self.next_mark += marks.clone().count();
        // Repeats that were cut off from the end of a run have had their hits.
        if rows.role(RowId(repeats.start)) == Role::Context
            || (rows.repeats(RowId(repeats.start)) && self.subject.basis != Basis::EveryName)
        {
            return;
        }
        if self.subject.basis != Basis::Chosen {
            let spans = marks.map(|(_, span)| span.start as usize..span.end as usize);
            self.spans.extend(
                spans.filter(|span| line.get(span.clone()).is_some_and(|text| !text.is_empty())),
            );
        }
        if self.subject.basis == Basis::EveryName {
            self.spans.extend(names_in(line, language));
        } else if self.spans.len() == first_span {
            self.names.any_among_words(alphabet, line, &mut |span| {
                self.spans.push(span);
                false
            });
            for finder in &self.finders {
                self.spans.extend(finder.find_all_in(alphabet, line));
            }
        }
        if self.spans.len() > first_span + 1 {
            self.spans[first_span..]
                .compact_sort_by_key(|span| (span.start, usize::MAX - span.end));
        }
        let (mut kept, mut free_from) = (first_span, 0);
        for index in first_span..self.spans.len() {
            let Range { start, end } = self.spans[index];
            if start >= free_from {
                let row = (repeats.start + (kept - first_span) as u32).min(repeats.end - 1);
                self.spans[kept] = line_start + start..line_start + end;
                self.span_rows.push((RowId(row), line_start));
                kept += 1;
                free_from = end;
            }
        }
        self.spans.truncate(kept);
    }
}
