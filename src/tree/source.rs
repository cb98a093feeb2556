//! What the source view shows of one file: a window of coloured lines, and its outline.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::analysis::Analysis;
use crate::model::Place;
use crate::syntax::{Class, Outline, Tag, colour};

/// A minified file may be one line of many megabytes.
const MAX_LINE_BYTES: usize = 10_000;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceWindow {
    /// How many lines the whole file has.
    pub line_count: u32,
    pub lines: Vec<SourceLine>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceLine {
    pub number: u32,
    pub text: String,
    /// Bytes of `text`, in order.
    pub colours: Vec<(Range<usize>, Class)>,
    /// How many more bytes the line has than `text`.
    pub clipped_bytes: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileOutline {
    pub entries: Vec<OutlineEntry>,
    /// How many fit the filter, of which `entries` has the first.
    pub total: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OutlineEntry {
    pub name: String,
    pub tag: Tag,
    pub line: u32,
    /// Where a function ends; for anything else, `line`.
    pub last_line: u32,
}

pub(super) fn window(text: &str, analysis: &Analysis, first: u32, count: usize) -> SourceWindow {
    let line = |number| {
        let span = analysis.lines.span_of(text, number)?;
        let shown = span.start..text.floor_char_boundary(span.end.min(span.start + MAX_LINE_BYTES));
        Some(SourceLine {
            number,
            clipped_bytes: span.end - shown.end,
            colours: colours(text, shown.clone(), &analysis.outline),
            text: text[shown].to_owned(),
        })
    };
    SourceWindow {
        line_count: analysis.lines.line_count(text),
        lines: (first.max(1)..u32::MAX)
            .take(count)
            .map_while(line)
            .collect(),
    }
}

/// The name of the function that a line is in, or that starts on it.
pub(super) fn function_of_line(text: &str, analysis: &Analysis, line: u32) -> Option<Range<usize>> {
    let span = analysis.lines.span_of(text, line)?;
    let scope = |offset| analysis.outline.scope_at(offset);
    scope(span.start).or_else(|| scope(span.end.saturating_sub(1).max(span.start)))
}

pub(super) fn file_outline(
    text: &str,
    analysis: &Analysis,
    filter: &str,
    limit: usize,
) -> FileOutline {
    let filter = filter.to_lowercase();
    let mut definitions = analysis.outline.definitions(text).filter(|definition| {
        let name = &text[definition.name.clone()];
        !definition.tag.is_local() && (filter.is_empty() || name.to_lowercase().contains(&filter))
    });
    let entries: Vec<_> = (definitions.by_ref().take(limit))
        .map(|definition| OutlineEntry {
            line: analysis.lines.line_at(text, definition.name.start),
            last_line: analysis.lines.line_at(text, definition.extent.end - 1),
            name: text[definition.name].to_owned(),
            tag: definition.tag,
        })
        .collect();
    FileOutline {
        total: entries.len() + definitions.count(),
        entries,
    }
}

/// Colours one line. The outline knows of a comment or a string that began on an earlier line.
fn colours(text: &str, line: Range<usize>, outline: &Outline) -> Vec<(Range<usize>, Class)> {
    let place = (line.start.checked_sub(1)).and_then(|feed| outline.place_at(feed));
    let class = match place {
        Some(Place::Comment) => Class::Comment,
        Some(Place::String) => Class::String,
        _ => return colour(&text[line], outline.language(), Some(false)),
    };
    let carried = line
        .clone()
        .take_while(|&at| outline.place_at(at) == place)
        .count();
    let rest = colour(&text[line][carried..], outline.language(), Some(false));
    let rest =
        (rest.into_iter()).map(|(span, class)| (span.start + carried..span.end + carried, class));
    (carried > 0)
        .then_some((0..carried, class))
        .into_iter()
        .chain(rest)
        .collect()
}
