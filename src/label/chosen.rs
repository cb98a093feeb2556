//! Reads what a user says that a listing is about.

use crate::model::{Alphabet, Basis, Finder, Pattern, PatternBudget, Subject};
use crate::query::{Dialect, QueryError, Value, parse};

/// The subject that a user typed: names, which may have wildcards, `"phrases"` and `/regexes/`.
pub fn chosen_subject(text: &str) -> Result<Subject, QueryError> {
    let (mut patterns, mut budget) = (Vec::new(), PatternBudget::default());
    for term in parse(text, Dialect::Search)?.wanted_terms() {
        let is_name = |name: &str| {
            name.split(['*', '?'])
                .all(|part| Alphabet::Code.holds_all(part))
        };
        let pattern = match &term.value {
            Value::Bare(name) if is_name(name.trim_end_matches(',')) => {
                Pattern::Name(name.trim_end_matches(',').to_owned())
            }
            value => value.as_text_pattern(),
        };
        let finder = Finder::new(&pattern).map_err(|error| QueryError::new(error, &term.span))?;
        (budget.admit(&finder)).map_err(|error| QueryError::new(error, &term.span))?;
        patterns.push(pattern);
    }
    Ok(Subject {
        patterns,
        basis: Basis::Chosen,
        query: None,
    })
}
