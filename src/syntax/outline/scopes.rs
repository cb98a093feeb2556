//! A file's functions, and which is innermost at any offset.

use std::ops::Range;

use super::owners::owning_record;
use crate::compact_sort::CompactSort;
use crate::syntax::tokens::{Code, Function, Group, TokenKind};

/// The bytes of a function or a prototype, and of its name.
#[derive(Clone, Debug)]
pub struct Scope {
    extent: Range<u32>,
    name: Range<u32>,
    /// The name with all that belongs to it: `operator+=`, `~T`.
    title: Range<u32>,
    /// Empty unless it is a method.
    class: Range<u32>,
}

impl Scope {
    pub fn extent(&self) -> Range<usize> {
        self.extent.start as usize..self.extent.end as usize
    }

    pub fn title(&self) -> Range<usize> {
        self.title.start as usize..self.title.end as usize
    }

    pub fn class(&self) -> Option<Range<usize>> {
        (!self.class.is_empty()).then_some(self.class.start as usize..self.class.end as usize)
    }

    pub fn name(&self) -> Range<usize> {
        self.name.start as usize..self.name.end as usize
    }
}

#[derive(Clone, Debug)]
pub struct Scopes {
    /// In order of their start.
    all: Box<[Scope]>,
    /// From each offset on, which of `all` is innermost. An index past their end means none.
    changes: Box<[(u32, u32)]>,
    /// The top-level statements that define a record or have an initialiser, in order.
    statements: Box<[Range<u32>]>,
}

impl Scopes {
    pub fn new(code: &Code) -> Self {
        let scope = |function: &Function| {
            let class = owning_record(code, function.name).map(|class| code.token(class));
            let (name, last) = (code.token(function.name), code.token(function.last));
            let title = code.title(function.name);
            Scope {
                title: title.start as u32..title.end as u32,
                extent: code.token(function.first).start..last.end.max(name.end),
                name: name.start..name.end,
                class: class.map_or(0..0, |class| class.start..class.end),
            }
        };
        let mut all: Box<[Scope]> = code.functions.iter().map(scope).collect();
        all.compact_sort_by_key(|scope| scope.extent.start);
        Self {
            changes: changes(&all),
            statements: statements(code),
            all,
        }
    }

    pub fn all(&self) -> &[Scope] {
        &self.all
    }

    pub fn innermost_at(&self, offset: usize) -> Option<&Scope> {
        let passed = self
            .changes
            .partition_point(|&(from, _)| from as usize <= offset);
        self.all
            .get(self.changes[passed.checked_sub(1)?].1 as usize)
    }

    /// The class of the innermost method around an offset, which may lie in functions within that.
    pub fn class_at(&self, offset: usize) -> Option<Range<usize>> {
        const DEEPEST: usize = 16;
        let outer = |inner: &&Scope| self.innermost_at(inner.extent().start.checked_sub(1)?);
        let around = std::iter::successors(self.innermost_at(offset), outer).take(DEEPEST);
        around
            .take_while(|scope| scope.extent().contains(&offset))
            .find_map(Scope::class)
    }

    /// The bytes of the innermost function around an offset, or else those between two functions.
    pub fn region_at(&self, offset: usize) -> Range<usize> {
        self.innermost_at(offset)
            .map(Scope::extent)
            .unwrap_or_else(|| {
                let passed = self
                    .changes
                    .partition_point(|&(from, _)| from as usize <= offset);
                let bound = |index: usize| self.changes.get(index).map(|&(from, _)| from as usize);
                bound(passed.wrapping_sub(1)).unwrap_or(0)..bound(passed).unwrap_or(usize::MAX)
            })
    }

    /// The bytes of the one of [`Self::statements`] that is around an offset, unless it declares a function.
    pub fn statement_at(&self, offset: usize) -> Option<Range<usize>> {
        let next = self
            .statements
            .partition_point(|it| it.end as usize <= offset);
        let statement = self
            .statements
            .get(next)
            .filter(|it| it.start as usize <= offset)?;
        let (statement, region) = (
            statement.start as usize..statement.end as usize,
            self.region_at(offset),
        );
        (region.start <= statement.start && statement.end <= region.end).then_some(statement)
    }

    /// The bytes of the outermost functions that none of `spans` touches. Both are in order of their start.
    pub fn apart_from(&self, spans: &[Range<usize>]) -> Vec<Range<u32>> {
        let mut extents = Vec::from_iter(self.all.iter().map(|scope| scope.extent.clone()));
        extents.dedup_by(|later, earlier| {
            let overlaps = later.start < earlier.end;
            earlier.end = if overlaps {
                earlier.end.max(later.end)
            } else {
                earlier.end
            };
            overlaps
        });
        let (mut spans, mut reached) = (spans.iter().peekable(), None);
        extents.retain(|extent| {
            while let Some(span) = spans.next_if(|span| span.start <= extent.end as usize) {
                reached = reached.max(Some(span.end));
            }
            reached < Some(extent.start as usize)
        });
        extents
    }

    /// The stretches that are in no function, in order.
    pub fn gaps(&self) -> impl Iterator<Item = Range<usize>> {
        let changes = std::iter::once((0, u32::MAX)).chain(self.changes.iter().copied());
        let ends = self.changes.iter().map(|&(from, _)| from as usize);
        let stretches = changes
            .zip(ends)
            .filter(|((_, scope), _)| *scope as usize >= self.all.len());
        stretches.map(|((from, _), end)| from as usize..end)
    }

    /// The function whose name starts at `offset`.
    pub fn named_at(&self, offset: usize) -> Option<&Scope> {
        self.innermost_at(offset)
            .filter(|scope| scope.name.start as usize == offset)
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&*self.all) + size_of_val(&*self.changes) + size_of_val(&*self.statements)
    }
}

fn statements(code: &Code) -> Box<[Range<u32>]> {
    let (mut statements, mut first, mut has_braces) = (Vec::new(), 1, false);
    for at in code.siblings(1) {
        match (code.kind(at), code.group(at)) {
            (TokenKind::OpenBrace, Group::Record | Group::Initializer) => has_braces = true,
            (kind @ (TokenKind::Semicolon | TokenKind::OpenBrace), _) => {
                let bytes = code.span(first).start..code.span(at).end;
                if std::mem::take(&mut has_braces)
                    && kind == TokenKind::Semicolon
                    && has_whole_conditionals(&code.text[bytes.clone()])
                {
                    statements.push(bytes.start as u32..bytes.end as u32);
                }
                first = code.skip(at);
            }
            _ => {}
        }
    }
    statements.into()
}

/// Whether each `#if` in a text has its `#else` and `#endif` there, and each of those its `#if`.
fn has_whole_conditionals(text: &str) -> bool {
    let follow = |open: u32, hash: usize| match text[hash + 1..].trim_ascii_start().as_bytes() {
        [b'i', b'f', ..] => Some(open + 1),
        [b'e', b'n', ..] => open.checked_sub(1),
        [b'e', b'l', ..] if open == 0 => None,
        _ => Some(open),
    };
    memchr::memchr_iter(b'#', text.as_bytes()).try_fold(0, follow) == Some(0)
}

fn changes(scopes: &[Scope]) -> Box<[(u32, u32)]> {
    let mut changes: Vec<(u32, u32)> = Vec::new();
    let mut open = Vec::new();
    let starts = scopes
        .iter()
        .map(|scope| scope.extent.start)
        .chain([u32::MAX]);
    for (index, start) in (0..).zip(starts) {
        let end = |index: u32| scopes[index as usize].extent.end;
        while let Some(ended) = open.pop_if(|inner| end(*inner) <= start) {
            // Heads in different `#if` branches can overlap without nesting.
            let from = end(ended).max(changes.last().map_or(0, |&(from, _)| from));
            changes.push((from, open.last().copied().unwrap_or(u32::MAX)));
        }
        changes.push((start, index));
        open.push(index);
    }
    changes.into()
}
