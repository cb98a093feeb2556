//! Follows the chain of `->`, `.`, `[]` and `*` that a name starts, to see what is done at its end.
//!
//! Casts and parentheses are looked through, and so are macros that expand to their argument.
//! Calls and arithmetic end the chain. A dereference cancels `&`, but an `&` that the author
//! wrote always gives at least `address`. Inside `sizeof` all else is a read, except a call.

use super::effect::{Effect, Indirection, MacroLookup, strength};
use super::streams::is_extracted;
use crate::model::Access;
use crate::syntax::Tag;
use crate::syntax::conventions::{is_capitals, is_named_as_loop};
use crate::syntax::structure::named_cast;
use crate::syntax::tokens::{Code, Group, REACH, TokenKind};

/// What is done with a name.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub effect: Effect,
    /// The member that comes next in the chain.
    pub member: Option<usize>,
    /// The macro that decided the access.
    pub through: Option<usize>,
    /// The chain is what its argument of a function points to, as `p->a` is in `f(p->a + n)` and `n` is not.
    /// Or it is the object of a method.
    pub is_pointed_to: bool,
}

/// As what a name is being judged.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Viewpoint {
    /// As a hit, whose label is wanted.
    Source,
    /// As a macro's parameter. It is argument number `spread` of those that `...` stands for.
    MacroParameter { spread: usize },
}

struct Walk<'a, 'b> {
    code: &'a Code<'b>,
    macros: &'a mut dyn MacroLookup,
    viewpoint: Viewpoint,
    /// The chain so far is the tokens `left..right`.
    left: usize,
    right: usize,
    /// Whether `left` is still a member, whose holder has not been looked for.
    is_inside: bool,
    indirection: Indirection,
    has_ampersand: bool,
    usage: Usage,
    /// The last macro that the chain passed through.
    passed: Option<usize>,
    /// The chain has been given another type, by a macro or within one.
    is_retyped: bool,
}

pub fn usage(
    code: &Code,
    name: usize,
    viewpoint: Viewpoint,
    macros: &mut dyn MacroLookup,
) -> Usage {
    if let Some(tag) = code.token(name).tag {
        let effect = Effect {
            access: tag.access(),
            tag: Some(tag),
            ..Effect::default()
        };
        return Usage {
            effect,
            ..Usage::default()
        };
    }
    if !code.traits.has_expressions {
        return Usage::default();
    }
    let mut walk = Walk {
        code,
        macros,
        viewpoint,
        left: name,
        right: name + 1,
        is_inside: code.is_member(name)
            || (code.traits.has_references && code.before(name) == TokenKind::Path),
        indirection: Indirection::None,
        has_ampersand: false,
        usage: Usage::default(),
        passed: None,
        is_retyped: false,
    };
    if (0..REACH / 4).all(|_| walk.widen()) {
        walk.record(Access::Unknown);
    }
    walk.finish(name)
}

impl Walk<'_, '_> {
    fn record(&mut self, access: Access) {
        let is_address = self.indirection == Indirection::Addressed && access == Access::Read;
        let effect = Effect {
            escapes: self.indirection == Indirection::None,
            ..Effect::of(if is_address { Access::Address } else { access })
        };
        self.apply(effect, self.passed);
    }

    fn apply(&mut self, effect: Effect, through: Option<usize>) {
        let merged = self.usage.effect.merge(effect);
        if merged.access != self.usage.effect.access {
            self.usage.through = through;
        }
        self.usage.effect = merged;
    }

    /// Takes in every postfix and prefix operator, then one enclosing bracket. Says whether the chain goes on.
    #[inline]
    fn widen(&mut self) -> bool {
        match self.postfix().or_else(|| self.prefix()) {
            Some(access) => {
                self.record(access);
                false
            }
            None => self.enclosure(),
        }
    }

    #[inline]
    fn postfix(&mut self) -> Option<Access> {
        let code = self.code;
        for _ in 0..REACH {
            let (at, next) = (self.right, self.right + 1);
            match code.kind(at) {
                TokenKind::Dot | TokenKind::Arrow if code.kind(next) == TokenKind::Name => {
                    if !self.is_retyped {
                        self.usage.member.get_or_insert(next);
                    }
                    self.right += 2;
                }
                // `x->~T()`
                TokenKind::Dot | TokenKind::Arrow if code.kind(next) == TokenKind::Tilde => {
                    return Some(Access::Call);
                }
                // `x->` at the end of a fragment.
                TokenKind::Dot | TokenKind::Arrow if code.kind(next) == TokenKind::Edge => {
                    return Some(Access::Unknown);
                }
                // `x?.a` and `x!.a`
                TokenKind::Question | TokenKind::Not
                    if code.kind(next) == TokenKind::Dot && !code.traits.has_macros =>
                {
                    self.right += 1
                }
                // `x##suffix`
                TokenKind::Paste => self.right += 2,
                TokenKind::OpenSquare if !code.starts_statement_by_line(at) => {
                    self.right = code.skip(at)
                }
                TokenKind::OpenParen
                    if matches!(
                        code.group(at),
                        Group::Call | Group::Loop | Group::Record | Group::Arguments
                    ) =>
                {
                    self.usage.is_pointed_to = self.usage.member.is_some()
                        && (code.traits.has_classes || !code.traits.has_macros);
                    return Some(self.access_of_callee(at));
                }
                // `x<T>(…)`
                TokenKind::OpenAngle if code.kind(code.skip(at)) == TokenKind::OpenParen => {
                    return Some(Access::Call);
                }
                // `x!(…)`
                TokenKind::Not if code.traits.has_bang_macros && code.kind(next).is_opener() => {
                    return Some(Access::Call);
                }
                // `x::<T>`
                TokenKind::Path if code.kind(next) == TokenKind::OpenAngle => self.right += 1,
                TokenKind::Increment
                    if !code.traits.line_starts_with_increment || !code.follows_line_break(at) =>
                {
                    return Some(Access::Modify);
                }
                _ => return None,
            }
            self.indirection = Indirection::Dereferenced;
        }
        Some(Access::Unknown)
    }

    /// `PEER(x) = 0` and `COUNT(x)++` can only be macros that stand for a place, which they change.
    fn access_of_callee(&mut self, opener: usize) -> Access {
        let code = self.code;
        let access = match code.kind(code.skip(opener)) {
            TokenKind::Assign => Access::Write,
            TokenKind::Update | TokenKind::Increment => Access::Modify,
            _ => return Access::Call,
        };
        let is_whole_place =
            self.right == self.left + 1 && code.before(self.left) != TokenKind::Star;
        let effect = self.effect_of_call(opener, opener + 1, 0);
        // `DEFINE_THING(T, name) = 1;` is a declaration.
        let declares =
            code.context(opener) == Group::File || effect.is_some_and(|it| it.tag.is_some());
        if is_whole_place && effect.is_some() && !declares {
            access
        } else {
            Access::Call
        }
    }

    #[inline]
    fn prefix(&mut self) -> Option<Access> {
        let code = self.code;
        if std::mem::take(&mut self.is_inside) {
            self.left = code.operand_start(self.left);
        }
        for _ in 0..REACH {
            let at = self.left - 1;
            match code.kind(at) {
                TokenKind::Star if code.is_unary(at) => {
                    self.indirection = Indirection::Dereferenced
                }
                TokenKind::Ampersand if code.is_unary(at) => {
                    self.indirection = Indirection::Addressed;
                    self.has_ampersand = true;
                }
                // `&mut x`
                TokenKind::Qualifier if code.traits.has_qualified_borrows => {}
                // `out x` and `ref x`
                TokenKind::Storage if code.traits.has_out_arguments => {
                    return Some(if code.word(at) == "out" {
                        Access::Write
                    } else {
                        Access::Address
                    });
                }
                // `*(T *)x`
                TokenKind::CloseParen if code.group(code.mate(at)) == Group::Cast => {
                    self.left = code.mate(at);
                    // `(struct s *)x`, but not the `(volatile typeof(x) *)` that keeps the type.
                    self.is_retyped |= self.viewpoint != Viewpoint::Source
                        && code.find(self.left + 1, &[TokenKind::Typeof]).is_none();
                    continue;
                }
                TokenKind::Increment if !code.starts_statement_by_line(self.left) => {
                    return Some(Access::Modify);
                }
                _ => return None,
            }
            self.left = at;
        }
        Some(Access::Unknown)
    }

    /// Looks at what surrounds the finished operand. True if the chain goes on outside it.
    #[inline]
    fn enclosure(&mut self) -> bool {
        let code = self.code;
        let (before, after) = (code.before(self.left), code.kind(self.right));
        let access = match after {
            TokenKind::Assign if self.may_be_enumerator() => Access::Unknown,
            TokenKind::Assign => Access::Write,
            TokenKind::Update => Access::Modify,
            // `x, y = pair` and `T { x: 1 }`
            _ if code.group(self.right) == Group::Targets => Access::Write,
            // `f(a, x)` and `(x)`
            TokenKind::CloseParen | TokenKind::Comma
                if matches!(before, TokenKind::OpenParen | TokenKind::Comma) =>
            {
                let opener = code.parent(self.left);
                match code.group(opener) {
                    Group::Call | Group::Loop => return self.argument(opener),
                    Group::Plain
                        if before == TokenKind::OpenParen && after == TokenKind::CloseParen =>
                    {
                        return self.parenthesis(opener);
                    }
                    _ => Access::Read,
                }
            }
            _ if code.traits.has_references && is_extracted(code, self.left..self.right) => {
                Access::Write
            }
            // `f(a, x + 1)`
            TokenKind::Operator if matches!(before, TokenKind::OpenParen | TokenKind::Comma) => {
                if matches!(code.word(self.right), "+" | "-") {
                    self.note_argument(code.parent(self.left));
                }
                Access::Read
            }
            // `, ## arguments` only drops the comma when there are none.
            TokenKind::CloseParen
                if before == TokenKind::Paste && code.context(self.left) == Group::Call =>
            {
                return self.argument(code.parent(self.left));
            }
            // The chain is the macro's whole body: `#define FIRST(x) (x)->a`.
            TokenKind::CloseBrace
                if self.viewpoint != Viewpoint::Source
                    && code.group(self.left - 1) == Group::MacroBody =>
            {
                self.usage.effect.yields = Some(self.indirection);
                self.usage.effect.retypes = self.is_retyped || self.usage.member.is_some();
                return false;
            }
            // The next line may go on with `= 1`, unless this one has made it an operand.
            TokenKind::Edge if code.is_fragment() && self.may_be_assigned(before) => {
                Access::Unknown
            }
            _ => Access::Read,
        };
        self.record(access);
        false
    }

    /// Whether this is a line such as `NAME = 1,` of a list that opened before the fragment.
    fn may_be_enumerator(&self) -> bool {
        let code = self.code;
        code.context(self.left) == Group::Unknown
            && code.traits.has_macros
            && self.right == self.left + 1
            && matches!(code.before(self.left), TokenKind::Edge | TokenKind::Comma)
            && code
                .find(self.right, &[TokenKind::Comma, TokenKind::Semicolon])
                .is_some_and(|end| code.kind(end) == TokenKind::Comma)
    }

    /// Whether the chain starts a statement, and so is not like that of `a + x`.
    fn may_be_assigned(&self, before: TokenKind) -> bool {
        use TokenKind::*;
        self.indirection != Indirection::Addressed
            && self.code.traits.declares_like_c
            && matches!(
                before,
                Edge | Semicolon | OpenBrace | CloseBrace | CloseParen | Then | Name
            )
    }

    fn parenthesis(&mut self, opener: usize) -> bool {
        let code = self.code;
        // An operand of `asm`: `"=r" (x)`.
        if code.before(opener) == TokenKind::String && code.traits.has_macros {
            let is_in_memory = code.word(opener - 1).contains(['=', '+', 'm']);
            self.record(if is_in_memory {
                Access::Address
            } else {
                Access::Read
            });
            return false;
        }
        self.left = named_cast(code, opener).unwrap_or(opener);
        self.right += 1;
        true
    }

    /// The effect of the call at `opener` on the argument that holds token `at`.
    fn effect_of_call(&mut self, opener: usize, at: usize, spread: usize) -> Option<Effect> {
        let (code, name) = (self.code, opener - 1);
        let may_be_macro = code.kind(name) == TokenKind::Name
            && code.traits.has_macros
            && !matches!(
                code.before(name),
                TokenKind::Dot | TokenKind::Arrow | TokenKind::Paste
            );
        let position = usize::from(code.token(at).commas) + spread;
        may_be_macro.then(|| self.macros.effect(code.word(name), position))?
    }

    fn note_argument(&mut self, opener: usize) {
        let code = self.code;
        // `ops->read(a, b)` is no function that is known by its name.
        self.usage.is_pointed_to |= self.passed.is_none()
            && code.group(opener) == Group::Call
            && code.traits.has_macros
            && !code.is_member(opener - 1);
    }

    /// The chain is a whole argument of the call at `opener`.
    fn argument(&mut self, opener: usize) -> bool {
        self.note_argument(opener);
        let (code, name) = (self.code, opener - 1);
        // `std::tie(a, b) = pair`
        if code.traits.has_references
            && code.word(name) == "tie"
            && code.kind(code.skip(opener)) == TokenKind::Assign
        {
            self.record(Access::Write);
            return false;
        }
        let spread = match self.viewpoint {
            Viewpoint::MacroParameter { spread } => spread,
            Viewpoint::Source => 0,
        };
        let Some(mut effect) = self.effect_of_call(opener, self.left, spread) else {
            let is_open =
                self.indirection != Indirection::Addressed && self.may_be_written_by(opener);
            self.record(if is_open {
                Access::Unknown
            } else {
                Access::Read
            });
            return false;
        };
        if effect.access == Some(Access::Declare) {
            let is_lone = code.kind(self.left) == TokenKind::Name
                && self.passed.is_none()
                && !code.is_member(self.right - 1);
            if !is_lone {
                // `DECLARE(a->x)` can declare nothing.
                effect = Effect::of(Access::Read);
            } else if effect.tag == Some(Tag::Undecided) {
                effect.tag = Some(code.variable_tag(name));
            } else if effect.tag == Some(Tag::Local)
                && self.viewpoint == Viewpoint::Source
                && code.context(name) == Group::File
            {
                // `DEFINE_GETTER(x)` at the top level has its local in a function that is not seen.
                effect = Effect::of(Access::Read);
            }
        }
        if effect.escapes {
            self.record(Access::Read);
        }
        let yields = effect.yields.take();
        self.is_retyped |= std::mem::take(&mut effect.retypes);
        self.apply(
            Effect {
                escapes: false,
                ..effect
            },
            Some(name),
        );
        let Some(indirection) = yields else {
            return false;
        };
        if indirection != Indirection::None {
            self.indirection = indirection;
        }
        self.left = name;
        self.right = code.skip(opener);
        self.passed = Some(name);
        true
    }

    /// Whether a callee that we know nothing of is used as only a macro that writes can be.
    fn may_be_written_by(&self, opener: usize) -> bool {
        let code = self.code;
        if !code.traits.has_macros || code.before(opener) != TokenKind::Name {
            return false;
        }
        let (name, mut after) = (code.word(opener - 1), code.skip(opener));
        let heads_loop = code.group(opener) == Group::Loop || code.kind(after) == TokenKind::Edge;
        // `for_each_thing(x, list) {`
        if heads_loop && (is_named_as_loop(name) || code.kind(after) == TokenKind::OpenBrace) {
            return self.right == self.left + 1 && !is_capitals(code.word(self.left));
        }
        // `PRIVATE(x)->a = 1`
        while matches!(code.kind(after), TokenKind::Dot | TokenKind::Arrow)
            && after - opener < REACH
        {
            after += 2;
        }
        matches!(
            code.kind(after),
            TokenKind::Assign | TokenKind::Update | TokenKind::Increment
        ) && code.token(self.left).commas == 0
            && code.context(opener) != Group::File
            && is_capitals(name)
    }

    /// Whether a name is within `sizeof(…)`, or within an argument that a macro drops.
    fn is_unevaluated(&mut self, name: usize) -> bool {
        let (code, mut inner) = (self.code, name);
        code.ancestors(name).any(|opener| {
            let at = std::mem::replace(&mut inner, opener);
            match code.group(opener) {
                Group::Unevaluated => true,
                Group::Call if self.viewpoint != Viewpoint::Source => {
                    self.effect_of_call(opener, at, 0) == Some(Effect::default())
                }
                _ => false,
            }
        })
    }

    #[inline]
    fn finish(mut self, name: usize) -> Usage {
        let access = self.usage.effect.access;
        if self.viewpoint != Viewpoint::Source {
            if access != Some(Access::Call) && self.is_unevaluated(name) {
                return Usage::default();
            }
            return self.usage;
        }
        let mut access = access.unwrap_or(Access::Read);
        if !matches!(access, Access::Read | Access::Call) && self.is_unevaluated(name) {
            access = Access::Read;
            self.usage.effect.tag = None;
        }
        // `&x` is an address whatever a macro reads through it.
        if self.has_ampersand && strength(access) <= strength(Access::Address) {
            access = Access::Address;
            self.usage.through = None;
        }
        if access == Access::Read {
            self.usage.through = None;
        }
        self.usage.effect.access = Some(access);
        self.usage
    }
}
