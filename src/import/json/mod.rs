//! Reads streams of JSON records, one to a line or spread over several as `jq` prints them.
//!
//! A record that does not parse is skipped and the rest still load. If none parses, that is an error.

mod own;
mod ripgrep;

use std::borrow::Cow;

use serde::Deserialize;

use super::lines::{Held, Line, Parser};
use super::remarks::Remark;
use super::sink::Sink;
use super::{Format, ImportError};

/// Adds the rows of one record.
type ReadRecord = fn(&str, &mut Sink) -> serde_json::Result<()>;

pub struct Records {
    read_record: ReadRecord,
    /// The lines so far of a record that has several.
    open: Held,
    first_error: Option<ImportError>,
}

/// A string that is borrowed unless it has escapes, even inside an `Option`.
#[derive(Deserialize)]
pub struct Text<'a>(#[serde(borrow)] pub Cow<'a, str>);

/// Whether `text` starts with `"name":`. A path that git quotes has a backslash.
fn starts_with_key(text: &str) -> bool {
    let after_name = text.strip_prefix('"').and_then(|rest| rest.split_once('"'));
    after_name.is_some_and(|(name, rest)| {
        !name.contains('\\') && rest.trim_ascii_start().starts_with(':')
    })
}

/// The JSON format of `head`, if it is JSON. JSON of no known shape gets the plainest message.
pub fn format_of(head: &Held) -> Option<Format> {
    let mut rest = head.text();
    // A command or a greeting may come first, but a C initialiser has no key after its brace.
    let first = head.iter().position(|line| {
        let object = rest
            .strip_prefix('[')
            .unwrap_or(rest)
            .trim_start_matches([' ', '\n'])
            .strip_prefix('{');
        rest = &rest[line.text.len() + 1..];
        object.is_some_and(|members| starts_with_key(members.trim_ascii_start()))
    })?;
    let is_json =
        |line: &Line| line.text.starts_with(['{', '}', '[', ']']) || starts_with_key(line.text);
    if head.iter().filter(is_json).count() * if first == 0 { 8 } else { 3 } < head.len() {
        return None;
    }
    let has_key = |key: &str| {
        (head.text().match_indices(key)).any(|(at, _)| {
            head.text()[at + key.len()..]
                .trim_ascii_start()
                .starts_with(':')
        })
    };
    Some(
        if has_key(r#""resultCount""#) || has_key(r#""lineNumber""#) {
            Format::OpenGrokRest
        } else if has_key(r#""data""#) && (has_key(r#""type""#) || has_key(r#""submatches""#)) {
            Format::RipgrepJson
        } else {
            Format::Jsonl
        },
    )
}

/// Says what is wrong with the JSON that starts on line `number`.
pub fn problem(number: u32, error: &serde_json::Error) -> ImportError {
    let message = error.to_string();
    let reason = message
        .rsplit_once(" at line ")
        .map_or(&*message, |(reason, _)| reason);
    let reason = super::scan::excerpt(reason);
    let problem = if error.is_eof() {
        "is cut short. Save or copy all of it, and open it again.".to_owned()
    } else if error.is_data() {
        format!(
            "is no known listing ({reason}). Try rg --json, a reply of OpenGrok's search API, or refsift's jsonl."
        )
    } else {
        format!(
            "is not valid: {reason}, in column {} of its line {}. Save it again as the tool wrote it.",
            error.column(),
            error.line()
        )
    };
    ImportError::Json { number, problem }
}

impl Records {
    pub fn of_ripgrep() -> Self {
        Self::new(ripgrep::read_record)
    }

    pub fn of_refsift() -> Self {
        Self::new(own::read_record)
    }

    fn new(read_record: ReadRecord) -> Self {
        Self {
            read_record,
            open: Held::default(),
            first_error: None,
        }
    }

    fn read_text(&mut self, text: &str, number: u32, sink: &mut Sink) -> bool {
        let record = text.trim_ascii_end().trim_end_matches(',');
        let Err(error) = (self.read_record)(record, sink) else {
            sink.findings.is_certain = true;
            return true;
        };
        if error.is_eof() {
            sink.remark(Remark::CutShort, &number.to_string());
        }
        self.first_error
            .get_or_insert_with(|| problem(number, &error));
        false
    }

    fn close(&mut self, sink: &mut Sink) {
        let mut lines = std::mem::take(&mut self.open);
        if lines
            .first()
            .is_some_and(|first| !self.read_text(lines.text(), first.number, sink))
        {
            lines.skip(sink);
        }
        lines.clear();
        self.open = lines;
    }
}

impl Parser for Records {
    fn line(&mut self, line: &Line, sink: &mut Sink) -> bool {
        let text = line.text.trim_ascii_end();
        if let Some(first) = self.open.first() {
            let closes = line.margin <= first.margin && text.starts_with('}');
            self.open.push(line);
            if closes || self.open.is_full() {
                self.close(sink);
            }
            return true;
        }
        match text {
            "{" => self.open.push(line),
            "[" | "]" => {}
            _ if text.starts_with(['{', '[']) => return self.read_text(text, line.number, sink),
            _ => return super::grep::read_notice(text, sink),
        }
        true
    }

    fn finish(&mut self, sink: &mut Sink) -> Result<(), ImportError> {
        self.close(sink);
        self.first_error
            .take()
            .filter(|_| sink.listing.rows.is_empty())
            .map_or(Ok(()), Err)
    }
}
