//! Links what the anchors left: identical lines that cannot be told apart, then edited lines.
//!
//! A line's partner is sought only in its hole: the unlinked lines next to its neighbours' partners.

use std::cmp::Reverse;

use super::link::Likeness;
use super::pair::Pair;
use crate::compact_sort::CompactSort;

/// How many lines on either side of the expected place are tried as an edit of a line.
const REACH: usize = 8;
/// Lines of one listing share its symbol, so half of two short lines' names says nothing.
const LEAST_SCORE: u32 = 51;
const IN_PLACE_SCORE: u32 = 50;
const ONLY_CANDIDATE_SCORE: u32 = 15;

struct Hole {
    old: Vec<usize>,
    new: Vec<usize>,
    /// Of the links before and after it.
    drifts: Vec<i64>,
}

impl Pair {
    pub fn link_leftovers(&mut self) {
        self.fill_holes(|pair, hole| pair.link_twins(hole, pair.has_scopes));
        if self.has_scopes {
            // The function was renamed.
            self.fill_holes(|pair, hole| pair.link_twins(hole, false));
        }
        // A line whose first choice went to a better one gets a second.
        for _ in 0..2 {
            self.fill_holes(Self::link_edits);
        }
    }

    fn fill_holes(&mut self, fill: fn(&mut Self, &Hole)) {
        let mut start = 0;
        while start < self.old.len() {
            let length = self.links[start..]
                .iter()
                .take_while(|link| link.is_none())
                .count();
            if length > 0 {
                let hole = self.hole(start, start + length);
                if !hole.new.is_empty() {
                    fill(self, &hole);
                }
            }
            start += length + 1;
        }
    }

    fn hole(&self, start: usize, end: usize) -> Hole {
        let link_at = |old: usize| Some((old, self.links.get(old)?.as_ref()?.to as usize));
        let (before, after) = (link_at(start.wrapping_sub(1)), link_at(end));
        let is_free = |&new: &usize| !self.taken[new];
        let following = before.map_or(0, |(_, new)| new + 1)..self.new.len();
        let preceding = 0..after.map_or(self.new.len(), |(_, new)| new);
        let mut new: Vec<_> = following.take_while(is_free).collect();
        if new.last().is_none_or(|last| last + 1 != preceding.end) {
            new.extend(preceding.rev().take_while(is_free));
            new.sort_unstable();
        }
        let drifts = [before, after].into_iter().flatten();
        let drifts = drifts.filter_map(|(old, new)| self.drift(old, new));
        Hole {
            old: (start..end).collect(),
            new,
            drifts: drifts.chain(before.is_none().then_some(0)).collect(),
        }
    }

    fn link_twins(&mut self, hole: &Hole, by_scope: bool) {
        let groups = self.group(hole.old.iter().copied(), hole.new.iter().copied(), by_scope);
        for twins in groups.iter() {
            // With as many on each side, their order says more than their numbers.
            let drifts = hole
                .drifts
                .iter()
                .filter(|_| twins.old.len() != twins.new.len());
            for &drift in drifts {
                for &old in twins.old {
                    if let Some(at) = self.find_at(old, drift, twins.new)
                        && self.are_free(old, twins.new[at])
                    {
                        self.link(old, twins.new[at], Likeness::Doubtful);
                    }
                }
            }
            let mut candidates = twins.new.iter();
            for &old in twins.old {
                if self.links[old].is_none()
                    && let Some(&new) = candidates.find(|&&new| !self.taken[new])
                {
                    self.link(old, new, Likeness::Doubtful);
                }
            }
        }
    }

    fn link_edits(&mut self, hole: &Hole) {
        let best_for = |(at, &old): (usize, &usize)| {
            let expected = (at as u64 * hole.new.len() as u64 / hole.old.len() as u64) as usize;
            let near = expected.saturating_sub(REACH)..hole.new.len().min(expected + REACH + 1);
            let in_place = hole
                .drifts
                .iter()
                .filter_map(|&drift| self.find_at(old, drift, &hole.new));
            let scored = near.chain(in_place).map(|candidate| {
                let new = hole.new[candidate];
                (
                    Reverse(self.edit_score(old, new, hole)),
                    candidate.abs_diff(expected),
                    old,
                    new,
                )
            });
            scored
                .min()
                .filter(|&(Reverse(score), ..)| score >= LEAST_SCORE)
        };
        let mut choices: Vec<_> = hole.old.iter().enumerate().filter_map(best_for).collect();
        choices.compact_sort();
        for (.., old, new) in choices {
            if self.are_free(old, new) {
                let is_equal = self.old[old].text == self.new[new].text;
                self.link(
                    old,
                    new,
                    if is_equal {
                        Likeness::Doubtful
                    } else {
                        Likeness::Edited
                    },
                );
            }
        }
    }

    fn edit_score(&self, old: usize, new: usize, hole: &Hole) -> u32 {
        if !self.old[old].scope_allows(&self.new[new]) {
            return 0;
        }
        let is_in_place = self
            .drift(old, new)
            .is_some_and(|drift| hole.drifts.contains(&drift));
        let is_only_candidate = hole.old.len() == 1 && hole.new.len() == 1;
        self.old[old].likeness(&self.new[new])
            + u32::from(is_in_place) * IN_PLACE_SCORE
            + u32::from(is_only_candidate) * ONLY_CANDIDATE_SCORE
    }
}
