//! The jobs that open, search and attach.

use std::rc::Rc;

use super::job::{Bench, Finished, Job, Need, Step};
use crate::document::{Input, Loader};
use crate::engine::desk::{OpenedId, Stage, Tie};
use crate::import::{Format, Options};
use crate::protocol::{ListingKey, TreeKey};
use crate::tree::{
    ArchiveLoader, Attach, KeptLoader, LoadError, Progress, Search, SearchError, Tree,
};

pub struct LoadListing {
    id: OpenedId,
    input: Rc<dyn Input>,
    loader: Loader,
}

impl LoadListing {
    pub fn new(id: OpenedId, input: Rc<dyn Input>, format: Option<Format>) -> Self {
        let size_hint = Some(input.size());
        let loader = Loader::new(input.reader(), Options { format, size_hint });
        Self { id, input, loader }
    }
}

impl Job for LoadListing {
    fn step(&mut self, bench: &mut Bench) -> Result<Step, String> {
        if !bench.has_room(0) {
            return Ok(Step::Cramped);
        }
        let (opened, crew) = bench.opened_and_crew(self.id)?;
        let listing = &mut opened.grow().listing;
        let subject = listing.subject.clone();
        let is_done = self
            .loader
            .step(listing, crew)
            .map_err(|error| error.to_string())?;
        let has_rows = listing.hits.labelled_rows() > 0;
        if is_done {
            listing.rows.shrink_to_fit();
        } else if listing.subject != subject {
            // The labels have started over.
            opened.rework();
        }
        opened.input = (self.loader.format()).map(|format| (self.input.clone(), format));
        let progress = Progress {
            done: self.loader.bytes_read(),
            total: self.input.size(),
        };
        Ok(filling(self.id, is_done, has_rows, progress))
    }
}

fn filling(id: OpenedId, is_done: bool, has_rows: bool, progress: Progress) -> Step {
    match (is_done, has_rows) {
        (true, _) => Step::Done(Finished::Listing(id)),
        (false, true) => Step::Rows(progress),
        (false, false) => Step::More(progress),
    }
}

pub struct LoadArchive {
    pub key: TreeKey,
    pub loader: ArchiveLoader,
}

impl Job for LoadArchive {
    fn step(&mut self, bench: &mut Bench) -> Result<Step, String> {
        if !bench.has_room(0) {
            return Ok(Step::Cramped);
        }
        loading(&self.key, self.loader.step(), self.loader.progress())
    }
}

pub struct LoadKept {
    pub key: TreeKey,
    pub loader: KeptLoader,
}

impl Job for LoadKept {
    fn step(&mut self, bench: &mut Bench) -> Result<Step, String> {
        if !bench.has_room(0) {
            return Ok(Step::Cramped);
        }
        loading(&self.key, self.loader.step(), self.loader.progress())
    }
}

fn loading(
    key: &TreeKey,
    step: Result<Option<Tree>, LoadError>,
    progress: Progress,
) -> Result<Step, String> {
    Ok(match step.map_err(|error| error.to_string())? {
        Some(tree) => Step::Done(Finished::Tree(key.clone(), Box::new(tree))),
        None => Step::More(progress),
    })
}

pub struct AwaitFolder;

impl Job for AwaitFolder {
    fn step(&mut self, _: &mut Bench) -> Result<Step, String> {
        Ok(Step::Wait(Need::Host))
    }
}

pub struct RunSearch {
    pub id: OpenedId,
    pub search: Search,
}

impl Job for RunSearch {
    fn step(&mut self, bench: &mut Bench) -> Result<Step, String> {
        if bench.is_loading_tree {
            return Ok(Step::Wait(Need::TreeLoaded));
        }
        if !bench.has_room(0) {
            return Ok(Step::Cramped);
        }
        let ((source, opened), tie) = match bench.opened(self.id)?.key {
            ListingKey::EarlierSearch(_) => {
                (bench.desk.earlier_and_listing(self.id)?, Tie::Earlier)
            }
            _ => (bench.desk.source_and_listing(self.id)?, Tie::Exact),
        };
        if opened.stage() == Stage::Hidden {
            opened.tie_to(tie, &source.key, &source.tree);
        }
        let listing = &mut opened.grow().listing;
        listing.shapes.take();
        let is_done = match self.search.step_with(&mut source.tree, listing, bench.crew) {
            Err(SearchError::OutOfMemory(_)) => return Ok(Step::Cramped),
            step => step.map_err(|error| error.to_string())?,
        };
        if is_done {
            listing.rows.shrink_to_fit();
            listing.hits.shrink_to_fit();
        }
        let progress = self.search.progress(&source.tree);
        Ok(filling(
            self.id,
            is_done,
            !listing.rows.is_empty(),
            progress,
        ))
    }
}

pub struct AttachTree {
    id: OpenedId,
    attach: Option<Attach>,
}

impl AttachTree {
    pub fn new(id: OpenedId) -> Self {
        Self { id, attach: None }
    }
}

impl Job for AttachTree {
    fn step(&mut self, bench: &mut Bench) -> Result<Step, String> {
        if bench.is_loading_tree {
            return Ok(Step::Wait(Need::TreeLoaded));
        }
        // It makes a copy of the listing, with a location for each row.
        let listing = bench.opened(self.id)?.listing();
        let bytes = listing.copy_bytes() + listing.rows.len() as u64 * 32;
        if self.attach.is_none() && !bench.has_room(bytes) {
            return Ok(Step::Cramped);
        }
        let (source, opened) = bench.desk.source_and_listing(self.id)?;
        if !opened.is_complete() {
            return Ok(Step::Wait(Need::Complete(self.id)));
        }
        let (tree, listing) = (&mut source.tree, opened.listing());
        let attach = match &mut self.attach {
            Some(attach) => attach,
            none => none.insert(Attach::new(tree, listing).map_err(|error| error.to_string())?),
        };
        match attach.step(tree, listing) {
            None => Ok(Step::More(attach.progress(tree))),
            Some(attached) if attached.locations.iter().all(Option::is_none) => {
                Err(attached.summary)
            }
            Some(attached) => Ok(Step::Done(Finished::Attached(self.id, Box::new(attached)))),
        }
    }
}
