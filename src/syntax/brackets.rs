//! Says what a pair of brackets holds, where no declaration has said so already.

use super::code::{Code, REACH, looks_like_type};
use super::token::{Group, Kind};
use super::{Language, Tag};

impl Code<'_> {
    /// The name that a call's parenthesis follows.
    #[inline]
    pub fn callee(&self, opener: usize) -> Option<usize> {
        let mut name = opener.wrapping_sub(1);
        match self.kind(name) {
            Kind::Name => return Some(name),
            Kind::Not if self.language == Language::Rust => name -= 1,
            Kind::CloseAngle => {
                name = self.mate(name) - 1;
                name -= usize::from(self.kind(name) == Kind::Path);
            }
            // `(*handler)(…)`
            Kind::CloseParen if self.group(self.mate(name)) == Group::Plain => name -= 1,
            _ => return None,
        }
        (self.kind(name) == Kind::Name).then_some(name)
    }

    pub fn read_parenthesis(&mut self, opener: usize) -> Group {
        let before = opener - 1;
        match self.kind(before) {
            Kind::Control => Group::Control,
            Kind::Sizeof | Kind::Typeof => Group::Unevaluated,
            Kind::Storage if self.before(before) == Kind::Control => Group::Control,
            Kind::Attribute | Kind::Qualifier | Kind::Goto if self.language.has_macros() => {
                Group::Claimed
            }
            Kind::String => Group::Plain,
            Kind::CloseAngle if self.named_cast(opener).is_some() => Group::Plain,
            Kind::CloseAngle => Group::Call,
            Kind::Not if self.language == Language::Rust && self.before(before) == Kind::Name => {
                Group::Call
            }
            _ if self.ends_operand(before) && !self.starts_statement_by_line(opener) => Group::Call,
            _ if self.language.declares_like_c() && self.is_cast(opener) => {
                self.mention(opener + 1..self.mate(opener));
                Group::Cast
            }
            _ => Group::Plain,
        }
    }

    /// The keyword of C++'s `static_cast<T>(…)`, given its parenthesis.
    pub fn named_cast(&self, opener: usize) -> Option<usize> {
        let keyword = self.mate(opener - 1).wrapping_sub(1);
        (self.before(opener) == Kind::CloseAngle && self.kind(keyword) == Kind::Keyword)
            .then_some(keyword)
    }

    pub fn is_cast(&self, opener: usize) -> bool {
        let (first, closer) = (opener + 1, self.mate(opener));
        if self.kind(first).starts_type() {
            return true;
        }
        if self.kind(first) != Kind::Name || self.kind(closer) != Kind::CloseParen {
            return false;
        }
        let (last, next) = (self.before(closer), self.kind(closer + 1));
        let second = self.kind(first + 1);
        if last == Kind::Star
            || second.starts_type()
            || (second == Kind::Name && closer == first + 2)
        {
            return true;
        }
        let is_lone = closer == first + 1;
        if !is_lone && self.language == Language::C {
            return false;
        }
        // Outside macros, nobody puts a lone variable in parentheses.
        let is_plain_code = is_lone && !self.in_directive(opener);
        let is_type = || is_lone && looks_like_type(self.word(first));
        match next {
            Kind::Name | Kind::Number | Kind::String | Kind::Tilde | Kind::Not | Kind::Sizeof => {
                true
            }
            Kind::OpenBrace => is_lone,
            Kind::OpenParen => is_plain_code || is_type(),
            Kind::Star | Kind::Ampersand => {
                is_type() || (is_plain_code && self.touches_previous(closer + 2))
            }
            Kind::Step => self.kind(closer + 2) == Kind::Name,
            _ => false,
        }
    }

    pub fn read_brace(&self, opener: usize) -> Group {
        let before = opener - 1;
        match self.kind(before) {
            Kind::OpenParen if self.language.has_macros() => Group::Block,
            Kind::Assign | Kind::CloseSquare if self.language.declares_like_c() => {
                Group::Initializer
            }
            Kind::CloseParen => match self.group(self.mate(before)) {
                Group::Cast => Group::Initializer,
                Group::Call if self.is_anonymous_class(self.mate(before)) => Group::Record,
                _ => Group::Block,
            },
            _ if self.context(opener) == Group::Initializer => Group::Initializer,
            _ => Group::Block,
        }
    }

    fn is_anonymous_class(&self, arguments: usize) -> bool {
        self.language == Language::Java && self.callee(arguments).is_some()
    }

    /// Pairs the `<` and `>` of generics, so that they are not taken for comparisons.
    pub fn pair_angles(&mut self) {
        let mut pairs = Vec::new();
        for at in 1..self.tokens.len() {
            if self.kind(at) == Kind::Less && self.find_angles(at, &mut pairs) {
                for &(opener, closer) in &pairs {
                    (self.tokens[opener].kind, self.tokens[opener].mate) =
                        (Kind::OpenAngle, closer as u32);
                    (self.tokens[closer].kind, self.tokens[closer].mate) =
                        (Kind::CloseAngle, opener as u32);
                }
                for inside in (at + 1..self.mate(at)).take(REACH) {
                    self.tag(inside, Tag::Mention);
                    if self.kind(inside) == Kind::Comma {
                        self.set_group(inside, Group::Claimed);
                    }
                }
            }
        }
    }

    /// Whether the `<` at `first` opens generics. If so, `pairs` holds it and those inside it.
    fn find_angles(&self, first: usize, pairs: &mut Vec<(usize, usize)>) -> bool {
        let before = self.before(first);
        let is_certain = matches!(before, Kind::Template | Kind::Storage | Kind::Path)
            || (before == Kind::Keyword && self.touches_previous(first));
        let is_likely = before == Kind::Name && self.touches_previous(first);
        let starts_member = self.language == Language::Java
            && matches!(
                before,
                Kind::Semicolon | Kind::OpenBrace | Kind::CloseBrace | Kind::Dot
            );
        if !is_certain && !is_likely && !starts_member {
            return false;
        }
        pairs.clear();
        let mut depth = 0;
        for at in self.siblings(first).take(REACH) {
            match self.kind(at) {
                Kind::Less
                    if at == first
                        || self.touches_previous(at)
                        || self.before(at) == Kind::Template =>
                {
                    pairs.push((at, 0));
                    depth += 1;
                }
                Kind::Greater => {
                    if let Some(pair) = pairs.iter_mut().rfind(|pair| pair.1 == 0) {
                        pair.1 = at;
                    }
                    depth -= 1;
                    if depth == 0 {
                        return true;
                    }
                }
                Kind::Semicolon | Kind::Update | Kind::Arrow => break,
                Kind::OpenBrace if self.language != Language::JavaScript => break,
                Kind::And | Kind::Operator if !is_certain && self.touches_previous(at) => {
                    let is_lifetime = self.word(at) == "'";
                    if !is_lifetime && self.kind(at + 1) == Kind::Name {
                        break;
                    }
                }
                _ => {}
            }
        }
        false
    }
}
