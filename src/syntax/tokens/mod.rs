//! The first pass: text to tokens, with brackets paired, and comments and directives set apart.
//!
//! It knows no language by name, and no declaration but `#define`.

mod code;
mod embedding;
mod interpolation;
mod keywords;
mod lexer;
mod literals;
mod mending;
mod nesting;
mod open_comment;
mod operands;
mod scanner;
mod splitter;
mod token;
mod traits;

pub use code::{Buffers, Code, Declarator, Function, NonCode, REACH, place_at};
pub use interpolation::literal_prefix;
pub use keywords::{KeywordList, Keywords};
pub use lexer::{lex, logical_line_end, starts_line};
pub use literals::{block_comment_end, character_end, end_after, line_end, quoted_end};
pub use open_comment::leading_comment;
pub use scanner::Scanner;
pub use token::{Group, Token, TokenKind};
pub use traits::{Backtick, Comments, Dialect, Traits};
