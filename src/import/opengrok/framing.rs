//! The lines of OpenGrok's pages that are no rows: titles, menus, footers and `[all …]`.

use crate::import::notices::Notice;
use crate::import::scan::{is_code, is_digits};
use crate::import::sink::Sink;

#[rustfmt::skip]
const MENU_WORDS: &[&str] = &[
    "Home", "History", "Annotate", "Line#", "Scopes#", "Navigate#", "Navigate", "Raw", "Download",
    "Search", "Clear", "Help", "current", "directory", "only", "in", "|",
];

const FOOTERS: &[&str] = &[
    "served by",
    "Served by",
    "Last Index update",
    "Last Index Update",
    "Completed in ",
    "Indexes created ",
];

/// Takes the title of a "Lines Matching" page.
pub fn read_lines_title(text: &str, sink: &mut Sink) -> bool {
    let Some(query) = text.strip_prefix("Lines Matching") else {
        return false;
    };
    sink.observations.is_format_certain = true;
    sink.observations.clues.opengrok_query(query.trim());
    true
}

/// Takes the title of a results page: `Searched refs:a (Results 1 – 25 of 80) sorted by path`.
pub fn read_results_title(text: &str, sink: &mut Sink) -> bool {
    let title = text.strip_prefix("Searched ");
    let Some((query, range)) = title.and_then(|title| title.rsplit_once("(Results ")) else {
        return false;
    };
    sink.observations.is_format_certain = true;
    sink.observations.clues.opengrok_query(query.trim());
    let mut numbers = (range.split(|letter: char| !letter.is_ascii_digit()))
        .filter_map(|digits| digits.parse().ok());
    if let [Some(first), Some(last), Some(total)] = std::array::from_fn(|_| numbers.next()) {
        notice_partial_page(first, last, total, sink);
    }
    true
}

/// Says so if files `first` to `last`, counted from 1, are not all that matched.
pub fn notice_partial_page(first: u64, last: u64, total: u64, sink: &mut Sink) {
    if first > 1 || last < total {
        let page = format!("one page of results, files {first} to {last} of {total}");
        sink.notice(Notice::OnePage, &page);
    }
}

pub fn is_more_link(text: &str) -> bool {
    let dots = text
        .trim()
        .strip_prefix("[all")
        .and_then(|rest| rest.strip_suffix(']'));
    dots.is_some_and(|dots| matches!(dots.trim(), "…" | "..." | "\u{fffd}"))
}

/// Takes a line that either page may have around its rows.
pub fn read_page_framing(text: &str, path: Option<&str>, sink: &mut Sink) -> bool {
    if is_more_link(text) {
        sink.notice(Notice::MoreHits, path.unwrap_or_default());
        return true;
    }
    FOOTERS.iter().any(|start| text.starts_with(start))
        || (text.starts_with(char::is_uppercase)
            && text
                .split_whitespace()
                .all(|word| MENU_WORDS.contains(&word)))
}

/// Whether `text` is the row of links to other pages: `1 2 3 >>`.
pub fn is_pager(text: &str) -> bool {
    let is_link =
        |word: &str| is_digits(word) || word.chars().all(|letter| "<>.…«»".contains(letter));
    let pages = || {
        text.split_whitespace()
            .filter_map(|word| word.parse::<u64>().ok())
    };
    text.split_whitespace().all(is_link)
        && pages()
            .zip(pages().skip(1))
            .next()
            .is_some_and(|(first, second)| second.checked_sub(first) == Some(1))
}

/// Whether what follows a number is a sentence about a paste, as in "3 places use it:".
/// One that comes before any row needs its full stop or colon, since the first row may be bare words.
pub fn is_sentence(text: &str, follows_rows: bool) -> bool {
    let has_ending = text.ends_with([':', '.', '?', '!'])
        || (follows_rows && text.ends_with(char::is_alphabetic));
    has_ending
        && text.starts_with(char::is_alphabetic)
        && text.split(' ').nth(2).is_some()
        && !is_code(text)
}
