//! Small readers that many formats share: line numbers, words and what passes for a path.

use crate::model::block::{Block, any_of, equal, ones, within};

pub const MAX_PATH_BYTES: usize = 4096;
/// What refsift itself prints where a format cannot leave the path out.
pub const UNKNOWN_PATH: &str = "(unknown)";

/// The line or column number that starts `text`, and the rest. No tool pads one with zeros.
#[inline]
pub fn number(text: &str) -> Option<(u32, &str)> {
    let mut value: u32 = 0;
    let mut length = 0;
    for digit in text.bytes().take_while(u8::is_ascii_digit) {
        value = value
            .checked_mul(10)?
            .checked_add(u32::from(digit - b'0'))?;
        if value == 0 {
            return None;
        }
        length += 1;
    }
    (length > 0).then(|| (value, &text[length..]))
}

/// A number that is a word of its own, and what follows its one space.
#[inline]
pub fn number_and_text(text: &str) -> Option<(u32, &str)> {
    let (number, rest) = number(text)?;
    Some((
        number,
        rest.strip_prefix(' ').or(rest.is_empty().then_some(rest))?,
    ))
}

/// Each number that is a word of its own but not the first, with the text before and after it.
pub fn inner_numbers(text: &str) -> impl Iterator<Item = (&str, u32, &str)> {
    let head = &text.as_bytes()[..text.len().min(MAX_PATH_BYTES)];
    let blanks_before_digits = move |start| {
        let blanks = Block::at(head, start).bits(|it| equal(it, b' ') | equal(it, b'\t'));
        let digits = Block::at(head, start + 1).bits(|it| within(it, b'0', b'9'));
        ones(blanks & digits).map(move |at| start + at)
    };
    (0..head.len())
        .step_by(Block::BYTES)
        .flat_map(blanks_before_digits)
        .filter_map(move |at| {
            let (number, after) = number_and_text(&text[at + 1..])?;
            Some((text[..at].trim_ascii_end(), number, after))
        })
}

/// The offset of each occurrence of a short `part`. The standard library prepares each search for longer than
/// it takes to read a line.
#[inline]
pub fn offsets_of<'a>(text: &'a str, part: &'a str) -> impl DoubleEndedIterator<Item = usize> + 'a {
    memchr::memchr_iter(part.as_bytes()[0], text.as_bytes())
        .filter(move |&at| text.as_bytes()[at..].starts_with(part.as_bytes()))
}

pub fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub fn has_extension(path: &str) -> bool {
    let tail = path.bytes().rev();
    let length = tail
        .take_while(|&byte| byte.is_ascii_alphanumeric() || byte == b'+')
        .count();
    let (stem, extension) = path.split_at(path.len() - length);
    stem.ends_with('.') && length <= 12 && extension.bytes().any(|byte| byte.is_ascii_alphabetic())
}

/// Whether `text` would hardly be anything but a path.
pub fn is_clear_path(text: &str) -> bool {
    let blanks = memchr::memchr_iter(b' ', text.as_bytes()).count();
    let has_folder = any_of(text, b"/\\") && !text.ends_with(['/', '\\', ':', '.', ',']);
    let is_shaped = match (has_extension(text), has_folder) {
        (true, true) => true,
        (true, false) => blanks <= 3,
        (false, true) => {
            !text
                .split(['/', '\\'])
                .next()
                .unwrap_or_default()
                .contains(' ')
                && blanks <= 3
        }
        (false, false) => false,
    };
    is_shaped
        && text.len() <= MAX_PATH_BYTES
        && !any_of(text, b"\t;\"<>*|{")
        && !["$ ", "% ", "# ", "//"]
            .iter()
            .any(|start| text.starts_with(start))
        && offsets_of(text, "://").next().is_none()
        && (blanks == 0
            || ![": ", "= ", "$ ", " --"]
                .iter()
                .any(|part| text.contains(part)))
}

/// Whether `text` could be a path, as `Makefile` could.
pub fn is_possible_path(text: &str) -> bool {
    let is_plain = |letter: char| letter.is_alphanumeric() || "_-+.@~".contains(letter);
    is_clear_path(text)
        || (text.contains(char::is_alphabetic)
            && text.chars().all(is_plain)
            && !text.ends_with('.'))
        || matches!(text, "(standard input)" | "<stdin>" | UNKNOWN_PATH)
}

/// Whether `text` has the punctuation of a program rather than of a sentence.
pub fn is_code(text: &str) -> bool {
    let bytes = text.as_bytes();
    text.contains([';', '{', '}', '=', '_', '*', '#', '[', '<', '>', '\t'])
        || (bytes.windows(2)).any(|pair| pair[0].is_ascii_alphanumeric() && pair[1] == b'(')
}

/// The start of `text`, short enough for a message.
pub fn abridged(text: &str) -> String {
    const LETTERS: usize = 80;
    let shown = |letter: char| if letter.is_control() { ' ' } else { letter };
    let mut start: String = text.chars().take(LETTERS).map(shown).collect();
    start.extend(text.chars().nth(LETTERS).map(|_| '…'));
    start
}
