//! Which line of one listing is which line of another: the algorithm behind comparing
//! listings, and behind carrying marks where there is no source.
//!
//! Invariant: no line has two partners, and a link is [`Likeness::Sure`] only where the text is equal
//! and no identical line is as good a candidate.

mod anchors;
mod files;
mod leftovers;
mod link;
mod pair;

use super::line::Line;
use super::sketch::Sketch;
pub use files::{Basis, FilePair, pair_files};
pub use link::{Likeness, Link};
use pair::Pair;

pub struct Matching {
    /// For each old line, the new one.
    pub links: Vec<Option<Link>>,
    pub pairs: Vec<FilePair>,
    /// For each old file, the new one.
    pub files: Vec<Option<u32>>,
}

impl Matching {
    pub fn new(old: &Sketch, new: &Sketch) -> Self {
        let mut matching = Self::of_files(old, new);
        for pair in 0..matching.pairs.len() {
            matching.link(old, new, pair);
        }
        matching
    }

    /// Pairs the files, and leaves their lines to [`Self::link`].
    pub fn of_files(old: &Sketch, new: &Sketch) -> Self {
        let (pairs, files) = pair_files(old, new);
        Self {
            links: vec![None; old.lines.len()],
            pairs,
            files,
        }
    }

    /// Links the lines of one pair of files, and says how many they have.
    pub fn link(&mut self, old: &Sketch, new: &Sketch, index: usize) -> usize {
        let lines = |sketch: &Sketch, indices: &[u32]| -> Vec<Line> {
            indices
                .iter()
                .map(|&at| sketch.lines[at as usize])
                .collect()
        };
        let file = &self.pairs[index];
        let mut pair = Pair::new(lines(old, &file.old), lines(new, &file.new));
        pair.link_anchors();
        pair.link_leftovers();
        for (&from, link) in file.old.iter().zip(pair.links) {
            self.links[from as usize] = link.map(|Link { to, kind }| Link {
                to: file.new[to as usize],
                kind,
            });
        }
        file.old.len() + file.new.len()
    }
}
