//! Turns an artifact's URI into a path.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;

/// Whether a URI needs no base: it has a scheme or a drive, or starts at a root.
pub fn is_absolute(uri: &str) -> bool {
    uri.starts_with('/')
        || uri
            .split(['/', '\\'])
            .next()
            .is_some_and(|first| first.contains(':'))
}

pub fn path_of(uri: &str) -> Cow<'_, str> {
    let path = match uri.strip_prefix("file:") {
        Some(rest) => rest
            .strip_prefix("//localhost")
            .or(rest.strip_prefix("//").filter(|it| is_absolute(it)))
            .unwrap_or(rest),
        None => uri,
    };
    let path = percent_decode_str(path).decode_utf8_lossy();
    match path.as_bytes() {
        [b'/', drive, b':', b'/' | b'\\', ..] if drive.is_ascii_alphabetic() => {
            path[1..].to_owned().into()
        }
        _ => path,
    }
}
