//! Turns a text into [`Code`]: pairs its brackets, and sets comments and directives aside.
//!
//! Every `#if` branch is read. Each starts from the brackets that were open at the `#if`, and the
//! first live one decides which are open after the `#endif`, so branches need not balance.

use std::ops::Range;

use super::code::{Aside, Buffers, Code, REACH};
use super::scanner::{Scanner, logical_line_end, starts_line};
use super::token::{Group, Kind, Token};
use super::{Language, Tag};
use crate::model::Place;

/// The innermost open bracket, and the commas seen in it.
#[derive(Clone, Copy, Default)]
struct Depth {
    opener: u32,
    commas: u8,
}

struct Stream<'a> {
    tokens: &'a mut Vec<Token>,
    depth: Depth,
    /// No closing bracket in the text closes this one, or any around it.
    floor: u32,
}

impl Stream<'_> {
    #[inline(always)]
    fn push(&mut self, kind: Kind, span: Range<usize>) {
        let index = self.tokens.len() as u32;
        let mate = if kind.is_closer() {
            self.close(kind)
        } else {
            0
        };
        self.tokens.push(Token {
            start: span.start as u32,
            end: span.end as u32,
            parent: self.depth.opener,
            commas: self.depth.commas,
            mate,
            kind,
            ..Token::EDGE
        });
        if kind.is_opener() {
            self.depth = Depth {
                opener: index,
                commas: 0,
            };
        } else if kind == Kind::Comma {
            self.depth.commas = self.depth.commas.saturating_add(1);
        }
    }

    /// Pairs the closing bracket about to be pushed. A brace also ends parentheses left open.
    #[inline]
    fn close(&mut self, closer: Kind) -> u32 {
        let index = self.tokens.len() as u32;
        for _ in 0..REACH {
            let opener = self.depth.opener;
            if opener <= self.floor {
                break;
            }
            match (self.tokens[opener as usize].kind, closer) {
                (Kind::OpenParen, Kind::CloseParen)
                | (Kind::OpenSquare, Kind::CloseSquare)
                | (Kind::OpenBrace, Kind::CloseBrace) => {
                    self.pop(index);
                    return opener;
                }
                (_, Kind::CloseBrace) => self.pop(index - 1),
                _ => break,
            }
        }
        0
    }

    fn pop(&mut self, mate: u32) {
        let opener = &mut self.tokens[self.depth.opener as usize];
        opener.mate = mate;
        self.depth = Depth {
            opener: opener.parent,
            commas: opener.commas,
        };
    }

    /// Ends the brackets opened at or after token `first`.
    fn abandon(&mut self, first: u32) {
        while self.depth.opener >= first {
            self.pop(self.tokens.len() as u32 - 1);
        }
    }

    /// Opens a group that no character stands for.
    fn begin(&mut self, group: Group, offset: usize) {
        self.push(Kind::OpenBrace, offset..offset);
        self.floor = self.depth.opener;
        self.tokens[self.floor as usize].group = group;
    }

    fn end(&mut self, offset: usize) {
        self.abandon(self.floor + 1);
        self.floor = 0;
        self.push(Kind::CloseBrace, offset..offset);
    }
}

struct Conditional {
    at_start: Depth,
    /// The depth after the first live branch.
    outcome: Option<Depth>,
    first_token: u32,
    is_dead: bool,
}

struct Reader<'a> {
    text: &'a str,
    scanner: Scanner<'a>,
    code: Stream<'a>,
    directives: Stream<'a>,
    asides: &'a mut Vec<Aside>,
    conditionals: Vec<Conditional>,
}

impl Reader<'_> {
    fn set_aside(&mut self, kind: Kind, span: &Range<usize>) {
        self.asides.push(Aside {
            start: span.start as u32,
            end: span.end as u32,
            place: if kind == Kind::Comment {
                Place::Comment
            } else {
                Place::String
            },
        });
    }

    fn read(&mut self, has_directives: bool) {
        while let Some((kind, span)) = self.scanner.next() {
            match kind {
                Kind::Comment => self.set_aside(kind, &span),
                Kind::String => {
                    self.set_aside(kind, &span);
                    self.code.push(kind, span);
                }
                Kind::Hash if has_directives && starts_line(self.text, span.start) => {
                    self.directive(span.end);
                }
                _ => self.code.push(kind, span),
            }
        }
        self.code.abandon(1);
        self.code.push(Kind::Edge, self.text.len()..self.text.len());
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
            let count = self.directives.tokens.len() - first;
            if count == 2 && kind == Kind::Less && word.starts_with("include") {
                let length = memchr::memchr(b'>', &bytes[span.start.min(end)..end]);
                (kind, span.end) = (Kind::String, span.end + length.unwrap_or(0));
                self.scanner.skip_to(span.end);
            }
            read = span.end;
            if read > end {
                end = logical_line_end(bytes, read);
            }
            if matches!(kind, Kind::Comment | Kind::String) {
                self.set_aside(kind, &span);
            }
            match kind {
                Kind::Comment => continue,
                _ if count == 1 => (word, kind) = (&self.text[span.clone()], Kind::Keyword),
                _ if count == 2
                    && word == "define"
                    && (kind == Kind::Name || kind.is_keyword()) =>
                {
                    (kind, in_head) = (Kind::Name, true);
                }
                _ => {}
            }
            self.directives.push(kind, span);
            if in_head {
                in_head = self.continue_macro_head(count == 2, read);
            }
        }
        self.directives.end(read);
        let is_dead =
            self.directives.tokens.len() == first + 4 && self.text[..read].ends_with(" 0");
        self.branch(word, is_dead);
    }

    /// Tags the last token, a part of `NAME(parameters)`. After the last part, begins the body.
    fn continue_macro_head(&mut self, is_name: bool, offset: usize) -> bool {
        let Some(token) = self.directives.tokens.last_mut() else {
            return false;
        };
        match token.kind {
            Kind::Name => token.tag = Some(if is_name { Tag::Macro } else { Tag::Parameter }),
            Kind::OpenParen => token.group = Group::Claimed,
            _ => {}
        }
        let goes_on = if is_name {
            self.text.as_bytes().get(offset) == Some(&b'(')
        } else {
            token.kind != Kind::CloseParen
        };
        if !goes_on {
            self.directives.end(offset);
            self.directives.begin(Group::MacroBody, offset);
        }
        goes_on
    }

    fn branch(&mut self, word: &str, is_dead: bool) {
        let first_token = self.code.tokens.len() as u32;
        if word.starts_with("if") {
            let at_start = self.code.depth;
            self.conditionals.push(Conditional {
                at_start,
                outcome: None,
                first_token,
                is_dead,
            });
        } else if (word.starts_with("el") || word == "endif")
            && let Some(mut conditional) = self.conditionals.pop()
        {
            if conditional.outcome.is_none() && !conditional.is_dead {
                conditional.outcome = Some(self.code.depth);
            } else {
                self.code.abandon(conditional.first_token);
            }
            self.code.depth = conditional.at_start;
            if word == "endif" {
                self.code.depth = conditional.outcome.unwrap_or(conditional.at_start);
            } else {
                self.conditionals.push(Conditional {
                    first_token,
                    is_dead,
                    ..conditional
                });
            }
        }
    }
}

impl Buffers {
    /// `top` is what surrounds the text, and its first `comment` bytes are inside a comment.
    pub fn lex<'a>(
        &'a mut self,
        text: &'a str,
        language: Language,
        top: Group,
        comment: usize,
    ) -> Code<'a> {
        self.asides.clear();
        self.functions.clear();
        let [code, directives] = [&mut self.tokens, &mut self.directives].map(|tokens| {
            tokens.clear();
            tokens.push(Token {
                group: top,
                ..Token::EDGE
            });
            Stream {
                tokens,
                depth: Depth::default(),
                floor: 0,
            }
        });
        let mut reader = Reader {
            text,
            scanner: Scanner::new(text, comment, language),
            code,
            directives,
            asides: &mut self.asides,
            conditionals: Vec::new(),
        };
        if comment > 0 {
            reader.set_aside(Kind::Comment, &(0..comment));
        }
        reader.read(language.has_directives());

        let first_directive = self.tokens.len();
        let moved = |index: u32| {
            if index == 0 {
                0
            } else {
                index + first_directive as u32 - 1
            }
        };
        self.tokens
            .extend(self.directives[1..].iter().map(|token| Token {
                parent: moved(token.parent),
                mate: moved(token.mate),
                ..*token
            }));
        Code {
            text,
            language,
            tokens: &mut self.tokens,
            first_directive,
            asides: &self.asides,
            functions: &mut self.functions,
        }
    }
}
