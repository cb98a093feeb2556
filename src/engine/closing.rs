//! Ends things: closes listings, and gives up jobs with whatever they had half made.

use super::desk::OpenedId;
use super::jobs::{Purpose, Queued};
use super::parts::Parts;
use super::port::Effect;
use super::showing;
use crate::protocol::{CANCELLED, ListingKey, Reply};

pub fn close(parts: &mut Parts, key: &ListingKey) {
    let listings = parts.desk.listings.iter();
    for id in Vec::from_iter(listings.filter(|it| it.key == *key).map(|it| it.id)) {
        remove(parts, id);
    }
}

pub fn remove(parts: &mut Parts, id: OpenedId) {
    while parts
        .jobs
        .take(|job| job.purpose.listing() == Some(id))
        .is_some()
    {}
    if let Some(opened) = parts.desk.listings.get_mut(id) {
        parts.persistence.save(opened, false, parts.outbox.now());
    }
    parts.persistence.forget(id);
    parts.history.forget(id);
    parts.desk.listings.remove(id);
}

pub fn close_earlier_tree(parts: &mut Parts) {
    cancel(parts, |job| {
        matches!(
            job.purpose,
            Purpose::Search(_, ListingKey::EarlierSearch(_))
        )
    });
    parts.desk.close_earlier();
}

pub fn cancel(parts: &mut Parts, is_doomed: impl Fn(&Queued) -> bool) {
    while let Some((job, purpose)) = parts.jobs.take(&is_doomed) {
        if purpose.loads_tree() {
            parts.outbox.emit(Effect::AbandonFolder(job));
        }
        abandon(parts, purpose, None);
    }
}

/// `problem` is `None` where the job was cancelled. A part of a listing could be taken for the
/// whole, so it goes too.
pub fn abandon(parts: &mut Parts, purpose: Purpose, problem: Option<String>) {
    let mut complain = |start: String| {
        if let Some(problem) = &problem {
            parts.outbox.complain(format!("{start} {problem}"));
        }
    };
    match purpose {
        Purpose::Lookup(question, _) | Purpose::Export(question) => {
            let problem = problem.unwrap_or_else(|| CANCELLED.to_owned());
            parts.outbox.emit(Effect::AbandonFile(question));
            parts.outbox.send(Reply::Answer(question, Err(problem)));
        }
        Purpose::Attach(_) => complain("The tree was not attached.".to_owned()),
        Purpose::KeepOffline(tree) => complain(format!("{tree} was not downloaded.")),
        Purpose::Reread(id, key) => {
            complain(format!("{key} cannot be read in that format."));
            remove(parts, id);
        }
        Purpose::Survey(id) | Purpose::Sketch(id) => {
            complain("This listing cannot be got ready for marks.".to_owned());
            parts.has_given_up = true;
            if parts.persistence.awaits_marks(id) {
                parts.persistence.has_read(id);
                let problem = "This listing may have stored marks, which are not shown. \
                    Search for it or open it again to see them.";
                parts.outbox.complain(problem);
            }
        }
        Purpose::Relabel(id, _) => {
            complain("That symbol cannot be used.".to_owned());
            showing::keep_symbol(parts, id);
        }
        Purpose::Present(toil) => {
            complain("This cannot be shown.".to_owned());
            showing::give_up(parts, toil);
        }
        Purpose::Tree(tree) => {
            fail(parts, ListingKey::file(tree.name()), problem);
            // What waited for this tree is not to be answered from another.
            let has_waited = |job: &Queued| !job.has_begun && job.purpose.reads_tree();
            while let Some((_, purpose)) = parts.jobs.take(has_waited) {
                if let Purpose::Search(_, ListingKey::Search(query)) = &purpose {
                    let (query, tree) = (query.clone(), Some(tree.clone()));
                    parts.outbox.send(Reply::Unanswered { query, tree });
                }
                abandon(parts, purpose, None);
            }
        }
        Purpose::Search(id, key) => {
            complain(format!("The search for {} was stopped.", key.label()));
            if parts.desk.listings.id_of(&key) == Some(id) {
                parts.outbox.send(Reply::Failed(key));
            }
            remove(parts, id);
        }
        Purpose::Import(id, key) => {
            fail(parts, key, problem);
            remove(parts, id);
        }
    }
}

/// `problem` is `None` where the user cancelled.
pub fn fail(parts: &mut Parts, key: ListingKey, problem: Option<String>) {
    let label = key.label();
    parts.outbox.send(Reply::Failed(key));
    if let Some(problem) = problem {
        parts
            .outbox
            .complain(format!("{label} was not opened. {problem}"));
    }
}
