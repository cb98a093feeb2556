//! Reads findings that stand under headings, as semgrep prints them: a path, a rule, a message, and `9┆ code`.

use super::draft::Draft;
use crate::import::error::ImportError;
use crate::import::heading::Heading;
use crate::import::line::Line;
use crate::import::log_prefix::without_prefix;
use crate::import::parser::LineParser;
use crate::import::scan::{is_clear_path, is_possible_path, number};
use crate::import::sink::Sink;
use crate::model::Severity;

#[derive(Default)]
pub struct Boxed {
    file: Heading,
    file_indent: usize,
    /// What the next findings have in common.
    rule: Option<Draft>,
    stage: Stage,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Stage {
    #[default]
    Message,
    /// The next line of code starts another finding.
    BetweenFindings,
    /// In a finding's lines of code, or the flow of data that follows them.
    Code,
}

pub fn numbered(text: &str) -> Option<(u32, &str)> {
    let (line, rest) = number(text)?;
    Some((line, rest.strip_prefix('┆')?))
}

impl Boxed {
    fn start_rule(&mut self, text: &str) {
        let name = text.trim_start_matches(['❯', '❱']);
        let severity = match text[..text.len() - name.len()].chars().count() {
            1 => Severity::Note,
            0 | 2 => Severity::Warning,
            _ => Severity::Error,
        };
        let mut rule = Draft::new("", Some(severity));
        rule.report.rule = Some(name.trim().to_owned().into());
        (self.rule, self.stage) = (Some(rule), Stage::Message);
    }

    fn add(&mut self, line: u32, code: &str, sink: &mut Sink) -> bool {
        let Some(rule) = &mut self.rule else {
            return false;
        };
        if std::mem::replace(&mut self.stage, Stage::Code) != Stage::Code {
            rule.report.quote = None;
            rule.quote(code);
            self.file.add_finding(line, &rule.report, sink);
            sink.observations.is_format_certain = true;
        }
        true
    }
}

impl LineParser for Boxed {
    fn reads_messages(&self) -> bool {
        true
    }

    fn line(&mut self, line: &Line, sink: &mut Sink) -> bool {
        let printed = without_prefix(line.text).text;
        let (text, indent) = (
            printed.trim_ascii(),
            line.margin + printed.len() - printed.trim_ascii_start().len(),
        );
        let depth = indent.saturating_sub(self.file_indent);
        if let Some((number, code)) = numbered(text) {
            return self.add(number, code, sink);
        }
        if text.is_empty() || text.starts_with(['┌', '│', '└', '❰', '▶']) {
        } else if text.starts_with("⋮┆") {
            self.stage = Stage::BetweenFindings;
        } else if text.starts_with(['❯', '❱'])
            || (self.file.path().is_some() && (1..5).contains(&depth) && !text.contains(' '))
        {
            self.start_rule(text);
        } else if let Some(rule) = self.rule.as_mut().filter(|_| depth >= 5) {
            if self.stage == Stage::Message {
                rule.go_on(text);
            }
        } else {
            let is_path = is_clear_path(text)
                || (self.file.path().is_some() && depth == 0 && is_possible_path(text));
            self.file.set(is_path.then(|| text.to_owned()), sink);
            (self.rule, self.file_indent) = (None, indent);
            return is_path;
        }
        true
    }

    fn finish(&mut self, sink: &mut Sink) -> Result<(), ImportError> {
        self.file.set(None, sink);
        Ok(())
    }
}
