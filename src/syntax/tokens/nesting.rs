//! Pairs brackets as tokens arrive, across `#if` branches too.
//!
//! Every branch is read. Each starts from the brackets that were open at the `#if`, and the first
//! live one decides which are open after the `#endif`, so branches need not balance.

use std::ops::Range;

use super::code::REACH;
use super::token::{Group, Token, TokenKind};

/// The innermost open bracket, and the commas seen in it.
#[derive(Clone, Copy, Default)]
struct Depth {
    opener: u32,
    commas: u8,
}

/// Tokens whose brackets are paired as they are pushed.
pub struct Stream<'a> {
    pub tokens: &'a mut Vec<Token>,
    depth: Depth,
    /// No closing bracket in the text closes this one, or any around it.
    floor: u32,
}

impl<'a> Stream<'a> {
    /// Starts with an edge, which stands for the `top` that surrounds the text.
    pub fn new(tokens: &'a mut Vec<Token>, top: Group) -> Self {
        tokens.clear();
        tokens.push(Token {
            group: top,
            ..Token::EDGE
        });
        Self {
            tokens,
            depth: Depth::default(),
            floor: 0,
        }
    }

    #[inline(always)]
    pub fn push(&mut self, kind: TokenKind, span: Range<usize>) {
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
        } else if kind == TokenKind::Comma {
            self.depth.commas = self.depth.commas.saturating_add(1);
        }
    }

    /// Pairs the closing bracket about to be pushed. A brace also ends parentheses left open.
    #[inline]
    fn close(&mut self, closer: TokenKind) -> u32 {
        let index = self.tokens.len() as u32;
        for _ in 0..REACH {
            let opener = self.depth.opener;
            if opener <= self.floor {
                break;
            }
            match (self.tokens[opener as usize].kind, closer) {
                (TokenKind::OpenParen, TokenKind::CloseParen)
                | (TokenKind::OpenSquare, TokenKind::CloseSquare)
                | (TokenKind::OpenBrace, TokenKind::CloseBrace) => {
                    self.pop(index);
                    return opener;
                }
                (_, TokenKind::CloseBrace) => self.pop(index - 1),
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
    pub fn abandon(&mut self, first: u32) {
        while self.depth.opener >= first {
            self.pop(self.tokens.len() as u32 - 1);
        }
    }

    /// Opens a group that no character stands for.
    pub fn begin(&mut self, group: Group, offset: usize) {
        self.push(TokenKind::OpenBrace, offset..offset);
        self.floor = self.depth.opener;
        self.tokens[self.floor as usize].group = group;
    }

    pub fn end(&mut self, offset: usize) {
        self.abandon(self.floor + 1);
        self.floor = 0;
        self.push(TokenKind::CloseBrace, offset..offset);
    }
}

struct Conditional {
    at_start: Depth,
    /// The depth after the first live branch.
    outcome: Option<Depth>,
    /// Where the current branch starts.
    first_token: u32,
    /// The current branch is that of `#if 0`.
    is_dead: bool,
}

/// The `#if`s that are open, from the outermost.
#[derive(Default)]
pub struct Conditionals(Vec<Conditional>);

impl Conditionals {
    /// Follows the directive `#word`, if it starts or ends a branch of `code`.
    pub fn follow(&mut self, word: &str, is_dead: bool, code: &mut Stream) {
        let first_token = code.tokens.len() as u32;
        if word.starts_with("if") {
            self.0.push(Conditional {
                at_start: code.depth,
                outcome: None,
                first_token,
                is_dead,
            });
        } else if (word.starts_with("el") || word == "endif")
            && let Some(mut conditional) = self.0.pop()
        {
            if conditional.outcome.is_none() && !conditional.is_dead {
                conditional.outcome = Some(code.depth);
            } else {
                code.abandon(conditional.first_token);
            }
            if word == "endif" {
                code.depth = conditional.outcome.unwrap_or(conditional.at_start);
            } else {
                code.depth = conditional.at_start;
                self.0.push(Conditional {
                    first_token,
                    is_dead,
                    ..conditional
                });
            }
        }
    }
}
