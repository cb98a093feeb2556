//! Cuts out of a file what a card shows of one declared name: the declaration, and the comment on it.

use std::ops::Range;

use crate::model::Place;
use crate::syntax::Tag;
use crate::tree::analysis::Analysis;
use crate::tree::lines::line_around;

const MOST_LINES: usize = 8;
const MOST_BYTES: usize = 600;

pub fn declaration(text: &str, analysis: &Analysis, name: Range<usize>) -> String {
    let code = |bytes: Range<usize>| on_one_line(text, analysis, bytes);
    let whole_line = line_around(text, name.start);
    if let Some(define) = analysis
        .facts
        .define_at(name.start)
        .filter(|it| it.start == name.start)
    {
        let end = text.floor_char_boundary(define.end.min(define.start + 2 * MOST_BYTES));
        // A comment at its end is shown apart.
        let is_code = |&at: &usize| analysis.outline.place_at(at) != Some(Place::Comment);
        let last = (define.start..end).rfind(is_code).unwrap_or(define.start);
        let lines = text[define.start..text.ceil_char_boundary(last + 1)]
            .lines()
            .map(|line| line.trim_end_matches(['\\', ' ', '\t']));
        return clipped(&format!("#define {}", Vec::from_iter(lines).join("\n")));
    }
    let Some(declared) = analysis.facts.declaration_at(text, name.start) else {
        return clipped(&code(whole_line));
    };
    let start = start_of(text, analysis, &name);
    clipped(&match (declared.tag, declared.written_type) {
        (Tag::Function | Tag::Prototype, _) => {
            code(start..end_of_signature(text, analysis, name.end))
        }
        (
            Tag::Struct | Tag::Union | Tag::Enum | Tag::Class | Tag::Interface | Tag::Namespace,
            _,
        ) => {
            let head = code(whole_line);
            head.split('{')
                .next()
                .unwrap_or_default()
                .trim_end()
                .to_owned()
        }
        // `int a, *b;` is `int *b`, and `struct { … } b;` does not show its members.
        (_, Some(written)) if written.end <= declared.extent.start => {
            let written = code(written);
            let head = written
                .split_once('{')
                .map_or(written.clone(), |(head, _)| format!("{head}{{…}}"));
            format!("{head} {}", code(declared.extent))
        }
        _ => code(whole_line)
            .trim_end_matches([',', ';', '{', ' '])
            .to_owned(),
    })
}

/// Where the line starts on which a declaration does.
fn start_of(text: &str, analysis: &Analysis, name: &Range<usize>) -> usize {
    let start = analysis
        .facts
        .declaration_at(text, name.start)
        .map_or(name.start, |it| {
            it.written_type
                .map_or(name.start, |written| written.start)
                .min(it.extent.start)
        });
    line_around(text, start.min(name.start)).start
}

/// After the parameters and whatever follows them on their last line, such as `const` or `-> T`.
fn end_of_signature(text: &str, analysis: &Analysis, after_name: usize) -> usize {
    let (mut depth, mut has_parameters) = (0u32, false);
    let limit = text.floor_char_boundary(after_name + 4 * MOST_BYTES);
    let mut code =
        (after_name..limit).filter(|&at| analysis.outline.place_at(at) == Some(Place::Code));
    let end = code.find(|&at| {
        match text.as_bytes()[at] {
            b'(' => (depth, has_parameters) = (depth + 1, true),
            b')' => depth = depth.saturating_sub(1),
            b'{' | b';' => return depth == 0,
            b'\n' => return depth == 0 && has_parameters,
            _ => {}
        }
        false
    });
    end.unwrap_or(limit)
}

/// Without comments, and with one blank for any whitespace.
fn on_one_line(text: &str, analysis: &Analysis, bytes: Range<usize>) -> String {
    let end = text.floor_char_boundary(bytes.end.min(bytes.start + 4 * MOST_BYTES));
    let is_comment = |at| analysis.outline.place_at(bytes.start + at) == Some(Place::Comment);
    let letters = text[bytes.start..end]
        .char_indices()
        .map(|(at, letter)| if is_comment(at) { ' ' } else { letter });
    Vec::from_iter(String::from_iter(letters).split_whitespace()).join(" ")
}

fn clipped(text: &str) -> String {
    let lines: usize = text
        .split_inclusive('\n')
        .take(MOST_LINES)
        .map(str::len)
        .sum();
    let end = text.floor_char_boundary(lines.min(MOST_BYTES));
    format!(
        "{}{}",
        text[..end].trim_end(),
        if end < text.len() { " …" } else { "" }
    )
}

/// The comment after it on its line, else the one right above it, else its entry in the comment on its owner.
pub fn comment(text: &str, analysis: &Analysis, name: Range<usize>) -> Option<String> {
    let line = line_around(text, name.start);
    let comments = analysis
        .outline
        .comments_and_strings()
        .filter(|(_, place)| *place == Place::Comment);
    let comments = Vec::from_iter(
        comments
            .map(|(bytes, _)| bytes)
            .take_while(|it| it.start < line.end),
    );
    let declared = analysis.facts.declaration_at(text, name.start);
    let beside = comments.last().filter(|it| it.start >= name.end).cloned();
    // What stands above an argument's line is about its function.
    let is_argument = declared.as_ref().is_some_and(|it| it.tag == Tag::Argument);
    let above =
        || block_above(text, &comments, start_of(text, analysis, &name)).filter(|_| !is_argument);
    let own = beside.or_else(above).map(|bytes| prose(&text[bytes]));
    let in_owners = || {
        let block = block_above(text, &comments, start_of(text, analysis, &declared?.owner?))?;
        entry_for(&prose(&text[block]), &text[name.clone()])
    };
    own.or_else(in_owners)
        .filter(|it| !it.is_empty())
        .map(|it| clipped(&it))
}

/// The comments that fill the lines right above the one that starts at `start`.
fn block_above(text: &str, comments: &[Range<usize>], start: usize) -> Option<Range<usize>> {
    let mut block = start..start;
    for comment in comments[..comments.partition_point(|it| it.end <= start)]
        .iter()
        .rev()
    {
        let between = &text[comment.end..block.start];
        let starts_its_line = || {
            text[line_around(text, comment.start).start..comment.start]
                .trim()
                .is_empty()
        };
        if !between.trim().is_empty() || between.matches('\n').count() > 1 || !starts_its_line() {
            break;
        }
        block = comment.start..if block.is_empty() {
            comment.end
        } else {
            block.end
        };
    }
    Some(block).filter(|block| !block.is_empty())
}

/// A comment without the marks that make it one.
fn prose(comment: &str) -> String {
    let bare = |line: &str| {
        let line = line.trim().trim_end_matches("*/");
        line.trim_start_matches(['/', '*', '#', '!', '<'])
            .trim_end_matches('*')
            .trim()
            .to_owned()
    };
    Vec::from_iter(comment.lines().map(bare))
        .join("\n")
        .trim()
        .to_owned()
}

/// What a comment says after `@name:`, as the kernel documents members and arguments.
fn entry_for(comment: &str, name: &str) -> Option<String> {
    let mut lines = comment.lines();
    let head = format!("@{name}:");
    let first = lines.find_map(|line| line.strip_prefix(&head))?;
    let rest = lines.take_while(|line| !line.is_empty() && !line.starts_with('@'));
    Some(Vec::from_iter([first.trim()].into_iter().chain(rest)).join(" "))
}
