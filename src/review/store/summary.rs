//! What passes between a review and its store. None of it holds code, unless the user keeps that.

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::records::{Records, Result, key, put, put_code};
use crate::hashing::chain;
use crate::model::Coverage;
use crate::review::carry::could_be_related;
use crate::review::ledger::{Amendment, Ledger};
use crate::review::sketch::{Identity, Sketch, VersionId};

/// How a stored version is named to the user.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Caption {
    /// `ep · 41 lines · 5 functions`
    pub title: String,
    /// What it was last open as, written as in the address.
    pub key: String,
    /// The name of its tree, or else the folder that all its rows are in.
    pub place: Option<String>,
}

/// What a version has to do with others.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Joins {
    /// The first version of its audit, if that is another. An audit is listed and erased as one.
    pub audit: Option<VersionId>,
    /// Versions whose marks it has all of, with the revision that they were at.
    pub absorbed: Vec<(VersionId, u64)>,
    /// Versions whose marks the user does not want on it.
    pub declined: Vec<VersionId>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    pub id: VersionId,
    pub(in crate::review) identity: Identity,
    pub caption: Caption,
    pub coverage: Coverage,
    /// Whether it shows any mark or note. If not, it only records that they were cleared.
    pub has_review: bool,
    /// Of the last change, in milliseconds since 1970.
    pub time: u64,
    pub(in crate::review) joins: Joins,
    /// Differs after every change to its ledger.
    pub(in crate::review) revision: u64,
    pub(super) log_length: u32,
    pub(super) sketch_bytes: u64,
    pub(super) log_bytes: u64,
    /// Zero unless it is kept.
    pub(super) code_bytes: u64,
}

impl Summary {
    pub fn audit(&self) -> VersionId {
        self.joins.audit.unwrap_or(self.id)
    }

    pub fn is_kept(&self) -> bool {
        self.code_bytes > 0
    }

    pub fn is_migrated(&self) -> bool {
        self.identity.is_migrated
    }

    pub fn bytes(&self) -> u64 {
        self.sketch_bytes + self.log_bytes + self.code_bytes
    }

    pub(super) fn append(&mut self, records: &impl Records, amendments: &[Amendment]) -> Result {
        let key = format!("{}/{:08x}", key("log", self.id), self.log_length);
        self.log_bytes += put(records, &key, &amendments)?;
        self.log_length += 1;
        Ok(())
    }

    fn take_in(&mut self, unsaved: &Unsaved) {
        self.id = unsaved.version();
        self.caption.clone_from(&unsaved.caption);
        self.joins.clone_from(&unsaved.joins);
        self.coverage = unsaved.coverage;
        self.has_review = unsaved.has_review;
        self.time = unsaved.time;
        if !unsaved.amendments.is_empty() {
            self.revision = chain(self.revision, unsaved.time);
        }
    }
}

/// Changes to one version that are to be stored together.
#[derive(Clone)]
pub struct Unsaved {
    pub(in crate::review) sketch: Rc<Sketch>,
    pub(in crate::review) amendments: Vec<Amendment>,
    /// The version that it was before lines were added to it, whose log it takes over.
    pub(in crate::review) superseded: Option<VersionId>,
    pub(in crate::review) caption: Caption,
    pub(in crate::review) coverage: Coverage,
    pub(in crate::review) has_review: bool,
    pub(in crate::review) joins: Joins,
    pub(in crate::review) time: u64,
    /// The review file of a listing that the user keeps.
    pub code: Option<Vec<u8>>,
}

impl Unsaved {
    pub fn version(&self) -> VersionId {
        self.sketch.identity.version()
    }

    pub fn audit(&self) -> VersionId {
        self.joins.audit.unwrap_or(self.version())
    }

    /// Writes all but the summary, which it gives. `stored` is the summary that there was.
    pub(super) fn write(&self, records: &impl Records, stored: Option<Summary>) -> Result<Summary> {
        let mut summary = match stored {
            Some(summary) => summary,
            None => Summary {
                identity: self.sketch.identity.clone(),
                sketch_bytes: put(records, &key("sketch", self.version()), &*self.sketch)?,
                ..Summary::default()
            },
        };
        if self.sketch.added > 0 {
            put(records, &key("added", self.version()), &self.sketch.added)?;
        }
        summary.take_in(self);
        if let Some(code) = &self.code {
            summary.code_bytes = put_code(records, summary.id, code)?;
        }
        summary.append(records, &self.amendments)?;
        Ok(summary)
    }
}

/// What an open listing asks the store for.
#[derive(Clone)]
pub struct Wanted {
    pub(in crate::review) subject: Vec<u64>,
    pub(in crate::review) line_count: usize,
    pub(in crate::review) own: Option<VersionId>,
    /// Versions whose sketches it has already.
    pub(in crate::review) known: Vec<VersionId>,
    pub(in crate::review) unrelated: Vec<VersionId>,
}

impl Wanted {
    pub(super) fn has_sketch_of(&self, id: VersionId) -> bool {
        self.own == Some(id) || self.known.contains(&id)
    }

    pub(super) fn fits(&self, identity: &Identity) -> bool {
        let subjects = [&identity.subject[..], &self.subject];
        self.has_sketch_of(identity.version())
            || (!self.unrelated.contains(&identity.version())
                && could_be_related(subjects, [identity.line_count, self.line_count]))
    }

    /// Adds to what was found the changes that have yet to reach the store.
    pub fn add_waiting(&self, found: &mut Vec<StoredVersion>, unsaved: &Unsaved) {
        if !self.fits(&unsaved.sketch.identity) {
            return;
        }
        let at = (found
            .iter()
            .position(|it| it.summary.id == unsaved.version()))
        .unwrap_or_else(|| {
            found.push(StoredVersion {
                summary: Summary {
                    identity: unsaved.sketch.identity.clone(),
                    ..Summary::default()
                },
                sketch: Some(unsaved.sketch.clone()),
                log: Vec::new(),
            });
            found.len() - 1
        });
        found[at].summary.take_in(unsaved);
        found[at].log.extend_from_slice(&unsaved.amendments);
    }
}

pub struct StoredVersion {
    pub(in crate::review) summary: Summary,
    /// Absent if whoever asked has it already.
    pub(in crate::review) sketch: Option<Rc<Sketch>>,
    pub(super) log: Vec<Amendment>,
}

impl StoredVersion {
    /// `None` if the log names lines that the sketch lacks.
    pub(in crate::review) fn ledger(&self, sketch: &Sketch) -> Option<Ledger> {
        replay(&self.log, sketch.lines.len())
    }
}

pub(super) fn replay(log: &[Amendment], line_count: usize) -> Option<Ledger> {
    let mut ledger = Ledger::default();
    for amendment in log {
        if amendment.end() > line_count {
            return None;
        }
        ledger.apply(amendment);
    }
    Some(ledger)
}
