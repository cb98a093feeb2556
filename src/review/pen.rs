//! Writes new facts, each with what it replaces on its line.

use std::rc::Rc;
use std::sync::Arc;

use super::entry::{Claim, Entry, Fit};
use super::fact::{Fact, FactId, Past, Says};

/// Who is acting, and when.
#[derive(Clone, Debug, Default)]
pub struct Signature {
    pub author: Option<Arc<str>>,
    /// In seconds since 1970.
    pub time: u64,
    /// Random, and never given to two reviews. A review takes the first for its writer's name.
    pub nonce: u64,
}

pub struct Pen {
    /// Its serial is that of the last fact written.
    last: FactId,
    signature: Signature,
}

impl Pen {
    pub fn new(signature: &Signature) -> Self {
        Self {
            last: FactId {
                writer: signature.nonce,
                serial: 0,
            },
            signature: signature.clone(),
        }
    }

    /// Begins another action.
    pub fn dip(&mut self, signature: &Signature) {
        self.signature = signature.clone();
    }

    pub fn wrote(&self, claim: &Claim) -> bool {
        claim.fact.id.writer == self.last.writer
    }

    fn next_id(&mut self) -> FactId {
        self.last.serial += 1;
        self.last
    }

    fn fact(&mut self, says: Says, with_source: bool) -> Fact {
        Fact {
            id: self.next_id(),
            says,
            author: self.signature.author.clone(),
            time: self.signature.time,
            with_source,
            replaces: Past::default(),
            follows: Past::default(),
            restates: None,
        }
    }

    /// Adds a fact that takes the place of those of its kind that `has_seen` picks.
    pub fn write(
        &mut self,
        entry: &Entry,
        says: Says,
        with_source: bool,
        has_seen: impl Fn(&Claim) -> bool,
    ) -> Entry {
        let mut fact = self.fact(says, with_source);
        for earlier in entry.claims() {
            if !earlier.fact.is_same_kind(&fact) || !has_seen(earlier) {
                continue;
            }
            let past = match earlier.fit() {
                Fit::SameCode | Fit::InPlace => &mut fact.replaces,
                Fit::Shifted | Fit::Stale => &mut fact.follows,
            };
            past.add(earlier.fact.id);
            past.add_all(&earlier.fact.replaces);
            fact.follows.add_all(&earlier.fact.follows);
        }
        entry.with([Claim::new(fact)])
    }

    /// Takes back this pen's change from `before` to `after`, in an entry that is now `current`.
    ///
    /// The change may have left in a file already. So it is not removed but replaced, by facts
    /// that say again what it had replaced.
    pub fn take_back(&mut self, current: &Entry, before: &Entry, after: &Entry) -> Entry {
        let last = self.last;
        let mut restated = Vec::new();
        for blank in [Says::Verdict(None), Says::Note(None)] {
            let is_of_kind = |claim: &&Claim| claim.fact.says.is_note() == blank.is_note();
            let mut changed = after.beyond(before).chain(before.beyond(after));
            let Some(with_source) = changed.find(is_of_kind).map(|it| it.fact.with_source) else {
                continue;
            };
            let mut replaces = Past::default();
            replaces.add(last);
            let own = current.claims().iter().filter(|claim| self.wrote(claim));
            for claim in own.chain(after.beyond(before)).filter(is_of_kind) {
                replaces.add_all(&claim.fact.replaces);
            }
            let count = restated.len();
            for claim in before.claims().iter().filter(is_of_kind) {
                if replaces.has(claim.fact.id) {
                    restated.push(self.restate(claim, &replaces));
                }
            }
            if restated.len() == count {
                let nothing = self.fact(blank, with_source);
                restated.push(Claim::new(Fact {
                    replaces,
                    ..nothing
                }));
            }
        }
        current.with(restated)
    }

    fn restate(&mut self, claim: &Claim, replaces: &Past) -> Claim {
        let mut fact = Fact {
            id: self.next_id(),
            restates: Some(claim.fact.original()),
            ..Fact::clone(&claim.fact)
        };
        fact.replaces.add_all(replaces);
        Claim {
            fact: Rc::new(fact),
            ..claim.clone()
        }
    }

    /// Puts a name to what this pen wrote without one. What it only restated is not its own.
    pub fn sign(&self, entry: &Entry, author: &Arc<str>) -> Entry {
        let unsigned = entry.claims().iter().filter(|claim| {
            claim.fact.original().writer == self.last.writer && claim.fact.author.is_none()
        });
        entry.with(unsigned.map(|claim| Claim {
            fact: Rc::new(Fact {
                author: Some(author.clone()),
                ..Fact::clone(&claim.fact)
            }),
            ..claim.clone()
        }))
    }
}
