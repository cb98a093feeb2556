//! Pairs the `<` and `>` of generics, so that they are not taken for comparisons.

use crate::syntax::tokens::{Code, REACH, TokenKind};

pub fn pair_angles(code: &mut Code) {
    let mut pairs = Vec::new();
    for at in 1..code.tokens.len() {
        if code.kind(at) != TokenKind::Less || !find_angles(code, at, &mut pairs) {
            continue;
        }
        for &(opener, closer) in &pairs {
            code.tokens[opener].kind = TokenKind::OpenAngle;
            code.tokens[opener].mate = closer as u32;
            code.tokens[closer].kind = TokenKind::CloseAngle;
            code.tokens[closer].mate = opener as u32;
        }
        code.claim_as_types(at + 1..code.mate(at));
    }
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
    let is_likely = before == TokenKind::Name && code.touches_previous(first);
    // `<T> void f()` and `a.<T>f()`
    let leads_method = code.traits.generics_lead_methods
        && matches!(
            before,
            TokenKind::Semicolon | TokenKind::OpenBrace | TokenKind::CloseBrace | TokenKind::Dot
        );
    if !is_certain && !is_likely && !leads_method {
        return false;
    }
    pairs.clear();
    let mut depth = 0;
    for at in code.siblings(first).take(REACH) {
        match code.kind(at) {
            TokenKind::Less
                if at == first
                    || code.touches_previous(at)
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
            TokenKind::OpenBrace if !code.traits.generics_hold_braces => break,
            // `a<b&&c>d` compares, but `Ref<'a>` has a lifetime.
            TokenKind::And | TokenKind::Operator if !is_certain && code.touches_previous(at) => {
                let is_lifetime = code.word(at) == "'";
                if !is_lifetime && code.kind(at + 1) == TokenKind::Name {
                    break;
                }
            }
            _ => {}
        }
    }
    false
}
