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
    /// Some bracket has found no mate.
    pub is_unpaired: bool,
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
            is_unpaired: false,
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
                (_, TokenKind::CloseBrace) => {
                    self.is_unpaired = true;
                    self.pop(index - 1);
                }
                _ => break,
            }
        }
        self.is_unpaired = true;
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

    /// Ends the brackets opened at or after a byte of the text, and their statement too if `next` starts another.
    pub fn abandon_from(&mut self, offset: u32, next: TokenKind) {
        while self.depth.opener != 0 && self.tokens[self.depth.opener as usize].start >= offset {
            self.pop(self.tokens.len() as u32 - 1);
        }
        let around = self.tokens[self.depth.opener as usize].kind;
        if matches!(around, TokenKind::Edge | TokenKind::OpenBrace)
            && !next.is_opener()
            && !next.is_closer()
        {
            let end = self.tokens.last().map_or(0, |last| last.end as usize);
            self.push(TokenKind::Semicolon, end..end);
        }
    }

    /// Ends the brackets that the end of the text finds open.
    pub fn finish(&mut self, offset: usize) {
        self.is_unpaired |= self.depth.opener != 0;
        self.abandon(1);
        self.push(TokenKind::Edge, offset..offset);
    }

    /// The brackets that are open at a depth, from the innermost.
    fn openers(&self, depth: Depth) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(depth.opener), |&at| {
            Some(self.tokens[at as usize].parent)
        })
        .take_while(|&at| at != 0)
        .take(REACH / 4)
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
    /// That of its `#`.
    offset: u32,
    at_start: Depth,
    /// What the `#if` follows.
    lead: TokenKind,
    /// The depth after the first live branch.
    outcome: Option<Depth>,
    /// Where the current branch starts.
    first_token: u32,
    /// The current branch is that of `#if 0`.
    is_dead: bool,
    /// The [`TokenKind::Branch`]es that go on after the `#endif`.
    unfinished: Vec<usize>,
}

#[derive(Default)]
pub struct Conditionals {
    /// From the outermost.
    open: Vec<Conditional>,
    /// The tokens of each branch that was dead, or was not the first.
    pub asides: Vec<Range<u32>>,
    /// The offset of each `#if` whose branches leave different numbers of brackets open.
    uneven: Vec<u32>,
    /// A parenthesis that a later branch left open, and its like in the first, whose closer it shares.
    twins: Vec<(u32, u32)>,
}

impl Conditionals {
    /// Follows the directive `#word`, if it starts or ends a branch of `code`.
    pub fn follow(&mut self, word: &str, offset: usize, is_dead: bool, code: &mut Stream) {
        if word.starts_with("if") {
            self.open.push(Conditional {
                offset: offset as u32,
                at_start: code.depth,
                lead: code.tokens.last().map_or(TokenKind::Edge, |last| last.kind),
                outcome: None,
                first_token: code.tokens.len() as u32,
                is_dead,
                unfinished: Vec::new(),
            });
        } else if (word.starts_with("el") || word == "endif")
            && let Some(mut conditional) = self.open.pop()
        {
            let is_level = code.depth.opener == conditional.at_start.opener;
            if conditional.outcome.is_none() && !conditional.is_dead {
                conditional.outcome = Some(code.depth);
            } else {
                self.set_aside(&conditional, code);
            }
            code.depth = conditional.at_start;
            if word != "endif" || conditional.is_dead {
                conditional.mark_end_of_branch(code, is_level);
            }
            if word == "endif" {
                code.depth = conditional.outcome.unwrap_or(conditional.at_start);
                for branch in conditional.unfinished {
                    code.tokens[branch].mate = code.tokens.len() as u32 - 1;
                }
            } else {
                self.open.push(Conditional {
                    first_token: code.tokens.len() as u32,
                    is_dead,
                    ..conditional
                });
            }
        }
    }

    /// Ends a branch that the code after the `#endif` does not go on from.
    fn set_aside(&mut self, conditional: &Conditional, code: &mut Stream) {
        let tokens = conditional.first_token..code.tokens.len() as u32;
        let outcome = conditional.outcome.unwrap_or(conditional.at_start);
        if code.depth.opener != outcome.opener {
            if code.openers(code.depth).count() != code.openers(outcome).count() {
                code.is_unpaired = true;
                self.uneven.push(conditional.offset);
            }
            let are_twins = |&(own, first): &(u32, u32)| {
                let is_parenthesis =
                    |at: u32| code.tokens[at as usize].kind == TokenKind::OpenParen;
                own >= tokens.start
                    && first != conditional.at_start.opener
                    && is_parenthesis(own)
                    && is_parenthesis(first)
            };
            let pairs = code.openers(code.depth).zip(code.openers(outcome));
            self.twins.extend(pairs.take_while(are_twins));
        }
        code.abandon(tokens.start);
        if !tokens.is_empty() {
            self.asides.push(tokens);
        }
    }

    /// If an `#endif` is missing, the `#if`s that seem to have taken another's.
    pub fn strays(&self) -> &[u32] {
        if self.open.is_empty() {
            &[]
        } else {
            &self.uneven
        }
    }

    /// Gives twins their closers, once all are known.
    pub fn finish(&self, code: &mut Stream) {
        for &(own, first) in self.twins.iter().rev() {
            let closer = code.tokens[first as usize].mate;
            let own = &mut code.tokens[own as usize];
            own.mate = own.mate.max(closer);
        }
    }
}

impl Conditional {
    /// Keeps the next branch from being read as the rest of this one. `is_level` says that this one
    /// has closed all that it opened, and no more.
    fn mark_end_of_branch(&mut self, code: &mut Stream, is_level: bool) {
        use TokenKind::*;
        let at = code.tokens.len();
        let last = code.tokens[at - 1];
        let is_finished = match last.kind {
            Semicolon | CloseBrace => true,
            Comma => is_level && last.parent != 0,
            _ => false,
        };
        if is_finished || at == self.first_token as usize {
            return;
        }
        code.push(Branch, last.end as usize..last.end as usize);
        if !matches!(
            self.lead,
            Assign | Update | Operator | And | Question | Keyword
        ) {
            code.tokens[at].group = Group::Claimed;
        }
        // What `#if 0` hides may be prose.
        if is_level && (!self.is_dead || last.kind == CloseParen) {
            self.unfinished.push(at);
        }
    }
}
