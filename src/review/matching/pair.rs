//! The lines of one file on both sides, and the links made between them so far.

use super::link::{Likeness, Link};
use crate::review::line::Line;

pub struct Pair {
    pub old: Vec<Line>,
    pub new: Vec<Line>,
    pub links: Vec<Option<Link>>,
    /// For each new line, whether an old one links to it.
    pub taken: Vec<bool>,
    pub has_scopes: bool,
}

/// Lines that are interchangeable but for their position, each side in order.
pub struct Twins<'a> {
    pub old: &'a [usize],
    pub new: &'a [usize],
}

impl Pair {
    pub fn new(old: Vec<Line>, new: Vec<Line>) -> Self {
        let has_scopes = |lines: &[Line]| lines.iter().any(|line| line.scope != 0);
        Self {
            links: vec![None; old.len()],
            taken: vec![false; new.len()],
            has_scopes: has_scopes(&old) && has_scopes(&new),
            old,
            new,
        }
    }

    pub fn link(&mut self, old: usize, new: usize, kind: Likeness) {
        self.links[old] = Some(Link {
            to: new as u32,
            kind,
        });
        self.taken[new] = true;
    }

    pub fn are_free(&self, old: usize, new: usize) -> bool {
        self.links.get(old) == Some(&None) && self.taken.get(new) == Some(&false)
    }

    pub fn are_equal(&self, old: usize, new: usize) -> bool {
        self.old[old].text == self.new[new].text && self.old[old].scope_allows(&self.new[new])
    }

    pub fn drift(&self, old: usize, new: usize) -> Option<i64> {
        self.old[old].drift(&self.new[new])
    }

    /// Which of `candidates` is where `old` would be after this drift.
    pub fn find_at(&self, old: usize, drift: i64, candidates: &[usize]) -> Option<usize> {
        let number = Some(self.old[old].number).filter(|&number| number != 0)?;
        let number_of = |&new: &usize| i64::from(self.new[new].number);
        candidates
            .binary_search_by_key(&(i64::from(number) + drift), number_of)
            .ok()
    }

    /// Groups lines by text and, if asked, by scope. Groups that one side lacks are left out.
    pub fn group(
        &self,
        old: impl Iterator<Item = usize>,
        new: impl Iterator<Item = usize>,
        by_scope: bool,
    ) -> Groups {
        let key = |line: &Line| line.text ^ u64::from(if by_scope { line.scope } else { 0 });
        let old = old.map(|at| (key(&self.old[at]), false, at as u32));
        let new = new.map(|at| (key(&self.new[at]), true, at as u32));
        Groups::new(old.chain(new).collect())
    }
}

#[derive(Default)]
pub struct Groups {
    members: Vec<usize>,
    /// Where in `members` each group starts, turns from old lines to new ones, and ends.
    bounds: Vec<[usize; 3]>,
}

impl Groups {
    fn new(mut lines: Vec<(u64, bool, u32)>) -> Self {
        lines.sort_unstable();
        let mut groups = Self::default();
        for group in lines.chunk_by(|a, b| a.0 == b.0) {
            let old_count = group.partition_point(|&(_, is_new, _)| !is_new);
            if 0 < old_count && old_count < group.len() {
                let start = groups.members.len();
                groups
                    .members
                    .extend(group.iter().map(|&(.., at)| at as usize));
                groups
                    .bounds
                    .push([start, start + old_count, start + group.len()]);
            }
        }
        groups
    }

    pub fn iter(&self) -> impl Iterator<Item = Twins<'_>> {
        self.bounds.iter().map(|&[start, middle, end]| Twins {
            old: &self.members[start..middle],
            new: &self.members[middle..end],
        })
    }

    /// The lines that have no twin on their own side.
    pub fn unique(&self) -> impl Iterator<Item = (usize, usize)> {
        self.iter()
            .filter_map(|twins| match (twins.old, twins.new) {
                (&[old], &[new]) => Some((old, new)),
                _ => None,
            })
    }
}
