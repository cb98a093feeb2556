//! A Markdown report: coverage, then findings and notes, then every chosen row.
//!
//! Code and names go in fences and spans that they cannot close, and notes are escaped, so
//! nothing in a listing becomes markup.

use super::job::{Export, Part, change_sign, note_line};
use super::markup::{code_span, escaped, fence};
use super::plain::{harmless, push, push_harmless, push_number};
use crate::import::UNKNOWN_PATH;
use crate::model::{Change, Coverage, Mark, Marking, Role, RowId, Standing, Verdict};
use crate::wording::counted;

type Belongs = fn(&Marking) -> bool;

/// A bug or a todo is still listed as a finding once its mark turns stale.
const SECTIONS: [(&str, Belongs); 5] = [
    ("Findings: bugs", |it| {
        it.mark != Mark::Conflict && it.verdict == Some(Verdict::Bug)
    }),
    ("Findings: to do", |it| {
        it.mark != Mark::Conflict && it.verdict == Some(Verdict::Todo)
    }),
    ("Conflicts", |it| it.mark == Mark::Conflict),
    ("Stale marks", |it| {
        it.mark == Mark::Stale && it.verdict == Some(Verdict::Ok)
    }),
    ("Notes", |it| {
        matches!(it.mark, Mark::Ok | Mark::None) && it.note.is_some()
    }),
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
        write_gone_marks(export, out);
        if !part.rows.is_empty() {
            push(out, "\n## Lines\n");
        }
    }
    let path_id = |row: RowId| rows.paths.ids()[row.index()];
    let mut path = part.previous.and_then(|row| rows.paths.get(row.index()));
    for run in part.rows.chunk_by(|&a, &b| path_id(a) == path_id(b)) {
        if path != rows.paths.get(run[0].index()) {
            path = rows.paths.get(run[0].index());
            let name = code_span(path.unwrap_or(UNKNOWN_PATH));
            push(out, &format!("\n### {name}\n"));
        }
        let under: Vec<_> = run.iter().map(|&row| under_row(export, row)).collect();
        let texts = run.iter().map(|&row| rows.text(row));
        let fence = fence(3, texts.chain(under.iter().map(String::as_str)));
        push(out, &format!("\n{fence}\n"));
        for (&row, under) in run.iter().zip(&under) {
            write_line(export, row, out);
            push(out, under);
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
    if let Some(tree) = &listing.tree {
        push(out, &format!("\nTree: {}", code_span(&tree.name)));
        if let Some(revision) = &tree.revision {
            push(out, &format!(", checked out at {}", code_span(revision)));
        }
        out.push(b'\n');
    }
    if let Some(query) = &listing.subject.query {
        push(out, &format!("\nQuery: {}\n", code_span(query)));
    }
    if !export.filter.trim().is_empty() {
        push(out, &format!("\nFilter: {}\n", code_span(export.filter)));
    }
    for notice in listing.notices() {
        push(out, &format!("\n{}\n", escaped(notice)));
    }
    if let skipped @ 1.. = listing.provenance.skipped.len() {
        push(out, &format!("\nInput lines not understood: {skipped}.\n"));
    }
}

fn write_coverage(export: &Export, out: &mut Vec<u8>) {
    let listing = export.listing;
    let chosen = || {
        export
            .rows
            .iter()
            .copied()
            .filter(|&row| listing.takes_mark(row))
    };
    let all = listing.coverage();
    let in_report = Coverage::of(chosen().map(|row| listing.marks.get(row)));
    let reviewed = all.reviewed();
    let total = all.total();
    let percent = (u64::from(reviewed) * 100)
        .checked_div(total.into())
        .unwrap_or(0);
    push(out, "\n## Coverage\n\n");
    push(
        out,
        &format!("{reviewed} of {total} lines reviewed ({percent}%).\n\n"),
    );
    let is_unchecked = |&row: &RowId| listing.marks.marking(row).is_some_and(|it| it.is_unchecked);
    if let unchecked @ 1.. = chosen().filter(is_unchecked).count() {
        let verdicts = counted(unchecked, "verdict");
        let caveat = "the surroundings were not checked: without source, only the line is compared";
        push(out, &format!("For {verdicts} in this report {caveat}.\n\n"));
    }
    push(
        out,
        "| State | In the listing | In this report |\n|---|--:|--:|\n",
    );
    let mut write_count = |word: &str, [all, chosen]: [usize; 2]| {
        if all > 0 {
            push(out, &format!("| {word} | {all} | {chosen} |\n"));
        }
    };
    for &mark in Mark::ALL {
        let word = if mark == Mark::None {
            "not reviewed"
        } else {
            mark.word()
        };
        write_count(word, [all, in_report].map(|it| it.count(mark) as usize));
    }
    for &change in Change::ALL.iter().filter(|_| listing.changes.is_some()) {
        let has_it = |&row: &RowId| {
            listing.rows.role(row) == Role::Match && export.change(row) == Some(change)
        };
        let chosen = export.rows.iter().copied().filter(has_it).count();
        write_count(
            change.word(),
            [listing.rows.ids().filter(has_it).count(), chosen],
        );
    }
}

fn marked_rows<'a>(export: &Export<'a>) -> impl Iterator<Item = (RowId, &'a Marking)> + use<'a> {
    let marks = &export.listing.marks;
    export
        .rows
        .iter()
        .filter_map(|&row| Some((row, &**marks.marking(row)?)))
}

fn write_findings(export: &Export, out: &mut Vec<u8>) {
    for (title, belongs) in SECTIONS {
        let rows = marked_rows(export)
            .filter(|(row, it)| belongs(it) && export.change(*row) != Some(Change::Gone));
        for (index, (row, marking)) in rows.enumerate() {
            if index == 0 {
                push(out, &format!("\n## {title}\n"));
            }
            write_place_and_code(export, row, out);
            write_opinions(marking, false, out);
            let review = export.review.filter(|_| marking.mark == Mark::Stale);
            if let Some(diff) = review.and_then(|it| it.passage_diff(export.listing, row)) {
                push(out, &format!("\n{diff}\n"));
            }
        }
    }
}

fn write_place_and_code(export: &Export, id: RowId, out: &mut Vec<u8>) {
    let row = export.listing.rows.get(id);
    push(out, &format!("\n### {}", place(row.path, row.line)));
    if let Some(scope) = row.scope {
        push(out, &format!(" in {}", code_span(&format!("{scope}()"))));
    }
    out.push(b'\n');
    if export.listing.rows.is_added(id) {
        push(out, "\nThis line is no hit. It was marked in the source.\n");
    }
    write_code(row.text, out);
    let under = under_row(export, id);
    if !under.is_empty() {
        let fence = fence(3, [&*under]);
        push(out, &format!("\n{fence}\n{under}{fence}\n"));
    }
}

/// The lines that a finding has besides its row: its message, if the row shows code, and its notes.
fn under_row(export: &Export, row: RowId) -> String {
    let Some(report) = export.listing.rows.report(row) else {
        return String::new();
    };
    let lines = report
        .said
        .as_deref()
        .map(str::to_owned)
        .into_iter()
        .chain(report.notes.iter().map(note_line));
    lines
        .map(|line| format!("    {}\n", harmless(line.trim_start())))
        .collect()
}

/// A comparison has the marks of deleted lines as rows; any other listing keeps them beside its rows.
fn write_gone_marks(export: &Export, out: &mut Vec<u8>) {
    let mut rows = marked_rows(export)
        .filter(|(row, _)| export.change(*row) == Some(Change::Gone))
        .peekable();
    if rows.peek().is_some() || !export.gone_marks().is_empty() {
        push(out, "\n## Marks whose line was deleted\n");
    }
    for (row, marking) in rows {
        write_place_and_code(export, row, out);
        write_opinions(marking, true, out);
    }
    for mark in export.gone_marks() {
        push(
            out,
            &format!("\n### {}\n", place(mark.path.as_deref(), mark.line)),
        );
        if let Some(text) = &mark.text {
            write_code(text, out);
        }
        write_opinions(&mark.marking, true, out);
    }
}

fn write_code(text: &str, out: &mut Vec<u8>) {
    let fence = fence(3, [text]);
    let code = harmless(text.trim());
    push(out, &format!("\n{fence}\n{code}\n{fence}\n"));
}

fn write_opinions(marking: &Marking, is_gone: bool, out: &mut Vec<u8>) {
    for opinion in &marking.opinions {
        let headline = opinion.headline();
        let (word, rest) = headline.split_at(headline.find(' ').unwrap_or(headline.len()));
        // The coverage says once that surroundings were not checked.
        let is_worth_saying = opinion.verdict.is_some() && opinion.standing != Standing::Unchecked;
        let caveat = opinion
            .standing
            .caveat()
            .filter(|_| is_worth_saying && !is_gone);
        let caveat = caveat
            .map(|caveat| format!(" ({caveat})"))
            .unwrap_or_default();
        let start = match (opinion.verdict, &opinion.note) {
            (Some(_), _) => format!("Marked **{word}**"),
            (None, Some(_)) => "Noted".to_owned(),
            (None, None) => "Cleared".to_owned(),
        };
        push(out, &format!("\n{start}{}{caveat}.\n", escaped(rest)));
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
