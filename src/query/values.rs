//! What a field's value matches.

use std::ops::RangeInclusive;

use super::{Field, QueryError, Term, Value, fixed_words};
use crate::model::{Finder, split_scope, wildcard_matches};

/// The value of `access:` that stands for several labels: a write, a change, or a known writer's destination.
pub const ANY_WRITE: &str = "store";

/// Tests one name, such as a function or a path.
#[derive(Clone, Debug)]
pub enum NameMatcher {
    Exact(String),
    Contains(String),
    Wildcard(String),
    /// A wildcard pattern for a path, which may have the `./` that grep puts first.
    Path(String),
    Regex(Finder),
    /// It is tried on a whole scope, and on a method's name alone.
    Function(Box<NameMatcher>),
}

impl NameMatcher {
    pub fn matches(&self, name: &str) -> bool {
        match self {
            Self::Exact(wanted) => name == wanted,
            Self::Contains(part) => name.contains(part),
            Self::Wildcard(pattern) => wildcard_matches(pattern, name),
            Self::Path(pattern) => {
                wildcard_matches(pattern, name)
                    || name
                        .strip_prefix("./")
                        .is_some_and(|rest| wildcard_matches(pattern, rest))
            }
            Self::Regex(finder) => finder.occurs_in(name),
            Self::Function(inner) => {
                inner.matches(name)
                    || split_scope(Some(name))
                        .1
                        .is_some_and(|method| inner.matches(method))
            }
        }
    }
}

pub(super) fn text_finder(term: &Term) -> Result<Finder, QueryError> {
    Finder::new(&term.value.as_text_pattern()).map_err(|error| QueryError::new(error, &term.span))
}

/// Matches any part of a path. Outside quotes, `^` ties the value to the start and `$` to the end.
pub fn path_matcher(term: &Term) -> Result<NameMatcher, QueryError> {
    Ok(match &term.value {
        Value::Regex(_) => NameMatcher::Regex(text_finder(term)?),
        Value::Quoted(text) if text.is_empty() => NameMatcher::Exact(String::new()),
        Value::Bare(text)
            if text.contains(['*', '?']) || text.starts_with('^') || text.ends_with('$') =>
        {
            let (before, text) = text
                .strip_prefix('^')
                .map_or(("*", &text[..]), |rest| ("", rest));
            let (after, text) = text
                .strip_suffix('$')
                .map_or(("*", text), |rest| ("", rest));
            NameMatcher::Path(format!("{before}{text}{after}"))
        }
        Value::Bare(text) | Value::Quoted(text) => NameMatcher::Contains(text.clone()),
    })
}

pub(super) fn field_matcher(field: Field, term: &Term) -> Result<NameMatcher, QueryError> {
    let text = term.value.text();
    let matcher = match &term.value {
        _ if field == Field::Path => path_matcher(term)?,
        Value::Regex(_) => NameMatcher::Regex(text_finder(term)?),
        _ if field == Field::Message && !text.is_empty() => NameMatcher::Regex(text_finder(term)?),
        value if value.has_wildcards() => NameMatcher::Wildcard(text.to_owned()),
        // People write a member as the code does, and a function as OpenGrok does.
        Value::Bare(_) if matches!(field, Field::Member | Field::Via) => {
            NameMatcher::Exact(text.replace("->", "."))
        }
        Value::Bare(_) if matches!(field, Field::Func | Field::Callee) => {
            NameMatcher::Exact(text.strip_suffix("()").unwrap_or(text).to_owned())
        }
        _ => NameMatcher::Exact(text.to_owned()),
    };
    match fixed_words(field) {
        Some(words) if !text.is_empty() && !words.iter().any(|word| matcher.matches(word)) => {
            let words = [
                words,
                if field == Field::Access {
                    &[ANY_WRITE]
                } else {
                    &[]
                },
            ]
            .concat();
            let message = format!("{}: is one of {}", field.word(), words.join(", "));
            Err(QueryError::new(message, &term.span))
        }
        _ if field == Field::Func && !matches!(term.value, Value::Quoted(_)) => {
            Ok(NameMatcher::Function(Box::new(matcher)))
        }
        _ => Ok(matcher),
    }
}

/// Reads `10`, `10-90`, `10-` or `-90`. The empty value is line 0, which stands for unknown.
pub(super) fn line_range(term: &Term) -> Result<RangeInclusive<u32>, QueryError> {
    let text = term.value.text();
    let number = |digits: &str, default| {
        if digits.is_empty() {
            Some(default)
        } else {
            digits.parse().ok()
        }
    };
    let bounds = match text.split_once(['-', '–']) {
        Some((first, last)) => number(first, 1).zip(number(last, u32::MAX)),
        None => number(text, 0).map(|line| (line, line)),
    };
    match bounds {
        Some((first, last)) if first <= last => Ok(first..=last),
        _ => Err(QueryError::new(
            "line: takes a number or a rising range, such as line:10-90",
            &term.span,
        )),
    }
}
