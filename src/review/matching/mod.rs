//! Which line of one listing is which line of another: the one algorithm behind comparing
//! listings and carrying marks.
//!
//! Invariant: no line has two partners, and a link is [`Kind::Sure`] only where the text is equal
//! and no identical line is as good a candidate.

mod anchors;
mod files;
mod leftovers;
mod pair;

use foldhash::HashMap;

use super::sketch::{Line, Sketch};
pub use files::{Basis, FilePair};
use pair::Pair;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Sure,
    /// The text is equal, but it may be another line with that text.
    Doubtful,
    Edited,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Link {
    pub to: u32,
    pub kind: Kind,
}

pub struct Matching {
    /// For each old line, the new one.
    pub links: Vec<Option<Link>>,
    pub pairs: Vec<FilePair>,
    /// For each old file, the new one.
    pub files: Vec<Option<u32>>,
}

impl Matching {
    pub fn new(old: &Sketch, new: &Sketch) -> Self {
        let (pairs, files) = files::pair(old, new);
        let mut links = vec![None; old.lines.len()];
        let lines = |sketch: &Sketch, indices: &[u32]| -> Vec<Line> {
            indices
                .iter()
                .map(|&at| sketch.lines[at as usize])
                .collect()
        };
        for file in &pairs {
            let mut pair = Pair::new(lines(old, &file.old), lines(new, &file.new));
            pair.link_anchors();
            pair.link_leftovers();
            for (&from, link) in file.old.iter().zip(pair.links) {
                links[from as usize] = link.map(|Link { to, kind }| Link {
                    to: file.new[to as usize],
                    kind,
                });
            }
        }
        let mut matching = Self {
            links,
            pairs,
            files,
        };
        if old.listed < old.lines.len() {
            matching.link_returned_lines(old, new);
        }
        matching
    }

    /// A review file's gone lines have no neighbours to go by. One has come back if its text is
    /// among the lines that are new since, and surely so if it is at its old number too.
    fn link_returned_lines(&mut self, old: &Sketch, new: &Sketch) {
        let mut free = vec![true; new.listed];
        for link in self.links.iter().flatten() {
            free[link.to as usize] = false;
        }
        for kind in [Kind::Sure, Kind::Doubtful] {
            let key =
                |file, line: &Line| (file, line.text, (kind == Kind::Sure).then_some(line.number));
            let mut arrivals: HashMap<_, _> = (0..new.listed)
                .filter(|&at| free[at])
                .map(|at| (key(new.lines[at].file, &new.lines[at]), at))
                .collect();
            for (line, link) in old.lines.iter().zip(&mut self.links).skip(old.listed) {
                if link.is_none()
                    && (line.number != 0 || kind == Kind::Doubtful)
                    && let Some(file) = self.files[line.file as usize]
                    && let Some(to) = arrivals.remove(&key(file, line))
                    && line.scope_allows(&new.lines[to])
                {
                    *link = Some(Link {
                        to: to as u32,
                        kind,
                    });
                    free[to] = false;
                }
            }
        }
    }
}
