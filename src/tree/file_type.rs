//! The kinds of text file that `type:` can name. The names are OpenGrok's.

/// A type's name, its other names, and its extensions.
const TYPES: &[(&str, &[&str], &[&str])] = &[
    ("c", &[], &["c", "h", "i", "l", "y", "lex", "yacc"]),
    (
        "cxx",
        &["cpp", "c++"],
        &["cc", "cpp", "cxx", "c++", "hh", "hpp", "hxx", "h++", "txx"],
    ),
    ("java", &[], &["java"]),
    ("csharp", &["c#"], &["cs"]),
    ("golang", &[], &["go"]),
    ("rust", &[], &["rs"]),
    ("javascript", &[], &["js", "mjs", "cjs", "jsx"]),
    ("typescript", &[], &["tsx", "ts"]),
    ("python", &[], &["py", "pyi"]),
    ("perl", &[], &["pl", "pm"]),
    ("sh", &["shell"], &["sh", "bash"]),
    ("asm", &[], &["s", "asm"]),
    ("json", &[], &["json"]),
    ("yaml", &[], &["yaml", "yml"]),
    ("xml", &[], &["xml", "html", "htm"]),
    ("plain", &["text"], &["txt", "md", "rst", "log", "csv"]),
];

fn extension(path: &str) -> Option<&str> {
    let name = path.rsplit('/').next()?;
    name.rsplit_once('.').map(|(_, extension)| extension)
}

fn entry(path: &str) -> Option<(&'static str, &'static [&'static str])> {
    let extension = extension(path)?;
    let is_it = |known: &&str| known.eq_ignore_ascii_case(extension);
    let (name, aliases, _) = TYPES.iter().find(|(.., known)| known.iter().any(is_it))?;
    Some((name, aliases))
}

pub(super) fn name(path: &str) -> Option<&'static str> {
    entry(path).map(|(name, _)| name)
}

/// Every word that `type:` accepts for a file: its type's names, and its extension.
pub(super) fn words(path: &str) -> impl Iterator<Item = &str> {
    let (name, aliases) = entry(path).unwrap_or(("plain", &["text"]));
    (aliases.iter().copied().chain([name])).chain(extension(path))
}

/// The values to offer for `type:`.
pub fn type_names() -> impl Iterator<Item = &'static str> {
    TYPES.iter().map(|&(name, ..)| name)
}
