//! Changes to entries: the unit of undo, and the record of the store's log.

use std::ops::Range;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::entry::Entry;

/// One change to many lines of one sketch.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit {
    pub before: Entry,
    pub after: Entry,
    pub runs: Vec<Range<u32>>,
}

impl Edit {
    pub fn inverse(&self) -> Self {
        Self {
            before: self.after.clone(),
            after: self.before.clone(),
            runs: self.runs.clone(),
        }
    }

    pub fn lines(&self) -> impl Iterator<Item = usize> {
        self.runs
            .iter()
            .flat_map(|run| run.start as usize..run.end as usize)
    }
}

/// Gathers changes to single lines into as few edits as there are kinds of change.
#[derive(Default)]
pub struct Edits {
    pub edits: Vec<Edit>,
    kinds: HashMap<(Entry, Entry), usize>,
    last: usize,
}

impl Edits {
    pub fn push(&mut self, line: usize, before: &Entry, after: Entry) {
        if *before == after {
            return;
        }
        let is_alike = |edit: &Edit| edit.before == *before && edit.after == after;
        if !self.edits.get(self.last).is_some_and(is_alike) {
            let kind = self.kinds.entry((before.clone(), after.clone()));
            self.last = *kind.or_insert_with(|| {
                let (before, runs) = (before.clone(), Vec::new());
                self.edits.push(Edit {
                    before,
                    after,
                    runs,
                });
                self.edits.len() - 1
            });
        }
        let (line, runs) = (line as u32, &mut self.edits[self.last].runs);
        match runs.last_mut() {
            Some(run) if run.end == line => run.end += 1,
            _ => runs.push(line..line + 1),
        }
    }
}

/// The entry of each line of a sketch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Entries {
    /// May be shorter than the sketch: later lines have none.
    entries: Vec<Entry>,
    filled: usize,
}

impl Entries {
    pub fn get(&self, line: usize) -> &Entry {
        self.entries.get(line).unwrap_or(const { &Entry::EMPTY })
    }

    pub fn is_empty(&self) -> bool {
        self.filled == 0
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, &Entry)> {
        self.entries
            .iter()
            .enumerate()
            .filter(|(_, entry)| !entry.is_empty())
    }

    pub fn apply(&mut self, edit: &Edit) {
        let end = edit.runs.iter().map(|run| run.end as usize).max();
        self.entries
            .resize(self.entries.len().max(end.unwrap_or(0)), Entry::EMPTY);
        for line in edit.lines() {
            let entry = &mut self.entries[line];
            self.filled -= usize::from(!entry.is_empty());
            *entry = entry.changed(&edit.before, &edit.after);
            self.filled += usize::from(!entry.is_empty());
        }
    }

    /// The edits that make these entries from none.
    pub fn as_edits(&self) -> Vec<Edit> {
        let mut edits = Edits::default();
        for (line, entry) in self.iter() {
            edits.push(line, &Entry::EMPTY, entry.clone());
        }
        edits.edits
    }
}
