//! A quick look at one file for what other files need of it. It runs on all of a tree before any
//! file is analysed, so it does not lex, and a directive within a comment counts too.

use std::ops::Range;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};
use wide::u8x16;

use crate::model::Alphabet;
use crate::syntax::Language;
use crate::syntax::tokens::{logical_line_end, starts_line};

/// A file's `#include`s and function-like `#define`s. It has their text, and so stands alone.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Survey {
    /// Empty, like the rest, if the file's language has no macros.
    path: Box<str>,
    /// What each `#include` names, and a line feed.
    includes: Box<str>,
    /// Each definition, from its `#`, end to end.
    definitions: Box<str>,
    macros: Box<[MacroEntry]>,
}

/// The ranges are bytes of [`Survey::definitions`].
#[derive(Clone, Debug, Serialize, Deserialize)]
struct MacroEntry {
    text: Range<u32>,
    name: Range<u32>,
    is_also_function: bool,
}

pub struct MacroDefinition<'a> {
    pub name: &'a str,
    /// The whole directive.
    pub text: &'a str,
    /// Its file also declares a function of that name, as in another `#if` branch.
    pub is_also_function: bool,
}

impl Survey {
    pub fn of(path: &str, language: Language, text: &str) -> Self {
        if !language.has_macros() {
            return Self::default();
        }
        let mut includes = String::new();
        let mut definitions = String::new();
        let mut macros = Vec::new();
        for hash in memchr::memchr_iter(b'#', text.as_bytes()) {
            let directive = after_blanks(&text[hash + 1..]);
            if let Some(name) = directive.strip_prefix("include").and_then(included_name) {
                includes.extend([name, "\n"]);
            } else if let Some(rest) = directive.strip_prefix("define")
                && let Some(name) = function_like_name(text, rest)
                && starts_line(text, hash)
            {
                let start = definitions.len();
                definitions.push_str(&text[hash..logical_line_end(text.as_bytes(), hash)]);
                let moved = |offset: usize| (start + offset - hash) as u32;
                macros.push(MacroEntry {
                    text: start as u32..definitions.len() as u32,
                    name: moved(name.start)..moved(name.end),
                    is_also_function: false,
                });
            }
        }
        if !macros.is_empty() {
            let names: HashSet<_> = macros
                .iter()
                .map(|entry| slice(&definitions, &entry.name))
                .collect();
            let functions = declared_functions(text, &names);
            for entry in &mut macros {
                entry.is_also_function = functions.contains(slice(&definitions, &entry.name));
            }
        }
        Self {
            path: path.into(),
            includes: includes.into(),
            definitions: definitions.into(),
            macros: macros.into(),
        }
    }

    pub(super) fn path(&self) -> &str {
        &self.path
    }

    pub(super) fn includes(&self) -> impl Iterator<Item = &str> {
        self.includes.split_terminator('\n')
    }

    pub(super) fn macro_count(&self) -> u32 {
        self.macros.len() as u32
    }

    pub(super) fn macro_definition(&self, number: u32) -> MacroDefinition<'_> {
        let entry = &self.macros[number as usize];
        MacroDefinition {
            name: slice(&self.definitions, &entry.name),
            text: slice(&self.definitions, &entry.text),
            is_also_function: entry.is_also_function,
        }
    }
}

/// A survey may have been read from a damaged file, so its ranges are not trusted.
fn slice<'a>(text: &'a str, span: &Range<u32>) -> &'a str {
    text.get(span.start as usize..span.end as usize)
        .unwrap_or_default()
}

#[inline]
fn after_blanks(text: &str) -> &str {
    &text[text
        .bytes()
        .take_while(|byte| matches!(byte, b' ' | b'\t'))
        .count()..]
}

/// The `a/b.h` of ` <a/b.h>` or ` "a/b.h"`.
fn included_name(rest: &str) -> Option<&str> {
    let quoted = after_blanks(rest).strip_prefix(['"', '<'])?;
    quoted.split(['"', '<', '>', '\n']).next()
}

/// The bytes of `text` that are the `NAME` of ` NAME(a) …`, given that end of it.
fn function_like_name(text: &str, rest: &str) -> Option<Range<usize>> {
    let start = text.len() - after_blanks(rest.strip_prefix([' ', '\t'])?).len();
    let end = start + Alphabet::Code.name_from(text, start).len();
    text[end..].starts_with('(').then_some(start..end)
}

/// Those of `names` that are in a line such as `static inline int *name(`, unless it continues a macro.
fn declared_functions<'a>(text: &'a str, names: &HashSet<&str>) -> HashSet<&'a str> {
    let mut declared = HashSet::default();
    each_unindented_line(text.as_bytes(), |start| {
        let mut word = start;
        let mut name = Alphabet::Code.name_from(text, word);
        while let Some(b' ' | b'*') = text.as_bytes().get(word + name.len()) {
            word += name.len() + 1;
            name = Alphabet::Code.name_from(text, word);
        }
        if word > start
            && text[word + name.len()..].starts_with('(')
            && names.contains(name)
            && !text[..start].trim_ascii_end().ends_with('\\')
        {
            declared.insert(name);
        }
    });
    declared
}

/// Visits the start of each line after the first that starts with an ASCII letter. Few lines do, so
/// sixteen bytes are tested at once.
fn each_unindented_line(text: &[u8], mut visit: impl FnMut(usize)) {
    const LANES: usize = 16;
    const CASE_BIT: u8 = 0x20;
    let mut at = 0;
    while let Some(window) = text.get(at..at + LANES + 1) {
        let block = |from: usize| {
            u8x16::from_array(window[from..].first_chunk().copied().unwrap_or_default())
        };
        let after_a = (block(1) | u8x16::splat(CASE_BIT)) - u8x16::splat(b'a');
        let is_letter = after_a.min(u8x16::splat(b'z' - b'a')).simd_eq(after_a);
        let mut found = (block(0).simd_eq(u8x16::splat(b'\n')) & is_letter).to_bitmask();
        while found != 0 {
            visit(at + found.trailing_zeros() as usize + 1);
            found &= found - 1;
        }
        at += LANES;
    }
    for start in at + 1..text.len() {
        if text[start - 1] == b'\n' && text[start].is_ascii_alphabetic() {
            visit(start);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wide_scan_for_unindented_lines_agrees_with_a_plain_one() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..2000 {
            let text: Vec<u8> = (0..random.usize(..60))
                .map(|_| *random.choice(b"\n\n\naZ@[`{ \xe1").unwrap())
                .collect();
            let starts_so = |&at: &usize| text[at - 1] == b'\n' && text[at].is_ascii_alphabetic();
            let mut found = Vec::new();
            each_unindented_line(&text, |start| found.push(start));
            assert_eq!(found, (1..text.len()).filter(starts_so).collect::<Vec<_>>());
        }
    }
}
