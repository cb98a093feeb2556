//! Reduces a line to its shape, so that lines which differ only in names and literals fall together.
//!
//! The way to the first hit in code is kept, with the operators next to it. Any other operand becomes `_`, any
//! other function `f`, and any run of other arguments or conditions `…`.

use std::cell::RefCell;
use std::ops::Range;

use crate::model::Place;
use crate::syntax::Language;
use crate::syntax::structure::is_cast;
use crate::syntax::tokens::{Buffers, Code, Group, TokenKind, leading_comment, lex, place_at};

/// Brackets deeper than this are not spelled out.
const DEEPEST: usize = 8;
/// A shape is cut off after about this many bytes.
const LONGEST: usize = 160;
/// How many arguments are sketched when the hit is the function called.
const SKETCHED: u8 = 4;

/// Replaces `out` with the shape of `line`, such as `_ = f(…, ep->_);`. `hits` are sorted.
pub fn shape(line: &str, hits: &[Range<usize>], out: &mut String) {
    thread_local!(static BUFFERS: RefCell<Buffers> = RefCell::default());
    out.clear();
    BUFFERS.with_borrow_mut(|buffers| {
        let comment = leading_comment(line, Language::C.dialect());
        let code = lex(
            buffers,
            line,
            Language::C.dialect(),
            Group::Unknown,
            comment,
        );
        let is_in = |place| move |hit: &&Range<usize>| place_at(code.non_code, hit.start) == place;
        let hit = hits.iter().find(is_in(Place::Code));
        if hit.is_some() || hits.is_empty() {
            Shaper {
                code: &code,
                hit: hit.cloned(),
                out,
            }
            .line();
        } else if hits.iter().any(|hit| is_in(Place::String)(&hit)) {
            out.push_str("\"…\"");
        } else {
            out.push_str("/* … */");
        }
    });
}

struct Shaper<'a> {
    code: &'a Code<'a>,
    hit: Option<Range<usize>>,
    out: &'a mut String,
}

impl Shaper<'_> {
    fn line(&mut self) {
        let code = self.code;
        if code.first_directive < code.tokens.len() {
            self.out.push('#');
            self.out.push_str(code.word(code.first_directive + 1));
            let is_named = self.holds_hit(code.first_directive + 2..code.first_directive + 3);
            self.word(if is_named {
                code.word(code.first_directive + 2)
            } else {
                "…"
            });
        } else {
            self.list(1..code.first_directive - 1, 0);
        }
        if self.out.is_empty() {
            self.out.push('…');
        }
    }

    /// Whether the hit lies in these tokens.
    fn holds_hit(&self, tokens: Range<usize>) -> bool {
        let (start, end) = (
            self.code.span(tokens.start).start,
            self.code.span(tokens.end - 1).end,
        );
        !tokens.is_empty()
            && self
                .hit
                .as_ref()
                .is_some_and(|hit| start < hit.end && hit.start < end)
    }

    /// Appends a word, after a space where one belongs.
    fn word(&mut self, word: &str) {
        if !self.out.is_empty() && !self.out.ends_with(['(', '[', ' ']) {
            self.out.push(' ');
        }
        self.out.push_str(word);
    }

    /// Appends a stand-in, unless the same one precedes it.
    fn blank(&mut self, blank: &str) {
        let is_repeated = self
            .out
            .strip_suffix(blank)
            .is_some_and(|rest| rest.is_empty() || rest.ends_with([' ', '(', '[']));
        if !is_repeated {
            self.word(blank);
        }
    }

    /// Stands for the other conditions of an expression, and takes in a lone `_` before it.
    fn elide(&mut self) {
        if let Some(rest) = self.out.strip_suffix('_')
            && (rest.is_empty()
                || ["(", "[", ", ", "= ", "return "]
                    .iter()
                    .any(|ending| rest.ends_with(ending)))
        {
            self.out.pop();
        }
        self.blank("…");
    }

    /// Items between commas or semicolons.
    fn list(&mut self, tokens: Range<usize>, depth: usize) {
        let code = self.code;
        let (mut start, mut last_lacked_hit) = (tokens.start, false);
        while start < tokens.end {
            if self.out.len() > LONGEST {
                return self.blank("…");
            }
            let mut end = start;
            while end < tokens.end
                && !matches!(code.kind(end), TokenKind::Comma | TokenKind::Semicolon)
            {
                end = code.skip(end).min(tokens.end);
            }
            let lacks_hit = !self.holds_hit(start..end) && self.hit.is_some();
            if start > tokens.start && !(lacks_hit && last_lacked_hit) {
                self.out.push_str(code.word(start - 1));
            }
            if !lacks_hit {
                self.item(start..end, depth);
            } else if !last_lacked_hit {
                self.word("…");
            }
            start = end + 1;
            last_lacked_hit = lacks_hit;
        }
        match code.kind(tokens.end - 1) {
            _ if tokens.is_empty() || code.parent(tokens.end - 1) != code.parent(tokens.start) => {}
            TokenKind::Semicolon if depth == 0 => self.out.push(';'),
            TokenKind::Comma if !last_lacked_hit => self.out.push_str(", …"),
            _ => {}
        }
    }

    /// One item of a list: its operands, and the operators next to the hit.
    fn item(&mut self, tokens: Range<usize>, depth: usize) {
        let code = self.code;
        let (mut at, mut follows_hit) = (tokens.start, false);
        while at < tokens.end && self.out.len() <= LONGEST {
            let kind = code.kind(at);
            let end = self.operand_end(at, tokens.start).min(tokens.end);
            let holds_hit = self.holds_hit(at..end.max(at + 1));
            match kind {
                _ if end > at && holds_hit => self.operand(at..end, depth),
                _ if end > at && self.out.ends_with('…') => {}
                _ if end > at => self.blank("_"),
                _ if holds_hit => self.word(code.word(at)),
                TokenKind::Assign
                | TokenKind::Control
                | TokenKind::Keyword
                | TokenKind::Then
                | TokenKind::Case
                | TokenKind::Goto => {
                    self.word(code.word(at));
                }
                TokenKind::Update => self.word("op="),
                _ if matches!(code.word(at), "&&" | "||" | "?" | ":")
                    && code.kind(tokens.start) != TokenKind::Case =>
                {
                    self.elide()
                }
                TokenKind::CloseParen | TokenKind::CloseSquare => self.out.push_str(code.word(at)),
                TokenKind::OpenBrace if self.holds_hit(at..code.skip(at)) => {
                    self.word("");
                    self.brackets(at, depth);
                    at = code.skip(at) - 1;
                }
                TokenKind::OpenBrace => at = code.skip(at) - 1,
                TokenKind::CloseBrace => {}
                _ if kind.is_keyword() => self.blank("_"),
                _ => {
                    let next = self.operand_end(at + 1, tokens.start).min(tokens.end);
                    if follows_hit || self.holds_hit(at + 1..next) {
                        self.word(operator(code.word(at)));
                    }
                }
            }
            at = end.max(at + 1);
            follows_hit = holds_hit;
        }
    }

    /// The end of the operand that starts at `start`, with its prefixes; `start` if none does.
    fn operand_end(&self, start: usize, first: usize) -> usize {
        use TokenKind::*;
        let code = self.code;
        let is_binary =
            start > first && code.ends_operand(start - 1) && !self.is_spaced_as_prefix(start);
        let mut at = start;
        for _ in 0..DEEPEST {
            let is_prefix = !is_binary
                && matches!(
                    code.kind(at),
                    Star | Ampersand | Not | Tilde | Increment | Dot
                );
            if !is_prefix && !self.is_cast_without_hit(at) {
                break;
            }
            at = code.skip(at);
        }
        if !matches!(
            code.kind(at),
            Name | Number | String | Value | Sizeof | Typeof | OpenParen | OpenSquare
        ) {
            return start;
        }
        let is_condition = code.before(at) == Control;
        at = code.skip(at);
        if is_condition {
            return at;
        }
        loop {
            at = match code.kind(at) {
                Dot | Arrow | Path => at + 1 + usize::from(code.kind(at + 1) == Name),
                OpenParen | OpenSquare | Increment => code.skip(at),
                _ => break,
            };
        }
        at
    }

    fn is_cast_without_hit(&self, at: usize) -> bool {
        let code = self.code;
        code.kind(at) == TokenKind::OpenParen
            && !matches!(code.before(at), TokenKind::Control | TokenKind::Name)
            && is_cast(code, at)
            && !self.holds_hit(at..code.skip(at))
    }

    /// `a *b` and `(T)*b`, but not `a * b`.
    fn is_spaced_as_prefix(&self, at: usize) -> bool {
        let code = self.code;
        code.touches_previous(at + 1)
            && (!code.touches_previous(at) || code.before(at) == TokenKind::CloseParen)
    }

    /// An operand that holds a hit.
    fn operand(&mut self, tokens: Range<usize>, depth: usize) {
        let code = self.code;
        self.word("");
        let mut at = tokens.start;
        while at < tokens.end && self.out.len() <= LONGEST {
            let (next, follows_hit) = (code.skip(at).min(tokens.end), self.holds_hit(at - 1..at));
            let holds_hit = self.holds_hit(at..next);
            let calls = code.kind(next) == TokenKind::OpenParen && next < tokens.end;
            match code.kind(at) {
                TokenKind::OpenParen | TokenKind::OpenSquare if holds_hit => {
                    self.brackets(at, depth)
                }
                TokenKind::OpenParen if follows_hit && code.before(at) == TokenKind::Name => {
                    self.sketch(at)
                }
                TokenKind::OpenParen if follows_hit || self.out.ends_with('f') => {
                    self.out.push_str("(…)")
                }
                TokenKind::OpenSquare if follows_hit => self.out.push_str("[_]"),
                TokenKind::OpenParen | TokenKind::OpenSquare => {}
                TokenKind::String => self.out.push_str("\"…\""),
                _ if holds_hit => self.out.push_str(code.word(at)),
                // A run of other members is one `_`, and how a function is reached is left out.
                TokenKind::Dot | TokenKind::Arrow
                    if self.out.ends_with('_')
                        && !follows_hit
                        && !self.holds_hit(next..next + 1) => {}
                TokenKind::Name if calls => {
                    let kept = if follows_hit || self.holds_hit(tokens.start..at) {
                        self.out.len()
                    } else {
                        self.out.trim_end_matches('_').len()
                    };
                    self.out.truncate(kept);
                    self.out
                        .push_str(if self.out.ends_with('_') { "" } else { "f" });
                }
                TokenKind::Name | TokenKind::Number | TokenKind::Value
                    if self.out.ends_with('_') => {}
                TokenKind::Name | TokenKind::Number | TokenKind::Value => self.out.push('_'),
                _ => self.out.push_str(code.word(at)),
            }
            at = next;
        }
    }

    fn brackets(&mut self, opener: usize, depth: usize) {
        let code = self.code;
        let closer = code.mate(opener);
        let is_closed = code.mate(closer) == opener && closer > opener;
        self.out.push_str(code.word(opener));
        if depth < DEEPEST {
            self.list(opener + 1..closer + usize::from(!is_closed), depth + 1);
        } else {
            self.out.push('…');
        }
        if !is_closed && !self.out.ends_with('…') {
            self.word("…");
        }
        self.out.push_str(match code.kind(opener) {
            TokenKind::OpenParen => ")",
            TokenKind::OpenSquare => "]",
            _ => " }",
        });
    }

    /// The arguments of a hit that is called: only whether each is an address or a size.
    fn sketch(&mut self, opener: usize) {
        let code = self.code;
        self.out.push('(');
        for at in code
            .siblings(opener + 1)
            .filter(|&at| matches!(code.before(at), TokenKind::OpenParen | TokenKind::Comma))
        {
            let position = code.token(at).commas;
            self.out.push_str(if position > 0 { ", " } else { "" });
            self.out.push_str(match code.kind(at) {
                _ if position >= SKETCHED => "…",
                TokenKind::Ampersand => "&_",
                TokenKind::Sizeof => "sizeof(_)",
                _ => "_",
            });
            if position >= SKETCHED {
                return self.out.push(')');
            }
        }
        let is_closed = code.mate(code.mate(opener)) == opener;
        self.out.push_str(match self.out.as_bytes().last() {
            _ if is_closed => ")",
            Some(b'(') => "…)",
            _ => ", …)",
        });
    }
}

/// Operators of one family have the same shape.
fn operator(word: &str) -> &str {
    match word {
        "==" | "!=" | "<" | ">" | "<=" | ">=" => "cmp",
        ":" => word,
        _ => "op",
    }
}
