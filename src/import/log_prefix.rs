//! Takes off what a CI log or the kernel's log puts before each line: times, levels and the names of steps.

use super::scan::{has_extension, is_digits};

/// A line of a log.
pub struct Logged<'a> {
    /// What was printed, with its indentation.
    pub text: &'a str,
    /// The last word of the prefix, which may be a level such as `WARNING`.
    pub label: &'a str,
}

pub fn without_prefix(line: &str) -> Logged<'_> {
    const MOST_PREFIXES: usize = 8;
    let mut logged = Logged {
        text: line,
        label: "",
    };
    for _ in 0..MOST_PREFIXES {
        let text = logged.text;
        let rest = match bracketed(text).or_else(|| after_level(text, text.len() < line.len())) {
            Some((label, rest)) => {
                logged.label = label;
                rest
            }
            None => match after_time(text).or_else(|| after_number(text)) {
                Some(rest) => rest,
                None => break,
            },
        };
        logged.text = rest.strip_prefix([' ', '\t']).unwrap_or(rest);
    }
    logged
}

/// `[INFO]`, `[  812.331060]` or `##[error]`, but not cppcheck's `[a.c:9]`.
fn bracketed(text: &str) -> Option<(&str, &str)> {
    let inner = text
        .trim_ascii_start()
        .strip_prefix("##")
        .unwrap_or(text.trim_ascii_start())
        .strip_prefix('[')?;
    let (label, rest) = inner.split_at(inner.bytes().take(60).position(|byte| byte == b']')?);
    let is_place = label
        .rsplit_once(':')
        .is_some_and(|(path, _)| has_extension(path));
    let is_apart = text.starts_with('#')
        || (rest.len() == 1 && !label.contains(char::is_lowercase))
        || rest[1..].starts_with([' ', '\t', '[']);
    (is_apart && !is_place).then(|| (label.trim_ascii(), &rest[1..]))
}

/// `INFO` or `- WARNING -`, and what follows. A level that may start a finding counts only after another prefix.
fn after_level(text: &str, follows_prefix: bool) -> Option<(&str, &str)> {
    let (word, rest) = text.trim_start_matches([' ', '-']).split_once(' ')?;
    let is_level = matches!(word, "INFO" | "DEBUG" | "TRACE" | "DEBUG:")
        || (word == "INFO:"
            && !["task ", "rcu", "possible ", "trying "]
                .iter()
                .any(|it| rest.starts_with(it)))
        || (follows_prefix && matches!(word, "WARN" | "WARNING" | "ERROR"));
    let rest = &text[text.len() - rest.len() - 1..];
    is_level.then(|| {
        (
            word.trim_end_matches(':'),
            rest.strip_prefix(" -")
                .filter(|it| it.starts_with(' '))
                .unwrap_or(rest),
        )
    })
}

/// What follows a time of day, which a date or a job's name may precede, and syslog's `host kernel:` follow.
fn after_time(text: &str) -> Option<&str> {
    let bytes = text.as_bytes();
    let colon = memchr::memchr(b':', &bytes[..bytes.len().min(120)])?;
    let [b'0'..=b'5', b'0'..=b'9', b':', b'0'..=b'5', b'0'..=b'9', ..] = bytes[colon + 1..] else {
        return None;
    };
    let before = text[..colon].trim_end_matches(|last: char| last.is_ascii_digit());
    if !(1..=2).contains(&(colon - before.len()))
        || !(before.is_empty() || before.ends_with([' ', '\t', 'T', '[', '(']))
    {
        return None;
    }
    let rest = text[colon + 6..]
        .trim_start_matches(|it: char| it.is_ascii_digit() || ".,:+-Z)]|".contains(it));
    let rest = [" AM", " PM", " UTC"]
        .iter()
        .find_map(|word| rest.strip_prefix(word))
        .unwrap_or(rest);
    let host = rest
        .split_once(" kernel:")
        .filter(|(host, _)| !host.trim_ascii_start().contains(' '));
    Some(host.map_or(rest, |(_, rest)| rest))
}

/// MSBuild's `2>`, the kernel's `<4>` and Docker's `#12 3.456`.
fn after_number(text: &str) -> Option<&str> {
    fn digits(text: &str) -> Option<&str> {
        let rest = text.trim_start_matches(|first: char| first.is_ascii_digit());
        is_digits(&text[..text.len() - rest.len()]).then_some(rest)
    }
    match text.strip_prefix('#') {
        Some(step) => digits(digits(digits(step)?.strip_prefix(' ')?)?.strip_prefix('.')?),
        None => digits(text.strip_prefix('<').unwrap_or(text))?.strip_prefix('>'),
    }
}
