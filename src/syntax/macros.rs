//! A tree's function-like `#define`s, and what each does to its arguments.
//!
//! Loading only notes where each is. An effect is derived when first needed, by analysing the
//! macro's body as code. It depends on nothing but the tree, so labels are the same in any order
//! of queries and on any number of threads.

use std::sync::{LazyLock, PoisonError, RwLock};

use foldhash::HashMap;
use memchr::memmem::Finder;
use xxhash_rust::xxh3::xxh3_64;

use super::chain::Site;
use super::code::{Buffers, Code};
use super::effects::{Effect, Effects, MacroLookup, built_in, effect_at};
use super::scanner::{logical_line_end, starts_line};
use super::token::{Group, Kind, word_at};
use super::{Language, Tag};
use crate::model::Access;

/// Gives back the text that [`Macros::add_file`] saw under a number.
pub trait Sources {
    fn text(&self, file: u32) -> &str;
}

impl<T: AsRef<str>> Sources for Vec<T> {
    fn text(&self, file: u32) -> &str {
        self.get(file as usize).map_or("", T::as_ref)
    }
}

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
    /// The last definition of each name, by the name's hash.
    latest: HashMap<u64, u32>,
    defines: Vec<Define>,
    paths: HashMap<u32, Box<str>>,
    /// By definition and by the depth that was left to follow it.
    derived: RwLock<HashMap<(u32, u8), Effects>>,
}

/// How likely a file is to see a definition. No `#include` is followed, so paths decide.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Nearness {
    /// In a header of an unrelated folder; the deeper the common folder, the nearer.
    Elsewhere(usize),
    /// Under some `include` folder.
    Public,
    /// In a folder above the user, or under such a folder's `include`; deeper is nearer.
    Above(usize),
    SameFile,
}

fn nearness(user: &str, header: &str) -> Option<Nearness> {
    if [".c", ".cc", ".cpp", ".cxx"]
        .iter()
        .any(|ending| header.ends_with(ending))
    {
        return None;
    }
    let same = user
        .bytes()
        .zip(header.bytes())
        .take_while(|(one, other)| one == other)
        .count();
    let shared = memchr::memrchr(b'/', &header.as_bytes()[..same]).map_or(0, |slash| slash + 1);
    let (folder, rest) = header.split_at(shared);
    let is_public = |path: &str| path.split('/').any(|part| part == "include");
    Some(
        if !rest.contains('/') || rest.starts_with("include/") || is_public(folder) {
            Nearness::Above(shared)
        } else if is_public(rest) {
            Nearness::Public
        } else {
            Nearness::Elsewhere(shared)
        },
    )
}

impl Macros {
    /// Notes the macros of one file whose language [has them](Language::has_macros).
    pub fn add_file(&mut self, file: u32, path: &str, text: &str) {
        static DEFINE: LazyLock<Finder> = LazyLock::new(|| Finder::new("define"));
        let known = self.defines.len();
        for found in DEFINE.find_iter(text.as_bytes()) {
            let rest = &text[found + "define".len()..];
            let name_start = text.len() - rest.trim_start_matches([' ', '\t']).len();
            let name = word_at(text, name_start);
            if text.as_bytes().get(name_start + name.len()) != Some(&b'(')
                || name_start + rest.len() == text.len()
            {
                continue;
            }
            let before = text[..found].trim_end_matches([' ', '\t']);
            if before.ends_with('#') && starts_line(text, before.len() - 1) {
                let previous = self
                    .latest
                    .insert(xxh3_64(name.as_bytes()), self.defines.len() as u32);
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
        self.paths.insert(file, path.into());
    }

    pub fn heap_bytes(&self) -> usize {
        let paths: usize = self.paths.values().map(|path| path.len() + 32).sum();
        paths + self.latest.capacity() * 17 + self.defines.capacity() * size_of::<Define>()
    }

    fn path(&self, file: u32) -> &str {
        self.paths.get(&file).map_or("", |path| path)
    }

    /// The definitions of a name that are nearest to `user`, in order of path.
    fn nearest(&self, hash: u64, user: u32) -> Option<(Nearness, Vec<u32>)> {
        let latest = *self.latest.get(&hash)?;
        let user_path = self.path(user);
        let (mut best, mut found) = (None, Vec::new());
        for index in
            std::iter::successors(Some(latest), |&index| self.defines[index as usize].previous)
        {
            let file = self.defines[index as usize].file;
            let near = if file == user {
                Some(Nearness::SameFile)
            } else {
                nearness(user_path, self.path(file))
            };
            if near > best {
                best = near;
                found.clear();
            }
            if near == best {
                found.push(index);
            }
        }
        found.sort_by_key(|&index| (self.path(self.defines[index as usize].file), index));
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
        }
    }

    fn resolve(&self, name: &str, hash: u64) -> Option<Effects> {
        if self.own == Some(hash) || self.depth == 0 {
            return None;
        }
        match self.macros.nearest(hash, self.file) {
            Some((Nearness::Elsewhere(_), found)) => {
                built_in(name).copied().or_else(|| self.vote(&found, hash))
            }
            Some((_, found)) => self.vote(&found, hash),
            None => built_in(name).copied(),
        }
    }

    /// One file's definitions are `#if` branches, and all count. Between files, most votes win.
    fn vote(&self, found: &[u32], hash: u64) -> Option<Effects> {
        let file = |index: &u32| self.macros.defines[*index as usize].file;
        let votes: Vec<Effects> = found
            .chunk_by(|one, other| file(one) == file(other))
            .take(MOST_VOTERS)
            .filter_map(|branches| {
                let each = branches
                    .iter()
                    .take(MOST_BRANCHES)
                    .map(|&index| self.derived(index, hash));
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
            effects().max_by_key(support).unwrap_or_default()
        }))
    }

    fn derived(&self, index: u32, hash: u64) -> Effects {
        let (memo, key) = (&self.macros.derived, (index, self.depth));
        if let Some(&effects) = memo
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .get(&key)
        {
            return effects;
        }
        let Define { file, start, .. } = self.macros.defines[index as usize];
        let rest = self.sources.text(file).get(start as usize..).unwrap_or("");
        let text = &rest[..logical_line_end(rest.as_bytes(), 0)];
        let mut inner = Self {
            depth: self.depth - 1,
            own: Some(hash),
            ..Self::new(self.macros, self.sources, file)
        };
        let mut buffers = Buffers::default();
        let mut code = buffers.lex(text, Language::C, Group::File, 0);
        code.read_structure();
        let effects = derive(&code, &mut inner);
        memo.write()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(key, effects);
        effects
    }
}

/// The effects of the one `#define` that `code` holds.
fn derive(code: &Code, macros: &mut dyn MacroLookup) -> Effects {
    let mut effects = Effects::default();
    // The directive's own bracket, `define` and the name come first.
    let opener = code.first_directive + 3;
    let closer = code.mate(opener);
    let parameters =
        (opener + 1..closer).filter(|&at| matches!(code.before(at), Kind::OpenParen | Kind::Comma));
    for (position, parameter) in parameters.enumerate().take(effects.len()) {
        let is_unnamed = code.kind(parameter) == Kind::Ellipsis;
        let name = if is_unnamed {
            "__VA_ARGS__"
        } else {
            code.word(parameter)
        };
        let is_variadic = is_unnamed || code.kind(parameter + 1) == Kind::Ellipsis;
        let end = if is_variadic {
            effects.len()
        } else {
            position + 1
        };
        for (spread, effect) in effects[position..end].iter_mut().enumerate() {
            let uses = (closer..code.tokens.len())
                .filter(|&at| code.word(at) == name && !is_pasted(code, at));
            *effect =
                combine(uses.map(|at| code.usage(at, Site::Parameter { spread }, macros).effect));
        }
    }
    effects
}

fn is_pasted(code: &Code, at: usize) -> bool {
    code.kind(at + 1) == Kind::Paste
        || code.before(at) == Kind::Hash
        || (code.before(at) == Kind::Paste && code.before(at - 1) != Kind::Comma)
}

/// A macro that exports or wraps a name declares it again, which does not count beside a real use.
fn combine(uses: impl Iterator<Item = Effect>) -> Effect {
    let (mut real, mut repeated) = (None::<Effect>, Effect::default());
    for effect in uses {
        match effect.tag {
            Some(Tag::Extern | Tag::Prototype) => repeated = effect,
            Some(Tag::Mention) => {}
            _ => real = Some(real.unwrap_or_default().merge(effect)),
        }
    }
    let mut effect = real.unwrap_or(repeated);
    if effect.access != Some(Access::Declare) {
        effect.tag = None;
    }
    effect
}
