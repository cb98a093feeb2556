//! Puts users' text in Markdown so that none of it becomes markup.

use super::plain::harmless;

/// More backticks than any run of them in `texts`.
pub fn fence<'a>(shortest: usize, texts: impl IntoIterator<Item = &'a str>) -> String {
    let runs = texts
        .into_iter()
        .filter(|text| text.contains('`'))
        .flat_map(|text| text.split(|character| character != '`'));
    "`".repeat(runs.map(|run| run.len() + 1).fold(shortest, usize::max))
}

pub fn code_span(text: &str) -> String {
    let fence = fence(1, [text]);
    let padding = if fence.len() > 1 || text.is_empty() {
        " "
    } else {
        ""
    };
    format!("{fence}{padding}{}{padding}{fence}", harmless(text))
}

pub fn escaped(line: &str) -> String {
    let mut escaped = String::new();
    let mut could_start_a_block = true;
    for character in harmless(line).chars() {
        match character {
            '<' => escaped.push_str("&lt;"),
            '&' => escaped.push_str("&amp;"),
            _ => {
                let starts_a_block = could_start_a_block && character.is_ascii_punctuation();
                if starts_a_block || "\\`*_[]|~$".contains(character) {
                    escaped.push('\\');
                }
                escaped.push(character);
            }
        }
        could_start_a_block &= character.is_ascii_digit();
    }
    escaped
}
