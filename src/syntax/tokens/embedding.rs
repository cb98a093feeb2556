//! Follows JavaScript's code into and out of text: `` `a${code}b` `` and `<p>a{code}b</p>`.
//!
//! Text is one token with the marks on either side of it, so `>a{` and `}b` are strings.

use memchr::{memchr3, memmem};

use super::token::TokenKind;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Within {
    /// The code of a template's `${`.
    Substitution,
    /// The code of a `{` among an element's children.
    Child,
    /// Ordinary braces, inside any of the others.
    Braces,
    Tag,
    ClosingTag,
    /// The `<T>` of `<List<T> a="b">`.
    TagArguments,
    Children,
}

/// A token's kind and its end.
type Ending = (TokenKind, usize);

#[derive(Default)]
pub struct Embedding {
    /// From the outermost.
    open: Vec<Within>,
    /// How many searches for a closing tag have failed. They are limited, to keep the time linear.
    misses: u32,
}

impl Embedding {
    pub fn is_in_tag(&self) -> bool {
        matches!(self.open.last(), Some(Within::Tag | Within::ClosingTag))
    }

    /// The end of a stretch of template text: its closing quote, or its next `${`.
    pub fn template_end(text: &[u8], mut at: usize) -> usize {
        while let Some(found) = text
            .get(at..)
            .and_then(|rest| memchr3(b'`', b'\\', b'$', rest))
        {
            at += found + 1;
            match text[at - 1] {
                b'`' => return at,
                b'\\' => at += 1,
                _ if text.get(at) == Some(&b'{') => return at + 1,
                _ => {}
            }
        }
        text.len()
    }

    /// Notes that template text has ended at `end`.
    pub fn after_template_text(&mut self, text: &[u8], end: usize) {
        if text[..end].ends_with(b"${") {
            self.open.push(Within::Substitution);
        }
    }

    pub fn open_brace(&mut self) {
        if !self.open.is_empty() {
            self.open.push(Within::Braces);
        }
    }

    /// Takes the `}` that ends at `end`. `None` means that it goes back into a template's text.
    pub fn close_brace(&mut self, text: &[u8], end: usize) -> Option<Ending> {
        // No element goes on past a brace in the margin, so a mistake in one ends here.
        if text[..end].ends_with(b"\n}") && !self.open.contains(&Within::Substitution) {
            self.open.clear();
        }
        match self.open.pop() {
            Some(Within::Substitution) => return None,
            Some(Within::Child) => return Some(self.children(text, end)),
            Some(Within::Braces) | None => {}
            Some(_) => self.leave_element(),
        }
        Some((TokenKind::CloseBrace, end))
    }

    /// Takes the `<` that ends at `end`.
    pub fn less(&mut self, text: &[u8], end: usize, starts_operand: bool) {
        let closes = text.get(end) == Some(&b'/');
        if closes {
            // Code cannot hold a closing tag, so a brace was left open.
            self.open.pop_if(|last| *last == Within::Child);
        }
        let within = match self.open.last().copied() {
            Some(Within::Children) if closes => Within::ClosingTag,
            Some(Within::Children) => Within::Tag,
            Some(Within::Tag | Within::TagArguments) => Within::TagArguments,
            _ if starts_operand && self.has_closing_tag(&text[end..]) => Within::Tag,
            _ => return,
        };
        self.open.push(within);
    }

    /// Takes the `>` at `start`, and any text after it, if it ends a tag.
    pub fn greater(&mut self, text: &[u8], start: usize) -> Option<Ending> {
        use Within::*;
        match self
            .open
            .pop_if(|last| matches!(last, Tag | ClosingTag | TagArguments))?
        {
            Tag if text[..start].ends_with(b"/") => {}
            Tag => self.open.push(Children),
            ClosingTag => drop(self.open.pop()),
            _ => return None,
        }
        Some(match self.open.last() {
            Some(Children) => self.children(text, start + 1),
            _ => (TokenKind::String, start + 1),
        })
    }

    /// Tells an element from TypeScript's `<T>value` and `<T>(a) => b`.
    fn has_closing_tag(&mut self, rest: &[u8]) -> bool {
        const MOST: usize = 128;
        let is_of_name = |byte: &&u8| byte.is_ascii_alphanumeric() || b"_$.-:".contains(byte);
        let name = &rest[..rest.iter().take_while(is_of_name).count()];
        if (name.is_empty() && !rest.starts_with(b">")) || self.open.len() > MOST {
            return false;
        }
        // Once many searches have failed, only what is near is searched.
        let reach = if self.misses as usize > MOST {
            4096
        } else {
            rest.len()
        };
        let closer = [b"</", name, b">"].concat();
        let is_found = memmem::find(&rest[..reach.min(rest.len())], &closer).is_some();
        let is_empty = || memchr::memchr(b'>', rest).is_some_and(|end| rest[..end].ends_with(b"/"));
        self.misses += u32::from(!is_found || is_empty());
        is_found
    }

    fn children(&mut self, text: &[u8], from: usize) -> Ending {
        let end = memchr3(b'<', b'{', b'}', &text[from..]).map_or(text.len(), |at| from + at);
        match text.get(end) {
            Some(b'{') => {
                self.open.push(Within::Child);
                return (TokenKind::String, end + 1);
            }
            Some(b'<') => {}
            // Text cannot hold a `}`, so the element was never closed.
            _ => self.leave_element(),
        }
        (TokenKind::String, end)
    }

    fn leave_element(&mut self) {
        use Within::*;
        while self
            .open
            .pop_if(|last| !matches!(last, Substitution | Child | Braces))
            .is_some()
        {}
    }
}
