//! Gets one job the pieces of a published tree that it asks for, and keeps count of what that costs.

use std::collections::BTreeSet;
use std::rc::Rc;

use crate::engine::port::{Effect, Order, Outbox};
use crate::protocol::{JobId, Stall};
use crate::tree::{Piece, Progress, Wants};

/// A job that would download more than this asks first.
const UNASKED_BYTES: u64 = 25_000_000;

#[derive(Default)]
pub struct Supply {
    tree: String,
    keeps: bool,
    /// All that was ordered, in order. Those of `outstanding` have yet to come.
    ordered: Vec<Piece>,
    outstanding: BTreeSet<Piece>,
    /// The job is not stepped until it has these.
    needed: BTreeSet<Piece>,
    /// In bytes.
    progress: Progress,
    downloaded: u64,
    /// The costs that the user has agreed to.
    approved: u64,
    stall: Option<Stall>,
    /// The host stops fetching once this is dropped.
    interest: Rc<()>,
}

impl Supply {
    pub fn is_waiting(&self) -> bool {
        self.stall.is_some() || !self.needed.is_empty()
    }

    pub fn stall(&self) -> Option<&Stall> {
        self.stall.as_ref()
    }

    pub fn downloaded(&self) -> u64 {
        self.downloaded
    }

    pub fn progress(&self) -> Progress {
        self.progress
    }

    pub fn order(
        &mut self,
        job: JobId,
        tree: &str,
        keeps: bool,
        Wants { needed, ahead }: Wants,
        outbox: &mut Outbox,
    ) {
        let wanted = needed.iter().copied().chain(ahead);
        let pieces: Vec<_> = wanted
            .filter(|&piece| self.outstanding.insert(piece))
            .collect();
        self.needed = needed;
        if !pieces.is_empty() {
            self.tree = tree.to_owned();
            self.keeps = keeps;

            self.progress.total += pieces.iter().map(|piece| piece.bytes()).sum::<u64>();
            self.ordered.extend(&pieces);
            self.send(job, pieces, outbox);
        }
    }

    fn send(&self, job: JobId, pieces: Vec<Piece>, outbox: &mut Outbox) {
        outbox.emit(Effect::Fetch(Order {
            job,
            tree: self.tree.clone(),
            pieces,
            // The button that keeps a tree says its size.
            allowance: if self.keeps {
                u64::MAX
            } else {
                (UNASKED_BYTES + self.approved).saturating_sub(self.downloaded)
            },
            keeps: self.keeps,
            interest: Rc::downgrade(&self.interest),
        }));
    }

    pub fn note_arrival(&mut self, piece: Piece, was_downloaded: bool) {
        self.needed.remove(&piece);
        if self.outstanding.remove(&piece) {
            self.progress.done += piece.bytes();
            self.downloaded += if was_downloaded { piece.bytes() } else { 0 };
        }
    }

    pub fn note_stall(&mut self, stall: Stall) {
        self.stall.get_or_insert(stall);
    }

    /// Orders again what has not come. The user has agreed to any cost that was shown.
    pub fn proceed(&mut self, job: JobId, outbox: &mut Outbox) {
        let Some(stall) = self.stall.take() else {
            return;
        };
        if let Stall::Costly(bytes) = stall {
            self.approved += bytes;
        }
        self.interest = Rc::default();
        let is_lacking = |piece: &Piece| self.keeps || self.outstanding.contains(piece);
        self.send(
            job,
            self.ordered.iter().copied().filter(is_lacking).collect(),
            outbox,
        );
    }
}
