//! The names that `let`, `for` and parameters bind, and the types written after them.

use super::items::item_end;
use crate::syntax::Tag;
use crate::syntax::tokens::{Code, Declarator, REACH, TokenKind};

/// Tags the names that a pattern such as `(a, Some(b))` or `{ a, b: c }` binds.
pub fn bind(code: &mut Code, first: usize, last: usize, tag: Tag) {
    for at in first..=last.min(first + REACH) {
        // `Some(`, `Point {`, `module::` and the key of `b: c`
        let leads_on = at < last
            && matches!(
                code.kind(at + 1),
                TokenKind::OpenParen
                    | TokenKind::OpenBrace
                    | TokenKind::Path
                    | TokenKind::Dot
                    | TokenKind::Colon
            );
        let is_variant =
            code.traits.capitals_are_variants && code.word(at).starts_with(char::is_uppercase);
        // A default, the end of a path, or a lifetime.
        let is_value = matches!(
            code.before(at),
            TokenKind::Assign | TokenKind::Dot | TokenKind::Path
        ) || code.word(at - 1) == "'";
        if first == last || !(leads_on || is_variant || is_value) {
            code.tag(at, tag);
        }
    }
}

/// Reads the type in `name: Type` or `name?: Type`, if one starts at `colon`.
pub fn annotation(code: &mut Code, colon: usize) {
    if code.kind(colon) != TokenKind::Colon {
        return;
    }
    let last = item_end(code, colon + 1);
    let value = code
        .siblings(colon)
        .take_while(|&at| at <= last)
        .find(|&at| code.kind(at) == TokenKind::Assign);
    let end = value.unwrap_or(last + 1);
    code.mention(colon..end);
    let name = colon - 1 - usize::from(code.before(colon) == TokenKind::Question);
    code.add_declarator(Declarator {
        name,
        written_type: colon + 1..end,
        extent: name..end,
    });
}

/// Where the pattern after `let`, `var` or `const` starts, and what its names are. `*const T` and
/// `'static` have none.
pub fn binding_start(code: &Code, keyword: usize) -> Option<(usize, Tag)> {
    let first = keyword + 1 + usize::from(code.kind(keyword + 1) == TokenKind::Qualifier);
    let is_type = code.before(keyword) == TokenKind::Star || code.word(keyword - 1) == "'";
    if is_type || !(code.kind(first) == TokenKind::Name || code.kind(first).is_opener()) {
        return None;
    }
    match code.variable_tag(keyword) {
        Tag::Variable if code.word(keyword) == "const" => Some((first, Tag::Constant)),
        tag => Some((first, tag)),
    }
}

/// Reads `pattern: Type = value`, and gives its last token.
pub fn read_binding(code: &mut Code, first: usize, tag: Tag) -> usize {
    let ends_pattern = |&at: &usize| {
        use TokenKind::*;
        matches!(code.kind(at), Assign | Colon | Semicolon | Comma | Keyword)
            || code.word(at) == "of"
    };
    let last = item_end(code, first);
    // The name itself may be `of`.
    let from = first + usize::from(code.kind(first) == TokenKind::Name);
    let end = code
        .siblings(from)
        .take_while(|&at| at <= last)
        .find(ends_pattern)
        .unwrap_or(last + 1);
    bind(code, first, end - 1, tag);
    annotation(code, end);
    last
}

/// Reads `for pattern in …`.
pub fn loop_variables(code: &mut Code, keyword: usize) {
    if code.word(keyword) == "for"
        && let Some(end) = code.find(keyword + 1, &[TokenKind::Keyword, TokenKind::OpenBrace])
        && code.word(end) == "in"
    {
        bind(code, keyword + 1, end - 1, Tag::Local);
    }
}
