//! The files that were in `seeds/` at build time. No name can load anything else.

use super::boot;
use crate::page::Seed;
use web_sys::Blob;

/// Every seed, in the order of their names.
pub async fn seeds() -> Result<Vec<Seed>, String> {
    let seeds = boot::index()?.seeds.into_iter().map(|entry| Seed {
        name: entry.name,
        size: entry.size,
        in_single_file: entry.in_single_file,
    });
    Ok(seeds.collect())
}

/// The bytes of a seed. From then on the site has them offline, whatever their size.
pub async fn seed(name: &str) -> Result<Blob, String> {
    let entry = (boot::index()?.seeds.into_iter())
        .find(|entry| entry.name == name)
        .ok_or_else(|| format!("This copy of refsift has no listing named {name}."))?;
    let asset = entry.asset.ok_or_else(|| {
        format!("{name} is too large for the single file. Open it on the site, or drop it here.")
    })?;
    let what = format!("{name} could not be loaded");
    boot::load(&asset).await.map_err(boot::explain(&what))
}
