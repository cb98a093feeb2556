//! What can be done with the store.

use std::cmp::Reverse;
use std::rc::Rc;

use super::migration::migrate;
use super::records::{
    Records, Result, StoreError, VERSION, contents, decode, erase, key, put, read,
};
use super::summary::{StoredVersion, Summary, Unsaved, Wanted, replay};
use crate::compact_sort::CompactSort;
use crate::review::ledger::Amendment;
use crate::review::sketch::{Sketch, VersionId};

/// A log this long is folded into one record.
const LONGEST_LOG: u32 = 256;

#[derive(Clone)]
pub enum Task {
    /// Nothing but a fresh list of summaries.
    List,
    ReadKept,
    Find(Wanted),
    Save(Vec<Rc<Unsaved>>),
    /// Erases a version's code, and leaves its marks.
    Unkeep(VersionId),
    /// Erases every version of an audit.
    Erase(VersionId),
    EraseAll,
}

#[derive(Default)]
pub struct Outcome {
    /// Of all that is stored now, the latest first.
    pub summaries: Vec<Summary>,
    pub found: Vec<StoredVersion>,
    /// Each kept listing's review file.
    pub kept: Vec<(Summary, Vec<u8>)>,
}

impl Task {
    /// Whether other tabs should hear of it.
    pub fn changes_store(&self) -> bool {
        !matches!(self, Self::List | Self::ReadKept | Self::Find(_))
    }

    /// If this fails, the transaction must be abandoned.
    pub async fn run(&self, records: &impl Records) -> Result<Outcome> {
        let mut outcome = Outcome::default();
        if matches!(self, Self::EraseAll) {
            records.delete("")?;
            return Ok(outcome);
        }
        let mut summaries = read_summaries(records).await?;
        match self {
            Self::List | Self::EraseAll => {}
            Self::ReadKept => {
                for summary in summaries.iter().filter(|summary| summary.is_kept()) {
                    let record = records.read(&key("code", summary.id)).await?.pop();
                    let file = contents(&record.ok_or(StoreError::Damaged)?, VERSION)?.to_vec();
                    outcome.kept.push((summary.clone(), file));
                }
            }
            Self::Find(wanted) => {
                for summary in summaries.iter().filter(|it| wanted.fits(&it.identity)) {
                    outcome
                        .found
                        .push(read_version(records, summary, wanted).await?);
                }
            }
            Self::Save(all) => {
                for unsaved in all {
                    let stored = summaries.iter().position(|it| it.id == unsaved.version());
                    let stored = stored.map(|at| summaries.remove(at));
                    let superseded = summaries
                        .iter()
                        .position(|it| Some(it.id) == unsaved.superseded);
                    let superseded = superseded.map(|at| summaries.remove(at));
                    summaries.insert(0, save(records, unsaved, stored, superseded).await?);
                }
            }
            Self::Unkeep(id) => {
                for summary in summaries.iter_mut().filter(|summary| summary.id == *id) {
                    records.delete(&key("code", *id))?;
                    summary.code_bytes = 0;
                    put(records, &key("summary", *id), summary)?;
                }
            }
            Self::Erase(audit) => {
                for summary in summaries.extract_if(.., |it| it.audit() == *audit) {
                    erase(records, summary.id)?;
                }
            }
        }
        outcome.summaries = summaries;
        Ok(outcome)
    }
}

async fn read_summaries(records: &impl Records) -> Result<Vec<Summary>> {
    let (old, current): (Vec<_>, Vec<_>) = (records.read("summary/").await?.into_iter())
        .partition(|record| record.first() == Some(&1));
    let decoded = current.iter().map(|record| decode(record, VERSION));
    let mut summaries = decoded.collect::<Result<Vec<Summary>>>()?;
    if !old.is_empty() {
        summaries.extend(migrate(records, &old).await?);
    }
    summaries.compact_sort_by_key(|summary| Reverse(summary.time));
    Ok(summaries)
}

async fn read_log(records: &impl Records, summary: &Summary) -> Result<Vec<Amendment>> {
    let log: Vec<Vec<Amendment>> = read(records, &key("log", summary.id), VERSION).await?;
    let log: Vec<_> = log.into_iter().flatten().collect();
    let fits = log.iter().all(|it| it.end() <= summary.identity.line_count);
    fits.then_some(log).ok_or(StoreError::Damaged)
}

async fn read_version(
    records: &impl Records,
    summary: &Summary,
    wanted: &Wanted,
) -> Result<StoredVersion> {
    let sketch = if wanted.has_sketch_of(summary.id) {
        None
    } else {
        let sketch = read(records, &key("sketch", summary.id), VERSION)
            .await?
            .pop();
        let added = read(records, &key("added", summary.id), VERSION)
            .await?
            .pop()
            .unwrap_or(0);
        let sketch = sketch.map(|sketch| Sketch { added, ..sketch });
        Some(Rc::new(
            sketch.filter(Sketch::is_sound).ok_or(StoreError::Damaged)?,
        ))
    };
    Ok(StoredVersion {
        summary: summary.clone(),
        sketch,
        log: read_log(records, summary).await?,
    })
}

async fn save(
    records: &impl Records,
    unsaved: &Unsaved,
    stored: Option<Summary>,
    superseded: Option<Summary>,
) -> Result<Summary> {
    let mut summary = unsaved.write(records, stored)?;
    // Its log may hold what another tab did meanwhile.
    if let Some(earlier) = &superseded {
        summary.append(records, &read_log(records, earlier).await?)?;
        erase(records, earlier.id)?;
    }
    if summary.log_length > LONGEST_LOG || superseded.is_some() {
        // The log is folded as it is stored, so with other tabs' amendments.
        let log = read_log(records, &summary).await?;
        let ledger = replay(&log, summary.identity.line_count).ok_or(StoreError::Damaged)?;
        records.delete(&key("log", summary.id))?;
        summary.log_length = 0;
        summary.log_bytes = 0;
        summary.append(records, &[ledger.whole()])?;
    }
    put(records, &key("summary", summary.id), &summary)?;
    Ok(summary)
}
