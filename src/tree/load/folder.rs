//! Loads a folder or loose files that the caller reads, in whatever order the reads finish.

use std::io::Read;

use super::builder::{Builder, clean_path};
use super::error::{LoadError, MAX_TREE_BYTES, MAX_TREE_FILES};
use super::ignores::Ignores;
use super::intake::{IntakeError, decode, decode_owned, read_all};
use super::revision::is_ref_file;
use crate::syntax::Language;
use crate::tree::catalog::path_order;
use crate::tree::{Progress, SkipReason, Tree};

/// Files are named by their position in the list given to [`Self::new`].
pub struct FolderLoader {
    /// A file is taken out once it is added or skipped.
    files: Vec<Option<(String, u64)>>,
    ignores: Ignores,
    builder: Builder,
    progress: Progress,
}

fn is_named_as_text(path: &str) -> bool {
    let prose = [".txt", ".md", ".rst", ".log", ".csv", ".json", ".xml"];
    Language::of_path(Some(path)) != Language::Text || prose.iter().any(|end| path.ends_with(end))
}

impl FolderLoader {
    /// Above this size, prefer [`Self::add_from`], which gives up on a binary file at its start.
    pub const LARGE_FILE_BYTES: u64 = 4 << 20;

    /// Takes each file's path, relative to the folder, and its size. Of the files in `.git`, any one
    /// shows that it is a checkout, and only `info/exclude` and the refs are read.
    pub fn new(files: impl IntoIterator<Item = (String, u64)>) -> Self {
        let mut builder = Builder::default();
        let mut ignores = Ignores::default();
        let clean = |(path, size): (String, u64)| {
            let Some(path) = clean_path(&path) else {
                builder.skip(path, SkipReason::UnsafePath);
                return None;
            };
            ignores.see(&path);
            Some((path, size))
        };
        Self {
            files: files.into_iter().map(clean).collect(),
            ignores,
            builder,
            progress: Progress::default(),
        }
    }

    fn pending(&self) -> impl Iterator<Item = (usize, &str, u64)> {
        (self.files.iter().enumerate())
            .filter_map(|(index, file)| file.as_ref().map(|(path, size)| (index, &path[..], *size)))
    }

    /// The files to pass to [`Self::add_ignore_file`] before [`Self::wanted`] is asked.
    pub fn ignore_files(&self) -> Vec<usize> {
        self.pending()
            .filter(|(_, path, _)| self.ignores.has_checkout() && Ignores::holds_rules(path))
            .map(|(index, ..)| index)
            .collect()
    }

    pub fn add_ignore_file(&mut self, index: usize, bytes: &[u8]) {
        if let (Some(Some((path, _))), Some(rules)) = (self.files.get(index), decode(bytes)) {
            self.ignores.add_rules(path, &rules.text);
        }
    }

    /// The files to read. It refuses at once if there are too many, or if those whose names show
    /// them to be text are too large; the rest are judged as they are read.
    pub fn wanted(&mut self) -> Result<Vec<usize>, LoadError> {
        let mut files: Vec<_> = self.pending().collect();
        files.sort_by(|a, b| path_order(a.1, b.1));
        let mut skipped_part = self.ignores.path_judge();
        let (mut wanted, mut unwanted) = (Vec::new(), Vec::new());
        let (mut total, mut surely_text) = (0_u64, 0_u64);
        for (position, &(index, path, size)) in files.iter().enumerate() {
            if let Some(outer) = skipped_part(path).filter(|_| !is_ref_file(path)) {
                unwanted.push((index, outer.reason));
            } else if files.get(position + 1).is_some_and(|next| next.1 == path) {
                unwanted.push((index, SkipReason::Duplicate));
            } else {
                wanted.push(index);
                total = total.saturating_add(size);
                if is_named_as_text(path) {
                    surely_text = surely_text.saturating_add(size);
                }
            }
        }
        drop(skipped_part);
        if wanted.len() > MAX_TREE_FILES {
            return Err(LoadError::TooManyFiles);
        }
        if surely_text > MAX_TREE_BYTES {
            return Err(LoadError::TooMuchText);
        }
        for (index, reason) in unwanted {
            self.skip(index, reason);
        }
        self.progress = Progress { done: 0, total };
        Ok(wanted)
    }

    pub fn add(&mut self, index: usize, bytes: Vec<u8>) -> Result<(), LoadError> {
        match decode_owned(bytes) {
            Some(text) => {
                (self.take(index)).map_or(Ok(()), |path| self.builder.add(path, text.into()))
            }
            None => {
                self.skip(index, SkipReason::Binary);
                Ok(())
            }
        }
    }

    pub fn add_from(&mut self, index: usize, file: &mut dyn Read) -> Result<(), LoadError> {
        let Some(&Some((_, size))) = self.files.get(index) else {
            return Ok(());
        };
        let mut bytes = Vec::new();
        match read_all(file, &mut bytes, size, self.builder.room()) {
            Ok(()) => return self.add(index, bytes),
            Err(IntakeError::Refused(error)) => return Err(error),
            Err(IntakeError::Io(_)) => self.add_unreadable(index),
        }
        Ok(())
    }

    pub fn add_unreadable(&mut self, index: usize) {
        self.skip(index, SkipReason::Unreadable);
    }

    /// In bytes of the wanted files.
    pub fn progress(&self) -> Progress {
        self.progress
    }

    /// A wanted file that was never added is listed as unreadable.
    pub fn finish(mut self) -> Tree {
        for index in 0..self.files.len() {
            self.add_unreadable(index);
        }
        self.builder.finish(&self.ignores)
    }

    fn skip(&mut self, index: usize, reason: SkipReason) {
        if let Some(path) = self.take(index) {
            self.builder.skip(path, reason);
        }
    }

    fn take(&mut self, index: usize) -> Option<String> {
        let (path, size) = self.files.get_mut(index)?.take()?;
        self.progress.done = self.progress.done.saturating_add(size);
        Some(path)
    }
}
