//! Splits what a tool says of a place into its severity, its rule and its message.

use std::borrow::Cow;

use crate::model::Severity;

/// A longer word comes before any that starts it.
const SEVERITIES: &[(&str, Severity)] = &[
    ("warning", Severity::Warning),
    ("error", Severity::Error),
    ("note", Severity::Note),
    ("warn", Severity::Warning),
    ("fatal error", Severity::Error),
    ("fatal", Severity::Error),
    ("runtime error", Severity::Error),
    ("serious error", Severity::Error),
    ("catastrophic error", Severity::Error),
    ("internal compiler error", Severity::Error),
    ("performance", Severity::Warning),
    ("portability", Severity::Warning),
    ("check", Severity::Note),
    ("style", Severity::Note),
    ("remark", Severity::Note),
    ("advisory", Severity::Note),
    ("information", Severity::Note),
    ("info", Severity::Note),
    ("notice", Severity::Note),
    ("help", Severity::Note),
];

pub fn severity_of(word: &str) -> Option<Severity> {
    Some(
        SEVERITIES
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(word))?
            .1,
    )
}

#[derive(Default)]
pub struct Wording<'a> {
    /// Present only if the tool names it.
    pub severity: Option<Severity>,
    pub rule: Option<Cow<'a, str>>,
    pub message: &'a str,
    /// It starts with `note:` or `help:`, and so is about the finding before it.
    pub is_note: bool,
}

impl<'a> Wording<'a> {
    pub fn read(words: &'a str) -> Self {
        // The kernel's test robot puts the tool's name first, and once more for a warning.
        let mut rest = words;
        while let Some(after) = rest.strip_prefix("sparse: ") {
            rest = after;
        }
        let mut wording = (with_severity_first(rest))
            .or_else(|| with_severity_in_brackets(rest))
            .or_else(|| with_initial(rest))
            .or_else(|| with_code_first(rest))
            .unwrap_or(Self {
                message: rest,
                ..Self::default()
            });
        if words.starts_with("sparse: sparse: ") {
            wording.severity.get_or_insert(Severity::Warning);
        }
        wording.message = wording.message.trim_ascii();
        if wording.rule.is_none()
            && let Some((message, rule)) = split_last_rule(wording.message)
        {
            (wording.message, wording.rule) = (message, Some(rule));
        }
        wording
    }

    fn of(severity: Option<Severity>, rule: Option<&'a str>, message: &'a str) -> Self {
        Self {
            severity,
            rule: rule.map(Cow::from),
            message,
            is_note: false,
        }
    }
}

/// `C4101`, `#177-D`, `534` or `dcc:1516`.
fn is_code(word: &str) -> bool {
    word.len() <= 24
        && word.contains(|letter: char| letter.is_ascii_digit())
        && word
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"#-_:".contains(&byte))
}

fn is_rule(word: &str) -> bool {
    !word.is_empty()
        && word
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"-_.,=+/#:@".contains(&byte))
}

/// `warning: …`, `error[E0425]: …`, `warning C4101: …`, `WARNING:BRACES: …` or `WARNING opportunity for…`.
fn with_severity_first(words: &str) -> Option<Wording<'_>> {
    let starts = |word: &str| {
        words
            .get(..word.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(word))
    };
    let &(word, severity) = SEVERITIES.iter().find(|(word, _)| starts(word))?;
    let (printed, rest) = words.split_at(word.len());
    let is_shouted = printed.bytes().all(|byte| byte.is_ascii_uppercase());
    let (rule, message) = if let Some(rest) = rest.strip_prefix(':') {
        let is_type = |word: &str| is_rule(word) && !word.contains(char::is_lowercase);
        let named = is_shouted
            .then(|| rest.split_once(": "))
            .flatten()
            .filter(|(word, _)| is_type(word));
        let numbered = || {
            let rest = Some(rest.trim_ascii_start()).filter(|it| it.starts_with('#'))?;
            rest.split_once(": ").filter(|(it, _)| is_code(it))
        };
        named
            .or_else(numbered)
            .map_or((None, rest), |(rule, rest)| (Some(rule), rest))
    } else if let Some((rule, rest)) = enclosed(rest.trim_ascii_start()) {
        (Some(rule), rest)
    } else {
        let rest = rest.strip_prefix(' ')?;
        match rest.split_once(':').filter(|(code, _)| is_code(code)) {
            Some((code, rest)) => (Some(code), rest),
            None if is_shouted && severity != Severity::Note => (None, rest),
            None => return None,
        }
    };
    let is_note = matches!(printed, "note" | "help") && rule.is_none();
    Some(Wording {
        is_note,
        ..Wording::of(Some(severity), rule, message)
    })
}

/// The rule of `[Pe177]: …` or `(dcc:1516): …`, and the rest.
fn enclosed(text: &str) -> Option<(&str, &str)> {
    let inner = text.strip_prefix(['[', '('])?;
    let (rule, rest) = inner.split_once([']', ')'])?;
    Some((rule, rest.strip_prefix(':').filter(|_| is_rule(rule))?))
}

/// `(style) …` or `(warning, inconclusive) …`.
fn with_severity_in_brackets(words: &str) -> Option<Wording<'_>> {
    let (inside, message) = words.strip_prefix('(')?.split_once(") ")?;
    Some(Wording::of(
        Some(severity_of(inside.split(',').next()?)?),
        None,
        message,
    ))
}

fn severity_of_initial(initial: u8) -> Option<Severity> {
    match initial {
        b'E' | b'F' => Some(Severity::Error),
        b'W' => Some(Severity::Warning),
        b'I' | b'M' => Some(Severity::Note),
        _ => None,
    }
}

/// `W:rules.size:…`, or `W0520177:…`.
fn with_initial(words: &str) -> Option<Wording<'_>> {
    let severity = severity_of_initial(words.bytes().next()?)?;
    let (rule, message) = match words[1..].strip_prefix(':') {
        Some(rest) => rest
            .split_once(':')
            .filter(|(rule, _)| is_rule(rule) && rule.contains(char::is_alphabetic))?,
        None => words
            .split_once(':')
            .filter(|(code, _)| code.len() == 8 && code[1..].parse::<u32>().is_ok())?,
    };
    Some(Wording::of(Some(severity), Some(rule), message))
}

/// A linter's `E501 …` or `C0114: …`, whose letter is no severity.
fn with_code_first(words: &str) -> Option<Wording<'_>> {
    let (code, message) = words.split_once(' ')?;
    let code = code.trim_end_matches(':');
    let digits = code.trim_start_matches(|first: char| first.is_ascii_uppercase());
    let is_code = digits.len() >= 3 && digits.len() < code.len() && digits.parse::<u32>().is_ok();
    is_code.then(|| Wording::of(None, Some(code), message))
}

/// Takes `[-Wunused]` or `[nullPointer]` off the end. A warning has one rule, whether or not it is made an error.
fn split_last_rule(message: &str) -> Option<(&str, Cow<'_, str>)> {
    let inner = message.strip_suffix(']')?;
    let (before, rule) = inner.rsplit_once('[')?;
    let before = before.strip_suffix(' ')?;
    if rule.len() < 3
        || !is_rule(rule)
        || !rule.starts_with(|first: char| first == '-' || first.is_alphabetic())
    {
        return None;
    }
    let rule = rule
        .trim_start_matches("-Werror,")
        .trim_end_matches(",-warnings-as-errors");
    Some((
        before,
        rule.strip_prefix("-Werror=")
            .map_or(rule.into(), |name| format!("-W{name}").into()),
    ))
}
