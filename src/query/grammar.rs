//! Parses filter and search expressions.
//!
//! People type code into these boxes, so punctuation is syntax only where it cannot be code:
//! `foo(`, `->ep`, `/*` and `std::move` are plain words.

use std::ops::Range;

use super::{Dialect, Expr, Field, QueryError, Term, Value};
use crate::model::Alphabet;

const MAX_DEPTH: usize = 64;
const MAX_BYTES: usize = 100_000;

pub fn parse(text: &str, dialect: Dialect) -> Result<Expr, QueryError> {
    parse_clauses(text, dialect).map(all_of)
}

/// The outermost parts that must all hold, each with the bytes that it spans.
pub(super) fn parse_clauses(text: &str, dialect: Dialect) -> Result<Vec<Clause>, QueryError> {
    if text.len() > MAX_BYTES {
        return Err(QueryError::new(
            format!("An expression may be at most {MAX_BYTES} bytes long"),
            &(0..0),
        ));
    }
    let mut parser = Parser {
        text,
        at: 0,
        dialect,
        depth: 0,
        has_syntax: false,
        groups_are_text: false,
    };
    match parser.alternatives() {
        // `if (!ep` is half-typed code, while `(access:write` is a half-typed expression.
        Err(error) if !parser.has_syntax && text.get(error.span.clone()) == Some("(") => Parser {
            at: 0,
            depth: 0,
            groups_are_text: true,
            ..parser
        }
        .alternatives(),
        outcome => outcome,
    }
}

pub(super) type Clause = (Expr, Range<usize>);

fn join(mut parts: Vec<Expr>, combine: fn(Vec<Expr>) -> Expr) -> Expr {
    if parts.len() == 1 {
        parts.remove(0)
    } else {
        combine(parts)
    }
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    dialect: Dialect,
    depth: usize,
    /// Whether a field or an operator has been seen.
    has_syntax: bool,
    groups_are_text: bool,
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn skip_blanks(&mut self) {
        self.at = self.text.len() - self.rest().trim_start().len();
    }

    fn at_end_of_group(&self) -> bool {
        self.rest().is_empty() || (self.depth > 0 && self.rest().starts_with(')'))
    }

    fn sees(&self, keyword: &str) -> bool {
        let after = self.rest().strip_prefix(keyword);
        after.is_some_and(|after| {
            after
                .chars()
                .next()
                .is_none_or(|next| next.is_whitespace() || "()".contains(next))
        })
    }

    /// Takes an operator, which needs a term after it and, unless `has_left`, one before.
    fn operator(&mut self, keyword: &str, has_left: bool) -> Result<bool, QueryError> {
        if !self.sees(keyword) {
            return Ok(false);
        }
        self.has_syntax = true;
        let span = self.at..self.at + keyword.len();
        self.at = span.end;
        self.skip_blanks();
        if !has_left || self.at_end_of_group() || self.sees("OR") || self.sees("AND") {
            let side = if has_left { "after" } else { "before" };
            return Err(QueryError::new(
                format!("{keyword} needs a term {side} it; to find the word, quote it"),
                &span,
            ));
        }
        Ok(true)
    }

    fn alternatives(&mut self) -> Result<Vec<Clause>, QueryError> {
        let start = self.at;
        let mut options = vec![self.sequence()?];
        while self.operator("OR", !options[0].is_empty())? {
            options.push(self.sequence()?);
        }
        if options.len() == 1 {
            return Ok(options.remove(0));
        }
        Ok(vec![(
            Expr::Or(options.into_iter().map(all_of).collect()),
            start..self.at,
        )])
    }

    fn sequence(&mut self) -> Result<Vec<Clause>, QueryError> {
        let mut clauses = Vec::new();
        loop {
            self.skip_blanks();
            if self.at_end_of_group() || self.sees("OR") {
                return Ok(clauses);
            }
            self.operator("AND", !clauses.is_empty())?;
            let start = self.at;
            let clause = self.signed()?;
            clauses.push((clause, start..self.at));
        }
    }

    /// The minus of `return -EINVAL;` or of `x = -1`.
    fn sees_negative_value(&self) -> bool {
        let word = self
            .rest()
            .split(char::is_whitespace)
            .next()
            .unwrap_or_default();
        let is_code = word.ends_with(';') || self.text[..self.at].trim_end().ends_with('=');
        is_code && !word.contains([':', '"', '(', '/'])
    }

    fn signed(&mut self) -> Result<Expr, QueryError> {
        let starts_term = |rest: &str| {
            rest.starts_with(|next: char| next.is_alphanumeric() || "_\"(/".contains(next))
        };
        let is_search = self.dialect == Dialect::Search;
        if self.rest().strip_prefix('-').is_some_and(starts_term) && !self.sees_negative_value() {
            self.at += 1;
        } else if !self.operator("NOT", true)? {
            // OpenGrok prints required terms with a plus, and its headers get pasted.
            self.at +=
                usize::from(is_search && self.rest().strip_prefix('+').is_some_and(starts_term));
            return self.group_or_term();
        }
        Ok(Expr::Not(Box::new(self.group_or_term()?)))
    }

    fn group_or_term(&mut self) -> Result<Expr, QueryError> {
        if self.groups_are_text || !self.rest().starts_with('(') || self.rest().starts_with("()") {
            return self.term().map(Expr::Term);
        }
        let opening = self.at..self.at + 1;
        if self.depth == MAX_DEPTH {
            self.has_syntax = true;
            return Err(QueryError::new(
                format!("Parentheses may nest at most {MAX_DEPTH} deep"),
                &opening,
            ));
        }
        self.at += 1;
        self.depth += 1;
        let clauses = self.alternatives()?;
        self.depth -= 1;
        if !self.rest().starts_with(')') {
            return Err(QueryError::new("This parenthesis is not closed", &opening));
        }
        if clauses.is_empty() {
            return Err(QueryError::new("These parentheses hold no term", &opening));
        }
        self.at += 1;
        Ok(all_of(clauses))
    }

    fn term(&mut self) -> Result<Term, QueryError> {
        let start = self.at;
        let field = self.field();
        let value = if self.rest().starts_with('"') {
            self.quoted()?
        } else {
            self.regex(field).unwrap_or_else(|| self.bare())
        };
        let span = start..self.at;
        if let (Some(field), Value::Bare(text)) = (field, &value)
            && text.is_empty()
        {
            let field = field.word();
            return Err(QueryError::new(
                format!("{field}: needs a value; {field}:\"\" is the empty one"),
                &span,
            ));
        }
        Ok(Term { field, value, span })
    }

    fn field(&mut self) -> Option<Field> {
        let length = Alphabet::Words.name_from(self.rest(), 0).len();
        let (name, after) = self.rest().split_at(length);
        let field = Field::from_word(name).filter(|field| self.dialect.fields().contains(field))?;
        if !after.starts_with(':') || after.starts_with("::") {
            return None;
        }
        self.has_syntax = true;
        self.at += length + 1;
        Some(field)
    }

    /// Only `\"` and `\\` are escapes, so `"%s\n"` and `"C:\src"` mean what they show.
    fn quoted(&mut self) -> Result<Value, QueryError> {
        let mut text = String::new();
        let mut characters = self.rest().char_indices().skip(1).peekable();
        while let Some((offset, character)) = characters.next() {
            match character {
                '"' => {
                    self.at += offset + 1;
                    return Ok(Value::Quoted(text));
                }
                '\\' => text.push(
                    characters
                        .next_if(|(_, next)| "\"\\".contains(*next))
                        .map_or('\\', |(_, next)| next),
                ),
                _ => text.push(character),
            }
        }
        Err(QueryError::new(
            "This quote is not closed",
            &(self.at..self.at + 1),
        ))
    }

    fn regex(&mut self, field: Option<Field>) -> Option<Value> {
        let body = self
            .rest()
            .strip_prefix('/')
            .filter(|body| !body.starts_with(['/', '*', '=', ' ']))?;
        let mut escaped = false;
        let length = body.find(|character| {
            let closes = character == '/' && !escaped;
            escaped = character == '\\' && !escaped;
            closes
        })?;
        let (source, after) = (&body[..length], &body[length + 1..]);
        let ends_word = after
            .chars()
            .next()
            .is_none_or(|next| next.is_whitespace() || (next == ')' && self.depth > 0));
        let is_folder = field == Some(Field::Path)
            && !source.contains(['\\', '^', '$', '[', '(', '|', '+'])
            && !source.contains(".*");
        (ends_word && !is_folder).then(|| {
            self.at += length + 2;
            Value::Regex(source.to_owned())
        })
    }

    /// Runs to a blank, or to the parenthesis that closes the group it is in.
    fn bare(&mut self) -> Value {
        let rest = self.rest();
        let mut open = 0;
        let length = rest.find(|character: char| {
            match character {
                '(' => open += 1,
                ')' if open > 0 => open -= 1,
                ')' => return self.depth > 0,
                _ => {}
            }
            character.is_whitespace()
        });
        let word = &rest[..length.unwrap_or(rest.len())];
        self.at += word.len();
        Value::Bare(word.to_owned())
    }
}

fn all_of(clauses: Vec<Clause>) -> Expr {
    join(
        clauses.into_iter().map(|(clause, _)| clause).collect(),
        Expr::And,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn render(expr: &Expr) -> String {
        let list = |parts: &[Expr], between| {
            format!(
                "[{}]",
                parts.iter().map(render).collect::<Vec<_>>().join(between)
            )
        };
        match expr {
            Expr::Term(Term { field, value, .. }) => {
                let field = field
                    .map(|field| format!("{}=", field.word()))
                    .unwrap_or_default();
                match value {
                    Value::Bare(text) => format!("{field}{text}"),
                    Value::Quoted(text) => format!("{field}<{text}>"),
                    Value::Regex(text) => format!("{field}re<{text}>"),
                }
            }
            Expr::Not(inner) => format!("not {}", render(inner)),
            Expr::And(parts) => list(parts, " & "),
            Expr::Or(parts) => list(parts, " | "),
        }
    }

    #[track_caller]
    fn check(text: &str, expected: &str) {
        let outcome = parse(text, Dialect::Filter);
        assert_eq!(
            outcome.map_or_else(|error| error.message, |expr| render(&expr)),
            expected
        );
    }

    #[test]
    fn and_binds_tighter_than_or() {
        check("a b OR c AND -d", "[[a & b] | [c & not d]]");
        check("a -(b OR func:c)", "[a & not [b | func=c]]");
        check("  ", "[]");
    }

    #[test]
    fn values_may_be_quoted_or_regular_expressions() {
        check(
            r#"member:"" "a \"b\" \n" /x\/ (y)/"#,
            r#"[member=<> & <a "b" \n> & re<x\/ (y)>]"#,
        );
        check(r"path:/net/ path:/\.h$/", r"[path=/net/ & path=re<\.h$>]");
    }

    #[test]
    fn half_typed_code_is_text() {
        check(
            "foo( ->ep std::move drop1: --i",
            "[foo( & ->ep & std::move & drop1: & --i]",
        );
        check(
            "return -EINVAL; x = -1 -y",
            "[return & -EINVAL; & x & = & -1 & not y]",
        );
        check("x = -tag:local", "[x & = & not tag=local]");
        check("if (!ep", "[if & (!ep]");
        check("/* a */ b / c / d)", "[/* & a & */ & b & / & c & / & d)]");
        check(
            "(f(x) OR g()) path::new refs:x",
            "[[f(x) | g()] & path::new & refs:x]",
        );
    }

    #[test]
    fn a_bad_expression_is_explained() {
        check("(access:write", "This parenthesis is not closed");
        check(
            "a OR",
            "OR needs a term after it; to find the word, quote it",
        );
        check(
            "AND a",
            "AND needs a term before it; to find the word, quote it",
        );
        check("\"a", "This quote is not closed");
        check("func:", "func: needs a value; func:\"\" is the empty one");
        check(&"(".repeat(50_000), "Parentheses may nest at most 64 deep");
    }

    #[test]
    fn any_text_parses_or_points_at_its_fault() {
        let pieces = [
            "(", ")", "\"", "/", "\\", "-", "+", " ", "OR", "AND", "NOT", "path:", "refs:", "é",
            "a", "\u{a0}",
        ];
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..20_000 {
            let text: String = (0..random.usize(..12))
                .map(|_| random.choice(pieces).unwrap())
                .collect();
            for dialect in [Dialect::Filter, Dialect::Search] {
                match parse(&text, dialect) {
                    Ok(expr) => assert!(
                        expr.wanted_terms()
                            .iter()
                            .all(|term| text.get(term.span.clone()).is_some())
                    ),
                    Err(error) => assert!(text.get(error.span).is_some(), "{text}"),
                }
            }
        }
    }
}
