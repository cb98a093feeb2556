//! Gathers frames into stacks, and gives each stack a title that no other has.

use foldhash::{HashMap, HashSet};

use super::frame::{self, Origin};
use crate::compact_sort::CompactSort;
use crate::import::error::ImportError;
use crate::import::held::HeldLines;
use crate::import::line::Line;
use crate::import::log_prefix::without_prefix;
use crate::import::parser::LineParser;
use crate::import::scan::number;
use crate::import::sink::Sink;
use crate::model::{Report, Row};

/// What starts the line that says what went wrong.
#[rustfmt::skip]
const HEADLINES: &[&str] = &[
    "BUG: ", "WARNING: ", "ERROR: ", "INFO: ", "UBSAN: ", "Oops", "kernel BUG at ", "general protection fault",
    "Unable to handle ", "Kernel panic", "Internal error: ", "watchdog: ", "Program received ", "Program terminated ",
    "Invalid read", "Invalid write", "Invalid free", "Conditional jump", "* thread #",
];

/// What starts a line that tells the machine's state, or that only sets parts of a report apart.
#[rustfmt::skip]
const FRAMING: &[&str] = &[
    "CPU: ", "Hardware name: ", "Modules linked in:", "Workqueue: ", "Code: ", "RIP: 0033:", "RSP: ", "CS: ", "FS: ",
    "pstate: ", "sp : ", "PGD ", "#PF: ", "---[ end ", "------------[ cut here ]", "SUMMARY: ", "(gdb)", "(lldb)",
    "No locals.", "No symbol table info available.", "Kernel Offset: ", "Tainted: ", "Shadow byte",
    "Memory state around ", "ABORTING",
];

#[derive(Default)]
pub struct Trace {
    /// The title of the stack that the last frame is in.
    stack: Option<String>,
    /// Its frames so far are all from registers, so the stack proper has yet to come.
    has_only_registers: bool,
    has_ended: bool,
    /// The two parts of the next stack's title: what went wrong, and the line right above it.
    headline: HeldLines,
    heading: HeldLines,
    /// How often each title has come.
    titles: HashMap<String, u32>,
    /// The kernel repeats these after the end of its trace.
    register_lines: HashSet<String>,
    is_past_end: bool,
    /// A frame of gdb's, which may go on in the next line, and how far it is indented.
    wrapped: Option<(String, usize)>,
}

fn printed<'a>(line: &Line<'a>) -> &'a str {
    without_prefix(line.text).text.trim_ascii()
}

/// Sanitizers start a line with `==PID==`.
fn without_process(text: &str) -> &str {
    let rest = text
        .strip_prefix("==")
        .and_then(number)
        .and_then(|(_, rest)| rest.strip_prefix("=="));
    rest.unwrap_or(text).trim_ascii_start()
}

fn is_framing(text: &str) -> bool {
    let is_value =
        |word: &str| word.len() >= 8 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    let mut words = text.trim_start_matches("=>").split_ascii_whitespace();
    // Registers with their values, or an address with the bytes there.
    let is_dump = words
        .next()
        .and_then(|it| it.strip_suffix(':'))
        .is_some_and(|name| {
            is_value(name.trim_start_matches("0x"))
                || (name.len() <= 4 && words.next().is_some_and(is_value))
        });
    let is_byte = |word: &str| word.len() == 2 && word.bytes().all(|byte| byte.is_ascii_hexdigit());
    let is_legend = text
        .split_once(": ")
        .is_some_and(|(_, bytes)| bytes.split_ascii_whitespace().all(is_byte));
    is_dump
        || is_legend
        || text.bytes().all(|byte| b"=-^ ".contains(&byte))
        || (text.starts_with('<') && text.ends_with('>') && !text.contains(' '))
        || FRAMING.iter().any(|start| text.starts_with(start))
}

impl Trace {
    /// Whether `head` has more frames than lines that start with a place, as findings and grep's rows do.
    pub fn is_in(head: &HeldLines) -> bool {
        let frames = head
            .iter()
            .filter(|line| frame::read(printed(line)).is_some())
            .count();
        let starts_with_place = |line: &Line| {
            let rest = printed(line)
                .split_once(':')
                .filter(|(path, _)| !path.contains(' ') && path.contains('.'));
            let is_numbered =
                number(printed(line)).is_some_and(|(_, rest)| rest.starts_with([':', ' ', '-']));
            is_numbered
                || (rest.is_some_and(|(_, rest)| number(rest).is_some())
                    && !line.text.contains(": runtime error: "))
        };
        frames > 0 && frames >= head.iter().filter(starts_with_place).count()
    }

    fn start_stack(&mut self) {
        let parts = [&self.headline, &self.heading]
            .map(|it| it.first().map(|line| without_process(printed(&line))));
        let parts = Vec::from_iter(
            parts
                .into_iter()
                .flatten()
                .map(|it| it.trim_end_matches(':')),
        );
        let mut title = if parts.is_empty() {
            "Stack".to_owned()
        } else {
            parts.join(" · ")
        };
        title.truncate(title.floor_char_boundary(1000));
        let count = self.titles.entry(title.clone()).or_default();
        *count += 1;
        self.stack = Some(if *count > 1 {
            format!("{title} ({count})")
        } else {
            title
        });
        self.headline.clear();
        self.heading.clear();
        (self.has_only_registers, self.has_ended) = (true, false);
    }

    fn add(&mut self, text: &str, sink: &mut Sink) {
        let frame = frame::read(text).unwrap_or_default();
        let is_register = frame.origin == Origin::Register;
        if is_register && !self.register_lines.insert(text.to_owned()) && self.is_past_end {
            return;
        }
        let has_title = !self.headline.is_empty() || !self.heading.is_empty();
        if self.stack.is_none() || has_title || self.has_ended || frame.origin == Origin::Top {
            self.start_stack();
        }
        self.has_only_registers &= is_register;
        let text = without_process(text);
        let row = Row {
            path: frame.path,
            line: frame.line,
            scope: frame.function,
            tag: frame.tag,
            text,
            ..Row::default()
        };
        let report = Report {
            message: text.into(),
            column: frame.column,
            stack: self.stack.as_deref().map(Into::into),
            ..Report::default()
        };
        sink.report(row, &report);
        sink.observations.is_format_certain = true;
    }

    fn end_frame(&mut self, sink: &mut Sink) {
        if let Some((text, _)) = self.wrapped.take() {
            self.add(&text, sink);
        }
    }

    /// Takes a line that carries on a frame of gdb's: more arguments, or its place.
    fn carry_on(&mut self, text: &str, indent: usize) -> bool {
        let Some((start, _)) = self
            .wrapped
            .as_mut()
            .filter(|(start, own)| indent > *own && start.len() < 1 << 14)
        else {
            return false;
        };
        let has_place = frame::read(start).is_some_and(|it| it.path.is_some());
        let goes_on = !has_place
            && (!start.ends_with(')') || text.starts_with("at ") || text.starts_with("from "));
        if goes_on {
            start.extend([" ", text]);
        }
        goes_on
    }
}

impl LineParser for Trace {
    fn reads_messages(&self) -> bool {
        true
    }

    fn line(&mut self, line: &Line, sink: &mut Sink) -> bool {
        let logged = without_prefix(line.text).text;
        let (text, indent) = (
            logged.trim_ascii(),
            line.margin + logged.len() - logged.trim_ascii_start().len(),
        );
        if !text.starts_with('#') && self.carry_on(text, indent) {
            return true;
        }
        self.end_frame(sink);
        if frame::read(text).is_some() || frame::is_cut_off(text) {
            self.wrapped = Some((
                text.to_owned(),
                if text.starts_with('#') {
                    indent
                } else {
                    usize::MAX
                },
            ));
            return true;
        }
        let text = without_process(text);
        self.is_past_end |= text.starts_with("---[ end ");
        if text.eq_ignore_ascii_case("Call Trace:") || text == "Backtrace:" {
            self.has_ended = !self.has_only_registers;
            self.is_past_end = false;
        } else if HEADLINES.iter().any(|start| text.starts_with(start))
            || text.contains(": runtime error: ")
            || text.contains(" received signal ")
        {
            self.is_past_end = false;
            if !self.headline.is_empty() {
                return false;
            }
            self.heading.skip(sink);
            self.headline.push(line);
        } else if is_framing(text) {
        } else if text.ends_with(':') || text.contains(" of size ") || text.contains(" bytes in") {
            self.heading.skip(sink);
            self.heading.push(line);
        } else {
            return false;
        }
        true
    }

    fn finish(&mut self, sink: &mut Sink) -> Result<(), ImportError> {
        self.end_frame(sink);
        self.headline.skip(sink);
        self.heading.skip(sink);
        sink.listing
            .provenance
            .skipped
            .compact_sort_by_key(|line| line.number);
        Ok(())
    }
}
