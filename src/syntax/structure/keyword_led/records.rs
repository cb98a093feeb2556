//! Types that start with a keyword and have their fields in braces: `struct`, `enum`, `class`.

use super::patterns::annotation;
use crate::syntax::Tag;
use crate::syntax::tokens::{Code, Declarator, Group, REACH, TokenKind};

pub fn read_type(code: &mut Code, keyword: usize) {
    let name = keyword + 1;
    code.tag(name, Tag::of_keyword(code.word(keyword)));
    if let Some(body) = code.find(keyword, &[TokenKind::OpenBrace, TokenKind::Semicolon]) {
        let group = if code.kind(keyword) == TokenKind::Enum {
            Group::Enum
        } else {
            Group::Record
        };
        code.set_record(body, group, Some(name));
        code.add_declarator(Declarator::untyped(name, keyword..code.skip(body)));
    }
}

/// Whether a field or a variant may start after this token.
pub fn starts_field(code: &Code, at: usize) -> bool {
    use TokenKind::*;
    matches!(
        code.kind(at),
        OpenParen | OpenSquare | OpenBrace | Comma | Semicolon
    ) && matches!(code.context(at + 1), Group::Record | Group::Enum)
// The comma of `<A, B: C>`
&& (code.kind(at) != Comma || code.group(at) != Group::Claimed)
}

/// Reads the field or the variant that starts at `at`. `after_hash` skips what a `#` starts.
pub fn read_field(code: &mut Code, mut at: usize, after_hash: fn(&Code, usize) -> usize) {
    let context = code.context(at);
    for _ in 0..REACH {
        at = match code.kind(at) {
            TokenKind::Hash => after_hash(code, at),
            // `pub(crate)`
            TokenKind::Keyword if code.kind(at + 1) == TokenKind::OpenParen => code.skip(at + 1),
            TokenKind::Keyword | TokenKind::Storage => at + 1,
            _ => break,
        };
    }
    if context != Group::Enum {
        return read_member(code, at);
    }
    code.tag(at, Tag::Enumerator);
    match code.kind(at + 1) {
        // `Variant { field: T }`
        TokenKind::OpenBrace => code.set_record(at + 1, Group::Record, Some(at)),
        // `Variant(T)` is no call.
        TokenKind::OpenParen => code.set_group(at + 1, Group::Claimed),
        _ => {}
    }
}

/// Reads `name: T`, `name?: T`, `name = 1` or a lone `name` in a record.
pub fn read_member(code: &mut Code, name: usize) {
    let next = name + 1 + usize::from(code.kind(name + 1) == TokenKind::Question);
    if matches!(
        code.kind(next),
        TokenKind::Colon | TokenKind::Assign | TokenKind::Semicolon
    ) || code.starts_statement_by_line(next)
    {
        code.tag(name, Tag::Member);
        annotation(code, next);
    }
}
