//! Links the lines of a file that are beyond doubt.
//!
//! Lines that occur once are the anchors. Identical lines are settled within the gap between two
//! anchors: by their order if none came or went, and otherwise by how far the anchors drifted.

use std::ops::{Range, RangeInclusive};

use super::link::Likeness;
use super::pair::{Pair, Twins};
use crate::review::diff::common;

/// Each round of splitting gaps costs a sort, and few lines are settled after the first two.
const ROUNDS: usize = 4;
/// Edits to lines that are not listed can cancel out. A twin this near could be the real one.
const SLACK: i64 = 8;

struct Gap {
    old: Range<usize>,
    new: Range<usize>,
}

impl Pair {
    pub fn link_anchors(&mut self) {
        let whole = Gap {
            old: 0..self.old.len(),
            new: 0..self.new.len(),
        };
        if self.link_if_shifted(&whole) {
            return;
        }
        let groups = self.group(whole.old.clone(), whole.new.clone(), self.has_scopes);
        let unique: Vec<_> = groups.unique().collect();
        self.split(whole, in_order(unique.clone()), ROUNDS);
        for (old, new) in unique {
            if self.are_free(old, new) {
                self.link_moved_block(old, new);
            }
        }
    }

    fn link_if_shifted(&mut self, gap: &Gap) -> bool {
        let pairs = gap.old.clone().zip(gap.new.clone());
        let is_shifted = gap.old.len() == gap.new.len()
            && pairs.clone().all(|(old, new)| self.are_equal(old, new));
        if is_shifted {
            pairs.for_each(|(old, new)| self.link(old, new, Likeness::Sure));
        }
        is_shifted
    }

    fn split(&mut self, gap: Gap, anchors: Vec<(usize, usize)>, rounds: usize) {
        for &(old, new) in &anchors {
            self.link(old, new, Likeness::Sure);
        }
        let (mut old_start, mut new_start) = (gap.old.start, gap.new.start);
        for (old, new) in anchors.into_iter().chain([(gap.old.end, gap.new.end)]) {
            let gap = Gap {
                old: old_start..old,
                new: new_start..new,
            };
            (old_start, new_start) = (old + 1, new + 1);
            if gap.old.is_empty() || gap.new.is_empty() || self.link_if_shifted(&gap) || rounds == 0
            {
                continue;
            }
            let anchors = in_order(self.settled_twins(&gap));
            if !anchors.is_empty() {
                self.split(gap, anchors, rounds - 1);
            }
        }
    }

    fn settled_twins(&self, gap: &Gap) -> Vec<(usize, usize)> {
        let before = match gap.old.start {
            0 => Some(0),
            start => self.drift(start - 1, gap.new.start - 1),
        };
        let after = (gap.old.end < self.old.len()).then(|| self.drift(gap.old.end, gap.new.end));
        let is_plausible =
            |&(old, new): &(usize, usize)| match (self.drift(old, new), before, after) {
                (Some(drift), Some(before), Some(Some(after))) => {
                    between(before, after).contains(&drift)
                }
                _ => true,
            };
        let groups = self.group(gap.old.clone(), gap.new.clone(), self.has_scopes);
        let is_balanced = |twins: &Twins| twins.old.len() == twins.new.len();
        let mut pairs = Vec::new();
        for twins in groups.iter().filter(is_balanced) {
            pairs.extend(twins.old.iter().copied().zip(twins.new.iter().copied()));
        }
        pairs.sort_unstable();
        // If counting pairs lines out of order, some went and others came.
        if !pairs.is_sorted_by_key(|&(_, new)| new) {
            pairs.clear();
        }
        pairs.retain(is_plausible);
        if let Some(before) = before {
            let drifts = [before, after.flatten().unwrap_or(before)];
            for twins in groups.iter() {
                pairs.extend(self.in_place(&twins, drifts));
            }
        }
        pairs
    }

    /// The twins that drifted just as an anchor did, and that no other could be mistaken for.
    fn in_place(&self, twins: &Twins, drifts: [i64; 2]) -> impl Iterator<Item = (usize, usize)> {
        let span = between(drifts[0], drifts[1]);
        let reach = span.start() - SLACK..=span.end() + SLACK;
        (0..twins.old.len()).filter_map(move |old| {
            let found = drifts.map(|drift| self.find_at(twins.old[old], drift, twins.new));
            let new = found[0].or(found[1])?;
            let is_rival =
                |(old, new): (usize, usize)| match (twins.old.get(old), twins.new.get(new)) {
                    (Some(&old), Some(&new)) => self
                        .drift(old, new)
                        .is_none_or(|drift| reach.contains(&drift)),
                    _ => false,
                };
            let neighbours = [
                (old.wrapping_sub(1), new),
                (old + 1, new),
                (old, new.wrapping_sub(1)),
                (old, new + 1),
            ];
            (!neighbours.into_iter().any(is_rival)).then(|| (twins.old[old], twins.new[new]))
        })
    }

    /// A line that moved with its neighbours is the same code. One that moved alone may not be.
    fn link_moved_block(&mut self, old: usize, new: usize) {
        let drift = self.drift(old, new);
        let mut kind = Likeness::Doubtful;
        for step in [-1, 1] {
            let (mut old, mut new) = (old, new);
            loop {
                (old, new) = (old.wrapping_add_signed(step), new.wrapping_add_signed(step));
                if !self.are_free(old, new)
                    || !self.are_equal(old, new)
                    || self.drift(old, new) != drift
                {
                    break;
                }
                kind = Likeness::Sure;
                self.link(old, new, kind);
            }
        }
        self.link(old, new, kind);
    }
}

fn between(a: i64, b: i64) -> RangeInclusive<i64> {
    a.min(b)..=a.max(b)
}

/// As many pairs as can rise on both sides. A line that is claimed twice is left out.
fn in_order(mut pairs: Vec<(usize, usize)>) -> Vec<(usize, usize)> {
    // Once by each side, which leaves the sides as they were.
    for _ in 0..2 {
        pairs.iter_mut().for_each(|(a, b)| std::mem::swap(a, b));
        pairs.sort_unstable();
        pairs.dedup();
        let claims = pairs.chunk_by(|a, b| a.0 == b.0);
        pairs = claims
            .filter(|claims| claims.len() == 1)
            .map(|claims| claims[0])
            .collect();
    }
    let targets: Vec<_> = pairs.iter().map(|&(_, new)| new).collect();
    let mut sorted = targets.clone();
    sorted.sort_unstable();
    common(&targets, &sorted)
        .into_iter()
        .map(|(at, _)| pairs[at])
        .collect()
}
