//! Finds, by a name's hash, the excerpts or the files that have that name.

/// One excerpt of a shelf: its file, and its number there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Entry {
    pub file: u32,
    pub number: u32,
}

/// Entries in buckets by the top bits of their hashes. Those of one hash keep the order that they came in.
#[derive(Debug)]
pub struct Index {
    shift: u32,
    /// Where each bucket starts, and then where the last ends.
    starts: Box<[u32]>,
    hashes: Box<[u64]>,
    entries: Box<[Entry]>,
}

impl Index {
    pub fn new(all: Vec<(u64, Entry)>) -> Self {
        const ENTRIES_IN_A_BUCKET: usize = 4;
        let buckets = (all.len() / ENTRIES_IN_A_BUCKET).max(2).next_power_of_two();
        let shift = u64::BITS - buckets.ilog2();
        let mut starts = vec![0; buckets + 1];
        for (hash, _) in &all {
            starts[(hash >> shift) as usize] += 1;
        }
        for bucket in 0..buckets {
            starts[bucket + 1] += starts[bucket];
        }
        // Filling each bucket from its end leaves its start behind.
        let mut placed = vec![Default::default(); all.len()];
        for (hash, entry) in all.into_iter().rev() {
            let start: &mut u32 = &mut starts[(hash >> shift) as usize];
            *start -= 1;
            placed[*start as usize] = (hash, entry);
        }
        for bounds in starts.windows(2) {
            placed[bounds[0] as usize..bounds[1] as usize].sort_by_key(|&(hash, _)| hash);
        }
        Self {
            shift,
            starts: starts.into(),
            hashes: placed.iter().map(|&(hash, _)| hash).collect(),
            entries: placed.iter().map(|&(_, entry)| entry).collect(),
        }
    }

    #[inline]
    pub fn get(&self, hash: u64) -> &[Entry] {
        let bucket = (hash >> self.shift) as usize;
        let bucket = self.starts[bucket] as usize..self.starts[bucket + 1] as usize;
        let hashes = &self.hashes[bucket.clone()];
        let first = hashes.partition_point(|&other| other < hash);
        &self.entries[bucket][first..hashes.partition_point(|&other| other <= hash)]
    }
}
