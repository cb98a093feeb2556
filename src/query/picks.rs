//! Tells the clauses that a facet could have written from those that only a person types.
//!
//! A click on a facet edits the first kind, and narrows whatever the second kind leaves.

use serde::{Deserialize, Serialize};

use super::{Expr, Field, Term, Value, fixed_words};

/// What starts the regular expression for a path that no plain term can name.
pub(super) const EXACT_PATH_REGEX: &str = "(?-i)^";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Choice {
    #[default]
    Free,
    Included,
    Excluded,
}

/// `a`, `-a` or `(a OR b)`, where each term names one value of the same field, or one folder.
pub(super) struct Picks<'a> {
    pub field: Field,
    pub terms: Vec<&'a Term>,
    pub choice: Choice,
}

impl<'a> Picks<'a> {
    pub fn of(clause: &'a Expr) -> Option<Self> {
        let (parts, choice) = match clause {
            Expr::Or(parts) => (&parts[..], Choice::Included),
            Expr::Not(inner) => (std::slice::from_ref(&**inner), Choice::Excluded),
            _ => (std::slice::from_ref(clause), Choice::Included),
        };
        let field = clause.only_field()?;
        let pick = |part: &'a Expr| match part {
            Expr::Term(term) if names_one_value(field, &term.value) => Some(term),
            _ => None,
        };
        Some(Self {
            field,
            terms: parts.iter().map(pick).collect::<Option<_>>()?,
            choice,
        })
    }
}

fn names_one_value(field: Field, value: &Value) -> bool {
    match value {
        _ if value.has_wildcards() => false,
        Value::Quoted(text) if text.is_empty() => true,
        Value::Regex(source) => field == Field::Path && source.starts_with(EXACT_PATH_REGEX),
        Value::Bare(text) if field == Field::Path => {
            text.starts_with('^') && text.ends_with(['/', '\\', '$'])
        }
        _ => {
            let is_known = fixed_words(field).is_none_or(|words| words.contains(&value.text()));
            field != Field::Path && is_known
        }
    }
}
