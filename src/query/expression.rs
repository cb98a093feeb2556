//! What a filter or a search is once it is parsed, and the fields that each may use.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::model::{Pattern, vocabulary};

vocabulary! {
    Field {
        Access = "access",
        Member = "member",
        Via = "via",
        Callee = "callee",
        Arg = "arg",
        Func = "func",
        Tag = "tag",
        Path = "path",
        Line = "line",
        In = "in",
        Shape = "shape",
        Mark = "mark",
        Verdict = "verdict",
        Change = "change",
        Refs = "refs",
        Defs = "defs",
        Full = "full",
        Type = "type",
    }
}

impl Field {
    /// A few words for completion and help.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Access => "read, write, modify, address…",
            Self::Member => "the members that follow the hit",
            Self::Via => "the path that leads to the hit",
            Self::Callee => "the call that it is passed to",
            Self::Arg => "which argument it is, from 1",
            Self::Func => "the enclosing function",
            Self::Tag => "what is declared: local, argument…",
            Self::Path => "any part of the path; ^ and $ tie it",
            Self::Line => "a number, or a range such as 10-90",
            Self::In => "code, comment or string",
            Self::Shape => "the statement less its names",
            Self::Mark => "ok, todo, bug, stale, none…",
            Self::Verdict => "ok, todo or bug, also if stale or disputed",
            Self::Change => "same, new, changed or gone",
            Self::Refs => "uses and declarations of a name",
            Self::Defs => "definitions of a name",
            Self::Full => "any text, comments included",
            Self::Type => "the file's language",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Dialect {
    Filter,
    Search,
}

impl Dialect {
    pub fn fields(self) -> &'static [Field] {
        match self {
            Self::Filter => &Field::ALL[..Field::Refs as usize],
            Self::Search => &[
                Field::Refs,
                Field::Defs,
                Field::Full,
                Field::Path,
                Field::Type,
            ],
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expr {
    Term(Term),
    Not(Box<Expr>),
    /// With no parts, it always holds.
    And(Vec<Expr>),
    Or(Vec<Expr>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Term {
    pub field: Option<Field>,
    pub value: Value,
    /// Bytes of the expression, the field included.
    pub span: Range<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    Bare(String),
    Quoted(String),
    Regex(String),
}

impl Value {
    pub fn text(&self) -> &str {
        let (Self::Bare(text) | Self::Quoted(text) | Self::Regex(text)) = self;
        text
    }

    pub fn has_wildcards(&self) -> bool {
        matches!(self, Self::Bare(text) if text.contains(['*', '?']))
    }

    /// What the value finds as free text, where `*` and `?` are the code's own.
    pub fn as_text_pattern(&self) -> Pattern {
        match self {
            Self::Bare(text) | Self::Quoted(text) => Pattern::Text(text.clone()),
            Self::Regex(source) => Pattern::Regex(source.clone()),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct QueryError {
    pub message: String,
    pub span: Range<usize>,
}

impl QueryError {
    pub fn new(message: impl ToString, span: &Range<usize>) -> Self {
        Self {
            message: message.to_string(),
            span: span.clone(),
        }
    }
}

impl Expr {
    /// The terms that are not negated, in order.
    pub fn wanted_terms(&self) -> Vec<&Term> {
        let mut terms = Vec::new();
        self.collect_terms(true, &mut terms);
        terms
    }

    /// The field that every term is about, if they agree on one.
    pub(super) fn only_field(&self) -> Option<Field> {
        match self {
            Self::Term(term) => term.field,
            Self::Not(inner) => inner.only_field(),
            Self::And(parts) | Self::Or(parts) => {
                let field = parts.first()?.only_field()?;
                parts[1..]
                    .iter()
                    .all(|part| part.only_field() == Some(field))
                    .then_some(field)
            }
        }
    }

    fn collect_terms<'a>(&'a self, wanted: bool, terms: &mut Vec<&'a Term>) {
        match self {
            Self::Term(term) => terms.extend(wanted.then_some(term)),
            Self::Not(inner) => inner.collect_terms(!wanted, terms),
            Self::And(parts) | Self::Or(parts) => parts
                .iter()
                .for_each(|part| part.collect_terms(wanted, terms)),
        }
    }
}
