//! JSON Lines: one object a row, with keys in a fixed order and `null` for what is unknown.
//!
//! A label without [`Uses::ALWAYS`], and all that follows `hits` on a row, are written only where
//! present. `column` counts bytes of `text` from 1.

use super::job::{Export, Part};
use super::plain::{push, push_number};
use crate::model::block::{any_byte, equal, within};
use crate::model::{
    Change, Doubt, Hit, LabelValue, Mark, Marking, Report, Uses, Verdict, split_scope,
};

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
        push(out, r#","role":"#);
        push_word(out, row.role.word());
        let (class, function) = split_scope(row.scope);
        field(out, r#","scope":"#, function);
        field(out, r#","tag":"#, row.tag);
        field(out, r#","text":"#, Some(row.text));
        push(out, r#","hits":["#);
        for (index, hit) in listing
            .hits
            .entries(id)
            .filter(|&hit| !listing.hits.span(hit).is_empty())
            .enumerate()
        {
            if index > 0 {
                out.push(b',');
            }
            write_hit(out, row.text, listing.hits.get(hit));
            if let Some(targets) = listing.hits.targets(hit) {
                push(out, r#","targets":"#);
                serde_json::to_writer(&mut *out, &Vec::from_iter(targets))
                    .expect("strings always fit in a vector");
            }
            out.push(b'}');
        }
        out.push(b']');
        extra(out, r#","class":"#, class);
        if listing.rows.is_added(id) {
            push(out, r#","added":true"#);
        }
        if let Some(report) = listing.rows.report(id) {
            write_report(out, &report);
        }
        if let Some(marking) = listing.marks.marking(id) {
            write_marking(out, marking);
        }
        extra(out, r#","change":"#, export.change(id).map(Change::word));
        extra(out, r#","before":"#, export.before(id));
        if listing.is_in_changed_function(id) {
            push(out, r#","around":"changed""#);
        }
        push(out, "}\n");
    }
}

/// Its keys join the row's own.
fn write_report(out: &mut Vec<u8>, report: &Report) {
    let start = out.len();
    serde_json::to_writer(&mut *out, report).expect("a report always fits in a vector");
    out[start] = b',';
    out.pop();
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

/// Leaves the object open.
fn write_hit(out: &mut Vec<u8>, text: &str, Hit { span, label }: Hit) {
    push(out, r#"{"column":"#);
    push_number(out, span.start + 1);
    field(out, r#","symbol":"#, Some(&text[span]));
    label.each_value(
        #[inline(always)]
        |spec, value| {
            if value.is_none() && !spec.has(Uses::ALWAYS) {
                return;
            }
            push(out, spec.json_prefix);
            match value {
                None => push(out, "null"),
                Some(LabelValue::Name("")) => push(out, r#""""#),
                Some(LabelValue::Name(name)) => push_string(out, name),
                Some(LabelValue::Position(position)) => push_number(out, position.into()),
                Some(LabelValue::Word(word)) => push_word(out, word),
            }
        },
    );
}

/// For a text that has nothing to escape.
#[inline]
fn push_word(out: &mut Vec<u8>, word: &str) {
    out.push(b'"');
    push(out, word);
    out.push(b'"');
}

#[inline(always)]
fn field(out: &mut Vec<u8>, key: &str, value: Option<&str>) {
    push(out, key);
    match value {
        Some(text) => push_string(out, text),
        None => push(out, "null"),
    }
}

/// Most strings have nothing to escape but their indentation, and the library looks at one byte at a time.
fn push_string(out: &mut Vec<u8>, text: &str) {
    let rest = text.trim_start_matches('\t');
    if any_byte(rest, |it| {
        within(it, 0, 0x1f) | equal(it, b'"') | equal(it, b'\\')
    }) {
        return serde_json::to_writer(out, text).expect("a string always fits in a vector");
    }
    out.push(b'"');
    (rest.len()..text.len()).for_each(|_| push(out, r"\t"));
    push(out, rest);
    out.push(b'"');
}

#[inline(always)]
fn extra(out: &mut Vec<u8>, key: &str, value: Option<&str>) {
    if value.is_some() {
        field(out, key, value);
    }
}
