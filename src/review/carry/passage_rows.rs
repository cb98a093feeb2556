//! Which row of a function is which, once it is known which function is which.

use foldhash::HashSet;

use crate::model::{Passage, Spot};
use crate::review::diff::common_lines;
use crate::review::sketch::Sketch;

/// How many rows are tried as what an edited one became, which keeps pairing linear.
const REACH: usize = 32;
/// Lines of one listing share its symbol, so half of two short lines' names says nothing.
const LEAST_LIKENESS: u32 = 51;

/// A line of a sketch, and its spot.
pub type Row = (u32, Spot);

/// A passage with its rows, in order.
pub struct Member<'a> {
    pub passage: &'a Passage,
    pub file: u32,
    pub rows: Vec<Row>,
}

pub fn pair_rows(from: &Member, to: &Member, old: &Sketch, new: &Sketch) -> Vec<(Row, Row)> {
    let mut rows = RowPairing {
        old: from.rows.clone(),
        new: to.rows.clone(),
        pairs: Vec::new(),
    };
    if from.passage.hash == to.passage.hash {
        rows.pair_by(|spot| Some((spot.print.hits, spot.print.comment)));
        rows.pair_by(|spot| Some((spot.print.start, spot.print.line)));
    }
    if rows.old.is_empty() || rows.new.is_empty() {
        return rows.pairs;
    }
    // A row's place is the line in common that it is on or above, and which of those it is.
    let common = common_lines(&from.passage.lines, &to.passage.lines);
    let place = |spot: &Spot, side: fn(&(usize, usize)) -> usize| {
        let next = common.partition_point(|pair| side(pair) < spot.line as usize);
        (next, common.get(next).map(side) == Some(spot.line as usize))
    };
    let old_place = |spot: &Spot| place(spot, |pair| pair.0);
    let new_place = |spot: &Spot| place(spot, |pair| pair.1);
    rows.pair_groups(
        |it| Some(old_place(it)),
        |it| Some(new_place(it)),
        |before, after| {
            if before.len() == after.len() {
                return (0..before.len()).map(|at| (at, at)).collect();
            }
            let likeness =
                |a: &Row, b: &Row| old.lines[a.0 as usize].likeness(&new.lines[b.0 as usize]);
            let mut next = 0;
            let best_for = |(at, row): (usize, &Row)| {
                let candidates = (next..after.len().min(next + REACH)).rev();
                let best = candidates.max_by_key(|&other| likeness(row, &after[other]));
                let best = best.filter(|&other| likeness(row, &after[other]) >= LEAST_LIKENESS)?;
                next = best + 1;
                Some((at, best))
            };
            before.iter().enumerate().filter_map(best_for).collect()
        },
    );
    // A line that moved within its function is known only if there is no other like it.
    let [old_unique, new_unique] = [from, to].map(unique_lines);
    rows.pair_by(|spot| {
        let line = spot.print.line;
        (old_unique.contains(&line) && new_unique.contains(&line)).then_some(line)
    });
    rows.pairs
}

fn unique_lines(member: &Member) -> HashSet<u32> {
    let mut lines: Vec<_> = member
        .rows
        .iter()
        .map(|(_, spot)| spot.print.line)
        .collect();
    lines.sort_unstable();
    let alike = lines.chunk_by(|a, b| a == b);
    alike.filter(|it| it.len() == 1).map(|it| it[0]).collect()
}

/// The rows of two passages that are left on each side, and those that are paired.
struct RowPairing {
    old: Vec<Row>,
    new: Vec<Row>,
    pairs: Vec<(Row, Row)>,
}

impl RowPairing {
    /// Pairs rows with the same key in their order, if each side has as many.
    fn pair_by<Key: Ord + Copy>(&mut self, key: impl Fn(&Spot) -> Option<Key>) {
        self.pair_groups(&key, &key, |old, new| {
            let count = if old.len() == new.len() { old.len() } else { 0 };
            (0..count).map(|at| (at, at)).collect()
        });
    }

    /// `choose` takes the rows that share a key, and gives the indices of those to pair.
    fn pair_groups<Key: Ord + Copy>(
        &mut self,
        old_key: impl Fn(&Spot) -> Option<Key>,
        new_key: impl Fn(&Spot) -> Option<Key>,
        mut choose: impl FnMut(&[Row], &[Row]) -> Vec<(usize, usize)>,
    ) {
        if self.old.is_empty() || self.new.is_empty() {
            return;
        }
        let mut groups = std::collections::BTreeMap::<Key, [Vec<Row>; 2]>::new();
        let old = self.old.iter().map(|row| (old_key(&row.1), 0, *row));
        let new = self.new.iter().map(|row| (new_key(&row.1), 1, *row));
        for (key, side, row) in old.chain(new) {
            if let Some(key) = key {
                groups.entry(key).or_default()[side].push(row);
            }
        }
        let start = self.pairs.len();
        for [old, new] in groups.values() {
            let chosen = choose(old, new).into_iter();
            self.pairs
                .extend(chosen.map(|(from, to)| (old[from], new[to])));
        }
        let (old_taken, new_taken): (HashSet<_>, HashSet<_>) = self.pairs[start..]
            .iter()
            .map(|(old, new)| (old.0, new.0))
            .unzip();
        self.old.retain(|row| !old_taken.contains(&row.0));
        self.new.retain(|row| !new_taken.contains(&row.0));
    }
}
