//! The jobs that write files. Each part goes to the host at once, so no file is ever held whole.

use super::job::{Bench, Finished, Job, Step};
use crate::engine::desk::{Opened, OpenedId, Revisions};
use crate::engine::port::Effect;
use crate::engine::presenter::Edition;
use crate::export::{Export, Format};
use crate::model::RowId;
use crate::protocol::QuestionId;
use crate::review::FileWriter;
use crate::tree::{Progress, write_kept};

/// A file must be of one moment. The user's own requests wait for it, but another tab's marks do not.
const HAS_CHANGED: &str = "The listing changed while it was being written. Please try again.";

pub struct ExportRows {
    pub question: QuestionId,
    pub format: Format,
    pub rows: Vec<RowId>,
    pub filter: String,
    /// What the rows are of.
    pub edition: Edition,
    pub parts_written: usize,
}

impl Job for ExportRows {
    fn step(&mut self, bench: &mut Bench) -> Result<Step, String> {
        let (listings, shown) = (&bench.desk.listings, bench.presenter.shown());
        if bench.presenter.edition(listings) != self.edition {
            return Err(HAS_CHANGED.to_owned());
        }
        let export = Export {
            filter: &self.filter,
            review: shown.only(listings).map(Opened::review),
            ..Export::new(self.format, shown.listing(listings), &self.rows)
        };
        let mut bytes = Vec::new();
        export.write_part(self.parts_written, &mut bytes);
        bench.outbox.emit(Effect::FilePart(self.question, &bytes));
        self.parts_written += 1;
        Ok(writing(
            self.question,
            self.parts_written,
            export.part_count(),
        ))
    }
}

fn writing(question: QuestionId, done: usize, total: usize) -> Step {
    match done < total {
        true => Step::More(Progress::of(done, total)),
        false => Step::Done(Finished::File(question)),
    }
}

pub struct ExportReview {
    pub question: QuestionId,
    pub id: OpenedId,
    pub revisions: Revisions,
    pub writer: FileWriter,
}

impl Job for ExportReview {
    fn step(&mut self, bench: &mut Bench) -> Result<Step, String> {
        let opened = bench.desk.listings.get(self.id);
        let opened = (opened.filter(|it| it.revisions() == self.revisions)).ok_or(HAS_CHANGED)?;
        let mut bytes = Vec::new();
        let rows = (self.writer).write_part(opened.listing(), opened.review(), &mut bytes);
        bench.outbox.emit(Effect::FilePart(self.question, &bytes));
        Ok(writing(self.question, rows, opened.listing().rows.len()))
    }
}

pub struct ExportTree {
    pub question: QuestionId,
    pub serial: u32,
    pub files_written: usize,
}

impl Job for ExportTree {
    fn step(&mut self, bench: &mut Bench) -> Result<Step, String> {
        let source = bench.desk.source().filter(|it| it.serial == self.serial);
        let (tree, mut bytes) = (&source.ok_or("It was closed meanwhile.")?.tree, Vec::new());
        self.files_written = write_kept(tree, self.files_written, &mut bytes);
        bench.outbox.emit(Effect::FilePart(self.question, &bytes));
        Ok(writing(
            self.question,
            self.files_written,
            tree.file_count(),
        ))
    }
}
