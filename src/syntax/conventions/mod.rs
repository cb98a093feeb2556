//! What spelling says of a name, by the habits of Linux and of the C that is written like it.
//!
//! No other module knows a project's names. `known_macros.txt` and `known_writers.txt`, beside this
//! file, have those of well-known macros and functions.

/// What well-known macros do to their arguments. Its opening comment gives its format.
pub const KNOWN_MACROS: &str = include_str!("known_macros.txt");

/// Which arguments well-known functions write through. Its opening comment gives its format.
pub const KNOWN_WRITERS: &str = include_str!("known_writers.txt");

/// Whether a name is written as macros are: `PAGE_SIZE`.
pub fn is_capitals(name: &str) -> bool {
    name.len() > 1 && !name.bytes().any(|byte| byte.is_ascii_lowercase())
}

/// Whether a name is written as attribute macros are: `__packed`, `__init`.
pub fn is_reserved(name: &str) -> bool {
    name.starts_with("__")
}

/// Whether a name is written as a library's own macros are: `_Field_size_`.
pub fn is_internal(name: &str) -> bool {
    name.starts_with('_')
}

/// Whether a name ends as typedefs do: `size_t`.
pub fn has_type_suffix(name: &str) -> bool {
    name.ends_with("_t")
}

/// Whether a name is written as types are: `size_t`, `u32`, `__le16`, `ulong`.
pub fn looks_like_type(name: &str) -> bool {
    let name = name.trim_start_matches('_');
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let is_sized = matches!(&name[stem.len()..], "8" | "16" | "32" | "64" | "128");
    let is_any =
        |word: &str, words: &[&str]| words.iter().any(|other| word.eq_ignore_ascii_case(other));
    has_type_suffix(name)
        || (is_sized && is_any(stem, &["u", "s", "i", "le", "be", "int", "uint"]))
        || is_any(name, &["uint", "ulong", "ushort", "uchar", "type"])
}

/// Whether a name is written as macros that head a loop are: `list_for_each_entry`, `TAILQ_FOREACH`.
pub fn is_named_as_loop(name: &str) -> bool {
    // This first test is the quicker, and most names fail it.
    name.as_bytes()
        .windows(4)
        .any(|four| four == b"each" || four == b"EACH")
        && ["for_each", "foreach", "FOR_EACH", "FOREACH"]
            .iter()
            .any(|part| name.contains(part))
}

/// Whether a macro that defines a function takes its result type before its name, given its first two
/// arguments: `DEFINE_HOOK(u32, name, …)`, but not `SYSCALL_DEFINE1(name, u32, …)`.
pub fn result_type_precedes_name(first: &str, second: &str) -> bool {
    let is_type = |word| is_capitals(word) || looks_like_type(word);
    is_type(first) && !is_type(second)
}

/// Whether argument number `position` of such a macro, out of `0..=last`, names a parameter of the
/// function. Types and names alternate: `SYSCALL_DEFINE2(name, int, first, long, second)`.
pub fn names_a_parameter(position: u8, last: u8) -> bool {
    last.is_multiple_of(2) && position.is_multiple_of(2)
}
