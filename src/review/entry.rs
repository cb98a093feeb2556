//! All facts about one line, each with how far it holds for the line as it is now.
//!
//! Invariant: [`Entry::union`] is commutative, associative and idempotent, so it makes no
//! difference in which order reviewers, files and tabs hear of each other.

use std::cmp::Ordering;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::fact::Fact;
use crate::compact_sort::CompactSort;
use crate::model::{Doubt, Print, Standing};

/// A fact as it bears on one line of one version of a listing.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Claim {
    pub fact: Rc<Fact>,
    /// Why it is stale, if it is.
    pub doubt: Option<Doubt>,
    /// How many lines further down the line is than where it was seen. Zero wherever source can
    /// be compared instead.
    pub drift: i32,
    /// The code that it holds for, where that is known and is not the line's own print.
    pub seen: Option<Print>,
}

/// How well a claim fits its line, in rising order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Stale,
    /// The line has moved, and there is no source to say what else happened.
    Shifted,
    InPlace,
    SameCode,
}

impl Claim {
    /// On the very line that the fact was about.
    pub fn new(fact: Fact) -> Self {
        Self {
            fact: Rc::new(fact),
            doubt: None,
            drift: 0,
            seen: None,
        }
    }

    pub fn fit(&self) -> Fit {
        if self.doubt.is_some() {
            Fit::Stale
        } else if self.fact.with_source && self.seen.is_none() {
            Fit::SameCode
        } else if self.drift == 0 {
            Fit::InPlace
        } else {
            Fit::Shifted
        }
    }

    pub fn standing(&self) -> Standing {
        match (self.doubt, self.fit()) {
            (Some(doubt), _) => Standing::Stale(doubt),
            (None, Fit::SameCode) => Standing::Checked,
            (None, _) => Standing::Unchecked,
        }
    }

    /// What a fact says is part of its identity, so that a file edited by hand shows a conflict
    /// and does not win or lose in silence.
    fn by_identity(&self, other: &Self) -> Ordering {
        (self.fact.id, &self.fact.says).cmp(&(other.fact.id, &other.fact.says))
    }

    /// Takes in the same fact, come by another way. Each way is sound, so the better fit counts.
    fn absorb(&mut self, other: &Self) {
        let fact = self.fact.clone().max(other.fact.clone());
        let placing = |it: &Self| (it.fit(), it.seen, it.doubt, it.drift);
        if placing(other) > placing(self) {
            *self = other.clone();
        }
        self.fact = fact;
    }
}

/// Lines that were marked together share one allocation.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Entry(Option<Rc<Vec<Claim>>>);

impl Entry {
    pub const EMPTY: Self = Self(None);

    /// Leaves out repeats, and whatever another of the claims replaces.
    pub fn new(mut claims: Vec<Claim>) -> Self {
        if claims.len() > 1 {
            claims.compact_sort_by(Claim::by_identity);
            claims.dedup_by(|later, earlier| {
                let is_repeat = later.by_identity(earlier).is_eq();
                if is_repeat {
                    earlier.absorb(later);
                }
                is_repeat
            });
            let facts: Vec<_> = claims.iter().map(|claim| claim.fact.clone()).collect();
            claims.retain(|Claim { fact, .. }| {
                let replaces_it = |other: &Rc<Fact>| {
                    other.id != fact.id && other.is_same_kind(fact) && other.replaces.has(fact.id)
                };
                !facts.iter().any(replaces_it)
            });
        }
        Self((!claims.is_empty()).then(|| Rc::new(claims)))
    }

    pub fn claims(&self) -> &[Claim] {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// The same for entries that share an allocation, while they live.
    #[inline]
    pub fn address(&self) -> usize {
        self.0.as_ref().map_or(0, |it| Rc::as_ptr(it) as usize)
    }

    pub fn with(&self, more: impl IntoIterator<Item = Claim>) -> Self {
        let all = Self::new(self.claims().iter().cloned().chain(more).collect());
        if all == *self { self.clone() } else { all }
    }

    pub fn union(&self, other: &Self) -> Self {
        if self.is_empty() {
            other.clone()
        } else if other.is_empty() || self == other {
            self.clone()
        } else {
            self.with(other.claims().iter().cloned())
        }
    }

    /// Its claims that `other` lacks.
    pub fn beyond<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a Claim> {
        (self.claims().iter()).filter(|claim| !other.claims().contains(claim))
    }

    /// Makes the change from `before` to `after` in an entry that another tab may have changed.
    pub fn changed(&self, before: &Self, after: &Self) -> Self {
        if self == before {
            return after.clone();
        }
        let removed: Vec<_> = before.beyond(after).map(|claim| claim.fact.id).collect();
        let stays = |Claim { fact, .. }: &&Claim| {
            !removed.contains(&fact.id) && !removed.contains(&fact.original())
        };
        Self::new(self.claims().iter().filter(stays).cloned().collect()).union(after)
    }
}

/// Remembers what was worked out for an entry, since a million lines may share a handful.
pub struct Memo<Key, Value> {
    /// Each entry is held, so that its address cannot come to mean another.
    known: foldhash::HashMap<(usize, Key), (Entry, Value)>,
    last: Option<((usize, Key), Value)>,
}

impl<Key, Value> Default for Memo<Key, Value> {
    fn default() -> Self {
        Self {
            known: Default::default(),
            last: None,
        }
    }
}

impl<Key: Copy + Eq + std::hash::Hash, Value: Clone> Memo<Key, Value> {
    #[inline]
    pub fn get(&mut self, entry: &Entry, key: Key, make: impl FnOnce() -> Value) -> &Value {
        /// Entries that are all different gain nothing from being remembered.
        const MOST: usize = 4096;
        let key = (entry.address(), key);
        if self.last.as_ref().is_some_and(|(last, _)| *last != key) {
            self.last = None;
        }
        let (_, value) = self.last.get_or_insert_with(|| {
            if self.known.len() == MOST {
                self.known.clear();
            }
            let (_, value) = (self.known.entry(key)).or_insert_with(|| (entry.clone(), make()));
            (key, value.clone())
        });
        value
    }
}
