//! Where the name at a position is defined: in its function, else its file, else the tree.

use std::cmp::Reverse;
use std::ops::Range;

use super::{Site, code_before, is_member};
use crate::model::Place;
use crate::syntax::{Language, Outline, Tag};
use crate::tree::search::{Match, Plan, Scan, in_name};
use crate::tree::{FileId, Progress, Tree};

/// What stands before a name says which kind of thing it is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Wanted {
    Member,
    /// After `struct`, `union` or `enum`.
    Type,
    Label,
    Value,
}

/// How well a declaration answers; only the best kind that the tree has is given.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    OtherKind,
    Declaration,
    Definition,
}

pub struct Definitions {
    name: String,
    from: FileId,
    wanted: Wanted,
    /// Absent if the name's own file has the answer.
    scan: Option<Scan>,
    fit: Fit,
    found: Vec<Site>,
}

impl Tree {
    /// The name that holds byte `column` of a line, or ends there. Lines count from 1, bytes from 0.
    fn span_of_name(&mut self, file: FileId, line: u32, column: usize) -> Option<Range<usize>> {
        let line = self.analysis(file).lines.span_of(self.text(file), line)?;
        let (before, after) = self.text(file)[line.clone()].split_at_checked(column)?;
        let start = line.start + before.trim_end_matches(in_name).len();
        let end = line.end - after.trim_start_matches(in_name).len();
        let is_name =
            self.text(file)[start..end].starts_with(|first: char| !first.is_ascii_digit());
        is_name.then_some(start..end)
    }
}

impl Definitions {
    /// Gives nothing if no name is there. Lines count from 1, and bytes from 0.
    pub fn at(tree: &mut Tree, file: FileId, line: u32, column: usize) -> Option<Self> {
        let span = tree.span_of_name(file, line, column)?;
        let name = tree.text(file)[span.clone()].to_owned();
        let plan = Plan::references(&name)?;
        let here = plan.examine_file(tree, file);
        let analysis = tree.analysis(file);
        let mut lookup = Self {
            name,
            from: file,
            wanted: wanted_at(tree.text(file), &analysis.outline, span.start),
            scan: None,
            fit: Fit::OtherKind,
            found: Vec::new(),
        };
        if let Some(here) = &here {
            if let Some(own) = lookup.in_function(tree.text(file), here, &span) {
                lookup
                    .found
                    .push(Site::new(tree, file, &here.analysis, own));
                return Some(lookup);
            }
            lookup.add(tree, here);
        }
        // Many types have a member of one name, and the nearest need not be the one.
        if lookup.fit < Fit::Definition || lookup.wanted == Wanted::Member {
            lookup.scan = Some(Scan::new(plan));
        }
        Some(lookup)
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Works for a few milliseconds, and says whether all are found.
    pub fn step(&mut self, tree: &mut Tree) -> bool {
        let mut scan = self.scan.take();
        let mut visit = |tree: &Tree, found: &Match| {
            if found.file != self.from {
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

    /// The likeliest first: the same file, then near or public ones in its language. If the tree
    /// has no definition, these are its prototypes and `extern`s.
    pub fn finish(mut self, tree: &Tree) -> Vec<Site> {
        let from = tree.path(self.from);
        let family = |file: FileId| match tree.files[file.index()].language {
            Language::Cpp => Language::C,
            language => language,
        };
        self.found.sort_by_cached_key(|site| {
            let parts = site.path.split('/');
            let shared = (parts.clone().zip(from.split('/')))
                .take_while(|(a, b)| a == b)
                .count();
            let rest: Vec<_> = parts.skip(shared).collect();
            let is_in_view = rest.len() < 2 || rest[0] == "include";
            Reverse((
                family(site.file) == family(self.from),
                is_in_view,
                shared,
                !site.path.ends_with(".c"),
            ))
        });
        self.found
    }

    /// The name itself if it defines something, or the nearest local, argument or label in view.
    fn in_function(&self, text: &str, here: &Match, span: &Range<usize>) -> Option<Range<usize>> {
        let outline = &here.analysis.outline;
        let tag = |span: &Range<usize>| outline.tag_at(text, span.clone());
        if tag(span).is_some_and(Tag::is_definition) {
            return Some(span.clone());
        }
        let around: Vec<_> = (outline.definitions(text))
            .filter(|definition| definition.extent.contains(&span.start))
            .map(|definition| definition.name)
            .chain(outline.scope_at(span.start))
            .collect();
        let is_near = |other: &&Range<usize>| {
            outline
                .scope_at(other.start)
                .is_some_and(|scope| around.contains(&scope))
        };
        let mut nearby = here.spans.iter().rev().filter(is_near);
        let found = match self.wanted {
            Wanted::Label => nearby.find(|other| tag(other) == Some(Tag::Label)),
            Wanted::Value => {
                let mut blocks = OpenBlocks::new(text, outline, span.start);
                nearby
                    .filter(|other| other.start < span.start)
                    .find(|other| match tag(other) {
                        Some(Tag::Argument) => true,
                        Some(Tag::Local) => blocks.hold(other.start),
                        _ => false,
                    })
            }
            Wanted::Member | Wanted::Type => None,
        };
        found.cloned()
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
        for span in spans {
            let Some(tag) = outline
                .tag_at(text, span.clone())
                .filter(|tag| !tag.is_local())
            else {
                continue;
            };
            let is_c = outline.language() == Language::C;
            let is_wanted = match tag {
                Tag::Struct | Tag::Union | Tag::Enum => self.wanted == Wanted::Type || !is_c,
                Tag::Member => self.wanted == Wanted::Member || !is_c,
                _ => self.wanted == Wanted::Value || !is_c,
            };
            let fit = match (is_wanted, tag.is_definition()) {
                (true, true) => Fit::Definition,
                (true, false) => Fit::Declaration,
                (false, _) => Fit::OtherKind,
            };
            if fit > self.fit {
                self.fit = fit;
                self.found.clear();
            }
            if fit == self.fit {
                self.found
                    .push(Site::new(tree, *file, analysis, span.clone()));
            }
        }
    }
}

fn wanted_at(text: &str, outline: &Outline, start: usize) -> Wanted {
    let before = code_before(text, outline, start);
    match &before[before.trim_end_matches(in_name).len()..] {
        _ if is_member(text, outline, start) => Wanted::Member,
        "struct" | "union" | "enum" => Wanted::Type,
        "goto" => Wanted::Label,
        _ => Wanted::Value,
    }
}

/// Walks back from a use, to tell declarations in its own blocks from those in closed ones.
struct OpenBlocks<'a> {
    text: &'a str,
    outline: &'a Outline,
    at: usize,
    closed_depth: usize,
}

impl<'a> OpenBlocks<'a> {
    fn new(text: &'a str, outline: &'a Outline, at: usize) -> Self {
        Self {
            text,
            outline,
            at,
            closed_depth: 0,
        }
    }

    /// Offsets must come in falling order.
    fn hold(&mut self, offset: usize) -> bool {
        let between = &self.text.as_bytes()[offset..self.at];
        for brace in memchr::memchr2_iter(b'{', b'}', between).rev() {
            if self.outline.place_at(offset + brace) == Some(Place::Code) {
                let change = if between[brace] == b'}' { 1 } else { -1 };
                self.closed_depth = self.closed_depth.saturating_add_signed(change);
            }
        }
        self.at = offset;
        self.closed_depth == 0
    }
}
