//! Whether two listings are the same audit, and which of their links marks may follow.
//!
//! Comparing believes the user that two listings are related. Marks travel unasked, so they need
//! evidence: the less the paths say, the more lines must agree.

use foldhash::HashSet;

use super::matching::{Basis, FilePair, Kind, Link, Matching};
use super::sketch::Sketch;

/// An edited line is evidence only if it still has most of its names.
const LEAST_LIKENESS: u32 = 60;
/// Fewer distinct lines than this, such as `int err;` and `return err;`, agree by chance.
const LEAST_LINES: usize = 3;
/// Listings about different symbols are one audit only if this many percent of lines agree.
const NEARLY_ALL: usize = 80;

pub struct Carry {
    /// For each old line, the new one that its mark goes to.
    pub links: Vec<Option<Link>>,
    /// For each old file, the new one.
    pub files: Vec<Option<u32>>,
    pub is_same_audit: bool,
}

impl Carry {
    pub fn new(old: &Sketch, new: &Sketch) -> Self {
        let mut matching = Matching::new(old, new);
        let mut evidence = [Evidence::default(); 4];
        for pair in &matching.pairs {
            evidence[pair.basis as usize].add(pair, old, new, &matching.links);
        }
        let holds = |basis: Basis| evidence[basis as usize].supports(basis);
        let named = [Basis::Path, Basis::Prefix, Basis::Content];
        let agreeing = named.into_iter().filter(|&basis| holds(basis));
        let same: usize = agreeing
            .map(|basis| evidence[basis as usize].same_lines)
            .sum();
        let is_same_code = named.into_iter().any(holds);
        for pair in &matching.pairs {
            let is_renamed = pair.basis == Basis::Renamed;
            let is_trusted = pair.basis == Basis::Path || (holds(pair.basis) && is_same_code);
            for &line in &pair.old {
                let link = &mut matching.links[line as usize];
                match link {
                    _ if !is_trusted => {
                        *link = None;
                        matching.files[old.lines[line as usize].file as usize] = None;
                    }
                    Some(link) if is_renamed => link.kind = Kind::Doubtful,
                    _ => {}
                }
            }
        }
        let is_same_subject = share_a_name(&old.subject, &new.subject)
            || are_nearly_as_many(same, old.listed.max(new.listed));
        Self {
            links: matching.links,
            files: matching.files,
            is_same_audit: is_same_code && is_same_subject,
        }
    }
}

/// The part of the test that needs no lines. It is true of any two listings of one audit.
pub fn could_be_same_audit(subjects: [&[u64]; 2], line_counts: [usize; 2]) -> bool {
    // Repeated rows count as one line, so a count of rows may be well above it.
    let [fewer, more] = [
        line_counts[0].min(line_counts[1]),
        line_counts[0].max(line_counts[1]),
    ];
    share_a_name(subjects[0], subjects[1]) || are_nearly_as_many(fewer * 2, more)
}

/// Both are sorted. A listing whose subject is unknown could be about anything.
fn share_a_name(a: &[u64], b: &[u64]) -> bool {
    a.is_empty() || b.is_empty() || a.iter().any(|name| b.binary_search(name).is_ok())
}

fn are_nearly_as_many(part: usize, whole: usize) -> bool {
    part as u64 * 100 >= whole as u64 * NEARLY_ALL as u64
}

/// Counts over paired files. All but `same_lines` count distinct texts, so that a common line
/// weighs no more than a rare one.
#[derive(Clone, Copy, Default)]
struct Evidence {
    same_lines: usize,
    same: usize,
    edited: usize,
    smaller: usize,
    larger: usize,
    has_drifted: bool,
}

impl Evidence {
    fn add(&mut self, pair: &FilePair, old: &Sketch, new: &Sketch, links: &[Option<Link>]) {
        let count_texts = |sketch: &Sketch, lines: &[u32]| {
            let texts = lines.iter().map(|&at| sketch.lines[at as usize].text);
            texts.collect::<HashSet<_>>().len()
        };
        let sizes = [count_texts(old, &pair.old), count_texts(new, &pair.new)];
        self.smaller += sizes[0].min(sizes[1]);
        self.larger += sizes[0].max(sizes[1]);
        let mut counted = HashSet::default();
        counted.reserve(sizes[0]);
        for &at in &pair.old {
            let Some(link) = links[at as usize] else {
                continue;
            };
            let (line, later) = (&old.lines[at as usize], &new.lines[link.to as usize]);
            if !line.scope_allows(later) {
                continue;
            }
            if link.kind != Kind::Edited {
                self.same_lines += 1;
                self.same += usize::from(counted.insert(line.text));
                self.has_drifted |= line.drift(later) != Some(0);
            } else if line.likeness(later) >= LEAST_LIKENESS {
                self.edited += usize::from(counted.insert(line.text));
            }
        }
    }

    fn supports(&self, basis: Basis) -> bool {
        // An edited line counts half.
        let score = (2 * self.same + self.edited) as u64 * 50;
        let covers = |percent: u64, size: usize| size > 0 && score >= percent * size as u64;
        let is_no_accident = self.same >= LEAST_LINES
            || (self.same == self.smaller && !self.has_drifted)
            || (self.same == self.larger && self.same > 1);
        match basis {
            Basis::Path => covers(50, self.smaller),
            Basis::Content => covers(50, self.smaller) && is_no_accident,
            Basis::Prefix | Basis::Renamed => {
                covers(70, self.smaller) && covers(40, self.larger) && is_no_accident
            }
        }
    }
}
