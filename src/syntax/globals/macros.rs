//! Finds a tree's function-like macros by name, and remembers what was derived from each.

use std::sync::{PoisonError, RwLock};

use foldhash::HashMap;

use super::survey::Survey;
use super::visibility::{Nearness, is_compiled, nearness};
use crate::syntax::usage::Effects;

/// One definition of a macro: its file, and its number among that file's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MacroId {
    pub file: u32,
    pub number: u32,
}

#[derive(Debug, Default)]
pub struct MacroTable {
    /// The last entry for each name, by the name's hash and, unless in a header, by its file.
    latest: HashMap<(u64, Option<u32>), u32>,
    /// Each definition, and the previous entry for the same name.
    entries: Vec<(MacroId, Option<u32>)>,
    /// Effects by definition, and by the depth that was left to follow it.
    derived: RwLock<HashMap<(MacroId, u8), Effects>>,
}

#[inline]
pub fn hash_of_name(name: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64(name.as_bytes())
}

impl MacroTable {
    pub fn new(files: &[Survey]) -> Self {
        let mut table = Self::default();
        let count = files
            .iter()
            .map(|survey| survey.macro_count() as usize)
            .sum();
        table.latest.reserve(count);
        table.entries.reserve_exact(count);
        for (file, survey) in (0..).zip(files) {
            let owner = is_compiled(survey.path()).then_some(file);
            for number in 0..survey.macro_count() {
                let key = (hash_of_name(survey.macro_definition(number).name), owner);
                let previous = table.latest.insert(key, table.entries.len() as u32);
                table.entries.push((MacroId { file, number }, previous));
            }
        }
        table
    }

    /// The definitions of a name that are nearest to the file `user`, in order of path.
    pub fn nearest(
        &self,
        files: &[Survey],
        hash: u64,
        user: u32,
    ) -> Option<(Nearness, Vec<MacroId>)> {
        let latest = self
            .latest
            .get(&(hash, Some(user)))
            .or_else(|| self.latest.get(&(hash, None)))?;
        let path = |file: u32| files[file as usize].path();
        let mut best = None;
        let mut found = Vec::new();
        let mut next = Some(*latest);
        while let Some(entry) = next {
            let (id, previous) = self.entries[entry as usize];
            let near = Some(nearness(path(user), path(id.file)));
            if near > best {
                best = near;
                found.clear();
            }
            if near == best {
                found.push(id);
            }
            next = previous;
        }
        found.sort_by_key(|id| (path(id.file), id.number));
        Some((best?, found))
    }

    /// What `derive` gives, which is called only if that is not known yet.
    pub fn remember(&self, id: MacroId, depth: u8, derive: impl FnOnce() -> Effects) -> Effects {
        let known = self
            .derived
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .get(&(id, depth))
            .copied();
        known.unwrap_or_else(|| {
            let effects = derive();
            self.derived
                .write()
                .unwrap_or_else(PoisonError::into_inner)
                .insert((id, depth), effects);
            effects
        })
    }
}
