//! A listing reduced to hashes: all that matching needs, and nothing that can be read as code.
//!
//! Stores and review files hold these hashes, so how they are made is part of both formats.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use crate::model::{Basis, Change, Listing, Role, RowId};

/// Names a sketch by its lines, so that tabs that open the same listing agree on it.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct ListingId(pub u64);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    /// Of the text without its whitespace.
    #[serde(with = "postcard::fixint::le")]
    pub text: u64,
    /// One bit for each name in the text, to tell an edited line from another one.
    #[serde(with = "postcard::fixint::le")]
    pub names: u64,
    /// Zero where unknown.
    pub scope: u32,
    /// Zero where unknown.
    pub number: u32,
    /// An index into [`Sketch::paths`].
    pub file: u32,
}

impl Line {
    pub fn scope_allows(&self, other: &Line) -> bool {
        self.scope == other.scope || self.scope == 0 || other.scope == 0
    }

    /// The share of names that two lines have in common, in percent.
    pub fn likeness(&self, other: &Line) -> u32 {
        let total = self.names.count_ones() + other.names.count_ones();
        200 * (self.names & other.names).count_ones() / total.max(1)
    }

    /// How far the line has moved in `later`.
    pub fn drift(&self, later: &Line) -> Option<i64> {
        (self.number != 0 && later.number != 0)
            .then(|| i64::from(later.number) - i64::from(self.number))
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sketch {
    /// The names that the listing is about.
    pub subject: Vec<u64>,
    /// Each file's path, a hash for each component. Empty where unknown.
    pub paths: Vec<Vec<u64>>,
    pub lines: Vec<Line>,
    /// Lines from here on are not in the listing: they bear a review file's gone marks.
    pub listed: usize,
}

impl Sketch {
    /// Sketches the rows of one role, and gives each line's first row. Repeats are one line.
    pub fn of(listing: &Listing, role: Role) -> (Self, Vec<RowId>) {
        let rows = &listing.rows;
        let is_first =
            |row: RowId| !rows.repeats(row) || !is_listed(listing, RowId(row.0 - 1), role);
        let first_rows: Vec<_> = rows
            .ids()
            .filter(|&row| is_listed(listing, row, role) && is_first(row))
            .collect();
        let scopes: Vec<_> = rows.scopes.names().iter().map(hash_scope).collect();
        let mut squeezed = Vec::new();
        let sketch_row = |&row: &RowId| {
            let (text, names) = hash_text(rows.text(row), &mut squeezed);
            Line {
                text,
                names,
                scope: scopes[rows.scopes.ids()[row.index()].index()],
                number: rows.line(row).unwrap_or(0),
                file: rows.paths.ids()[row.index()].0,
            }
        };
        let sketch = Self {
            subject: hash_subject(listing),
            paths: rows.paths.names().iter().map(hash_path).collect(),
            lines: first_rows.iter().map(sketch_row).collect(),
            listed: first_rows.len(),
        };
        (sketch, first_rows)
    }

    pub fn id(&self) -> ListingId {
        let paths: Vec<_> = self.paths.iter().map(|path| hash_all(path)).collect();
        let mut hasher = Xxh3Default::new();
        for line in &self.lines {
            let place = u64::from(line.scope) << 32 | u64::from(line.number);
            let fields = [line.text, place, paths[line.file as usize]];
            hasher.update(fields.map(u64::to_le_bytes).as_flattened());
        }
        hasher.update(&(self.listed as u64).to_le_bytes());
        ListingId(hasher.digest())
    }

    /// Whether every index is in range, which stored bytes do not promise.
    pub fn is_sound(&self) -> bool {
        let has_a_path = |line: &Line| (line.file as usize) < self.paths.len();
        self.listed <= self.lines.len() && self.lines.iter().all(has_a_path)
    }
}

/// Whether a row has this role and, in a comparison, still exists.
pub fn is_listed(listing: &Listing, row: RowId, role: Role) -> bool {
    let change = listing.changes.as_ref().map(|all| all.kinds[row.index()]);
    listing.rows.role(row) == role && change != Some(Change::Gone)
}

/// The rows that list the line that `first` does.
pub fn rows_of_line(listing: &Listing, first: RowId) -> impl Iterator<Item = RowId> + use<> {
    let rows = &listing.rows;
    let repeats = (first.0 + 1..rows.len() as u32)
        .map(RowId)
        .take_while(|&row| rows.repeats(row) && is_listed(listing, row, rows.role(first)))
        .count();
    (first.0..=first.0 + repeats as u32).map(RowId)
}

/// The names that a listing is about, sorted. Where that is a guess, any name that all rows have
/// is as good a guess: a search for `qhp->ep` is a narrower one for `ep`.
pub fn hash_subject(Listing { subject, rows, .. }: &Listing) -> Vec<u64> {
    const ROWS_SAMPLED: usize = 200;
    let patterns: Vec<_> = subject.patterns.iter().map(ToString::to_string).collect();
    let mut hashes = hash_names(&patterns.join(" "));
    if subject.basis == Basis::Inferred && !hashes.is_empty() {
        let matches = rows.ids().filter(|&row| rows.role(row) == Role::Match);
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

fn hash_names(text: &str) -> Vec<u64> {
    let text = text.to_ascii_lowercase();
    let names = text
        .as_bytes()
        .split(|&byte| NAME_MASKS[usize::from(byte)] == 0);
    let mut hashes: Vec<_> = names.filter(|name| !name.is_empty()).map(xxh3_64).collect();
    hashes.sort_unstable();
    hashes.dedup();
    hashes
}

pub fn hash_all(hashes: &[u64]) -> u64 {
    hashes.iter().rev().fold(0, |rest, &hash| chain(rest, hash))
}

pub fn chain(rest: u64, hash: u64) -> u64 {
    xxh3_64([rest, hash].map(u64::to_le_bytes).as_flattened())
}

fn hash_path(path: Option<&str>) -> Vec<u64> {
    path.unwrap_or_default()
        .split(['/', '\\'])
        .filter(|component| !matches!(*component, "" | "."))
        .map(|component| xxh3_64(component.as_bytes()))
        .collect()
}

/// Producers differ on whether a method's name has its class before it.
fn hash_scope(scope: Option<&str>) -> u32 {
    match scope.and_then(|scope| scope.rsplit([':', '.']).next()) {
        None | Some("") => 0,
        Some(name) => xxh3_64(name.as_bytes()) as u32 | 1,
    }
}

/// All ones for a byte of a name, else zero.
const NAME_MASKS: [u32; 256] = {
    let mut masks = [0; 256];
    let mut byte = 0;
    while byte < masks.len() {
        if (byte as u8).is_ascii_alphanumeric() || byte == b'_' as usize || byte >= 0x80 {
            masks[byte] = u32::MAX;
        }
        byte += 1;
    }
    masks
};

fn hash_text(text: &str, squeezed: &mut Vec<u8>) -> (u64, u64) {
    if text.is_ascii() {
        hash_bytes(text.trim_ascii().as_bytes(), squeezed)
    } else {
        hash_bytes(text.replace(char::is_whitespace, " ").as_bytes(), squeezed)
    }
}

/// One pass with no branch, since where a name or a blank starts cannot be predicted.
fn hash_bytes(text: &[u8], squeezed: &mut Vec<u8>) -> (u64, u64) {
    const SPREAD: u32 = 0x9e37_79b1;
    let bit = |name: u32| u64::from(name != 0) << (name.wrapping_mul(SPREAD) >> 26);
    if squeezed.len() < text.len() {
        squeezed.resize(text.len(), 0);
    }
    let (mut length, mut name, mut names) = (0, 0u32, 0);
    for &byte in text {
        squeezed[length] = byte;
        length += usize::from(byte > b' ');
        let in_name = NAME_MASKS[usize::from(byte)];
        names |= bit(name & !in_name);
        name = (name.rotate_left(5) ^ u32::from(byte)) & in_name;
    }
    (xxh3_64(&squeezed[..length]), names | bit(name))
}
