//! Reads a type as it is written, without looking any name up.

use std::ops::Range;

use super::piece::Piece;
use crate::syntax::tokens::TokenKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    Pointer = 1,
    Array = 2,
    Function = 3,
}

/// What a declarator makes of its base type, two bits for each layer. The outermost is the lowest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Layers(u32);

impl Layers {
    pub fn top(self) -> Option<Layer> {
        [
            None,
            Some(Layer::Pointer),
            Some(Layer::Array),
            Some(Layer::Function),
        ][self.0 as usize & 3]
    }

    pub fn without_top(self) -> Self {
        Self(self.0 >> 2)
    }

    pub fn under(self, layer: Layer) -> Self {
        Self(self.0 << 2 | layer as u32)
    }

    /// These layers around a type that has `inner`, as a typedef may.
    pub fn around(self, inner: Self) -> Self {
        let bits = (u32::BITS - self.0.leading_zeros()).next_multiple_of(2);
        Self(inner.0.checked_shl(bits).unwrap_or(0) | self.0)
    }

    /// Reads a declarator outwards from `name`, which is empty where none is written, as in a cast.
    pub fn read(piece: &Piece, declarator: Range<usize>, name: Range<usize>) -> Self {
        let code = piece.code;
        let Range {
            start: mut left,
            end: mut right,
        } = name;
        let mut layers = Self::default();
        let mut add = |layer| layers = layers.around(Self::default().under(layer));
        loop {
            while right < declarator.end
                && matches!(
                    code.kind(right),
                    TokenKind::OpenSquare | TokenKind::OpenParen
                )
            {
                add(if code.kind(right) == TokenKind::OpenSquare {
                    Layer::Array
                } else {
                    Layer::Function
                });
                right = code.skip(right);
            }
            while left > declarator.start && code.before(left) != TokenKind::OpenParen {
                left -= 1;
                match code.kind(left) {
                    TokenKind::Star => add(Layer::Pointer),
                    kind if kind.is_closer() || kind == TokenKind::CloseAngle => {
                        left = code.mate(left).clamp(declarator.start, left)
                    }
                    _ => {}
                }
            }
            if left <= declarator.start {
                return layers;
            }
            left -= 1;
            right = code.skip(left);
        }
    }

    /// Those of a type with no name in it: `struct s *[4]`, `T (*)(int)`.
    pub fn read_abstract(piece: &Piece, tokens: Range<usize>) -> Self {
        let code = piece.code;
        let is_nested = |at: usize| {
            code.kind(at) == TokenKind::OpenParen
                && code.kind(at + 1) == TokenKind::Star
                && code.before(at) != TokenKind::Typeof
                && code.kind(code.skip(at)).is_opener()
        };
        let inner = piece
            .siblings(tokens.clone())
            .find(|&at| is_nested(at) || code.kind(at) == TokenKind::OpenSquare);
        let gap = inner.map_or(
            tokens.end,
            |at| if is_nested(at) { code.mate(at) } else { at },
        );
        Self::read(piece, tokens, gap..gap)
    }
}

/// The part of a type that comes before the declarator. Its ranges are tokens.
pub enum Specifier {
    /// `int`, an enumeration, or nothing that is understood.
    Scalar,
    /// The `s` of `struct s`.
    Tag(usize),
    /// `struct s { … }`
    Body {
        keyword: usize,
        name: Option<usize>,
        opener: usize,
    },
    /// The inside of `typeof(…)`.
    TypeOf(Range<usize>),
    /// `auto`, whose type is its initialiser's.
    Deduced,
    /// Words and calls, among which may be a typedef or a macro that stands for a type.
    Words,
}

impl Specifier {
    pub fn read(piece: &Piece, tokens: Range<usize>) -> Self {
        let code = piece.code;
        let mut found = Self::Scalar;
        for at in piece.siblings(tokens.clone()) {
            match code.kind(at) {
                TokenKind::Record => return Self::of_record(piece, at..tokens.end),
                TokenKind::Typeof => return Self::TypeOf(at + 2..code.mate(at + 1)),
                // `_Atomic(T)`
                TokenKind::Qualifier
                    if code.word(at) == "_Atomic" && code.kind(at + 1) == TokenKind::OpenParen =>
                {
                    return Self::TypeOf(at + 2..code.mate(at + 1));
                }
                TokenKind::Type if code.word(at).contains("auto") => found = Self::Deduced,
                TokenKind::Type | TokenKind::Enum => return Self::Scalar,
                TokenKind::Name => found = Self::Words,
                _ => {}
            }
        }
        found
    }

    fn of_record(piece: &Piece, tokens: Range<usize>) -> Self {
        let (code, keyword) = (piece.code, tokens.start);
        if let Some(opener) = piece
            .siblings(tokens.clone())
            .find(|&at| code.kind(at) == TokenKind::OpenBrace)
        {
            let named = code
                .record_names
                .binary_search_by_key(&opener, |&(body, _)| body);
            let name = named.ok().map(|index| code.record_names[index].1);
            return Self::Body {
                keyword,
                name,
                opener,
            };
        }
        let name = piece
            .siblings(tokens)
            .find(|&at| code.kind(at) == TokenKind::Name);
        name.filter(|&name| {
            code.kind(name + 1) != TokenKind::OpenParen || code.kind(name + 2) == TokenKind::Star
        })
        .map_or(Self::Scalar, Self::Tag)
    }
}
