//! The one use of the diff library: which items of two sequences stay, in order.

use std::hash::Hash;

use foldhash::HashMap;
use imara_diff::{Algorithm, Diff, InternedInput};

/// The library's worst case is quadratic, so long sequences are aligned a window at a time.
const WINDOW: usize = 1024;

/// The positions of equal items that the sequences have in common, rising on both sides.
pub fn common<T: Hash + Eq + Copy + Default>(old: &[T], new: &[T]) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    let mut input = InternedInput::default();
    let (mut old_start, mut new_start) = (0, 0);
    while old_start < old.len() && new_start < new.len() {
        if old[old_start] == new[new_start] {
            pairs.push((old_start, new_start));
            old_start += 1;
            new_start += 1;
            continue;
        }
        let old_window = old_start..old.len().min(old_start + WINDOW);
        let new_window = new_start..new.len().min(new_start + WINDOW);
        input.clear();
        input.update_before(old[old_window.clone()].iter().copied());
        input.update_after(new[new_window.clone()].iter().copied());
        let diff = Diff::compute(Algorithm::Myers, &input);
        let old_kept = old_window
            .clone()
            .filter(|at| !diff.is_removed((at - old_start) as u32));
        let new_kept = new_window
            .clone()
            .filter(|at| !diff.is_added((at - new_start) as u32));
        pairs.extend(old_kept.zip(new_kept));
        // The next window starts after the last pair, if that is far enough on to stay linear.
        (old_start, new_start) = match pairs.last() {
            Some(&(old_at, new_at)) if old_at + new_at >= old_start + new_start + WINDOW => {
                (old_at + 1, new_at + 1)
            }
            _ => (old_window.end, new_window.end),
        };
    }
    pairs
}

/// As [`common`], but items that occur once on each side are paired first. So of several
/// `case X: copy(); break;`, each `copy();` stays with its own label, even if a shorter diff exists.
fn common_by_landmarks(old: &[u16], new: &[u16]) -> Vec<(usize, usize)> {
    let mut places = HashMap::<u16, [(u32, usize); 2]>::default();
    for (side, items) in [old, new].into_iter().enumerate() {
        for (at, &item) in items.iter().enumerate() {
            let (count, place) = &mut places.entry(item).or_default()[side];
            *count += 1;
            *place = at;
        }
    }
    let is_landmark = |item: &u16| matches!(places[item], [(1, _), (1, _)]);
    let [old_landmarks, new_landmarks] =
        [old, new].map(|items| Vec::from_iter(items.iter().copied().filter(is_landmark)));
    let landmarks = common(&old_landmarks, &new_landmarks).into_iter();
    let landmarks = landmarks.map(|(at, _)| places[&old_landmarks[at]].map(|(_, place)| place));
    let mut pairs = Vec::new();
    let (mut old_start, mut new_start) = (0, 0);
    for [old_end, new_end] in landmarks.chain([[old.len(), new.len()]]) {
        let between = common(&old[old_start..old_end], &new[new_start..new_end]).into_iter();
        pairs.extend(between.map(|(old, new)| (old_start + old, new_start + new)));
        pairs.extend((old_end < old.len()).then_some((old_end, new_end)));
        old_start = old_end + 1;
        new_start = new_end + 1;
    }
    pairs
}

/// The lines that two passages have in common, as indices. Lines without code take no part.
pub fn common_lines(old: &[u16], new: &[u16]) -> Vec<(usize, usize)> {
    let [(old_indices, old), (new_indices, new)] = [old, new].map(|lines| {
        let with_code = lines.iter().copied().enumerate().filter(|&(_, it)| it != 0);
        with_code.collect::<(Vec<_>, Vec<_>)>()
    });
    let pairs = common_by_landmarks(&old, &new).into_iter();
    pairs
        .map(|(old, new)| (old_indices[old], new_indices[new]))
        .collect()
}
