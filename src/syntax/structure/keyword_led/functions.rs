//! Functions that start with a keyword: their names, parameters and extents.

use super::patterns::{annotation, bind};
use crate::syntax::Tag;
use crate::syntax::tokens::{Code, Group, REACH, TokenKind};

/// How the functions of one language differ from the others'.
pub struct FunctionRules {
    /// Tags the names in the parenthesis at the given token.
    pub read_parameters: fn(&mut Code, usize, Tag),
    /// Commas may stand between the parameters and the body: `where A: B, C: D`.
    pub has_where_clauses: bool,
}

/// What follows the keyword: `name<T>(`.
pub struct FunctionHead {
    pub name: Option<usize>,
    /// The parenthesis of its parameters.
    pub opener: Option<usize>,
}

impl FunctionHead {
    pub fn at(code: &Code, mut at: usize) -> Self {
        // `function* name()`
        at += usize::from(code.kind(at) == TokenKind::Star);
        let name = (code.kind(at) == TokenKind::Name).then_some(at);
        at += usize::from(name.is_some());
        if matches!(code.kind(at), TokenKind::OpenAngle | TokenKind::OpenSquare) {
            at = code.skip(at);
        }
        Self {
            name,
            opener: (code.kind(at) == TokenKind::OpenParen).then_some(at),
        }
    }
}

pub fn read_function(code: &mut Code, keyword: usize, head: FunctionHead, rules: &FunctionRules) {
    if let Some(opener) = head.opener {
        read_signature(code, keyword, head.name, opener, rules);
    } else if let Some(name) = head.name {
        code.tag(name, Tag::Function);
    }
}

/// Reads a function that starts at `first`, from its parameters on.
pub fn read_signature(
    code: &mut Code,
    first: usize,
    name: Option<usize>,
    opener: usize,
    rules: &FunctionRules,
) {
    let after = code.skip(opener);
    let body = body_after(code, after, rules);
    (rules.read_parameters)(
        code,
        opener,
        if body.is_some() {
            Tag::Argument
        } else {
            Tag::Parameter
        },
    );
    if let Some(body) = body {
        code.set_group(body, Group::Block);
        code.mention(after..body);
    }
    let Some(name) = name else { return };
    let tag = match body {
        Some(_) => Tag::Function,
        // Its body may start on a line that is not seen.
        None if code.is_fragment() && code.find(after, &[TokenKind::Semicolon]).is_none() => {
            Tag::Undecided
        }
        None => Tag::Prototype,
    };
    code.tag(name, tag);
    code.add_function(
        first.min(name),
        name,
        body.map_or(after - 1, |body| code.mate(body)),
    );
}

/// The brace that follows a result type, if there is one.
fn body_after(code: &Code, from: usize, rules: &FunctionRules) -> Option<usize> {
    let ends = |at: usize| match code.kind(at) {
        TokenKind::Semicolon | TokenKind::Assign => true,
        TokenKind::OpenBrace => false,
        // No `where` clause fits before the comma of `f: fn() -> T,`.
        TokenKind::Comma => !rules.has_where_clauses || at < from + 3,
        _ => code.starts_statement_by_line(at),
    };
    // `interface{}` and `: { a: T }` are types.
    let is_body = |&at: &usize| {
        code.kind(at) == TokenKind::OpenBrace
            && !matches!(code.before(at), TokenKind::Record | TokenKind::Colon)
    };
    code.siblings(from)
        .take(REACH)
        .take_while(|&at| !ends(at))
        .find(is_body)
}

/// Gives `read` the first token of each parameter, and the token after its last.
pub fn each_parameter(
    code: &mut Code,
    opener: usize,
    mut read: impl FnMut(&mut Code, usize, usize),
) {
    code.set_group(opener, Group::Arguments);
    let mut first = opener + 1;
    while first <= code.mate(opener) && !code.kind(first).is_closer() {
        let last = code
            .siblings(first)
            .take_while(|&at| code.kind(at) != TokenKind::Comma)
            .last();
        let end = last.map_or(first, |last| code.skip(last));
        read(code, first, end);
        first = end + 1;
    }
}

/// Reads parameters of the form `pattern: Type = default`.
pub fn read_parameters(code: &mut Code, opener: usize, tag: Tag) {
    each_parameter(code, opener, |code, first, end| {
        if end == first {
            return;
        }
        let pattern_end = code
            .siblings(first)
            .take_while(|&at| at < end)
            .find(|&at| {
                matches!(
                    code.kind(at),
                    TokenKind::Colon | TokenKind::Assign | TokenKind::Question
                )
            })
            .unwrap_or(end);
        bind(code, first, pattern_end - 1, tag);
        annotation(
            code,
            pattern_end + usize::from(code.kind(pattern_end) == TokenKind::Question),
        );
    });
}
