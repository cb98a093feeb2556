//! What to look for in text, and the one finder that filters, searches and labels share.
//!
//! Invariant: an occurrence never crosses a line feed, so many lines can be scanned at once.

use std::fmt;
use std::ops::Range;

use memchr::memmem;
use regex_automata::Input;
use regex_automata::meta::Regex;
use serde::{Deserialize, Serialize};
use wide::u8x16;

use super::line_regex::{PatternError, compile, has_capital};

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
            Self::Text(text) if text.bytes().all(is_name_byte) => out.write_str(text),
            Self::Text(text) => write!(out, "\"{text}\""),
            Self::Regex(source) | Self::NameRegex(source) => write!(out, "/{source}/"),
        }
    }
}

#[inline]
pub fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// Whether all of `text` matches `pattern`, in which `*` is any run and `?` any one character.
pub fn wildcard_matches(pattern: &str, text: &str) -> bool {
    let (mut pattern, mut text) = (pattern.chars(), text.chars());
    let mut last_star = None;
    loop {
        let before = text.clone();
        match (pattern.next(), text.next()) {
            (None, None) => return true,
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
                (pattern, text) = (after_star.clone(), rest.clone());
            }
        }
    }
}

#[derive(Clone, Debug)]
pub struct Finder {
    engine: Engine,
    whole_name: bool,
}

#[derive(Clone, Debug)]
enum Engine {
    Exact(Box<memmem::Finder<'static>>),
    AnyCase(AnyCase),
    Regex(Regex),
    /// Tried on each name of the text in turn.
    EachName(Regex),
}

impl Finder {
    pub fn new(pattern: &Pattern) -> Result<Self, PatternError> {
        let (engine, whole_name) = match pattern {
            Pattern::Name(name) => (Engine::name(name, false)?, true),
            Pattern::Word(word) => (Engine::name(word, true)?, true),
            Pattern::NameRegex(source) => {
                compile(source, false)?;
                (
                    Engine::EachName(compile(&format!("^(?:{source})$"), false)?),
                    false,
                )
            }
            Pattern::Text(text) => (
                Engine::literal(text, !text.chars().any(char::is_uppercase))?,
                false,
            ),
            Pattern::Regex(source) => {
                (Engine::Regex(compile(source, !has_capital(source))?), false)
            }
        };
        Ok(Self { engine, whole_name })
    }

    /// The first occurrence that starts at or after `from`. A regular expression may give an empty one.
    #[inline(always)]
    pub fn find(&self, text: &str, mut from: usize) -> Option<Range<usize>> {
        loop {
            let found = self.engine.find(text, from)?;
            if !self.whole_name || stands_alone(text, &found) {
                return Some(found);
            }
            from = text.ceil_char_boundary(found.start + 1);
        }
    }

    /// Every occurrence that is not empty, without overlaps.
    pub fn find_all<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
        let mut from = 0;
        std::iter::from_fn(move || {
            while from < text.len() {
                let found = self.find(text, from)?;
                if !found.is_empty() {
                    from = found.end;
                    return Some(found);
                }
                from = text.ceil_char_boundary(found.end + 1);
            }
            None
        })
    }

    /// The heap that a compiled regular expression takes. Plain text takes next to none.
    pub fn compiled_bytes(&self) -> usize {
        match &self.engine {
            Engine::Regex(regex) | Engine::EachName(regex) => regex.memory_usage(),
            Engine::Exact(_) | Engine::AnyCase(_) => 0,
        }
    }

    pub fn occurs_in(&self, text: &str) -> bool {
        self.find(text, 0).is_some()
    }
}

impl Engine {
    fn name(name: &str, any_case: bool) -> Result<Self, PatternError> {
        if !name.contains(['*', '?']) {
            return Self::literal(name, any_case);
        }
        let source = regex_syntax::escape(name)
            .replace(r"\*", "[0-9A-Za-z_]*")
            .replace(r"\?", "[0-9A-Za-z_]");
        compile(&format!(r"(?-u:\b){source}(?-u:\b)"), any_case).map(Self::Regex)
    }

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
            Self::Regex(regex) => {
                return regex
                    .find(Input::new(text).range(from..))
                    .map(|found| found.range());
            }
            Self::EachName(regex) => return find_name(regex, text, from),
        };
        Some(from + offset..from + offset + length)
    }
}

#[inline]
fn stands_alone(text: &str, span: &Range<usize>) -> bool {
    let in_name = |character: char| character == '_' || character.is_alphanumeric();
    !text[..span.start].ends_with(in_name) && !text[span.end..].starts_with(in_name)
}

fn find_name(regex: &Regex, text: &str, mut from: usize) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    loop {
        let start = from + bytes[from..].iter().position(|&byte| is_name_byte(byte))?;
        from = start
            + bytes[start..]
                .iter()
                .take_while(|&&byte| is_name_byte(byte))
                .count();
        if stands_alone(text, &(start..from)) && regex.is_match(&text[start..from]) {
            return Some(start..from);
        }
    }
}

const LANES: usize = 16;
const CASE_BIT: u8 = 0x20;

/// Tests a needle's first, middle and last byte at sixteen positions at once. The regex crate
/// has no SIMD for caseless literals in WebAssembly, and most filters are just that.
#[derive(Clone, Debug)]
struct AnyCase {
    /// ASCII, and not empty.
    needle: Vec<u8>,
    probes: [u8x16; 3],
    /// The probes cover it all, and only a letter's two cases differ in the case bit.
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
    fn find(&self, text: &[u8]) -> Option<usize> {
        let length = self.needle.len();
        let is_at = |at: usize| text[at..at + length].eq_ignore_ascii_case(&self.needle);
        let mut start = 0;
        while let Some(window) = text.get(start..start + length - 1 + LANES) {
            let agrees = |offset: usize, probe: usize| {
                let block = window[offset..].first_chunk().copied().unwrap_or_default();
                (u8x16::from_array(block) | u8x16::splat(CASE_BIT)).simd_eq(self.probes[probe])
            };
            let mut candidates =
                (agrees(0, 0) & agrees(length / 2, 1) & agrees(length - 1, 2)).to_bitmask();
            while candidates != 0 {
                let at = start + candidates.trailing_zeros() as usize;
                if self.is_exact || is_at(at) {
                    return Some(at);
                }
                candidates &= candidates - 1;
            }
            start += LANES;
        }
        (start..(text.len() + 1).checked_sub(length)?).find(|&at| is_at(at))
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
            let (haystack, needle) = (text(80), text(5).to_ascii_lowercase());
            let plain = haystack.to_ascii_lowercase().find(&needle);
            assert_eq!(
                AnyCase::new(needle.as_bytes()).find(haystack.as_bytes()),
                plain
            );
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
