//! Gives findings and frames their code, and leads their notes to the tree's files.

use std::ops::Range;

use super::frames::plain_name;
use super::paths::Listed;
use crate::model::{Alphabet, Report};
use crate::syntax::Tag;
use crate::tree::analysis::Analysis;
use crate::tree::{FileId, Tree};

/// The name in `code` at which a report's column points.
pub(super) fn pointed_name(report: &Report, code: &str) -> Option<Range<usize>> {
    let start = report.offset_in(code)?;
    let name = Alphabet::Words.name_from(code, start);
    let is_name = !name.is_empty() && !name.starts_with(|first: char| first.is_ascii_digit());
    is_name.then(|| start..start + name.len())
}

/// Where a frame's function starts, if the file has it and `line` is in none of that name.
pub(super) fn start_if_elsewhere(
    function: &str,
    line: u32,
    text: &str,
    analysis: &Analysis,
) -> Option<u32> {
    let name = plain_name(function);
    let line_of = |offset| analysis.lines.line_at(text, offset);
    let scope = analysis.lines.span_of(text, line).and_then(|it| {
        analysis
            .outline
            .scope_at(it.end.saturating_sub(1).max(it.start))
    });
    if scope.is_some_and(|scope| text[scope] == *name) {
        return None;
    }
    let mut start = None;
    for found in analysis
        .outline
        .definitions(text)
        .filter(|it| it.tag == Tag::Function && text[it.name.clone()] == *name)
    {
        if (line_of(found.extent.start)..=line_of(found.extent.end)).contains(&line) {
            return None;
        }
        start.get_or_insert(line_of(found.name.start));
    }
    start
}

/// The file of a note's path, given that its row's path is the tree's file `found`.
pub fn file_of_note(tree: &Tree, note: &str, row: Option<(&str, FileId)>) -> Option<FileId> {
    let note = Listed::new(note).text;
    let Some((listed, found)) = row else {
        return tree.file(&note);
    };
    let (listed, found) = (Listed::new(listed).text, tree.path(found));
    let shifted = match (listed.strip_suffix(found), found.strip_suffix(&listed)) {
        (Some(folder), _) => note.strip_prefix(folder).map(str::to_owned),
        (_, folder) => folder.map(|folder| format!("{folder}{note}")),
    };
    tree.file(&shifted.unwrap_or(note))
}
