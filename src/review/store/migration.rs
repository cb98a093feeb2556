//! Rewrites a store of version 1. Its marks become marks without source.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;
use serde::Deserialize;

use super::records::{Records, Result, StoreError, contents, decode, erase, key, put, read};
use super::summary::{Caption, Joins, Summary, Unsaved};
use crate::model::{Coverage, Verdict};
use crate::review::entry::Entry;
use crate::review::ledger::{Amendment, Draft, GoneLine};
use crate::review::line::Line;
use crate::review::sketch::{Identity, Sketch, VersionId};
use crate::review::version_1;

#[derive(Deserialize)]
struct OldSummary {
    id: VersionId,
    /// The listing's title, a line feed and its key.
    title: String,
    coverage: Coverage,
    time: u64,
    related: Vec<VersionId>,
}

#[derive(Deserialize)]
struct OldSketch {
    subject: Vec<u64>,
    paths: Vec<Vec<u64>>,
    lines: Vec<OldLine>,
    /// Lines from here on bear a review file's gone marks.
    listed: usize,
}

#[derive(Deserialize)]
struct OldLine {
    #[serde(with = "postcard::fixint::le")]
    text: u64,
    #[serde(with = "postcard::fixint::le")]
    names: u64,
    scope: u32,
    number: u32,
    file: u32,
}

#[derive(Deserialize)]
struct OldEdit {
    before: OldEntry,
    after: OldEntry,
    runs: Vec<Range<u32>>,
}

#[derive(Clone, Default, PartialEq, Eq, Hash, Deserialize)]
struct OldEntry {
    /// A bit for each verdict, then one for each stale verdict, then [`SUPERSEDED`].
    flags: u8,
    /// Each with the verdict that it argues for, in a conflict.
    notes: Option<Vec<(Arc<str>, Option<Verdict>)>>,
}

const STALE_SHIFT: u8 = 3;
/// What the line became in a later version has been marked since.
const SUPERSEDED: u8 = 1 << 6;

/// Takes the old summaries, and gives the new.
pub async fn migrate(records: &impl Records, old: &[Vec<u8>]) -> Result<Vec<Summary>> {
    let old = old.iter().map(|record| decode(record, 1));
    let old = old.collect::<Result<Vec<OldSummary>>>()?;
    let mut summaries = Vec::new();
    for (summary, audit) in old.iter().zip(audits(&old)) {
        let id = summary.id;
        let sketch: Option<OldSketch> = read(records, &key("sketch", id), 1).await?.pop();
        let log: Vec<Vec<OldEdit>> = read(records, &key("log", id), 1).await?;
        let code = records.read(&key("code", id)).await?.pop();
        let (sketch, amendment) =
            (sketch.and_then(|sketch| convert(id, sketch, &log))).ok_or(StoreError::Damaged)?;
        let (title, key_text) = summary
            .title
            .split_once('\n')
            .unwrap_or((&summary.title, &summary.title));
        let unsaved = Unsaved {
            superseded: None,
            sketch: Rc::new(sketch),
            has_review: !amendment.is_empty(),
            amendments: vec![amendment],
            caption: Caption {
                title: title.to_owned(),
                key: key_text.to_owned(),
                place: None,
            },
            coverage: summary.coverage,
            joins: Joins {
                audit: Some(audit),
                ..Joins::default()
            },
            time: summary.time,
            code: code
                .as_ref()
                .map(|it| contents(it, 1))
                .transpose()?
                .map(<[u8]>::to_vec),
        };
        erase(records, id)?;
        let summary = unsaved.write(records, None)?;
        put(records, &key("summary", summary.id), &summary)?;
        summaries.push(summary);
    }
    records.delete("import/")?;
    Ok(summaries)
}

/// For each version, one id that stands for all that name a common version, directly or not.
fn audits(summaries: &[OldSummary]) -> Vec<VersionId> {
    let mut audits: Vec<_> = summaries.iter().map(|summary| summary.id).collect();
    let mut first_to_name = HashMap::default();
    for (at, summary) in summaries.iter().enumerate() {
        for id in &summary.related {
            let (own, other) = (audits[at], audits[*first_to_name.entry(id).or_insert(at)]);
            for audit in audits.iter_mut().filter(|audit| **audit == own) {
                *audit = other;
            }
        }
    }
    audits
}

fn convert(id: VersionId, old: OldSketch, log: &[Vec<OldEdit>]) -> Option<(Sketch, Amendment)> {
    let unmarked = Rc::new(OldEntry::default());
    let mut entries = vec![unmarked; old.lines.len()];
    for edit in log.iter().flatten() {
        let after = Rc::new(edit.after.clone());
        for line in edit.runs.iter().cloned().flatten() {
            let entry = entries.get_mut(line as usize)?;
            *entry = if **entry == edit.before {
                after.clone()
            } else {
                Rc::new(entry.changed(&edit.before, &edit.after))
            };
        }
    }
    let line = |line: &OldLine| Line {
        text: line.text,
        names: line.names,
        spacing: 0,
        scope: line.scope,
        number: line.number,
        file: line.file,
    };
    let mut sketch = Sketch {
        paths: old.paths,
        lines: old.lines.get(..old.listed)?.iter().map(line).collect(),
        ..Sketch::default()
    };
    if !sketch.is_sound() {
        return None;
    }
    sketch.identity = Identity {
        rows: sketch.hash_listed().0,
        code: id.0,
        subject: old.subject,
        line_count: old.listed,
        is_migrated: true,
        ..Identity::default()
    };
    let paths = sketch.path_hashes();
    let (mut draft, mut converted) = (Draft::default(), HashMap::default());
    for (at, (entry, line)) in entries.iter().zip(&old.lines).enumerate() {
        let facts = converted.entry(entry).or_insert_with(|| entry.to_facts());
        if at < old.listed {
            draft.change(at, &Entry::EMPTY, facts);
        } else if entry.flags & SUPERSEDED == 0 {
            let gone = GoneLine {
                path: *paths.get(line.file as usize)?,
                number: line.number,
                text: line.text,
            };
            draft.change_gone(gone, &Entry::EMPTY, facts);
        }
    }
    Some((sketch, draft.amendment))
}

impl OldEntry {
    fn notes(&self) -> &[(Arc<str>, Option<Verdict>)] {
        self.notes.as_deref().unwrap_or_default()
    }

    fn has_note(&self, text: &str) -> bool {
        self.notes().iter().any(|(own, _)| **own == *text)
    }

    fn verdicts(&self) -> Vec<Verdict> {
        let bits = self.flags | self.flags >> STALE_SHIFT;
        let all = Verdict::ALL.iter().copied();
        all.filter(|&verdict| bits & 1 << verdict as u8 != 0)
            .collect()
    }

    /// Makes one tab's change from `before` to `after` in an entry that another tab changed first.
    fn changed(&self, before: &Self, after: &Self) -> Self {
        let kept = (self.notes().iter())
            .filter(|(text, _)| !before.has_note(text) || after.has_note(text));
        let added = (after.notes().iter())
            .filter(|(text, _)| !before.has_note(text) && !self.has_note(text));
        let notes: Vec<_> = kept.chain(added).cloned().collect();
        Self {
            flags: self.flags & !(before.flags & !after.flags) | (after.flags & !before.flags),
            notes: (!notes.is_empty()).then_some(notes),
        }
    }

    fn to_facts(&self) -> Entry {
        let verdicts = self.verdicts();
        let only = verdicts.first().copied().filter(|_| verdicts.len() == 1);
        let sides = verdicts.iter().copied().map(Some).chain([None]);
        let claims = sides.flat_map(|verdict| {
            let own = self.notes().iter().filter(|(_, side)| {
                side.filter(|side| verdicts.contains(side)).or(only) == verdict
            });
            let note = own.map(|(text, _)| &**text).collect::<Vec<_>>().join("\n");
            let is_stale = verdict.is_some_and(|it| self.flags & 1 << it as u8 == 0);
            version_1::claims(verdict, is_stale, (!note.is_empty()).then(|| note.into()))
        });
        Entry::new(claims.collect())
    }
}
