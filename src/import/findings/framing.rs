//! The lines that tools print around their findings.

use crate::import::scan::number;

/// The number, if it has one, and the rest of a line such as `  9 | int n;`.
pub fn in_gutter(text: &str) -> Option<(Option<u32>, &str)> {
    let (line, rest) = number(text).map_or(
        (None, text.trim_start_matches(['+', '.'])),
        |(line, rest)| (Some(line), rest),
    );
    Some((line, rest.trim_ascii_start().strip_prefix('|')?))
}

/// The marks under a line of source.
pub fn is_carets(text: &str) -> bool {
    text.bytes().all(|byte| b"^~ .".contains(&byte))
}

/// Whether a line says where the findings after it are: in which function, or by way of which includes.
pub fn is_heading(text: &str) -> bool {
    const STARTS: [&str; 4] = [
        "In file included from ",
        "from ",
        "inlined from ",
        "In function ",
    ];
    (STARTS.iter().any(|start| text.starts_with(start)) && text.ends_with([':', ',']))
        || (text.ends_with(':')
            && [": In ", ": At ", ": note: in included file"]
                .iter()
                .any(|it| text.contains(it)))
}

/// Whether a line counts the findings above it, or tells of progress.
pub fn is_tally(text: &str) -> bool {
    (text.ends_with(" generated.") && number(text).is_some())
        || is_total_of_checkpatch(text)
        || (text.starts_with("Checking ") && text.ends_with("..."))
        || (text.ends_with("% done") && text.contains(" files checked "))
        || text.ends_with(" has style problems, please review.")
        || text.ends_with(" has no obvious style problems and is ready for submission.")
        || text.starts_with("NOTE: For some of the reported defects")
        || text.starts_with("NOTE: If any of the errors are false positives")
}

pub fn is_total_of_checkpatch(text: &str) -> bool {
    text.starts_with("total: ") && text.ends_with(" lines checked")
}

/// Whether a line is like `CC      a.o`, which a build prints between findings.
pub fn is_build_step(text: &str) -> bool {
    text.split_once(' ')
        .is_some_and(|(word, _)| word.bytes().all(|byte| byte.is_ascii_uppercase()))
}
