//! Divides a file into its outermost functions, and the statements between them.
//!
//! Where the end of a statement is unclear it runs on, which can only make a mark stale sooner.

use std::ops::Range;

use super::source::Source;
use crate::model::Place;
use crate::syntax::Language;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Extent {
    pub bytes: Range<usize>,
    /// Present for a function.
    pub name: Option<Range<usize>>,
}

/// In order and apart. All code is in one, and only comments and blanks lie between them.
pub fn extents(source: Source, functions: &[(Range<usize>, Range<usize>)]) -> Vec<Extent> {
    let mut extents: Vec<Extent> = Vec::new();
    let mut done = 0;
    for (bytes, name) in functions {
        match extents.last_mut() {
            // A nested function, or another head for the same body in an `#else` branch.
            Some(outer) if bytes.start < done => outer.bytes.end = done.max(bytes.end),
            _ => {
                split_statements(source, done..bytes.start, &mut extents);
                let attribute = extents
                    .pop_if(|last| last.name.is_none() && leads_up_to(source, last, bytes.start));
                extents.push(Extent {
                    bytes: attribute.map_or(bytes.start, |it| it.bytes.start)..bytes.end,
                    name: Some(name.clone()),
                });
            }
        }
        done = done.max(bytes.end);
    }
    split_statements(source, done..source.text.len(), &mut extents);
    extents
}

/// `SEC("xdp")` or `#[inline]`, on the line above a function, is a part of it.
fn leads_up_to(source: Source, statement: &Extent, function: usize) -> bool {
    let text = &source.text[statement.bytes.clone()];
    let is_directive = text.starts_with(b"#") && source.language.has_directives();
    let between = &source.text[statement.bytes.end.min(function)..function];
    let is_adjacent =
        between.trim_ascii().is_empty() && memchr::memchr_iter(b'\n', between).count() <= 1;
    let is_whole = if source.language.ends_statements_at_lines() {
        !text.starts_with(b"@")
    } else {
        text.ends_with(b";") || text.ends_with(b"{") || text.ends_with(b"}")
    };
    is_adjacent && !is_directive && !is_whole
}

/// A byte of code, or a whole string or directive.
struct Atom {
    bytes: Range<usize>,
    first: u8,
    is_directive: bool,
    /// How many lines end just before it, not counting those that a comment or a `\` ends.
    line_breaks: u32,
}

fn each_atom(source: Source, gap: Range<usize>, visit: &mut dyn FnMut(Atom)) {
    let mut line_breaks = 0;
    let mut is_joined = false;
    let mut directive: Option<Atom> = None;
    for (piece, place) in source.pieces(gap.clone()) {
        if place == Place::Comment {
            // `a,\n// why\nb` has no blank line.
            line_breaks = 0;
            continue;
        }
        let step = if place == Place::String {
            piece.len()
        } else {
            1
        };
        for at in piece.step_by(step.max(1)) {
            let first = source.text[at];
            if place == Place::Code && first == b'\n' && !std::mem::take(&mut is_joined) {
                line_breaks += 1;
                if let Some(directive) = directive.take() {
                    visit(directive);
                }
            } else if place == Place::Code && source.joins_lines_at(at) {
                is_joined = true;
            } else if first > b' ' || place == Place::String {
                let atom = Atom {
                    bytes: at..at + step,
                    first: if place == Place::String { b'"' } else { first },
                    is_directive: first == b'#' && source.language.has_directives(),
                    line_breaks: std::mem::take(&mut line_breaks),
                };
                match &mut directive {
                    Some(directive) => directive.bytes.end = atom.bytes.end,
                    None if atom.is_directive => directive = Some(atom),
                    None => visit(atom),
                }
            }
        }
    }
    if let Some(directive) = directive {
        visit(directive);
    }
}

/// The opening brackets that do not close within a gap, such as that of a class with methods.
fn unclosed_brackets(source: Source, gap: Range<usize>) -> Vec<usize> {
    let mut open = Vec::new();
    each_atom(source, gap, &mut |atom| match atom.first {
        b'(' | b'[' | b'{' => open.push(atom.bytes.start),
        b')' | b']' | b'}' => _ = open.pop(),
        _ => {}
    });
    open
}

fn split_statements(source: Source, gap: Range<usize>, extents: &mut Vec<Extent>) {
    let has_brackets = source.language.has_expressions();
    let unclosed = unclosed_brackets(source, gap.clone());
    let mut statement: Option<Range<usize>> = None;
    let mut depth = 0u32;
    let mut end = |statement: &mut Option<Range<usize>>| {
        extents.extend(statement.take().map(|bytes| Extent { bytes, name: None }));
    };
    each_atom(source, gap, &mut |atom| {
        if depth == 0 && (statement.as_ref()).is_some_and(|it| ends_before(source, it, &atom)) {
            end(&mut statement);
        }
        let stands_alone = atom.is_directive && statement.is_none();
        let so_far = statement.get_or_insert(atom.bytes.clone());
        so_far.end = atom.bytes.end;
        let is_last = match atom.first {
            _ if !has_brackets => false,
            b'(' | b'[' | b'{' => {
                let holds_statements = depth == 0
                    && (unclosed.binary_search(&atom.bytes.start).is_ok()
                        || (atom.first == b'{' && opens_namespace(&source.text[so_far.clone()])));
                depth += u32::from(!holds_statements);
                holds_statements
            }
            b')' | b']' | b'}' => {
                let closes_outer = depth == 0;
                depth = depth.saturating_sub(1);
                closes_outer
            }
            b';' => depth == 0 && source.language != Language::Python,
            _ => false,
        };
        if is_last || stands_alone {
            end(&mut statement);
        }
    });
    end(&mut statement);
}

/// `namespace net {` or `extern "C" {`
fn opens_namespace(head: &[u8]) -> bool {
    let head = head.strip_prefix(b"inline ").unwrap_or(head);
    matches!(
        head.strip_prefix(b"namespace"),
        Some([b' ' | b'\n' | b'\r' | b'{', ..])
    ) || head.starts_with(b"extern \"C") && head.ends_with(b"\" {")
}

/// Whether a statement with no bracket open is over, though it has had no `;`.
fn ends_before(source: Source, statement: &Range<usize>, next: &Atom) -> bool {
    let last = source.text[statement.end - 1];
    let awaits_more = b",=+-*/&|?:.".contains(&last) || b".?:=+|&{".contains(&next.first);
    match source.language {
        _ if next.line_breaks == 0 => false,
        Language::Python => !continues_block(source, statement, next),
        // Assembly, makefiles and prose go by paragraphs.
        language if !language.has_expressions() => next.line_breaks > 1,
        language if language.ends_statements_at_lines() => !awaits_more,
        // Rust's `struct Ring { … }` has no semicolon, but C's may go on to name a variable.
        language if last == b'}' && !language.has_macros() => !awaits_more,
        // `MODULE_INIT(start)` needs no semicolon.
        _ => next.line_breaks > 1 && !awaits_more,
    }
}

/// Python's `if ready:` takes in its indented lines and its `else:`. A class does not.
fn continues_block(source: Source, statement: &Range<usize>, next: &Atom) -> bool {
    let indent = |offset: usize| {
        let before = source.text[..offset].iter().rev();
        before
            .take_while(|byte| matches!(byte, b' ' | b'\t'))
            .count()
    };
    let rest = &source.text[next.bytes.start..];
    let clauses: [&[u8]; 4] = [b"else", b"elif", b"except", b"finally"];
    !source.text[statement.start..].starts_with(b"class ")
        && (indent(next.bytes.start) > indent(statement.start)
            || clauses.iter().any(|clause| rest.starts_with(clause)))
}
