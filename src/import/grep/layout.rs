//! Decides how a listing with line numbers is laid out: headings or prefixes, columns, `grep -T` and `-b`.

use super::row::{Numbered, RowLayout, column, is_omitted, starts_with_time};
use super::{headed, prefixed};
use crate::import::held::HeldLines;
use crate::import::line::Line;
use crate::import::parser::LineParser;
use crate::model::{Role, Rows};

/// A parser for rows with line numbers, whether each names its path or stands under a heading.
pub fn numbered(head: &HeldLines, has_columns: bool) -> Box<dyn LineParser> {
    let mut layout = RowLayout {
        has_columns,
        has_tabs: false,
        has_offsets: !has_columns && has_offsets(head),
        quotes_of_context: quotes_of_context(head),
    };
    let mut bare = 0;
    let mut prefixed = 0;
    let mut padded = 0;
    let mut tabbed = 0;
    for line in head.iter() {
        let (is_padded, numbered) = match Numbered::parse(line.text) {
            Some(numbered) if numbered.separator == b':' => {
                bare += 1;
                (line.margin > 0, numbered)
            }
            Some(_) => continue,
            None => {
                let Some((at, numbered)) = prefixed::first_match(line.text, true) else {
                    continue;
                };
                prefixed += 1;
                (line.text[at + 1..].starts_with(' '), numbered)
            }
        };
        padded += usize::from(is_padded);
        tabbed += usize::from(numbered.text.starts_with('\t'));
    }
    let is_headed = bare > prefixed;
    // An indented paste has a margin too, but there the numbers are not right-aligned.
    let is_aligned = || {
        let mut ends = head.iter().filter_map(|line| {
            Some((
                line.margin,
                line.text.len() - Numbered::parse(line.text)?.text.len(),
            ))
        });
        let first = ends.next().unwrap_or_default();
        ends.any(|(margin, width)| margin != first.0 && margin + width == first.0 + first.1)
    };
    layout.has_tabs = padded > 0 && tabbed == bare + prefixed && (!is_headed || is_aligned());
    if is_headed {
        Box::new(headed::Headed::new(layout))
    } else {
        Box::new(prefixed::Prefixed::new(layout, head))
    }
}

/// Each match with its path, which is empty under a heading.
fn matches(head: &HeldLines) -> impl Iterator<Item = (Line<'_>, &str, Numbered<'_>)> + Clone {
    head.iter()
        .filter_map(|line| match Numbered::parse(line.text) {
            Some(row) => (row.role() == Role::Match).then_some((line, "", row)),
            None => prefixed::first_match(line.text, false)
                .map(|(at, row)| (line, &line.text[..at], row)),
        })
}

/// Whether every match starts with a number that rises as the offsets of those lines would, and is no column.
fn has_offsets(head: &HeldLines) -> bool {
    let Some(rows) = matches(head)
        .map(|(_, path, row)| Some((path, row, row.offset()?)))
        .collect::<Option<Vec<_>>>()
    else {
        return false;
    };
    let rises = |pair: &[(&str, Numbered, (u64, &str))]| {
        let [
            (path, row, (offset, text)),
            (next_path, next, (next_offset, _)),
        ] = pair
        else {
            return true;
        };
        path != next_path
            || next.line <= row.line
            || *next_offset > offset.saturating_add(text.chars().count() as u64)
    };
    rows.iter().all(|(_, row, (offset, _))| {
        *offset >= u64::from(row.line - 1) && !starts_with_time(row.text)
    }) && rows
        .iter()
        .any(|(_, _, (offset, text))| *offset == 0 || *offset > text.len() as u64 + 1)
        && rows.windows(2).all(rises)
}

/// PowerShell's rows all have one margin, and each line of context is next to another row of its file.
fn quotes_of_context(head: &HeldLines) -> Option<usize> {
    let fewest = matches(head).map(|(line, ..)| line.quotes).min()?;
    let rows = Vec::from_iter(matches(head));
    let follows = |at: usize| {
        rows.get(at.wrapping_sub(1))
            .zip(rows.get(at))
            .is_some_and(|(a, b)| a.1 == b.1 && a.2.line == b.2.line - 1)
    };
    let fits = |(at, (line, ..)): (usize, &(Line, &str, Numbered))| {
        line.margin == rows[0].0.margin
            && (line.quotes == fewest + 1 || follows(at) || follows(at + 1) || at + 1 == rows.len())
    };
    (rows.iter().any(|(line, ..)| line.quotes > fewest) && rows.iter().enumerate().all(fits))
        .then_some(fewest)
}

/// Whether every match, read without columns, starts with a column that fits its text.
pub fn has_columns(rows: &Rows) -> bool {
    let matches = || {
        rows.ids()
            .filter(|&row| rows.role(row) == Role::Match)
            .map(|row| rows.text(row))
    };
    let fits = |(column, text): (u32, &str)| {
        column as usize <= text.len() + 1 || text.len() >= 1000 || is_omitted(text)
    };
    matches().all(|text| column(text).is_some_and(fits)) && !matches().all(starts_with_time)
}
