//! What an open listing or tree is called, in messages and in the address.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::review::store::Caption;

const SEARCH: &str = "search:";
const EARLIER: &str = " (earlier)";
const PASTE: &str = "paste";
const SHARED_LINK: &str = "shared link";
const MARKED: &str = "marked lines";

/// `Display` writes it as the address has it, and [`ListingKey::from_address`] reads that back.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum ListingKey {
    /// Made by [`ListingKey::file`].
    File(String),
    /// Numbered from 1.
    Paste(u32),
    SharedLink,
    /// Holds the query.
    Search(String),
    /// The result of this query in a tree that has been replaced since.
    EarlierSearch(String),
    /// The lines that were marked in the open tree while none of its listings was shown.
    Marked,
}

impl ListingKey {
    /// A file that is called `paste` becomes `./paste`, so that its address stays its own.
    pub fn file(name: &str) -> Self {
        match Self::from_address(name) {
            file @ Self::File(_) => file,
            Self::EarlierSearch(_) => Self::File(format!("{name}.")),
            _ => Self::File(format!("./{name}")),
        }
    }

    pub fn from_address(text: &str) -> Self {
        let paste_number = || {
            let number = text
                .strip_prefix(PASTE)?
                .strip_prefix(" (")?
                .strip_suffix(')')?;
            number
                .parse()
                .ok()
                .filter(|&it: &u32| it > 1 && it.to_string() == number)
        };
        if let Some(query) = text.strip_prefix(SEARCH) {
            Self::Search(query.to_owned())
        } else if let Some(query) = text.strip_suffix(EARLIER) {
            Self::EarlierSearch(query.to_owned())
        } else if let Some(number) = paste_number().or((text == PASTE).then_some(1)) {
            Self::Paste(number)
        } else if text == MARKED {
            Self::Marked
        } else if text == SHARED_LINK {
            Self::SharedLink
        } else {
            Self::File(text.to_owned())
        }
    }

    pub fn query(&self) -> Option<&str> {
        match self {
            Self::Search(query) => Some(query),
            _ => None,
        }
    }

    pub fn is_search(&self) -> bool {
        matches!(self, Self::Search(_) | Self::EarlierSearch(_))
    }

    /// As the user would call it.
    pub fn label(&self) -> String {
        self.query().map_or_else(|| self.to_string(), str::to_owned)
    }

    /// This key or, if that is taken, `name (2)` and so on.
    pub fn unused(&self, is_taken: impl Fn(&Self) -> bool) -> Self {
        let numbered = |number| match self {
            _ if number == 1 => self.clone(),
            Self::Paste(_) => Self::Paste(number),
            _ => Self::file(&format!("{} ({number})", self.label())),
        };
        let mut keys = (1..=u32::MAX).map(numbered);
        keys.find(|key| !is_taken(key))
            .unwrap_or_else(|| self.clone())
    }
}

impl fmt::Display for ListingKey {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::File(name) => out.write_str(name),
            Self::Paste(1) => out.write_str(PASTE),
            Self::Paste(number) => write!(out, "{PASTE} ({number})"),
            Self::SharedLink => out.write_str(SHARED_LINK),
            Self::Marked => out.write_str(MARKED),
            Self::Search(query) => write!(out, "{SEARCH}{query}"),
            Self::EarlierSearch(query) => write!(out, "{query}{EARLIER}"),
        }
    }
}

/// Which tree is meant. The user's may have the name of one of the site's, and is another all the same.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TreeKey {
    /// The site has it, so an address can open it.
    Site(String),
    /// Only the user can open it.
    Local(String),
}

impl TreeKey {
    pub fn name(&self) -> &str {
        let (Self::Site(name) | Self::Local(name)) = self;
        name
    }
}

/// Where stored marks are from: a tree or folder such as `rtl8723be`, or else a search, file or paste.
pub fn origin(caption: &Caption) -> String {
    let label = || ListingKey::from_address(&caption.key).label();
    caption.place.clone().unwrap_or_else(label)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_file_is_taken_for_another_kind_of_listing() {
        for name in [
            "a.txt",
            "paste",
            "paste (2)",
            "paste (02)",
            "search:x",
            "x (earlier)",
            "shared link",
            "marked lines",
        ] {
            let key = ListingKey::file(name);
            assert!(matches!(key, ListingKey::File(_)), "{name}");
            assert_eq!(ListingKey::from_address(&key.to_string()), key);
            assert_eq!(ListingKey::from_address(name).to_string(), name);
        }
    }
}
