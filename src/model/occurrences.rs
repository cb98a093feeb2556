//! Goes from one occurrence of a pattern to the next, and keeps that linear on a crowded line.

use std::ops::Range;

use memchr::memchr;

use super::line_regex::Regex;
use super::lockstep::Lockstep;

/// [`Lockstep`] costs about this many of the library's scans of a line, so it takes over after as
/// many matches in one.
const CROWD: u32 = 32;

pub(super) struct Occurrences<'a, Find> {
    text: &'a str,
    /// Past the text once there are no more.
    from: usize,
    find: Find,
    regex: Option<&'a Regex>,
    /// How many have been found since this offset.
    tally: (u32, usize),
    /// For the rest of a crowded line, with where that ends.
    lockstep: Option<(Box<Lockstep<'a>>, usize)>,
}

impl<'a, Find: Fn(usize) -> Option<Range<usize>>> Occurrences<'a, Find> {
    /// `regex` is what `find` looks for, if it is one.
    #[inline]
    pub fn new(text: &'a str, from: usize, find: Find, regex: Option<&'a Regex>) -> Self {
        Self {
            text,
            from,
            find,
            regex,
            tally: (0, from),
            lockstep: None,
        }
    }

    #[inline]
    fn find_next(&mut self) -> Option<Range<usize>> {
        if let Some((lockstep, line_end)) = &mut self.lockstep {
            let found = lockstep.find(self.text, self.from..*line_end);
            if found.is_some() {
                return found;
            }
            self.from = *line_end + 1;
            self.lockstep = None;
        }
        if self.from > self.text.len() {
            return None;
        }
        let found = (self.find)(self.from)?;
        if let Some(regex) = self.regex {
            self.count(regex, found.end);
        }
        Some(found)
    }

    fn count(&mut self, regex: &'a Regex, end: usize) {
        self.tally.0 += 1;
        if self.tally.0 < CROWD {
            return;
        }
        let (_, since) = std::mem::replace(&mut self.tally, (0, end));
        let bytes = self.text.as_bytes();
        if regex.looks_far_ahead()
            && memchr(b'\n', &bytes[since..end]).is_none()
            && let Some(nfa) = regex.nfa()
        {
            let line_end = memchr(b'\n', &bytes[end..]).map_or(bytes.len(), |feed| end + feed);
            self.lockstep = Some((Box::new(Lockstep::new(nfa, end)), line_end));
        }
    }
}

impl<Find: Fn(usize) -> Option<Range<usize>>> Iterator for Occurrences<'_, Find> {
    type Item = Range<usize>;

    #[inline]
    fn next(&mut self) -> Option<Range<usize>> {
        let found = self.find_next();
        self.from = match &found {
            Some(found) if !found.is_empty() => found.end,
            Some(found) if found.end < self.text.len() => {
                self.text.ceil_char_boundary(found.end + 1)
            }
            _ => self.text.len() + 1,
        };
        found
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;
    use crate::model::line_regex::compile;

    #[test]
    fn a_crowded_line_gives_the_same_matches_with_few_searches() {
        let line = "ep.foo(é);".repeat(300);
        let text = format!("foo\n{line}\r\n{line}zzz foo\n\n{line}");
        for source in ["ep.*zzz|foo", r"\bep.*zzz|\w+|$", "x*", r"\w+\r$|^.|o+"] {
            let regex = compile(source, false).unwrap();
            let all = |known| {
                let searches = Cell::new(0);
                let find = |from| {
                    searches.set(searches.get() + 1);
                    regex.find(&text, from)
                };
                let spans = Vec::from_iter(Occurrences::new(&text, 0, find, known));
                (spans, searches.get())
            };
            let ((spans, searches), (plain, _)) = (all(Some(&regex)), all(None));
            assert_eq!(spans, plain, "{source}");
            assert!(
                spans.len() >= 300 && searches <= 6 * CROWD,
                "{source}: {searches}"
            );
        }
    }
}
