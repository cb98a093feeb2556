//! Python, whose blocks are made by indentation.

use std::sync::LazyLock;

use super::spec::{Names, Spec};
use crate::syntax::Tag;
use crate::syntax::structure::keyword_led::{
    FunctionHead, annotation, bind, item_end, loop_variables, read_parameters, read_punctuation,
    read_targets, starts_item,
};
use crate::syntax::tokens::{
    Code, Comments, Dialect, Group, KeywordList, Keywords, REACH, TokenKind, Traits,
};

pub const NAMES: Names = Names {
    extensions: &["py", "pyi", "pyw"],
    file_stems: &[],
    aliases: &[],
};

pub static SPEC: Spec = Spec {
    dialect: Dialect {
        traits: Traits {
            comments: Comments::Hash,
            apostrophes_quote_strings: true,
            has_triple_quotes: true,
            is_interpolation_prefix: is_format_prefix,
            ends_statements_at_lines: true,
            ..Traits::CODE
        },
        keywords: LazyLock::new(|| Keywords::new(&[KEYWORDS])),
    },
    read_structure,
};

#[rustfmt::skip]
const KEYWORDS: KeywordList = {
    use TokenKind::*;
    &[
        (Function, "def lambda"),
        (Record, "class"),
        (Storage, "async"),
        (Control, "if elif while for with except"),
        (Value, "True False None"),
        (Keyword, "return break continue else try finally raise pass del import from as in is not"),
        (Keyword, "and or global nonlocal assert await yield"),
    ]
};

/// A `def` or a `class` whose end has not been seen.
struct Block {
    indent: usize,
    keyword: usize,
}

fn is_format_prefix(prefix: &[u8]) -> bool {
    ["f", "rf", "fr"]
        .iter()
        .any(|known| prefix.eq_ignore_ascii_case(known.as_bytes()))
}

fn read_structure(code: &mut Code) {
    let mut blocks = Vec::new();
    for at in 1..code.first_directive {
        if let Some(indent) = indent_of_statement(code, at) {
            end_blocks(code, at, indent, &mut blocks);
            start_statement(code, at, indent, &mut blocks);
        }
        match code.kind(at) {
            TokenKind::Function => function(code, at),
            TokenKind::Record => code.tag(at + 1, Tag::Class),
            TokenKind::Control => loop_variables(code, at),
            // `with open(…) as name:` writes the name.
            TokenKind::Keyword if code.word(at) == "as" => code.set_group(at + 2, Group::Targets),
            // A named argument: `f(name=1)`.
            TokenKind::Name
                if code.kind(at + 1) == TokenKind::Assign && code.context(at) == Group::Call =>
            {
                code.tag(at, Tag::Mention);
            }
            TokenKind::Assign => read_targets(code, at, true, None),
            TokenKind::Colon => {
                if colon_assigns(code, at) {
                    code.set_group(at, Group::Targets);
                }
            }
            _ => read_punctuation(code, at),
        }
    }
}

fn function(code: &mut Code, keyword: usize) {
    if code.word(keyword) == "lambda" {
        // `lambda *rest: …`
        let first = keyword + 1 + usize::from(code.kind(keyword + 1) == TokenKind::Star);
        if let Some(colon) = code.find(first, &[TokenKind::Colon]) {
            bind(code, first, colon - 1, Tag::Argument);
        }
        return;
    }
    let head = FunctionHead::at(code, keyword + 1);
    if let Some(opener) = head.opener {
        read_parameters(code, opener, Tag::Argument);
    }
    if let Some(name) = head.name {
        code.tag(name, Tag::Function);
    }
}

/// Whether a colon is that of `name := value` or of `name: Type = value`.
fn colon_assigns(code: &Code, colon: usize) -> bool {
    let may_be_typed = code.parent(colon) == 0 && starts_item(code, code.operand_start(colon - 1));
    code.kind(colon + 1) == TokenKind::Assign
        || (may_be_typed
            && code
                .find(colon, &[TokenKind::Assign])
                .is_some_and(|assign| assign <= item_end(code, colon)))
}

/// The width of the margin, if a token starts a line outside brackets. The end of the text has none.
fn indent_of_statement(code: &Code, at: usize) -> Option<usize> {
    if code.kind(at) == TokenKind::Edge {
        return Some(0);
    }
    if code.parent(at) != 0
        || code.kind(at).is_closer()
        || !(at == 1 || code.follows_line_break(at))
    {
        return None;
    }
    let gap = &code.text[code.span(at - 1).end..code.span(at).start];
    let (earlier, margin) = gap.rsplit_once('\n').unwrap_or(("", gap));
    let continues_line = earlier.trim_ascii() == "\\";
    (!continues_line).then_some(margin.len())
}

/// Ends the blocks that the statement at `at` is outside of.
fn end_blocks(code: &mut Code, at: usize, indent: usize, blocks: &mut Vec<Block>) {
    while let Some(Block { keyword, .. }) = blocks.pop_if(|block| block.indent >= indent) {
        if code.kind(keyword) == TokenKind::Function && code.kind(keyword + 1) == TokenKind::Name {
            code.add_function(keyword, keyword + 1, at - 1);
        }
    }
}

fn start_statement(code: &mut Code, at: usize, indent: usize, blocks: &mut Vec<Block>) {
    // `async def`
    let keyword = at + usize::from(code.kind(at) == TokenKind::Storage);
    let class = blocks
        .last()
        .map(|block| block.keyword)
        .filter(|&it| code.kind(it) == TokenKind::Record);
    if let Some(class) = class {
        let member = if code.kind(keyword) == TokenKind::Function {
            keyword + 1
        } else {
            at
        };
        code.set_class(member, class + 1);
    }
    if matches!(code.kind(keyword), TokenKind::Function | TokenKind::Record) {
        blocks.push(Block { indent, keyword });
    }
    // Outside functions, `a, b = …` defines its names.
    let in_function = blocks
        .last()
        .is_some_and(|block| code.kind(block.keyword) == TokenKind::Function);
    let mut last = at;
    while code.kind(last) == TokenKind::Name
        && code.kind(last + 1) == TokenKind::Comma
        && last - at < REACH
    {
        last += 2;
    }
    if !in_function
        && !code.is_fragment()
        && matches!(code.kind(last + 1), TokenKind::Assign | TokenKind::Colon)
    {
        for name in at..=last {
            code.tag(name, Tag::Assigned);
        }
    }
    if code.kind(at) == TokenKind::Name {
        annotation(code, at + 1);
    }
}
