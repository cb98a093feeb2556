//! Finds the files that a listed path may mean: those whose path ends it, or that it ends.
//!
//! A listing is made in one folder and a tree is opened at another, so either may have folders before its paths that
//! the other lacks. That difference is a [`Shift`].

use std::borrow::Cow;

use foldhash::HashMap;

use crate::tree::{FileId, Tree};

/// Folders end in `/`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Shift {
    /// The listing's path is these folders, if any, and then the tree's.
    Listed(Listed),
    /// The tree's path is these folders and then the listing's.
    InTree(String),
}

/// A listed path or its start, with `/` between its parts and no `.` or `..`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Listed {
    /// It starts at a disk's root or at `..`, and so does not show where the listing was made.
    pub is_rooted: bool,
    pub text: String,
}

impl Listed {
    pub fn new(path: &str) -> Self {
        let mut is_rooted =
            path.starts_with(['/', '\\', '~']) || path.contains(":\\") || path.contains(":/");
        let mut parts = Vec::new();
        for part in path.split(['/', '\\']) {
            match part {
                "" | "." => {}
                ".." => is_rooted |= parts.pop().is_none(),
                _ => parts.push(part),
            }
        }
        Self {
            is_rooted,
            text: parts.join("/"),
        }
    }

    /// What comes before byte `end`, less a drive or a revision, as in `v6.1:net/`.
    fn before(&self, end: usize) -> Self {
        let text = self.text[..end].rsplit(':').next().unwrap_or_default();
        Self {
            is_rooted: self.is_rooted,
            text: text.to_owned(),
        }
    }

    pub fn without_revision(&self) -> Self {
        self.before(self.text.len())
    }
}

impl Shift {
    /// Whether the paths are the same, or the listing's name the tree's own folder.
    pub fn is_confirmed(&self, root_name: Option<&str>) -> bool {
        let Self::Listed(Listed { text, .. }) = self else {
            return false;
        };
        let last = text.split_terminator('/').next_back();
        last.is_none_or(|last| {
            root_name.is_some_and(|root| without_version(root) == without_version(last))
        })
    }

    /// Whether the listing's paths have folders that the tree does not show.
    pub fn drops_folders(&self) -> bool {
        matches!(self, Self::Listed(folder) if !folder.text.is_empty())
    }

    /// Whether one listing can have both, by spelling the same folder in two ways.
    pub fn agrees_with(&self, other: &Self) -> bool {
        let spells = |long: &Self, short: &Self| match (long, short) {
            (Self::Listed(long), Self::Listed(short)) => {
                long.is_rooted && format!("/{}", long.text).ends_with(&format!("/{}", short.text))
            }
            (Self::Listed(long), Self::InTree(_)) => long.is_rooted,
            (Self::InTree(_), _) => false,
        };
        self == other || spells(self, other) || spells(other, self)
    }
}

/// `linux` of `linux-6.1`, `linux_v2` and `linux-main`.
fn without_version(name: &str) -> &str {
    let is_version = |&at: &usize| {
        let rest = &name[at + 1..];
        matches!(rest, "main" | "master" | "orig" | "old" | "new")
            || rest
                .trim_start_matches('v')
                .starts_with(|first: char| first.is_ascii_digit())
    };
    let version = name
        .match_indices(['-', '_', '.'])
        .map(|(at, _)| at)
        .find(is_version);
    &name[..version.unwrap_or(name.len())]
}

/// Where each of a path's endings starts, from the longest.
fn endings(path: &str) -> impl Iterator<Item = usize> {
    std::iter::once(0).chain(memchr::memchr2_iter(b'/', b':', path.as_bytes()).map(|at| at + 1))
}

/// A tree writes a byte that is not UTF-8 as `%E9`, and a listing as U+FFFD.
fn as_listed(path: &str) -> Option<String> {
    let decoded = path
        .contains('%')
        .then(|| percent_encoding::percent_decode_str(path).decode_utf8_lossy());
    (decoded.filter(|path| path.contains(char::REPLACEMENT_CHARACTER))).map(Cow::into_owned)
}

/// Gives `found` the number of a path, a file that it may mean, and the shift between them.
pub(super) fn find_candidates(
    tree: &Tree,
    paths: &[Listed],
    mut found: impl FnMut(usize, FileId, Shift),
) {
    let mut numbers: HashMap<String, Vec<usize>> = HashMap::default();
    for (number, path) in paths.iter().enumerate() {
        numbers
            .entry(path.without_revision().text)
            .or_default()
            .push(number);
    }
    let mut oddly_named: HashMap<String, Vec<FileId>> = HashMap::default();
    for file in tree.file_ids() {
        let odd_path = as_listed(tree.path(file));
        let path = odd_path.as_deref().unwrap_or(tree.path(file));
        for start in endings(path).skip(1) {
            for &number in numbers.get(&path[start..]).into_iter().flatten() {
                found(number, file, Shift::InTree(path[..start].to_owned()));
            }
        }
        if let Some(path) = odd_path {
            oddly_named.entry(path).or_default().push(file);
        }
    }
    for (number, path) in paths.iter().enumerate() {
        for start in endings(&path.text) {
            let ending = &path.text[start..];
            let exact = tree.file(ending).filter(|&file| tree.path(file) == ending);
            for &file in exact
                .iter()
                .chain(oddly_named.get(ending).into_iter().flatten())
            {
                found(number, file, Shift::Listed(path.before(start)));
            }
        }
    }
}
