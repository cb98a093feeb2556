//! Who calls a function, or takes its address.

use serde::{Deserialize, Serialize};

use super::{Site, is_member};
use crate::model::Access;
use crate::syntax::{Language, Scratch, Tag};
use crate::tree::search::{Match, Plan, Scan};
use crate::tree::{FileId, Progress, Tree};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Use {
    Call,
    /// A call of a member of that name, which may or may not be this function.
    MemberCall,
    /// It is named without being called: stored in a table, passed on, or exported.
    Address,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Caller {
    /// Its `scope` is the caller. Ask for that one's callers from its `file` to go up a level.
    pub site: Site,
    pub kind: Use,
}

pub struct Callers {
    scan: Option<Scan>,
    /// The file that defines the function, if one was named and does.
    home: Option<FileId>,
    /// It is `static`, so only files joined to its home by `#include` can name it.
    is_private: bool,
    found: Vec<Caller>,
}

impl Callers {
    /// If `from` defines the function, other C files' own functions of that name are left out.
    pub fn new(tree: &mut Tree, name: &str, from: Option<FileId>) -> Self {
        let plan = Plan::references(name);
        let here = (plan.as_ref().zip(from)).and_then(|(plan, file)| plan.examine_file(tree, file));
        let here = here.filter(|here| defines_function(tree, here));
        Self {
            scan: plan.map(Scan::new),
            home: here.as_ref().map(|here| here.file),
            is_private: here
                .is_some_and(|here| tree.path(here.file).ends_with(".c") && is_static(tree, &here)),
            found: Vec::new(),
        }
    }

    /// Whether the name means some other function in this file.
    fn is_another(&self, tree: &Tree, found: &Match) -> bool {
        let Some(home) = self.home.filter(|&home| home != found.file) else {
            return false;
        };
        let includes = |one: FileId, other: FileId| {
            let name = tree.path(other).rsplit('/').next().unwrap_or_default();
            tree.text(one).contains(&format!("{name}\""))
        };
        (defines_function(tree, found) && is_static(tree, found))
            || (self.is_private && !includes(found.file, home) && !includes(home, found.file))
    }

    /// Works for a few milliseconds, and says whether all are found.
    pub fn step(&mut self, tree: &mut Tree) -> bool {
        let mut scan = self.scan.take();
        let mut visit = |tree: &Tree, found: &Match| {
            if !self.is_another(tree, found) {
                self.add(tree, found);
            }
        };
        let is_done = scan.as_mut().is_none_or(|scan| scan.step(tree, &mut visit));
        self.scan = scan;
        is_done
    }

    /// In files.
    pub fn progress(&self, tree: &Tree) -> Progress {
        (self.scan.as_ref()).map_or_else(Progress::default, |scan| scan.progress(tree))
    }

    /// Those found so far, in order of path and line.
    pub fn found(&self) -> &[Caller] {
        &self.found
    }

    fn add(
        &mut self,
        tree: &Tree,
        Match {
            file,
            analysis,
            spans,
        }: &Match,
    ) {
        let (text, outline) = (tree.text(*file), &analysis.outline);
        if outline.language() == Language::Text {
            return;
        }
        let mut scratch = Scratch::default();
        // The function in which a variable hides the name.
        let mut hidden_in = None;
        for span in spans {
            let scope = outline.scope_at(span.start);
            if let Some(tag) = outline.tag_at(text, span.clone()) {
                if matches!(tag, Tag::Local | Tag::Argument) {
                    hidden_in = scope;
                }
                continue;
            }
            let access = outline.label(text, span.clone(), &mut scratch).access;
            let is_called = text[span.end..].trim_ascii_start().starts_with('(');
            let kind = match (is_member(text, outline, span.start), access) {
                (true, _) if is_called => Use::MemberCall,
                (true, _) => continue,
                _ if scope.is_some() && scope == hidden_in => continue,
                (_, Some(Access::Call)) => Use::Call,
                _ if is_called => Use::Call,
                _ => Use::Address,
            };
            let site = Site::new(tree, *file, analysis, span.clone());
            self.found.push(Caller { site, kind });
        }
    }
}

fn function_names<'a>(tree: &'a Tree, found: &'a Match) -> impl Iterator<Item = usize> {
    let tag = |span| found.analysis.outline.tag_at(tree.text(found.file), span);
    let names = (found.spans.iter()).filter(move |&span| tag(span.clone()) == Some(Tag::Function));
    names.map(|span| span.start)
}

fn defines_function(tree: &Tree, found: &Match) -> bool {
    function_names(tree, found).next().is_some()
}

/// Whether every C definition of the function in this file is private to it.
fn is_static(tree: &Tree, found: &Match) -> bool {
    let (text, outline) = (tree.text(found.file), &found.analysis.outline);
    let mut names = function_names(tree, found).peekable();
    outline.language() == Language::C
        && (outline.definitions(text))
            .filter(|definition| names.next_if_eq(&definition.name.start).is_some())
            .all(|it| {
                text[it.extent.start..it.name.start]
                    .split_whitespace()
                    .any(|word| word == "static")
            })
}
