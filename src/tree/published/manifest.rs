//! The one file of a published tree that keeps its name. It names the root, which names all else.

use serde::{Deserialize, Serialize};

use super::pieces::{Piece, PublishedError};

/// In a published tree's folder.
pub const MANIFEST_FILE: &str = "refsift-tree.json";
/// To be raised with any change to what a piece holds, or to how the analyser numbers a file's names.
const FORMAT: u32 = 1;
/// Stored labels are one analyser's, so no other release may read them.
const RELEASE: &str = env!("CARGO_PKG_VERSION");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Manifest {
    pub root: Piece,
}

#[derive(Serialize, Deserialize)]
struct Written {
    format: u32,
    #[serde(default)]
    refsift: String,
    #[serde(default)]
    root: String,
}

impl Manifest {
    pub fn parse(json: &[u8]) -> Result<Self, PublishedError> {
        let written: Written = serde_json::from_slice(json).or(Err(PublishedError::Damaged))?;
        if written.format != FORMAT || written.refsift != RELEASE {
            return Err(PublishedError::OtherVersion);
        }
        let root = Piece::from_name(&written.root).ok_or(PublishedError::Damaged)?;
        Ok(Self { root })
    }

    pub fn to_json(self) -> Vec<u8> {
        let written = Written {
            format: FORMAT,
            refsift: RELEASE.to_owned(),
            root: self.root.name(),
        };
        serde_json::to_vec(&written).expect("a manifest is plain data")
    }

    /// Reads it from a published tree's folder.
    #[cfg(not(target_arch = "wasm32"))]
    pub fn read(tree: &std::path::Path) -> Result<Self, PublishedError> {
        let json = std::fs::read(tree.join(MANIFEST_FILE));
        Self::parse(&json.map_err(|error| {
            PublishedError::Unreadable(MANIFEST_FILE.to_owned(), error.to_string())
        })?)
    }
}
