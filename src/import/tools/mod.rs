//! Reads what index tools, editors and compilers print, one module for each.

mod compiler;
mod cscope;
mod notepad;
mod paths;
mod quickfix;
mod visual_studio;
mod vscode;
mod xref;

pub use compiler::Compiler;
pub use cscope::Cscope;
pub use notepad::NotepadPlusPlus;
pub use paths::Paths;
pub use quickfix::Quickfix;
pub use visual_studio::VisualStudio;
pub use vscode::VsCode;
pub use xref::Xref;

use std::ops::Range;

use crate::model::{Alphabet, Pattern};

/// The options of an editor's search box.
struct SearchBox {
    keeps_case: bool,
    is_whole_word: bool,
    is_regex: bool,
}

impl SearchBox {
    fn pattern(&self, query: &str) -> Pattern {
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

/// Where `symbol` stands in `text` as a whole name.
fn occurrences(symbol: &str, text: &str) -> impl Iterator<Item = Range<usize>> {
    let starts = memchr::memchr_iter(symbol.bytes().next().unwrap_or(b'\n'), text.as_bytes());
    starts
        .map(|start| start..start + symbol.len())
        .filter(move |span| {
            text[span.start..].starts_with(symbol) && Alphabet::Words.stands_alone(text, span)
        })
}
