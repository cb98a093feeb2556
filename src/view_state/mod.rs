//! What the page shows, how actions change it, and how it is written in the address. No browser.

pub mod address_queue;
pub mod browsing;
mod fragment;
pub mod keys;
pub mod reading;
pub mod scroll;

use crate::model::RowId;
use crate::protocol::{
    Across, FacetValue, Grouping, Lens, ListingKey, Location, Sort, Tab, TreeKey,
};
use crate::query::Field;
use crate::query::edit::{Choice, Draft};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct View {
    pub lens: Lens,
    pub row: Option<RowId>,
    /// Where the source view has gone, if away from the selected row.
    pub source: Option<Location>,
    /// The other end of a range of lines, from that of `source`.
    pub to: Option<u32>,
    /// The tree of the search or the source that is shown, or else the site's tree that is in use.
    pub tree: Option<TreeKey>,
    /// A hash of the pasted text that is shown, since every visit's first paste has the same key.
    pub pasted: Option<u32>,
    /// The packed listing that a link brought. It is in the address while that listing is shown.
    pub shared: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    /// Shows one listing alone.
    Listing(ListingKey),
    /// Adds a listing to those shown, or takes it away.
    Together(ListingKey),
    Closed(ListingKey),
    Against(Option<ListingKey>),
    /// Turns a comparison around.
    Swap,
    Symbol(Option<String>),
    Type(String),
    Filter(String),
    Choose(Field, String, Choice),
    /// Includes a value in place of the field's alternatives.
    ChooseAlone(Field, String),
    /// Goes to the lines behind a cell, a function or a call.
    Narrow(String),
    Tab(Tab),
    Grouping(Grouping),
    Sort(Sort),
    Across(Across),
    Row(Option<RowId>),
    Source(Option<Location>),
    /// Goes to a line, and selects from there to another.
    Lines(Location, u32),
    /// Shows the tree, with no listing.
    Browse,
    Tree(Option<TreeKey>),
}

impl Change {
    /// What a plain click on a facet's value does.
    pub fn pick(field: Field, value: &FacetValue) -> Self {
        let term = value.term.clone();
        match (value.choice, value.added) {
            (Choice::Free, None) => Self::ChooseAlone(field, term),
            (Choice::Free, Some(_)) => Self::Choose(field, term, Choice::Included),
            _ => Self::Choose(field, term, Choice::Free),
        }
    }
}

impl View {
    pub fn apply(&mut self, change: Change) {
        let lens = &mut self.lens;
        match change {
            Change::Listing(key) if lens.only() != Some(&key) => {
                self.show(Lens {
                    listings: vec![key],
                    ..Lens::default()
                });
            }
            Change::Listing(..) => {}
            Change::Together(key) if !lens.listings.contains(&key) => {
                let listings = [&lens.listings[..], &[key]].concat();
                let lens = Lens {
                    listings,
                    against: None,
                    symbol: None,
                    ..lens.clone()
                };
                self.show(lens);
            }
            Change::Together(key) | Change::Closed(key) => {
                let mut lens = lens.clone();
                lens.listings.retain(|other| *other != key);
                lens.against
                    .take_if(|against| *against == key || lens.listings.is_empty());
                if lens != self.lens {
                    self.show(lens);
                }
            }
            Change::Against(against) => {
                let lens = Lens {
                    against,
                    filter: String::new(),
                    ..lens.clone()
                };
                self.show(lens);
            }
            Change::Swap => {
                let lens = Lens {
                    listings: Vec::from_iter(lens.against.clone()),
                    against: lens.listings.first().cloned(),
                    symbol: None,
                    ..lens.clone()
                };
                self.show(lens);
            }
            Change::Symbol(symbol) => lens.symbol = symbol,
            Change::Type(filter) | Change::Filter(filter) => lens.filter = filter,
            Change::Choose(field, term, choice) => {
                lens.filter = Draft::new(&lens.filter).choose(field, &term, choice)
            }
            Change::ChooseAlone(field, term) => {
                lens.filter = Draft::new(&lens.filter).choose_alone(field, &term)
            }
            Change::Narrow(terms) => {
                lens.filter = Draft::new(&lens.filter).narrow(&terms);
                // The group that was narrowed to would be the only one.
                lens.tab = Tab::Lines;
                lens.grouping = Grouping::default();
                lens.sort = None;
            }
            Change::Tab(tab) => {
                lens.tab = tab;
                lens.sort = None;
            }
            Change::Grouping(grouping) => {
                lens.grouping = grouping;
                lens.sort = None;
            }
            Change::Sort(sort) => lens.sort = Some(sort),
            Change::Across(across) => lens.across = across,
            Change::Row(row) if row != self.row => {
                self.row = row;
                self.go(None, None);
            }
            Change::Row(_) => {}
            Change::Source(source) => self.go(source, None),
            Change::Lines(at, to) => self.go(Some(at), Some(to)),
            Change::Browse => self.show(Lens::default()),
            Change::Tree(tree) => self.tree = tree,
        }
    }

    fn go(&mut self, source: Option<Location>, to: Option<u32>) {
        self.source = source;
        self.to = to;
    }

    /// The paste that [`Self::pasted`] is of.
    pub fn paste(&self) -> Option<&ListingKey> {
        (self.lens.keys()).find(|key| matches!(key, ListingKey::Paste(_)))
    }

    /// The view of one listing alone, or of none, with no filter and no selection.
    pub fn plainly_of(&self, key: Option<ListingKey>) -> Self {
        let mut view = self.clone();
        view.show(Lens {
            listings: Vec::from_iter(key),
            ..Lens::default()
        });
        view
    }

    fn show(&mut self, lens: Lens) {
        *self = Self {
            lens,
            tree: self.tree.take(),
            shared: self.shared.take(),
            ..Self::default()
        };
    }
}

/// Decides which changes Back returns from: each deliberate step, and each spell of typing.
#[derive(Default)]
pub struct Steps {
    was_typing: bool,
}

impl Steps {
    pub fn begins_one(&mut self, change: &Change) -> bool {
        match change {
            Change::Row(_) | Change::Tree(_) => false,
            _ => {
                let is_typing = matches!(change, Change::Type(_));
                !(std::mem::replace(&mut self.was_typing, is_typing) && is_typing)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(before: &str, change: Change, after: &str) {
        let mut view = View::from_fragment(before);
        view.apply(change);
        assert_eq!(view.to_fragment(), after);
    }

    #[test]
    fn another_listing_is_shown_alone_and_unfiltered() {
        check(
            "#listing=a&listing=b&filter=x&row=3",
            Change::Listing(ListingKey::file("c")),
            "#listing=c",
        );
    }

    #[test]
    fn reopening_the_listing_in_the_address_keeps_the_view() {
        check(
            "#listing=a&filter=x&row=3",
            Change::Listing(ListingKey::file("a")),
            "#listing=a&filter=x&row=3",
        );
    }

    #[test]
    fn closing_one_side_ends_a_comparison() {
        check(
            "#listing=a&against=b",
            Change::Closed(ListingKey::file("b")),
            "#listing=a",
        );
        check(
            "#listing=a&row=1",
            Change::Closed(ListingKey::file("b")),
            "#listing=a&row=1",
        );
    }

    #[test]
    fn narrowing_goes_to_the_lines() {
        check(
            "#filter=x&view=members",
            Change::Narrow("member:com".into()),
            "#filter=x+member%3Acom",
        );
    }

    #[test]
    fn a_spell_of_typing_is_one_step() {
        let mut steps = Steps::default();
        let changes = [
            Change::Type("a".into()),
            Change::Row(None),
            Change::Type("ab".into()),
            Change::Tab(Tab::Calls),
        ];
        assert_eq!(
            changes.map(|change| steps.begins_one(&change)),
            [true, false, false, true]
        );
    }
}
