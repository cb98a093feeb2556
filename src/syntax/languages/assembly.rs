//! Assembly and linker scripts. Only definitions are read, in the forms of GNU as, NASM, MASM and armasm.

use std::sync::LazyLock;

use super::plain::PREPROCESSED;
use super::spec::{Names, Spec};
use crate::syntax::Tag;
use crate::syntax::conventions::{assembly_name_position, ends_assembly_function, is_capitals};
use crate::syntax::tokens::{Code, Dialect, Keywords, REACH, TokenKind};

pub const NAMES: Names = Names {
    extensions: &["s", "sx", "asm", "nasm", "s43", "s51", "a51", "lds", "ld"],
    file_stems: &[],
    aliases: &["assembly"],
};

pub static SPEC: Spec = Spec {
    dialect: Dialect {
        traits: PREPROCESSED,
        keywords: LazyLock::new(|| Keywords::new(&[])),
    },
    read_structure,
};

fn read_structure(code: &mut Code) {
    // There `ENTRY(name)` and `.text :` define nothing.
    let is_linker_script = (1..code.first_directive).any(|at| {
        code.kind(at) == TokenKind::OpenBrace && matches!(code.word(at - 1), "SECTIONS" | "MEMORY")
    });
    // The first token and the name of the function or macro whose end has not been seen.
    let mut open = None;
    for at in 1..code.first_directive {
        let follows_label =
            code.before(at) == TokenKind::Colon && code.token(at.wrapping_sub(2)).tag.is_some();
        if !(at == 1 || follows_label || code.follows_line_break(at)) {
            continue;
        }
        let found =
            assignment(code, at).or_else(|| (!is_linker_script).then(|| definition(code, at))?);
        // `\name` and `a##name` stand for other names.
        let is_literal = |&(name, _): &(usize, Tag)| {
            code.kind(name) == TokenKind::Name
                && !code.text[..code.span(name).start].ends_with('\\')
                && !code.text[code.span(name).end..].starts_with(['\\', '#'])
        };
        if let Some((name, tag)) = found.filter(is_literal) {
            code.tag(name, tag);
            if matches!(tag, Tag::Function | Tag::Macro) {
                open = Some((at, name));
            }
        } else if let Some((first, name)) = open
            && let Some(last) = ending(code, at, name)
        {
            code.add_function(first, name, last);
            open = None;
        }
    }
}

fn is_in_margin(code: &Code, at: usize) -> bool {
    let before = &code.text[..code.span(at).start];
    before.is_empty() || before.ends_with('\n')
}

fn is_any(word: &str, words: &[&str]) -> bool {
    words.iter().any(|other| word.eq_ignore_ascii_case(other))
}

/// `name = 1`, and a linker script's `PROVIDE(name = .)`.
fn assignment(code: &Code, at: usize) -> Option<(usize, Tag)> {
    let name = at
        + if code.word(at).starts_with("PROVIDE") {
            2
        } else {
            0
        };
    (code.kind(name + 1) == TokenKind::Assign).then_some((name, Tag::Constant))
}

/// What the statement at `at` defines.
fn definition(code: &Code, at: usize) -> Option<(usize, Tag)> {
    let is_directive = matches!(code.word(at), "." | "%");
    let first = at + usize::from(is_directive);
    let (word, next) = (code.word(first), first + 1);
    if code.follows_line_break(next) {
        return None;
    }
    match code.kind(next) {
        TokenKind::Colon | TokenKind::Path => Some((first, Tag::Symbol)),
        TokenKind::Name if is_directive => match word {
            _ if is_any(word, &["macro", "imacro"]) => Some((next, Tag::Macro)),
            _ if is_any(word, &["equ", "equiv", "eqv", "set"])
                && code.kind(next + 1) == TokenKind::Comma =>
            {
                Some((next, Tag::Constant))
            }
            _ if is_any(word, &["define", "xdefine", "assign"]) => Some((next, Tag::Constant)),
            _ if is_any(word, &["comm", "lcomm"]) => Some((next, Tag::Variable)),
            _ => None,
        },
        TokenKind::Name => match code.word(next) {
            second if is_any(second, &["proc", "function"]) && is_in_margin(code, first) => {
                Some((first, Tag::Function))
            }
            second if is_any(second, &["macro"]) => Some((first, Tag::Macro)),
            second if is_any(second, &["equ"]) => Some((first, Tag::Constant)),
            second
                if is_any(
                    second,
                    &[
                        "db", "dw", "dd", "dq", "dcb", "dcw", "dcd", "resb", "resw", "resd", "resq",
                    ],
                ) =>
            {
                Some((first, Tag::Variable))
            }
            _ => None,
        },
        TokenKind::OpenParen if is_capitals(word) => {
            let position = assembly_name_position(word)?;
            let name = code
                .siblings(next + 1)
                .take(REACH)
                .find(|&at| code.token(at).commas == position)?;
            let tag = match word {
                _ if word.contains("DATA") || word.contains("VAR") => Tag::Variable,
                _ if word.contains("LABEL") => Tag::Symbol,
                _ => Tag::Function,
            };
            // `ENTRY(.Lname)`
            Some((name + usize::from(code.kind(name) == TokenKind::Dot), tag))
        }
        _ => None,
    }
}

/// The last token of the statement at `at`, if it ends the function or macro `name`.
fn ending(code: &Code, at: usize, name: usize) -> Option<usize> {
    if code.kind(at + 1) == TokenKind::OpenParen {
        let is_its_own =
            code.word(at + 2) == code.word(name) && ends_assembly_function(code.word(at));
        return is_its_own.then(|| code.mate(at + 1));
    }
    let ends: &[&str] = match code.token(name).tag {
        Some(Tag::Macro) => &["endm", "endmacro"],
        _ => &["endp", "endfunc"],
    };
    (at..=at + 1).find(|&at| is_any(code.word(at), ends))
}
