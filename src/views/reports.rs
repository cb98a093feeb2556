//! What a finding or a frame shows beside its row, and in the pane.

use super::code::visible;
use crate::model::{Note, NoteKind, Report};
use crate::protocol::{NoteDetail, ReportDetail, ReportItem};

fn clipped(text: &str, width: usize) -> String {
    let (shown, rest) = text.split_at(text.floor_char_boundary(width));
    let lines: Vec<_> = shown.lines().map(visible).collect();
    lines.join("\n") + if rest.is_empty() { "" } else { "…" }
}

pub fn item(report: &Report, width: usize) -> ReportItem {
    let count = |kind| report.notes.iter().filter(|note| note.kind == kind).count() as u32;
    let is_beside = report.said.is_some() || report.severity.is_some();
    ReportItem {
        severity: report.severity,
        rule: report.rule.as_deref().map(str::to_owned),
        message: is_beside.then(|| clipped(&report.message, 2 * width)),
        has_code: report.said.is_some(),
        notes: count(NoteKind::Note),
        steps: count(NoteKind::Step),
    }
}

pub fn detail(report: &Report) -> ReportDetail {
    const WIDTH: usize = 4000;
    const NOTES: usize = 500;
    let note = |note: &Note| NoteDetail {
        kind: note.kind,
        path: note.path.as_deref().map(str::to_owned),
        line: note.line,
        message: clipped(&note.message, WIDTH),
        source: None,
    };
    ReportDetail {
        item: item(report, WIDTH),
        column: report.column,
        tool: report.tool.as_deref().map(str::to_owned),
        quote: report
            .quote
            .as_deref()
            .filter(|_| report.said.is_none())
            .map(|it| clipped(it.trim(), WIDTH)),
        notes: report.notes.iter().take(NOTES).map(note).collect(),
        more_notes: report.notes.len().saturating_sub(NOTES) as u32,
    }
}
