//! Which listings are shown, and how.

use serde::{Deserialize, Serialize};

use super::key::ListingKey;
use crate::model::vocabulary;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lens {
    /// The keys of the listings that are shown together.
    pub listings: Vec<ListingKey>,
    /// The key of an earlier listing to compare with.
    pub against: Option<ListingKey>,
    /// What the user says the listing is about, in place of what it says itself.
    pub symbol: Option<String>,
    pub filter: String,
    pub tab: Tab,
    pub grouping: Grouping,
    /// `None` leaves it to the view.
    pub sort: Option<Sort>,
    pub across: Across,
}

impl Lens {
    /// The listings that are shown, and the one that they are compared with.
    pub fn keys(&self) -> impl Iterator<Item = &ListingKey> {
        self.listings.iter().chain(&self.against)
    }

    /// The listing, if one is shown by itself.
    pub fn only(&self) -> Option<&ListingKey> {
        match (&self.listings[..], &self.against) {
            ([only], None) => Some(only),
            _ => None,
        }
    }

    /// Places read best in their own order, and labels with the commonest first.
    pub fn effective_sort(&self) -> Sort {
        self.sort.unwrap_or(match self.tab {
            Tab::Lines if self.grouping.is_by_place() => Sort::Listing,
            Tab::Functions => Sort::Listing,
            _ => Sort::Size,
        })
    }
}

vocabulary! {
    #[derive(Default)]
    Tab {
        #[default]
        Lines = "lines",
        Functions = "functions",
        Members = "members",
        Calls = "calls",
    }
}

vocabulary! {
    #[derive(Default)]
    Grouping {
        /// By file, and within it by function.
        #[default]
        Location = "location",
        File = "file",
        Function = "function",
        Access = "access",
        Member = "member",
        Owner = "owner",
 Callee = "callee",
        Shape = "shape",
        Rule = "rule",
        Severity = "severity",
        None = "none",
    }
}

impl Grouping {
    pub fn is_by_place(self) -> bool {
        matches!(
            self,
            Self::Location | Self::File | Self::Function | Self::None
        )
    }
}

vocabulary! {
    Sort {
        Listing = "listing",
        Path = "path",
        Line = "line",
        Size = "size",
    }
}

vocabulary! {
    /// What the Functions, Members and Calls views count by.
    #[derive(Default)]
    Across {
        #[default]
        Function = "function",
        File = "file",
    }
}
