//! Paths as grep and git print them.

use std::borrow::Cow;

use crate::import::scan;

/// Undoes git's quoting of an unusual path, which may follow a revision: `"caf\303\251.h"`.
pub fn unquote(path: &str) -> Cow<'_, str> {
    let quoted = path.strip_suffix('"').and_then(|rest| rest.split_once('"'));
    let Some((revision, body)) = quoted.filter(|(revision, body)| {
        (revision.is_empty() || revision.ends_with(':')) && body.contains('\\')
    }) else {
        return Cow::Borrowed(path);
    };
    let mut bytes = revision.as_bytes().to_vec();
    let mut rest = body.as_bytes();
    while let [first, after @ ..] = rest {
        let (byte, after) = match (first, after) {
            (
                b'\\',
                [
                    high @ b'0'..=b'3',
                    middle @ b'0'..=b'7',
                    low @ b'0'..=b'7',
                    after @ ..,
                ],
            ) => ((high & 7) << 6 | (middle & 7) << 3 | (low & 7), after),
            (b'\\', [letter, after @ ..]) => {
                let control = b"abtnvfr".iter().position(|name| name == letter);
                (control.map_or(*letter, |index| 7 + index as u8), after)
            }
            _ => (*first, after),
        };
        bytes.push(byte);
        rest = after;
    }
    Cow::Owned(String::from_utf8_lossy(&bytes).into_owned())
}

/// The path of the latest row.
#[derive(Default)]
pub struct CurrentPath {
    pub printed: String,
    pub unquoted: String,
}

impl CurrentPath {
    pub fn set(&mut self, printed: &str) {
        if self.printed != printed {
            printed.clone_into(&mut self.printed);
            unquote(printed).as_ref().clone_into(&mut self.unquoted);
        }
    }

    #[inline]
    pub fn get(&self) -> Option<&str> {
        Some(self.unquoted.as_str()).filter(|&path| !path.is_empty() && path != scan::UNKNOWN_PATH)
    }

    /// What follows this path in `text`.
    #[inline]
    pub fn strip<'a>(&self, text: &'a str) -> Option<&'a str> {
        text.strip_prefix(self.printed.as_str())
            .filter(|_| !self.printed.is_empty())
    }
}
