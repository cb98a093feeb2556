//! SARIF 2.1.0: one run, with a result for each match row and its verdict as a suppression.
//!
//! Only `ok` is an accepted suppression. `bug` is a rejected one, and any other mark is under review.

use std::borrow::Cow;

use foldhash::HashSet;
use percent_encoding::utf8_percent_encode;
use serde_json::{Value, json};

use super::job::{Export, Part};
use super::link::ENCODED;
use super::plain::push;
use crate::model::{
    Change, ColumnUnit, Listing, Mark, Note, NoteKind, Report, ReportText, Role, RowId, Severity,
};

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

pub fn write(export: &Export, part: Part, out: &mut Vec<u8>) {
    let listing = export.listing;
    if part.previous.is_none() {
        let run = format!(r#""tool":{},"columnKind":"utf16CodeUnits""#, tool(listing));
        push(
            out,
            &format!(r#"{{"$schema":"{SCHEMA}","version":"2.1.0","runs":[{{{run},"results":["#),
        );
    }
    let is_result = |row: &&RowId| listing.rows.role(**row) == Role::Match;
    let first = export.rows.iter().find(is_result);
    for row in part.rows.iter().filter(is_result) {
        push(out, if Some(row) == first { "\n" } else { ",\n" });
        serde_json::to_writer(&mut *out, &result(export, *row))
            .expect("JSON always fits in a vector");
    }
    if part.is_last {
        push(out, "\n]}]}\n");
    }
}

fn tool(listing: &Listing) -> Value {
    let names = |text| {
        listing
            .rows
            .reports()
            .names(text)
            .iter()
            .flatten()
            .filter(|it| !it.is_empty())
    };
    let name = match Vec::from_iter(names(ReportText::Tool))[..] {
        [only] => only,
        _ => "refsift",
    };
    let rules = Vec::from_iter(names(ReportText::Rule).map(|id| json!({ "id": id })));
    json!({ "driver": { "name": name, "rules": rules } })
}

fn result(export: &Export, id: RowId) -> Value {
    let Listing { rows, hits, .. } = export.listing;
    let row = rows.get(id);
    let report = rows.report(id).unwrap_or_else(|| Report {
        message: row.text.trim().into(),
        ..Report::default()
    });
    let code = Some(row.text).filter(|_| export.listing.is_code(id));
    let offset = match report.column {
        Some(_) => code.and_then(|code| report.offset_in(code)),
        None => (hits.of(id).next().map(|hit| hit.span.start))
            .filter(|_| !export.listing.provenance.lacks_indentation),
    };
    let counted = code
        .zip(offset)
        .map(|(code, at)| code[..at].encode_utf16().count() as u32 + 1);
    let given = report
        .column
        .map(|it| it.saturating_add(u32::from(report.column_unit == ColumnUnit::Offset)));
    let mut place = location(row.path, row.line, counted.or(given));
    if let Some(code) = code
        .or(report.quote.as_deref())
        .filter(|_| row.path.and(row.line).is_some())
    {
        place["physicalLocation"]["region"]["snippet"] = json!({ "text": code });
    }
    if let Some(scope) = row.scope {
        place["logicalLocations"] = json!([{ "name": scope, "kind": "function" }]);
    }
    let mut result = json!({
        "level": report.severity.unwrap_or(Severity::Note).word(),
        "message": message(&report.message),
        "suppressions": suppressions(export.listing, id, &report),
    });
    if place != json!({}) {
        result["locations"] = json!([place]);
    }
    if let Some(rule) = &report.rule {
        result["ruleId"] = json!(rule);
    }
    if let Some(tool) = &report.tool {
        result["properties"] = json!({ "tool": tool });
    }
    if let Some(change) = export.change(id) {
        result["baselineState"] = json!(match change {
            Change::Same => "unchanged",
            Change::New => "new",
            Change::Changed => "updated",
            Change::Gone => "absent",
        });
    }
    add_notes(&mut result, &report.notes);
    result
}

fn add_notes(result: &mut Value, notes: &[Note]) {
    let (mut related, mut steps) = (Vec::new(), Vec::new());
    for note in notes {
        let mut place = location(note.path.as_deref(), note.line, note.column);
        place["message"] = message(&note.message);
        match note.kind {
            NoteKind::Note => {
                // The schema wants them all to differ.
                place["id"] = json!(related.len());
                related.push(place);
            }
            NoteKind::Step => steps.push(json!({ "location": place })),
            NoteKind::Suppressed | NoteKind::SuppressedInSource => {}
        }
    }
    if !related.is_empty() {
        result["relatedLocations"] = related.into();
    }
    if !steps.is_empty() {
        result["codeFlows"] = json!([{ "threadFlows": [{ "locations": steps }] }]);
    }
}

fn suppressions(listing: &Listing, row: RowId, report: &Report) -> Vec<Value> {
    let suppression = |kind, status, reason: &str| {
        let mut suppression = json!({ "kind": kind, "status": status });
        if !reason.is_empty() {
            suppression["justification"] = json!(reason);
        }
        suppression
    };
    let of_tool = report.notes.iter().filter_map(|note| match note.kind {
        NoteKind::SuppressedInSource => Some(suppression("inSource", "accepted", &note.message)),
        NoteKind::Suppressed => Some(suppression("external", "accepted", &note.message)),
        NoteKind::Note | NoteKind::Step => None,
    });
    let of_mark = listing.marks.marking(row).and_then(|marking| {
        let status = match marking.mark {
            Mark::None => return None,
            Mark::Ok => "accepted",
            Mark::Bug => "rejected",
            Mark::Todo | Mark::Stale | Mark::Conflict => "underReview",
        };
        let mut suppression = suppression(
            "external",
            status,
            marking.note.as_deref().unwrap_or_default(),
        );
        suppression["properties"] =
            json!({ "mark": marking.mark.word(), "authors": marking.authors() });
        Some(suppression)
    });
    // The schema wants them all to differ.
    let mut seen = HashSet::default();
    of_tool
        .chain(of_mark)
        .filter(|it| seen.insert(it.to_string()))
        .collect()
}

fn location(path: Option<&str>, line: Option<u32>, column: Option<u32>) -> Value {
    let Some(path) = path else { return json!({}) };
    let mut place = json!({ "artifactLocation": { "uri": uri(path) } });
    if let Some(line) = line.filter(|&line| line > 0) {
        place["region"] = json!({ "startLine": line });
        if let Some(column) = column.filter(|&column| column > 0) {
            place["region"]["startColumn"] = json!(column);
        }
    }
    json!({ "physicalLocation": place })
}

/// A path never chooses the scheme: in a relative one, a colon is encoded.
fn uri(path: &str) -> String {
    let path = path.replace('\\', "/");
    let encoded = utf8_percent_encode(path.trim_start_matches("./"), ENCODED).to_string();
    match encoded.as_bytes() {
        [b'/', b'/', ..] => format!("file:{encoded}"),
        [b'/', ..] => format!("file://{encoded}"),
        [drive, b':', b'/', ..] if drive.is_ascii_alphabetic() => format!("file:///{encoded}"),
        _ => encoded.replace(':', "%3A"),
    }
}

/// Escapes what would read as a placeholder or a link. Many viewers show escapes, so no other text gets any.
fn message(text: &str) -> Value {
    let mut text = Cow::from(text);
    let is_special = |pair: &[u8]| matches!(pair, [b'{', b'{' | b'0'..=b'9'] | [b'}', b'}']);
    if text.as_bytes().windows(2).any(is_special) {
        text = text.replace('{', "{{").replace('}', "}}").into();
    }
    if text.contains("](") {
        text = text
            .replace('\\', r"\\")
            .replace('[', r"\[")
            .replace(']', r"\]")
            .into();
    }
    json!({ "text": text })
}
