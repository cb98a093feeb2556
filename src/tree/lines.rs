//! Converts between byte offsets and line numbers without counting from the top of the file.

use std::ops::Range;

use crate::syntax::Lines;

/// One entry for each block of the text costs under 2% of its size, where one for each line would
/// cost over 10%.
const BLOCK_BYTES: usize = 256;

pub(super) struct LineIndex {
    /// How many line feeds come before each block, and then in all.
    feeds_before: Box<[u32]>,
}

fn count_feeds(bytes: &[u8]) -> u32 {
    memchr::memchr_iter(b'\n', bytes).count() as u32
}

impl LineIndex {
    pub fn new(text: &str) -> Self {
        let mut total = 0;
        let after_each = text.as_bytes().chunks(BLOCK_BYTES).map(|block| {
            total += count_feeds(block);
            total
        });
        Self {
            feeds_before: std::iter::once(0).chain(after_each).collect(),
        }
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&*self.feeds_before)
    }

    pub fn line_count(&self, text: &str) -> u32 {
        let feeds = self.feeds_before[self.feeds_before.len() - 1];
        feeds + u32::from(!text.is_empty() && !text.ends_with('\n'))
    }

    /// Counts from 1.
    pub fn line_at(&self, text: &str, offset: usize) -> u32 {
        let block = offset / BLOCK_BYTES;
        1 + self.feeds_before[block] + count_feeds(&text.as_bytes()[block * BLOCK_BYTES..offset])
    }

    pub fn span_of(&self, text: &str, line: u32) -> Option<Range<usize>> {
        Some(line_around(text, self.start_of(text, line)?))
    }

    pub fn start_of(&self, text: &str, line: u32) -> Option<usize> {
        if line == 0 || line > self.line_count(text) {
            return None;
        }
        let blocks_before = self.feeds_before.partition_point(|&feeds| feeds < line - 1);
        let Some(block) = blocks_before.checked_sub(1) else {
            return Some(0);
        };
        let from = block * BLOCK_BYTES;
        let feed = memchr::memchr_iter(b'\n', &text.as_bytes()[from..])
            .nth((line - 2 - self.feeds_before[block]) as usize)?;
        Some(from + feed + 1)
    }
}

impl Lines for LineIndex {
    fn line_at(&self, text: &str, offset: usize) -> u32 {
        self.line_at(text, offset)
    }
}

/// The line that holds `offset`, less its line feed and a carriage return before that.
pub(super) fn line_around(text: &str, offset: usize) -> Range<usize> {
    let bytes = text.as_bytes();
    let start = memchr::memrchr(b'\n', &bytes[..offset]).map_or(0, |feed| feed + 1);
    let end = end_of_line(text, offset);
    start..end - usize::from(bytes[start..end].ends_with(b"\r"))
}

/// The offset of the next line feed, or of the end of the text.
pub(super) fn end_of_line(text: &str, offset: usize) -> usize {
    memchr::memchr(b'\n', &text.as_bytes()[offset..]).map_or(text.len(), |feed| offset + feed)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_and_offsets_agree_with_a_plain_count() {
        let mut random = fastrand::Rng::with_seed(5);
        let long = "x".repeat(BLOCK_BYTES - 1);
        for _ in 0..300 {
            let text: String = (0..random.usize(..30))
                .map(|_| random.choice(["\n", "\r\n", "é", &long]).unwrap())
                .collect();
            let index = LineIndex::new(&text);
            assert_eq!(index.line_count(&text) as usize, text.lines().count());
            for (number, line) in (1..).zip(text.lines()) {
                let span = index.span_of(&text, number).unwrap();
                assert_eq!(&text[span.clone()], line);
                assert_eq!(index.line_at(&text, span.start), number);
                assert_eq!(index.line_at(&text, span.end), number);
            }
            assert_eq!(index.span_of(&text, index.line_count(&text) + 1), None);
        }
    }
}
