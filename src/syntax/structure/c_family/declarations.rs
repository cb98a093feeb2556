//! Decides whether a statement or a parameter is a declaration, and tags each of its declarators.

use super::functions::{read_function, read_macro_function};
use super::head::{Head, binds_parts, read_head};
use super::parameters::{declares_parameters, is_spaced_as_pointer};
use super::special_members::{name_operator, names_own_class};
use crate::syntax::Tag;
use crate::syntax::conventions::{
    is_capitals, looks_like_type, mocked_method_position, takes_suite_and_test,
};
use crate::syntax::tokens::{Code, Declarator, Group, REACH, TokenKind};

/// Tags what the statement or parameter at `start` declares, if it declares anything.
pub fn read_declaration(code: &mut Code, start: usize) {
    let context = code.context(start);
    let is_in_list = matches!(
        context,
        Group::Arguments | Group::Parameters | Group::Call | Group::Loop
    );
    let mut from = start;
    let mut type_end = None;
    let mut head = Head::default();
    if follows_unseen_record(code, start) {
        head = head.continued();
    }
    loop {
        head = read_head(code, from, head);
        let Some(name) = head.name.filter(|_| is_declaration(code, &head, context)) else {
            return nameless(code, start, from, &head, is_in_list);
        };
        // Each of several `#if` branches may lead to the same name.
        if code.token(name).tag.is_some_and(|tag| tag != Tag::Mention) {
            return code.mention(from..head.end);
        }
        if code.kind(name) == TokenKind::Overload {
            name_operator(code, name);
        }
        let type_end = *type_end.get_or_insert_with(|| head.declarator_start(code, start, name));
        code.add_declarator(Declarator {
            name,
            written_type: start..type_end,
            extent: from.max(type_end)..head.end,
        });
        let mut has_body = false;
        match head.parameters {
            // A parameter that is a function: `void sort(int compare(T a, T b))`.
            Some(parameters) if is_in_list => {
                code.set_group(parameters, Group::Parameters);
                variable(code, start, name, &head);
            }
            Some(parameters) if !constructs(code, parameters, context) => {
                has_body = read_function(code, start, name, parameters, &head);
            }
            _ => variable(code, start, name, &head),
        }
        code.mention(from..head.end);
        if is_in_list || has_body {
            return;
        }
        let Some(comma) = next_declarator(code, head.end) else {
            return;
        };
        code.set_group(comma, Group::Claimed);
        from = comma + 1;
        head = head.continued();
    }
}

/// Whether a name shares its line with a `}` that opened before the fragment: `} name;`.
fn follows_unseen_record(code: &Code, at: usize) -> bool {
    code.before(at) == TokenKind::CloseBrace
        && code.mate(at - 1) == 0
        && code.kind(at + 1) != TokenKind::OpenParen
        && code.traits.has_macros
        && !code.follows_line_break(at)
}

/// The comma after a head and its value or width: that of `a = 1, b` or `a : 1, b`.
fn next_declarator(code: &Code, head_end: usize) -> Option<usize> {
    let may_go_on = matches!(
        code.kind(head_end),
        TokenKind::Comma | TokenKind::Assign | TokenKind::Colon
    ) || code.group(head_end) == Group::Initializer;
    if !may_go_on || code.group(head_end) == Group::Claimed {
        return None;
    }
    code.siblings(head_end)
        .take(REACH * 4)
        .find(|&at| matches!(code.kind(at), TokenKind::Comma | TokenKind::Semicolon))
        .filter(|&at| code.kind(at) == TokenKind::Comma && code.group(at) != Group::Claimed)
}

/// Whether a head that has a name could not be an expression or prose.
fn is_declaration(code: &Code, head: &Head, context: Group) -> bool {
    let end = code.kind(head.end);
    let is_function = head.parameters.is_some();
    let ends_well = match end {
        TokenKind::Semicolon
        | TokenKind::Comma
        | TokenKind::Assign
        | TokenKind::Colon
        | TokenKind::Edge => true,
        TokenKind::CloseParen | TokenKind::CloseBrace | TokenKind::OpenBrace => true,
        TokenKind::Branch => head.is_certain || is_function || context != Group::File,
        // `foreach (T a in b)` and `T name => value;`
        TokenKind::Keyword | TokenKind::FatArrow if !code.traits.has_macros => true,
        // Much may follow parameters: `auto f() -> T`.
        _ => is_function && (head.is_certain || matches!(context, Group::File | Group::Record)),
    };
    if !ends_well || head.is_certain {
        return ends_well;
    }
    match (context, head.pointer) {
        // No expression stands here.
        (Group::File | Group::Record | Group::Arguments | Group::Parameters, _) => true,
        // `T f(int a);` is a prototype, but `MACRO f(a);` is a call.
        (Group::Block, _) if is_function && !code.traits.has_classes => head
            .parameters
            .is_some_and(|opener| declares_parameters(code, opener)),
        // Even `a * b;` declares, since a product would be of no use.
        (Group::Block, Some(star)) => {
            is_spaced_as_pointer(code, star)
                || end == TokenKind::Assign
                || (code.kind(star) == TokenKind::Star && end == TokenKind::Semicolon)
        }
        // `T name`
        (Group::Block, None) => true,
        // `for (T & a : all)`
        (Group::Control, Some(_)) if end == TokenKind::Colon => true,
        // In a fragment, `a * b;` may end a longer expression.
        (_, Some(star)) => is_spaced_as_pointer(code, star) || end == TokenKind::Assign,
        // Two words alone may be a string made of macros: `KERN_ERR PREFIX,`.
        (_, None) => {
            matches!(end, TokenKind::Semicolon | TokenKind::Assign)
                || is_function
                || code.before(head.end) == TokenKind::CloseSquare
                || head.name.is_some_and(|name| {
                    let may_be_macro = is_capitals(code.word(name)) || context == Group::MacroBody;
                    !may_be_macro || looks_like_type(code.word(name - 1))
                })
        }
    }
}

/// Whether `T name(…)` makes an object rather than declaring a function.
fn constructs(code: &Code, opener: usize, context: Group) -> bool {
    code.traits.has_direct_initialization
        && code.kind(code.skip(opener)) != TokenKind::OpenBrace
        && (matches!(code.kind(opener + 1), TokenKind::Number | TokenKind::String)
            || (context == Group::Block && !declares_parameters(code, opener)))
}

fn variable(code: &mut Code, start: usize, name: usize, head: &Head) {
    let end = code.kind(head.end);
    let tag = match (code.variable_tag(start), head.tag) {
        (_, Some(Tag::Typedef)) => Tag::Typedef,
        // `extern int a;`, but `extern int a = 1;` defines it.
        (Tag::Variable | Tag::Undecided, Some(tag)) if end != TokenKind::Assign => tag,
        (Tag::Variable, _) if is_old_style_argument(code, name) => Tag::Argument,
        // The last line of a list of parameters, in a fragment: `int flags)`.
        (Tag::Undecided, _) if end == TokenKind::CloseParen => Tag::Argument,
        (tag, _) => tag,
    };
    code.tag(name, tag);
    // `T name{1};`
    if end == TokenKind::OpenBrace && code.traits.has_direct_initialization {
        code.set_group(head.end, Group::Initializer);
    }
}

/// Whether a name lies between a function's name and its end, as the second `a` of `f(a) int a; {}`.
fn is_old_style_argument(code: &Code, name: usize) -> bool {
    code.functions
        .last()
        .is_some_and(|function| function.last > name && function.name < name)
}

/// Handles a head that declares no name: a lone type, or a macro call.
fn nameless(code: &mut Code, start: usize, from: usize, head: &Head, is_in_list: bool) {
    if binds_parts(code, head.end) {
        return structured_binding(code, start, head.end);
    }
    // Java's compact constructor: `public Point { … }`.
    if code.kind(head.end) == TokenKind::OpenBrace
        && code.traits.has_anonymous_classes
        && code.before(head.end) == TokenKind::Name
        && (head.end - 1 == start || code.before(head.end - 1) == TokenKind::Storage)
        && names_own_class(code, head.end - 1)
    {
        code.tag(head.end - 1, Tag::Function);
        code.set_group(head.end, Group::Block);
        return code.add_function(start, head.end - 1, code.mate(head.end));
    }
    if let Some(opener) = head
        .leading_call
        .filter(|&opener| opener > head.end && !is_in_list)
    {
        return leading_macro(code, start, opener);
    }
    // `struct s;`, or the `size_t` of `void f(size_t);`
    let is_type =
        head.is_certain || matches!(code.context(start), Group::Arguments | Group::Parameters);
    if is_type && head.name.is_none() && from == start {
        code.mention(start..head.end);
    }
}

/// Tags the names of `auto [a, b]`.
fn structured_binding(code: &mut Code, start: usize, opener: usize) {
    code.set_group(opener, Group::Claimed);
    for name in (opener + 1..code.mate(opener)).take(REACH) {
        code.tag(name, code.variable_tag(start));
    }
}

/// Reads a statement that starts with a call, which may be that of a macro with a syntax of its own.
fn leading_macro(code: &mut Code, start: usize, opener: usize) {
    let (closer, after) = (code.mate(opener), code.skip(opener));
    match (code.context(start), code.kind(after)) {
        // `SYSCALL_DEFINE0(name) { … }`
        (Group::File, TokenKind::OpenBrace)
            if is_capitals(code.word(opener - 1))
                || takes_suite_and_test(code.word(opener - 1)) =>
        {
            read_macro_function(code, start, opener);
        }
        // `MOCK_METHOD(int, name, (int a));`
        (Group::Record, _) if mocked_method_position(code.word(opener - 1)).is_some() => {
            let position = mocked_method_position(code.word(opener - 1));
            let is_name = |&at: &usize| {
                Some(code.token(at).commas) == position && code.kind(at) == TokenKind::Name
            };
            let name = code.siblings(opener + 1).take(REACH).find(is_name);
            if let Some(name) = name {
                code.tag(name, Tag::Prototype);
            }
        }
        // `struct_group(name, int a; int b;);`
        (Group::Record, _) if code.before(closer) == TokenKind::Semicolon => {
            code.set_group(opener, Group::Record)
        }
        // An ordinary call: `f(a);`.
        (_, TokenKind::Semicolon | TokenKind::Assign | TokenKind::Edge | TokenKind::Comma) => {}
        // A macro that needs no semicolon: `DECLARE_THING(a) int next;`.
        (Group::File | Group::Record, _) => code.set_group(closer, Group::Claimed),
        // The expression goes on: `f(a) * b`, `f(a)(b)`, `f(a)++`.
        (_, TokenKind::Star | TokenKind::OpenParen | TokenKind::Increment)
            if !code.follows_line_break(after) => {}
        // So it does on a next line that reads `* b`, and not `*p = 1`.
        (_, TokenKind::Star) if !code.touches_previous(after + 1) => {}
        // `for_each_thing(a, list) use(a);`
        (_, next) => {
            use TokenKind::*;
            let heads_statement = next.is_keyword()
                || matches!(next, Name | OpenBrace | Star | OpenParen | Increment);
            if heads_statement && code.traits.has_macros {
                code.set_group(opener, Group::Loop);
            }
        }
    }
}
