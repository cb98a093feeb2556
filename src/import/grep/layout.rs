//! Decides how a listing with line numbers is laid out: headings or prefixes, columns, `grep -T`.

use super::row::{Numbered, RowLayout, column, is_omitted, starts_with_time};
use super::{headed, prefixed};
use crate::import::held::HeldLines;
use crate::import::parser::LineParser;
use crate::model::{Role, Rows};

/// A parser for rows with line numbers, whether each names its path or stands under a heading.
pub fn numbered(head: &HeldLines, has_columns: bool) -> Box<dyn LineParser> {
    let mut layout = RowLayout {
        has_columns,
        has_tabs: false,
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
