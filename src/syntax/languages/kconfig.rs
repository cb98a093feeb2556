//! Kconfig, which is lexed as makefiles are. Only its entries are read.

use crate::syntax::Tag;
use crate::syntax::tokens::{Code, TokenKind};

/// Tags the name on each line that is `config NAME` or `menuconfig NAME`.
pub fn read_entries(code: &mut Code) {
    for name in 2..code.first_directive {
        let is_entry = matches!(code.word(name - 1), "config" | "menuconfig")
            && matches!(code.kind(name), TokenKind::Name | TokenKind::Number)
            && (name == 2 || code.follows_line_break(name - 1))
            && !code.follows_line_break(name)
            && (code.follows_line_break(name + 1) || code.kind(name + 1) == TokenKind::Edge)
            // A line of help may be "config file".
            && code.word(name).bytes().any(|byte| !byte.is_ascii_lowercase());
        if is_entry {
            // `64BIT` is a name too.
            code.tokens[name].kind = TokenKind::Name;
            code.tag(name, Tag::Config);
        }
    }
}
