//! Loads a folder or loose files that the caller reads, in whatever order the reads finish.

use std::io::Read;

use serde::{Deserialize, Serialize};

use super::builder::Builder;
use super::error::{LoadError, MAX_TREE_BYTES, MAX_TREE_FILES};
use super::git_index::MAX_INDEX_BYTES;
use super::ignores::Ignores;
use super::intake::{IntakeError, decode_owned, read_all};
use super::names::{checkout_of, clean_path};
use super::revision::is_ref_file;
use crate::compact_sort::CompactSort;
use crate::syntax::Language;
use crate::tree::catalog::{Caveat, Root, path_order};
use crate::tree::{Progress, SkipReason, Tree};

/// What the page knows of a folder besides its files.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FolderFacts {
    /// `None` for loose files, or several folders.
    pub name: Option<String>,
    pub blind_spot: Option<BlindSpot>,
    /// Present if it is the open tree's folder again, in which only the files of these paths differ. Sorted.
    pub changed: Option<Vec<String>>,
}

/// What a browser leaves out of a folder, with no sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum BlindSpot {
    /// Chromium's file input.
    LinkedFolders,
    /// Chromium's directory handles.
    OddNames,
    /// Safari.
    HiddenFiles,
}

impl BlindSpot {
    fn caveat(self) -> Caveat {
        match self {
            Self::LinkedFolders => Caveat::new(
                "may lack folders",
                "This browser's file input may leave out any folder that a symbolic link leads to. \
                 If the tree has such links, drop the folder here or open an archive of it.",
            ),
            Self::OddNames => Caveat::new(
                "may lack odd names",
                "This browser hides files and folders with odd names, such as aux.c, a:b.c and a~. \
                 An archive of the folder has them.",
            ),
            Self::HiddenFiles => Caveat::new(
                "no hidden files",
                "This browser leaves out hidden files, so they are not searched and no .gitignore applies. \
                 An archive of the folder has them.",
            ),
        }
    }
}

/// Files are named by their position in the list given to [`Self::new`].
pub struct FolderLoader {
    /// A file is taken out once it is added or skipped.
    files: Vec<Option<(String, u64)>>,
    ignores: Ignores,
    builder: Builder,
    progress: Progress,
    has_blind_spot: bool,
}

fn is_named_as_text(path: &str) -> bool {
    let prose = [".txt", ".md", ".rst", ".log", ".csv", ".json", ".xml"];
    Language::of_path(Some(path)) != Language::Text || prose.iter().any(|end| path.ends_with(end))
}

impl FolderLoader {
    /// Above this size, prefer [`Self::add_from`], which gives up on a binary file at its start.
    pub const LARGE_FILE_BYTES: u64 = 4 << 20;

    /// Takes each file's path, relative to the folder, and its size. A path that ends in `/` is a folder that
    /// could not be listed. Of the files in `.git`, any one shows that it is a checkout, and only `info/exclude`,
    /// the index and the refs are read.
    pub fn new(files: impl IntoIterator<Item = (String, u64)>) -> Self {
        let mut builder = Builder::default();
        let mut ignores = Ignores::default();
        let clean = |(path, size): (String, u64)| {
            let is_folder = path.ends_with('/');
            let Some(path) = clean_path(&path) else {
                builder.skip(path, SkipReason::UnsafePath);
                return None;
            };
            ignores.see(&path);
            if is_folder {
                builder.skip(path + "/", SkipReason::Unreadable);
                return None;
            }
            Some((path, size))
        };
        Self {
            files: files.into_iter().map(clean).collect(),
            ignores,
            builder,
            progress: Progress::default(),
            has_blind_spot: false,
        }
    }

    pub fn learn(
        &mut self,
        FolderFacts {
            name, blind_spot, ..
        }: FolderFacts,
    ) {
        self.has_blind_spot = blind_spot.is_some();
        self.builder.root = name.map_or(Root::Unknown, Root::Folder);
        self.builder
            .caveats
            .extend(blind_spot.map(BlindSpot::caveat));
    }

    /// Whether a folder's files are all of no use, so that it need not be listed. Its path ends in `/`.
    pub fn passes_over(folder: &str) -> bool {
        let within = checkout_of(folder).map(|checkout| &folder[checkout.len()..]);
        within.is_some_and(|it| {
            it == ".git/objects/" || (it.starts_with(".git/modules/") && it.ends_with("/objects/"))
        })
    }

    fn pending(&self) -> impl Iterator<Item = (usize, &str, u64)> {
        (self.files.iter().enumerate())
            .filter_map(|(index, file)| file.as_ref().map(|(path, size)| (index, &path[..], *size)))
    }

    /// The files to pass to [`Self::add_ignore_file`] before [`Self::wanted`] is asked.
    pub fn ignore_files(&self) -> Vec<usize> {
        self.pending()
            .filter(|&(_, path, size)| {
                self.ignores.has_checkout() && Ignores::wants(path) && size <= MAX_INDEX_BYTES
            })
            .map(|(index, ..)| index)
            .collect()
    }

    pub fn add_ignore_file(&mut self, index: usize, bytes: &[u8]) {
        if let Some(Some((path, _))) = self.files.get(index) {
            self.ignores.add(path, bytes);
        }
    }

    /// The files to read. It refuses at once if there are too many, or if those whose names show
    /// them to be text are too large; the rest are judged as they are read.
    pub fn wanted(&mut self) -> Result<Vec<usize>, LoadError> {
        let mut files: Vec<_> = self.pending().collect();
        files.compact_sort_by(|a, b| path_order(a.1, b.1));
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
        if self.has_blind_spot {
            self.builder.expect(self.ignores.expected_files());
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
