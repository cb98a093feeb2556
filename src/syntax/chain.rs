//! Follows the chain of `->`, `.`, `[]` and `*` that a name starts, to see what is done at its end.
//!
//! Casts and parentheses are looked through, and so are macros that expand to their argument.
//! Calls and arithmetic end the chain. A dereference cancels `&`, but an `&` that the author
//! wrote always gives at least `address`. Inside `sizeof` all else is a read, except a call.

use super::code::{Code, REACH, is_capitals};
use super::effects::{Effect, Indirection, MacroLookup, is_named_as_loop, strength};
use super::token::{Group, Kind};
use super::{Language, Tag};
use crate::model::Access;

/// What is done with a name.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Usage {
    pub effect: Effect,
    /// The member that comes next in the chain.
    pub member: Option<usize>,
    /// The macro that decided the access.
    pub through: Option<usize>,
}

/// Where a name is being judged.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Site {
    Source,
    /// As a macro's parameter. It is argument number `spread` of those that `...` stands for.
    Parameter {
        spread: usize,
    },
}

struct Walk<'a, 'b> {
    code: &'a Code<'b>,
    macros: &'a mut dyn MacroLookup,
    site: Site,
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
}

impl Code<'_> {
    pub fn usage(&self, name: usize, site: Site, macros: &mut dyn MacroLookup) -> Usage {
        if let Some(tag) = self.token(name).tag {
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
        if !self.language.has_expressions() {
            return Usage::default();
        }
        let mut walk = Walk {
            code: self,
            macros,
            site,
            left: name,
            right: name + 1,
            is_inside: self.is_member(name),
            indirection: Indirection::None,
            has_ampersand: false,
            usage: Usage::default(),
            passed: None,
        };
        if (0..REACH / 4).all(|_| walk.step()) {
            walk.record(Access::Unknown);
        }
        walk.finish(name)
    }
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

    /// Takes in every postfix and prefix operator, then one enclosing bracket. False at the end.
    #[inline]
    fn step(&mut self) -> bool {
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
                Kind::Dot | Kind::Arrow if code.kind(next) == Kind::Name => {
                    self.usage.member.get_or_insert(next);
                    self.right += 2;
                }
                Kind::Dot | Kind::Arrow if code.kind(next) == Kind::Edge => {
                    return Some(Access::Unknown);
                }
                Kind::Question | Kind::Not
                    if code.kind(next) == Kind::Dot && !code.language.has_macros() =>
                {
                    self.right += 1
                }
                Kind::Paste => self.right += 2,
                Kind::OpenSquare if !code.starts_statement_by_line(at) => {
                    self.right = code.skip(at)
                }
                Kind::OpenParen
                    if matches!(
                        code.group(at),
                        Group::Call | Group::Loop | Group::Record | Group::Arguments
                    ) =>
                {
                    return Some(Access::Call);
                }
                Kind::OpenAngle if code.kind(code.skip(at)) == Kind::OpenParen => {
                    return Some(Access::Call);
                }
                Kind::Not if code.language == Language::Rust && code.kind(next).is_opener() => {
                    return Some(Access::Call);
                }
                Kind::Path if code.kind(next) == Kind::OpenAngle => self.right += 1,
                Kind::Step
                    if code.language != Language::JavaScript || !code.follows_line_break(at) =>
                {
                    return Some(Access::Modify);
                }
                _ => return None,
            }
            self.indirection = Indirection::Dereferenced;
        }
        Some(Access::Unknown)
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
                Kind::Star if code.is_unary(at) => self.indirection = Indirection::Dereferenced,
                Kind::Ampersand if code.is_unary(at) => {
                    self.indirection = Indirection::Addressed;
                    self.has_ampersand = true;
                }
                Kind::Qualifier if code.language == Language::Rust => {}
                Kind::Storage if code.language == Language::CSharp => {
                    return Some(if code.word(at) == "out" {
                        Access::Write
                    } else {
                        Access::Address
                    });
                }
                Kind::CloseParen if code.group(code.mate(at)) == Group::Cast => {
                    self.left = code.mate(at);
                    continue;
                }
                Kind::Step if !code.starts_statement_by_line(self.left) => {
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
            Kind::Assign if self.may_be_enumerator() => Access::Unknown,
            Kind::Assign => Access::Write,
            Kind::Update => Access::Modify,
            _ if code.group(self.right) == Group::Targets => Access::Write,
            Kind::CloseParen | Kind::Comma if matches!(before, Kind::OpenParen | Kind::Comma) => {
                let opener = code.parent(self.left);
                match code.group(opener) {
                    Group::Call | Group::Loop => return self.argument(opener),
                    Group::Plain if before == Kind::OpenParen && after == Kind::CloseParen => {
                        return self.parenthesis(opener);
                    }
                    _ => Access::Read,
                }
            }
            // `, ## arguments` only drops the comma when there are none.
            Kind::CloseParen if before == Kind::Paste && code.context(self.left) == Group::Call => {
                return self.argument(code.parent(self.left));
            }
            Kind::CloseBrace
                if self.site != Site::Source && code.group(self.left - 1) == Group::MacroBody =>
            {
                self.usage.effect.yields = Some(self.indirection);
                return false;
            }
            // The next line may go on with `= 1`, unless this one has made it an operand.
            Kind::Edge if code.is_fragment() && self.may_be_assigned(before) => Access::Unknown,
            _ => Access::Read,
        };
        self.record(access);
        false
    }

    /// Whether this is a line such as `NAME = 1,` of a list that opened before the fragment.
    fn may_be_enumerator(&self) -> bool {
        let code = self.code;
        code.context(self.left) == Group::Unknown
            && code.language.has_macros()
            && self.right == self.left + 1
            && matches!(code.before(self.left), Kind::Edge | Kind::Comma)
            && code
                .find(self.right, &[Kind::Comma, Kind::Semicolon])
                .is_some_and(|end| code.kind(end) == Kind::Comma)
    }

    fn may_be_assigned(&self, before: Kind) -> bool {
        use Kind::*;
        self.indirection != Indirection::Addressed
            && self.code.language.declares_like_c()
            && matches!(
                before,
                Edge | Semicolon | OpenBrace | CloseBrace | CloseParen | Then | Name
            )
    }

    fn parenthesis(&mut self, opener: usize) -> bool {
        let code = self.code;
        if code.before(opener) == Kind::String && code.language.has_macros() {
            let is_in_memory = code.word(opener - 1).contains(['=', '+', 'm']);
            self.record(if is_in_memory {
                Access::Address
            } else {
                Access::Read
            });
            return false;
        }
        (self.left, self.right) = (code.named_cast(opener).unwrap_or(opener), self.right + 1);
        true
    }

    /// The effect of the call at `opener` on the argument that holds token `at`.
    fn effect_of_call(&mut self, opener: usize, at: usize, spread: usize) -> Option<Effect> {
        let (code, name) = (self.code, opener - 1);
        let may_be_macro = code.kind(name) == Kind::Name
            && code.language.has_macros()
            && !matches!(code.before(name), Kind::Dot | Kind::Arrow | Kind::Paste);
        let position = usize::from(code.token(at).commas) + spread;
        may_be_macro.then(|| self.macros.effect(code.word(name), position))?
    }

    /// The chain is a whole argument of the call at `opener`.
    fn argument(&mut self, opener: usize) -> bool {
        let (code, name) = (self.code, opener - 1);
        let spread = match self.site {
            Site::Parameter { spread } => spread,
            Site::Source => 0,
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
            let is_lone = code.kind(self.left) == Kind::Name
                && self.passed.is_none()
                && !code.is_member(self.right - 1);
            if !is_lone {
                effect = Effect::of(Access::Read);
            } else if effect.tag == Some(Tag::Undecided) {
                effect.tag = Some(code.variable_tag(name));
            } else if effect.tag == Some(Tag::Local)
                && self.site == Site::Source
                && code.context(name) == Group::File
            {
                effect = Effect::of(Access::Read);
            }
        }
        if effect.escapes {
            self.record(Access::Read);
        }
        let yields = effect.yields.take();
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
        (self.left, self.right, self.passed) = (name, code.skip(opener), Some(name));
        true
    }

    /// Whether a callee that we know nothing of is used as only a macro that writes can be.
    fn may_be_written_by(&self, opener: usize) -> bool {
        let code = self.code;
        if !code.language.has_macros() || code.before(opener) != Kind::Name {
            return false;
        }
        let (name, mut after) = (code.word(opener - 1), code.skip(opener));
        let heads_loop = code.group(opener) == Group::Loop || code.kind(after) == Kind::Edge;
        if heads_loop && (is_named_as_loop(name) || code.kind(after) == Kind::OpenBrace) {
            return self.right == self.left + 1 && !is_capitals(code.word(self.left));
        }
        while matches!(code.kind(after), Kind::Dot | Kind::Arrow) && after - opener < REACH {
            after += 2;
        }
        matches!(code.kind(after), Kind::Assign | Kind::Update | Kind::Step)
            && code.token(self.left).commas == 0
            && code.context(opener) != Group::File
            && is_capitals(name)
    }

    fn is_unevaluated(&mut self, name: usize) -> bool {
        let (code, mut inner) = (self.code, name);
        code.ancestors(name).any(|opener| {
            let at = std::mem::replace(&mut inner, opener);
            match code.group(opener) {
                Group::Unevaluated => true,
                Group::Call if self.site != Site::Source => {
                    self.effect_of_call(opener, at, 0) == Some(Effect::default())
                }
                _ => false,
            }
        })
    }

    #[inline]
    fn finish(mut self, name: usize) -> Usage {
        let access = self.usage.effect.access;
        if self.site != Site::Source {
            if access != Some(Access::Call) && self.is_unevaluated(name) {
                return Usage::default();
            }
            return self.usage;
        }
        let mut access = access.unwrap_or(Access::Read);
        if !matches!(access, Access::Read | Access::Call) && self.is_unevaluated(name) {
            (access, self.usage.effect.tag) = (Access::Read, None);
        }
        if self.has_ampersand && strength(access) <= strength(Access::Address) {
            (access, self.usage.through) = (Access::Address, None);
        }
        if access == Access::Read {
            self.usage.through = None;
        }
        self.usage.effect.access = Some(access);
        self.usage
    }
}
