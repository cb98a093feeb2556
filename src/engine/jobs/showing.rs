//! The jobs that a lens may call for before its result can be shown.

use super::job::{Bench, Finished, Job, Step};
use crate::document::Relabelling;
use crate::engine::desk::OpenedId;
use crate::tree::Progress;

/// Compares or joins listings, or runs a slow filter.
pub struct Present;

impl Job for Present {
    fn step(&mut self, bench: &mut Bench) -> Result<Step, String> {
        if !bench.has_room(bench.presenter.bytes_needed()) {
            return Ok(Step::Cramped);
        }
        Ok(
            match (bench.presenter).work(&bench.desk.listings, bench.outbox) {
                Some(progress) => Step::More(progress),
                None => Step::Done(Finished::Nothing),
            },
        )
    }
}

pub struct Relabel {
    pub id: OpenedId,
    /// The revision of the rows that it is of.
    pub content: u32,
    pub relabelling: Relabelling,
}

impl Job for Relabel {
    fn step(&mut self, bench: &mut Bench) -> Result<Step, String> {
        if !bench.has_room(0) {
            return Ok(Step::Cramped);
        }
        let (opened, crew) = bench.opened_and_crew(self.id)?;
        let content = opened.revisions().content;
        if std::mem::replace(&mut self.content, content) != content {
            self.relabelling.start_over();
        }
        let is_done = self.relabelling.step(opened.consult().0, crew);
        if is_done.map_err(|error| error.to_string())? {
            self.relabelling.apply(opened.rework());
            return Ok(Step::Done(Finished::Nothing));
        }
        let total = opened.listing().rows.len();
        Ok(Step::More(Progress::of(
            self.relabelling.rows_done(),
            total,
        )))
    }
}
