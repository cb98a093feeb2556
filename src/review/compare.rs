//! Compares two listings.
//!
//! Invariant: every row of the new listing is in the result, in its order, and so is every row of
//! the old one that has no partner, after the row that it used to follow.

use std::collections::VecDeque;

use super::matching::Matching;
use super::sketch::{Sketch, Sketcher, rows_of_line};
use crate::model::{
    Change, Changes, Label, Listing, NameId, OutOfMemory, Provenance, Role, RowId, check_limits,
};

const ROWS_IN_A_STEP: usize = 16_384;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TooLarge {
    #[error(
        "Together these listings pass 1 GiB of text or 20 million rows. Compare a part of each."
    )]
    ForAListing,
    #[error(transparent)]
    ForMemory(#[from] OutOfMemory),
}

/// Both listings must be labelled. The result keeps their labels and marks.
pub fn compare(old: &Listing, new: &Listing) -> Result<Listing, TooLarge> {
    let mut comparer = Comparer::new(old, new);
    loop {
        if let Some(comparison) = comparer.step(old, new)? {
            return Ok(comparison);
        }
    }
}

/// Does what [`compare`] does, a step at a time.
pub struct Comparer {
    fates: Fates,
    /// The rows that are being matched.
    role: Role,
    stage: Stage,
    /// Once it is done: for each row of the comparison, the old row that it is or that it has for a partner.
    pub earlier_rows: Vec<Option<RowId>>,
}

enum Stage {
    Start,
    Sketching([Sketcher; 2]),
    /// With how many pairs of files are linked.
    Linking(Box<[(Sketch, Vec<RowId>); 2]>, Matching, usize),
    Copying(Box<Copier>),
}

impl Comparer {
    pub fn new(old: &Listing, new: &Listing) -> Self {
        let has_context = old.rows.match_count() < old.rows.len();
        Self {
            fates: Fates {
                partners: vec![None; old.rows.len()],
                changes: vec![(Change::New, RowId(0)); new.rows.len()],
                paths: vec![None; old.rows.paths.names().id_count()],
            },
            // Context goes first, so that the matches have the last word on paths.
            role: if has_context {
                Role::Context
            } else {
                Role::Match
            },
            stage: Stage::Start,
            earlier_rows: Vec::new(),
        }
    }

    /// Works for a few milliseconds. Pass the same listings each time.
    pub fn step(&mut self, old: &Listing, new: &Listing) -> Result<Option<Listing>, TooLarge> {
        self.stage = match std::mem::replace(&mut self.stage, Stage::Start) {
            Stage::Start => Stage::Sketching([old, new].map(|it| Sketcher::of_role(it, self.role))),
            Stage::Sketching([mut of_old, mut of_new]) => {
                if of_old.step(old) && of_new.step(new) {
                    let sides = [of_old.finish(old), of_new.finish(new)];
                    let matching = Matching::of_files(&sides[0].0, &sides[1].0);
                    Stage::Linking(Box::new(sides), matching, 0)
                } else {
                    Stage::Sketching([of_old, of_new])
                }
            }
            Stage::Linking(sides, mut matching, mut linked) if linked < matching.pairs.len() => {
                let mut lines = 0;
                while linked < matching.pairs.len() && lines < ROWS_IN_A_STEP {
                    lines += matching.link(&sides[0].0, &sides[1].0, linked);
                    linked += 1;
                }
                Stage::Linking(sides, matching, linked)
            }
            Stage::Linking(sides, matching, _) => {
                self.fates.decide([old, new], *sides, matching);
                match std::mem::replace(&mut self.role, Role::Match) {
                    Role::Context => Stage::Start,
                    Role::Match => Stage::Copying(Box::new(Copier::new(&self.fates, old, new)?)),
                }
            }
            Stage::Copying(mut copier) => {
                if copier.step(&self.fates, old, new) {
                    copier.result.changes = Some(copier.changes);
                    self.earlier_rows = copier.earlier_rows;
                    return Ok(Some(copier.result));
                }
                Stage::Copying(copier)
            }
        };
        Ok(None)
    }

    pub fn percent(&self, old: &Listing, new: &Listing) -> usize {
        let third = |done: usize, total: usize| (done as u64 * 33 / total.max(1) as u64) as usize;
        match &self.stage {
            _ if self.role == Role::Context => 0,
            Stage::Start => 0,
            Stage::Sketching([a, b]) => third(
                a.rows_done() + b.rows_done(),
                old.rows.len() + new.rows.len(),
            ),
            Stage::Linking(_, matching, linked) => 33 + third(*linked, matching.pairs.len()),
            Stage::Copying(copier) => 66 + third(copier.place, new.rows.len()),
        }
    }
}

/// Copies the rows of both listings into the result.
struct Copier {
    result: Listing,
    changes: Changes,
    earlier_rows: Vec<Option<RowId>>,
    gone: VecDeque<(usize, RowId)>,
    /// The index of the next new row.
    place: usize,
}

impl Copier {
    fn new(fates: &Fates, old: &Listing, new: &Listing) -> Result<Self, TooLarge> {
        let mut gone = fates.place_gone_rows(old, new);
        // Context that the later search did not ask for has not gone anywhere.
        if new.rows.match_count() == new.rows.len() {
            gone.retain(|&(_, row)| old.rows.role(row) == Role::Match);
        }
        let of_gone = |size: &dyn Fn(RowId) -> usize| -> usize {
            gone.iter().map(|&(_, row)| size(row)).sum()
        };
        let row_count = new.rows.len() + gone.len();
        let byte_count = new.rows.all_text().len() + of_gone(&|row| old.rows.span(row).len() + 1);
        let entry_count = new.hits.entry_count() + of_gone(&|row| old.hits.entries(row).len());
        check_limits(row_count as u64, byte_count as u64).map_err(|_| TooLarge::ForAListing)?;
        let mut result = Listing {
            subject: new.subject.clone(),
            provenance: provenance(old, new),
            tree: new.tree.clone(),
            ..Listing::default()
        };
        result.rows.try_reserve(row_count, byte_count)?;
        result.hits.try_reserve(row_count, entry_count)?;
        Ok(Self {
            result,
            changes: Changes::default(),
            earlier_rows: Vec::with_capacity(row_count),
            gone: gone.into(),
            place: 0,
        })
    }

    /// Says whether it is done.
    fn step(&mut self, fates: &Fates, old: &Listing, new: &Listing) -> bool {
        for _ in 0..ROWS_IN_A_STEP {
            if let Some(&(_, row)) = self.gone.front().filter(|it| it.0 == self.place) {
                let file = fates.paths[old.rows.paths.ids()[row.index()].index()];
                let path = file.and_then(|file| new.rows.paths.names().get(file));
                copy_to_path(&mut self.result, old, row, path);
                self.changes.kinds.push(Change::Gone);
                self.earlier_rows.push(Some(row));
                self.gone.pop_front();
                continue;
            }
            let Some(&(change, earlier)) = fates.changes.get(self.place) else {
                return true;
            };
            let row = RowId(self.place as u32);
            if new.is_listed(row, new.rows.role(row)) {
                let unseen = if change == Change::Changed {
                    lost_labels((old, earlier), (new, row))
                } else {
                    Vec::new()
                };
                let copy = self.result.copy_row_with(new, row, &unseen);
                self.changes.kinds.push(change);
                self.earlier_rows
                    .push((change != Change::New).then_some(earlier));
                if change == Change::Same
                    && function_of(old, earlier)
                        .zip(function_of(new, row))
                        .is_some_and(|(was, now)| was != now)
                {
                    self.changes.in_changed_functions.insert(copy);
                }
                if change == Change::Changed {
                    self.changes
                        .before
                        .insert(copy, old.rows.text(earlier).to_owned());
                }
            }
            self.place += 1;
        }
        false
    }
}

/// The labels that a changed row had and has no more, so that a filter matches either side.
fn lost_labels<'a>(
    (old, earlier): (&'a Listing, RowId),
    (new, row): (&Listing, RowId),
) -> Vec<Label<'a>> {
    /// Keeps the search short on a line with thousands of hits, where a label may then be there twice.
    const TRIED: usize = 16;
    let labels = old.hits.of(earlier).map(|hit| hit.label);
    labels
        .filter(|label| !new.hits.of(row).take(TRIED).any(|hit| hit.label == *label))
        .collect()
}

/// The hash of the function around a row, if the listing has source.
fn function_of(listing: &Listing, row: RowId) -> Option<u64> {
    let surroundings = listing.surroundings.as_ref()?;
    let passage = &surroundings.passages[surroundings.spots[row.index()]?.passage as usize];
    (passage.name != 0).then_some(passage.hash)
}

/// For each row of a comparison, the row of the later listing that it is, unless it is gone.
pub fn rows_of_later(comparison: &Listing, later: &Listing) -> Vec<Option<RowId>> {
    let exists = |listing: &Listing, row| listing.is_listed(row, listing.rows.role(row));
    let mut later_rows = later.rows.ids().filter(|&row| exists(later, row));
    let origin = |row| exists(comparison, row).then(|| later_rows.next()).flatten();
    comparison.rows.ids().map(origin).collect()
}

/// A gone row takes its file's new path, so that it is grouped with the rest of that file.
fn copy_to_path(result: &mut Listing, old: &Listing, row: RowId, path: Option<&str>) {
    let copy = result.copy_row(old, row);
    let old_path = old.rows.paths.get(row.index());
    result.rows.paths.set(copy.index(), path.or(old_path));
}

fn provenance(old: &Listing, new: &Listing) -> Provenance {
    let mut notices = Vec::new();
    for (side, listing) in [("old", old), ("new", new)] {
        let Provenance {
            notices: own,
            skipped,
            ..
        } = &listing.provenance;
        notices.extend(
            own.iter()
                .map(|notice| format!("In the {side} listing: {notice}")),
        );
        if !skipped.is_empty() {
            let count = skipped.len();
            notices.push(format!(
                "Lines not understood in the {side} listing, and not compared: {count}."
            ));
        }
    }
    Provenance {
        format: "comparison".to_owned(),
        notices,
        is_prose: new.provenance.is_prose,
        language: new.provenance.language.clone(),
        lacks_indentation: old.provenance.lacks_indentation || new.provenance.lacks_indentation,
        ..Provenance::default()
    }
}

struct Fates {
    /// For each old row, the last new row of its line.
    partners: Vec<Option<RowId>>,
    /// For each new row, its change and the old row, if it has one.
    changes: Vec<(Change, RowId)>,
    /// For each old path, the new one.
    paths: Vec<Option<NameId>>,
}

impl Fates {
    fn decide(
        &mut self,
        [old, new]: [&Listing; 2],
        sides: [(Sketch, Vec<RowId>); 2],
        matching: Matching,
    ) {
        let [(old_sketch, old_rows), (new_sketch, new_rows)] = sides;
        for (path, file) in self.paths.iter_mut().zip(matching.files) {
            *path = file.map(NameId).or(*path);
        }
        let old_lines = old_rows.iter().zip(&old_sketch.lines);
        for ((&earlier, line), link) in old_lines.zip(matching.links) {
            let Some(link) = link else { continue };
            let change = if line.has_text_of(&new_sketch.lines[link.to as usize]) {
                Change::Same
            } else {
                Change::Changed
            };
            let mut last = None;
            for row in rows_of_line(new, new_rows[link.to as usize]) {
                self.changes[row.index()] = (change, earlier);
                last = Some(row);
            }
            rows_of_line(old, earlier).for_each(|row| self.partners[row.index()] = last);
        }
    }

    /// Each old row without a partner, with the index of the new row that it goes before.
    fn place_gone_rows(&self, old: &Listing, new: &Listing) -> Vec<(usize, RowId)> {
        let mut extents = vec![(usize::MAX, 0); new.rows.paths.names().id_count()];
        for (at, path) in new.rows.paths.ids().iter().enumerate() {
            let (start, end) = &mut extents[path.index()];
            (*start, *end) = (at.min(*start), at + 1);
        }
        let mut gone = Vec::new();
        let (mut place, mut end_of_file, mut last_path) = (0, 0, None);
        for (row, &path) in old.rows.ids().zip(old.rows.paths.ids()) {
            if last_path.replace(path) != Some(path) {
                let extent = self.paths[path.index()].map(|file| extents[file.index()]);
                (place, end_of_file) =
                    extent.unwrap_or((end_of_file.max(place), end_of_file.max(place)));
            }
            match self.partners[row.index()] {
                Some(partner) => place = partner.index() + 1,
                None if old.is_listed(row, old.rows.role(row)) => gone.push((place, row)),
                None => {}
            }
        }
        gone.sort_unstable();
        gone
    }
}
