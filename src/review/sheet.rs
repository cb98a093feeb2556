//! An open listing's ledger, kept in step with what its rows show.
//!
//! Invariant: after every call, `listing.marks` shows what the ledger says.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use foldhash::HashMap;

use super::entry::Memo;
use super::ledger::{Amendment, GoneLine, Ledger};
use super::passage_diff::PassageDiff;
use super::reading;
use super::sketch::{Sketch, Sketcher, VersionId, rows_of_line};
use crate::compact_sort::CompactSort;
use crate::model::{GoneMark, Listing, NameId, RowId};

/// What a gone line said, where this tab has seen it. It is never stored.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GoneText {
    pub path: Option<String>,
    pub text: Option<String>,
}

pub struct Sheet {
    pub sketch: Rc<Sketch>,
    /// The first row of each line of the sketch.
    first_rows: Vec<RowId>,
    ledger: Ledger,
    gone_texts: BTreeMap<GoneLine, GoneText>,
    /// By the hash of what was seen and the index of what is, since a function's rows ask in turn.
    last_diff: RefCell<Option<((u64, u32), PassageDiff)>>,
}

impl Sheet {
    /// `unattached` is the `code` that the listing had before a tree was attached to it, if one was.
    pub fn new(listing: &Listing, unattached: Option<u64>) -> Self {
        Self::from_sketcher(listing, unattached, Sketcher::new(listing))
    }

    pub fn from_sketcher(listing: &Listing, unattached: Option<u64>, sketcher: Sketcher) -> Self {
        let (mut sketch, first_rows) = Sketch::for_marks(listing, sketcher);
        if let Some(code) = unattached {
            sketch.identity.unattached = code;
        }
        Self {
            sketch: Rc::new(sketch),
            first_rows,
            ledger: Ledger::default(),
            gone_texts: BTreeMap::new(),
            last_diff: RefCell::default(),
        }
    }

    /// Takes in the rows that were added to the end of the listing. That makes it another version, in which every
    /// earlier line has the number that it had.
    pub fn widen(&mut self, listing: &Listing, unattached: Option<u64>, sought: &[VersionId]) {
        let mut sought = [&self.sketch.sought, sought].concat();
        sought.dedup();
        if self.first_rows.last().copied() < listing.rows.added().last().copied() {
            Self {
                sketch: self.sketch,
                first_rows: self.first_rows,
                ..
            } = Self::new(listing, unattached);
        }
        Rc::make_mut(&mut self.sketch).sought = sought;
    }

    pub fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    pub fn first_row(&self, line: usize) -> RowId {
        self.first_rows[line]
    }

    #[inline]
    pub fn line_of(&self, listing: &Listing, row: RowId) -> Option<usize> {
        if self.first_rows.get(row.index()) == Some(&row) {
            return Some(row.index());
        }
        if row.index() >= listing.rows.len() || !listing.is_under_review(row) {
            return None;
        }
        (self.first_rows.partition_point(|&first| first <= row)).checked_sub(1)
    }

    /// In order, each once.
    pub fn lines_of(&self, listing: &Listing, rows: &[RowId]) -> Vec<usize> {
        let mut lines: Vec<_> = (rows.iter())
            .filter_map(|&row| self.line_of(listing, row))
            .collect();
        lines.sort_unstable();
        lines.dedup();
        lines
    }

    pub fn apply(&mut self, listing: &mut Listing, amendment: &Amendment) {
        self.ledger.apply(amendment);
        self.show(listing, amendment.touched_lines());
        if !amendment.gone.is_empty() {
            self.show_gone(listing);
        }
    }

    pub fn replace_ledger(&mut self, listing: &mut Listing, ledger: Ledger) {
        self.ledger = ledger;
        self.show(listing, 0..self.first_rows.len());
        self.show_gone(listing);
    }

    fn show(&self, listing: &mut Listing, lines: impl Iterator<Item = usize>) {
        let has_repeats = self.first_rows.len() < listing.rows.len();
        let mut markings = Memo::default();
        for line in lines {
            let entry = self.ledger.get(line);
            let marking = markings.get(entry, (), || reading::marking(entry));
            if has_repeats {
                for row in rows_of_line(listing, self.first_rows[line]) {
                    listing.marks.set(row, marking.clone());
                }
            } else {
                listing.marks.set(self.first_rows[line], marking.clone());
            }
        }
        listing.settle_added_rows();
    }

    fn show_gone(&mut self, listing: &mut Listing) {
        if !self.ledger.gone.is_empty() {
            let files: HashMap<u64, u32> = self.sketch.path_hashes().into_iter().zip(0..).collect();
            for line in self.ledger.gone.keys() {
                let file = files.get(&line.path);
                if let Some(path) =
                    file.and_then(|&file| listing.rows.paths.names().get(NameId(file)))
                {
                    self.gone_texts.entry(*line).or_default().path = Some(path.to_owned());
                }
            }
        }
        let mark = |(line, entry): (&GoneLine, _)| {
            let GoneText { path, text } = self.gone_text(line);
            Some(GoneMark {
                path,
                line: Some(line.number).filter(|&number| number != 0),
                text,
                marking: reading::marking(entry)?,
            })
        };
        listing.marks.gone = self.ledger.gone.iter().filter_map(mark).collect();
        (listing.marks.gone).compact_sort_by(|a, b| (&a.path, a.line).cmp(&(&b.path, b.line)));
    }

    pub fn gone_text(&self, line: &GoneLine) -> GoneText {
        self.gone_texts.get(line).cloned().unwrap_or_default()
    }

    pub fn learn_gone_texts(
        &mut self,
        listing: &mut Listing,
        texts: impl IntoIterator<Item = (GoneLine, GoneText)>,
    ) {
        for (line, GoneText { path, text }) in texts {
            let known = self.gone_texts.entry(line).or_default();
            known.path = known.path.take().or(path);
            known.text = known.text.take().or(text);
        }
        self.show_gone(listing);
    }

    /// What this sheet's listing can tell of lines that are gone from another.
    pub fn recall<'a>(
        &self,
        listing: &Listing,
        gone: impl Iterator<Item = &'a GoneLine>,
    ) -> Vec<(GoneLine, GoneText)> {
        let mut wanted = HashMap::<_, Vec<GoneLine>>::default();
        let mut texts = Vec::new();
        for line in gone {
            texts.extend(
                self.gone_texts
                    .get(line)
                    .map(|known| (*line, known.clone())),
            );
            wanted
                .entry((line.number, line.text))
                .or_default()
                .push(*line);
        }
        if wanted.is_empty() {
            return texts;
        }
        let paths = self.sketch.path_hashes();
        for (line, &row) in self.sketch.lines.iter().zip(&self.first_rows) {
            for gone in wanted.get(&(line.number, line.text)).into_iter().flatten() {
                let row = listing.rows.get(row);
                let path = row.path.filter(|_| paths[line.file as usize] == gone.path);
                let known = GoneText {
                    path: path.map(str::to_owned),
                    text: Some(row.text.to_owned()),
                };
                texts.push((*gone, known));
            }
        }
        texts
    }

    /// What has changed around a stale line since its verdict was given, if that is known.
    pub fn passage_diff(&self, line: usize) -> Option<PassageDiff> {
        let stale = reading::shown(self.ledger.get(line)).filter(|it| it.doubt.is_some());
        let given = stale.filter(|claim| claim.fact.says.verdict().is_some());
        let seen = given.max_by_key(|claim| claim.fact.time)?.seen?;
        let lines = self.ledger.seen_lines.get(&seen.passage)?;
        let (now, key) = (
            self.sketch.passage(line)?,
            (seen.passage, self.sketch.spot(line)?.passage),
        );
        let mut last = self.last_diff.borrow_mut();
        last.take_if(|(of, _)| *of != key);
        let (_, diff) = last.get_or_insert_with(|| (key, PassageDiff::new(lines, now)));
        Some(diff.clone()).filter(|diff| *diff != PassageDiff::default())
    }

    /// The lines in the same functions as these. Without source, a row's scope stands for its
    /// function, and a row with neither stands alone.
    pub fn lines_beside(&self, lines: &[usize]) -> Vec<usize> {
        let function = |line: usize| {
            let listed = &self.sketch.lines[line];
            match self.sketch.spot(line) {
                Some(spot) => (0, spot.passage, 0),
                None if listed.scope != 0 => (1, listed.file, listed.scope),
                None => (2, line as u32, 0),
            }
        };
        let functions = foldhash::HashSet::from_iter(lines.iter().copied().map(function));
        let all = 0..self.first_rows.len();
        all.filter(|&line| functions.contains(&function(line)))
            .collect()
    }
}
