//! Any filter field seen the same way: a small key for each hit, and a name for each key.
//!
//! Filters, facets and groups all read these keys, so a count always equals what a click leaves.
//! What is unknown has the key of the empty name.

use std::borrow::Cow;

use super::Field;
use super::values::fixed_words;
use crate::model::{HitId, Listing, NameColumn, NameId, Names};
use crate::syntax::shape;

pub struct Column<'a> {
    listing: &'a Listing,
    field: Field,
    names: Cow<'a, Names>,
}

/// The key of a vocabulary's first word, after the unknown and the empty name.
const FIRST_WORD: u32 = 2;

impl<'a> Column<'a> {
    pub fn new(listing: &'a Listing, field: Field) -> Self {
        let names = match (stored(listing, field), field) {
            (Some(stored), _) => Cow::Borrowed(stored.column.names()),
            (None, Field::Tag) => {
                // Row tags come first, so that their ids serve as keys.
                let (rows, hits) = (listing.rows.tags.names(), listing.hits.tags.names());
                Cow::Owned(names_of(rows.iter().chain(hits.iter()).flatten()))
            }
            (None, Field::Arg) => {
                Cow::Owned(names_of((1..=u8::MAX).map(|position| position.to_string())))
            }
            (None, _) => Cow::Owned(names_of(fixed_words(field).unwrap_or_default())),
        };
        Self {
            listing,
            field,
            names,
        }
    }

    pub fn names(&self) -> &Names {
        &self.names
    }

    pub fn name(&self, key: NameId) -> &str {
        self.names.get(key).unwrap_or_default()
    }

    /// The key of each hit.
    pub fn keys(&self, of: &[HitId]) -> Vec<NameId> {
        let Listing {
            rows,
            hits,
            marks,
            changes,
            ..
        } = self.listing;
        let word = |index: Option<u8>| {
            index.map_or(NameId::EMPTY, |index| NameId(FIRST_WORD + u32::from(index)))
        };
        let of = of.iter().copied();
        match (stored(self.listing, self.field), self.field) {
            (
                Some(Stored {
                    column,
                    per_row: true,
                }),
                _,
            ) => of
                .map(|hit| column.ids()[hits.row(hit).index()].max(NameId::EMPTY))
                .collect(),
            (Some(Stored { column, .. }), _) => of
                .map(|hit| column.ids()[hit.index()].max(NameId::EMPTY))
                .collect(),
            (_, Field::Access) => of
                .map(|hit| word(hits.access(hit).map(|access| access as u8)))
                .collect(),
            (_, Field::In) => of
                .map(|hit| word(hits.place(hit).map(|place| place as u8)))
                .collect(),
            (_, Field::Arg) => of
                .map(|hit| word(hits.argument(hit).map(|position| position - 1)))
                .collect(),
            (_, Field::Mark) => of
                .map(|hit| word(Some(marks.get(hits.row(hit)) as u8)))
                .collect(),
            (_, Field::Verdict) => of
                .map(|hit| word(marks.verdict(hits.row(hit)).map(|verdict| verdict as u8)))
                .collect(),
            (_, Field::Change) => {
                let kind = |hit| {
                    changes
                        .as_ref()
                        .map(|changes| changes.kinds[hits.row(hit).index()] as u8)
                };
                of.map(|hit| word(kind(hit))).collect()
            }
            (_, Field::Tag) => {
                let key_of = |name: Option<&str>| {
                    self.names
                        .find(name.unwrap_or_default())
                        .unwrap_or(NameId::EMPTY)
                };
                let hit_keys: Vec<_> = hits.tags.names().iter().map(key_of).collect();
                of.map(|hit| {
                    let row = hits.row(hit);
                    let (own, listed) = (
                        hit_keys[hits.tags.ids()[hit.index()].index()],
                        rows.tags.ids()[row.index()],
                    );
                    // The listing's own word wins, unless it could be about another hit of the row.
                    let own_wins = own != NameId::EMPTY && hits.entries(row).len() > 1;
                    if own_wins || listed <= NameId::EMPTY {
                        own
                    } else {
                        listed
                    }
                })
                .collect()
            }
            _ => vec![NameId::EMPTY; of.len()],
        }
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

struct Stored<'a> {
    column: &'a NameColumn,
    per_row: bool,
}

fn stored(listing: &Listing, field: Field) -> Option<Stored<'_>> {
    let (column, per_row) = match field {
        Field::Path => (&listing.rows.paths, true),
        Field::Func => (&listing.rows.scopes, true),
        Field::Shape => (listing.shapes.get_or_init(|| shapes(listing)), true),
        Field::Member => (&listing.hits.members, false),
        Field::Via => (&listing.hits.vias, false),
        Field::Callee => (&listing.hits.callees, false),
        _ => return None,
    };
    Some(Stored { column, per_row })
}

fn shapes(Listing { rows, hits, .. }: &Listing) -> NameColumn {
    let (mut shapes, mut spans, mut text) = (NameColumn::default(), Vec::new(), String::new());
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

fn names_of(words: impl IntoIterator<Item = impl AsRef<str>>) -> Names {
    let mut names = Names::default();
    for word in words {
        names.intern(Some(word.as_ref()));
    }
    names
}
