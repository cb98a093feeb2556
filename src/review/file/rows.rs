//! The rows and the gone lines of a review file. What is unknown or usual is left out.

use std::borrow::Cow;

use foldhash::HashMap;
use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::value::RawValue;

use super::marks::{
    FileMark, Result, entry_of, is_usual, read_hash, read_lines, read_print, write_lines,
    write_print,
};
use crate::hashing::hash_all;
use crate::model::{
    Change, Hit, LABELS, Listing, MAX_HITS, NameId, Passage, Report, Role, Row, RowId, Spot,
    Surroundings, grow, hit_record, with_label_table,
};
use crate::review::entry::Entry;
use crate::review::ledger::{GoneLine, SeenLines};

const LACKS_MEMORY: &str = "the memory ran out";

type Text<'a> = Option<Cow<'a, str>>;

#[derive(Serialize, Deserialize)]
pub struct FileRow<'a, FileHit> {
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Text<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u32>,
    text: Cow<'a, str>,
    #[serde(default, skip_serializing_if = "is_usual")]
    role: Role,
    #[serde(default, skip_serializing_if = "is_usual")]
    apart: bool,
    #[serde(default, skip_serializing_if = "is_usual")]
    added: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    scope: Text<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tag: Text<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    change: Option<Change>,
    #[serde(skip_serializing_if = "Option::is_none")]
    before: Text<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    report: Option<Box<Report<'a>>>,
    #[serde(default = "Vec::new", skip_serializing_if = "Vec::is_empty")]
    hits: Vec<FileHit>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<FileSource>,
    /// The writer adds these itself, on a line of their own.
    #[serde(borrow, skip_serializing)]
    marks: Option<&'a RawValue>,
}

with_label_table!(hit_record, { ReadHit { bytes: [usize; 2] } });

#[derive(Deserialize)]
#[serde(transparent)]
pub struct ReadRow<'a>(#[serde(borrow)] FileRow<'a, ReadHit<Text<'a>>>);

pub struct WrittenHit<'a>(Hit<'a>);

impl Serialize for WrittenHit<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        /// The format has this label first, and then the others in the table's order.
        const FIRST_KEY: &str = "in";
        let Self(Hit { span, label }) = self;
        let mut object = serializer.serialize_map(None)?;
        object.serialize_entry("bytes", &[span.start, span.end])?;
        if let Some(place) = label.place {
            object.serialize_entry(FIRST_KEY, &place)?;
        }
        for (spec, value) in LABELS.iter().zip(label.values()) {
            if let Some(value) = value.filter(|_| spec.key != FIRST_KEY) {
                object.serialize_entry(spec.key, &value)?;
            }
        }
        object.end()
    }
}

/// A row's spot. The first row of a passage also has the passage.
#[derive(Serialize, Deserialize)]
struct FileSource {
    print: String,
    /// The passage's first line.
    from: u32,
    /// Which of its lines this is, from 0.
    at: u32,
    #[serde(default, skip_serializing_if = "is_usual")]
    name: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    lines: Option<String>,
}

impl<'a> FileRow<'a, WrittenHit<'a>> {
    /// `is_written` has one flag for each passage of the listing.
    pub fn new(listing: &'a Listing, id: RowId, is_written: &mut [bool]) -> Self {
        let (row, changes) = (listing.rows.get(id), listing.changes.as_ref());
        let source = listing.surroundings.as_ref().and_then(|all| {
            let spot = all.spots[id.index()]?;
            let passage = &all.passages[spot.passage as usize];
            let is_first = !std::mem::replace(&mut is_written[spot.passage as usize], true);
            Some(FileSource {
                print: write_print(&spot.print),
                from: passage.first_line,
                at: spot.line,
                name: if is_first { passage.name } else { 0 },
                lines: is_first.then(|| write_lines(&passage.lines)),
            })
        });
        Self {
            path: row.path.map(Cow::from),
            line: row.line,
            source,
            marks: None,
            text: row.text.into(),
            role: row.role,
            apart: listing.rows.starts_hunk(id),
            added: listing.rows.is_added(id),
            scope: row.scope.map(Cow::from),
            tag: row.tag.map(Cow::from),
            change: changes.map(|changes| changes.kinds[id.index()]),
            before: changes
                .and_then(|changes| changes.before.get(&id))
                .map(Cow::from),
            report: listing.rows.report(id).map(Box::new),
            hits: listing.hits.of(id).map(WrittenHit).collect(),
        }
    }
}

/// The rows of a file, put in a listing as they are parsed.
#[derive(Clone, Default)]
pub struct Table {
    pub listing: Listing,
    pub entries: Vec<(RowId, Entry)>,
    pub seen_lines: SeenLines,
    /// By its file, its first line and its hash, the index of a passage.
    passages: HashMap<(NameId, u32, u64), u32>,
    /// By their JSON, the entries met lately, so that rows marked together share one again.
    recent: HashMap<String, Entry>,
}

impl Table {
    pub fn push(&mut self, ReadRow(row): ReadRow) -> Result<()> {
        let Listing {
            rows,
            hits,
            changes,
            ..
        } = &mut self.listing;
        rows.check_room_for(&row.text)
            .map_err(|_| "it passes 1 GiB of text or 20 million rows")?;
        if hits.entry_count() + row.hits.len() > MAX_HITS {
            return Err("it passes 40 million hits");
        }
        (rows.try_reserve(1, row.text.len() + 1))
            .and_then(|()| hits.try_reserve(1, row.hits.len() + 1))
            .map_err(|_| LACKS_MEMORY)?;
        let said = row.report.as_ref().and_then(|it| it.said.as_deref());
        if row.text.contains('\n') || said.is_some_and(|it| it.contains('\n')) {
            return Err("a row holds a line feed");
        }
        if !rows.is_empty() && changes.is_some() != row.change.is_some() {
            return Err("only some rows have a change");
        }
        if row.apart {
            rows.end_hunk();
        }
        let id = rows.push_reported(
            Row {
                path: row.path.as_deref(),
                line: row.line,
                role: row.role,
                scope: row.scope.as_deref(),
                tag: row.tag.as_deref(),
                text: &row.text,
            },
            row.report.as_deref(),
        );
        if row.added {
            rows.flag_as_added();
        }
        for hit in &row.hits {
            let span = hit.bytes[0]..hit.bytes[1];
            row.text
                .get(span.clone())
                .ok_or("a hit lies outside its row's text")?;
            let label = hit.label(|name| name.as_deref());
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
        self.push_source(id, row.source)?;
        match row.marks.map(RawValue::get) {
            None | Some("[]") => Ok(()),
            Some(marks) => self.push_marks(id, marks),
        }
    }

    fn push_source(&mut self, id: RowId, source: Option<FileSource>) -> Result<()> {
        let Some(source) = source else {
            return Ok(());
        };
        let Surroundings {
            passages, spots, ..
        } = self.listing.surroundings.get_or_insert_default();
        let print = read_print(&source.print)?;
        let key = (
            self.listing.rows.paths.ids()[id.index()],
            source.from,
            print.passage,
        );
        let index = *self.passages.entry(key).or_insert(passages.len() as u32);
        if index as usize == passages.len() {
            passages.push(Passage {
                hash: print.passage,
                name: source.name,
                first_line: source.from,
                lines: read_lines(source.lines.as_deref().unwrap_or_default())?,
            });
        }
        grow(spots, id.index() + 1 - spots.len()).map_err(|_| LACKS_MEMORY)?;
        spots.resize(id.index(), None);
        spots.push(Some(Spot {
            passage: index,
            line: source.at,
            print,
        }));
        Ok(())
    }

    fn push_marks(&mut self, id: RowId, json: &str) -> Result<()> {
        const REMEMBERED: usize = 1024;
        if !self.recent.contains_key(json) {
            let marks = serde_json::from_str(json).map_err(|_| "a row's marks are damaged")?;
            if self.recent.len() == REMEMBERED {
                self.recent.clear();
            }
            self.recent
                .insert(json.to_owned(), entry_of(marks, &mut self.seen_lines)?);
        }
        self.entries.push((id, self.recent[json].clone()));
        Ok(())
    }
}

#[derive(Serialize, Deserialize)]
pub struct FileGone {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// In hexadecimal: of the text and of the path. Version 1 has those of the text, its names,
    /// its scope, and each component of the path.
    pub hashes: Vec<String>,
    /// The writer adds these itself, on a line of their own.
    #[serde(skip_serializing)]
    pub marks: Vec<FileMark>,
}

impl FileGone {
    pub fn gone_line(&self) -> Result<GoneLine> {
        let hashes = self.hashes.iter().map(|hash| read_hash(hash));
        let (text, path) = match &hashes.collect::<Result<Vec<_>>>()?[..] {
            &[text, path] => (text, path),
            [text, _, _, components @ ..] => (*text, hash_all(components)),
            _ => return Err("a gone mark has lost its hashes"),
        };
        Ok(GoneLine {
            path,
            number: self.line.unwrap_or(0),
            text,
        })
    }
}
