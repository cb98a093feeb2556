//! Gives files and blocks the numbers that they had in the last publication, and new ones the lowest that are free.

use foldhash::{HashMap, HashSet};

pub fn number<'a>(
    keys: impl Iterator<Item = &'a str>,
    earlier: impl Iterator<Item = (&'a str, u32)>,
) -> Vec<u32> {
    let (earlier, mut taken): (HashMap<_, _>, _) = (earlier.collect(), HashSet::default());
    let kept: Vec<_> = keys
        .map(|key| {
            earlier
                .get(key)
                .copied()
                .filter(|&number| taken.insert(number))
        })
        .collect();
    let mut free = (0..).filter(|number| !taken.contains(number));
    kept.into_iter()
        .filter_map(|number| number.or_else(|| free.next()))
        .collect()
}
