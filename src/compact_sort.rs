//! Stable sorts whose code all element types share.
//!
//! Each use of the standard sorts adds about 8 KB to the download. These are slower by a call for each
//! comparison, so whatever grows with a listing's rows is sorted by number.

use std::cmp::Ordering;

pub trait CompactSort<T> {
    fn compact_sort_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    /// Works out each element's number once.
    fn sort_by_number(&mut self, number: impl FnMut(&T) -> u64);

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

    fn sort_by_number(&mut self, number: impl FnMut(&T) -> u64) {
        if self.len() > 1 {
            let sources = sources_by(self.iter().map(number).zip(0..).collect());
            rearrange(sources, &mut |one, other| self.swap(one, other));
        }
    }
}

#[inline(never)]
fn sources_by(mut numbered: Vec<(u64, usize)>) -> Vec<usize> {
    numbered.sort_unstable();
    numbered.into_iter().map(|(_, source)| source).collect()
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
            let (mut theirs, mut by_number) = (ours.clone(), ours.clone());
            by_number.sort_by_number(|&(key, _)| key.into());
            ours.compact_sort_by_key(|&(key, _)| key);
            theirs.sort_by_key(|&(key, _)| key);
            assert_eq!([&ours, &by_number], [&theirs; 2]);
        }
    }
}
