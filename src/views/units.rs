//! Divides a listing into the units that the Functions, Members and Calls views count by.
//!
//! Where no function is known, files stand in; in a single file, stretches of nearby lines do.
//! Rows without a path are never in one unit with those of another listing.

use std::collections::HashMap;

use super::buckets::Buckets;
use crate::document::Part;
use crate::model::{Access, HitId, Listing, NameId, RowId};
use crate::protocol::{Across, Sort, Unit};
use crate::query::Field;
use crate::query::edit::{file_term, part_term, term_among};

/// More lines than this between two rows start a new stretch.
const STRETCH_GAP: u32 = 60;

#[derive(Clone, Copy, PartialEq, Eq)]
enum UnitKind {
    Function,
    File,
    Stretch,
}

impl UnitKind {
    /// Whether a unit with this path holds the rows of one listing alone.
    fn is_within_part(self, path: NameId) -> bool {
        self == Self::Stretch || path <= NameId::EMPTY
    }
}

pub struct Units {
    kind: UnitKind,
    has_many_paths: bool,
    /// What to call each listing, if there are several.
    part_names: Vec<String>,
    of_row: Vec<u32>,
    units: Vec<UnitLines>,
}

struct UnitLines {
    first_row: RowId,
    lines: Option<(u32, u32)>,
}

impl Units {
    pub fn new(listing: &Listing, parts: &[Part], across: Across) -> Self {
        let rows = &listing.rows;
        let paths = rows.paths.ids();
        let scopes = rows.scopes.ids();
        let path_of = |row: RowId| paths[row.index()].max(NameId::EMPTY);
        let has_many_paths = rows.ids().any(|row| path_of(row) != path_of(RowId(0)));
        let lines_rise = || {
            rows.ids().all(|row| rows.line(row).is_some())
                && rows
                    .ids()
                    .is_sorted_by_key(|row| (listing.part_of(row), rows.line(row)))
        };
        let kind = match across {
            Across::Function if rows.scopes.names().has_any() => UnitKind::Function,
            Across::Function if !has_many_paths && lines_rise() => UnitKind::Stretch,
            _ => UnitKind::File,
        };
        let mut units: Vec<UnitLines> = Vec::new();
        let mut known: HashMap<_, _, foldhash::fast::RandomState> = HashMap::default();
        let mut current = None;
        let mut stretch = 0;
        let mut of_row = Vec::with_capacity(listing.hits.labelled_rows());
        for row in rows.ids().take(listing.hits.labelled_rows()) {
            let within_file = match kind {
                UnitKind::Function => scopes[row.index()].max(NameId::EMPTY).0,
                UnitKind::File => 0,
                UnitKind::Stretch => {
                    stretch += u32::from(starts_stretch(listing, row));
                    stretch
                }
            };
            let part = kind
                .is_within_part(path_of(row))
                .then(|| listing.part_of(row));
            let identity = (path_of(row), part, within_file);
            let unit = match current {
                Some((same, unit)) if same == identity => unit,
                _ => *known.entry(identity).or_insert_with(|| {
                    units.push(UnitLines {
                        first_row: row,
                        lines: None,
                    });
                    units.len() as u32 - 1
                }),
            };
            current = Some((identity, unit));
            of_row.push(unit);
            if let Some(line) = rows.line(row) {
                let (first, last) = units[unit as usize].lines.get_or_insert((line, line));
                *first = line.min(*first);
                *last = line.max(*last);
            }
        }
        Self {
            kind,
            has_many_paths,
            part_names: part_names(parts),
            of_row,
            units,
        }
    }

    pub fn plural(&self) -> &'static str {
        match self.kind {
            UnitKind::Function => "functions",
            UnitKind::File => "files",
            UnitKind::Stretch => "stretches",
        }
    }

    pub fn count(&self) -> usize {
        self.units.len()
    }

    pub fn of_hit(&self, listing: &Listing, hit: HitId) -> usize {
        self.of_row[listing.hits.row(hit).index()] as usize
    }

    pub fn lines(&self, unit: usize) -> Option<(u32, u32)> {
        self.units[unit].lines
    }

    pub fn buckets(&self, listing: &Listing, hits: &[HitId], sort: Sort) -> Buckets {
        let mut buckets = Buckets::new(
            listing,
            hits,
            hits.iter().map(|&hit| self.of_hit(listing, hit)),
            self.count(),
        );
        buckets.sort(listing, sort, |unit| {
            (
                listing.rows.get(self.units[unit].first_row).path,
                self.lines(unit),
            )
        });
        buckets
    }

    pub fn describe(&self, listing: &Listing, unit: usize) -> Unit {
        let (first_row, paths) = (self.units[unit].first_row, &listing.rows.paths);
        let row = listing.rows.get(first_row);
        let path_term = || file_term(row.path.unwrap_or_default(), paths.names());
        let (name, mut terms) = match self.kind {
            UnitKind::Function => {
                let name = row
                    .scope
                    .map_or("(no function)".to_owned(), |scope| format!("{scope}()"));
                let terms = term_among(
                    Field::Func,
                    row.scope.unwrap_or_default(),
                    listing.rows.scopes.names(),
                );
                (
                    name,
                    if self.has_many_paths {
                        format!("{terms} {}", path_term())
                    } else {
                        terms
                    },
                )
            }
            UnitKind::File => {
                // A file is named with its folder, since a large tree has many a `main.c`.
                let name = row.path.map(|path| {
                    &path[path
                        .rmatch_indices(['/', '\\'])
                        .nth(1)
                        .map_or(0, |(at, _)| at + 1)..]
                });
                (name.unwrap_or("(no file)").to_owned(), path_term())
            }
            UnitKind::Stretch => match self.lines(unit).unwrap_or_default() {
                (first, last) if first == last => {
                    (format!("line {first}"), format!("line:{first}"))
                }
                (first, last) => (
                    format!("lines {first}–{last}"),
                    format!("line:{first}-{last}"),
                ),
            },
        };
        let part = listing.part_of(first_row);
        let part_name = (self.part_names.get(part))
            .filter(|_| self.kind.is_within_part(paths.ids()[first_row.index()]));
        if part_name.is_some() {
            terms = format!("{terms} {}", part_term(part));
        }
        Unit {
            name,
            listing: part_name.cloned(),
            path: row.path.map(str::to_owned),
            terms,
        }
    }
}

/// Listings about the same symbol are told apart by their numbers.
fn part_names(parts: &[Part]) -> Vec<String> {
    let names: Vec<_> = parts.iter().map(Part::name).collect();
    let numbered =
        |(name, number): (&String, u32)| match names.iter().filter(|it| *it == name).count() {
            1 => name.clone(),
            _ => format!("{name} ({number})"),
        };
    names.iter().zip(1..).map(numbered).collect()
}

/// A declaration of the symbol usually opens a function, and a long gap usually ends one.
fn starts_stretch(Listing { rows, hits, .. }: &Listing, row: RowId) -> bool {
    let line = |row| rows.line(row).unwrap_or(0);
    let distance = row
        .0
        .checked_sub(1)
        .map_or(0, |previous| line(row).abs_diff(line(RowId(previous))));
    distance > STRETCH_GAP
        || (distance > 0
            && hits
                .entries(row)
                .any(|hit| hits.access(hit) == Some(Access::Declare)))
}
