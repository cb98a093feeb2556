//! Spells out a message: its arguments go in, and its escapes and links come out.

use std::borrow::Cow;

use crate::import::error::ImportError;
use crate::import::json::JsonString;

/// A few placeholders and one long argument could otherwise fill the memory.
const MAX_BYTES: usize = 16 << 20;

pub fn spelled<'a>(
    template: &'a str,
    arguments: &[JsonString],
) -> Result<Cow<'a, str>, ImportError> {
    let has_links = template.contains("](") || template.contains("\\[");
    let text = match memchr::memchr2(b'{', b'}', template.as_bytes()) {
        Some(_) => filled(template, arguments)?.map_or(template.into(), Cow::from),
        None => template.into(),
    };
    Ok(
        if has_links || arguments.iter().any(|it| it.0.contains("](")) {
            without_links(&text).into()
        } else {
            text
        },
    )
}

/// `None` for a text without arguments that has a lone brace: its tool quotes code as it is.
fn filled(template: &str, arguments: &[JsonString]) -> Result<Option<String>, ImportError> {
    let (mut text, mut rest) = (String::new(), template);
    while let Some(at) = rest.find(['{', '}']) {
        text.push_str(&rest[..at]);
        let (brace, after) = rest[at..].split_at(1);
        let (digits, behind) = after.split_at(after.bytes().take_while(u8::is_ascii_digit).count());
        let argument = digits
            .parse()
            .ok()
            .and_then(|index: usize| arguments.get(index));
        let (piece, later) = match (
            after.strip_prefix(brace),
            argument.zip(behind.strip_prefix('}')),
        ) {
            (Some(later), _) => (brace, later),
            (_, Some((argument, later))) if brace == "{" => (&*argument.0, later),
            _ if arguments.is_empty() => return Ok(None),
            _ => (brace, after),
        };
        text.push_str(piece);
        rest = later;
        if text.len() > MAX_BYTES {
            return Err(ImportError::MessageTooLong);
        }
    }
    Ok(Some(text + rest))
}

/// `[the buffer](1)` leads to a related location, which is a note of the finding.
fn without_links(text: &str) -> String {
    let (mut plain, mut opening) = (String::new(), None);
    let mut rest = text;
    while let Some(at) = rest.find(['\\', '[', ']']) {
        plain.push_str(&rest[..at]);
        let (sign, after) = rest[at..].split_at(1);
        let target = after
            .strip_prefix('(')
            .map(|it| it.trim_start_matches(|first: char| first.is_ascii_digit()));
        let behind = target
            .filter(|it| it.len() + 1 < after.len())
            .and_then(|it| it.strip_prefix(')'));
        rest = after;
        match (sign, behind.zip(opening)) {
            ("\\", _) if after.starts_with(['\\', '[', ']']) => {
                plain.push_str(&after[..1]);
                rest = &after[1..];
            }
            ("]", Some((behind, start))) => {
                plain.remove(start);
                (rest, opening) = (behind, None);
            }
            _ => {
                opening = (sign == "[").then_some(plain.len());
                plain.push_str(sign);
            }
        }
    }
    plain + rest
}
