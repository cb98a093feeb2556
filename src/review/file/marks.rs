//! Facts and hashes as a review file writes them. What is unknown or usual is left out.

use std::rc::Rc;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD_NO_PAD as BASE64, Engine};
use serde::{Deserialize, Serialize};

use crate::model::{Doubt, Print, Verdict, timestamp};
use crate::review::entry::{Claim, Entry};
use crate::review::fact::{Fact, Past, Says};
use crate::review::ledger::SeenLines;
use crate::review::reading::{self, Role};
use crate::review::version_1;

pub type Result<T> = std::result::Result<T, &'static str>;

const CLEARED: &str = "none";
const DAMAGED_HASH: &str = "a hash is damaged";

pub fn is_usual<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Stale {
    Because(Doubt),
    /// As version 1 has it.
    Flag(bool),
}

/// One claim or, with no `id`, one side of a mark of version 1.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct FileMark {
    #[serde(skip_serializing_if = "Option::is_none")]
    verdict: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    stale: Option<Stale>,
    #[serde(skip_serializing_if = "Option::is_none")]
    by: Option<Arc<str>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    at: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<String>,
    #[serde(skip_serializing_if = "is_usual")]
    source: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    replaces: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    follows: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    restates: Option<String>,
    #[serde(skip_serializing_if = "is_usual")]
    drift: i32,
    #[serde(skip_serializing_if = "Option::is_none")]
    seen: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seen_lines: Option<String>,
}

/// The claims that may leave: a note that the row does not show stays behind.
pub fn exported(entry: &Entry) -> impl Iterator<Item = &Claim> {
    let claims = entry.claims().iter();
    claims.filter(|it| it.fact.says.text().is_none() || reading::role(it, entry) == Role::Shown)
}

/// Takes from `unwritten` the lines of each passage that a claim was made on.
pub fn marks_of(entry: &Entry, unwritten: &mut SeenLines) -> Vec<FileMark> {
    let ids = |past: &Past| past.ids().map(|id| id.to_string()).collect();
    let mark = |Claim {
                    fact,
                    doubt,
                    drift,
                    seen,
                }: &Claim| FileMark {
        verdict: (!fact.says.is_note()).then(|| {
            fact.says
                .verdict()
                .map_or(CLEARED, Verdict::word)
                .to_owned()
        }),
        note: (fact.says.is_note()).then(|| fact.says.text().cloned().unwrap_or_default()),
        stale: doubt.map(Stale::Because),
        by: fact.author.clone(),
        at: timestamp(fact.time),
        id: Some(fact.id.to_string()),
        source: fact.with_source,
        replaces: ids(&fact.replaces),
        follows: ids(&fact.follows),
        restates: fact.restates.map(|id| id.to_string()),
        drift: *drift,
        seen: seen.as_ref().map(write_print),
        seen_lines: (seen.and_then(|it| unwritten.remove(&it.passage))).map(|it| write_lines(&it)),
    };
    exported(entry).map(mark).collect()
}

pub fn entry_of(marks: Vec<FileMark>, seen_lines: &mut SeenLines) -> Result<Entry> {
    let mut claims = Vec::new();
    for mark in marks {
        let verdict = match mark.verdict.as_deref() {
            None | Some(CLEARED) => None,
            Some(word) => {
                Some(Verdict::from_word(word).ok_or("a verdict is not ok, todo, bug or none")?)
            }
        };
        let doubt = match mark.stale {
            Some(Stale::Because(doubt)) => Some(doubt),
            Some(Stale::Flag(true)) => Some(Doubt::Place),
            Some(Stale::Flag(false)) | None => None,
        };
        let Some(id) = &mark.id else {
            claims.extend(version_1::claims(verdict, doubt.is_some(), mark.note));
            continue;
        };
        let seen = mark.seen.as_deref().map(read_print).transpose()?;
        if let Some((seen, lines)) = seen.zip(mark.seen_lines.as_deref()) {
            seen_lines.insert(seen.passage, read_lines(lines)?);
        }
        let fact = Fact {
            id: id.parse()?,
            says: match (&mark.verdict, &mark.note) {
                (Some(_), None) => Says::Verdict(verdict),
                (None, Some(note)) => Says::note(note),
                _ => return Err("a mark with an id must have either a verdict or a note"),
            },
            author: mark.by,
            time: mark.at.as_deref().map_or(Ok(0), read_time)?,
            with_source: mark.source,
            replaces: read_past(&mark.replaces)?,
            follows: read_past(&mark.follows)?,
            restates: mark.restates.as_deref().map(str::parse).transpose()?,
        };
        claims.push(Claim {
            fact: Rc::new(fact),
            doubt,
            drift: mark.drift,
            seen,
        });
    }
    Ok(Entry::new(claims))
}

fn read_past(ids: &[String]) -> Result<Past> {
    let mut past = Past::default();
    for id in ids {
        past.add(id.parse()?);
    }
    Ok(past)
}

fn read_time(text: &str) -> Result<u64> {
    let time = humantime::parse_rfc3339(text).ok();
    let since = time.and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok());
    Ok(since.ok_or("a mark has a damaged time")?.as_secs())
}

pub fn write_print(print: &Print) -> String {
    let short = [
        print.statement,
        print.line,
        print.comment,
        print.hits,
        print.start,
    ];
    let bytes = [
        &print.passage.to_le_bytes(),
        short.map(u32::to_le_bytes).as_flattened(),
    ]
    .concat();
    BASE64.encode(bytes)
}

pub fn read_print(text: &str) -> Result<Print> {
    let bytes = BASE64.decode(text).map_err(|_| DAMAGED_HASH)?;
    let (passage, rest) = bytes.split_first_chunk().ok_or(DAMAGED_HASH)?;
    let (&[statement, line, comment, hits, start], []) = rest.as_chunks() else {
        return Err(DAMAGED_HASH);
    };
    Ok(Print {
        passage: u64::from_le_bytes(*passage),
        statement: u32::from_le_bytes(statement),
        line: u32::from_le_bytes(line),
        comment: u32::from_le_bytes(comment),
        hits: u32::from_le_bytes(hits),
        start: u32::from_le_bytes(start),
    })
}

pub fn write_lines(lines: &[u16]) -> String {
    BASE64.encode(Vec::from_iter(
        lines.iter().flat_map(|line| line.to_le_bytes()),
    ))
}

pub fn read_lines(text: &str) -> Result<Arc<[u16]>> {
    let bytes = BASE64.decode(text).map_err(|_| DAMAGED_HASH)?;
    Ok(bytes
        .as_chunks()
        .0
        .iter()
        .map(|&pair| u16::from_le_bytes(pair))
        .collect())
}

pub fn read_hash(text: &str) -> Result<u64> {
    u64::from_str_radix(text, 16).map_err(|_| DAMAGED_HASH)
}
