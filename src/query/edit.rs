//! Writes filter terms, so that a click on a facet or a cell is a shortcut for typing.

use std::ops::Range;

use super::grammar::{Clause, parse_clauses, parse_until_fault};
pub use super::picks::Choice;
use super::picks::{EXACT_PATH_REGEX, Picks};
use super::{Dialect, Expr, Field, Term, Value};
use crate::model::{Alphabet, Names};

/// A term that is true of exactly this value.
pub fn term(field: Field, value: &str) -> String {
    if field == Field::Path {
        return file_term(value, &Names::default());
    }
    format!("{}:{}", field.word(), literal(value))
}

/// A term that is true of one of a field's values, given them all.
pub fn term_among(field: Field, value: &str, all: &Names) -> String {
    let term = term(field, value);
    // `func:run` is true of `Job.run` too.
    if field == Field::Func && !term.contains(['.', '"']) && all.any_holds('.') {
        format!("func:\"{value}\"")
    } else {
        term
    }
}

/// A term that is true of one of `files`, and of no other.
pub fn file_term(file: &str, files: &Names) -> String {
    if file.is_empty() {
        return "path:\"\"".to_owned();
    }
    path_term(file, "$", files)
}

/// A term that is true of everything in one of `folders`, whose names end with their separator.
pub fn folder_term(folder: &str, folders: &Names) -> String {
    path_term(folder, "", folders)
}

/// A term that is true of one of the listings that are shown together, by its index.
pub fn part_term(index: usize) -> String {
    term(Field::Listing, &(index + 1).to_string())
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

fn path_term(path: &str, end: &str, others: &Names) -> String {
    // `path:^a.c$` is true of `./a.c` too.
    let has_twin = others.find(&format!("./{path}")).is_some();
    let is_special = |character: char| character.is_whitespace() || "*?()$".contains(character);
    if !has_twin && !path.contains(is_special) {
        return format!("path:^{path}{end}");
    }
    let mut escaped = String::new();
    for character in path.chars() {
        escaped.extend(r"\/.+*?()|[]{}^$".contains(character).then_some('\\'));
        escaped.push(character);
    }
    format!("path:/{EXACT_PATH_REGEX}{escaped}{end}/")
}

/// A filter's text, taken apart to be edited. A half-typed end stays at the end, as it is.
pub struct Draft<'a> {
    text: &'a str,
    clauses: Vec<Clause>,
    unfinished: Option<&'a str>,
}

impl<'a> Draft<'a> {
    pub fn new(text: &'a str) -> Self {
        let (clauses, fault) = parse_until_fault(text);
        Self {
            text,
            clauses,
            unfinished: fault.map(|fault| &text[fault.span]),
        }
    }

    fn picks(&self) -> impl Iterator<Item = Picks<'_>> {
        (self.clauses.iter()).filter_map(|(clause, _)| Picks::of(clause))
    }

    pub fn choice(&self, term: &str) -> Choice {
        let has_term = |picks: &Picks| self.texts(picks).any(|other| other == term);
        (self.picks().find(has_term)).map_or(Choice::Free, |picks| picks.choice)
    }

    fn texts(&self, picks: &Picks) -> impl Iterator<Item = &'a str> {
        (picks.terms.iter()).map(|term| &self.text[term.span.clone()])
    }

    /// The values of a field that the filter includes or excludes by name.
    pub fn chosen_values(&self, field: Field) -> Vec<&str> {
        let of_field = self.picks().filter(|picks| picks.field == field);
        let terms = of_field.flat_map(|picks| picks.terms);
        terms.map(|term| term.value.text()).collect()
    }

    /// The filter with one value set. Values included for the same field are alternatives.
    pub fn choose(&self, field: Field, term: &str, choice: Choice) -> String {
        self.edit(field, term, choice, true)
    }

    /// The filter with one value included, in place of the field's alternatives.
    pub fn choose_alone(&self, field: Field, term: &str) -> String {
        self.edit(field, term, Choice::Included, false)
    }

    fn edit(&self, field: Field, term: &str, choice: Choice, keeps_alternatives: bool) -> String {
        let mut to_include = (choice == Choice::Included).then_some(term);
        let mut parts = Vec::new();
        for (clause, span) in &self.clauses {
            let Some(picks) = Picks::of(clause).filter(|picks| picks.field == field) else {
                parts.push(self.standalone(clause, span));
                continue;
            };
            let mut kept: Vec<_> = self.texts(&picks).filter(|other| *other != term).collect();
            if let Some(term) = to_include.take_if(|_| picks.choice == Choice::Included) {
                kept.retain(|_| keeps_alternatives);
                kept.push(term);
            }
            parts.extend(match kept[..] {
                [] => None,
                [only] if picks.choice == Choice::Excluded => Some(format!("-{only}")),
                [only] => Some(only.to_owned()),
                _ => Some(format!("({})", kept.join(" OR "))),
            });
        }
        parts.extend(to_include.map(str::to_owned));
        parts.extend((choice == Choice::Excluded).then(|| format!("-{term}")));
        self.join(parts)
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
        self.join(parts)
    }

    fn join(&self, mut parts: Vec<String>) -> String {
        parts.extend(self.unfinished.map(str::to_owned));
        parts.join(" ")
    }

    /// A clause's text, made safe to stand beside others.
    fn standalone(&self, clause: &Expr, span: &Range<usize>) -> String {
        let text = self.text[span.clone()].trim();
        match clause {
            // A later `)` or `/` would close these.
            Expr::Term(Term {
                field: None,
                value: Value::Bare(_),
                span: own,
            }) if text.starts_with(['(', '/']) && own == span => literal(text),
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
    fn a_half_typed_filter_is_kept() {
        check("x \"a b", "read", Included, "x access:read \"a b");
        check("x -func:", "read", Included, "x access:read -func:");
        check("(via:a OR ", "read", Included, "access:read (via:a OR ");
        check("access:writ", "read", Included, "access:writ access:read");
        check("access:read a OR", "read", Free, "a OR");
        assert_eq!(Draft::new("x func:").narrow("via:a"), "x via:a func:");
        assert_eq!(Draft::new("/a").narrow("path:^b/"), "\"/a\" path:^b/");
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
