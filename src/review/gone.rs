//! Marks whose line is not in the open listing: it was deleted, or this search does not reach it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::edit::Edits;
use super::entry::{Entry, Opinion};
use super::layer::{Layer, Source};
use super::marking::{Review, action_of};
use super::sketch::{Line, hash_all};
use crate::model::{Listing, NameId};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GoneMark {
    /// The store holds only hashes, so the path and the text may be unknown.
    pub path: Option<String>,
    /// The number that the line had when it was marked.
    pub line: Option<u32>,
    pub text: Option<String>,
    pub opinions: Vec<Opinion>,
}

/// The same line may be gone from several layers. It is one mark.
#[derive(Default)]
pub struct Gone {
    /// A layer's index, and a line of it.
    places: Vec<(usize, usize)>,
    marks: Vec<Range<usize>>,
}

impl Gone {
    pub fn among(layers: &[Layer]) -> Self {
        let mut found = Vec::new();
        for (index, layer) in layers.iter().enumerate().skip(1) {
            let paths: Vec<_> = layer
                .sketch
                .paths
                .iter()
                .map(|path| hash_all(path))
                .collect();
            for (at, entry) in layer.entries.iter() {
                if layer.open_line(at).is_none() && !entry.is_superseded() {
                    let line = &layer.sketch.lines[at];
                    found.push((
                        (paths[line.file as usize], line.number, line.text),
                        (index, at),
                    ));
                }
            }
        }
        found.sort_unstable();
        let mut gone = Self::default();
        for places in found.chunk_by(|a, b| a.0 == b.0) {
            gone.marks
                .push(gone.places.len()..gone.places.len() + places.len());
            gone.places.extend(places.iter().map(|&(_, place)| place));
        }
        gone
    }

    fn places(&self, index: usize) -> &[(usize, usize)] {
        self.marks
            .get(index)
            .map_or(&[], |mark| &self.places[mark.clone()])
    }
}

impl Review {
    pub fn gone_count(&self) -> usize {
        self.gone.marks.len()
    }

    /// The gone marks, by file and line. Their indices hold until the review next changes.
    pub fn gone(&self, listing: &Listing, index: usize) -> Option<GoneMark> {
        let places = self
            .gone
            .places(index)
            .iter()
            .map(|&(layer, at)| (&self.layers[layer], at));
        let (layer, at) = places.clone().next()?;
        let entry = places.clone().fold(Entry::EMPTY, |all, (layer, at)| {
            all.union(layer.entries.get(at))
        });
        let source = places
            .filter_map(|(layer, at)| layer.sources.get(&at))
            .max_by_key(|source| source.text.is_some());
        let Source { path, text } = source.cloned().unwrap_or_default();
        let open_path = layer
            .open_file(at)
            .and_then(|file| listing.rows.paths.names().get(NameId(file)));
        Some(GoneMark {
            path: open_path.map(str::to_owned).or(path),
            line: Some(layer.sketch.lines[at].number).filter(|&number| number != 0),
            text,
            opinions: entry.opinions(),
        })
    }

    /// The hashes of a gone mark's line and of its path.
    pub(super) fn gone_hashes(&self, index: usize) -> Option<(Line, &[u64])> {
        let &(layer, at) = self.gone.places(index).first()?;
        let (layer, open) = (&self.layers[layer], &self.layers[0]);
        let line = layer.sketch.lines[at];
        Some(match layer.open_file(at) {
            Some(file) => (line, &open.sketch.paths[file as usize]),
            None => (line, &layer.sketch.paths[line.file as usize]),
        })
    }

    /// Removes gone marks, as one action.
    pub fn remove_gone(&mut self, listing: &mut Listing, indices: Range<usize>) {
        let mut edits: Vec<_> = self.layers.iter().map(|_| Edits::default()).collect();
        for index in indices.start..indices.end.min(self.gone_count()) {
            for &(layer, at) in self.gone.places(index) {
                edits[layer].push(at, self.layers[layer].entries.get(at), Entry::EMPTY);
            }
        }
        self.perform(listing, action_of(edits));
    }

    /// Learns the path and text of gone marks from another open listing, if they were made on it.
    pub fn recall(&mut self, other: &Review, other_listing: &Listing) {
        let Some(index) = other.layers.first().and_then(|open| self.index_of(open.id)) else {
            return;
        };
        for &(_, at) in self
            .gone
            .places
            .iter()
            .filter(|&&(layer, _)| layer == index)
        {
            let row = other_listing.rows.get(other.first_rows[at]);
            let (path, text) = (row.path.map(str::to_owned), Some(row.text.to_owned()));
            self.layers[index].sources.insert(at, Source { path, text });
        }
    }
}
