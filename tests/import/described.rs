//! Spells out rows with their reports and labels, to compare with what a test expects.

use refsift::label::label_all;
use refsift::model::{Listing, Report, Role, RowId};

use crate::check::read;

fn place(path: Option<&str>, line: Option<u32>, column: Option<u32>) -> String {
    let numbers = [line, column]
        .into_iter()
        .flatten()
        .map(|it| format!(":{it}"));
    path.unwrap_or("-").to_owned() + &String::from_iter(numbers)
}

fn finding(report: &Report) -> Option<String> {
    let rule = report
        .rule
        .as_ref()
        .map(|it| format!("[{it}]"))
        .unwrap_or_default();
    let mut text = format!("{}{rule} {}", report.severity?.word(), report.message);
    text.extend(report.quote.as_ref().map(|it| format!(" `{it}`")));
    for note in &report.notes {
        text += &format!(
            " <{} {} {}>",
            note.kind.word(),
            place(note.path.as_deref(), note.line, None),
            note.message
        );
    }
    Some(text)
}

fn row(listing: &Listing, id: RowId) -> String {
    let (row, report) = (listing.rows.get(id), listing.rows.report(id));
    let mut parts = vec![place(
        row.path,
        row.line,
        report.as_ref().and_then(|it| it.column),
    )];
    parts.extend(listing.change(id).map(|it| it.word().to_owned()));
    parts.extend((row.role == Role::Context).then(|| "context".to_owned()));
    parts.extend(row.scope.map(|it| format!("{it}()")));
    parts.extend(row.tag.map(|it| format!("#{it}")));
    parts.extend(
        report
            .as_ref()
            .map_or(Some(row.text.trim().to_owned()), finding),
    );
    for hit in listing.hits.of(id) {
        let label = hit
            .label
            .access
            .map(|it| it.word())
            .or(hit.label.place.map(|it| it.word()));
        parts.push(format!(
            "{{{} {}}}",
            &row.text[hit.span],
            label.unwrap_or("-")
        ));
    }
    parts.join(" ")
}

/// A line for each row, and then `?` and the number of each line that was not understood.
#[track_caller]
pub fn described(input: impl AsRef<[u8]>) -> Vec<String> {
    let mut listing = read(input);
    label_all(&mut listing);
    let skipped = listing
        .provenance
        .skipped
        .iter()
        .map(|line| format!("?{}", line.number));
    listing
        .rows
        .ids()
        .map(|id| row(&listing, id))
        .chain(skipped)
        .collect()
}

#[track_caller]
pub fn check_rows(input: &str, expected: &[&str]) {
    assert_eq!(described(input), expected, "{input}");
}
