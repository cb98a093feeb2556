//! Gathers each finding from its lines: its message, its place, its code and its notes.

use super::draft::Draft;
use super::framing::{
    in_gutter, is_build_step, is_carets, is_heading, is_tally, is_total_of_checkpatch,
};
use super::place::{self, Placed};
use super::wording::{Wording, severity_of};
use crate::import::error::ImportError;
use crate::import::held::HeldLines;
use crate::import::line::Line;
use crate::import::log_prefix::without_prefix;
use crate::import::parser::LineParser;
use crate::import::scan::{number, offsets_of};
use crate::import::sink::Sink;
use crate::model::{ColumnUnit, Note, NoteKind, Severity};

#[derive(Default)]
pub struct Reader {
    /// A finding may have no place, as in checkpatch's report on a commit message, and its code starts with `+`.
    is_about_patch: bool,
    open: Option<Draft>,
    /// The notes that lead up to the next finding, as gcc's `required from here` does.
    leading: Vec<Note<'static>>,
    /// A line that the next may explain: a message before its place, or code above its carets.
    loose: HeldLines,
    loose_is_under: Under,
    under: Under,
    /// How far the open finding's own line is indented.
    indent: usize,
    may_wrap: bool,
    /// The file and the line that the events of gcc's analyser are at.
    event: Note<'static>,
}

/// What the line above was.
#[derive(Clone, Copy, Default, PartialEq)]
enum Under {
    #[default]
    Other,
    Finding,
    /// The one line of a patch that is shown for a finding, unless more follow.
    Quote,
    Carets,
}

fn printed<'a>(line: &Line<'a>) -> &'a str {
    without_prefix(line.text).text.trim_ascii()
}

fn note_at(placed: &Placed, message: &str) -> Note<'static> {
    Note {
        kind: NoteKind::Note,
        path: Some(placed.path.to_owned().into()),
        line: Some(placed.line).filter(|&line| line > 0),
        column: Some(placed.column).filter(|&column| column > 0),
        message: message.to_owned().into(),
    }
}

fn put(draft: &mut Draft, placed: &Placed) {
    // cppcheck's `nofile:0` and checkpatch's standard input are no files.
    if !matches!(placed.path, "nofile" | "-") {
        draft.path = Some(placed.path.to_owned());
        draft.line = Some(placed.line).filter(|&line| line > 0);
    }
    draft.function = placed.function.map(str::to_owned);
    draft.report.column =
        Some(placed.column).filter(|&it| it > 0 || placed.column_unit == ColumnUnit::Offset);
    draft.report.column_unit = placed.column_unit;
}

impl Reader {
    pub fn new(is_about_patch: bool) -> Self {
        Self {
            is_about_patch,
            ..Self::default()
        }
    }

    fn close(&mut self, sink: &mut Sink) {
        if let Some(draft) = self.open.take() {
            draft.add_to(sink);
        }
    }

    fn start(&mut self, mut draft: Draft, sink: &mut Sink) {
        self.close(sink);
        draft.report.notes.append(&mut self.leading);
        let path = self
            .event
            .path
            .take()
            .filter(|it| Some(&**it) == draft.path.as_deref());
        self.event = Note {
            kind: NoteKind::Step,
            path: path.or_else(|| draft.path.clone().map(Into::into)),
            ..Note::default()
        };
        (self.open, self.under, self.may_wrap) = (Some(draft), Under::Finding, false);
    }

    /// Says whether there is a finding for it.
    fn add_note(&mut self, note: Note<'static>) -> bool {
        self.open
            .as_mut()
            .map(|open| open.report.notes.push(note))
            .is_some()
    }

    fn add_remark(&mut self, message: &str) -> bool {
        self.add_note(Note {
            message: message.to_owned().into(),
            ..Note::default()
        })
    }

    fn read_placed(&mut self, placed: &Placed, label: &str, sink: &mut Sink) -> bool {
        let words = placed.words.trim_ascii();
        let (wording, level) = (
            Wording::read(words),
            placed.level.or_else(|| severity_of(label)),
        );
        let is_plain = wording.severity.is_none()
            && wording.rule.is_none()
            && placed.column_unit != ColumnUnit::Offset;
        if words.is_empty()
            || (is_plain && placed.level.is_none() && !placed.words.starts_with(' '))
        {
            return false;
        }
        let is_indented =
            is_plain && (placed.words.starts_with("  ") || words.starts_with("sparse:  "));
        let leads = ["required ", "recursively required ", "in "]
            .iter()
            .any(|it| words.starts_with(it));
        if is_indented && (leads || self.open.is_none()) {
            self.leading.push(note_at(placed, wording.message));
            return true;
        }
        let points_back = is_plain && (words.ends_with(" here") || words.contains("the original"));
        let whole = if wording.is_note {
            words["note:".len()..].trim_ascii_start()
        } else {
            wording.message
        };
        if (wording.is_note || is_indented || points_back) && self.add_note(note_at(placed, whole))
        {
            return true;
        }
        sink.observations.is_format_certain |= wording.severity.or(placed.level).is_some();
        // A log files all of a tool's output under INFO, whatever it is.
        let mut draft = Draft::of_wording(
            words,
            wording,
            level.filter(|&it| it != Severity::Note || placed.words == words),
        );
        put(&mut draft, placed);
        draft.report.rule = draft
            .report
            .rule
            .or(placed.rule.map(|rule| rule.to_owned().into()));
        draft
            .report
            .notes
            .extend(placed.steps.iter().map(|&(path, line)| Note {
                kind: NoteKind::Step,
                ..note_at(
                    &Placed {
                        path,
                        line,
                        ..Placed::default()
                    },
                    "",
                )
            }));
        self.start(draft, sink);
        self.may_wrap = placed.may_wrap;
        true
    }

    /// Takes a place for the message above it.
    fn read_place(&mut self, placed: &Placed, sink: &mut Sink) -> bool {
        let loose = std::mem::take(&mut self.loose);
        match loose.first().map(|line| printed(&line)) {
            Some(words) if Wording::read(words).severity.is_some() => {
                let words = format!(" {words}");
                self.read_placed(
                    &Placed {
                        words: &words,
                        ..placed.clone()
                    },
                    "",
                    sink,
                )
            }
            None if self.is_about_patch && self.open.is_some() => {
                self.open.iter_mut().for_each(|open| put(open, placed));
                self.under = Under::Finding;
                true
            }
            _ => {
                self.loose = loose;
                false
            }
        }
    }

    /// Decides the loose line, which the next has not explained.
    fn settle(&mut self, sink: &mut Sink) {
        let mut loose = std::mem::take(&mut self.loose);
        let Some(line) = loose.first() else { return };
        let text = without_prefix(line.text).text;
        let (text, is_indented) = (text.trim_ascii(), indent_of(&line, text) > self.indent);
        match (self.loose_is_under, &mut self.open) {
            (Under::Finding, Some(open)) if is_indented && self.may_wrap => {
                open.go_on(text);
                self.under = Under::Finding;
            }
            // What clang would put in place of the code above, or more lines of a message.
            (Under::Carets | Under::Finding, Some(_))
                if (is_indented && !is_build_step(text)) || self.is_about_patch =>
            {
                self.add_remark(text);
                self.under = self.loose_is_under;
            }
            _ => loose.skip(sink),
        }
    }

    /// gcc's analyser draws the way to a finding as code with numbered events under it: `|  (2) freed here`.
    fn read_event(&mut self, text: &str) -> bool {
        let drawn = text.trim_start_matches(['|', ' ', '+', '-', '>', '<']);
        let is_drawn = text.starts_with('|');
        if let Some((Some(line), _)) = in_gutter(drawn) {
            self.event.line = Some(line);
        } else if let Some((_, message)) = drawn
            .strip_prefix('(')
            .and_then(number)
            .filter(|it| is_drawn && it.1.starts_with(") "))
        {
            return self.add_note(Note {
                message: message[2..].to_owned().into(),
                ..self.event.clone()
            });
        } else if let Some(placed) =
            place::with_colons(drawn).filter(|it| is_drawn && it.words.is_empty())
        {
            self.event.path = Some(placed.path.to_owned().into());
        }
        const EVENT: &str = ": event";
        let counted = offsets_of(drawn, EVENT)
            .next_back()
            .map(|at| &drawn[at + EVENT.len()..]);
        (drawn.is_empty() && !is_drawn)
            || counted.is_some_and(|it| number(it.trim_start_matches(['s', ' '])).is_some())
    }

    fn quote(&mut self, code: &str, under: Under) {
        if let Some(open) = self.open.as_mut().filter(|_| under == Under::Finding) {
            open.quote(code);
        }
    }

    /// checkpatch shows several lines for some findings, and does not say which is theirs.
    fn read_patch_line(&mut self, text: &str, under: Under) {
        match (under, &mut self.open) {
            (Under::Finding, Some(_)) if text.starts_with('+') && !text.ends_with('$') => {
                self.quote(&text[1..], under);
                self.under = Under::Quote;
            }
            (Under::Quote, Some(open)) => open.report.quote = None,
            _ => {}
        }
    }
}

/// `text` is the line's, without its prefix.
fn indent_of(line: &Line, text: &str) -> usize {
    line.margin + text.len() - text.trim_ascii_start().len()
}

impl LineParser for Reader {
    fn reads_messages(&self) -> bool {
        true
    }

    fn line(&mut self, line: &Line, sink: &mut Sink) -> bool {
        let logged = without_prefix(line.text);
        let (text, indent) = (logged.text.trim_ascii(), indent_of(line, logged.text));
        if !text.is_empty()
            && (is_carets(text) || (self.is_about_patch && text.bytes().all(|it| it == b'-')))
        {
            // Where messages wrap, the code may as well be the next finding's.
            let loose = std::mem::take(&mut self.loose);
            if let Some(code) = loose
                .first()
                .filter(|_| !self.may_wrap && !self.is_about_patch)
            {
                self.quote(printed(&code), self.loose_is_under);
            }
            self.under = if self.is_about_patch {
                Under::Other
            } else {
                Under::Carets
            };
            return true;
        }
        if place::under_message(text).is_some_and(|placed| self.read_place(&placed, sink)) {
            return true;
        }
        self.settle(sink);
        let under = std::mem::take(&mut self.under);
        let under = if line.follows_blank && under != Under::Quote {
            Under::Other
        } else {
            under
        };
        if text.is_empty() {
            return true;
        }
        if self.is_about_patch
            && (text.starts_with('+') || (indent > self.indent && place::read(text).is_none()))
        {
            self.read_patch_line(text, under);
            return true;
        }
        if is_heading(text) || is_tally(text) {
            // A note may be in another file, so the way to it does not end its finding.
            if is_tally(text) || text.contains(": In ") {
                self.close(sink);
                self.indent = indent;
            }
            sink.observations.is_format_certain |= is_total_of_checkpatch(text);
            return true;
        }
        if self.read_event(text) {
            return true;
        }
        let gutter = in_gutter(text);
        if gutter.is_none_or(|(number, _)| number.is_none())
            && place::read(text).is_some_and(|placed| self.read_placed(&placed, logged.label, sink))
        {
            self.indent = indent;
            return true;
        }
        if let Some((number, code)) = gutter {
            if number.is_some() && number == self.open.as_ref().and_then(|it| it.line) {
                // rustc draws a span of several lines in the margin.
                self.quote(code.trim_start_matches([' ', '|', '/']), under);
            } else {
                self.under = under;
            }
            return true;
        }
        if let Some(note) = text
            .strip_prefix("= ")
            .map(Wording::read)
            .filter(|it| it.is_note)
        {
            return self.add_remark(note.message);
        }
        if let Some((path, words)) =
            place::without_line(text).filter(|_| indent <= self.indent || self.open.is_none())
        {
            let path = path.map(str::to_owned);
            self.start(
                Draft {
                    path,
                    ..Draft::new(words, None)
                },
                sink,
            );
            self.under = Under::Other;
            return true;
        }
        if self.is_about_patch {
            if ["WARNING:", "ERROR:", "CHECK:"]
                .iter()
                .any(|start| text.starts_with(start))
            {
                self.start(Draft::new(text, None), sink);
                self.indent = indent;
                sink.observations.is_format_certain = true;
                return true;
            }
            if text
                .strip_prefix('#')
                .is_some_and(|it| it.trim_end_matches(':').parse::<u32>().is_ok())
            {
                self.under = under;
                return true;
            }
        }
        self.loose.push(line);
        self.loose_is_under = under;
        true
    }

    fn finish(&mut self, sink: &mut Sink) -> Result<(), ImportError> {
        self.settle(sink);
        self.close(sink);
        for note in std::mem::take(&mut self.leading) {
            let mut draft = Draft::new(&note.message, Some(Severity::Note));
            (draft.path, draft.line, draft.report.column) =
                (note.path.map(Into::into), note.line, note.column);
            draft.add_to(sink);
        }
        Ok(())
    }
}
