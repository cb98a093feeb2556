//! Compares two listings.
//!
//! Invariant: every row of the new listing is in the result, in its order, and so is every row of
//! the old one that has no partner, after the row that it used to follow.

use super::matching::Matching;
use super::sketch::{Sketch, rows_of_line};
use crate::model::{Change, Changes, Listing, NameId, Provenance, Role, RowId, check_limits};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("Together these listings pass 1 GiB of text or 20 million rows. Compare a part of each.")]
pub struct TooLarge;

/// Both listings must be labelled. The result keeps their labels and marks.
pub fn compare(old: &Listing, new: &Listing) -> Result<Listing, TooLarge> {
    let mut fates = Fates {
        partners: vec![None; old.rows.len()],
        changes: vec![(Change::New, RowId(0)); new.rows.len()],
        paths: vec![None; old.rows.paths.names().id_count()],
    };
    // Context goes first, so that the matches have the last word on paths.
    for role in [Role::Context, Role::Match] {
        fates.decide(old, new, role);
    }
    let mut gone = fates.place_gone_rows(old, new);
    // Context that the later search did not ask for has not gone anywhere.
    if new.rows.match_count() == new.rows.len() {
        gone.retain(|&(_, row)| old.rows.role(row) == Role::Match);
    }
    let row_count = new.rows.len() + gone.len();
    let gone_bytes: usize = gone
        .iter()
        .map(|&(_, row)| old.rows.span(row).len() + 1)
        .sum();
    let byte_count = new.rows.all_text().len() + gone_bytes;
    if check_limits(row_count as u64, byte_count as u64).is_err() {
        return Err(TooLarge);
    }

    let mut result = Listing {
        subject: new.subject.clone(),
        provenance: provenance(old, new),
        tree: new.tree.clone(),
        ..Listing::default()
    };
    result.rows.reserve(row_count, byte_count);
    result
        .hits
        .reserve(row_count, new.hits.entry_count() + gone.len());
    let mut changes = Changes::default();
    let mut gone = gone.into_iter().peekable();
    for place in 0..=new.rows.len() {
        while let Some((_, row)) = gone.next_if(|&(before, _)| before == place) {
            let file = fates.paths[old.rows.paths.ids()[row.index()].index()];
            let path = file.and_then(|file| new.rows.paths.names().get(file));
            copy_to_path(&mut result, old, row, path);
            changes.kinds.push(Change::Gone);
        }
        if let Some(&(change, earlier)) = fates.changes.get(place) {
            let row = RowId(place as u32);
            if new.is_listed(row, new.rows.role(row)) {
                let copy = result.copy_row(new, row);
                changes.kinds.push(change);
                if change == Change::Changed {
                    changes
                        .before
                        .insert(copy, old.rows.text(earlier).to_owned());
                }
            }
        }
    }
    result.changes = Some(changes);
    Ok(result)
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
    fn decide(&mut self, old: &Listing, new: &Listing, role: Role) {
        if role == Role::Context && old.rows.match_count() == old.rows.len() {
            return;
        }
        let (old_sketch, old_rows) = Sketch::of_rows(old, role);
        let (new_sketch, new_rows) = Sketch::of_rows(new, role);
        let matching = Matching::new(&old_sketch, &new_sketch);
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
