//! The one table in the middle: rows and their hits, as columns of equal length.
//!
//! An import and a search build the same [`Listing`]; nothing downstream knows which made it.

mod alphabet;
mod hits;
mod line_regex;
mod listing;
mod marks;
mod names;
mod pattern;
mod rows;

pub use alphabet::Alphabet;
pub use hits::{Access, Hit, HitId, Hits, Label, Place};
pub use line_regex::PatternError;
pub use listing::{Basis, Change, Changes, Listing, Provenance, SkippedLine, Subject};
pub use marks::{Mark, Marks, Verdict};
pub use names::{NameColumn, NameId, Names};
pub use pattern::{Finder, Pattern, wildcard_matches};
pub use rows::{MAX_ROWS, MAX_TEXT_BYTES, Role, Row, RowId, Rows};

/// Declares an enum whose variants have the fixed words that filters and exports use.
macro_rules! vocabulary {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $word:literal),+ $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $($(#[$variant_doc])* #[serde(rename = $word)] $variant),+
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$variant),+];
            pub const WORDS: &[&str] = &[$($word),+];

            pub fn word(self) -> &'static str {
                Self::WORDS[self as usize]
            }

            pub fn from_word(word: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|value| value.word() == word)
            }
        }
    };
}
pub(crate) use vocabulary;
