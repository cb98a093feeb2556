//! Acts on what jobs and the store bring back.

use super::desk::{OpenedId, Tie};
use super::jobs::{Finished, Turn};
use super::parts::Parts;
use super::persistence::Delivery;
use super::{adding, answers, closing, marker, opening, room};
use crate::document::Document;
use crate::protocol::{ListingKey, Origin, Question, Reply, WriteFile};
use crate::review::store::{StoredVersion, Summary};
use crate::tree::Attached;

pub fn take_turn(parts: &mut Parts, turn: Turn) {
    match turn {
        Turn::Rows(id) => opening::show_first_rows(parts, id),
        Turn::Cramped(job) => {
            if !room::put_one_away(parts) {
                opening::refuse_for_memory(parts, job);
            }
        }
        Turn::Failed(purpose, problem) => closing::abandon(parts, purpose, Some(problem)),
        Turn::Finished(Finished::Listing(id)) => opening::complete(parts, id),
        Turn::Finished(Finished::Tree(key, tree)) => opening::adopt_tree(parts, key, *tree),
        Turn::Finished(Finished::Attached(id, attached)) => adopt_attached(parts, id, *attached),
        Turn::Finished(Finished::Prepared(id)) => opening::prepared(parts, id),
        Turn::Finished(Finished::Widened(id)) => adding::end_widening(parts, id, false),
        Turn::Finished(Finished::Review(id, file)) => opening::end_review(parts, id, *file),
        Turn::Finished(Finished::File(id)) => {
            parts.outbox.send(Reply::File(id));
            parts
                .outbox
                .send(Reply::Answer(id, Ok(WriteFile::encode(&()))));
        }
        Turn::Finished(Finished::Answerable(id, question)) => answers::answer(parts, id, *question),
        Turn::Finished(Finished::Nothing) => {}
        Turn::Finished(Finished::Answer(id, bytes)) => {
            parts.outbox.send(Reply::Answer(id, Ok(bytes)))
        }
    }
}

fn adopt_attached(parts: &mut Parts, id: OpenedId, attached: Attached) {
    parts.forget_history_of(id);
    let Ok((source, opened)) = parts.desk.source_and_listing(id) else {
        return;
    };
    // The attached version finds its marks in the store, so all that this one shows must be there.
    opened.consult().0.review.adopt_borrowed();
    parts.persistence.save(opened, false, parts.outbox.now());
    opened.become_attached(attached.listing);
    opened.tie_to(Tie::Attached(attached.locations), &source.key, &source.tree);
    opening::complete(parts, id);
    parts.outbox.tell(attached.summary);
}

pub fn take_delivery(parts: &mut Parts, delivery: Delivery) {
    match delivery {
        Delivery::Kept(kept) => {
            for (summary, file) in kept {
                reopen_kept(parts, &summary, file);
            }
        }
        Delivery::Found(id, found) => absorb(parts, id, found),
        Delivery::Lost => {
            for opened in parts.desk.listings.iter_mut() {
                opened.consult().0.review.save_whole();
                parts.persistence.save(opened, false, parts.outbox.now());
            }
        }
    }
}

fn reopen_kept(parts: &mut Parts, summary: &Summary, file: Vec<u8>) {
    let key = ListingKey::from_address(&summary.caption.key);
    let listings = &parts.desk.listings;
    // The site's own listing or a report's may be the very one that was kept.
    let is_open = listings.iter().any(|opened| {
        opened.review().version() == Some(summary.id)
            || (opened.key == key && opened.origin == Origin::Bundled)
    });
    if is_open {
        return;
    }
    match Document::read_review_file(Box::new(std::io::Cursor::new(file))) {
        Ok(document) => {
            let key = key.unused(|key| listings.has(key));
            opening::open_review(parts, key, Origin::Kept, document);
        }
        Err(problem) => {
            let title = &summary.caption.title;
            parts.outbox.complain(format!(
                "The kept listing {title} was not opened. {problem}"
            ));
        }
    }
}

fn absorb(parts: &mut Parts, id: OpenedId, found: Vec<StoredVersion>) {
    // It asks again once it is surveyed and sketched.
    if !found.is_empty() && (parts.survey(id) || parts.sketch(id)) {
        return;
    }
    parts.persistence.has_read(id);
    let Some(opened) = parts.desk.listings.get_mut(id) else {
        return;
    };
    let (before, has_source) = (opened.listing().marks.clone(), opened.has_source());
    let (
        Document {
            listing, review, ..
        },
        relatives,
    ) = opened.consult();
    let additions = if has_source {
        relatives.additions(review, listing, &found)
    } else {
        Vec::new()
    };
    let merged = relatives.absorb(review, listing, found);
    let has_changed = before != listing.marks;
    if has_changed {
        opened.recount();
    }
    let label = opened.key.label();
    match merged {
        Some((news, is_action)) if is_action || has_changed => {
            parts
                .history
                .record(Vec::from_iter(is_action.then_some(id)));
            let start = format!(
                "The marks in {label} were merged with this browser's, and the later ones count."
            );
            marker::announce_merge(parts, start, news, is_action);
        }
        _ => {}
    }
    recall_gone_lines(parts, id);
    take_over_keeping(parts, id);
    adding::seek(parts, id, additions);
}

fn recall_gone_lines(parts: &mut Parts, id: OpenedId) {
    let listings = &mut parts.desk.listings;
    for other in Vec::from_iter(listings.iter().map(|opened| opened.id)) {
        if let Some([opened, other]) = listings.get_two(id, other)
            && opened
                .listing()
                .marks
                .gone
                .iter()
                .any(|mark| mark.text.is_none())
        {
            let (
                Document {
                    listing, review, ..
                },
                _,
            ) = opened.mark();
            review.recall(listing, other.review(), other.listing());
        }
    }
}

/// A kept search that is run again on edited code stays kept, with the new code in place of the old.
fn take_over_keeping(parts: &mut Parts, id: OpenedId) {
    let Some(opened) = parts.desk.listings.get_mut(id) else {
        return;
    };
    let (key, audit) = (
        opened.key.to_string(),
        opened.relatives().audit(opened.review()),
    );
    let is_succeeded = |kept: &&Summary| {
        (Some(kept.audit()), &kept.caption.key) == (audit, &key)
            && Some(kept.id) != opened.review().version()
            && (opened.has_source() || (kept.is_migrated() && opened.origin == Origin::Kept))
    };
    let succeeded: Vec<_> = parts
        .persistence
        .kept()
        .filter(is_succeeded)
        .map(|it| it.id)
        .collect();
    if !succeeded.is_empty() {
        parts.persistence.save(opened, true, parts.outbox.now());
    }
    for version in succeeded {
        parts.persistence.unkeep(version);
    }
}
