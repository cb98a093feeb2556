//! A listing: rows, the symbol they are about, and an account of where they came from.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::{
    Alphabet, Coverage, Hit, Hits, Label, Marks, NameColumn, Pattern, Role, Row, RowId, Rows, Spot,
    Surroundings, TreeName, vocabulary,
};
use crate::compact_sort::CompactSort;

#[derive(Clone, Debug, Default)]
pub struct Listing {
    pub rows: Rows,
    pub hits: Hits,
    pub subject: Subject,
    pub provenance: Provenance,
    /// Empty, or the labels that the producer gave: an entry for each of `provenance.marked`.
    pub given: Hits,
    pub marks: Marks,
    /// Present if the rows were searched for in a tree, or attached to one.
    pub tree: Option<TreeName>,
    /// Present once that tree has been surveyed.
    pub surroundings: Option<Surroundings>,
    /// Present in a comparison of two listings, and in a patch.
    pub changes: Option<Changes>,
    /// The first row of each listing, if this is several end to end.
    pub part_starts: Vec<RowId>,
    /// Each row's statement shape, worked out on first use. Whoever changes the hits empties it.
    pub shapes: OnceLock<NameColumn>,
}

impl Listing {
    /// Appends a labelled row of another listing, with its hits and its mark.
    pub fn copy_row(&mut self, from: &Listing, row: RowId) -> RowId {
        self.copy_row_with(from, row, &[])
    }

    /// The row gains labels that filters and facets see, though no part of its text has them.
    pub fn copy_row_with(&mut self, from: &Listing, row: RowId, unseen: &[Label]) -> RowId {
        if from.rows.starts_hunk(row) {
            self.rows.end_hunk();
        }
        let copy = self
            .rows
            .push_reported(from.rows.get(row), from.rows.report(row).as_ref());
        if from.rows.is_added(row) {
            self.rows.flag_as_added();
        }
        for hit in from.hits.of(row) {
            self.hits.push(hit);
        }
        for label in unseen {
            self.hits.push(Hit {
                span: 0..0,
                label: *label,
            });
        }
        self.hits.end_row();
        self.marks.set(copy, from.marks.marking(row).cloned());
        copy
    }

    /// About the memory that a copy of its rows and hits takes.
    pub fn copy_bytes(&self) -> u64 {
        const FOR_A_ROW: u64 = 25;
        const FOR_A_HIT: u64 = 36;
        let (rows, hits) = (self.rows.len() as u64, self.hits.entry_count() as u64);
        self.rows.all_text().len() as u64
            + self.rows.reports().text_bytes()
            + rows * FOR_A_ROW
            + hits * FOR_A_HIT
    }

    /// Whether a row's text is source, and not a message about it.
    #[inline]
    pub fn is_code(&self, row: RowId) -> bool {
        match self.rows.reports().said(row.index()) {
            Some(said) => said.is_some(),
            None => !self.provenance.is_prose,
        }
    }

    #[inline]
    pub fn change(&self, row: RowId) -> Option<Change> {
        Some(self.changes.as_ref()?.kinds[row.index()])
    }

    /// Whether a row of a comparison is the same, in a function that is not.
    pub fn is_in_changed_function(&self, row: RowId) -> bool {
        self.changes
            .as_ref()
            .is_some_and(|it| it.in_changed_functions.contains(&row))
    }

    /// Which of several listings a row is from, counted from 0.
    pub fn part_of(&self, row: RowId) -> usize {
        let later = self.part_starts.partition_point(|&start| start <= row);
        later.saturating_sub(1)
    }

    /// The notices, and the doubts about the subject unless the user has chosen it.
    pub fn notices(&self) -> impl Iterator<Item = &String> {
        let is_in_doubt = self.subject.basis != Basis::Chosen;
        let doubts = self.provenance.doubts.iter().filter(move |_| is_in_doubt);
        self.provenance.notices.iter().chain(doubts)
    }

    /// Whether a row has this role and, in a comparison, still exists.
    #[inline]
    pub fn is_listed(&self, row: RowId, role: Role) -> bool {
        self.rows.role(row) == role && self.change(row) != Some(Change::Gone)
    }

    /// Context rows and the gone rows of a comparison take no mark.
    #[inline]
    pub fn takes_mark(&self, row: RowId) -> bool {
        self.is_listed(row, Role::Match)
    }

    /// Whether a review has a line for it: it takes a mark, or was added for one.
    #[inline]
    pub fn is_under_review(&self, row: RowId) -> bool {
        self.takes_mark(row) || (self.rows.is_hidden(row) && self.change(row) != Some(Change::Gone))
    }

    /// Appends a line of the source that is no hit, to be marked. It is hidden until it is.
    pub fn add_row(&mut self, row: Row) -> RowId {
        let id = self.rows.push(Row {
            role: Role::Context,
            ..row
        });
        self.rows.flag_as_added();
        self.hits.end_row();
        self.shapes.take();
        if let Some(changes) = &mut self.changes {
            changes.kinds.push(Change::Same);
        }
        id
    }

    /// Appends another listing's added row with its spot in `theirs`, unless this has that line already.
    pub fn copy_added_row(&mut self, from: &Listing, row: RowId, theirs: &Surroundings) {
        let line = from.rows.get(row);
        let is_it = |&own: &RowId| {
            (self.rows.paths.get(own.index()), self.rows.line(own)) == (line.path, line.line)
        };
        if self.rows.added().iter().any(is_it) {
            return;
        }
        let copy = self.add_row(line);
        let (paths, ours) = (
            self.rows.paths.ids(),
            self.surroundings.get_or_insert_default(),
        );
        ours.spots.resize(copy.index(), None);
        let spot = theirs.spots[row.index()].map(|spot| {
            let passage = &theirs.passages[spot.passage as usize];
            let of_file =
                (ours.spots.iter().zip(paths)).filter(|(_, path)| **path == paths[copy.index()]);
            let known = of_file
                .filter_map(|(spot, _)| Some((*spot)?.passage))
                .find(|&it| ours.passages[it as usize] == *passage);
            let passage = known.unwrap_or_else(|| {
                ours.passages.push(passage.clone());
                ours.passages.len() as u32 - 1
            });
            Spot { passage, ..spot }
        });
        ours.spots.push(spot);
    }

    /// Lists the added rows that have a mark or a note, and hides the others.
    pub fn settle_added_rows(&mut self) {
        for row in self.rows.added().to_vec() {
            let role = if self.marks.marking(row).is_some() {
                Role::Match
            } else {
                Role::Context
            };
            self.rows.set_role(row, role);
        }
    }

    /// Moves each added row from the end to its place among its file's. `items` are in listing order.
    pub fn with_added_in_place<'a, Item: Copy>(
        &self,
        items: &'a [Item],
        row_of: &dyn Fn(Item) -> RowId,
    ) -> Cow<'a, [Item]> {
        let rows = &self.rows;
        if rows.added().is_empty() || self.part_starts.len() > 1 {
            return items.into();
        }
        let place = |item: &Item| {
            (
                rows.paths.ids()[row_of(*item).index()],
                rows.line(row_of(*item)),
            )
        };
        let (mut added, listed): (Vec<Item>, Vec<Item>) =
            items.iter().partition(|&&item| rows.is_added(row_of(item)));
        added.compact_sort_by_key(place);
        let mut waiting = BTreeMap::new();
        waiting.extend(
            added
                .chunk_by(|a, b| place(a).0 == place(b).0)
                .map(|run| (place(&run[0]).0, run)),
        );
        let mut all = Vec::with_capacity(items.len());
        for run in listed.chunk_by(|a, b| place(a).0 == place(b).0) {
            let mut own = waiting.remove(&place(&run[0]).0).unwrap_or_default();
            for item in run {
                let above = own.partition_point(|it| place(it) < place(item));
                all.extend(own.split_off(..above).unwrap_or_default());
                all.push(*item);
            }
            all.extend(own);
        }
        all.extend(waiting.into_values().flatten());
        all.into()
    }

    pub fn coverage(&self) -> Coverage {
        if self.marks.is_empty() && self.changes.is_none() {
            return Coverage::unmarked(self.rows.match_count());
        }
        let rows = self.rows.ids().filter(|&row| self.takes_mark(row));
        Coverage::of(rows.map(|row| self.marks.get(row)))
    }

    /// Whether the listing has any mark or note, gone ones included.
    pub fn has_review(&self) -> bool {
        !self.marks.is_empty() || !self.marks.gone.is_empty()
    }
}

/// What a listing is about.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Subject {
    /// An occurrence of any of these is a hit. Empty if nothing is known.
    pub patterns: Vec<Pattern>,
    pub basis: Basis,
    /// The query as the listing's header or the search gave it.
    pub query: Option<String>,
}

impl Subject {
    /// The symbol, or a few of them, for a title.
    pub fn name(&self) -> Option<String> {
        const SHOWN: usize = 3;
        let mut names: Vec<_> = self
            .patterns
            .iter()
            .take(SHOWN)
            .map(Pattern::to_string)
            .collect();
        if self.patterns.len() > SHOWN {
            names.push(format!("{} more", self.patterns.len() - SHOWN));
        }
        (!names.is_empty()).then(|| names.join(", "))
    }
}

vocabulary! {
    /// How the subject came to be known.
    #[derive(Default)]
    Basis {
        #[default]
        Inferred = "inferred",
        Header = "header",
        /// The producer marked each hit, by colour, markup or offset.
        Marked = "marked",
        Search = "search",
        Chosen = "chosen",
/// A patch is about no one symbol, so every name in its code is a hit.
EveryName = "every name",
    }
}

/// All that is known of the input besides its rows, so that no line vanishes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Provenance {
    /// The format in words, such as `grep with context`.
    pub format: String,
    pub skipped: Vec<SkippedLine>,
    /// Whole sentences for the user: bytes were replaced, the listing is incomplete…
    pub notices: Vec<String>,
    /// Like `notices`, but about the review file that it was read from, and so never written again.
    pub remarks_on_file: Vec<String>,
    /// The hits that the producer marked, in order of row and then of position.
    pub marked: Vec<(RowId, Range<u32>)>,
    /// The rows hold messages about the source, such as a compiler's, so they get no labels.
    pub is_prose: bool,
    /// Whole sentences on why the subject could be another.
    pub doubts: Vec<String>,
    /// Other symbols that fit the rows, the likeliest first, each as a user would type it.
    pub alternatives: Vec<String>,
    /// The producer dropped indentation, as cscope does, so an offset in a row is no column of its file.
    pub lacks_indentation: bool,
    /// The searched archive has this folder before each path, and so may a filter.
    pub top_folder: Option<String>,
    /// The word of the language that the rows without a path seem to be in, unless that is C.
    pub language: Option<String>,
}

/// A line of input that was not understood.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SkippedLine {
    pub number: u32,
    pub text: String,
}

vocabulary! {
    Change {
        Same = "same",
        New = "new",
        Changed = "changed",
        Gone = "gone",
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Changes {
    /// How each row has changed.
    pub kinds: Vec<Change>,
    /// The earlier text of each changed row.
    pub before: BTreeMap<RowId, String>,
    /// The rows that are the same, in a function that is not. Only source shows that.
    pub in_changed_functions: BTreeSet<RowId>,
}

/// The class and the function of a row's scope, which for a method is `Class.method`.
#[inline]
pub fn split_scope(scope: Option<&str>) -> (Option<&str>, Option<&str>) {
    match scope.and_then(|scope| scope.split_once('.')) {
        Some((class, name))
            if !name.is_empty() && !class.is_empty() && Alphabet::Code.holds_all(class) =>
        {
            (Some(class), Some(name))
        }
        _ => (None, scope),
    }
}
