//! What a language's file must say.

use crate::syntax::tokens::{Code, Dialect};

/// Apart from the [`Spec`], so that the page can tell source by its name without downloading the analyser.
pub struct Names {
    /// In lower case, without the dot.
    pub extensions: &'static [&'static str],
    /// Names of files, less any extension, that are in the language: `Makefile`.
    pub file_stems: &'static [&'static str],
    /// What else `type:` may call it, besides its word and its extensions.
    pub aliases: &'static [&'static str],
}

pub struct Spec {
    pub dialect: Dialect,
    /// Gives every bracket its group, and every declared name its tag.
    pub read_structure: fn(&mut Code),
}
