//! Answers what the reader asks of the file that it shows.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use super::about_tree::{Result, tree_and_file};
use crate::engine::adding::reviews_of_source;
use crate::engine::parts::Parts;
use crate::model::{Access, Listing, RowId};
use crate::protocol::{
    DescriptionAt, FindFrom, GutterLine, GutterOf, IncludedBy, Location, SourceLine, SourceLines,
    SourceOf, TextOf, UsesAt,
};
use crate::syntax::Language;
use crate::tree::{
    Description, Find, Found, Lit, Tree, describe, included_files, listed_lines, lit_uses,
    name_classes,
};
use crate::views::{source_spans, visible};

/// As the tree counts a line and a column.
fn position(at: &Location) -> (u32, usize) {
    (at.line, at.column.saturating_sub(1) as usize)
}

fn numbers(indices: Range<u32>) -> Range<u32> {
    indices.start.saturating_add(1)..indices.end.saturating_add(1)
}

pub fn lines(
    parts: &mut Parts,
    SourceOf {
        path,
        lines,
        sought,
        is_earlier,
    }: SourceOf,
) -> Result<SourceLines> {
    let (tree, file) = if is_earlier {
        let tree = parts.desk.earlier_tree()?;
        let file = tree
            .file(&path)
            .ok_or_else(|| format!("The earlier tree has no file {path}."))?;
        (tree, file)
    } else {
        tree_and_file(parts, &path)?
    };
    let (window, find) = (
        tree.source(file, lines.start + 1, lines.len()),
        Find::new(&sought),
    );
    let names = name_classes(tree, file, numbers(lines.clone()));
    let drawn = window.lines.iter().zip(names).map(|(line, names)| {
        let shown = &line.text[..line.text.floor_char_boundary(SourceLines::WIDTH)];
        Rc::new(SourceLine {
            spans: source_spans(&line.text, &line.colours, &names),
            found: find
                .as_ref()
                .map(|find| find.in_line(shown))
                .unwrap_or_default(),
        })
    });
    let is_prose = tree.catalog().language(file) == Language::Text;
    Ok(SourceLines {
        path,
        is_prose,
        total: window.line_count,
        first: lines.start,
        lines: drawn.collect(),
    })
}

pub fn text(parts: &mut Parts, TextOf { path, lines }: TextOf) -> Result<String> {
    let (tree, file) = tree_and_file(parts, &path)?;
    let mut text = String::new();
    listed_lines(tree, file, numbers(lines), &mut |row| {
        text.extend([row.text, "\n"])
    });
    Ok(text)
}

pub fn description_in(tree: &mut Tree, at: &Location) -> Option<Description> {
    let (file, (line, column)) = (
        tree.file(&at.path).filter(|&file| tree.request(file))?,
        position(at),
    );
    let mut description = describe(tree, file, line, column)?;
    for text in [&mut description.declaration, &mut description.comment]
        .into_iter()
        .flatten()
    {
        *text = Vec::from_iter(text.lines().map(visible)).join("\n");
    }
    Some(description)
}

pub fn description(
    parts: &mut Parts,
    DescriptionAt { at }: DescriptionAt,
) -> Result<Option<Description>> {
    Ok(description_in(parts.desk.tree()?, &at))
}

pub fn uses(parts: &mut Parts, UsesAt { at, lines }: UsesAt) -> Result<Vec<Lit>> {
    let (tree, file) = tree_and_file(parts, &at.path)?;
    Ok(lit_uses(tree, file, position(&at), numbers(lines)))
}

pub fn included(
    parts: &mut Parts,
    IncludedBy { path, included }: IncludedBy,
) -> Result<Vec<String>> {
    let (tree, file) = tree_and_file(parts, &path)?;
    let files = included_files(tree.catalog(), file, &included);
    Ok(files
        .into_iter()
        .map(|file| tree.path(file).to_owned())
        .collect())
}

pub fn find(
    parts: &mut Parts,
    FindFrom {
        at,
        sought,
        is_backwards,
    }: FindFrom,
) -> Result<Option<Found>> {
    let (tree, file) = tree_and_file(parts, &at.path)?;
    Ok(Find::new(&sought).and_then(|find| find.next(tree, file, position(&at), is_backwards)))
}

pub fn gutter(
    parts: &mut Parts,
    GutterOf { path, lines, .. }: GutterOf,
) -> Result<Vec<GutterLine>> {
    let (file, lines) = (tree_and_file(parts, &path)?.1, numbers(lines));
    let tree = &parts.desk.source().ok_or("No source is open.")?.tree;
    let mut gutter = BTreeMap::new();
    for opened in reviews_of_source(parts)
        .into_iter()
        .filter_map(|id| parts.desk.listings.get(id))
    {
        let listing = opened.listing();
        for (row, line) in opened.rows_in_file(tree, file) {
            if lines.contains(&line)
                && listing.takes_mark(row)
                && row.index() < listing.hits.labelled_rows()
            {
                let entry = gutter.entry(line).or_insert(GutterLine {
                    line,
                    ..GutterLine::default()
                });
                // An attached row may be indented otherwise than its line.
                let first_hit = opened
                    .location(tree, row)
                    .and_then(|at| at.column.checked_sub(1));
                add_to_gutter(entry, listing, row, first_hit);
            }
        }
    }
    Ok(gutter.into_values().collect())
}

fn add_to_gutter(
    entry: &mut GutterLine,
    Listing {
        rows, hits, marks, ..
    }: &Listing,
    row: RowId,
    first_hit: Option<u32>,
) {
    let in_row = hits.of(row).next().map_or(0, |hit| hit.span.start);
    for hit in hits
        .of(row)
        .take_while(|hit| hit.span.start < SourceLines::WIDTH)
    {
        let start = first_hit.map(|first| first + (hit.span.start - in_row) as u32);
        entry
            .hits
            .extend(start.map(|start| start..start + hit.span.len() as u32));
        let is_stored_into = hit.label.writer.is_some() && hit.label.access != Some(Access::Modify);
        let access = if is_stored_into {
            Some(Access::Write)
        } else {
            hit.label.access
        };
        entry.access = [entry.access, access].into_iter().flatten().min();
    }
    entry.is_listed |= !rows.is_added(row);
    entry.mark = entry.mark.max(marks.get(row));
    entry.note = entry
        .note
        .take()
        .or(marks.note(row).map(ToString::to_string));
}
