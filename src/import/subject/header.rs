//! Turns the query in an OpenGrok title into the patterns that its rows hold.

use super::sample::{SAMPLE_ROWS, missed_by};
use crate::model::{Alphabet, Finder, Pattern, Rows};
use crate::query::{self, Field, Term, Value};

/// What may stand between the words of a phrase, whose punctuation OpenGrok mostly ignores.
const GAP: &str = "[^0-9a-z_]";

pub fn opengrok_patterns(query: &str) -> Vec<Pattern> {
    let Ok(expr) = query::parse_opengrok_title(query) else {
        return Vec::new();
    };
    let terms = expr.wanted_terms();
    // Beside terms with fields, one without is a piece of Lucene's syntax, such as `~5` or `TO`.
    let has_fields = terms.iter().any(|term| term.field.is_some()) || query.contains("hist:");
    let is_about_source = |term: &&Term| match term.field {
        Some(field) => matches!(field, Field::Refs | Field::Defs | Field::Full),
        None => !has_fields,
    };
    terms
        .into_iter()
        .filter(is_about_source)
        .filter_map(pattern)
        .collect()
}

fn pattern(term: &Term) -> Option<Pattern> {
    let keeps_case = matches!(term.field, Some(Field::Refs | Field::Defs));
    let text = match &term.value {
        Value::Regex(source) if keeps_case => return Some(Pattern::NameRegex(source.clone())),
        Value::Regex(source) => return Some(Pattern::NameRegex(format!("(?i){source}"))),
        Value::Quoted(text) if text.trim().contains(' ') => return Some(phrase(text)),
        Value::Quoted(text) => text.trim(),
        // What a fuzzy term or a range found is better read from the rows.
        Value::Bare(text) if text.contains('~') || text.starts_with(['[', '{']) => return None,
        Value::Bare(text) => text.split('^').next()?,
    };
    let is_name = text
        .chars()
        .all(|letter| letter.is_alphanumeric() || "_*?".contains(letter));
    match text.to_owned() {
        text if text.trim_matches(['*', '?']).is_empty() => None,
        text if !is_name => Some(Pattern::Text(text)),
        text if keeps_case => Some(Pattern::Name(text)),
        text => Some(Pattern::Word(text)),
    }
}

fn phrase(words: &str) -> Pattern {
    let mut source = String::new();
    let mut follows_name = false;
    // The boundary `(?-u:\b)` knows only ASCII.
    let has_boundary = |letter: char| letter.is_ascii() && Alphabet::Words.holds(letter);
    for word in words.to_lowercase().split_whitespace() {
        let starts_name = word.starts_with(has_boundary);
        source += &match (source.is_empty(), starts_name) {
            (true, true) => r"(?-u:\b)".to_owned(),
            (true, false) => String::new(),
            (false, true) if follows_name => format!("{GAP}+"),
            (false, _) => format!("{GAP}*?"),
        };
        source += &regex_syntax::escape(word);
        follows_name = word.ends_with(has_boundary);
    }
    Pattern::Regex(source + if follows_name { r"(?-u:\b)" } else { "" })
}

/// A header's patterns as the rows bear them out, or nothing if no row does.
pub fn fitted(patterns: &[Pattern], sample: &[&str], rows: &Rows) -> Option<Vec<Pattern>> {
    if patterns.is_empty() {
        return None;
    }
    let missed: Vec<_> = sample
        .iter()
        .copied()
        .filter(missed_by(patterns))
        .map(str::to_lowercase)
        .collect();
    // In refsift's own searches, unlike OpenGrok's, `full:` finds a part of a word.
    let fit = |pattern: &Pattern| match pattern {
        Pattern::Word(word)
            if missed
                .iter()
                .any(|text| text.contains(&word.to_lowercase())) =>
        {
            Pattern::Text(word.clone())
        }
        _ => simplified(pattern, rows),
    };
    let patterns: Vec<_> = patterns.iter().map(fit).collect();
    let is_missed = missed_by(&patterns);
    (sample.is_empty() || !sample.iter().all(is_missed)).then_some(patterns)
}

/// A phrase that the rows all spell alike is better named by that spelling than by its regex.
fn simplified(pattern: &Pattern, rows: &Rows) -> Pattern {
    let spelling = || {
        let is_phrase = matches!(pattern, Pattern::Regex(source) if source.contains(GAP));
        if !is_phrase || rows.len() > SAMPLE_ROWS * 10 {
            return None;
        }
        let finder = Finder::new(pattern).ok()?;
        let text = rows.all_text();
        let hits: Vec<_> = finder.find_all(text).collect();
        let plain = Pattern::Text(text[hits.first()?.clone()].to_owned());
        let finds_the_same = Finder::new(&plain).ok()?.find_all(text).eq(hits);
        finds_the_same.then_some(plain)
    };
    spelling().unwrap_or_else(|| pattern.clone())
}
