//! Enums that are written as fixed words.

/// What code that is generic over vocabularies needs of one.
pub trait Vocabulary: Copy {
    const WORDS: &[&str];

    fn index(self) -> u8;
}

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

        impl $crate::model::Vocabulary for $name {
            const WORDS: &[&str] = Self::WORDS;

            #[inline]
            fn index(self) -> u8 {
                self as u8
            }
        }
    };
}
pub(crate) use vocabulary;
