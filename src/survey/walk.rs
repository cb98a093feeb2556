//! Goes through a listing's files one by one.

use std::sync::Arc;

use foldhash::HashMap;

use super::file::FileSurvey;
use crate::hashing::{chain, hash_all, path_components};
use crate::model::{Listing, Passage, RowId, Spot, Surroundings, TreeFiles};
use crate::tree::{FileId, Landmarks, Location, Progress, Tree};

/// About a few milliseconds of work.
const BYTES_IN_A_STEP: usize = 400_000;

/// A row's line, and the byte of that at which it starts.
type LineAndStart = (u32, u32);

pub struct Survey {
    /// The rows that are left, sorted so that the next comes last.
    rows: Vec<(FileId, LineAndStart, RowId)>,
    surroundings: Surroundings,
    has_begun: bool,
}

impl Survey {
    /// For the complete result of a search in this tree.
    pub fn of_search(tree: &Tree, listing: &Listing) -> Self {
        let paths = &listing.rows.paths;
        let files: Vec<_> = paths.names().iter().map(|path| tree.file(path?)).collect();
        Self::new(listing, |row| {
            files[paths.ids()[row.index()].index()]
                .zip(listing.rows.line(row).map(|line| (line, 0)))
        })
    }

    /// For a listing that is attached at these locations, one for each row.
    pub fn of_attached(listing: &Listing, locations: &[Option<Location>]) -> Self {
        Self::new(listing, |row| {
            let found = locations[row.index()].filter(|it| it.drift.is_found())?;
            Some((found.file, (found.line, found.start)))
        })
    }

    /// Gives a spot to each of some new rows, which are these lines of one file whose text is at hand.
    pub fn extend(
        surroundings: &mut Surroundings,
        tree: &mut Tree,
        file: FileId,
        listing: &Listing,
        rows: &[RowId],
    ) {
        let landmarks = tree.landmarks(file);
        let mut survey = FileSurvey::new(tree.text(file), &landmarks);
        let Surroundings {
            passages, spots, ..
        } = surroundings;
        spots.resize(listing.rows.len(), None);
        let path_of = |row: RowId| listing.rows.paths.ids()[row.index()];
        let place = |passage: &Passage| (passage.first_line, passage.hash);
        let of_file = listing
            .rows
            .ids()
            .filter(|&row| rows.first().is_some_and(|&it| path_of(it) == path_of(row)));
        let of_file = of_file.filter_map(|row| Some(spots[row.index()]?.passage));
        let mut known: HashMap<_, _> = of_file
            .map(|index| (place(&passages[index as usize]), index))
            .collect();
        let mut met = Vec::new();
        for &row in rows {
            let spot = listing
                .rows
                .line(row)
                .and_then(|line| survey.spot(listing, row, (line, 0), &mut met));
            // Rows of one function must share its passage, as they do when they are surveyed together.
            spots[row.index()] = spot.map(|spot| {
                let own = &met[spot.passage as usize];
                let passage = *known.entry(place(own)).or_insert_with(|| {
                    passages.push(own.clone());
                    passages.len() as u32 - 1
                });
                Spot { passage, ..spot }
            });
        }
    }

    fn new(listing: &Listing, locate: impl Fn(RowId) -> Option<(FileId, LineAndStart)>) -> Self {
        let to_mark = listing
            .rows
            .ids()
            .filter(|&row| listing.is_under_review(row));
        let located = |row| locate(row).map(|(file, line)| (file, line, row));
        let mut rows: Vec<_> = to_mark.filter_map(located).collect();
        rows.sort_unstable_by(|a, b| b.cmp(a));
        Self {
            rows,
            has_begun: false,
            surroundings: Surroundings {
                spots: vec![None; listing.rows.len()],
                ..Surroundings::default()
            },
        }
    }

    /// Works for a few milliseconds, and says whether it is done. Pass the same tree and listing
    /// each time. It waits where a text is not at hand.
    pub fn step(&mut self, tree: &mut Tree, listing: &Listing) -> bool {
        if !std::mem::replace(&mut self.has_begun, true) {
            tree.expect(self.rows.iter().rev().map(|&(file, ..)| file));
        }
        let mut bytes = 0;
        while let Some(&(file, ..)) = self.rows.last().filter(|_| bytes < BYTES_IN_A_STEP) {
            if !tree.request(file) {
                return false;
            }
            let landmarks = tree.landmarks(file);
            self.survey_file(tree, file, &landmarks, listing);
            bytes += tree.bytes_of(file);
        }
        self.rows.is_empty()
    }

    /// `file` is that of the next rows.
    fn survey_file(&mut self, tree: &Tree, file: FileId, landmarks: &Landmarks, listing: &Listing) {
        let mut survey = FileSurvey::new(tree.text(file), landmarks);
        let Surroundings {
            passages, spots, ..
        } = &mut self.surroundings;
        while let Some((_, line, row)) = self.rows.pop_if(|(of, ..)| *of == file) {
            spots[row.index()] = survey.spot(listing, row, line, passages);
        }
    }

    /// Does all the work, with the files' analysis on every core.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn run(&mut self, tree: &Tree, listing: &Listing) {
        /// Enough files to keep the cores busy, and few enough for their landmarks to be small.
        const BATCH: usize = 512;
        let mut files: Vec<_> = self.rows.iter().rev().map(|&(file, ..)| file).collect();
        files.dedup();
        for batch in files.chunks(BATCH) {
            for (&file, landmarks) in batch.iter().zip(tree.landmarks_of(batch)) {
                self.survey_file(tree, file, &landmarks, listing);
            }
        }
    }

    /// In rows.
    pub fn progress(&self) -> Progress {
        let total = self.surroundings.spots.len();
        Progress {
            done: (total - self.rows.len()) as u64,
            total: total as u64,
        }
    }

    /// Does whatever is left. `files` are those of this tree.
    pub fn finish(
        mut self,
        tree: &mut Tree,
        listing: &Listing,
        files: Arc<TreeFiles>,
    ) -> Surroundings {
        while !self.step(tree, listing) {}
        Surroundings {
            files: Some(files),
            ..self.surroundings
        }
    }
}

pub fn files_of(tree: &Tree) -> Arc<TreeFiles> {
    let mut files = TreeFiles::default();
    for file in tree.file_ids() {
        let path = hash_all(&path_components(Some(tree.path(file))));
        files.paths.push(path);
        files.digest = chain(files.digest ^ path, tree.bytes_of(file) as u64);
    }
    files.paths.sort_unstable();
    Arc::new(files)
}
