//! What a tool says about one line of source: an analyser's finding, or a frame of a stack trace.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::vocabulary::vocabulary;

vocabulary! {
    Severity {
        Error = "error",
        Warning = "warning",
        Note = "note",
    }
}

vocabulary! {
    /// What a tool's column counts.
    #[derive(Default)]
    ColumnUnit {
        /// Compilers count bytes or places on a screen, and their text does not say which.
        #[default]
        Unstated = "unstated",
        /// Bytes from 0, as Coccinelle counts.
        Offset = "offset",
        Utf16 = "utf16",
        Character = "character",
    }
}

vocabulary! {
    #[derive(Default)]
    NoteKind {
        #[default]
        Note = "note",
        /// One step of the way to the finding.
        Step = "step",
        /// Why the tool was told, in the source, to pass over the finding.
        SuppressedInSource = "suppressed in source",
        Suppressed = "suppressed",
    }
}

/// As `jsonl` and the review file hold it too. What is unknown or usual is left out there.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Report<'a> {
    pub rule: Option<Cow<'a, str>>,
    /// Every finding has one, and no frame.
    pub severity: Option<Severity>,
    /// It may have several lines.
    pub message: Cow<'a, str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<u32>,
    #[serde(skip_serializing_if = "is_unstated")]
    pub column_unit: ColumnUnit,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<Cow<'a, str>>,
    /// The title of a frame's stack.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stack: Option<Cow<'a, str>>,
    /// The tool's own words, once the row's text is the line of code in their place.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub said: Option<Cow<'a, str>>,
    /// The line of code, or a part of it, as the tool quoted it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quote: Option<Cow<'a, str>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<Note<'a>>,
}

fn is_unstated(unit: &ColumnUnit) -> bool {
    *unit == ColumnUnit::Unstated
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Note<'a> {
    pub kind: NoteKind,
    pub path: Option<Cow<'a, str>>,
    pub line: Option<u32>,
    pub column: Option<u32>,
    pub message: Cow<'a, str>,
}

impl Report<'_> {
    /// The byte of `code`, the report's line, at which its column points, if that can be told.
    pub fn offset_in(&self, code: &str) -> Option<usize> {
        let before = (self.column? as usize).checked_sub(1);
        let at_width = |width: fn(char, usize) -> usize| {
            let mut passed = 0;
            let mut starts = code.char_indices().map(|(at, letter)| {
                let start = passed;
                passed += width(letter, passed);
                (at, start)
            });
            Some(starts.find(|&(_, start)| Some(start) == before)?.0)
        };
        let starts_token = |at: &usize| {
            let is_name = |letter: char| letter.is_alphanumeric() || letter == '_';
            let (before, rest) = code.split_at(*at);
            let is_within_name = before.ends_with(is_name) && rest.starts_with(is_name);
            !is_within_name && !rest.starts_with(char::is_whitespace)
        };
        match self.column_unit {
            ColumnUnit::Offset => {
                Some(self.column? as usize).filter(|&at| code.is_char_boundary(at))
            }
            ColumnUnit::Utf16 => at_width(|letter, _| letter.len_utf16()),
            ColumnUnit::Character => at_width(|_, _| 1),
            ColumnUnit::Unstated => {
                let in_bytes = at_width(|letter, _| letter.len_utf8()).filter(starts_token);
                let on_screen =
                    at_width(|letter, passed| if letter == '\t' { 8 - passed % 8 } else { 1 });
                match (in_bytes, on_screen.filter(starts_token)) {
                    (Some(one), Some(other)) if one != other => None,
                    (one, other) => one.or(other),
                }
            }
        }
    }
}

/// A tool's words less the line numbers in them, which change while the finding stays the same.
pub fn without_line_numbers(words: &str) -> Cow<'_, str> {
    const LEADS: [&str; 8] = [
        "line ", "lines ", "lines: ", "line: ", ".c:", ".h:", ".cc:", ".cpp:",
    ];
    let (mut kept, mut copied) = (String::new(), 0);
    for (at, _) in words.match_indices(|it: char| it.is_ascii_digit()) {
        if at >= copied && LEADS.iter().any(|lead| words[..at].ends_with(lead)) {
            kept.push_str(&words[copied..at]);
            let rest =
                words[at..].trim_start_matches(|it: char| it.is_ascii_digit() || ",-".contains(it));
            copied = words.len() - rest.len();
        }
    }
    if copied == 0 {
        words.into()
    } else {
        (kept + &words[copied..]).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_points_where_its_unit_says_and_nowhere_if_it_could_mean_two_places() {
        let offset = |column, column_unit, code| {
            Report {
                column: Some(column),
                column_unit,
                ..Report::default()
            }
            .offset_in(code)
        };
        assert_eq!(offset(6, ColumnUnit::Utf16, "\"😀\" x"), Some(7));
        assert_eq!(offset(5, ColumnUnit::Character, "\"😀\" x"), Some(7));
        assert_eq!(offset(1, ColumnUnit::Offset, "\tflow"), Some(1));
        assert_eq!(offset(2, ColumnUnit::Unstated, "\tflow = 0;"), Some(1));
        assert_eq!(
            offset(9, ColumnUnit::Unstated, "\tflowing_water = 0;"),
            Some(1)
        );
        assert_eq!(offset(9, ColumnUnit::Unstated, "\tflow = gate;"), None);
    }

    #[test]
    fn only_line_numbers_are_dropped() {
        assert_eq!(
            without_line_numbers("4 freed on lines: 12,15 (a.c:7)"),
            "4 freed on lines:  (a.c:)"
        );
    }
}
