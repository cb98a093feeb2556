//! Drives a whole search at once, on every core.

use std::path::Path;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::batch::{RowBatch, SearchError};
use super::driver::Search;
use super::file::{find_spans, text_may_match};
use super::plan::Plan;
use super::preparation::{Ask, Findings};
use super::probe::Probe;
use super::walk::Walk;
use crate::model::{Finder, Listing, MAX_HITS, Pattern};
use crate::syntax::{Declarations, Globals, Language, Survey};
use crate::tree::analysis::{AnalysisCache, SourceFile};
use crate::tree::effort::Effort;
use crate::tree::load::{Taken, read_again, read_selection};
use crate::tree::{FileId, LoadError, Tree};

/// Enough files to keep the cores busy, and few enough that their rows take little memory.
const FILES_AT_ONCE: usize = 2048;

impl Search {
    /// Reads a folder for this search alone. The texts of files that cannot match are not held, so
    /// other work on the tree would wait for them. Only [`Self::run`] may follow.
    pub fn read_folder(&mut self, root: &Path) -> Result<Tree, LoadError> {
        if !self.scan.plan.needs_analysis {
            return self.search_while_reading(root);
        }
        let plan = &self.scan.plan;
        let aimed: Vec<_> = plan
            .probes
            .iter()
            .filter(|probe| probe.aim.is_some())
            .collect();
        // A term such as `a.len` may turn out to be text, and so be found in `a.length`.
        let texts = aimed
            .iter()
            .filter_map(|probe| probe.aim.as_ref()?.as_text.clone());
        let texts: Vec<_> = texts
            .filter_map(|text| Finder::new(&Pattern::Text(text)).ok())
            .collect();
        let select = |path: &str, language: Language, text: &str| {
            let occurs = &mut |probe: &Probe| {
                probe.occurs_in(text, language.alphabet(), &mut Effort::unlimited())
            };
            // What a term means is found out in all files, whichever of them the search chooses.
            let keeps_text = aimed.iter().any(|probe| occurs(probe))
                || texts.iter().any(|finder| finder.occurs_in(text))
                || (!plan.rules_out(path) && text_may_match(plan, path, occurs));
            // The macros of any file may lead to an aim.
            let survey = if keeps_text || !aimed.is_empty() {
                Survey::of
            } else {
                Survey::for_others
            };
            Taken {
                keeps_text,
                survey: Some(survey(path, language, text)),
            }
        };
        let mut tree = read_selection(root, &select)?;
        let sources = Vec::from_iter(tree.unsurveyed_sources().iter().copied().map(FileId));
        read_again(root, &mut tree, &sources, &|_| true)?;
        let held = |tree: &Tree| {
            Some(
                tree.file_ids()
                    .filter(|&file| tree.source_file(file).is_some())
                    .collect(),
            )
        };
        self.scan.preparation.walk.candidates = held(&tree);
        self.scan
            .prepare(&mut tree, &mut Effort::unlimited(), &on_every_core);
        let plan = &self.scan.plan;
        // Only now is it known which macros and members lead to the term.
        if plan
            .probes
            .iter()
            .filter_map(|probe| probe.aim.as_ref())
            .any(|aim| !aim.other_names.is_empty())
        {
            let is_code = |&file: &FileId| {
                tree.types().0.has_code(file.0) && !plan.rules_out(tree.path(file))
            };
            let files: Vec<_> = tree.file_ids().filter(is_code).collect();
            read_again(root, &mut tree, &files, &|file| {
                text_may_match(plan, file.path, &mut |probe| {
                    probe.may_be_in(file, &mut Effort::unlimited())
                })
            })?;
        }
        self.scan.walk.candidates = held(&tree);
        Ok(tree)
    }

    /// Without analysis a file's rows depend on no other file, so they are made at once and no text is held.
    fn search_while_reading(&mut self, root: &Path) -> Result<Tree, LoadError> {
        let (globals, declarations) = (&Globals::default(), &Declarations::default());
        let (found, hit_count) = (Mutex::new(Vec::new()), AtomicUsize::new(0));
        let tree = read_selection(root, &|path, language, text| {
            let file = SourceFile {
                id: FileId(0),
                path,
                language,
                text,
                globals,
                declarations,
                gloss: None,
            };
            let rows = all_rows(
                &self.scan.plan,
                file,
                &mut AnalysisCache::keeping_nothing(),
                &hit_count,
            );
            if let Some(rows) = rows.transpose() {
                found.lock().unwrap_or_else(PoisonError::into_inner).push((
                    path.to_owned(),
                    text.len(),
                    rows,
                ));
            }
            Taken {
                keeps_text: false,
                survey: None,
            }
        })?;
        let found = found.into_inner().unwrap_or_else(PoisonError::into_inner);
        // Of two files whose paths read the same, the tree has one.
        let in_tree = |(path, bytes, rows): (String, _, _)| {
            Some((
                tree.file(&path).filter(|&it| tree.bytes_of(it) == bytes)?,
                rows,
            ))
        };
        self.found = found.into_iter().filter_map(in_tree).collect();
        self.scan.walk.candidates = Some(Vec::new());
        Ok(tree)
    }

    /// Gives the listing that [`Self::step`] would, for the published tree that is in `folder`.
    pub fn run_published(mut self, tree: &mut Tree, folder: &Path) -> Result<Listing, SearchError> {
        let mut listing = self.listing();
        while !self.step(tree, &mut listing)? {
            if let Some(pieces) = tree.pieces() {
                pieces.supply_from(folder)?;
            }
        }
        Ok(listing)
    }

    /// Gives the listing that [`Self::step`] would. It cannot wait, so a text that it lacks is an error.
    pub fn run(mut self, tree: &mut Tree) -> Result<Listing, SearchError> {
        let effort = &mut Effort::unlimited();
        let absent =
            |tree: &Tree, file: FileId| SearchError::TextAbsent(tree.path(file).to_owned());
        self.begin(tree.catalog());
        if !self.scan.prepare(tree, effort, &on_every_core) {
            let file = tree.take_awaited()[0];
            return Err(absent(tree, file));
        }
        let mut listing = self.listing();
        for batch in std::mem::take(&mut self.found).into_values() {
            batch?.append_to(&mut listing, effort)?;
        }
        let hit_count = AtomicUsize::new(0);
        let search = |cache: &mut AnalysisCache, &id: &FileId| {
            let file = tree.source_file(id).ok_or_else(|| absent(tree, id))?;
            all_rows(&self.scan.plan, file, cache, &hit_count)
        };
        for files in self
            .scan
            .walk
            .remaining(tree, &|path| self.scan.plan.rules_out(path))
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

/// `hit_count` is that of all files so far.
fn all_rows(
    plan: &Plan,
    file: SourceFile,
    cache: &mut AnalysisCache,
    hit_count: &AtomicUsize,
) -> Result<Option<RowBatch>, SearchError> {
    let effort = &mut Effort::unlimited();
    let Some(found) = find_spans(plan, file, cache, effort) else {
        return Ok(None);
    };
    // Without this, the batches that wait to be appended could take many times a listing's memory.
    if hit_count.fetch_add(found.spans.len(), Relaxed) > MAX_HITS {
        return Err(SearchError::TooManyHits);
    }
    Ok(Some(found.rows(file, 0, usize::MAX, effort)?.0))
}

fn on_every_core(
    walk: &mut Walk,
    tree: &mut Tree,
    _: &mut Effort,
    ask: &Ask,
    all: &mut Findings,
) -> bool {
    let files: Vec<_> = walk.remaining(tree, &|_| false).collect();
    if !files.iter().all(|&file| tree.request(file)) {
        return false;
    }
    let tree = &*tree;
    let ask = |cache: &mut AnalysisCache, &file: &FileId| {
        ask(tree.source_file(file)?, cache, &mut Effort::unlimited())
    };
    let each: Vec<_> = files
        .par_iter()
        .map_init(AnalysisCache::keeping_nothing, ask)
        .collect();
    each.into_iter()
        .flatten()
        .for_each(|findings| all.absorb(findings));
    true
}
