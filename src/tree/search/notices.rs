//! Says why a search's result may not be what was meant.

use super::plan::Plan;
use crate::query::{Dialect, Field};
use crate::tree::Catalog;

pub(super) fn notice(
    query: &str,
    plan: &Plan,
    catalog: &Catalog,
    is_empty: bool,
) -> Option<&'static str> {
    Some(if catalog.file_count() == 0 {
        "The tree holds no text file."
    } else if is_empty
        && catalog
            .file_ids()
            .all(|file| plan.rules_out(catalog.path(file)))
    {
        "No file of the tree fits the search's path: and type: terms."
    } else if is_empty && query.split_whitespace().any(looks_like_syntax) {
        "Part of this search was sought as text. A search has refs:, defs:, full:, path: and type:, \
         joined by AND, OR and -. Fields such as access: belong in the filter."
    } else if plan.lists_files() {
        "This search only chooses files, so the first line of each is listed. \
         Add a name or full: to find lines in them."
    } else {
        return None;
    })
}

/// Whether a word is one of OpenGrok's other fields, or a field of the filter.
fn looks_like_syntax(word: &str) -> bool {
    let field = word
        .trim_start_matches(['-', '('])
        .split_once(':')
        .map(|(field, _)| field);
    let is_foreign = |field| {
        field == "hist"
            || Field::from_word(field)
                .is_some_and(|field| !Dialect::Search.fields().contains(&field))
    };
    field.is_some_and(is_foreign)
}
