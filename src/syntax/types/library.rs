//! What the headers of a tree declare and define, as one file sees them.

use std::cell::OnceCell;
use std::sync::Arc;

use super::declared::{Declared, Setting, read_statement};
use super::macros::Macro;
use super::piece::Splice;
use crate::syntax::globals::{
    Entry, Globals, MOST_CANDIDATES, Memo, Nearness, Reach, Shelf, is_compiled, nearness,
};
use crate::syntax::tokens::Group;
use crate::syntax::{Language, Tag};

/// The excerpts of a tree's globals that have been parsed so far. It changes time, and never a result.
#[derive(Debug, Default)]
pub struct Declarations {
    macros: Memo<(Shelf, Entry), Arc<Macro>>,
    statements: Memo<Entry, Arc<[Arc<Declared>]>>,
}

/// How sure it is that a file sees something, from the least.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sight {
    #[default]
    None,
    /// No `#include` that could be followed leads to it, but it is the nearest of its name.
    Near,
    Included,
    Own,
}

pub struct Seen<T> {
    pub sight: Sight,
    pub all: Vec<T>,
}

impl<T> Default for Seen<T> {
    fn default() -> Self {
        Self {
            sight: Sight::None,
            all: Vec::new(),
        }
    }
}

pub struct Library<'a> {
    pub globals: &'a Globals,
    parsed: &'a Declarations,
    pub file: u32,
    reach: OnceCell<Reach>,
    sources: OnceCell<Vec<u32>>,
}

impl<'a> Library<'a> {
    pub fn new(globals: &'a Globals, parsed: &'a Declarations, file: u32) -> Self {
        Self {
            globals,
            parsed,
            file,
            reach: OnceCell::new(),
            sources: OnceCell::new(),
        }
    }

    pub fn seen_from(&self, file: u32) -> Self {
        Self::new(self.globals, self.parsed, file)
    }

    pub fn parse_macro(&self, shelf: Shelf, entry: Entry) -> Arc<Macro> {
        self.parsed.macros.get((shelf, entry), || {
            let excerpt = self.globals.excerpt(shelf, entry);
            Arc::new(Macro::parse(excerpt.text, entry.file, excerpt.line))
        })
    }

    /// Its macros are those that its own header sees.
    pub fn parse_statement(&self, entry: Entry) -> Arc<[Arc<Declared>]> {
        self.parsed.statements.get(entry, || {
            let excerpt = self.globals.excerpt(Shelf::Statements, entry);
            let feeds: Vec<_> = memchr::memchr_iter(b'\n', excerpt.text.as_bytes()).collect();
            let setting = Setting {
                file: entry.file,
                language: Language::of_path(Some(self.globals.files().path(entry.file))),
                top: Group::File,
                line_at: &|origin| {
                    excerpt.line + feeds.partition_point(|&feed| feed < origin) as u32
                },
            };
            let mut statement = Splice::default();
            statement.spell(excerpt.text, 0);
            let home = self.seen_from(entry.file);
            read_statement(statement, &setting, &mut |name| {
                home.macros(name).all.into()
            })
            .into()
        })
    }

    /// Each distinct definition of a macro, of either kind.
    pub fn macros(&self, name: &str) -> Seen<Arc<Macro>> {
        let [called, plain] = [Shelf::FunctionMacros, Shelf::ObjectMacros].map(|shelf| {
            self.seen(shelf, name, &|entry, all| {
                all.push(self.parse_macro(shelf, entry))
            })
        });
        let sight = called.sight.max(plain.sight);
        let best = [called, plain]
            .into_iter()
            .filter(|seen| seen.sight == sight);
        Seen {
            sight,
            all: best.flat_map(|seen| seen.all).collect(),
        }
    }

    fn add_declared(
        &self,
        entry: Entry,
        name: &str,
        wanted: fn(Tag) -> bool,
        all: &mut Vec<Arc<Declared>>,
    ) {
        let declared = self.parse_statement(entry);
        all.extend(
            declared
                .iter()
                .filter(|it| *it.name == *name && wanted(it.tag))
                .cloned(),
        );
    }

    /// The declarations of a name that are `wanted`.
    pub fn declarations(&self, name: &str, wanted: fn(Tag) -> bool) -> Seen<Arc<Declared>> {
        self.seen(Shelf::Statements, name, &|entry, all| {
            self.add_declared(entry, name, wanted, all)
        })
    }

    /// Those of the files that this one includes, for a name that it declares itself too. Unless they
    /// declare the same thing, they are in other `#if` branches.
    pub fn rivals(&self, name: &str, wanted: fn(Tag) -> bool) -> Vec<Arc<Declared>> {
        let mut all = Vec::new();
        let in_headers = self.included(self.globals.in_headers(Shelf::Statements, name));
        for entry in self.in_sources(Shelf::Statements, name).chain(in_headers) {
            if entry.file != self.file {
                self.add_declared(entry, name, wanted, &mut all);
            }
        }
        all
    }

    /// What a compiled file has, with the compiled files that it includes.
    fn in_sources(&self, shelf: Shelf, name: &str) -> impl Iterator<Item = Entry> {
        let sources = self.sources.get_or_init(|| {
            let files = self.globals.files();
            let own = [self.file].into_iter();
            own.chain(files.included_by(self.file).iter().copied())
                .filter(|&file| is_compiled(files.path(file)))
                .collect()
        });
        sources
            .iter()
            .flat_map(move |&file| self.globals.in_source(shelf, name, file).iter().copied())
    }

    /// What `read` makes of the entries that this file is surest to see, of those that it makes anything of.
    fn seen<T>(&self, shelf: Shelf, name: &str, read: &dyn Fn(Entry, &mut Vec<T>)) -> Seen<T> {
        let files = self.globals.files();
        let user = files.seat(self.file);
        let gather = |sight, entries: &mut dyn Iterator<Item = Entry>| {
            let mut all = Vec::new();
            entries.for_each(|entry| read(entry, &mut all));
            (!all.is_empty()).then_some(Seen { sight, all })
        };
        if let Some(seen) = gather(Sight::Own, &mut self.in_sources(shelf, name)) {
            return seen;
        }
        let entries = self.globals.in_headers(shelf, name);
        if entries.is_empty() {
            return Seen::default();
        }
        let nearest = files.nearest(user, entries);
        let is_above = nearest.nearness > Nearness::Public;
        let is_only = entries[0].file == entries[entries.len() - 1].file;
        let sure = match nearest.nearness {
            Nearness::SameFile => gather(Sight::Own, &mut nearest.entries()),
            // With no rival it would be chosen either way, so the includes need not be followed.
            _ if is_above && is_only => gather(Sight::Included, &mut nearest.entries()),
            _ => None,
        };
        // A header may rely on what its users include, but a source has its own includes.
        let may_guess =
            (is_above || !is_compiled(files.path(self.file))) && nearest.count() <= MOST_CANDIDATES;
        let included = || {
            let mut included = self.included(entries);
            // Where only platforms have it, the build may make another platform use the common one.
            if is_above
                && !included.is_empty()
                && included
                    .iter()
                    .all(|entry| self.nearness(entry) == Nearness::Public)
            {
                included.extend(nearest.entries());
            }
            gather(Sight::Included, &mut included.into_iter())
        };
        sure.or_else(included)
            .or_else(|| gather(Sight::Near, &mut nearest.entries().filter(|_| may_guess)))
            .unwrap_or_default()
    }

    fn nearness(&self, entry: &Entry) -> Nearness {
        nearness(self.globals.path(self.file), self.globals.path(entry.file))
    }

    /// Those that the file includes. One that lies within a platform's folder sees no other platform's.
    fn included(&self, entries: &[Entry]) -> Vec<Entry> {
        let files = self.globals.files();
        let reach = || self.reach.get_or_init(|| files.reach(self.file));
        let mut included: Vec<_> = entries
            .iter()
            .copied()
            .filter(|entry| reach().holds(entry.file))
            .collect();
        let is_own_platform = |entry: &Entry| {
            files.seat(entry.file).is_public && self.nearness(entry) > Nearness::Above(0)
        };
        if included.len() > 1 && included.iter().any(is_own_platform) {
            included.retain(|entry| self.nearness(entry) != Nearness::Public);
        }
        included
    }
}
