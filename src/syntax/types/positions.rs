//! Counts members, or the values that initialise them in order, across `#if` branches.

use crate::syntax::tokens::{Code, Group, TokenKind};

/// Each branch counts on from where its `#if` stood, and the last branch decides what follows.
pub struct Positions<'a> {
    code: &'a Code<'a>,
    /// The first token of the directives that has not been passed.
    directive: usize,
    at_open_ifs: Vec<u32>,
    pub next: u32,
}

impl<'a> Positions<'a> {
    pub fn after(code: &'a Code<'a>, opener: usize) -> Self {
        let start = code.token(opener).start;
        let passed =
            code.tokens[code.first_directive..].partition_point(|token| token.start < start);
        Self {
            code,
            directive: code.first_directive + passed,
            at_open_ifs: Vec::new(),
            next: 0,
        }
    }

    /// The position of what starts at token `at`. Ask in the order of the text.
    pub fn of(&mut self, at: usize) -> u32 {
        let code = self.code;
        while self.directive < code.tokens.len()
            && code.token(self.directive).start < code.token(at).start
        {
            let is_first_word = code.kind(self.directive) == TokenKind::Keyword
                && code.group(self.directive - 1) == Group::Directive;
            match code.word(self.directive).as_bytes() {
                _ if !is_first_word => {}
                [b'i', b'f', ..] => self.at_open_ifs.push(self.next),
                [b'e', b'l', ..] => {
                    self.next = self.at_open_ifs.last().copied().unwrap_or(self.next)
                }
                b"endif" => drop(self.at_open_ifs.pop()),
                _ => {}
            }
            self.directive += 1;
        }
        self.next
    }
}
