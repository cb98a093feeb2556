//! Finds and labels one subject's hits in the transcript of a stretch.

use std::ops::Range;

use super::stretch::{RowKind, Transcript};
use crate::compact_sort::CompactSort;
use crate::model::{Alphabet, Basis, Finder, Hit, Hits, Label, NameSet, Pattern, Subject};
use crate::syntax::{Fragments, Language, colour};

#[derive(Default)]
pub(super) struct Reader {
    subject: Subject,
    /// Its plain names, which are all sought at once, and its other patterns.
    names: NameSet,
    finders: Vec<Finder>,
    fragments: Fragments,
    /// The run's source lines, each once.
    text: String,
    spans: Vec<Range<usize>>,
    /// For each span, its row in the transcript and where that row's line starts in `text`.
    span_rows: Vec<(u32, usize)>,
}

/// One source line, which may be listed once for each hit.
struct Line<'a> {
    text: &'a str,
    /// Its rows in the transcript, and the first of them.
    rows: Range<u32>,
    kind: RowKind,
    marks: &'a [(u32, Range<u32>)],
}

impl Reader {
    /// Seeks this subject from now on. Says whether that changes what is found.
    pub fn follow(&mut self, subject: &Subject) -> bool {
        let way =
            |subject: &Subject| [Basis::Chosen, Basis::EveryName].map(|it| subject.basis == it);
        if self.subject.patterns == subject.patterns && way(&self.subject) == way(subject) {
            return false;
        }
        self.subject = subject.clone();
        (self.names, self.finders) = Default::default();
        for pattern in &subject.patterns {
            match pattern {
                Pattern::Name(name) if Alphabet::Words.holds_all(name) => {
                    self.names.extend([&**name])
                }
                _ => self.finders.extend(Finder::new(pattern)),
            }
        }
        true
    }

    /// Like [`Self::follow`], for a reader that serves one listing after another.
    pub fn adopt(&mut self, subject: Subject) {
        self.follow(&subject);
        self.subject = subject;
    }

    pub fn subject(&self) -> &Subject {
        &self.subject
    }

    /// Adds the transcript's rows to `hits`.
    pub fn label(&mut self, transcript: &Transcript, hits: &mut Hits) {
        let first_row = hits.labelled_rows();
        let (mut text, mut marks, mut row) = (transcript.text, &transcript.marks[..], 0);
        for run in transcript.kinds.chunk_by(|_, next| next.starts.is_none()) {
            let language = run[0].starts.unwrap_or(Language::Text);
            self.text.clear();
            self.spans.clear();
            self.span_rows.clear();
            for repeats in run.chunk_by(|_, next| next.repeats) {
                let rows = row..row + repeats.len() as u32;
                let mark_count = marks.iter().take_while(|it| it.0 < rows.end).count();
                row = rows.end;
                let line = Line {
                    text: &text[..repeats[0].bytes as usize - 1],
                    rows,
                    kind: repeats[0],
                    marks: &marks[..mark_count],
                };
                self.add_line(line, language);
                text = &text[repeats.iter().map(|it| it.bytes as usize).sum()..];
                marks = &marks[mark_count..];
            }
            self.label_run(transcript, language, first_row, hits);
        }
        end_rows_before(hits, first_row + transcript.kinds.len());
    }

    fn label_run(
        &mut self,
        transcript: &Transcript,
        language: Language,
        first_row: usize,
        hits: &mut Hits,
    ) {
        let text = self.text.strip_suffix('\n').unwrap_or_default();
        (self.fragments).label(text, language, &self.spans, &mut |index, label| {
            let ((row, line_start), span) = (self.span_rows[index], &self.spans[index]);
            end_rows_before(hits, first_row + row as usize);
            let span = span.start - line_start..span.end - line_start;
            let label = match given_label(transcript, row, span.start) {
                // Older exports name the callee, but not whether it is a writer.
                Some(given) if given.writer.is_none() && given.callee == label.writer => Label {
                    writer: label.writer,
                    ..*given
                },
                Some(given) => *given,
                None => label,
            };
            hits.push(Hit { span, label });
        });
    }

    /// Where the line is listed once for each hit, the hits are dealt out to its rows.
    fn add_line(
        &mut self,
        Line {
            text: line,
            rows,
            kind,
            marks,
        }: Line,
        language: Language,
    ) {
        let (line_start, first_span) = (self.text.len(), self.spans.len());
        self.text.push_str(line);
        self.text.push('\n');
        // Repeats that were cut off from the end of a run have had their hits.
        if kind.is_context || (kind.repeats && self.subject.basis != Basis::EveryName) {
            return;
        }
        // A subject that was not typed here came from a tool such as `grep -w el`, which lists `$el`.
        let alphabet = match self.subject.basis {
            Basis::Chosen | Basis::Search => language.alphabet(),
            _ => Alphabet::Words,
        };
        if self.subject.basis != Basis::Chosen {
            let spans = marks
                .iter()
                .map(|(_, span)| span.start as usize..span.end as usize);
            self.spans.extend(
                spans.filter(|span| line.get(span.clone()).is_some_and(|text| !text.is_empty())),
            );
        }
        if self.subject.basis == Basis::EveryName {
            self.spans.extend(names_in(line, language));
        } else if self.spans.len() == first_span {
            self.names.any_among_words(alphabet, line, &mut |span| {
                self.spans.push(span);
                false
            });
            for finder in &self.finders {
                self.spans.extend(finder.find_all_in(alphabet, line));
            }
        }
        if self.spans.len() > first_span + 1 {
            self.spans[first_span..]
                .compact_sort_by_key(|span| (span.start, usize::MAX - span.end));
        }
        let (mut kept, mut free_from) = (first_span, 0);
        for index in first_span..self.spans.len() {
            let Range { start, end } = self.spans[index];
            if start >= free_from {
                let row = (rows.start + (kept - first_span) as u32).min(rows.end - 1);
                self.spans[kept] = line_start + start..line_start + end;
                self.span_rows.push((row, line_start));
                kept += 1;
                free_from = end;
            }
        }
        self.spans.truncate(kept);
    }
}

#[inline]
fn end_rows_before(hits: &mut Hits, row: usize) {
    while hits.labelled_rows() < row {
        hits.end_row();
    }
}

#[inline]
fn given_label<'a>(transcript: &'a Transcript, row: u32, start: usize) -> Option<&'a Label<'a>> {
    let marks = &transcript.marks[..transcript.given.len()];
    let found = marks.binary_search_by_key(&(row, start as u32), |(row, span)| (*row, span.start));
    Some(&transcript.given[found.ok()?]).filter(|label| label.place.is_some())
}

/// The names in a line's code, which leaves out keywords, comments and strings. Prose has none.
fn names_in(line: &str, language: Language) -> Vec<Range<usize>> {
    if language == Language::Text {
        return Vec::new();
    }
    let (mut names, mut at) = (Vec::new(), 0);
    let classed = colour(line, language, None)
        .into_iter()
        .map(|(span, _)| span);
    for other in classed.chain(std::iter::once(line.len()..line.len())) {
        while let Some(gap) = line
            .get(at..other.start)
            .and_then(|code| code.find(|it| Alphabet::Words.holds(it)))
        {
            let start = at + gap;
            at = line[start..other.start]
                .find(|it| !Alphabet::Words.holds(it))
                .map_or(other.start, |length| start + length);
            names.push(start..at);
        }
        at = other.end;
    }
    names
}
