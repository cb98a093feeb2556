//! A file's text, cut into code, comments and strings.

use std::ops::Range;

use crate::model::Place;
use crate::syntax::Language;

#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub text: &'a [u8],
    pub language: Language,
    pub comments_and_strings: &'a [(Range<usize>, Place)],
}

impl<'a> Source<'a> {
    /// The same text with nothing set apart, to hash a comment as if it were code.
    pub fn as_prose(self) -> Self {
        Self {
            text: self.text,
            language: Language::Text,
            comments_and_strings: &[],
        }
    }

    /// The pieces that make up `range`, in order.
    pub fn pieces(self, range: Range<usize>) -> impl Iterator<Item = (Range<usize>, Place)> + 'a {
        let mut rest = &self.comments_and_strings[self.first_ending_after(range.start)..];
        let mut at = range.start;
        std::iter::from_fn(move || {
            if at >= range.end {
                return None;
            }
            let (end, place) = match rest {
                [(next, place), later @ ..] if next.start <= at => {
                    rest = later;
                    (next.end.max(at), *place)
                }
                [(next, _), ..] => (next.start, Place::Code),
                [] => (range.end, Place::Code),
            };
            let start = std::mem::replace(&mut at, end.min(range.end));
            Some((start..at, place))
        })
    }

    fn first_ending_after(self, offset: usize) -> usize {
        (self.comments_and_strings).partition_point(|(span, _)| span.end <= offset)
    }

    /// The comment at an offset, with those that touch it: a run of `//` lines is one comment.
    pub fn comment_at(self, offset: usize) -> Option<Range<usize>> {
        let all = self.comments_and_strings;
        let index = self.first_ending_after(offset);
        all.get(index)
            .filter(|(span, place)| span.start <= offset && *place == Place::Comment)?;
        let joins_previous = |&next: &usize| {
            let ((earlier, first), (later, second)) = (&all[next - 1], &all[next]);
            let between = self.text.get(earlier.end..later.start).unwrap_or_default();
            [*first, *second] == [Place::Comment; 2]
                && between.trim_ascii().is_empty()
                && memchr::memchr_iter(b'\n', between).count() <= 1
        };
        let before = (1..=index).rev().take_while(joins_previous).count();
        let after = (index + 1..all.len()).take_while(joins_previous).count();
        Some(all[index - before].0.start..all[index + after].0.end)
    }

    /// How many bytes of `range` are neither comment, whitespace nor the `\` that joins lines.
    pub fn code_bytes(self, range: Range<usize>) -> usize {
        let pieces = self.pieces(range);
        let code = pieces.filter(|(_, place)| *place != Place::Comment);
        code.map(|(span, _)| solid_bytes(&self.text[span])).sum()
    }

    /// Whether the byte at an offset is a `\` at the end of its line.
    pub fn joins_lines_at(self, offset: usize) -> bool {
        matches!(
            self.text[offset..],
            [b'\\', b'\n', ..] | [b'\\', b'\r', b'\n', ..]
        )
    }
}

pub fn solid_bytes(bytes: &[u8]) -> usize {
    let is_solid = |&&byte: &&u8| byte > b' ' && byte != b'\\';
    bytes.iter().filter(is_solid).count()
}
