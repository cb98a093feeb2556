//! A tree's function-like `#define`s, and what each does to its arguments.
//!
//! Loading only notes where each is. An effect is derived when first needed, by analysing the
//! macro's body as code. It depends on nothing but the tree, so labels are the same in any order
//! of queries and on any number of threads.

use std::cell::OnceCell;
use std::sync::{LazyLock, PoisonError, RwLock};

use foldhash::{HashMap, HashSet};
use memchr::memmem::{self, Finder};
use xxhash_rust::xxh3::xxh3_64;

use super::Language;
use super::code::{Buffers, is_capitals};
use super::derive::derive;
use super::effects::{
    Effect, Effects, MacroLookup, OF_FUNCTION, built_in, effect_at, is_named_as_loop, strength,
};
use super::headers::{Nearness, Paths, Sources, is_source, nearness};
use super::scanner::{logical_line_end, starts_line};
use super::token::Group;
use crate::model::{Access, Alphabet};

/// How many macros deep an effect is followed. This also ends cycles.
const DEEPEST: u8 = 16;
/// How many of the files that define a macro equally near have a say in its effects.
const MOST_VOTERS: usize = 15;
/// How many of one file's definitions of a macro are read.
const MOST_BRANCHES: usize = 16;

#[derive(Clone, Copy, Debug)]
struct Define {
    file: u32,
    /// The offset of its `#`.
    start: u32,
    /// The previous definition of the same name.
    previous: Option<u32>,
}

#[derive(Debug, Default)]
pub struct Macros {
    /// The last definition of each name, by the name's hash and, unless in a header, by its file.
    latest: HashMap<(u64, Option<u32>), u32>,
    defines: Vec<Define>,
    paths: Paths,
    /// By definition and by the depth that was left to follow it.
    derived: RwLock<HashMap<(u32, u8), Effects>>,
}

impl Macros {
    /// Notes the macros of one file whose language [has them](Language::has_macros).
    pub fn add_file(&mut self, file: u32, path: &str, text: &str) {
        static DEFINE: LazyLock<Finder> = LazyLock::new(|| Finder::new("define"));
        let (known, owner) = (self.defines.len(), is_source(path).then_some(file));
        for found in DEFINE.find_iter(text.as_bytes()) {
            let rest = &text[found + "define".len()..];
            if !rest.starts_with([' ', '\t']) {
                continue;
            }
            let rest = rest.trim_start_matches([' ', '\t']);
            let name = Alphabet::Code.name_from(rest, 0);
            let before = text[..found].trim_end_matches([' ', '\t']);
            if rest[name.len()..].starts_with('(')
                && before.ends_with('#')
                && starts_line(text, before.len() - 1)
            {
                let key = (xxh3_64(name.as_bytes()), owner);
                let previous = self.latest.insert(key, self.defines.len() as u32);
                self.defines.push(Define {
                    file,
                    start: before.len() as u32 - 1,
                    previous,
                });
            }
        }
        if self.defines.len() > known {
            self.derived = RwLock::default();
        }
        self.paths.add(file, path);
    }

    pub fn heap_bytes(&self) -> usize {
        self.paths.heap_bytes()
            + self.latest.capacity() * size_of::<(u64, Option<u32>, u32)>()
            + self.defines.capacity() * size_of::<Define>()
    }

    /// The definitions of a name that are nearest to `user`, in order of path.
    fn nearest(&self, hash: u64, user: u32) -> Option<(Nearness, Vec<u32>)> {
        let latest = *self
            .latest
            .get(&(hash, Some(user)))
            .or_else(|| self.latest.get(&(hash, None)))?;
        let user_path = self.paths.get(user);
        let (mut best, mut found) = (None, Vec::new());
        for index in
            std::iter::successors(Some(latest), |&index| self.defines[index as usize].previous)
        {
            let file = self.defines[index as usize].file;
            let near = Some(if file == user {
                Nearness::SameFile
            } else {
                nearness(user_path, self.paths.get(file))
            });
            if near > best {
                best = near;
                found.clear();
            }
            if near == best {
                found.push(index);
            }
        }
        found.sort_by_key(|&index| (self.paths.get(self.defines[index as usize].file), index));
        Some((best?, found))
    }
}

/// Looks macros up as one file sees them.
pub(super) struct Resolver<'a> {
    macros: &'a Macros,
    sources: &'a dyn Sources,
    file: u32,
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
        let hash = xxh3_64(name.as_bytes());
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
    pub fn new(macros: &'a Macros, sources: &'a dyn Sources, file: u32) -> Self {
        Self {
            macros,
            sources,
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
        self.functions.insert(xxh3_64(name.as_bytes()));
    }

    fn resolve(&self, name: &str, hash: u64) -> Option<Effects> {
        if self.own == Some(hash) || self.depth == 0 {
            return None;
        }
        match self.macros.nearest(hash, self.file) {
            Some((Nearness::SameFile, found)) => self.vote(&found, name),
            _ if self.functions.contains(&hash) => Some(OF_FUNCTION),
            Some((Nearness::Elsewhere(_), found)) => self.resolve_distant(name, &found),
            Some((_, found)) => self.vote(&found, name),
            None => built_in(name).copied(),
        }
    }

    /// An unrelated folder's macro may share its name with a function, unless that is in capitals.
    fn resolve_distant(&self, name: &str, found: &[u32]) -> Option<Effects> {
        let headers = self
            .private_headers
            .get_or_init(|| self.macros.paths.private_headers(self.file, self.sources));
        let is_included =
            |&index: &u32| headers.contains(&self.macros.defines[index as usize].file);
        let included: Vec<u32> = found.iter().copied().filter(is_included).collect();
        self.vote(&included, name)
            .or_else(|| built_in(name).copied())
            .or_else(|| {
                (is_capitals(name) || is_named_as_loop(name)).then(|| self.vote(found, name))?
            })
    }

    /// One file's definitions are `#if` branches, and all count. Between files, most votes win.
    fn vote(&self, found: &[u32], name: &str) -> Option<Effects> {
        let file = |index: &u32| self.macros.defines[*index as usize].file;
        let votes: Vec<Effects> = found
            .chunk_by(|one, other| file(one) == file(other))
            .take(MOST_VOTERS)
            .filter_map(|branches| {
                let each = branches
                    .iter()
                    .take(MOST_BRANCHES)
                    .map(|&index| self.derived(index, name));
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

    fn derived(&self, index: u32, name: &str) -> Effects {
        let (memo, key) = (&self.macros.derived, (index, self.depth));
        if let Some(&effects) = memo
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .get(&key)
        {
            return effects;
        }
        let Define { file, start, .. } = self.macros.defines[index as usize];
        let header = self.sources.text(file);
        let rest = header.get(start as usize..).unwrap_or("");
        let text = &rest[..logical_line_end(rest.as_bytes(), 0)];
        let mut inner = Self {
            depth: self.depth - 1,
            own: Some(xxh3_64(name.as_bytes())),
            ..Self::new(self.macros, self.sources, file)
        };
        let mut buffers = Buffers::default();
        let mut code = buffers.lex(text, Language::C, Group::File, 0);
        code.read_structure();
        let is_wrapper = text.matches(name).nth(1).is_some();
        let mut effects = derive(&code, &mut inner);
        if !is_wrapper && !effects.iter().all(Effect::only_reads) && declares_function(header, name)
        {
            effects = OF_FUNCTION;
        }
        memo.write()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(key, effects);
        effects
    }
}

/// Whether a header also declares `name` as a function, in another `#if` branch. The macro is then
/// a stand-in, which does no more to its arguments than a function can.
fn declares_function(text: &str, name: &str) -> bool {
    memmem::find_iter(text.as_bytes(), name).any(|found| {
        if !text[found + name.len()..].starts_with('(') {
            return false;
        }
        let head = text[..found].trim_end_matches(|letter: char| {
            matches!(letter, ' ' | '*') || Alphabet::Code.holds(letter)
        });
        let kind = &text[head.len()..found];
        head.ends_with('\n')
            && !head.trim_ascii_end().ends_with('\\')
            && kind.starts_with(|first: char| first.is_ascii_alphabetic())
            && kind.ends_with([' ', '*'])
    })
}
