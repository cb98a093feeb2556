//! One open listing, with its review and all that is known of where it came from.

use std::rc::Rc;

use super::Input;
use crate::import::Format;
use crate::model::{Listing, Mark, NameId, RowId, Subject};
use crate::protocol::{ListingInfo, Location, Origin, Progress, counted};
use crate::review::{self, Import, ListingId, Review};
use crate::tree::{self, Drift, Tree};

/// Stays the same when a listing's key changes, and is never used again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OpenedId(pub u32);

pub struct Opened {
    pub id: OpenedId,
    pub key: String,
    pub origin: Origin,
    pub listing: Listing,
    pub review: Review,
    /// Its file and the format that it was read as, to read it again as another.
    pub input: Option<(Rc<dyn Input>, Format)>,
    /// Until it is known to hold something, the page does not hear of it.
    pub is_revealed: bool,
    pub is_complete: bool,
    /// Its stored marks have been asked for, and have not come yet.
    pub awaits_marks: bool,
    /// Marks have been saved for another listing, which may be a version of this one.
    pub may_lack_marks: bool,
    /// What the user typed for the symbol, and the subject that this took the place of.
    pub chosen: Option<(String, Subject)>,
    pub tie: Tie,
    /// Counted once it is complete.
    function_count: usize,
    /// Known once it has to do with storage, since working it out reads every row.
    pub stored_id: Option<ListingId>,
    pub is_newly_marked: bool,
    /// It has been marked since its review file was last written.
    pub has_unwritten_marks: bool,
    /// The marks that it came with have yet to be saved.
    pub import: Option<Import>,
}

/// How a listing's rows lead to the open tree.
pub enum Tie {
    None,
    /// It is the result of a search in it.
    Exact,
    Attached(Vec<Option<tree::Location>>),
}

impl Opened {
    pub fn new(id: OpenedId, key: String, origin: Origin, listing: Listing) -> Self {
        Self {
            id,
            key,
            origin,
            listing,
            review: Review::default(),
            input: None,
            is_revealed: false,
            is_complete: false,
            awaits_marks: false,
            may_lack_marks: false,
            chosen: None,
            tie: Tie::None,
            function_count: 0,
            stored_id: None,
            is_newly_marked: false,
            has_unwritten_marks: origin == Origin::PasteAgain,
            import: None,
        }
    }

    pub fn finish(&mut self) {
        let rows = &self.listing.rows;
        // Functions of one name in two files are two.
        let mut functions = Vec::new();
        if rows.scopes.names().has_any() {
            let places = rows
                .paths
                .ids()
                .iter()
                .zip(rows.scopes.ids())
                .filter(|(_, scope)| **scope > NameId::EMPTY);
            places.for_each(|place| {
                functions.extend((functions.last() != Some(&place)).then_some(place))
            });
        }
        functions.sort_unstable();
        functions.dedup();
        (self.function_count, self.is_complete) = (functions.len(), true);
    }

    pub fn has_review(&self) -> bool {
        !self.listing.marks.is_empty() || self.review.gone_count() > 0
    }

    pub fn location(&self, tree: &Tree, row: RowId) -> Option<Location> {
        let (path, line) = match &self.tie {
            Tie::None => return None,
            Tie::Exact => (
                self.listing.rows.paths.get(row.index())?,
                self.listing.rows.line(row).unwrap_or(1),
            ),
            Tie::Attached(locations) => locations[row.index()]
                .as_ref()
                .map(|at| (tree.path(at.file), at.line))?,
        };
        let column = self
            .listing
            .hits
            .of(row)
            .next()
            .filter(|_| matches!(self.tie, Tie::Exact))
            .map_or(0, |hit| hit.span.start as u32 + 1);
        Some(Location {
            path: path.to_owned(),
            line,
            column,
        })
    }

    pub fn drift(&self, row: RowId) -> Option<Drift> {
        let Tie::Attached(locations) = &self.tie else {
            return None;
        };
        locations[row.index()].as_ref().map(|at| at.drift)
    }

    /// `41 lines · 5 functions`
    fn extent(&self) -> String {
        let rows = &self.listing.rows;
        // The unknown and the empty name are always counted.
        let files = rows.paths.names().id_count() - 2;
        let some = |count: usize, noun| (count > 0).then(|| counted(count, noun));
        let parts = [
            Some(counted(rows.match_count(), "line")),
            some(self.function_count, "function"),
            some(files, "file"),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
    }

    pub fn info(&self, is_kept: bool) -> ListingInfo {
        let Listing {
            rows,
            subject,
            provenance,
            marks,
            ..
        } = &self.listing;
        let progress = if marks.is_empty() {
            Progress {
                total: rows.match_count() as u32,
                ..Progress::default()
            }
        } else {
            progress(&review::Progress::of(&self.listing))
        };
        ListingInfo {
            key: self.key.clone(),
            symbol: subject.name(),
            basis: subject.basis,
            chosen_symbol: self.chosen.as_ref().map(|(typed, _)| typed.clone()),
            extent: self.extent(),
            format: self.input.as_ref().map(|(_, format)| *format),
            format_name: provenance.format.clone(),
            skipped: provenance.skipped.len() as u32,
            notices: provenance.notices.clone(),
            is_complete: self.is_complete,
            has_source: !matches!(self.tie, Tie::None),
            progress,
            gone: self.review.gone_count() as u32,
            is_kept,
            has_review: self.has_review(),
            is_newly_marked: self.is_newly_marked,
            is_at_risk: matches!(self.origin, Origin::Paste | Origin::PasteAgain)
                && self.has_unwritten_marks
                && self.has_review()
                && !is_kept,
        }
    }
}

pub fn progress(progress: &review::Progress) -> Progress {
    Progress::from_counts(|mark: Mark| progress.count(mark))
}
