//! Reads from one `#define` what the macro does to each of its arguments.

use crate::model::Access;
use crate::syntax::Tag;
use crate::syntax::tokens::{Code, Group, TokenKind};
use crate::syntax::usage::{
    Effect, Effects, MacroEffects, MacroLookup, Viewpoint, is_member_argument, usage,
};

/// The effects of the one `#define` that `code` holds.
pub fn derive(code: &Code, macros: &mut dyn MacroLookup) -> MacroEffects {
    let mut effects = Effects::default();
    let mut members = 0;
    // The directive's own bracket, `define` and the name come first.
    let opener = code.first_directive + 3;
    let closer = code.mate(opener);
    let parameters = (opener + 1..closer)
        .filter(|&at| matches!(code.before(at), TokenKind::OpenParen | TokenKind::Comma));
    for (position, parameter) in parameters.enumerate().take(effects.len()) {
        let is_unnamed = code.kind(parameter) == TokenKind::Ellipsis;
        let name = if is_unnamed {
            "__VA_ARGS__"
        } else {
            code.word(parameter)
        };
        let is_variadic = is_unnamed || code.kind(parameter + 1) == TokenKind::Ellipsis;
        let end = if is_variadic {
            effects.len()
        } else {
            position + 1
        };
        let uses =
            (closer..code.tokens.len()).filter(|&at| code.word(at) == name && !is_pasted(code, at));
        if uses
            .clone()
            .any(|at| code.is_member(at) || is_member_argument(code, at, macros))
        {
            members |= 1 << position;
        }
        for (spread, effect) in effects[position..end].iter_mut().enumerate() {
            *effect =
                combine(uses.clone().map(|at| {
                    usage(code, at, Viewpoint::MacroParameter { spread }, macros).effect
                }));
            // The callee of `typeof(&(a)) p; add_##size(a)` cannot be looked up, but `a` is meant as a place.
            if uses.clone().any(|at| has_pasted_callee(code, at))
                && uses.clone().any(|at| is_addressed(code, at))
            {
                *effect = effect.merge(Effect::of(Access::Address));
            }
        }
    }
    MacroEffects {
        each: effects,
        members,
    }
}

fn has_pasted_callee(code: &Code, at: usize) -> bool {
    let opener = code.parent(at);
    code.group(opener) == Group::Call && code.before(opener - 1) == TokenKind::Paste
}

/// `f(&a)` and `f(&(a))`
fn is_addressed(code: &Code, at: usize) -> bool {
    let is_wrapped =
        code.before(at) == TokenKind::OpenParen && code.kind(at + 1) == TokenKind::CloseParen;
    let (before, after) = (
        at - 1 - usize::from(is_wrapped),
        at + 1 + usize::from(is_wrapped),
    );
    code.kind(before) == TokenKind::Ampersand
        && code.is_unary(before)
        && matches!(code.kind(after), TokenKind::Comma | TokenKind::CloseParen)
}

/// `a##b` and `#a`, but not the `, ##a` that only drops a comma.
fn is_pasted(code: &Code, at: usize) -> bool {
    code.kind(at + 1) == TokenKind::Paste
        || code.before(at) == TokenKind::Hash
        || (code.before(at) == TokenKind::Paste && code.before(at - 1) != TokenKind::Comma)
}

/// A macro that exports or wraps a name declares it again, which does not count beside a real use.
fn combine(uses: impl Iterator<Item = Effect>) -> Effect {
    let (mut real, mut repeated) = (None::<Effect>, Effect::default());
    for effect in uses {
        match effect.tag {
            Some(Tag::Extern | Tag::Prototype) => repeated = effect,
            Some(Tag::Mention) => {}
            _ => real = Some(real.unwrap_or_default().merge(effect)),
        }
    }
    let mut effect = real.unwrap_or(repeated);
    if effect.access != Some(Access::Declare) {
        effect.tag = None;
    }
    effect
}
