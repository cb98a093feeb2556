//! Tells the JSON formats apart by their keys.

use crate::import::format::Format;
use crate::import::held::HeldLines;
use crate::import::line::Line;

/// Whether `text` starts with `"name":`. A path that git quotes has a backslash.
fn starts_with_key(text: &str) -> bool {
    let after_name = text.strip_prefix('"').and_then(|rest| rest.split_once('"'));
    after_name.is_some_and(|(name, rest)| {
        !name.contains('\\') && rest.trim_ascii_start().starts_with(':')
    })
}

/// The JSON format of `head`, if it is JSON. JSON of no known shape gets the plainest message.
pub fn format_of(head: &HeldLines) -> Option<Format> {
    let mut rest = head.text();
    // A command or a greeting may come first, but a C initialiser has no key after its brace.
    let first = head.iter().position(|line| {
        let object = rest
            .strip_prefix('[')
            .unwrap_or(rest)
            .trim_start_matches([' ', '\n'])
            .strip_prefix('{');
        rest = &rest[line.text.len() + 1..];
        object.is_some_and(|members| starts_with_key(members.trim_ascii_start()))
    })?;
    let is_json =
        |line: &Line| line.text.starts_with(['{', '}', '[', ']']) || starts_with_key(line.text);
    if head.iter().filter(is_json).count() * if first == 0 { 8 } else { 3 } < head.len() {
        return None;
    }
    let has_key = |key: &str| {
        (head.text().match_indices(key)).any(|(at, _)| {
            head.text()[at + key.len()..]
                .trim_ascii_start()
                .starts_with(':')
        })
    };
    Some(
        if has_key(r#""resultCount""#) || has_key(r#""lineNumber""#) {
            Format::OpenGrokRest
        } else if has_key(r#""data""#) && (has_key(r#""type""#) || has_key(r#""submatches""#)) {
            Format::RipgrepJson
        } else {
            Format::Jsonl
        },
    )
}
