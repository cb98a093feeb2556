//! Turns the query in an editor's header into the pattern that it stood for.

use crate::model::{Alphabet, Pattern};

/// The options of an editor's search box.
pub struct SearchBox {
    pub keeps_case: bool,
    pub is_whole_word: bool,
    pub is_regex: bool,
}

impl SearchBox {
    pub fn pattern(&self, query: &str) -> Pattern {
        let is_name = Alphabet::Words.holds_all(query);
        let has_capital = query.contains(char::is_uppercase);
        match (is_name && self.is_whole_word, self.is_regex && !is_name) {
            (true, _) if self.keeps_case => Pattern::Name(query.to_owned()),
            (true, _) => Pattern::Word(query.to_owned()),
            (_, true) if has_capital && !self.keeps_case => Pattern::Regex(format!("(?i){query}")),
            (_, true) => Pattern::Regex(query.to_owned()),
            _ if self.keeps_case => Pattern::Text(query.to_owned()),
            _ => Pattern::Text(query.to_lowercase()),
        }
    }
}
