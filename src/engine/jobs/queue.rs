//! The jobs, in the order of their turns.

use std::collections::VecDeque;

use super::job::{Bench, Finished, Job, Need, Purpose, Step};
use super::supply::Supply;
use crate::compact_sort::CompactSort;
use crate::engine::desk::{Desk, OpenedId};
use crate::engine::port::Outbox;
use crate::protocol::{JobId, JobInfo, Stall};
use crate::tree::{Piece, Progress};

#[derive(Default)]
pub struct Jobs {
    queue: VecDeque<Queued>,
    last_id: u32,
}

pub struct Queued {
    pub id: JobId,
    pub purpose: Purpose,
    /// It has done more than wait, so it cannot go on with another tree.
    pub has_begun: bool,
    job: Box<dyn Job>,
    need: Option<Need>,
    supply: Supply,
    progress: Progress,
}

/// What came of a step that the rest of the engine must act on.
pub enum Turn {
    Rows(OpenedId),
    Cramped(JobId),
    Finished(Finished),
    Failed(Purpose, String),
}

impl Queued {
    /// Steps the job, and orders the pieces that it asked for.
    fn step(&mut self, bench: &mut Bench) -> Result<Step, String> {
        // What was asked for between steps is not this job's.
        self.job
            .shelf(bench.desk)
            .map(|shelf| shelf.pieces.take_wants());
        let step = self.job.step(bench)?;
        if let Some(shelf) = self
            .job
            .shelf(bench.desk)
            .filter(|_| !matches!(step, Step::Done(_)))
        {
            let wants = shelf
                .pieces
                .take_wants()
                .map_err(|error| format!("{}: {error}", shelf.tree))?;
            self.supply
                .order(self.id, shelf.tree, shelf.keeps, wants, bench.outbox);
        }
        Ok(step)
    }

    /// Until its own work has begun, that of its fetches.
    fn percent(&self) -> u8 {
        let progress = if self.progress.done == 0 {
            self.supply.progress()
        } else {
            self.progress
        };
        (progress.done * 100 / progress.total.max(1)).min(100) as u8
    }
}

impl Jobs {
    pub fn start(&mut self, purpose: Purpose, job: impl Job + 'static) -> JobId {
        self.last_id += 1;
        self.queue.push_back(Queued {
            id: JobId(self.last_id),
            // A lookup is made for the tree that is open now.
            has_begun: matches!(purpose, Purpose::Lookup(..) | Purpose::Survey(_)),
            purpose,
            job: Box::new(job),
            need: None,
            supply: Supply::default(),
            progress: Progress { done: 0, total: 1 },
        });
        JobId(self.last_id)
    }

    pub fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    pub fn any(&self, test: impl Fn(&Purpose) -> bool) -> bool {
        self.queue.iter().any(|queued| test(&queued.purpose))
    }

    /// Takes out the first job that passes the test.
    pub fn take(&mut self, test: impl Fn(&Queued) -> bool) -> Option<(JobId, Purpose)> {
        let taken = self.queue.remove(self.queue.iter().position(test)?)?;
        Some((taken.id, taken.purpose))
    }

    /// For a job that the host works on.
    pub fn report(&mut self, id: JobId, progress: Progress) {
        for queued in self.queue.iter_mut().filter(|queued| queued.id == id) {
            queued.progress = progress;
        }
    }

    fn find(&mut self, id: JobId) -> Option<&mut Queued> {
        self.queue.iter_mut().find(|queued| queued.id == id)
    }

    pub fn deliver(
        &mut self,
        id: JobId,
        piece: Piece,
        packed: Option<Vec<u8>>,
        was_downloaded: bool,
        desk: &mut Desk,
    ) {
        if let Some(queued) = self.find(id) {
            if let Some((packed, shelf)) = packed.zip(queued.job.shelf(desk)) {
                shelf.pieces.supply(packed);
            }
            queued.supply.note_arrival(piece, was_downloaded);
        }
    }

    pub fn stall(&mut self, id: JobId, stall: Stall) {
        if let Some(queued) = self.find(id) {
            queued.supply.note_stall(stall);
        }
    }

    pub fn proceed(&mut self, id: JobId, outbox: &mut Outbox) {
        if let Some(queued) = self.find(id) {
            queued.supply.proceed(id, outbox);
        }
    }

    fn next_ready(&self, desk: &Desk) -> Option<usize> {
        self.queue.iter().position(|queued| match queued.need {
            _ if queued.supply.is_waiting() => false,
            None => true,
            Some(Need::TreeLoaded) => !self.any(Purpose::loads_tree),
            Some(Need::Complete(id)) => desk.listings.get(id).is_none_or(|it| it.is_complete()),
            Some(Need::Host) => false,
        })
    }

    pub fn is_any_ready(&self, desk: &Desk) -> bool {
        self.next_ready(desk).is_some()
    }

    /// Steps the job whose turn it is.
    pub fn step(&mut self, bench: &mut Bench) -> Option<Turn> {
        let mut queued = self.queue.remove(self.next_ready(bench.desk)?)?;
        let step = match queued.step(bench) {
            Ok(Step::Done(finished)) => return Some(Turn::Finished(finished)),
            Err(problem) => return Some(Turn::Failed(queued.purpose, problem)),
            Ok(step) => step,
        };
        queued.need = None;
        match step {
            Step::More(progress) | Step::Rows(progress) => {
                queued.progress = progress;
                queued.has_begun = true;
            }
            Step::Wait(need) => queued.need = Some(need),
            Step::Cramped | Step::Done(_) => {}
        }
        let turn = match step {
            Step::Rows(_) => queued.purpose.listing().map(Turn::Rows),
            Step::Cramped => Some(Turn::Cramped(queued.id)),
            _ => None,
        };
        self.queue.push_back(queued);
        turn
    }

    /// Of those that pass the test, in the order that they started.
    pub fn infos(&self, test: impl Fn(&&Queued) -> bool) -> Vec<JobInfo> {
        let info = |queued @ Queued {
                        id,
                        purpose,
                        supply,
                        ..
                    }: &Queued| JobInfo {
            id: *id,
            title: purpose.title(),
            percent: queued.percent(),
            stall: supply.stall().cloned(),
            downloaded: supply.stall().map_or(0, |_| supply.downloaded()),
            tree: match purpose {
                Purpose::Tree(key) => Some(key.clone()),
                _ => None,
            },
            is_search: matches!(purpose, Purpose::Search(..)),
        };
        let mut infos: Vec<_> = self.queue.iter().filter(test).map(info).collect();
        infos.compact_sort_by_key(|info| info.id);
        infos
    }
}
