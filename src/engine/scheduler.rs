//! Decides how long the engine works before it speaks or listens again.

/// How long the engine works before it looks for new requests.
const SLICE_MILLISECONDS: f64 = 5.0;
/// Progress is shown at most this often, and never so often that showing it slows the work much.
const PROGRESS_MILLISECONDS: f64 = 100.0;
const WORK_PER_SHOWING: f64 = 12.0;

/// What is scheduled. Times are in milliseconds.
pub trait Worker {
    fn now(&self) -> f64;
    /// Whether the user is waiting to see other rows, which comes before any long work.
    fn owes_rows(&self) -> bool;
    /// Whether any job is under way, even one that waits.
    fn has_jobs(&self) -> bool;
    /// Does a few milliseconds of what a user is waiting for, if there is any. Returns whether
    /// there was.
    fn step_job(&mut self) -> bool;
    /// Likewise for work ahead of need.
    fn step_idle(&mut self) -> bool;
    /// `is_due` says that the progress of long work is worth showing again.
    fn publish(&mut self, is_due: bool);
}

#[derive(Default)]
pub struct Scheduler {
    /// When progress is next shown. `None` while there is no job to show it for.
    progress_due: Option<f64>,
    /// Something has happened that the page has not heard of. Idle work waits for that.
    has_news: bool,
}

impl Scheduler {
    pub fn note_news(&mut self) {
        self.has_news = true;
    }

    /// Runs one time slice, and says whether another is wanted at once.
    pub fn run(&mut self, worker: &mut impl Worker) -> bool {
        let start = worker.now();
        let due = *self
            .progress_due
            .get_or_insert(start + PROGRESS_MILLISECONDS);
        let mut has_more = true;
        if !worker.owes_rows() {
            while has_more && worker.now() < start + SLICE_MILLISECONDS {
                if worker.step_job() {
                    self.has_news = true;
                } else if self.has_news {
                    break;
                } else {
                    has_more = worker.step_idle();
                }
            }
        }
        let before = worker.now();
        worker.publish(before >= due);
        self.has_news = false;
        if !worker.has_jobs() {
            self.progress_due = None;
        } else if before >= due {
            let now = worker.now();
            self.progress_due =
                Some(now + PROGRESS_MILLISECONDS.max((now - before) * WORK_PER_SHOWING));
        }
        has_more
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each step takes 2 ms. Its log has a letter for each call: job, idle, publish, or due publish.
    #[derive(Default)]
    struct Fake {
        time: f64,
        job_steps: u32,
        idle_steps: u32,
        owes_rows: bool,
        publishing_takes: f64,
        log: String,
    }

    impl Fake {
        fn step(&mut self, letter: char) -> bool {
            let left = if letter == 'j' {
                &mut self.job_steps
            } else {
                &mut self.idle_steps
            };
            let Some(fewer) = left.checked_sub(1) else {
                return false;
            };
            *left = fewer;
            self.time += 2.0;
            self.log.push(letter);
            true
        }

        fn run(mut self) -> String {
            let mut scheduler = Scheduler::default();
            scheduler.note_news();
            while scheduler.run(&mut self) {}
            self.log
        }
    }

    impl Worker for Fake {
        fn now(&self) -> f64 {
            self.time
        }

        fn owes_rows(&self) -> bool {
            self.owes_rows
        }

        fn has_jobs(&self) -> bool {
            self.job_steps > 0
        }

        fn step_job(&mut self) -> bool {
            self.step('j')
        }

        fn step_idle(&mut self) -> bool {
            self.step('i')
        }

        fn publish(&mut self, is_due: bool) {
            self.owes_rows = false;
            self.time += if is_due { self.publishing_takes } else { 0.0 };
            self.log.push(if is_due { 'P' } else { 'p' });
        }
    }

    #[test]
    fn rows_come_first_then_jobs_in_slices_and_idle_work_only_after_the_news() {
        let fake = Fake {
            job_steps: 4,
            idle_steps: 2,
            owes_rows: true,
            ..Fake::default()
        };
        assert_eq!(fake.run(), "pjjjpjpiip");
    }

    #[test]
    fn progress_that_is_slow_to_show_is_shown_less_often() {
        let showings = |publishing_takes| {
            let fake = Fake {
                job_steps: 600,
                publishing_takes,
                ..Fake::default()
            };
            fake.run().matches('P').count()
        };
        assert_eq!([showings(1.0), showings(50.0)], [11, 2]);
    }
}
