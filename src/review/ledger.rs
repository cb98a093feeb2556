//! The facts about one version of a listing, and the changes to them that undo and the store keep.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::entry::{Entry, Memo};

/// A deleted line that had a mark, as it last was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct GoneLine {
    /// The hash of its whole path.
    pub path: u64,
    /// Zero where unknown.
    pub number: u32,
    /// As in a sketch.
    pub text: u64,
}

/// By a passage's hash, the hashes of its lines, to show what has changed since it was seen.
pub type SeenLines = BTreeMap<u64, Arc<[u16]>>;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ledger {
    /// One for each line of the sketch, or fewer if the rest are empty.
    entries: Vec<Entry>,
    pub gone: BTreeMap<GoneLine, Entry>,
    pub seen_lines: SeenLines,
}

impl Ledger {
    #[inline]
    pub fn get(&self, line: usize) -> &Entry {
        self.entries.get(line).unwrap_or(const { &Entry::EMPTY })
    }

    pub fn gone_entry(&self, line: &GoneLine) -> &Entry {
        self.gone.get(line).unwrap_or(const { &Entry::EMPTY })
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, &Entry)> {
        (self.entries.iter().enumerate()).filter(|(_, entry)| !entry.is_empty())
    }

    pub fn is_empty(&self) -> bool {
        self.gone.is_empty() && self.iter().next().is_none()
    }

    pub fn apply(&mut self, amendment: &Amendment) {
        if self.entries.len() < amendment.end() {
            self.entries.resize(amendment.end(), Entry::EMPTY);
        }
        for (edit, runs) in &amendment.lines {
            let mut memo = Memo::default();
            for entry in lines_of(runs).map(|line| line as usize) {
                let entry = &mut self.entries[entry];
                *entry = if entry.address() == edit.before.address() {
                    edit.after.clone()
                } else {
                    memo.get(entry, (), || edit.applied_to(entry)).clone()
                };
            }
        }
        for (edit, line) in &amendment.gone {
            match edit.applied_to(self.gone_entry(line)) {
                entry if entry.is_empty() => self.gone.remove(line),
                entry => self.gone.insert(*line, entry),
            };
        }
        for (&passage, lines) in &amendment.seen_lines {
            self.seen_lines.entry(passage).or_insert(lines.clone());
        }
    }

    /// The amendment that makes this ledger from an empty one.
    pub fn whole(&self) -> Amendment {
        let mut draft = Draft::default();
        for (line, entry) in self.iter() {
            draft.change(line, &Entry::EMPTY, entry);
        }
        for (&line, entry) in &self.gone {
            draft.change_gone(line, &Entry::EMPTY, entry);
        }
        draft.amendment.seen_lines = self.seen_lines.clone();
        draft.amendment
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Edit {
    pub before: Entry,
    pub after: Entry,
}

impl Edit {
    fn applied_to(&self, entry: &Entry) -> Entry {
        entry.changed(&self.before, &self.after)
    }

    fn inverse(&self) -> Self {
        Self {
            before: self.after.clone(),
            after: self.before.clone(),
        }
    }
}

pub fn lines_of(runs: &[Range<u32>]) -> impl Iterator<Item = u32> {
    runs.iter().cloned().flatten()
}

/// One change to a ledger. No line is in it twice.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Amendment {
    pub lines: Vec<(Edit, Vec<Range<u32>>)>,
    pub gone: Vec<(Edit, GoneLine)>,
    pub seen_lines: SeenLines,
}

impl Amendment {
    pub fn is_empty(&self) -> bool {
        self.lines.is_empty() && self.gone.is_empty()
    }

    /// One more than its last line.
    pub fn end(&self) -> usize {
        let runs = self.lines.iter().flat_map(|(_, runs)| runs);
        runs.map(|run| run.end as usize).max().unwrap_or(0)
    }

    pub fn touched_lines(&self) -> impl Iterator<Item = usize> {
        let lines = self.lines.iter().flat_map(|(_, runs)| lines_of(runs));
        lines.map(|line| line as usize)
    }

    pub fn inverse(&self) -> Self {
        let lines = self.lines.iter();
        let gone = self.gone.iter();
        Self {
            lines: lines
                .map(|(it, runs)| (it.inverse(), runs.clone()))
                .collect(),
            gone: gone.map(|(it, line)| (it.inverse(), *line)).collect(),
            seen_lines: self.seen_lines.clone(),
        }
    }
}

/// Gathers changes to single lines into as few edits as there are kinds of change.
#[derive(Default)]
pub struct Draft {
    pub amendment: Amendment,
    /// By the addresses of an edit's two entries, its index.
    indices: HashMap<[usize; 2], usize>,
    last: usize,
}

impl Draft {
    #[inline]
    pub fn change(&mut self, line: usize, before: &Entry, after: &Entry) {
        let addresses = [before.address(), after.address()];
        let edits = &mut self.amendment.lines;
        let is_it =
            |(edit, _): &(Edit, _)| [edit.before.address(), edit.after.address()] == addresses;
        if !edits.get(self.last).is_some_and(is_it) {
            if before == after {
                return;
            }
            self.last = *self.indices.entry(addresses).or_insert_with(|| {
                let edit = Edit {
                    before: before.clone(),
                    after: after.clone(),
                };
                edits.push((edit, Vec::new()));
                edits.len() - 1
            });
        }
        let line = line as u32;
        let (_, runs) = &mut edits[self.last];
        match runs.last_mut() {
            Some(run) if run.end == line => run.end += 1,
            _ => runs.push(line..line + 1),
        }
    }

    pub fn change_gone(&mut self, line: GoneLine, before: &Entry, after: &Entry) {
        if before != after {
            let edit = Edit {
                before: before.clone(),
                after: after.clone(),
            };
            self.amendment.gone.push((edit, line));
        }
    }
}
