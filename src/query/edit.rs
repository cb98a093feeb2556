//! Writes filter terms, so that a click on a facet or a cell is a shortcut for typing.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::grammar::{Clause, parse_clauses};
use super::{Dialect, Expr, Field, Value};
use crate::model::Alphabet;

/// A term that is true of exactly this value.
pub fn term(field: Field, value: &str) -> String {
    if field == Field::Path && !value.is_empty() {
        return path_term(value, "$");
    }
    format!("{}:{}", field.word(), literal(value))
}

/// A term that is true of everything in a folder, whose name ends with its separator.
pub fn folder_term(folder: &str) -> String {
    path_term(folder, "")
}

/// The text as it stands if it is plain, and otherwise in quotes.
pub fn literal(text: &str) -> String {
    let plain = text
        .chars()
        .all(|letter| Alphabet::Words.holds(letter) || ".-".contains(letter));
    if plain && !text.is_empty() && !["AND", "OR", "NOT"].contains(&text) && !text.starts_with('-')
    {
        return text.to_owned();
    }
    format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\""))
}

fn path_term(path: &str, end: &str) -> String {
    if !path.contains(|character: char| character.is_whitespace() || "*?()$".contains(character)) {
        return format!("path:^{path}{end}");
    }
    let mut escaped = String::new();
    for character in path.chars() {
        escaped.extend(r"\/.+*?()|[]{}^$".contains(character).then_some('\\'));
        escaped.push(character);
    }
    format!("path:/(?-i)^{escaped}{end}/")
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Choice {
    #[default]
    Free,
    Included,
    Excluded,
}

/// A filter's text, taken apart to be edited. One that does not parse counts as empty.
pub struct Draft<'a> {
    text: &'a str,
    clauses: Vec<Clause>,
}

impl<'a> Draft<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            clauses: parse_clauses(text, Dialect::Filter).unwrap_or_default(),
        }
    }

    pub fn choice(&self, term: &str) -> Choice {
        let mut choices = self.choices().into_iter();
        choices
            .find(|(span, _)| &self.text[span.clone()] == term)
            .map_or(Choice::Free, |(_, choice)| choice)
    }

    /// The plain values of a field that the filter includes or excludes.
    pub fn chosen_values(&self, field: Field) -> Vec<&str> {
        let terms = self
            .clauses
            .iter()
            .flat_map(|(clause, _)| plain_terms(clause).0);
        let of_field = terms.filter(|term| term.field == Some(field));
        of_field
            .filter(|term| !term.value.has_wildcards() && !matches!(term.value, Value::Regex(_)))
            .map(|term| term.value.text())
            .collect()
    }

    fn choices(&self) -> Vec<(Range<usize>, Choice)> {
        let of_clause = |(clause, _): &Clause| {
            let (terms, choice) = plain_terms(clause);
            terms
                .into_iter()
                .map(|term| (term.span.clone(), choice))
                .collect::<Vec<_>>()
        };
        self.clauses.iter().flat_map(of_clause).collect()
    }

    /// The filter with one value set. Values included for the same field are alternatives.
    pub fn choose(&self, field: Field, term: &str, choice: Choice) -> String {
        let mut to_include = (choice == Choice::Included).then_some(term);
        let mut parts = Vec::new();
        for (clause, span) in &self.clauses {
            let (terms, kind) = plain_terms(clause);
            if terms.is_empty() || clause.only_field() != Some(field) {
                parts.push(self.standalone(clause, span));
                continue;
            }
            let mut kept: Vec<_> = terms
                .iter()
                .map(|term| &self.text[term.span.clone()])
                .filter(|other| *other != term)
                .collect();
            if kind == Choice::Included {
                kept.extend(to_include.take());
            }
            parts.extend(match kept[..] {
                [] => None,
                [only] if kind == Choice::Excluded => Some(format!("-{only}")),
                [only] => Some(only.to_owned()),
                _ => Some(format!("({})", kept.join(" OR "))),
            });
        }
        parts.extend(to_include.map(str::to_owned));
        parts.extend((choice == Choice::Excluded).then(|| format!("-{term}")));
        parts.join(" ")
    }

    /// The filter with further terms that must hold too.
    pub fn narrow(&self, terms: &str) -> String {
        let mut parts: Vec<_> = self
            .clauses
            .iter()
            .map(|(clause, span)| self.standalone(clause, span))
            .collect();
        for (_, span) in Draft::new(terms).clauses {
            if !parts.iter().any(|part| *part == terms[span.clone()]) {
                parts.push(terms[span].to_owned());
            }
        }
        parts.join(" ")
    }

    /// A clause's text, made safe to stand beside others.
    fn standalone(&self, clause: &Expr, span: &Range<usize>) -> String {
        let text = self.text[span.clone()].trim();
        match clause {
            Expr::Term(term)
                if term.field.is_none() && text.starts_with('(') && term.span == *span =>
            {
                literal(text)
            }
            Expr::Term(_)
                if text.starts_with('-') && text[1..].starts_with(char::is_alphanumeric) =>
            {
                literal(text)
            }
            Expr::Or(_) if !is_enclosed(text) => format!("({text})"),
            _ => text.to_owned(),
        }
    }
}

/// Whether text that parses as alternatives keeps them to itself when a term follows.
fn is_enclosed(text: &str) -> bool {
    parse_clauses(&format!("{text} x"), Dialect::Filter).is_ok_and(|clauses| clauses.len() > 1)
}

/// The terms of `a`, `-a` or `(a OR b)`, which are the clauses that facets write.
fn plain_terms(clause: &Expr) -> (Vec<&super::Term>, Choice) {
    match clause {
        Expr::Term(term) => (vec![term], Choice::Included),
        Expr::Not(inner) if matches!(**inner, Expr::Term(_)) => {
            (inner.wanted_terms(), Choice::Excluded)
        }
        Expr::Or(parts) if parts.iter().all(|part| matches!(part, Expr::Term(_))) => {
            (clause.wanted_terms(), Choice::Included)
        }
        _ => (Vec::new(), Choice::Free),
    }
}

#[cfg(test)]
mod tests {
    use super::Choice::{Excluded, Free, Included};
    use super::*;
    use crate::query::{parse, path_matcher};

    #[track_caller]
    fn check(filter: &str, value: &str, choice: Choice, expected: &str) {
        let term = term(Field::Access, value);
        assert_eq!(
            Draft::new(filter).choose(Field::Access, &term, choice),
            expected
        );
    }

    #[test]
    fn values_of_one_field_become_alternatives_and_come_apart_again() {
        check("foo", "write", Included, "foo access:write");
        check(
            "access:write foo",
            "read",
            Included,
            "(access:write OR access:read) foo",
        );
        check(
            "(access:write OR access:read) foo",
            "write",
            Free,
            "access:read foo",
        );
        check("access:write", "write", Excluded, "-access:write");
        check("-access:write", "write", Free, "");
    }

    #[test]
    fn a_new_term_never_changes_what_was_typed() {
        check("a OR b", "read", Included, "(a OR b) access:read");
        check("(a) OR (b)", "read", Included, "((a) OR (b)) access:read");
        check("if (!ep", "read", Included, "if \"(!ep\" access:read");
        assert_eq!(
            Draft::new("via:qhp").narrow("via:qhp func:f"),
            "via:qhp func:f"
        );
    }

    #[test]
    fn a_path_term_matches_that_path_alone() {
        for path in ["net/a.c", "my dir/a (2).c", r"C:\x\a.c", "a$", "a*b"] {
            let Ok(Expr::Term(term)) = parse(&term(Field::Path, path), Dialect::Filter) else {
                panic!("{path}")
            };
            let matcher = path_matcher(&term).unwrap();
            assert!(matcher.matches(path), "{path}");
            assert!(
                !matcher.matches(&format!("drivers/{path}"))
                    && !matcher.matches(&format!("{path}pp")),
                "{path}"
            );
        }
    }
}
