//! Takes the scope and the tag off the end of a row: `int n;  in drain()  local`.
//!
//! Source can end in the same words, so each is taken only where it could not well be source.

use crate::import::held::HeldLines;
use crate::import::scan::number_and_text;
use crate::model::{Alphabet, Row};

/// The tags that ctags and OpenGrok give by default. Any other is believed only after two spaces.
#[rustfmt::skip]
const TAG_KINDS: &[&str] = &[
    "alias", "annotation", "anonMember", "argument", "class", "const", "constant", "constructor",
    "dataClass", "define", "destructor", "enum", "enum constant", "enumConstant", "enumerator",
    "event", "extension", "externvar", "field", "func", "function", "generator", "getter", "impl",
    "implementation", "import", "interface", "label", "local", "localVariable", "macro", "member",
    "method", "methodSpec", "module", "namespace", "object", "package", "packageName", "parameter",
    "property", "protocol", "prototype", "section", "setter", "struct", "subroutine", "talias",
    "trait", "type", "typealias", "typedef", "union", "unit", "unknown", "var", "variable",
];

/// Kinds that are no keyword and seldom a name, so that they may follow a word: `A = B enumerator`.
const TAG_KINDS_AFTER_WORDS: &[&str] = &[
    "argument",
    "enumConstant",
    "enumerator",
    "field",
    "local",
    "macro",
    "member",
    "variable",
];

#[derive(Clone, Copy)]
pub struct Annotations {
    /// Copying squeezed the two spaces before a scope or a tag into one.
    is_squeezed: bool,
    /// The listing has scopes, so one is believed even at the end of a comment.
    has_scopes: bool,
    /// A tag is expected, so one is believed wherever it could stand.
    has_tags: bool,
}

impl Annotations {
    pub const RESULTS: Self = Self {
        is_squeezed: true,
        has_scopes: true,
        has_tags: true,
    };

    pub fn for_head(head: &HeldLines) -> Self {
        let texts = || {
            head.iter()
                .filter_map(|line| Some(number_and_text(line.text)?.1))
        };
        let count = |style: Self, test: fn(&Row) -> bool| {
            texts().filter(|text| test(&style.split_row(text))).count()
        };
        let total = texts().count();
        let wide = Self {
            is_squeezed: false,
            ..Self::RESULTS
        };
        let is_squeezed = count(wide, |row| {
            (row.scope.is_some() || row.tag.is_some()) && !ends_in_comment(row.text)
        }) == 0
            && count(wide, |row| row.scope.is_some()) * 2 <= total;
        let style = if is_squeezed { Self::RESULTS } else { wide };
        let after_code = count(style, |row| {
            row.scope.is_some() && ends_code(row.text) && !ends_in_comment(row.text)
        });
        let scoped = count(style, |row| row.scope.is_some());
        let has_scopes = if is_squeezed {
            after_code * 5 >= total.max(1) || (scoped * 2 > total && scoped > 2)
        } else {
            after_code > 0 || scoped * 2 > total
        };
        Self {
            is_squeezed,
            has_scopes,
            has_tags: has_scopes || !is_squeezed,
        }
    }

    /// A row without path and number. If nothing comes off, its text is all of `whole`.
    pub fn split_row(self, whole: &str) -> Row<'_> {
        let mut row = Row {
            text: whole,
            ..Row::default()
        };
        let trimmed = whole.trim_ascii_end();
        if let Some((text, tag)) = split_tag(trimmed) {
            let is_wide = text.ends_with("  ");
            let text = self.without_gap(text);
            let scoped = text.and_then(|text| self.split_scope(text));
            let is_known = TAG_KINDS.contains(&kind(tag));
            let scoped = scoped.or_else(|| text.filter(|_| is_known).and_then(split_bare_scope));
            match (text, scoped) {
                (_, Some((text, scope))) if is_known || is_wide => {
                    row.text = text;
                    row.scope = scope;
                    row.tag = Some(tag);
                }
                (Some(text), _) if self.may_declare(text, tag, is_known, is_wide) => {
                    row.text = text;
                    row.tag = Some(tag);
                }
                _ => {}
            }
        } else if let Some((text, scope)) = self.split_scope(trimmed) {
            row.text = text;
            row.scope = scope;
        }
        row
    }

    fn without_gap(self, text: &str) -> Option<&str> {
        let narrow = || {
            self.is_squeezed
                .then(|| text.strip_suffix(' ').unwrap_or(text))
        };
        text.strip_suffix("  ").or_else(narrow)
    }

    fn split_scope(self, text: &str) -> Option<(&str, Option<&str>)> {
        let call = text.strip_suffix("()")?;
        let (mut before, mut name) = last_word(call);
        if before.ends_with(" operator ") {
            before = &before[..before.len() - "operator ".len()];
            name = &call[before.len()..];
        }
        let before = before
            .strip_suffix("in ")
            .filter(|rest| rest.is_empty() || rest.ends_with(' '))?;
        let is_name = |letter: char| letter.is_alphanumeric() || "_~:.$-".contains(letter);
        if name.is_empty() || !(name.starts_with("operator") || name.chars().all(is_name)) {
            return None;
        }
        let is_plain = before.ends_with("  ") && !ends_in_comment(before);
        let text = self
            .without_gap(before)
            .filter(|_| self.has_scopes || is_plain)?;
        Some((text, scope_name(name)))
    }

    /// Whether `text` could declare something of this kind, rather than go on with these words.
    fn may_declare(self, text: &str, tag: &str, is_known: bool, is_wide: bool) -> bool {
        let code = text.trim_ascii();
        if code.is_empty() || is_comment(code) {
            return false;
        }
        if code.ends_with([';', '{']) {
            return is_known || is_wide;
        }
        let kind = kind(tag);
        let follows_word =
            code.ends_with(|last: char| last.is_alphanumeric() || "_\"']".contains(last));
        let could_go_on = if follows_word {
            code.ends_with("return")
                || !(TAG_KINDS_AFTER_WORDS.contains(&kind) || code.contains(kind))
        } else if code.ends_with('=') {
            kind != "variable"
        } else {
            !ends_code(code) && !code.ends_with([':', '\\', '…'])
        };
        // No source goes on with `method in class:Ring`.
        let is_qualified = tag
            .split_once(" in ")
            .and_then(|(_, it)| it.split_once(':'))
            .is_some_and(|(it, _)| TAG_KINDS.contains(&it));
        let is_lone_keyword = matches!(code, "typedef" | "static" | "extern" | "const" | "return");
        is_known && !is_lone_keyword && (is_wide || is_qualified || (self.has_tags && !could_go_on))
    }
}

/// The old renderer writes no `in` on the rows that it rebuilds from ctags: `int n; drain()  local`.
fn split_bare_scope(text: &str) -> Option<(&str, Option<&str>)> {
    let (before, name) = last_word(text.trim_ascii_end().strip_suffix("()")?);
    let code = before.strip_suffix(' ')?;
    // Before any other ending, the name may be the one declared: `int drain()  function`.
    let has_ended = code.trim_ascii_end().ends_with([';', '{']) || name == "global";
    let is_name = !name.is_empty() && Alphabet::Words.holds_all(name);
    (has_ended && is_name).then(|| (code, scope_name(name)))
}

/// The scope that `name` stands for. The old renderer calls the space outside all functions `global`.
pub fn scope_name(name: &str) -> Option<&str> {
    Some(name).filter(|&name| !name.is_empty() && name != "global")
}

/// Splits after the last space.
fn last_word(text: &str) -> (&str, &str) {
    text.split_at(
        text.bytes()
            .rposition(|byte| byte == b' ')
            .map_or(0, |at| at + 1),
    )
}

/// Splits before what has the shape of a tag: `member`, `enum constant`, `method in class:Ring`.
fn split_tag(text: &str) -> Option<(&str, &str)> {
    if !text.ends_with(|last: char| Alphabet::Words.holds(last) || last == ':' || !last.is_ascii())
    {
        return None;
    }
    let (mut before, mut word) = last_word(text);
    if let Some(qualified) = before.strip_suffix(" in ") {
        (before, word) = last_word(qualified);
    }
    if word == "constant" {
        before = before.strip_suffix("enum ").unwrap_or(before);
    }
    let is_kind = word.starts_with(|first: char| first.is_ascii_lowercase())
        && word.bytes().all(|byte| byte.is_ascii_alphabetic());
    (is_kind && !before.is_empty()).then(|| text.split_at(before.len()))
}

fn kind(tag: &str) -> &str {
    tag.split_once(" in ").map_or(tag, |(kind, _)| kind)
}

fn ends_code(text: &str) -> bool {
    let text = text.trim_ascii_end();
    text.ends_with([';', '{', '}', ')', ',']) || text.ends_with("*/")
}

fn is_comment(code: &str) -> bool {
    ["* ", "*\t", "//", "/*", "# "]
        .iter()
        .any(|start| code.starts_with(start))
        && !code.starts_with("# define")
        && code
            .split_once("*/")
            .is_none_or(|(_, after)| after.is_empty())
}

fn ends_in_comment(text: &str) -> bool {
    let open = text.rsplit_once("*/").map_or(text, |(_, after)| after);
    is_comment(open.trim_ascii_start()) || open.contains("/*") || open.contains("//")
}
