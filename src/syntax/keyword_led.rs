//! Declarations that start with a keyword: those of Go, Rust, JavaScript and Python.

use super::code::{Code, REACH};
use super::token::{Group, Kind};
use super::{Language, Tag};

pub(super) fn read(code: &mut Code) {
    // Python's open blocks: their indentation, and their function if they are one.
    let mut blocks = Vec::new();
    for at in 1..code.first_directive {
        if code.language == Language::Python {
            code.follow_indentation(at, &mut blocks);
        }
        // A method may have a reserved name: `delete() { … }`.
        if code.language == Language::JavaScript
            && code.kind(at).is_keyword()
            && code.kind(at + 1) == Kind::OpenParen
            && code.starts_class_member(at)
        {
            code.tokens[at].kind = Kind::Name;
        }
        match code.kind(at) {
            Kind::OpenParen | Kind::OpenSquare | Kind::OpenBrace => {
                code.read_bracket(at);
                code.field(at + 1);
            }
            Kind::Comma | Kind::Semicolon => code.field(at + 1),
            Kind::Function => code.keyword_function(at),
            Kind::Let => code.binding(at),
            Kind::Record | Kind::Enum => code.keyword_type(at),
            Kind::Typedef => code.type_alias(at),
            Kind::Namespace if code.language == Language::Go => code.tag(at + 1, Tag::Namespace),
            Kind::Namespace => code.namespace(at),
            Kind::Control if code.word(at) == "for" => code.loop_variables(at),
            Kind::Goto => code.tag(at + 1, Tag::Mention),
            Kind::Keyword if code.word(at) == "impl" => code.implementation(at),
            Kind::Path if code.kind(at + 1) != Kind::OpenAngle => code.tag(at - 1, Tag::Mention),
            Kind::FatArrow if code.language == Language::JavaScript => code.arrow_function(at),
            Kind::Assign => code.assignment(at),
            Kind::Colon => code.colon(at),
            Kind::Operator if code.language == Language::Rust => code.closure(at),
            Kind::Keyword if code.language == Language::Python && code.word(at) == "as" => {
                code.set_group(at + 2, Group::Targets)
            }
            Kind::Name => code.contextual(at),
            _ => {}
        }
    }
}

impl Code<'_> {
    /// The last token of the statement or list item that `from` is in.
    pub fn item_end(&self, from: usize) -> usize {
        let ends_before = |at: usize| {
            matches!(self.kind(at), Kind::Comma | Kind::Semicolon)
                || (at > from
                    && self.starts_statement_by_line(at)
                    && self.may_end_line(at - 1)
                    && self.kind(at) != Kind::Dot)
        };
        let last = self
            .siblings(from)
            .take(REACH)
            .take_while(|&at| !ends_before(at))
            .last();
        last.map_or(from, |last| self.skip(last) - 1)
    }

    fn may_end_line(&self, at: usize) -> bool {
        self.ends_operand(at) || matches!(self.kind(at), Kind::CloseBrace | Kind::CloseAngle)
    }

    /// Whether a token is the first of a line, or of what a bracket, comma or semicolon starts.
    pub fn starts_item(&self, at: usize) -> bool {
        self.before(at).is_opener()
            || matches!(self.before(at), Kind::Comma | Kind::Semicolon | Kind::Edge)
            || (self.starts_statement_by_line(at) && self.may_end_line(at - 1))
    }

    /// Tags the names that a pattern such as `(a, Some(b))` or `{ a, b: c }` binds.
    pub fn bind(&mut self, first: usize, last: usize, tag: Tag) {
        for at in first..=last.min(first + REACH) {
            let is_path = matches!(
                self.kind(at + 1),
                Kind::OpenParen | Kind::OpenBrace | Kind::Path | Kind::Dot
            );
            let is_key = self.kind(at + 1) == Kind::Colon;
            let is_variant =
                self.language == Language::Rust && self.word(at).starts_with(char::is_uppercase);
            let is_value = matches!(self.before(at), Kind::Assign | Kind::Dot | Kind::Path)
                || self.word(at - 1) == "'";
            if first == last || !(at < last && (is_path || is_key) || is_variant || is_value) {
                self.tag(at, tag);
            }
        }
    }

    /// Marks the type in `: Type`, if one starts at `colon`.
    pub fn annotation(&mut self, colon: usize) {
        if self.kind(colon) == Kind::Colon {
            let last = self.item_end(colon + 1);
            let value = self
                .siblings(colon)
                .take_while(|&at| at <= last)
                .find(|&at| self.kind(at) == Kind::Assign);
            self.mention(colon..value.unwrap_or(last + 1));
        }
    }

    fn binding(&mut self, keyword: usize) {
        let first = keyword + 1 + usize::from(self.kind(keyword + 1) == Kind::Qualifier);
        let is_type = self.before(keyword) == Kind::Star || self.word(keyword - 1) == "'";
        if is_type || !(self.kind(first) == Kind::Name || self.kind(first).is_opener()) {
            return;
        }
        let tag = match self.variable_tag(keyword) {
            Tag::Variable if self.word(keyword) == "const" => Tag::Constant,
            Tag::Member if self.language == Language::Rust => Tag::Constant,
            _ if self.language == Language::Rust && self.word(keyword) == "let" => Tag::Local,
            tag => tag,
        };
        if self.language == Language::Go {
            return self.each_specification(first, |code, name| code.name_list(name, tag));
        }
        let mut at = first;
        loop {
            let ends_pattern = |&at: &usize| {
                use Kind::*;
                matches!(self.kind(at), Assign | Colon | Semicolon | Comma | Keyword)
                    || self.word(at) == "of"
            };
            let last = self.item_end(at);
            let end = self
                .siblings(at + usize::from(self.kind(at) == Kind::Name))
                .take_while(|&at| at <= last)
                .find(ends_pattern);
            let end = end.unwrap_or(last + 1);
            self.bind(at, end - 1, tag);
            self.annotation(end);
            if self.language != Language::JavaScript || self.kind(last + 1) != Kind::Comma {
                return;
            }
            at = last + 2;
        }
    }

    /// Go puts one specification after a keyword, or several in parentheses.
    fn each_specification(&mut self, first: usize, mut read: impl FnMut(&mut Self, usize)) {
        if self.kind(first) != Kind::OpenParen {
            return read(self, first);
        }
        let mut at = first + 1;
        while at < self.mate(first) {
            if self.starts_item(at) && self.before(at) != Kind::Comma {
                read(self, at);
            }
            at = self.skip(at);
        }
    }

    /// Go's `a, b Type`.
    fn name_list(&mut self, mut name: usize, tag: Tag) {
        self.tag(name, tag);
        while self.kind(name + 1) == Kind::Comma && self.kind(name + 2) == Kind::Name {
            name += 2;
            self.tag(name, tag);
        }
        let last = self.item_end(name);
        let value = (name..=last)
            .take(REACH)
            .find(|&at| self.kind(at) == Kind::Assign);
        self.mention(name + 1..value.unwrap_or(last + 1));
    }

    fn type_alias(&mut self, keyword: usize) {
        if self.language != Language::Go {
            return self.tag(keyword + 1, Tag::Typedef);
        }
        self.each_specification(keyword + 1, |code, name| {
            let kind = if code.kind(name + 1) == Kind::OpenSquare && code.touches_previous(name + 1)
            {
                code.skip(name + 1)
            } else {
                name + 1
            };
            let is_record = code.kind(kind) == Kind::Record;
            code.tag(
                name,
                if is_record {
                    Tag::of_keyword(code.word(kind))
                } else {
                    Tag::Typedef
                },
            );
        });
    }

    fn keyword_type(&mut self, keyword: usize) {
        if self.language == Language::Go {
            return self.set_group(keyword + 1, Group::Record);
        }
        self.tag(keyword + 1, Tag::of_keyword(self.word(keyword)));
        let is_enum = self.kind(keyword) == Kind::Enum;
        self.type_body(keyword, if is_enum { Group::Enum } else { Group::Record });
    }

    fn type_body(&mut self, keyword: usize, group: Group) {
        if self.language != Language::Python
            && let Some(body) = self.find(keyword, &[Kind::OpenBrace, Kind::Semicolon])
        {
            self.set_group(body, group);
        }
    }

    /// Rust's `impl Trait for Type { … }`, but not an `impl Trait` that is a type.
    fn implementation(&mut self, keyword: usize) {
        if self.language == Language::Rust
            && let Some(body) =
                self.find(keyword, &[Kind::OpenBrace, Kind::Semicolon, Kind::Assign])
            && self.group(body) == Group::Unread
        {
            self.set_group(body, Group::Record);
            self.mention(keyword..body);
        }
    }

    /// Reads a field or a variant, if one starts at `at`.
    fn field(&mut self, mut at: usize) {
        let context = self.context(at);
        if !matches!(context, Group::Record | Group::Enum) || self.language == Language::Go {
            return;
        }
        for _ in 0..REACH {
            at = match self.kind(at) {
                Kind::Hash if self.language == Language::Rust => self.skip(at + 1),
                Kind::Keyword if self.kind(at + 1) == Kind::OpenParen => self.skip(at + 1),
                Kind::Keyword | Kind::Storage | Kind::Hash => at + 1,
                _ => break,
            };
        }
        if context == Group::Enum {
            self.tag(at, Tag::Enumerator);
            match self.kind(at + 1) {
                Kind::OpenBrace => self.set_group(at + 1, Group::Record),
                Kind::OpenParen => self.set_group(at + 1, Group::Claimed),
                _ => {}
            }
        } else {
            self.class_field(at);
        }
    }

    fn class_field(&mut self, name: usize) {
        let next = name + 1 + usize::from(matches!(self.kind(name + 1), Kind::Question));
        if matches!(
            self.kind(next),
            Kind::Colon | Kind::Assign | Kind::Semicolon
        ) || self.starts_statement_by_line(next)
        {
            self.tag(name, Tag::Member);
            self.annotation(next);
        }
    }

    fn starts_class_member(&self, at: usize) -> bool {
        self.context(at) == Group::Record
            && (self.starts_item(at)
                || matches!(self.before(at), Kind::CloseBrace | Kind::Storage)
                || (self.before(at) == Kind::Hash && self.before(at - 1) != Kind::Dot))
    }

    /// Declarations that no reserved word announces.
    fn contextual(&mut self, name: usize) {
        let (next, in_record) = (self.kind(name + 1), self.context(name) == Group::Record);
        match self.language {
            Language::Rust if next == Kind::Not && self.word(name) == "macro_rules" => {
                self.tag(name + 2, Tag::Macro)
            }
            Language::Rust if next == Kind::Name && self.word(name) == "union" => {
                self.keyword_type(name)
            }
            Language::Go
                if in_record && self.starts_item(name) && self.before(name) != Kind::Comma =>
            {
                match next {
                    Kind::OpenParen => self.signature(name, Some(name), name + 1),
                    Kind::Dot | Kind::CloseBrace => {}
                    _ if self.follows_line_break(name + 1) => self.tag(name, Tag::Mention),
                    _ => self.name_list(name, Tag::Member),
                }
            }
            Language::JavaScript
                if next == Kind::Name
                    && self.word(name) == "type"
                    && matches!(self.kind(name + 2), Kind::Assign | Kind::OpenAngle)
                    && !self.follows_line_break(name + 1) =>
            {
                self.tag(name + 1, Tag::Typedef);
            }
            Language::JavaScript if matches!(next, Kind::OpenParen | Kind::OpenAngle) => {
                self.method(name)
            }
            Language::JavaScript if self.starts_class_member(name) => {
                self.class_field(name);
            }
            Language::Python if next == Kind::Assign && self.context(name) == Group::Call => {
                self.tag(name, Tag::Mention)
            }
            _ => {}
        }
    }

    fn loop_variables(&mut self, keyword: usize) {
        if matches!(self.language, Language::Rust | Language::Python)
            && let Some(end) = self.find(keyword + 1, &[Kind::Keyword, Kind::OpenBrace])
            && self.word(end) == "in"
        {
            self.bind(keyword + 1, end - 1, Tag::Local);
        }
    }
}
