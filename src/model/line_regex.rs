//! Regular expressions that cannot match across a line's end, so that one scan serves many lines.

use regex_automata::meta::Regex;
use regex_syntax::ParserBuilder;
use regex_syntax::hir::{
    Class, ClassBytes, ClassBytesRange, ClassUnicode, ClassUnicodeRange, Hir, HirKind, Look,
    Repetition,
};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("/{pattern}/ is not a regular expression: {reason}")]
pub struct PatternError {
    pattern: String,
    reason: String,
}

pub(super) fn compile(source: &str, any_case: bool) -> Result<Regex, PatternError> {
    let fault = |reason: &str| PatternError {
        pattern: source.to_owned(),
        reason: reason.to_owned(),
    };
    let parsed = ParserBuilder::new()
        .case_insensitive(any_case)
        .multi_line(true)
        .crlf(true)
        .nest_limit(100)
        .build()
        .parse(source);
    // The last line of the library's message is the reason, and the rest draws the pattern.
    let parsed = parsed.map_err(|error| {
        fault(
            error
                .to_string()
                .lines()
                .last()
                .unwrap_or_default()
                .trim_start_matches("error: "),
        )
    })?;
    Regex::builder()
        .build_from_hir(&within_a_line(parsed))
        .map_err(|_| fault("it is too large"))
}

/// The parser's nesting limit bounds the recursion.
fn within_a_line(expression: Hir) -> Hir {
    let each = |parts: Vec<Hir>| parts.into_iter().map(within_a_line).collect();
    match expression.into_kind() {
        HirKind::Empty => Hir::empty(),
        HirKind::Literal(literal) if literal.0.contains(&b'\n') => Hir::fail(),
        HirKind::Literal(literal) => Hir::literal(literal.0),
        HirKind::Class(mut class) => {
            match &mut class {
                Class::Unicode(set) => {
                    set.difference(&ClassUnicode::new([ClassUnicodeRange::new('\n', '\n')]))
                }
                Class::Bytes(set) => {
                    set.difference(&ClassBytes::new([ClassBytesRange::new(b'\n', b'\n')]))
                }
            }
            Hir::class(class)
        }
        HirKind::Look(Look::Start) => Hir::look(Look::StartCRLF),
        HirKind::Look(Look::End) => Hir::look(Look::EndCRLF),
        HirKind::Look(look) => Hir::look(look),
        HirKind::Repetition(repetition) => Hir::repetition(Repetition {
            sub: Box::new(within_a_line(*repetition.sub)),
            ..repetition
        }),
        HirKind::Capture(capture) => within_a_line(*capture.sub),
        HirKind::Concat(parts) => Hir::concat(each(parts)),
        HirKind::Alternation(parts) => Hir::alternation(each(parts)),
    }
}

/// A capital after a backslash is a class such as `\W`, not a letter.
pub(super) fn has_capital(source: &str) -> bool {
    let mut characters = source.chars();
    while let Some(character) = characters.next() {
        if character == '\\' {
            characters.next();
        } else if character.is_uppercase() {
            return true;
        }
    }
    false
}
