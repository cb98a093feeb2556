//! The list of what `refsift publish` has added to a site. Each entry has a folder of its name beside the list.

use serde::{Deserialize, Serialize};

use crate::compact_sort::CompactSort;
use crate::tree::Piece;

/// In the site's folder.
pub const TREES_FOLDER: &str = "trees";
/// In [`TREES_FOLDER`].
pub const LIST_FILE: &str = "index.json";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct SiteList {
    /// In order of name.
    pub entries: Vec<SiteEntry>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SiteEntry {
    pub name: String,
    /// Of a listing's file, or of a tree's text.
    pub bytes: u64,
    #[serde(flatten)]
    pub kind: EntryKind,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum EntryKind {
    Tree {
        revision: Option<String>,
    },
    /// Or a review file. It is stored as it was given, under the name of a [`Piece`].
    Listing {
        piece: String,
    },
}

impl EntryKind {
    pub fn listing(piece: Piece) -> Self {
        Self::Listing {
            piece: piece.name(),
        }
    }
}

/// A name must serve as a folder on any system, and as part of an address on any host.
pub fn check_name(name: &str) -> Result<(), String> {
    const MOST_BYTES: usize = 100;
    let is_plain = name.starts_with(|first: char| first.is_ascii_alphanumeric())
        && !name.ends_with('.')
        && name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte));
    if !is_plain || name.len() > MOST_BYTES {
        return Err(format!(
            "A name has up to {MOST_BYTES} of A-Z, a-z, 0-9, dot, hyphen and underscore. \
             It starts with a letter or a digit, and does not end with a dot."
        ));
    }
    if name.eq_ignore_ascii_case(LIST_FILE) {
        return Err(format!("{LIST_FILE} is the name of the site's list."));
    }
    Ok(())
}

impl SiteList {
    pub fn parse(json: &[u8]) -> Result<Self, String> {
        let list: Self = serde_json::from_slice(json).map_err(|error| format!("{error}."))?;
        list.entries
            .iter()
            .try_for_each(|entry| check_name(&entry.name))?;
        Ok(list)
    }

    pub fn to_json(&self) -> Vec<u8> {
        serde_json::to_vec_pretty(self).expect("the list is plain data")
    }

    /// It takes the place of any entry of its name.
    pub fn insert(&mut self, entry: SiteEntry) {
        self.entries.retain(|other| other.name != entry.name);
        self.entries.push(entry);
        self.entries
            .compact_sort_by(|one, other| one.name.cmp(&other.name));
    }
}
