//! Long work, done in short steps that take turns, so that any of it can be watched and cancelled.

use std::rc::Rc;

use super::lookups::Lookup;
use super::opened::{OpenedId, Tie};
use super::rehearsal::rehearse;
use super::{Engine, Input};
use crate::import::{Format, Importer, Options, Step};
use crate::label::{Arrival, Labeller};
use crate::protocol::{JobInfo, Reply, SEARCH_KEY};
use crate::tree::{ArchiveLoader, Attach, Progress, Search, Tree};

pub struct Job {
    pub id: u32,
    /// The key of its listing, or the name of its tree.
    name: String,
    pub work: Work,
    progress: Progress,
    /// It cannot go on with another tree.
    pub has_used_tree: bool,
}

pub enum Work {
    Import(Box<Import>),
    Archive(Box<ArchiveLoader>),
    /// The host is reading it.
    Folder,
    Search(OpenedId, Box<Search>),
    Attach(OpenedId, Option<Box<Attach>>),
    Lookup(Box<Lookup>),
}

pub struct Import {
    id: OpenedId,
    input: Rc<dyn Input>,
    /// Gone once it has given all its rows.
    importer: Option<Importer>,
    labeller: Labeller,
    /// It takes the place of an open listing, so it shows only once it is complete.
    replaces: bool,
}

impl Import {
    pub fn new(id: OpenedId, input: Rc<dyn Input>, format: Option<Format>, replaces: bool) -> Self {
        let importer = Importer::new(
            input.reader(),
            Options {
                format,
                size_hint: Some(input.size()),
            },
        );
        Self {
            id,
            input,
            importer: Some(importer),
            labeller: Labeller::default(),
            replaces,
        }
    }
}

impl Work {
    pub fn listing(&self) -> Option<OpenedId> {
        match self {
            Self::Import(import) => Some(import.id),
            Self::Search(id, _) | Self::Attach(id, _) => Some(*id),
            Self::Archive(_) | Self::Folder | Self::Lookup(_) => None,
        }
    }

    pub fn loads_tree(&self) -> bool {
        matches!(self, Self::Archive(_) | Self::Folder)
    }
}

impl Job {
    pub fn info(&self) -> JobInfo {
        let title = match self.work {
            Work::Import(_) | Work::Archive(_) | Work::Folder => format!("Opening {}", self.name),
            Work::Search(..) => {
                format!("Searching for {}", self.name.trim_start_matches(SEARCH_KEY))
            }
            Work::Attach(..) => "Finding the lines in the tree".to_owned(),
            Work::Lookup(_) => format!("Looking for {}", self.name),
        };
        let percent = (self.progress.done * 100 / self.progress.total.max(1)).min(100) as u8;
        JobInfo {
            id: self.id,
            title,
            percent,
            loads_tree: self.work.loads_tree(),
        }
    }
}

/// Whether the job is finished, or why it cannot be.
type Outcome = Result<bool, String>;

impl Engine {
    pub(super) fn start(&mut self, name: String, work: Work) -> u32 {
        let (id, has_used_tree) = (self.next_serial(), matches!(work, Work::Lookup(_)));
        self.jobs.push_back(Job {
            id,
            name,
            work,
            progress: Progress { done: 0, total: 1 },
            has_used_tree,
        });
        (self.stale.workspace, self.stale.summary) = (true, true);
        id
    }

    pub(super) fn is_loading_tree(&self) -> bool {
        self.jobs.iter().any(|job| job.work.loads_tree())
    }

    fn can_run(&self, job: &Job) -> bool {
        let is_complete = |id| {
            self.position(id)
                .is_some_and(|index| self.listings[index].is_complete)
        };
        match job.work {
            Work::Import(_) | Work::Archive(_) | Work::Lookup(_) => true,
            Work::Folder => false,
            Work::Search(..) => !self.is_loading_tree(),
            Work::Attach(id, _) => !self.is_loading_tree() && is_complete(id),
        }
    }

    /// Whether [`Self::step`] has anything to do that a user is waiting for.
    pub fn has_work(&self) -> bool {
        self.jobs.iter().any(|job| self.can_run(job))
    }

    /// Does a few milliseconds of the work whose turn it is.
    pub fn step(&mut self) {
        let Some(mut job) = self
            .jobs
            .iter()
            .position(|job| self.can_run(job))
            .and_then(|index| self.jobs.remove(index))
        else {
            return;
        };
        job.has_used_tree = matches!(
            job.work,
            Work::Search(..) | Work::Attach(..) | Work::Lookup(_)
        );
        let Job {
            name,
            progress,
            work,
            ..
        } = &mut job;
        let outcome = match work {
            Work::Import(import) => self.step_import(import, progress),
            Work::Archive(loader) => self.step_archive(name, loader, progress),
            Work::Folder => Ok(false),
            Work::Search(id, search) => self.step_search(*id, search, progress),
            Work::Attach(id, attach) => self.step_attach(*id, attach, progress),
            Work::Lookup(lookup) => self.step_lookup(lookup, progress),
        };
        self.stale.progress = true;
        match outcome {
            Ok(false) => self.jobs.push_back(job),
            Ok(true) => (self.stale.workspace, self.stale.summary) = (true, true),
            Err(problem) => self.abandon(job, Some(problem)),
        }
    }

    /// Analyses a little more of the tree ahead of need.
    pub fn idle_step(&mut self) {
        if let Some(source) = &mut self.source
            && source.tree.idle_step()
        {
            rehearse(&mut source.tree);
            self.stale.workspace = true;
        }
    }

    pub fn can_idle(&self) -> bool {
        self.jobs.is_empty()
            && self
                .source
                .as_ref()
                .is_some_and(|source| !source.tree.is_settled())
    }

    fn step_import(&mut self, import: &mut Import, progress: &mut Progress) -> Outcome {
        let index = self.position(import.id).ok_or("It was closed.")?;
        let opened = &mut self.listings[index];
        let listing = &mut opened.listing;
        let subject = listing.subject.clone();
        let arrival = |importer: &Option<_>| {
            importer
                .as_ref()
                .map_or(Arrival::Complete, |_| Arrival::Ongoing)
        };
        let is_behind = !import.labeller.step(listing, arrival(&import.importer));
        if let Some(importer) = import.importer.as_mut().filter(|_| !is_behind) {
            let step = importer.step(listing).map_err(|error| error.to_string())?;
            *progress = Progress {
                done: importer.bytes_read(),
                total: import.input.size(),
            };
            opened.input = importer
                .format()
                .map(|format| (import.input.clone(), format));
            if step == Step::Done {
                import.importer = None;
            }
            import.labeller.step(listing, arrival(&import.importer));
        }
        let (key, labelled) = (opened.key.clone(), listing.hits.labelled_rows());
        let (is_done, starts_over) = (
            import.importer.is_none() && labelled == listing.rows.len(),
            listing.subject != subject,
        );
        if is_done {
            listing.rows.shrink_to_fit();
            self.complete(import.id);
        } else if labelled > 0 && !import.replaces {
            self.reveal(import.id);
            self.stale.growth |= self.is_shown(&key);
            self.stale.listing |= starts_over && self.is_shown(&key);
        }
        Ok(is_done)
    }

    fn step_archive(
        &mut self,
        name: &str,
        loader: &mut ArchiveLoader,
        progress: &mut Progress,
    ) -> Outcome {
        let tree = loader.step().map_err(|error| error.to_string())?;
        *progress = loader.progress();
        tree.map_or(Ok(false), |tree| {
            self.finish_tree(name.to_owned(), tree).map(|()| true)
        })
    }

    fn tree_and_listing(
        &mut self,
        id: OpenedId,
    ) -> Result<(&mut Tree, &mut super::Opened), String> {
        let source = self.source.as_mut().ok_or("No source is open.")?;
        Ok((
            &mut source.tree,
            self.listings
                .iter_mut()
                .find(|opened| opened.id == id)
                .ok_or("It was closed.")?,
        ))
    }

    fn step_search(
        &mut self,
        id: OpenedId,
        search: &mut Search,
        progress: &mut Progress,
    ) -> Outcome {
        let (tree, opened) = self.tree_and_listing(id)?;
        let is_done = search
            .step(tree, &mut opened.listing)
            .map_err(|error| error.to_string())?;
        *progress = search.progress(tree);
        opened.tie = Tie::Exact;
        opened.listing.shapes.take();
        let (key, has_rows) = (opened.key.clone(), !opened.listing.rows.is_empty());
        if is_done {
            self.complete(id);
            self.search_for_missing();
        } else if has_rows {
            self.reveal(id);
            self.stale.growth |= self.is_shown(&key);
        }
        Ok(is_done)
    }

    fn step_attach(
        &mut self,
        id: OpenedId,
        attach: &mut Option<Box<Attach>>,
        progress: &mut Progress,
    ) -> Outcome {
        let (tree, opened) = self.tree_and_listing(id)?;
        let attach = attach.get_or_insert_with(|| Box::new(Attach::new(tree, &opened.listing)));
        let Some(attached) = attach.step(tree, &opened.listing) else {
            *progress = attach.progress(tree);
            return Ok(false);
        };
        if attached.locations.iter().all(Option::is_none) {
            return Err(attached.summary);
        }
        // With paths and scopes it is another version of the listing, to which the marks are carried.
        let had_review = opened.has_review();
        let earlier = std::mem::take(&mut opened.review);
        opened.listing = attached.listing;
        opened.listing.marks = Default::default();
        (opened.tie, opened.stored_id) = (Tie::Attached(attached.locations), None);
        if had_review {
            opened.review.merge(&mut opened.listing, &earlier);
        }
        self.forget_history_of(id);
        self.complete(id);
        self.tell(attached.summary);
        Ok(true)
    }

    pub(super) fn cancel(&mut self, id: u32) {
        self.cancel_where(|job| job.id == id);
    }

    pub(super) fn cancel_where(&mut self, is_doomed: impl Fn(&Job) -> bool) {
        while let Some(job) = self
            .jobs
            .iter()
            .position(&is_doomed)
            .and_then(|index| self.jobs.remove(index))
        {
            self.abandon(job, None);
        }
    }

    /// A part of a listing could be taken for the whole, so it goes too.
    fn abandon(&mut self, job: Job, problem: Option<String>) {
        (self.stale.workspace, self.stale.summary) = (true, true);
        match job.work {
            Work::Lookup(lookup) => self.outbox.send(Reply::Answer(
                lookup.question,
                Err(problem.unwrap_or_else(|| "Cancelled.".to_owned())),
            )),
            Work::Attach(..) => problem
                .into_iter()
                .for_each(|problem| self.complain(format!("The tree was not attached. {problem}"))),
            Work::Import(import) if import.replaces => {
                self.remove(import.id);
                problem.into_iter().for_each(|problem| {
                    self.complain(format!(
                        "{} cannot be read in that format. {problem}",
                        job.name
                    ))
                });
            }
            Work::Archive(_) | Work::Folder => {
                self.fail(&job.name, problem);
                // What waited for this tree is not to be answered from another.
                self.cancel_where(|job| {
                    !job.has_used_tree && matches!(job.work, Work::Search(..) | Work::Attach(..))
                });
            }
            work => {
                self.fail(&job.name, problem);
                work.listing().into_iter().for_each(|id| self.remove(id));
            }
        }
    }

    /// Announces a folder that the host will read, and gives the number of its job.
    pub fn begin_folder(&mut self, name: String) -> u32 {
        self.start_tree(name, Work::Folder)
    }

    /// Returns whether the folder is still wanted.
    pub fn folder_progress(&mut self, id: u32, progress: Progress) -> bool {
        self.stale.progress = true;
        self.jobs
            .iter_mut()
            .find(|job| job.id == id)
            .map(|job| job.progress = progress)
            .is_some()
    }

    pub fn end_folder(&mut self, id: u32, tree: Result<Tree, String>) {
        let Some(job) = self
            .jobs
            .iter()
            .position(|job| job.id == id)
            .and_then(|index| self.jobs.remove(index))
        else {
            return;
        };
        (self.stale.workspace, self.stale.summary) = (true, true);
        if let Err(problem) = tree.and_then(|tree| self.finish_tree(job.name.clone(), tree)) {
            self.abandon(job, Some(problem));
        }
    }
}
