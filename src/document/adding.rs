//! Adds lines of a tree to a listing, so that they can be marked though they are no hits.

use std::ops::Range;

use foldhash::HashMap;

use super::Document;
use crate::hashing::path_components;
use crate::model::{Listing, Row, RowId, Surroundings};
use crate::review::Additions;
use crate::survey::Survey;
use crate::tree::{Drift, FileId, Location, Tree, listed_lines};

/// The rows of one file that a review has a line for, each with its line in the tree. A listing that is attached to the
/// tree has `locations`, and any other is a search of it.
pub fn rows_in_file(
    listing: &Listing,
    locations: Option<&[Option<Location>]>,
    tree: &Tree,
    file: FileId,
) -> Vec<(RowId, u32)> {
    let rows = &listing.rows;
    let mut found: Vec<_> = match locations {
        Some(locations) => {
            let is_there = |at: &Location| at.file == file && at.drift.is_found();
            rows.ids()
                .zip(locations)
                .filter_map(|(row, at)| Some((row, at.filter(is_there)?.line)))
                .collect()
        }
        None => {
            let path = rows
                .paths
                .names()
                .iter()
                .position(|path| path == Some(tree.path(file)));
            let own = rows
                .ids()
                .zip(rows.paths.ids())
                .filter(|(_, id)| Some(id.index()) == path);
            own.filter_map(|(row, _)| Some((row, rows.line(row)?)))
                .collect()
        }
    };
    found.retain(|&(row, _)| listing.is_under_review(row));
    found
}

/// A surveyed document, and the tree that its rows are in.
pub struct Adder<'a> {
    pub document: &'a mut Document,
    pub tree: &'a mut Tree,
    /// See [`rows_in_file`].
    pub locations: Option<&'a mut Vec<Option<Location>>>,
}

impl Adder<'_> {
    /// Gives the new row, unless the file has no such line. The file's text must be at hand.
    pub fn add(&mut self, file: FileId, line: u32) -> Option<RowId> {
        let row = self.append(file, line);
        self.document.review.widen(&self.document.listing, &[]);
        row
    }

    /// Adds the lines that were added to a related version, wherever they are now. Says whether it could: if not, the
    /// tree awaits a text.
    pub fn readmit(&mut self, additions: &Additions) -> bool {
        let files = files_like(self.tree, &additions.paths());
        self.tree.expect(files.iter().copied());
        if !files.iter().all(|&file| self.tree.request(file)) {
            return false;
        }
        let all = every_line(self.tree, &files);
        for row in additions
            .find_in(&all)
            .into_iter()
            .map(|row| all.rows.get(row))
        {
            let Some((file, line)) = row.path.and_then(|path| self.tree.file(path)).zip(row.line)
            else {
                continue;
            };
            let locations = self.locations.as_deref().map(Vec::as_slice);
            if rows_in_file(&self.document.listing, locations, self.tree, file)
                .iter()
                .all(|it| it.1 != line)
            {
                self.append(file, line);
            }
        }
        self.document
            .review
            .widen(&self.document.listing, &[additions.version()]);
        true
    }

    fn append(&mut self, file: FileId, line: u32) -> Option<RowId> {
        let listing = &mut self.document.listing;
        // An attached listing spells paths in its own way.
        let is_there = |at: &Option<Location>| at.is_some_and(|at| at.file == file);
        let spelled = (self.locations.as_ref())
            .and_then(|all| listing.rows.paths.get(all.iter().position(is_there)?));
        let path = spelled.unwrap_or(self.tree.path(file)).to_owned();
        let mut surroundings = listing.surroundings.take().unwrap_or_default();
        let rows = append_lines(
            listing,
            &mut surroundings,
            self.tree,
            (file, &path),
            line..line + 1,
        );
        listing.surroundings = Some(surroundings);
        if let Some(locations) = &mut self.locations {
            locations.resize(
                listing.rows.len(),
                Some(Location {
                    file,
                    line,
                    start: 0,
                    drift: Drift::Same,
                }),
            );
        }
        rows.first().copied()
    }
}

fn append_lines(
    listing: &mut Listing,
    surroundings: &mut Surroundings,
    tree: &mut Tree,
    (file, path): (FileId, &str),
    lines: Range<u32>,
) -> Vec<RowId> {
    let mut rows = Vec::new();
    listed_lines(tree, file, lines, &mut |row| {
        rows.push(listing.add_row(Row {
            path: Some(path),
            ..row
        }))
    });
    Survey::extend(surroundings, tree, file, listing, &rows);
    rows
}

/// A surveyed listing of all that these files hold.
fn every_line(tree: &mut Tree, files: &[FileId]) -> Listing {
    let (mut all, mut surroundings) = (Listing::default(), Surroundings::default());
    for &file in files {
        let path = tree.path(file).to_owned();
        append_lines(
            &mut all,
            &mut surroundings,
            tree,
            (file, &path),
            1..u32::MAX,
        );
    }
    Listing {
        surroundings: Some(surroundings),
        ..all
    }
}

/// For each path, given as the hashes of its components, the one file that ends most like it.
fn files_like(tree: &Tree, paths: &[&[u64]]) -> Vec<FileId> {
    let mut namesakes: HashMap<u64, Vec<FileId>> = paths
        .iter()
        .filter_map(|path| Some((*path.last()?, Vec::new())))
        .collect();
    for file in tree.file_ids() {
        let name = path_components(tree.path(file).rsplit('/').next());
        if let Some(files) = name.last().and_then(|name| namesakes.get_mut(name)) {
            files.push(file);
        }
    }
    let best = |path: &&[u64]| {
        let files = namesakes.get(path.last()?)?;
        let fit = |&file: &FileId| {
            let own = path_components(Some(tree.path(file)));
            (
                own.iter()
                    .rev()
                    .zip(path.iter().rev())
                    .take_while(|(a, b)| a == b)
                    .count(),
                own == *path,
            )
        };
        let most = files.iter().map(fit).max()?;
        let mut best = files.iter().filter(|file| fit(file) == most);
        best.next().copied().filter(|_| best.next().is_none())
    };
    let mut files = Vec::from_iter(paths.iter().filter_map(best));
    files.sort_unstable();
    files.dedup();
    files
}
