//! Loads a folder from disk on every core, by the same rules as the page.

use std::cell::RefCell;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::builder::{Builder, Content};
use super::error::{LoadError, MAX_TREE_BYTES, MAX_TREE_FILES};
use super::git_index::MAX_INDEX_BYTES;
use super::ignores::{EXCLUDE, GITIGNORE, Ignores, is_index_name};
use super::intake::{Decoded, IntakeError, decode, read_all};
use super::names::{clean_path, path_of_bytes};
use super::revision;
use crate::syntax::{Language, Survey};
use crate::tree::catalog::{language_of, path_order};
use crate::tree::{SkipReason, Tree};

const FILES_IN_A_BATCH: usize = 8192;
/// Huge generated headers lie side by side, and would otherwise fall to one core.
const FILES_IN_A_TASK: usize = 64;

thread_local! {
    /// What files are read into. Fresh memory costs more than the reading itself.
    pub(super) static BUFFER: RefCell<Vec<u8>> = RefCell::default();
}

/// What a tree takes from one file of a folder. A single search is spared the time and memory of the rest.
pub(in crate::tree) struct Taken {
    pub keeps_text: bool,
    /// Of every file or of none. Without them no file can be labelled.
    pub survey: Option<Survey>,
}

/// It is given a file's path, its language and its text.
type Selection<'a> = dyn Fn(&str, Language, &str) -> Taken + Sync + 'a;

/// Reads all of a folder and follows no link in it.
pub fn read_folder(root: &Path) -> Result<Tree, LoadError> {
    read_selection(root, &|path, language, text| Taken {
        keeps_text: true,
        survey: Some(Survey::of(path, language, text)),
    })
}

pub(in crate::tree) fn read_selection(root: &Path, select: &Selection) -> Result<Tree, LoadError> {
    let mut builder = Builder::default();
    builder.revision = revision::of_folder(root);
    let mut ignores = Ignores::default();
    let mut places = walk(root, &mut builder, &mut ignores)?;
    places.par_sort_unstable_by(|a, b| path_order(&a.0, &b.0));
    let text_bytes = AtomicU64::new(0);
    let read = |bytes: &mut Vec<u8>, (path, place): (String, PathBuf)| {
        let room = MAX_TREE_BYTES.saturating_sub(text_bytes.load(Relaxed));
        match read_file(&place, bytes, room) {
            Ok(()) => {}
            Err(IntakeError::Io(_)) => return Ok((path, Err(SkipReason::Unreadable))),
            Err(IntakeError::Refused(error)) => return Err(error),
        }
        let Some(Decoded { text, is_lossy }) = decode(bytes) else {
            return Ok((path, Err(SkipReason::Binary)));
        };
        let size = text.len() as u64;
        if text_bytes.fetch_add(size, Relaxed) + size > MAX_TREE_BYTES {
            return Err(LoadError::TooMuchText);
        }
        let Taken { keeps_text, survey } = select(&path, language_of(&path, text.len()), &text);
        let content = Content {
            text_bytes: text.len(),
            is_lossy,
            survey,
            // A file whose name is not UTF-8 could not be read again by its path.
            text: (keeps_text || place.to_str().is_none()).then(|| text.into()),
        };
        Ok((path, Ok(content)))
    };
    // A batch at a time, so that the entries are not held twice over.
    while !places.is_empty() {
        let batch = places.par_drain(..FILES_IN_A_BATCH.min(places.len()));
        for entry in batch
            .with_max_len(FILES_IN_A_TASK)
            .map(|file| BUFFER.with_borrow_mut(|bytes| read(bytes, file)))
            .collect::<Vec<_>>()
        {
            match entry? {
                (path, Ok(content)) => builder.add(path, content)?,
                (path, Err(reason)) => builder.skip(path, reason),
            }
        }
    }
    Ok(builder.finish_judged(&ignores))
}

fn read_file(place: &Path, bytes: &mut Vec<u8>, room: u64) -> Result<(), IntakeError> {
    let mut file = fs::File::open(place).map_err(IntakeError::Io)?;
    let size = file.metadata().map_err(IntakeError::Io)?.len();
    read_all(&mut file, bytes, size, room)
}

type Entries = Vec<(String, PathBuf, fs::FileType)>;

/// Lists a level of folders at a time, so that depth costs no stack.
fn walk(
    root: &Path,
    builder: &mut Builder,
    ignores: &mut Ignores,
) -> Result<Vec<(String, PathBuf)>, LoadError> {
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
            learn_rules(&folder, &entries, ignores);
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
        let path = [folder, &path_of_bytes(entry.file_name().as_encoded_bytes())].concat();
        Ok((path, entry.path(), entry.file_type()?))
    };
    fs::read_dir(place)?.map(describe).collect()
}

fn learn_rules(folder: &str, entries: &Entries, ignores: &mut Ignores) {
    for (path, place, kind) in entries {
        let files = match &path[folder.len()..] {
            GITIGNORE => vec![(path.clone(), place.clone())],
            ".git" => {
                ignores.see(path);
                let exclude = ([folder, EXCLUDE].concat(), place.with_file_name(EXCLUDE));
                let mut files: Vec<_> = indexes(path, place).collect();
                // A `.git` file whose index was not found goes in itself, to be known as out of reach.
                files.push(if kind.is_file() && files.is_empty() {
                    (path.clone(), place.clone())
                } else {
                    exclude
                });
                files
            }
            _ => continue,
        };
        for (path, place) in files.into_iter().filter(|_| !kind.is_symlink()) {
            if fs::symlink_metadata(&place)
                .is_ok_and(|file| file.is_file() && file.len() <= MAX_INDEX_BYTES)
            {
                ignores.add(&path, &fs::read(place).unwrap_or_default());
            }
        }
    }
}

/// The files of a checkout's index, each under a path in its `.git`, even if that is a link to another folder.
fn indexes(git: &str, place: &Path) -> impl Iterator<Item = (String, PathBuf)> {
    let folder = place.parent().and_then(revision::git_folder);
    let entries = folder
        .and_then(|folder| list("", &folder).ok())
        .into_iter()
        .flatten();
    (entries.filter(|(name, ..)| is_index_name(name)))
        .map(move |(name, place, _)| (format!("{git}/{name}"), place))
}
