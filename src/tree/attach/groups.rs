//! Divides a listing's rows by the file they came from, and finds each group's file in a tree.
//!
//! Invariant: where the path does not decide, a file is chosen only if it holds at least half of
//! the group's lines and no other file fits as well.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::align::{Fingerprint, Fingerprinter};
use super::paths::{ByEnding, Resolved};
use crate::model::{Finder, Listing, NameId, RowId};
use crate::tree::effort::Effort;
use crate::tree::lines::{end_of_line, line_around};
use crate::tree::{FileId, Progress, Tree};

/// A line that more groups than this share tells none of them apart.
const MAX_SHARERS: usize = 64;

pub(super) struct RowGroup {
    pub rows: Vec<RowId>,
    pub file: Option<FileId>,
    /// Present while the rows must decide.
    contest: Option<Contest>,
}

/// The choice of a file by how many of the group's lines it holds.
struct Contest {
    /// Entries of [`ByEnding::files`]; without a path, any file may enter.
    entrants: Option<Range<usize>>,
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

pub(super) struct RowGroups {
    pub groups: Vec<RowGroup>,
    /// Each file's position among those that share a name with a listed one.
    ranks: HashMap<FileId, usize>,
    clues: HashMap<Fingerprint, Sharers>,
    /// If there are any, only lines in which one finds something are clues.
    finders: Vec<Finder>,
    has_pathless: bool,
    next_file: u32,
}

impl RowGroups {
    pub fn new(tree: &Tree, listing: &Listing) -> Self {
        let rows = &listing.rows;
        let names = rows.paths.names();
        let by_ending = ByEnding::new(tree, &names.iter().flatten().collect::<Vec<_>>());
        let resolve = |path: Option<&str>| match path.and_then(|path| by_ending.resolve(tree, path))
        {
            Some(Resolved::File(file)) => RowGroup::new(Some(file), None),
            Some(Resolved::Among(files)) => RowGroup::new(None, Some(Contest::new(Some(files)))),
            None => RowGroup::new(None, None),
        };
        let mut groups: Vec<_> = names.iter().map(resolve).collect();
        let mut last_line = None;
        for row in rows.ids() {
            let mut group = rows.paths.ids()[row.index()];
            if group == NameId::UNKNOWN {
                // Numbers that fall show that the next file has begun.
                let line = rows.line(row);
                if groups.len() == names.id_count() || (line.is_some() && line < last_line) {
                    groups.push(RowGroup::new(None, Some(Contest::new(None))));
                }
                last_line = line.or(last_line);
                group = NameId(groups.len() as u32 - 1);
            }
            groups[group.index()].rows.push(row);
        }
        let mut this = Self {
            has_pathless: groups.len() > names.id_count(),
            groups,
            ranks: by_ending.files.into_iter().zip(0..).collect(),
            clues: HashMap::default(),
            finders: Vec::new(),
            next_file: 0,
        };
        if !listing.provenance.is_prose {
            this.gather_clues(listing);
        }
        if this.clues.is_empty() {
            this.next_file = tree.file_count() as u32;
        }
        this
    }

    fn gather_clues(&mut self, listing: &Listing) {
        let rows = &listing.rows;
        let patterns = listing.subject.patterns.iter();
        let mut finders: Vec<_> = patterns.filter_map(|it| Finder::new(it).ok()).collect();
        // Looking only at lines that hold the symbol makes a pass over a large tree quick.
        let holds = |finders: &[Finder], row| finders.iter().any(|it| it.occurs_in(rows.text(row)));
        let mut undecided = self.groups.iter().filter(|group| group.contest.is_some());
        if !self.has_pathless
            || !undecided.all(|it| it.rows.iter().any(|&row| holds(&finders, row)))
        {
            finders.clear();
        }
        let mut fingerprinter = Fingerprinter::default();
        for (number, group) in self.groups.iter_mut().enumerate() {
            let Some(contest) = &mut group.contest else {
                continue;
            };
            for &row in &group.rows {
                let text = rows.text(row);
                if text.contains(char::is_alphanumeric)
                    && (finders.is_empty() || holds(&finders, row))
                {
                    let sharers = self.clues.entry(fingerprinter.of(text)).or_default();
                    if sharers.last().is_none_or(|&(last, _)| last != number) {
                        sharers.push((number, rows.line(row)));
                        contest.clue_count += 1;
                    }
                }
            }
        }
        for (_, sharers) in self
            .clues
            .extract_if(|_, sharers| sharers.len() > MAX_SHARERS)
        {
            for (number, _) in sharers {
                if let Some(contest) = &mut self.groups[number].contest {
                    contest.clue_count -= 1;
                }
            }
        }
        self.finders = finders;
    }

    /// Says whether it is finished, so that every group that can have a file has one.
    pub fn step(&mut self, tree: &mut Tree, effort: &mut Effort) -> bool {
        while (self.next_file as usize) < tree.file_count() {
            if !effort.remains() {
                return false;
            }
            let file = FileId(self.next_file);
            if self.has_pathless || self.ranks.contains_key(&file) {
                if !tree.request(file) {
                    return false;
                }
                self.enter(file, tree.text(file), effort);
            }
            self.next_file += 1;
        }
        for group in &mut self.groups {
            if let Some(contest) = group.contest.take() {
                let is_enough = 2 * contest.best.clues_found >= contest.clue_count;
                group.file = contest.winner.filter(|_| is_enough);
            }
        }
        true
    }

    pub fn progress(&self, tree: &Tree) -> Progress {
        Progress {
            done: self.next_file.into(),
            total: tree.file_count() as u64,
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
            if let Some(contest) = &mut self.groups[group].contest {
                contest.enter(file, self.ranks.get(&file), score);
            }
        }
    }
}

impl RowGroup {
    fn new(file: Option<FileId>, contest: Option<Contest>) -> Self {
        Self {
            rows: Vec::new(),
            file,
            contest,
        }
    }
}

impl Contest {
    fn new(entrants: Option<Range<usize>>) -> Self {
        Self {
            entrants,
            clue_count: 0,
            best: Score::default(),
            winner: None,
        }
    }

    fn enter(&mut self, file: FileId, rank: Option<&usize>, score: Score) {
        let admits = |entrants: &Range<usize>| rank.is_some_and(|rank| entrants.contains(rank));
        if self.entrants.as_ref().is_none_or(admits) && score >= self.best {
            self.winner = (score > self.best).then_some(file);
            self.best = score;
        }
    }
}
