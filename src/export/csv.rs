//! CSV for spreadsheets: one record a row, with the distinct labels of its hits side by side.
//!
//! No cell can be read as a formula. Cells lose their indentation, one that then starts like a
//! formula gains a `'`, and all are quoted, since importers may split at `;` and tabs too.

use super::job::{Export, Part, note_line};
use super::plain::push;
use crate::model::block::any_of;
use crate::model::{
    Change, Doubt, GoneMark, LABELS, LabelSpec, LabelValue, Mark, Marking, Report, Severity,
    Standing, Uses, split_scope,
};

const ROW_COLUMNS: [&str; 6] = ["path", "line", "role", "scope", "tag", "text"];
const MARK_COLUMNS: [&str; 2] = ["mark", "note"];
const COMPARISON_COLUMNS: [&str; 2] = ["change", "before"];
const REVIEW_COLUMNS: [&str; 4] = ["verdict", "stale", "surroundings", "author"];
const REPORT_COLUMNS: [&str; 6] = ["severity", "rule", "message", "column", "stack", "notes"];
/// Without it Excel reads UTF-8 as the system's legacy encoding.
const BYTE_ORDER_MARK: &str = "\u{feff}";
const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
/// Keeps the search for repeats short on a line with thousands of hits.
const REPEATS_WINDOW: usize = 16;

/// The labels that have a column in the middle or at the end, each with its index in [`LABELS`].
fn label_columns(place: Uses) -> impl Iterator<Item = (usize, &'static LabelSpec)> {
    LABELS
        .iter()
        .enumerate()
        .filter(move |(_, label)| label.has(place))
}

/// The columns up to those of a comparison.
fn leading_columns() -> impl Iterator<Item = &'static str> {
    let labels = label_columns(Uses::CSV).map(|(_, label)| label.key);
    ROW_COLUMNS.into_iter().chain(labels).chain(MARK_COLUMNS)
}

pub fn write(export: &Export, part: Part, out: &mut Vec<u8>) {
    if part.previous.is_none() && !export.follows_another && !export.terminal {
        out.extend(BYTE_ORDER_MARK.as_bytes());
    }
    if part.previous.is_none() && !export.follows_another {
        let more = COMPARISON_COLUMNS
            .into_iter()
            .filter(|_| export.has_changes);
        let last = label_columns(Uses::CSV_END).map(|(_, label)| label.key);
        let columns = leading_columns()
            .chain(more)
            .chain(REVIEW_COLUMNS)
            .chain(last)
            .chain(["class"])
            .chain(REPORT_COLUMNS.into_iter().filter(|_| export.has_reports));
        columns.for_each(|column| push_cell(out, Some(column)));
        end_record(out);
    }
    let listing = export.listing;
    let mut labels: Vec<[Option<LabelValue>; LABELS.len()]> = Vec::new();
    let mut values = Vec::new();
    let mut joined = String::new();
    for &id in part.rows {
        let row = listing.rows.get(id);
        let mut digits = itoa::Buffer::new();
        let line = row.line.map(|line| digits.format(line));
        let role = Some(row.role.word());

        let (class, function) = split_scope(row.scope);
        for cell in [row.path, line, role, function, row.tag, Some(row.text)] {
            push_cell(out, cell);
        }
        labels.clear();
        labels.extend(listing.hits.of(id).map(|hit| hit.label.values()));
        let mut push_label = |out: &mut Vec<u8>, index: usize| {
            if let [only] = &labels[..] {
                return push_cell(out, only[index].map(LabelValue::text).as_deref());
            }
            values.clear();
            joined.clear();
            for value in labels.iter().filter_map(|of_hit| of_hit[index]) {
                let text = value.text();
                let mut recent = values.iter().rev().take(REPEATS_WINDOW);
                if !text.is_empty() && !recent.any(|earlier| *earlier == text) {
                    joined.extend([" ", &text]);
                    values.push(text);
                }
            }
            push_cell(out, Some(&joined));
        };
        label_columns(Uses::CSV).for_each(|(index, _)| push_label(out, index));
        let mark = Some(listing.marks.get(id)).filter(|&mark| mark != Mark::None);
        push_cell(out, mark.map(Mark::word));
        push_cell(out, listing.marks.note(id).map(|note| &**note));
        if export.has_changes {
            push_cell(out, export.change(id).map(Change::word));
            push_cell(out, export.before(id));
        }
        push_review(out, listing.marks.marking(id).map(|it| &**it));
        label_columns(Uses::CSV_END).for_each(|(index, _)| push_label(out, index));
        push_cell(out, class);
        if export.has_reports {
            push_report(out, listing.rows.report(id).unwrap_or_default());
        }
        end_record(out);
    }
    for gone in export.gone_marks().iter().filter(|_| part.is_last) {
        push_gone(out, gone, export.has_changes);
        if export.has_reports {
            push_report(out, Report::default());
        }
        end_record(out);
    }
}

fn push_report(out: &mut Vec<u8>, report: Report) {
    let column = report.column.map(|it| it.to_string());
    let notes = Vec::from_iter(report.notes.iter().map(note_line)).join("\n");
    let cells = [
        report.severity.map(Severity::word),
        report.rule.as_deref(),
        Some(&report.message),
        column.as_deref(),
        report.stack.as_deref(),
        Some(notes.trim_start_matches([' ', '='])),
    ];
    for cell in cells {
        push_cell(out, cell);
    }
}

fn push_review(out: &mut Vec<u8>, marking: Option<&Marking>) {
    let Some(marking) = marking else {
        return REVIEW_COLUMNS.iter().for_each(|_| push_cell(out, None));
    };
    let counting = marking
        .opinions
        .iter()
        .filter(|it| it.standing != Standing::Elsewhere);
    let mut verdicts: Vec<_> = counting.filter_map(|it| Some(it.verdict?.word())).collect();
    if marking.mark.is_reviewed() {
        verdicts = vec![marking.mark.word()];
    }
    verdicts.dedup();
    let surroundings = if marking.is_unchecked {
        "not checked"
    } else {
        "checked"
    };
    push_cell(out, Some(&verdicts.join(" ")));
    push_cell(out, marking.doubt.map(Doubt::word));
    push_cell(out, marking.mark.is_reviewed().then_some(surroundings));
    push_cell(out, Some(&marking.authors().join(", ")));
}

fn push_gone(out: &mut Vec<u8>, gone: &GoneMark, is_comparison: bool) {
    let line = gone.line.map(|line| line.to_string());

    for column in leading_columns() {
        let cell = match column {
            "path" => gone.path.as_deref(),
            "line" => line.as_deref(),
            "role" | "mark" => Some(Change::Gone.word()),
            "text" => gone.text.as_deref(),
            "note" => gone.marking.note.as_deref(),
            _ => None,
        };
        push_cell(out, cell);
    }
    if is_comparison {
        push_cell(out, Some(Change::Gone.word()));
        push_cell(out, None);
    }
    // The verdict is about no code that is left, so it is neither checked nor stale.
    let marking = Marking {
        mark: Mark::None,
        doubt: None,
        ..Marking::clone(&gone.marking)
    };
    push_review(out, Some(&marking));
    label_columns(Uses::CSV_END).for_each(|_| push_cell(out, None));
    push_cell(out, None);
}

/// Each cell is followed by a comma, until [`end_record`].
#[inline]
fn push_cell(out: &mut Vec<u8>, text: Option<&str>) {
    match text {
        None | Some("") => push(out, "\"\","),
        Some(text) => push_text(out, text.trim_start()),
    }
}

fn push_text(out: &mut Vec<u8>, text: &str) {
    out.push(b'"');
    let visible =
        text.trim_start_matches(|first: char| first.is_control() || first.is_whitespace());
    if visible.starts_with(FORMULA_STARTS) {
        out.push(b'\'');
    }
    match any_of(text, b"\"") {
        true => push(out, &text.replace('"', "\"\"")),
        false => push(out, text),
    }
    push(out, "\",");
}

fn end_record(out: &mut Vec<u8>) {
    out.pop();
    out.push(b'\n');
}
