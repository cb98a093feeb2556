//! Reads a key press the same way on any layout, and leaves the browser's own shortcuts alone.

/// A key press as the browser reports it.
#[derive(Clone, Copy, Default)]
pub struct Press<'a> {
    /// What it types, or a name such as `Enter`.
    pub key: &'a str,
    /// Where it is, named after the US layout: `KeyB`.
    pub code: &'a str,
    pub shift: bool,
    pub control: bool,
    pub alt: bool,
    pub alt_graph: bool,
    pub meta: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stroke {
    /// A letter is a capital only with Shift.
    pub key: String,
    /// With Control, or Command on a Mac.
    pub is_command: bool,
}

/// The signs that mean something to the page, by where the US layout has them: alone, and with Shift.
const SIGNS: &[(&str, &str, &str)] = &[
    ("Slash", "/", "?"),
    ("Period", ".", ">"),
    ("BracketRight", "]", "}"),
    ("Semicolon", ";", ":"),
    ("Minus", "-", "_"),
    ("Equal", "=", "+"),
];

impl Press<'_> {
    /// `None` if the press is the browser's or the system's.
    pub fn stroke(self) -> Option<Stroke> {
        if self.alt || self.alt_graph {
            // AltGr, or Option on a Mac, is how some layouts type `]` or `/`.
            let is_typed = is_sign(self.key) && self.us_sign() != Some(self.key) && !self.meta;
            return is_typed.then(|| Stroke {
                key: self.key.to_owned(),
                is_command: false,
            });
        }
        let mut key = self.key_in_latin().to_owned();
        match (key.len(), self.shift) {
            (1, true) => key.make_ascii_uppercase(),
            (1, false) => key.make_ascii_lowercase(),
            _ => {}
        }
        Some(Stroke {
            key,
            is_command: self.control || self.meta,
        })
    }

    /// A Latin layout's letters are taken at their word, wherever they are. In other scripts, and for
    /// digits that need Shift, the key's place decides.
    fn key_in_latin(&self) -> &str {
        let is_other_script = self.key.starts_with(
            |first| matches!(first, '\u{370}'..'\u{1e00}' | '\u{1f00}'..'\u{2000}' | '\u{2d00}'..),
        );
        let digit = self.code.strip_prefix("Digit");
        match digit.filter(|_| !self.shift && !is_sign(self.key)) {
            Some(digit) => digit,
            None if is_other_script => {
                let letter = self.code.strip_prefix("Key");
                letter.or(self.us_sign()).unwrap_or(self.key)
            }
            None => self.key,
        }
    }

    fn us_sign(&self) -> Option<&'static str> {
        let (_, alone, shifted) = SIGNS.iter().find(|(code, ..)| *code == self.code)?;
        Some(if self.shift { shifted } else { alone })
    }
}

fn is_sign(key: &str) -> bool {
    SIGNS
        .iter()
        .any(|(_, alone, shifted)| key == *alone || key == *shifted)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `press` is the modifiers, the key and its code. A command reads as `^c`, and no stroke as nothing.
    #[track_caller]
    fn check(press: &str, expected: &str) {
        let words: Vec<_> = press.split(' ').collect();
        let press = Press {
            key: words[words.len() - 2],
            code: words[words.len() - 1],
            shift: words.contains(&"Shift"),
            control: words.contains(&"Ctrl"),
            alt: words.contains(&"Alt"),
            alt_graph: words.contains(&"AltGr"),
            meta: words.contains(&"Cmd"),
        };
        let read = |it: Stroke| format!("{}{}", if it.is_command { "^" } else { "" }, it.key);
        assert_eq!(press.stroke().map(read).unwrap_or_default(), expected);
    }

    #[test]
    fn the_browsers_shortcuts_are_no_strokes() {
        for press in [
            "Alt b KeyB",
            "Alt f KeyF",
            "Alt ∫ KeyB",
            "Cmd Alt b KeyB",
            "Ctrl Alt t KeyT",
            "AltGr ” KeyB",
            "Alt и KeyB",
            "Alt 1 Digit1",
            "Alt ArrowLeft ArrowLeft",
            "Alt - Minus",
            "Cmd Alt ] Digit6",
        ] {
            check(press, "");
        }
        check("Ctrl b KeyB", "^b");
    }

    #[test]
    fn caps_lock_changes_nothing() {
        check("B KeyB", "b");
        check("Shift u KeyU", "U");
        check("Shift U KeyU", "U");
        check("Ctrl C KeyC", "^c");
        check("Shift ArrowDown ArrowDown", "ArrowDown");
    }

    #[test]
    fn other_scripts_go_by_the_keys_place() {
        check("и KeyB", "b");
        check("Shift Г KeyU", "U");
        check("Ctrl с KeyC", "^c");
        check("ъ BracketRight", "]");
        check("ξ KeyJ", "j");
        check("لا KeyB", "b");
    }

    #[test]
    fn latin_layouts_go_by_what_they_type() {
        check("x KeyB", "x");
        check("ç KeyB", "ç");
        check("Shift / Digit7", "/");
        check("Ctrl Alt AltGr ] Digit9", "]");
        check("Alt ] Digit6", "]");
        check("é Digit2", "2");
        check("- Digit6", "-");
    }
}
