//! What a search's term says of the one thing that it means: `sk_buff.len`, or `len@net/core/gro.c:160`.

use std::fmt;

use crate::model::Alphabet;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Referent {
    /// The type that has the member, and the members that lead from it. Empty for any other name.
    pub holder: Vec<String>,
    pub name: String,
    /// The path and the line of its declaration.
    pub place: Option<(String, u32)>,
}

pub(super) fn is_name(word: &str, with_wildcards: bool) -> bool {
    let allowed =
        |character| Alphabet::Code.holds(character) || (with_wildcards && "*?".contains(character));
    word.starts_with(|first: char| !first.is_ascii_digit()) && word.chars().all(allowed)
}

impl Referent {
    pub fn named(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            ..Self::default()
        }
    }

    pub fn parse(text: &str) -> Option<Self> {
        let (names, place) = match text.split_once('@') {
            Some((names, place)) => {
                let (path, line) = place.rsplit_once(':')?;
                (names, Some((path.to_owned(), line.parse().ok()?)))
            }
            None => (text, None),
        };
        let names = names
            .strip_suffix("()")
            .unwrap_or(names)
            .replace("::", ".")
            .replace("->", ".");
        let mut holder: Vec<_> = names.split('.').map(str::to_owned).collect();
        if !holder.iter().all(|name| is_name(name, false)) {
            return None;
        }
        let name = holder.pop()?;
        Some(Self {
            holder,
            name,
            place,
        })
    }

    /// Whether it means every name that is so spelled.
    pub fn is_plain(&self) -> bool {
        self.holder.is_empty() && self.place.is_none()
    }

    pub(super) fn holder(&self) -> Vec<&str> {
        self.holder.iter().map(String::as_str).collect()
    }
}

impl fmt::Display for Referent {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        self.holder
            .iter()
            .try_for_each(|name| write!(out, "{name}."))?;
        out.write_str(&self.name)?;
        self.place
            .iter()
            .try_for_each(|(path, line)| write!(out, "@{path}:{line}"))
    }
}
