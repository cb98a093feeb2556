//! A finding that is still being read, since its notes and its code follow it.

use super::wording::Wording;
use crate::import::sink::Sink;
use crate::model::{Report, Row, Severity};

#[derive(Default)]
pub struct Draft {
    pub path: Option<String>,
    pub line: Option<u32>,
    pub function: Option<String>,
    /// The row's text.
    pub words: String,
    pub report: Report<'static>,
}

impl Draft {
    /// `level` is the severity unless the words name one. With neither it is a warning, as in SARIF.
    pub fn new(words: &str, level: Option<Severity>) -> Self {
        Self::of_wording(words, Wording::read(words), level)
    }

    /// The same, where the words have been read already.
    pub fn of_wording(words: &str, wording: Wording, level: Option<Severity>) -> Self {
        Self {
            words: words.to_owned(),
            report: Report {
                rule: wording.rule.map(|rule| rule.into_owned().into()),
                severity: wording.severity.or(level).or(Some(Severity::Warning)),
                message: wording.message.to_owned().into(),
                ..Report::default()
            },
            ..Self::default()
        }
    }

    /// Takes the next line of a message that was wrapped.
    pub fn go_on(&mut self, words: &str) {
        for text in [&mut self.words, self.report.message.to_mut()] {
            text.extend([if text.is_empty() { "" } else { " " }, words]);
        }
    }

    /// Takes the code that the tool shows for its line, unless that was cut short or spelled otherwise.
    pub fn quote(&mut self, code: &str) {
        let code = code.trim();
        let is_altered = code.starts_with("...")
            || code.ends_with("...")
            || code.contains("<U+")
            || code.contains("^I");
        if !is_altered && !code.is_empty() && !code.contains(char::REPLACEMENT_CHARACTER) {
            self.report.quote = Some(code.to_owned().into());
        }
    }

    pub fn add_to(&self, sink: &mut Sink) {
        let row = Row {
            path: self.path.as_deref(),
            line: self.line,
            scope: self.function.as_deref(),
            text: &self.words,
            ..Row::default()
        };
        sink.report(row, &self.report);
    }
}
