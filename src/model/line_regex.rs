//! Regular expressions that cannot match across a line's end, so that one scan serves many lines.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use regex_automata::nfa::thompson::NFA;
use regex_automata::{Input, meta};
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

/// A clone shares what was compiled.
#[derive(Clone, Debug)]
pub(super) struct Regex(Arc<Compiled>);

#[derive(Debug)]
struct Compiled {
    regex: meta::Regex,
    expression: Hir,
    nfa: OnceLock<Option<NFA>>,
}

impl Regex {
    #[inline]
    pub fn find(&self, text: &str, from: usize) -> Option<Range<usize>> {
        Some(self.0.regex.find(Input::new(text).range(from..))?.range())
    }

    #[inline]
    pub fn is_match(&self, text: &str) -> bool {
        self.0.regex.is_match(text)
    }

    pub fn memory_usage(&self) -> usize {
        self.0.regex.memory_usage()
    }

    /// Whether a search may read far past the match that it gives.
    pub fn looks_far_ahead(&self) -> bool {
        const NEAR_BYTES: usize = 256;
        let longest = self.0.expression.properties().maximum_len();
        longest.is_none_or(|bytes| bytes > NEAR_BYTES)
    }

    /// Built on first use, which few patterns come to.
    pub fn nfa(&self) -> Option<&NFA> {
        let build = || NFA::compiler().build_from_hir(&self.0.expression).ok();
        self.0.nfa.get_or_init(build).as_ref()
    }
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
    let expression = within_a_line(parsed);
    let regex = meta::Regex::builder().build_from_hir(&expression);
    Ok(Regex(Arc::new(Compiled {
        regex: regex.map_err(|_| fault("it is too large"))?,
        expression,
        nfa: OnceLock::new(),
    })))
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
