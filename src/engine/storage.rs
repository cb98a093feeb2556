//! The engine's side of browser storage: what it asks its host to do there, and what it hears back.

use super::Engine;
use super::opened::{Opened, OpenedId, progress};
use crate::protocol::{self, ListingInfo, Origin, unused_key};
use crate::review::{self, Found, ListingId, StoreError, StoredReview, Unsaved, Wanted};

/// The host does these in order, and after each tells [`Engine::stored`].
pub enum Chore {
    /// Hands each kept listing to [`Engine::reopen_kept`].
    Start,
    Save(Unsaved),
    /// Hands [`Engine::absorb`] what [`Engine::wanted`] asks for.
    Find(u32),
    Unkeep(ListingId),
    Erase(Vec<ListingId>),
    EraseAll,
    /// Nothing but a fresh list of what is stored.
    List,
}

#[derive(Default)]
pub struct Storage {
    chores: Vec<Chore>,
    /// Listings with changes to save, and whether their code is to be saved too.
    changed: Vec<(OpenedId, bool)>,
    /// Saves that the host has been given and has not finished.
    saving: usize,
    reviews: Vec<StoredReview>,
    /// There may be marks to find: some are stored, or were made in this tab.
    has_marks: bool,
    pub is_starting: bool,
    problem: Option<StoreError>,
}

/// A stored title is the listing's own and then its key, so that a kept listing gets its address back.
fn title_and_key(stored: &StoredReview) -> (&str, &str) {
    stored
        .title
        .split_once('\n')
        .unwrap_or((&stored.title, &stored.title))
}

fn name(stored: &StoredReview) -> String {
    stored
        .ids
        .first()
        .map(|id| format!("{:x}", id.0))
        .unwrap_or_default()
}

impl Storage {
    pub fn start(&mut self) {
        self.is_starting = true;
        self.chores.push(Chore::Start);
    }

    fn keeps(&self, opened: &Opened) -> bool {
        opened
            .stored_id
            .is_some_and(|id| self.reviews.iter().any(|stored| stored.kept.contains(&id)))
    }

    pub fn is_saving(&self) -> bool {
        self.saving > 0
    }

    /// That storage is refused or full matters only to someone who has marked something.
    pub fn problem(&self, listings: &[Opened]) -> Option<String> {
        let matters = |error: &&StoreError| {
            matches!(error, StoreError::Newer | StoreError::Damaged)
                || listings.iter().any(Opened::has_review)
        };
        self.problem
            .as_ref()
            .filter(matters)
            .map(ToString::to_string)
    }

    pub fn info(&self, opened: &Opened) -> ListingInfo {
        let mut info = opened.info(self.keeps(opened));
        info.is_at_risk |= self.problem.is_some() && opened.has_unwritten_marks;
        info
    }

    pub fn describe(&self, listings: &[Opened]) -> Vec<protocol::StoredReview> {
        let describe = |stored: &StoredReview| {
            let (title, key) = title_and_key(stored);
            protocol::StoredReview {
                id: name(stored),
                title: title.to_owned(),
                key: key.to_owned(),
                progress: progress(&stored.progress),
                bytes: stored.bytes,
                is_kept: !stored.kept.is_empty(),
                is_open: listings.iter().any(|opened| {
                    opened.review.is_of(stored)
                        || (opened.key == key && (opened.awaits_marks || !opened.is_complete))
                }),
            }
        };
        self.reviews.iter().map(describe).collect()
    }
}

impl Engine {
    /// `now` is in milliseconds since 1970.
    pub fn take_chores(&mut self, now: u64) -> Vec<Chore> {
        let mut chores = Vec::new();
        for (id, with_code) in std::mem::take(&mut self.storage.changed) {
            let Some(opened) = self.listings.iter_mut().find(|opened| opened.id == id) else {
                continue;
            };
            let title = format!("{}\n{}", opened.info(false).title(), opened.key);
            let Opened {
                listing,
                review,
                import,
                ..
            } = opened;
            let mut unsaved = if with_code {
                review.keep(listing, &title, now)
            } else {
                review.take_unsaved(listing, &title, now)
            };
            unsaved.import = import.take();
            if !unsaved.is_empty() {
                opened.stored_id = Some(review.id(listing));
                (self.storage.saving, self.storage.has_marks) = (self.storage.saving + 1, true);
                self.stale.workspace = true;
                chores.push(Chore::Save(unsaved));
            }
        }
        chores.append(&mut self.storage.chores);
        chores
    }

    pub(super) fn save(&mut self, index: usize) {
        self.storage.changed.push((self.listings[index].id, false));
        if self.listings[index].has_unwritten_marks || self.listings[index].has_review() {
            (self.listings.iter_mut().enumerate())
                .for_each(|(other, opened)| opened.may_lack_marks |= other != index);
        }
    }

    pub(super) fn find_marks(&mut self, index: usize) {
        let opened = &mut self.listings[index];
        if opened.is_complete
            && (self.storage.has_marks || self.storage.is_starting || opened.has_review())
        {
            opened.awaits_marks = true;
            self.storage.chores.push(Chore::Find(opened.id.0));
        }
    }

    /// Another tab has changed what is stored, or this one has erased some of it.
    pub fn storage_changed(&mut self) {
        self.storage.has_marks = true;
        (0..self.listings.len()).for_each(|index| self.find_marks(index));
        self.storage.chores.push(Chore::List);
    }

    pub(super) fn keep(&mut self, key: &str, keep: bool) {
        let Some(opened) = self
            .position_of_key(key)
            .map(|index| &self.listings[index])
            .filter(|opened| opened.is_complete)
        else {
            return;
        };
        if keep {
            return self.storage.changed.push((opened.id, true));
        }
        let versions = self
            .storage
            .reviews
            .iter()
            .filter(|stored| opened.review.is_of(stored))
            .flat_map(|stored| &stored.kept);
        self.storage
            .chores
            .extend(versions.copied().map(Chore::Unkeep));
    }

    pub(super) fn erase(&mut self, id: Option<&str>) {
        let ids = self
            .storage
            .reviews
            .iter()
            .find(|stored| Some(name(stored).as_str()) == id)
            .map(|stored| stored.ids.clone());
        self.storage.chores.extend(if id.is_none() {
            Some(Chore::EraseAll)
        } else {
            ids.map(Chore::Erase)
        });
        for id in Vec::from_iter(self.listings.iter().map(|opened| opened.id)) {
            self.forget_history_of(id);
        }
        if self.storage.problem.is_some() {
            // There may be room now for what is waiting.
            self.storage.saving += 1;
            self.storage.chores.push(Chore::Save(Unsaved::default()));
        }
        self.storage_changed();
    }

    pub fn wanted(&self, id: u32) -> Option<Wanted> {
        let opened = &self.listings[self.position(OpenedId(id))?];
        Some(opened.review.wanted(&opened.listing))
    }

    pub fn absorb(&mut self, id: u32, found: Result<Found, StoreError>) {
        let Some(index) = self.position(OpenedId(id)) else {
            return;
        };
        let mut opened = self.listings.remove(index);
        opened.awaits_marks = false;
        let before = opened.listing.marks.clone();
        match found {
            Ok(found) => opened.review.absorb(&mut opened.listing, found),
            Err(error) => self.storage.problem = Some(error),
        }
        if opened.has_review()
            || self
                .storage
                .reviews
                .iter()
                .any(|stored| opened.review.is_of(stored))
        {
            opened.stored_id = Some(opened.review.id(&opened.listing));
        }
        for other in self
            .listings
            .iter()
            .filter(|other| other.is_complete && other.has_review())
        {
            if opened.review.gone_count() > 0 {
                opened.review.recall(&other.review, &other.listing);
            }
        }
        let (has_changed, key) = (before != opened.listing.marks, opened.key.clone());
        self.listings.insert(index, opened);
        if has_changed {
            self.listing_changed(&key);
        }
        (self.stale.summary, self.stale.workspace) = (true, true);
    }

    pub fn reopen_kept(&mut self, stored: &StoredReview, file: &[u8]) {
        let (title, key) = title_and_key(stored);
        // The site's own listing or a report's may be the very one that was kept.
        let is_it = |opened: &Opened| {
            opened.review.is_of(stored) || (opened.key == key && opened.origin == Origin::Bundled)
        };
        if self.listings.iter().any(is_it) {
            return;
        }
        match review::read_file(file) {
            Ok((listing, review)) => {
                let key = unused_key(key, |key| {
                    self.listings.iter().any(|opened| opened.key == key)
                });
                self.open_reviewed(key, Origin::Kept, listing, review);
            }
            Err(error) => {
                self.complain(format!("The kept listing {title} was not opened. {error}"))
            }
        }
    }

    /// A chore has ended. `reviews` is what is stored now, if that could be read.
    pub fn stored(
        &mut self,
        done: Done,
        outcome: Result<(), StoreError>,
        reviews: Option<Vec<StoredReview>>,
    ) {
        match done {
            Done::Start => (self.storage.is_starting, self.stale.summary) = (false, true),
            Done::Save => {
                self.storage.saving -= 1;
                self.storage.problem = None;
            }
            Done::Other => {}
        }
        if let Err(error) = outcome {
            self.storage.problem = Some(error);
        }
        if let Some(reviews) = reviews {
            self.storage.reviews = reviews;
        }
        self.storage.has_marks |= !self.storage.reviews.is_empty();
        self.catch_up_on_marks();
        self.stale.workspace = true;
    }

    /// A listing looks for marks made on other listings at once if it is known to be a version of the
    /// one just marked, and otherwise when it is shown.
    pub(super) fn catch_up_on_marks(&mut self) {
        for index in 0..self.listings.len() {
            let opened = &self.listings[index];
            let is_sibling = self
                .storage
                .reviews
                .first()
                .is_some_and(|latest| opened.review.is_of(latest));
            if (is_sibling || self.is_shown(&opened.key))
                && std::mem::take(&mut self.listings[index].may_lack_marks)
            {
                self.find_marks(index);
            }
        }
    }
}

#[derive(Clone, Copy)]
pub enum Done {
    Start,
    Save,
    Other,
}
