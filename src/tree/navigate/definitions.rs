//! Where the name at a position is defined: where it resolves to, else in its file, else in the tree.

use std::cmp::Reverse;
use std::ops::Range;

use super::meaning::name_at;
use super::site::Site;
use crate::syntax::{Lead, Member, Storage, Tag, Target, is_compiled, nearness};
use crate::tree::analysis::Analysis;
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
    /// No other file can have a better one.
    Resolved,
}

pub struct Definitions {
    name: String,
    /// The declarations that the name resolves to, each with its own name, the last first.
    known: Vec<(Target, String)>,
    has_asked_own_file: bool,
    scan: Scan,
    best: BestSites,
}

/// The declarations so far that fit best.
struct BestSites {
    /// What stands before the name that was asked about, which says which kind of thing it is.
    lead: Lead,
    /// The type that it is a member of, if that is known.
    owner: Option<String>,
    from: FileId,
    fit: Fit,
    sites: Vec<Site>,
}

impl Definitions {
    /// Asks about the name that holds byte `column` of a line, or ends there, if one does. Lines count
    /// from 1, and bytes from 0. The file's text must be at hand.
    pub fn at(tree: &mut Tree, file: FileId, line: u32, column: usize) -> Option<Self> {
        let span = name_at(tree, file, line, column)?;
        let analysis = tree.analysis(file, &mut Effort::unlimited());
        let text = tree.text(file);
        let name = text[span.clone()].to_owned();
        let scan = Scan::new(Plan::declarations(&name)?);
        let mut binder = analysis.binder(tree.source_file(file)?);
        let members = binder.members(&span);
        let lead = if members.is_some() {
            Lead::MemberAccess
        } else {
            analysis.outline.neighbours_at(text, span.clone()).lead
        };
        let mut known: Vec<_> = members
            .iter()
            .flatten()
            .filter_map(|it| Some((it.target?, it.name.to_string())))
            .collect();
        let is_definition = analysis
            .outline
            .tag_at(text, span.clone())
            .is_some_and(Tag::is_definition);
        if is_definition {
            known = vec![(Target { file: file.0, line }, name.clone())];
        } else if members.is_none() {
            let binding = binder.binding(&span);
            // A prototype only leads on to a definition, which the rest of the tree has.
            if !binding.is_external {
                known.extend(
                    binding
                        .targets
                        .into_iter()
                        .map(|target| (target, name.clone())),
                );
            }
        }
        known.reverse();
        Some(Self {
            name,
            known,
            has_asked_own_file: false,
            scan,
            best: BestSites {
                lead,
                owner: members
                    .as_deref()
                    .and_then(Member::shared_owner)
                    .map(str::to_owned),
                from: file,
                fit: Fit::OtherKind,
                sites: Vec::new(),
            },
        })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Works for a few milliseconds, and says whether it is finished.
    pub fn step(&mut self, tree: &mut Tree) -> bool {
        let best = &mut self.best;
        if let Some((target, name)) = self.known.last() {
            if tree.request(FileId(target.file)) {
                best.sites.extend(site_of(tree, *target, name));
                // A method that its class only declares is defined elsewhere.
                let only_declares = best
                    .sites
                    .iter()
                    .all(|site| site.tag == Some(Tag::Prototype));
                best.fit = if only_declares {
                    Fit::Declaration
                } else {
                    Fit::Resolved
                };
                self.known.pop();
            }
            return false;
        }
        if best.fit != Fit::Resolved && !std::mem::replace(&mut self.has_asked_own_file, true) {
            if let Some(here) = self.scan.match_in(tree, best.from) {
                best.add(tree, &here);
            }
            // Many types have a member of one name, and the nearest need not be the one.
            if best.fit == Fit::Definition && best.lead != Lead::MemberAccess {
                best.fit = Fit::Resolved;
            }
        }
        best.fit == Fit::Resolved
            || self.scan.step(tree, &mut |tree, found| {
                if found.file != best.from {
                    best.add(tree, found);
                }
            })
    }

    /// Counts files.
    pub fn progress(&self, tree: &Tree) -> Progress {
        self.scan.progress(tree)
    }

    /// The likeliest first: those in the name's own language, the nearest, and headers. If the tree
    /// has no definition, these are its prototypes and `extern`s.
    pub fn sites(&self, tree: &Tree) -> Vec<Site> {
        let language = |file| tree.catalog().language(file);
        let mut sites = self.best.sites.clone();
        sites.sort_by_cached_key(|site| {
            Reverse((
                language(site.file).shares_names_with(language(self.best.from)),
                nearness(tree.path(self.best.from), &site.path),
                !is_compiled(&site.path),
            ))
        });
        sites
    }
}

fn site_of(tree: &mut Tree, target: Target, name: &str) -> Option<Site> {
    let file = FileId(target.file);
    let analysis = tree.analysis(file, &mut Effort::unlimited());
    let span = declared_on(tree.text(file), &analysis, target.line, name)?;
    Some(Site::new(tree, file, &analysis, span))
}

/// Where a declaration's name stands on its line. If a macro makes it, the line's first name.
pub(in crate::tree) fn declared_on(
    text: &str,
    analysis: &Analysis,
    line: u32,
    name: &str,
) -> Option<Range<usize>> {
    let (line, outline) = (analysis.lines.span_of(text, line)?, &analysis.outline);
    let on_line = outline
        .names(text)
        .skip_while(|it| it.start < line.start)
        .take_while(|it| it.start < line.end);
    let best = on_line.min_by_key(|span| {
        (
            text[span.clone()] != *name,
            outline.tag_at(text, span.clone()).is_none(),
        )
    });
    Some(best.unwrap_or(line.start..line.start))
}

impl BestSites {
    fn add(&mut self, tree: &Tree, found: &Match) {
        let (text, outline) = (tree.text(found.file), &found.analysis.outline);
        let is_foreign = found.file != self.from && is_compiled(tree.path(found.file));
        let is_private = |span: &Range<usize>| {
            let declaration = found.analysis.facts.declaration_at(text, span.start);
            outline.language().static_means_private()
                && declaration.is_some_and(|it| it.storage == Storage::Static)
        };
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
            let owner = || {
                found
                    .analysis
                    .facts
                    .declaration_at(text, span.start)?
                    .owner
                    .map(|owner| &text[owner])
            };
            let is_anothers = self.owner.is_some() && owner() != self.owner.as_deref();
            let site = || Site::new(tree, found.file, &found.analysis, span.clone());
            let fit = match tag.is_definition() {
                // A class may inherit the member, but a C struct has its own.
                _ if is_anothers && outline.language().keeps_names_apart() => continue,
                _ if is_anothers => Fit::OtherKind,
                _ if self.fit == Fit::Declaration && self.sites.contains(&site()) => continue,
                _ if lead_of_uses != self.lead && outline.language().keeps_names_apart() => {
                    Fit::OtherKind
                }
                // Another source's `static` is seen only in the rare tree that includes sources.
                true if is_foreign && is_private(span) => Fit::OtherKind,
                true => Fit::Definition,
                false => Fit::Declaration,
            };
            if fit > self.fit {
                self.fit = fit;
                self.sites.clear();
            }
            if fit == self.fit {
                self.sites.push(site());
            }
        }
    }
}
