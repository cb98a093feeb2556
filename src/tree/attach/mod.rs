//! Gives an imported listing the context of a tree.
//!
//! Invariant: the rows, their order, text and line numbers stay as they were. A row gains a scope,
//! a tag and labels from the tree only where its text is found there.

mod align;
mod groups;
mod paths;

use std::ops::Range;

use serde::{Deserialize, Serialize};

use self::align::{Fingerprinter, Listed, Placement, align};
use self::groups::{RowGroup, RowGroups};
use super::effort::Effort;
use super::{FileId, Progress, Tree};
use crate::model::{Hit, Listing, Row, RowId};
use crate::syntax::{Scratch, Tag};

/// Where a row is in the tree now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Location {
    pub file: FileId,
    /// For a changed row, where its neighbours suggest that it was.
    pub line: u32,
    pub drift: Drift,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Drift {
    Same,
    Moved,
    /// Its text no longer matches.
    Changed,
}

pub struct Attached {
    pub listing: Listing,
    /// One for each row; absent if its file was not found.
    pub locations: Vec<Option<Location>>,
    /// A sentence on how many rows were found, moved and changed.
    pub summary: String,
}

pub struct Attach {
    groups: RowGroups,
    aligned_groups: usize,
    locations: Vec<Option<Location>>,
    listing: Listing,
    scratch: Scratch,
}

impl Attach {
    /// `listing` must be complete and labelled.
    pub fn new(tree: &Tree, listing: &Listing) -> Self {
        let mut copy = Listing::default();
        copy.rows
            .reserve(listing.rows.len(), listing.rows.all_text().len());
        copy.hits
            .reserve(listing.rows.len(), listing.hits.entry_count());
        Self {
            groups: RowGroups::new(tree, listing),
            aligned_groups: 0,
            locations: vec![None; listing.rows.len()],
            listing: copy,
            scratch: Scratch::default(),
        }
    }

    /// Works for a few milliseconds, and gives the outcome once there is one. Pass the same tree
    /// and listing each time.
    pub fn step(&mut self, tree: &mut Tree, listing: &Listing) -> Option<Attached> {
        let effort = &mut Effort::one_step();
        if self.aligned_groups == 0 && !self.groups.step(tree, effort) {
            return None;
        }
        while let Some(group) = self.groups.groups.get(self.aligned_groups) {
            if !effort.remains() {
                return None;
            }
            if group.file.is_some_and(|file| !tree.request(file)) {
                return None;
            }
            locate(tree, listing, group, &mut self.locations, effort);
            self.aligned_groups += 1;
        }
        while self.listing.rows.len() < listing.rows.len() {
            if !tree.survey_step(effort) || !effort.remains() {
                return None;
            }
            self.add_row(tree, listing, effort);
        }
        let Listing { rows, hits, .. } = std::mem::take(&mut self.listing);
        Some(Attached {
            summary: self.summary(tree, listing),
            listing: Listing {
                rows,
                hits,
                subject: listing.subject.clone(),
                provenance: listing.provenance.clone(),
                marks: listing.marks.clone(),
                changes: listing.changes.clone(),
                ..Listing::default()
            },
            locations: std::mem::take(&mut self.locations),
        })
    }

    /// Counts files looked at and rows done.
    pub fn progress(&self, tree: &Tree) -> Progress {
        let files = self.groups.progress(tree);
        Progress {
            done: files.done + self.listing.rows.len() as u64,
            total: files.total + self.locations.len() as u64,
        }
    }

    fn add_row(&mut self, tree: &mut Tree, from: &Listing, effort: &mut Effort) {
        let id = RowId(self.listing.rows.len() as u32);
        let location = self.locations[id.index()];
        let analysis = (location.filter(|location| location.drift != Drift::Changed))
            .map(|location| tree.analysis(location.file, effort));
        let mut row: Row = from.rows.get(id);
        row.path = row
            .path
            .or(location.map(|location| tree.path(location.file)));
        let is_labelled = id.index() < from.hits.labelled_rows();
        let hits = is_labelled.then(|| from.hits.of(id)).into_iter().flatten();
        effort.label(1);
        effort.append(1);
        if let (Some(Location { file, line, .. }), Some(analysis)) = (location, &analysis)
            && let Some(line) = analysis.lines.span_of(tree.text(file), line)
        {
            let (text, outline) = (tree.text(file), &analysis.outline);
            let mut twin = twin_of(row.text, text, line.clone());
            let (mut first, mut tag) = (None, None);
            for Hit { span, mut label } in hits {
                if let Some(there) = twin(&span).filter(|_| !from.provenance.is_prose) {
                    first.get_or_insert(there.start);
                    tag = tag.or_else(|| outline.tag_at(text, there.clone()).and_then(Tag::word));
                    label = outline.label(text, there, &mut self.scratch);
                }
                self.listing.hits.push(Hit { span, label });
            }
            let code = line.end - text[line].trim_start().len();
            let scope = outline.scope_at(first.unwrap_or(code));
            row.scope = scope.map(|name| &text[name]).or(row.scope);
            row.tag = tag.or(row.tag);
        } else {
            for hit in hits {
                self.listing.hits.push(hit);
            }
        }
        self.listing.rows.push(row);
        self.listing.hits.end_row();
    }

    fn summary(&self, tree: &Tree, listing: &Listing) -> String {
        let count = |drift| {
            let drifts = self
                .locations
                .iter()
                .map(|location| location.map(|it| it.drift));
            drifts.filter(|&other| other == drift).count()
        };
        let parts = [
            (Some(Drift::Same), "in place"),
            (Some(Drift::Moved), "moved"),
            (Some(Drift::Changed), "no longer matching"),
            (None, "whose file was not found"),
        ];
        let parts: Vec<_> = (parts.iter().map(|&(drift, words)| (count(drift), words)))
            .filter(|&(count, _)| count > 0)
            .map(|(count, words)| format!("{count} {words}"))
            .collect();
        let is_unnamed = |group: &&RowGroup| {
            group
                .rows
                .first()
                .is_some_and(|&row| listing.rows.get(row).path.is_none())
        };
        let mut found = (self.groups.groups.iter().filter(is_unnamed)).filter_map(|it| it.file);
        let found = match (found.next(), found.count()) {
            (None, _) => String::new(),
            (Some(file), 0) => format!("Found {} by its rows. ", tree.path(file)),
            (Some(_), more) => format!("Found {} files by their rows. ", more + 1),
        };
        match parts.is_empty() {
            true => "The listing has no rows.".to_owned(),
            false => format!("{found}Rows: {}.", parts.join(", ")),
        }
    }
}

fn locate(
    tree: &Tree,
    listing: &Listing,
    group: &RowGroup,
    locations: &mut [Option<Location>],
    effort: &mut Effort,
) {
    let Some(file) = group.file else {
        return;
    };
    let (rows, text) = (&listing.rows, tree.text(file));
    effort.read(text.len());
    if listing.provenance.is_prose {
        // A message is not the text of its line, so only its number can place it.
        for &row in &group.rows {
            let line = rows.line(row).unwrap_or(1);
            locations[row.index()] = Some(Location {
                file,
                line,
                drift: Drift::Same,
            });
        }
        return;
    }
    let mut fingerprinter = Fingerprinter::default();
    let list = |&row: &RowId| {
        let (line, print) = (rows.line(row), fingerprinter.of(rows.text(row)));
        (Listed { line, print }, row)
    };
    let mut listed: Vec<_> = group.rows.iter().map(list).collect();
    listed.sort_by_key(|(listed, _)| listed.line);
    let repeats = || listed.chunk_by(|(a, _), (b, _)| a == b && a.line.is_some());
    let distinct: Vec<_> = repeats().map(|rows| rows[0].0).collect();
    for (found, rows) in align(&distinct, text).into_iter().zip(repeats()) {
        for (listed, row) in rows {
            let (line, drift) = match found {
                Placement::At(line) if listed.line.is_none_or(|it| it == line) => {
                    (line, Drift::Same)
                }
                Placement::At(line) => (line, Drift::Moved),
                Placement::Near(line) => (line, Drift::Changed),
            };
            locations[row.index()] = Some(Location { file, line, drift });
        }
    }
}

/// Carries spans, which must come in order, from a row's text to a `line` of the file that differs
/// from it only in whitespace.
fn twin_of<'a>(
    row: &'a str,
    text: &'a str,
    line: Range<usize>,
) -> impl FnMut(&Range<usize>) -> Option<Range<usize>> {
    let solid = |text: &'a str| text.char_indices().filter(|(_, it)| !it.is_whitespace());
    let mut pairs = solid(row).zip(solid(&text[line.clone()])).peekable();
    move |span| {
        let mut there: Option<Range<usize>> = None;
        while let Some(((at, _), (offset, character))) =
            pairs.next_if(|((at, _), _)| *at < span.end)
        {
            if at >= span.start {
                let start = line.start + offset;
                there.get_or_insert(start..start).end = start + character.len_utf8();
            }
        }
        there
    }
}
