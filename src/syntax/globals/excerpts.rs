//! Pieces of one file's text, each with its line, kept end to end.

use serde::{Deserialize, Serialize};

use crate::model::NameSet;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Excerpts {
    text: String,
    /// Where each ends in `text`, and the line that it starts on in its file.
    ends_and_lines: Vec<(u32, u32)>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Excerpt<'a> {
    pub text: &'a str,
    pub line: u32,
}

impl Excerpts {
    /// Adds to the excerpt that [`Self::end`] is called for next.
    pub fn write(&mut self, text: &str) {
        self.text.push_str(text);
    }

    pub fn end(&mut self, line: u32) {
        self.ends_and_lines.push((self.text.len() as u32, line));
        // No word runs on into the next excerpt.
        self.text.push('\n');
    }

    pub fn clear(&mut self) {
        self.text.clear();
        self.ends_and_lines.clear();
    }

    pub fn heap_bytes(&self) -> usize {
        self.text.len() + size_of_val(&self.ends_and_lines[..])
    }

    pub fn count(&self) -> u32 {
        self.ends_and_lines.len() as u32
    }

    /// Excerpts may have been read from a damaged file, so neither `number` nor their bounds are trusted.
    pub fn get(&self, number: u32) -> Excerpt<'_> {
        let bound = |number: u32| {
            self.ends_and_lines
                .get(number as usize)
                .copied()
                .unwrap_or_default()
        };
        let start = number
            .checked_sub(1)
            .map_or(0, |previous| bound(previous).0.saturating_add(1));
        let (end, line) = bound(number);
        Excerpt {
            text: self
                .text
                .get(start as usize..end as usize)
                .unwrap_or_default(),
            line,
        }
    }

    /// The numbers of the excerpts that have one of `names` after their first word. `counts` is given
    /// the text that follows each such name.
    pub fn naming(&self, names: &NameSet, counts: impl Fn(&str) -> bool) -> Vec<u32> {
        let mut numbers = Vec::new();
        names.any_in(&self.text, &mut |word| {
            let number = self
                .ends_and_lines
                .partition_point(|&(end, _)| (end as usize) < word.end);
            let start = number
                .checked_sub(1)
                .map_or(0, |previous| self.ends_and_lines[previous].0 as usize + 1);
            if word.start > start
                && counts(&self.text[word.end..])
                && numbers.last() != Some(&(number as u32))
            {
                numbers.push(number as u32);
            }
            false
        });
        numbers
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, Excerpt<'_>)> {
        (0..self.count()).map(|number| (number, self.get(number)))
    }
}
