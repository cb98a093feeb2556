//! Searches a tree into a listing.
//!
//! Invariant: rows come in order of path and line, each labelled as it is added, and they are the
//! same whatever is cached and however the work is divided.

#[cfg(not(target_arch = "wasm32"))]
mod parallel;
mod plan;
mod probe;
mod scan;

pub(super) use plan::{Plan, in_name};
pub(super) use scan::{Match, Scan};

use super::effort::Effort;
use super::lines::{end_of_line, line_around};
use super::{Progress, Tree};
use crate::model::{Basis, Hit, Listing, MAX_ROWS, MAX_TEXT_BYTES, Role, Row, Subject};
use crate::query::{Dialect, Field, QueryError};
use crate::syntax::{Scratch, Tag};

/// A step ends as soon as the listing has this many rows, so that a first screen shows at once.
const FIRST_SCREEN: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "This search finds more than a listing can hold, which is 20 million rows or 1 GiB of text. \
     Narrow it, with path: for example."
)]
pub struct TooManyRows;

pub struct Search {
    query: String,
    scan: Scan,
    /// A file whose rows are being added, and how many of its spans are done.
    current: Option<(Match, usize)>,
    scratch: Scratch,
    is_finished: bool,
}

impl Search {
    /// Needs no tree, so a query can be checked while one loads.
    pub fn new(query: &str) -> Result<Self, QueryError> {
        Ok(Self {
            query: query.trim().to_owned(),
            scan: Scan::new(Plan::new(query)?),
            current: None,
            scratch: Scratch::default(),
            is_finished: false,
        })
    }

    /// An empty listing that knows its subject, for [`Self::step`] to fill.
    pub fn listing(&self) -> Listing {
        let mut patterns = Vec::new();
        for probe in self.scan.plan.listed() {
            if !patterns.contains(&probe.pattern) {
                patterns.push(probe.pattern.clone());
            }
        }
        let mut listing = Listing {
            subject: Subject {
                patterns,
                basis: Basis::Search,
                query: Some(self.query.clone()),
            },
            ..Listing::default()
        };
        listing.provenance.format = "search".to_owned();
        listing
    }

    /// Adds rows for a few milliseconds, and says whether the listing is complete. Pass the same
    /// tree and listing each time.
    pub fn step(&mut self, tree: &mut Tree, listing: &mut Listing) -> Result<bool, TooManyRows> {
        let effort = &mut Effort::one_step();
        let fills_first_screen = listing.rows.len() < FIRST_SCREEN;
        while effort.remains() && !(fills_first_screen && listing.rows.len() >= FIRST_SCREEN) {
            if self.current.is_none() {
                self.current = self.scan.next(tree, effort).map(|found| (found, 0));
            }
            let Some((found, done)) = &mut self.current else {
                break;
            };
            *done = add_rows(tree, found, *done, listing, &mut self.scratch, effort)?;
            if *done == found.spans.len() {
                self.current = None;
            }
        }
        if self.current.is_none() && self.scan.is_done(tree) {
            self.finish(tree, listing);
        }
        Ok(self.is_finished)
    }

    /// In files.
    pub fn progress(&self, tree: &Tree) -> Progress {
        self.scan.progress(tree)
    }

    fn finish(&mut self, tree: &Tree, listing: &mut Listing) {
        if std::mem::replace(&mut self.is_finished, true) {
            return;
        }
        let plan = &self.scan.plan;
        let is_ruled_out = |file| plan.chooses(tree.path(file), &mut |_| None) == Some(false);
        let notice = if tree.file_count() == 0 {
            "The tree holds no text file."
        } else if listing.rows.is_empty() && tree.file_ids().all(is_ruled_out) {
            "No file of the tree fits the search's path: and type: terms."
        } else if listing.rows.is_empty() && self.query.split_whitespace().any(looks_like_syntax) {
            "Part of this search was sought as text. A search has refs:, defs:, full:, path: and type:, \
             joined by AND, OR and -. Fields such as access: belong in the filter."
        } else if plan.lists_files() {
            "This search only chooses files, so the first line of each is listed. \
             Add a name or full: to find lines in them."
        } else {
            return;
        };
        listing.provenance.notices.push(notice.to_owned());
    }
}

/// OpenGrok's other operators and fields, or one of the filter's.
fn looks_like_syntax(word: &str) -> bool {
    let field = word
        .trim_start_matches(['-', '('])
        .split_once(':')
        .map(|(field, _)| field);
    let is_foreign = |field| {
        field == "hist"
            || Field::from_word(field)
                .is_some_and(|field| !Dialect::Search.fields().contains(&field))
    };
    matches!(word, "&&" | "||") || word.starts_with('!') || field.is_some_and(is_foreign)
}

/// Adds a row for each line that holds a span from number `done` on, while effort remains.
fn add_rows(
    tree: &Tree,
    Match {
        file,
        analysis,
        spans,
    }: &Match,
    mut done: usize,
    listing: &mut Listing,
    scratch: &mut Scratch,
    effort: &mut Effort,
) -> Result<usize, TooManyRows> {
    let (path, text, outline) = (tree.path(*file), tree.text(*file), &analysis.outline);
    while let Some(first) = spans.get(done).filter(|_| effort.remains()) {
        let line = line_around(text, first.start);
        if listing.rows.len() == MAX_ROWS
            || listing.rows.all_text().len() + line.len() >= MAX_TEXT_BYTES
        {
            return Err(TooManyRows);
        }
        let feed = end_of_line(text, line.end);
        let count = spans[done..]
            .iter()
            .take_while(|span| span.start <= feed)
            .count();
        let mut tag = None;
        for span in &spans[done..done + count] {
            let end = span.end.min(line.end);
            if span.start < end {
                let label = outline.label(text, span.start..end, scratch);
                if tag.is_none() && label.tag.is_some() {
                    tag = outline.tag_at(text, span.start..end).and_then(Tag::word);
                }
                let span = span.start - line.start..end - line.start;
                listing.hits.push(Hit { span, label });
            }
        }
        listing.rows.push(Row {
            path: Some(path),
            line: Some(analysis.lines.line_at(text, line.start)),
            role: Role::Match,
            scope: outline.scope_at(first.start).map(|name| &text[name]),
            tag,
            text: &text[line],
        });
        listing.hits.end_row();
        effort.label(count);
        done += count;
    }
    Ok(done)
}
