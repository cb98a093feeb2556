//! The rows and the gone marks of a review file. What is unknown or usual is left out.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::entry::{Entry, Opinion};
use super::gone::GoneMark;
use super::sketch::Line;
use crate::model::{
    Access, Change, Hit, Label, Listing, MAX_ROWS, MAX_TEXT_BYTES, Place, Role, Row, RowId, Verdict,
};

type Text<'a> = Option<Cow<'a, str>>;

fn is_usual<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Serialize, Deserialize)]
pub struct FileRow<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Text<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    marks: Vec<FileMark>,
    text: Cow<'a, str>,
    #[serde(default, skip_serializing_if = "is_usual")]
    role: Role,
    #[serde(skip_serializing_if = "Option::is_none")]
    scope: Text<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tag: Text<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    change: Option<Change>,
    #[serde(skip_serializing_if = "Option::is_none")]
    before: Text<'a>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    hits: Vec<FileHit<'a>>,
}

#[derive(Serialize, Deserialize)]
struct FileHit<'a> {
    bytes: [usize; 2],
    #[serde(rename = "in", skip_serializing_if = "Option::is_none")]
    place: Option<Place>,
    #[serde(skip_serializing_if = "Option::is_none")]
    access: Option<Access>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tag: Text<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    member: Text<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    via: Text<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    callee: Text<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    argument: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    through: Text<'a>,
}

#[derive(Serialize, Deserialize)]
pub struct FileMark {
    #[serde(skip_serializing_if = "Option::is_none")]
    verdict: Option<Verdict>,
    #[serde(default, skip_serializing_if = "is_usual")]
    stale: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<Arc<str>>,
}

fn file_marks(opinions: Vec<Opinion>) -> Vec<FileMark> {
    let mark = |Opinion {
                    verdict,
                    is_stale,
                    note,
                }| FileMark {
        verdict,
        stale: is_stale,
        note,
    };
    opinions.into_iter().map(mark).collect()
}

impl<'a> FileRow<'a> {
    pub fn new(listing: &'a Listing, id: RowId, opinions: Vec<Opinion>) -> Self {
        let (row, changes) = (listing.rows.get(id), listing.changes.as_ref());
        let hit = |Hit { span, label }: Hit<'a>| FileHit {
            bytes: [span.start, span.end],
            place: label.place,
            access: label.access,
            tag: label.tag.map(Cow::from),
            member: label.member.map(Cow::from),
            via: label.via.map(Cow::from),
            callee: label.callee.map(Cow::from),
            argument: label.argument,
            through: label.through.map(Cow::from),
        };
        Self {
            path: row.path.map(Cow::from),
            line: row.line,
            marks: file_marks(opinions),
            text: row.text.into(),
            role: row.role,
            scope: row.scope.map(Cow::from),
            tag: row.tag.map(Cow::from),
            change: changes.map(|changes| changes.kinds[id.index()]),
            before: changes
                .and_then(|changes| changes.before.get(&id))
                .map(Cow::from),
            hits: listing.hits.of(id).map(hit).collect(),
        }
    }

    pub fn entry(marks: Vec<FileMark>) -> Entry {
        let opinion = |FileMark {
                           verdict,
                           stale,
                           note,
                       }| Opinion {
            verdict,
            is_stale: stale,
            note,
        };
        Entry::from_opinions(marks.into_iter().map(opinion))
    }
}

/// The rows of a file, put in a listing as they are parsed.
#[derive(Default)]
pub struct Table {
    pub listing: Listing,
    pub marks: Vec<(RowId, Entry)>,
}

impl Table {
    fn push(&mut self, row: FileRow) -> Result<(), &'static str> {
        let Listing {
            rows,
            hits,
            changes,
            ..
        } = &mut self.listing;
        if rows.len() >= MAX_ROWS || rows.all_text().len() + row.text.len() >= MAX_TEXT_BYTES {
            return Err("it passes 1 GiB of text or 20 million rows");
        }
        if row.text.contains('\n') {
            return Err("a row holds a line feed");
        }
        if !rows.is_empty() && changes.is_some() != row.change.is_some() {
            return Err("only some rows have a change");
        }
        let id = rows.push(Row {
            path: row.path.as_deref(),
            line: row.line,
            role: row.role,
            scope: row.scope.as_deref(),
            tag: row.tag.as_deref(),
            text: &row.text,
        });
        for hit in &row.hits {
            let span = hit.bytes[0]..hit.bytes[1];
            row.text
                .get(span.clone())
                .ok_or("a hit lies outside its row's text")?;
            let label = Label {
                place: hit.place,
                access: hit.access,
                tag: hit.tag.as_deref(),
                member: hit.member.as_deref(),
                via: hit.via.as_deref(),
                callee: hit.callee.as_deref(),
                argument: hit.argument,
                through: hit.through.as_deref(),
            };
            hits.push(Hit { span, label });
        }
        hits.end_row();
        if let Some(change) = row.change {
            let changes = changes.get_or_insert_default();
            changes.kinds.push(change);
            changes
                .before
                .extend(row.before.map(|before| (id, before.into_owned())));
        }
        if !row.marks.is_empty() {
            self.marks.push((id, FileRow::entry(row.marks)));
        }
        Ok(())
    }
}

impl<'de> Deserialize<'de> for Table {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self::default())
    }
}

impl<'de> Visitor<'de> for Table {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a list of rows")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut rows: A) -> Result<Self, A::Error> {
        while let Some(row) = rows.next_element()? {
            self.push(row).map_err(A::Error::custom)?;
        }
        Ok(self)
    }
}

#[derive(Serialize, Deserialize)]
pub struct FileGone {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
    pub marks: Vec<FileMark>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// In hexadecimal: of the text, its names, its scope, and each component of its path.
    hashes: Vec<String>,
}

impl FileGone {
    pub fn new(mark: GoneMark, (line, path): (Line, &[u64])) -> Self {
        let hashes = [line.text, line.names, line.scope.into()];
        Self {
            path: mark.path,
            line: mark.line,
            marks: file_marks(mark.opinions),
            text: mark.text,
            hashes: hashes
                .iter()
                .chain(path)
                .map(|hash| format!("{hash:x}"))
                .collect(),
        }
    }

    pub fn hashes(&self) -> Option<(Line, Vec<u64>)> {
        let mut hashes = self
            .hashes
            .iter()
            .map(|hash| u64::from_str_radix(hash, 16).ok());
        let line = Line {
            text: hashes.next()??,
            names: hashes.next()??,
            scope: hashes.next()??.try_into().ok()?,
            number: self.line.unwrap_or(0),
            file: 0,
        };
        Some((line, hashes.collect::<Option<_>>()?))
    }
}
