//! A quick look at one file for what other files need of it. It runs on all of a tree before any
//! file is analysed, so it does not lex. Outside headers, a directive within a comment counts too.

use std::cell::RefCell;
use std::ops::Range;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::declared_names::each_declared_name;
use super::excerpts::{Excerpt, Excerpts};
use super::skim::{Body, BodyKind, Skimmed, skim};
use super::visibility::is_compiled;
use crate::model::Alphabet;
use crate::model::block::{Block, equal, letters, ones};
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
        let depth = if is_compiled(path) {
            Depth::Macros
        } else {
            Depth::Declarations
        };
        Self::read(path, language, text, depth)
    }

    /// For a file that is compiled and also included: see `Globals::included_sources`.
    pub fn with_declarations(path: &str, language: Language, text: &str) -> Self {
        Self::read(path, language, text, Depth::Declarations)
    }

    /// For a file that will not be analysed. What a compiled file defines is then of use to no other.
    pub fn for_others(path: &str, language: Language, text: &str) -> Self {
        let depth = if is_compiled(path) {
            Depth::Includes
        } else {
            Depth::Declarations
        };
        Self::read(path, language, text, depth)
    }

    fn read(path: &str, language: Language, text: &str, depth: Depth) -> Self {
        // Its buffers are copied at their final size, which costs less than growing each file's own.
        thread_local!(static DRAFT: RefCell<Survey> = RefCell::default());
        if !language.has_macros() {
            return Self::default();
        }
        DRAFT.with_borrow_mut(|survey| {
            survey.includes.clear();
            survey.declared.clear();
            survey.shelves.iter_mut().for_each(Excerpts::clear);
            let mut writer = Writer {
                text,
                depth,
                survey,
                counted: 0,
                line: 1,
            };
            let lacks_statements = depth == Depth::Declarations && !skim(text, &mut writer);
            if depth < Depth::Declarations {
                for hash in memchr::memchr_iter(b'#', text.as_bytes()) {
                    writer.directive_at(hash);
                }
            }
            Self {
                path: path.into(),
                lacks_statements,
                stand_ins: stand_ins(text, survey.shelf(Shelf::FunctionMacros)),
                ..survey.clone()
            }
        })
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

    pub(super) fn size(&self) -> usize {
        let shelves: usize = self.shelves.iter().map(Excerpts::heap_bytes).sum();
        size_of::<Self>() + self.includes.len() + size_of_val(&self.declared[..]) + shelves
    }

    pub(super) fn has_code(&self) -> bool {
        !self.path.is_empty()
            && (!self.lacks_statements || self.shelves.iter().any(|shelf| shelf.count() > 0))
    }

    pub(super) fn is_stand_in(&self, function_macro: u32) -> bool {
        self.stand_ins.binary_search(&function_macro).is_ok()
    }
}

/// How much of a file is surveyed. Each has all of the one before.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Depth {
    Includes,
    Macros,
    Declarations,
}

struct Writer<'a> {
    text: &'a str,
    depth: Depth,
    survey: &'a mut Survey,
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

    /// Takes in the directive that a `#` starts, if it starts one.
    #[inline]
    fn directive_at(&mut self, hash: usize) {
        let text = self.text.as_bytes();
        if (self.depth > Depth::Includes || text.get(hash + 1) != Some(&b'd'))
            && starts_line(self.text, hash)
        {
            self.directive(hash..logical_line_end(text, hash));
        }
    }
}

fn stand_ins(text: &str, macros: &Excerpts) -> Vec<u32> {
    if macros.count() == 0 {
        return Vec::new();
    }
    let names = macros.iter().map(|(_, it)| macro_name(it.text));
    let functions = declared_functions(text, &names.collect());
    let stand_ins = macros
        .iter()
        .filter(|(_, it)| !functions.is_empty() && functions.contains(macro_name(it.text)));
    stand_ins.map(|(number, _)| number).collect()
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
        } = &mut *self.survey;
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

/// Visits the start of each line after the first that starts with an ASCII letter.
fn each_unindented_line(text: &[u8], mut visit: impl FnMut(usize)) {
    for start in (0..text.len()).step_by(Block::BYTES) {
        let feeds = Block::at(text, start).bits(|it| equal(it, b'\n'));
        ones(feeds & Block::at(text, start + 1).bits(letters))
            .for_each(|feed| visit(start + feed + 1));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wide_scan_for_unindented_lines_agrees_with_a_plain_one() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..2000 {
            let text: Vec<u8> = (0..random.usize(..150))
                .map(|_| *random.choice(b"\n\n\naZ@[`{ \xe1").unwrap())
                .collect();
            let starts_so = |&at: &usize| text[at - 1] == b'\n' && text[at].is_ascii_alphabetic();
            let mut found = Vec::new();
            each_unindented_line(&text, |start| found.push(start));
            assert_eq!(found, (1..text.len()).filter(starts_so).collect::<Vec<_>>());
        }
    }
}
