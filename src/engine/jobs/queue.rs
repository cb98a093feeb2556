//! The jobs, in the order of their turns.

use std::collections::VecDeque;

use super::job::{Bench, Finished, Job, Need, Purpose, Step};
use crate::compact_sort::CompactSort;
use crate::engine::desk::{Desk, OpenedId};
use crate::protocol::{JobId, JobInfo};
use crate::tree::Progress;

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
    progress: Progress,
}

/// What came of a step that the rest of the engine must act on.
pub enum Turn {
    Rows(OpenedId),
    Cramped(JobId),
    Finished(Finished),
    Failed(Purpose, String),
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

    fn next_ready(&self, desk: &Desk) -> Option<usize> {
        self.queue.iter().position(|queued| match queued.need {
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
        let step = match queued.job.step(bench) {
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
        let info = |Queued {
                        id,
                        purpose,
                        progress,
                        ..
                    }: &Queued| JobInfo {
            id: *id,
            title: purpose.title(),
            percent: (progress.done * 100 / progress.total.max(1)).min(100) as u8,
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
