//! A Markdown report: coverage, then findings and notes, then every chosen row.
//!
//! Code and names go in fences and spans that they cannot close, and notes are escaped, so
//! nothing in a listing becomes markup.

use super::plain::{harmless, push, push_harmless, push_number};
use super::{Export, Part, change_sign};
use crate::model::{Change, Mark, Role, RowId};
use crate::review::{Opinion, Review};

const SECTIONS: [(&str, &[Mark]); 5] = [
    ("Findings: bugs", &[Mark::Bug]),
    ("Findings: to do", &[Mark::Todo]),
    ("Conflicts", &[Mark::Conflict]),
    ("Stale marks", &[Mark::Stale]),
    ("Notes", &[Mark::Ok, Mark::None]),
];

pub fn write(export: &Export, part: Part, out: &mut Vec<u8>) {
    let rows = &export.listing.rows;
    if part.previous.is_none() {
        if export.follows_another {
            out.push(b'\n');
        }
        write_title(export, out);
        write_coverage(export, out);
        write_findings(export, out);
        if let Some(review) = export.review {
            write_gone_marks(export, review, out);
        }
        if !part.rows.is_empty() {
            push(out, "\n## Lines\n");
        }
    }
    let path_id = |row: RowId| rows.paths.ids()[row.index()];
    let mut path = part.previous.and_then(|row| rows.paths.get(row.index()));
    for run in part.rows.chunk_by(|&a, &b| path_id(a) == path_id(b)) {
        if path != rows.paths.get(run[0].index()) {
            path = rows.paths.get(run[0].index());
            let name = code_span(path.unwrap_or(super::UNKNOWN_PATH));
            push(out, &format!("\n### {name}\n"));
        }
        let fence = fence(3, run.iter().map(|&row| rows.text(row)));
        push(out, &format!("\n{fence}\n"));
        for &row in run {
            write_line(export, row, out);
        }
        push(out, &format!("{fence}\n"));
    }
}

fn write_title(export: &Export, out: &mut Vec<u8>) {
    let listing = export.listing;
    match listing.subject.name() {
        Some(name) => push(out, &format!("# Review of {}\n", code_span(&name))),
        None => push(out, "# Review\n"),
    }
    if let Some(query) = &listing.subject.query {
        push(out, &format!("\nQuery: {}\n", code_span(query)));
    }
    if !export.filter.trim().is_empty() {
        push(out, &format!("\nFilter: {}\n", code_span(export.filter)));
    }
    for notice in &listing.provenance.notices {
        push(out, &format!("\n{}\n", escaped(notice)));
    }
    if let skipped @ 1.. = listing.provenance.skipped.len() {
        push(out, &format!("\nInput lines not understood: {skipped}.\n"));
    }
}

fn write_coverage(export: &Export, out: &mut Vec<u8>) {
    let listing = export.listing;
    let is_match = |row: &RowId| listing.rows.role(*row) == Role::Match;
    // A line for each mark, then for each kind of change; the listing's count, then the report's.
    let mut counts = [[0; 2]; Mark::ALL.len() + Change::ALL.len()];
    let mut count = |column: usize, row: RowId| {
        counts[listing.marks.get(row) as usize][column] += 1;
        if let Some(change) = export.change(row) {
            counts[Mark::ALL.len() + change as usize][column] += 1;
        }
    };
    for row in listing.rows.ids().filter(is_match) {
        count(0, row);
    }
    for row in export.rows.iter().copied().filter(is_match) {
        count(1, row);
    }
    let total = listing.rows.match_count();
    let reviewed = Mark::ALL.iter().filter(|mark| mark.is_reviewed());
    let reviewed: usize = reviewed.map(|&mark| counts[mark as usize][0]).sum();
    let percent = (reviewed as u64 * 100)
        .checked_div(total as u64)
        .unwrap_or(0);
    push(out, "\n## Coverage\n\n");
    push(
        out,
        &format!("{reviewed} of {total} lines reviewed ({percent}%).\n\n"),
    );
    push(
        out,
        "| State | In the listing | In this report |\n|---|--:|--:|\n",
    );
    for (&word, [all, chosen]) in Mark::WORDS.iter().chain(Change::WORDS).zip(counts) {
        let word = if word == "none" { "not reviewed" } else { word };
        if all > 0 {
            push(out, &format!("| {word} | {all} | {chosen} |\n"));
        }
    }
}

fn write_findings(export: &Export, out: &mut Vec<u8>) {
    let marks = &export.listing.marks;
    for (title, states) in SECTIONS {
        let needs_a_note = states.contains(&Mark::None);
        let belongs = |row: &RowId| {
            states.contains(&marks.get(*row)) && (!needs_a_note || marks.note(*row).is_some())
        };
        for (index, row) in export.rows.iter().copied().filter(belongs).enumerate() {
            if index == 0 {
                push(out, &format!("\n## {title}\n"));
            }
            write_finding(export, row, out);
        }
    }
}

fn write_finding(export: &Export, id: RowId, out: &mut Vec<u8>) {
    let row = export.listing.rows.get(id);
    push(out, &format!("\n### {}", place(row.path, row.line)));
    if let Some(scope) = row.scope {
        push(out, &format!(" in {}", code_span(&format!("{scope}()"))));
    }
    out.push(b'\n');
    write_code(row.text, out);
    let marks = &export.listing.marks;
    let has_sides = matches!(marks.get(id), Mark::Stale | Mark::Conflict);
    let review = export.review.filter(|_| has_sides);
    let opinions = review.map_or_else(Vec::new, |review| review.opinions(export.listing, id));
    match (&opinions[..], marks.note(id)) {
        ([], Some(note)) => write_note(note, out),
        _ => write_opinions(&opinions, out),
    }
}

fn write_gone_marks(export: &Export, review: &Review, out: &mut Vec<u8>) {
    if review.gone_count() > 0 {
        push(out, "\n## Marks whose line is not in this listing\n");
    }
    for mark in (0..review.gone_count()).filter_map(|index| review.gone(export.listing, index)) {
        push(
            out,
            &format!("\n### {}\n", place(mark.path.as_deref(), mark.line)),
        );
        if let Some(text) = &mark.text {
            write_code(text, out);
        }
        write_opinions(&mark.opinions, out);
    }
}

fn write_code(text: &str, out: &mut Vec<u8>) {
    let (fence, code) = (fence(3, [text]), harmless(text.trim()));
    push(out, &format!("\n{fence}\n{code}\n{fence}\n"));
}

fn write_opinions(opinions: &[Opinion], out: &mut Vec<u8>) {
    for opinion in opinions {
        if let Some(verdict) = opinion.verdict {
            let since = if opinion.is_stale {
                ", before the code changed"
            } else {
                ""
            };
            push(out, &format!("\nMarked **{}**{since}.\n", verdict.word()));
        }
        if let Some(note) = &opinion.note {
            write_note(note, out);
        }
    }
}

fn write_note(note: &str, out: &mut Vec<u8>) {
    out.push(b'\n');
    for line in note.lines() {
        push(out, &format!("> {}  \n", escaped(line.trim())));
    }
}

fn write_line(export: &Export, row: RowId, out: &mut Vec<u8>) {
    let listing = export.listing;
    push(out, export.change(row).map_or("", change_sign));
    if let Some(line) = listing.rows.line(row) {
        push_number(out, line as usize);
        let is_match = listing.rows.role(row) == Role::Match;
        push(out, if is_match { ": " } else { "- " });
    }
    push_harmless(out, listing.rows.text(row));
    if listing.marks.get(row) != Mark::None {
        for piece in ["  [", listing.marks.get(row).word(), "]"] {
            push(out, piece);
        }
    }
    out.push(b'\n');
}

fn place(path: Option<&str>, line: Option<u32>) -> String {
    match (path, line) {
        (Some(path), Some(line)) => code_span(&format!("{path}:{line}")),
        (Some(path), None) => code_span(path),
        (None, Some(line)) => format!("Line {line}"),
        (None, None) => "Unnumbered line".to_owned(),
    }
}

/// More backticks than any run of them in `texts`.
fn fence<'a>(shortest: usize, texts: impl IntoIterator<Item = &'a str>) -> String {
    let runs = texts
        .into_iter()
        .filter(|text| text.contains('`'))
        .flat_map(|text| text.split(|character| character != '`'));
    "`".repeat(runs.map(|run| run.len() + 1).fold(shortest, usize::max))
}

fn code_span(text: &str) -> String {
    let fence = fence(1, [text]);
    let padding = if fence.len() > 1 || text.is_empty() {
        " "
    } else {
        ""
    };
    format!("{fence}{padding}{}{padding}{fence}", harmless(text))
}

fn escaped(line: &str) -> String {
    let mut escaped = String::new();
    let mut could_start_a_block = true;
    for character in harmless(line).chars() {
        match character {
            '<' => escaped.push_str("&lt;"),
            '&' => escaped.push_str("&amp;"),
            _ => {
                let starts_a_block = could_start_a_block && character.is_ascii_punctuation();
                if starts_a_block || "\\`*_[]|~$".contains(character) {
                    escaped.push('\\');
                }
                escaped.push(character);
            }
        }
        could_start_a_block &= character.is_ascii_digit();
    }
    escaped
}
