//! Lists the files whose rows a published tree has stored, without their texts.

use std::collections::VecDeque;

use super::batch::{RowBatch, SearchError};
use crate::compact_sort::CompactSort;
use crate::model::{Hit, Listing};
use crate::tree::effort::Effort;
use crate::tree::published::rows::RowReader;
use crate::tree::published::{Presence, PublishedError, Whereabouts};
use crate::tree::{FileId, Tree};

/// A listed name that has rows.
pub(super) struct StoredTerm {
    pub only_definitions: bool,
    pub whereabouts: Whereabouts,
    pub rows: RowReader,
}

#[derive(Default)]
pub(super) struct StoredRows {
    /// Those that are still to be listed, in order.
    files: VecDeque<FileId>,
    pub total: usize,
    terms: Vec<StoredTerm>,
    /// The rows of the first file, if the listing had no room for them.
    refused: Option<RowBatch>,
}

impl StoredRows {
    pub fn new(files: VecDeque<FileId>, terms: Vec<StoredTerm>) -> Self {
        Self {
            total: files.len(),
            files,
            terms,
            refused: None,
        }
    }

    pub fn next_file(&self) -> Option<FileId> {
        self.files.front().copied()
    }

    pub fn done(&self) -> usize {
        self.total - self.files.len()
    }

    /// Adds the rows of [`Self::next_file`].
    pub fn append_next(
        &mut self,
        tree: &Tree,
        listing: &mut Listing,
        effort: &mut Effort,
    ) -> Result<(), SearchError> {
        let Some(file) = self.next_file() else {
            return Ok(());
        };
        let batch = self
            .refused
            .take()
            .map_or_else(|| self.batch(tree, file), Ok)?;
        self.refused.insert(batch).append_to(listing, effort)?;
        self.refused = None;
        self.files.pop_front();
        Ok(())
    }

    fn batch(&mut self, tree: &Tree, file: FileId) -> Result<RowBatch, SearchError> {
        let number = tree
            .index()
            .expect("only a published tree has stored rows")
            .number_of(file);
        // Once rows are read they cannot be read again, so this must not fail for memory afterwards.
        let mut batch = RowBatch::new(
            tree.path(file),
            self.terms.iter().map(|term| term.hit_count(file)).sum(),
        )?;
        let (mut hits, has_several) = (Vec::new(), self.terms.len() > 1);
        for term in self
            .terms
            .iter_mut()
            .filter(|term| term.hit_count(file) > 0)
        {
            let mut own = Vec::with_capacity(term.hit_count(file));
            term.rows
                .read(number, &mut own)
                .ok_or(PublishedError::Damaged)?;
            own.retain(|hit| hit.is_definition || !term.only_definitions);
            if hits.is_empty() {
                hits = own
            } else {
                hits.append(&mut own)
            }
        }
        if has_several {
            hits.compact_sort_by_key(|hit| (hit.line, hit.span));
            hits.dedup_by_key(|hit| (hit.line, hit.span));
        }
        for row in hits.chunk_by(|one, other| one.line == other.line) {
            for hit in row {
                batch.push_hit(Hit {
                    span: hit.span.0..hit.span.1,
                    label: hit.label,
                });
            }
            batch.end_row(row[0].line, row[0].scope, row[0].text);
        }
        Ok(batch)
    }
}

impl StoredTerm {
    fn hit_count(&self, file: FileId) -> usize {
        match self.whereabouts[file.index()] {
            Presence::Stored(rows) => rows.hit_count as usize,
            _ => 0,
        }
    }
}
