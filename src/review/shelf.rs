//! How reviews lie in a key-value store. Each function is meant to run in one transaction.
//!
//! | Key | Record |
//! |---|---|
//! | `summary/ID` | Title, progress and sizes of one version of a listing |
//! | `sketch/ID` | The hashes of its lines and paths |
//! | `log/ID/N` | The edits of one action. Tabs only append, so neither overwrites the other |
//! | `code/ID` | Its review file without marks, only if the user keeps it |
//!
//! A record is a version byte and then postcard.

use std::rc::Rc;

use foldhash::HashMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use xxhash_rust::xxh3::xxh3_64;

use super::Import;
use super::edit::{Edit, Entries};
use super::identity::could_be_same_audit;
use super::marking::Progress;
use super::sketch::{ListingId, Sketch};
use super::stored::{Found, Log, Unsaved, Wanted};

const VERSION: u8 = 1;
/// A log this long is folded into one record.
const LONGEST_LOG: u32 = 256;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum StoreError {
    #[error(
        "This browser refuses storage ({0}), so marks last only as long as this tab. Save the review file."
    )]
    Refused(String),
    #[error(
        "This browser's storage is full, so the latest changes are not saved. Save the review file, or erase stored reviews."
    )]
    Full,
    #[error(
        "A newer refsift wrote this browser's storage, which was left as it is. Save the review file, then reload to update."
    )]
    Newer,
    #[error(
        "This browser's storage holds a damaged review. Save the review file, then erase the stored reviews."
    )]
    Damaged,
}

type Result<T = ()> = std::result::Result<T, StoreError>;

/// A transaction over records with text keys. It sees its own writes.
pub trait Records {
    /// The records whose keys start with `prefix`, in order of key.
    fn read(&self, prefix: &str) -> impl Future<Output = Result<Vec<Vec<u8>>>>;
    fn put(&self, key: &str, record: &[u8]) -> Result;
    fn delete(&self, prefix: &str) -> Result;
}

/// An audit, with all its versions, as the user sees it in the list of what is stored.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredReview {
    /// Its versions, the latest first. An open listing is one of them if [`super::Review::id`] is.
    pub ids: Vec<ListingId>,
    /// The versions whose code is stored.
    pub kept: Vec<ListingId>,
    /// That of the first kept version, if there is one.
    pub title: String,
    pub progress: Progress,
    /// Of the last change, in milliseconds since 1970.
    pub time: u64,
    pub bytes: u64,
}

#[derive(Default, Serialize, Deserialize)]
struct Summary {
    id: ListingId,
    title: String,
    progress: Progress,
    time: u64,
    related: Vec<ListingId>,
    subject: Vec<u64>,
    listed_lines: usize,
    log_length: u32,
    sketch_bytes: u64,
    log_bytes: u64,
    /// Zero unless it is kept.
    code_bytes: u64,
}

fn key(kind: &str, id: ListingId) -> String {
    format!("{kind}/{:016x}", id.0)
}

/// Gives the record's size.
fn put(records: &impl Records, key: &str, value: &impl Serialize) -> Result<u64> {
    let record = postcard::to_extend(value, vec![VERSION]).map_err(|_| StoreError::Damaged)?;
    records.put(key, &record)?;
    Ok(record.len() as u64)
}

fn contents(record: &[u8]) -> Result<&[u8]> {
    match record.split_first() {
        Some((&VERSION, contents)) => Ok(contents),
        Some((&version, _)) if version > VERSION => Err(StoreError::Newer),
        _ => Err(StoreError::Damaged),
    }
}

async fn read<T: DeserializeOwned>(records: &impl Records, prefix: &str) -> Result<Vec<T>> {
    let decode =
        |record: &Vec<u8>| postcard::from_bytes(contents(record)?).map_err(|_| StoreError::Damaged);
    records.read(prefix).await?.iter().map(decode).collect()
}

async fn read_log(records: &impl Records, id: ListingId, sketch: &Sketch) -> Result<Vec<Edit>> {
    let actions: Vec<Vec<Edit>> = read(records, &key("log", id)).await?;
    let edits: Vec<_> = actions.into_iter().flatten().collect();
    let mut runs = edits.iter().flat_map(|edit| &edit.runs);
    let fits = runs.all(|run| run.end as usize <= sketch.lines.len());
    fits.then_some(edits).ok_or(StoreError::Damaged)
}

fn append(records: &impl Records, summary: &mut Summary, edits: &Vec<Edit>) -> Result {
    let key = format!("{}/{:08x}", key("log", summary.id), summary.log_length);
    summary.log_bytes += put(records, &key, edits)?;
    summary.log_length += 1;
    Ok(())
}

pub async fn save(records: &impl Records, unsaved: &Unsaved) -> Result {
    if let (Some(import), Some(first)) = (unsaved.import, unsaved.logs.first()) {
        let edits: Vec<_> = unsaved
            .logs
            .iter()
            .map(|log| (log.id, &log.edits))
            .collect();
        let print = xxh3_64(&postcard::to_stdvec(&edits).map_err(|_| StoreError::Damaged)?);
        let key = format!("{}/{print:016x}", key("import", first.id));
        if import == Import::Once && !records.read(&key).await?.is_empty() {
            return Ok(());
        }
        put(records, &key, &())?;
    }
    for (index, Log { id, sketch, edits }) in unsaved.logs.iter().enumerate() {
        let mut summary = match read(records, &key("summary", *id)).await?.pop() {
            Some(summary) => summary,
            None => Summary {
                id: *id,
                subject: sketch.subject.clone(),
                listed_lines: sketch.listed,
                sketch_bytes: put(records, &key("sketch", *id), &**sketch)?,
                ..Summary::default()
            },
        };
        // A kept version reopens under its own name, whichever version is being marked.
        if summary.code_bytes == 0 || unsaved.related.first() == Some(id) {
            summary.title.clone_from(&unsaved.title);
        }
        (summary.progress, summary.time) = (unsaved.progress, unsaved.time);
        summary.related.extend(&unsaved.related);
        summary.related.sort_unstable();
        summary.related.dedup();
        if let (0, Some(code)) = (index, &unsaved.code) {
            records.put(&key("code", *id), &[&[VERSION], &code[..]].concat())?;
            summary.code_bytes = code.len() as u64;
        }
        append(records, &mut summary, edits)?;
        if summary.log_length > LONGEST_LOG || unsaved.emptied.contains(id) {
            compact(records, summary, sketch).await?;
        } else {
            put(records, &key("summary", *id), &summary)?;
        }
    }
    Ok(())
}

/// Folds the log as it is stored, so with other tabs' edits. A version with nothing left goes.
async fn compact(records: &impl Records, mut summary: Summary, sketch: &Sketch) -> Result {
    let mut entries = Entries::default();
    for edit in read_log(records, summary.id, sketch).await? {
        entries.apply(&edit);
    }
    if entries.is_empty() && summary.code_bytes == 0 {
        return erase(records, &[summary.id]);
    }
    records.delete(&key("log", summary.id))?;
    (summary.log_length, summary.log_bytes) = (0, 0);
    append(records, &mut summary, &entries.as_edits())?;
    put(records, &key("summary", summary.id), &summary).map(drop)
}

async fn read_sketch(records: &impl Records, id: ListingId) -> Result<Sketch> {
    let sketch = read(records, &key("sketch", id)).await?.pop();
    sketch.filter(Sketch::is_sound).ok_or(StoreError::Damaged)
}

pub async fn find(records: &impl Records, wanted: &Wanted) -> Result<Found> {
    let known = |id| wanted.known.iter().find(|(known, _)| *known == id);
    let is_candidate = |summary: &Summary| {
        let subjects = [&summary.subject[..], &wanted.subject];
        known(summary.id).is_some()
            || (!wanted.unrelated.contains(&summary.id)
                && could_be_same_audit(subjects, [summary.listed_lines, wanted.line_count]))
    };
    let mut found = Found::default();
    for audit in audits(records).await? {
        if !audit.iter().any(is_candidate) {
            continue;
        }
        let mut logs = Vec::new();
        for Summary { id, .. } in audit {
            let sketch = match known(id) {
                Some((_, sketch)) => sketch.clone(),
                None => Rc::new(read_sketch(records, id).await?),
            };
            let edits = read_log(records, id, &sketch).await?;
            logs.push(Log { id, sketch, edits });
        }
        found.audits.push(logs);
    }
    Ok(found)
}

/// The summaries of each audit's versions. Both are in order of time, the latest first.
async fn audits(records: &impl Records) -> Result<Vec<Vec<Summary>>> {
    let mut summaries: Vec<Summary> = read(records, "summary/").await?;
    summaries.sort_by_key(|summary| std::cmp::Reverse(summary.time));
    // Versions that name a common one are joined, under the first of them.
    let mut leaders: Vec<_> = (0..summaries.len()).collect();
    let leader = |leaders: &[usize], mut at: usize| {
        while leaders[at] != at {
            at = leaders[at];
        }
        at
    };
    let mut first_to_name = HashMap::default();
    for (at, summary) in summaries.iter().enumerate() {
        for id in &summary.related {
            let pair = [at, *first_to_name.entry(*id).or_insert(at)].map(|at| leader(&leaders, at));
            leaders[pair[0].max(pair[1])] = pair[0].min(pair[1]);
        }
    }
    let mut audits: Vec<_> = summaries.iter().map(|_| Vec::new()).collect();
    for (at, summary) in summaries.into_iter().enumerate() {
        audits[leader(&leaders, at)].push(summary);
    }
    audits.retain(|audit| !audit.is_empty());
    Ok(audits)
}

/// The latest first.
pub async fn list(records: &impl Records) -> Result<Vec<StoredReview>> {
    let describe = |audit: &Vec<Summary>| StoredReview {
        ids: audit.iter().map(|version| version.id).collect(),
        kept: audit
            .iter()
            .filter(|version| version.code_bytes > 0)
            .map(|version| version.id)
            .collect(),
        title: audit
            .iter()
            .find(|version| version.code_bytes > 0)
            .unwrap_or(&audit[0])
            .title
            .clone(),
        progress: audit[0].progress,
        time: audit[0].time,
        bytes: audit
            .iter()
            .map(|version| version.sketch_bytes + version.log_bytes + version.code_bytes)
            .sum(),
    };
    Ok(audits(records).await?.iter().map(describe).collect())
}

/// The review file of a kept listing, for [`super::read_file`].
pub async fn kept(records: &impl Records, id: ListingId) -> Result<Option<Vec<u8>>> {
    let record = records.read(&key("code", id)).await?.pop();
    record
        .map(|record| contents(&record).map(<[u8]>::to_vec))
        .transpose()
}

/// Erases a listing's code and leaves its marks.
pub async fn unkeep(records: &impl Records, id: ListingId) -> Result {
    let Some(mut summary) = read::<Summary>(records, &key("summary", id)).await?.pop() else {
        return Ok(());
    };
    records.delete(&key("code", id))?;
    summary.code_bytes = 0;
    compact(records, summary, &read_sketch(records, id).await?).await
}

pub fn erase(records: &impl Records, ids: &[ListingId]) -> Result {
    for &id in ids {
        for kind in ["summary", "sketch", "log", "code", "import"] {
            records.delete(&key(kind, id))?;
        }
    }
    Ok(())
}
