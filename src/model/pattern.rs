//! What to look for in text, and the one finder that filters, searches and labels share.
//!
//! Invariant: an occurrence never crosses a line feed, so many lines can be scanned at once.

use std::fmt;
use std::ops::Range;

use memchr::memmem;
use serde::{Deserialize, Serialize};
use wide::u8x16;

use super::Alphabet;
use super::block::{Block, CASE_BIT, equal, ones};
use super::line_regex::{PatternError, Regex, compile, has_capital};
use super::occurrences::Occurrences;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pattern {
    /// A whole name, case included. `*` and `?` are wildcards.
    Name(String),
    /// A whole name in any case. `*` and `?` are wildcards.
    Word(String),
    /// A whole name that a regular expression matches in full, case included.
    NameRegex(String),
    /// Any part of a line. Case matters only if it has a capital.
    Text(String),
    /// Any part of a line. Case matters only if it has a capital.
    Regex(String),
}

impl fmt::Display for Pattern {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Name(name) | Self::Word(name) => out.write_str(name),
            Self::Text(text) if Alphabet::Words.holds_all(text) => out.write_str(text),
            Self::Text(text) => write!(out, "\"{text}\""),
            Self::Regex(source) | Self::NameRegex(source) => write!(out, "/{source}/"),
        }
    }
}

/// Whether all of `text` matches `pattern`, in which `*` is any run and `?` any one character.
pub fn wildcard_matches(pattern: &str, text: &str) -> bool {
    let (mut pattern, mut text) = (pattern.chars(), text.chars());
    let mut last_star = None;
    loop {
        let before = text.clone();
        match (pattern.next(), text.next()) {
            (None, None) => return true,
            (Some('*'), _) if pattern.as_str().is_empty() => return true,
            (Some('*'), _) => {
                text = before;
                last_star = Some((pattern.clone(), text.clone()));
            }
            (Some(wanted), Some(found)) if wanted == '?' || wanted == found => {}
            _ => {
                let Some((after_star, rest)) = &mut last_star else {
                    return false;
                };
                if rest.next().is_none() {
                    return false;
                }
                pattern = after_star.clone();
                text = rest.clone();
            }
        }
    }
}

#[derive(Clone, Debug)]
pub struct Finder {
    method: Method,
    /// The pattern spells out a `$`, which is then a letter in any language.
    has_dollar: bool,
}

#[derive(Clone, Debug)]
enum Method {
    Text(Matcher),
    /// A match counts only if it is a whole name.
    Name(Matcher),
    Wildcard(Wildcard),
    /// Tried on each name of the text in turn.
    NameRegex(Regex),
}

/// Finds a pattern anywhere, knowing nothing of names.
#[derive(Clone, Debug)]
enum Matcher {
    Exact(Box<memmem::Finder<'static>>),
    AnyCase(AnyCase),
    Regex(Regex),
}

#[derive(Clone, Debug)]
struct Wildcard {
    /// In lower case, if case does not matter.
    pattern: String,
    any_case: bool,
    /// Finds the longest part that has no wildcard: `_send` of `ib_*_send`. `*` has none.
    anchor: Option<Matcher>,
}

impl Finder {
    pub fn new(pattern: &Pattern) -> Result<Self, PatternError> {
        let (method, has_dollar) = match pattern {
            Pattern::Name(name) => (Method::of_name(name, false)?, name.contains('$')),
            Pattern::Word(word) => (Method::of_name(word, true)?, word.contains('$')),
            Pattern::NameRegex(source) => {
                // Compiled alone first, so that an error quotes what was typed.
                compile(source, false)?;
                let whole = compile(&format!("^(?:{source})$"), false)?;
                (Method::NameRegex(whole), source.contains(r"\$"))
            }
            Pattern::Text(text) => {
                let any_case = !text.chars().any(char::is_uppercase);
                (Method::Text(Matcher::literal(text, any_case)?), false)
            }
            Pattern::Regex(source) => {
                let regex = compile(source, !has_capital(source))?;
                (Method::Text(Matcher::Regex(regex)), false)
            }
        };
        Ok(Self { method, has_dollar })
    }

    /// Like [`Self::find_in`], for text whose language is not known.
    #[inline(always)]
    pub fn find(&self, text: &str, from: usize) -> Option<Range<usize>> {
        self.find_in(Alphabet::Words, text, from)
    }

    /// The first occurrence that starts at or after `from`. A regular expression may give an empty one.
    #[inline(always)]
    pub fn find_in(&self, alphabet: Alphabet, text: &str, mut from: usize) -> Option<Range<usize>> {
        let alphabet = if self.has_dollar {
            Alphabet::Code
        } else {
            alphabet
        };
        match &self.method {
            Method::Text(matcher) => matcher.find(text, from),
            Method::Name(matcher) => loop {
                let found = matcher.find(text, from)?;
                if alphabet.stands_alone(text, &found) {
                    return Some(found);
                }
                from = text.ceil_char_boundary(found.start + 1);
            },
            Method::Wildcard(wildcard) => {
                let fits = |name: &str| wildcard.fits(name);
                find_name(wildcard.anchor.as_ref(), &fits, alphabet, text, from)
            }
            Method::NameRegex(regex) => {
                find_name(None, &|name| regex.is_match(name), alphabet, text, from)
            }
        }
    }

    /// Like [`Self::find_all_in`], for text whose language is not known.
    pub fn find_all<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        self.find_all_in(Alphabet::Words, text)
    }

    /// Every occurrence that is not empty, without overlaps.
    pub fn find_all_in<'a>(
        &'a self,
        alphabet: Alphabet,
        text: &'a str,
    ) -> impl Iterator<Item = Range<usize>> + 'a {
        (self.occurrences(alphabet, text, 0)).filter(|found| !found.is_empty())
    }

    /// Every occurrence from `from` on, without overlaps, in time linear in the text. A regular
    /// expression may give empty ones.
    #[inline]
    pub fn occurrences<'a>(
        &'a self,
        alphabet: Alphabet,
        text: &'a str,
        from: usize,
    ) -> impl Iterator<Item = Range<usize>> + 'a {
        let regex = match &self.method {
            Method::Text(Matcher::Regex(regex)) => Some(regex),
            _ => None,
        };
        let find = move |from| self.find_in(alphabet, text, from);
        Occurrences::new(text, from, find, regex)
    }

    /// A bit for each byte of the text, which is set at the line feed of each line that has an occurrence.
    pub fn mark_lines(&self, text: &str) -> Vec<u64> {
        if let Method::Text(Matcher::AnyCase(finder)) = &self.method {
            return finder.mark_lines(text.as_bytes());
        }
        let (mut marks, mut from) = (vec![0; text.len().div_ceil(Block::BYTES)], 0);
        while from < text.len()
            && let Some(found) = self.find(text, from)
            && let Some(further) = memchr::memchr(b'\n', &text.as_bytes()[found.start..])
        {
            let feed = found.start + further;
            marks[feed / Block::BYTES] |= 1 << (feed % Block::BYTES);
            from = feed + 1;
        }
        marks
    }

    /// The heap that a compiled regular expression takes. Plain text takes next to none.
    pub fn compiled_bytes(&self) -> usize {
        match &self.method {
            Method::Text(Matcher::Regex(regex))
            | Method::Name(Matcher::Regex(regex))
            | Method::NameRegex(regex) => regex.memory_usage(),
            Method::Text(_) | Method::Name(_) | Method::Wildcard(_) => 0,
        }
    }

    pub fn occurs_in(&self, text: &str) -> bool {
        self.find(text, 0).is_some()
    }

    /// Whether the pattern matches all of `name`, which is one name.
    pub fn matches_name(&self, name: &str) -> bool {
        match &self.method {
            Method::Text(matcher) | Method::Name(matcher) => {
                matcher.find(name, 0) == Some(0..name.len())
            }
            Method::Wildcard(wildcard) => wildcard.fits(name),
            Method::NameRegex(regex) => regex.is_match(name),
        }
    }
}

impl Method {
    fn of_name(name: &str, any_case: bool) -> Result<Self, PatternError> {
        if !name.contains(['*', '?']) {
            return Matcher::literal(name, any_case).map(Self::Name);
        }
        let parts = name.split(['*', '?']).filter(|part| !part.is_empty());
        let anchor = parts.max_by_key(|part| part.len());
        Ok(Self::Wildcard(Wildcard {
            pattern: if any_case {
                name.to_lowercase()
            } else {
                name.to_owned()
            },
            any_case,
            anchor: anchor
                .map(|part| Matcher::literal(part, any_case))
                .transpose()?,
        }))
    }
}

impl Wildcard {
    fn fits(&self, name: &str) -> bool {
        if self.any_case && name.contains(char::is_uppercase) {
            return wildcard_matches(&self.pattern, &name.to_lowercase());
        }
        wildcard_matches(&self.pattern, name)
    }
}

impl Matcher {
    fn literal(text: &str, any_case: bool) -> Result<Self, PatternError> {
        Ok(if !any_case || !text.chars().any(char::is_alphabetic) {
            Self::Exact(Box::new(memmem::Finder::new(text).into_owned()))
        } else if text.is_ascii() {
            Self::AnyCase(AnyCase::new(text.as_bytes()))
        } else {
            Self::Regex(compile(&regex_syntax::escape(text), true)?)
        })
    }

    #[inline(always)]
    fn find(&self, text: &str, from: usize) -> Option<Range<usize>> {
        let rest = &text.as_bytes()[from..];
        let (offset, length) = match self {
            Self::Exact(finder) => (finder.find(rest)?, finder.needle().len()),
            Self::AnyCase(finder) => (finder.find(rest)?, finder.needle.len()),
            Self::Regex(regex) => return regex.find(text, from),
        };
        Some(from + offset..from + offset + length)
    }
}

/// The first whole name at or after `from` that `fits`. With an anchor, only names that hold it are tried.
fn find_name(
    anchor: Option<&Matcher>,
    fits: &dyn Fn(&str) -> bool,
    alphabet: Alphabet,
    text: &str,
    from: usize,
) -> Option<Range<usize>> {
    let mut next = from;
    loop {
        let inside = match anchor {
            Some(anchor) => anchor.find(text, next)?.start,
            None => next + text[next..].find(|character| alphabet.holds(character))?,
        };
        let name = alphabet.name_around(text, inside);
        if name.start >= from && name.end > inside && fits(&text[name.clone()]) {
            return Some(name);
        }
        next = text.ceil_char_boundary(name.end.max(inside + 1));
    }
}

const LANES: usize = 16;

/// Tests a needle's first, middle and last byte at sixteen positions at once. The regex crate
/// has no SIMD for caseless literals in WebAssembly, and most filters are just that.
#[derive(Clone, Debug)]
struct AnyCase {
    /// ASCII, and not empty.
    needle: Vec<u8>,
    probes: [u8x16; 3],
    /// The probes cover the whole needle, and only a letter's two cases differ in the case bit.
    is_exact: bool,
}

impl AnyCase {
    fn new(needle: &[u8]) -> Self {
        Self {
            needle: needle.to_vec(),
            probes: [0, needle.len() / 2, needle.len() - 1]
                .map(|at| u8x16::splat(needle[at] | CASE_BIT)),
            is_exact: needle.len() <= 3 && needle.iter().all(u8::is_ascii_alphabetic),
        }
    }

    #[inline]
    fn is_at(&self, text: &[u8], at: usize) -> bool {
        (text.get(at..at + self.needle.len()))
            .is_some_and(|it| it.eq_ignore_ascii_case(&self.needle))
    }

    /// Which of sixteen positions all probes agree at, given the bytes that lie at each probe's offset from them.
    #[inline(always)]
    fn agreeing(&self, bytes: [u8x16; 3]) -> u8x16 {
        let agrees =
            |probe: usize| (bytes[probe] | u8x16::splat(CASE_BIT)).simd_eq(self.probes[probe]);
        agrees(0) & agrees(1) & agrees(2)
    }

    /// A bit for each occurrence that starts in the block at `start`.
    #[inline(always)]
    fn in_block(&self, text: &[u8], start: usize) -> u64 {
        let (middle, last) = (start + self.needle.len() / 2, start + self.needle.len() - 1);
        let blocks = [
            Block::at(text, start),
            Block::at(text, middle),
            Block::at(text, last),
        ];
        let candidates = Block::joint_bits(blocks, |bytes| self.agreeing(bytes));
        if self.is_exact {
            return candidates;
        }
        ones(candidates).fold(0, |found, at| {
            found | u64::from(self.is_at(text, start + at)) << at
        })
    }

    /// No branch depends on a line, since a word's first letter is in about half of them.
    fn mark_lines(&self, text: &[u8]) -> Vec<u64> {
        let (mut marks, mut carry) = (vec![0; text.len().div_ceil(Block::BYTES)], false);
        for (mark, start) in marks.iter_mut().zip((0..).step_by(Block::BYTES)) {
            let others = !Block::at(text, start).bits(|it| equal(it, b'\n'));
            // Adding any bits to the run of a line's bytes carries into its line feed.
            let sum;
            (sum, carry) = others.carrying_add(self.in_block(text, start) & others, carry);
            *mark = sum & !others;
        }
        marks
    }

    #[inline]
    fn find(&self, text: &[u8]) -> Option<usize> {
        let length = self.needle.len();
        let mut start = 0;
        while let Some(window) = text.get(start..start + length - 1 + LANES) {
            let lanes = |offset: usize| {
                u8x16::from_array(window[offset..].first_chunk().copied().unwrap_or_default())
            };
            let agreeing = self.agreeing([lanes(0), lanes(length / 2), lanes(length - 1)]);
            let mut candidates = ones(agreeing.to_bitmask().into()).map(|at| start + at);
            if let Some(at) = candidates.find(|&at| self.is_exact || self.is_at(text, at)) {
                return Some(at);
            }
            start += LANES;
        }
        (start..(text.len() + 1).checked_sub(length)?).find(|&at| self.is_at(text, at))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(pattern: Pattern, text: &str) -> Vec<&str> {
        Finder::new(&pattern)
            .unwrap()
            .find_all(text)
            .map(|span| &text[span])
            .collect()
    }

    #[test]
    fn a_name_is_whole_and_keeps_its_case() {
        assert_eq!(
            found(Pattern::Name("ep".into()), "ep = qhp->ep + step + EP + epé"),
            ["ep", "ep"]
        );
        assert_eq!(
            found(Pattern::Name("sk_*".into()), "sk_err ask_me sk_"),
            ["sk_err", "sk_"]
        );
        assert_eq!(found(Pattern::Word("ep".into()), "EP step"), ["EP"]);
        assert_eq!(
            found(Pattern::NameRegex("s.*b".into()), "skb = s + b; askb"),
            ["skb"]
        );
    }

    #[test]
    fn accents_are_letters_and_the_alphabet_decides_on_a_dollar() {
        let text = "$box = café + b$x，box";
        let check = |pattern: Pattern, in_code: &[&str], in_words: &[&str]| {
            let finder = Finder::new(&pattern).unwrap();
            for (alphabet, expected) in [(Alphabet::Code, in_code), (Alphabet::Words, in_words)] {
                let found: Vec<_> = finder
                    .find_all_in(alphabet, text)
                    .map(|span| &text[span])
                    .collect();
                assert_eq!(found, expected, "{pattern} in {alphabet:?}");
            }
        };
        check(Pattern::Name("box".into()), &["box"], &["box", "box"]);
        check(Pattern::Name("$b*".into()), &["$box"], &["$box"]);
        check(
            Pattern::Name("b*".into()),
            &["b$x", "box"],
            &["box", "b", "box"],
        );
        check(Pattern::Name("caf".into()), &[], &[]);
        check(Pattern::Word("CAF?".into()), &["café"], &["café"]);
        check(Pattern::NameRegex("c.*".into()), &["café"], &["café"]);
    }

    #[test]
    fn case_matters_only_with_a_capital() {
        assert_eq!(
            found(Pattern::Text("null".into()), "NULL null"),
            ["NULL", "null"]
        );
        assert_eq!(found(Pattern::Text("NULL".into()), "NULL null"), ["NULL"]);
        assert_eq!(found(Pattern::Text("café".into()), "CAFÉ"), ["CAFÉ"]);
        assert_eq!(found(Pattern::Regex(r"a\Wb".into()), "A-B"), ["A-B"]);
    }

    #[test]
    fn a_regex_stays_within_its_line() {
        assert_eq!(
            found(Pattern::Regex(r"a\s*b".into()), "a\nb a b\na"),
            ["a b"]
        );
        assert_eq!(
            found(Pattern::Regex("^a[^x]*$".into()), "ab\nba\nac"),
            ["ab", "ac"]
        );
    }

    #[test]
    fn the_caseless_scan_agrees_with_a_plain_one() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let mut text = |length| -> String {
                (0..random.usize(1..length))
                    .map(|_| char::from(*random.choice(b"aAb@`_\x7f").unwrap()))
                    .collect()
            };
            let (haystack, needle) = (text(150), text(5).to_ascii_lowercase());
            let plain = haystack.to_ascii_lowercase().find(&needle);
            assert_eq!(
                AnyCase::new(needle.as_bytes()).find(haystack.as_bytes()),
                plain
            );
        }
    }

    #[test]
    fn the_lines_that_are_marked_are_those_with_an_occurrence() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..2000 {
            let mut text = |length, letters: &[u8]| -> String {
                (0..random.usize(1..length))
                    .map(|_| char::from(*random.choice(letters).unwrap()))
                    .collect()
            };
            let (lines, needle) = (text(300, b"aAbbbbbbbbbb_ \n") + "\n", text(6, b"aabb_ A"));
            let finder = Finder::new(&Pattern::Text(needle)).unwrap();
            let marks = finder.mark_lines(&lines);
            let mut start = 0;
            for line in lines.split_terminator('\n') {
                let feed = start + line.len();
                assert_eq!(
                    marks[feed / 64] >> (feed % 64) & 1 != 0,
                    finder.occurs_in(line),
                    "{finder:?} {line}"
                );
                start = feed + 1;
            }
        }
    }

    #[test]
    fn wildcards_cover_the_whole_text() {
        assert!(wildcard_matches("c4iw_*_e?", "c4iw_get_ep"));
        assert!(wildcard_matches("*a*b", "aabab"));
        assert!(wildcard_matches("*", ""));
        assert!(!wildcard_matches("*a", "ab"));
        assert!(!wildcard_matches("?", ""));
    }
}
