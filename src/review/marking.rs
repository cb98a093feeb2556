//! The review of one open listing: marking, merging and undoing.
//!
//! Invariant: every change that the user makes waits in `unsaved` until it is taken.

use std::sync::Arc;

use super::additions::Additions;
use super::carry::{Kinship, Routes};
use super::entry::{Claim, Entry, Fit, Memo};
use super::fact::Says;
use super::ledger::{Amendment, Draft, Ledger, lines_of};
use super::merge::{Merge, News};
use super::passage_diff::PassageDiff;
use super::pen::{Pen, Signature};
use super::reading;
use super::sheet::Sheet;
use super::sketch::{Sketcher, VersionId};
use crate::model::{Listing, Mark, RowId, Verdict};

/// Every method takes the listing that the review is of. Its rows must be complete and, if it has
/// a tree, surveyed.
#[derive(Default)]
pub struct Review {
    /// Made when first needed, so that a listing that is only read is never hashed.
    sheet: Option<Sheet>,
    /// See [`Sheet::new`].
    unattached: Option<u64>,
    pen: Option<Pen>,
    /// Marks that came with a review file, until it is known what the store has for this version.
    arrived: Option<Ledger>,
    /// Marks from related versions. They are saved only with a change of the user's own.
    borrowed: Vec<Amendment>,
    unsaved: Vec<Amendment>,
    undo: Vec<Action>,
    redo: Vec<Action>,
}

struct Action {
    amendment: Amendment,
    /// Undoing a merge only lets go of others' facts. It must not contradict them.
    is_merge: bool,
}

/// Which notes a new note takes the place of.
#[derive(Clone, Copy)]
pub enum Replacing<'a> {
    Nothing,
    /// Those in the text that the user began to edit, and what they have typed since. Another
    /// tab's note that arrived meanwhile stays.
    Text(&'a str),
    All,
}

impl Review {
    pub(super) fn from_file(sheet: Sheet) -> Self {
        Self {
            arrived: Some(sheet.ledger().clone()).filter(|ledger| !ledger.is_empty()),
            sheet: Some(sheet),
            ..Self::default()
        }
    }

    /// The same marks, as if they had all come in one file.
    pub(super) fn into_arrived(self) -> Self {
        self.sheet.map(Self::from_file).unwrap_or_default()
    }

    /// The review of what `listing` becomes once a tree is attached to it. Its marks reach that
    /// through the store, as those of any related version do.
    pub fn for_attached(&mut self, listing: &Listing) -> Self {
        Self {
            unattached: Some(self.sheet(listing).sketch.identity.unattached),
            ..Self::default()
        }
    }

    pub(super) fn sheet(&mut self, listing: &Listing) -> &mut Sheet {
        (self.sheet).get_or_insert_with(|| Sheet::new(listing, self.unattached))
    }

    /// Takes a sketch that was made ahead, so that the first use of a large listing's review is quick.
    pub fn begin(&mut self, listing: &Listing, sketcher: Sketcher) {
        (self.sheet)
            .get_or_insert_with(|| Sheet::from_sketcher(listing, self.unattached, sketcher));
    }

    /// Takes in the rows that were added to the listing. `sought` are the versions whose added lines were looked for.
    pub fn widen(&mut self, listing: &Listing, sought: &[VersionId]) {
        let unattached = self.unattached;
        self.sheet(listing).widen(listing, unattached, sought);
    }

    /// The lines that were added to another review, unless they have been looked for or it is unrelated.
    pub fn additions_of(
        &mut self,
        listing: &Listing,
        other: &mut Review,
        other_listing: &Listing,
    ) -> Option<Additions> {
        other_listing.rows.added().first()?;
        Additions::new(
            &other.sheet(other_listing).sketch,
            &self.sheet(listing).sketch,
        )
    }

    /// Takes the added rows of a review of the very same listing, for which no tree is needed.
    pub fn copy_additions(&mut self, listing: &mut Listing, other: &mut Review, from: &Listing) {
        let Some(theirs) = from
            .surroundings
            .as_ref()
            .filter(|_| !from.rows.added().is_empty())
        else {
            return;
        };
        if self.sheet(listing).sketch.hash_listed() != other.sheet(from).sketch.hash_listed() {
            return;
        }
        for &row in from.rows.added() {
            listing.copy_added_row(from, row, theirs);
        }
        self.widen(listing, &[]);
    }

    pub(super) fn sheet_with_facts(&self) -> Option<&Sheet> {
        self.sheet.as_ref().filter(|_| self.has_facts())
    }

    /// Known once the review has been used.
    pub fn version(&self) -> Option<VersionId> {
        Some(self.sheet.as_ref()?.sketch.identity.version())
    }

    pub fn has_facts(&self) -> bool {
        (self.sheet.as_ref()).is_some_and(|sheet| !sheet.ledger().is_empty())
    }

    /// Gives the rows a verdict, or clears it, and leaves their notes. Like all that follow, it is
    /// one action to undo, and returns whether it changed anything.
    pub fn set_verdict(
        &mut self,
        listing: &mut Listing,
        rows: &[RowId],
        verdict: Option<Verdict>,
        signature: &Signature,
    ) -> bool {
        let lines = self.sheet(listing).lines_of(listing, rows);
        self.write(listing, &lines, signature, |pen, entry, with_source| {
            if says_already(entry, verdict, with_source, signature) {
                return entry.clone();
            }
            pen.write(entry, Says::Verdict(verdict), with_source, |_| true)
        })
    }

    /// A blank note only removes those that it replaces.
    pub fn set_note(
        &mut self,
        listing: &mut Listing,
        rows: &[RowId],
        text: &str,
        replacing: Replacing,
        signature: &Signature,
    ) -> bool {
        let lines = self.sheet(listing).lines_of(listing, rows);
        let says = Says::note(text);
        self.write(listing, &lines, signature, |pen, entry, with_source| {
            let own: Vec<_> = entry.claims().iter().filter(|it| pen.wrote(it)).collect();
            let has_seen = |claim: &Claim| match (replacing, claim.fact.says.text()) {
                (Replacing::Nothing, _) => false,
                (Replacing::Text(seen), Some(text)) => {
                    seen.contains(&**text)
                        || own.contains(&claim)
                        || reading::role(claim, entry) != reading::Role::Shown
                }
                _ => true,
            };
            let written = pen.write(entry, says.clone(), with_source, has_seen);
            let note_of = |entry| reading::marking(entry).and_then(|it| it.note.clone());
            if note_of(&written) == note_of(entry) {
                entry.clone()
            } else {
                written
            }
        })
    }

    /// Gives each stale row in the same functions as these its earlier verdict again. Returns how
    /// many there were. A row with two different stale verdicts is left for the user to decide.
    pub fn confirm(
        &mut self,
        listing: &mut Listing,
        rows: &[RowId],
        signature: &Signature,
    ) -> usize {
        let sheet = self.sheet(listing);
        let mut lines = sheet.lines_beside(&sheet.lines_of(listing, rows));
        lines.retain(|&line| {
            let marking = listing.marks.marking(sheet.first_row(line));
            marking.is_some_and(|marking| {
                let mut verdicts = marking.opinions.iter().filter_map(|it| it.verdict);
                marking.mark == Mark::Stale && verdicts.all(|it| Some(it) == marking.verdict)
            })
        });
        self.write(listing, &lines, signature, |pen, entry, with_source| {
            let verdict = reading::marking(entry).and_then(|marking| marking.verdict);
            pen.write(entry, Says::Verdict(verdict), with_source, |_| true)
        });
        lines.len()
    }

    /// Clears every gone mark, notes and all.
    pub fn forget_gone(&mut self, listing: &mut Listing, signature: &Signature) -> bool {
        let (sheet, pen) = self.sheet_and_pen(listing, signature);
        let mut draft = Draft::default();
        for (&line, entry) in &sheet.ledger().gone {
            if reading::marking(entry).is_some() {
                let cleared = pen.write(entry, Says::Verdict(None), true, |_| true);
                let cleared = pen.write(&cleared, Says::Note(None), true, |_| true);
                draft.change_gone(line, entry, &cleared);
            }
        }
        self.perform(listing, draft.amendment, false)
    }

    /// Puts a name to what was marked here without one. It is no action to undo.
    pub fn sign(&mut self, listing: &mut Listing, author: &Arc<str>) {
        let (Some(sheet), Some(pen)) = (&self.sheet, &self.pen) else {
            return;
        };
        let (mut draft, mut signed) = (Draft::default(), Memo::default());
        for (line, entry) in sheet.ledger().iter() {
            draft.change(
                line,
                entry,
                signed.get(entry, (), || pen.sign(entry, author)),
            );
        }
        self.commit(listing, &draft.amendment);
    }

    /// Works out what merging another review would do, unless the two are unrelated.
    pub fn plan_merge(
        &mut self,
        listing: &Listing,
        other: &mut Review,
        other_listing: &Listing,
    ) -> Option<Merge> {
        let (ours, theirs) = (self.sheet(listing), other.sheet(other_listing));
        let routes = Routes::new(&theirs.sketch, &ours.sketch);
        if routes.kinship == Kinship::Unrelated {
            return None;
        }
        let mut merge = Merge::new((&theirs.sketch, theirs.ledger()), ours, &routes);
        let gone = merge.amendment.gone.iter().map(|(_, line)| line);
        merge.gone_texts = theirs.recall(other_listing, gone);
        Some(merge)
    }

    /// Takes a merge that was planned since the review last changed.
    pub fn merge(&mut self, listing: &mut Listing, merge: Merge) -> bool {
        let has_changed = self.perform(listing, merge.amendment, true);
        self.sheet(listing)
            .learn_gone_texts(listing, merge.gone_texts);
        has_changed
    }

    /// Learns the path and text of gone marks from another open listing that has their lines.
    pub fn recall(&mut self, listing: &mut Listing, other: &Review, other_listing: &Listing) {
        if let (Some(ours), Some(theirs)) = (&mut self.sheet, &other.sheet) {
            let texts = theirs.recall(other_listing, ours.ledger().gone.keys());
            ours.learn_gone_texts(listing, texts);
        }
    }

    /// What has changed around a stale row since its verdict was given, if that is known.
    pub fn passage_diff(&self, listing: &Listing, row: RowId) -> Option<PassageDiff> {
        let sheet = self.sheet.as_ref()?;
        sheet.passage_diff(sheet.line_of(listing, row)?)
    }

    /// Makes one action of the last two, which must be notes on the same single row.
    pub fn join_last_actions(&mut self) {
        if let [.., earlier, last] = &mut self.undo[..]
            && let ([(edit, _)], [(later, _)]) =
                (&mut earlier.amendment.lines[..], &last.amendment.lines[..])
        {
            edit.after = later.after.clone();
            self.undo.pop();
        }
    }

    /// Whether the action that would be undone, or else redone, is a merge.
    pub fn would_travel_over_merge(&self, is_undo: bool) -> bool {
        let actions = if is_undo { &self.undo } else { &self.redo };
        actions.last().is_some_and(|action| action.is_merge)
    }

    pub fn clear_history(&mut self) {
        self.undo.clear();
        self.redo.clear();
    }

    /// Takes back the last action, and gives the first row that it touched, if it touched any.
    pub fn undo(&mut self, listing: &mut Listing, signature: &Signature) -> Option<RowId> {
        let action = self.undo.pop()?;
        let (reverse, row) = self.reverse(listing, &action, signature);
        self.redo.push(reverse);
        row
    }

    pub fn redo(&mut self, listing: &mut Listing, signature: &Signature) -> Option<RowId> {
        let action = self.redo.pop()?;
        let (reverse, row) = self.reverse(listing, &action, signature);
        self.undo.push(reverse);
        row
    }

    fn reverse(
        &mut self,
        listing: &mut Listing,
        action: &Action,
        signature: &Signature,
    ) -> (Action, Option<RowId>) {
        let reverse = Action {
            amendment: action.amendment.inverse(),
            is_merge: action.is_merge,
        };
        let (sheet, pen) = self.sheet_and_pen(listing, signature);
        let row = (action.amendment.touched_lines().min()).map(|line| sheet.first_row(line));
        if action.is_merge {
            self.commit(listing, &reverse.amendment);
            return (reverse, row);
        }
        let mut draft = Draft::default();
        for (edit, runs) in &action.amendment.lines {
            let mut memo = Memo::default();
            for line in lines_of(runs).map(|line| line as usize) {
                let current = sheet.ledger().get(line);
                let take_back = || pen.take_back(current, &edit.before, &edit.after);
                draft.change(line, current, memo.get(current, (), take_back));
            }
        }
        for (edit, line) in &action.amendment.gone {
            let current = sheet.ledger().gone_entry(line);
            draft.change_gone(
                *line,
                current,
                &pen.take_back(current, &edit.before, &edit.after),
            );
        }
        self.commit(listing, &draft.amendment);
        (reverse, row)
    }

    fn sheet_and_pen(&mut self, listing: &Listing, signature: &Signature) -> (&Sheet, &mut Pen) {
        let pen = self.pen.get_or_insert_with(|| Pen::new(signature));
        pen.dip(signature);
        let sheet = (self.sheet).get_or_insert_with(|| Sheet::new(listing, self.unattached));
        (sheet, pen)
    }

    /// `rewrite` is told whether the line has source. Lines with the same entry share its result.
    fn write(
        &mut self,
        listing: &mut Listing,
        lines: &[usize],
        signature: &Signature,
        mut rewrite: impl FnMut(&mut Pen, &Entry, bool) -> Entry,
    ) -> bool {
        let (sheet, pen) = self.sheet_and_pen(listing, signature);
        let (mut draft, mut memo) = (Draft::default(), Memo::default());
        for &line in lines {
            let entry = sheet.ledger().get(line);
            let with_source = sheet.sketch.spot(line).is_some();
            let after = memo.get(entry, with_source, || rewrite(pen, entry, with_source));
            draft.change(line, entry, after);
        }
        self.perform(listing, draft.amendment, false)
    }

    fn perform(&mut self, listing: &mut Listing, amendment: Amendment, is_merge: bool) -> bool {
        if amendment.is_empty() {
            return false;
        }
        self.commit(listing, &amendment);
        self.undo.push(Action {
            amendment,
            is_merge,
        });
        self.redo.clear();
        true
    }

    fn commit(&mut self, listing: &mut Listing, amendment: &Amendment) {
        if !amendment.is_empty() {
            self.sheet(listing).apply(listing, amendment);
            self.adopt_borrowed();
            self.unsaved.push(amendment.clone());
        }
    }

    /// Makes what has arrived or is borrowed this version's own, to be saved with it.
    pub fn adopt_borrowed(&mut self) {
        self.unsaved
            .extend(self.arrived.take().map(|it| it.whole()));
        self.unsaved.append(&mut self.borrowed);
    }

    pub(super) fn has_arrived_marks(&self) -> bool {
        self.arrived.is_some()
    }

    pub(super) fn has_borrowed(&self) -> bool {
        !self.borrowed.is_empty()
    }

    pub(super) fn borrow(&mut self, listing: &mut Listing, merge: Merge) {
        if !merge.amendment.is_empty() {
            self.sheet(listing).apply(listing, &merge.amendment);
            self.borrowed.push(merge.amendment);
        }
    }

    /// Starts again from what the store has, and lets go of what was borrowed. If a file's marks
    /// meet stored ones, that is a merge, whose news is returned with whether it is an action.
    pub(super) fn reload(
        &mut self,
        listing: &mut Listing,
        mut stored: Ledger,
    ) -> Option<(News, bool)> {
        self.borrowed.clear();
        if stored.is_empty() {
            self.adopt_borrowed();
        }
        for amendment in &self.unsaved {
            stored.apply(amendment);
        }
        let arrived = self.arrived.take();
        let sheet = self.sheet(listing);
        sheet.replace_ledger(listing, stored);
        let routes = arrived
            .as_ref()
            .map(|_| Routes::new(&sheet.sketch, &sheet.sketch))?;
        let merge = Merge::new((&sheet.sketch, &arrived?), sheet, &routes);
        Some((merge.news, self.merge(listing, merge)))
    }

    pub fn has_unsaved(&self) -> bool {
        !self.unsaved.is_empty()
    }

    pub(super) fn take_unsaved(&mut self) -> Vec<Amendment> {
        std::mem::take(&mut self.unsaved)
    }

    /// Has all of the ledger saved again, for a store that may have lost it.
    pub fn save_whole(&mut self) {
        if let Some(sheet) = self.sheet.as_ref().filter(|_| self.has_facts()) {
            self.unsaved = vec![sheet.ledger().whole()];
            self.borrowed.clear();
        }
    }
}

/// Whether a verdict would add nothing: not even its author's name, or the source around the line.
fn says_already(
    entry: &Entry,
    verdict: Option<Verdict>,
    with_source: bool,
    signature: &Signature,
) -> bool {
    let mark = reading::marking(entry).map_or(Mark::None, |marking| marking.mark);
    let is_as_good = |claim: &Claim| {
        claim.fact.says.verdict() == verdict
            && (signature.author.is_none() || claim.fact.author == signature.author)
            && claim.fit()
                >= if with_source {
                    Fit::SameCode
                } else {
                    Fit::Shifted
                }
    };
    match verdict {
        None => mark == Mark::None,
        Some(verdict) => mark == verdict.into() && reading::shown(entry).any(is_as_good),
    }
}
