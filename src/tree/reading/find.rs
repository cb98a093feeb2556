//! Finds a text in one whole file.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::model::{Finder, Pattern};
use crate::tree::{FileId, Tree};

/// Case matters only if the text has a capital.
pub struct Find(Finder);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Found {
    pub total: u32,
    /// Which of those it is, from 1.
    pub number: u32,
    pub line: u32,
    pub start: u32,
}

impl Find {
    /// `None` if there is nothing to look for.
    pub fn new(text: &str) -> Option<Self> {
        Finder::new(&Pattern::Text(text.to_owned()))
            .ok()
            .filter(|_| !text.is_empty())
            .map(Self)
    }

    pub fn in_line(&self, line: &str) -> Vec<Range<u32>> {
        self.0
            .find_all(line)
            .map(|span| span.start as u32..span.end as u32)
            .collect()
    }

    /// The first match from a place on, or else the last before it. It goes round the file's end.
    pub fn next(
        &self,
        tree: &mut Tree,
        file: FileId,
        (line, column): (u32, usize),
        is_backwards: bool,
    ) -> Option<Found> {
        tree.read_names(file, |file, analysis| {
            let (text, lines) = (file.text, &analysis.lines);
            let from = lines.start_of(text, line).unwrap_or(0) + column;
            let starts = || self.0.find_all(text).map(|span| span.start);
            let (total, before) = starts().fold((0, 0), |(all, before), start| {
                (all + 1, before + usize::from(start < from))
            });
            let index =
                (before + total - usize::from(is_backwards && total > 0)).checked_rem(total)?;
            let start = starts().nth(index)?;
            let line = lines.line_at(text, start);
            let start = (start - lines.start_of(text, line)?) as u32;
            Some(Found {
                total: total as u32,
                number: index as u32 + 1,
                line,
                start,
            })
        })
    }
}
