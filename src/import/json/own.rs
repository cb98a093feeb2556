//! Reads refsift's own `jsonl`. Hits keep their labels, which may have come from a whole tree.

use serde::Deserialize;
use serde::de::{Error, IgnoredAny};
use serde_json::value::RawValue;

use super::string::JsonString;
use crate::import::sink::Sink;
use crate::model::{Change, Hit, Listing, Report, Role, Row, hit_record, with_label_table};

#[derive(Deserialize)]
#[serde(expecting = "one row as an object")]
struct RowRecord<'a> {
    #[serde(borrow)]
    path: Option<JsonString<'a>>,
    line: Option<u32>,
    role: Option<Role>,
    #[serde(borrow)]
    scope: Option<JsonString<'a>>,
    #[serde(borrow)]
    class: Option<JsonString<'a>>,
    #[serde(borrow)]
    tag: Option<JsonString<'a>>,
    #[serde(borrow)]
    text: JsonString<'a>,
    #[serde(borrow)]
    hits: Option<Vec<HitRecord<'a, Option<JsonString<'a>>>>>,
    /// A row that has one is read once more, as a report.
    message: Option<IgnoredAny>,
    change: Option<Change>,
    before: Option<String>,
}

with_label_table!(hit_record, {
    HitRecord<'a> {
        column: u32,
        #[serde(borrow)]
        symbol: JsonString<'a>,
    }
});

fn text_of<'a>(string: &'a Option<JsonString>) -> Option<&'a str> {
    string.as_ref().map(|string| &*string.0)
}

pub fn read_record(json: &str, sink: &mut Sink) -> serde_json::Result<()> {
    if json.starts_with('[') {
        let records: Vec<&RawValue> = serde_json::from_str(json)?;
        return records
            .iter()
            .try_for_each(|record| add(record.get(), sink));
    }
    add(json, sink)
}

fn add(json: &str, sink: &mut Sink) -> serde_json::Result<()> {
    let record: RowRecord = serde_json::from_str(json)?;
    let report = record
        .message
        .map(|_| serde_json::from_str::<Report>(json))
        .transpose()?;
    let text = &*record.text.0;
    if text.contains('\n')
        || report
            .iter()
            .flat_map(|it| &it.said)
            .any(|it| it.contains('\n'))
    {
        return Err(Error::custom("`text` holds more than one line"));
    }
    if record.path.is_none() && record.line.is_none() && record.role.is_none() {
        return Err(Error::custom("it has no `path`, `line` or `role`"));
    }
    let [path, scope, tag] = [&record.path, &record.scope, &record.tag].map(text_of);
    let method = text_of(&record.class)
        .zip(scope)
        .map(|(class, name)| format!("{class}.{name}"));
    let row = Row {
        path,
        line: record.line,
        role: record.role.unwrap_or_default(),
        scope: method.as_deref().or(scope),
        tag,
        text,
    };
    let id = match &report {
        Some(report) => sink.report(row, report),
        None => sink.row(row),
    };
    if record.change.is_some() || sink.listing.changes.is_some() {
        let changes = sink.listing.changes.get_or_insert_default();
        changes.kinds.resize(id.index(), Change::Same);
        changes.kinds.push(record.change.unwrap_or(Change::Same));
        changes
            .before
            .extend(record.before.clone().map(|before| (id, before)));
    }
    let spans = record.hits.iter().flatten().filter_map(|hit| {
        let start = (hit.column as usize).checked_sub(1)?;
        text.get(start..)?
            .starts_with(&*hit.symbol.0)
            .then(|| start..start + hit.symbol.0.len())
    });
    sink.add_hits(id, spans);
    let Listing {
        provenance, given, ..
    } = &mut *sink.listing;
    let mut hits = record.hits.iter().flatten();
    for (_, span) in &provenance.marked[given.entry_count()..] {
        let hit = hits.find(|hit| hit.column == span.start + 1);
        given.push(Hit {
            span: 0..0,
            label: hit.map(|hit| hit.label(text_of)).unwrap_or_default(),
        });
    }
    Ok(())
}
