//! What the file being resolved declares itself, found through its outline and facts.

use std::ops::Range;

use foldhash::HashMap;

use super::piece::Splice;
use crate::syntax::outline::{Declaration, Facts, Outline};
use crate::syntax::tokens::{REACH, Scanner, TokenKind};
use crate::syntax::{Language, Tag};

#[derive(Clone, Copy)]
pub struct OwnFile<'a> {
    pub number: u32,
    pub text: &'a str,
    pub outline: &'a Outline,
    pub facts: &'a Facts,
    pub lines: &'a dyn Lines,
}

pub trait Lines {
    /// Counts from 1.
    fn line_at(&self, text: &str, offset: usize) -> u32;
}

impl<'a> OwnFile<'a> {
    pub(super) fn line_at(&self, offset: usize) -> u32 {
        self.lines.line_at(self.text, offset.min(self.text.len()))
    }

    /// Of one name's `declarations`, the locals or arguments that it means at `offset`: those of the
    /// innermost block, which has several only in `#if` branches.
    pub(super) fn locals(&self, declarations: &[(usize, Tag)], offset: usize) -> Vec<usize> {
        let function = self.outline.region_at(self.text, offset);
        let before = &declarations[..declarations.partition_point(|&(start, _)| start <= offset)];
        let mut innermost_end = None;
        let mut found = Vec::new();
        for &(start, tag) in before
            .iter()
            .rev()
            .take_while(|(start, _)| *start >= function.start)
        {
            if matches!(tag, Tag::Local | Tag::Argument)
                && let Some(in_view) = self
                    .facts
                    .declaration_at(self.text, start)
                    .and_then(|it| it.in_view)
                && in_view.contains(&offset)
            {
                if *innermost_end.get_or_insert(in_view.end) != in_view.end {
                    break;
                }
                found.insert(0, start);
            }
        }
        found
    }

    /// Of one name's `declarations`, those that are `wanted`: the ones outside all functions, and the ones
    /// in a function around `offset`. No method is among them.
    pub(super) fn in_view(
        &self,
        declarations: &[(usize, Tag)],
        offset: Option<usize>,
        wanted: fn(Tag) -> bool,
    ) -> (Vec<usize>, Vec<usize>) {
        let (mut outer, mut inner) = (Vec::new(), Vec::new());
        for &(start, tag) in declarations.iter().filter(|(_, tag)| wanted(*tag)) {
            let is_method = matches!(tag, Tag::Function | Tag::Prototype)
                && self
                    .facts
                    .declaration_at(self.text, start)
                    .is_some_and(|it| it.owner.is_some());
            match self
                .outline
                .scope_at(start)
                .filter(|name| name.start != start)
            {
                _ if is_method => {}
                None => outer.push(start),
                Some(_)
                    if offset.is_some_and(|it| {
                        self.outline.region_at(self.text, start).contains(&it)
                    }) =>
                {
                    inner.push(start)
                }
                Some(_) => {}
            }
        }
        (outer, inner)
    }

    /// The bytes of each call of a macro at the top level, under each of its first arguments that is one name.
    pub(super) fn macro_statements(&self) -> HashMap<&'a str, Vec<Range<usize>>> {
        const MOST_ARGUMENTS: usize = 3;
        let (text, mut all) = (self.text, HashMap::<_, Vec<_>>::default());
        for name in self.outline.calls_outside_functions(text) {
            let line = text[..name.start].trim_end_matches([' ', '\t']);
            let line = line.strip_suffix("static").unwrap_or(line);
            if !(line.is_empty() || line.ends_with('\n'))
                || self.facts.define_at(name.start).is_some()
            {
                continue;
            }
            let (mut depth, mut arguments) = (0, Vec::new());
            let tokens = Scanner::new(text, name.end, Language::C.dialect()).take(REACH * 4);
            for (kind, span) in tokens {
                depth += i32::from(kind == TokenKind::OpenParen)
                    - i32::from(kind == TokenKind::CloseParen);
                if depth <= 0 {
                    for argument in arguments {
                        all.entry(argument).or_default().push(line.len()..span.end);
                    }
                    break;
                } else if depth == 1 && kind == TokenKind::Name && arguments.len() < MOST_ARGUMENTS
                {
                    arguments.push(&text[span]);
                }
            }
        }
        all
    }

    /// A statement that declares the same as one declaration.
    pub(super) fn statement_of(&self, declaration: &Declaration) -> Splice {
        let mut statement = Splice::default();
        let mut spell = |bytes: Range<usize>| {
            statement.spell(
                self.text.get(bytes.clone()).unwrap_or_default(),
                bytes.start,
            );
            statement.spell(" ", bytes.end);
        };
        let (extent, name) = (&declaration.extent, &declaration.name);
        let is_function = matches!(declaration.tag, Tag::Function | Tag::Prototype);
        match declaration.written_type.clone() {
            Some(written) if written.start > name.start => {
                spell(name.start.saturating_sub("using ".len())..written.end)
            }
            Some(written) if is_function => spell(written.start..name.end),
            // A record with no tag is named by its first declarator.
            Some(written) if self.text[written.clone()].contains('{') => {
                spell(written.start..extent.end)
            }
            Some(written) => {
                let is_deduced = self.text[written.clone()].contains("auto");
                let value = is_deduced.then(|| self.value_bytes(extent.end));
                spell(written);
                spell(extent.start..extent.end + value.unwrap_or(0));
            }
            None => spell(extent.clone()),
        }
        statement.spell(if is_function { "();" } else { ";" }, extent.end);
        statement
    }

    /// The length of the ` = value` or ` : range` that starts at `from`.
    fn value_bytes(&self, from: usize) -> usize {
        let mut depth = 0;
        let mut tokens = Scanner::new(self.text, from, Language::Cpp.dialect()).take(REACH * 4);
        let end = tokens.find(|(kind, _)| {
            depth += i32::from(kind.is_opener()) - i32::from(kind.is_closer());
            depth < 0 || (depth == 0 && *kind == TokenKind::Semicolon)
        });
        end.map_or(0, |(_, span)| span.start - from)
    }

    /// The offset of the `{` around `offset`, if it is near.
    pub(super) fn enclosing_brace(&self, offset: usize) -> Option<usize> {
        let mut depth = 0;
        let mut bytes = self.code_before(offset);
        let found = bytes.find(|&(_, byte)| {
            depth += i32::from(byte == b'}') - i32::from(byte == b'{');
            depth < 0
        });
        found.map(|(at, _)| at)
    }

    /// The bytes outside comments and strings that lie shortly before an offset, the last first.
    fn code_before(&self, offset: usize) -> impl Iterator<Item = (usize, u8)> {
        const FURTHEST: usize = 1 << 12;
        let (mut non_code, mut at) = (self.outline.non_code_before(offset).peekable(), offset);
        let each = std::iter::from_fn(move || {
            while let Some(part) = non_code.next_if(|part| part.end >= at) {
                at = part.start;
            }
            at = at.checked_sub(1)?;
            Some((at, self.text.as_bytes()[at]))
        });
        each.take(FURTHEST)
    }

    /// The start of a stretch of text that holds the whole operand before a member.
    pub(super) fn operand_bound(&self, member: usize) -> usize {
        let mut depth = 0_u32;
        let within = self.code_before(member).take_while(|(_, byte)| {
            match byte {
                b')' | b']' => depth += 1,
                b'(' | b'[' if depth > 0 => depth -= 1,
                _ => return depth > 0 || !b"([;{}=,!&|?*".contains(byte),
            }
            true
        });
        self.text
            .floor_char_boundary(within.last().map_or(member, |(at, _)| at))
    }
}
