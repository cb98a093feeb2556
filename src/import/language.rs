//! Tells the language of rows that name no file, from how they are written.

use crate::model::Rows;
use crate::syntax::Language;

const ROWS_TRIED: usize = 300;

fn starts_with_any(text: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| text.starts_with(start))
}

/// The language that a line is likely in, if it shows one. C stands for all that look like it.
fn shown_by(line: &str) -> Option<Language> {
    const DIRECTIVES: [&str; 9] = [
        "define", "include", "if", "el", "endif", "undef", "pragma", "error", "warning",
    ];
    let text = line.trim_ascii();
    let after_hash = text.strip_prefix('#').map(str::trim_ascii_start);
    let code = text.split("  # ").next().unwrap_or(text).trim_ascii_end();
    let has_hash_comment = after_hash.map_or(code != text, |it| {
        text.starts_with("# ") && !starts_with_any(it, &DIRECTIVES)
    });
    let opens_suite = code.ends_with(':')
        && starts_with_any(
            code,
            &[
                "if ", "elif ", "for ", "while ", "with ", "class ", "except",
            ],
        );
    Some(if text.starts_with("* ") || text.starts_with("//") {
        return None;
    } else if starts_with_any(
        code,
        &["fn ", "pub fn ", "let mut ", "impl ", "pub(crate) "],
    ) || code.contains("&mut ")
    {
        Language::Rust
    } else if code.starts_with("func ")
        || (code.contains(" := ") && !code.ends_with(';') && line.starts_with('\t'))
    {
        Language::Go
    } else if starts_with_any(code, &["function ", "export "])
        || code.contains(" === ")
        || code.contains(") => ")
    {
        Language::JavaScript
    } else if code.ends_with("; then") || code.ends_with("; do") {
        Language::Shell
    } else if has_hash_comment
        || opens_suite
        || code.starts_with("def ")
        || (code.contains("self.") && !code.ends_with([';', '{']))
    {
        Language::Python
    } else if code.ends_with([';', '{']) || code.contains("/*") || after_hash.is_some() {
        Language::C
    } else {
        return None;
    })
}

/// The word of the language, unless it is C, which rows without a path are otherwise taken for.
pub fn of_rows_without_path(rows: &Rows) -> Option<String> {
    let unnamed = rows
        .ids()
        .take(ROWS_TRIED)
        .filter(|row| rows.paths.get(row.index()).is_none());
    let shown = Vec::from_iter(unnamed.filter_map(|row| shown_by(rows.text(row))));
    let count = |language| shown.iter().filter(|&&it| it == language).count();
    let best = Language::ALL
        .iter()
        .copied()
        .filter(|&it| it != Language::C)
        .max_by_key(|&it| count(it))?;
    // Lines of the languages with braces often look like C, and those of the others never.
    let weight = if matches!(best, Language::Python | Language::Shell) {
        1
    } else {
        5
    };
    (count(best) * weight > count(Language::C)).then(|| best.word().to_owned())
}
