//! One pass over the tokens that finds where statements start, and hands each to the rules for
//! declarations. Those look ahead at their own depth only, so nothing recurses.

use super::code::Code;
use super::token::{Group, Kind};
use super::{Language, Tag, keyword_led};

impl Code<'_> {
    /// Gives every bracket its group, and every declared name its tag.
    pub fn read_structure(&mut self) {
        use Language::*;
        if matches!(self.language, Cpp | Java | CSharp | Rust | JavaScript) {
            self.pair_angles();
        }
        if self.language.declares_like_c() {
            self.read_statements();
        } else if self.language.has_expressions() {
            keyword_led::read(self);
        }
    }

    pub fn read_bracket(&mut self, opener: usize) {
        if self.group(opener) == Group::Unread {
            let group = match self.kind(opener) {
                Kind::OpenParen => self.read_parenthesis(opener),
                Kind::OpenBrace => self.read_brace(opener),
                _ => Group::Plain,
            };
            self.set_group(opener, group);
        }
    }

    fn read_statements(&mut self) {
        self.statement(1);
        for at in 1..self.tokens.len() {
            let next = at + 1;
            match self.kind(at) {
                Kind::OpenParen | Kind::OpenBrace | Kind::OpenSquare => {
                    self.read_bracket(at);
                    self.item(next, self.group(at));
                }
                Kind::Comma if self.group(at) != Group::Claimed => match self.context(at) {
                    Group::Block | Group::File | Group::Control | Group::MacroBody => {}
                    context => self.item(next, context),
                },
                Kind::Semicolon if self.context(at) == Group::Enum => {
                    // Java's constants are followed by ordinary members.
                    self.set_group(self.parent(at), Group::Record);
                    self.statement(next);
                }
                Kind::Semicolon if self.context(at) != Group::Control => self.statement(next),
                Kind::CloseBrace => match self.group(self.mate(at)) {
                    Group::Block | Group::File | Group::Unknown => self.statement(next),
                    Group::Record | Group::Enum if !self.language.has_macros() => {
                        self.statement(next)
                    }
                    _ => {}
                },
                Kind::CloseParen
                    if matches!(self.group(self.mate(at)), Group::Control | Group::Loop) =>
                {
                    self.statement(next);
                }
                // A label, or the end of a macro call that needs no semicolon.
                Kind::Colon | Kind::CloseParen if self.group(at) == Group::Claimed => {
                    self.statement(next)
                }
                Kind::Then => self.statement(next),
                // A lambda's only parameter.
                Kind::FatArrow if matches!(self.before(at - 1), Kind::OpenParen | Kind::Assign) => {
                    self.tag(at - 1, Tag::Argument)
                }
                Kind::Namespace if self.word(at - 1) != "using" => self.namespace(at),
                Kind::Keyword
                    if self.kind(next + 1) == Kind::Assign
                        && matches!(self.word(at), "using" | "concept") =>
                {
                    self.tag(next, Tag::Typedef)
                }
                Kind::Goto => self.tag(next, Tag::Mention),
                Kind::Record | Kind::Enum => self.tag(next, Tag::Mention),
                Kind::Path => self.tag(at - 1, Tag::Mention),
                _ => {}
            }
        }
    }

    /// Reads what follows an opening bracket or a comma.
    #[inline]
    fn item(&mut self, at: usize, context: Group) {
        match context {
            Group::Enum => self.enumerator(at),
            Group::Call | Group::Loop if self.kind(at).starts_type() => self.declaration(at),
            Group::Arguments | Group::Parameters => self.declaration(at),
            Group::Control if self.may_declare_in_control(at) => self.declaration(at),
            Group::File | Group::Unknown | Group::Block | Group::Record | Group::MacroBody => {
                self.statement(at);
            }
            _ => {}
        }
    }

    fn may_declare_in_control(&self, at: usize) -> bool {
        self.language != Language::C || self.word(at - 2) == "for"
    }

    fn enumerator(&mut self, mut at: usize) {
        while self.kind(at) == Kind::At {
            at += 2;
            at = if self.kind(at) == Kind::OpenParen {
                self.skip(at)
            } else {
                at
            };
        }
        if self.kind(at) == Kind::OpenSquare {
            at = self.skip(at);
        }
        if self.kind(at + 1) != Kind::OpenParen || self.language == Language::Java {
            self.tag(at, Tag::Enumerator);
        }
    }

    #[inline]
    fn statement(&mut self, at: usize) {
        match (self.kind(at), self.kind(at + 1)) {
            (Kind::Name, Kind::Arrow | Kind::Assign | Kind::Update) => {}
            (Kind::Case, _) => {
                if let Some(colon) = self.find(at, &[Kind::Colon, Kind::Semicolon, Kind::FatArrow])
                {
                    self.set_group(colon, Group::Claimed);
                }
            }
            (Kind::Storage, Kind::Colon) => self.set_group(at + 1, Group::Claimed),
            (Kind::Name, Kind::Colon) => self.label(at),

            (Kind::Extern, Kind::String) if self.kind(at + 2) == Kind::OpenBrace => {
                self.set_group(at + 2, Group::File);
            }

            (Kind::Control | Kind::Then | Kind::Keyword, _) => {}
            _ => self.declaration(at),
        }
    }

    fn label(&mut self, name: usize) {
        // In a fragment, an indented `name :` is more likely the middle of `?:`.
        let is_label = match self.context(name) {
            Group::Block => true,
            Group::Unknown => self.touches_previous(name + 1) && self.follows_line_break(name + 2),
            _ => false,
        };
        if is_label {
            self.tag(name, Tag::Label);
        }
        if is_label || self.kind(name + 2) != Kind::Number {
            self.set_group(name + 1, Group::Claimed);
        }
    }

    pub fn namespace(&mut self, keyword: usize) {
        let name = self.joined_end(keyword + 1, &[Kind::Path, Kind::Dot]) - 1;
        self.tag(name, Tag::Namespace);
        if let Some(body) = self.find(keyword, &[Kind::OpenBrace, Kind::Semicolon]) {
            self.set_group(body, Group::File);
        }
    }
}
