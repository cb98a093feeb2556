//! Marks, notes and merges, as actions that can be undone, over one listing or several.

use super::desk::OpenedId;
use super::history::{Direction, Sequel};
use super::parts::Parts;
use super::{adding, showing};
use crate::document::Document;
use crate::model::{RowId, Verdict};
use crate::protocol::{Edit, ListingKey, Location, Notice, origin};
use crate::review::{Merge, News, Replacing, Signature, VersionId};
use crate::wording::counted;

/// Rows of each of several listings.
type Targets = Vec<(OpenedId, Vec<RowId>)>;

/// The shown listings must have been surveyed.
pub fn edit(parts: &mut Parts, edit: Edit) {
    parts.refresh();
    let sequel = parts.history.sequel.take();
    let listed = Vec::from_iter(
        parts
            .desk
            .listings
            .iter()
            .map(|it| (it.id, it.listing().rows.match_count())),
    );
    match edit {
        Edit::Mark(verdict) => {
            let is_one_row = parts
                .presenter
                .result(&parts.desk.listings)
                .0
                .selects_one_row();
            if let Some(targets) = selected(parts) {
                mark(parts, targets, verdict, !is_one_row);
                parts.presenter.move_on(&parts.desk.listings);
            }
        }
        Edit::MarkShown(verdict) => {
            let (viewer, listing) = parts.presenter.result(&parts.desk.listings);
            if let Some(targets) = targets(parts, viewer.shown_rows(listing)) {
                mark(parts, targets, verdict, true);
            }
        }
        Edit::MarkSpared => {
            if let Some(Sequel::Spared(verdict, targets)) = sequel {
                mark(parts, targets, Some(verdict), false);
            }
        }
        Edit::Confirm => confirm(parts),
        Edit::Note {
            key,
            row,
            text,
            seen,
        } => {
            if let Some(id) = parts
                .desk
                .listings
                .id_of(&key)
                .filter(|&id| can_mark(parts, id))
            {
                type_note(parts, id, row, [&text, &seen], sequel);
            }
        }
        Edit::NoteSelected(text) => {
            let targets = selected(parts).unwrap_or_default();
            act(parts, targets, |it, rows, signature| {
                (it.review).set_note(&mut it.listing, rows, &text, Replacing::Nothing, signature)
            });
        }
        Edit::MarkLine(at, verdict) => {
            on_line(parts, &at, verdict.is_some(), &mut |parts, id, rows| {
                mark(parts, vec![(id, rows)], verdict, false);
            })
        }
        Edit::NoteLine { at, text, seen } => {
            let mut sequel = sequel;
            on_line(
                parts,
                &at,
                !text.trim().is_empty(),
                &mut |parts, id, rows| {
                    type_note(parts, id, rows[0], [&text, &seen], sequel.take());
                },
            );
        }
        Edit::ForgetGone(key) => {
            let targets = whole(parts, &key);
            act(parts, targets, |it, _, signature| {
                it.review.forget_gone(&mut it.listing, signature)
            });
        }
        Edit::TakeOffer(key, from) => take_offer(parts, &key, from),
        Edit::DeclineOffer(key, from) => {
            if let Some(opened) = parts.desk.listings.find_mut(&key) {
                opened.consult().1.decline(from);
            }
        }
        Edit::ReturnLoan(key) => {
            if let Some(opened) = parts.desk.listings.find_mut(&key) {
                let (document, relatives) = opened.consult();
                relatives.return_loan(&document.review);
                parts.persistence.find(opened);
            }
        }
        Edit::Merge { from, into } => merge_listings(parts, &from, &into),
        Edit::Undo => travel(parts, Direction::Undo),
        Edit::Redo => travel(parts, Direction::Redo),
    }
    // An added row is listed only while it has a mark.
    for opened in parts
        .desk
        .listings
        .iter_mut()
        .filter(|it| !it.listing().rows.added().is_empty())
    {
        if !listed.contains(&(opened.id, opened.listing().rows.match_count())) {
            opened.recount();
        }
    }
}

/// Acts on the rows that a line of the source is. It becomes one only if the edit `adds` something.
fn on_line(
    parts: &mut Parts,
    at: &Location,
    adds: bool,
    act: &mut dyn FnMut(&mut Parts, OpenedId, Vec<RowId>),
) {
    match adding::rows_of_line(parts, at, adds) {
        Ok(Some((id, rows))) if can_mark(parts, id) => {
            act(parts, id, rows);
            adding::end_widening(parts, id, true);
        }
        Ok(_) => {}
        Err(problem) => parts.outbox.complain(problem),
    }
}

pub fn sign(parts: &mut Parts, name: Option<String>) {
    parts.signer.author = name.map(Into::into);
    let Some(author) = &parts.signer.author else {
        return;
    };
    for opened in parts
        .desk
        .listings
        .iter_mut()
        .filter(|it| it.review().has_facts())
    {
        let (document, _) = opened.mark();
        document.review.sign(&mut document.listing, author);
    }
}

fn selected(parts: &mut Parts) -> Option<Targets> {
    let (viewer, listing) = parts.presenter.result(&parts.desk.listings);
    targets(parts, viewer.selected_rows(listing))
}

/// Sorts shown rows by the listing that they came from, or says why they cannot be marked.
fn targets(parts: &mut Parts, rows: Vec<RowId>) -> Option<Targets> {
    if rows.is_empty() {
        parts
            .outbox
            .tell("No line is selected. Pick one with the arrow keys or a click.");
        return None;
    }
    let mut targets: Targets = Vec::new();
    for (id, row) in rows
        .into_iter()
        .filter_map(|row| parts.presenter.shown().origin(row))
    {
        match targets.iter_mut().find(|(other, _)| *other == id) {
            Some((_, rows)) => rows.push(row),
            None => targets.push((id, vec![row])),
        }
    }
    targets
        .iter()
        .all(|&(id, _)| can_mark(parts, id))
        .then_some(targets)
}

fn whole(parts: &Parts, key: &ListingKey) -> Targets {
    Vec::from_iter(parts.desk.listings.id_of(key).map(|id| (id, Vec::new())))
}

fn can_mark(parts: &mut Parts, id: OpenedId) -> bool {
    let is_complete = parts
        .desk
        .listings
        .get(id)
        .is_some_and(|it| it.is_complete());
    if !is_complete {
        parts
            .outbox
            .tell("Lines can be marked once the listing is complete.");
    }
    is_complete
}

fn mark(parts: &mut Parts, mut targets: Targets, verdict: Option<Verdict>, spares_findings: bool) {
    let mut spared = Targets::new();
    for (id, rows) in targets
        .iter_mut()
        .filter(|_| spares_findings && verdict.is_some())
    {
        if let Some(marks) = parts.desk.listings.get(*id).map(|it| &it.listing().marks) {
            let findings = rows.extract_if(.., |row| marks.verdict(*row) > verdict);
            spared.push((*id, findings.collect()));
        }
    }
    act(parts, targets, |it, rows, signature| {
        it.review
            .set_verdict(&mut it.listing, rows, verdict, signature)
    });
    let count: usize = spared.iter().map(|(_, rows)| rows.len()).sum();
    if let Some(verdict) = verdict.filter(|_| count > 0) {
        parts.history.sequel = Some(Sequel::Spared(verdict, spared));
        let (were, them) = if count == 1 {
            ("was", "it")
        } else {
            ("were", "them")
        };
        parts.outbox.notify(Notice::Choice {
            text: format!(
                "{} {were} left as {} {were}.",
                counted(count, "finding"),
                if count == 1 { "it" } else { "they" }
            ),
            label: format!("Mark {them} {} too", verdict.word()),
            edit: Edit::MarkSpared,
        });
    }
}

fn confirm(parts: &mut Parts) {
    let Some(targets) = selected(parts) else {
        return;
    };
    let mut count = 0;
    act(parts, targets, |it, rows, signature| {
        let confirmed = it.review.confirm(&mut it.listing, rows, signature);
        count += confirmed;
        confirmed > 0
    });
    parts.outbox.tell(match count {
        0 => "There is no stale mark to confirm here.".to_owned(),
        _ => format!("Confirmed {}.", counted(count, "stale mark")),
    });
}

/// The keys that make one note are one action.
fn type_note(
    parts: &mut Parts,
    id: OpenedId,
    row: RowId,
    [text, seen]: [&str; 2],
    sequel: Option<Sequel>,
) {
    let was_typing = sequel == Some(Sequel::Typing(id, row));
    let has_acted = act(
        parts,
        vec![(id, vec![row])],
        |Document {
             listing, review, ..
         },
         rows,
         signature| {
            let has_acted = review.set_note(listing, rows, text, Replacing::Text(seen), signature);
            if has_acted && was_typing {
                review.join_last_actions();
            }
            has_acted
        },
    );
    if has_acted && was_typing {
        parts.history.join_last_actions();
    }
    parts.history.sequel = (has_acted || was_typing).then_some(Sequel::Typing(id, row));
}

fn take_offer(parts: &mut Parts, key: &ListingKey, from: VersionId) {
    let Some(opened) = parts.desk.listings.find_mut(key) else {
        return;
    };
    let (document, relatives) = opened.consult();
    if let Some((merge, caption)) = relatives.accept(&mut document.review, &document.listing, from)
    {
        let id = opened.id;
        merge_and_show(parts, id, merge, &origin(&caption));
    }
}

fn merge_listings(parts: &mut Parts, from: &ListingKey, into: &ListingKey) {
    let listings = &mut parts.desk.listings;
    let Some((source, target)) = listings.id_of(from).zip(listings.id_of(into)) else {
        return;
    };
    // It is lent out, since adding lines takes all the parts.
    if let Some(mut lent) = listings
        .get_mut(source)
        .map(|it| std::mem::take(it.consult().0))
    {
        adding::take_additions(parts, target, &mut lent);
        if let Some(opened) = parts.desk.listings.get_mut(source) {
            *opened.consult().0 = lent;
        }
    }
    let both = parts.desk.listings.get_two(source, target);
    if let Some(merge) = both.and_then(|[from, into]| into.consult().0.plan_merge(from.consult().0))
    {
        merge_and_show(parts, target, merge, &from.label());
    }
}

/// `name` says where the marks come from.
pub fn merge_and_show(parts: &mut Parts, id: OpenedId, merge: Merge, name: &str) {
    let news = merge.news;
    let mut merge = Some(merge);
    let is_action = act(parts, vec![(id, Vec::new())], |it, _, _| {
        merge.take().is_some_and(|merge| it.merge(merge))
    });
    let Some(opened) = parts.desk.listings.get_mut(id) else {
        return;
    };
    opened.recount();
    // What else is on offer depends on what it has now.
    parts.persistence.save(opened, false, parts.outbox.now());
    parts.persistence.find(opened);
    let (key, title) = (opened.key.clone(), opened.title());
    showing::go_to(parts, key);
    announce_merge(
        parts,
        format!("{name} was merged into {title}."),
        news,
        is_action,
    );
}

pub fn announce_merge(parts: &mut Parts, start: String, news: News, is_action: bool) {
    let text = format!("{start} {news}");
    parts.history.sequel = None;
    parts.outbox.notify(match is_action {
        true => Notice::Choice {
            text,
            label: "Undo".to_owned(),
            edit: Edit::Undo,
        },
        false => Notice::Done(text),
    });
}

/// `change` says whether it changed a listing. Only then is there something to undo.
fn act(
    parts: &mut Parts,
    targets: Targets,
    mut change: impl FnMut(&mut Document, &[RowId], &Signature) -> bool,
) -> bool {
    let mut changed = Vec::new();
    for (id, rows) in targets {
        if let Err(problem) = parts.finish_survey(id) {
            parts.outbox.complain(problem);
            continue;
        }
        let Some(opened) = parts.desk.listings.get_mut(id) else {
            continue;
        };
        let had_review = opened.listing().has_review();
        if change(
            opened.mark().0,
            &rows,
            &parts.signer.sign(parts.outbox.now()),
        ) {
            opened.is_newly_marked |= !had_review;
            opened.has_unwritten_marks = true;
            changed.push(id);
        }
    }
    let has_changed = !changed.is_empty();
    parts.history.record(changed);
    has_changed
}

fn travel(parts: &mut Parts, direction: Direction) {
    let (verb, participle) = match direction {
        Direction::Undo => ("undo", "Undone"),
        Direction::Redo => ("redo", "Redone"),
    };
    let Some(ids) = parts.history.travel(direction) else {
        return parts.outbox.tell(format!("There is nothing to {verb}."));
    };
    for id in ids {
        let signature = parts.signer.sign(parts.outbox.now());
        let Some(opened) = parts.desk.listings.get_mut(id) else {
            continue;
        };
        opened.has_unwritten_marks = true;
        let (
            Document {
                listing, review, ..
            },
            _,
        ) = opened.mark();
        let is_merge = review.would_travel_over_merge(direction == Direction::Undo);
        let row = match direction {
            Direction::Undo => review.undo(listing, &signature),
            Direction::Redo => review.redo(listing, &signature),
        };
        if is_merge {
            // The marks that it let go of are on offer again.
            parts.persistence.save(opened, false, parts.outbox.now());
            parts.persistence.find(opened);
        }
        let row = row.filter(|&row| !opened.listing().rows.is_added(row));
        if !parts.presenter.is_shown(&opened.key) {
            parts
                .outbox
                .tell(format!("{participle} in {}.", opened.key.label()));
        } else if let Some(row) = row {
            parts.presenter.go_to(id, row);
        }
    }
}
