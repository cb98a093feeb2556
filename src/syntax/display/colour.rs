//! Classes for highlighting one line.

use std::ops::Range;

use crate::model::vocabulary;
use crate::syntax::Language;
use crate::syntax::tokens::{Scanner, TokenKind, leading_comment, starts_line};

vocabulary! {
    Class {
        Keyword = "keyword",
        Comment = "comment",
        String = "string",
        Number = "number",
        Directive = "directive",
        // Only a whole file shows what a name is.
        Type = "type",
        Function = "function",
        Macro = "macro",
        Member = "member",
        Local = "local",
    }
}

/// The spans of `line` that have a class, in order. With `starts_in_comment` unknown, it is judged
/// from the line, as [`Fragments`](crate::syntax::Fragments) does.
pub fn colour(
    line: &str,
    language: Language,
    starts_in_comment: Option<bool>,
) -> Vec<(Range<usize>, Class)> {
    if language == Language::Text {
        return Vec::new();
    }
    let comment = match starts_in_comment {
        None => leading_comment(line, language.dialect()),
        Some(true) => line.find("*/").map_or(line.len(), |closer| closer + 2),
        Some(false) => 0,
    };
    let mut spans = Vec::from_iter((comment > 0).then_some((0..comment, Class::Comment)));
    let mut scanner = Scanner::new(line, comment, language.dialect());
    while let Some((kind, mut span)) = scanner.next() {
        let class = match kind {
            TokenKind::Comment => Class::Comment,
            TokenKind::String => Class::String,
            TokenKind::Number => Class::Number,
            TokenKind::Hash if language.has_directives() && starts_line(line, span.start) => {
                let word = line[span.end..].trim_ascii_start();
                span.end = line.len()
                    - word
                        .trim_start_matches(|letter: char| letter.is_ascii_alphabetic())
                        .len();
                scanner.skip_to(span.end);
                Class::Directive
            }
            // `#include <stdio.h>`
            TokenKind::Less
                if spans.last().is_some_and(|(last, _)| {
                    line[last.start..span.start].trim_end().ends_with("include")
                }) =>
            {
                span.end = scanner.take_header_name(line.len());
                Class::String
            }
            _ if kind.is_keyword() => Class::Keyword,
            _ => continue,
        };
        spans.push((span, class));
    }
    spans
}
