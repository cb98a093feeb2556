//! The tree itself: it owns the parts, and hands each question to those that answer it.
//!
//! Invariant: no file is analysed before every file is surveyed.

use std::sync::Arc;

#[cfg(not(target_arch = "wasm32"))]
use rayon::prelude::*;

use super::analysis::{Analysis, AnalysisCache, SourceFile};
use super::catalog::{Catalog, FileId, Skipped};
use super::effort::Effort;
use super::find_file::{FoundFiles, find_files};
use super::landmarks::Landmarks;
use super::source::{self, FileOutline, SourceWindow};
use super::symbols::{Completions, Symbols};
use super::texts::{NOT_REQUESTED, Texts};
use crate::compact_sort::CompactSort;
use crate::syntax::{Declarations, Globals, Member, Survey, members_of};

/// A loaded folder or archive has every text at hand. In any other tree, [`Self::request`] a file
/// before asking about it alone, since such a question panics without the text.
pub struct Tree {
    catalog: Catalog,
    texts: Texts,
    globals: Globals,
    /// The compiled files whose declarations the globals still lack, once all files are surveyed.
    included_sources: Option<Vec<u32>>,
    declarations: Declarations,
    analyses: AnalysisCache,
    symbols: Symbols,
    /// How many files [`Self::idle_step`] has visited.
    settled: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} does not belong to this version of the tree.")]
pub struct Mismatch(String);

fn source_file<'a>(
    catalog: &'a Catalog,
    texts: &'a Texts,
    (globals, declarations): (&'a Globals, &'a Declarations),
    id: FileId,
) -> Option<SourceFile<'a>> {
    Some(SourceFile {
        id,
        path: catalog.path(id),
        language: catalog.language(id),
        text: texts.get(id)?,
        globals,
        declarations,
    })
}

impl Tree {
    /// `globals` may be of the first files only, or of none.
    pub(super) fn new(catalog: Catalog, texts: Texts, globals: Globals) -> Self {
        Self {
            analyses: AnalysisCache::new(catalog.file_count()),
            catalog,
            texts,
            globals,
            included_sources: None,
            declarations: Declarations::default(),
            symbols: Symbols::default(),
            settled: 0,
        }
    }

    /// A tree whose texts are elsewhere, made of another's [`Self::catalog`] and [`Self::globals`].
    pub fn without_texts(catalog: Catalog, globals: Globals) -> Result<Self, Mismatch> {
        if globals.file_count() != catalog.file_count() {
            return Err(Mismatch("The table of macros".to_owned()));
        }
        let texts = Texts::new(vec![None; catalog.file_count()]);
        Ok(Self {
            included_sources: Some(Vec::new()),
            ..Self::new(catalog, texts, globals)
        })
    }

    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    /// Surveys the files that are not surveyed yet. `None` if that must wait for a text.
    pub fn globals(&mut self) -> Option<&Globals> {
        self.survey_step(&mut Effort::unlimited())
            .then_some(&self.globals)
    }

    /// In the order of `rg --sort path`.
    pub fn file_ids(&self) -> impl ExactSizeIterator<Item = FileId> + use<> {
        self.catalog.file_ids()
    }

    pub fn file_count(&self) -> usize {
        self.catalog.file_count()
    }

    pub fn text_bytes(&self) -> u64 {
        self.catalog.text_bytes()
    }

    /// The git commit that the tree is known to be at, in hexadecimal.
    pub fn revision(&self) -> Option<&str> {
        self.catalog.revision()
    }

    pub fn path(&self, file: FileId) -> &str {
        self.catalog.path(file)
    }

    /// The file with exactly this path.
    pub fn file(&self, path: &str) -> Option<FileId> {
        self.catalog.file(path)
    }

    /// In order of path.
    pub fn skipped(&self) -> &[Skipped] {
        self.catalog.skipped()
    }

    /// A sentence on what was skipped and one on what was not UTF-8, where there is any.
    pub fn notices(&self) -> Vec<String> {
        self.catalog.notices()
    }

    /// Each word of `typed` must match, in any case. With no word, files come in the tree's order.
    pub fn find_files(&self, typed: &str, limit: usize) -> FoundFiles {
        find_files(&self.catalog, typed, limit)
    }

    /// Says whether a file's text is at hand. If not, it is awaited from now on.
    pub fn request(&mut self, file: FileId) -> bool {
        self.texts.request(file)
    }

    /// The files that were requested in vain since the last call. Supply them, or drop the work that
    /// waits, which never finishes without them.
    pub fn take_awaited(&mut self) -> Vec<FileId> {
        self.texts.take_awaited()
    }

    /// Refuses a text of another size than the catalog says.
    pub fn supply(&mut self, file: FileId, text: String) -> Result<(), Mismatch> {
        if text.len() != self.catalog.bytes_of(file) {
            return Err(Mismatch(format!("The text of {}", self.path(file))));
        }
        self.texts.supply(file, text);
        Ok(())
    }

    /// The size of a file's text, even if that is not at hand.
    pub fn bytes_of(&self, file: FileId) -> usize {
        self.catalog.bytes_of(file)
    }

    pub fn text(&self, file: FileId) -> &str {
        self.texts.held(file)
    }

    /// Up to `count` lines from line `first`, which counts from 1.
    pub fn source(&mut self, file: FileId, first: u32, count: usize) -> SourceWindow {
        let analysis = self.analysis(file, &mut Effort::unlimited());
        source::window(self.text(file), &analysis, first, count)
    }

    /// The function that a line is in, or that starts on it.
    pub fn scope_of_line(&mut self, file: FileId, line: u32) -> Option<&str> {
        let analysis = self.analysis(file, &mut Effort::unlimited());
        let text = self.text(file);
        source::function_of_line(text, &analysis, line).map(|name| &text[name])
    }

    /// What a file defines outside its functions, in order, if the name holds `filter` in any case.
    pub fn outline(&mut self, file: FileId, filter: &str, limit: usize) -> FileOutline {
        let analysis = self.analysis(file, &mut Effort::unlimited());
        source::file_outline(self.text(file), &analysis, filter, limit)
    }

    pub fn landmarks(&mut self, file: FileId) -> Landmarks {
        Landmarks::of(&self.analysis(file, &mut Effort::unlimited()).outline)
    }

    /// The [`Self::landmarks`] of each file, made on every core.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn landmarks_of(&self, files: &[FileId]) -> Vec<Landmarks> {
        // Macros decide labels, but not where a function or a comment lies.
        let no_macros = Globals::default();
        let landmarks = |analyser: &mut crate::syntax::Analyser, &file: &FileId| {
            Landmarks::of(
                &analyser
                    .file(
                        self.text(file),
                        self.catalog.language(file),
                        file.0,
                        &no_macros,
                    )
                    .0,
            )
        };
        files
            .par_iter()
            .map_init(Default::default, landmarks)
            .collect()
    }

    /// The names that start with `prefix`, in any case unless it has a capital. They come from the
    /// files that [`Self::idle_step`] has visited.
    pub fn complete(&self, prefix: &str, only_defined: bool, limit: usize) -> Completions {
        let mut completions = self
            .symbols
            .complete(&self.texts, prefix, only_defined, limit);
        completions.is_partial |= !self.is_settled();
        completions
    }

    /// The members of what `holder` leads to, such as `sk_buff` or `ib_wc` and `ex`, in order of name. Beyond
    /// the headers, it knows the files that [`Self::idle_step`] has visited.
    pub fn members_of(&mut self, holder: &[&str]) -> Vec<Member> {
        if !self.survey_step(&mut Effort::one_step()) {
            return Vec::new();
        }
        let mut members = members_of(&self.globals, &self.declarations, holder, None);
        if members.is_empty()
            && let Some(id) = holder
                .first()
                .and_then(|name| self.symbols.defining_file(&self.texts, name))
        {
            let analysis = self.analysis(id, &mut Effort::unlimited());
            members.extend(
                self.source_file(id)
                    .into_iter()
                    .flat_map(|file| analysis.binder(file).members_of(holder, None)),
            );
        }
        members.compact_sort_by(|one, other| one.name.cmp(&other.name));
        members.dedup_by(|one, other| one.name == other.name);
        members
    }

    /// Spends a few milliseconds on what makes later searches quick and completion whole, and says
    /// whether it is finished. It passes over files whose text is not at hand.
    pub fn idle_step(&mut self) -> bool {
        let effort = &mut Effort::one_step();
        while self.survey_step(effort) && !self.is_settled() && effort.remains() {
            let id = FileId(self.settled as u32);
            if let Some(file) = source_file(
                &self.catalog,
                &self.texts,
                (&self.globals, &self.declarations),
                id,
            ) {
                let analysis = self.analyses.get_without_evicting(file, effort);
                self.symbols.add_file(&self.texts, id, &analysis.outline);
                effort.analyse(file.text.len() / 2);
            } else {
                self.symbols.pass_over_file();
            }
            self.settled += 1;
        }
        self.is_settled()
    }

    /// Whether [`Self::idle_step`] has nothing more to do.
    pub fn is_settled(&self) -> bool {
        self.settled == self.file_count()
    }

    /// The most memory that cached analyses may take.
    pub fn set_cache_budget(&mut self, bytes: usize) {
        self.analyses.set_budget(bytes);
    }

    /// Surveys files while effort remains, and says whether it is finished.
    pub(super) fn survey_step(&mut self, effort: &mut Effort) -> bool {
        while self.globals.file_count() < self.file_count() {
            let id = FileId(self.globals.file_count() as u32);
            if !effort.remains() || !self.request(id) {
                return false;
            }
            let (language, text) = (self.catalog.language(id), self.texts.held(id));
            effort.scan(if language.has_macros() {
                2 * text.len()
            } else {
                0
            });
            self.globals
                .push(Survey::of(self.catalog.path(id), language, text));
        }
        while let Some(&id) = self.unsurveyed_sources().last() {
            let file = FileId(id);
            if !effort.remains() || !self.request(file) {
                return false;
            }
            let text = self.texts.held(file);
            effort.scan(4 * text.len());
            let survey =
                Survey::with_declarations(self.path(file), self.catalog.language(file), text);
            self.globals.replace(id, survey);
            self.included_sources.as_mut().and_then(Vec::pop);
        }
        true
    }

    /// The compiled files that others include, whose texts the survey needs once more after it has seen all files.
    pub(super) fn unsurveyed_sources(&mut self) -> &[u32] {
        self.included_sources
            .get_or_insert_with(|| self.globals.included_sources())
    }

    /// What names are resolved by. The survey must be finished.
    pub(super) fn types(&self) -> (&Globals, &Declarations) {
        (&self.globals, &self.declarations)
    }

    /// `None` if its text is not at hand.
    pub(super) fn source_file(&self, file: FileId) -> Option<SourceFile<'_>> {
        source_file(
            &self.catalog,
            &self.texts,
            (&self.globals, &self.declarations),
            file,
        )
    }

    /// A file, and the cache to analyse it through once the survey is finished. `None` if its text is not at hand.
    pub(super) fn file_and_cache(
        &mut self,
        file: FileId,
    ) -> Option<(SourceFile<'_>, &mut AnalysisCache)> {
        Some((
            source_file(
                &self.catalog,
                &self.texts,
                (&self.globals, &self.declarations),
                file,
            )?,
            &mut self.analyses,
        ))
    }

    pub(super) fn analysis(&mut self, file: FileId, effort: &mut Effort) -> Arc<Analysis> {
        assert!(
            self.survey_step(&mut Effort::unlimited()),
            "a tree that lacks texts has its globals"
        );
        let (file, cache) = self.file_and_cache(file).expect(NOT_REQUESTED);
        cache.get(file, effort)
    }
}
