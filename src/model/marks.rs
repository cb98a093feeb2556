//! The reviewer's marks as filters, views and exports read them. The `review` module derives them.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::rows::RowId;
use super::vocabulary::vocabulary;
use crate::compact_sort::CompactSort;

vocabulary! {
    /// In rising order of severity.
    Verdict {
        Ok = "ok",
        Todo = "todo",
        Bug = "bug",
    }
}

impl Verdict {
    pub fn is_finding(self) -> bool {
        self != Self::Ok
    }
}

vocabulary! {
    /// A row's state, as `mark:` names it.
    #[derive(Default)]
    Mark {
        #[default]
        None = "none",
        Ok = "ok",
        Todo = "todo",
        Bug = "bug",
        /// Its verdict was given to other code than this.
        Stale = "stale",
        /// Two people changed it independently, and disagree.
        Conflict = "conflict",
    }
}

impl From<Verdict> for Mark {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Ok => Self::Ok,
            Verdict::Todo => Self::Todo,
            Verdict::Bug => Self::Bug,
        }
    }
}

impl Mark {
    pub fn is_reviewed(self) -> bool {
        matches!(self, Self::Ok | Self::Todo | Self::Bug)
    }
}

vocabulary! {
    /// Why a verdict is stale.
    Doubt {
        Line = "line",
        Statement = "statement",
        Comment = "comment",
        Function = "function",
        /// The text is the same, but it may be another line with that text.
        Place = "place",
    }
}

impl Doubt {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Line => "the line changed",
            Self::Statement => "the statement changed",
            Self::Comment => "the comment changed",
            Self::Function => "the function changed",
            Self::Place => "it may be another line with this text",
        }
    }
}

/// How far an opinion holds for the row that shows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Standing {
    /// The function or statement around the line is the one that was seen.
    Checked,
    /// The line is the one that was seen. Its surroundings were not compared, for want of source.
    Unchecked,
    Stale(Doubt),
    /// It was given later, to another version of the code, and does not count here.
    Elsewhere,
}

/// What one person said of a row.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Opinion {
    /// With no note either, they cleared the mark.
    pub verdict: Option<Verdict>,
    pub note: Option<Arc<str>>,
    pub author: Option<Arc<str>>,
    /// In seconds since 1970, and zero where unknown.
    pub time: u64,
    pub standing: Standing,
}

impl Opinion {
    /// `bug by Ann on 2027-01-02`, with unknown parts left out.
    pub fn headline(&self) -> String {
        let mut headline = match (self.verdict, &self.note) {
            (Some(verdict), _) => verdict.word().to_owned(),
            (None, Some(_)) => "note".to_owned(),
            (None, None) => "cleared".to_owned(),
        };
        if let Some(author) = &self.author {
            headline.extend([" by ", author]);
        }
        if let Some(time) = timestamp(self.time) {
            headline.extend([" on ", &time[.."2027-01-02".len()]]);
        }
        headline
    }
}

impl Standing {
    /// What to say after an opinion's headline.
    pub fn caveat(self) -> Option<String> {
        match self {
            Self::Checked => None,
            Self::Unchecked => Some("surroundings not checked".to_owned()),
            Self::Stale(doubt) => Some(format!("stale: {}", doubt.reason())),
            Self::Elsewhere => Some("on another version of this code".to_owned()),
        }
    }
}

/// `2027-01-02T14:05:48Z`, unless the time is unknown or too late to be written so.
pub fn timestamp(seconds: u64) -> Option<String> {
    const YEAR_10_000: u64 = 253_402_300_800;
    (1..YEAR_10_000).contains(&seconds).then(|| {
        let time = std::time::UNIX_EPOCH + std::time::Duration::from_secs(seconds);
        humantime::format_rfc3339_seconds(time).to_string()
    })
}

/// All that a row shows of its review.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Marking {
    pub mark: Mark,
    /// The verdict behind a stale mark too, and the most severe side of a conflict.
    pub verdict: Option<Verdict>,
    /// Present if the mark is stale.
    pub doubt: Option<Doubt>,
    /// The verdict counts, though the code around the line was not compared.
    pub is_unchecked: bool,
    /// Everyone's notes, one after another.
    pub note: Option<Arc<str>>,
    pub opinions: Vec<Opinion>,
}

impl Marking {
    /// `was ok, but the function changed`, or the sides of a conflict.
    pub fn explanation(&self) -> Option<String> {
        if let Some((verdict, doubt)) = self.verdict.zip(self.doubt) {
            return Some(format!("was {}, but {}", verdict.word(), doubt.reason()));
        }
        let is_side = |it: &&Opinion| {
            it.standing != Standing::Elsewhere && (it.verdict.is_some() || it.note.is_none())
        };
        let sides = self.opinions.iter().filter(is_side).map(Opinion::headline);
        (self.mark == Mark::Conflict).then(|| sides.collect::<Vec<_>>().join("; "))
    }

    /// Who gave the verdict or wrote a note that shows, each once.
    pub fn authors(&self) -> Vec<&str> {
        let counting = (self.opinions.iter()).filter(|it| it.standing != Standing::Elsewhere);
        let mut authors: Vec<_> = counting.filter_map(|it| it.author.as_deref()).collect();
        authors.compact_sort();
        authors.dedup();
        authors
    }
}

/// A mark whose line was deleted.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GoneMark {
    /// The browser stores only hashes, so the path and the text may be unknown.
    pub path: Option<String>,
    /// The number that the line last had.
    pub line: Option<u32>,
    pub text: Option<String>,
    pub marking: Arc<Marking>,
}

#[derive(Clone, Debug, Default)]
pub struct Marks {
    /// Each row's `mark`, dense for filters. May be shorter than the listing: later rows have none.
    states: Vec<Mark>,
    /// As long as `states`. Rows that were marked together share one.
    markings: Vec<Option<Arc<Marking>>>,
    marked_rows: usize,
    pub gone: Vec<GoneMark>,
}

/// Rows past the end of the shorter one have no mark there.
impl PartialEq for Marks {
    fn eq(&self, other: &Self) -> bool {
        self.marked_rows == other.marked_rows
            && self
                .markings
                .iter()
                .zip(&other.markings)
                .all(|(a, b)| a == b)
            && self.gone == other.gone
    }
}

impl Marks {
    #[inline]
    pub fn get(&self, row: RowId) -> Mark {
        self.states.get(row.index()).copied().unwrap_or_default()
    }

    #[inline]
    pub fn marking(&self, row: RowId) -> Option<&Arc<Marking>> {
        self.markings.get(row.index())?.as_ref()
    }

    #[inline]
    pub fn verdict(&self, row: RowId) -> Option<Verdict> {
        self.marking(row)?.verdict
    }

    pub fn note(&self, row: RowId) -> Option<&Arc<str>> {
        self.marking(row)?.note.as_ref()
    }

    #[inline]
    pub fn set(&mut self, row: RowId, marking: Option<Arc<Marking>>) {
        if self.states.len() <= row.index() {
            if marking.is_none() {
                return;
            }
            self.states.resize(row.index() + 1, Mark::None);
            self.markings.resize(row.index() + 1, None);
        }
        self.states[row.index()] = marking.as_ref().map_or(Mark::None, |it| it.mark);
        self.marked_rows += usize::from(marking.is_some());
        let earlier = std::mem::replace(&mut self.markings[row.index()], marking);
        self.marked_rows -= usize::from(earlier.is_some());
    }

    /// Whether no row has a mark or a note. There may still be gone marks.
    pub fn is_empty(&self) -> bool {
        self.marked_rows == 0
    }
}

/// How many match rows have each mark.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Coverage {
    counts: [u32; Mark::ALL.len()],
}

impl Coverage {
    pub fn of(marks: impl Iterator<Item = Mark>) -> Self {
        let mut coverage = Self::default();
        for mark in marks {
            coverage.counts[mark as usize] += 1;
        }
        coverage
    }

    pub fn unmarked(rows: usize) -> Self {
        let mut coverage = Self::default();
        coverage.counts[Mark::None as usize] = rows as u32;
        coverage
    }

    pub fn count(self, mark: Mark) -> u32 {
        self.counts[mark as usize]
    }

    pub fn total(self) -> u32 {
        self.counts.iter().sum()
    }

    pub fn reviewed(self) -> u32 {
        self.count(Mark::Ok) + self.count(Mark::Todo) + self.count(Mark::Bug)
    }

    /// Stale or in conflict.
    pub fn doubtful(self) -> u32 {
        self.count(Mark::Stale) + self.count(Mark::Conflict)
    }

    pub fn has_begun(self) -> bool {
        self.total() > self.count(Mark::None)
    }
}

impl std::iter::Sum for Coverage {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::default(), |sum, part| Self {
            counts: std::array::from_fn(|mark| sum.counts[mark] + part.counts[mark]),
        })
    }
}
