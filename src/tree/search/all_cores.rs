//! Drives a whole search at once, on every core.

use std::path::Path;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::batch::SearchError;
use super::driver::Search;
use super::file::{find_spans, text_may_match};
use crate::model::{Listing, MAX_HITS};
use crate::tree::analysis::AnalysisCache;
use crate::tree::effort::Effort;
use crate::tree::load::{Selection, read_selection};
use crate::tree::{FileId, LoadError, Tree};

/// Enough files to keep the cores busy, and few enough that their rows take little memory.
const FILES_AT_ONCE: usize = 2048;

impl Search {
    /// Reads a folder for this search alone. The texts of files that cannot match are not held, so
    /// other work on the tree would wait for them.
    pub fn read_folder(&mut self, root: &Path) -> Result<Tree, LoadError> {
        let plan = &self.scan.plan;
        let selection = Selection {
            keeps_text: &|path, language, text| {
                !plan.rules_out(path)
                    && text_may_match(plan, path, language, text, &mut Effort::unlimited())
            },
            surveys: plan.needs_analysis,
        };
        let tree = read_selection(root, &selection)?;
        self.scan.candidates = Some(
            tree.file_ids()
                .filter(|&file| tree.source_file(file).is_some())
                .collect(),
        );
        Ok(tree)
    }

    /// Gives the listing that [`Self::step`] would. It cannot wait, so a text that it lacks is an error.
    pub fn run(mut self, tree: &mut Tree) -> Result<Listing, SearchError> {
        let effort = &mut Effort::unlimited();
        let absent =
            |tree: &Tree, file: FileId| SearchError::TextAbsent(tree.path(file).to_owned());
        if self.scan.plan.needs_analysis && !tree.survey_step(effort) {
            let file = tree.take_awaited()[0];
            return Err(absent(tree, file));
        }
        let mut listing = self.listing();
        let hit_count = AtomicUsize::new(0);
        let search = |cache: &mut AnalysisCache, &id: &FileId| {
            let file = tree.source_file(id).ok_or_else(|| absent(tree, id))?;
            let effort = &mut Effort::unlimited();
            let Some(found) = find_spans(&self.scan.plan, file, cache, effort) else {
                return Ok(None);
            };
            // Without this, the batches of 2,048 files could take many times a listing's memory.
            if hit_count.fetch_add(found.spans.len(), Relaxed) > MAX_HITS {
                return Err(SearchError::TooManyHits);
            }
            let rows = found.rows((file.path, file.text), 0, usize::MAX, effort);
            rows.map(|(batch, _)| Some(batch))
        };
        for files in self
            .scan
            .remaining(tree)
            .collect::<Vec<_>>()
            .chunks(FILES_AT_ONCE)
        {
            let batches: Vec<_> = files
                .par_iter()
                .map_init(AnalysisCache::keeping_nothing, search)
                .collect();
            for batch in batches {
                if let Some(batch) = batch? {
                    batch.append_to(&mut listing, effort)?;
                }
            }
        }
        self.finish(tree, &mut listing);
        Ok(listing)
    }
}
