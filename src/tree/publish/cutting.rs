//! Cuts a sorted list into runs of about one weight, at places that its keys decide. A change to one item
//! therefore moves few cuts.

use std::ops::Range;

use xxhash_rust::xxh3::xxh3_64;

/// Each item is a key and a weight. Only a run of one item weighs over twice `typical`.
pub fn cut<'a>(items: impl Iterator<Item = (&'a str, usize)>, typical: usize) -> Vec<Range<usize>> {
    let (mut runs, mut held, half) = (Vec::<Range<usize>>::new(), 0, typical / 2);
    for (at, (key, weight)) in items.enumerate() {
        let is_chosen = || xxh3_64(key.as_bytes()) % (half as u64) < weight as u64;
        match runs.last_mut() {
            Some(run) if held + weight <= 2 * typical && !(held >= half && is_chosen()) => {
                run.end += 1
            }
            _ => {
                runs.push(at..at + 1);
                held = 0;
            }
        }
        held += weight;
    }
    runs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_item_changes_few_runs() {
        let keys: Vec<_> = (0..5000).map(|number| number.to_string()).collect();
        let starts = |keys: &[String]| {
            let runs = cut(keys.iter().map(|key| (key.as_str(), 10)), 500);
            assert!(runs.iter().all(|run| run.len() <= 100));
            assert_eq!(runs.iter().map(Range::len).sum::<usize>(), keys.len());
            Vec::from_iter(runs.into_iter().map(|run| keys[run.start].clone()))
        };
        let (before, after) = (starts(&keys[1..]), starts(&keys));
        assert!(before.len() > 80);
        assert!(after.iter().filter(|start| !before.contains(start)).count() <= 3);
    }
}
