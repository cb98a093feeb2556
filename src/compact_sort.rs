//! A stable sort whose code all element types share.
//!
//! Each use of the standard sorts adds about 8 KB to the download. This one is slower by a call for each
//! comparison, so it is for whatever does not grow with a listing's rows.

use std::cmp::Ordering;

pub trait CompactSort<T> {
    fn compact_sort_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    fn compact_sort_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        self.compact_sort_by(|one, other| key(one).cmp(&key(other)));
    }

    fn compact_sort(&mut self)
    where
        T: Ord,
    {
        self.compact_sort_by(T::cmp);
    }
}

impl<T> CompactSort<T> for [T] {
    fn compact_sort_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        let sources = sources(self.len(), &mut |one, other| {
            compare(&self[one], &self[other])
        });
        rearrange(sources, &mut |one, other| self.swap(one, other));
    }
}

/// For each position, where its element is now. Empty if all are in order.
#[inline(never)]
fn sources(count: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<usize> {
    if (1..count).all(|at| compare(at - 1, at).is_le()) {
        return Vec::new();
    }
    let mut sources = Vec::from_iter(0..count);
    sources.sort_by(|&one, &other| compare(one, other));
    sources
}

/// Follows each cycle of the permutation once.
#[inline(never)]
fn rearrange(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut at = start;
        loop {
            let source = std::mem::replace(&mut sources[at], at);
            if source == start {
                break;
            }
            swap(at, source);
            at = source;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::CompactSort;

    #[test]
    fn it_orders_as_the_standard_stable_sort_does() {
        let mut random = fastrand::Rng::with_seed(1);
        for count in 0..200 {
            let mut ours = Vec::from_iter((0..count).map(|place| (random.u8(..9), place)));
            let mut theirs = ours.clone();
            ours.compact_sort_by_key(|&(key, _)| key);
            theirs.sort_by_key(|&(key, _)| key);
            assert_eq!(ours, theirs);
        }
    }
}
