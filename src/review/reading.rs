//! Derives what a row shows from the facts about its line.

use std::sync::Arc;

use super::entry::{Claim, Entry, Fit};
use crate::compact_sort::CompactSort;
use crate::model::{Mark, Marking, Opinion, Standing, Verdict};

/// What becomes of a claim beside the others about its line.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Shown,
    /// Someone has spoken since, on code that fits the line at least as well.
    History,
    /// It came later, but an earlier claim is about this very code and it is not.
    Elsewhere,
}

pub fn role(claim: &Claim, entry: &Entry) -> Role {
    let fact = &claim.fact;
    let others = || {
        let others = entry.claims().iter().filter(|it| it.fact.id != fact.id);
        others.filter(|other| other.fact.is_same_kind(fact))
    };
    // Ann changes Bob's `ok` and undoes that, while Bob changes it to `bug`. That is no conflict.
    let overtakes_undo = |other: &Claim| {
        fact.restates.is_some_and(|id| other.fact.replaces.has(id))
            && !fact.replaces.has(other.fact.original())
    };
    let supersedes = |other: &Claim| other.fact.comes_after(fact) && other.fit() >= claim.fit();
    if others().any(|other| supersedes(other) || overtakes_undo(other)) {
        Role::History
    } else if others().any(|other| fact.comes_after(&other.fact) && other.fit() > claim.fit()) {
        Role::Elsewhere
    } else {
        Role::Shown
    }
}

pub fn shown(entry: &Entry) -> impl Iterator<Item = &Claim> {
    (entry.claims().iter()).filter(|claim| role(claim, entry) == Role::Shown)
}

/// `None` if the row shows nothing.
pub fn marking(entry: &Entry) -> Option<Arc<Marking>> {
    let (mut notes, mut verdicts): (Vec<_>, Vec<_>) =
        shown(entry).partition(|claim| claim.fact.says.is_note());
    notes.retain(|claim| claim.fact.says.text().is_some());
    for claims in [&mut notes, &mut verdicts] {
        claims.compact_sort_by_key(|claim| claim.fact.time);
    }
    let mut marking = decide(&verdicts);
    marking.note = joined(&notes);
    if marking == Marking::default() {
        return None;
    }
    verdicts.retain(|claim| {
        claim.fact.says.verdict().is_some() || verdicts_differ_by_clearing(claim, entry)
    });
    marking.opinions = opinions(&verdicts, &notes);
    let elsewhere = entry.claims().iter().filter(|claim| {
        claim.fact.says.verdict().is_some() && role(claim, entry) == Role::Elsewhere
    });
    marking.opinions.extend(elsewhere.map(|claim| Opinion {
        standing: Standing::Elsewhere,
        ..opinion(claim)
    }));
    Some(Arc::new(marking))
}

fn verdicts_differ_by_clearing(cleared: &Claim, entry: &Entry) -> bool {
    shown(entry).any(|other| other.fact.says.verdict().is_some() && disputes(cleared, other))
}

/// Whether `other` stands against a verdict that holds.
fn disputes(other: &Claim, holding: &Claim) -> bool {
    match other.fact.says.verdict() {
        verdict if verdict == holding.fact.says.verdict() => false,
        // One cleared what the other changed. A mark that only its own author ever saw is no news.
        None => other.fit() > Fit::Stale && other.fact.shares_a_past_with(&holding.fact),
        Some(_) if other.fit() > Fit::Stale => true,
        // A colleague's finding on earlier code must not vanish under an `ok` given unaware of it.
        Some(verdict) => verdict.is_finding() && other.fact.author != holding.fact.author,
    }
}

fn decide(claims: &[&Claim]) -> Marking {
    let verdict_of = |claim: &&Claim| claim.fact.says.verdict();
    let given = || claims.iter().copied().filter(|it| verdict_of(it).is_some());
    let holding = given().filter(|claim| claim.fit() > Fit::Stale);
    let Some(best) = holding.max_by_key(|claim| claim.fit()) else {
        let worst = given().max_by_key(verdict_of);
        return Marking {
            mark: worst.map_or(Mark::None, |_| Mark::Stale),
            verdict: worst.as_ref().and_then(verdict_of),
            doubt: worst.and_then(|claim| claim.doubt),
            ..Marking::default()
        };
    };
    let against: Vec<Option<Verdict>> = (claims.iter().filter(|other| disputes(other, best)))
        .map(verdict_of)
        .collect();
    let own = verdict_of(&best);
    Marking {
        mark: match own {
            Some(verdict) if against.is_empty() => verdict.into(),
            _ => Mark::Conflict,
        },
        is_unchecked: against.is_empty() && best.fit() < Fit::SameCode,
        verdict: against.into_iter().fold(own, Ord::max),
        ..Marking::default()
    }
}

fn joined(notes: &[&Claim]) -> Option<Arc<str>> {
    let mut texts: Vec<&Arc<str>> = Vec::new();
    for text in notes.iter().filter_map(|claim| claim.fact.says.text()) {
        if !texts.contains(&text) {
            texts.push(text);
        }
    }
    match texts[..] {
        [] => None,
        [only] => Some(only.clone()),
        _ => Some(
            texts
                .into_iter()
                .cloned()
                .collect::<Vec<_>>()
                .join("\n")
                .into(),
        ),
    }
}

fn opinion(claim: &Claim) -> Opinion {
    Opinion {
        verdict: claim.fact.says.verdict(),
        note: claim.fact.says.text().cloned(),
        author: claim.fact.author.clone(),
        time: claim.fact.time,
        standing: claim.standing(),
    }
}

/// A note goes with the verdict of whoever wrote it.
fn opinions(verdicts: &[&Claim], notes: &[&Claim]) -> Vec<Opinion> {
    let mut opinions: Vec<_> = verdicts.iter().copied().map(opinion).collect();
    for note in notes {
        let is_own = |(verdict, opinion): &(&&Claim, &mut Opinion)| {
            let (a, b) = (&verdict.fact, &note.fact);
            let is_same_person =
                a.id.writer == b.id.writer || (a.author.is_some() && a.author == b.author);
            is_same_person && opinion.verdict.is_some() && opinion.note.is_none()
        };
        match verdicts.iter().zip(&mut opinions).find(is_own) {
            Some((_, opinion)) => opinion.note = note.fact.says.text().cloned(),
            None => opinions.push(opinion(note)),
        }
    }
    opinions
}
