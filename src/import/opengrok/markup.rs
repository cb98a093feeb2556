//! Takes text out of OpenGrok's markup, as pieces in the order of the page.
//!
//! Only classes and links are relied on, which a browser keeps when it copies a selection. The
//! old renderer leaves tags open, so whatever starts the next thing ends the last.

use std::io::Read;
use std::ops::Range;

use html5gum::emitters::callback::{Callback, CallbackEmitter, CallbackEvent};
use html5gum::{Emitter, ForwardingEmitter, IoReader, Span, Tokenizer};

pub type Pieces = Tokenizer<IoReader<Box<dyn Read>>, LenientEmitter>;

pub fn pieces(html: Box<dyn Read>) -> Pieces {
    let mut emitter = CallbackEmitter::new(PieceBuilder::default());
    emitter.naively_switch_states(true);
    // The last tag ends whatever a fragment leaves open.
    let closed: Box<dyn Read> = Box::new(html.chain(&b"<br>"[..]));
    Tokenizer::new_with_emitter(IoReader::new(closed), LenientEmitter(emitter))
}

/// An emitter that does not look for faults in the markup, which would halve the speed.
pub struct LenientEmitter(CallbackEmitter<PieceBuilder, Piece>);

impl ForwardingEmitter for LenientEmitter {
    type Token = Piece;

    fn inner(&mut self) -> &mut impl Emitter<Token = Piece> {
        &mut self.0
    }

    fn should_emit_errors(&mut self) -> bool {
        false
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum PieceKind {
    /// Text outside all that follows: menus, say, or a directory.
    #[default]
    Other,
    Title,
    FileName,
    Row,
    /// Text among the rows that is no row.
    Stray,
}

#[derive(Default)]
pub struct Piece {
    pub kind: PieceKind,
    /// The line of the input on which the piece starts.
    pub line: u32,
    pub link: String,
    pub number: String,
    pub text: String,
    /// The bold parts of `text`.
    pub bold: Vec<Range<usize>>,
    pub scope: String,
    pub tag: String,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum RowPart {
    #[default]
    Text,
    Number,
    Scope,
    Tag,
    /// Between the parts of a row.
    Gap,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Element {
    Link,
    Span,
    Bold,
    Italic,
    Break,
    /// Holds the rows of a "Lines Matching" page.
    Pre,
    /// Any other element that sets its text apart.
    Block,
    #[default]
    Inline,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Class {
    Row,
    Number,
    Scope,
    Title,
    FileName,
    Rows,
    #[default]
    Other,
}

#[derive(Clone, Copy, Default)]
enum Attribute {
    Class,
    Link,
    #[default]
    Other,
}

#[derive(Default)]
pub struct PieceBuilder {
    piece: Piece,
    part: RowPart,
    is_bold: bool,
    is_among_rows: bool,
    line_feeds: u32,
    /// The start tag that is being read.
    element: Element,
    class: Class,
    attribute: Attribute,
    link: Vec<u8>,
}

fn element(name: &[u8]) -> Element {
    match name {
        b"a" => Element::Link,
        b"span" => Element::Span,
        b"b" | b"strong" => Element::Bold,
        b"i" | b"em" => Element::Italic,
        b"br" => Element::Break,
        b"pre" => Element::Pre,
        b"p" | b"div" | b"td" | b"tr" | b"table" | b"code" | b"tt" | b"body" | b"h1" | b"h2" => {
            Element::Block
        }
        _ => Element::Inline,
    }
}

fn class(names: &[u8]) -> Class {
    let known = names
        .split(|&byte| byte == b' ')
        .find_map(|name| match name {
            b"s" => Some(Class::Row),
            b"l" => Some(Class::Number),
            b"scope" => Some(Class::Scope),
            b"pagetitle" => Some(Class::Title),
            b"f" => Some(Class::FileName),
            b"con" => Some(Class::Rows),
            _ => None,
        });
    known.unwrap_or_default()
}

impl PieceBuilder {
    /// Starts a piece, and gives the one before unless it is empty.
    fn start(&mut self, kind: PieceKind) -> Option<Piece> {
        self.part = RowPart::Text;
        self.is_bold = false;
        let is_empty = self.piece.kind != PieceKind::Row && self.piece.text.is_empty();
        let finished = (!is_empty).then(|| std::mem::take(&mut self.piece));
        self.piece.kind = kind;
        self.piece.link.clear();
        finished
    }

    fn start_plain(&mut self) -> Option<Piece> {
        self.start(if self.is_among_rows {
            PieceKind::Stray
        } else {
            PieceKind::Other
        })
    }

    fn open(&mut self) -> Option<Piece> {
        let is_in_row = self.piece.kind == PieceKind::Row;
        let mut finished = None;
        match (self.element, self.class) {
            (Element::Link, Class::Row) => {
                finished = self.start(PieceKind::Row);
                self.piece.line = self.line_feeds + 1;
                self.piece.link += &String::from_utf8_lossy(&self.link);
            }
            (_, Class::Number) if is_in_row => self.part = RowPart::Number,
            (_, Class::Scope) if is_in_row => self.part = RowPart::Scope,
            (Element::Italic, _) if is_in_row => {
                // In the old renderer's `<i>drain()</i> <i> local </i>`, the first is the scope.
                if self.piece.tag.trim_end().ends_with("()") {
                    self.piece.scope = std::mem::take(&mut self.piece.tag);
                }
                self.part = RowPart::Tag;
            }
            (Element::Bold, _) => self.is_bold = true,
            (_, Class::Title) => return self.start(PieceKind::Title),
            (Element::Block, Class::FileName) => return self.start(PieceKind::FileName),
            (Element::Link, _) if self.piece.kind == PieceKind::FileName => {
                self.piece.link = String::from_utf8_lossy(&self.link).into_owned();
            }
            (Element::Link, _) if is_in_row => return self.start_plain(),
            (Element::Pre, _) | (_, Class::Rows) => {
                self.is_among_rows = true;
                return self.start_plain();
            }
            (Element::Break | Element::Block, _) => return self.start_plain(),
            _ => {}
        }
        finished
    }

    fn close(&mut self, element: Element) -> Option<Piece> {
        match (element, self.part) {
            (Element::Bold, _) => self.is_bold = false,
            (Element::Span, RowPart::Number) => self.part = RowPart::Text,
            (Element::Link | Element::Italic, _) if self.piece.kind == PieceKind::Row => {
                self.part = RowPart::Gap
            }
            (Element::Pre | Element::Block, _) => {
                self.is_among_rows = false;
                return self.start_plain();
            }
            _ => {}
        }
        None
    }

    fn text(&mut self, text: &str) -> Option<Piece> {
        let mut finished = None;
        let is_blank = || text.trim().is_empty();
        if self.part == RowPart::Gap && !is_blank() {
            finished = self.start(PieceKind::Stray);
        }
        let piece = &mut self.piece;
        if piece.kind != PieceKind::Row && piece.text.is_empty() {
            if is_blank() {
                return finished;
            }
            let blanks = &text[..text.len() - text.trim_start().len()];
            piece.line = self.line_feeds + 1 + line_feeds(blanks.as_bytes());
        }
        // A browser copies a blank at the edge of an element as a no-break space.
        let text = if text == "\u{a0}" { " " } else { text };
        match self.part {
            RowPart::Number => piece.number += text,
            RowPart::Scope => piece.scope += text,
            RowPart::Tag => piece.tag += text,
            RowPart::Gap => {}
            RowPart::Text => {
                if self.is_bold && piece.kind == PieceKind::Row {
                    piece
                        .bold
                        .push(piece.text.len()..piece.text.len() + text.len());
                }
                piece.text += text;
            }
        }
        finished
    }
}

fn line_feeds(text: &[u8]) -> u32 {
    text.iter().filter(|&&byte| byte == b'\n').count() as u32
}

impl Callback<Piece, ()> for PieceBuilder {
    #[inline]
    fn handle_event(&mut self, event: CallbackEvent, _: Span<()>) -> Option<Piece> {
        match event {
            CallbackEvent::OpenStartTag { name } => {
                self.element = element(name);
                self.class = Class::Other;
                self.link.clear();
            }
            CallbackEvent::AttributeName { name } => {
                self.attribute = match name {
                    b"class" => Attribute::Class,
                    b"href" => Attribute::Link,
                    _ => Attribute::Other,
                };
            }
            CallbackEvent::AttributeValue { value } => match self.attribute {
                Attribute::Class => self.class = class(value),
                Attribute::Link => value.clone_into(&mut self.link),
                Attribute::Other => self.line_feeds += line_feeds(value),
            },
            CallbackEvent::CloseStartTag { .. } => return self.open(),
            CallbackEvent::EndTag { name } => return self.close(element(name)),
            CallbackEvent::String { value } => {
                let finished = self.text(&String::from_utf8_lossy(value));
                self.line_feeds += line_feeds(value);
                return finished;
            }
            CallbackEvent::Comment { value } => self.line_feeds += line_feeds(value),
            _ => {}
        }
        None
    }
}
