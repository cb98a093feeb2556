//! Where the facts about one line go.

use crate::model::Doubt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Route {
    /// A line of the new version.
    pub to: u32,
    pub trust: Trust,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Trust {
    Sure,
    Doubted(Doubt),
    /// It may be a copy. Its code being the same is then no help, now or later.
    MaybeCopy,
}

impl Trust {
    pub fn unless(doubt: Option<Doubt>) -> Self {
        doubt.map_or(Self::Sure, Self::Doubted)
    }
}
