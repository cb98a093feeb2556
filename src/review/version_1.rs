//! The marks of version 1, which had no history, author or source, as facts.

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::entry::Claim;
use super::fact::{Fact, FactId, Past, Says};
use crate::model::{Doubt, Verdict};

/// One side of a mark. Its id comes from what it says, so that a file and the store agree on it,
/// and opening an old file again never undoes what was marked since.
pub fn claims(verdict: Option<Verdict>, is_stale: bool, note: Option<Arc<str>>) -> Vec<Claim> {
    let words = [
        verdict.map_or("", Verdict::word),
        note.as_deref().unwrap_or_default(),
    ];
    let writer = xxh3_64(words.join(if is_stale { "!" } else { ":" }).as_bytes());
    let sayings = [
        verdict.map(|_| Says::Verdict(verdict)),
        note.map(|note| Says::Note(Some(note))),
    ];
    let claim = |(serial, says): (u32, Option<Says>)| {
        let fact = Fact {
            id: FactId { writer, serial },
            says: says?,
            author: None,
            time: 0,
            with_source: false,
            replaces: Past::default(),
            follows: Past::default(),
            restates: None,
        };
        // Version 1 did not record why a mark was stale, and this says the least.
        Some(Claim {
            doubt: is_stale.then_some(Doubt::Place),
            ..Claim::new(fact)
        })
    };
    (1..).zip(sayings).filter_map(claim).collect()
}
