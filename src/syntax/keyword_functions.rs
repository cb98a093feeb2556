//! The functions of Go, Rust, JavaScript and Python: their names, parameters and extents.

use super::code::{Code, REACH};
use super::token::{Group, Kind};
use super::{Language, Tag};

/// A Python `def` or `class` whose end has not been seen.
pub(super) struct IndentedBlock {
    indent: usize,
    keyword: usize,
}

impl Code<'_> {
    pub fn keyword_function(&mut self, keyword: usize) {
        let mut at = keyword + 1 + usize::from(self.kind(keyword + 1) == Kind::Star);
        let after_receiver = self.skip(at);
        if self.language == Language::Go
            && self.kind(at) == Kind::OpenParen
            && self.kind(after_receiver) == Kind::Name
            && self.kind(after_receiver + 1) == Kind::OpenParen
            && self.parent(keyword) == 0
        {
            self.parameters(at, Tag::Argument);
            at = after_receiver;
        }
        if self.word(keyword) == "lambda" {
            if let Some(colon) = self.find(at, &[Kind::Colon]) {
                self.bind(at, colon - 1, Tag::Argument);
            }
            return;
        }
        let is_named = self.kind(at) == Kind::Name;
        let name = if is_named {
            Some(at)
        } else {
            self.assigned_name(keyword)
        };
        at += usize::from(is_named);
        if matches!(self.kind(at), Kind::OpenAngle | Kind::OpenSquare) {
            at = self.skip(at);
        }
        if self.kind(at) == Kind::OpenParen {
            self.signature(keyword, name, at);
        } else if let Some(name) = name {
            self.tag(name, Tag::Function);
        }
    }

    /// The name that JavaScript gives to a function that starts at `first`: `name = …`, `name: …`.
    fn assigned_name(&mut self, first: usize) -> Option<usize> {
        let operator = first - 1 - usize::from(self.before(first) == Kind::Storage);
        let is_key = self.kind(operator) == Kind::Colon
            && matches!(
                self.kind(operator.wrapping_sub(2)),
                Kind::Comma | Kind::OpenBrace
            );
        let is_named = self.language == Language::JavaScript
            && (is_key || self.kind(operator) == Kind::Assign)
            && self.before(operator) == Kind::Name
            && self.token(operator - 1).tag != Some(Tag::Mention);
        is_named.then(|| {
            self.tokens[operator - 1].tag = None;
            operator - 1
        })
    }

    /// Reads a function from its parameters on.
    pub fn signature(&mut self, first: usize, name: Option<usize>, opener: usize) {
        let after = self.skip(opener);
        let body = self.body_after(after);
        let has_body = body.is_some() || self.language == Language::Python;
        let is_cut_off = self.is_fragment() && self.find(after, &[Kind::Semicolon]).is_none();
        self.parameters(
            opener,
            if has_body {
                Tag::Argument
            } else {
                Tag::Parameter
            },
        );
        if let Some(body) = body {
            self.set_group(body, Group::Block);
            self.mention(after..body);
        }
        let Some(name) = name else { return };
        self.tag(
            name,
            match () {
                () if has_body => Tag::Function,
                () if is_cut_off => Tag::Undecided,
                () => Tag::Prototype,
            },
        );
        if self.language != Language::Python {
            self.add_function(
                first.min(name),
                name,
                body.map_or(after - 1, |body| self.mate(body)),
            );
        }
    }

    /// The brace that follows a return type, if there is one.
    fn body_after(&self, from: usize) -> Option<usize> {
        let ends = |at: usize| match self.kind(at) {
            Kind::Semicolon | Kind::Assign => true,
            Kind::OpenBrace => false,
            Kind::Comma => self.language != Language::Rust || at < from + 3,
            _ => self.starts_statement_by_line(at),
        };
        // `interface{}` and `: { a: T }` are types.
        let is_body = |&at: &usize| {
            self.kind(at) == Kind::OpenBrace
                && !matches!(self.before(at), Kind::Record | Kind::Colon)
        };
        let found = self
            .siblings(from)
            .take(REACH)
            .take_while(|&at| !ends(at))
            .find(is_body);
        found.filter(|_| self.language != Language::Python)
    }

    fn parameters(&mut self, opener: usize, tag: Tag) {
        self.set_group(opener, Group::Arguments);
        let is_go = self.language == Language::Go;
        // Go names all of its parameters or none.
        let are_named = !is_go
            || self.siblings(opener + 1).any(|at| {
                self.kind(at) == Kind::Name
                    && !matches!(
                        self.kind(at + 1),
                        Kind::Comma | Kind::CloseParen | Kind::Dot
                    )
            });
        let mut first = opener + 1;
        while first <= self.mate(opener) && !self.kind(first).is_closer() {
            let item = || {
                self.siblings(first)
                    .take_while(|&at| self.kind(at) != Kind::Comma)
            };
            let end = item().last().map_or(first, |last| self.skip(last));
            let pattern_end = item()
                .find(|&at| matches!(self.kind(at), Kind::Colon | Kind::Assign | Kind::Question));
            if is_go {
                self.tag(first, if are_named { tag } else { Tag::Mention });
                self.mention(first..end);
            } else if end > first {
                let pattern_end = pattern_end.unwrap_or(end);
                self.bind(first, pattern_end - 1, tag);
                self.annotation(
                    pattern_end + usize::from(self.kind(pattern_end) == Kind::Question),
                );
            }
            first = end + 1;
        }
    }

    /// JavaScript's `name(…) { … }`, in a class or an object.
    pub fn method(&mut self, name: usize) {
        let opener = if self.kind(name + 1) == Kind::OpenAngle {
            self.skip(name + 1)
        } else {
            name + 1
        };
        let after = self.skip(opener);
        let in_class = self.context(name) == Group::Record;
        let is_method = match self.kind(after) {
            Kind::OpenBrace => in_class || !self.follows_line_break(after),
            Kind::Colon => in_class,
            _ => false,
        };
        let is_expression = matches!(
            self.before(name),
            Kind::Dot | Kind::Keyword | Kind::Question
        );
        if is_method
            && !is_expression
            && self.kind(opener) == Kind::OpenParen
            && self.group(opener) == Group::Unread
        {
            self.signature(name, Some(name), opener);
        }
    }

    /// Rust's `|a, b| …`.
    pub fn closure(&mut self, bar: usize) {
        if self.word(bar) == "|"
            && matches!(
                self.before(bar),
                Kind::OpenParen | Kind::Comma | Kind::Assign | Kind::Keyword
            )
            && let Some(end) = self.find(bar + 1, &[Kind::Operator, Kind::Colon, Kind::Semicolon])
        {
            self.bind(bar + 1, end - 1, Tag::Argument);
        }
    }

    pub fn arrow_function(&mut self, arrow: usize) {
        // A return type may stand between the parameters and the arrow.
        let typed = (arrow.saturating_sub(8)..arrow)
            .rev()
            .take_while(|&at| {
                !matches!(
                    self.kind(at),
                    Kind::CloseParen | Kind::OpenParen | Kind::Comma
                )
            })
            .find(|&at| self.kind(at) == Kind::Colon && self.before(at) == Kind::CloseParen);
        let last = typed.unwrap_or(arrow) - 1;
        let first = match self.kind(last) {
            Kind::Name => {
                self.tag(last, Tag::Argument);
                last
            }
            Kind::CloseParen if self.mate(last) != 0 => {
                self.parameters(self.mate(last), Tag::Argument);
                self.mate(last)
            }
            _ => return,
        };
        if let Some(name) = self.assigned_name(first) {
            self.tag(name, Tag::Function);
            self.add_function(name, name, self.item_end(arrow + 1));
        }
    }

    /// Ends the Python blocks that the line starting at `at` is outside of, and reads its start.
    pub fn follow_indentation(&mut self, at: usize, blocks: &mut Vec<IndentedBlock>) {
        let is_end = self.kind(at) == Kind::Edge;
        let starts_line = self.parent(at) == 0
            && !self.kind(at).is_closer()
            && (at == 1 || self.follows_line_break(at));
        if !is_end && !starts_line {
            return;
        }
        let gap = &self.text[self.span(at - 1).end..self.span(at).start];
        let (earlier, margin) = gap.rsplit_once('\n').unwrap_or(("", gap));
        if !is_end && earlier.trim_ascii() == "\\" {
            return;
        }
        let indent = if is_end { 0 } else { margin.len() };
        while let Some(IndentedBlock { keyword, .. }) =
            blocks.pop_if(|block| block.indent >= indent)
        {
            if self.kind(keyword) == Kind::Function && self.kind(keyword + 1) == Kind::Name {
                self.add_function(keyword, keyword + 1, at - 1);
            }
        }
        let keyword = at + usize::from(self.kind(at) == Kind::Storage);
        if matches!(self.kind(keyword), Kind::Function | Kind::Record) {
            blocks.push(IndentedBlock { indent, keyword });
        }
        let in_function = blocks
            .last()
            .is_some_and(|block| self.kind(block.keyword) == Kind::Function);
        let mut last = at;
        while self.kind(last) == Kind::Name
            && self.kind(last + 1) == Kind::Comma
            && last - at < REACH
        {
            last += 2;
        }
        if !in_function
            && !self.is_fragment()
            && matches!(self.kind(last + 1), Kind::Assign | Kind::Colon)
        {
            (at..=last).for_each(|name| self.tag(name, Tag::Assigned));
        }
        if self.kind(at) == Kind::Name {
            self.annotation(at + 1);
        }
    }
}
