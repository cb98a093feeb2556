//! Guesses which names a top-level statement declares, so that it can be found without being parsed.
//!
//! A name too many costs only time, since the statement is parsed before it is believed.

use super::skim::{Body, BodyKind, words};
use crate::model::Alphabet;
use crate::syntax::conventions::{is_capitals, is_reserved};

fn is_name(word: &str) -> bool {
    word.starts_with(|first: char| !first.is_ascii_digit() && Alphabet::Code.holds(first))
}

fn may_be_attribute(word: &str) -> bool {
    is_reserved(word) || is_capitals(word)
}

/// `statement` starts at byte `start` of the text that `bodies` are in.
pub fn each_declared_name<'a>(
    statement: &'a str,
    start: usize,
    bodies: &[Body],
    found: &mut impl FnMut(&'a str),
) {
    let mut from = 0;
    for body in bodies {
        let (opener, end) = (body.span.start - start, body.span.end - start);
        in_declarators(&statement[from..=opener], from > 0, found);
        if body.kind == BodyKind::Record {
            inner_records(&statement[opener + 1..end], found);
        }
        from = end;
    }
    in_declarators(&statement[from..], from > 0, found);
}

/// C puts the `b` of `struct a { struct b { … } x; }` at the top level.
fn inner_records<'a>(body: &'a str, found: &mut impl FnMut(&'a str)) {
    for opener in memchr::memchr_iter(b'{', body.as_bytes()) {
        let head = &body[body[..opener]
            .rfind([';', '{', '}'])
            .map_or(0, |end| end + 1)..opener];
        let after_keyword = words(head)
            .skip_while(|word| !matches!(*word, "struct" | "union" | "class"))
            .skip(1);
        after_keyword
            .take_while(|&word| is_name(word))
            .for_each(&mut *found);
    }
}

/// `has_type` says that the text follows a body, and so starts with a declarator.
fn in_declarators<'a>(text: &'a str, mut has_type: bool, found: &mut impl FnMut(&'a str)) {
    // The words since the type or the last mark, of which the name is the last but for attributes.
    let mut run: Vec<&str> = Vec::new();
    let mut depth = 0_u32;
    // Within `DECLARE(T, name)` or `(*name)`, and not within a function's parameters.
    let mut holds_names = false;
    let mut previous = "";
    let mut last_word = "";
    for word in words(text) {
        let follows_keyword = std::mem::replace(&mut last_word, word) == "struct";
        match word {
            // C has no keyword `class`, and Linux has a `struct class`.
            "class" if follows_keyword => run.extend((depth == 0).then_some(word)),
            "static" | "extern" | "inline" | "const" | "volatile" | "typedef" | "struct"
            | "union" | "class" | "enum" | "final" => continue,
            _ if is_name(word) && depth > 0 => {}
            _ if is_name(word) => run.push(word),
            "*" if depth == 0 => {
                run.clear();
                has_type = true;
            }
            "*" => holds_names |= previous == "(",
            _ if depth > 0 => {
                if holds_names && is_name(previous) {
                    found(previous);
                }
            }
            _ => {
                // The first word is the type, unless it is a record's own name or stands alone.
                let first = usize::from(!has_type && !matches!(word, "{" | ":")).min(run.len());
                let last_plain = run.iter().rposition(|word| !may_be_attribute(word));
                run[last_plain.unwrap_or(0).max(first)..]
                    .iter()
                    .for_each(|name| found(name));
                holds_names = run.len() <= first || is_capitals(previous) || previous == ")";
                has_type |= run.len() > 1;
                run.clear();
            }
        }
        match word {
            "(" | "[" => depth += 1,
            ")" | "]" => depth = depth.saturating_sub(1),
            _ => {}
        }
        holds_names &= word != "[" && (depth > 0 || word != ")");
        previous = word;
    }
}

/// The names that a statement gives to types, if it is a typedef or defines a record: `a` and `b` in
/// `typedef struct a { … } b;`.
pub fn type_names(statement: &str) -> Vec<&str> {
    let (mut names, mut depth, mut previous) = (Vec::new(), 0_u32, "");
    let is_typedef = words(statement).next() == Some("typedef");
    for word in words(statement) {
        let ends_name = word == "{" || (is_typedef && matches!(word, ";" | "," | "["));
        if depth == 0
            && ends_name
            && is_name(previous)
            && !matches!(previous, "struct" | "union" | "enum")
        {
            names.push(previous);
        }
        depth = (depth + u32::from(word == "{")).saturating_sub(u32::from(word == "}"));
        previous = word;
    }
    names
}
