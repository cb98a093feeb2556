//! A piece of code that is being looked into: a part of a file, a declaration, or a macro's expansion.
//!
//! Macros are expanded one at a time, as text, and each byte remembers where it came from.

use std::ops::Range;
use std::rc::Rc;

use super::macros::{Macro, Part};
use crate::compact_sort::CompactSort;
use crate::syntax::Language;
use crate::syntax::tokens::{Buffers, Code, Group, TokenKind, lex};

/// An expansion longer than this is not made. Nested macros can double their text at each step.
const MOST_EXPANDED_BYTES: usize = 1 << 20;

/// The macros whose expansion made some text, and which it therefore does not call again.
#[derive(Debug)]
pub struct Expanded {
    name: Box<str>,
    outer: Option<Rc<Expanded>>,
}

/// Bytes that came from one place, up to the start of the next stretch.
#[derive(Clone, Debug)]
pub struct Stretch {
    start: usize,
    /// The offset in the file or excerpt of its first byte, or of the macro's name that it all came from.
    origin: usize,
    /// `None` if it is spelled there.
    made_by: Option<Rc<Expanded>>,
}

impl Stretch {
    pub fn spelled_at(origin: usize) -> [Self; 1] {
        [Self {
            start: 0,
            origin,
            made_by: None,
        }]
    }

    fn origin_of(&self, offset: usize) -> usize {
        self.origin
            + if self.made_by.is_none() {
                offset - self.start
            } else {
                0
            }
    }
}

/// Where a piece's locals are found.
#[derive(Clone, Copy)]
pub enum Around<'a> {
    /// It is the file's own text, whose facts know them.
    Verbatim,
    /// Among its own declarations, and then at this offset of the file.
    At(usize),
    /// Among its own declarations, and then at this token of the piece that it stands in.
    Inside(&'a Piece<'a>, usize),
    /// Among its own declarations, and then the members of the class that has this name.
    Class(&'a str),
    /// Among its own declarations only.
    Nowhere,
}

#[derive(Clone, Copy)]
pub struct Piece<'a> {
    pub code: &'a Code<'a>,
    /// In order, from offset 0.
    pub stretches: &'a [Stretch],
    pub around: Around<'a>,
}

/// Runs the first two passes on a text that lies within `top`.
pub fn parse<'a>(
    buffers: &'a mut Buffers,
    text: &'a str,
    language: Language,
    top: Group,
) -> Code<'a> {
    let mut code = lex(buffers, text, language.dialect(), top, 0);
    language.read_structure(&mut code);
    code.declarators
        .compact_sort_by_key(|declarator| declarator.name);
    code.record_names.sort_unstable();
    code
}

impl Piece<'_> {
    /// The tokens outside directives.
    pub fn tokens(&self) -> Range<usize> {
        1..self.code.first_directive - 1
    }

    fn stretch(&self, offset: usize) -> usize {
        self.stretches
            .partition_point(|stretch| stretch.start <= offset)
            - 1
    }

    fn stretch_of(&self, at: usize) -> &Stretch {
        &self.stretches[self.stretch(self.code.span(at).start)]
    }

    /// The offset of a token in the file or excerpt, or that of the macro that made it.
    pub fn origin(&self, at: usize) -> usize {
        self.stretch_of(at).origin_of(self.code.span(at).start)
    }

    /// The macro whose body has this token.
    pub fn maker(&self, at: usize) -> Option<&Rc<Expanded>> {
        self.stretch_of(at).made_by.as_ref()
    }

    /// Whether a token is the same text as one of the piece that this was made from.
    pub fn is_copy(&self, at: usize, source: &Piece, original: usize) -> bool {
        self.code.word(at) == source.code.word(original)
            && self.origin(at) == source.origin(original)
            && self.maker(at).map(Rc::as_ptr) == source.maker(original).map(Rc::as_ptr)
    }

    /// The token after the use of a macro at `name`, if that is a use: a macro does not call itself.
    pub fn end_of_use(&self, name: usize, definition: &Macro) -> Option<usize> {
        let code = self.code;
        let mut makers = std::iter::successors(self.maker(name), |inner| inner.outer.as_ref());
        if makers.any(|maker| maker.name == definition.name) {
            return None;
        }
        if definition.parameters.is_none() {
            return Some(name + 1);
        }
        let is_called = code.kind(name + 1) == TokenKind::OpenParen
            && code.kind(code.mate(name + 1)) == TokenKind::CloseParen
            && code.mate(code.mate(name + 1)) == name + 1;
        is_called.then(|| code.skip(name + 1))
    }

    /// The bytes of some tokens.
    pub fn bytes(&self, tokens: Range<usize>) -> Range<usize> {
        let start = self.code.span(tokens.start).start;
        start..if tokens.is_empty() {
            start
        } else {
            self.code.span(tokens.end - 1).end.max(start)
        }
    }

    pub fn text(&self, tokens: Range<usize>) -> &str {
        &self.code.text[self.bytes(tokens)]
    }

    /// The tokens of `range` that are at its own depth.
    pub fn siblings(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        self.code
            .siblings(range.start)
            .take_while(move |&at| at < range.end)
    }

    /// What commas divide a bracket's inside into.
    pub fn items(&self, opener: usize) -> impl Iterator<Item = Range<usize>> {
        self.items_of(opener + 1..self.code.mate(opener))
    }

    pub fn items_of(&self, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let commas = self
            .siblings(range.clone())
            .filter(|&at| self.code.kind(at) == TokenKind::Comma);
        commas.chain([range.end]).scan(range.start, |start, end| {
            Some(std::mem::replace(start, end + 1)..end)
        })
    }
}

/// The text of a new piece.
#[derive(Debug)]
pub struct Splice {
    pub text: String,
    pub stretches: Vec<Stretch>,
}

impl Default for Splice {
    fn default() -> Self {
        Self {
            text: String::new(),
            stretches: Stretch::spelled_at(0).into(),
        }
    }
}

impl Splice {
    fn push(&mut self, text: &str, origin: usize, made_by: Option<Rc<Expanded>>) {
        self.stretches.push(Stretch {
            start: self.text.len(),
            origin,
            made_by,
        });
        self.text.push_str(text);
    }

    /// Adds text that is spelled at `origin`.
    pub fn spell(&mut self, text: &str, origin: usize) {
        self.push(text, origin, None);
    }

    pub fn copy(&mut self, piece: &Piece, mut bytes: Range<usize>) {
        let mut index = piece.stretch(bytes.start);
        while !bytes.is_empty() {
            let stretch = &piece.stretches[index];
            index += 1;
            let end = piece
                .stretches
                .get(index)
                .map_or(bytes.end, |next| next.start.min(bytes.end));
            let origin = stretch.origin_of(bytes.start);
            self.push(
                &piece.code.text[bytes.start..end],
                origin,
                stretch.made_by.clone(),
            );
            bytes.start = end;
        }
    }

    /// Adds what the macro at `name` expands to, and gives what marks the text of its body.
    pub fn expand(&mut self, piece: &Piece, name: usize, definition: &Macro) -> Rc<Expanded> {
        let made_by = Rc::new(Expanded {
            name: definition.name.clone(),
            outer: piece.maker(name).cloned(),
        });
        let mut arguments = Vec::new();
        if let Some(parameters) = &definition.parameters {
            arguments.extend(piece.items(name + 1).take(parameters.len()));
            if let Some(rest) = arguments
                .get_mut(parameters.len().wrapping_sub(1))
                .filter(|_| definition.is_variadic)
            {
                rest.end = piece.code.mate(name + 1);
            }
        }
        let origin = piece.origin(name);
        for part in &definition.body {
            match part {
                _ if self.text.len()
                    > MOST_EXPANDED_BYTES + piece.code.text.len().min(MOST_EXPANDED_BYTES) =>
                {
                    break;
                }
                Part::Text(text) => self.push(text, origin, Some(made_by.clone())),
                Part::Argument(position) => {
                    let tokens = arguments.get(*position).cloned().unwrap_or_default();
                    self.copy(piece, piece.bytes(tokens));
                }
            }
        }
        self.push(" ", origin, Some(made_by.clone()));
        made_by
    }
}
