//! Any filter field seen the same way: a small key for each hit, and a name for each key.
//!
//! Filters, facets and groups all read these keys, so a count always equals what a click leaves.
//! What is unknown has the key of the empty name.

use std::borrow::Cow;

use super::{Field, fixed_words};
use crate::model::{HitId, KeyedColumn, Listing, NameColumn, NameId, Names, ReportText, RowId};
use crate::syntax::shape;

pub struct Column<'a> {
    listing: &'a Listing,
    source: Source<'a>,
    names: Cow<'a, Names>,
}

/// Where a field's keys come from.
#[derive(Clone, Copy)]
enum Source<'a> {
    Label(&'a dyn KeyedColumn),
    RowNames(&'a NameColumn),
    Reported(ReportText),
    /// A row and its hits both have tags.
    Tags,
    /// A word about the row that is kept apart from the rows, such as its mark.
    RowWords(Field),
    /// Which of several listings a row is from.
    Parts,
}

impl<'a> Column<'a> {
    pub fn new(listing: &'a Listing, field: Field) -> Self {
        let Listing { rows, hits, .. } = listing;
        let source = match (field, field.label_index()) {
            (Field::Tag, _) => Source::Tags,
            (Field::Listing, _) => Source::Parts,
            (Field::Rule, _) => Source::Reported(ReportText::Rule),
            (Field::Message, _) => Source::Reported(ReportText::Message),
            (Field::Tool, _) => Source::Reported(ReportText::Tool),
            (Field::Stack, _) => Source::Reported(ReportText::Stack),
            (Field::Path, _) => Source::RowNames(&rows.paths),
            (Field::Func, _) => Source::RowNames(&rows.scopes),
            (Field::Shape, _) => Source::RowNames(listing.shapes.get_or_init(|| shapes(listing))),
            (_, Some(index)) => Source::Label(hits.labels.all()[index]),
            (_, None) => Source::RowWords(field),
        };
        let names = match source {
            Source::Label(column) => column.key_names(),
            Source::RowNames(column) => Cow::Borrowed(column.names()),
            Source::Reported(text) => Cow::Borrowed(rows.reports().names(text)),
            Source::Tags => {
                // Row tags come first, so that their ids serve as keys.
                let tags = rows
                    .tags
                    .names()
                    .iter()
                    .chain(hits.labels.tag.names().iter());
                Cow::Owned(tags.flatten().collect())
            }
            Source::Parts => {
                let numbers = 1..=listing.part_starts.len().max(1);
                Cow::Owned(numbers.map(|number| number.to_string()).collect())
            }
            Source::RowWords(_) => {
                Cow::Owned(fixed_words(field).unwrap_or_default().iter().collect())
            }
        };
        Self {
            listing,
            source,
            names,
        }
    }

    pub fn names(&self) -> &Names {
        &self.names
    }

    /// Whether any hit may have a key other than that of the empty name.
    pub fn has_any(&self) -> bool {
        match self.source {
            Source::Label(column) => column.has_any(),
            _ => self.names.has_any(),
        }
    }

    pub fn name(&self, key: NameId) -> &str {
        self.names.get(key).unwrap_or_default()
    }

    /// The key of each hit.
    pub fn keys(&self, of: &[HitId]) -> Vec<NameId> {
        let (marks, reports) = (&self.listing.marks, self.listing.rows.reports());
        match self.source {
            Source::Label(column) => column.keys(of),
            Source::RowNames(column) => {
                self.row_keys(of, |row| column.ids()[row.index()].max(NameId::EMPTY))
            }
            Source::Reported(text) => self.row_keys(of, |row| reports.key(text, row.index())),
            Source::Tags => self.tag_keys(of),
            Source::Parts => self.row_keys(of, |row| {
                NameId(NameId::EMPTY.0 + 1 + self.listing.part_of(row) as u32)
            }),
            Source::RowWords(Field::Mark) => {
                self.row_keys(of, |row| NameId::of_word(Some(marks.get(row))))
            }
            Source::RowWords(Field::Verdict) => {
                self.row_keys(of, |row| NameId::of_word(marks.verdict(row)))
            }
            Source::RowWords(Field::Change) => {
                self.row_keys(of, |row| NameId::of_word(self.listing.change(row)))
            }
            Source::RowWords(Field::Around) => self.row_keys(of, |row| {
                NameId(NameId::EMPTY.0 + u32::from(self.listing.is_in_changed_function(row)))
            }),
            Source::RowWords(Field::Severity) => {
                self.row_keys(of, |row| NameId::of_word(reports.severity(row.index())))
            }
            Source::RowWords(_) => vec![NameId::EMPTY; of.len()],
        }
    }

    fn row_keys(&self, of: &[HitId], key_of: impl Fn(RowId) -> NameId) -> Vec<NameId> {
        let hits = &self.listing.hits;
        of.iter().map(|&hit| key_of(hits.row(hit))).collect()
    }

    fn tag_keys(&self, of: &[HitId]) -> Vec<NameId> {
        let Listing { rows, hits, .. } = self.listing;
        let key_of = |name: Option<&str>| {
            self.names
                .find(name.unwrap_or_default())
                .unwrap_or(NameId::EMPTY)
        };
        let hit_tags = &hits.labels.tag;
        let hit_keys: Vec<_> = hit_tags.names().iter().map(key_of).collect();
        let key = |&hit: &HitId| {
            let row = hits.row(hit);
            let own = hit_keys[hit_tags.ids()[hit.index()].index()];
            let listed = rows.tags.ids()[row.index()];
            // The row's tag wins over the hit's, unless it could be about another hit of the row.
            let own_wins = own != NameId::EMPTY && hits.entries(row).len() > 1;
            if own_wins || listed <= NameId::EMPTY {
                own
            } else {
                listed
            }
        };
        of.iter().map(key).collect()
    }

    /// For each key, how many rows have one of these hits with it.
    pub fn count_rows(&self, of: &[HitId]) -> Vec<u32> {
        let mut tallies = vec![(0, u32::MAX); self.names.id_count()];
        // In pieces, so that the keys stay in the processor's cache.
        for piece in of.chunks(1 << 14) {
            for (&hit, key) in piece.iter().zip(self.keys(piece)) {
                let (count, last_row) = &mut tallies[key.index()];
                let row = self.listing.hits.row(hit).0;
                *count += u32::from(*last_row != row);
                *last_row = row;
            }
        }
        tallies.into_iter().map(|(count, _)| count).collect()
    }
}

fn shapes(Listing { rows, hits, .. }: &Listing) -> NameColumn {
    let mut shapes = NameColumn::default();
    let mut spans = Vec::new();
    let mut text = String::new();
    for row in rows.ids().take(hits.labelled_rows()) {
        spans.clear();
        spans.extend(
            hits.entries(row)
                .map(|hit| hits.span(hit))
                .filter(|span| !span.is_empty()),
        );
        shape(rows.text(row), &spans, &mut text);
        shapes.push(Some(&text));
    }
    shapes
}
