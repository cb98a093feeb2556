//! The second pass: labels the hits of the common names, as a reader would with each file's text and gloss.

use std::ops::Range;

use foldhash::HashMap;

use super::blocks::config_names;
use super::census::Named;
use crate::tree::analysis::{AnalysisCache, SourceFile};
use crate::tree::effort::Effort;
use crate::tree::lines::{end_of_line, line_around};
use crate::tree::published::rows::{FileRows, LastHit, NameRows, StoredHit};
use crate::tree::search::Labeller;

/// Each name of a line stores all of it. A file with a longer line, or more hits, is searched in its text.
const MOST_LINE_BYTES: usize = 1000;
const MOST_HITS_IN_A_FILE: usize = 100_000;

/// The serialised rows of some files, by the place of each name among the common ones.
pub type Labelled = Vec<(u32, Vec<u8>)>;

pub struct RowLabeller<'a> {
    places: HashMap<&'a str, u32>,
}

struct Occurrence {
    name: u32,
    span: Range<usize>,
    line: Range<usize>,
    line_number: u32,
}

impl<'a> RowLabeller<'a> {
    pub fn new(names: &'a [Named]) -> Self {
        Self {
            places: names.iter().map(|(name, _)| &**name).zip(0..).collect(),
        }
    }

    /// Each file comes with its number.
    pub fn label<'b>(
        &self,
        files: impl Iterator<Item = (u32, SourceFile<'b>)>,
        cache: &mut AnalysisCache,
    ) -> Labelled {
        let mut by_name = HashMap::default();
        for (number, file) in files {
            self.label_file(number, file, cache, &mut by_name);
        }
        by_name
            .into_iter()
            .map(|(name, rows): (_, NameRows)| (name, rows.to_bytes()))
            .collect()
    }

    fn label_file(
        &self,
        number: u32,
        file: SourceFile,
        cache: &mut AnalysisCache,
        by_name: &mut HashMap<u32, NameRows>,
    ) {
        let (effort, text) = (&mut Effort::unlimited(), file.text);
        let analysis = cache.get(file, effort);
        let outline = &analysis.outline;
        let (mut all, mut line, mut feed, mut line_number) = (Vec::new(), 0..0, None, 0);
        outline.each_word(text, |span| {
            let Some(&name) = self.places.get(&text[span.clone()]) else {
                return;
            };
            if feed.is_none_or(|feed| span.start > feed) {
                line = line_around(text, span.start);
                feed = Some(end_of_line(text, line.end));
                line_number = analysis.lines.line_at(text, line.start);
            }
            all.push(Occurrence {
                name,
                span,
                line: line.clone(),
                line_number,
            });
        });
        all.sort_by_key(|hit| hit.name);
        let configs = config_names(outline, text);
        let mut configs: Vec<_> = configs
            .iter()
            .filter_map(|name| self.places.get(&**name).copied())
            .collect();
        configs.sort_unstable();
        configs.dedup();
        for &name in &configs {
            by_name
                .entry(name)
                .or_default()
                .end_file(number, FileRows::ELSEWHERE);
        }
        let mut labeller = Labeller::new(file, &analysis);
        for hits in all.chunk_by(|one, other| one.name == other.name) {
            if configs.binary_search(&hits[0].name).is_ok() {
                continue;
            }
            let rows = by_name.entry(hits[0].name).or_default();
            if hits.len() > MOST_HITS_IN_A_FILE
                || hits.iter().any(|hit| hit.line.len() > MOST_LINE_BYTES)
            {
                rows.end_file(number, FileRows::ELSEWHERE);
                continue;
            }
            let mut summary = FileRows {
                hit_count: hits.len() as u32,
                defines: false,
                declares: false,
            };
            let mut last = LastHit::default();
            for Occurrence {
                span,
                line,
                line_number,
                ..
            } in hits
            {
                let (tag, scope) = (
                    outline.tag_at(text, span.clone()),
                    outline.spelled_scope_at(text, span.start),
                );
                let hit = StoredHit {
                    line: *line_number,
                    text: &text[line.clone()],
                    span: (span.start - line.start, span.end - line.start),
                    scope: scope.as_deref(),
                    is_definition: tag.is_some_and(|tag| tag.is_definition()),
                    label: labeller.label(span.clone(), None, true, effort),
                };
                summary.defines |= hit.is_definition;
                summary.declares |= tag.is_some_and(|tag| !tag.is_local());
                rows.push(hit, &mut last);
            }
            rows.end_file(number, summary);
        }
    }
}
