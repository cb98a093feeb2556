//! Routes for listings without source, where all the evidence is the listed lines themselves.
//!
//! Comparing believes the user that two listings are related, and pairs whatever it can. A verdict
//! needs more: the less the paths say, the more lines must agree, and a line needs neighbours that
//! moved with it.

use foldhash::{HashMap, HashSet};

use super::route::{Route, Trust};
use crate::model::Doubt;
use crate::review::line::Line;
use crate::review::matching::{Basis, FilePair, Likeness, Link, Matching};
use crate::review::sketch::Sketch;

/// An edited line is evidence only if it still has most of its names.
const LEAST_LIKENESS: u32 = 60;
/// Fewer distinct lines than this, such as `int err;` and `return err;`, agree by chance.
const LEAST_LINES: usize = 3;
/// Statements this near to each other leave no room for two braces, a blank line and a function's head.
const SAME_FUNCTION_GAP: u32 = 4;

pub struct ByLines {
    pub routes: Vec<Option<Route>>,
    /// For each old file, the new one and why it is taken for the same.
    pub files: Vec<Option<(u32, Basis)>>,
    /// Whether enough lines agree for the listings to be about the same code.
    pub is_same_code: bool,
}

pub fn route(old: &Sketch, new: &Sketch) -> ByLines {
    let matching = Matching::new(old, new);
    let files: Vec<_> = (matching.pairs.iter())
        .map(|pair| File::new(pair, old, new, &matching.links))
        .collect();
    let mut agreement = [Agreement::default(); 4];
    for file in &files {
        agreement[file.pair.basis as usize].add(file);
    }
    let holds = |basis: Basis| agreement[basis as usize].supports(basis);
    let unmoved = |file: &&File| file.pair.basis == Basis::Path || file.is_unchanged();
    let unmoved_lines: usize = files.iter().filter(unmoved).map(|it| it.links.len()).sum();
    let has_only_shifted = old.lines.len() == new.lines.len()
        && files.iter().map(File::shifted_lines).sum::<usize>() == old.lines.len();
    let whole = Whole {
        has_only_shifted,
        counts: if has_only_shifted {
            HashMap::default()
        } else {
            count_texts(old, new)
        },
        has_only_renamed: unmoved_lines as u64 * 10 >= old.lines.len() as u64 * 9
            && agreement.iter().map(|it| it.same).sum::<usize>() >= LEAST_LINES,
        common_drifts: common_drifts(&files),
    };
    let named = [Basis::Path, Basis::Prefix, Basis::Content];
    let mut by_lines = ByLines {
        routes: vec![None; old.lines.len()],
        files: vec![None; old.paths.len()],
        is_same_code: named.into_iter().any(holds)
            || (whole.has_only_renamed && holds(Basis::Renamed)),
    };
    for file in &files {
        let basis = file.pair.basis;
        if basis != Basis::Path && !(holds(basis) && by_lines.is_same_code) {
            continue;
        }
        for (&line, route) in file.pair.old.iter().zip(file.routes(&whole)) {
            let path = old.lines[line as usize].file as usize;
            by_lines.routes[line as usize] = route;
            by_lines.files[path] = matching.files[path].map(|file| (file, basis));
        }
    }
    by_lines
}

/// What holds for the two listings as wholes.
struct Whole {
    /// Every file lists the same lines in the same order.
    has_only_shifted: bool,
    /// By text, how many lines there are on each side. Not needed if all have only shifted.
    counts: HashMap<u64, [u32; 2]>,
    /// Nearly all files either kept their path, or list the same lines at the same numbers.
    has_only_renamed: bool,
    /// Drifts that several files start with, as after a licence was added to each.
    common_drifts: HashSet<i64>,
}

fn count_texts(old: &Sketch, new: &Sketch) -> HashMap<u64, [u32; 2]> {
    let mut counts = HashMap::<_, [u32; 2]>::default();
    for (side, sketch) in [old, new].into_iter().enumerate() {
        for line in &sketch.lines {
            counts.entry(line.text).or_default()[side] += 1;
        }
    }
    counts
}

fn common_drifts(files: &[File]) -> HashSet<i64> {
    let mut counts = HashMap::<i64, usize>::default();
    for drift in files.iter().filter_map(|file| file.drift(0)) {
        *counts.entry(drift).or_default() += 1;
    }
    let enough = LEAST_LINES.max(files.len() / 10);
    let common = counts.into_iter().filter(|&(_, count)| count >= enough);
    common.map(|(drift, _)| drift).collect()
}

/// A pair of files. Lines are named by their position in the old one.
struct File<'a> {
    pair: &'a FilePair,
    old: &'a Sketch,
    new: &'a Sketch,
    links: Vec<Option<Link>>,
    /// By text and scope, how many lines there are on each side.
    twins: HashMap<u64, [u32; 2]>,
    has_scopes: bool,
}

impl<'a> File<'a> {
    fn new(pair: &'a FilePair, old: &'a Sketch, new: &'a Sketch, links: &[Option<Link>]) -> Self {
        let sides = [(old, &pair.old), (new, &pair.new)];
        let has_scopes = sides
            .iter()
            .all(|(sketch, lines)| (lines.iter()).any(|&at| sketch.lines[at as usize].scope != 0));
        let mut file = Self {
            pair,
            old,
            new,
            links: pair.old.iter().map(|&at| links[at as usize]).collect(),
            twins: HashMap::default(),
            has_scopes,
        };
        file.twins.reserve(pair.old.len());
        for (side, (sketch, lines)) in sides.into_iter().enumerate() {
            for &at in lines {
                let key = file.twin_key(&sketch.lines[at as usize]);
                file.twins.entry(key).or_default()[side] += 1;
            }
        }
        file
    }

    fn twin_key(&self, line: &Line) -> u64 {
        line.text ^ u64::from(if self.has_scopes { line.scope } else { 0 })
    }

    fn line(&self, at: usize) -> &Line {
        &self.old.lines[self.pair.old[at] as usize]
    }

    fn partner(&self, at: usize) -> Option<&Line> {
        Some(&self.new.lines[self.links.get(at)?.as_ref()?.to as usize])
    }

    fn drift(&self, at: usize) -> Option<i64> {
        let partner = self.partner(at)?;
        self.line(at).drift(partner)
    }

    fn twin_counts(&self, at: usize) -> [u32; 2] {
        self.twins[&self.twin_key(self.line(at))]
    }

    /// All its lines if none came, went or changed places, and otherwise none.
    fn shifted_lines(&self) -> usize {
        let is_in_order = |(link, &new): (&Option<Link>, &u32)| {
            link.is_some_and(|link| link.to == new && link.kind == Likeness::Sure)
        };
        let is_shifted = self.links.len() == self.pair.new.len()
            && self.links.iter().zip(&self.pair.new).all(is_in_order);
        if is_shifted { self.links.len() } else { 0 }
    }

    fn is_unchanged(&self) -> bool {
        self.shifted_lines() > 0
            && (0..self.links.len()).all(|at| self.drift(at).is_none_or(|drift| drift == 0))
    }

    fn routes(&self, whole: &Whole) -> impl Iterator<Item = Option<Route>> {
        let is_same_file = match self.pair.basis {
            Basis::Path | Basis::Content => true,
            // A sibling driver has many of the same lines, but not all at the same numbers.
            Basis::Prefix | Basis::Renamed => {
                whole.has_only_renamed && self.is_unchanged() && self.twins.len() > 1
            }
        };
        let is_evident = self.evident_lines(whole);
        (0..self.links.len()).map(move |at| {
            let link = self.links[at]?;
            let trust = if !is_same_file {
                Trust::MaybeCopy
            } else if !self.line(at).has_text_of(self.partner(at)?) {
                Trust::Doubted(Doubt::Line)
            } else if link.kind == Likeness::Sure && is_evident[at] {
                Trust::Sure
            } else {
                Trust::Doubted(Doubt::Place)
            };
            Some(Route { to: link.to, trust })
        })
    }

    /// For each line, whether there is strong evidence that its partner is the same line.
    fn evident_lines(&self, whole: &Whole) -> Vec<bool> {
        if self.is_unchanged() {
            return vec![true; self.links.len()];
        }
        // Listed lines may have come or gone, but none has moved, so none took another's place.
        let has_stood_still = (0..self.links.len())
            .all(|at| self.partner(at).is_none() || self.drift(at) == Some(0))
            && (0..self.links.len()).any(|at| self.twin_counts(at) == [1, 1]);
        let mut is_evident: Vec<_> = (0..self.links.len())
            .map(|at| {
                (has_stood_still && !self.is_deserted(at))
                    || self.is_alone_in_its_function(at)
                    || (whole.has_only_shifted && self.fits_a_shift(at, whole))
            })
            .collect();
        let positions: HashMap<u32, usize> = self.pair.new.iter().copied().zip(0..).collect();
        let position = |at: usize| Some(positions[&self.links[at]?.to]);
        let mut start = 0;
        while start < self.links.len() {
            let moves_along = |&at: &usize| {
                position(at - 1).is_some_and(|before| position(at) == Some(before + 1))
                    && self.drift(at) == self.drift(at - 1)
            };
            let end = start
                + 1
                + (start + 1..self.links.len())
                    .take_while(moves_along)
                    .count();
            let is_at_top = start == 0
                && position(0) == Some(0)
                && !self.is_deserted(0)
                && self.drift(0).is_none_or(|drift| drift == 0);
            self.vouch_for_run(start..end, is_at_top, whole, &mut is_evident);
            start = end;
        }
        is_evident
    }

    /// A run is neighbours that moved together. The top of the file counts as one that never moves.
    fn vouch_for_run(
        &self,
        run: std::ops::Range<usize>,
        is_at_top: bool,
        whole: &Whole,
        is_evident: &mut [bool],
    ) {
        // A line that other files have too may have come from one of them, with its neighbours.
        let is_rare = |at: usize| {
            whole
                .counts
                .get(&self.line(at).text)
                .is_none_or(|it| *it == [1, 1])
        };
        let is_landmark = |&at: &usize| {
            self.twin_counts(at) == [1, 1]
                && self.links[at].is_some_and(|it| it.kind == Likeness::Sure)
                && is_rare(at)
        };
        let first = run.clone().find(is_landmark);
        let last = run.clone().rfind(is_landmark);
        let is_whole_file = run.len() == self.links.len() && run.len() == self.pair.new.len();
        // A line that has gained or lost a twin may be a copy's, and is no witness for another.
        let witnesses = run
            .clone()
            .filter(|&at| matches!(self.twin_counts(at), [old, new] if old == new));
        // Two identical lines that changed places look like two that moved together.
        let needed = if first.is_some() { 2 } else { 3 };
        let has_gained = |&at: &usize| matches!(self.twin_counts(at), [old, new] if new > old);
        let needed = needed.max(run.clone().filter(has_gained).count() + 1);
        if witnesses.count() + usize::from(is_at_top) < needed
            || (first.is_none() && !is_whole_file)
        {
            return;
        }
        for at in run {
            // Of a function and its new copy, either may be the one that moved with a neighbour.
            let is_enclosed = (is_at_top || first.is_some_and(|first| first <= at))
                && last.is_some_and(|last| at <= last);
            is_evident[at] |= is_enclosed || is_whole_file || self.twin_counts(at) == [1, 1];
        }
    }

    fn is_alone_in_its_function(&self, at: usize) -> bool {
        self.has_scopes && self.line(at).scope != 0 && self.twin_counts(at) == [1, 1]
    }

    /// Whether a line that moved by itself did so for a plain reason.
    fn fits_a_shift(&self, at: usize, whole: &Whole) -> bool {
        let Some(drift) = self.drift(at) else {
            return true;
        };
        let was_close = |other: usize| {
            self.line(at).number.abs_diff(self.line(other).number) <= SAME_FUNCTION_GAP
        };
        let is_last = at + 1 == self.links.len();
        let is_unique = |at| self.twin_counts(at) == [1, 1];
        self.neighbours(at)
            .any(|other| was_close(other) && (is_unique(at) || is_unique(other)))
            || (is_last && whole.common_drifts.contains(&drift))
    }

    fn neighbours(&self, at: usize) -> impl Iterator<Item = usize> + Clone {
        let count = self.links.len();
        [at.wrapping_sub(1), at + 1]
            .into_iter()
            .filter(move |&other| other < count)
    }

    /// The lines that were listed on either side of it are not, so its function may be another.
    fn is_deserted(&self, at: usize) -> bool {
        match at {
            // The top of the file is a neighbour too, unless all else has gone.
            0 => self.links.len() > 1 && self.links[1..].iter().all(Option::is_none),
            _ => self.neighbours(at).all(|other| self.links[other].is_none()),
        }
    }
}

/// Counts distinct texts over paired files, so that a common line weighs no more than a rare one.
#[derive(Clone, Copy, Default)]
struct Agreement {
    same: usize,
    edited: usize,
    smaller: usize,
    larger: usize,
    has_drifted: bool,
}

impl Agreement {
    fn add(&mut self, file: &File) {
        let sizes = [0, 1].map(|side| file.twins.values().filter(|it| it[side] > 0).count());
        self.smaller += sizes[0].min(sizes[1]);
        self.larger += sizes[0].max(sizes[1]);
        let mut counted = HashSet::default();
        counted.reserve(sizes[0]);
        for at in 0..file.links.len() {
            let line = file.line(at);
            let Some(later) = file.partner(at).filter(|later| line.scope_allows(later)) else {
                continue;
            };
            if line.text == later.text {
                self.same += usize::from(counted.insert(file.twin_key(line)));
                self.has_drifted |= line.drift(later) != Some(0);
            } else if line.likeness(later) >= LEAST_LIKENESS {
                self.edited += usize::from(counted.insert(file.twin_key(line)));
            }
        }
    }

    fn supports(&self, basis: Basis) -> bool {
        // An edited line counts half.
        let score = (2 * self.same + self.edited) as u64 * 50;
        let covers = |percent: u64, size: usize| size > 0 && score >= percent * size as u64;
        match basis {
            Basis::Path => covers(50, self.smaller),
            Basis::Content => {
                let is_no_accident = self.same >= LEAST_LINES
                    || (self.same == self.smaller && !self.has_drifted)
                    || (self.same == self.larger && self.same > 1);
                covers(50, self.smaller) && is_no_accident
            }
            Basis::Prefix | Basis::Renamed => {
                covers(70, self.smaller) && covers(40, self.larger) && self.same >= LEAST_LINES
            }
        }
    }
}
