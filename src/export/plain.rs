//! Appends text and numbers to an output buffer.

use std::borrow::Cow;

use crate::model::block::{any_byte, equal, within};

#[inline]
pub fn push(out: &mut Vec<u8>, text: &str) {
    out.extend_from_slice(text.as_bytes());
}

#[inline]
pub fn push_number(out: &mut Vec<u8>, number: usize) {
    push(out, itoa::Buffer::new().format(number));
}

#[inline]
pub fn push_harmless(out: &mut Vec<u8>, text: &str) {
    push(out, &harmless(text));
}

/// Spells out, as `\u001b`, whatever would move a terminal's cursor, end the line or reorder it.
#[inline]
pub fn harmless(text: &str) -> Cow<'_, str> {
    if !any_byte(text, |it| !(within(it, b' ', b'~') | equal(it, b'\t')))
        || !text.contains(is_harmful)
    {
        return text.into();
    }
    let mut spelled = String::new();
    for character in text.chars() {
        if is_harmful(character) {
            spelled += &format!("\\u{:04x}", u32::from(character));
        } else {
            spelled.push(character);
        }
    }
    spelled.into()
}

fn is_harmful(character: char) -> bool {
    let breaks_or_reorders = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    breaks_or_reorders || (character.is_control() && character != '\t')
}
