//! A listing reduced to hashes: all that matching needs, and nothing that can be read as code.
//!
//! Stores and review files hold these hashes, so how they are made is part of both formats.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use super::line::{Line, hash_names, hash_scope};
use crate::hashing::{chain, hash_all, path_components};
use crate::model::{
    Basis, Listing, Passage, Print, Role, RowId, Spot, TreeFiles, without_line_numbers,
};

/// Names a version of a listing by its content, so that tabs that open the same one agree on it.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct VersionId(pub u64);

/// What a version is of. Each hash is zero where there is nothing to hash.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Identity {
    /// Of the text and places of the lines that were not added. Version 1 of the store knew a listing by this.
    pub rows: u64,
    /// Of all lines, of the whitespace in their strings, and of the source around them.
    pub code: u64,
    /// The `code` that the listing had before any tree was attached to it, and any line added.
    pub unattached: u64,
    /// Of a search's query.
    pub query: u64,
    /// Of the tree's name.
    pub tree: u64,
    /// Of the tree's paths and sizes.
    pub tree_digest: u64,
    /// The names that the listing is about, sorted.
    pub subject: Vec<u64>,
    pub line_count: usize,
    /// It was stored by version 1, so its `code` says nothing.
    pub is_migrated: bool,
}

impl Identity {
    /// Two projects with the same code are two versions, so that neither's marks alter the other's.
    pub fn version(&self) -> VersionId {
        VersionId(chain(self.code, self.tree))
    }

    /// Whether both have the same lines, or are searches of one tree.
    pub fn may_be_same(&self, other: &Self) -> bool {
        self.rows == other.rows || (self.tree_digest != 0 && self.tree_digest == other.tree_digest)
    }

    pub fn is_same_search(&self, other: &Self) -> bool {
        self.query != 0 && self.query == other.query
    }

    pub fn is_same_tree_name(&self, other: &Self) -> bool {
        self.tree != 0 && self.tree == other.tree
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sketch {
    pub identity: Identity,
    /// Each file's path, a hash for each component. Empty where unknown.
    pub paths: Vec<Vec<u64>>,
    pub lines: Vec<Line>,
    pub passages: Vec<Passage>,
    /// One for each line, or none at all for a listing without source.
    pub spots: Vec<Option<Spot>>,
    #[serde(skip)]
    pub tree_files: Option<Arc<TreeFiles>>,
    /// How many of the last lines were added from the source. The store has it in a record of its own.
    #[serde(skip)]
    pub added: usize,
    /// The versions whose added lines have been looked for in this one's tree.
    #[serde(skip)]
    pub sought: Vec<VersionId>,
}

/// Sketches the text and places of the rows of one role, a step at a time. Rows that repeat a line
/// are one line.
pub struct Sketcher {
    role: Role,
    /// Added rows count even while they are hidden.
    is_for_marks: bool,
    rows_done: usize,
    scopes: Vec<u32>,
    lines: Vec<Line>,
    first_rows: Vec<RowId>,
}

impl Sketcher {
    /// For the rows that take marks.
    pub fn new(listing: &Listing) -> Self {
        Self {
            is_for_marks: true,
            ..Self::of_role(listing, Role::Match)
        }
    }

    pub(super) fn of_role(Listing { rows, .. }: &Listing, role: Role) -> Self {
        let most = match role {
            Role::Match => rows.match_count(),
            Role::Context => rows.len() - rows.match_count(),
        };
        Self {
            role,
            is_for_marks: false,
            rows_done: 0,
            scopes: rows.scopes.names().iter().map(hash_scope).collect(),
            lines: Vec::with_capacity(most),
            first_rows: Vec::with_capacity(most),
        }
    }

    /// About the most memory that a review takes: the sketch, the ledger, and the sketch again on its
    /// way to the store.
    pub fn bytes_to_review(listing: &Listing) -> u64 {
        let spot = if listing.surroundings.is_some() {
            140
        } else {
            0
        };
        listing.rows.match_count() as u64 * (120 + spot)
    }

    /// Works for a few milliseconds, and says whether it is done. Pass the same listing each time.
    pub fn step(&mut self, listing: &Listing) -> bool {
        const ROWS_IN_A_STEP: usize = 16_384;
        let (rows, role) = (&listing.rows, self.role);
        let end = rows.len().min(self.rows_done + ROWS_IN_A_STEP);
        let mut buffer = Vec::new();
        for row in (self.rows_done as u32..end as u32).map(RowId) {
            let is_first = || !rows.repeats(row) || !listing.is_listed(RowId(row.0 - 1), role);
            let is_wanted = match self.is_for_marks {
                true => listing.is_under_review(row),
                false => listing.is_listed(row, role) && !rows.is_hidden(row),
            };
            if is_wanted && (is_first() || rows.is_added(row)) {
                // A finding is known by what it says, so that it is the same line with and without a tree.
                let text = rows
                    .words(row)
                    .map_or(rows.text(row).into(), without_line_numbers);
                self.first_rows.push(row);
                self.lines.push(Line {
                    scope: self.scopes[rows.scopes.ids()[row.index()].index()],
                    number: rows.line(row).unwrap_or(0),
                    file: rows.paths.ids()[row.index()].0,
                    ..Line::of_text(&text, &mut buffer)
                });
            }
        }
        self.rows_done = end;
        end == rows.len()
    }

    pub fn rows_done(&self) -> usize {
        self.rows_done
    }

    /// Does whatever is left. The sketch comes with each line's first row.
    pub(super) fn finish(mut self, listing: &Listing) -> (Sketch, Vec<RowId>) {
        while !self.step(listing) {}
        let sketch = Sketch {
            paths: listing
                .rows
                .paths
                .names()
                .iter()
                .map(path_components)
                .collect(),
            lines: self.lines,
            ..Sketch::default()
        };
        (sketch, self.first_rows)
    }
}

impl Sketch {
    /// Sketches the rows that take marks, with their surroundings and their identity.
    pub fn for_marks(listing: &Listing, sketcher: Sketcher) -> (Self, Vec<RowId>) {
        let (mut sketch, first_rows) = sketcher.finish(listing);
        if let Some(surroundings) = &listing.surroundings {
            let spot = |row: &RowId| surroundings.spots[row.index()];
            sketch.spots = first_rows.iter().map(spot).collect();
            sketch.passages.clone_from(&surroundings.passages);
            sketch.tree_files.clone_from(&surroundings.files);
        }
        let is_search = listing.subject.basis == Basis::Search;
        let query = listing.subject.query.as_ref().filter(|_| is_search);
        let last = first_rows.iter().rev();
        sketch.added = last.take_while(|&&row| listing.rows.is_added(row)).count();
        let (rows, listed_code) = sketch.hash_listed();
        let code = match sketch.added {
            0 => listed_code,
            _ => sketch.hash_first(sketch.lines.len()).1,
        };
        sketch.identity = Identity {
            rows,
            code,
            unattached: listed_code,
            query: query.map_or(0, |query| xxh3_64(query.as_bytes())),
            tree: (listing.tree.as_ref()).map_or(0, |tree| xxh3_64(tree.name.as_bytes())),
            tree_digest: sketch.tree_files.as_ref().map_or(0, |files| files.digest),
            subject: hash_subject(listing),
            line_count: sketch.lines.len(),
            is_migrated: false,
        };
        (sketch, first_rows)
    }

    /// How many lines come before the added ones.
    pub fn listed(&self) -> usize {
        self.lines.len() - self.added
    }

    /// The `rows` and the `code` of its identity, had no line been added.
    pub fn hash_listed(&self) -> (u64, u64) {
        self.hash_first(self.listed())
    }

    fn hash_first(&self, count: usize) -> (u64, u64) {
        let paths = self.path_hashes();
        let mut hasher = Xxh3Default::new();
        let mut bytes = Vec::new();
        for lines in self.lines[..count].chunks(1024) {
            bytes.clear();
            for line in lines {
                let place = u64::from(line.scope) << 32 | u64::from(line.number);
                let fields = [line.text, place, paths[line.file as usize]];
                bytes.extend(fields.map(u64::to_le_bytes).as_flattened());
            }
            hasher.update(&bytes);
        }
        hasher.update(&(count as u64).to_le_bytes());
        let rows = hasher.digest();
        let spacings = self.lines[..count]
            .iter()
            .map(|line| u64::from(line.spacing));
        let spaced = spacings.fold(rows, |all, it| all.wrapping_mul(0x100_0000_01b3) ^ it);
        let code = self.spots.iter().take(count).fold(spaced, |all, spot| {
            let Some(Spot { print, .. }) = spot else {
                return chain(all, 0);
            };
            let row = u64::from(print.hits) << 32 | u64::from(print.comment);
            chain(chain(all, print.passage), row)
        });
        (rows, code)
    }

    /// The hash of each file's whole path.
    pub fn path_hashes(&self) -> Vec<u64> {
        self.paths.iter().map(|path| hash_all(path)).collect()
    }

    #[inline]
    pub fn spot(&self, line: usize) -> Option<&Spot> {
        self.spots.get(line)?.as_ref()
    }

    #[inline]
    pub fn print(&self, line: usize) -> Option<Print> {
        Some(self.spot(line)?.print)
    }

    pub fn passage(&self, line: usize) -> Option<&Passage> {
        Some(&self.passages[self.spot(line)?.passage as usize])
    }

    pub fn has_source(&self) -> bool {
        !self.passages.is_empty()
    }

    /// Whether every index is in range, which stored bytes do not promise.
    pub fn is_sound(&self) -> bool {
        let has_a_path = |line: &Line| (line.file as usize) < self.paths.len();
        let has_a_passage = |spot: &Spot| (spot.passage as usize) < self.passages.len();
        self.lines.iter().all(has_a_path)
            && self.spots.len().max(self.added) <= self.lines.len()
            && self.spots.iter().flatten().all(has_a_passage)
    }
}

/// The rows that list the line that `first` does.
#[inline]
pub fn rows_of_line(listing: &Listing, first: RowId) -> impl Iterator<Item = RowId> + use<> {
    let rows = &listing.rows;
    let repeats = (first.0 + 1..rows.len() as u32)
        .map(RowId)
        .take_while(|&row| {
            rows.repeats(row) && listing.is_listed(row, rows.role(first)) && !rows.is_added(row)
        })
        .count();
    (first.0..first.0 + repeats as u32 + 1).map(RowId)
}

/// The names that a listing is about, sorted. Where that is a guess, any name that all rows have
/// is as good a guess: a search for `qhp->ep` is a narrower one for `ep`.
pub fn hash_subject(Listing { subject, rows, .. }: &Listing) -> Vec<u64> {
    const ROWS_SAMPLED: usize = 200;
    let patterns: Vec<_> = subject.patterns.iter().map(ToString::to_string).collect();
    let mut hashes = hash_names(&patterns.join(" "));
    if subject.basis == Basis::Inferred && !hashes.is_empty() {
        let matches = rows
            .ids()
            .filter(|&row| rows.role(row) == Role::Match && !rows.is_added(row));
        let names = matches
            .take(ROWS_SAMPLED)
            .map(|row| hash_names(rows.text(row)));
        let common = names.reduce(|mut common, names| {
            common.retain(|name| names.binary_search(name).is_ok());
            common
        });
        hashes.extend(common.into_iter().flatten());
        hashes.sort_unstable();
        hashes.dedup();
    }
    hashes
}
