//! Reads the checkout and the staged build. Nothing is listed by hand: whatever lies in `seeds/`
//! is a seed, and every stylesheet in `static/` applies, in the order of their names.

use crate::asset::Asset;
use anyhow::{Context, Result};
use std::{fs, path::Path};
use walkdir::WalkDir;

pub struct Seed {
    /// The path below `seeds/`.
    pub name: String,
    pub asset: Asset,
}

pub fn seeds(folder: &Path) -> Result<Vec<Seed>> {
    let read = |name: String| {
        let asset = Asset::named(&format!("seeds/{name}"), bytes(&folder.join(&name))?);
        Ok(Seed { name, asset })
    };
    file_names(folder)?.into_iter().map(read).collect()
}

pub fn styles(folder: &Path) -> Result<String> {
    let names = file_names(folder)?;
    let sheets = names.iter().filter(|name| name.ends_with(".css"));
    sheets.map(|name| text(&folder.join(name))).collect()
}

pub fn bytes(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

/// Browsers hash inline code after turning CRLF into LF, so a Windows checkout must do the same.
pub fn text(path: &Path) -> Result<String> {
    let text = String::from_utf8(bytes(path)?);
    let text = text.with_context(|| format!("{} is not UTF-8", path.display()))?;
    Ok(text.replace("\r\n", "\n"))
}

/// Reads one of the staged files, and takes it out of the site.
pub fn take<T>(path: &Path, read: fn(&Path) -> Result<T>) -> Result<T> {
    let content = read(path)?;
    fs::remove_file(path)?;
    Ok(content)
}

/// Sorted relative paths, without hidden files such as `.gitkeep`.
fn file_names(folder: &Path) -> Result<Vec<String>> {
    let mut names = Vec::new();
    if !folder.exists() {
        return Ok(names);
    }
    let walk = WalkDir::new(folder).follow_links(true).sort_by_file_name();
    let visible = walk.into_iter().filter_entry(|entry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    });
    for entry in visible {
        let entry = entry?;
        if entry.file_type().is_file() {
            let name = entry.path().strip_prefix(folder)?.to_str();
            let name = name.with_context(|| format!("{:?} is not a UTF-8 name", entry.path()))?;
            names.push(name.replace(std::path::MAIN_SEPARATOR, "/"));
        }
    }
    Ok(names)
}
