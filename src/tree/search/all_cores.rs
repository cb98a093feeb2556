//! A whole search at once, on every core.

use std::path::Path;

use rayon::prelude::*;

use super::probe::Sought;
use super::{Search, TooManyRows, add_rows};
use crate::model::Listing;
use crate::syntax::{Analyser, Language};
use crate::tree::effort::Effort;
use crate::tree::load::read_folder_keeping;
use crate::tree::{FileId, LoadError, Tree};

/// Enough files to keep the cores busy, and few enough that their outlines take little memory.
const BATCH: usize = 2048;

impl Search {
    /// Reads a folder for this search alone: files that cannot match are not held in memory.
    pub fn read_folder(&self, root: &Path) -> Result<Tree, LoadError> {
        read_folder_keeping(root, &|path, text| {
            (self.scan.plan).may_list(path, text, false, &mut Effort::unlimited())
        })
    }

    /// Spares a search for text the analysis of its files, where only rows and positions will be
    /// read. A name needs it, to be told from a comment or a string.
    pub fn do_without_labels(&self, tree: &mut Tree) {
        if self
            .scan
            .plan
            .probes
            .iter()
            .all(|probe| probe.sought == Sought::Text)
        {
            tree.files
                .iter_mut()
                .for_each(|file| file.language = Language::Text);
        }
    }

    /// Gives the listing that [`Self::step`] would.
    pub fn run(mut self, tree: &mut Tree) -> Result<Listing, TooManyRows> {
        let effort = &mut Effort::unlimited();
        tree.analyses.learn_macros(&tree.files, effort);
        let mut listing = self.listing();
        let (plan, files, analyses) = (&self.scan.plan, &tree.files, &tree.analyses);
        let examine = |analyser: &mut Analyser, &id: &FileId| {
            let (file, effort) = (&files[id.index()], &mut Effort::unlimited());
            plan.may_list(&file.path, &file.text, false, effort)
                .then(|| plan.examine(id, file, analyses.make(files, id, analyser), effort))?
        };
        let ids: Vec<_> = tree
            .file_ids()
            .filter(|id| !files[id.index()].is_dropped)
            .collect();
        for batch in ids.chunks(BATCH) {
            let matches: Vec<_> = batch
                .par_iter()
                .map_init(Analyser::default, examine)
                .collect();
            for found in matches.into_iter().flatten() {
                add_rows(tree, &found, 0, &mut listing, &mut self.scratch, effort)?;
            }
        }
        self.finish(tree, &mut listing);
        Ok(listing)
    }
}
