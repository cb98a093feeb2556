//! Finds which brackets are at fault in a file whose brackets do not pair, by its indentation.
//!
//! A closing bracket that starts a line, right under the head of its block, is taken to be sure. Any
//! fault is settled between the nearest sure pair, so it costs nothing outside that.

use std::ops::Range;

use super::code::REACH;
use super::token::{Token, TokenKind};
use crate::compact_sort::CompactSort;

/// What to do at the token that starts at `offset`, when the text is lexed again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mend {
    pub offset: u32,
    pub action: Action,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Action {
    /// First end the bracket that starts at this offset.
    End(u32),
    /// Leave a bracket out, or take no notice of the `#if` that starts here.
    Omit,
}

/// `asides` are the `#if` branches that the code after their `#endif` does not go on from.
pub fn find_mends(text: &str, tokens: &[Token], asides: &mut [Range<u32>]) -> Vec<Mend> {
    asides.compact_sort_by_key(|aside| (aside.start, u32::MAX - aside.end));
    let mut asides = asides.iter().peekable();
    let mut mends = Vec::new();
    let mut open = vec![(u32::MAX, Passage::default())];
    for (at, pair) in (1..).zip(tokens.windows(2)) {
        while let Some((_, ended)) = open.pop_if(|(end, _)| *end <= at) {
            ended.mend(text, true, &mut mends);
        }
        while let Some(aside) = asides.next_if(|aside| aside.start <= at) {
            open.push((aside.end, Passage::default()));
        }
        if let Some((_, passage)) = open.last_mut() {
            passage.push(text, pair[0].end as usize, pair[1]);
        }
    }
    for (depth, (_, passage)) in open.into_iter().enumerate() {
        passage.mend(text, depth > 0, &mut mends);
    }
    mends
}

/// Numbers the three shapes of bracket.
fn shape(kind: TokenKind) -> Option<usize> {
    match kind {
        TokenKind::OpenParen | TokenKind::CloseParen => Some(0),
        TokenKind::OpenSquare | TokenKind::CloseSquare => Some(1),
        TokenKind::OpenBrace | TokenKind::CloseBrace => Some(2),
        _ => None,
    }
}

#[derive(Clone, Copy)]
struct Item {
    kind: TokenKind,
    start: u32,
    end: u32,
    /// The width of the indentation, if it starts a line.
    margin: Option<u32>,
    /// It is one of a sure pair.
    is_sure: bool,
}

struct Open {
    at: usize,
    /// That of the line where its statement starts.
    margin: u32,
}

/// Tokens that a compiler could see one after another.
#[derive(Default)]
struct Passage(Vec<Item>);

impl Passage {
    fn push(&mut self, text: &str, previous_end: usize, token: Token) {
        const TAB: u32 = 8;
        if token.start == token.end {
            return;
        }
        let gap = text.get(previous_end..token.start as usize).unwrap_or("");
        let line = gap.rsplit_once('\n').map(|(_, line)| line);
        let width = |line: &str| {
            let blanks = line.bytes().take_while(|byte| matches!(byte, b' ' | b'\t'));
            blanks.fold(0, |width, blank| match blank {
                b'\t' => (width / TAB + 1) * TAB,
                _ => width + 1,
            })
        };
        self.0.push(Item {
            kind: token.kind,
            start: token.start,
            end: token.end,
            margin: line.or(self.0.is_empty().then_some(gap)).map(width),
            is_sure: false,
        });
    }

    fn kind(&self, at: usize) -> TokenKind {
        self.0.get(at).map_or(TokenKind::Edge, |item| item.kind)
    }

    fn word<'a>(&self, text: &'a str, at: usize) -> &'a str {
        &text[self.0[at].start as usize..self.0[at].end as usize]
    }

    fn ends_line(&self, at: usize) -> bool {
        self.0.get(at + 1).is_none_or(|next| next.margin.is_some())
    }

    /// The margin of the line that a token starts, unless that is a label's, which says nothing.
    fn margin(&self, text: &str, at: usize) -> Option<u32> {
        use TokenKind::*;
        let item = self.0[at];
        let is_label = || match (item.kind, self.kind(at + 1), self.kind(at + 2)) {
            (Name | Storage, Colon, _) | (Storage, Name, Colon) => true,
            _ => matches!(self.word(text, at), "case" | "default"),
        };
        item.margin.filter(|_| !is_label())
    }

    /// The bracket that opens the block of the statement at `head`, if it suits `closer`.
    fn opener_of(&self, head: usize, closer: usize) -> Option<usize> {
        let wanted = shape(self.kind(closer));
        let mut open = Vec::new();
        for at in (head..closer).take(REACH * 4) {
            match self.kind(at) {
                kind if shape(kind) != wanted => {}
                kind if kind.is_opener() => open.push(at),
                _ => drop(open.pop()),
            }
            if self.ends_line(at) && (!open.is_empty() || self.kind(at) == TokenKind::Semicolon) {
                break;
            }
        }
        open.pop().filter(|&opener| !self.0[opener].is_sure)
    }

    fn mark_sure_pairs(&mut self, text: &str) {
        // The lines that no later line has yet come out to, each with its margin.
        let mut heads: Vec<(usize, u32)> = Vec::new();
        for at in 0..self.0.len() {
            let Some(margin) = self.margin(text, at) else {
                continue;
            };
            while heads.pop_if(|head| head.1 > margin).is_some() {}
            if let Some((head, _)) = heads.pop_if(|head| head.1 == margin)
                && self.kind(at).is_closer()
                && let Some(opener) = self.opener_of(head, at)
                // Sure pairs must nest.
                && !(head + 1..opener).any(|between| self.0[between].is_sure)
            {
                self.0[opener].is_sure = true;
                self.0[at].is_sure = true;
            }
            heads.push((at, margin));
        }
    }

    /// How many more brackets of each shape open than close, in the whole and then in each sure pair.
    fn surpluses(&self) -> Vec<[i32; 3]> {
        let (mut surpluses, mut around) = (vec![[0; 3]], Vec::new());
        for item in &self.0 {
            match (shape(item.kind), item.is_sure, item.kind.is_opener()) {
                (None, ..) => {}
                (_, true, true) => {
                    around.push(surpluses.len());
                    surpluses.push([0; 3]);
                }
                (_, true, false) => drop(around.pop()),
                (Some(shape), _, opens) => {
                    surpluses[around.last().copied().unwrap_or(0)][shape] +=
                        if opens { 1 } else { -1 }
                }
            }
        }
        surpluses
    }

    /// Whether a brace is that of `namespace a {` or `extern "C" {`, whose body is seldom indented.
    fn opens_namespace(&self, text: &str, opener: usize) -> bool {
        use TokenKind::*;
        let is_of_name = |at: &usize| {
            matches!(
                self.kind(*at),
                Name | Path | Dot | String | OpenParen | CloseParen | Case
            )
        };
        let keyword = (0..opener).rev().take(16).find(|at| !is_of_name(at));
        self.kind(opener) == OpenBrace
            && self.ends_line(opener)
            && keyword.is_some_and(|at| matches!(self.word(text, at), "namespace" | "extern"))
    }

    /// Ends a bracket before token `at` if it lacks its closer, and omits it if it is a stray.
    fn give_up(&self, open: &Open, at: usize) -> Mend {
        use TokenKind::*;
        let (opener, before) = (self.0[open.at], open.at.wrapping_sub(1));
        let next = self.0.get(open.at + 1);
        let has_block = next.is_some_and(|next| next.margin > Some(open.margin));
        let is_meant = open.at + 1 < at
            && match (opener.kind, self.kind(before)) {
                (_, Assign) => true,
                (OpenBrace, kind) => has_block && kind != Colon,
                _ if matches!(self.kind(open.at + 1), OpenBrace | OpenParen | Colon) => false,
                (_, Name) => self.0[before].end == opener.start,
                (_, kind) => kind == Control,
            };
        let (offset, action) = if is_meant {
            (self.0[at].start, Action::End(opener.start))
        } else {
            (opener.start, Action::Omit)
        };
        Mend { offset, action }
    }

    /// A passage that `is_aside` may close brackets that were opened before it.
    fn mend(mut self, text: &str, is_aside: bool, mends: &mut Vec<Mend>) {
        self.mark_sure_pairs(text);
        let mut surpluses = self.surpluses().into_iter();
        let mut surplus = surpluses.next().unwrap_or_default();
        let (mut open, mut around, mut margin) = (Vec::<Open>::new(), Vec::new(), 0);
        for (at, item) in self.0.iter().enumerate() {
            let shape_of = |open: &Open| shape(self.kind(open.at)).unwrap_or(0);
            margin = item.margin.unwrap_or(margin);
            if self.margin(text, at).is_some() {
                let is_over = |last: &Open, surplus: &[i32; 3]| {
                    let closes_it =
                        item.kind.is_closer() && shape(item.kind) == Some(shape_of(last));
                    surplus[shape_of(last)] > 0
                        && last.margin >= margin + u32::from(closes_it)
                        && !self.opens_namespace(text, last.at)
                };
                while let Some(last) = open.pop_if(|last| is_over(last, &surplus)) {
                    surplus[shape_of(&last)] -= 1;
                    mends.push(self.give_up(&last, at));
                }
            }
            let Some(own) = shape(item.kind) else {
                continue;
            };
            match (item.kind.is_opener(), item.is_sure) {
                (true, true) => {
                    around.push((std::mem::take(&mut open), surplus));
                    surplus = surpluses.next().unwrap_or_default();
                }
                (true, false) => open.push(Open { at, margin }),
                (false, true) => {
                    mends.extend(open.iter().map(|open| self.give_up(open, at)));
                    (open, surplus) = around.pop().unwrap_or_default();
                }
                (false, false) => {
                    let inner = open
                        .iter()
                        .rev()
                        .take(REACH)
                        .position(|open| shape_of(open) == own);
                    let mate = inner.map(|inner| open.len() - 1 - inner).filter(|&mate| {
                        let is_out_of_place = item.kind == TokenKind::CloseBrace
                            && self.ends_line(open[mate].at)
                            && item.margin.is_none_or(|margin| margin > open[mate].margin);
                        surplus[own] >= 0 || (mate + 1 == open.len() && !is_out_of_place)
                    });
                    if let Some(mate) = mate {
                        for unclosed in open.drain(mate + 1..) {
                            surplus[shape_of(&unclosed)] -= 1;
                            mends.push(self.give_up(&unclosed, at));
                        }
                        margin = open.pop().map_or(margin, |mate| mate.margin.min(margin));
                        continue;
                    }
                    surplus[own] += 1;
                    if !(is_aside && open.is_empty() && around.is_empty()) {
                        mends.push(Mend {
                            offset: item.start,
                            action: Action::Omit,
                        });
                    }
                }
            }
        }
    }
}
