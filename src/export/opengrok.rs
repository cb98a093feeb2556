//! OpenGrok's "Lines Matching" text. Its rows name no file, so `xref: PATH` precedes each file's.

use super::job::{Export, Part};
use super::plain::{push, push_harmless, push_number};
use crate::model::split_scope;

pub fn write(export: &Export, part: Part, out: &mut Vec<u8>) {
    let rows = &export.listing.rows;
    if let (None, Some(query)) = (part.previous, &export.listing.subject.query) {
        push(out, "Lines Matching ");
        push_harmless(out, query);
        out.push(b'\n');
    }
    // After another listing, even a row with no path must end that listing's last file.
    let before = part.previous.map(|row| rows.paths.get(row.index()));
    let mut current = before.or((!export.follows_another).then_some(None));
    for &id in part.rows {
        let row = rows.get(id);
        if current.replace(row.path) != Some(row.path) {
            push(out, "xref: ");
            push_harmless(out, row.path.unwrap_or(crate::import::UNKNOWN_PATH));
            out.push(b'\n');
        }
        if let Some(line) = row.line {
            push_number(out, line as usize);
            out.push(b' ');
        }
        push(out, row.text);
        if let (_, Some(scope)) = split_scope(row.scope) {
            push(out, "  in ");
            push_harmless(out, scope);
            push(out, "()");
        }
        if let Some(tag) = row.tag {
            push(out, "  ");
            push_harmless(out, tag);
        }
        out.push(b'\n');
    }
}
