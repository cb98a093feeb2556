//! What a call leads to: the calls within its function or, for a member, the functions that are put in it.

use foldhash::HashSet;

use super::definitions::Definitions;
use super::meaning::{member_referent, name_at};
use super::site::{Reference, Site, Use};
use crate::syntax::{Lead, Tag};
use crate::tree::effort::Effort;
use crate::tree::search::{Plan, Scan};
use crate::tree::source::function_of_line;
use crate::tree::{FileId, Progress, Tree};

enum Stage {
    Definitions(Box<Definitions>),
    /// The functions whose calls are still to be listed, the last first.
    Functions(Vec<Site>),
    Implementations(Box<Scan>),
}

pub struct Callees {
    stage: Stage,
    found: Vec<Reference>,
}

impl Callees {
    /// Asks about a name, as [`Definitions::at`] does: a function's own, or that of a call.
    pub fn at(tree: &mut Tree, file: FileId, line: u32, column: usize) -> Option<Self> {
        let span = name_at(tree, file, line, column)?;
        let is_c = tree
            .analysis(file, &mut Effort::unlimited())
            .outline
            .language()
            .keeps_names_apart();
        let stage = match member_referent(tree, file, &span).filter(|_| is_c) {
            Some(Some(member)) => {
                Stage::Implementations(Box::new(Scan::new(Plan::implementations(member)?)))
            }
            Some(None) => Stage::Functions(Vec::new()),
            None => Stage::Definitions(Box::new(Definitions::at(tree, file, line, column)?)),
        };
        Some(Self {
            stage,
            found: Vec::new(),
        })
    }

    /// Asks about the function that a line is in.
    pub fn of_function_at(tree: &mut Tree, file: FileId, line: u32) -> Option<Self> {
        let analysis = tree.analysis(file, &mut Effort::unlimited());
        let name = function_of_line(tree.text(file), &analysis, line)?;
        Some(Self {
            stage: Stage::Functions(vec![Site::new(tree, file, &analysis, name)]),
            found: Vec::new(),
        })
    }

    /// Works for a few milliseconds, and says whether it is finished.
    pub fn step(&mut self, tree: &mut Tree) -> bool {
        match &mut self.stage {
            Stage::Implementations(scan) => scan.step(tree, &mut |tree, found| {
                let site =
                    |span: &_| Site::new(tree, found.file, &found.analysis, Clone::clone(span));
                let sites = found.spans.iter().map(site);
                self.found.extend(sites.map(|site| Reference {
                    site,
                    kind: Use::Implementation,
                }));
            }),
            Stage::Definitions(definitions) => {
                if definitions.step(tree) {
                    let mut sites = definitions.sites(tree);
                    sites.retain(|site| matches!(site.tag, Some(Tag::Function | Tag::Macro)));
                    sites.reverse();
                    self.stage = Stage::Functions(sites);
                }
                false
            }
            Stage::Functions(functions) => {
                if let Some(function) = functions.pop_if(|function| tree.request(function.file)) {
                    add_calls(tree, &function, &mut self.found);
                }
                functions.is_empty()
            }
        }
    }

    /// Counts files.
    pub fn progress(&self, tree: &Tree) -> Progress {
        match &self.stage {
            Stage::Definitions(definitions) => definitions.progress(tree),
            Stage::Functions(_) => Progress::default(),
            Stage::Implementations(scan) => scan.progress(tree),
        }
    }

    /// In the order of the text. Ask about a site to go down a level.
    pub fn found(&self) -> &[Reference] {
        &self.found
    }
}

/// Adds the first call of each name within a function or a macro.
fn add_calls(tree: &mut Tree, function: &Site, found: &mut Vec<Reference>) -> Option<()> {
    let name = name_at(tree, function.file, function.line, function.column as usize)?;
    let analysis = tree.analysis(function.file, &mut Effort::unlimited());
    let (text, outline) = (tree.text(function.file), &analysis.outline);
    let own = outline
        .functions()
        .find(|(_, own)| *own == name)
        .map(|(extent, _)| extent);
    let extent = own.or_else(|| analysis.facts.define_at(name.start))?;
    let mut binder = analysis.binder(tree.source_file(function.file)?);
    let mut seen = HashSet::default();
    for span in outline
        .names(text)
        .skip_while(|it| it.start < name.end)
        .take_while(|it| it.start < extent.end)
    {
        let neighbours = outline.neighbours_at(text, span.clone());
        if neighbours.is_called
            && outline.tag_at(text, span.clone()).is_none()
            && seen.insert((
                &text[span.clone()],
                binder
                    .members(&span)
                    .map(|it| it.into_iter().next().map(|it| it.owner)),
            ))
        {
            let kind = if neighbours.lead == Lead::MemberAccess {
                Use::MemberCall
            } else {
                Use::Call
            };
            let site = Site::new(tree, function.file, &analysis, span);
            found.push(Reference { site, kind });
        }
    }
    Some(())
}
