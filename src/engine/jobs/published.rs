//! The jobs that only a published tree has.

use super::job::{Bench, Finished, Job, Shelf, Step};
use crate::engine::desk::Desk;
use crate::protocol::{AnyQuestion, QuestionId, TreeKey};
use crate::tree::{Manifest, Piece, Pieces, Progress, Tree};

pub struct LoadPublished {
    pub name: String,
    pub manifest: Manifest,
    pub pieces: Pieces,
}

impl Job for LoadPublished {
    fn step(&mut self, _: &mut Bench) -> Result<Step, String> {
        let Some(root) = self.pieces.packed(self.manifest.root) else {
            return Ok(Step::More(Progress::default()));
        };
        let tree = Tree::published(root).map_err(|error| error.to_string())?;
        Ok(Step::Done(Finished::Tree(
            TreeKey::Site(self.name.clone()),
            Box::new(tree),
        )))
    }

    fn shelf<'a>(&'a mut self, _: &'a mut Desk) -> Option<Shelf<'a>> {
        Some(Shelf {
            tree: &self.name,
            pieces: &mut self.pieces,
            keeps: false,
        })
    }
}

/// Has the host store all of a tree. None of it comes to the engine.
pub struct KeepOffline {
    name: String,
    to_order: Option<Vec<Piece>>,
    pieces: Pieces,
}

impl KeepOffline {
    pub fn new(name: String, all: Vec<Piece>) -> Self {
        Self {
            name,
            to_order: Some(all),
            pieces: Pieces::default(),
        }
    }
}

impl Job for KeepOffline {
    fn step(&mut self, bench: &mut Bench) -> Result<Step, String> {
        if let Some(all) = self.to_order.take() {
            self.pieces.request(all);
            return Ok(Step::More(Progress::default()));
        }
        bench.outbox.tell(format!(
            "All of {} is in this browser, and works offline.",
            self.name
        ));
        Ok(Step::Done(Finished::Nothing))
    }

    fn shelf<'a>(&'a mut self, _: &'a mut Desk) -> Option<Shelf<'a>> {
        Some(Shelf {
            tree: &self.name,
            pieces: &mut self.pieces,
            keeps: true,
        })
    }
}

/// Holds a question back until the tree has what it takes to answer it, or to begin to.
pub struct AwaitPieces {
    pub id: QuestionId,
    pub question: AnyQuestion,
    pub is_ready: fn(&mut Desk, &AnyQuestion) -> bool,
}

impl Job for AwaitPieces {
    fn step(&mut self, bench: &mut Bench) -> Result<Step, String> {
        Ok(match (self.is_ready)(bench.desk, &self.question) {
            true => Step::Done(Finished::Answerable(
                self.id,
                Box::new(self.question.clone()),
            )),
            false => Step::More(Progress::default()),
        })
    }
}
