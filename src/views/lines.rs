//! Draws the items of the Lines view.

use std::ops::Range;

use super::buckets::coverage_of;
use super::code::{self, Emphases};
use super::layout::{Folds, GridLine, Layout};
use super::reports;
use crate::document::Part;
use crate::model::{Access, Basis, Certainty, HitId, Label, Listing, RowId};
use crate::protocol::{Emphasis, GroupItem, Item, LineItem, Span, Tick, Whereabouts};
use crate::query::edit::{file_term, part_term, term_among};
use crate::query::{Column, Field, Filter};
use crate::review::changed_words;
use crate::syntax::{Language, colour};

pub struct Lines<'a> {
    pub listing: &'a Listing,
    pub parts: &'a [Part],
    pub layout: &'a Layout,
    pub folds: &'a Folds,
    pub filter: &'a Filter,
    /// The hits that pass the filter.
    pub hits: &'a [HitId],
}

impl Lines<'_> {
    pub fn item(
        &self,
        index: u32,
        width: usize,
        whereabouts: &dyn Fn(RowId) -> Option<Whereabouts>,
    ) -> Option<Item> {
        Some(match self.layout.grid_line(index)? {
            GridLine::Group(group) => Item::Group(self.group(group)),
            GridLine::Row(row) => {
                let above = index
                    .checked_sub(1)
                    .and_then(|above| self.layout.grid_line(above));
                Item::Line(LineItem {
                    whereabouts: whereabouts(row),
                    ..self.line(row, above, width)
                })
            }
        })
    }

    fn group(&self, index: u32) -> GroupItem {
        let named = |index| {
            let group = self.layout.group(index);
            let Some(field) = group.field else {
                let part = group.key.index();
                return (part_term(part), self.parts[part].title.clone());
            };
            let column = Column::new(self.listing, field);
            let name = column.name(group.key).to_owned();
            match field {
                Field::Path => (file_term(&name, column.names()), name),
                _ => (term_among(field, &name, column.names()), name),
            }
        };
        let (group, (own_term, name)) = (self.layout.group(index), named(index));
        let mut terms = vec![own_term];
        let parents = std::iter::successors(group.parent, |&it| self.layout.group(it).parent);
        terms.extend(parents.map(|parent| named(parent).0));
        if group.field == Some(Field::Func) && self.layout.has_namesake(index) {
            let lines = self.layout.matches_of(index).iter();
            let lines = lines.filter_map(|&row| self.listing.rows.line(row));
            let span = lines.clone().min().zip(lines.max());
            terms.extend(span.map(|(first, last)| format!("line:{first}-{last}")));
        }
        GroupItem {
            depth: group.depth,
            field: group.field,
            name,
            terms: terms.join(" "),
            is_open: self.layout.is_open(index, self.folds),
            coverage: coverage_of(self.listing, self.layout.matches_of(index).iter().copied()),
        }
    }

    fn line(&self, id: RowId, above: Option<GridLine>, width: usize) -> LineItem {
        let Listing {
            rows,
            hits,
            marks,
            changes,
            ..
        } = self.listing;
        let row = rows.get(id);
        let passing = hits
            .entries(id)
            .filter(|hit| self.hits.binary_search(hit).is_ok());
        let notable = passing
            .min_by_key(|&hit| {
                (
                    !hits.is_store(hit),
                    hits.access(hit).is_none(),
                    hits.access(hit),
                )
            })
            .map(|hit| hits.get(hit));
        let emphases = emphases(self.listing, self.filter, id);
        let found = emphases
            .iter()
            .find(|(_, emphasis)| *emphasis == Emphasis::Found)
            .map(|(span, _)| span.clone());
        // Indentation tells something only beside the neighbouring lines.
        let indent = if rows.has_context() {
            0
        } else {
            row.text.len() - row.text.trim_start().len()
        };
        let focus = found.or_else(|| notable.as_ref().map(|hit| hit.span.clone()));
        let after_gap = rows.words(id).is_none()
            && matches!(above, Some(GridLine::Row(above)) if rows.is_apart(above, id));
        LineItem {
            path: row.path.map(str::to_owned),
            line: row.line,
            role: row.role,
            scope: row.scope.map(str::to_owned),
            tag: row.tag.map(str::to_owned),
            code: coloured(
                self.listing,
                id,
                row.text,
                code::around(row.text, indent, focus, width),
                &emphases,
            ),
            access: notable.as_ref().and_then(|hit| hit.label.access),
            lacks_owner: hits.labels.owner.names().has_any()
                && notable
                    .as_ref()
                    .is_some_and(|hit| hit.label.owner == Some("")),
            is_possible_call: notable
                .as_ref()
                .is_some_and(|hit| hit.label.call == Some(Certainty::Possible)),
            reason: notable.and_then(|hit| reason(hit.label)),
            mark: marks.get(id),
            stale: marks.marking(id).and_then(|it| it.verdict.zip(it.doubt)),
            note: marks
                .note(id)
                .map(|note| note.chars().take(width).collect()),
            change: changes.as_ref().map(|changes| changes.kinds[id.index()]),
            after_gap,
            is_added: rows.is_added(id),
            whereabouts: None,
            is_in_changed_function: self.listing.is_in_changed_function(id),
            report: rows.report(id).map(|report| reports::item(&report, width)),
        }
    }

    /// The writes and marks in each of up to `TICKS` equal parts of the view.
    pub fn overview(&self) -> Vec<Tick> {
        const TICKS: u32 = 160;
        let Listing { hits, marks, .. } = self.listing;
        let total = u64::from(self.layout.len());
        let count = self.layout.len().min(TICKS);
        let start = |tick: u32| (total * u64::from(tick) / u64::from(count)) as u32;
        let mut writes = vec![false; hits.labelled_rows()];
        for &hit in self
            .hits
            .iter()
            .filter(|&&hit| matches!(hits.access(hit), Some(Access::Write | Access::Modify)))
        {
            writes[hits.row(hit).index()] = true;
        }
        if !writes.contains(&true) && marks.is_empty() {
            return Vec::new();
        }
        let tick = |at: u32| {
            let mut tick = Tick::default();
            for index in start(at)..start(at + 1) {
                if let Some(GridLine::Row(row)) = self.layout.grid_line(index) {
                    tick.mark = tick.mark.max(marks.get(row));
                    tick.writes += u32::from(writes[row.index()]);
                }
            }
            tick
        };
        (0..count).map(tick).collect()
    }
}

/// What stands out in a row: the symbol, the filter's words, and the words that changed.
pub fn emphases(listing: &Listing, filter: &Filter, row: RowId) -> Emphases {
    /// The most spans that are emphasised: more than a screen can show, however the line is clipped.
    const ENOUGH: usize = 2000;
    let text = listing.rows.text(row);
    let mut emphases: Emphases = listing
        .hits
        .of(row)
        .take(if listing.subject.basis == Basis::EveryName {
            0
        } else {
            ENOUGH
        })
        .map(|hit| (hit.span, Emphasis::Symbol))
        .collect();
    emphases.extend(
        filter
            .highlights(text)
            .take(ENOUGH)
            .map(|span| (span, Emphasis::Found)),
    );
    if let Some(before) = listing
        .changes
        .as_ref()
        .and_then(|changes| changes.before.get(&row))
    {
        emphases.extend(
            changed_words(before, text)
                .into_iter()
                .map(|edit| (edit.after, Emphasis::Changed)),
        );
    }
    emphases
}

/// The spans of `text[shown]`, where `text` is the row's own or an earlier form of it.
pub fn coloured(
    listing: &Listing,
    row: RowId,
    text: &str,
    shown: Range<usize>,
    emphases: &Emphases,
) -> Vec<Span> {
    let language = Language::of_row(listing, row);
    code::spans(
        text,
        shown.clone(),
        &colour(&text[..shown.end], language, None),
        emphases,
    )
}

/// Why a hit has an access that its line does not show.
pub fn reason(label: Label) -> Option<String> {
    if let Some(writer) = label
        .writer
        .filter(|_| !matches!(label.access, Some(Access::Write | Access::Modify)))
    {
        let place = label
            .through
            .filter(|&name| name != writer)
            .map(|name| format!(" in {name}"));
        return Some(format!(
            "stored into by {writer}{}",
            place.unwrap_or_default()
        ));
    }
    let done = match label.access? {
        Access::Write => "written",
        Access::Modify => "modified",
        Access::Address => "address taken",
        Access::Call => "called",
        Access::Declare => "declared",
        Access::Read => "read",
        Access::Unknown => "used",
    };
    Some(format!("{done} by {}", label.through?))
}
