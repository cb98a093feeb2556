//! Drives a whole search at once, on every core.

use std::path::Path;

use rayon::prelude::*;

use super::batch::SearchError;
use super::driver::Search;
use super::file::{search_file, text_may_match};
use crate::model::Listing;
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
        let search = |cache: &mut AnalysisCache, &id: &FileId| {
            let file = tree.source_file(id).ok_or_else(|| absent(tree, id))?;
            Ok(search_file(
                &self.scan.plan,
                file,
                cache,
                &mut Effort::unlimited(),
            ))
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
                if let Some(mut batch) = batch? {
                    batch.drain_into(&mut listing, effort)?;
                }
            }
        }
        self.finish(tree, &mut listing);
        Ok(listing)
    }
}
