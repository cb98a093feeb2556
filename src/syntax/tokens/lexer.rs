//! Turns a text into [`Code`]: pairs its brackets, and sets comments and directives apart.

use std::ops::Range;

use super::code::{Buffers, Code, NonCode};
use super::literals::line_end;
use super::mending::{Action, Mend, find_mends};
use super::nesting::{Conditionals, Stream};
use super::scanner::Scanner;
use super::token::{Group, Token, TokenKind};
use super::traits::{Dialect, Traits};
use crate::compact_sort::CompactSort;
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

impl<'a> Reader<'a> {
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

    fn read(&mut self, traits: &Traits, mut mends: &[Mend]) {
        while let Some((kind, span)) = self.scanner.next() {
            if !mends.is_empty() && self.mend(&mut mends, kind, span.start) {
                if kind == TokenKind::Hash {
                    self.directive(span.end);
                }
                continue;
            }
            match kind {
                TokenKind::Comment => self.set_apart(kind, &span),
                TokenKind::String => {
                    let end = span.end;
                    self.set_apart(kind, &span);
                    self.code.push(kind, span);
                    // It has swallowed the end of its statement.
                    if self.scanner.was_cut_at(end) {
                        self.code.push(TokenKind::Semicolon, end..end);
                    }
                }
                TokenKind::Hash if traits.has_directives && starts_line(self.text, span.start) => {
                    let (word, is_dead) = self.directive(span.end);
                    self.conditionals
                        .follow(word, span.start, is_dead, &mut self.code);
                }
                // A quote that opens nothing is a slip, or is in prose.
                TokenKind::Operator
                    if traits.declares_like_c
                        && matches!(self.text.as_bytes()[span.start], b'\'' | b'`') => {}
                _ => self.code.push(kind, span),
            }
        }
        self.code.finish(self.text.len());
        self.conditionals.finish(&mut self.code);
    }

    /// Makes the mends that are due at the token at `offset`, and says whether to omit it.
    #[cold]
    fn mend(&mut self, mends: &mut &[Mend], kind: TokenKind, offset: usize) -> bool {
        let mut omits = false;
        while let [mend, rest @ ..] = *mends
            && mend.offset as usize <= offset
        {
            match mend.action {
                Action::End(opener) => self.code.abandon_from(opener, kind),
                Action::Omit => omits = true,
            }
            *mends = rest;
        }
        omits
    }

    /// Reads the directive whose `#` ends at `start`. Gives its word, and whether its condition is `0`.
    fn directive(&mut self, start: usize) -> (&'a str, bool) {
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
        (word, is_dead)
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
    functions.clear();
    declarators.clear();
    record_names.clear();
    let is_whole = top == Group::File;
    let mut mends = Vec::new();
    loop {
        non_code.clear();
        let scanner = Scanner::new(text, comment, dialect);
        let mut reader = Reader {
            text,
            scanner: if is_whole {
                scanner.in_whole_file()
            } else {
                scanner
            },
            code: Stream::new(tokens, top),
            directives: Stream::new(directives, top),
            non_code,
            conditionals: Conditionals::default(),
        };
        if comment > 0 {
            reader.set_apart(TokenKind::Comment, &(0..comment));
        }
        reader.read(&dialect.traits, &mends);
        // Only a file whose brackets do not pair is lexed a second time.
        if !(reader.code.is_unpaired
            && is_whole
            && dialect.traits.has_expressions
            && mends.is_empty())
        {
            break;
        }
        let omit = |&offset: &u32| Mend {
            offset,
            action: Action::Omit,
        };
        mends.extend(reader.conditionals.strays().iter().map(omit));
        if mends.is_empty() {
            mends = find_mends(text, reader.code.tokens, &mut reader.conditionals.asides);
        }
        mends.compact_sort();
        if mends.is_empty() {
            break;
        }
    }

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
    before.is_empty() || before.ends_with(['\n', '\r'])
}

/// The end of the line at `from`, after any continuation lines.
pub fn logical_line_end(text: &[u8], mut from: usize) -> usize {
    loop {
        let end = line_end(text, from);
        if end == text.len() || !text[from..end].trim_ascii_end().ends_with(b"\\") {
            return end;
        }
        from = end + 1;
    }
}
