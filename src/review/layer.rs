//! The marks made on one version of a listing, and where they fall on the open one.
//!
//! Invariant: a mark stays with the version that it was made on. Opening another version moves
//! nothing, so no search, however narrow, can lose a mark.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::edit::Entries;
use super::entry::Entry;
use super::identity::Carry;
use super::matching::{Kind, Link};
use super::sketch::{ListingId, Sketch};

/// What a line said, where this tab has seen it. It is never stored.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Source {
    pub path: Option<String>,
    pub text: Option<String>,
}

pub struct Layer {
    pub id: ListingId,
    pub sketch: Rc<Sketch>,
    pub entries: Entries,
    pub sources: BTreeMap<usize, Source>,
    /// None for the open listing itself.
    projection: Option<Projection>,
}

struct Projection {
    carry: Carry,
    /// For each line of the open listing, the line of this layer.
    back: Vec<Option<Link>>,
}

impl Layer {
    pub fn open(sketch: Sketch) -> Self {
        Self {
            id: sketch.id(),
            sketch: Rc::new(sketch),
            entries: Entries::default(),
            sources: BTreeMap::new(),
            projection: None,
        }
    }

    pub fn over(open: &Layer, id: ListingId, sketch: Rc<Sketch>) -> Self {
        let carry = Carry::new(&sketch, &open.sketch);
        let mut back = vec![None; open.sketch.listed];
        for (from, link) in carry.links.iter().enumerate() {
            if let &Some(Link { to, kind }) = link {
                back[to as usize] = Some(Link {
                    to: from as u32,
                    kind,
                });
            }
        }
        Self {
            id,
            sketch,
            entries: Entries::default(),
            sources: BTreeMap::new(),
            projection: Some(Projection { carry, back }),
        }
    }

    pub fn is_same_audit(&self) -> bool {
        self.projection
            .as_ref()
            .is_none_or(|projection| projection.carry.is_same_audit)
    }

    /// The line of the open listing that a line of this layer became.
    pub fn open_line(&self, line: usize) -> Option<usize> {
        match &self.projection {
            None => Some(line),
            Some(projection) => projection.carry.links[line].map(|link| link.to as usize),
        }
    }

    /// The file of the open listing that a line of this layer was in.
    pub fn open_file(&self, line: usize) -> Option<u32> {
        self.projection.as_ref()?.carry.files[self.sketch.lines[line].file as usize]
    }

    /// What this layer holds about a line of the open listing.
    pub fn claim(&self, open_line: usize) -> Option<Claim<'_>> {
        let (line, is_sure) = match &self.projection {
            None => (open_line, true),
            Some(projection) => {
                let link = projection.back[open_line]?;
                (link.to as usize, link.kind == Kind::Sure)
            }
        };
        let entry = self.entries.get(line);
        (!entry.is_empty()).then_some(Claim {
            line,
            entry,
            is_sure,
        })
    }
}

pub struct Claim<'a> {
    pub line: usize,
    pub entry: &'a Entry,
    pub is_sure: bool,
}

/// What all layers together say about a line of the open listing.
pub fn combined(layers: &[Layer], open_line: usize) -> Entry {
    let (mut sure, mut stale, mut returned) = (Entry::EMPTY, Entry::EMPTY, Entry::EMPTY);
    for claim in layers.iter().filter_map(|layer| layer.claim(open_line)) {
        match (claim.is_sure, claim.entry.is_superseded()) {
            (true, false) => sure = sure.union(claim.entry),
            (true, true) => returned = returned.union(&claim.entry.superseded(false)),
            (false, false) => stale = stale.union(&claim.entry.turned_stale()),
            (false, true) => {}
        }
    }
    // The line is back as it was, so its own mark says more than that of what replaced it.
    if sure.is_empty() && !returned.is_empty() {
        return returned;
    }
    sure.union(&stale)
}
