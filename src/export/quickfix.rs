//! `path:line:column:text` for an editor's jump list: one entry a match row, at its first hit.
//!
//! An editor reads the fields by position, so none can be left out.

use super::link::offset_in_file;
use super::plain::{push, push_harmless, push_number};
use super::{Export, Part, UNKNOWN_PATH};
use crate::model::block::any_of;
use crate::model::{ColumnUnit, Report, Role};

pub fn write(export: &Export, part: Part, out: &mut Vec<u8>) {
    let listing = export.listing;
    for &id in part.rows {
        let row = listing.rows.get(id);
        if row.role == Role::Context {
            continue;
        }
        let first_hit = listing.hits.entries(id).next();
        let offset = first_hit.map_or(0, |hit| listing.hits.span(hit).start);
        let offset = offset_in_file(listing, id, offset);
        let report = listing.rows.report(id);
        let column = report
            .as_ref()
            .and_then(|it| byte_column(it, row.text))
            .unwrap_or(offset + 1);
        let start = out.len();
        let path = row.path.unwrap_or(UNKNOWN_PATH);
        push_harmless(out, path);
        for number in [row.line.unwrap_or(1) as usize, column] {
            out.push(b':');
            push_number(out, number);
        }
        out.push(b':');
        let words = listing.rows.words(id);
        out.extend(words.map(|_| b' '));
        let text = words.unwrap_or(row.text);
        push(out, text);
        if [path, text].iter().any(|it| any_of(it, b"\"")) {
            defuse_quoted_file_name(&mut out[start..]);
        }
        out.push(b'\n');
    }
}

/// The tool's own column, in bytes where SARIF says what it counts and the code is known.
fn byte_column(report: &Report, text: &str) -> Option<usize> {
    let is_counted = matches!(
        report.column_unit,
        ColumnUnit::Utf16 | ColumnUnit::Character
    );
    let offset = report
        .offset_in(text)
        .filter(|_| is_counted && report.said.is_some());
    Some(offset.map_or(report.column?.max(1) as usize, |offset| offset + 1))
}

/// Vim's default `errorformat` starts with `%*[^"]"%f"%*\D%l: %m`, and so takes
/// `a.c:3:1:"idle", /* 0: off */` for line 0 of the file `idle`. A tab after that colon prevents it.
fn defuse_quoted_file_name(entry: &mut [u8]) {
    let Some(opening) = memchr::memchr(b'"', entry) else {
        return;
    };
    let mut follows_quote = false;
    for at in opening + 1..entry.len() {
        if entry[at - 1].is_ascii_digit() && !entry[at].is_ascii_digit() {
            if follows_quote && entry[at..].starts_with(b": ") {
                entry[at + 1] = b'\t';
            }
            follows_quote = false;
        }
        follows_quote |= entry[at] == b'"';
    }
}
