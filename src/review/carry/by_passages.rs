//! Routes for listings with source: first which function is which, then which of its rows.

use std::hash::Hash;

use foldhash::{HashMap, HashSet};

use super::passage_rows::{Member, Row, pair_rows};
use super::route::{Route, Trust};
use crate::compact_sort::CompactSort;
use crate::hashing::line_hash;
use crate::model::Passage;
use crate::review::matching::{Basis, pair_files};
use crate::review::sketch::Sketch;

/// How many unpaired passages of a file are tried as what one became, which keeps pairing linear.
const REACH: usize = 32;

pub struct ByPassages {
    pub routes: Vec<Option<Route>>,
    /// For each old file, the new one and why it is taken for the same.
    pub files: Vec<Option<(u32, Basis)>>,
    /// On each side, the files with a passage that is on the other side too, largely as it was.
    pub recognised_files: [HashSet<u32>; 2],
}

pub fn route(old: &Sketch, new: &Sketch) -> ByPassages {
    let files = file_partners(old, new);
    let mut pairing = Pairing {
        may_have_left: may_have_left(old, new, &files),
        old: Side::new(old),
        new: Side::new(new),
        files,
        pairs: Vec::new(),
    };
    pairing.pair_all();
    let mut by_passages = ByPassages {
        routes: vec![None; old.lines.len()],
        files: pairing.files.clone(),
        recognised_files: Default::default(),
    };
    for &(from, to, may_be_copy) in &pairing.pairs {
        let (from, to) = (&pairing.old.members[from], &pairing.new.members[to]);
        if overlap(from.passage, to.passage) >= 50 {
            by_passages.recognised_files[0].insert(from.file);
            by_passages.recognised_files[1].insert(to.file);
        }
        for ((line, spot), (later, now)) in pair_rows(from, to, old, new) {
            let doubt = spot.print.doubt_about(&now.print, to.passage.name != 0);
            by_passages.routes[line as usize] = Some(Route {
                to: later,
                trust: if may_be_copy {
                    Trust::MaybeCopy
                } else {
                    Trust::unless(doubt)
                },
            });
        }
    }
    by_passages
}

fn file_partners(old: &Sketch, new: &Sketch) -> Vec<Option<(u32, Basis)>> {
    let (pairs, partners) = pair_files(old, new);
    let mut files = vec![None; old.paths.len()];
    for pair in pairs {
        let file = pair.old.first().map(|&at| old.lines[at as usize].file);
        if let Some(file) = file {
            files[file as usize] = partners[file as usize].map(|partner| (partner, pair.basis));
        }
    }
    files
}

/// For each old file, whether the new listing would show its passages if they were still there.
/// If it would not, the same passage in another file may be a copy.
fn may_have_left(old: &Sketch, new: &Sketch, files: &[Option<(u32, Basis)>]) -> Vec<bool> {
    let is_same_search = old.identity.is_same_search(&new.identity);
    let is_deleted = |path: u64| {
        let tree = new.tree_files.as_ref();
        tree.is_some_and(|tree| tree.paths.binary_search(&path).is_err())
    };
    let files = old.path_hashes().into_iter().zip(files);
    files
        .map(|(path, partner)| {
            is_same_search || matches!(partner, Some((_, Basis::Path))) || is_deleted(path)
        })
        .collect()
}

struct Side<'a> {
    /// By file, and within it by line.
    members: Vec<Member<'a>>,
    is_paired: Vec<bool>,
}

impl<'a> Side<'a> {
    fn new(sketch: &'a Sketch) -> Self {
        let mut rows = vec![Vec::new(); sketch.passages.len()];
        for (line, spot) in (0..).zip(&sketch.spots) {
            if let Some(spot) = spot {
                rows[spot.passage as usize].push((line, *spot));
            }
        }
        let member = |(passage, mut rows): (&'a Passage, Vec<Row>)| {
            rows.compact_sort_by_key(|(_, spot)| spot.line);
            let file = sketch.lines[rows.first()?.0 as usize].file;
            Some(Member {
                passage,
                file,
                rows,
            })
        };
        let mut members: Vec<_> = sketch
            .passages
            .iter()
            .zip(rows)
            .filter_map(member)
            .collect();
        members.compact_sort_by_key(|member| (member.file, member.passage.first_line));
        Self {
            is_paired: vec![false; members.len()],
            members,
        }
    }

    fn unpaired(&self) -> impl Iterator<Item = (usize, &Member<'a>)> {
        (self.members.iter().enumerate()).filter(|&(at, _)| !self.is_paired[at])
    }
}

struct Pairing<'a> {
    old: Side<'a>,
    new: Side<'a>,
    files: Vec<Option<(u32, Basis)>>,
    may_have_left: Vec<bool>,
    /// An old member, a new one, and whether that may be a mere copy.
    pairs: Vec<(usize, usize, bool)>,
}

/// Unpaired members that are alike in some way: the old ones, and the new ones.
type Group = [Vec<usize>; 2];

impl Pairing<'_> {
    /// The order matters. A function that was copied and then edited is paired by its name, in its
    /// own file, before its untouched copy can be taken for it.
    fn pair_all(&mut self) {
        let hash = |member: &Member| Some(member.passage.hash);
        let name = |member: &Member| Some(u64::from(member.passage.name)).filter(|&it| it != 0);
        self.pair_within_files(false, hash);
        self.pair_within_files(false, name);
        self.pair_by_overlap(|passage| passage.name == 0);
        let namesakes = self.groups(name, name).into_iter();
        let multiplied = namesakes.filter(|group| self.may_hold_a_copy(group));
        let multiplied: HashSet<_> = multiplied.flat_map(|[old, _]| old).collect();
        let paired_in_place = self.pairs.len();
        self.pair_within_files(true, hash);
        self.pair_within_files(true, name);
        let paired_by_file = self.pairs.len();
        for [old, new] in self.groups(hash, hash) {
            let is_ambiguous = old.len() > 1 || new.len() > 1;
            for (old, new) in old.into_iter().zip(new) {
                self.join_if_moved(old, new, is_ambiguous);
            }
        }
        for [old, new] in self.groups(name, name) {
            if let ([old], [new]) = (&old[..], &new[..])
                && overlap(
                    self.old.members[*old].passage,
                    self.new.members[*new].passage,
                ) >= 50
            {
                self.join_if_moved(*old, *new, false);
            }
        }
        // A function that has left its file, and that there are more of now, may be any of them,
        // unless the function beside it went the same way.
        let by_file = self.pairs[paired_in_place..paired_by_file].iter();
        let journeys: HashMap<_, _> = by_file
            .map(|&(old, new, _)| (old, self.journey(old, new)))
            .collect();
        for (old, _, may_be_copy) in &mut self.pairs[paired_in_place..] {
            let is_witness = |at: &usize| {
                !multiplied.contains(at)
                    && journeys
                        .get(at)
                        .is_some_and(|it| Some(it) == journeys.get(old))
            };
            let has_witness = [old.wrapping_sub(1), *old + 1].iter().any(is_witness);
            *may_be_copy |= multiplied.contains(old) && !has_witness;
        }
        self.pair_by_overlap(|_| true);
    }

    /// There are more functions of one name than there were, or several of which one is new.
    fn may_hold_a_copy(&self, [old, new]: &Group) -> bool {
        let hashes: HashSet<_> = old
            .iter()
            .map(|&at| self.old.members[at].passage.hash)
            .collect();
        let is_new = |&at: &usize| !hashes.contains(&self.new.members[at].passage.hash);
        new.len() > old.len() || (new.len() > 1 && new.iter().any(is_new))
    }

    /// The file that a member left, and by how many lines it moved.
    fn journey(&self, old: usize, new: usize) -> (u32, i64) {
        let [from, to] = [&self.old.members[old], &self.new.members[new]];
        (
            from.file,
            i64::from(to.passage.first_line) - i64::from(from.passage.first_line),
        )
    }

    fn join(&mut self, old: usize, new: usize, may_be_copy: bool) {
        self.old.is_paired[old] = true;
        self.new.is_paired[new] = true;
        self.pairs.push((old, new, may_be_copy));
    }

    fn join_if_moved(&mut self, old: usize, new: usize, may_be_copy: bool) {
        if self.may_have_left[self.old.members[old].file as usize] {
            self.join(old, new, may_be_copy);
        }
    }

    fn partner_file(&self, member: &Member, is_renamed: bool) -> Option<u32> {
        let (file, basis) = self.files[member.file as usize]?;
        let fits = match basis {
            Basis::Path => !is_renamed,
            _ => is_renamed && self.may_have_left[member.file as usize],
        };
        fits.then_some(file)
    }

    /// The groups that have members on both sides, in the order of the old one.
    fn groups<Key: Hash + Eq>(
        &self,
        old_key: impl Fn(&Member) -> Option<Key>,
        new_key: impl Fn(&Member) -> Option<Key>,
    ) -> Vec<Group> {
        let mut groups: Vec<Group> = Vec::new();
        let mut indices = HashMap::default();
        for (at, member) in self.old.unpaired() {
            if let Some(key) = old_key(member) {
                let index = *indices.entry(key).or_insert(groups.len());
                groups.resize_with(groups.len().max(index + 1), Group::default);
                groups[index][0].push(at);
            }
        }
        for (at, member) in self.new.unpaired() {
            if let Some(&index) = new_key(member).and_then(|key| indices.get(&key)) {
                groups[index][1].push(at);
            }
        }
        groups.retain(|[_, new]| !new.is_empty());
        groups
    }

    fn pair_within_files(&mut self, is_renamed: bool, key: fn(&Member) -> Option<u64>) {
        let groups = self.groups(
            |member| self.partner_file(member, is_renamed).zip(key(member)),
            |member| Some(member.file).zip(key(member)),
        );
        let (even, uneven): (Vec<_>, Vec<_>) =
            (groups.into_iter()).partition(|[old, new]| old.len() == new.len());
        for [old, new] in even {
            for (old, new) in old.into_iter().zip(new) {
                self.join(old, new, false);
            }
        }
        if uneven.is_empty() {
            return;
        }
        let drifts = self.drifts();
        for [old, new] in uneven {
            self.pair_nearest(&old, &new, &drifts);
        }
    }

    /// For each old member, how far the nearest paired one above it in its file has moved.
    fn drifts(&self) -> Vec<i64> {
        let mut own = vec![None; self.old.members.len()];
        for &(old, new, _) in &self.pairs {
            own[old] = Some(self.journey(old, new).1);
        }
        let mut above = (u32::MAX, 0);
        let inherit = |(member, own): (&Member, Option<i64>)| {
            let inherited = if above.0 == member.file { above.1 } else { 0 };
            above = (member.file, own.unwrap_or(inherited));
            above.1
        };
        self.old.members.iter().zip(own).map(inherit).collect()
    }

    /// One of several alike came or went, so each goes to the one nearest to where it should be.
    fn pair_nearest(&mut self, old: &[usize], new: &[usize], drifts: &[i64]) {
        let line_of = |&at: &usize| i64::from(self.new.members[at].passage.first_line);
        let mut choices = Vec::new();
        for &from in old {
            let passage = self.old.members[from].passage;
            let expected = i64::from(passage.first_line) + drifts[from];
            let next = new.partition_point(|at| line_of(at) < expected);
            for to in &new[next.saturating_sub(2)..new.len().min(next + 2)] {
                let unlikeness = 100 - overlap(passage, self.new.members[*to].passage);
                choices.push((unlikeness, line_of(to).abs_diff(expected), from, *to));
            }
        }
        self.take_best(choices);
    }

    /// Edited statements, which have no name to go by, and functions that were renamed.
    fn pair_by_overlap(&mut self, is_wanted: fn(&Passage) -> bool) {
        let partner = |member: &Member| {
            let file = [false, true]
                .into_iter()
                .find_map(|it| self.partner_file(member, it));
            file.filter(|_| is_wanted(member.passage))
        };
        let groups = self.groups(partner, |it| is_wanted(it.passage).then_some(it.file));
        if groups.is_empty() {
            return;
        }
        let drifts = self.drifts();
        let mut choices = Vec::new();
        for [old, new] in groups {
            let line_of = |&at: &usize| i64::from(self.new.members[at].passage.first_line);
            for from in old {
                let passage = self.old.members[from].passage;
                let expected = i64::from(passage.first_line) + drifts[from];
                let next = new.partition_point(|at| line_of(at) < expected);
                for to in &new[next.saturating_sub(REACH / 2)..new.len().min(next + REACH / 2)] {
                    let other = self.new.members[*to].passage;
                    let distance = line_of(to).abs_diff(expected);
                    // `#define LIMIT 8` has no line left once it is edited, but it is in its place.
                    let is_in_place = distance <= 2 && passage.name == 0 && other.name == 0;
                    let shared = overlap(passage, other);
                    if shared > 50 || is_in_place {
                        choices.push((100 - shared, distance, from, *to));
                    }
                }
            }
        }
        self.take_best(choices);
    }

    fn take_best(&mut self, mut choices: Vec<(usize, u64, usize, usize)>) {
        choices.compact_sort();
        for (.., old, new) in choices {
            if !self.old.is_paired[old] && !self.new.is_paired[new] {
                self.join(old, new, false);
            }
        }
    }
}

/// How many percent of the longer passage's distinct lines the other has too. Lone braces say
/// nothing.
fn overlap(a: &Passage, b: &Passage) -> usize {
    if a.hash == b.hash {
        return 100;
    }
    let empty = [&b""[..], b"{", b"}"].map(line_hash);
    let [a, b] =
        [a, b].map(|it| HashSet::from_iter(it.lines.iter().filter(|line| !empty.contains(line))));
    100 * a.intersection(&b).count() / a.len().max(b.len()).max(1)
}
