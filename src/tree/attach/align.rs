//! Finds where a listing's rows are in a file that may have changed since.
//!
//! Invariant: a row is placed only on a line with the same text, whitespace aside, and two
//! different rows never share a line. The line may have comments besides, if the listing's producer drops them.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use crate::syntax::{Class, Language, colour};

/// A line's text less its whitespace, hashed.
pub(super) type Fingerprint = u64;

#[derive(Default)]
pub(super) struct Fingerprinter(Vec<u8>);

impl Fingerprinter {
    pub fn of(&mut self, line: &str) -> Fingerprint {
        self.0.clear();
        if line.is_ascii() {
            self.0.extend(
                line.bytes()
                    .filter(|byte| !matches!(byte, b' ' | b'\t'..=b'\r')),
            );
        } else {
            self.0.extend(line.split_whitespace().flat_map(str::bytes));
        }
        xxhash_rust::xxh3::xxh3_64(&self.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Listed {
    pub line: Option<u32>,
    pub print: Fingerprint,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Placement {
    At(u32),
    /// Its text is gone, but its neighbours are around this line.
    Near(u32),
}

pub(super) fn comments_in(line: &str, language: Language) -> Vec<Range<usize>> {
    let opener = line.find("/*").or(line.find("//"));
    let starts_in_comment =
        (line.find("*/")).is_some_and(|closer| opener.is_none_or(|opener| closer < opener));
    if opener.is_none() && !starts_in_comment {
        return Vec::new();
    }
    let spans = colour(line, language, Some(starts_in_comment)).into_iter();
    spans
        .filter_map(|(span, class)| (class == Class::Comment).then_some(span))
        .collect()
}

/// `None` if it has no comment.
fn without_comments(line: &str, language: Language) -> Option<String> {
    let comments = Some(comments_in(line, language)).filter(|it| !it.is_empty())?;
    let starts = std::iter::once(0).chain(comments.iter().map(|comment| comment.end));
    let ends = comments
        .iter()
        .map(|comment| comment.start)
        .chain([line.len()]);
    Some(
        starts
            .zip(ends)
            .map(|(start, end)| &line[start..end])
            .collect(),
    )
}

/// `rows` are in order of line, without repeats. They may lack the comments of `uncommented`, the file's language.
pub(super) fn align(rows: &[Listed], text: &str, uncommented: Option<Language>) -> Vec<Placement> {
    let mut fingerprinter = Fingerprinter::default();
    let mut lines_of: HashMap<Fingerprint, (Vec<u32>, usize)> = HashMap::default();
    for row in rows {
        lines_of.entry(row.print).or_default().1 += 1;
    }
    let mut line_count = 0;
    for line in text.lines() {
        line_count += 1;
        let code = uncommented.and_then(|language| without_comments(line, language));
        for spelling in std::iter::once(line).chain(code.as_deref()) {
            if let Some((lines, _)) = lines_of.get_mut(&fingerprinter.of(spelling)) {
                lines.push(line_count);
            }
        }
    }
    let candidates = |row: &Listed| &lines_of[&row.print].0[..];

    // Text that occurs once on each side shows how far its neighbours have drifted.
    let anchor = |row: &Listed| match &lines_of[&row.print] {
        (lines, 1) if lines.len() == 1 => Some(lines[0]),
        _ => None,
    };
    let mut placing = Placing {
        rows,
        lines: rows.iter().map(anchor).collect(),
    };
    placing.fill(|row, gap| {
        let holds = |line: &u32| candidates(row).binary_search(line).is_ok();
        gap.expected.into_iter().flatten().find(holds)
    });
    placing.fill(|row, gap| {
        let lines = candidates(row);
        let lines = &lines[lines.partition_point(|&line| line <= gap.after)..];
        let lines = &lines[..lines.partition_point(|&line| line < gap.before)];
        let next = lines.partition_point(|&line| line < gap.likeliest());
        let around = lines[next.saturating_sub(1)..].iter().take(2).copied();
        around.min_by_key(|line| line.abs_diff(gap.likeliest()))
    });

    let mut found: Vec<_> = (placing.lines.iter())
        .map(|line| Placement::At(line.unwrap_or_default()))
        .collect();
    placing.each_gap(|index, gap| {
        found[index] = Placement::Near(gap.likeliest().min(line_count).max(1));
        None
    });
    found
}

struct Placing<'a> {
    rows: &'a [Listed],
    lines: Vec<Option<u32>>,
}

/// What the placed rows on either side say of one that is not.
struct Gap {
    after: u32,
    before: u32,
    /// Its line if it drifted with the nearer neighbour, and with the further.
    expected: [Option<u32>; 2],
}

impl Gap {
    fn likeliest(&self) -> u32 {
        self.expected[0].unwrap_or(self.after + 1)
    }
}

impl Placing<'_> {
    fn fill(&mut self, choose: impl Fn(&Listed, &Gap) -> Option<u32>) {
        let rows = self.rows;
        let mut taken: HashSet<u32> = self.lines.iter().flatten().copied().collect();
        self.each_gap(|index, gap| choose(&rows[index], gap).filter(|&line| taken.insert(line)));
    }

    /// Visits each row that has no line, and gives it the one that `visit` returns.
    fn each_gap(&mut self, mut visit: impl FnMut(usize, &Gap) -> Option<u32>) {
        let (mut previous, mut next) = (None, 0);
        for index in 0..self.rows.len() {
            while next < self.rows.len() && (next <= index || self.lines[next].is_none()) {
                next += 1;
            }
            if self.lines[index].is_none() {
                let next = Some(next).filter(|&next| next < self.rows.len());
                self.lines[index] = visit(index, &self.gap(index, previous, next));
            }
            if self.lines[index].is_some() {
                previous = Some(index);
            }
        }
    }

    fn gap(&self, index: usize, previous: Option<usize>, next: Option<usize>) -> Gap {
        let line = self.rows[index].line;
        let drifted = |neighbour: Option<usize>| {
            let distance = i64::from(line?) - i64::from(self.rows[neighbour?].line?);
            let expected = u32::try_from(i64::from(self.lines[neighbour?]?) + distance).ok()?;
            Some((distance.abs(), expected))
        };
        let expected = match (drifted(previous), drifted(next)) {
            (Some(one), Some(other)) => [Some(one.min(other).1), Some(one.max(other).1)],
            (one, other) => [one.or(other).map(|(_, line)| line).or(line), None],
        };
        Gap {
            after: previous.and_then(|at| self.lines[at]).unwrap_or(0),
            before: next.and_then(|at| self.lines[at]).unwrap_or(u32::MAX),
            expected,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each letter of `file` is a line; `rows` are a line number and a letter each.
    #[track_caller]
    fn check(rows: &str, file: &str, expected: &str) {
        let listed = |row: &str| Listed {
            line: row[..row.len() - 1].parse().ok(),
            print: Fingerprinter::default().of(&row[row.len() - 1..]),
        };
        let rows: Vec<_> = rows.split(' ').map(listed).collect();
        let text: String = file.chars().map(|line| format!("\t{line}\n")).collect();
        let render = |found| match found {
            Placement::At(line) => format!("{line}"),
            Placement::Near(line) => format!("~{line}"),
        };
        let found: Vec<_> = align(&rows, &text, None).into_iter().map(render).collect();
        assert_eq!(found.join(" "), expected);
    }

    #[test]
    fn repeated_text_drifts_with_its_neighbours() {
        check("1a 2x 4x", "axbx", "1 2 4");
        check("1a 2x 4x", "..axbx", "3 4 6");
        check("3x", "x.x.x", "3");
        check("1a 2x 3b", "a..x..b.x", "1 4 7");
    }

    #[test]
    fn a_deleted_row_does_not_take_another_place() {
        check("1a 2x 3b 4x", "abx", "1 ~1 2 3");
        check("1a 3x 6x 7b", "a....xb", "1 ~3 6 7");
    }

    #[test]
    fn rows_without_numbers_keep_their_order() {
        check("x a x", "x.a.x", "1 3 5");
    }
}
