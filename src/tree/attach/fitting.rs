//! Places one group's rows in one file, by what a row of the listing is: a line, a part of one, or a message.

use std::borrow::Cow;
use std::ops::{AddAssign, Range};

use foldhash::{HashMap, HashSet};

use super::align::{Fingerprinter, Listed, Placement, align, comments_in};
use super::location::{Drift, Location};
use crate::compact_sort::CompactSort;
use crate::model::{Alphabet, Change, Listing, RowId, Rows};
use crate::syntax::Language;
use crate::tree::effort::Effort;
use crate::tree::lines::LineIndex;
use crate::tree::{FileId, Tree};

/// This many rows of a group show well enough whether a file is theirs.
const SAMPLE_ROWS: usize = 200;
/// Each text of rows that are parts costs a pass over the file, so a drifted group with more is not sought.
const MAX_PART_TEXTS: usize = 64;

/// How well some rows fit a file.
#[derive(Clone, Copy, Default)]
pub(super) struct Fit {
    pub rows: usize,
    pub found: usize,
    pub in_place: usize,
    /// Of the rows that were found, how many differ.
    pub texts_found: usize,
}

impl Fit {
    pub fn score(self) -> usize {
        self.found + self.in_place
    }

    pub fn is_fair(self) -> bool {
        self.found > 0 && self.found * 2 >= self.rows
    }

    pub fn is_exact(self) -> bool {
        self.rows > 0 && self.in_place == self.rows
    }
}

impl AddAssign for Fit {
    fn add_assign(&mut self, other: Self) {
        self.rows += other.rows;
        self.found += other.found;
        self.in_place += other.in_place;
        self.texts_found += other.texts_found;
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Reading {
    Lines,
    /// As `grep -o` prints.
    Parts,
}

pub(super) struct Fitter<'a> {
    pub listing: &'a Listing,
    /// No row is indented, and its producer would have kept the indentation of a whole line.
    pub may_be_parts: bool,
}

impl Fitter<'_> {
    pub fn may_be_parts(
        Listing {
            rows,
            provenance,
            changes,
            ..
        }: &Listing,
    ) -> bool {
        !provenance.is_prose
            && changes.is_none()
            && !provenance.lacks_indentation
            && !rows
                .ids()
                .any(|row| rows.text(row).starts_with([' ', '\t']))
    }

    pub fn best_fit(&self, rows: &[RowId], tree: &Tree, file: FileId, effort: &mut Effort) -> Fit {
        let lines = self.fit(Reading::Lines, rows, tree, file, effort);
        let parts = (self.may_be_parts && lines.found == 0)
            .then(|| self.fit(Reading::Parts, rows, tree, file, effort));
        parts.unwrap_or(lines)
    }

    pub fn fit(
        &self,
        reading: Reading,
        rows: &[RowId],
        tree: &Tree,
        file: FileId,
        effort: &mut Effort,
    ) -> Fit {
        let rows = &rows[..rows.len().min(SAMPLE_ROWS)];
        let (mut fit, mut texts) = (Fit::default(), HashSet::default());
        self.place(
            reading,
            rows,
            tree,
            file,
            effort,
            &mut |row, Location { drift, .. }| {
                let text = self.listing.rows.text(row).trim();
                // A brace or a blank line is found in any file.
                if text.contains(char::is_alphanumeric) && drift != Drift::OtherSide {
                    fit.rows += 1;
                    fit.found += usize::from(drift != Drift::Changed);
                    fit.in_place +=
                        usize::from(drift == Drift::Same && self.listing.rows.line(row).is_some());
                    fit.texts_found += usize::from(drift != Drift::Changed && texts.insert(text));
                }
            },
        );
        fit
    }

    /// Gives `put` a location for every row.
    pub fn place(
        &self,
        reading: Reading,
        group: &[RowId],
        tree: &Tree,
        file: FileId,
        effort: &mut Effort,
        put: &mut dyn FnMut(RowId, Location),
    ) {
        let (listing, text) = (self.listing, tree.text(file));
        let rows = &listing.rows;
        effort.read(text.len());
        effort.append(group.len());
        let mut put = |row, line, start: usize, drift| {
            put(
                row,
                Location {
                    file,
                    line,
                    start: start as u32,
                    drift,
                },
            )
        };
        let drift_of = |row, placement| match placement {
            Placement::At(line) if rows.line(row).is_none_or(|it| it == line) => {
                (line, Drift::Same)
            }
            Placement::At(line) => (line, Drift::Moved),
            Placement::Near(line) => (line, Drift::Changed),
        };
        let uncommented = listing
            .provenance
            .lacks_indentation
            .then(|| tree.catalog().language(file));
        let aligned = |code: Vec<(RowId, &str)>| {
            let placed = align_rows(rows, code, text, uncommented).into_iter();
            Vec::from_iter(placed.map(|(row, placement)| (row, drift_of(row, placement))))
        };
        let with_text = |&row: &RowId| (row, rows.text(row));
        let placed = if listing.provenance.is_prose {
            let (mut placed, quoted) = place_by_number(listing, group, text);
            placed.extend(aligned(
                quoted.iter().map(|(row, quote)| (*row, &**quote)).collect(),
            ));
            placed
        } else if reading == Reading::Parts {
            return place_parts(rows, group, text, effort, &mut |row, placement, start| {
                let (line, drift) = drift_of(row, placement);
                put(row, line, start, drift);
            });
        } else if listing.changes.is_some() {
            let (gone, kept) = group
                .iter()
                .map(with_text)
                .partition(|&(row, _)| listing.change(row) == Some(Change::Gone));
            of_one_side(rows, text, aligned(gone), aligned(kept))
        } else {
            aligned(group.iter().map(with_text).collect())
        };
        for (row, (line, drift)) in placed {
            put(row, line, 0, drift);
        }
    }
}

/// Rows, each with its line in the file.
type Placed = Vec<(RowId, (u32, Drift))>;

fn align_rows(
    rows: &Rows,
    code: Vec<(RowId, &str)>,
    text: &str,
    uncommented: Option<Language>,
) -> Vec<(RowId, Placement)> {
    if code.is_empty() {
        return Vec::new();
    }
    let mut fingerprinter = Fingerprinter::default();
    let list = |(row, code)| {
        (
            Listed {
                line: rows.line(row),
                print: fingerprinter.of(code),
            },
            row,
        )
    };
    let mut listed: Vec<_> = code.into_iter().map(list).collect();
    listed.compact_sort_by_key(|(listed, _)| listed.line);
    let repeats = || listed.chunk_by(|(a, _), (b, _)| a == b && a.line.is_some());
    let distinct: Vec<_> = repeats().map(|rows| rows[0].0).collect();
    let placements = align(&distinct, text, uncommented)
        .into_iter()
        .zip(repeats());
    placements
        .flat_map(|(placement, repeats)| repeats.iter().map(move |&(_, row)| (row, placement)))
        .collect()
}

/// Places the messages whose line holds the code that they quote, or that quote none. The others come back with
/// that code.
fn place_by_number<'a>(
    listing: &'a Listing,
    group: &[RowId],
    text: &str,
) -> (Placed, Vec<(RowId, Cow<'a, str>)>) {
    let (rows, lines) = (&listing.rows, LineIndex::new(text));
    let last = lines.line_count(text).max(1);
    let solid = |code: &str| String::from_iter(code.split_whitespace());
    let (mut placed, mut astray) = (Vec::new(), Vec::new());
    for &row in group {
        let line = rows.line(row).unwrap_or(1);
        let is_there = |quote: &str| {
            lines
                .span_of(text, line)
                .is_some_and(|it| solid(&text[it]).contains(&solid(quote)))
        };
        let code = listing.is_code(row).then(|| rows.text(row).into());
        match code.or_else(|| rows.report(row)?.quote) {
            Some(quote) if is_there(&quote) => placed.push((row, (line, Drift::Same))),
            Some(quote) => astray.push((row, quote)),
            None if line <= last => placed.push((row, (line, Drift::Unchecked))),
            None => placed.push((row, (last, Drift::Changed))),
        }
    }
    (placed, astray)
}

/// A file is from before a patch or from after it, whichever side it has more of. The other side's rows are not
/// there, though lines like them may be.
fn of_one_side(rows: &Rows, text: &str, mut gone: Placed, mut kept: Placed) -> Placed {
    let percent_found = |side: &Placed| {
        let points = side.iter().map(|(_, (_, drift))| match drift {
            Drift::Same => 100,
            Drift::Moved => 50,
            _ => 0,
        });
        points.sum::<u64>().checked_div(side.len() as u64)
    };
    // A side without rows loses to rows that were added and have moved, but not to removed ones found elsewhere.
    let is_before = percent_found(&gone).unwrap_or(40) > percent_found(&kept).unwrap_or(70);
    let other = if is_before { &mut kept } else { &mut gone };
    let last = LineIndex::new(text).line_count(text);
    for (row, place) in other {
        *place = (
            rows.line(*row).unwrap_or(1).min(last).max(1),
            Drift::OtherSide,
        );
    }
    gone.append(&mut kept);
    gone
}

/// Where `part` is in `text`: as a whole name, unless it never is, or is there just `wanted` times in all.
fn occurrences(text: &str, part: &str, wanted: usize) -> Vec<usize> {
    let all: Vec<_> = memchr::memmem::find_iter(text.as_bytes(), part)
        .filter(|_| !part.is_empty())
        .collect();
    let joins = |neighbour: Option<char>| neighbour.is_some_and(|it| Alphabet::Code.holds(it));
    let is_whole = |&at: &usize| {
        !joins(text[..at].chars().next_back()) && !joins(text[at + part.len()..].chars().next())
    };
    let whole: Vec<_> = all.iter().copied().filter(is_whole).collect();
    if all.len() == wanted || whole.is_empty() {
        all
    } else {
        whole
    }
}

/// Rows with one text cannot be told apart, so they have moved only if the file has that text just as often.
fn place_parts(
    rows: &Rows,
    group: &[RowId],
    text: &str,
    effort: &mut Effort,
    put: &mut dyn FnMut(RowId, Placement, usize),
) {
    let lines = LineIndex::new(text);
    let mut by_text: HashMap<&str, Vec<RowId>> = HashMap::default();
    for &row in group {
        by_text.entry(rows.text(row)).or_default().push(row);
    }
    let may_seek = by_text.len() <= MAX_PART_TEXTS;
    for (part, alike) in by_text {
        let mut places = Vec::new();
        for on_line in alike.chunk_by(|&a, &b| rows.line(a) == rows.line(b)) {
            let line = rows.line(on_line[0]);
            let span = line
                .and_then(|line| lines.span_of(text, line))
                .unwrap_or_default();
            let mut starts = occurrences(&text[span], part, on_line.len()).into_iter();
            places.extend(on_line.iter().map(|_| line.zip(starts.next())));
        }
        if may_seek && places.contains(&None) {
            effort.scan(text.len());
            // While some rows are in place, a longer name that holds their text is no sign of a move.
            let wanted = if places.iter().all(Option::is_none) {
                alike.len()
            } else {
                0
            };
            let everywhere = occurrences(text, part, wanted);
            if everywhere.len() == alike.len() {
                let place = |at| {
                    let line = lines.line_at(text, at);
                    Some((line, at - lines.span_of(text, line)?.start))
                };
                places = everywhere.into_iter().map(place).collect();
            }
        }
        for (row, place) in alike.into_iter().zip(places) {
            let near = rows
                .line(row)
                .unwrap_or(1)
                .min(lines.line_count(text))
                .max(1);
            match place {
                Some((line, start)) => put(row, Placement::At(line), start),
                None => put(row, Placement::Near(near), 0),
            }
        }
    }
}

/// Carries spans, which must come in order, from a row's text to the `line` of its file where it was found.
pub(super) fn twin_of<'a>(
    row: &'a str,
    tree: &'a Tree,
    at: Location,
    line: Range<usize>,
) -> impl FnMut(&Range<usize>) -> Option<Range<usize>> + use<'a> {
    let start = line.start + at.start as usize;
    let there = &tree.text(at.file)[start..line.end];
    let solid = |text: &'a str| text.char_indices().filter(|(_, it)| !it.is_whitespace());
    let has_all =
        there.starts_with(row) || solid(row).map(|it| it.1).eq(solid(there).map(|it| it.1));
    let dropped = if has_all {
        Vec::new()
    } else {
        comments_in(there, tree.catalog().language(at.file))
    };
    let mut dropped = dropped.into_iter().peekable();
    let kept = solid(there).filter(move |(offset, _)| {
        while dropped.next_if(|comment| comment.end <= *offset).is_some() {}
        dropped.peek().is_none_or(|comment| *offset < comment.start)
    });
    let mut pairs = solid(row).zip(kept).peekable();
    move |span| {
        let mut twin: Option<Range<usize>> = None;
        while let Some(((at, _), (offset, character))) =
            pairs.next_if(|((at, _), _)| *at < span.end)
        {
            if at >= span.start {
                let start = start + offset;
                twin.get_or_insert(start..start).end = start + character.len_utf8();
            }
        }
        twin
    }
}
