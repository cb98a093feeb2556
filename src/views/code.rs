//! Cuts a line of code into spans that each look one way.

use std::ops::Range;

use crate::model::Alphabet;
use crate::protocol::{Emphasis, Link, SourceLines, SourceSpan, Span};
use crate::syntax::Class;

pub type Emphases = Vec<(Range<usize>, Emphasis)>;

/// The part of a line to show in `width` bytes, so that the text at `focus` is in it.
pub fn around(text: &str, start: usize, focus: Option<Range<usize>>, width: usize) -> Range<usize> {
    /// What is sent beyond the width, since the page's measure of it is rough.
    const SPARE: usize = 200;
    let start = match focus {
        Some(focus) if focus.end > start + width => {
            let last_start = text.len().saturating_sub(width);
            text.ceil_char_boundary(
                focus
                    .start
                    .saturating_sub(width / 3)
                    .min(last_start)
                    .max(start),
            )
        }
        _ => start,
    };
    start..text.floor_char_boundary(start + width + SPARE)
}

/// The spans of `text[shown]`, with an ellipsis at each end where more than blanks is left out.
pub fn spans(
    text: &str,
    shown: Range<usize>,
    classes: &[(Range<usize>, Class)],
    emphases: &Emphases,
) -> Vec<Span> {
    let mut looks = vec![(None, None); shown.len()];
    let within = |span: &Range<usize>| {
        let clamp = |at: usize| at.clamp(shown.start, shown.end) - shown.start;
        clamp(span.start)..clamp(span.end)
    };
    for (span, class) in classes {
        for (shown_class, _) in &mut looks[within(span)] {
            *shown_class = Some(*class);
        }
    }
    for (span, emphasis) in emphases {
        for (_, strongest) in &mut looks[within(span)] {
            *strongest = Some(*emphasis).max(*strongest);
        }
    }
    let mut spans = Vec::from_iter(ellipsis(&text[..shown.start]));
    let mut at = shown.start;
    for run in looks.chunk_by(PartialEq::eq) {
        let (class, emphasis) = run[0];
        spans.push(Span {
            text: visible(&text[at..at + run.len()]),
            class,
            emphasis,
        });
        at += run.len();
    }
    spans.extend(ellipsis(&text[shown.end..]));
    spans
}

/// The spans of a source line, in which each name in code stands alone. `names` has where some start, and their kinds.
pub fn source_spans(
    text: &str,
    classes: &[(Range<usize>, Class)],
    names: &[(usize, Class)],
) -> Vec<SourceSpan> {
    let shown = 0..text.floor_char_boundary(SourceLines::WIDTH);
    let is_include = |(span, class): &(Range<usize>, Class)| {
        *class == Class::Directive && text[span.clone()].ends_with("include")
    };
    let included = classes
        .windows(2)
        .find(|pair| is_include(&pair[0]) && pair[1].1 == Class::String)
        .map(|pair| pair[1].0.start);
    let mut classes = classes.iter().peekable();
    let mut spans = Vec::new();
    let mut at = 0;
    while at < shown.end {
        let (end, class, link) = match classes.next_if(|(span, _)| span.start <= at) {
            Some((span, class)) => (
                span.end.clamp(at, shown.end),
                Some(*class),
                (included == Some(at)).then_some(Link::Include),
            ),
            None => {
                let limit = classes
                    .peek()
                    .map_or(shown.end, |(span, _)| span.start.min(shown.end));
                let rest = &text[at..limit];
                let is_name = rest.starts_with(|first| Alphabet::Words.holds(first));
                let length = rest.find(|next| Alphabet::Words.holds(next) != is_name);
                let class = names
                    .binary_search_by_key(&at, |name| name.0)
                    .ok()
                    .map(|index| names[index].1);
                (
                    at + length.unwrap_or(rest.len()),
                    class,
                    is_name.then_some(Link::Name),
                )
            }
        };
        let span = Span {
            text: visible(&text[at..end]),
            class,
            emphasis: None,
        };
        spans.push(SourceSpan {
            span,
            start: at as u32,
            link,
        });
        at = end;
    }
    spans.extend(ellipsis(&text[at..]).map(|span| SourceSpan {
        span,
        start: at as u32,
        link: None,
    }));
    spans
}

fn ellipsis(left_out: &str) -> Option<Span> {
    (!left_out.trim().is_empty()).then(|| Span {
        text: "…".to_owned(),
        class: None,
        emphasis: Some(Emphasis::Clipped),
    })
}

/// Control characters would hide, and those that turn the direction of text would disguise code.
pub fn visible(text: &str) -> String {
    let show = |character| match character {
        '\t' => character,
        '\0'..='\x1f' => {
            char::from_u32(0x2400 + character as u32).unwrap_or(char::REPLACEMENT_CHARACTER)
        }
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => '⇄',
        _ => character,
    };
    text.chars().map(show).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_line_is_clipped_around_its_hit() {
        let text = format!("\t{}ep{}", "é".repeat(500), "x".repeat(500));
        let shown = around(&text, 1, Some(1001..1003), 30);
        let spans = spans(&text, shown, &[], &vec![(1001..1003, Emphasis::Symbol)]);
        let texts: Vec<_> = spans.iter().map(|span| span.text.as_str()).collect();
        assert_eq!(texts, ["…", "ééééé", "ep", &"x".repeat(218), "…"]);
    }

    #[test]
    fn hidden_characters_show() {
        assert_eq!(visible("a\x1b\u{202e}b\t"), "a␛⇄b\t");
    }
}
