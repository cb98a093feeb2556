//! Says what a pair of brackets holds, where no declaration has said so already.

use crate::syntax::Tag;
use crate::syntax::conventions::looks_like_type;
use crate::syntax::tokens::{Code, Group, TokenKind};

pub fn read_bracket(code: &mut Code, opener: usize) {
    if code.group(opener) == Group::Unread {
        let group = match code.kind(opener) {
            TokenKind::OpenParen => read_parenthesis(code, opener),
            TokenKind::OpenBrace => read_brace(code, opener),
            _ => Group::Plain,
        };
        code.set_group(opener, group);
    }
}

/// Reads `namespace a::b { … }` or `mod a { … }`, whose body is like the top of a file.
pub fn read_namespace(code: &mut Code, keyword: usize) {
    let name = code.joined_end(keyword + 1, &[TokenKind::Path, TokenKind::Dot]) - 1;
    code.tag(name, Tag::Namespace);
    if let Some(body) = code.find(keyword, &[TokenKind::OpenBrace, TokenKind::Semicolon]) {
        code.set_group(body, Group::File);
    }
}

/// The name that a call's parenthesis follows.
#[inline]
pub fn callee(code: &Code, opener: usize) -> Option<usize> {
    let mut name = opener.wrapping_sub(1);
    match code.kind(name) {
        TokenKind::Name => return Some(name),
        // `name!(…)`
        TokenKind::Not if code.traits.has_bang_macros => name -= 1,
        // `name<T>(…)` and `name::<T>(…)`
        TokenKind::CloseAngle => {
            name = code.mate(name) - 1;
            name -= usize::from(code.kind(name) == TokenKind::Path);
        }
        // `(*name)(…)`
        TokenKind::CloseParen if code.group(code.mate(name)) == Group::Plain => name -= 1,
        _ => return None,
    }
    (code.kind(name) == TokenKind::Name).then_some(name)
}

fn read_parenthesis(code: &mut Code, opener: usize) -> Group {
    let before = opener - 1;
    match code.kind(before) {
        TokenKind::Control => Group::Control,
        TokenKind::Sizeof | TokenKind::Typeof => Group::Unevaluated,
        // `if constexpr (…)`
        TokenKind::Storage if code.before(before) == TokenKind::Control => Group::Control,
        // `__attribute__(…)`, `asm volatile (…)` and `asm goto (…)`
        TokenKind::Attribute | TokenKind::Qualifier | TokenKind::Goto if code.traits.has_macros => {
            Group::Claimed
        }
        // `new (place) T`
        TokenKind::Keyword if code.traits.has_references && code.word(before) == "new" => {
            Group::Plain
        }
        // An operand of `asm`: `"=r" (x)`.
        TokenKind::String => Group::Plain,
        TokenKind::CloseAngle if named_cast(code, opener).is_some() => Group::Plain,
        // `name<T>(…)`
        TokenKind::CloseAngle => Group::Call,
        // `name!(…)`
        TokenKind::Not if code.traits.has_bang_macros && code.before(before) == TokenKind::Name => {
            Group::Call
        }
        _ if code.ends_operand(before) && !code.starts_statement_by_line(opener) => Group::Call,
        _ if code.traits.declares_like_c && is_cast(code, opener) => {
            code.mention(opener + 1..code.mate(opener));
            Group::Cast
        }
        _ => Group::Plain,
    }
}

/// The keyword of C++'s `static_cast<T>(…)`, given its parenthesis.
pub fn named_cast(code: &Code, opener: usize) -> Option<usize> {
    let keyword = code.mate(opener - 1).wrapping_sub(1);
    (code.before(opener) == TokenKind::CloseAngle && code.kind(keyword) == TokenKind::Keyword)
        .then_some(keyword)
}

pub fn is_cast(code: &Code, opener: usize) -> bool {
    let (first, closer) = (opener + 1, code.mate(opener));
    // `(unsigned long)`
    if code.kind(first).starts_type() {
        return true;
    }
    if code.kind(first) != TokenKind::Name || code.kind(closer) != TokenKind::CloseParen {
        return false;
    }
    // `(T *)`, `(T const)` and `(__force T)`
    let second = code.kind(first + 1);
    if code.before(closer) == TokenKind::Star
        || second.starts_type()
        || (second == TokenKind::Name && closer == first + 2)
    {
        return true;
    }
    // Only with classes is a longer run of names a type: `(a.b.T)`, `(List<T>)`.
    let is_lone = closer == first + 1;
    if !is_lone && !code.traits.has_classes {
        return false;
    }
    // Outside macros, nobody puts a lone variable in parentheses.
    let is_plain_code = is_lone && !code.in_directive(opener);
    let is_type = || is_lone && looks_like_type(code.word(first));
    match code.kind(closer + 1) {
        // `(T)x`, `(T)~0`
        TokenKind::Name
        | TokenKind::Number
        | TokenKind::String
        | TokenKind::Tilde
        | TokenKind::Not
        | TokenKind::Sizeof => true,
        // `(T){ 0 }`
        TokenKind::OpenBrace => is_lone,
        // `(T)(a + b)`, but a macro's `(f)(a)` is a call.
        TokenKind::OpenParen => is_plain_code || is_type(),
        // `(T)*p`, but `(a) * b` is a product.
        TokenKind::Star | TokenKind::Ampersand => {
            is_type() || (is_plain_code && code.touches_previous(closer + 2))
        }
        // `(T)++x`, but not `(x)++;`
        TokenKind::Increment => code.kind(closer + 2) == TokenKind::Name,
        _ => false,
    }
}

fn read_brace(code: &Code, opener: usize) -> Group {
    let before = opener - 1;
    match code.kind(before) {
        // A statement expression: `({ … })`.
        TokenKind::OpenParen if code.traits.has_macros => Group::Block,
        // C#'s `T this[int at] { … }`
        TokenKind::CloseSquare
            if code.traits.has_out_arguments
                && code.word(code.mate(before).wrapping_sub(1)) == "this" =>
        {
            Group::Block
        }
        // `= { … }` and `new int[] { … }`
        TokenKind::Assign | TokenKind::CloseSquare if code.traits.declares_like_c => {
            Group::Initializer
        }
        TokenKind::CloseParen => match code.group(code.mate(before)) {
            // `(T){ … }`
            Group::Cast => Group::Initializer,
            // `new T() { … }`
            Group::Call
                if code.traits.has_anonymous_classes
                    && callee(code, code.mate(before)).is_some() =>
            {
                Group::Record
            }
            _ => Group::Block,
        },
        _ if code.context(opener) == Group::Initializer => Group::Initializer,
        _ => Group::Block,
    }
}
