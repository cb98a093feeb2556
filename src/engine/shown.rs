//! The one listing that the views look at: an open one, several end to end, or a comparison.

use std::sync::LazyLock;

use super::opened::{Opened, OpenedId};
use crate::model::{Change, Listing, MAX_ROWS, MAX_TEXT_BYTES, Marks, RowId};
use crate::protocol::Lens;
use crate::review::compare;
use crate::views::Part;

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
    pub fn new(lens: &Lens, listings: &[Opened]) -> Result<(Self, Vec<Part>), String> {
        let find = |key: &String| {
            listings
                .iter()
                .find(|opened| opened.is_revealed && opened.key == *key)
        };
        let chosen: Vec<_> = lens.listings.iter().filter_map(find).collect();
        let all_complete = chosen.iter().all(|opened| opened.is_complete);
        let shown = match (&chosen[..], lens.against.as_ref().map(find)) {
            // A part must not pass for the whole.
            _ if chosen.len() < lens.listings.len() => Self::Nothing,
            ([only], None) => Self::One(only.id),
            ([later], Some(Some(earlier))) if all_complete && earlier.is_complete => {
                Self::comparison(earlier, later)?
            }
            ([_, _, ..], None) if all_complete => return Self::together(&chosen),
            _ => Self::Nothing,
        };
        Ok((shown, Vec::new()))
    }

    fn together(chosen: &[&Opened]) -> Result<(Self, Vec<Part>), String> {
        let total = |size: fn(&Listing) -> usize| {
            chosen
                .iter()
                .map(|opened| size(&opened.listing) as u64)
                .sum::<u64>()
        };
        let (rows, bytes) = (
            total(|listing| listing.rows.len()),
            total(|listing| listing.rows.all_text().len()),
        );
        if rows > MAX_ROWS as u64 || bytes > MAX_TEXT_BYTES as u64 {
            return Err("Together these listings pass the limit of 1 GiB or 20 million rows. Show fewer at once.".to_owned());
        }
        let (mut listing, mut origins, mut parts) = (
            Box::<Listing>::default(),
            Vec::with_capacity(rows as usize),
            Vec::new(),
        );
        listing.rows.reserve(rows as usize, bytes as usize);
        listing.hits.reserve(
            rows as usize,
            total(|listing| listing.hits.entry_count()) as usize,
        );
        for opened in chosen {
            parts.push(Part {
                title: opened.info(false).title(),
                first_row: RowId(listing.rows.len() as u32),
            });
            for row in opened.listing.rows.ids() {
                listing.copy_row(&opened.listing, row);
                origins.push(Some((opened.id, row)));
            }
        }
        Ok((Self::Made { listing, origins }, parts))
    }

    fn comparison(earlier: &Opened, later: &Opened) -> Result<Self, String> {
        let listing =
            Box::new(compare(&earlier.listing, &later.listing).map_err(|error| error.to_string())?);
        let is_gone = |listing: &Listing, row: RowId| {
            listing
                .changes
                .as_ref()
                .is_some_and(|changes| changes.kinds[row.index()] == Change::Gone)
        };
        // But for the gone rows, a comparison is the later listing.
        let mut later_rows = later
            .listing
            .rows
            .ids()
            .filter(|&row| !is_gone(&later.listing, row));
        let origin = |row| {
            if is_gone(&listing, row) {
                None
            } else {
                later_rows.next().map(|row| (later.id, row))
            }
        };
        let origins = listing.rows.ids().map(origin).collect();
        Ok(Self::Made { listing, origins })
    }

    pub fn listing<'a>(&'a self, listings: &'a [Opened]) -> &'a Listing {
        match self {
            Self::Made { listing, .. } => listing,
            _ => self
                .only(listings)
                .map_or(&NOTHING, |opened| &opened.listing),
        }
    }

    pub fn only<'a>(&self, listings: &'a [Opened]) -> Option<&'a Opened> {
        listings
            .iter()
            .find(|opened| matches!(self, Self::One(id) if *id == opened.id))
    }

    /// The open listing and the row there that a shown row is.
    pub fn origin<'a>(&self, listings: &'a [Opened], row: RowId) -> Option<(&'a Opened, RowId)> {
        let (id, row) = match self {
            Self::Nothing => return None,
            Self::One(id) => (*id, row),
            Self::Made { origins, .. } => origins[row.index()]?,
        };
        Some((listings.iter().find(|opened| opened.id == id)?, row))
    }

    pub fn row_of(&self, id: OpenedId, row: RowId) -> Option<RowId> {
        match self {
            Self::Nothing => None,
            Self::One(shown) => (*shown == id).then_some(row),
            Self::Made { origins, .. } => origins
                .iter()
                .position(|origin| *origin == Some((id, row)))
                .map(|index| RowId(index as u32)),
        }
    }

    /// Copies the marks again from the listings that the rows came from.
    pub fn follow_marks(&mut self, listings: &[Opened]) {
        let Self::Made { listing, .. } = &*self else {
            return;
        };
        let mut marks = Marks::default();
        for row in listing.rows.ids() {
            let (from, own) = self
                .origin(listings, row)
                .map_or((&listing.marks, row), |(opened, own)| {
                    (&opened.listing.marks, own)
                });
            marks.set(row, from.get(own));
            if let Some(note) = from.note(own) {
                marks.set_note(row, Some(note.clone()));
            }
        }
        if let Self::Made { listing, .. } = self {
            listing.marks = marks;
        }
    }
}
