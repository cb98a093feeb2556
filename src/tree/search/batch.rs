//! Rows that a search finds in one file. A batch has its own text, and borrows from no tree.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::model::{Hit, LabelOf, Listing, MAX_HITS, MAX_TEXT_BYTES, OutOfMemory, Role, Row};
use crate::tree::effort::Effort;
use crate::tree::published::PublishedError;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SearchError {
    #[error(
        "This search finds more than a listing can hold, which is 20 million rows or 1 GiB of text. \
         Narrow it, with path: for example."
    )]
    TooManyRows,
    #[error(
        "This search finds more than a listing can hold, which is 40 million hits. \
         Narrow it, with path: for example."
    )]
    TooManyHits,
    #[error(
        "This search finds more than the limit of 10 million hits in one file, {0}. \
         Narrow it, or leave the file out with -path:."
    )]
    CrowdedFile(String),
    /// The search can go on once there is room.
    #[error(transparent)]
    OutOfMemory(#[from] OutOfMemory),
    #[error("This search needs the text of {0}, which was not read.")]
    TextAbsent(String),
    #[error(transparent)]
    Published(#[from] PublishedError),
}

/// Bytes of [`RowBatch::strings`], or no string at all.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Piece {
    start: u32,
    end: u32,
}

impl Piece {
    /// No string holds this range.
    const NONE: Self = Self { start: 1, end: 0 };
}

#[derive(Serialize, Deserialize)]
struct BatchRow {
    line: u32,
    text: Piece,
    scope: Piece,
    /// Where its hits end among the batch's.
    hits_end: u32,
}

#[derive(Serialize, Deserialize)]
struct BatchHit {
    span: Range<u32>,
    label: LabelOf<Piece>,
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct RowBatch {
    /// The file's path, and then every other string.
    strings: String,
    path_bytes: usize,
    rows: Vec<BatchRow>,
    hits: Vec<BatchHit>,
    /// Empty, or one for each hit.
    targets: Vec<Piece>,
    /// Of the rows' texts, each with a line feed.
    text_bytes: usize,
    /// It passed a listing's limits, and so lacks some text.
    is_overfull: bool,
}

impl RowBatch {
    pub fn new(path: &str, hit_count: usize) -> Result<Self, OutOfMemory> {
        /// About what a line of code and its labels take.
        const BYTES_FOR_A_HIT: usize = 64;
        const MOST_RESERVED: usize = 1 << 14;
        let reserved = hit_count.min(MOST_RESERVED);
        let mut strings = String::with_capacity(path.len() + reserved * BYTES_FOR_A_HIT);
        strings.push_str(path);
        let mut hits = Vec::new();
        hits.try_reserve_exact(hit_count).map_err(|_| OutOfMemory)?;
        Ok(Self {
            strings,
            path_bytes: path.len(),
            rows: Vec::with_capacity(reserved),
            hits,
            ..Self::default()
        })
    }

    #[inline]
    fn store(&mut self, text: Option<&str>) -> Piece {
        let start = self.strings.len() as u32;
        match text {
            None => return Piece::NONE,
            Some("") => {}
            Some(text) if self.strings.len() + text.len() >= 2 * MAX_TEXT_BYTES - 1 => {
                self.is_overfull = true
            }
            Some(text) => self.strings.push_str(text),
        }
        Piece {
            start,
            end: self.strings.len() as u32,
        }
    }

    #[inline]
    fn string(&self, piece: Piece) -> Option<&str> {
        self.strings.get(piece.start as usize..piece.end as usize)
    }

    /// Adds a hit to the row that [`Self::end_row`] is called for next.
    #[inline]
    pub fn push_hit(&mut self, Hit { span, label }: Hit) {
        let hit = BatchHit {
            span: span.start as u32..span.end as u32,
            label: label.map_names(|&name| self.store(name)),
        };
        self.hits.push(hit);
    }

    /// For the hit that is added next.
    pub fn push_targets(&mut self, targets: String) {
        let piece = self.store(Some(&targets));
        self.targets.push(piece);
    }

    #[inline]
    pub fn end_row(&mut self, line: u32, scope: Option<&str>, text: &str) {
        // Scopes come in runs, which share one string.
        let scope = match self.rows.last() {
            Some(last) if self.string(last.scope) == scope => last.scope,
            _ => self.store(scope),
        };
        self.text_bytes += text.len() + 1;
        let text = self.store(Some(text));
        self.rows.push(BatchRow {
            line,
            text,
            scope,
            hits_end: self.hits.len() as u32,
        });
    }

    /// Adds the rows to the end of a listing, or none if memory is lacking. A row's tag is that of its
    /// first hit with one.
    pub fn append_to(&self, listing: &mut Listing, effort: &mut Effort) -> Result<(), SearchError> {
        // A row without a hit takes an entry too.
        let entries = self.hits.len() + self.rows.len();
        if listing.hits.entry_count() + self.hits.len() > MAX_HITS {
            return Err(SearchError::TooManyHits);
        }
        listing.rows.try_reserve(self.rows.len(), self.text_bytes)?;
        listing.hits.try_reserve(self.rows.len(), entries)?;
        let mut first_hit = 0;
        for row in &self.rows {
            let text = self.string(row.text).unwrap_or_default();
            if self.is_overfull || listing.rows.check_room_for(text).is_err() {
                return Err(SearchError::TooManyRows);
            }
            let hits = &self.hits[first_hit..row.hits_end as usize];
            let mut tag = None;
            for (index, hit) in (first_hit..).zip(hits) {
                let hit = self.unpack(hit);
                tag = tag.or(hit.label.tag);
                listing.hits.push(hit);
                if let Some(&targets) = self.targets.get(index) {
                    listing
                        .hits
                        .set_last_targets(self.string(targets).unwrap_or_default());
                }
            }
            listing.rows.push(Row {
                path: Some(&self.strings[..self.path_bytes]),
                line: Some(row.line),
                role: Role::Match,
                scope: self.string(row.scope),
                tag,
                text,
            });
            listing.hits.end_row();
            effort.append(hits.len());
            first_hit += hits.len();
        }
        Ok(())
    }

    #[inline]
    fn unpack(&self, hit: &BatchHit) -> Hit<'_> {
        Hit {
            span: hit.span.start as usize..hit.span.end as usize,
            label: hit.label.map_names(|&piece| self.string(piece)),
        }
    }
}
