//! What a reviewer did, which never changes afterwards.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::model::Verdict;

/// A writer is one opening of one listing. It numbers its facts from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct FactId {
    #[serde(with = "postcard::fixint::le")]
    pub writer: u64,
    pub serial: u32,
}

impl fmt::Display for FactId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:x}.{}", self.writer, self.serial)
    }
}

impl FromStr for FactId {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let id = text.split_once('.').and_then(|(writer, serial)| {
            Some(Self {
                writer: u64::from_str_radix(writer, 16).ok()?,
                serial: serial.parse().ok()?,
            })
        });
        id.ok_or("a mark has a damaged id")
    }
}

/// A set of earlier facts about one line. An id stands for its writer's earlier ones too, so the
/// set stays small however often a note is retyped.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Past(Vec<FactId>);

impl Past {
    pub fn add(&mut self, id: FactId) {
        match self.0.binary_search_by_key(&id.writer, |it| it.writer) {
            Ok(at) => self.0[at] = self.0[at].max(id),
            Err(at) => self.0.insert(at, id),
        }
    }

    pub fn add_all(&mut self, other: &Self) {
        for id in other.ids() {
            self.add(id);
        }
    }

    pub fn has(&self, id: FactId) -> bool {
        self.latest_of(id.writer).is_some_and(|it| it >= id.serial)
    }

    pub fn has_writer(&self, writer: u64) -> bool {
        self.latest_of(writer).is_some()
    }

    fn latest_of(&self, writer: u64) -> Option<u32> {
        let at = self.0.binary_search_by_key(&writer, |it| it.writer).ok()?;
        Some(self.0[at].serial)
    }

    pub fn ids(&self) -> impl Iterator<Item = FactId> {
        self.0.iter().copied()
    }
}

/// Verdicts and notes have histories of their own, so that a note never confirms a stale verdict.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Says {
    /// `None` clears the mark.
    Verdict(Option<Verdict>),
    /// `None` removes the note.
    Note(Option<Arc<str>>),
}

impl Says {
    pub fn note(text: &str) -> Self {
        Self::Note(Some(text.trim()).filter(|it| !it.is_empty()).map(Arc::from))
    }

    pub fn is_note(&self) -> bool {
        matches!(self, Self::Note(_))
    }

    pub fn verdict(&self) -> Option<Verdict> {
        match self {
            Self::Verdict(verdict) => *verdict,
            Self::Note(_) => None,
        }
    }

    pub fn text(&self) -> Option<&Arc<str>> {
        match self {
            Self::Verdict(_) => None,
            Self::Note(text) => text.as_ref(),
        }
    }
}

/// One fact may be about many lines. Its history then holds for each of them apart.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Fact {
    pub id: FactId,
    pub says: Says,
    /// The one part that may be filled in later, since the name is asked for after the first mark.
    pub author: Option<Arc<str>>,
    /// In seconds since 1970, and zero where unknown.
    pub time: u64,
    /// Whether the source around the line was at hand.
    pub with_source: bool,
    /// Earlier facts about the same code. They are over for good.
    pub replaces: Past,
    /// Earlier facts about other versions of the code. They still hold on those versions.
    pub follows: Past,
    /// An undo says again what this earlier fact said.
    pub restates: Option<FactId>,
}

impl Fact {
    /// The fact that first said this.
    pub fn original(&self) -> FactId {
        self.restates.unwrap_or(self.id)
    }

    pub fn is_same_kind(&self, other: &Self) -> bool {
        self.says.is_note() == other.says.is_note()
    }

    pub fn comes_after(&self, other: &Self) -> bool {
        self.is_same_kind(other)
            && (self.follows.has(other.id) || self.follows.has(other.original()))
    }

    /// Whether both are changes to something that an earlier writer said.
    pub fn shares_a_past_with(&self, other: &Self) -> bool {
        let mut writers = self.replaces.ids().chain(self.follows.ids());
        writers
            .any(|id| other.replaces.has_writer(id.writer) || other.follows.has_writer(id.writer))
    }
}
