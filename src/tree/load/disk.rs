//! Loads a folder from disk on every core, by the same rules as the page.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};

use rayon::prelude::*;

use super::builder::{Builder, clean_path, path_order};
use super::ignores::{EXCLUDE, Ignores};
use super::intake::{IntakeError, Text, decode, decode_owned, read_all};
use super::{LoadError, MAX_TREE_BYTES, MAX_TREE_FILES, SkipReason, revision};
use crate::syntax::{Language, Macros};
use crate::tree::analysis::Backing;
use crate::tree::{File, Tree};

/// Reads all of a folder and follows no link in it.
pub fn read_folder(root: &Path) -> Result<Tree, LoadError> {
    read_folder_keeping(root, &|_, _| true)
}

/// Of a file whose path and text `keep` rejects, only the macros are noted. A single search is then
/// spared the time and memory of holding the whole tree.
pub(in crate::tree) fn read_folder_keeping(
    root: &Path,
    keep: &(dyn Fn(&str, &str) -> bool + Sync),
) -> Result<Tree, LoadError> {
    let mut builder = Builder::default();
    let mut places = walk(root, &mut builder)?;
    places.par_sort_unstable_by(|a, b| path_order(&a.0, &b.0));
    let macros = Mutex::new(Macros::default());
    let text_bytes = AtomicU64::new(0);
    let read = |bytes: &mut Vec<u8>, (number, (path, place)): (usize, &(String, PathBuf))| {
        let room = MAX_TREE_BYTES.saturating_sub(text_bytes.load(Relaxed));
        match read_file(place, bytes, room) {
            Ok(()) => {}
            Err(IntakeError::Io(_)) => return Ok(Err(SkipReason::Unreadable)),
            Err(IntakeError::Refused(error)) => return Err(error),
        }
        let Some(Text { text, is_lossy, .. }) = decode(bytes) else {
            return Ok(Err(SkipReason::Binary));
        };
        let size = text.len() as u64;
        if text_bytes.fetch_add(size, Relaxed) + size > MAX_TREE_BYTES {
            return Err(LoadError::TooMuchText);
        }
        if Language::of_path(Some(path)).has_macros() {
            let mut macros = macros.lock().unwrap_or_else(PoisonError::into_inner);
            macros.add_file(number as u32, path, &text);
        }
        let is_dropped = !keep(path, &text);
        let text = if is_dropped {
            String::new()
        } else {
            text.into_owned()
        };
        Ok(Ok(Text {
            text,
            is_lossy,
            is_dropped,
        }))
    };
    let numbered = places.par_iter().enumerate();
    let contents: Result<Vec<_>, _> = numbered.map_init(Vec::new, read).collect();
    for ((path, _), content) in places.iter().zip(contents?) {
        match content {
            Ok(text) => builder.add(path.clone(), text)?,
            Err(reason) => builder.skip(path.clone(), reason),
        }
    }
    builder.revision = revision::of_folder(root);
    let mut tree = builder.finish(&Ignores::default());
    let macros = macros.into_inner().unwrap_or_else(PoisonError::into_inner);
    let read_again = vec![OnceLock::new(); places.len()];
    (tree.analyses).adopt(macros, Box::new(Disk { places, read_again }));
    Ok(tree)
}

/// Files are numbered in order of path, the skipped ones too.
struct Disk {
    places: Vec<(String, PathBuf)>,
    read_again: Vec<OnceLock<String>>,
}

impl Backing for Disk {
    fn number(&self, path: &str) -> u32 {
        (self.places).partition_point(|(other, _)| path_order(other, path).is_lt()) as u32
    }

    fn text<'a>(&'a self, files: &'a [File], number: u32) -> &'a str {
        let (path, place) = &self.places[number as usize];
        match files.binary_search_by(|file| path_order(&file.path, path)) {
            Ok(index) if !files[index].is_dropped => &files[index].text,
            _ => self.read_again[number as usize]
                .get_or_init(|| read_text(place).unwrap_or_default()),
        }
    }
}

fn read_file(place: &Path, bytes: &mut Vec<u8>, room: u64) -> Result<(), IntakeError> {
    let mut file = fs::File::open(place).map_err(IntakeError::Io)?;
    let size = file.metadata().map_err(IntakeError::Io)?.len();
    read_all(&mut file, bytes, size, room)
}

fn read_text(place: &Path) -> Option<String> {
    let mut bytes = Vec::new();
    read_file(place, &mut bytes, MAX_TREE_BYTES).ok()?;
    Some(decode_owned(bytes)?.text)
}

type Entries = Vec<(String, PathBuf, fs::FileType)>;

/// Lists a level of folders at a time, so that depth costs no stack.
fn walk(root: &Path, builder: &mut Builder) -> Result<Vec<(String, PathBuf)>, LoadError> {
    let mut ignores = Ignores::default();
    let mut files = Vec::new();
    let mut level = vec![(String::new(), root.to_owned())];
    while !level.is_empty() {
        let listed: Vec<_> = (level.par_drain(..))
            .map(|(folder, place)| (list(&folder, &place), folder))
            .collect();
        for (entries, folder) in listed {
            let entries = match entries {
                Ok(entries) => entries,
                Err(error) if folder.is_empty() => {
                    return Err(LoadError::Unreadable(error.to_string()));
                }
                Err(_) => {
                    builder.skip(folder, SkipReason::Unreadable);
                    continue;
                }
            };
            learn_rules(&folder, &entries, &mut ignores);
            for (mut path, place, kind) in entries {
                let is_safe = clean_path(&path).is_some();
                path.extend(kind.is_dir().then_some('/'));
                match ignores.judge(&path) {
                    Some(reason) if is_safe => builder.skip(path, reason),
                    _ if !is_safe => builder.skip(path, SkipReason::UnsafePath),
                    _ if kind.is_dir() => level.push((path, place)),
                    _ if kind.is_file() => files.push((path, place)),
                    _ if kind.is_symlink() => builder.skip(path, SkipReason::Link),
                    _ => builder.skip(path, SkipReason::Special),
                }
            }
            if files.len() > MAX_TREE_FILES {
                return Err(LoadError::TooManyFiles);
            }
        }
    }
    Ok(files)
}

fn list(folder: &str, place: &Path) -> std::io::Result<Entries> {
    let describe = |entry: std::io::Result<fs::DirEntry>| {
        let entry = entry?;
        let path = [folder, &entry.file_name().to_string_lossy()].concat();
        Ok((path, entry.path(), entry.file_type()?))
    };
    fs::read_dir(place)?.map(describe).collect()
}

fn learn_rules(folder: &str, entries: &Entries, ignores: &mut Ignores) {
    for (path, place, kind) in entries {
        let (path, place) = if &path[folder.len()..] == ".git" {
            ignores.see(path);
            ([folder, EXCLUDE].concat(), place.with_file_name(EXCLUDE))
        } else if Ignores::holds_rules(path) {
            (path.clone(), place.clone())
        } else {
            continue;
        };
        if !kind.is_symlink()
            && fs::symlink_metadata(&place).is_ok_and(|rules| rules.is_file())
            && let Some(rules) = read_text(&place)
        {
            ignores.add_rules(&path, &rules);
        }
    }
}
