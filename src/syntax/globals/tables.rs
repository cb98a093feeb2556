//! The surveys of a whole tree, and the tables that are made from them on first use.

use std::sync::OnceLock;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::includes::IncludeGraph;
use super::macros::{MacroId, MacroTable};
use super::survey::{MacroDefinition, Survey};

/// It refers to no text outside itself, and the same tree always serialises to the same bytes.
/// Files are numbered in the order in which they are added.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Globals {
    files: Vec<Survey>,
    #[serde(skip)]
    macros: OnceLock<MacroTable>,
    #[serde(skip)]
    includes: OnceLock<IncludeGraph>,
}

impl FromIterator<Survey> for Globals {
    fn from_iter<I: IntoIterator<Item = Survey>>(files: I) -> Self {
        Self {
            files: files.into_iter().collect(),
            ..Self::default()
        }
    }
}

impl Globals {
    pub fn push(&mut self, survey: Survey) {
        self.files.push(survey);
        self.macros.take();
        self.includes.take();
    }

    pub fn file_count(&self) -> usize {
        self.files.len()
    }

    /// The number of the file that is meant by `#include "included"` in the file at the path `from`.
    pub fn resolve_include(&self, from: &str, included: &str) -> Option<u32> {
        self.includes().resolve(&self.files, from, included)
    }

    pub(super) fn private_headers(&self, file: u32) -> HashSet<u32> {
        self.includes().private_headers(&self.files, file)
    }

    pub(super) fn files(&self) -> &[Survey] {
        &self.files
    }

    pub(super) fn macros(&self) -> &MacroTable {
        self.macros.get_or_init(|| MacroTable::new(&self.files))
    }

    pub(super) fn macro_definition(&self, id: MacroId) -> MacroDefinition<'_> {
        self.files[id.file as usize].macro_definition(id.number)
    }

    fn includes(&self) -> &IncludeGraph {
        self.includes.get_or_init(|| IncludeGraph::new(&self.files))
    }
}
