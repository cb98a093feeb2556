//! A tree's files as folders that open and close.

use serde::{Deserialize, Serialize};

use super::catalog::{Catalog, FileId};
use crate::syntax::Language;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FolderRow {
    /// A folder's ends in `/`.
    pub path: String,
    /// How many files a folder holds, at any depth.
    pub files: u32,
}

impl FolderRow {
    pub fn is_folder(&self) -> bool {
        self.path.ends_with('/')
    }

    pub fn name(&self) -> &str {
        self.path
            .trim_end_matches('/')
            .rsplit('/')
            .next()
            .unwrap_or_default()
    }

    pub fn depth(&self) -> usize {
        self.path.trim_end_matches('/').matches('/').count()
    }
}

/// What the top folder holds, each `open` folder followed by its own. Folders come before files.
pub fn folder_rows(catalog: &Catalog, open: &[String]) -> Vec<FolderRow> {
    let (mut rows, mut pending) = (
        Vec::new(),
        entries(catalog, "", 0, catalog.file_count() as u32),
    );
    while let Some((first, row)) = pending.pop() {
        if row.is_folder() && open.contains(&row.path) {
            pending.extend(entries(catalog, &row.path, first, first + row.files));
        }
        rows.push(row);
    }
    rows
}

/// What a folder holds directly, the last first, each with its first file. The folder's files are `next..end`.
fn entries(catalog: &Catalog, folder: &str, mut next: u32, end: u32) -> Vec<(u32, FolderRow)> {
    let (mut folders, mut files) = (Vec::new(), Vec::new());
    while next < end {
        let path = catalog.path(FileId(next));
        let (list, path, count) = match path[folder.len()..].find('/') {
            None => (&mut files, path, 1),
            Some(slash) => {
                let inner = &path[..=folder.len() + slash];
                (
                    &mut folders,
                    inner,
                    catalog.count_under(inner, FileId(next)),
                )
            }
        };
        list.push((
            next,
            FolderRow {
                path: path.to_owned(),
                files: count,
            },
        ));
        next += count;
    }
    folders.into_iter().chain(files).rev().collect()
}

/// The file to show of a tree that has just been opened: its README, or else its first source file. A large one
/// is passed over, since it would be fetched or analysed unasked.
pub fn first_file(catalog: &Catalog) -> Option<FileId> {
    const MOST_BYTES: usize = 1 << 20;
    let is_readme = |&file: &FileId| {
        let stem = catalog.path(file).split('.').next();
        stem.is_some_and(|stem| stem.eq_ignore_ascii_case("readme"))
    };
    let is_source = |&file: &FileId| catalog.language(file) != Language::Text;
    let files = || {
        catalog
            .file_ids()
            .filter(|&file| catalog.bytes_of(file) <= MOST_BYTES)
    };
    files()
        .find(is_readme)
        .or_else(|| files().find(is_source))
        .or_else(|| files().next())
}
