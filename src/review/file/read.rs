//! Reads a review file of version 1 or 2.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::conflict::{self, Sides};
use super::marks::entry_of;
use super::rows::{FileGone, Table};
use super::stream::RowStream;
use super::write::{VERSION, VERSION_KEY};
use crate::model::{Basis, Hits, Listing, Provenance, SkippedLine, Subject, TreeName};
use crate::review::entry::Entry;
use crate::review::ledger::{Draft, Ledger};
use crate::review::marking::Review;
use crate::review::reading;
use crate::review::sheet::{GoneText, Sheet};
use crate::review::sketch::Sketcher;
use crate::syntax::is_destination;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FileError {
    #[error(
        "This review file is version {0}, from a newer refsift; this one reads version {VERSION}. \
         Update refsift to open it. The file was left as it is."
    )]
    Newer(u64),
    #[error("This review file cannot be read: {0}. If it was cut short, copy it again.")]
    Damaged(String),
    #[error(
        "This review file has git's conflict markers, between two versions of the listing that \
         do not have the same marked lines. Take one version, and carry the other's marks over to \
         it: `git show :2:FILE` and `git show :3:FILE` print them."
    )]
    Unmergeable,
}

fn damaged(problem: impl ToString) -> FileError {
    FileError::Damaged(problem.to_string())
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Contents {
    refsift_review: Option<u64>,
    subject: Subject,
    tree: Option<TreeName>,
    format: String,
    prose: bool,
    unindented: bool,
    language: Option<String>,
    notices: Vec<String>,
    doubts: Vec<String>,
    alternatives: Vec<String>,
    skipped: Vec<SkippedLine>,
    /// They are read apart from the rest.
    rows: Option<Vec<IgnoredAny>>,
    gone: Vec<FileGone>,
}

/// Whether decoded text that starts with `head` is a review file. A few hundred bytes will do.
pub fn is_review_file(head: &[u8]) -> bool {
    // Tools such as `jq -S` put the keys in another order. No listing format starts with one of them.
    let keys = [
        VERSION_KEY,
        "alternatives",
        "doubts",
        "format",
        "gone",
        "notices",
        "prose",
        "rows",
        "skipped",
        "subject",
        "tree",
    ];
    let head = match head.strip_prefix(conflict::OPENING) {
        Some(rest) => memchr::memchr(b'\n', rest).map_or(&[][..], |feed| &rest[feed..]),
        None => head,
    };
    let first_key = (head.trim_ascii_start().strip_prefix(b"{"))
        .and_then(|rest| rest.trim_ascii_start().strip_prefix(b"\""))
        .and_then(|rest| rest.split(|&byte| byte == b'"').next());
    keys.iter().any(|key| first_key == Some(key.as_bytes()))
}

/// Does all that a [`FileReader`] does.
pub fn read_file(text: &[u8]) -> Result<(Listing, Review), FileError> {
    let mut reader = FileReader::default();
    reader.feed(text, true);
    reader.finish()
}

/// Reads decoded text in pieces of any size. The listing comes labelled. A file with git's conflict
/// markers is read as the merge of both sides.
#[derive(Default)]
pub struct FileReader {
    sides: Sides,
    sketcher: Option<Sketcher>,
}

impl FileReader {
    pub fn feed(&mut self, text: &[u8], is_last: bool) {
        self.sides.feed(text);
        self.sides.read(is_last);
    }

    /// After the last piece, does a few milliseconds of what [`Self::finish`] would have to. Says
    /// whether that is done.
    pub fn step_sketch(&mut self) -> bool {
        let Table {
            listing, entries, ..
        } = &self.sides.ours.table;
        entries.is_empty()
            || (self.sketcher.get_or_insert_with(|| Sketcher::new(listing))).step(listing)
    }

    /// The memory that [`Self::step_sketch`] has yet to take.
    pub fn bytes_to_sketch(&self) -> u64 {
        let Table {
            listing, entries, ..
        } = &self.sides.ours.table;
        let is_due = self.sketcher.is_none() && !entries.is_empty();
        u64::from(is_due) * Sketcher::bytes_to_review(listing)
    }

    pub fn finish(self) -> Result<(Listing, Review), FileError> {
        let ours = read_side(self.sides.ours, self.sketcher)?;
        match self.sides.theirs {
            None => Ok(ours),
            Some(theirs) => merge_sides([ours, read_side(theirs, None)?]),
        }
    }
}

fn merge_sides(mut sides: [(Listing, Review); 2]) -> Result<(Listing, Review), FileError> {
    // One side may be of a wider search, or of later code.
    for _ in 0..sides.len() {
        let [(listing, review), (other_listing, other)] = &mut sides;
        review.copy_additions(listing, other, other_listing);
        let merge = review.plan_merge(listing, other, other_listing);
        if let Some(merge) = merge.filter(|merge| merge.news.left_behind == 0) {
            review.merge(listing, merge);
            let notice =
                "This file has git's conflict markers, and was read as the merge of both sides.";
            let [(mut listing, review), _] = sides;
            listing.provenance.remarks_on_file.push(notice.to_owned());
            return Ok((listing, review.into_arrived()));
        }
        sides.reverse();
    }
    Err(FileError::Unmergeable)
}

fn read_side(side: RowStream, sketcher: Option<Sketcher>) -> Result<(Listing, Review), FileError> {
    let contents = match (parse(&side.rest), side.fault) {
        (Err(newer @ FileError::Newer(_)), _) => return Err(newer),
        (_, Some(fault)) => return Err(damaged(fault)),
        (contents, None) => contents?,
    };
    contents.rows.ok_or_else(|| damaged("it has no rows"))?;
    let Table {
        mut listing,
        entries,
        mut seen_lines,
        ..
    } = side.table;
    if let Some(surroundings) = &mut listing.surroundings {
        surroundings.spots.resize(listing.rows.len(), None);
        surroundings.spots.shrink_to_fit();
    }
    if contents.refsift_review == Some(1) {
        listing.hits = with_writers(&listing);
    }
    listing.rows.shrink_to_fit();
    listing.hits.shrink_to_fit();
    listing.subject = contents.subject;
    listing.tree = contents.tree;
    listing.provenance = Provenance {
        format: contents.format,
        skipped: contents.skipped,
        notices: contents.notices,
        doubts: contents.doubts,
        alternatives: contents.alternatives,
        is_prose: contents.prose,
        lacks_indentation: contents.unindented,
        language: contents.language,
        ..Provenance::default()
    };
    if listing.subject.basis == Basis::Marked {
        let hits = |row| {
            let hits = listing.hits.of(row);
            hits.map(move |hit| (row, hit.span.start as u32..hit.span.end as u32))
        };
        listing.provenance.marked = listing.rows.ids().flat_map(hits).collect();
    }
    if entries.is_empty() && contents.gone.is_empty() {
        listing.settle_added_rows();
        return Ok((listing, Review::default()));
    }

    let sketcher = sketcher.unwrap_or_else(|| Sketcher::new(&listing));
    let mut sheet = Sheet::from_sketcher(&listing, None, sketcher);
    let mut draft = Draft::default();
    let mut last_line = None;
    for (row, entry) in entries {
        match sheet.line_of(&listing, row) {
            // Rows that repeat a line have its marks too.
            line if line.is_some() && line == last_line => {}
            Some(line) => {
                draft.change(line, &Entry::EMPTY, &entry);
                last_line = Some(line);
            }
            None => listing.marks.set(row, reading::marking(&entry)),
        }
    }
    let mut ledger = Ledger::default();
    ledger.apply(&draft.amendment);
    let mut texts = Vec::new();
    for gone in contents.gone {
        let line = gone.gone_line().map_err(damaged)?;
        let entry = entry_of(gone.marks, &mut seen_lines).map_err(damaged)?;
        ledger
            .gone
            .insert(line, ledger.gone_entry(&line).union(&entry));
        let FileGone { path, text, .. } = gone;
        texts.push((line, GoneText { path, text }));
    }
    ledger.seen_lines = seen_lines;
    sheet.replace_ledger(&mut listing, ledger);
    sheet.learn_gone_texts(&mut listing, texts);
    Ok((listing, Review::from_file(sheet)))
}

/// Version 1 has no `writer` label, which `access:store` needs. It has the call that a hit is passed to.
fn with_writers(listing: &Listing) -> Hits {
    let mut hits = Hits::default();
    for row in listing.rows.ids() {
        for mut hit in listing.hits.of(row) {
            let label = &mut hit.label;
            label.writer = label.callee.filter(|callee| {
                (label.argument)
                    .is_some_and(|position| is_destination(callee, position, label.access))
            });
            hits.push(hit);
        }
        hits.end_row();
    }
    hits
}

fn parse(text: &[u8]) -> Result<Contents, FileError> {
    #[derive(Deserialize)]
    struct Version {
        refsift_review: u64,
    }
    let contents = serde_json::from_slice::<Contents>(text);
    // A newer version may differ in anything else, so the number is then read on its own.
    let version = match &contents {
        Ok(contents) => contents.refsift_review,
        Err(_) => serde_json::from_slice::<Version>(text)
            .ok()
            .map(|it| it.refsift_review),
    };
    match (version, contents) {
        (Some(newer), _) if newer > VERSION => Err(FileError::Newer(newer)),
        (_, Err(error)) => Err(damaged(error)),
        (Some(1..), Ok(contents)) => Ok(contents),
        (_, Ok(_)) => Err(damaged(format!("it has no version in “{VERSION_KEY}”"))),
    }
}
