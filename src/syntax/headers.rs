//! Judges which headers a file is likely to see, with no include path to go by.

use foldhash::{HashMap, HashSet};
use memchr::memmem;

/// Gives back the text that [`Macros::add_file`](super::Macros::add_file) saw under a number.
/// It must be whole: besides `#define`s, its `#include`s and function declarations are read.
pub trait Sources {
    fn text(&self, file: u32) -> &str;
}

impl<T: AsRef<str>> Sources for Vec<T> {
    fn text(&self, file: u32) -> &str {
        self.get(file as usize).map_or("", T::as_ref)
    }
}

/// How likely a file is to see a definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Nearness {
    /// In a header of an unrelated folder; the deeper the common folder, the nearer.
    Elsewhere(usize),
    /// Under some `include` folder.
    Public,
    /// In a folder above the user, or under such a folder's `include`; deeper is nearer.
    Above(usize),
    SameFile,
}

/// Whether a file's macros are for itself alone.
pub(super) fn is_source(path: &str) -> bool {
    [".c", ".cc", ".cpp", ".cxx"]
        .iter()
        .any(|ending| path.ends_with(ending))
}

pub(super) fn nearness(user: &str, header: &str) -> Nearness {
    let same = user
        .bytes()
        .zip(header.bytes())
        .take_while(|(one, other)| one == other)
        .count();
    let shared = memchr::memrchr(b'/', &header.as_bytes()[..same]).map_or(0, |slash| slash + 1);
    let (folder, rest) = header.split_at(shared);
    if !rest.contains('/') || rest.starts_with("include/") || is_public(folder) {
        Nearness::Above(shared)
    } else if is_public(rest) {
        Nearness::Public
    } else {
        Nearness::Elsewhere(shared)
    }
}

fn is_public(path: &str) -> bool {
    path.split('/').any(|part| part == "include")
}

fn name_hash(path: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64(path.rsplit('/').next().unwrap_or(path).as_bytes())
}

/// What the `#include` lines of a text name, without any leading `../`.
fn includes(text: &str) -> impl Iterator<Item = &str> {
    memmem::find_iter(text.as_bytes(), "include").filter_map(|found| {
        text[..found]
            .trim_end_matches([' ', '\t'])
            .strip_suffix('#')?;
        let rest = text[found + "include".len()..].trim_start_matches([' ', '\t']);
        let name = rest
            .strip_prefix(['"', '<'])?
            .split(['"', '<', '>', '\n'])
            .next()?;
        Some(name.trim_start_matches(['.', '/']))
    })
}

#[derive(Debug, Default)]
pub(super) struct Paths {
    paths: HashMap<u32, Box<str>>,
    by_name: HashMap<u64, Vec<u32>>,
}

impl Paths {
    /// How many private headers of one file are followed.
    const MOST_FOLLOWED: usize = 500;

    pub fn add(&mut self, file: u32, path: &str) {
        self.paths.insert(file, path.into());
        self.by_name.entry(name_hash(path)).or_default().push(file);
    }

    pub fn get(&self, file: u32) -> &str {
        self.paths.get(&file).map_or("", |path| path)
    }

    pub fn heap_bytes(&self) -> usize {
        const PER_FILE: usize = 100;
        self.paths.values().map(|path| path.len() + PER_FILE).sum()
    }

    /// The headers outside `include` folders that a file includes, directly or through others.
    pub fn private_headers(&self, user: u32, sources: &dyn Sources) -> HashSet<u32> {
        let (mut found, mut pending) = (HashSet::default(), vec![user]);
        while let Some(file) = pending.pop().filter(|_| found.len() < Self::MOST_FOLLOWED) {
            let from = self.get(file);
            for name in includes(sources.text(file)) {
                let namesakes = self.by_name.get(&name_hash(name)).into_iter().flatten();
                let nearest = namesakes
                    .map(|&header| (self.get(header), header))
                    .filter(|(path, _)| path.ends_with(name))
                    .max_by_key(|&(path, _)| (nearness(from, path), path));
                if let Some((path, header)) = nearest
                    && !is_public(path)
                    && found.insert(header)
                {
                    pending.push(header);
                }
            }
        }
        found
    }
}
