//! The engine's side of browser storage: what it asks its host to do there, one task at a time.
//!
//! Invariant: a change is in a review, in `waiting`, or stored, and is never dropped between them.

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use super::desk::{Listings, Opened, OpenedId};
use crate::protocol::{ListingInfo, ListingKey, Origin, StoredReview};
use crate::review::VersionId;
use crate::review::store::{Outcome, StoreError, StoredVersion, Summary, Task, Unsaved};

#[derive(Default)]
pub struct Persistence {
    /// Of all that is stored, the latest first.
    summaries: Vec<Summary>,
    /// Changes that have left their reviews, in order, until the store has them.
    waiting: Vec<Rc<Unsaved>>,
    errands: VecDeque<Errand>,
    running: Option<(Errand, Task)>,
    /// For each listing that has looked in the store or is about to, how that stands.
    readers: BTreeMap<OpenedId, Reader>,
    /// Counts this tab's changes to the store.
    revision: u32,
    has_worked: bool,
    problem: Option<StoreError>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Errand {
    List,
    ReadKept,
    Find(OpenedId),
    Save,
    Unkeep(VersionId),
    Erase(Option<VersionId>),
}

#[derive(Clone, Copy, PartialEq)]
enum Reader {
    /// Its stored marks have been asked for, and it is not saved until they have come.
    Awaiting,
    /// It has seen this revision.
    Read(u32),
}

/// What a finished task has brought.
pub enum Delivery {
    Kept(Vec<(Summary, Vec<u8>)>),
    Found(OpenedId, Vec<StoredVersion>),
    /// The browser closed the store, and may have emptied it.
    Lost,
}

impl Persistence {
    pub fn send_on(&mut self, errand: Errand) {
        if !self.errands.contains(&errand) {
            self.errands.push_back(errand);
        }
    }

    fn is_on(&self, errand: Errand) -> bool {
        self.errands.contains(&errand) || self.running.as_ref().is_some_and(|it| it.0 == errand)
    }

    pub fn is_starting(&self) -> bool {
        self.is_on(Errand::ReadKept)
    }

    pub fn is_saving(&self, listings: &Listings) -> bool {
        self.is_on(Errand::Save) || listings.iter().any(|it| it.review().has_unsaved())
    }

    pub fn awaits_marks(&self, id: OpenedId) -> bool {
        self.readers.get(&id) == Some(&Reader::Awaiting)
    }

    /// Asks for a complete listing's stored marks, if there can be any.
    pub fn find(&mut self, opened: &Opened) {
        let may_have_any = !self.summaries.is_empty() || !self.waiting.is_empty();
        if may_have_any
            || self.is_starting()
            || self.is_on(Errand::List)
            || opened.review().version().is_some()
        {
            self.readers.insert(opened.id, Reader::Awaiting);
            self.send_on(Errand::Find(opened.id));
        } else {
            self.has_read(opened.id);
        }
    }

    pub fn has_read(&mut self, id: OpenedId) {
        if !self.errands.contains(&Errand::Find(id)) {
            self.readers.insert(id, Reader::Read(self.revision));
        }
    }

    /// Asks again if another listing has been saved since, which may be a version of this one.
    pub fn catch_up(&mut self, opened: &Opened) {
        if matches!(self.readers.get(&opened.id), Some(&Reader::Read(seen)) if seen != self.revision)
        {
            self.find(opened);
        }
    }

    /// After another tab's change, or an erasure.
    pub fn find_all(&mut self, listings: &Listings) {
        self.send_on(Errand::List);
        for opened in listings.iter().filter(|opened| opened.is_complete()) {
            self.find(opened);
        }
    }

    pub fn forget(&mut self, id: OpenedId) {
        self.readers.remove(&id);
    }

    /// Takes a listing's changes to be saved. `now` is in milliseconds since 1970.
    pub fn save(&mut self, opened: &mut Opened, keeps_code: bool, now: f64) {
        if !keeps_code && !opened.review().has_unsaved() && !opened.relatives().has_news() {
            return;
        }
        let caption = opened.caption();
        let (document, relatives) = opened.consult();
        let (review, listing) = (&mut document.review, &document.listing);
        let unsaved = relatives.take_unsaved(review, listing, keeps_code, caption, now as u64);
        self.waiting.push(Rc::new(unsaved));
        self.send_on(Errand::Save);
        if self.readers.get(&opened.id) == Some(&Reader::Read(self.revision)) {
            self.readers
                .insert(opened.id, Reader::Read(self.revision + 1));
        }
        self.revision += 1;
    }

    pub fn unkeep(&mut self, id: VersionId) {
        for unsaved in self.waiting.iter_mut().filter(|it| it.version() == id) {
            Rc::make_mut(unsaved).code = None;
        }
        self.send_on(Errand::Unkeep(id));
    }

    /// The next task for the host, if it is free for one.
    pub fn next_task(&mut self, listings: &Listings) -> Option<Task> {
        while self.running.is_none() {
            let errand = self.errands.pop_front()?;
            let task = match errand {
                Errand::List => Task::List,
                Errand::ReadKept => Task::ReadKept,
                Errand::Find(id) => match listings.get(id) {
                    Some(it) => Task::Find(it.relatives().wanted(it.review(), it.listing())),
                    None => continue,
                },
                Errand::Save if self.waiting.is_empty() => continue,
                Errand::Save => Task::Save(self.waiting.clone()),
                Errand::Unkeep(id) => Task::Unkeep(id),
                Errand::Erase(audit) => {
                    self.waiting
                        .retain(|it| audit.is_some_and(|audit| it.audit() != audit));
                    // There may be room now for what is still waiting.
                    self.send_on(Errand::Save);
                    audit.map_or(Task::EraseAll, Task::Erase)
                }
            };
            self.running = Some((errand, task.clone()));
            return Some(task);
        }
        None
    }

    pub fn finish(&mut self, result: Result<Outcome, StoreError>) -> Option<Delivery> {
        let (errand, task) = self.running.take()?;
        let mut outcome = match result {
            Ok(mut outcome) => {
                self.summaries = std::mem::take(&mut outcome.summaries);
                self.has_worked = true;
                if let Task::Save(saved) = &task {
                    self.waiting.drain(..saved.len());
                }
                if self.waiting.is_empty() || errand == Errand::Save {
                    self.problem = None;
                }
                outcome
            }
            Err(StoreError::Closed) if self.problem != Some(StoreError::Closed) => {
                self.problem = Some(StoreError::Closed);
                self.errands
                    .retain(|&other| other != errand && other != Errand::Save);
                self.errands.push_front(errand);
                self.errands.push_front(Errand::Save);
                return Some(Delivery::Lost);
            }
            Err(error) => {
                self.problem = Some(error);
                // Where the store has never worked, all that there is to find is in `waiting`.
                if let (Errand::Find(id), true) = (errand, self.has_worked) {
                    self.has_read(id);
                    return None;
                }
                Outcome::default()
            }
        };
        match (errand, task) {
            (Errand::Find(id), Task::Find(wanted)) => {
                for unsaved in &self.waiting {
                    wanted.add_waiting(&mut outcome.found, unsaved);
                }
                Some(Delivery::Found(id, outcome.found))
            }
            (Errand::ReadKept, _) => Some(Delivery::Kept(outcome.kept)),
            _ => None,
        }
    }

    pub fn kept(&self) -> impl Iterator<Item = &Summary> {
        self.summaries.iter().filter(|summary| summary.is_kept())
    }

    pub fn is_or_will_be_kept(&self, version: Option<VersionId>) -> bool {
        self.kept().any(|it| Some(it.id) == version)
            || self
                .waiting
                .iter()
                .any(|it| Some(it.version()) == version && it.code.is_some())
    }

    /// Whether marks are stored for a listing that was last open under this key, in a tree of this name.
    pub fn has_review_of(&self, key: &ListingKey, tree: &str) -> bool {
        let is_it = |it: &Summary| {
            it.caption.place.as_deref() == Some(tree)
                && ListingKey::from_address(&it.caption.key) == *key
        };
        self.summaries.iter().any(|it| it.has_review && is_it(it))
    }

    /// That storage is refused or full matters only to someone who has marked something.
    pub fn problem(&self, listings: &Listings) -> Option<String> {
        let matters = |error: &&StoreError| match error {
            StoreError::Newer | StoreError::Damaged => true,
            StoreError::Closed if self.is_on(Errand::Save) => false,
            _ => listings.iter().any(|opened| opened.listing().has_review()),
        };
        self.problem
            .as_ref()
            .filter(matters)
            .map(ToString::to_string)
    }

    pub fn info(&self, opened: &Opened) -> ListingInfo {
        let mut info = opened.info();
        info.is_kept = self
            .kept()
            .any(|it| Some(it.id) == opened.review().version());
        let is_only_here = matches!(opened.origin, Origin::Paste | Origin::PasteAgain)
            && info.has_review
            && !info.is_kept;
        info.is_at_risk = opened.has_unwritten_marks && (is_only_here || self.problem.is_some());
        info
    }

    /// One for each audit, the latest first.
    pub fn describe(&self, listings: &Listings) -> Vec<StoredReview> {
        let mut reviews: Vec<StoredReview> = Vec::new();
        for summary in &self.summaries {
            let id = summary.audit();
            let at = (reviews.iter().position(|review| review.id == id)).unwrap_or_else(|| {
                reviews.push(self.describe_latest(summary, listings));
                reviews.len() - 1
            });
            reviews[at].bytes += summary.bytes();
            reviews[at].is_kept |= summary.is_kept();
            reviews[at].has_review |= summary.has_review;
        }
        reviews
    }

    fn describe_latest(&self, summary: &Summary, listings: &Listings) -> StoredReview {
        let key = ListingKey::from_address(&summary.caption.key);
        let is_open = listings.iter().any(|opened| {
            let is_on_its_way = self.awaits_marks(opened.id) || !opened.is_complete();
            opened.relatives().audit(opened.review()) == Some(summary.audit())
                || (opened.key == key && is_on_its_way)
        });
        StoredReview {
            id: summary.audit(),
            title: summary.caption.title.clone(),
            place: summary.caption.place.clone(),
            key,
            coverage: summary.coverage,
            has_review: false,
            bytes: 0,
            is_kept: false,
            is_open,
        }
    }
}
