//! JSON Lines: one object a row, with keys in a fixed order and `null` for what is unknown.
//!
//! `argument` and `through` on a hit, and all that follows `hits` on a row, are written only where
//! present. `column` counts bytes of `text` from 1.

use super::job::{Export, Part};
use super::plain::{push, push_number};
use crate::model::{Access, Change, Doubt, Hit, Mark, Marking, Place, Verdict};

pub fn write(export: &Export, part: Part, out: &mut Vec<u8>) {
    let listing = export.listing;
    for &id in part.rows {
        let row = listing.rows.get(id);
        field(out, r#"{"path":"#, row.path);
        push(out, r#","line":"#);
        match row.line {
            Some(line) => push_number(out, line as usize),
            None => push(out, "null"),
        }
        field(out, r#","role":"#, Some(row.role.word()));
        field(out, r#","scope":"#, row.scope);
        field(out, r#","tag":"#, row.tag);
        field(out, r#","text":"#, Some(row.text));
        push(out, r#","hits":["#);
        for (index, hit) in listing.hits.of(id).enumerate() {
            if index > 0 {
                out.push(b',');
            }
            write_hit(out, row.text, hit);
        }
        out.push(b']');
        if let Some(marking) = listing.marks.marking(id) {
            write_marking(out, marking);
        }
        extra(out, r#","change":"#, export.change(id).map(Change::word));
        extra(out, r#","before":"#, export.before(id));
        push(out, "}\n");
    }
}

fn write_marking(out: &mut Vec<u8>, marking: &Marking) {
    let mark = Some(marking.mark).filter(|&mark| mark != Mark::None);
    extra(out, r#","mark":"#, mark.map(Mark::word));
    extra(out, r#","note":"#, marking.note.as_deref());
    let verdict = marking.verdict.filter(|_| !marking.mark.is_reviewed());
    extra(out, r#","verdict":"#, verdict.map(Verdict::word));
    extra(out, r#","stale":"#, marking.doubt.map(Doubt::word));
    if marking.is_unchecked {
        push(out, r#","unchecked":true"#);
    }
    let authors = marking.authors().join(", ");
    extra(
        out,
        r#","author":"#,
        Some(&*authors).filter(|it| !it.is_empty()),
    );
}

fn write_hit(out: &mut Vec<u8>, text: &str, Hit { span, label }: Hit) {
    push(out, r#"{"column":"#);
    push_number(out, span.start + 1);
    field(out, r#","symbol":"#, Some(&text[span]));
    field(out, r#","access":"#, label.access.map(Access::word));
    field(out, r#","tag":"#, label.tag);
    field(out, r#","member":"#, label.member);
    field(out, r#","via":"#, label.via);
    field(out, r#","callee":"#, label.callee);
    field(out, r#","in":"#, label.place.map(Place::word));
    if let Some(position) = label.argument {
        push(out, r#","argument":"#);
        push_number(out, position.into());
    }
    extra(out, r#","through":"#, label.through);
    out.push(b'}');
}

#[inline]
fn field(out: &mut Vec<u8>, key: &str, value: Option<&str>) {
    push(out, key);
    serde_json::to_writer(out, &value).expect("a string always fits in a vector");
}

#[inline]
fn extra(out: &mut Vec<u8>, key: &str, value: Option<&str>) {
    if value.is_some() {
        field(out, key, value);
    }
}
