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
use super::published::root::Root;
use super::published::{self, Index, Piece, Pieces, PublishedError};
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
    /// Present if it is a published tree.
    index: Option<Index>,
    /// The file whose text was fetched for [`Self::glance`], and that nothing else has requested since.
    glanced: Option<FileId>,
    /// It is likely to be asked about again, as the source view scrolls.
    last_requested: Option<FileId>,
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
        gloss: texts.gloss(id),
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
            index: None,
            glanced: None,
            last_requested: None,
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

    /// A published tree, made of the piece that its [`Manifest`](super::Manifest) names. Work on it waits for
    /// [`Self::pieces`], and not for texts.
    pub fn published(root: &[u8]) -> Result<Self, PublishedError> {
        /// Few files are looked into twice, and a tab is to stay small.
        const CACHE_BYTES: usize = 32 << 20;
        let Root { catalog, tables } = Root::parse(root)?;
        let texts = Texts::new(vec![None; catalog.file_count()]);
        let mut tree = Self {
            settled: catalog.file_count(),
            index: Some(Index::new(Piece::of(root), tables)),
            ..Self::new(catalog, texts, Globals::default())
        };
        tree.set_cache_budget(CACHE_BYTES);
        Ok(tree)
    }

    /// `None` unless it is a published tree.
    pub fn pieces(&mut self) -> Option<&mut Pieces> {
        self.index.as_mut().map(|index| &mut index.pieces)
    }

    /// All that a published tree is made of.
    pub fn all_pieces(&self) -> Vec<Piece> {
        self.index
            .as_ref()
            .map(Index::all_pieces)
            .unwrap_or_default()
    }

    /// Whether work on a published tree has lacked a piece since its wants were last taken.
    pub fn is_awaiting(&self) -> bool {
        self.index
            .as_ref()
            .is_some_and(|index| !index.pieces.has_all_needed())
    }

    pub fn is_published(&self) -> bool {
        self.index.is_some()
    }

    /// Lets go of a published tree's texts, but for those that are `needed`, and of the pieces that do not fit
    /// `room`. No work on it may be under way.
    pub fn shed(&mut self, needed: &dyn Fn(FileId) -> bool, room: u64) {
        if let Some(index) = &mut self.index {
            index.shed(room);
            for file in self
                .texts
                .glossed_files()
                .into_iter()
                .filter(|&file| Some(file) != self.last_requested && !needed(file))
            {
                self.texts.let_go(file);
            }
        }
    }

    /// Says that these files will be requested, so that a published tree can fetch them together.
    pub fn expect(&mut self, files: impl IntoIterator<Item = FileId>) {
        if let Some(index) = &mut self.index {
            files
                .into_iter()
                .filter(|&file| self.texts.get(file).is_none())
                .for_each(|file| index.expect(file));
        }
    }

    /// Works towards having what names are resolved by, and says whether it has. Only a published tree can lack
    /// that. Call it before asking where a name leads.
    pub fn request_types(&mut self) -> bool {
        self.index
            .as_mut()
            .is_none_or(|index| index.read_globals(&mut self.globals))
    }

    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    /// Surveys the files that are not surveyed yet. `None` if that must wait for a text.
    pub fn globals(&mut self) -> Option<&Globals> {
        (self.survey_step(&mut Effort::unlimited()) && self.request_types())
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
        self.glanced.take_if(|glanced| *glanced == file);
        self.last_requested = Some(file);
        let Some(index) = self
            .index
            .as_mut()
            .filter(|_| self.texts.get(file).is_none())
        else {
            return self.texts.request(file);
        };
        let stored = index.file(file, &self.catalog);
        stored
            .map(|(text, gloss)| self.texts.supply_glossed(file, text, gloss))
            .is_some()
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
    /// files that [`Self::idle_step`] has visited. A published tree gives none while it lacks a piece.
    pub fn complete(&mut self, prefix: &str, only_defined: bool, limit: usize) -> Completions {
        if let Some(index) = &mut self.index {
            let partial = Completions {
                is_partial: true,
                ..Completions::default()
            };
            return published::complete(index, prefix, only_defined, limit).unwrap_or(partial);
        }
        let mut completions = self
            .symbols
            .complete(&self.texts, prefix, only_defined, limit);
        completions.is_partial |= !self.is_settled();
        completions
    }

    /// The members of what `holder` leads to, such as `sk_buff` or `ib_wc` and `ex`, in order of name. Beyond
    /// the headers, it knows the files that [`Self::idle_step`] has visited.
    pub fn members_of(&mut self, holder: &[&str]) -> Vec<Member> {
        while !self.request_types() && !self.is_awaiting() {}
        if !self.survey_step(&mut Effort::one_step()) || self.is_awaiting() {
            return Vec::new();
        }
        let mut members = members_of(&self.globals, &self.declarations, holder, None);
        if members.is_empty()
            && let Some(id) = holder.first().and_then(|name| match &mut self.index {
                Some(index) => index.defining_file(name),
                None => self.symbols.defining_file(&self.texts, name),
            })
            && self.request(id)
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
        if self.is_published() {
            return true;
        }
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

    pub(super) fn index(&self) -> Option<&Index> {
        self.index.as_ref()
    }

    pub(super) fn index_and_catalog(&mut self) -> Option<(&mut Index, &Catalog)> {
        Some((self.index.as_mut()?, &self.catalog))
    }

    #[cfg(not(target_arch = "wasm32"))]
    pub(super) fn texts(&self) -> &Texts {
        &self.texts
    }

    /// Like [`Self::request`], for work that may call [`Self::end_glance`].
    pub(super) fn glance(&mut self, file: FileId, effort: &mut Effort) -> bool {
        let was_at_hand = self.texts.get(file).is_some();
        let is_at_hand = self.request(file);
        if is_at_hand && !was_at_hand {
            self.glanced = Some(file);
            effort.analyse(self.bytes_of(file));
        }
        is_at_hand
    }

    /// A published tree lets go of the text, unless other work may rely on it.
    pub(super) fn end_glance(&mut self, file: FileId) {
        if self.glanced.take_if(|glanced| *glanced == file).is_some() {
            self.texts.let_go(file);
        }
    }

    /// Lends a file's analysis with what resolves its names. A published tree whose types have not been fetched knows
    /// only the file itself, so that merely reading never fetches them. The text must be at hand.
    pub(super) fn read_names<T>(
        &mut self,
        file: FileId,
        read: impl FnOnce(SourceFile, &Analysis) -> T,
    ) -> T {
        let analysis = self.analysis(file, &mut Effort::unlimited());
        let (source, (globals, declarations)) = (
            self.source_file(file).expect(NOT_REQUESTED),
            &Default::default(),
        );
        read(
            if self.has_types() {
                source
            } else {
                SourceFile {
                    globals,
                    declarations,
                    ..source
                }
            },
            &analysis,
        )
    }

    /// How much text has had to be analysed so far.
    pub(super) fn analysed_bytes(&self) -> u64 {
        self.analyses.analysed_bytes
    }

    pub(super) fn has_types(&self) -> bool {
        self.globals.file_count() == self.file_count()
    }

    /// The one file that defines a name, where that is known without a search.
    pub(super) fn sole_defining_file(&mut self, name: &str) -> Option<FileId> {
        match &mut self.index {
            Some(index) => index.sole_defining_file(name),
            None => self
                .symbols
                .sole_defining_file(&self.texts, name)
                .filter(|_| self.is_settled()),
        }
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
