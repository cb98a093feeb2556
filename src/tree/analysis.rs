//! Analyses files when they are needed, and keeps the results within a memory budget.
//!
//! Invariant: no file is analysed before all of the tree's macros are known, so an analysis is
//! the same whenever it is made, and the cache changes nothing but time.

use std::collections::VecDeque;
use std::sync::Arc;

use super::effort::Effort;
use super::lines::LineIndex;
use super::{File, FileId, Tree};
use crate::syntax::{Analyser, Macros, Outline, Sources};

/// Outlines are about as large as their code, so this holds a large subsystem.
const DEFAULT_BUDGET: usize = 256 << 20;

pub(super) struct Analysis {
    pub outline: Outline,
    pub lines: LineIndex,
}

impl Analysis {
    fn size(&self) -> usize {
        size_of::<Self>() + self.outline.heap_bytes() + self.lines.heap_bytes()
    }
}

pub(super) struct Analyses {
    macros: Macros,
    /// How many files `macros` has seen.
    scanned: usize,
    backing: Option<Box<dyn Backing>>,
    analyser: Analyser,
    kept: Vec<Option<Arc<Analysis>>>,
    /// Oldest first.
    order: VecDeque<FileId>,
    kept_bytes: usize,
    budget: usize,
    /// How many files [`Tree::idle_step`] has visited.
    settled: usize,
}

/// Has the files that a tree has dropped, for the analyser may read any header.
pub(super) trait Backing: Send + Sync {
    /// The number under which the macros know a file.
    fn number(&self, path: &str) -> u32;
    fn text<'a>(&'a self, files: &'a [File], number: u32) -> &'a str;
}

struct Texts<'a>(&'a [File], Option<&'a dyn Backing>);

impl Sources for Texts<'_> {
    fn text(&self, file: u32) -> &str {
        match self {
            Self(files, Some(backing)) => backing.text(files, file),
            Self(files, None) => &files[file as usize].text,
        }
    }
}

impl Analyses {
    pub fn new(file_count: usize) -> Self {
        Self {
            macros: Macros::default(),
            scanned: 0,
            backing: None,
            analyser: Analyser::default(),
            kept: vec![None; file_count],
            order: VecDeque::new(),
            kept_bytes: 0,
            budget: DEFAULT_BUDGET,
            settled: 0,
        }
    }

    /// Takes macros that were learnt while all of the text was at hand.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn adopt(&mut self, macros: Macros, backing: Box<dyn Backing>) {
        (self.macros, self.backing) = (macros, Some(backing));
        self.scanned = self.kept.len();
    }

    /// Says whether all are known.
    pub fn learn_macros(&mut self, files: &[File], effort: &mut Effort) -> bool {
        while self.scanned < files.len() && effort.remains() {
            let file = &files[self.scanned];
            if file.language.has_macros() {
                (self.macros).add_file(self.scanned as u32, &file.path, &file.text);
                effort.scan(file.text.len());
            }
            self.scanned += 1;
        }
        self.scanned == files.len()
    }

    pub fn kept(&self, file: FileId) -> Option<&Arc<Analysis>> {
        self.kept[file.index()].as_ref()
    }

    /// Analyses without the cache, on any thread. The macros must be known.
    pub fn make(&self, files: &[File], id: FileId, analyser: &mut Analyser) -> Arc<Analysis> {
        debug_assert_eq!(self.scanned, files.len());
        let File {
            path,
            text,
            language,
            ..
        } = &files[id.index()];
        let backing = self.backing.as_deref();
        let number = backing.map_or(id.0, |backing| backing.number(path));
        Arc::new(Analysis {
            outline: analyser.file(
                text,
                *language,
                number,
                &self.macros,
                &Texts(files, backing),
            ),
            lines: LineIndex::new(text),
        })
    }

    fn make_here(&mut self, files: &[File], id: FileId, effort: &mut Effort) -> Arc<Analysis> {
        self.learn_macros(files, &mut Effort::unlimited());
        effort.analyse(files[id.index()].text.len());
        let mut analyser = std::mem::take(&mut self.analyser);
        let analysis = self.make(files, id, &mut analyser);
        self.analyser = analyser;
        analysis
    }

    /// What was asked for last is always kept, at the expense of the oldest.
    pub fn get(&mut self, files: &[File], id: FileId, effort: &mut Effort) -> Arc<Analysis> {
        if let Some(analysis) = self.kept(id) {
            return analysis.clone();
        }
        let analysis = self.make_here(files, id, effort);
        self.make_room(analysis.size());
        self.keep(id, &analysis);
        analysis
    }

    fn make_room(&mut self, bytes: usize) {
        while self.kept_bytes + bytes > self.budget
            && let Some(oldest) = self.order.pop_front()
        {
            self.kept_bytes -= self.kept[oldest.index()].take().map_or(0, |it| it.size());
        }
    }

    fn keep(&mut self, id: FileId, analysis: &Arc<Analysis>) {
        self.kept_bytes += analysis.size();
        self.kept[id.index()] = Some(analysis.clone());
        self.order.push_back(id);
    }
}

impl Tree {
    pub(super) fn analysis(&mut self, file: FileId) -> Arc<Analysis> {
        (self.analyses).get(&self.files, file, &mut Effort::unlimited())
    }

    /// Spends a few milliseconds on what makes later searches quick and completion whole. Says
    /// whether the tree has settled, which leaves nothing more to do.
    pub fn idle_step(&mut self) -> bool {
        let Self {
            files,
            analyses,
            symbols,
            ..
        } = self;
        let effort = &mut Effort::one_step();
        while analyses.learn_macros(files, effort)
            && analyses.settled < files.len()
            && effort.remains()
        {
            let id = FileId(analyses.settled as u32);
            let analysis = analyses.kept(id).cloned().unwrap_or_else(|| {
                let analysis = analyses.make_here(files, id, effort);
                if analyses.kept_bytes + analysis.size() <= analyses.budget {
                    analyses.keep(id, &analysis);
                }
                analysis
            });
            symbols.add_file(files, id, &analysis.outline);
            effort.analyse(files[id.index()].text.len() / 2);
            analyses.settled += 1;
        }
        self.is_settled()
    }

    pub fn is_settled(&self) -> bool {
        self.analyses.settled == self.files.len()
    }

    /// The most memory that cached outlines may take.
    pub fn set_cache_budget(&mut self, bytes: usize) {
        self.analyses.budget = bytes;
        self.analyses.make_room(0);
    }
}
