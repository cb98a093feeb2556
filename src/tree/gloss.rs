//! What the rest of a tree tells about one file's names. With it, the file is labelled without the globals.

use std::ops::Range;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::syntax::{Outline, SeenMacros};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Gloss {
    pub macros: SeenMacros,
    /// An empty one is unknown.
    owners: Vec<Box<str>>,
    /// The number of each name that is a member, in order.
    #[serde(with = "super::steps")]
    members: Vec<u32>,
    /// For each member, its place in `owners`.
    owner_numbers: Vec<u32>,
}

impl Gloss {
    /// `members` are the numbers of names, in order, each with its owner.
    #[cfg_attr(
        target_arch = "wasm32",
        expect(dead_code, reason = "only the command line publishes")
    )]
    pub fn new(macros: SeenMacros, members: impl Iterator<Item = (usize, Box<str>)>) -> Self {
        let mut gloss = Self {
            macros,
            ..Self::default()
        };
        let mut numbers = HashMap::<Box<str>, u32>::default();
        for (name, owner) in members {
            let number = *numbers.entry(owner).or_insert_with_key(|owner| {
                gloss.owners.push(owner.clone());
                gloss.owners.len() as u32 - 1
            });
            gloss.members.push(name as u32);
            gloss.owner_numbers.push(number);
        }
        gloss
    }

    /// `None` if the first name in `span` is no member.
    #[inline]
    pub fn owner(&self, outline: &Outline, text: &str, span: &Range<usize>) -> Option<&str> {
        let member = self
            .members
            .binary_search(&(outline.name_in(text, span)? as u32))
            .ok()?;
        Some(self.owners.get(*self.owner_numbers.get(member)? as usize)?)
    }
}
