//! Reduces a passage to the bytes that decide what it means.

use std::ops::Range;

use super::source::{Source, solid_bytes};
use crate::model::Place;
use crate::syntax::Language;

#[derive(Default)]
pub struct Squeezed {
    pub code: Vec<u8>,
    /// One for each line of the passage.
    pub lines: Vec<LineStart>,
}

#[derive(Clone, Copy, Default)]
pub struct LineStart {
    /// An offset into [`Squeezed::code`].
    offset: usize,
    /// As [`Source::code_bytes`] counts them.
    pub code_bytes_before: usize,
}

impl Squeezed {
    pub fn of(source: Source, range: Range<usize>) -> Self {
        let mut squeezer = Squeezer {
            source,
            squeezed: Self {
                code: Vec::with_capacity(range.len()),
                lines: vec![LineStart::default()],
            },
            after_blank: false,
            at_line_start: true,
            is_joined: false,
            directive_start: None,
            depth: 0,
            indents: Vec::new(),
        };
        for (piece, place) in source.pieces(range) {
            match place {
                Place::Code => squeezer.code(piece),
                Place::String => squeezer.string(piece),
                Place::Comment => squeezer.comment(piece),
            }
        }
        squeezer.squeezed
    }

    fn span_of_line(&self, index: usize) -> Range<usize> {
        let end = self.lines.get(index + 1);
        self.lines[index].offset..end.map_or(self.code.len(), |next| next.offset)
    }

    pub fn line(&self, index: usize) -> &[u8] {
        let line = &self.code[self.span_of_line(index)];
        let is_separator = |byte: &&u8| matches!(byte, b' ' | b'\n');
        let line = &line[line.iter().take_while(is_separator).count()..];
        &line[..line.len() - line.iter().rev().take_while(is_separator).count()]
    }

    /// A line with the rest of the statements that it is part of. This only picks the reason why a
    /// mark is stale, so a `;` in a string may be taken for an end.
    pub fn statement(&self, index: usize) -> &[u8] {
        const REACH: usize = 2000;
        let is_inner = |byte: &&u8| !matches!(byte, b';' | b'{' | b'}' | b'\n');
        let line = self.span_of_line(index);
        if line.is_empty() {
            return &[];
        }
        let before = self.code[..=line.start].iter().rev().take(REACH);
        let after = self.code[line.end - 1..].iter().take(REACH);
        let start = line.start + 1 - before.take_while(is_inner).count();
        let end = line.end - 1 + after.take_while(is_inner).count();
        self.code[start.min(end)..end].trim_ascii()
    }
}

struct Squeezer<'a> {
    source: Source<'a>,
    squeezed: Squeezed,
    after_blank: bool,
    at_line_start: bool,
    /// The line has ended in a `\`.
    is_joined: bool,
    /// Where the directive being read starts in the squeezed code.
    directive_start: Option<usize>,
    /// Of brackets, within which Python's indentation means nothing.
    depth: u32,
    /// The widths of Python's open blocks.
    indents: Vec<usize>,
}

impl Squeezer<'_> {
    fn code(&mut self, piece: Range<usize>) {
        for at in piece {
            match self.source.text[at] {
                b'\n' => self.end_code_line(),
                b'\\' if self.source.joins_lines_at(at) => self.is_joined = true,
                ..=b' ' => self.after_blank = true,
                byte => {
                    self.begin_token(at);
                    self.squeezed.code.push(byte);
                    match byte {
                        b'(' | b'[' | b'{' => self.depth += 1,
                        b')' | b']' | b'}' => self.depth = self.depth.saturating_sub(1),
                        _ => {}
                    }
                }
            }
        }
    }

    fn string(&mut self, piece: Range<usize>) {
        self.begin_token(piece.start);
        for line in self.source.text[piece].split_inclusive(|&byte| byte == b'\n') {
            match line.strip_suffix(b"\n") {
                Some(line) => {
                    let code = &mut self.squeezed.code;
                    code.extend(line.strip_suffix(b"\r").unwrap_or(line));
                    code.push(b'\n');
                    self.begin_line();
                }
                None => self.squeezed.code.extend(line),
            }
        }
    }

    fn comment(&mut self, piece: Range<usize>) {
        self.after_blank = true;
        for _ in memchr::memchr_iter(b'\n', &self.source.text[piece]) {
            self.begin_line();
        }
    }

    fn end_code_line(&mut self) {
        if !std::mem::take(&mut self.is_joined) {
            self.at_line_start = true;
            // `#define A 1` then `x` is not `#define A 1 x`.
            if self.directive_start.take().is_some() {
                self.squeezed.code.push(b'\n');
            }
        }
        self.after_blank = true;
        self.begin_line();
    }

    fn begin_line(&mut self) {
        let Squeezed { code, lines } = &mut self.squeezed;
        let last = lines[lines.len() - 1];
        lines.push(LineStart {
            offset: code.len(),
            code_bytes_before: last.code_bytes_before + solid_bytes(&code[last.offset..]),
        });
    }

    #[inline]
    fn begin_token(&mut self, at: usize) {
        let byte = self.source.text[at];
        if std::mem::take(&mut self.at_line_start) {
            if byte == b'#' && self.source.language.has_directives() {
                self.squeezed.code.push(b'\n');
                self.directive_start = Some(self.squeezed.code.len());
            } else if self.source.language == Language::Python && self.depth == 0 {
                self.indent(at);
            }
        }
        if std::mem::take(&mut self.after_blank) && self.needs_blank_before(byte) {
            self.squeezed.code.push(b' ');
        }
    }

    /// `int x` is not `intx`, `a + +b` not `a++b`, and `#define F (x)` not `#define F(x)`.
    fn needs_blank_before(&self, next: u8) -> bool {
        let code = &self.squeezed.code;
        let is_word = |byte: u8| byte == b'_' || byte == b'$' || !byte.is_ascii_punctuation();
        let ends_macro_name = || {
            let directive = self.directive_start.map(|start| &code[start..]);
            let name = directive.and_then(|directive| directive.strip_prefix(b"#define "));
            name.is_some_and(|name| name.iter().all(|&byte| is_word(byte) && byte != b' '))
        };
        code.last().is_some_and(|&last| {
            (last > b' ' && is_word(last) && is_word(next))
                || (last == next && b"+-&|".contains(&next))
                || (next == b'(' && ends_macro_name())
        })
    }

    /// Python's blocks count, whatever their width: a line that leaves `with lock:` has changed.
    fn indent(&mut self, at: usize) {
        let before = self.source.text[..at].iter().rev();
        let width = before
            .take_while(|byte| matches!(byte, b' ' | b'\t'))
            .count();
        while self.indents.pop_if(|open| *open >= width).is_some() {}
        self.squeezed.code.push(b'\n');
        self.squeezed
            .code
            .extend(self.indents.iter().map(|_| b'\t'));
        self.indents.push(width);
    }
}
