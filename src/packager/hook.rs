//! Trunk's post-build hook.

use anyhow::{Context, Result};
use std::{env, path::PathBuf};

fn main() -> Result<()> {
    let source = folder("TRUNK_SOURCE_DIR")?;
    let stage = folder("TRUNK_STAGING_DIR")?;
    let seeds = source.join(env::var_os("REFSIFT_SEEDS").unwrap_or("seeds".into()));
    for name in packager::package(&source.join("static"), &seeds, &stage)? {
        eprintln!("note: the seed {name} is on the site, but too large for refsift.html");
    }
    Ok(())
}

fn folder(variable: &str) -> Result<PathBuf> {
    let path = env::var_os(variable);
    path.map(PathBuf::from)
        .with_context(|| format!("{variable} is not set; run `trunk build`"))
}
