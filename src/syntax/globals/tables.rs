//! The surveys of a whole tree, and the tables that are made from them on first use.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};

use super::declared_names::type_names;
use super::excerpts::Excerpt;
use super::files::{Files, Layout};
use super::index::{Entry, Index};
use super::memo::Memo;
use super::survey::{Shelf, Survey, hash_of_name, macro_name};
use super::visibility::{Seat, is_compiled};
use crate::model::NameSet;
use crate::syntax::usage::MacroEffects;

/// It refers to no text outside itself, and the same tree always serialises to the same bytes.
/// Files are numbered in the order in which they are added.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Globals {
    surveys: Vec<Survey>,
    #[serde(skip)]
    tables: Tables,
}

#[derive(Debug, Default)]
struct Tables {
    layout: OnceLock<Layout>,
    /// By [`Shelf`].
    names: [OnceLock<Index>; 3],
    /// By function-like macro, and by the depth that was left to follow it.
    effects: Memo<(Entry, u8), MacroEffects>,
}

impl FromIterator<Survey> for Globals {
    fn from_iter<I: IntoIterator<Item = Survey>>(surveys: I) -> Self {
        Self {
            surveys: surveys.into_iter().collect(),
            ..Self::default()
        }
    }
}

/// What a compiled file defines is kept apart from every other file's.
fn private_key(hash: u64, file: u32) -> u64 {
    hash ^ u64::from(file + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

impl Globals {
    pub fn push(&mut self, survey: Survey) {
        self.surveys.push(survey);
        // Every other table is made after this one.
        if self.tables.layout.get().is_some() {
            self.tables = Tables::default();
        }
    }

    /// Takes a fuller survey of the same file.
    pub fn replace(&mut self, file: u32, survey: Survey) {
        self.surveys[file as usize] = survey;
        self.tables.names = Default::default();
    }

    pub fn surveys(&self) -> &[Survey] {
        &self.surveys
    }

    /// About what the surveys take.
    pub fn heap_bytes(&self) -> usize {
        self.surveys.iter().map(Survey::size).sum()
    }

    /// Makes the tables now, and not on first use.
    pub fn build_tables(&self) {
        for shelf in [
            Shelf::FunctionMacros,
            Shelf::ObjectMacros,
            Shelf::Statements,
        ] {
            self.names(shelf);
        }
    }

    pub fn file_count(&self) -> usize {
        self.surveys.len()
    }

    /// The compiled files that another file includes, in order. Once all files are surveyed, each of
    /// these is to be surveyed again with [`Survey::with_declarations`].
    pub fn included_sources(&self) -> Vec<u32> {
        let mut sources = Vec::new();
        for survey in &self.surveys {
            for included in survey.includes().filter(|included| is_compiled(included)) {
                sources.extend(self.resolve_include(survey.path(), included));
            }
        }
        sources.sort_unstable();
        sources.dedup();
        sources
    }

    /// The compiled files that a compiled file shares a translation unit with: those that it includes, and
    /// those that are included beside it.
    pub fn joined_sources(&self, file: u32) -> Vec<u32> {
        let files = self.files();
        let includers = files
            .in_order()
            .filter(|(_, survey)| survey.includes().any(is_compiled));
        let units =
            includers.filter(|&(unit, _)| unit == file || files.included_by(unit).contains(&file));
        let included = units.flat_map(|(unit, _)| files.included_by(unit));
        included
            .copied()
            .filter(|&other| is_compiled(files.path(other)))
            .collect()
    }

    /// These names of types, and those that headers declare or define with one of them held by value.
    pub fn names_built_on(&self, types: &NameSet) -> NameSet {
        let mut names = types.clone();
        for shelf in [Shelf::Statements, Shelf::FunctionMacros] {
            for (_, survey) in self.files().in_order() {
                for number in survey
                    .shelf(shelf)
                    .naming(types, |after| !after.trim_ascii_start().starts_with('*'))
                {
                    let text = survey.shelf(shelf).get(number).text;
                    match shelf {
                        Shelf::Statements => names.extend(type_names(text)),
                        _ => names.extend([macro_name(text)]),
                    }
                }
            }
        }
        names
    }

    /// Whether a file has anything but `#define`s of numbers, as generated headers do not.
    pub fn has_code(&self, file: u32) -> bool {
        self.surveys
            .get(file as usize)
            .is_some_and(Survey::has_code)
    }

    /// Empty for a file of a language that has no macros.
    pub fn path(&self, file: u32) -> &str {
        self.surveys.get(file as usize).map_or("", Survey::path)
    }

    /// The files that may be meant by `#include "included"` in the file at the path `from`.
    pub fn resolve_include(&self, from: &str, included: &str) -> Vec<u32> {
        self.files().meant_by(Seat::of(from), included)
    }

    pub(in crate::syntax) fn files(&self) -> Files<'_> {
        Files {
            surveys: &self.surveys,
            layout: self
                .tables
                .layout
                .get_or_init(|| Layout::new(&self.surveys)),
        }
    }

    fn names(&self, shelf: Shelf) -> &Index {
        self.tables.names[shelf as usize].get_or_init(|| {
            let mut all = Vec::new();
            for (file, survey) in self.files().in_order() {
                let is_private = is_compiled(survey.path());
                survey.each_name(shelf, |hash, number| {
                    let key = if is_private {
                        private_key(hash, file)
                    } else {
                        hash
                    };
                    all.push((key, Entry { file, number }));
                });
            }
            all.dedup();
            Index::new(all)
        })
    }

    /// What headers have under a name, in the order of their seats.
    pub(in crate::syntax) fn in_headers(&self, shelf: Shelf, name: &str) -> &[Entry] {
        self.names(shelf).get(hash_of_name(name))
    }

    /// What one compiled file has under a name.
    pub(in crate::syntax) fn in_source(&self, shelf: Shelf, name: &str, file: u32) -> &[Entry] {
        let has_any = |survey: &&Survey| survey.shelf(shelf).count() > 0;
        let survey = self.surveys.get(file as usize).filter(has_any);
        survey.map_or(&[], |_| {
            self.names(shelf).get(private_key(hash_of_name(name), file))
        })
    }

    pub(in crate::syntax) fn excerpt(&self, shelf: Shelf, entry: Entry) -> Excerpt<'_> {
        self.surveys[entry.file as usize]
            .shelf(shelf)
            .get(entry.number)
    }

    pub(super) fn effects(&self) -> &Memo<(Entry, u8), MacroEffects> {
        &self.tables.effects
    }
}
