//! What a filter or a search is once it is parsed.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Field;
use crate::model::Pattern;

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
            Self::And(parts) | Self::Or(parts) => {
                for part in parts {
                    part.collect_terms(wanted, terms);
                }
            }
        }
    }
}
