//! Which words of a line were edited.

use std::ops::Range;

use super::diff::common;

/// Bytes of the earlier text, and the bytes of the later one that replace them. One may be empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WordEdit {
    pub before: Range<usize>,
    pub after: Range<usize>,
}

/// The edits from left to right. Whitespace is never one.
pub fn changed_words(before: &str, after: &str) -> Vec<WordEdit> {
    let [(old_spans, old_words), (new_spans, new_words)] = [before, after].map(|text| {
        words(text)
            .map(|span| (span.clone(), &text[span]))
            .collect::<(Vec<_>, Vec<_>)>()
    });
    let mut edits = Vec::new();
    let (mut old_next, mut new_next) = (0, 0);
    let ends = (old_words.len(), new_words.len());
    for (old_at, new_at) in common(&old_words, &new_words).into_iter().chain([ends]) {
        if old_at > old_next || new_at > new_next {
            edits.push(WordEdit {
                before: extent(&old_spans, old_next..old_at),
                after: extent(&new_spans, new_next..new_at),
            });
        }
        (old_next, new_next) = (old_at + 1, new_at + 1);
    }
    edits
}

/// Each name or number, and each other character but whitespace.
pub fn words(text: &str) -> impl Iterator<Item = Range<usize>> {
    let in_name = |character: char| character == '_' || character.is_alphanumeric();
    let mut characters = text.char_indices().peekable();
    std::iter::from_fn(move || {
        let (start, first) = characters.find(|(_, character)| !character.is_whitespace())?;
        while characters
            .next_if(|&(_, next)| in_name(first) && in_name(next))
            .is_some()
        {}
        Some(start..characters.peek().map_or(text.len(), |&(end, _)| end))
    })
}

/// The bytes of a run of words. An empty run lies where the word before it ends.
fn extent(spans: &[Range<usize>], run: Range<usize>) -> Range<usize> {
    let end = spans[..run.end].last().map_or(0, |span| span.end);
    spans[run].first().map_or(end, |span| span.start)..end
}
