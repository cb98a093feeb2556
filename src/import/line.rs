//! One line of input, as every parser gets it.

use std::ops::Range;

/// A line that is not blank.
#[derive(Clone, Copy, Default)]
pub struct Line<'a> {
    pub number: u32,
    /// The line without colour, quote marks, indentation and line ending.
    pub text: &'a str,
    /// How many bytes of quote marks and indentation came before `text`.
    pub margin: usize,
    /// How many of those bytes are `>`.
    pub quotes: usize,
    /// The coloured stretches, counted from the start of the margin.
    pub styled: &'a [Range<usize>],
    pub follows_blank: bool,
}

impl Line<'_> {
    /// The coloured stretches that start at or after byte `from` of the text, counted from there.
    pub fn styled_from(&self, from: usize) -> impl Iterator<Item = Range<usize>> {
        let from = self.margin + from;
        let after = self.styled.iter().filter(move |span| span.start >= from);
        after.map(move |span| span.start - from..span.end - from)
    }
}
