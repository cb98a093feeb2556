//! Cuts text into lines and takes off what a terminal, a mail or Markdown put around them.
//!
//! Every format's rows start with a path, a name or a number, so nothing of a row is lost with
//! the blanks and quote marks before it.

use super::colour::{ColourStripper, ESCAPE};
use super::line::Line;

const NO_BREAK_SPACE: char = '\u{a0}';

pub struct Splitter {
    /// A line feed, or a carriage return in text whose head has no line feed. A later one ends a line all the same.
    pub terminator: u8,
    /// Margins and blank lines are given out too.
    pub is_verbatim: bool,
    /// Any no-break space stands for a plain one.
    pub holds_messages: bool,
    is_coloured: bool,
    /// Whether a mail program or a web page wrote no-break spaces for blanks.
    writes_no_break_spaces: bool,
    pub has_replaced_no_break_spaces: bool,
    /// The number of the last line given out.
    pub number: u32,
    follows_blank: bool,
    stripper: ColourStripper,
}

impl Splitter {
    pub fn for_head(head: &str) -> Self {
        let only_returns = !head.trim_end().contains('\n') && head.trim_end().contains('\r');
        let terminator = if only_returns { b'\r' } else { b'\n' };
        let lines = || {
            head.split(char::from(terminator))
                .filter(|line| !line.trim().is_empty())
        };
        let total = lines().count();
        let is_common =
            |test: fn(&str) -> bool| lines().filter(|line| test(line)).count() * 4 > total;
        Self {
            terminator,
            is_verbatim: false,
            holds_messages: false,
            is_coloured: is_common(|line| line.contains(char::from(ESCAPE))),
            writes_no_break_spaces: is_common(has_misplaced_no_break_space),
            has_replaced_no_break_spaces: false,
            number: 0,
            follows_blank: false,
            stripper: ColourStripper::default(),
        }
    }

    /// Visits each line of `text`, whose last needs no terminator, but for blank ones and fences.
    #[inline]
    pub fn split(&mut self, text: &str, mut visit: impl FnMut(&Line)) {
        let mut start = 0;
        let is_open = text
            .bytes()
            .last()
            .is_some_and(|last| last != self.terminator);
        let ends = memchr::memchr_iter(self.terminator, text.as_bytes());
        for end in ends.chain(is_open.then_some(text.len())) {
            let raw = &text[start..end];
            if self.terminator != b'\n' && raw.contains('\n') {
                let parts = raw.strip_prefix('\n').unwrap_or(raw).split_terminator('\n');
                parts.for_each(|part| self.visit(part, &mut visit));
            } else {
                self.visit(raw, &mut visit);
            }
            start = end + 1;
        }
    }

    #[inline]
    fn visit(&mut self, raw: &str, visit: &mut impl FnMut(&Line)) {
        self.number += 1;
        let replaced;
        let mut raw = raw;
        let after_number = raw
            .bytes()
            .position(|byte| !byte.is_ascii_digit())
            .unwrap_or(0);
        if self.writes_no_break_spaces
            || raw[after_number..].starts_with(NO_BREAK_SPACE)
            || (self.holds_messages && raw.contains(NO_BREAK_SPACE))
        {
            self.has_replaced_no_break_spaces = true;
            replaced = raw.replace(NO_BREAK_SPACE, " ");
            raw = &replaced;
        }
        let mut styled: &[_] = &[];
        if self.is_coloured || raw.as_bytes().first() == Some(&ESCAPE) {
            self.stripper.strip(raw);
            raw = &self.stripper.text;
            styled = &self.stripper.styled;
        }
        let raw = raw.trim_end_matches(['\r', '\n']);
        let text = match raw.as_bytes().first() {
            Some(b'.'..=b'9' | b'A'..=b'Z' | b'a'..=b'z') => raw,
            _ if self.is_verbatim => raw,
            _ => without_margin(raw),
        };
        let follows_blank = std::mem::replace(&mut self.follows_blank, text.is_empty());
        if !text.is_empty() || self.is_verbatim {
            let margin = raw.len() - text.len();
            visit(&Line {
                number: self.number,
                text,
                margin,
                quotes: raw.as_bytes()[..margin]
                    .iter()
                    .filter(|&&byte| byte == b'>')
                    .count(),
                styled,
                follows_blank,
            });
        }
    }
}

/// Takes off indentation and quote marks, and leaves nothing of a Markdown fence.
/// Files that were joined leave a byte-order mark at the start of a line, and DOS ends one in ^Z.
fn without_margin(line: &str) -> &str {
    let text = line.trim_start_matches(|first: char| {
        first.is_whitespace() || matches!(first, '>' | '\u{feff}' | '\u{1a}')
    });
    let is_fence = (text.starts_with("```") || text.starts_with("~~~"))
        && (text.trim_start_matches(['`', '~']).trim().chars())
            .all(|letter| letter.is_alphanumeric() || "+-#".contains(letter));
    if is_fence { "" } else { text }
}

/// Whether a no-break space stands where prose would have none: in a run, or by a line number.
fn has_misplaced_no_break_space(line: &str) -> bool {
    line.match_indices(NO_BREAK_SPACE).any(|(at, found)| {
        let before = line[..at].chars().next_back();
        let after = &line[at + found.len()..];
        before.is_none_or(|before| before.is_whitespace() || before.is_ascii_digit())
            || after.starts_with(char::is_whitespace)
    })
}
