//! Pairs the files of two listings: by path, through a change of prefix, and then by content.

use std::cmp::Reverse;

use foldhash::{HashMap, HashMapExt};

use crate::compact_sort::CompactSort;
use crate::hashing::{chain, hash_all};
use crate::review::sketch::Sketch;

/// Why two files are taken for one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    /// The paths are equal, or one is the end of the other.
    Path,
    /// The paths differ in their first directories, as two checkouts do, but also two drivers.
    Prefix,
    /// The lines agree and the paths, if any, do not object.
    Content,
    /// The lines agree and the paths do not.
    Renamed,
}

/// The lines of a file on each side, in the order of the source.
pub struct FilePair {
    pub old: Vec<u32>,
    pub new: Vec<u32>,
    pub basis: Basis,
}

/// The pairs, and for each old file the new one.
pub fn pair_files(old: &Sketch, new: &Sketch) -> (Vec<FilePair>, Vec<Option<u32>>) {
    let mut pairing = Pairing {
        old: Side::new(old),
        new: Side::new(new),
        pairs: Vec::new(),
        files: vec![None; old.paths.len()],
    };
    if let Some(prefixes) = pairing.commonest_prefixes() {
        pairing.pair_by_path(prefixes);
    }
    pairing.pair_by_path([&[], &[]]);
    pairing.pair_by_content();
    pairing.pair_unnamed_rest();
    (pairing.pairs, pairing.files)
}

struct Side<'a> {
    sketch: &'a Sketch,
    /// The lines of each file that is not yet paired.
    unpaired: Vec<Option<Vec<u32>>>,
}

impl<'a> Side<'a> {
    fn new(sketch: &'a Sketch) -> Self {
        let mut unpaired = vec![None; sketch.paths.len()];
        for (at, line) in sketch.lines.iter().enumerate() {
            let lines: &mut Vec<u32> = unpaired[line.file as usize].get_or_insert_default();
            lines.push(at as u32);
        }
        for (lines, path) in unpaired.iter_mut().zip(&sketch.paths) {
            // Rows without a path may come from several files, so their order is all there is.
            if let (Some(lines), false) = (lines, path.is_empty()) {
                lines.compact_sort_by_key(|&at| sketch.lines[at as usize].number);
            }
        }
        Self { sketch, unpaired }
    }

    fn files(&self) -> impl Iterator<Item = (usize, &'a [u64])> {
        let paths = self.sketch.paths.iter().map(Vec::as_slice).enumerate();
        paths.filter(|&(file, _)| self.unpaired[file].is_some())
    }

    fn named_files(&self) -> impl Iterator<Item = (usize, &'a [u64])> {
        self.files().filter(|(_, path)| !path.is_empty())
    }

    fn size(&self, file: usize) -> usize {
        self.unpaired[file].as_ref().map_or(0, Vec::len)
    }

    /// For each text, the unpaired file that has it, unless several do.
    fn owners(&self) -> HashMap<u64, Option<usize>> {
        let mut owners = HashMap::new();
        for (file, lines) in self.unpaired.iter().enumerate() {
            for &at in lines.iter().flatten() {
                claim(&mut owners, self.sketch.lines[at as usize].text, file);
            }
        }
        owners
    }

    fn take_rest(&mut self) -> Vec<u32> {
        self.unpaired.drain(..).flatten().flatten().collect()
    }
}

fn claim(owners: &mut HashMap<u64, Option<usize>>, key: u64, file: usize) {
    let owner = owners.entry(key).or_insert(Some(file));
    *owner = owner.filter(|&owner| owner == file);
}

/// The hash of each ending of a path, from the shortest.
fn endings(path: &[u64]) -> impl Iterator<Item = u64> {
    path.iter().rev().scan(0, |ending, &component| {
        *ending = chain(*ending, component);
        Some(*ending)
    })
}

struct Pairing<'a> {
    old: Side<'a>,
    new: Side<'a>,
    pairs: Vec<FilePair>,
    files: Vec<Option<u32>>,
}

impl<'a> Pairing<'a> {
    fn join(&mut self, old: usize, new: usize, basis: Basis) {
        self.files[old] = Some(new as u32);
        self.pairs.push(FilePair {
            old: self.old.unpaired[old].take().unwrap_or_default(),
            new: self.new.unpaired[new].take().unwrap_or_default(),
            basis,
        });
    }

    /// Each old path votes for what sets it apart from the new path that ends most like it.
    fn commonest_prefixes(&self) -> Option<[&'a [u64]; 2]> {
        /// Adding or dropping directories is likelier than replacing them.
        const PLAIN_VOTE: usize = 4;
        let mut owners = HashMap::new();
        for (file, path) in self.new.named_files() {
            endings(path).for_each(|ending| claim(&mut owners, ending, file));
        }
        let mut votes = HashMap::<_, usize>::new();
        for (_, path) in self.old.named_files() {
            let shared = endings(path).map_while(|ending| owners.get(&ending));
            if let Some((last, &Some(file))) = shared.enumerate().last() {
                let paths = [path, &self.new.sketch.paths[file]];
                let prefixes = paths.map(|path| &path[..path.len().saturating_sub(last + 1)]);
                let is_plain = prefixes.iter().any(|prefix| prefix.is_empty());
                *votes.entry(prefixes).or_default() += if is_plain { PLAIN_VOTE } else { 1 };
            }
        }
        let best = votes
            .into_iter()
            .max_by_key(|&(prefixes, votes)| (votes, Reverse(prefixes)));
        best.map(|(prefixes, _)| prefixes)
    }

    fn pair_by_path(&mut self, [old_prefix, new_prefix]: [&[u64]; 2]) {
        let rests = |side: &Side, prefix| -> Vec<(u64, usize)> {
            side.named_files()
                .filter_map(|(file, path)| Some((hash_all(path.strip_prefix(prefix)?), file)))
                .collect()
        };
        let is_plain = old_prefix.is_empty() || new_prefix.is_empty();
        let mut new_files: HashMap<_, _> = rests(&self.new, new_prefix).into_iter().rev().collect();
        for (rest, old) in rests(&self.old, old_prefix) {
            if let Some(new) = new_files.remove(&rest) {
                self.join(old, new, if is_plain { Basis::Path } else { Basis::Prefix });
            }
        }
    }

    /// Each text that only one file on each side has votes for that pair.
    fn pair_by_content(&mut self) {
        if self
            .old
            .named_files()
            .chain(self.new.named_files())
            .next()
            .is_none()
            || self.old.files().next().is_none()
            || self.new.files().next().is_none()
        {
            return;
        }
        let new_owners = self.new.owners();
        let mut votes = HashMap::<_, usize>::new();
        let mut old_totals = vec![0; self.old.unpaired.len()];
        let mut new_totals = vec![0; self.new.unpaired.len()];
        for (text, owner) in self.old.owners() {
            if let (Some(old), Some(&Some(new))) = (owner, new_owners.get(&text)) {
                *votes.entry((old, new)).or_default() += 1;
                old_totals[old] += 1;
                new_totals[new] += 1;
            }
        }
        let mut votes: Vec<_> = votes.into_iter().collect();
        votes.compact_sort_by_key(|&(files, votes)| (Reverse(votes), files));
        for ((old, new), votes) in votes {
            let smaller = self.old.size(old).min(self.new.size(new));
            let (old_path, new_path) = (&self.old.sketch.paths[old], &self.new.sketch.paths[new]);
            // Rows without a path are one file's only if nearly all of their votes go to it.
            let is_convincing = match (old_path.is_empty(), new_path.is_empty()) {
                (true, _) => votes * 10 >= old_totals[old] * 9,
                (_, true) => votes * 10 >= new_totals[new] * 9,
                // One common line is no sign that a file of another name is the same file.
                _ => votes * 2 >= smaller && (votes > 1 || old_path.last() == new_path.last()),
            };
            if smaller > 0 && is_convincing {
                let agree = old_path.ends_with(new_path) || new_path.ends_with(old_path);
                self.join(
                    old,
                    new,
                    if agree {
                        Basis::Content
                    } else {
                        Basis::Renamed
                    },
                );
            }
        }
    }

    /// Rows without a path that fit no single file are matched against all that is left.
    fn pair_unnamed_rest(&mut self) {
        let unnamed = |side: &Side| {
            side.files()
                .find(|(_, path)| path.is_empty())
                .map(|(file, _)| file)
        };
        match (unnamed(&self.old), unnamed(&self.new)) {
            (None, None) => {}
            (Some(old), Some(new)) => self.join(old, new, Basis::Content),
            _ => self.pairs.push(FilePair {
                old: self.old.take_rest(),
                new: self.new.take_rest(),
                basis: Basis::Content,
            }),
        }
    }
}
