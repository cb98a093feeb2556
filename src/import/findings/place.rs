//! Reads the place that starts a finding, in each way that tools spell one.

use super::wording::{Wording, severity_of};
use crate::import::scan::{MAX_PATH_BYTES, has_extension, is_possible_path, offsets_of};
use crate::model::{Alphabet, ColumnUnit, Severity};

/// A line that names a place. A number is zero where the tool gives none.
#[derive(Clone, Default)]
pub struct Placed<'a> {
    pub path: &'a str,
    pub line: u32,
    pub column: u32,
    pub column_unit: ColumnUnit,
    pub function: Option<&'a str>,
    /// All that follows the place, with the blanks before it.
    pub words: &'a str,
    /// What stood before the place, if that is a severity.
    pub level: Option<Severity>,
    pub rule: Option<&'a str>,
    /// The places on the way to this one.
    pub steps: Vec<(&'a str, u32)>,
    /// The tool wraps long messages.
    pub may_wrap: bool,
}

fn number(text: &str) -> Option<(u32, &str)> {
    let length = text.bytes().take_while(u8::is_ascii_digit).count();
    Some((text[..length].parse().ok()?, &text[length..]))
}

fn number_after<'a>(text: &'a str, lead: &str) -> Option<(u32, &'a str)> {
    number(text.strip_prefix(lead)?)
}

pub fn read(text: &str) -> Option<Placed<'_>> {
    let spellings = [
        in_quotes,
        in_brackets,
        as_annotation,
        with_colons,
        with_parentheses,
        after_rule,
    ];
    spellings
        .iter()
        .filter_map(|read| read(text))
        .find_map(with_sound_path)
}

/// A log may put a job's name or a level before the path.
fn with_sound_path(mut placed: Placed<'_>) -> Option<Placed<'_>> {
    let after =
        |text: &'_ str, end: &str| offsets_of(text, end).next_back().map(|at| at + end.len());
    let level = placed.path.split_once(' ').filter(|(word, _)| {
        let word = word.trim_end_matches(':');
        severity_of(word).is_some() && !word.contains(char::is_lowercase)
    });
    if let Some((word, path)) = level {
        placed.level = severity_of(word.trim_end_matches(':'));
        placed.path = path.trim_start_matches([' ', '-']);
    }
    if let Some(start) = after(placed.path, ": ").max(after(placed.path, "| ")) {
        Wording::read(placed.words.trim_ascii_start()).severity?;
        placed.path = placed.path[start..].trim_ascii_start();
    }
    let is_special =
        placed.path == "-" || (placed.path.starts_with('<') && placed.path.ends_with('>'));
    (is_special || is_possible_path(placed.path)).then_some(placed)
}

/// `a.c:9:6: …`, with a range `6-8`, as `a.c:9.6: …` or `a.c:[9,6] …`, or smatch's `a.c:9 drain() …`.
pub fn with_colons(text: &str) -> Option<Placed<'_>> {
    let start = &text.as_bytes()[..text.len().min(MAX_PATH_BYTES)];
    memchr::memchr_iter(b':', start).find_map(|at| {
        let (mut placed, rest) = (
            Placed {
                path: &text[..at],
                ..Placed::default()
            },
            &text[at..],
        );
        if let Some((line, rest)) = number_after(rest, ":[") {
            let (column, rest) = number_after(rest, ",").unwrap_or((0, rest));
            return Some(Placed {
                line,
                column,
                words: rest.strip_prefix(']')?,
                ..placed
            });
        }
        let (line, mut rest) = number_after(rest, ":")?;
        if let Some((column, after)) = number_after(rest, ":").or_else(|| number_after(rest, ".")) {
            let end = number_after(after, "-")
                .map(|(_, it)| number_after(it, ".").map_or(it, |(_, it)| it));
            if end.is_some() && rest.starts_with(':') {
                placed.column_unit = ColumnUnit::Offset;
            }
            (placed.column, rest) = (column, end.unwrap_or(after));
        }
        placed.words = match rest.strip_prefix("::").or(rest.strip_prefix(':')) {
            Some(words) => words,
            None if rest.is_empty() => rest,
            None => {
                let (name, words) = rest.strip_prefix(' ')?.split_once("()")?;
                let is_function = name == "(null)" || Alphabet::Words.holds_all(name);
                placed.function = Some(name).filter(|&name| name != "(null)");
                Some(words).filter(|words| is_function && words.starts_with(' '))?
            }
        };
        Some(Placed { line, ..placed })
    })
}

/// `a.c(9): …`, `a.c(9,6): …` or `a.c(9) : …`. A path may hold `(x86)`.
fn with_parentheses(text: &str) -> Option<Placed<'_>> {
    let start = &text.as_bytes()[..text.len().min(MAX_PATH_BYTES)];
    memchr::memchr_iter(b'(', start).find_map(|at| {
        let (line, rest) = number(&text[at + 1..])?;
        let (column, rest) = number_after(rest, ",").unwrap_or((0, rest));
        let rest = rest.trim_start_matches(|it: char| it.is_ascii_digit() || ",-".contains(it));
        let words = rest.strip_prefix("):").or(rest.strip_prefix(") :"))?;
        Some(Placed {
            path: text[..at].trim_ascii_end(),
            line,
            column,
            words,
            ..Placed::default()
        })
    })
}

/// `"a.c",9  …`, `"a.c", line 9: …` or `"a.c", line 9 (col. 6): …`, as embedded compilers write.
fn in_quotes(text: &str) -> Option<Placed<'_>> {
    let (path, rest) = text.strip_prefix('"')?.split_once("\",")?;
    let rest = rest.trim_ascii_start();
    let (line, rest) = number(rest.strip_prefix("line ").unwrap_or(rest))?;
    let (column, rest) = number_after(rest, " (col. ")
        .or_else(|| number_after(rest, "."))
        .unwrap_or((0, rest));
    let words = rest.trim_start_matches([')', ':']).trim_ascii_start();
    let is_finding = Wording::read(words).severity.is_some();
    is_finding.then(|| Placed {
        path,
        line,
        column,
        words,
        may_wrap: true,
        ..Placed::default()
    })
}

/// cppcheck's `[a.c:9]: …`, which `[a.c:3] -> ` may precede.
fn in_brackets(text: &str) -> Option<Placed<'_>> {
    let (places, words) = text.strip_prefix('[')?.split_once("]:")?;
    let place = |place| {
        let (path, line) = str::rsplit_once(place, ':')?;
        Some((path, line.parse().ok()?))
    };
    let mut steps = places
        .split("] -> [")
        .map(place)
        .collect::<Option<Vec<_>>>()?;
    let (path, line) = steps.pop()?;
    Some(Placed {
        path,
        line,
        words,
        steps,
        ..Placed::default()
    })
}

/// GitHub's `::warning file=a.c,line=9,col=6::…`.
fn as_annotation(text: &str) -> Option<Placed<'_>> {
    let (head, words) = text.strip_prefix("::")?.split_once("::")?;
    let (level, fields) = head.split_once(' ')?;
    let field = |name: &str| fields.split(',').find_map(|it| it.strip_prefix(name));
    let counted = |name| field(name).and_then(|it| it.parse().ok()).unwrap_or(0);
    Some(Placed {
        path: field("file=")?,
        line: counted("line="),
        column: counted("col="),
        level: Some(severity_of(level)?),
        rule: field("title="),
        words,
        ..Placed::default()
    })
}

/// Keil's `*** WARNING C280 IN LINE 9 OF a.c: …`, and TASKING's `ctc W537: ["a.c" 9/6] …`.
fn after_rule(text: &str) -> Option<Placed<'_>> {
    if let Some(rest) = text.strip_prefix("*** ") {
        let (kind, rest) = rest.split_once(" IN LINE ")?;
        let ((level, rule), (line, rest)) = (kind.split_once(' ')?, number(rest)?);
        let (path, words) = rest.strip_prefix(" OF ")?.split_once(": ")?;
        return Some(Placed {
            path,
            line,
            words,
            level: Some(severity_of(level)?),
            rule: Some(rule),
            ..Placed::default()
        });
    }
    let (kind, rest) = text.split_once(": [\"")?;
    let (rule, (path, rest)) = (kind.split_once(' ')?.1, rest.split_once("\" ")?);
    let (line, rest) = number(rest)?;
    let (column, rest) = number_after(rest, "/").unwrap_or((0, rest));
    let level = match rule.as_bytes() {
        [b'W', b'0'..=b'9', ..] => Severity::Warning,
        [b'E' | b'F', b'0'..=b'9', ..] => Severity::Error,
        _ => return None,
    };
    let words = rest.strip_prefix(']')?;
    Some(Placed {
        path,
        line,
        column,
        words,
        level: Some(level),
        rule: Some(rule),
        ..Placed::default()
    })
}

/// The line under a message that gives its place: rustc's `--> a.rs:9:6`, or checkpatch's `#30: FILE: a.c:9:`.
pub fn under_message(text: &str) -> Option<Placed<'_>> {
    let in_patch = || number_after(text, "#")?.1.strip_prefix(": FILE: ");
    with_colons(text.strip_prefix("--> ").or_else(in_patch)?).filter(|it| it.words.is_empty())
}

/// The file, if it is one, and the wording of `a.o: warning: …` or `cc1: error: …`.
pub fn without_line(text: &str) -> Option<(Option<&str>, &str)> {
    let (source, words) = text.split_once(": ")?;
    let is_finding = ["warning: ", "error: ", "fatal error: "]
        .iter()
        .any(|start| words.starts_with(start));
    (is_finding && !source.contains(' ')).then(|| {
        (
            Some(source).filter(|it| has_extension(it) && !it.starts_with("ld.")),
            words,
        )
    })
}
