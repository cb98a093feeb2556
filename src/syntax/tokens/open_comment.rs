//! Judges whether lines taken out of a file start inside a block comment.

use memchr::{memchr, memchr_iter};

use super::keywords::Keywords;
use super::token::TokenKind;
use super::traits::Dialect;
use crate::model::block::{Block, any_of, equal, letters};

/// How many bytes at the start of `text` belong to a comment that opened before it.
pub fn leading_comment(text: &str, dialect: &Dialect) -> usize {
    if !dialect.traits.has_slash_comments() {
        return 0;
    }
    // One glance spares most rows both searches.
    let is_plain_line = text.len() < 4 * Block::BYTES && !any_of(text, b"/\n");
    if !is_plain_line && let Some(end) = stray_closer(text.as_bytes()) {
        return end;
    }
    let mut end = 0;
    while end < text.len() {
        let rest = &text[end..];
        let feed = if is_plain_line {
            None
        } else {
            memchr(b'\n', rest.as_bytes())
        };
        let line = &rest[..feed.map_or(rest.len(), |at| at + 1)];
        let is_comment =
            is_starred(line) || (dialect.traits.has_expressions && is_prose(line, dialect));
        if !is_comment {
            break;
        }
        end += line.len();
    }
    end
}

/// The end of a `*/` that no `/*` precedes.
fn stray_closer(text: &[u8]) -> Option<usize> {
    let slash = memchr_iter(b'/', text)
        .find(|&slash| text[..slash].ends_with(b"*") || text.get(slash + 1) == Some(&b'*'))?;
    if text.get(slash + 1) == Some(&b'*') {
        return None;
    }
    let line = &text[memchr::memrchr(b'\n', &text[..slash]).map_or(0, |at| at + 1)..slash];
    let is_quoted = memchr_iter(b'"', line).count() % 2 == 1;
    let is_line_comment = line.trim_ascii_start().starts_with(b"//");
    (!is_quoted && !is_line_comment).then_some(slash + 1)
}

/// Whether a line starts with the star of a comment's margin, not a product or a dereference.
fn is_starred(line: &str) -> bool {
    let rest = line.trim_ascii_start();
    if !rest.starts_with('*') {
        return false;
    }
    let after = rest
        .trim_start_matches('*')
        .trim_ascii_end()
        .trim_end_matches('\\')
        .trim_ascii_end();
    let indent = &line[..line.len() - rest.len()];
    let closes_more = || after.matches(')').count() > after.matches('(').count();
    let ends_as_code = || after.ends_with([';', '{']) || closes_more();
    // A comment's margin is one space in from the tabs, and may hold sample code.
    let is_margin = || {
        indent.trim_start_matches('\t') == " "
            && (indent.len() < 3 || !closes_more() && after.contains(['(', '=']))
    };
    match after.bytes().next() {
        None => true,
        // `* Frees the ring`, but not `* sizeof(a);`
        Some(b' ' | b'\t') => !ends_as_code() || is_margin() || has_words(after, 2, None),
        // `*@param` and `*-----`, but not `*p = 1;`
        Some(next) => matches!(next, b'@' | b'-' | b'=') && !ends_as_code(),
    }
}

/// Whether a line reads like `the caller must hold the lock`.
fn is_prose(line: &str, dialect: &Dialect) -> bool {
    const FEWEST_WORDS: usize = 4;
    let line = line.trim_ascii();
    !matches!(line.as_bytes(), [.., b';' | b'{' | b'\\'] | [b'#', ..])
        && may_have_words(line.as_bytes(), FEWEST_WORDS)
        && has_words(line, FEWEST_WORDS, Some(&dialect.keywords))
}

/// Whether `count` runs of letters stand between spaces, which rules out nearly all code at a glance. It errs
/// only towards yes.
fn may_have_words(line: &[u8], count: usize) -> bool {
    let block = Block::at(line, 0);
    let (letters, spaces) = (
        block.bits(letters),
        block.bits(|it| equal(it, b' ') | equal(it, 0)),
    );
    // Adding its first bit to a run carries into the bit after it.
    let after_words = letters.wrapping_add(letters & (spaces << 1 | 1)) & spaces;
    let unseen = line.len().saturating_sub(Block::BYTES - 1).div_ceil(2);
    after_words.count_ones() as usize + unseen >= count
}

/// Whether `count` plain words follow each other before any comment or string starts.
/// Keywords do not count, but they do not end the run either.
fn has_words(line: &str, count: usize, keywords: Option<&Keywords>) -> bool {
    let mut run = 0;
    for word in line.as_bytes().split(|&byte| byte == b' ') {
        match word.iter().position(|byte| !byte.is_ascii_alphabetic()) {
            None if !word.iter().any(u8::is_ascii_lowercase) => {}
            None => {
                run += usize::from(keywords.is_none_or(|table| table.kind(word) == TokenKind::Name))
            }
            Some(at)
                if word[at..]
                    .iter()
                    .any(|byte| matches!(byte, b'/' | b'"' | b'`' | b'\'')) =>
            {
                return false;
            }
            Some(_) => run = 0,
        }
        if run >= count {
            return true;
        }
    }
    false
}
