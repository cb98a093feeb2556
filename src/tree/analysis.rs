//! Analyses files when they are needed, and keeps the results within a memory budget.
//!
//! Invariant: an analysis depends only on its file and on the globals of the whole tree, so it is
//! the same whenever it is made, and the cache changes nothing but time.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use super::catalog::FileId;
use super::effort::Effort;
use super::gloss::Gloss;
use super::lines::LineIndex;
use crate::syntax::{
    Analyser, Binder, Declarations, Facts, Globals, Language, Outline, OwnFile, Screen,
};

/// Outlines are about as large as their code, so this holds a large subsystem.
const DEFAULT_BUDGET: usize = 192 << 20;

/// All that the analysis or the search of one file may know.
#[derive(Clone, Copy)]
pub(super) struct SourceFile<'a> {
    pub id: FileId,
    pub path: &'a str,
    pub language: Language,
    pub text: &'a str,
    pub globals: &'a Globals,
    pub declarations: &'a Declarations,
    /// In a published tree. Analyses and owners then need no globals.
    pub gloss: Option<&'a Gloss>,
}

impl<'a> SourceFile<'a> {
    pub fn screen(self) -> Screen<'a> {
        Screen::new(self.id.0, self.text, self.globals, self.declarations)
    }
}

pub(super) struct Analysis {
    pub outline: Outline,
    pub facts: Facts,
    pub lines: LineIndex,
}

impl Analysis {
    /// Takes a file as prose, which has only lines and needs no globals.
    pub fn of_lines(text: &str) -> Self {
        let (outline, facts) =
            Analyser::default().file(text, Language::Text, 0, &Globals::default());
        Self {
            outline,
            facts,
            lines: LineIndex::new(text),
        }
    }

    /// Resolves the names of the file that this was made from.
    pub fn binder<'a>(&'a self, file: SourceFile<'a>) -> Binder<'a> {
        let own = OwnFile {
            number: file.id.0,
            text: file.text,
            outline: &self.outline,
            facts: &self.facts,
            lines: &self.lines,
        };
        Binder::new(own, file.globals, file.declarations)
    }

    fn size(&self) -> usize {
        size_of::<Self>()
            + self.outline.heap_bytes()
            + self.facts.heap_bytes()
            + self.lines.heap_bytes()
    }
}

pub(super) struct AnalysisCache {
    analyser: Analyser,
    /// By file. It is empty in a cache that keeps nothing.
    kept: Vec<Option<Arc<Analysis>>>,
    /// The files that are kept, oldest first.
    order: VecDeque<FileId>,
    kept_bytes: usize,
    budget: usize,
    /// Of all the texts that it has had to analyse.
    pub analysed_bytes: u64,
}

impl AnalysisCache {
    pub fn new(file_count: usize) -> Self {
        Self {
            analyser: Analyser::default(),
            kept: vec![None; file_count],
            order: VecDeque::new(),
            kept_bytes: 0,
            budget: DEFAULT_BUDGET,
            analysed_bytes: 0,
        }
    }

    /// For a thread or a helper that sees each file once.
    pub fn keeping_nothing() -> Self {
        Self::new(0)
    }

    pub fn kept(&self, file: FileId) -> Option<&Arc<Analysis>> {
        self.kept.get(file.index())?.as_ref()
    }

    /// A file's analysis, which is then kept at the expense of the oldest.
    pub fn get(&mut self, file: SourceFile, effort: &mut Effort) -> Arc<Analysis> {
        self.kept(file.id).cloned().unwrap_or_else(|| {
            let analysis = self.make(file, None, effort);
            self.make_room(analysis.size());
            self.keep(file.id, &analysis);
            analysis
        })
    }

    /// Like [`Self::get`], but the analysis is kept only if nothing must go for it.
    pub fn get_without_evicting(&mut self, file: SourceFile, effort: &mut Effort) -> Arc<Analysis> {
        self.kept(file.id).cloned().unwrap_or_else(|| {
            let analysis = self.make(file, None, effort);
            if self.kept_bytes + analysis.size() <= self.budget {
                self.keep(file.id, &analysis);
            }
            analysis
        })
    }

    /// An analysis that serves only for questions about the `spans`, and so is not kept.
    pub fn make_around(
        &mut self,
        file: SourceFile,
        spans: &[Range<usize>],
        effort: &mut Effort,
    ) -> Arc<Analysis> {
        self.make(file, Some(spans), effort)
    }

    pub fn set_budget(&mut self, bytes: usize) {
        self.budget = bytes;
        self.make_room(0);
    }

    fn make(
        &mut self,
        file: SourceFile,
        focus: Option<&[Range<usize>]>,
        effort: &mut Effort,
    ) -> Arc<Analysis> {
        effort.analyse(file.text.len());
        self.analysed_bytes += file.text.len() as u64;
        let language = file.language.or_shown_by(file.path, file.text);
        let (outline, facts) = match (file.gloss, focus) {
            (Some(gloss), _) => self.analyser.file_again(file.text, language, &gloss.macros),
            (None, Some(spans)) => {
                self.analyser
                    .file_around(file.text, language, file.id.0, file.globals, spans)
            }
            (None, None) => self
                .analyser
                .file(file.text, language, file.id.0, file.globals),
        };
        Arc::new(Analysis {
            outline,
            facts,
            lines: LineIndex::new(file.text),
        })
    }

    fn make_room(&mut self, bytes: usize) {
        while self.kept_bytes + bytes > self.budget
            && let Some(oldest) = self.order.pop_front()
        {
            self.kept_bytes -= self.kept[oldest.index()].take().map_or(0, |it| it.size());
        }
    }

    fn keep(&mut self, file: FileId, analysis: &Arc<Analysis>) {
        if let Some(slot) = self.kept.get_mut(file.index()) {
            *slot = Some(analysis.clone());
            self.kept_bytes += analysis.size();
            self.order.push_back(file);
        }
    }
}
