//! Runs a plan on one file. Every way of driving a search calls [`find_spans`], then [`Match::rows`].
//!
//! A file is analysed only if its text leaves the plan undecided or holds something to list. One
//! that is analysed already answers for a name from its outline, without a look at its text.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::Arc;

use super::aim::{Note, Sight};
use super::batch::{RowBatch, SearchError};
use super::labeller::Labeller;
use super::plan::{Detail, Plan};
use super::probe::{MAX_SPANS, Probe, Sought};
use crate::compact_sort::CompactSort;
use crate::model::Hit;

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
    /// What was learned in choosing them, by the start of the span.
    notes: Vec<(usize, Note)>,
    detail: Detail,
    /// There are more spans than these, and than a file may have.
    is_crowded: bool,
}

impl Match {
    pub fn note(&self, span: &Range<usize>) -> Option<&Note> {
        let found = self
            .notes
            .binary_search_by_key(&span.start, |(start, _)| *start);
        found.ok().map(|index| &self.notes[index].1)
    }

    /// The rows that start with span number `first`, and how many spans they cover. They end with the
    /// line that brings that to `enough`. They depend only on the plan and the file: the cache saves
    /// time, and the effort only counts it.
    pub(super) fn rows(
        &self,
        file: SourceFile,
        first: usize,
        enough: usize,
        effort: &mut Effort,
    ) -> Result<(RowBatch, usize), SearchError> {
        let (path, text) = (file.path, file.text);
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
        let mut labeller = Labeller::new(file, &self.analysis);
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
                    if self.detail == Detail::Targets {
                        batch.push_targets(labeller.targets(span, self.note(span)));
                    }
                    let label = labeller.label(
                        span.start..end,
                        self.note(span),
                        self.detail > Detail::Nothing,
                        effort,
                    );
                    let span = span.start - line.start..end - line.start;
                    batch.push_hit(Hit { span, label });
                }
            }
            let scope = outline.spelled_scope_at(text, first.start);
            let number = self.analysis.lines.line_at(text, line.start);
            batch.end_row(number, scope.as_deref(), &text[line]);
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
        || !(is_indexed
            || text_may_match(plan, file.path, &mut |probe| probe.may_be_in(file, effort)))
    {
        return None;
    }
    // Most files that are kept have no match, and are then spared a count of references.
    let made;
    let analysis = match cache.kept(file.id) {
        Some(kept) if plan.needs_analysis => kept,
        _ => {
            made = if plan.needs_analysis {
                analyse(plan, file, cache, effort)
            } else {
                Arc::new(Analysis::of_lines(file.text))
            };
            &made
        }
    };
    let (mut spans, mut notes) = (Vec::new(), Vec::new());
    let holds = |probe: &Probe| {
        let known = spans.len();
        match &probe.aim {
            Some(aim) => {
                let (text, outline) = (file.text, &analysis.outline);
                let hits = probe.find_meant(
                    aim,
                    &mut Sight {
                        file,
                        text,
                        outline,
                        binder: &mut analysis.binder(file),
                    },
                );
                effort.read(text.len());
                spans.extend(hits.iter().map(|(span, _)| span.clone()));
                notes.extend(
                    hits.into_iter()
                        .filter(|_| probe.is_listed)
                        .map(|(span, note)| (span.start, note)),
                );
            }
            None => probe.find(file.text, &analysis.outline, &mut spans, effort),
        }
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
    if (plan.probes.len() > 1 || !notes.is_empty()) && !is_crowded {
        notes.compact_sort_by_key(|(start, _)| *start);
        notes.dedup_by_key(|(start, _)| *start);
        spans.sort_by_key(|span| (span.start, Reverse(span.end)));
        spans.dedup_by(|later, earlier| later.start < earlier.end);
    }
    Some(Match {
        file: file.id,
        analysis: analysis.clone(),
        spans,
        notes,
        detail: plan.detail,
        is_crowded,
    })
}

/// Where only rows are wanted, the functions without a hit need not be looked into.
fn analyse(
    plan: &Plan,
    file: SourceFile,
    cache: &mut AnalysisCache,
    effort: &mut Effort,
) -> Arc<Analysis> {
    let mut spans = Vec::new();
    if plan.wants_only_rows
        && file.gloss.is_none()
        && file.language.keeps_names_apart()
        && plan
            .probes
            .iter()
            .all(|probe| probe.add_candidates(file, &mut spans, effort))
    {
        spans.compact_sort_by_key(|span| span.start);
        return cache.make_around(file, &spans, effort);
    }
    cache.get(file, effort)
}

/// Whether a file may have rows, as far as its text tells without analysis. It errs only towards yes.
pub(super) fn text_may_match(
    plan: &Plan,
    path: &str,
    may_be_in: &mut dyn FnMut(&Probe) -> bool,
) -> bool {
    let mut seen = vec![None; plan.probes.len()];
    let mut occurs =
        |number: usize| *seen[number].get_or_insert_with(|| may_be_in(&plan.probes[number]));
    let chosen = plan.chooses(path, &mut |number| match occurs(number) {
        // A name that occurs may do so only in comments.
        true if plan.probes[number].sought != Sought::Text => None,
        occurs => Some(occurs),
    });
    let mut listed = (0..plan.probes.len()).filter(|&number| plan.probes[number].is_listed);
    chosen != Some(false) && (plan.lists_files() || listed.any(occurs))
}
