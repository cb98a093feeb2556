//! Marks on lines that are no hits: which listing such a line joins, and how it comes back to a later version.

use super::desk::{OpenedId, Tie};
use super::jobs::{Purpose, SeekAdded};
use super::parts::Parts;
use crate::document::Document;
use crate::model::{Basis, Listing, Pattern, RowId, Subject};
use crate::protocol::{ListingKey, Location, Origin};
use crate::review::Additions;

/// The listings whose hits and marks the source shows: those shown that are tied to the tree, and its marked lines.
pub fn reviews_of_source(parts: &Parts) -> Vec<OpenedId> {
    let shown = parts
        .presenter
        .lens()
        .listings
        .iter()
        .filter(|key| **key != ListingKey::Marked);
    let open = shown
        .chain([&ListingKey::Marked])
        .filter_map(|key| parts.desk.listings.find(key));
    open.filter(|it| it.has_source()).map(|it| it.id).collect()
}

/// The rows that a line of the open tree is, in the first listing that has it. If none does and `adds`, it joins the
/// first of them.
pub fn rows_of_line(
    parts: &mut Parts,
    at: &Location,
    adds: bool,
) -> Result<Option<(OpenedId, Vec<RowId>)>, String> {
    let file = parts
        .desk
        .tree()?
        .file(&at.path)
        .ok_or_else(|| format!("The open tree has no file {}.", at.path))?;
    let ids = reviews_of_source(parts);
    for (index, &id) in ids.iter().enumerate() {
        let (source, opened) = parts.desk.source_and_listing(id)?;
        let rows = opened.rows_in_file(&source.tree, file).into_iter();
        let rows = rows.filter(|&(row, line)| {
            line == at.line && (index == 0 || opened.listing().takes_mark(row))
        });
        let rows = Vec::from_iter(rows.map(|(row, _)| row));
        if !rows.is_empty() {
            return Ok(Some((id, rows)));
        }
    }
    if !adds {
        return Ok(None);
    }
    let id = ids
        .first()
        .copied()
        .map_or_else(|| open_marked(parts), Ok)?;
    if parts
        .desk
        .listings
        .get(id)
        .is_some_and(|it| !it.is_complete())
    {
        return Err("Lines can be marked once the listing is complete.".to_owned());
    }
    parts.finish_survey(id)?;
    let (source, opened) = parts.desk.source_and_listing(id)?;
    if !source.tree.request(file) {
        return Err(format!("{} has not been fetched yet.", at.path));
    }
    let row = opened.add_rows(&mut source.tree, &mut |adder| adder.add(file, at.line));
    Ok(row.map(|row| (id, vec![row])))
}

fn open_marked(parts: &mut Parts) -> Result<OpenedId, String> {
    parts.desk.tree()?;
    let patterns = vec![Pattern::Name(ListingKey::Marked.to_string())];
    let subject = Subject {
        patterns,
        basis: Basis::Search,
        query: None,
    };
    let document = Document::new(Listing {
        subject,
        ..Listing::default()
    });
    let id = parts
        .desk
        .listings
        .add(ListingKey::Marked, Origin::Bundled, document);
    let (source, opened) = parts.desk.source_and_listing(id)?;
    source.has_opened_marked = true;
    opened.tie_to(Tie::Exact, &source.key, &source.tree);
    opened.finish();
    parts.persistence.find(opened);
    // With no rows it awaits no text.
    while !parts.desk.step_survey(id) {}
    Ok(id)
}

/// Opens a tree's marked lines, once, if the store has any.
pub fn recall_marked(parts: &mut Parts) {
    let source = parts.desk.source().filter(|it| !it.has_opened_marked);
    if source.is_some_and(|it| {
        parts
            .persistence
            .has_review_of(&ListingKey::Marked, it.key.name())
    }) {
        let _ = open_marked(parts);
    }
}

pub fn seek(parts: &mut Parts, id: OpenedId, mut additions: Vec<Additions>) {
    if !additions.is_empty() && !parts.jobs.any(|it| *it == Purpose::Survey(id)) {
        additions.reverse();
        parts
            .jobs
            .start(Purpose::Survey(id), SeekAdded { id, additions });
    }
}

/// Gives a listing the lines that were added to another review, before it takes that one's marks.
pub fn take_additions(parts: &mut Parts, id: OpenedId, from: &mut Document) {
    if from.listing.rows.added().is_empty() {
        return;
    }
    match parts.desk.source_and_listing(id) {
        Ok((source, opened)) if opened.has_source() => {
            if let Some(additions) = opened.consult().0.additions_of(from) {
                opened.add_rows(&mut source.tree, &mut |adder| adder.readmit(&additions));
            }
        }
        _ => parts
            .desk
            .listings
            .get_mut(id)
            .into_iter()
            .for_each(|it| it.copy_additions(from)),
    }
    end_widening(parts, id, false);
}

/// Has the store follow a listing that may have become another version.
pub fn end_widening(parts: &mut Parts, id: OpenedId, is_users_doing: bool) {
    let Some(opened) = parts.desk.listings.get_mut(id) else {
        return;
    };
    if let Some(before) = opened.end_widening(is_users_doing) {
        let was_kept = parts.persistence.is_or_will_be_kept(before);
        parts.persistence.save(opened, was_kept, parts.outbox.now());
        parts.persistence.find(opened);
    }
}
