//! Declarations that start with a type: those of C, C++, Java and C#.

use super::code::{Code, REACH, is_capitals, looks_like_type};
use super::head::Head;
use super::token::{Group, Kind};
use super::{Language, Tag};

impl Code<'_> {
    /// Tags what the statement or parameter at `start` declares, if it declares anything.
    pub fn declaration(&mut self, start: usize) {
        let context = self.context(start);
        let is_list = matches!(
            context,
            Group::Arguments | Group::Parameters | Group::Call | Group::Loop
        );
        let (mut from, mut head) = (start, Head::default());
        if self.follows_unseen_record(start) {
            head = head.continued();
        }
        loop {
            head = self.read_head(from, head);
            let Some(name) = head.name.filter(|_| self.is_declaration(&head, context)) else {
                return self.nameless(start, from, &head, is_list);
            };
            match head.parameters {
                Some(parameters) if !is_list && !self.constructs(parameters, context) => {
                    if self.function(start, name, parameters, &head) {
                        return self.mention(from..head.end);
                    }
                }
                parameters => {
                    if let Some(parameters) = parameters.filter(|_| is_list) {
                        self.set_group(parameters, Group::Parameters);
                    }
                    self.variable(start, name, &head);
                }
            }
            self.mention(from..head.end);
            if is_list {
                return;
            }
            let Some(comma) = self.next_declarator(head.end) else {
                return;
            };
            self.set_group(comma, Group::Claimed);
            (from, head) = (comma + 1, head.continued());
        }
    }

    /// Whether a name shares its line with a `}` that opened before the fragment: `} name;`.
    fn follows_unseen_record(&self, at: usize) -> bool {
        self.before(at) == Kind::CloseBrace
            && self.mate(at - 1) == 0
            && self.kind(at + 1) != Kind::OpenParen
            && self.language.has_macros()
            && !self.follows_line_break(at)
    }

    fn next_declarator(&self, end: usize) -> Option<usize> {
        if !matches!(self.kind(end), Kind::Comma | Kind::Assign | Kind::Colon)
            || self.group(end) == Group::Claimed
        {
            return None;
        }

        self.siblings(end)
            .take(REACH * 4)
            .find(|&at| matches!(self.kind(at), Kind::Comma | Kind::Semicolon))
            .filter(|&at| self.kind(at) == Kind::Comma && self.group(at) != Group::Claimed)
    }

    /// Whether a head that has a name could not be an expression or prose.
    fn is_declaration(&self, head: &Head, context: Group) -> bool {
        let end = self.kind(head.end);
        let is_function = head.parameters.is_some();
        let ends_well = match end {
            Kind::Semicolon | Kind::Comma | Kind::Assign | Kind::Colon | Kind::Edge => true,
            Kind::CloseParen | Kind::CloseBrace | Kind::OpenBrace => true,
            Kind::Keyword | Kind::FatArrow if !self.language.has_macros() => true,
            _ => is_function && (head.is_certain || matches!(context, Group::File | Group::Record)),
        };
        if !ends_well || head.is_certain {
            return ends_well;
        }
        let is_pointer = |star| self.is_spaced_as_pointer(star);
        match (context, head.pointer) {
            (Group::File | Group::Record | Group::Arguments | Group::Parameters, _) => true,
            (Group::Block, _) if is_function && self.language == Language::C => head
                .parameters
                .is_some_and(|opener| self.declares_parameters(opener)),
            (Group::Block, Some(star)) => {
                is_pointer(star)
                    || (self.kind(star) == Kind::Star
                        && matches!(end, Kind::Semicolon | Kind::Assign))
            }
            (Group::Block, None) => true,
            (_, Some(star)) => is_pointer(star) || end == Kind::Assign,
            // Two words alone may be a string made of macros.
            (_, None) => {
                matches!(end, Kind::Semicolon | Kind::Assign)
                    || is_function
                    || self.before(head.end) == Kind::CloseSquare
                    || head.name.is_some_and(|name| {
                        let kind = self.word(name - 1);
                        !is_capitals(self.word(name)) && context != Group::MacroBody
                            || looks_like_type(kind)
                    })
            }
        }
    }

    /// Whether `Type name(…)` makes an object rather than declaring a function.
    fn constructs(&self, opener: usize, context: Group) -> bool {
        let first = self.kind(opener + 1);
        self.language == Language::Cpp
            && self.kind(self.skip(opener)) != Kind::OpenBrace
            && (matches!(first, Kind::Number | Kind::String)
                || (context == Group::Block && !self.declares_parameters(opener)))
    }

    fn variable(&mut self, start: usize, name: usize, head: &Head) {
        let tag = match (self.variable_tag(start), head.storage) {
            (_, Some(Tag::Typedef)) => Tag::Typedef,
            (Tag::Variable | Tag::Undecided, Some(storage))
                if self.kind(head.end) != Kind::Assign =>
            {
                storage
            }
            (Tag::Variable, _) if self.is_old_style_argument(name) => Tag::Argument,
            (Tag::Undecided, _) if self.kind(head.end) == Kind::CloseParen => Tag::Argument,
            (tag, _) => tag,
        };
        self.tag(name, tag);
        if self.kind(head.end) == Kind::OpenBrace && self.language == Language::Cpp {
            self.set_group(head.end, Group::Initializer);
        }
    }

    fn is_old_style_argument(&self, name: usize) -> bool {
        self.functions
            .last()
            .is_some_and(|function| function.last > name && function.name < name)
    }

    /// Says whether the function has a body, which ends the declaration.
    fn function(&mut self, start: usize, name: usize, parameters: usize, head: &Head) -> bool {
        if head.storage == Some(Tag::Typedef) {
            self.set_group(parameters, Group::Parameters);
            self.tag(name, Tag::Typedef);
            return false;
        }
        if !self.language.has_macros() && self.word(name.wrapping_sub(1)) == "record" {
            let body = self.function_end(head.end);
            self.tag(name, Tag::Class);
            self.set_group(parameters, Group::Record);
            self.set_group(body, Group::Record);
            return true;
        }
        let old_style = self.old_style_body(parameters);
        let end = old_style.unwrap_or_else(|| self.function_end(head.end));
        let (tag, group, last) = match self.kind(end) {
            Kind::OpenBrace => {
                self.set_group(end, Group::Block);
                (Tag::Function, Group::Arguments, self.mate(end))
            }
            Kind::FatArrow => {
                let last = self.find(end, &[Kind::Semicolon]).unwrap_or(end);
                (Tag::Function, Group::Arguments, last)
            }
            Kind::Semicolon | Kind::Comma | Kind::Assign => {
                (Tag::Prototype, Group::Parameters, end)
            }
            _ if self.is_fragment() => (Tag::Undecided, Group::Parameters, end - 1),
            // One of several heads for one body, each in its own `#if` branch.
            _ => (Tag::Prototype, Group::Parameters, end - 1),
        };
        self.tag(name, tag);
        self.set_group(parameters, group);
        if self.context(start) != Group::Block || tag == Tag::Function {
            self.add_function(start, name, last);
        }
        if old_style.is_some() || self.kind(end).is_keyword() {
            self.set_group(self.mate(parameters), Group::Claimed);
        }
        tag == Tag::Function
    }

    /// Skips what may stand between parameters and body: `throws`, `-> type`, `: member(1)`.
    fn function_end(&mut self, from: usize) -> usize {
        use Kind::*;
        if self.language == Language::C
            || !matches!(self.kind(from), Colon | Arrow | Keyword | Ampersand | And)
        {
            return from;
        }
        let has_initializers = self.kind(from) == Colon;
        let mut at = from;
        for _ in 0..REACH {
            match self.kind(at) {
                OpenBrace | OpenParen
                    if has_initializers
                        && self.language == Language::Cpp
                        && matches!(self.before(at), Name | CloseAngle) =>
                {
                    self.set_group(at, Group::Targets);
                }
                Comma => self.set_group(at, Group::Claimed),
                OpenBrace | Semicolon | FatArrow | Assign | Edge | CloseBrace => break,
                _ => {}
            }
            at = self.skip(at);
        }
        at
    }

    /// Handles a head that declares no name: a lone type, or a macro call.
    fn nameless(&mut self, start: usize, from: usize, head: &Head, is_list: bool) {
        let context = self.context(start);
        let Some(opener) = head
            .leading_call
            .filter(|&opener| opener > head.end && !is_list)
        else {
            let is_type =
                head.is_certain || matches!(context, Group::Arguments | Group::Parameters);
            if is_type && head.name.is_none() && from == start {
                self.mention(start..head.end);
            }
            return;
        };
        let (closer, after) = (self.mate(opener), self.skip(opener));
        let is_macro = is_capitals(self.word(opener - 1));
        match (context, self.kind(after)) {
            (Group::File, Kind::OpenBrace) if is_macro => self.macro_function(start, opener),
            (Group::Record, _) if self.before(closer) == Kind::Semicolon => {
                self.set_group(opener, Group::Record);
            }
            (_, Kind::Semicolon | Kind::Assign | Kind::Edge | Kind::Comma) => {}
            (Group::File | Group::Record, _) => self.set_group(closer, Group::Claimed),
            (_, Kind::Star | Kind::OpenParen | Kind::Step) if !self.follows_line_break(after) => {}
            (_, Kind::Star) if !self.touches_previous(after + 1) => {}
            (_, next) => {
                use Kind::*;
                let heads_statement =
                    next.is_keyword() || matches!(next, Name | OpenBrace | Star | OpenParen | Step);
                if heads_statement && self.language.has_macros() {
                    self.set_group(opener, Group::Loop);
                }
            }
        }
    }

    /// `DEFINE_HANDLER(name, int, first, long, second) { … }` defines the function `name`.
    fn macro_function(&mut self, start: usize, opener: usize) {
        let (first, closer) = (opener + 1, self.mate(opener));
        let is_lone = |code: &Self, at: usize| {
            code.kind(at) == Kind::Name && (code.kind(at + 1) == Kind::Comma || at + 1 == closer)
        };
        // The function's type may come before its name.
        let is_type = |at| is_capitals(self.word(at)) || looks_like_type(self.word(at));
        let name = match (is_lone(self, first), is_lone(self, first + 2)) {
            (true, true) if is_type(first) && !is_type(first + 2) => first + 2,
            (true, _) => first,
            _ => opener - 1,
        };
        self.tag(name, Tag::Function);
        self.add_function(start, name, self.mate(closer + 1));
        self.set_group(opener, Group::Arguments);
        if self.token(closer - 1).commas.is_multiple_of(2) {
            for at in (first + 1..closer).take(REACH) {
                let is_second =
                    self.token(at).commas.is_multiple_of(2) && self.parent(at) == opener;
                if is_second && self.before(at) == Kind::Comma && is_lone(self, at) {
                    self.tag(at, Tag::Argument);
                }
            }
        }
    }

    /// Reads `struct name { … }` or its like, and says where it ends.
    pub fn record(&mut self, keyword: usize) -> usize {
        let is_enum = self.kind(keyword) == Kind::Enum;
        let first = keyword + 1 + usize::from(is_enum && self.kind(keyword + 1) == Kind::Record);
        let (mut at, mut name) = (first, None);
        // Attributes may stand on either side of the name.
        while at - first < REACH {
            match (self.kind(at), self.kind(at + 1)) {
                (Kind::Attribute, _) => at = self.skip(at + 1),
                (Kind::Name, Kind::OpenParen)
                    if name.is_none() && self.kind(self.skip(at + 1)) == Kind::Name =>
                {
                    at = self.skip(at + 1);
                }
                (Kind::Name, _) => {
                    name = if name.is_some() && self.word(at) == "final" {
                        name
                    } else {
                        Some(at)
                    };
                    at += 1;
                }
                (Kind::Path | Kind::Paste | Kind::OpenAngle, _) => at = self.skip(at),
                _ => break,
            }
        }
        let has_bases = match self.kind(at) {
            Kind::Colon => {
                self.kind(at + 1) != Kind::Number && self.context(keyword) != Group::Control
            }
            Kind::Keyword => true,
            _ => false,
        };
        let body = if has_bases {
            self.find(at, &[Kind::OpenBrace, Kind::Semicolon])
        } else {
            Some(at)
        };
        let tag = Tag::of_keyword(self.word(keyword));
        let Some(body) = body.filter(|&body| self.kind(body) == Kind::OpenBrace) else {
            if !self.language.has_macros() {
                self.tag(first, tag);
            }
            return match self.kind(first) {
                Kind::Name => self.joined_end(first, &[Kind::Paste, Kind::Path]),
                _ => first,
            };
        };
        if let Some(name) = name {
            self.tag(name, tag);
        }
        for base in (at..body).take(REACH) {
            self.tag(base, Tag::Mention);
            if self.kind(base) == Kind::Comma {
                self.set_group(base, Group::Claimed);
            }
        }
        self.set_group(body, if is_enum { Group::Enum } else { Group::Record });
        // Only in C and C++ can declarators follow the body.
        if self.language.has_macros() {
            self.skip(body)
        } else {
            body
        }
    }
}
