//! Cuts a header into its directives and its top-level statements, without lexing it.
//!
//! Every header of a tree is skimmed before any type is known, so only a few kinds of byte are looked at.

use std::ops::Range;

use wide::u8x16;

use crate::model::Alphabet;
use crate::syntax::Language;
use crate::syntax::tokens::{
    block_comment_end, character_end, line_end, logical_line_end, quoted_end, starts_line,
};

pub trait Skimmed {
    /// The bytes of a directive, from its `#`.
    fn directive(&mut self, span: Range<usize>);
    /// `bodies` are the outermost braces within `span`.
    fn statement(&mut self, span: Range<usize>, bodies: &[Body]);
}

#[derive(Clone, Debug)]
pub struct Body {
    /// With its braces.
    pub span: Range<usize>,
    pub kind: BodyKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BodyKind {
    Record,
    /// An enumeration or an initialiser, after which the statement goes on.
    Values,
    Function,
}

struct Skim<'a, Receiver> {
    text: &'a str,
    receiver: &'a mut Receiver,
    /// Where the current statement starts, or may start.
    start: usize,
    /// Where its text goes on after its last comment, directive or body.
    resumed: usize,
    depth: u32,
    bodies: Vec<Body>,
    /// The depth at each `#if` that is open.
    conditionals: Vec<u32>,
    has_statements: bool,
}

/// Says whether the text has anything but directives and comments.
pub fn skim(text: &str, receiver: &mut impl Skimmed) -> bool {
    let mut skim = Skim {
        text,
        receiver,
        start: 0,
        resumed: 0,
        depth: 0,
        bodies: Vec::new(),
        conditionals: Vec::new(),
        has_statements: false,
    };
    let mut from = 0;
    loop {
        // Within braces a `;` ends nothing.
        let end = if skim.depth == 0 { b';' } else { b'{' };
        match next_of(
            text.as_bytes(),
            from,
            [b'{', b'}', b'#', b'/', b'"', b'\'', end],
        ) {
            Some(at) => from = skim.visit(at),
            None => return skim.has_statements || !text[skim.start..].trim_ascii().is_empty(),
        }
    }
}

#[inline]
fn next_of<const COUNT: usize>(text: &[u8], mut at: usize, marks: [u8; COUNT]) -> Option<usize> {
    while let Some(&block) = text.get(at..)?.first_chunk() {
        let block = u8x16::from_array(block);
        let found = marks
            .iter()
            .fold(u8x16::splat(0), |all, &mark| {
                all | block.simd_eq(u8x16::splat(mark))
            })
            .to_bitmask();
        if found != 0 {
            return Some(at + found.trailing_zeros() as usize);
        }
        at += size_of::<u8x16>();
    }
    (at..text.len()).find(|&at| marks.contains(&text[at]))
}

/// The end of a run of lines such as `#define MASK 0x10`, which are a third of Linux and of no interest.
#[inline]
fn end_of_numbers(text: &[u8], start: usize) -> Option<usize> {
    let (mut line, mut end) = (start, None);
    while text[line..].starts_with(b"#define ")
        && let Some(feed) =
            next_of(text, line, [b'\n', b'(', b'/', b'>']).filter(|&at| text[at] == b'\n')
        && let Some(blank) = text[line..feed]
            .iter()
            .rposition(|byte| matches!(byte, b' ' | b'\t'))
        && text[line + blank + 1].is_ascii_digit()
        && text[feed - 1] != b'\\'
    {
        end = Some(feed);
        line = feed + 1;
    }
    end
}

impl<Receiver: Skimmed> Skim<'_, Receiver> {
    /// Takes in what starts at a landmark, and says where it ends.
    #[inline]
    fn visit(&mut self, at: usize) -> usize {
        let bytes = self.text.as_bytes();
        match (bytes[at], bytes.get(at + 1)) {
            (b'#', _) if starts_line(self.text, at) => {
                if let Some(end) = end_of_numbers(bytes, at) {
                    return self.pass_over(at..end);
                }
                let span = at..logical_line_end(bytes, at);
                self.follow_conditional(&bytes[at + 1..span.end]);
                self.receiver.directive(span.clone());
                self.pass_over(at..end_with_comment(bytes, span))
            }
            (b'/', Some(b'*')) => self.pass_over(at..block_comment_end(bytes, at, false)),
            (b'/', Some(b'/')) => self.pass_over(at..line_end(bytes, at)),
            (b'"', _) => (Language::C.dialect().traits.raw_string_end)(bytes, at)
                .unwrap_or_else(|| quoted_end(bytes, at + 1, b'"', false)),
            (b'\'', _) => character_end(bytes, at, true).unwrap_or(at + 1),
            (b';', _) => self.end_statement(at + 1),
            (b'{', _) => self.open(at),
            (b'}', _) => self.close(at),
            _ => at + 1,
        }
    }

    /// Each branch starts from the depth at its `#if`.
    #[inline]
    fn follow_conditional(&mut self, directive: &[u8]) {
        match directive.trim_ascii_start() {
            [b'i', b'f', ..] => self.conditionals.push(self.depth),
            [b'e', b'l', ..] => {
                self.depth = self
                    .conditionals
                    .last()
                    .map_or(self.depth, |&depth| depth.min(self.depth))
            }
            [b'e', b'n', ..] => drop(self.conditionals.pop()),
            _ => {}
        }
    }

    /// A comment or a directive before a statement is no part of it.
    #[inline]
    fn pass_over(&mut self, span: Range<usize>) -> usize {
        let is_leading = self.start == self.resumed
            && self.text.as_bytes()[self.start..span.start]
                .trim_ascii_start()
                .is_empty();
        if is_leading {
            self.start = span.end;
        }
        self.resumed = span.end;
        span.end
    }

    fn open(&mut self, at: usize) -> usize {
        if self.depth == 0 {
            let from = self.bodies.last().map_or(self.start, |body| body.span.end);
            let Some(kind) = kind_of_body(&self.text[from..at]) else {
                return self.restart(at + 1);
            };
            self.bodies.push(Body { span: at..at, kind });
        }
        self.depth += 1;
        at + 1
    }

    fn close(&mut self, at: usize) -> usize {
        let (Some(depth), Some(body)) = (self.depth.checked_sub(1), self.bodies.last_mut()) else {
            self.depth = 0;
            return self.restart(at + 1);
        };
        self.depth = depth;
        if depth == 0 {
            body.span.end = at + 1;
            if body.kind == BodyKind::Function {
                return self.end_statement(at + 1);
            }
        }
        at + 1
    }

    fn end_statement(&mut self, end: usize) -> usize {
        let written = self.text[self.start..end].trim_ascii_start();
        // Of two heads in `#if` branches, only the last has its body closed.
        self.bodies.retain(|body| !body.span.is_empty());
        self.receiver
            .statement(end - written.len()..end, &self.bodies);
        self.restart(end)
    }

    fn restart(&mut self, start: usize) -> usize {
        self.has_statements = true;
        self.bodies.clear();
        self.start = start;
        self.resumed = start;
        start
    }
}

/// The end of a directive, or of a comment that starts in it and ends on a later line.
#[inline]
fn end_with_comment(text: &[u8], directive: Range<usize>) -> usize {
    let opening = memchr::memrchr(b'*', &text[directive.clone()])
        .map(|_| &text[directive.clone()])
        .and_then(|line| {
            memchr::memrchr_iter(b'/', line).find(|&slash| line.get(slash + 1) == Some(&b'*'))
        })
        .map(|slash| directive.start + slash)
        // `#define ANY "*/*"`
        .filter(|&slash| {
            memchr::memchr_iter(b'"', &text[directive.start..slash])
                .count()
                .is_multiple_of(2)
        });
    opening.map_or(directive.end, |slash| {
        block_comment_end(text, slash, false).max(directive.end)
    })
}

/// What a top-level `{` opens, given its statement so far. `None` for `extern "C"` and a namespace,
/// whose insides are the top level still.
fn kind_of_body(head: &str) -> Option<BodyKind> {
    let mut kind = BodyKind::Function;
    let mut depth = 0_u32;
    let mut previous = "";
    for word in words(head) {
        match word {
            "(" => depth += 1,
            ")" => depth = depth.saturating_sub(1),
            _ if depth > 0 => continue,
            "namespace" if kind == BodyKind::Function && !head.contains('(') => return None,
            "struct" | "union" | "class" if previous != "enum" => kind = BodyKind::Record,
            "enum" => kind = BodyKind::Values,
            "=" => return Some(BodyKind::Values),
            _ => {}
        }
        previous = word;
    }
    match previous {
        "\"" => None,
        // `struct a *f(void) {`, but not `struct __aligned(8) {`.
        ")" if kind != BodyKind::Function && is_nameless_record(head) => Some(kind),
        ")" | "const" | "noexcept" => Some(BodyKind::Function),
        _ => Some(kind),
    }
}

/// Whether nothing but attributes with their arguments follows the keyword of a record.
fn is_nameless_record(head: &str) -> bool {
    let words = words(head);
    let mut after = words.skip_while(|word| !matches!(*word, "struct" | "union" | "enum"));
    after.nth(2) == Some("(")
}

/// Names and single marks, less comments and directives. A string is its opening quote.
pub fn words(text: &str) -> impl Iterator<Item = &str> {
    let (bytes, mut at) = (text.as_bytes(), 0);
    std::iter::from_fn(move || {
        loop {
            let start = at;
            at = match (*bytes.get(at)?, bytes.get(at + 1)) {
                (..=b' ' | 0x80..=0xbf, _) => at + 1,
                (b'/', Some(b'*')) => block_comment_end(bytes, at, false),
                (b'/', Some(b'/')) => line_end(bytes, at),
                (b'#', _) => logical_line_end(bytes, at),
                (b'"', _) => {
                    at = quoted_end(bytes, at + 1, b'"', false);
                    return Some("\"");
                }
                _ => {
                    at += Alphabet::Code.name_from(text, at).len().max(1);
                    return Some(text.get(start..at).unwrap_or("?"));
                }
            };
        }
    })
}
