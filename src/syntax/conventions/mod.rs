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

/// Whether a macro is named as those are that wrap a list of parameters: `__P`, `OF`, `_ANSI_ARGS_`.
pub fn is_prototype_macro(name: &str) -> bool {
    matches!(name.trim_matches('_'), "" | "P" | "OF")
        || ["PROTO", "ARGS", "PARAMS"]
            .iter()
            .any(|part| name.contains(part))
}

/// Whether a word is named as macros are that qualify a declaration: `Q_DECL_UNUSED`, `ZLIB_API`, `__init`.
pub fn is_named_as_attribute(name: &str) -> bool {
    const PARTS: &[&str] = &[
        "API",
        "ATTR",
        "CONST",
        "DECL",
        "DEPRECATED",
        "EXPORT",
        "EXTERN",
        "INLINE",
        "STATIC",
        "UNUSED",
    ];
    is_reserved(name) || (is_capitals(name) && PARTS.iter().any(|part| name.contains(part)))
}

/// Whether a macro is named as those are that make a whole declaration: `DEFINE_PER_CPU`.
pub fn is_named_as_definer(name: &str) -> bool {
    (name.starts_with("DEFINE_") || name.starts_with("DECLARE_")) && is_capitals(name)
}

/// Whether a macro defines a test, given its suite and then its name: `TEST_F(Suite, Name)`.
pub fn takes_suite_and_test(name: &str) -> bool {
    let stem = name.trim_end_matches("_F").trim_end_matches("_P");
    stem.ends_with("TEST")
        || matches!(
            stem,
            "TEST_F_TIMEOUT" | "BENCHMARK" | "BENCHMARK_DEFINE" | "ZTEST_USER" | "Test"
        )
}

/// Which argument of one of GoogleMock's macros names the method that it declares, counting from 0.
pub fn mocked_method_position(name: &str) -> Option<u8> {
    let rest = name.strip_prefix("MOCK_")?;
    (rest.starts_with("METHOD") || rest.starts_with("CONST_METHOD"))
        .then_some(u8::from(rest == "METHOD"))
}

/// Whether a word is one of those that embedded compilers follow with a number: `interrupt 1`, `_at_ 0x80`.
pub fn takes_bare_operand(name: &str) -> bool {
    matches!(
        name.trim_matches('_'),
        "at" | "interrupt" | "using" | "task" | "priority"
    )
}

/// Which argument names what an assembler's macro defines, from 0: `SYM_FUNC_START(name)`, `ENTRY(name)`.
pub fn assembly_name_position(name: &str) -> Option<u8> {
    let name = name.trim_start_matches('_');
    let has_part = |parts: &[&str]| name.split('_').any(|part| parts.contains(&part));
    if name.starts_with("SECTION_") && has_part(&["FUNC", "VAR"]) {
        return Some(1 + u8::from(name.contains("SUBSEC")));
    }
    let defines = match name.strip_prefix("SYM_") {
        Some(rest) => {
            has_part(&["START", "ALIAS", "LABEL"]) || matches!(rest, "DATA" | "DATA_LOCAL")
        }
        None => {
            let starts = [
                "ENTRY", "GLOBAL", "LEAF", "NESTED", "FUNC", "FUNCTION", "WEAK", "FEXPORT",
            ];
            name.split('_')
                .next()
                .is_some_and(|first| starts.contains(&first))
                && !has_part(&["END"])
                || name.ends_with("_ENTRY") && has_part(&["ASM", "FUNC", "CODE", "WEAK"])
        }
    };
    defines.then_some(0)
}

/// Whether an assembler's macro ends what one of those began: `SYM_FUNC_END`, `ENDPROC`.
pub fn ends_assembly_function(name: &str) -> bool {
    name.split('_')
        .any(|part| matches!(part, "END" | "ENDPROC" | "ENDFUNC"))
}

/// What C and makefiles put before the name of a Kconfig symbol.
pub const CONFIG_PREFIX: &str = "CONFIG_";
