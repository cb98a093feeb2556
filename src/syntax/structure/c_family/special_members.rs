//! Knows the methods whose heads are like no other function's: constructors and operators.

use crate::syntax::tokens::{Code, Group, REACH, TokenKind};

/// Whether a name is that of the class that it is in, or that it follows: `T::T`, `T<A>::~T`.
pub fn names_own_class(code: &Code, name: usize) -> bool {
    let first = name - usize::from(code.before(name) == TokenKind::Tilde);
    let class = if code.before(first) == TokenKind::Path {
        match code.before(first - 1) {
            TokenKind::CloseAngle => Some(code.mate(first - 2) - 1),
            _ => Some(first - 2),
        }
    } else if code.context(name) == Group::Record {
        let mut records = code.record_names.iter().rev().take(REACH);
        records
            .find(|(body, _)| *body == code.parent(name))
            .map(|&(_, class)| class)
    } else {
        None
    };
    class.is_some_and(|class| code.word(class) == code.word(name))
}

/// The parenthesis of the parameters of `operator+=(…)`, `operator()(…)` or `operator bool()`.
pub fn operator_parameters(code: &Code, keyword: usize) -> Option<usize> {
    use TokenKind::*;
    // The symbol may itself be a parenthesis.
    let mut from = code.skip(keyword + 1);
    if code.kind(keyword + 1) == Typeof {
        from = code.skip(from);
    }
    code.find(from, &[OpenParen, Semicolon])
        .filter(|&at| code.kind(at) == OpenParen)
}

/// Makes a name of the word `operator`, and keeps its symbol from being read as punctuation.
pub fn name_operator(code: &mut Code, keyword: usize) {
    code.tokens[keyword].kind = TokenKind::Name;
    code.set_group(keyword + 1, Group::Claimed);
}
