//! Runs a plan on one file. Every way of driving a search calls [`find_spans`], then [`Match::rows`].
//!
//! A file is analysed only if its text leaves the plan undecided or holds something to list. One
//! that is analysed already answers for a name from its outline, without a look at its text.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use super::batch::{RowBatch, SearchError};
use super::plan::Plan;
use super::probe::{MAX_SPANS, Probe, Sought};
use crate::model::Hit;
use crate::syntax::{Language, Scratch};
use crate::tree::FileId;
use crate::tree::analysis::{Analysis, AnalysisCache, SourceFile};
use crate::tree::effort::Effort;
use crate::tree::lines::{end_of_line, line_around};

/// A chosen file with something to list.
pub(in crate::tree) struct Match {
    pub file: FileId,
    pub analysis: Arc<Analysis>,
    /// In order and apart. An empty one lists its line without marking anything.
    pub spans: Vec<Range<usize>>,
    /// There are more spans than these, and than a file may have.
    is_crowded: bool,
}

impl Match {
    /// The rows that start with span number `first`, and how many spans they cover. They end with the
    /// line that brings that to `enough`. They depend only on the plan and the file: the cache saves
    /// time, and the effort only counts it.
    pub(super) fn rows(
        &self,
        (path, text): (&str, &str),
        first: usize,
        enough: usize,
        effort: &mut Effort,
    ) -> Result<(RowBatch, usize), SearchError> {
        if self.is_crowded {
            return Err(SearchError::CrowdedFile(path.to_owned()));
        }
        let mut rest = &self.spans[first..];
        if rest.len() > enough {
            let feed = end_of_line(text, rest[enough - 1].start);
            rest = &rest[..rest.partition_point(|span| span.start <= feed)];
        }
        let (count, outline) = (rest.len(), &self.analysis.outline);
        let mut batch = RowBatch::new(path, count)?;
        let mut scratch = Scratch::default();
        while let Some(first) = rest.first() {
            let line = line_around(text, first.start);
            // A carriage return may lie between the line and its feed.
            let feed = if text.as_bytes().get(line.end) == Some(&b'\r') {
                end_of_line(text, line.end)
            } else {
                line.end
            };
            let (in_line, later) =
                rest.split_at(rest.iter().take_while(|span| span.start <= feed).count());
            for span in in_line {
                let end = span.end.min(line.end);
                if span.start < end {
                    batch.push_hit(Hit {
                        span: span.start - line.start..end - line.start,
                        label: outline.label(text, span.start..end, &mut scratch),
                    });
                }
            }
            let scope = outline.scope_at(first.start).map(|name| &text[name]);
            let number = self.analysis.lines.line_at(text, line.start);
            batch.end_row(number, scope, &text[line]);
            effort.label(in_line.len());
            rest = later;
        }
        Ok((batch, count))
    }
}

/// What a plan lists in one file, if it chooses the file.
pub(in crate::tree) fn find_spans(
    plan: &Plan,
    file: SourceFile,
    cache: &mut AnalysisCache,
    effort: &mut Effort,
) -> Option<Match> {
    effort.scan(0);
    let is_indexed = cache.kept(file.id).is_some()
        && plan.probes.iter().all(|probe| probe.exact_name().is_some());
    if plan.rules_out(file.path)
        || !(is_indexed || text_may_match(plan, file.path, file.language, file.text, effort))
    {
        return None;
    }
    // Most files that are kept have no match, and are then spared a count of references.
    let made;
    let analysis = match cache.kept(file.id) {
        Some(kept) if plan.needs_analysis => kept,
        _ => {
            made = if plan.needs_analysis {
                cache.get(file, effort)
            } else {
                Arc::new(Analysis::of_lines(file.text))
            };
            &made
        }
    };
    let mut spans = Vec::new();
    let holds = |probe: &Probe| {
        let known = spans.len();
        probe.find(file.text, &analysis.outline, &mut spans, effort);
        let holds = spans.len() > known;
        if !probe.is_listed {
            spans.truncate(known);
        }
        holds
    };
    let holds: Vec<_> = plan.probes.iter().map(holds).collect();
    if plan.lists_files() {
        spans.push(0..0);
    }
    if spans.is_empty() || plan.chooses(file.path, &mut |number| Some(holds[number])) != Some(true)
    {
        return None;
    }
    let is_crowded = spans.len() > MAX_SPANS;
    if plan.probes.len() > 1 && !is_crowded {
        spans.sort_by_key(|span| (span.start, Reverse(span.end)));
        spans.dedup_by(|later, earlier| later.start < earlier.end);
    }
    Some(Match {
        file: file.id,
        analysis: analysis.clone(),
        spans,
        is_crowded,
    })
}

/// Whether a file may have rows, as far as its text tells without analysis. It errs only towards yes.
pub(super) fn text_may_match(
    plan: &Plan,
    path: &str,
    language: Language,
    text: &str,
    effort: &mut Effort,
) -> bool {
    let mut seen = vec![None; plan.probes.len()];
    let mut occurs = |number: usize| {
        *seen[number]
            .get_or_insert_with(|| plan.probes[number].occurs_in(text, language.alphabet(), effort))
    };
    let chosen = plan.chooses(path, &mut |number| match occurs(number) {
        // A name that occurs may do so only in comments.
        true if plan.probes[number].sought != Sought::Text => None,
        occurs => Some(occurs),
    });
    let mut listed = (0..plan.probes.len()).filter(|&number| plan.probes[number].is_listed);
    chosen != Some(false) && (plan.lists_files() || listed.any(occurs))
}
