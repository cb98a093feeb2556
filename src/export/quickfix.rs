//! `path:line:column:text` for an editor's jump list: one entry a match row, at its first hit.
//!
//! An editor reads the fields by position, so none can be left out.

use super::plain::{push, push_harmless, push_number};
use super::{Export, Part, UNKNOWN_PATH};
use crate::model::Role;

pub fn write(export: &Export, part: Part, out: &mut Vec<u8>) {
    let listing = export.listing;
    for &id in part.rows {
        let row = listing.rows.get(id);
        if row.role == Role::Context {
            continue;
        }
        let first_hit = listing.hits.entries(id).next();
        let offset = first_hit.map_or(0, |hit| listing.hits.span(hit).start);
        push_harmless(out, row.path.unwrap_or(UNKNOWN_PATH));
        for number in [row.line.unwrap_or(1) as usize, offset + 1] {
            out.push(b':');
            push_number(out, number);
        }
        out.push(b':');
        push(out, row.text);
        out.push(b'\n');
    }
}
