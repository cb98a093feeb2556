//! Parses filter and search expressions.
//!
//! People type code into these boxes, so punctuation is syntax only where it cannot be code:
//! `foo(`, `->ep`, `/*` and `std::move` are plain words. A search also takes OpenGrok's `&&`, `||`,
//! `!`, `field:(…)` and backslash escapes, which in a filter are code like any other.

use std::ops::Range;

use super::{Dialect, Expr, Field, QueryError, Term, Value};
use crate::model::Alphabet;

const MAX_DEPTH: usize = 64;
const MAX_BYTES: usize = 100_000;
/// Each takes up to a few megabytes while it runs, and one with `|` does the work of many.
const MAX_REGEXES: usize = 100;

/// What people write for a field of the filter.
const MISTAKEN_FIELDS: &[(&str, Field)] = &[
    ("function", Field::Func),
    ("fn", Field::Func),
    ("scope", Field::Func),
    ("file", Field::Path),
    ("filename", Field::Path),
    ("dir", Field::Path),
    ("folder", Field::Path),
    ("field", Field::Member),
    ("call", Field::Callee),
    ("argument", Field::Arg),
];

#[derive(Clone, Copy)]
enum Operator {
    And,
    Or,
    Not,
}

pub fn parse(text: &str, dialect: Dialect) -> Result<Expr, QueryError> {
    parse_clauses(text, dialect).map(all_of)
}

/// Parses a search that OpenGrok has run. Its `~`, `^` and ranges are left in bare words.
pub fn parse_opengrok_title(text: &str) -> Result<Expr, QueryError> {
    let parser = Parser {
        tolerates_unsupported: true,
        ..Parser::new(text, Dialect::Search)
    };
    parser.run().map(all_of)
}

/// The outermost parts that must all hold, each with the bytes that it spans.
pub(super) fn parse_clauses(text: &str, dialect: Dialect) -> Result<Vec<Clause>, QueryError> {
    Parser::new(text, dialect).run()
}

/// Parses a filter as far as it can be parsed. Gives those clauses, and the fault that ended them,
/// whose span is all the text that is left.
pub(super) fn parse_until_fault(text: &str) -> (Vec<Clause>, Option<QueryError>) {
    let (mut sound, mut first_fault) = (text, None);
    loop {
        match parse_clauses(sound, Dialect::Filter) {
            Ok(clauses) => {
                let rest = sound.len()..text.len();
                return (clauses, first_fault.map(|it| QueryError::new(it, &rest)));
            }
            Err(fault) => {
                sound =
                    sound[..fault.span.start].trim_end_matches(|last: char| !last.is_whitespace());
                first_fault.get_or_insert(fault);
            }
        }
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

#[derive(Clone, Copy)]
struct Parser<'a> {
    text: &'a str,
    at: usize,
    dialect: Dialect,
    depth: usize,
    /// Whether a field or an operator has been seen.
    has_syntax: bool,
    groups_are_text: bool,
    tolerates_unsupported: bool,
    /// The field before the enclosing parentheses: `path` in `path:(a OR b)`.
    group_field: Option<Field>,
    regex_count: usize,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, dialect: Dialect) -> Self {
        Self {
            text,
            at: 0,
            dialect,
            depth: 0,
            has_syntax: false,
            groups_are_text: false,
            tolerates_unsupported: false,
            group_field: None,
            regex_count: 0,
        }
    }

    fn run(self) -> Result<Vec<Clause>, QueryError> {
        if self.text.len() > MAX_BYTES {
            return Err(QueryError::new(
                format!("An expression may be at most {MAX_BYTES} bytes long"),
                &(0..0),
            ));
        }
        let mut first_try = self;
        match first_try.alternatives() {
            // `if (!ep` is half-typed code, while `(access:write` is a half-typed expression.
            Err(error)
                if !first_try.has_syntax && self.text.get(error.span.clone()) == Some("(") =>
            {
                Self {
                    groups_are_text: true,
                    ..self
                }
                .alternatives()
            }
            outcome => outcome,
        }
    }

    fn is_search(&self) -> bool {
        self.dialect == Dialect::Search
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn skip_blanks(&mut self) {
        self.at = self.text.len() - self.rest().trim_start().len();
    }

    fn at_end_of_group(&self) -> bool {
        self.rest().is_empty() || (self.depth > 0 && self.rest().starts_with(')'))
    }

    /// The spelling of `operator` that comes next, if one does.
    fn spelling(&self, operator: Operator) -> Option<&'static str> {
        let spellings: &[_] = match (operator, self.dialect) {
            (Operator::And, Dialect::Search) => &["AND", "&&"],
            (Operator::Or, Dialect::Search) => &["OR", "||"],
            (Operator::And, Dialect::Filter) => &["AND"],
            (Operator::Or, Dialect::Filter) => &["OR"],
            (Operator::Not, _) => &["NOT"],
        };
        let ends_word = |next: char| next.is_whitespace() || "()".contains(next);
        spellings.iter().copied().find(|spelling| {
            let after = self.rest().strip_prefix(spelling);
            after.is_some_and(|after| after.chars().next().is_none_or(ends_word))
        })
    }

    fn sees(&self, operator: Operator) -> bool {
        self.spelling(operator).is_some()
    }

    /// Takes an operator, which needs a term after it and, unless `has_left`, one before.
    fn operator(&mut self, operator: Operator, has_left: bool) -> Result<bool, QueryError> {
        let Some(keyword) = self.spelling(operator) else {
            return Ok(false);
        };
        self.has_syntax = true;
        let span = self.at..self.at + keyword.len();
        self.at = span.end;
        self.skip_blanks();
        if !has_left
            || self.at_end_of_group()
            || self.sees(Operator::Or)
            || self.sees(Operator::And)
        {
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
        while self.operator(Operator::Or, !options[0].is_empty())? {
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
            if self.at_end_of_group() || self.sees(Operator::Or) {
                return Ok(clauses);
            }
            self.operator(Operator::And, !clauses.is_empty())?;
            let start = self.at;
            let clause = self.signed()?;
            clauses.push((clause, start..self.at));
        }
    }

    /// Whether the sign that comes next is code's own, as in `return -EINVAL;` or `x = !y`.
    fn sees_signed_value(&self) -> bool {
        let word = self
            .rest()
            .split(char::is_whitespace)
            .next()
            .unwrap_or_default();
        let is_code = word.ends_with(';') || self.text[..self.at].trim_end().ends_with('=');
        is_code && !word.contains([':', '"', '(', '/'])
    }

    /// Whether `sign` comes next, and a term right after it. `--i` and `!=` have none.
    fn sees_sign(&self, sign: char) -> bool {
        let Some(term) = self.rest().strip_prefix(sign) else {
            return false;
        };
        let starts_name =
            |text: &str| text.starts_with(|next: char| next.is_alphanumeric() || next == '_');
        let has_search_start =
            term.starts_with('\\') || term.strip_prefix(['*', '?']).is_some_and(starts_name);
        starts_name(term)
            || term.starts_with(['"', '(', '/'])
            || (self.is_search() && has_search_start)
    }

    fn signed(&mut self) -> Result<Expr, QueryError> {
        let is_negated = self.sees_sign('-') || (self.is_search() && self.sees_sign('!'));
        if is_negated && !self.sees_signed_value() {
            self.at += 1;
        } else if !self.operator(Operator::Not, true)? {
            // OpenGrok prints required terms with a plus, and its headers get pasted.
            self.at += usize::from(self.is_search() && self.sees_sign('+'));
            return self.group_or_term();
        }
        Ok(Expr::Not(Box::new(self.group_or_term()?)))
    }

    fn group_or_term(&mut self) -> Result<Expr, QueryError> {
        let start = self.at;
        let field = self.field();
        let opens =
            !self.groups_are_text && self.rest().starts_with('(') && !self.rest().starts_with("()");
        let expr = if opens && (field.is_none() || self.sees_field_group(field)?) {
            let outer_field = self.group_field;
            self.group_field = field.or(outer_field);
            let group = self.group()?;
            self.group_field = outer_field;
            group
        } else {
            Expr::Term(self.term(field, start)?)
        };
        // `"a b"~5` and `(a OR b)^2`. A bare word has taken its own ending.
        if self.rest().starts_with(['~', '^']) {
            self.refuse_modifier(self.at..self.at + 1)?;
        }
        Ok(expr)
    }

    /// Whether the parenthesis after a field opens a group, and not a value such as `full:(u8)x`.
    fn sees_field_group(&self, field: Option<Field>) -> Result<bool, QueryError> {
        let word = self.next_word();
        let is_closed = word.matches('(').count() <= word.matches(')').count();
        if self.is_search() {
            let after = word.rsplit(')').next().unwrap_or_default();
            return Ok(!is_closed || after.is_empty() || after.starts_with(['~', '^']));
        }
        if is_closed {
            return Ok(false);
        }
        let field = field.map(Field::word).unwrap_or_default();
        Err(QueryError::new(
            format!("In a filter, repeat the field: ({field}:a OR {field}:b)"),
            &(self.at..self.at + 1),
        ))
    }

    /// Fails in a search, where the `~` or `^` that starts `span` would be OpenGrok's.
    fn refuse_modifier(&self, span: Range<usize>) -> Result<(), QueryError> {
        let feature = if self.text[span.start..].starts_with('~') {
            "Fuzzy and proximity searches with ~"
        } else {
            "Boosts with ^"
        };
        self.refuse(feature, span)
    }

    fn refuse(&self, feature: &str, span: Range<usize>) -> Result<(), QueryError> {
        if !self.is_search() || self.tolerates_unsupported {
            return Ok(());
        }
        let message = format!("{feature} are not supported; to find the text, quote it");
        Err(QueryError::new(message, &span))
    }

    fn group(&mut self) -> Result<Expr, QueryError> {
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

    /// Reads the value of a term that began at `start`, with `own_field` if it has one.
    fn term(&mut self, own_field: Option<Field>, start: usize) -> Result<Term, QueryError> {
        let field = own_field.or(self.group_field);
        if field.is_none() {
            self.refuse_mistaken_field()?;
        }
        let value = if self.rest().starts_with('"') {
            self.quoted()?
        } else if let Some(regex) = self.regex(field) {
            self.regex_count += 1;
            regex
        } else {
            self.bare(field)?
        };
        let span = start..self.at;
        if self.regex_count > MAX_REGEXES {
            return Err(QueryError::new(
                format!(
                    "An expression may hold at most {MAX_REGEXES} regular expressions; join them with |"
                ),
                &span,
            ));
        }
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

    /// The `name` of a `name:value` that comes next, and what follows its colon. `std::move` has none.
    fn prefix(&self) -> Option<(&'a str, &'a str)> {
        let length = Alphabet::Words.name_from(self.rest(), 0).len();
        let (name, after) = self.rest().split_at(length);
        let value = after
            .strip_prefix(':')
            .filter(|value| !value.starts_with(':'))?;
        Some((name, value))
    }

    fn field(&mut self) -> Option<Field> {
        let (name, _) = self.prefix()?;
        let field = Field::from_word(name).filter(|field| self.dialect.fields().contains(field))?;
        self.has_syntax = true;
        self.at += name.len() + 1;
        Some(field)
    }

    /// Fails on a filter's `function:x` or `Func:x`. The label `dir:` and `file://` stay text.
    fn refuse_mistaken_field(&self) -> Result<(), QueryError> {
        let starts_value = |next: char| next.is_alphanumeric() || "_\"^*".contains(next);
        let prefix = self
            .prefix()
            .filter(|(_, value)| value.starts_with(starts_value));
        let Some((name, _)) = prefix.filter(|_| !self.is_search()) else {
            return Ok(());
        };
        let own_names = self
            .dialect
            .fields()
            .iter()
            .map(|&field| (field.word(), field));
        let mut known = own_names.chain(MISTAKEN_FIELDS.iter().copied());
        match known.find(|(word, _)| word.eq_ignore_ascii_case(name)) {
            Some((_, meant)) => Err(QueryError::new(
                format!(
                    "{name}: is no field; write {}:, or quote it to find the text",
                    meant.word()
                ),
                &(self.at..self.at + name.len() + 1),
            )),
            None => Ok(()),
        }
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

    /// The text up to a blank, or to the parenthesis that closes the group it is in.
    fn next_word(&self) -> &'a str {
        let rest = self.rest();
        let mut open = 0;
        let mut follows_backslash = false;
        let length = rest.find(|character: char| {
            let is_escaped = follows_backslash && can_be_escaped(character);
            follows_backslash = self.is_search() && character == '\\' && !is_escaped;
            match character {
                _ if is_escaped => return false,
                '(' => open += 1,
                ')' if open > 0 => open -= 1,
                ')' => return self.depth > 0,
                _ => {}
            }
            character.is_whitespace()
        });
        &rest[..length.unwrap_or(rest.len())]
    }

    fn bare(&mut self, field: Option<Field>) -> Result<Value, QueryError> {
        let word = self.next_word();
        let span = self.at..self.at + word.len();
        self.at = span.end;
        if !self.is_search() {
            return Ok(Value::Bare(word.to_owned()));
        }
        if let Some(offset) = modifier_offset(word) {
            self.refuse_modifier(span.start + offset..span.end)?;
        }
        if word.starts_with(['[', '{']) && self.rest().trim_start().starts_with("TO ") {
            self.refuse("Ranges with TO", span.clone())?;
        }
        unescaped(word, field).ok_or_else(|| {
            let message = "A value cannot have both a wildcard and an escaped one; use a /regex/";
            QueryError::new(message, &span)
        })
    }
}

/// `\n` and the `\s` of `C:\src` are no escapes, and mean what they show.
fn can_be_escaped(character: char) -> bool {
    character == ' ' || (character.is_ascii_punctuation() && character != '_')
}

/// Where the `~2` of `slot~2` or the `^4` of `slot^4` starts. `~Ring`, `a^b` and `^net/` have neither.
fn modifier_offset(word: &str) -> Option<usize> {
    let before_number = word.trim_end_matches(|last: char| last.is_ascii_digit() || last == '.');
    let has_number = before_number.len() < word.len();
    let term = (before_number.strip_suffix('~'))
        .or(before_number.strip_suffix('^').filter(|_| has_number))?;
    let ends_term = |last: char| last.is_alphanumeric() || "_*?/".contains(last);
    term.ends_with(ends_term).then_some(term.len())
}

/// A search's bare word without its backslashes. An escaped `*`, `?`, `^` or `$` makes the whole value
/// literal, so there is no value if the field also has one of these that is meant.
fn unescaped(word: &str, field: Option<Field>) -> Option<Value> {
    let is_special = |character| "*?^$".contains(character);
    let mut text = String::new();
    let mut has_literal = false;
    let mut has_wildcard = false;
    let mut characters = word.chars().peekable();
    while let Some(character) = characters.next() {
        let escaped = characters.next_if(|&next| character == '\\' && can_be_escaped(next));
        has_literal |= escaped.is_some_and(is_special);
        has_wildcard |= is_special(character);
        text.push(escaped.unwrap_or(character));
    }
    match field {
        _ if !has_literal => Some(Value::Bare(text)),
        None | Some(Field::Full) => Some(Value::Quoted(text)),
        Some(_) => (!has_wildcard).then_some(Value::Quoted(text)),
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
        check_in(Dialect::Filter, text, expected);
    }

    #[track_caller]
    fn check_search(text: &str, expected: &str) {
        check_in(Dialect::Search, text, expected);
    }

    #[track_caller]
    fn check_in(dialect: Dialect, text: &str, expected: &str) {
        let outcome = parse(text, dialect);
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
    fn a_search_takes_opengroks_operators() {
        check_search("a || b && c", "[a | [b & c]]");
        check_search("a !b !(c || d) -*_e", "[a & not b & not [c | d] & not *_e]");
        check_search("a != b a||b x = !y;", "[a & != & b & a||b & x & = & !y;]");
        check_search(
            "a ||",
            "|| needs a term after it; to find the word, quote it",
        );
    }

    #[test]
    fn in_a_filter_opengroks_operators_are_code() {
        check("if (!ep && x)", "[if & [!ep & && & x]]");
        check(r"a || !b c~ d^2 \-e", r"[a & || & !b & c~ & d^2 & \-e]");
    }

    #[test]
    fn a_field_applies_to_its_group() {
        check_search("x path:(a OR b) y", "[x & [path=a | path=b] & y]");
        check_search(
            "-defs:(a (b || full:c))",
            "not [defs=a & [defs=b | full=c]]",
        );
        check_search("(path:(/net/)) full:(u8)x", "[path=/net/ & full=(u8)x]");
        check_search("path:(a OR b", "This parenthesis is not closed");
        check(
            "func:(a OR b)",
            "In a filter, repeat the field: (func:a OR func:b)",
        );
        check("path:(unknown)", "path=(unknown)");
    }

    #[test]
    fn a_backslash_makes_punctuation_literal_in_a_search() {
        check_search(r"\(1\+1\)\:2 \-x a\ b \&\&", "[(1+1):2 & -x & a b & &&]");
        check_search(r"(f\) OR refs\:x) -\-y", "[[f) | refs:x] & not -y]");
        check_search(r"\*p path:my\-dir* x\~", "[<*p> & path=my-dir* & x~]");
        check_search(r"%s\n a\\ b\", r"[%s\n & a\ & b\]");
        check_search(
            r"path:a\*b*",
            "A value cannot have both a wildcard and an escaped one; use a /regex/",
        );
    }

    #[test]
    fn what_only_opengrok_can_do_is_refused() {
        for (feature, searches) in [
            (
                "Fuzzy and proximity searches with ~",
                &["slot~", "refs:slot~0.8", "\"a b\"~5"][..],
            ),
            (
                "Boosts with ^",
                &["slot^4 x", "(a OR b)^2", "defs:(a)^2.0", "/a/^2"],
            ),
            ("Ranges with TO", &["[a TO b]", "full:{a TO b}"]),
        ] {
            for search in searches {
                check_search(
                    search,
                    &format!("{feature} are not supported; to find the text, quote it"),
                );
                assert!(parse_opengrok_title(search).is_ok(), "{search}");
            }
        }
        check_search(
            "~Ring A::~A a^b ^= path:^2",
            "[~Ring & A::~A & a^b & ^= & path=^2]",
        );
    }

    #[test]
    fn a_mistaken_field_gets_a_hint() {
        check(
            "function:x",
            "function: is no field; write func:, or quote it to find the text",
        );
        check(
            "-Path:^a",
            "Path: is no field; write path:, or quote it to find the text",
        );
        check(
            "\"function:x\" dir: file://a fn::x",
            "[<function:x> & dir: & file://a & fn::x]",
        );
    }

    #[test]
    fn regular_expressions_are_counted() {
        assert!(parse(&"/a/ ".repeat(MAX_REGEXES), Dialect::Filter).is_ok());
        check(
            &"func:/a/ ".repeat(MAX_REGEXES + 1),
            "An expression may hold at most 100 regular expressions; join them with |",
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
            "a", "\u{a0}", "&&", "||", "!", "~", "^2", "*", "[", "TO ", "fn:",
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
            let has_fault = parse_until_fault(&text).1.is_some();
            assert_eq!(has_fault, parse(&text, Dialect::Filter).is_err(), "{text}");
        }
    }
}
