//! Finds the code inside Python's `f"…{code}…"` and C#'s `$"…{code}…"`.

use std::ops::Range;

/// The letters that end `before`, such as the `rf` of `rf"…"`, or the `$@` of `$@"…"`.
pub fn literal_prefix(before: &[u8]) -> &[u8] {
    let is_prefix = |byte: &&u8| byte.is_ascii_alphabetic() || matches!(byte, b'$' | b'@');
    &before[before.len() - before.iter().rev().take(3).take_while(is_prefix).count()..]
}

/// The stretches of a literal that are text, in order. Code lies between each and the next.
pub fn text_pieces(text: &[u8], literal: Range<usize>) -> Vec<Range<usize>> {
    let (mut pieces, mut start, mut at) = (Vec::new(), literal.start, literal.start);
    while let Some(found) = memchr::memchr(b'{', &text[at..literal.end]) {
        at += found + 1;
        if text[at..literal.end].starts_with(b"{") {
            at += 1;
        } else if let Some(length) = code_length(&text[at..literal.end]) {
            pieces.push(start..at);
            at += length;
            start = at;
        } else {
            break;
        }
    }
    pieces.push(start..literal.end);
    pieces
}

/// The length of an expression that a `}`, a format or a conversion ends.
fn code_length(rest: &[u8]) -> Option<usize> {
    let (mut depth, mut quote) = (0u32, None);
    for (at, &byte) in rest.iter().enumerate() {
        match byte {
            _ if quote.is_some() => quote = quote.filter(|&quote| quote != byte),
            b'"' | b'\'' => quote = Some(byte),
            b'}' | b':' if depth == 0 => return Some(at),
            b'!' if depth == 0 && at > 0 && rest.get(at + 1) != Some(&b'=') => return Some(at),
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.checked_sub(1)?,
            _ => {}
        }
    }
    None
}
