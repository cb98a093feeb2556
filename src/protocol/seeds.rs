//! Which of a site's own files the page opens when it starts.

pub fn is_archive_name(name: &str) -> bool {
    [
        ".tar", ".tar.gz", ".tgz", ".tar.xz", ".txz", ".tar.bz2", ".tbz2", ".tar.zst", ".tzst",
        ".zip",
    ]
    .iter()
    .any(|ending| name.ends_with(ending))
}

/// The rest are listed, and open on a click.
pub fn seeds_opened_at_first<Seed>(
    seeds: &[Seed],
    name_and_size: fn(&Seed) -> (&String, u64),
) -> impl Iterator<Item = &Seed> {
    const SMALL_BYTES: u64 = 1_000_000;
    const MOST: usize = 24;
    let is_small_listing = move |seed: &&Seed| {
        let (name, size) = name_and_size(seed);
        size < SMALL_BYTES && !is_archive_name(name)
    };
    seeds.iter().filter(is_small_listing).take(MOST)
}
