//! Tells a C-style list of parameters from the arguments of a call.

use super::Language;
use super::code::{Code, REACH, is_capitals, looks_like_type};
use super::token::{Group, Kind};

impl Code<'_> {
    /// A constructor, a function of implicit `int`, or one whose type is on an unseen line.
    pub fn is_untyped_function(&self, name: usize, opener: usize) -> bool {
        let after = self.kind(self.skip(opener));
        let context = self.context(name);
        if is_capitals(self.word(name)) && self.language.has_macros() {
            return false;
        }
        match context {
            Group::Record if self.language != Language::C => {
                !self.word(name).starts_with("__") || after != Kind::Semicolon
            }
            Group::File if after == Kind::OpenBrace => true,
            Group::File
                if self.language == Language::Cpp
                    && matches!(self.before(name), Kind::Path | Kind::Tilde) =>
            {
                true
            }
            Group::File if self.old_style_body(opener).is_some() => true,
            Group::File | Group::Unknown => {
                let (first, second) = (opener + 1, opener + 2);
                let is_void = self.kind(second) == Kind::CloseParen && self.word(first) == "void";
                (after != Kind::Semicolon
                    || (context == Group::Unknown && self.kind(first).starts_type()))
                    && (is_void || self.names_first_parameter(opener))
            }
            _ => false,
        }
    }

    /// Whether a parenthesis starts with a type followed by a name.
    fn names_first_parameter(&self, opener: usize) -> bool {
        let mut words = 0;
        for at in self.siblings(opener + 1).take(REACH) {
            match self.kind(at) {
                Kind::Comma => break,
                Kind::Star if words > 0 && self.is_spaced_as_pointer(at) => {}
                Kind::Name => words += 1,
                Kind::Type => words = 1,
                Kind::Qualifier | Kind::Record | Kind::Enum => {}
                _ => return false,
            }
        }
        words >= 2
    }

    /// Whether a parenthesis holds parameters rather than values.
    pub fn declares_parameters(&self, opener: usize) -> bool {
        let first = opener + 1;
        let second = self.joined_end(first, &[Kind::Path]);
        self.kind(first).starts_type()
            || self.kind(first) == Kind::Name
                && match self.kind(second) {
                    Kind::Star | Kind::Ampersand | Kind::And => {
                        self.kind(second + 1) != Kind::Number && self.is_spaced_as_pointer(second)
                    }
                    Kind::Name | Kind::OpenAngle => true,
                    kind => kind.starts_type() || looks_like_type(self.word(first)),
                }
    }

    /// `type *name` and `type* name`, but neither `a * b` nor `a*b`.
    pub fn is_spaced_as_pointer(&self, star: usize) -> bool {
        self.touches_previous(star) != self.touches_previous(star + 1)
            || self.kind(star + 1) != Kind::Name && self.kind(star + 1) != Kind::OpenParen
            || self.before(star) != Kind::Name
            || looks_like_type(self.word(star - 1))
    }

    /// The body of a K&R function, whose parameters are declared after their parenthesis.
    pub fn old_style_body(&self, opener: usize) -> Option<usize> {
        let after = self.skip(opener);
        let next = self.kind(after);
        let may_be = self.language == Language::C
            && (next.starts_type() || matches!(next, Kind::Name | Kind::Storage))
            && self.kind(opener + 1) == Kind::Name
            && matches!(self.kind(opener + 2), Kind::Comma | Kind::CloseParen);
        may_be
            .then(|| self.find(after, &[Kind::OpenBrace, Kind::Assign]))?
            .filter(|&body| self.before(body) == Kind::Semicolon)
    }
}
