//! Reads from one `#define` what the macro does to each of its arguments.

use super::Tag;
use super::chain::Site;
use super::code::Code;
use super::effects::{Effect, Effects, MacroLookup};
use super::token::{Group, Kind};
use crate::model::Access;

/// The effects of the one `#define` that `code` holds.
pub(super) fn derive(code: &Code, macros: &mut dyn MacroLookup) -> Effects {
    let mut effects = Effects::default();
    // The directive's own bracket, `define` and the name come first.
    let opener = code.first_directive + 3;
    let closer = code.mate(opener);
    let parameters =
        (opener + 1..closer).filter(|&at| matches!(code.before(at), Kind::OpenParen | Kind::Comma));
    for (position, parameter) in parameters.enumerate().take(effects.len()) {
        let is_unnamed = code.kind(parameter) == Kind::Ellipsis;
        let name = if is_unnamed {
            "__VA_ARGS__"
        } else {
            code.word(parameter)
        };
        let is_variadic = is_unnamed || code.kind(parameter + 1) == Kind::Ellipsis;
        let end = if is_variadic {
            effects.len()
        } else {
            position + 1
        };
        for (spread, effect) in effects[position..end].iter_mut().enumerate() {
            let uses = (closer..code.tokens.len())
                .filter(|&at| code.word(at) == name && !is_pasted(code, at));
            *effect = combine(
                uses.clone()
                    .map(|at| code.usage(at, Site::Parameter { spread }, macros).effect),
            );
            // A callee made by pasting cannot be looked up, but what has an address is meant as a place.
            if uses.clone().any(|at| has_pasted_callee(code, at))
                && uses.clone().any(|at| is_addressed(code, at))
            {
                *effect = effect.merge(Effect::of(Access::Address));
            }
        }
    }
    effects
}

fn has_pasted_callee(code: &Code, at: usize) -> bool {
    let opener = code.parent(at);
    code.group(opener) == Group::Call && code.before(opener - 1) == Kind::Paste
}

fn is_addressed(code: &Code, at: usize) -> bool {
    let is_wrapped = code.before(at) == Kind::OpenParen && code.kind(at + 1) == Kind::CloseParen;
    let (before, after) = (
        at - 1 - usize::from(is_wrapped),
        at + 1 + usize::from(is_wrapped),
    );
    code.kind(before) == Kind::Ampersand
        && code.is_unary(before)
        && matches!(code.kind(after), Kind::Comma | Kind::CloseParen)
}

fn is_pasted(code: &Code, at: usize) -> bool {
    code.kind(at + 1) == Kind::Paste
        || code.before(at) == Kind::Hash
        || (code.before(at) == Kind::Paste && code.before(at - 1) != Kind::Comma)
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
