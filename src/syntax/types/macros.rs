//! A `#define`, ready to be expanded.

use crate::model::Alphabet;
use crate::syntax::Language;
use crate::syntax::globals::macro_name;
use crate::syntax::tokens::{Scanner, TokenKind};

/// What stands for an argument that is not known. It is a name that means nothing.
pub const UNKNOWN: &str = "$";

#[derive(Debug, PartialEq, Eq)]
pub enum Part {
    Text(String),
    /// By position.
    Argument(usize),
}

#[derive(Debug)]
pub struct Macro {
    pub name: Box<str>,
    pub file: u32,
    pub line: u32,
    /// `None` if no parenthesis follows the name.
    pub parameters: Option<Vec<Box<str>>>,
    /// The last parameter takes all remaining arguments.
    pub is_variadic: bool,
    /// Parts that `##` joins have no space between them.
    pub body: Vec<Part>,
}

impl Macro {
    /// `definition` starts with the macro's name.
    pub fn parse(definition: &str, file: u32, line: u32) -> Self {
        let name = macro_name(definition);
        let mut parsed = Self {
            name: name.into(),
            file,
            line,
            parameters: definition[name.len()..].starts_with('(').then(Vec::new),
            is_variadic: false,
            body: Vec::new(),
        };
        let scanner = Scanner::new(definition, name.len(), Language::C.dialect());
        let mut tokens = scanner.filter(|(kind, _)| *kind != TokenKind::Comment);
        if let Some(parameters) = &mut parsed.parameters {
            let mut previous = TokenKind::Edge;
            for (kind, span) in tokens
                .by_ref()
                .take_while(|(kind, _)| *kind != TokenKind::CloseParen)
            {
                parsed.is_variadic |= kind == TokenKind::Ellipsis;
                match kind {
                    TokenKind::OpenParen | TokenKind::Comma => {}
                    // `rest...` has a name of its own.
                    TokenKind::Ellipsis if previous == TokenKind::Name => {}
                    TokenKind::Ellipsis => parameters.push("__VA_ARGS__".into()),
                    _ => parameters.push(definition[span].into()),
                }
                previous = kind;
            }
        }
        let (mut previous, mut end) = (TokenKind::Paste, 0);
        for (kind, span) in tokens {
            let word = &definition[span.clone()];
            if span.start > end && kind != TokenKind::Paste && previous != TokenKind::Paste {
                parsed.push_text(" ");
            }
            let position = parsed
                .parameters
                .iter()
                .flatten()
                .position(|name| **name == *word);
            match (kind, position) {
                (TokenKind::Paste | TokenKind::Hash, _) => {}
                _ if previous == TokenKind::Hash => parsed.push_text("\"\""),
                (_, Some(position)) => parsed.body.push(Part::Argument(position)),
                _ => parsed.push_text(word),
            }
            previous = kind;
            end = span.end;
        }
        parsed
    }

    fn push_text(&mut self, more: &str) {
        match self.body.last_mut() {
            Some(Part::Text(text)) => text.push_str(more),
            _ => self.body.push(Part::Text(more.to_owned())),
        }
    }

    /// The body, with [`UNKNOWN`] for each argument.
    pub fn body_alone(&self) -> String {
        let texts = self.body.iter().map(|part| match part {
            Part::Text(text) => text.as_str(),
            Part::Argument(_) => UNKNOWN,
        });
        texts.collect()
    }

    /// Whether it only renames: `#define old new`.
    pub fn is_one_name(&self) -> bool {
        let [Part::Text(text)] = &self.body[..] else {
            return false;
        };
        Alphabet::Code.holds_all(text)
            && Language::C.dialect().keywords.kind(text.as_bytes()) == TokenKind::Name
    }

    pub fn body_bytes(&self) -> usize {
        let bytes = |part: &Part| match part {
            Part::Text(text) => text.len(),
            Part::Argument(_) => 1,
        };
        self.body.iter().map(bytes).sum()
    }
}
