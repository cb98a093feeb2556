//! Who calls a function, or takes its address.

use serde::{Deserialize, Serialize};

use super::site::Site;
use crate::model::Access;
use crate::syntax::{Declaration, Language, Lead, Scratch, Storage, Tag, is_compiled};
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
    /// Absent if what was asked about is no name.
    scan: Option<Scan>,
    home: Option<Home>,
    found: Vec<Caller>,
}

/// The file that defines the function, if one was named and does.
struct Home {
    file: FileId,
    /// If only files joined to this one by `#include` can name the function, those that it includes.
    private_with: Option<Vec<FileId>>,
}

impl Callers {
    /// If `from` defines the function, other C files' own functions of that name are left out. The
    /// text of `from` must be at hand.
    pub fn new(tree: &mut Tree, name: &str, from: Option<FileId>) -> Self {
        let scan = Plan::references(name).map(Scan::new);
        let here = scan
            .as_ref()
            .zip(from)
            .and_then(|(scan, file)| scan.match_in(tree, file));
        let home = here
            .filter(|here| defines_function(tree, here))
            .map(|here| {
                let is_private =
                    is_compiled(tree.path(here.file)) && defines_private_function(tree, &here);
                Home {
                    file: here.file,
                    private_with: is_private.then(|| included_by(tree, &here).collect()),
                }
            });
        Self {
            scan,
            home,
            found: Vec::new(),
        }
    }

    /// Works for a few milliseconds, and says whether it is finished.
    pub fn step(&mut self, tree: &mut Tree) -> bool {
        let Self {
            scan: Some(scan),
            home,
            found,
        } = self
        else {
            return true;
        };
        scan.step(tree, &mut |tree, there| {
            if home
                .as_ref()
                .is_none_or(|home| home.is_meant_in(tree, there))
            {
                add_callers(tree, there, found);
            }
        })
    }

    /// Counts files.
    pub fn progress(&self, tree: &Tree) -> Progress {
        self.scan
            .as_ref()
            .map_or_else(Progress::default, |scan| scan.progress(tree))
    }

    /// Those found so far, in order of path and line.
    pub fn found(&self) -> &[Caller] {
        &self.found
    }
}

impl Home {
    /// Whether the name means this file's function in the file of a match.
    fn is_meant_in(&self, tree: &Tree, there: &Match) -> bool {
        let is_joined = |included: &Vec<FileId>| {
            included.contains(&there.file) || included_by(tree, there).any(|file| file == self.file)
        };
        there.file == self.file
            || (self.private_with.as_ref().is_none_or(is_joined)
                && !defines_private_function(tree, there))
    }
}

/// The files that the file of a match includes directly.
fn included_by<'a>(tree: &'a Tree, found: &'a Match) -> impl Iterator<Item = FileId> {
    let includes = found.analysis.facts.includes(tree.text(found.file));
    includes.filter_map(|included| tree.resolve_include(found.file, included))
}

fn declarations<'a>(tree: &'a Tree, found: &'a Match) -> impl Iterator<Item = Declaration> {
    found
        .analysis
        .facts
        .declarations_at(tree.text(found.file), &found.spans)
}

fn defines_function(tree: &Tree, found: &Match) -> bool {
    let tag = |span| found.analysis.outline.tag_at(tree.text(found.file), span);
    found
        .spans
        .iter()
        .cloned()
        .map(tag)
        .any(|tag| tag == Some(Tag::Function))
}

/// Whether a file defines the function, and only for itself in every `#if` branch.
fn defines_private_function(tree: &Tree, found: &Match) -> bool {
    found.analysis.outline.language().static_means_private()
        && defines_function(tree, found)
        && declarations(tree, found)
            .all(|it| it.tag != Tag::Function || it.storage == Storage::Static)
}

fn add_callers(tree: &Tree, found: &Match, callers: &mut Vec<Caller>) {
    let (text, outline) = (tree.text(found.file), &found.analysis.outline);
    if outline.language() == Language::Text {
        return;
    }
    let mut scratch = Scratch::default();
    let mut declarations = declarations(tree, found);
    // Up to this offset, a variable of the same name hides the function.
    let mut hidden_until = 0;
    for span in &found.spans {
        if let Some(tag) = outline.tag_at(text, span.clone()) {
            if matches!(tag, Tag::Local | Tag::Argument)
                && let Some(in_view) = declarations
                    .find(|it| it.name.start >= span.start)
                    .and_then(|it| it.in_view)
            {
                hidden_until = hidden_until.max(in_view.end);
            }
            continue;
        }
        let neighbours = outline.neighbours_at(text, span.clone());
        let kind = match neighbours.lead {
            // `ops->run()`
            Lead::MemberAccess if neighbours.is_called => Use::MemberCall,
            Lead::MemberAccess => continue,
            _ if span.start < hidden_until => continue,
            _ if neighbours.is_called => Use::Call,
            // `(*run)()`, or `CALL(run)` where the macro calls its argument.
            _ if outline.label(text, span.clone(), &mut scratch).access == Some(Access::Call) => {
                Use::Call
            }
            _ => Use::Address,
        };
        callers.push(Caller {
            site: Site::new(tree, found.file, &found.analysis, span.clone()),
            kind,
        });
    }
}
