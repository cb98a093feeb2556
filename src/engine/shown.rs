//! The one listing that the views look at: an open one, several end to end, or a comparison.

use std::sync::LazyLock;

use super::desk::{Listings, Opened, OpenedId};
use crate::document::{Part, together};
use crate::model::{Listing, RowId};
use crate::protocol::Lens;
use crate::review::{compare, rows_of_later};

static NOTHING: LazyLock<Listing> = LazyLock::new(Listing::default);

#[derive(Default)]
pub enum Shown {
    #[default]
    Nothing,
    One(OpenedId),
    /// Made of other listings' rows, each of which knows where it came from.
    Made {
        listing: Box<Listing>,
        origins: Vec<Option<(OpenedId, RowId)>>,
    },
}

impl Shown {
    /// Listings are put together or compared only once they are complete.
    pub fn new(lens: &Lens, listings: &Listings) -> Result<(Self, Vec<Part>), String> {
        let chosen: Vec<_> = lens
            .listings
            .iter()
            .filter_map(|key| listings.find(key))
            .collect();
        let all_complete = chosen.iter().all(|opened| opened.is_complete());
        let shown = match (
            &chosen[..],
            lens.against.as_ref().map(|key| listings.find(key)),
        ) {
            // A part must not pass for the whole.
            _ if chosen.len() < lens.listings.len() => Self::Nothing,
            ([only], None) => Self::One(only.id),
            ([later], Some(Some(earlier))) if all_complete && earlier.is_complete() => {
                Self::comparison(earlier, later)?
            }
            ([_, _, ..], None) if all_complete => return Self::together(&chosen),
            _ => Self::Nothing,
        };
        Ok((shown, Vec::new()))
    }

    fn together(chosen: &[&Opened]) -> Result<(Self, Vec<Part>), String> {
        let titled = chosen
            .iter()
            .map(|opened| (opened.title(), opened.listing()));
        let (listing, parts) = together(titled.collect())?;
        let mut origins = Vec::with_capacity(listing.rows.len());
        for opened in chosen {
            origins.extend(
                opened
                    .listing()
                    .rows
                    .ids()
                    .map(|row| Some((opened.id, row))),
            );
        }
        let listing = Box::new(listing);
        Ok((Self::Made { listing, origins }, parts))
    }

    fn comparison(earlier: &Opened, later: &Opened) -> Result<Self, String> {
        let listing = compare(earlier.listing(), later.listing()).map_err(|it| it.to_string())?;
        let rows = rows_of_later(&listing, later.listing()).into_iter();
        Ok(Self::Made {
            origins: rows.map(|row| Some((later.id, row?))).collect(),
            listing: Box::new(listing),
        })
    }

    pub fn listing<'a>(&'a self, listings: &'a Listings) -> &'a Listing {
        match self {
            Self::Made { listing, .. } => listing,
            _ => self.only(listings).map_or(&NOTHING, Opened::listing),
        }
    }

    pub fn only<'a>(&self, listings: &'a Listings) -> Option<&'a Opened> {
        match self {
            Self::One(id) => listings.get(*id),
            _ => None,
        }
    }

    /// The open listing and the row there that a shown row is.
    pub fn origin(&self, row: RowId) -> Option<(OpenedId, RowId)> {
        match self {
            Self::Nothing => None,
            Self::One(id) => Some((*id, row)),
            Self::Made { origins, .. } => origins[row.index()],
        }
    }

    pub fn row_of(&self, id: OpenedId, row: RowId) -> Option<RowId> {
        match self {
            Self::Nothing => None,
            Self::One(shown) => (*shown == id).then_some(row),
            Self::Made { origins, .. } => {
                let index = origins
                    .iter()
                    .position(|origin| *origin == Some((id, row)))?;
                Some(RowId(index as u32))
            }
        }
    }

    /// Copies the marks again from the listings that the rows came from.
    pub fn follow_marks(&mut self, listings: &Listings) {
        let Self::Made { listing, origins } = self else {
            return;
        };
        for (row, origin) in listing.rows.ids().zip(origins) {
            if let Some((opened, own)) = origin.and_then(|(id, own)| Some((listings.get(id)?, own)))
            {
                listing
                    .marks
                    .set(row, opened.listing().marks.marking(own).cloned());
            }
        }
    }
}
