//! Tells findings from a search's rows, which have their shape, and chooses their reader.

use super::boxed::{self, Boxed};
use super::framing::is_total_of_checkpatch;
use super::place::{self, Placed};
use super::reader::Reader;
use super::wording::{Wording, severity_of};
use crate::import::held::HeldLines;
use crate::import::log_prefix::without_prefix;
use crate::import::parser::LineParser;
use crate::model::{Alphabet, ColumnUnit};

fn texts(head: &HeldLines) -> impl Iterator<Item = &str> {
    head.iter()
        .map(|line| without_prefix(line.text).text.trim_ascii())
}

fn is_boxed(head: &HeldLines) -> bool {
    head.text().contains('┆') && texts(head).any(|text| boxed::numbered(text).is_some())
}

fn is_of_checkpatch(text: &str) -> bool {
    is_total_of_checkpatch(text) || (text.starts_with('#') && place::under_message(text).is_some())
}

pub fn parser(head: &HeldLines) -> Box<dyn LineParser> {
    if is_boxed(head) {
        return Box::new(Boxed::default());
    }
    Box::new(Reader::new(texts(head).any(is_of_checkpatch)))
}

/// Whether source would hardly read so. It has labels such as `error:`, and prose has `Note:`.
fn is_severe(placed: &Placed) -> bool {
    let words = placed.words.trim_ascii();
    let wording = Wording::read(words);
    let is_named = wording.severity.is_some() && (placed.may_wrap || !wording.message.is_empty());
    let is_set_off = match placed.words.len() - placed.words.trim_ascii_start().len() {
        0 => {
            wording.rule.is_some()
                || (words.starts_with(['w', 'e']) && !words.ends_with([';', '{', ',', '/']))
        }
        1 => !placed.words.starts_with('\t'),
        _ => wording.rule.is_some(),
    };
    (is_named && (is_set_off || placed.may_wrap))
        || placed.level.is_some()
        || placed.column_unit == ColumnUnit::Offset
}

/// Whether the rows of `head` hold messages, where grep's would hold source.
pub fn are_in(head: &HeldLines) -> bool {
    let (mut places, mut severe, mut worded, mut pointing) = (0, 0, 0, 0);
    let (mut previous, mut is_in_finding) = ("", false);
    for line in head.iter() {
        let logged = without_prefix(line.text);
        let text = logged.text.trim_ascii();
        let above = std::mem::replace(&mut previous, text);
        if is_of_checkpatch(text)
            || (place::under_message(text).is_some() && Wording::read(above).severity.is_some())
        {
            (places, severe) = (places + 1, severe + 1);
            continue;
        }
        let Some(placed) = place::read(text).filter(|it| !it.words.is_empty()) else {
            continue;
        };
        let is_note = placed.column > 0
            && (placed.words.starts_with("  ") || placed.words.starts_with(" sparse:  "));
        if is_in_finding && is_note {
            continue;
        }
        is_in_finding = is_severe(&placed)
            || (severity_of(logged.label).is_some() && placed.words.starts_with(' '));
        places += 1;
        severe += usize::from(is_in_finding);
        // Linters name no severity. Their columns, unlike grep's, do not point into the text.
        let words = placed.words.strip_prefix(' ').unwrap_or_default();
        if placed.column > 0
            && words.starts_with(|first: char| first.is_alphabetic() || "'\"".contains(first))
        {
            let is_name_at = |column: u32| {
                !Alphabet::Words
                    .name_from(placed.words, (column as usize).wrapping_sub(1))
                    .is_empty()
            };
            worded += 1;
            pointing += usize::from(is_name_at(placed.column) && !is_name_at(placed.column - 1));
        }
    }
    severe * 2 > places || (worded == places && pointing < worded) || is_boxed(head)
}
