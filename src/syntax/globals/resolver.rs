//! Says what a tree's macros do to their arguments, as one file sees them.
//!
//! An effect is derived when first needed, by analysing the macro's body as code. It depends on
//! nothing but the tree, so labels are the same in any order of queries and on any number of threads.

use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};

use super::derive::derive;
use super::macros::{MacroId, MacroTable, hash_of_name};
use super::tables::Globals;
use super::visibility::Nearness;
use crate::model::Access;
use crate::syntax::Language;
use crate::syntax::conventions::{is_capitals, is_named_as_loop};
use crate::syntax::tokens::{Buffers, Group, lex};
use crate::syntax::usage::{
    Effect, Effects, MacroLookup, OF_FUNCTION, effect_at, known_effects, strength,
};

/// How many macros deep an effect is followed. This also ends cycles.
const DEEPEST: u8 = 16;
/// How many of the files that define a macro equally near have a say in its effects.
const MOST_VOTERS: usize = 15;
/// How many of one file's definitions of a macro are read.
const MOST_BRANCHES: usize = 16;

/// Looks macros up as one file sees them.
pub struct Resolver<'a> {
    globals: &'a Globals,
    file: u32,
    /// How many more macros deep an effect may be followed.
    depth: u8,
    /// The macro being derived, whose name is not expanded again.
    own: Option<u64>,
    /// Indexes into `known`, or `None` for a name that is no macro.
    seen: HashMap<u64, Option<u32>>,
    known: Vec<Effects>,
    /// The names of the file's own functions, which no header's macro can be meant by.
    functions: HashSet<u64>,
    private_headers: OnceCell<HashSet<u32>>,
}

impl MacroLookup for Resolver<'_> {
    fn effect(&mut self, name: &str, position: usize) -> Option<Effect> {
        let hash = hash_of_name(name);
        let index = self.seen.get(&hash).copied().unwrap_or_else(|| {
            let effects = self.resolve(name, hash);
            let index = effects.map(|_| self.known.len() as u32);
            self.known.extend(effects);
            self.seen.insert(hash, index);
            index
        });
        Some(effect_at(&self.known[index? as usize], position))
    }
}

impl<'a> Resolver<'a> {
    pub fn new(globals: &'a Globals, file: u32) -> Self {
        Self {
            globals,
            file,
            depth: DEEPEST,
            own: None,
            seen: HashMap::default(),
            known: Vec::new(),
            functions: HashSet::default(),
            private_headers: OnceCell::new(),
        }
    }

    pub fn note_function(&mut self, name: &str) {
        self.functions.insert(hash_of_name(name));
    }

    fn macros(&self) -> &'a MacroTable {
        self.globals.macros()
    }

    fn resolve(&self, name: &str, hash: u64) -> Option<Effects> {
        if self.own == Some(hash) || self.depth == 0 {
            return None;
        }
        match self.macros().nearest(self.globals.files(), hash, self.file) {
            Some((Nearness::SameFile, found)) => self.vote(&found, name),
            _ if self.functions.contains(&hash) => Some(OF_FUNCTION),
            Some((Nearness::Elsewhere(_), found)) => self.resolve_distant(name, &found),
            Some((_, found)) => self.vote(&found, name),
            None => known_effects(name).copied(),
        }
    }

    /// A macro of an unrelated folder counts if its header is included. Otherwise `set(a)` may well be
    /// a function, though `SET(a)` and `for_each_thing(a)` cannot be.
    fn resolve_distant(&self, name: &str, found: &[MacroId]) -> Option<Effects> {
        let headers = self
            .private_headers
            .get_or_init(|| self.globals.private_headers(self.file));
        let is_included = |id: &MacroId| headers.contains(&id.file);
        let included: Vec<_> = found.iter().copied().filter(is_included).collect();
        self.vote(&included, name)
            .or_else(|| known_effects(name).copied())
            .or_else(|| {
                (is_capitals(name) || is_named_as_loop(name)).then(|| self.vote(found, name))?
            })
    }

    /// One file's definitions are `#if` branches, and all count. Between files, most votes win.
    fn vote(&self, found: &[MacroId], name: &str) -> Option<Effects> {
        let votes: Vec<Effects> = found
            .chunk_by(|one, other| one.file == other.file)
            .take(MOST_VOTERS)
            .filter_map(|branches| {
                let each = branches
                    .iter()
                    .take(MOST_BRANCHES)
                    .map(|&id| self.derived(id, name));
                each.reduce(|one, other| std::array::from_fn(|at| one[at].merge(other[at])))
            })
            .collect();
        if votes.len() < 2 {
            return votes.first().copied();
        }
        Some(std::array::from_fn(|at| {
            let effects = || {
                votes
                    .iter()
                    .map(|vote| vote[at])
                    .filter(|&effect| effect != Effect::default())
            };
            let support = |effect: &Effect| {
                effects()
                    .filter(|other| other.access == effect.access)
                    .count()
            };
            // A header meant for the assembler can look like a declaration, so that loses a tie.
            let weight = |effect: &Effect| {
                effect
                    .access
                    .filter(|&access| access != Access::Declare)
                    .map(strength)
            };
            effects()
                .max_by_key(|effect| (support(effect), weight(effect)))
                .unwrap_or_default()
        }))
    }

    fn derived(&self, id: MacroId, name: &str) -> Effects {
        self.macros().remember(id, self.depth, || {
            let definition = self.globals.macro_definition(id);
            let mut inner = Self {
                depth: self.depth - 1,
                own: Some(hash_of_name(name)),
                ..Self::new(self.globals, id.file)
            };
            let mut buffers = Buffers::default();
            let mut code = lex(
                &mut buffers,
                definition.text,
                Language::C.dialect(),
                Group::File,
                0,
            );
            Language::C.read_structure(&mut code);
            let effects = derive(&code, &mut inner);
            // A macro that calls the function of its own name is a wrapper, and does what it says.
            let is_wrapper = definition.text.matches(name).nth(1).is_some();
            let is_stand_in = definition.is_also_function && !is_wrapper;
            if is_stand_in && !effects.iter().all(Effect::only_reads) {
                OF_FUNCTION
            } else {
                effects
            }
        })
    }
}
