//! Pairs the `<` and `>` of generics, so that they are not taken for comparisons.

use crate::syntax::tokens::{Code, REACH, TokenKind};

pub fn pair_angles(code: &mut Code) {
    let mut pairs = Vec::new();
    for at in 1..code.tokens.len() {
        if code.kind(at) == TokenKind::Operator && code.traits.has_macros {
            pair_launch(code, at);
        }
        if code.kind(at) != TokenKind::Less || !find_angles(code, at, &mut pairs) {
            continue;
        }
        for &(opener, closer) in &pairs {
            pair(code, opener, closer);
        }
        code.claim_as_types(at + 1..code.mate(at));
    }
}

/// Pairs the outer marks of CUDA's `name<<<blocks, threads>>>(…)`, so that the name is seen to be called.
fn pair_launch(code: &mut Code, mut opener: usize) {
    use TokenKind::*;
    if code.kind(opener + 1) != Less || code.word(opener) != "<<" || code.before(opener) == Overload
    {
        return;
    }
    let is_last = |&at: &usize| {
        [at - 2, at - 1, at].map(|at| code.kind(at)) == [Greater; 3]
            && code.kind(at + 1) == OpenParen
    };
    let Some(closer) = code.siblings(opener + 2).take(REACH).find(is_last) else {
        return;
    };
    code.tokens[opener + 1].kind = Operator;
    // `name<T><<<…>>>`
    if code.before(opener) == CloseAngle {
        opener = code.mate(opener - 1);
    }
    pair(code, opener, closer);
}

fn pair(code: &mut Code, opener: usize, closer: usize) {
    code.tokens[opener].kind = TokenKind::OpenAngle;
    code.tokens[opener].mate = closer as u32;
    code.tokens[closer].kind = TokenKind::CloseAngle;
    code.tokens[closer].mate = opener as u32;
}

/// Whether the `<` of `List <T>` is followed by nothing but types, up to a `>`. In parentheses, a comma
/// may as well part two comparisons: `f(a < b, c > d)`.
fn holds_only_types(code: &Code, less: usize) -> bool {
    use TokenKind::*;
    let is_in_list = code.kind(code.parent(less)) == OpenParen && !code.kind(less + 1).is_keyword();
    let is_of_type = |&at: &usize| match code.kind(at) {
        Comma => !is_in_list,
        Name | Path | Star | Less | Ellipsis | Type | Qualifier | Storage | Record | Value => true,
        Number => code.kind(at + 1) == Greater || code.kind(at + 1) == Comma,
        Ampersand | And => matches!(code.kind(at + 1), Greater | Comma),
        _ => false,
    };
    let end = code
        .siblings(less + 1)
        .take(REACH / 4)
        .find(|at| !is_of_type(at));
    // `a < b >> 1`
    let is_shift = |end: usize| code.kind(end + 1) == Greater && code.kind(end + 2) == Number;
    end.is_some_and(|end| code.kind(end) == Greater && !is_shift(end))
}

/// Whether the `<` at `first` opens generics. If so, `pairs` holds it and those inside it.
fn find_angles(code: &Code, first: usize, pairs: &mut Vec<(usize, usize)>) -> bool {
    let before = code.before(first);
    // `template <T>`, `static <T>`, `f::<T>` and `impl<T>`
    let is_certain = matches!(
        before,
        TokenKind::Template | TokenKind::Storage | TokenKind::Path
    ) || (before == TokenKind::Keyword && code.touches_previous(first));
    // `List<T>`, but not `a < b`.
    let opens = |at: usize| {
        code.touches_previous(at) || (code.traits.declares_like_c && holds_only_types(code, at))
    };
    let is_likely = before == TokenKind::Name && opens(first);
    // A lambda's `[]<class T>`
    let is_certain = is_certain
        || (before == TokenKind::CloseSquare
            && matches!(code.kind(first + 1), TokenKind::Record | TokenKind::Storage));
    // `<T> void f()` and `a.<T>f()`
    let leads_method = code.traits.generics_lead_methods
        && (matches!(before, TokenKind::Semicolon | TokenKind::OpenBrace | TokenKind::CloseBrace | TokenKind::Dot)
// After an annotation.
|| (code.follows_line_break(first) && code.touches_previous(first + 1)));
    if !is_certain && !is_likely && !leads_method {
        return false;
    }
    pairs.clear();
    let mut depth = 0;
    for at in code.siblings(first).take(REACH) {
        match code.kind(at) {
            TokenKind::Less
                if at == first
                    || (code.before(at) == TokenKind::Name && opens(at))
                    || (code.touches_previous(at) && code.before(at) != TokenKind::Overload)
                    || code.before(at) == TokenKind::Template =>
            {
                pairs.push((at, 0));
                depth += 1;
            }
            TokenKind::Greater => {
                if let Some(pair) = pairs.iter_mut().rfind(|pair| pair.1 == 0) {
                    pair.1 = at;
                }
                depth -= 1;
                if depth == 0 {
                    return true;
                }
            }
            TokenKind::Semicolon | TokenKind::Update | TokenKind::Arrow => break,
            // C++'s `Size<T{}>`
            TokenKind::OpenBrace
                if code.traits.has_references
                    && code.mate(at) == at + 1
                    && code.touches_previous(at) => {}
            TokenKind::OpenBrace if !code.traits.generics_hold_braces => break,
            // `a<b&&c>d` compares, but `Ref<'a>` has a lifetime.
            TokenKind::And | TokenKind::Operator if !is_certain && code.touches_previous(at) => {
                let is_lifetime = code.word(at) == "'";
                if !is_lifetime
                    && code.kind(at + 1) == TokenKind::Name
                    && code.before(at) != TokenKind::CloseAngle
                    && code.before(at) != TokenKind::Greater
                {
                    break;
                }
            }
            _ => {}
        }
    }
    false
}
