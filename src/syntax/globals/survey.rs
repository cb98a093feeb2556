//! A quick look at one file for what other files need of it. It runs on all of a tree before any
//! file is analysed, so it does not lex. Outside headers, a directive within a comment counts too.

use std::ops::Range;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};
use wide::u8x16;

use super::declared_names::each_declared_name;
use super::excerpts::{Excerpt, Excerpts};
use super::skim::{Body, BodyKind, Skimmed, skim};
use super::visibility::is_compiled;
use crate::model::Alphabet;
use crate::syntax::Language;
use crate::syntax::tokens::{logical_line_end, starts_line};

/// What a survey keeps excerpts of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shelf {
    /// `NAME(a) body`
    FunctionMacros,
    /// `NAME body`, unless the body is plainly a number or a string.
    ObjectMacros,
    /// A top-level statement, less the insides of functions, enumerations and initialisers.
    Statements,
}

/// A file's `#include`s, its `#define`s and, if others include it, its declarations. It has their text,
/// and so stands alone.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Survey {
    /// Empty, like the rest, if the file's language has no macros.
    path: Box<str>,
    /// What each `#include` names, and a line feed.
    includes: String,
    /// By [`Shelf`].
    shelves: [Excerpts; 3],
    /// The hash of each name that a statement may declare, and the statement's number.
    declared: Vec<(u64, u32)>,
    /// The function-like macros whose names the file also gives to functions, as in another `#if` branch.
    stand_ins: Vec<u32>,
    /// It is known to have nothing but directives and comments.
    lacks_statements: bool,
}

#[inline]
pub fn hash_of_name(name: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64(name.as_bytes())
}

/// The name that the excerpt of a macro starts with.
pub fn macro_name(definition: &str) -> &str {
    Alphabet::Code.name_from(definition, 0)
}

impl Survey {
    pub fn of(path: &str, language: Language, text: &str) -> Self {
        Self::read(path, language, text, !is_compiled(path))
    }

    /// For a file that is compiled and also included: see `Globals::included_sources`.
    pub fn with_declarations(path: &str, language: Language, text: &str) -> Self {
        Self::read(path, language, text, true)
    }

    fn read(path: &str, language: Language, text: &str, with_declarations: bool) -> Self {
        if !language.has_macros() {
            return Self::default();
        }
        let mut writer = Writer {
            text,
            survey: Self {
                path: path.into(),
                ..Self::default()
            },
            counted: 0,
            line: 1,
        };
        if with_declarations {
            writer.survey.lacks_statements = !skim(text, &mut writer);
        } else {
            for hash in memchr::memchr_iter(b'#', text.as_bytes()) {
                if starts_line(text, hash) {
                    writer.directive(hash..logical_line_end(text.as_bytes(), hash));
                }
            }
        }
        writer.finish()
    }

    pub(in crate::syntax) fn path(&self) -> &str {
        &self.path
    }

    pub(super) fn includes(&self) -> impl Iterator<Item = &str> {
        self.includes.split_terminator('\n')
    }

    pub(in crate::syntax) fn shelf(&self, shelf: Shelf) -> &Excerpts {
        &self.shelves[shelf as usize]
    }

    /// Visits the hash of each name that a shelf has, with the number of its excerpt.
    pub(super) fn each_name(&self, shelf: Shelf, mut visit: impl FnMut(u64, u32)) {
        if shelf == Shelf::Statements {
            self.declared
                .iter()
                .for_each(|&(hash, number)| visit(hash, number));
        } else {
            for (number, Excerpt { text, .. }) in self.shelf(shelf).iter() {
                visit(hash_of_name(macro_name(text)), number);
            }
        }
    }

    pub(super) fn has_code(&self) -> bool {
        !self.path.is_empty()
            && (!self.lacks_statements || self.shelves.iter().any(|shelf| shelf.count() > 0))
    }

    pub(super) fn is_stand_in(&self, function_macro: u32) -> bool {
        self.stand_ins.binary_search(&function_macro).is_ok()
    }
}

struct Writer<'a> {
    text: &'a str,
    survey: Survey,
    /// The offset up to which lines have been counted, and its line.
    counted: usize,
    line: u32,
}

fn count_feeds(text: &str) -> u32 {
    memchr::memchr_iter(b'\n', text.as_bytes()).count() as u32
}

impl Writer<'_> {
    /// A statement is written after the directives within it, so `offset` may go back.
    fn line_at(&mut self, offset: usize) -> u32 {
        if offset < self.counted {
            return self.line - count_feeds(&self.text[offset..self.counted]);
        }
        self.line += count_feeds(&self.text[self.counted..offset]);
        self.counted = offset;
        self.line
    }

    fn finish(self) -> Survey {
        let mut survey = self.survey;
        let macros = survey.shelf(Shelf::FunctionMacros);
        if macros.count() > 0 {
            let names = macros.iter().map(|(_, it)| macro_name(it.text));
            let functions = declared_functions(self.text, &names.collect());
            let stand_ins = macros
                .iter()
                .filter(|(_, it)| functions.contains(macro_name(it.text)));
            survey.stand_ins = stand_ins.map(|(number, _)| number).collect();
        }
        survey.includes.shrink_to_fit();
        survey.declared.shrink_to_fit();
        survey.shelves.iter_mut().for_each(Excerpts::shrink);
        survey
    }
}

impl Skimmed for Writer<'_> {
    #[inline]
    fn directive(&mut self, span: Range<usize>) {
        let directive = self.text[span.start + 1..span.end].trim_ascii_start();
        if let Some(name) = directive.strip_prefix("include").and_then(included_name) {
            self.survey.includes.extend([name, "\n"]);
        } else if let Some(rest) = directive.strip_prefix("define")
            && let Some(definition) = rest.strip_prefix([' ', '\t']).map(str::trim_ascii)
            && let Some(shelf) = shelf_of_macro(definition)
        {
            let line = self.line_at(span.start);
            let shelf = &mut self.survey.shelves[shelf as usize];
            shelf.write(definition);
            shelf.end(line);
        }
    }

    fn statement(&mut self, span: Range<usize>, bodies: &[Body]) {
        let Survey {
            shelves, declared, ..
        } = &mut self.survey;
        let (number, known) = (shelves[Shelf::Statements as usize].count(), declared.len());
        each_declared_name(&self.text[span.clone()], span.start, bodies, &mut |name| {
            declared.push((hash_of_name(name), number));
        });
        if declared.len() == known {
            return;
        }
        let line = self.line_at(span.start);
        let shelf = &mut self.survey.shelves[Shelf::Statements as usize];
        let mut from = span.start;
        for body in bodies.iter().filter(|body| body.kind != BodyKind::Record) {
            shelf.write(&self.text[from..=body.span.start]);
            // A name may follow, and must keep its line.
            if body.kind == BodyKind::Values {
                (0..count_feeds(&self.text[body.span.clone()])).for_each(|_| shelf.write("\n"));
            }
            from = body.span.end - 1;
        }
        shelf.write(&self.text[from..span.end]);
        shelf.end(line);
    }
}

/// The `a/b.h` of ` <a/b.h>` or ` "a/b.h"`.
fn included_name(rest: &str) -> Option<&str> {
    let quoted = rest.trim_ascii_start().strip_prefix(['"', '<'])?;
    quoted.split(['"', '<', '>', '\n']).next()
}

/// `None` for a macro that can stand for no type, member or pointer, as most of a tree's cannot.
#[inline]
fn shelf_of_macro(definition: &str) -> Option<Shelf> {
    let name = macro_name(definition);
    let rest = &definition.as_bytes()[name.len()..];
    if name.is_empty() || rest.first() == Some(&b'(') {
        return (!name.is_empty()).then_some(Shelf::FunctionMacros);
    }
    let first = rest
        .iter()
        .find(|byte| !matches!(byte, 0..=b' ' | b'(' | b'\\'))?;
    let is_plain = matches!(first, b'0'..=b'9' | b'"' | b'\'' | b'-' | b'~' | b'/');
    (!is_plain || definition.contains("->")).then_some(Shelf::ObjectMacros)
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
