//! Tells the page what is open and what is being worked on, whenever that differs from before.

use std::rc::Rc;

use super::desk::{Opened, Source, Stage};
use super::jobs::Purpose;
use super::parts::Parts;
use crate::protocol::Workspace;

/// `last` is what the page has. Unless `is_due`, the counts of work in progress stay as they were
/// there, so that progress alone makes no difference.
pub fn workspace(parts: &Parts, last: &Rc<Workspace>, edits_seen: u32, is_due: bool) -> Workspace {
    let Parts {
        desk,
        persistence,
        history,
        ..
    } = parts;
    let info = |opened: &Opened| {
        let earlier = last.listing(&opened.key).filter(|it| !it.is_complete);
        match earlier.filter(|_| !is_due && !opened.is_complete()) {
            Some(earlier) => earlier.clone(),
            None => persistence.info(opened),
        }
    };
    let mut jobs = parts.jobs.infos(|job| {
        is_due || !job.purpose.is_often_brief() || last.jobs.iter().any(|it| it.id == job.id)
    });
    for job in jobs.iter_mut().filter(|_| !is_due) {
        if let Some(earlier) = last.jobs.iter().find(|earlier| earlier.id == job.id) {
            job.percent = earlier.percent;
        }
    }
    Workspace {
        listings: desk.listings.revealed().map(info).collect(),
        put_away: (desk.put_away.iter())
            .filter(|it| desk.listings.find(&it.key).is_none())
            .cloned()
            .collect(),
        tree: desk.source().map(Source::info),
        earlier_tree: desk.earlier().map(|it| it.key.name().to_owned()),
        jobs,
        stored: persistence.describe(&desk.listings),
        storage_problem: persistence.problem(&desk.listings),
        is_saving: persistence.is_saving(&desk.listings),
        edits_seen,
        can_undo: history.can_undo(),
        can_redo: history.can_redo(),
    }
}

/// Whether what is shown, or is about to be, is incomplete.
pub fn is_busy(parts: &Parts) -> bool {
    let is_pending = |it: &Opened| !it.is_complete() || parts.persistence.awaits_marks(it.id);
    let matters = |it: &Opened| {
        parts.presenter.is_shown(&it.key) || (it.stage() == Stage::Hidden && !it.origin.is_quiet())
    };
    let holds_up = |it: &Purpose| {
        matches!(
            it,
            Purpose::Tree(_)
                | Purpose::Attach(_)
                | Purpose::Survey(_)
                | Purpose::Sketch(_)
                | Purpose::Relabel(..)
        )
    };
    parts.persistence.is_starting()
        || parts
            .desk
            .listings
            .iter()
            .any(|it| is_pending(it) && matters(it))
        || parts.jobs.any(holds_up)
}
