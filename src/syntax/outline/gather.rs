//! Gathers a file's facts from its tokens, once every name has its tag.

use std::ops::Range;

use super::facts::{Declaration, DeclarationWriter, Facts, Storage};
use super::owners::owning_record;
use super::scopes::{Scope, Scopes};
use crate::syntax::Tag;
use crate::syntax::tokens::{Code, Declarator, Group, REACH, TokenKind};

/// `tagged` gives the token and the final tag of each name that has one, in the order of the text.
pub fn gather_facts(
    code: &mut Code,
    scopes: &Scopes,
    tagged: impl Iterator<Item = (usize, Tag)>,
) -> Facts {
    code.declarators.sort_by_key(|declarator| declarator.name);

    let code = &*code;
    let mut declarators = code.declarators.iter().peekable();
    let mut declarations = DeclarationWriter::default();
    for (name, tag) in tagged {
        if code.in_directive(name) || tag == Tag::Parameter || tag.word().is_none() {
            continue;
        }
        while declarators
            .next_if(|declarator| declarator.name < name)
            .is_some()
        {}
        let declarator = declarators.next_if(|declarator| declarator.name == name);
        declarations.push(&describe(code, scopes, name, tag, declarator));
    }
    let mut includes = Vec::new();
    let mut defines = Vec::new();
    for directive in code
        .siblings(code.first_directive)
        .filter(|&at| code.group(at) == Group::Directive)
    {
        defines.extend(define_at(code, directive));
        includes.extend(include_at(code, directive));
    }
    Facts::new(includes, defines, declarations)
}

/// A directive's tokens are its own bracket, its word, and then a macro's name or a header's.
fn define_at(code: &Code, directive: usize) -> Option<Range<u32>> {
    let name = code.token(directive + 2);
    let body = code.skip(directive);
    let last = if code.group(body) == Group::MacroBody {
        code.mate(body)
    } else {
        code.mate(directive)
    };
    (name.tag == Some(Tag::Macro)).then(|| name.start..code.token(last).end)
}

fn include_at(code: &Code, directive: usize) -> Option<Range<u32>> {
    let header = code.token(directive + 2);
    if header.kind != TokenKind::String || !code.word(directive + 1).starts_with("include") {
        return None;
    }
    let name = code
        .word(directive + 2)
        .strip_prefix(['"', '<'])?
        .strip_suffix(['"', '>'])?;
    Some(header.start + 1..header.start + 1 + name.len() as u32)
}

fn describe(
    code: &Code,
    scopes: &Scopes,
    name: usize,
    tag: Tag,
    declarator: Option<&Declarator>,
) -> Declaration {
    let span = code.span(name);
    let mut declaration = Declaration {
        tag,
        storage: (declarator.map(|it| it.written_type.clone()))
            .or_else(|| macro_call_around(code, name))
            .map_or(Storage::Unstated, |tokens| storage(code, &tokens)),
        extent: (declarator.map(|it| it.extent.clone()))
            .or_else(|| macro_call_around(code, name))
            .and_then(|tokens| bytes(code, &tokens))
            .unwrap_or(span.clone()),
        written_type: declarator.and_then(|it| bytes(code, &it.written_type)),
        owner: None,
        in_view: None,
        name: span.clone(),
    };
    if tag.is_local() {
        let function = scopes.innermost_at(span.start);
        declaration.owner = function.map(Scope::name);
        declaration.in_view = function.map(|function| in_view(code, name, tag, function.extent()));
        return declaration;
    }
    declaration.owner = owning_record(code, name).map(|record| code.span(record));
    if matches!(tag, Tag::Function | Tag::Prototype)
        && let Some(function) = scopes.named_at(span.start)
    {
        declaration.extent = function.extent();
    }
    declaration
}

/// The tokens of `DEFINE_THING(name)`, with any `static` before it.
fn macro_call_around(code: &Code, name: usize) -> Option<Range<usize>> {
    let opener = code.parent(name);
    let is_static = code.kind(opener.wrapping_sub(2)) == TokenKind::Storage;
    matches!(code.group(opener), Group::Call | Group::Loop)
        .then(|| opener - 1 - usize::from(is_static)..code.skip(opener))
}

/// The bytes of some tokens, if there are any.
fn bytes(code: &Code, tokens: &Range<usize>) -> Option<Range<usize>> {
    let span =
        code.span(tokens.start).start..code.span(tokens.end.min(code.first_directive) - 1).end;
    (!tokens.is_empty() && !span.is_empty()).then_some(span)
}

fn storage(code: &Code, written_type: &Range<usize>) -> Storage {
    let mut words = code
        .siblings(written_type.start)
        .take_while(|&at| at < written_type.end)
        .take(REACH);
    let stated = words.find_map(|at| match code.kind(at) {
        TokenKind::Extern => Some(Storage::Extern),
        TokenKind::Storage if code.word(at) == "static" => Some(Storage::Static),
        _ => None,
    });
    stated.unwrap_or(Storage::Unstated)
}

/// A label is in view in all of its function, an argument to its end, and a local to the end of its
/// block or loop.
fn in_view(code: &Code, name: usize, tag: Tag, function: Range<usize>) -> Range<usize> {
    let start = code.span(name).start;
    match tag {
        Tag::Label => function,
        Tag::Local => {
            // The braces of `let { a } = b` are a pattern's, and are followed by `=`.
            let is_block = |&at: &usize| {
                code.kind(at) == TokenKind::OpenBrace
                    && code.kind(code.skip(at)) != TokenKind::Assign
            };
            let last = loop_end(code, name).or_else(|| {
                code.ancestors(name)
                    .find(is_block)
                    .map(|block| code.mate(block))
            });
            let block_end = last.map(|last| code.span(last).end);
            start
                ..block_end
                    .filter(|&end| end > start)
                    .unwrap_or(function.end)
                    .min(function.end)
        }
        _ => start..function.end,
    }
}

/// The last token of the loop that declares a name, as `for (int i = 0; …) …` does.
fn loop_end(code: &Code, name: usize) -> Option<usize> {
    let head = code.parent(name);
    if code.group(head) != Group::Control || code.word(head - 1) != "for" {
        return None;
    }
    let mut from = code.skip(head);
    loop {
        let end = code.find(from, &[TokenKind::Semicolon, TokenKind::OpenBrace])?;
        from = code.skip(end);
        if from - head > REACH * 4 && code.word(from) == "else" {
            return None;
        } else if code.word(from) != "else" && code.word(end - 1) != "do" {
            return Some(from - 1);
        }
    }
}
