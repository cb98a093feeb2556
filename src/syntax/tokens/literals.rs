//! Where comments and literals end. One that is never closed ends with the text, and the scanner
//! may then cut it short.

use memchr::{memchr, memchr2, memchr3, memmem};

/// A carriage return with no line feed after it ends a line too.
pub fn line_end(text: &[u8], from: usize) -> usize {
    let end = memchr2(b'\n', b'\r', &text[from..]).map_or(text.len(), |at| from + at);
    end + usize::from(text[end..].starts_with(b"\r\n"))
}

/// The offset after the next `closer`.
pub fn end_after(text: &[u8], from: usize, closer: &[u8]) -> usize {
    memmem::find(&text[from..], closer).map_or(text.len(), |at| from + at + closer.len())
}

pub fn block_comment_end(text: &[u8], start: usize, nests: bool) -> usize {
    let mut at = start + 2;
    let mut depth = 1;
    // The star of an opening does not also serve a closing, as in `/*/`.
    let mut after_opening = at;
    while let Some(found) = memchr(b'/', &text[at..]) {
        let slash = at + found;
        at = slash + 1;
        if slash > after_opening && text[slash - 1] == b'*' {
            depth -= 1;
            if depth == 0 {
                return at;
            }
        } else if nests && text.get(at) == Some(&b'*') {
            depth += 1;
            at += 1;
            after_opening = at;
        }
    }
    text.len()
}

/// The end of a literal with backslash escapes. One that may not span lines ends with its line.
pub fn quoted_end(text: &[u8], mut at: usize, quote: u8, spans_lines: bool) -> usize {
    let stop = if spans_lines { quote } else { b'\n' };
    while let Some(found) = text
        .get(at..)
        .and_then(|rest| memchr3(quote, b'\\', stop, rest))
    {
        at += found;
        match text[at] {
            b'\\' if text[at..].starts_with(b"\\\r\n") => at += 3,
            b'\\' => at += 2,
            b'\n' => return at,
            _ => return at + 1,
        }
    }
    text.len()
}

pub fn triple_quoted_end(text: &[u8], start: usize) -> usize {
    let quotes = &text[start..start + 3];
    let mut at = start + 3;
    while at < text.len() {
        at = quoted_end(text, at, quotes[0], true);
        if text[at - 1..].starts_with(quotes) {
            return at + 2;
        }
    }
    text.len()
}

/// The end of `'a'` or `'\n'`, and with `may_be_packed` of `'RIFF'`. An apostrophe that opens none
/// marks a lifetime, separates digits or is part of prose.
pub fn character_end(text: &[u8], start: usize, may_be_packed: bool) -> Option<usize> {
    let rest = &text[start + 1..];
    let is_escaped = rest.first() == Some(&b'\\');
    let skipped = 1 + usize::from(is_escaped);
    let window = rest.get(skipped..rest.len().min(12))?;
    let length = skipped + memchr2(b'\'', b'\n', window)?;
    let is_single = length == 1 || is_escaped || !rest[0].is_ascii();
    let is_packed = may_be_packed && length <= 4;
    (rest[length] == b'\'' && (is_single || is_packed)).then_some(start + length + 2)
}

/// The end of `/pattern/flags`, if the slash at `start` has a partner on its line.
pub fn regex_end(text: &[u8], start: usize) -> Option<usize> {
    const LONGEST: usize = 2000;
    let mut in_class = false;
    let mut is_escaped = false;
    for (at, &byte) in text.iter().enumerate().skip(start + 1).take(LONGEST) {
        match byte {
            b'\n' => break,
            _ if is_escaped => {}
            b'[' | b']' => in_class = byte == b'[',
            b'/' if !in_class => {
                let flags = text[at + 1..]
                    .iter()
                    .take_while(|flag| flag.is_ascii_lowercase());
                return Some(at + 1 + flags.count());
            }
            _ => {}
        }
        is_escaped = !is_escaped && byte == b'\\';
    }
    None
}

/// Whether the quote that ends at `end` is written as one that opens a literal. If so, the literal
/// that it seems to close began with a stray quote.
pub fn looks_like_opening(text: &[u8], end: usize, quote: &[u8]) -> bool {
    let is_odd = |text: &[u8]| memmem::find_iter(text, quote).count() % 2 == 1;
    match text.get(end) {
        None | Some(b',' | b')') if !text[..end - quote.len()].ends_with(b"(") => false,
        Some(&next) if next.is_ascii_alphanumeric() || b"_{\\$".contains(&next) => true,
        _ => {
            let before = text[..end - quote.len()].trim_ascii_end();
            let follows_lead = matches!(before.last(), Some(b'(' | b'[' | b'=' | b':' | b','));
            // The count is bounded, to keep the time linear.
            let rest = &text[end..text.len().min(end + (1 << 12))];
            let is_in_pair = is_odd(&rest[..line_end(rest, 0)]);
            is_in_pair && (follows_lead || quote.len() == 1)
        }
    }
}
