//! Sends the page whatever has changed, the rows first.

use std::rc::Rc;

use super::Engine;
use super::jobs::Work;
use super::opened::{Opened, Tie};
use super::shown::Shown;
use crate::model::{Mark, Role, RowId};
use crate::protocol::{Detail, Reply, Summary, TreeInfo, Workspace};
use crate::tree::Drift;

/// What the page has yet to hear of.
#[derive(Default)]
pub struct Staleness {
    pub workspace: bool,
    pub page: bool,
    pub summary: bool,
    /// Another listing is to be shown, or this one is not what it was.
    pub listing: bool,
    /// The shown listing has more rows. This can wait, as can `progress`.
    pub growth: bool,
    pub progress: bool,
}

impl Engine {
    /// Brings the viewer up to date; with `counts_growth`, also with the rows that have come since.
    pub(super) fn refresh(&mut self, counts_growth: bool) {
        let stale = &mut self.stale;
        if stale.listing || (stale.growth && (counts_growth || !self.viewer.is_fresh())) {
            (stale.listing, stale.growth, stale.page, stale.summary) = (false, false, true, true);
            // The old one goes first, to make room.
            self.shown = Shown::Nothing;
            let parts;
            (self.shown, parts) =
                Shown::new(self.viewer.lens(), &self.listings).unwrap_or_else(|problem| {
                    self.complain(problem);
                    Default::default()
                });
            self.viewer.listing_changed(parts);
        }
        self.viewer.refresh(self.shown.listing(&self.listings));
    }

    /// Whether [`Self::publish`] has anything to send that should not wait.
    pub fn has_news(&self) -> bool {
        let Staleness {
            workspace,
            page,
            summary,
            listing,
            ..
        } = self.stale;
        workspace || page || summary || listing
    }

    /// Whether the user is waiting to see other rows, which comes before any long work.
    pub fn owes_rows(&self) -> bool {
        self.stale.page || self.stale.listing
    }

    /// Whether anything is left that only [`Self::publish`] with `is_due` sends.
    pub fn has_progress(&self) -> bool {
        self.stale.growth || self.stale.progress
    }

    /// `is_due` says that the progress of long work is worth showing again.
    pub fn publish(&mut self, is_due: bool) {
        // The summary is counted from the listing as it is now.
        self.refresh(is_due || self.stale.summary);
        if std::mem::take(&mut self.stale.page) {
            let is_outdated = |row| {
                self.shown
                    .origin(&self.listings, row)
                    .is_some_and(|(opened, row)| opened.drift(row) == Some(Drift::Changed))
            };
            let page = self
                .viewer
                .page(self.shown.listing(&self.listings), &is_outdated);
            let detail = self.detail().map(Rc::new);
            self.outbox.send(Reply::Page {
                generation: self.generation,
                moves: self.moves,
                page: Rc::new(page),
                detail,
            });
        }
        if self.stale.workspace || (is_due && self.stale.progress) {
            self.publish_workspace();
        }
        if std::mem::take(&mut self.stale.summary) {
            /// Counting more rows than this takes long enough for the page to draw meanwhile.
            const MANY_ROWS: u32 = 400_000;
            if self.viewer.len() > MANY_ROWS {
                self.outbox.flush();
            }
            let summary = self.viewer.summary(self.shown.listing(&self.listings));
            self.outbox.send(Reply::Summary(Rc::new(Summary {
                generation: self.generation,
                busy: self.is_busy(),
                ..summary
            })));
        }
        if let Some(number) = self.echo.take() {
            self.outbox.send(Reply::Echo(number));
        }
        self.outbox.flush();
    }

    /// Whether what is shown, or is about to be, is incomplete.
    fn is_busy(&self) -> bool {
        let is_pending = |opened: &Opened| !opened.is_complete || opened.awaits_marks;
        let matters = |opened: &Opened| {
            self.is_shown(&opened.key) || (!opened.is_revealed && !opened.origin.is_quiet())
        };
        self.storage.is_starting
            || self
                .listings
                .iter()
                .any(|opened| is_pending(opened) && matters(opened))
            || self
                .jobs
                .iter()
                .any(|job| job.work.loads_tree() || matches!(job.work, Work::Attach(..)))
    }

    pub(super) fn publish_workspace(&mut self) {
        (self.stale.workspace, self.stale.progress) = (false, false);
        let mut jobs: Vec<_> = self.jobs.iter().map(|job| job.info()).collect();
        jobs.sort_by_key(|job| job.id);
        let workspace = Workspace {
            listings: self
                .listings
                .iter()
                .filter(|opened| opened.is_revealed)
                .map(|opened| self.storage.info(opened))
                .collect(),
            tree: self.source.as_ref().map(|source| TreeInfo {
                serial: source.serial,
                name: source.name.clone(),
                files: source.tree.file_count() as u32,
                bytes: source.tree.text_bytes(),
                skipped: source.tree.skipped().len() as u32,
                notices: source.notices.clone(),
                is_settled: source.tree.is_settled(),
            }),
            jobs,
            stored: self.storage.describe(&self.listings),
            storage_problem: self.storage.problem(&self.listings),
            is_saving: self.storage.is_saving(),
            can_undo: !self.undoable.is_empty(),
            can_redo: !self.redoable.is_empty(),
        };
        if workspace != *self.last_workspace {
            self.last_workspace = Rc::new(workspace);
            self.outbox
                .send(Reply::Workspace(self.last_workspace.clone()));
        }
    }

    fn detail(&self) -> Option<Detail> {
        let mut detail = self.viewer.detail(self.shown.listing(&self.listings))?;
        if let Some((opened, row)) = self.shown.origin(&self.listings, detail.row) {
            detail.owner =
                (opened.listing.rows.role(row) == Role::Match).then(|| (opened.key.clone(), row));
            detail.source = self
                .source
                .as_ref()
                .and_then(|source| opened.location(&source.tree, row));
            detail.remarks = remarks(opened, row);
        }
        Some(detail)
    }
}

fn remarks(opened: &Opened, row: RowId) -> Vec<String> {
    let sides = || {
        let sides = opened
            .review
            .opinions(&opened.listing, row)
            .into_iter()
            .filter_map(|opinion| Some(opinion.verdict?.word()));
        sides.collect::<Vec<_>>().join(" and ")
    };
    let on_mark = match opened.listing.marks.get(row) {
        Mark::Stale => Some(format!(
            "Stale: it was marked {}, but the line has changed or may be another like it. Mark it again.",
            sides()
        )),
        Mark::Conflict => Some(format!(
            "Conflict: it is marked {}. Mark it again to settle it; the notes stay.",
            sides()
        )),
        _ => None,
    };
    let on_source = match (&opened.tie, opened.drift(row)) {
        (Tie::Attached(_), None) => Some("This line's file is not in the tree."),
        (_, Some(Drift::Changed)) => {
            Some("The tree no longer has this text. The source shows where it probably was.")
        }
        _ => None,
    };
    on_mark
        .into_iter()
        .chain(on_source.map(str::to_owned))
        .collect()
}
