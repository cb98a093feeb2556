//! A helper's side of a search: it has the tree's globals, and is sent the texts.

use super::batch::RowBatch;
use super::driver::Search;
use super::file::find_spans;
use crate::syntax::Globals;
use crate::tree::analysis::{AnalysisCache, SourceFile};
use crate::tree::effort::Effort;
use crate::tree::{Catalog, FileId, Tree};

pub struct SearchHelper {
    search: Search,
    tree: Tree,
    cache: AnalysisCache,
}

impl SearchHelper {
    pub fn briefed(briefing: &[u8]) -> Option<Self> {
        let (query, catalog, globals): (&str, Catalog, Globals) =
            postcard::from_bytes(briefing).ok()?;
        let mut search = Search::new(query).ok()?;
        search.begin(&catalog);
        // The first assignment would otherwise be late.
        globals.build_tables();
        Some(Self {
            search,
            tree: Tree::without_texts(catalog, globals).ok()?,
            cache: AnalysisCache::keeping_nothing(),
        })
    }

    /// The rows of each file that has any. `None` leaves the files, and the error, to the search itself.
    pub(crate) fn search(&mut self, assignment: &[u8]) -> Option<impl serde::Serialize + use<>> {
        let texts: Vec<(u32, &str)> = postcard::from_bytes(assignment).ok()?;
        let (mut batches, effort) = (Vec::<RowBatch>::new(), &mut Effort::unlimited());
        let (catalog, (globals, declarations)) = (self.tree.catalog(), self.tree.types());
        for (number, text) in texts {
            let id = FileId(number);
            let file = SourceFile {
                id,
                path: catalog.path(id),
                language: catalog.language(id),
                text,
                globals,
                declarations,
                gloss: None,
            };
            if let Some(found) = find_spans(&self.search.scan.plan, file, &mut self.cache, effort) {
                batches.push(found.rows(file, 0, usize::MAX, effort).ok()?.0);
            }
        }
        Some(batches)
    }
}
