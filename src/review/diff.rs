//! The one use of the diff library: which items of two sequences stay, in order.

use std::hash::Hash;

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
            (old_start, new_start) = (old_start + 1, new_start + 1);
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
