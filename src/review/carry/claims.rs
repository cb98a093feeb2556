//! Takes claims along their routes, and works out how far each holds where it arrives.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::route::{Route, Trust};
use super::routes::{Loss, Routes};
use crate::model::{Doubt, Print, Verdict};
use crate::review::entry::{Claim, Entry, Memo};
use crate::review::ledger::{Amendment, Draft, GoneLine, Ledger};
use crate::review::reading;
use crate::review::sketch::Sketch;

pub struct Carried {
    /// What the facts add to the ledger that they were carried into.
    pub amendment: Amendment,
    /// How many marked lines the new version does not reach.
    pub left_behind: usize,
}

pub fn carry(
    (old, theirs): (&Sketch, &Ledger),
    (new, ours): (&Sketch, &Ledger),
    routes: &Routes,
) -> Carried {
    let mut carrier = Carrier {
        old,
        new,
        theirs,
        ours,
        draft: Draft::default(),
        moved: Memo::default(),
        united: Memo::default(),
    };
    let (old_paths, new_paths) = (old.path_hashes(), new.path_hashes());
    let mut gone = BTreeMap::<GoneLine, Entry>::new();
    let mut left_behind = 0;
    // No search lists an added line, so only the tree can show that one was deleted.
    let has_sought_added = new.sought.contains(&old.identity.version());
    for (at, entry) in theirs.iter() {
        let line = &old.lines[at];
        let file = routes.files[line.file as usize];
        if let Some(route) = routes.lines[at] {
            let drift = line.drift(&new.lines[route.to as usize]);
            carrier.deliver(entry, Some(at), drift, route);
        } else if (at < old.listed() || has_sought_added)
            && (routes.loss == Loss::Anywhere || (routes.loss != Loss::Never && file.is_some()))
        {
            let key = GoneLine {
                path: file.map_or(old_paths[line.file as usize], |it| new_paths[it as usize]),
                number: line.number,
                text: line.text,
            };
            let entry = carrier.move_entry(entry, Some(at), Step::to_nowhere(old.print(at)));
            let all = gone.entry(key).or_default();
            *all = all.union(&entry);
        } else {
            left_behind += usize::from(reading::marking(entry).is_some());
        }
    }
    let mut returns = Returns::new(theirs, new, routes);
    let listed_paths = HashSet::from_iter(new.lines.iter().map(|it| new_paths[it.file as usize]));
    for (line, entry) in &theirs.gone {
        if let Some(route) = returns.take(line, entry) {
            let drift = i64::from(new.lines[route.to as usize].number) - i64::from(line.number);
            carrier.deliver(entry, None, Some(drift), route);
        } else if routes.loss == Loss::Anywhere
            || (routes.loss != Loss::Never && listed_paths.contains(&line.path))
        {
            carrier.note_seen_lines(entry, None);
            let all = gone.entry(*line).or_default();
            *all = all.union(entry);
        } else {
            left_behind += usize::from(reading::marking(entry).is_some());
        }
    }
    for (line, entry) in gone {
        let before = ours.gone_entry(&line);
        carrier
            .draft
            .change_gone(line, before, &before.union(&entry));
    }
    Carried {
        amendment: carrier.draft.amendment,
        left_behind,
    }
}

/// What happens to a line between two versions.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Step {
    trust: Trust,
    drift: i32,
    before: Option<Print>,
    now: Option<Print>,
    is_in_function: bool,
}

impl Step {
    fn to_nowhere(before: Option<Print>) -> Self {
        Self {
            trust: Trust::Sure,
            drift: 0,
            before,
            now: None,
            is_in_function: false,
        }
    }

    fn taken_by(&self, claim: &Claim) -> Claim {
        let holds_for = claim.seen.or(self.before.filter(|_| claim.doubt.is_none()));
        let drift = match self.now {
            Some(_) if claim.fact.with_source => 0,
            _ => claim.drift.wrapping_add(self.drift),
        };
        let (doubt, seen) = match (self.trust, holds_for, self.now) {
            (Trust::MaybeCopy, ..) => (claim.doubt.or(Some(Doubt::Place)), None),
            (_, Some(seen), Some(now)) => {
                let doubt = seen.doubt_about(&now, self.is_in_function);
                (doubt, doubt.map(|_| seen))
            }
            (Trust::Doubted(Doubt::Line), seen, _) => (Some(Doubt::Line), seen),
            (_, None, _) if self.brings_back(claim, drift) => (None, None),
            (Trust::Doubted(doubt), seen, _) => (claim.doubt.or(Some(doubt)), seen),
            (Trust::Sure, seen, _) => (claim.doubt, seen),
        };
        Claim {
            fact: claim.fact.clone(),
            doubt,
            drift,
            seen,
        }
    }

    /// A finding counts again when its text is back at its number, as on the branch where it was
    /// made. That is too little evidence for an `ok`.
    fn brings_back(&self, claim: &Claim, drift: i32) -> bool {
        claim.fact.says.verdict().is_some_and(Verdict::is_finding)
            && !claim.fact.with_source
            && claim.doubt == Some(Doubt::Place)
            && self.drift != 0
            && drift == 0
    }
}

struct Carrier<'a> {
    old: &'a Sketch,
    new: &'a Sketch,
    theirs: &'a Ledger,
    ours: &'a Ledger,
    draft: Draft,
    moved: Memo<(Trust, i32), Entry>,
    /// By our entry and the address of theirs: theirs, and the union.
    united: Memo<usize, (Entry, Entry)>,
}

impl Carrier<'_> {
    fn deliver(&mut self, entry: &Entry, from: Option<usize>, drift: Option<i64>, route: Route) {
        let to = route.to as usize;
        let step = Step {
            trust: route.trust,
            drift: drift.unwrap_or(0) as i32,
            before: from.and_then(|line| self.old.print(line)),
            now: self.new.print(to),
            is_in_function: self.new.passage(to).is_some_and(|it| it.name != 0),
        };
        let arrived = self.move_entry(entry, from, step);
        let before = self.ours.get(to);
        let unite = || (arrived.clone(), before.union(&arrived));
        let (_, after) = self.united.get(before, arrived.address(), unite);
        self.draft.change(to, before, after);
    }

    fn move_entry(&mut self, entry: &Entry, from: Option<usize>, step: Step) -> Entry {
        let take_step = || {
            let moved = Entry::new(entry.claims().iter().map(|it| step.taken_by(it)).collect());
            if moved == *entry {
                entry.clone()
            } else {
                moved
            }
        };
        // Where prints make no difference, lines that shared an entry go on sharing one.
        let is_alike_on_all_lines = entry.claims().iter().all(|claim| claim.seen.is_none())
            && (step.before.is_none() && step.now.is_none()
                || (step.before.is_some() && step.now.is_some() && step.trust == Trust::Sure));
        if is_alike_on_all_lines {
            return self
                .moved
                .get(entry, (step.trust, step.drift), take_step)
                .clone();
        }
        let moved = take_step();
        self.note_seen_lines(&moved, from);
        moved
    }

    /// Keeps the line hashes of the passages that an entry's claims were made on.
    fn note_seen_lines(&mut self, entry: &Entry, from: Option<usize>) {
        let own = from.and_then(|line| self.old.passage(line));
        for hash in entry
            .claims()
            .iter()
            .filter_map(|it| Some(it.seen?.passage))
        {
            let own = own
                .filter(|passage| passage.hash == hash)
                .map(|it| &it.lines);
            if let Some(lines) = self.theirs.seen_lines.get(&hash).or(own) {
                self.draft.amendment.seen_lines.insert(hash, lines.clone());
            }
        }
    }
}

/// The lines that are new since the old version, any of which may be a gone line come back.
struct Returns<'a> {
    new: &'a Sketch,
    /// By the hashes of path and text.
    arrivals: HashMap<(u64, u64), Vec<u32>>,
}

impl<'a> Returns<'a> {
    fn new(theirs: &Ledger, new: &'a Sketch, routes: &Routes) -> Self {
        let mut arrivals = HashMap::<_, Vec<u32>>::default();
        if !theirs.gone.is_empty() {
            let paths = new.path_hashes();
            let taken = HashSet::from_iter(routes.lines.iter().flatten().map(|it| it.to));
            for (at, line) in (0..).zip(&new.lines).filter(|(at, _)| !taken.contains(at)) {
                let key = (paths[line.file as usize], line.text);
                arrivals.entry(key).or_default().push(at);
            }
        }
        Self { new, arrivals }
    }

    /// With source, a line is back when its passage is. Without, it has no neighbours to go by.
    fn take(&mut self, line: &GoneLine, entry: &Entry) -> Option<Route> {
        const REACH: usize = 64;
        let candidates = self.arrivals.get_mut(&(line.path, line.text))?;
        let seen = || entry.claims().iter().filter_map(|claim| claim.seen);
        let fits = |&at: &u32| match self.new.print(at as usize) {
            Some(now) if seen().next().is_some() => {
                seen().any(|it| it.doubt_about(&now, true).is_none())
            }
            _ => true,
        };
        let index = candidates.iter().take(REACH).position(fits)?;
        Some(Route {
            to: candidates.remove(index),
            trust: Trust::Doubted(Doubt::Place),
        })
    }
}
