//! Runs a filter over a listing's hits. A row stays if the whole expression holds for one of them.

use std::borrow::Cow;
use std::ops::{Range, RangeInclusive};

use super::edit::Choice;
use super::grammar::{parse_clauses, parse_until_fault};
use super::picks::Picks;
use super::values::{ANY_WRITE, field_matcher, line_range, text_finder};
use super::{
    Column, Dialect, Expr, Field, NameMatcher, QueryError, Term, UnderTopFolder, Value, WithContext,
};
use crate::compact_sort::CompactSort;
use crate::model::block::Block;
use crate::model::{Finder, HitId, Hits, Listing, NameId, PatternBudget, Role, RowId};

/// In plain scans of the same text. Most regular expressions take fewer, and some far more.
const REGEX_COST: usize = 32;

/// The default lets everything through.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    clauses: Vec<Clause>,
    budget: PatternBudget,
    highlights: Vec<Finder>,
    /// The words that a row must have, and whether any other clause is about no one field.
    words: Vec<String>,
    has_more_than_words: bool,
}

/// A test that must pass.
#[derive(Clone, Debug)]
struct Clause {
    test: Test,
    /// The field that it is wholly about, if there is one.
    field: Option<Field>,
    /// What it does with that field's values, if a facet could have written it.
    choice: Choice,
}

/// The hits that one field's facet counts. Each set is within the one before.
pub struct Offer<'a> {
    /// Those that would pass if nothing were picked in the facet.
    pub unpicked: Cow<'a, [HitId]>,
    /// Those that including a value can leave. `None` if that is all of them.
    pub reachable: Option<Vec<HitId>>,
    /// Those that the included values leave. `None` if no value is included.
    pub included: Option<Vec<HitId>>,
}

#[derive(Clone, Debug)]
enum Test {
    Text(Finder),
    Line(RangeInclusive<u32>),
    Store,
    Field(Field, NameMatcher),
    Not(Box<Test>),
    All(Vec<Test>),
    Any(Vec<Test>),
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selection {
    /// The rows that stay, with their context, in listing order.
    pub rows: Vec<RowId>,
    pub hits: Vec<HitId>,
}

/// The hits that pass, and what each facet counts.
#[derive(Clone, Debug, Default)]
pub struct Sifted {
    pub hits: Vec<HitId>,
    without: Vec<(Field, Vec<HitId>)>,
    /// If only words and fields chose the hits: the words, and the hits that have them. That is
    /// `hits` itself where there are no fields.
    by_words: Option<(Vec<String>, Option<Vec<HitId>>)>,
}

impl Sifted {
    /// The hits that a filter needs to test, if its words can only be in rows that have these.
    fn into_survivors_for(self, filter: &Filter) -> Option<Vec<HitId>> {
        let (words, hits) = self.by_words?;
        let is_implied = |word: &String| filter.words.iter().any(|longer| longer.contains(word));
        words
            .iter()
            .all(is_implied)
            .then_some(hits.unwrap_or(self.hits))
    }

    /// The hits that would pass but for the filter's terms on this field.
    pub fn ignoring(&self, field: Field) -> &[HitId] {
        self.without
            .iter()
            .find(|(other, _)| *other == field)
            .map_or(&self.hits, |(_, hits)| hits)
    }
}

impl Filter {
    pub fn new(text: &str) -> Result<Self, QueryError> {
        let mut filter = Self::default();
        for (clause, _) in parse_clauses(text, Dialect::Filter)? {
            filter.add(&clause)?;
        }
        Ok(filter)
    }

    /// The filter of a text that is still being typed, which leaves out the clauses that are at fault.
    /// It comes with the text that it does apply, and the first fault, which spans what that leaves out.
    pub fn without_faults(text: &str) -> (Self, String, Option<QueryError>) {
        let (clauses, last_fault) = parse_until_fault(text);
        let (mut filter, mut applied, mut first_fault) = (Self::default(), Vec::new(), None);
        for (clause, span) in clauses {
            match filter.add(&clause) {
                Ok(()) => applied.push(text[span].trim()),
                Err(fault) => _ = first_fault.get_or_insert(QueryError::new(fault, &span)),
            }
        }
        match first_fault.or(last_fault) {
            None => (filter, text.to_owned(), None),
            fault => (filter, applied.join(" "), fault),
        }
    }

    fn add(&mut self, clause: &Expr) -> Result<(), QueryError> {
        let test = Test::new(clause, &mut self.budget)?;
        let field = clause.only_field();
        match clause {
            Expr::Term(Term {
                field: None,
                value: Value::Bare(word) | Value::Quoted(word),
                ..
            }) => self.words.push(word.clone()),
            _ => self.has_more_than_words |= field.is_none(),
        }
        test.collect_highlights(true, &mut self.highlights);
        self.clauses.push(Clause {
            test,
            field,
            choice: Picks::of(clause).map_or(Choice::Free, |picks| picks.choice),
        });
        Ok(())
    }

    /// Whether marking a row may change what passes.
    pub fn tests_marks(&self) -> bool {
        self.clauses.iter().any(|clause| clause.test.is_of_marks())
    }

    /// Whether it may take far longer than a scan of the text, and so calls for a [`Screening`](super::Screening).
    pub fn is_slow(&self) -> bool {
        self.text_cost() > REGEX_COST / 2
    }

    /// Whether a screening holds whatever is marked after it.
    pub fn screening_outlasts_marks(&self) -> bool {
        !(self.clauses.iter()).any(|clause| clause.field.is_none() && clause.test.is_of_marks())
    }

    /// In plain scans of the rows' text.
    pub(super) fn text_cost(&self) -> usize {
        self.clauses.iter().map(|it| it.test.text_cost()).sum()
    }

    /// `sifted` is this filter's own result.
    pub fn offer<'a>(&self, listing: &Listing, sifted: &'a Sifted, field: Field) -> Offer<'a> {
        let own = (self.clauses.iter()).filter(|clause| clause.field == Some(field));
        let (typed, mut picks): (Vec<_>, Vec<_>) = own.partition(|it| it.choice == Choice::Free);
        // A click adds to the first clause that includes values.
        let alternatives = picks.iter().position(|it| it.choice == Choice::Included);
        let alternatives = Vec::from_iter(alternatives.map(|index| picks.remove(index)));
        let narrowed = |hits: &[HitId], clauses: &[&Clause]| {
            let keep = |hits, clause: &&Clause| clause.test.keep(listing, hits);
            (!clauses.is_empty()).then(|| clauses.iter().fold(hits.to_vec(), keep))
        };
        let all = sifted.ignoring(field);
        let unpicked = narrowed(all, &typed).map_or(Cow::Borrowed(all), Cow::Owned);
        let reachable = narrowed(&unpicked, &picks);
        Offer {
            included: narrowed(reachable.as_deref().unwrap_or(&unpicked), &alternatives),
            unpicked,
            reachable,
        }
    }

    pub fn select(&self, listing: &Listing) -> Selection {
        let hits = self.keep(listing, match_entries(listing), |_| true);
        let rows = self.rows_around(listing, &hits);
        Selection { rows, hits }
    }

    /// The rows of the hits that passed this filter, with their context.
    pub fn rows_around(&self, listing: &Listing, hits: &[HitId]) -> Vec<RowId> {
        let mut context = WithContext::new(&listing.rows);
        if self.clauses.is_empty() && listing.rows.added().is_empty() {
            listing
                .rows
                .ids()
                .take(listing.hits.labelled_rows())
                .collect()
        } else {
            let hits = listing.with_added_in_place(hits, &|hit| listing.hits.row(hit));
            rows_of(listing, &hits)
                .flat_map(|row| context.around(row))
                .map(RowId)
                .collect()
        }
    }

    /// `earlier` is another filter's result on the same listing. While a word is being typed, only
    /// its hits are tested again.
    pub fn sift(&self, listing: &Listing, earlier: Option<Sifted>) -> Sifted {
        let survivors = earlier.and_then(|earlier| earlier.into_survivors_for(self));
        let candidates = self.keep(
            listing,
            survivors.unwrap_or_else(|| match_entries(listing)),
            |field| field.is_none(),
        );
        self.sift_by_fields(listing, candidates)
    }

    /// `candidates` have passed the clauses that are about no one field.
    pub(super) fn sift_by_fields(&self, listing: &Listing, candidates: Vec<HitId>) -> Sifted {
        let mut fields: Vec<Field> = self
            .clauses
            .iter()
            .filter_map(|clause| clause.field)
            .collect();
        fields.compact_sort();
        fields.dedup();
        let by_words = (!self.has_more_than_words).then(|| {
            (
                self.words.clone(),
                (!fields.is_empty()).then(|| candidates.clone()),
            )
        });
        let ignoring = |ignored| {
            self.keep(listing, candidates.clone(), |field| {
                field.is_some_and(|field| field != ignored)
            })
        };
        let without = fields
            .into_iter()
            .map(|field| (field, ignoring(field)))
            .collect();
        Sifted {
            hits: self.keep(listing, candidates, |field| field.is_some()),
            without,
            by_words,
        }
    }

    /// Where the filter's words occur in a line, in no order.
    pub fn highlights<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        self.highlights
            .iter()
            .flat_map(move |finder| finder.find_all(text))
    }

    pub(super) fn keep(
        &self,
        listing: &Listing,
        hits: Vec<HitId>,
        applies: impl Fn(Option<Field>) -> bool,
    ) -> Vec<HitId> {
        let clauses = self.clauses.iter().filter(|clause| applies(clause.field));
        clauses.fold(hits, |hits, clause| clause.test.keep(listing, hits))
    }
}

/// The rows of hits that are in listing order, each once.
pub fn rows_of<'a>(listing: &'a Listing, hits: &'a [HitId]) -> impl Iterator<Item = RowId> + 'a {
    let mut last = None;
    hits.iter()
        .map(|&hit| listing.hits.row(hit))
        .filter(move |&row| last.replace(row) != Some(row))
}

fn match_entries(Listing { rows, hits, .. }: &Listing) -> Vec<HitId> {
    let mut entries: Vec<_> = (0..hits.entry_count() as u32).map(HitId).collect();
    if rows.match_count() < rows.len() {
        entries.retain(|&hit| rows.role(hits.row(hit)) == Role::Match);
    }
    entries
}

impl Test {
    fn new(expr: &Expr, budget: &mut PatternBudget) -> Result<Self, QueryError> {
        let mut each = |parts: &[Expr]| {
            let tests = parts.iter().map(|part| Self::new(part, budget));
            tests.collect::<Result<_, _>>()
        };
        Ok(match expr {
            Expr::And(parts) => Self::All(each(parts)?),
            Expr::Or(parts) => Self::Any(each(parts)?),
            Expr::Not(inner) => Self::Not(Box::new(Self::new(inner, budget)?)),
            Expr::Term(term) => Self::of_term(term, budget)?,
        })
    }

    fn of_term(term: &Term, budget: &mut PatternBudget) -> Result<Self, QueryError> {
        let test = match term.field {
            None => Self::Text(text_finder(term)?),
            Some(Field::Line) => Self::Line(line_range(term)?),
            Some(Field::Access) if term.value.text() == ANY_WRITE => Self::Store,
            Some(field) => Self::Field(field, field_matcher(field, term)?),
        };
        if let Self::Text(finder) | Self::Field(_, NameMatcher::Regex(finder)) = &test {
            (budget.admit(finder)).map_err(|error| QueryError::new(error, &term.span))?;
        }
        Ok(test)
    }

    fn text_cost(&self) -> usize {
        match self {
            Self::Text(finder) if finder.compiled_bytes() > 0 => REGEX_COST,
            Self::Text(_) => 1,
            Self::Line(_) | Self::Field(..) | Self::Store => 0,
            Self::Not(test) => test.text_cost(),
            Self::All(tests) | Self::Any(tests) => tests.iter().map(Self::text_cost).sum(),
        }
    }

    fn is_of_marks(&self) -> bool {
        match self {
            Self::Text(_) | Self::Line(_) | Self::Store => false,
            Self::Field(field, _) => matches!(field, Field::Mark | Field::Verdict),
            Self::Not(test) => test.is_of_marks(),
            Self::All(tests) | Self::Any(tests) => tests.iter().any(Self::is_of_marks),
        }
    }

    /// Adds the finders of the words that are not negated. A clone shares what was compiled.
    fn collect_highlights(&self, is_wanted: bool, finders: &mut Vec<Finder>) {
        match self {
            Self::Text(finder) if is_wanted => finders.push(finder.clone()),
            Self::Text(_) | Self::Line(_) | Self::Store | Self::Field(..) => {}
            Self::Not(test) => test.collect_highlights(!is_wanted, finders),
            Self::All(tests) | Self::Any(tests) => {
                for test in tests {
                    test.collect_highlights(is_wanted, finders);
                }
            }
        }
    }

    /// The hits that pass. Both they and `hits` are in listing order.
    fn keep(&self, listing: &Listing, mut hits: Vec<HitId>) -> Vec<HitId> {
        match self {
            Self::Text(finder) if listing.rows.reports().is_empty() => {
                keep_with_text(listing, finder, &mut hits)
            }
            Self::Text(finder) => keep_with_words(listing, finder, &mut hits),
            Self::Line(range) => {
                hits.retain(|&hit| {
                    range.contains(&listing.rows.line(listing.hits.row(hit)).unwrap_or(0))
                });
            }
            Self::Field(field, matcher) => {
                let column = Column::new(listing, *field);
                let mut keys = column.keys(&hits).into_iter();
                let top_folder = listing
                    .provenance
                    .top_folder
                    .as_ref()
                    .filter(|_| *field == Field::Path);
                let paths = column
                    .names()
                    .iter()
                    .flatten()
                    .filter(|path| !path.is_empty());
                let in_archive =
                    top_folder.and_then(|folder| UnderTopFolder::new(matcher, folder, paths));
                let test = |key| match &in_archive {
                    Some(matcher) => matcher.matches(column.name(key)),
                    None => matcher.matches(column.name(key)),
                };
                let name_count = column.names().id_count();
                if hits.len() < name_count {
                    hits.retain(|_| keys.next().is_some_and(test));
                } else {
                    let passes: Vec<_> = (0..name_count as u32).map(NameId).map(test).collect();
                    hits.retain(|_| keys.next().is_some_and(|key| passes[key.index()]));
                }
            }
            Self::Store => hits.retain(|&hit| listing.hits.is_store(hit)),
            Self::Not(test) => test.drop_passing(listing, &mut hits),
            Self::All(tests) => {
                return tests
                    .iter()
                    .fold(hits, |hits, test| test.keep(listing, hits));
            }
            Self::Any(tests) => {
                let mut failing = hits.clone();
                for test in tests {
                    test.drop_passing(listing, &mut failing);
                }
                subtract(&mut hits, &failing);
            }
        }
        hits
    }

    fn drop_passing(&self, listing: &Listing, hits: &mut Vec<HitId>) {
        let passing = self.keep(listing, hits.clone());
        subtract(hits, &passing);
    }
}

fn subtract(hits: &mut Vec<HitId>, subset: &[HitId]) {
    let mut subset = subset.iter().peekable();
    hits.retain(|hit| subset.next_if_eq(&hit).is_none());
}

/// A finding or a frame has words besides its row's text: its message, if the row shows code, and its notes.
fn keep_with_words(
    Listing {
        rows, hits: all, ..
    }: &Listing,
    finder: &Finder,
    hits: &mut Vec<HitId>,
) {
    let has_words = |row| {
        finder.occurs_in(rows.text(row))
            || rows.report(row).is_some_and(|report| {
                let notes = report.notes.iter().map(|note| &note.message);
                report
                    .said
                    .iter()
                    .chain(notes)
                    .any(|words| finder.occurs_in(words))
            })
    };
    keep_rows(all, hits, has_words);
}

/// Tests each row once.
fn keep_rows(all: &Hits, hits: &mut Vec<HitId>, passes: impl Fn(RowId) -> bool) {
    let mut last = None;
    hits.retain(|&hit| {
        let row = all.row(hit);
        let known = last.filter(|&(other, _)| other == row);
        last.insert(known.unwrap_or_else(|| (row, passes(row)))).1
    });
}

fn keep_with_text(listing: &Listing, finder: &Finder, hits: &mut Vec<HitId>) {
    /// The finder takes this many bytes at a time, so it is quicker if it may overrun a row.
    const OVERRUN: usize = 16;
    let (rows, all) = (&listing.rows, &listing.hits);
    let row_of = |hit: &HitId| all.row(*hit);
    let (Some(first), Some(last)) = (hits.first(), hits.last()) else {
        return;
    };
    // With fewer candidates than one in this many, reading just their rows beats one long scan.
    let sparse = if finder.compiled_bytes() > 0 { 5 } else { 12 };
    let is_sparse = hits.len() < (last.index() - first.index()) / sparse;
    let start = rows.span(row_of(first)).start;
    let text = &rows.all_text()[..=rows.span(row_of(last)).end];
    if is_sparse {
        return keep_rows(all, hits, |row| {
            let span = rows.span(row);
            let found = finder.find(
                &text[..text.ceil_char_boundary(span.end + OVERRUN)],
                span.start,
            );
            found.is_some_and(|found| found.start <= span.end)
        });
    }
    let marks = finder.mark_lines(&text[start..]);
    // The hits are compacted without a branch, which the processor would mispredict for half of the rows.
    let mut kept = 0;
    for index in 0..hits.len() {
        hits[kept] = hits[index];
        let feed = rows.span(row_of(&hits[index])).end - start;
        kept += (marks[feed / Block::BYTES] >> (feed % Block::BYTES) & 1) as usize;
    }
    hits.truncate(kept);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_plain_regexes_fit_and_a_few_huge_ones_do_not() {
        let filter = |regex: &str, count| Filter::new(&vec![regex; count].join(" OR "));
        assert_eq!(
            filter(r"/\w+_lock\(\w+/", 100).unwrap().highlights.len(),
            100
        );
        let error = filter(r"/\w{150}/", 100).unwrap_err();
        assert!(error.message.contains("need over 128 MiB"), "{error}");
    }
}
