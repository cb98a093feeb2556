//! The formats, by name.

use crate::model::vocabulary;

vocabulary! {
    Format {
        OpenGrokLines = "opengrok",
        OpenGrokResults = "opengrok-results",
        Grep = "grep",
        GrepColumns = "grep-columns",
        GrepUnnumbered = "grep-unnumbered",
    }
}

impl Format {
    pub fn title(self) -> &'static str {
        match self {
            Self::OpenGrokLines => "OpenGrok “Lines Matching”",
            Self::OpenGrokResults => "OpenGrok results",
            Self::Grep => "grep",
            Self::GrepColumns => "grep with columns",
            Self::GrepUnnumbered => "grep without line numbers",
        }
    }
}
