//! Gives an imported listing the context of a tree.
//!
//! Invariant: the rows, their order, text and line numbers stay as they were. A row gains a scope,
//! a tag and labels from the tree only where its text is found there. A finding or a frame is the
//! exception: it gets the code of its line for its text, and its report keeps what it said.

mod align;
mod fitting;
mod frames;
mod groups;
mod location;
mod named;
mod paths;
mod reported;
mod unnamed;

use std::ops::Range;

use self::fitting::{Fitter, Reading, twin_of};
use self::frames::FrameFunctions;
use self::groups::{RowGroup, groups_of};
pub use self::location::{Drift, Location};
use self::named::NamedFiles;
pub use self::reported::file_of_note;
use self::reported::{pointed_name, start_if_elsewhere};
use self::unnamed::UnnamedFiles;
use super::effort::Effort;
use super::lines::LineIndex;
use super::search::Labeller;
use super::{Progress, Tree};
use crate::model::{Hit, Label, Listing, Report, Row, RowId, check_limits};
use crate::syntax::Tag;
use crate::wording::grouped;

/// This many files show well enough whether rows are lines or parts of them.
const SAMPLE_FILES: usize = 16;

impl Location {
    /// What the tree's line has before `span` of its row. In a line that has changed, the span's text is sought.
    pub fn text_before<'a>(
        self,
        tree: &'a Tree,
        row: &'a str,
        span: &Range<usize>,
    ) -> Option<&'a str> {
        let text = tree.text(self.file);
        let line = LineIndex::new(text).span_of(text, self.line)?;
        let start = match self.drift {
            _ if text[line.clone()] == *row => line.start + span.start,
            Drift::Same | Drift::Moved => twin_of(row, tree, self, line.clone())(span)?.start,
            Drift::Changed | Drift::Unchecked | Drift::OtherSide => {
                line.start + text[line.clone()].find(&row[span.clone()])?
            }
        };
        Some(&text[line.start..start])
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("This listing is too large for that. Attach the tree to a part of it.")]
pub struct TooLarge;

pub struct Attached {
    pub listing: Listing,
    /// One for each row; absent if its file was not found.
    pub locations: Vec<Option<Location>>,
    /// A sentence on how many rows were found, moved and changed.
    pub summary: String,
}

pub struct Attach {
    groups: Vec<RowGroup>,
    /// How many of the groups have a path.
    named_groups: usize,
    named: NamedFiles,
    unnamed: UnnamedFiles,
    frames: FrameFunctions,
    may_be_parts: bool,
    has_files: bool,
    /// A folder of the listing that has files like the tree's, and was not taken for it.
    refused_folder: Option<String>,
    reading: Option<Reading>,
    placed_groups: usize,
    row_with_hits: RowId,
    locations: Vec<Option<Location>>,
    listing: Listing,
}

impl Attach {
    /// `listing` must be complete and labelled.
    pub fn new(tree: &Tree, listing: &Listing) -> Result<Self, TooLarge> {
        let (rows, text_bytes) = (listing.rows.len(), listing.rows.all_text().len());
        check_limits(rows as u64, text_bytes as u64).or(Err(TooLarge))?;
        let mut copy = Listing::default();
        copy.rows.try_reserve(rows, text_bytes).or(Err(TooLarge))?;
        copy.hits.reserve(rows, listing.hits.entry_count());
        let (groups, named_groups) = (groups_of(listing), listing.rows.paths.names().id_count());
        Ok(Self {
            named: NamedFiles::new(tree, listing),
            unnamed: UnnamedFiles::new(listing, &groups[named_groups..]),
            frames: FrameFunctions::new(listing),
            groups,
            named_groups,
            may_be_parts: Fitter::may_be_parts(listing),
            has_files: false,
            refused_folder: None,
            reading: None,
            placed_groups: 0,
            row_with_hits: RowId(0),
            locations: vec![None; rows],
            listing: copy,
        })
    }

    /// Works for a few milliseconds, and gives the outcome once there is one. Pass the same tree
    /// and listing each time.
    pub fn step(&mut self, tree: &mut Tree, listing: &Listing) -> Option<Attached> {
        let effort = &mut Effort::one_step();
        let fitter = Fitter {
            listing,
            may_be_parts: self.may_be_parts,
        };
        if !self.has_files {
            if !self.named.step(tree, &fitter, &self.groups, effort)
                || !self.unnamed.step(tree, listing, effort)
                || !self.frames.step(tree, effort)
            {
                return None;
            }
            self.refused_folder = self.named.choose(tree, &mut self.groups);
            self.unnamed.choose(&mut self.groups[self.named_groups..]);
            for row in self.groups[self.named_groups..]
                .iter()
                .flat_map(|it| &it.rows)
            {
                let place = self.frames.choose(listing, *row);
                self.locations[row.index()] = place.map(|(file, line)| Location {
                    file,
                    line,
                    start: 0,
                    drift: Drift::Same,
                });
            }
            self.has_files = true;
            tree.expect(self.groups.iter().filter_map(|group| group.file));
        }
        let reading = self
            .reading
            .or_else(|| self.judge_reading(tree, &fitter, effort))?;
        self.reading = Some(reading);
        while let Some(group) = self.groups.get(self.placed_groups) {
            if let Some(file) = group.file {
                if !effort.remains() || !tree.request(file) {
                    return None;
                }
                let put = &mut |row: RowId, location| self.locations[row.index()] = Some(location);
                fitter.place(reading, &group.rows, tree, file, effort, put);
            }
            self.placed_groups += 1;
        }
        while self.listing.rows.len() < listing.rows.len() {
            if !tree.survey_step(effort) || !effort.remains() {
                return None;
            }
            self.add_rows(tree, listing, effort);
        }
        let summary = self.summary(tree);
        let Listing { rows, hits, .. } = std::mem::take(&mut self.listing);
        Some(Attached {
            summary,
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
        let (named, unnamed) = (self.named.progress(), self.unnamed.progress(tree));
        Progress {
            done: named.done + unnamed.done + self.listing.rows.len() as u64,
            total: named.total + unnamed.total + self.locations.len() as u64,
        }
    }

    /// Rows are parts of lines if most are found only so. `None` while a text is awaited.
    fn judge_reading(
        &self,
        tree: &mut Tree,
        fitter: &Fitter,
        effort: &mut Effort,
    ) -> Option<Reading> {
        let with_files = self
            .groups
            .iter()
            .filter_map(|group| Some((&group.rows, group.file?)));
        let (mut as_lines, mut as_parts) = (0, 0);
        for (rows, file) in with_files.take(if self.may_be_parts { SAMPLE_FILES } else { 0 }) {
            tree.request(file).then_some(())?;
            as_lines += fitter.fit(Reading::Lines, rows, tree, file, effort).found;
            as_parts += fitter.fit(Reading::Parts, rows, tree, file, effort).found;
        }
        // One statement alone is likelier a line that has since been added to.
        let is_lone_statement = as_parts == 1
            && fitter
                .listing
                .rows
                .all_text()
                .trim_end()
                .ends_with([';', '{', '}']);
        Some(if as_parts > 2 * as_lines && !is_lone_statement {
            Reading::Parts
        } else {
            Reading::Lines
        })
    }

    /// Adds the next rows that are found in one file, or that are all in none.
    fn add_rows(&mut self, tree: &mut Tree, from: &Listing, effort: &mut Effort) {
        let next_file = |this: &Self| {
            let location = this.locations.get(this.listing.rows.len())?;
            Some(location.filter(|it| it.drift.is_found()).map(|it| it.file))
        };
        let file = next_file(self).flatten();
        let analysis = file.map(|file| tree.analysis(file, effort));
        let source = file.and_then(|file| tree.source_file(file));
        let mut labeller = source
            .zip(analysis.as_deref())
            .map(|(file, analysis)| Labeller::new(file, analysis));
        loop {
            match from.rows.report(RowId(self.listing.rows.len() as u32)) {
                Some(report) => {
                    self.add_reported_row(tree, from, report, labeller.as_mut(), effort)
                }
                None => self.add_row(tree, from, labeller.as_mut(), effort),
            }
            if !effort.remains() || next_file(self) != Some(file) {
                return;
            }
        }
    }

    fn add_reported_row(
        &mut self,
        tree: &Tree,
        from: &Listing,
        report: Report,
        labeller: Option<&mut Labeller>,
        effort: &mut Effort,
    ) {
        let id = RowId(self.listing.rows.len() as u32);
        let scope;
        let (mut row, mut report): (Row, Report) = (from.rows.get(id), report);
        effort.label(1);
        effort.append(1 + report.notes.len());
        if row.path.is_none() && report.stack.is_some() {
            report.notes = self.frames.notes(tree, from, id);
        }
        let mut found = self.locations[id.index()].as_mut().zip(labeller);
        if let Some((at, labeller)) = &mut found
            && let Some(function) = row
                .scope
                .filter(|_| report.stack.is_some() && row.line.is_some())
            && let Some(start) =
                start_if_elsewhere(function, at.line, tree.text(at.file), labeller.analysis)
        {
            (at.line, at.drift) = (start, Drift::Changed);
            found = None;
        }
        // A finding about a whole file has no line to show.
        if let Some((at, labeller)) = found.filter(|_| row.line.is_some() || row.path.is_none())
            && let (text, analysis) = (tree.text(at.file), labeller.analysis)
            && let Some(line) = analysis.lines.span_of(text, at.line)
            && self
                .listing
                .rows
                .check_room_for(&text[line.clone()])
                .is_ok()
        {
            report.said.get_or_insert(row.text.into());
            row.text = &text[line.clone()];
            row.path = row.path.or(Some(tree.path(at.file)));
            row.line = row.line.or(Some(at.line));
            effort.scan(row.text.len());
            let name = pointed_name(&report, row.text);
            let start = name
                .as_ref()
                .map_or(row.text.len() - row.text.trim_start().len(), |it| it.start);
            scope = analysis.outline.spelled_scope_at(text, line.start + start);
            row.scope = if report.stack.is_some() {
                row.scope.or(scope.as_deref())
            } else {
                scope.as_deref().or(row.scope)
            };
            if let Some(span) = name {
                let label = labeller.label(
                    line.start + span.start..line.start + span.end,
                    None,
                    true,
                    effort,
                );
                // A keyword has no access.
                if label.access.is_some() {
                    self.listing.hits.push(Hit { span, label });
                }
            }
        }
        self.listing.rows.push_reported(row, Some(&report));
        self.listing.hits.end_row();
    }

    fn add_row(
        &mut self,
        tree: &Tree,
        from: &Listing,
        labeller: Option<&mut Labeller>,
        effort: &mut Effort,
    ) {
        let id = RowId(self.listing.rows.len() as u32);
        let location = self.locations[id.index()];

        let scope;
        let mut row: Row = from.rows.get(id);
        row.path = row
            .path
            .or(location.map(|location| tree.path(location.file)));
        let is_labelled = id.index() < from.hits.labelled_rows();
        // A row that repeats the one above has no hits of its own, but as a part it is another match on that line.
        if !(self.reading == Some(Reading::Parts) && from.rows.repeats(id)) {
            self.row_with_hits = id;
        }
        let hits = is_labelled
            .then(|| from.hits.of(self.row_with_hits))
            .into_iter()
            .flatten();
        effort.label(1);
        effort.append(1);
        if let (Some(at @ Location { file, line, .. }), Some(labeller)) = (location, labeller)
            && let analysis = labeller.analysis
            && let Some(line) = analysis.lines.span_of(tree.text(file), line)
        {
            let (text, outline) = (tree.text(file), &analysis.outline);
            let mut twin = twin_of(row.text, tree, at, line.clone());
            let (mut first, mut tag) = (None, None);
            for Hit { span, mut label } in hits {
                // What a search found within a macro is more than the macro's name can tell.
                let is_carried = label.through == row.text.get(span.clone());
                if let Some(there) =
                    twin(&span).filter(|_| !from.provenance.is_prose && !is_carried)
                {
                    first.get_or_insert(there.start);
                    tag = tag.or_else(|| outline.tag_at(text, there.clone()).and_then(Tag::word));
                    label = Label {
                        call: label.call,
                        ..labeller.label(there, None, true, effort)
                    };
                }
                self.listing.hits.push(Hit { span, label });
            }
            let code = line.end - text[line].trim_start().len();
            scope = outline.spelled_scope_at(text, first.unwrap_or(code));
            row.scope = scope.as_deref().or(row.scope);
            row.tag = tag.or(row.tag);
        } else {
            for hit in hits {
                self.listing.hits.push(hit);
            }
        }
        self.listing.rows.push(row);
        if from.rows.is_added(id) {
            self.listing.rows.flag_as_added();
        }
        self.listing.hits.end_row();
    }

    fn summary(&self, tree: &Tree) -> String {
        let count = |drift| {
            let drifts = self
                .locations
                .iter()
                .map(|location| location.map(|it| it.drift));
            drifts.filter(|&other| other == drift).count()
        };
        let rows = &self.listing.rows;
        let unplaced = |are_frames: bool| {
            let is_unplaced = |&row: &RowId| {
                rows.paths.get(row.index()).is_none()
                    && rows
                        .report(row)
                        .is_some_and(|it| it.stack.is_some() == are_frames)
            };
            rows.ids()
                .filter(is_unplaced)
                .filter(|row| self.locations[row.index()].is_none())
                .count()
        };
        let (unchecked, findings, frames) = (
            count(Some(Drift::Unchecked)),
            unplaced(false),
            unplaced(true),
        );
        let parts = [
            (count(Some(Drift::Same)) + unchecked, "in place"),
            (count(Some(Drift::Moved)), "moved"),
            (
                count(Some(Drift::OtherSide)),
                "on the other side of the patch",
            ),
            (count(Some(Drift::Changed)), "no longer matching"),
            (count(None) - findings - frames, "whose file was not found"),
            (findings, "with no place"),
            (
                frames,
                "whose function the tree has several times or not at all",
            ),
        ];
        let caveat = match unchecked {
            0 => String::new(),
            _ => format!(
                " For {} the tool quotes no code, so the line number is taken on trust.",
                grouped(unchecked)
            ),
        };
        let parts: Vec<_> = parts
            .into_iter()
            .filter(|&(count, _)| count > 0)
            .map(|(count, words)| format!("{} {words}", grouped(count)))
            .collect();
        let mut found = self.groups[self.named_groups..]
            .iter()
            .filter_map(|it| it.file);
        let found = match (found.next(), found.count()) {
            (None, _) => String::new(),
            (Some(file), 0) => format!("Found {} by its rows. ", tree.path(file)),
            (Some(_), more) => format!("Found {} files by their rows. ", more + 1),
        };
        let refusal = self
            .refused_folder
            .as_ref()
            .map_or(String::new(), |folder| {
                let root = tree.catalog().root_name().unwrap_or("the tree");
                format!(" The listing's {folder} seems to be another folder than {root}.")
            });
        match parts.is_empty() {
            true => "The listing has no rows.".to_owned(),
            false => format!("{found}Rows: {}.{caveat}{refusal}", parts.join(", ")),
        }
    }
}
