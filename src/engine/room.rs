//! Keeps the engine within its memory, by putting away the results that can be made again.
//!
//! Invariant: besides the earlier tree, only a search of the open tree is put away,
//! and only once its marks are with the store.

use std::cmp::Reverse;

use super::closing;
use super::desk::Opened;
use super::parts::Parts;
use crate::protocol::PutAway;

/// Puts away results until this many bytes are free, and says whether they are.
pub fn make_room(parts: &mut Parts, bytes: u64) -> bool {
    while !parts.desk.has_room(&parts.outbox, bytes) {
        if !put_one_away(parts) {
            return false;
        }
    }
    true
}

/// Says whether there was one. The earlier tree goes before any. The largest goes first,
/// but a marked one last, since its undo goes too.
pub fn put_one_away(parts: &mut Parts) -> bool {
    /// A smaller result would free next to nothing.
    const LEAST_HITS: usize = 10_000;
    if let Some(name) = parts.desk.earlier().map(|it| it.key.name().to_owned()) {
        parts.outbox.tell(format!(
            "The earlier tree, {name}, was closed to make room."
        ));
        closing::close_earlier_tree(parts);
        return true;
    }
    let size = |opened: &Opened| opened.listing().hits.entry_count();
    let is_spare = |it: &&Opened| {
        it.is_complete()
            && it.is_search_of_open_tree()
            && size(it) >= LEAST_HITS
            && !parts.presenter.is_shown(&it.key)
            && !parts.jobs.any(|job| job.listing() == Some(it.id))
            && !parts.persistence.info(it).is_at_risk
    };
    let spare = parts.desk.listings.revealed().filter(is_spare);
    let Some(opened) = spare.min_by_key(|it| (it.listing().has_review(), Reverse(size(it)))) else {
        return false;
    };
    let (key, info) = (opened.key.clone(), opened.info());
    closing::close(parts, &key);
    let marks = if info.has_review {
        ", with its marks"
    } else {
        ""
    };
    let label = key.label();
    (parts.outbox).tell(format!(
        "{label} was put away to make room. A click in the list brings it back{marks}."
    ));
    parts.desk.put_away.push(PutAway {
        key,
        lines: info.coverage.total(),
    });
    true
}
