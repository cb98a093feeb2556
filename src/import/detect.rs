//! Decides the format of a listing from its head.
//!
//! Each format's own parser reads the head on trial, and the one that explains most lines wins.

use super::format::Format;
use super::held::HeldLines;
use super::line::Line;
use super::parser::LineParser;
use super::patch::Patch;
use super::sarif::SarifLog;
use super::scan::{MAX_PATH_BYTES, is_clear_path, is_code, is_possible_path};
use super::sink::{Observations, Sink};
use super::splitter::Splitter;
use super::trace::Trace;
use super::{findings, grep, json, opengrok, tools};
use crate::model::{Listing, Pattern, Row, RowId, Rows};

/// A line shows its shape well within this many bytes.
pub const CLIPPED_LINE_BYTES: usize = MAX_PATH_BYTES + 1024;

/// The formats that are tried. Of two that explain as many lines, the earlier wins.
const CANDIDATES: &[Format] = &[
    Format::Compiler,
    Format::Grep,
    Format::OpenGrokLines,
    Format::OpenGrokResults,
    Format::VsCode,
    Format::NotepadPlusPlus,
    Format::VisualStudio,
    Format::Quickfix,
    Format::Cscope,
    Format::Global,
    Format::Ctags,
    Format::Sublime,
    Format::JetBrains,
    Format::SourceInsight,
    Format::CscopeMenu,
];

/// The lines of `head`, but for a last one that is cut off before it shows its shape.
pub fn head_lines(head: &str, is_whole: bool) -> HeldLines {
    let mut splitter = Splitter::for_head(head);
    // It may turn out to hold messages, and no format is told by a no-break space.
    splitter.holds_messages = true;
    let complete = head
        .rfind(char::from(splitter.terminator))
        .map_or(0, |at| at + 1);
    let keeps_last = is_whole || head.len() - complete > CLIPPED_LINE_BYTES;
    let mut lines = HeldLines::default();
    splitter.split(if keeps_last { head } else { &head[..complete] }, |line| {
        let text = &line.text[..line.text.floor_char_boundary(CLIPPED_LINE_BYTES)];
        lines.push(&Line { text, ..*line });
    });
    lines
}

/// A parser for `format`, set to the layout that `head` shows. HTML and SARIF are not read by the line.
pub fn parser(format: Format, head: &HeldLines) -> Option<Box<dyn LineParser>> {
    Some(match format {
        Format::OpenGrokLines => Box::new(opengrok::LinesPage::new(head)),
        Format::OpenGrokResults => Box::new(opengrok::ResultsPage::default()),
        Format::Grep => grep::numbered(head, false),
        Format::GrepColumns => grep::numbered(head, true),
        Format::GrepUnnumbered => Box::new(grep::Unnumbered::new(head)),
        Format::OpenGrokHtml | Format::Sarif => return None,
        Format::OpenGrokRest => Box::new(opengrok::Rest::default()),
        Format::RipgrepJson => Box::new(json::Records::of_ripgrep()),
        Format::Jsonl => Box::new(json::Records::of_refsift()),
        Format::Cscope => Box::new(tools::Cscope::new(head)),
        Format::Global => Box::new(tools::Xref::new(false)),
        Format::Ctags => Box::new(tools::Xref::new(true)),
        Format::Compiler => findings::parser(head),
        Format::Trace => Box::new(Trace::default()),
        Format::Patch => Box::new(Patch::default()),
        Format::Sublime => Box::new(tools::Sublime::default()),
        Format::JetBrains => Box::new(tools::JetBrains::new(head)),
        Format::SourceInsight => Box::new(tools::SourceInsight::default()),
        Format::CscopeMenu => Box::new(tools::CscopeMenu::default()),
        Format::Quickfix => Box::new(tools::Quickfix::new(head)),
        Format::VsCode => Box::new(tools::VsCode::new(head)),
        Format::NotepadPlusPlus => Box::new(tools::NotepadPlusPlus::default()),
        Format::VisualStudio => Box::new(tools::VisualStudio::default()),
        Format::Paths => Box::new(tools::Paths),
    })
}

pub fn detect(text: &str, head: &HeldLines) -> Option<Format> {
    if opengrok::HtmlPage::surely_is(text) {
        return Some(Format::OpenGrokHtml);
    }
    (SarifLog::is_in(text).then_some(Format::Sarif))
        .or_else(|| Patch::is_in(head).then_some(Format::Patch))
        .or_else(|| json::format_of(head))
        .or_else(|| Trace::is_in(head).then_some(Format::Trace))
        .or_else(|| best_on_trial(head))
        .or_else(|| tools::Paths::make_up(head).then_some(Format::Paths))
        .or_else(|| opengrok::HtmlPage::may_be(text).then_some(Format::OpenGrokHtml))
}

fn best_on_trial(head: &HeldLines) -> Option<Format> {
    // A compiler's messages have the shape of grep's rows, and may be few among the lines of a build.
    let is_compiled = findings::are_in(head);
    let mut best: Option<(usize, Format)> = None;

    for &candidate in CANDIDATES {
        if candidate == Format::Compiler && !is_compiled {
            continue;
        }
        let mut trial = Trial::run(candidate, head);
        if candidate == Format::Grep {
            trial = trial.in_its_grep_layout(head, is_compiled);
        }
        // Many a row of another format has a colon somewhere, so `path:text` loses a tie.
        let score = (trial.score(head.len()) * 2)
            .saturating_sub(usize::from(trial.format == Format::GrepUnnumbered));
        if score > best.map_or(0, |(score, _)| score) {
            best = Some((score, trial.format));
        }
        if score == head.len() * 2 {
            break;
        }
    }
    best.map(|(_, format)| format)
}

struct Trial {
    format: Format,
    listing: Listing,
    observations: Observations,
}

impl Trial {
    fn run(format: Format, head: &HeldLines) -> Self {
        let mut listing = Listing::default();
        let mut observations = Observations::default();
        let mut sink = Sink {
            listing: &mut listing,
            observations: &mut observations,
        };
        let outcome = parser(format, head).map(|mut parser| {
            head.iter().for_each(|line| parser.read(&line, &mut sink));
            parser.finish(&mut sink)
        });
        if outcome != Some(Ok(())) {
            listing = Listing::default();
            observations = Observations::default();
        }
        Self {
            format,
            listing,
            observations,
        }
    }

    /// Turns a trial of `grep` into one without numbers or with columns, if its rows are so.
    /// All rows have these or none does, which a count of explained lines would not show.
    fn in_its_grep_layout(self, head: &HeldLines, is_compiled: bool) -> Self {
        if !is_compiled && grep::lacks_numbers(&self.listing) {
            Self::run(Format::GrepUnnumbered, head)
        } else if grep::has_columns(&self.listing.rows) {
            Self {
                format: Format::GrepColumns,
                ..self
            }
        } else {
            self
        }
    }

    /// How many of the lines are explained, or zero if chance could explain as many.
    fn score(&self, lines: usize) -> usize {
        let rows = &self.listing.rows;
        let mut telling = 0;
        let mut odd = 0;
        let mut last_clear_path = None;
        for row in rows.ids() {
            // Judging a path is slow, and most rows have that of the row above.
            let path = rows.paths.get(row.index());
            let evidence = if path.is_some() && path == last_clear_path {
                Evidence::Telling
            } else {
                self.evidence_of(rows, row)
            };
            last_clear_path = path.filter(|_| evidence == Evidence::Telling);
            telling += usize::from(evidence == Evidence::Telling);
            odd += usize::from(evidence == Evidence::Odd);
        }
        let explained = lines.saturating_sub(self.listing.provenance.skipped.len() + odd);
        let is_sparse = explained * 4 < lines * 3;
        let is_likely = match self.format {
            // Source code and prose are full of words before a colon.
            Format::GrepUnnumbered => telling * 3 > lines,
            // A manual has numbered lines too, but they have no symbol in common.
            _ if is_sparse && !rows.paths.names().has_any() && !self.has_subject() => false,
            // `ann:31:Oslo` has the shape of `Makefile:31:all`, but rows that a search found share something.
            Format::Grep | Format::GrepColumns if explained * 2 > lines => {
                telling > 0 || rows.len() < 3 || self.shares_text() || is_code(rows.all_text())
            }
            // `3 import os` has no punctuation to tell it from `1 Buy milk`, but such a list starts at 1.
            Format::OpenGrokLines if telling == 0 => {
                rows.len() > 1
                    && rows.line(RowId(0)) != Some(1)
                    && explained == lines
                    && self.has_subject()
            }
            _ => telling * 8 >= lines && telling * 4 >= rows.len(),
        };
        let is_listing =
            self.observations.is_format_certain || (rows.match_count() > 0 && is_likely);
        if is_listing { explained } else { 0 }
    }

    fn has_subject(&self) -> bool {
        self.listing.rows.scopes.names().has_any()
            || matches!(
                self.observations.clues.subject(&self.listing).patterns[..],
                [Pattern::Name(_) | Pattern::Word(_)]
            )
    }

    fn shares_text(&self) -> bool {
        let subject = self.observations.clues.subject(&self.listing);
        subject.patterns.len() == 1
    }

    fn evidence_of(&self, rows: &Rows, row: RowId) -> Evidence {
        let reuses_number =
            || row.0 > 0 && rows.line(row) == rows.line(RowId(row.0 - 1)) && !rows.repeats(row);
        match rows.paths.get(row.index()) {
            Some(path) if is_clear_path(path) => Evidence::Telling,
            _ if self.format == Format::Grep && is_time_of_day(rows.get(row)) => Evidence::Odd,
            Some(path) if is_possible_path(path) || self.observations.is_format_certain => {
                Evidence::Possible
            }
            Some(_) => Evidence::Odd,
            // The hours of a log repeat, while the lines of a file do not.
            None if self.format == Format::Grep && reuses_number() => Evidence::Odd,
            None if is_code(rows.text(row)) || rows.scopes.get(row.index()).is_some() => {
                Evidence::Telling
            }
            None => Evidence::Possible,
        }
    }
}

/// Whether a row is an entry of an agenda, such as `9:30 Coffee`, `9:30-10:00 Talk` or `9:30am`.
fn is_time_of_day(row: Row) -> bool {
    let [b'0'..=b'5', b'0'..=b'9', rest @ ..] = row.text.as_bytes() else {
        return false;
    };
    let is_longer_number = rest.first().is_some_and(u8::is_ascii_digit);
    row.line.is_some_and(|hour| hour <= 24) && !is_longer_number
}

/// What a row says for the format that read it.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Evidence {
    Telling,
    Possible,
    Odd,
}
