//! Cuts a C file down to the lines that `Macros` would read.
//!
//! Invariant: whole lines are kept, with all that they continue or are continued by, so the
//! excerpt defines the same function-like macros as the file.

use memchr::memmem;

use crate::tree::lines::{end_of_line, start_of_continued_line};

pub(super) fn macro_excerpt(text: &str) -> String {
    let mut excerpt = String::new();
    let mut copied = 0;
    for found in memmem::find_iter(text.as_bytes(), "define") {
        if found < copied {
            continue;
        }
        let rest = text[found + "define".len()..].trim_ascii_start().as_bytes();
        let end_of_name = memchr::memchr3(b'(', b' ', b'\t', rest);
        if end_of_name.is_some_and(|end| rest[end] == b'(') {
            let start = start_of_continued_line(text, found).max(copied);
            copied = end_of_directive(text, found);
            excerpt.push_str(&text[start..copied]);
        }
    }
    excerpt
}

/// Errs on the long side: a `/*` in a string is taken to open a comment.
fn end_of_directive(text: &str, mut start: usize) -> usize {
    let mut in_comment = false;
    loop {
        let end = text.len().min(end_of_line(text, start) + 1);
        let line = &text[start..end];
        in_comment = match (line.rfind("/*"), line.rfind("*/")) {
            (None, None) => in_comment,
            (opener, closer) => opener.map(|at| at + 2) > closer,
        };
        if end == text.len() || !(in_comment || line.trim_ascii_end().ends_with('\\')) {
            return end;
        }
        start = end;
    }
}
