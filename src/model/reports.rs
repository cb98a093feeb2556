//! Stores the reports of a listing's rows. Each text is kept once, since tools repeat themselves.

use std::borrow::Cow;
use std::ops::Range;

use super::names::{NameId, Names};
use super::report::{ColumnUnit, Note, NoteKind, Report, Severity};

/// A text of a report that filters can test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ReportText {
    Rule,
    Message,
    Tool,
    Stack,
}

/// Its methods take a row's index.
#[derive(Clone, Debug, Default)]
pub struct Reports {
    /// For each row up to the last that has a report, one more than its entry's index, or zero.
    numbers: Vec<u32>,
    entries: Vec<Entry>,
    notes: Vec<StoredNote>,
    /// By [`ReportText`].
    names: [Names; 4],
    other_texts: Names,
    text_bytes: u64,
    finding_count: usize,
}

#[derive(Clone, Debug)]
struct Entry {
    /// By [`ReportText`].
    names: [NameId; 4],
    severity: Option<Severity>,
    column: Option<u32>,
    column_unit: ColumnUnit,
    said: NameId,
    quote: NameId,
    notes: Range<u32>,
}

#[derive(Clone, Debug)]
struct StoredNote {
    kind: NoteKind,
    path: NameId,
    line: Option<u32>,
    column: Option<u32>,
    message: NameId,
}

impl Reports {
    /// `row` must be later than any that has a report.
    pub(super) fn add(&mut self, row: usize, report: &Report) {
        let mut intern = |names: &mut Names, text: Option<&str>| {
            self.text_bytes += text.map_or(0, str::len) as u64;
            names.intern(text)
        };
        let first_note = self.notes.len() as u32;
        for note in &report.notes {
            self.notes.push(StoredNote {
                kind: note.kind,
                path: intern(&mut self.other_texts, note.path.as_deref()),
                line: note.line,
                column: note.column,
                message: intern(&mut self.other_texts, Some(&note.message)),
            });
        }
        let texts = [
            report.rule.as_deref(),
            Some(&*report.message),
            report.tool.as_deref(),
            report.stack.as_deref(),
        ];
        self.entries.push(Entry {
            names: std::array::from_fn(|index| intern(&mut self.names[index], texts[index])),
            severity: report.severity,
            column: report.column,
            column_unit: report.column_unit,
            said: intern(&mut self.other_texts, report.said.as_deref()),
            quote: intern(&mut self.other_texts, report.quote.as_deref()),
            notes: first_note..self.notes.len() as u32,
        });
        self.finding_count += usize::from(report.severity.is_some());
        self.numbers.resize(row, 0);
        self.numbers.push(self.entries.len() as u32);
    }

    #[inline]
    fn entry(&self, row: usize) -> Option<&Entry> {
        self.entries
            .get(self.numbers.get(row)?.checked_sub(1)? as usize)
    }

    #[inline]
    pub(super) fn get(&self, row: usize) -> Option<Report<'_>> {
        self.entry(row).map(|entry| self.report_of(entry))
    }

    fn report_of(&self, entry: &Entry) -> Report<'_> {
        let other = |id| self.other_texts.get(id).map(Cow::from);
        let [rule, message, tool, stack] =
            std::array::from_fn(|index| self.names[index].get(entry.names[index]).map(Cow::from));
        let note = |note: &StoredNote| Note {
            kind: note.kind,
            path: other(note.path),
            line: note.line,
            column: note.column,
            message: other(note.message).unwrap_or_default(),
        };
        let notes = &self.notes[entry.notes.start as usize..entry.notes.end as usize];
        Report {
            rule,
            severity: entry.severity,
            message: message.unwrap_or_default(),
            column: entry.column,
            column_unit: entry.column_unit,
            tool,
            stack,
            said: other(entry.said),
            quote: other(entry.quote),
            notes: notes.iter().map(note).collect(),
        }
    }

    /// `None` for a row without a report, and otherwise its [`Report::said`].
    #[inline]
    pub(super) fn said(&self, row: usize) -> Option<Option<&str>> {
        Some(self.other_texts.get(self.entry(row)?.said))
    }

    /// Whether two rows have no report, or the same message about the same column.
    #[inline]
    pub(super) fn are_alike(&self, one: usize, other: usize) -> bool {
        let key = |row| {
            self.entry(row)
                .map(|it| (it.names, it.severity, it.column, it.said))
        };
        key(one) == key(other)
    }

    pub fn severity(&self, row: usize) -> Option<Severity> {
        self.entry(row)?.severity
    }

    pub fn names(&self, text: ReportText) -> &Names {
        &self.names[text as usize]
    }

    /// What is unknown has the key of the empty name.
    pub fn key(&self, text: ReportText, row: usize) -> NameId {
        self.entry(row).map_or(NameId::EMPTY, |it| {
            it.names[text as usize].max(NameId::EMPTY)
        })
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn has_findings(&self) -> bool {
        self.finding_count > 0
    }

    /// Of all texts, each as often as it is used, with a few bytes for each note.
    pub fn text_bytes(&self) -> u64 {
        self.text_bytes + size_of_val(&*self.notes) as u64
    }
}
