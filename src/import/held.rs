//! Keeps lines whose meaning depends on a later one, and the head from which the format is decided.

use std::ops::Range;

use super::line::Line;
use super::sink::Sink;

/// Lines kept for later, in one buffer.
#[derive(Default)]
pub struct HeldLines {
    /// The text of all lines, each followed by a line feed.
    text: String,
    lines: Vec<(Range<usize>, Line<'static>)>,
}

impl HeldLines {
    pub fn push(&mut self, line: &Line) {
        let span = self.text.len()..self.text.len() + line.text.len();
        self.text.push_str(line.text);
        self.text.push('\n');
        let line = Line {
            text: "",
            styled: &[],
            ..*line
        };
        self.lines.push((span, line));
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Line<'_>> + ExactSizeIterator + Clone {
        self.lines.iter().map(|(span, line)| Line {
            text: &self.text[span.clone()],
            ..*line
        })
    }

    pub fn first(&self) -> Option<Line<'_>> {
        self.iter().next()
    }

    pub fn last(&self) -> Option<Line<'_>> {
        self.iter().next_back()
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// Whether waiting any longer for what settles these lines would cost too much memory.
    pub fn is_full(&self) -> bool {
        self.lines.len() >= 100_000
    }

    pub fn clear(&mut self) {
        self.text.clear();
        self.lines.clear();
    }

    /// Reports these lines as not understood, and forgets them.
    pub fn skip(&mut self, sink: &mut Sink) {
        self.iter().for_each(|line| sink.skip(&line));
        self.clear();
    }
}
