//! Chooses the file of each path that a listing names.
//!
//! Invariant: a file is chosen only if nothing contradicts it: not its path, not the name of the tree's folder
//! together with the rows, and not a shift that fits the listing's other paths better.

use foldhash::HashMap;

use super::fitting::{Fit, Fitter};
use super::groups::RowGroup;
use super::paths::{Listed, Shift, find_candidates};
use crate::compact_sort::CompactSort;
use crate::model::{Listing, NameId};
use crate::tree::effort::Effort;
use crate::tree::{FileId, Progress, Tree};

/// Siblings that began as copies share a few lines, and a few lines of a true file may all have changed.
const TELLING_ROWS: usize = 5;

pub(super) struct NamedFiles {
    /// By the number of the listing's path.
    paths: Vec<Listed>,
    /// In order of path.
    candidates: Vec<Candidate>,
    shifts: Vec<Support>,
    /// How many paths have a candidate.
    findable: usize,
    /// How many candidates have had the rows tried on them.
    tried: usize,
}

struct Candidate {
    path: usize,
    file: FileId,
    shift: usize,
    fit: Fit,
}

/// A shift, and what speaks for it.
struct Support {
    shift: Shift,
    is_confirmed: bool,
    files: usize,
    fit: Fit,
    /// One of its files is matched by a folder too, and not by its name alone.
    is_deep: bool,
    /// One of its paths may also mean another file.
    is_contested: bool,
}

impl NamedFiles {
    pub fn new(tree: &Tree, listing: &Listing) -> Self {
        let names = listing.rows.paths.names().iter();
        let paths: Vec<_> = names
            .map(|path| Listed::new(path.unwrap_or_default()))
            .collect();
        let (mut candidates, mut shifts, mut numbers) =
            (Vec::new(), Vec::new(), HashMap::default());
        find_candidates(tree, &paths, |path, file, shift| {
            let shift = *numbers.entry(shift).or_insert_with_key(|shift: &Shift| {
                shifts.push(Support::new(shift.clone(), tree));
                shifts.len() - 1
            });
            let fit = Fit::default();
            candidates.push(Candidate {
                path,
                file,
                shift,
                fit,
            });
        });
        candidates.compact_sort_by_key(|candidate| candidate.path);
        let mut findable = 0;
        for rivals in candidates.chunk_by(|a, b| a.path == b.path) {
            findable += 1;
            for candidate in rivals {
                let support = &mut shifts[candidate.shift];
                support.files += 1;
                support.is_deep |= tree.path(candidate.file).contains('/');
                support.is_contested |= rivals.len() > 1;
            }
        }
        // Where one confirmed shift explains every path, no other needs a hearing.
        let is_plain =
            |it: &Support| it.is_confirmed && !it.may_be_namesake() && it.files == findable;
        if let Some(plain) = shifts.iter().position(is_plain) {
            candidates.retain(|candidate| candidate.shift == plain);
        }
        let needs_rows = !listing.provenance.is_prose
            && (candidates.len() > findable || !shifts.iter().any(is_plain));
        Self {
            tried: if needs_rows { 0 } else { candidates.len() },
            paths,
            candidates,
            shifts,
            findable,
        }
    }

    /// Tries the rows on the files, and says whether that is finished.
    pub fn step(
        &mut self,
        tree: &mut Tree,
        fitter: &Fitter,
        groups: &[RowGroup],
        effort: &mut Effort,
    ) -> bool {
        while let Some(candidate) = self.candidates.get_mut(self.tried) {
            if !effort.remains() {
                return false;
            }
            if !tree.request(candidate.file) {
                tree.expect(self.candidates[self.tried..].iter().map(|it| it.file));
                return false;
            }
            candidate.fit =
                fitter.best_fit(&groups[candidate.path].rows, tree, candidate.file, effort);
            self.shifts[candidate.shift].fit += candidate.fit;
            self.tried += 1;
        }
        true
    }

    pub fn progress(&self) -> Progress {
        Progress {
            done: self.tried as u64,
            total: self.candidates.len() as u64,
        }
    }

    /// Gives the groups their files. Returns a folder of the listing that was not taken for the tree's, if any.
    pub fn choose(&self, tree: &Tree, groups: &mut [RowGroup]) -> Option<String> {
        let mut sorted: Vec<_> = self
            .paths
            .iter()
            .skip(NameId::EMPTY.index() + 1)
            .map(Listed::without_revision)
            .collect();
        sorted.compact_sort();
        let has_root_name = tree.catalog().root_name().is_some();
        let is_believed: Vec<_> = (self.shifts.iter())
            .map(|it| it.is_believed(&sorted, has_root_name))
            .collect();
        let believed = || {
            self.shifts
                .iter()
                .zip(&is_believed)
                .filter_map(|(it, &is)| is.then_some(it))
        };
        let best = believed().max_by_key(|it| it.rank());
        let is_rivalled = |best: &Support| {
            believed().any(|it| it.rank() == best.rank() && !it.shift.agrees_with(&best.shift))
        };
        let best = best.filter(|best| !is_rivalled(best));
        // Not so a listing of bare names, or one pasted together from several folders.
        let is_of_one_folder =
            best.is_some_and(|it| it.files * 2 > self.findable || it.shift.drops_folders());

        let mut refused: Option<&Support> = None;
        for rivals in self.candidates.chunk_by(|a, b| a.path == b.path) {
            let support = |candidate: &Candidate| &self.shifts[candidate.shift];
            let agrees = |it: &&Candidate| {
                let has_evidence = |best: &Support| {
                    support(it).shift == best.shift
                        || support(it).is_confirmed
                        || support(it).fit.rows > 0
                };
                is_believed[it.shift]
                    && best.is_some_and(|best| {
                        best.shift.agrees_with(&support(it).shift) && has_evidence(best)
                    })
            };
            let stands_alone = |it: &&Candidate| {
                !support(it).shift.drops_folders()
                    && (!is_of_one_folder || (it.fit.is_exact() && it.fit.rows > 1))
            };
            let agreeing: Vec<_> = rivals.iter().filter(agrees).collect();
            let alone: Vec<_> = rivals.iter().filter(stands_alone).collect();
            let file = match (&agreeing[..], &alone[..]) {
                ([only], _) if is_of_one_folder || alone.len() <= 1 => Some(only.file),
                ([], [only]) => Some(only.file),
                ([_, _, ..], _) => best_fitting(&agreeing),
                ([first], _) => {
                    best_fitting(&alone).or(Some(first.file).filter(|_| first.fit.is_fair()))
                }
                ([], _) => best_fitting(&alone),
            };
            groups[rivals[0].path].file = file;
            let dropping = rivals
                .iter()
                .map(support)
                .filter(|it| file.is_none() && it.shift.drops_folders());
            refused = dropping
                .chain(refused)
                .max_by_key(|it| (it.files, it.is_deep));
        }
        match &refused?.shift {
            Shift::Listed(folder) => Some(folder.text.clone()),
            Shift::InTree(_) => None,
        }
    }
}

/// The file that holds at least half of the rows, if no other fits as well.
fn best_fitting(candidates: &[&Candidate]) -> Option<FileId> {
    let best = candidates.iter().max_by_key(|it| it.fit.score())?;
    let is_tied = candidates
        .iter()
        .any(|it| it.file != best.file && it.fit.score() == best.fit.score());
    (best.fit.is_fair() && !is_tied).then_some(best.file)
}

impl Support {
    fn new(shift: Shift, tree: &Tree) -> Self {
        Self {
            is_confirmed: shift.is_confirmed(tree.catalog().root_name()),
            shift,
            files: 0,
            fit: Fit::default(),
            is_deep: false,
            is_contested: false,
        }
    }

    /// Whether all that is known to match is one folder's name, as of `arch/arm/mm/` and `arch/arm64/mm/`.
    fn may_be_namesake(&self) -> bool {
        !self.is_deep
            && matches!(&self.shift, Shift::Listed(it) if !it.is_rooted && it.text.matches('/').count() > 1)
    }

    fn rank(&self) -> (usize, bool, usize) {
        (
            self.fit.score() * (1 + usize::from(self.is_confirmed)),
            self.is_confirmed,
            self.files,
        )
    }

    /// `paths` are all that are listed, sorted.
    fn is_believed(&self, paths: &[Listed], has_root_name: bool) -> bool {
        let (fit, is_prose) = (self.fit, self.fit.rows == 0);
        let folder = match &self.shift {
            _ if self.is_confirmed => {
                return !self.may_be_namesake() || fit.rows < TELLING_ROWS || fit.is_fair();
            }
            Shift::InTree(_) => return is_prose || !self.is_contested || fit.is_fair(),
            Shift::Listed(_) if !has_root_name => return is_prose || self.is_deep || fit.is_fair(),
            Shift::Listed(folder) => folder,
        };
        // The listing's folder has another name than the tree's. It may be a copy of it, or a sibling with like files.
        let later = &paths[paths.partition_point(|path| path < folder)..];
        let listed = later.partition_point(|path| {
            path.is_rooted == folder.is_rooted && path.text.starts_with(&folder.text)
        });
        let has_most_files = self.files * 4 >= listed * 3;
        match (is_prose, self.is_deep) {
            (true, true) => has_most_files,
            (true, false) => self.files >= listed.max(2),
            (false, true) => fit.is_fair() && (has_most_files || fit.is_exact()),
            (false, false) => {
                let is_convincing =
                    fit.found * 10 >= fit.rows * 9 && fit.texts_found >= TELLING_ROWS;
                (has_most_files && (fit.in_place * 4 >= fit.rows * 3 || is_convincing))
                    || (fit.is_exact() && is_convincing)
            }
        }
    }
}
