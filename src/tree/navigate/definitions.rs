//! Where the name at a position is defined: in its function, else its file, else the tree.

use std::cmp::Reverse;
use std::ops::Range;

use super::site::Site;
use crate::model::Alphabet;
use crate::syntax::{Lead, Tag, is_compiled, nearness};
use crate::tree::effort::Effort;
use crate::tree::search::{Match, Plan, Scan};
use crate::tree::{FileId, Progress, Tree};

/// How well a declaration answers; only the best kind that the tree has is given.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    /// A member where a variable is meant, say.
    OtherKind,
    Declaration,
    Definition,
}

pub struct Definitions {
    name: String,
    from: FileId,
    /// Absent if the name's own file has the answer.
    scan: Option<Scan>,
    best: BestSites,
}

/// The declarations so far that fit best.
struct BestSites {
    /// What stands before the name that was asked about, which says which kind of thing it is.
    lead: Lead,
    fit: Fit,
    sites: Vec<Site>,
}

impl Definitions {
    /// Asks about the name that holds byte `column` of a line, or ends there, if one does. Lines count
    /// from 1, and bytes from 0. The file's text must be at hand.
    pub fn at(tree: &mut Tree, file: FileId, line: u32, column: usize) -> Option<Self> {
        let analysis = tree.analysis(file, &mut Effort::unlimited());
        let text = tree.text(file);
        let line = analysis.lines.span_of(text, line)?;
        let offset = line.start + text[line.clone()].get(..column)?.len();
        let span = Alphabet::Code.name_around(text, offset);
        let name = text[span.clone()].to_owned();
        let lead = analysis.outline.neighbours_at(text, span.clone()).lead;
        let scan = Scan::new(Plan::references(&name)?);
        let mut best = BestSites {
            lead,
            fit: Fit::OtherKind,
            sites: Vec::new(),
        };
        if let Some(here) = scan.match_in(tree, file) {
            if let Some(own) = in_function(tree.text(file), &here, &span, lead) {
                best.sites.push(Site::new(tree, file, &here.analysis, own));
                return Some(Self {
                    name,
                    from: file,
                    scan: None,
                    best,
                });
            }
            best.add(tree, &here);
        }
        // Many types have a member of one name, and the nearest need not be the one.
        let goes_on = best.fit < Fit::Definition || lead == Lead::MemberAccess;
        Some(Self {
            name,
            from: file,
            scan: goes_on.then_some(scan),
            best,
        })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Works for a few milliseconds, and says whether it is finished.
    pub fn step(&mut self, tree: &mut Tree) -> bool {
        let Some(scan) = &mut self.scan else {
            return true;
        };
        scan.step(tree, &mut |tree, found| {
            if found.file != self.from {
                self.best.add(tree, found);
            }
        })
    }

    /// Counts files.
    pub fn progress(&self, tree: &Tree) -> Progress {
        self.scan
            .as_ref()
            .map_or_else(Progress::default, |scan| scan.progress(tree))
    }

    /// The likeliest first: those in the name's own language, the nearest, and headers. If the tree
    /// has no definition, these are its prototypes and `extern`s.
    pub fn finish(self, tree: &Tree) -> Vec<Site> {
        let language = |file| tree.catalog().language(file);
        let mut sites = self.best.sites;
        sites.sort_by_cached_key(|site| {
            Reverse((
                language(site.file).shares_names_with(language(self.from)),
                nearness(tree.path(self.from), &site.path),
                !is_compiled(&site.path),
            ))
        });
        sites
    }
}

/// The name itself if it defines something, or the nearest local, argument or label in view.
fn in_function(text: &str, here: &Match, span: &Range<usize>, lead: Lead) -> Option<Range<usize>> {
    if here
        .analysis
        .outline
        .tag_at(text, span.clone())
        .is_some_and(Tag::is_definition)
    {
        return Some(span.clone());
    }
    let tags: &[Tag] = match lead {
        Lead::Goto => &[Tag::Label],
        Lead::Nothing => &[Tag::Local, Tag::Argument],
        Lead::MemberAccess | Lead::RecordKeyword => return None,
    };
    let declarations = here.analysis.facts.declarations_at(text, &here.spans);
    declarations
        .filter(|it| {
            tags.contains(&it.tag)
                && it
                    .in_view
                    .as_ref()
                    .is_some_and(|view| view.contains(&span.start))
        })
        .last()
        .map(|declaration| declaration.name)
}

impl BestSites {
    fn add(&mut self, tree: &Tree, found: &Match) {
        let (text, outline) = (tree.text(found.file), &found.analysis.outline);
        for span in &found.spans {
            let Some(tag) = outline
                .tag_at(text, span.clone())
                .filter(|tag| !tag.is_local())
            else {
                continue;
            };
            let lead_of_uses = match tag {
                Tag::Struct | Tag::Union | Tag::Enum => Lead::RecordKeyword,
                Tag::Member => Lead::MemberAccess,
                _ => Lead::Nothing,
            };
            let fit = match tag.is_definition() {
                _ if lead_of_uses != self.lead && outline.language().keeps_names_apart() => {
                    Fit::OtherKind
                }
                true => Fit::Definition,
                false => Fit::Declaration,
            };
            if fit > self.fit {
                self.fit = fit;
                self.sites.clear();
            }
            if fit == self.fit {
                self.sites
                    .push(Site::new(tree, found.file, &found.analysis, span.clone()));
            }
        }
    }
}
