//! Finds the files of the rows that name none, by their text.
//!
//! Invariant: a file is chosen only if it holds at least half of a group's lines and no other file fits as well.

use foldhash::{HashMap, HashSet};

use super::align::{Fingerprint, Fingerprinter};
use super::groups::RowGroup;
use crate::model::{Finder, Listing, RowId};
use crate::tree::effort::Effort;
use crate::tree::lines::{end_of_line, line_around};
use crate::tree::{FileId, Progress, Tree};

/// A line that more groups than this share tells none of them apart.
const MAX_SHARERS: usize = 64;

/// The choice of a file by how many of a group's lines it holds.
#[derive(Clone, Default)]
struct Contest {
    /// How many different lines stand as evidence.
    clue_count: usize,
    best: Score,
    /// Absent in a tie.
    winner: Option<FileId>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Score {
    clues_found: usize,
    at_their_number: usize,
}

/// The groups that list one line, each with the number at which it first does.
type Sharers = Vec<(usize, Option<u32>)>;

pub(super) struct UnnamedFiles {
    /// One for each group.
    contests: Vec<Contest>,
    clues: HashMap<Fingerprint, Sharers>,
    /// If there are any, only lines in which one finds something are clues.
    finders: Vec<Finder>,
    /// The row that each clue was first seen in.
    clue_rows: HashMap<Fingerprint, RowId>,
    /// The files to try, once they are known.
    files: Option<Vec<FileId>>,
    tried: usize,
}

impl UnnamedFiles {
    /// `groups` are those of the rows that have no path.
    pub fn new(listing: &Listing, groups: &[RowGroup]) -> Self {
        let rows = &listing.rows;
        let patterns = listing.subject.patterns.iter();
        let mut finders: Vec<_> = patterns.filter_map(|it| Finder::new(it).ok()).collect();
        // Looking only at lines that hold the symbol makes a pass over a large tree quick.
        let holds = |finders: &[Finder], row| finders.iter().any(|it| it.occurs_in(rows.text(row)));
        if !groups
            .iter()
            .all(|it| it.rows.iter().any(|&row| holds(&finders, row)))
        {
            finders.clear();
        }
        let mut contests = vec![Contest::default(); groups.len()];
        let mut clues: HashMap<Fingerprint, Sharers> = HashMap::default();
        let (mut fingerprinter, mut clue_rows) = (Fingerprinter::default(), HashMap::default());
        for (number, group) in groups
            .iter()
            .enumerate()
            .filter(|_| !listing.provenance.is_prose)
        {
            for &row in &group.rows {
                let text = rows.text(row);
                if text.contains(char::is_alphanumeric)
                    && (finders.is_empty() || holds(&finders, row))
                {
                    let print = fingerprinter.of(text);
                    clue_rows.entry(print).or_insert(row);
                    let sharers = clues.entry(print).or_default();
                    if sharers.last().is_none_or(|&(last, _)| last != number) {
                        sharers.push((number, rows.line(row)));
                        contests[number].clue_count += 1;
                    }
                }
            }
        }
        for (_, sharers) in clues.extract_if(|_, sharers| sharers.len() > MAX_SHARERS) {
            for (number, _) in sharers {
                contests[number].clue_count -= 1;
            }
        }
        Self {
            contests,
            clues,
            finders,
            clue_rows,
            files: None,
            tried: 0,
        }
    }

    /// Says whether every file has been tried.
    pub fn step(&mut self, tree: &mut Tree, listing: &Listing, effort: &mut Effort) -> bool {
        if self.files.is_none() {
            self.files = self.files_to_try(tree, listing);
            tree.expect(self.files.iter().flatten().copied());
        }
        while let Some(&file) = self.files.as_ref().and_then(|files| files.get(self.tried)) {
            if !effort.remains() || !tree.glance(file, effort) {
                return false;
            }
            self.enter(file, tree.text(file), effort);
            tree.end_glance(file);
            self.tried += 1;
        }
        self.files.is_some()
    }

    /// A published tree tells which files can hold half of a group's lines. `None` while that is awaited.
    fn files_to_try(&self, tree: &mut Tree, listing: &Listing) -> Option<Vec<FileId>> {
        if self.clues.is_empty() {
            return Some(Vec::new());
        }
        let Some((index, _)) = tree.index_and_catalog() else {
            return Some(tree.file_ids().collect());
        };
        let mut groups = vec![Vec::new(); self.contests.len()];
        for (print, sharers) in &self.clues {
            for &(group, _) in sharers {
                groups[group].push(listing.rows.text(self.clue_rows[print]));
            }
        }
        index.find_lines(&groups)
    }

    pub fn choose(&self, groups: &mut [RowGroup]) {
        for (group, contest) in groups.iter_mut().zip(&self.contests) {
            group.file =
                (contest.winner).filter(|_| 2 * contest.best.clues_found >= contest.clue_count);
        }
    }

    pub fn progress(&self, tree: &Tree) -> Progress {
        Progress {
            done: self.tried as u64,
            total: self.files.as_ref().map_or(tree.file_count(), Vec::len) as u64,
        }
    }

    /// Where the lines start that may be clues, in order.
    fn lines_to_try(&self, text: &str, effort: &mut Effort) -> Vec<usize> {
        if self.finders.is_empty() {
            effort.read(text.len());
            let after_feeds = memchr::memchr_iter(b'\n', text.as_bytes()).map(|feed| feed + 1);
            return std::iter::once(0).chain(after_feeds).collect();
        }
        let mut starts = Vec::new();
        for finder in &self.finders {
            effort.scan(text.len());
            let mut from = 0;
            while from < text.len()
                && let Some(span) = finder.find(text, from)
            {
                starts.push(line_around(text, span.start).start);
                from = end_of_line(text, span.end) + 1;
            }
        }
        effort.label(starts.len());
        effort.append(starts.len());
        starts.sort_unstable();
        starts.dedup();
        starts
    }

    fn enter(&mut self, file: FileId, text: &str, effort: &mut Effort) {
        let mut fingerprinter = Fingerprinter::default();
        let mut scores: HashMap<usize, Score> = HashMap::default();
        let mut seen = HashSet::default();
        let (mut counted, mut line) = (0, 1);
        for start in self.lines_to_try(text, effort) {
            let print = fingerprinter.of(&text[start..end_of_line(text, start)]);
            let Some(sharers) = self.clues.get(&print) else {
                continue;
            };
            line += memchr::memchr_iter(b'\n', &text.as_bytes()[counted..start]).count() as u32;
            counted = start;
            let is_first = seen.insert(print);
            for &(group, listed_at) in sharers {
                let score = scores.entry(group).or_default();
                score.clues_found += usize::from(is_first);
                score.at_their_number += usize::from(listed_at == Some(line));
            }
        }
        for (group, score) in scores {
            let contest = &mut self.contests[group];
            if score >= contest.best {
                contest.winner = (score > contest.best).then_some(file);
                contest.best = score;
            }
        }
    }
}
