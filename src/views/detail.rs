//! All that the listing itself says of one row.

use super::code::{self, Emphases};
use super::lines::{coloured, emphases, reason};
use super::reports;
use crate::export::LinkTemplate;
use crate::model::{Hit, Listing, Place, RowId};
use crate::protocol::{Detail, Emphasis, HitDetail};
use crate::query::{Field, Filter};
use crate::review::changed_words;

const WIDTH: usize = 10_000;
const HITS: usize = 12;

pub fn detail(listing: &Listing, filter: &Filter, id: RowId) -> Detail {
    let row = listing.rows.get(id);
    let draw = |text: &str, emphases: Emphases| {
        let focus = emphases.first().map(|(span, _)| span.clone());
        coloured(
            listing,
            id,
            text,
            code::around(text, text.len() - text.trim_start().len(), focus, WIDTH),
            &emphases,
        )
    };
    let before = listing
        .changes
        .as_ref()
        .and_then(|changes| changes.before.get(&id));
    let edits = |before: &str| {
        changed_words(before, row.text)
            .into_iter()
            .map(|edit| (edit.before, Emphasis::Changed))
            .collect()
    };
    Detail {
        row: id,
        owner: None,
        path: row.path.map(str::to_owned),
        line: row.line,
        scope: row.scope.map(str::to_owned),
        code: draw(row.text, emphases(listing, filter, id)),
        before: before.map(|before| draw(before, edits(before))),
        hits: listing
            .hits
            .of(id)
            .take(HITS)
            .map(|hit| hit_detail(listing, id, hit))
            .collect(),
        more_hits: listing.hits.of(id).count().saturating_sub(HITS) as u32,
        marking: listing.marks.marking(id).cloned().unwrap_or_default(),
        passage_diff: None,
        whereabouts: None,
        source: None,
        earlier: None,
        report: listing.rows.report(id).as_ref().map(reports::detail),
    }
}

fn hit_detail(listing: &Listing, row: RowId, Hit { span, label }: Hit) -> HitDetail {
    let text = listing.rows.text(row);
    let values = label.values();
    let shown = |field: Field| {
        let value = values[field.label_index()?]?.text();
        // Nearly every hit is in code, so only a comment or a string is worth saying.
        let is_usual = field == Field::In && label.place == Some(Place::Code);
        (!is_usual && !value.is_empty()).then(|| (field, value.into_owned()))
    };
    let fields = Field::labels_between(&[Field::Access, Field::In, Field::Tag, Field::Via], &[]);
    HitDetail {
        symbol: text[span.clone()].chars().take(60).collect(),
        column: LinkTemplate::column(listing, row, span.start),
        labels: fields.into_iter().filter_map(shown).collect(),
        reason: reason(label),
    }
}
