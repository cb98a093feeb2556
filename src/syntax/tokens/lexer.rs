//! Turns a text into [`Code`]: pairs its brackets, and sets comments and directives apart.

use std::ops::Range;

use memchr::memchr;

use super::code::{Buffers, Code, NonCode};
use super::nesting::{Conditionals, Stream};
use super::scanner::Scanner;
use super::token::{Group, Token, TokenKind};
use super::traits::Dialect;
use crate::model::Place;
use crate::syntax::Tag;

struct Reader<'a> {
    text: &'a str,
    scanner: Scanner<'a>,
    code: Stream<'a>,
    directives: Stream<'a>,
    non_code: &'a mut Vec<NonCode>,
    conditionals: Conditionals,
}

impl Reader<'_> {
    fn set_apart(&mut self, kind: TokenKind, span: &Range<usize>) {
        self.non_code.push(NonCode {
            start: span.start as u32,
            end: span.end as u32,
            place: if kind == TokenKind::Comment {
                Place::Comment
            } else {
                Place::String
            },
        });
    }

    fn read(&mut self, has_directives: bool) {
        while let Some((kind, span)) = self.scanner.next() {
            match kind {
                TokenKind::Comment => self.set_apart(kind, &span),
                TokenKind::String => {
                    self.set_apart(kind, &span);
                    self.code.push(kind, span);
                }
                TokenKind::Hash if has_directives && starts_line(self.text, span.start) => {
                    self.directive(span.end);
                }
                _ => self.code.push(kind, span),
            }
        }
        self.code.abandon(1);
        self.code
            .push(TokenKind::Edge, self.text.len()..self.text.len());
    }

    /// Reads the directive whose `#` ends at `start`.
    fn directive(&mut self, start: usize) {
        let bytes = self.text.as_bytes();
        let mut end = logical_line_end(bytes, start);
        let first = self.directives.tokens.len();
        self.directives.begin(Group::Directive, start);
        let (mut read, mut word, mut in_head) = (start, "", false);
        while bytes[read..end]
            .iter()
            .any(|&byte| byte > b' ' && byte != b'\\')
        {
            let Some((mut kind, mut span)) = self.scanner.next() else {
                break;
            };
            // The directive's own bracket counts, so this is 1 for `define` and 2 for its name.
            let count = self.directives.tokens.len() - first;
            if count == 2 && kind == TokenKind::Less && word.starts_with("include") {
                kind = TokenKind::String;
                span.end = self.scanner.take_header_name(end);
            }
            read = span.end;
            // A comment may carry the directive on to a later line.
            if read > end {
                end = logical_line_end(bytes, read);
            }
            if matches!(kind, TokenKind::Comment | TokenKind::String) {
                self.set_apart(kind, &span);
            }
            match kind {
                TokenKind::Comment => continue,
                _ if count == 1 => {
                    word = &self.text[span.clone()];
                    kind = TokenKind::Keyword;
                }
                _ if count == 2
                    && word == "define"
                    && (kind == TokenKind::Name || kind.is_keyword()) =>
                {
                    kind = TokenKind::Name;
                    in_head = true;
                }
                _ => {}
            }
            self.directives.push(kind, span);
            if in_head {
                in_head = self.continue_macro_head(count == 2, read);
            }
        }
        self.directives.end(read);
        // `#if 0` is two words between two brackets.
        let is_dead =
            self.directives.tokens.len() == first + 4 && self.text[..read].ends_with(" 0");
        self.conditionals.follow(word, is_dead, &mut self.code);
    }

    /// Tags the last token, a part of `NAME(parameters)`. After the last part, begins the body.
    fn continue_macro_head(&mut self, is_name: bool, offset: usize) -> bool {
        let Some(token) = self.directives.tokens.last_mut() else {
            return false;
        };
        match token.kind {
            TokenKind::Name => token.tag = Some(if is_name { Tag::Macro } else { Tag::Parameter }),
            TokenKind::OpenParen => token.group = Group::Claimed,
            _ => {}
        }
        let goes_on = if is_name {
            self.text.as_bytes().get(offset) == Some(&b'(')
        } else {
            token.kind != TokenKind::CloseParen
        };
        if !goes_on {
            self.directives.end(offset);
            self.directives.begin(Group::MacroBody, offset);
        }
        goes_on
    }
}

/// `top` is what surrounds the text, and its first `comment` bytes are inside a comment.
pub fn lex<'a>(
    buffers: &'a mut Buffers,
    text: &'a str,
    dialect: &'static Dialect,
    top: Group,
    comment: usize,
) -> Code<'a> {
    let Buffers {
        tokens,
        directives,
        non_code,
        functions,
        declarators,
        record_names,
        ..
    } = buffers;
    non_code.clear();
    functions.clear();
    declarators.clear();
    record_names.clear();
    let mut reader = Reader {
        text,
        scanner: Scanner::new(text, comment, dialect),
        code: Stream::new(tokens, top),
        directives: Stream::new(directives, top),
        non_code,
        conditionals: Conditionals::default(),
    };
    if comment > 0 {
        reader.set_apart(TokenKind::Comment, &(0..comment));
    }
    reader.read(dialect.traits.has_directives);

    let first_directive = tokens.len();
    let moved = |index: u32| {
        if index == 0 {
            0
        } else {
            index + first_directive as u32 - 1
        }
    };
    tokens.extend(directives[1..].iter().map(|token| Token {
        parent: moved(token.parent),
        mate: moved(token.mate),
        ..*token
    }));
    buffers.first_directive = first_directive;
    buffers.code(text, &dialect.traits)
}

/// Whether only blanks lie between the start of its line and `offset`.
pub fn starts_line(text: &str, offset: usize) -> bool {
    let before = text[..offset].trim_end_matches([' ', '\t', '\u{a0}', '\u{feff}']);
    before.is_empty() || before.ends_with('\n')
}

/// The end of the line at `from`, after any continuation lines.
pub fn logical_line_end(text: &[u8], mut from: usize) -> usize {
    while let Some(found) = memchr(b'\n', &text[from..]) {
        let line = &text[from..from + found];
        if !line.trim_ascii_end().ends_with(b"\\") {
            return from + found;
        }
        from += found + 1;
    }
    text.len()
}
