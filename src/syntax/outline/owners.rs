//! Says which record or class a name is declared in.

use crate::syntax::Tag;
use crate::syntax::tokens::{Code, Group, TokenKind};

/// The name of the record that a name is declared in. A record with no name of its own goes by its
/// typedef's, as in `typedef struct { … } name;`, or else by that of the record around it.
/// `code.record_names` must be sorted.
pub fn owning_record(code: &Code, name: usize) -> Option<usize> {
    let noted = |token: usize| {
        let found = code
            .record_names
            .binary_search_by_key(&token, |&(token, _)| token);
        found.ok().map(|index| code.record_names[index].1)
    };
    let of_body = |body: usize| {
        let after = code.skip(body);
        noted(body).or(
            (code.traits.has_macros && code.token(after).tag == Some(Tag::Typedef))
                .then_some(after),
        )
    };
    let is_in_record = |&opener: &usize| {
        matches!(
            code.group(opener),
            Group::Record | Group::Enum | Group::Claimed
        )
    };
    // A friend is no member.
    let is_friend = || {
        let earlier = (1..name).rev().take_while(|&at| {
            !matches!(
                code.kind(at),
                TokenKind::Semicolon | TokenKind::OpenBrace | TokenKind::CloseBrace
            )
        });
        code.traits.defines_members_outside && earlier.take(16).any(|at| code.word(at) == "friend")
    };
    qualifier(code, name).or_else(|| noted(name)).or_else(|| {
        code.ancestors(name)
            .take_while(is_in_record)
            .find_map(of_body)
            .filter(|_| !is_friend())
    })
}

/// The `A` of `A::name`, `A<T>::name` and `A::~A`.
fn qualifier(code: &Code, name: usize) -> Option<usize> {
    let path = name.checked_sub(1 + usize::from(code.before(name) == TokenKind::Tilde))?;
    let last = path
        .checked_sub(1)
        .filter(|_| code.kind(path) == TokenKind::Path && code.traits.defines_members_outside)?;
    let class = if code.kind(last) == TokenKind::CloseAngle {
        code.mate(last) - 1
    } else {
        last
    };
    (code.kind(class) == TokenKind::Name).then_some(class)
}
