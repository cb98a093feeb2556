//! What passes between a review and its store. None of it holds code.
//!
//! A review hands over its edits, and takes back the whole truth: what is stored, followed by what
//! is still on its way there. Tabs therefore agree whatever order they hear of changes in.

use std::rc::Rc;

use super::edit::{Edit, Entries};
use super::gone::Gone;
use super::layer::Layer;
use super::marking::{Progress, Review};
use super::sketch::{ListingId, Sketch, hash_subject};
use crate::model::Listing;

/// Edits to one version of a listing, in order.
#[derive(Clone)]
pub(super) struct Log {
    pub id: ListingId,
    pub sketch: Rc<Sketch>,
    pub edits: Vec<Edit>,
}

/// Changes that are to be stored together.
#[derive(Clone, Default)]
pub struct Unsaved {
    pub(super) logs: Vec<Log>,
    /// Versions that seem to have no marks left.
    pub(super) emptied: Vec<ListingId>,
    /// Every version of this audit that the review knows.
    pub(super) related: Vec<ListingId>,
    pub(super) title: String,
    pub(super) progress: Progress,
    pub(super) time: u64,
    /// The review file of a listing that the user keeps, which is the first log's.
    pub(super) code: Option<Vec<u8>>,
    /// Present if the changes are the marks that a review file came with.
    pub import: Option<Import>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Import {
    /// The user opened the file, so its marks are wanted.
    Asked,
    /// It opens by itself on every visit, as a link or a report does. Only its first opening
    /// counts, or it would undo what has been marked since.
    Once,
}

impl Unsaved {
    pub fn is_empty(&self) -> bool {
        self.logs.is_empty()
    }

    /// Leaves out a listing's code, which the user no longer keeps.
    pub fn forget_code(&mut self, id: ListingId) {
        self.code
            .take_if(|_| self.logs.first().is_some_and(|log| log.id == id));
    }

    /// Leaves out versions that the user has erased.
    pub fn forget(&mut self, ids: &[ListingId]) {
        ids.iter().for_each(|&id| self.forget_code(id));
        self.logs.retain(|log| !ids.contains(&log.id));
    }
}

/// What a review asks its store for.
pub struct Wanted {
    pub(super) known: Vec<(ListingId, Rc<Sketch>)>,
    pub(super) unrelated: Vec<ListingId>,
    pub(super) subject: Vec<u64>,
    pub(super) line_count: usize,
}

/// Stored audits that may be the one that is wanted, each as the logs of its versions.
#[derive(Default)]
pub struct Found {
    pub(super) audits: Vec<Vec<Log>>,
}

impl Found {
    /// Adds changes that the store has been given and does not hold yet.
    pub fn add(&mut self, unsaved: &Unsaved) {
        self.audits.push(unsaved.logs.clone());
    }
}

impl Review {
    /// Takes the changes made since the last call. `time` is in milliseconds since 1970.
    pub fn take_unsaved(&mut self, listing: &Listing, title: &str, time: u64) -> Unsaved {
        let mut edits = vec![Vec::new(); self.layers.len()];
        for (index, edit) in std::mem::take(&mut self.unsaved) {
            edits[index].push(edit);
        }
        let (mut logs, mut emptied) = (Vec::new(), Vec::new());
        for (layer, edits) in self.layers.iter().zip(edits) {
            if !edits.is_empty() {
                logs.push(log_of(layer, edits));
                emptied.extend(layer.entries.is_empty().then_some(layer.id));
            }
        }
        Unsaved {
            progress: if logs.is_empty() {
                Progress::default()
            } else {
                Progress::of(listing)
            },
            logs,
            emptied,
            related: self.layers.iter().map(|layer| layer.id).collect(),
            title: title.to_owned(),
            time,
            code: None,
            import: None,
        }
    }

    /// As [`Self::take_unsaved`], and saving it also keeps the listing, code included.
    pub fn keep(&mut self, listing: &Listing, title: &str, time: u64) -> Unsaved {
        let open = log_of(self.open_layer(listing), Vec::new());
        let mut unsaved = self.take_unsaved(listing, title, time);
        if unsaved.logs.first().is_none_or(|log| log.id != open.id) {
            unsaved.logs.insert(0, open);
        }
        unsaved.progress = Progress::of(listing);
        super::write_file(listing, &Self::default(), unsaved.code.insert(Vec::new()));
        unsaved
    }

    /// Whether this review shows the marks of a stored one.
    pub fn is_of(&self, stored: &super::StoredReview) -> bool {
        self.layers
            .iter()
            .any(|layer| stored.ids.contains(&layer.id))
    }

    pub fn wanted(&self, listing: &Listing) -> Wanted {
        Wanted {
            known: self
                .layers
                .iter()
                .map(|layer| (layer.id, layer.sketch.clone()))
                .collect(),
            unrelated: self.unrelated.clone(),
            subject: hash_subject(listing),
            line_count: listing.rows.match_count(),
        }
    }

    /// Shows the stored marks of this audit. Marks that were erased from the store go.
    pub fn absorb(&mut self, listing: &mut Listing, found: Found) {
        if found.audits.is_empty() && self.layers.is_empty() {
            return;
        }
        self.open_layer(listing);
        for audit in &found.audits {
            self.admit(audit);
        }
        for layer in &mut self.layers {
            layer.entries = Entries::default();
        }
        for log in found.audits.iter().flatten() {
            if let Some(index) = self.index_of(log.id) {
                log.edits
                    .iter()
                    .for_each(|edit| self.layers[index].entries.apply(edit));
            }
        }
        for (index, edit) in &self.unsaved {
            self.layers[*index].entries.apply(edit);
        }
        for line in 0..self.first_rows.len() {
            self.show(listing, line);
        }
        self.gone = Gone::among(&self.layers);
    }

    /// An audit is this one if any of its versions is: the code may have drifted far from the first.
    fn admit(&mut self, audit: &[Log]) {
        if audit.iter().all(|log| self.unrelated.contains(&log.id)) {
            return;
        }
        let (known, unknown): (Vec<_>, Vec<_>) = audit
            .iter()
            .partition(|log| self.index_of(log.id).is_some());
        let over_open = |log: &Log| Layer::over(&self.layers[0], log.id, log.sketch.clone());
        let layers: Vec<_> = unknown.into_iter().map(over_open).collect();
        if !known.is_empty() || layers.iter().any(Layer::is_same_audit) {
            self.layers.extend(layers);
        } else {
            self.unrelated.extend(layers.iter().map(|layer| layer.id));
        }
    }
}

fn log_of(layer: &Layer, edits: Vec<Edit>) -> Log {
    Log {
        id: layer.id,
        sketch: layer.sketch.clone(),
        edits,
    }
}
