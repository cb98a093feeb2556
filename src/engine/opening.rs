//! Opens and closes listings and trees.
//!
//! Invariant: what is open is replaced only once its replacement has proved good.

use std::rc::Rc;

use super::input::{Input, Kind, read_review};
use super::jobs::{self, Work};
use super::opened::{Opened, OpenedId, Tie};
use super::{Engine, Source};
use crate::export::share;
use crate::import::Format;
use crate::label::{chosen_subject, label_all};
use crate::model::Listing;
use crate::protocol::{Lens, Origin, Reply, SEARCH_KEY, counted, in_bytes};
use crate::review::{Import, Review};
use crate::tree::{ArchiveLoader, Search, Tree};

impl Engine {
    pub(super) fn open(&mut self, key: String, origin: Origin, input: Rc<dyn Input>) {
        // A kept listing may have got there first.
        if origin.is_quiet() && self.listings.iter().any(|opened| opened.key == key) {
            return;
        }
        let outcome = Kind::of(&mut input.reader())
            .map_err(|error| error.to_string())
            .and_then(|(kind, _)| {
                match kind {
                    Kind::Archive => {
                        let loader = ArchiveLoader::new(input.reader())
                            .map_err(|error| error.to_string())?;
                        self.start_tree(key.clone(), Work::Archive(Box::new(loader)));
                    }
                    Kind::Review => {
                        let (listing, review) = read_review(input.reader())?;
                        self.open_reviewed(key.clone(), origin, listing, review);
                    }
                    Kind::Listing => {
                        let id = self.add(key.clone(), origin, Listing::default());
                        self.start(
                            key.clone(),
                            Work::Import(Box::new(jobs::Import::new(id, input, None, false))),
                        );
                    }
                }
                Ok(())
            });
        if let Err(problem) = outcome {
            self.fail(&key, Some(problem));
        }
    }

    pub(super) fn open_shared(&mut self, key: String, payload: &str) {
        match share::unpack(payload) {
            Ok(bytes) => {
                self.close(&key);
                self.open(key, Origin::Bundled, Rc::new(Rc::<[u8]>::from(bytes)));
            }
            Err(error) => self.complain(error.to_string()),
        }
    }

    /// A colleague's review of what is open already is merged into it.
    pub(super) fn open_reviewed(
        &mut self,
        key: String,
        origin: Origin,
        listing: Listing,
        review: Review,
    ) {
        let mut by_preference: Vec<_> = (0..self.listings.len())
            .rev()
            .filter(|_| !origin.is_quiet())
            .collect();
        by_preference.sort_by_key(|&index| !self.is_shown(&self.listings[index].key));
        let same_audit = by_preference.into_iter().find(|&index| {
            let opened = &mut self.listings[index];
            opened.is_complete && opened.review.is_same_audit(&opened.listing, &review)
        });
        if let Some(index) = same_audit {
            return self.merge(index, &key, &review);
        }
        let id = self.add(key, origin, listing);
        if let Some(opened) = self.listings.last_mut() {
            opened.review = review;
            opened.import = Some(if origin.is_quiet() {
                Import::Once
            } else {
                Import::Asked
            });
        }
        self.complete(id);
    }

    pub(super) fn reread(&mut self, key: &str, format: Option<Format>) {
        let Some(opened) = self.position_of_key(key).map(|index| &self.listings[index]) else {
            return;
        };
        if let Some((input, _)) = opened.input.clone() {
            let id = self.add(key.to_owned(), opened.origin, Listing::default());
            self.start(
                key.to_owned(),
                Work::Import(Box::new(jobs::Import::new(id, input, format, true))),
            );
        }
    }

    /// A search that the address calls for, and not the user, leaves the view alone.
    pub(super) fn search(&mut self, query: &str, is_asked_for: bool) {
        let search = match Search::new(query) {
            Ok(search) => search,
            Err(error) => return self.outbox.send(Reply::BadSearch(error)),
        };
        if self.source.is_none() && !self.is_loading_tree() {
            return self.complain(
                "No source is open to search. Open or drop a folder or an archive first."
                    .to_owned(),
            );
        }
        self.cancel_where(|job| matches!(job.work, Work::Search(..)));
        let key = format!("{SEARCH_KEY}{query}");
        let id = self.add(
            key.clone(),
            if is_asked_for {
                Origin::File
            } else {
                Origin::Bundled
            },
            search.listing(),
        );
        self.start(key, Work::Search(id, Box::new(search)));
    }

    pub(super) fn search_for_missing(&mut self) {
        let is_missing = |key: &&String| !self.listings.iter().any(|opened| opened.key == **key);
        let lens = self.viewer.lens();
        let query = lens
            .listings
            .iter()
            .chain(&lens.against)
            .filter(is_missing)
            .find_map(|key| key.strip_prefix(SEARCH_KEY))
            .map(str::to_owned);
        if let Some(query) = query.filter(|_| {
            self.source.is_some()
                && !self
                    .jobs
                    .iter()
                    .any(|job| matches!(job.work, Work::Search(..)))
        }) {
            self.search(&query, false);
        }
    }

    pub(super) fn attach(&mut self, key: &str) {
        if let Some(index) = self.position_of_key(key) {
            self.start(key.to_owned(), Work::Attach(self.listings[index].id, None));
        }
    }

    pub(super) fn add(&mut self, key: String, origin: Origin, listing: Listing) -> OpenedId {
        let id = OpenedId(self.next_serial());
        self.listings.push(Opened::new(id, key, origin, listing));
        id
    }

    /// Tells the page of a listing, in place of any other with its key.
    pub(super) fn reveal(&mut self, id: OpenedId) {
        let Some(index) = self
            .position(id)
            .filter(|&index| !self.listings[index].is_revealed)
        else {
            return;
        };
        let (key, origin) = (
            self.listings[index].key.clone(),
            self.listings[index].origin,
        );
        let replaced = self.position_of_key(&key);
        self.listings[index].is_revealed = true;
        if let Some(replaced) = replaced {
            self.listings[index].has_unwritten_marks |= self.listings[replaced].has_unwritten_marks;
            self.listings.swap(index, replaced);
            self.retire(index);
        }
        self.listing_changed(&key);
        if !origin.is_quiet() {
            self.announce(key);
        }
    }

    /// The result of the same search in an earlier tree stays, to compare with.
    fn retire(&mut self, index: usize) {
        let opened = &self.listings[index];
        let earlier = opened
            .key
            .strip_prefix(SEARCH_KEY)
            .filter(|_| opened.is_complete && !matches!(opened.tie, Tie::Exact));
        let (id, earlier) = (opened.id, earlier.map(|query| format!("{query} (earlier)")));
        match earlier {
            Some(key) => {
                self.close(&key);
                self.listings
                    .iter_mut()
                    .filter(|opened| opened.id == id)
                    .for_each(|opened| opened.key.clone_from(&key));
            }
            None => self.remove(id),
        }
    }

    /// Goes to a listing, and tells the page to follow, which saves it asking.
    pub(super) fn announce(&mut self, key: String) {
        self.publish_workspace();
        self.outbox.send(Reply::Opened {
            key: key.clone(),
            generation: self.generation,
        });
        let lens = self.viewer.lens();
        if lens.listings != [key.as_str()] || lens.against.is_some() {
            let symbol = self
                .position_of_key(&key)
                .and_then(|index| self.listings[index].chosen.clone())
                .map(|(typed, _)| typed);
            self.show(
                Lens {
                    listings: vec![key],
                    symbol,
                    ..Lens::default()
                },
                None,
            );
        }
    }

    pub(super) fn complete(&mut self, id: OpenedId) {
        let Some(index) = self.position(id) else {
            return;
        };
        self.listings[index].finish();
        let key = self.listings[index].key.clone();
        self.save(index);
        self.find_marks(index);
        self.reveal(id);
        self.follow_chosen_symbol();
        self.listing_changed(&key);
    }

    pub(super) fn listing_changed(&mut self, key: &str) {
        self.stale.workspace = true;
        self.stale.listing |= self.is_shown(key);
    }

    pub(super) fn follow_chosen_symbol(&mut self) {
        let lens = self.viewer.lens();
        let ([key], None) = (&lens.listings[..], &lens.against) else {
            return;
        };
        let (typed, Some(index)) = (lens.symbol.clone(), self.position_of_key(key)) else {
            return;
        };
        let opened = &mut self.listings[index];
        if !opened.is_complete || opened.chosen.as_ref().map(|(chosen, _)| chosen) == typed.as_ref()
        {
            return;
        }
        let subject = match typed.as_deref().map(chosen_subject).transpose() {
            Ok(subject) => subject,
            Err(error) => return self.complain(format!("That symbol cannot be used. {error}.")),
        };
        let own = opened
            .chosen
            .take()
            .map_or_else(|| opened.listing.subject.clone(), |(_, own)| own);
        opened.listing.subject = subject.unwrap_or_else(|| own.clone());
        opened.chosen = typed.map(|typed| (typed, own));
        label_all(&mut opened.listing);
        (self.stale.listing, self.stale.workspace) = (true, true);
    }

    /// `problem` is `None` where the user cancelled.
    pub(super) fn fail(&mut self, key: &str, problem: Option<String>) {
        self.outbox.send(Reply::Failed(key.to_owned()));
        if let Some(problem) = problem {
            self.complain(format!(
                "{} was not opened. {problem}",
                key.trim_start_matches(SEARCH_KEY)
            ));
        }
    }

    pub(super) fn close(&mut self, key: &str) {
        while let Some(opened) = self.listings.iter().find(|opened| opened.key == key) {
            self.remove(opened.id);
        }
    }

    pub(super) fn remove(&mut self, id: OpenedId) {
        self.jobs.retain(|job| job.work.listing() != Some(id));
        self.forget_history_of(id);
        if let Some(index) = self.position(id) {
            let opened = self.listings.remove(index);
            self.listing_changed(&opened.key);
        }
    }

    pub(super) fn start_tree(&mut self, name: String, work: Work) -> u32 {
        /// Beside a tree larger than this, another might not fit in memory.
        const LARGE_BYTES: u64 = 1 << 30;
        self.jobs.retain(|job| !job.work.loads_tree());
        if let Some(large) = self
            .source
            .as_ref()
            .filter(|source| source.tree.text_bytes() > LARGE_BYTES)
        {
            self.tell(format!("{} was closed to make room.", large.name));
            self.set_source(None);
        }
        self.start(name, work)
    }

    pub(super) fn finish_tree(&mut self, name: String, tree: Tree) -> Result<(), String> {
        if tree.file_count() == 0 {
            return Err(format!(
                "It holds no text file. {}",
                tree.notices().join(" ")
            ));
        }
        if self.jobs.is_empty()
            && !self
                .viewer
                .lens()
                .listings
                .iter()
                .any(|key| key.starts_with(SEARCH_KEY) && self.position_of_key(key).is_none())
        {
            let size = format!(
                "{}, {}",
                counted(tree.file_count(), "file"),
                in_bytes(tree.text_bytes())
            );
            self.tell(format!(
                "{name} is ready to search: {size}. {}",
                tree.notices().join(" ")
            ));
        }
        let serial = self.next_serial();
        self.set_source(Some(Source {
            serial,
            name,
            notices: tree.notices(),
            tree,
        }));
        self.search_for_missing();
        Ok(())
    }

    pub(super) fn set_source(&mut self, source: Option<Source>) {
        self.cancel_where(|job| job.has_used_tree);
        self.listings
            .iter_mut()
            .for_each(|opened| opened.tie = Tie::None);
        self.source = source;
        (self.stale.workspace, self.stale.page) = (true, true);
    }
}
