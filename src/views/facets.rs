//! Counts the values of each field among the rows that pass the filter.
//!
//! A facet looks past the values that are included in it, so the other values stay on offer.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::folders::{FolderChoices, Folders};
use super::picking::Picking;
use crate::compact_sort::CompactSort;
use crate::model::{LABELS, Listing, NameId, Uses};
use crate::protocol::Facet;
use crate::query::edit::{Draft, term_among};
use crate::query::{Column, Field, Filter, Sifted, fixed_words};

/// The fields that have a facet, in the sidebar's order.
pub fn fields() -> impl Iterator<Item = Field> {
    use Field::{
        Access, Around, Call, Change, Func, In, Mark, Owner, Path, Rule, Severity, Stack, Tag,
        Tool, Verdict, Via,
    };
    let all = Field::labels_between(
        &[
            Change, Around, Mark, Verdict, Severity, Rule, Tool, Stack, Call, Owner, Access, Via,
        ],
        &[Func, Tag, In, Path],
    );
    let has_facet = |field: &Field| {
        field
            .label_index()
            .is_none_or(|index| LABELS[index].has(Uses::FACET))
    };
    all.into_iter().filter(has_facet)
}

/// How far the user has opened each facet.
#[derive(Default)]
pub struct FacetChoices {
    limits: BTreeMap<Field, usize>,
    pub folders: FolderChoices,
}

impl FacetChoices {
    fn limit(&self, field: Field) -> usize {
        let at_first = if field == Field::Path { 8 } else { 5 };
        self.limits.get(&field).copied().unwrap_or(at_first)
    }

    pub fn show_more(&mut self, field: Field) {
        self.limits.insert(field, self.limit(field) * 4);
    }
}

/// `None` if the facet has nothing to say.
pub fn facet(
    listing: &Listing,
    folders: &Folders,
    (filter, sifted): (&Filter, &Sifted),
    draft: &Draft,
    choices: &FacetChoices,
    field: Field,
) -> Option<Facet> {
    let chosen_names = draft.chosen_values(field);
    let column = Column::new(listing, field);
    let is_unused = match field {
        Field::Mark => listing.marks.is_empty(),
        // Until a mark is stale or disputed, the verdict facet would repeat the mark facet.
        Field::Verdict => listing.marks.is_empty() || listing.coverage().doubtful() == 0,
        Field::Change | Field::Around => listing.changes.is_none(),
        Field::Severity => !listing.rows.reports().has_findings(),
        _ => !column.has_any(),
    };
    if is_unused && chosen_names.is_empty() {
        return None;
    }
    let picking = Picking::new(
        listing,
        field,
        &column,
        &filter.offer(listing, sifted, field),
    );
    let counts = &picking.counts;
    let limit = choices.limit(field);
    if field == Field::Path {
        return folders.facet(listing, &picking, draft, &choices.folders, limit);
    }
    let chosen: Vec<_> = chosen_names
        .iter()
        .filter_map(|name| column.names().find(name))
        .collect();
    // A bare name or an unknown owner is worth picking out; a row with no callee or tag is not.
    let lists_empty = matches!(field, Field::Via | Field::Member | Field::Owner);
    let is_listed = |key: &NameId| {
        chosen.contains(key)
            || (counts[key.index()].reachable > 0 && (lists_empty || *key != NameId::EMPTY))
    };
    let mut keys: Vec<_> = (NameId::EMPTY.0..counts.len() as u32)
        .map(NameId)
        .filter(is_listed)
        .collect();
    let says_nothing = match keys[..] {
        [] | [NameId::EMPTY] => true,
        [_] => matches!(field, Field::In | Field::Tool | Field::Stack),
        _ => false,
    };
    if says_nothing && chosen.is_empty() {
        return None;
    }
    let listed = keys.len();
    if fixed_words(field).is_none() {
        let rank = |key: &NameId| (Reverse(counts[key.index()].unpicked), *key);
        if listed > limit {
            keys.select_nth_unstable_by_key(limit, rank);
            let passed_over = keys.split_off(limit);
            keys.extend(passed_over.into_iter().filter(|key| chosen.contains(key)));
        }
        keys.compact_sort_by_key(rank);
    }
    let value = |key: &NameId| {
        let name = column.name(*key);
        let term = term_among(field, name, column.names());
        let choice = draft.choice(&term);
        picking.value(name, term, choice, counts[key.index()])
    };
    Some(Facet {
        field,
        more: (listed - keys.len()) as u32,
        values: keys.iter().map(value).collect(),
    })
}
