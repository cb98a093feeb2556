//! The format of a published tree, and its reader. `docs/published-format.md` has the design.
//!
//! Invariant: what is not at hand is never given as empty. A function that lacks a piece returns `None`,
//! and [`Pieces::take_wants`] then names the piece.

mod completion;
pub(super) mod dictionary;
pub(super) mod grams;
mod index;
pub(super) mod manifest;
pub(super) mod pieces;
pub(super) mod root;
pub(super) mod rows;

pub(super) use completion::complete;
pub(super) use index::{Index, Presence, Whereabouts};
pub use manifest::{MANIFEST_FILE, Manifest};
pub use pieces::{PIECES_FOLDER, Piece, Pieces, PublishedError, Wants};
