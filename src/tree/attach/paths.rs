//! Matches a listing's paths to a tree's by their last components, since either may have a
//! prefix that the other lacks.

use std::cmp::Ordering;
use std::ops::Range;

use foldhash::HashSet;

use crate::tree::{FileId, Tree};

pub(super) enum Resolved {
    File(FileId),
    /// The rows must decide among these entries of [`ByEnding::files`].
    Among(Range<usize>),
}

/// The files that share a name with a listed one, sorted by components from the last.
pub(super) struct ByEnding {
    pub files: Vec<FileId>,
}

/// From the last to the first. A colon ends a drive letter or a revision.
fn components(path: &str) -> impl Iterator<Item = &str> {
    path.rsplit(['/', '\\', ':'])
        .filter(|part| !matches!(*part, "" | "."))
        .take_while(|&part| part != "..")
}

impl ByEnding {
    pub fn new(tree: &Tree, listed: &[&str]) -> Self {
        let name = |path| components(path).next();
        let names: HashSet<_> = listed.iter().copied().map(name).collect();
        let mut files: Vec<_> = (tree.file_ids())
            .filter(|&file| names.contains(&name(tree.path(file))))
            .collect();
        files.sort_by(|&a, &b| components(tree.path(a)).cmp(components(tree.path(b))));
        Self { files }
    }

    pub fn resolve(&self, tree: &Tree, listed: &str) -> Option<Resolved> {
        let listed: Vec<_> = components(listed).collect();
        let mut range = 0..self.files.len();
        let mut depth = 0;
        // The deepest file whose whole path ends the listed one.
        let mut contained = None;
        for &part in &listed {
            let order = |file: &FileId| components(tree.path(*file)).nth(depth).cmp(&Some(part));
            let files = &self.files[range.clone()];
            let start = files.partition_point(|file| order(file) == Ordering::Less);
            let end = files.partition_point(|file| order(file) != Ordering::Greater);
            if start == end {
                break;
            }
            range = range.start + start..range.start + end;
            depth += 1;
            if components(tree.path(files[start])).count() == depth {
                contained = Some((range.start, depth));
            }
        }
        let is_whole = depth == listed.len();
        Some(match contained {
            _ if depth == 0 => return None,
            Some((at, length)) if length == depth && range.len() == 1 && depth > 1 => {
                Resolved::File(self.files[at])
            }
            Some((at, length)) if length == listed.len() => Resolved::File(self.files[at]),
            _ if is_whole && range.len() == 1 => Resolved::File(self.files[range.start]),
            Some((at, _)) => Resolved::Among(at..range.end),
            None => Resolved::Among(range),
        })
    }
}
