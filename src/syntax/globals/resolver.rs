//! Says what a tree's macros do to their arguments, as one file sees them.
//!
//! An effect is derived when first needed, by analysing the macro's body as code. It depends on
//! nothing but the tree, so labels are the same in any order of queries and on any number of threads.

use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};

use super::derive::derive;
use super::files::Reach;
use super::index::Entry;
use super::survey::{Shelf, hash_of_name};
use super::tables::Globals;
use super::visibility::Nearness;
use crate::compact_sort::CompactSort;
use crate::model::Access;
use crate::syntax::Language;
use crate::syntax::conventions::{is_capitals, is_named_as_loop};
use crate::syntax::tokens::{Buffers, Group, lex};
use crate::syntax::usage::{
    Effect, MacroEffects, MacroLookup, OF_FUNCTION, effect_at, known_effects, strength,
};

/// How many macros deep an effect is followed. This also ends cycles.
const DEEPEST: u8 = 16;
/// How many of the files that define a macro equally near have a say in its effects.
const MOST_VOTERS: usize = 15;
/// How many of one file's definitions of a macro are read.
const MOST_BRANCHES: usize = 16;

/// The macros that one file's analysis met, by the hashes of their names and in the order of those.
#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct SeenMacros(Vec<(u64, MacroEffects)>);

impl SeenMacros {
    pub fn has(&self, name: &str) -> bool {
        self.0
            .binary_search_by_key(&hash_of_name(name), |(hash, _)| *hash)
            .is_ok()
    }
}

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
    known: Vec<MacroEffects>,
    /// The names of the file's own functions, which no header's macro can be meant by.
    functions: HashSet<u64>,
    private_headers: OnceCell<Reach>,
    /// If present, it is asked in place of the globals.
    recalled: Option<&'a SeenMacros>,
}

impl MacroLookup for Resolver<'_> {
    fn effect(&mut self, name: &str, position: usize) -> Option<Effect> {
        Some(effect_at(&self.look_up(name)?.each, position))
    }

    fn takes_member(&mut self, name: &str, position: usize) -> bool {
        self.look_up(name)
            .is_some_and(|effects| effects.takes_member(position))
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
            recalled: None,
        }
    }

    pub fn recalling(unused: &'a Globals, seen: &'a SeenMacros) -> Self {
        Self {
            recalled: Some(seen),
            ..Self::new(unused, 0)
        }
    }

    /// What [`Self::recalling`] needs to give the same answers again.
    pub fn seen_macros(&self) -> SeenMacros {
        let known = self
            .seen
            .iter()
            .filter_map(|(&hash, &index)| Some((hash, self.known[index? as usize])));
        let is_function = |hash, effects: MacroEffects| {
            self.functions.contains(&hash) && effects == OF_FUNCTION.into()
        };
        let mut seen: Vec<_> = known
            .filter(|&(hash, effects)| !is_function(hash, effects))
            .collect();
        seen.compact_sort_by_key(|&(hash, _)| hash);
        SeenMacros(seen)
    }

    pub fn note_function(&mut self, name: &str) {
        self.functions.insert(hash_of_name(name));
    }

    #[inline]
    fn look_up(&mut self, name: &str) -> Option<&MacroEffects> {
        let hash = hash_of_name(name);
        let index = self.seen.get(&hash).copied().unwrap_or_else(|| {
            let effects = self.resolve(name, hash);
            let index = effects.map(|_| self.known.len() as u32);
            self.known.extend(effects);
            self.seen.insert(hash, index);
            index
        });
        Some(&self.known[index? as usize])
    }

    fn resolve(&self, name: &str, hash: u64) -> Option<MacroEffects> {
        if let Some(SeenMacros(seen)) = self.recalled {
            let found = seen
                .binary_search_by_key(&hash, |&(hash, _)| hash)
                .ok()
                .map(|at| seen[at].1);
            return found.or_else(|| self.functions.contains(&hash).then(|| OF_FUNCTION.into()));
        }
        if self.own == Some(hash) || self.depth == 0 {
            return None;
        }
        let own = self
            .globals
            .in_source(Shelf::FunctionMacros, name, self.file);
        if !own.is_empty() {
            return self.vote(own.iter().copied(), name);
        }
        let all = self.globals.in_headers(Shelf::FunctionMacros, name);
        let files = self.globals.files();
        let found = (!all.is_empty()).then(|| files.nearest(files.seat(self.file), all));
        match found {
            Some(found) if found.nearness == Nearness::SameFile => self.vote(found.entries(), name),
            _ if self.functions.contains(&hash) => Some(OF_FUNCTION.into()),
            Some(found) if found.nearness < Nearness::Public => {
                self.resolve_distant(name, found.entries())
            }
            Some(found) => self.vote(found.entries(), name),
            None => known_effects(name).map(|&effects| effects.into()),
        }
    }

    /// A macro of an unrelated folder counts if its header is included. Otherwise `set(a)` may well be
    /// a function, though `SET(a)` and `for_each_thing(a)` cannot be.
    fn resolve_distant(
        &self,
        name: &str,
        found: impl Iterator<Item = Entry> + Clone,
    ) -> Option<MacroEffects> {
        let files = self.globals.files();

        let headers = self
            .private_headers
            .get_or_init(|| files.private_reach(self.file));
        self.vote(
            found.clone().filter(|entry| headers.holds(entry.file)),
            name,
        )
        .or_else(|| known_effects(name).map(|&effects| effects.into()))
        .or_else(|| {
            (is_capitals(name) || is_named_as_loop(name)).then(|| self.vote(found, name))?
        })
    }

    /// One file's definitions are `#if` branches, and all count. Between files, most votes win.
    fn vote(&self, found: impl Iterator<Item = Entry>, name: &str) -> Option<MacroEffects> {
        let found: Vec<_> = found.take(MOST_VOTERS * MOST_BRANCHES).collect();
        let votes: Vec<MacroEffects> = found
            .chunk_by(|one, other| one.file == other.file)
            .take(MOST_VOTERS)
            .filter_map(|branches| {
                let each = branches.iter().take(MOST_BRANCHES);
                each.map(|&entry| self.derived(entry, name))
                    .reduce(MacroEffects::merge)
            })
            .collect();
        if votes.len() < 2 {
            return votes.first().copied();
        }
        Some(MacroEffects {
            each: std::array::from_fn(|at| likeliest(votes.iter().map(move |vote| vote.each[at]))),
            members: votes.iter().fold(0, |all, vote| all | vote.members),
        })
    }

    fn derived(&self, entry: Entry, name: &str) -> MacroEffects {
        self.globals.effects().get((entry, self.depth), || {
            let definition = self.globals.excerpt(Shelf::FunctionMacros, entry).text;
            let mut inner = Self {
                depth: self.depth - 1,
                own: Some(hash_of_name(name)),
                ..Self::new(self.globals, entry.file)
            };
            let (mut buffers, text) = (Buffers::default(), ["#define ", definition].concat());
            let mut code = lex(&mut buffers, &text, Language::C.dialect(), Group::File, 0);
            Language::C.read_structure(&mut code);
            let effects = derive(&code, &mut inner);
            // A macro that calls the function of its own name is a wrapper, and does what it says.
            let is_wrapper = definition.matches(name).nth(1).is_some();
            let survey = &self.globals.files().surveys[entry.file as usize];
            if survey.is_stand_in(entry.number)
                && !is_wrapper
                && !effects.each.iter().all(Effect::only_reads)
            {
                OF_FUNCTION.into()
            } else {
                effects
            }
        })
    }
}

fn likeliest(votes: impl Iterator<Item = Effect> + Clone) -> Effect {
    let effects = votes.filter(|&effect| effect != Effect::default());
    let support = |effect: &Effect| {
        effects
            .clone()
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
    effects
        .clone()
        .max_by_key(|effect| (support(effect), weight(effect)))
        .unwrap_or_default()
}
