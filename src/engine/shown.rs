//! The one listing that the views look at: an open one, several end to end, or a comparison.

use std::sync::LazyLock;

use super::desk::{Listings, Opened, OpenedId};
use crate::document::{Joiner, Part};
use crate::model::{Listing, RowId};
use crate::protocol::Lens;
use crate::review::{Comparer, rows_of_later};
use crate::tree::Progress;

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
        /// In a comparison, the earlier listing, and the row there of each row that it has too.
        earlier: Option<(OpenedId, Vec<Option<RowId>>)>,
    },
}

/// What a [`Shown::Made`] is made with, a step at a time.
pub struct Making {
    /// For a comparison, the earlier and the later.
    ids: Vec<OpenedId>,
    pub is_comparison: bool,
    /// What it will take, until it has begun.
    pub bytes_needed: u64,
    maker: Option<Maker>,
}

enum Maker {
    Comparer(Box<Comparer>),
    Joiner(Box<Joiner>),
}

pub enum Made {
    /// How far it has come.
    Partly(Progress),
    Whole(Shown, Vec<Part>),
}

impl Making {
    fn new(chosen: &[&Opened], is_comparison: bool) -> Self {
        /// A row's origin and, in a comparison, its sketch and its fate.
        const MORE_FOR_A_ROW: [u64; 2] = [12, 88];
        let bytes = |listing: &Listing| {
            listing.copy_bytes()
                + listing.rows.len() as u64 * MORE_FOR_A_ROW[usize::from(is_comparison)]
        };
        Self {
            ids: chosen.iter().map(|opened| opened.id).collect(),
            is_comparison,
            bytes_needed: chosen.iter().map(|opened| bytes(opened.listing())).sum(),
            maker: None,
        }
    }

    /// Whether all of it takes only a few milliseconds.
    pub fn is_small(&self) -> bool {
        self.maker.is_none() && self.bytes_needed < 4 << 20
    }

    /// The error is a message for the user.
    pub fn step(&mut self, listings: &Listings) -> Result<Made, String> {
        let chosen: Vec<_> = self.ids.iter().filter_map(|&id| listings.get(id)).collect();
        let all: Vec<_> = chosen.iter().map(|opened| opened.listing()).collect();
        self.bytes_needed = 0;
        let maker = match &mut self.maker {
            Some(maker) => maker,
            none if self.is_comparison => {
                none.insert(Maker::Comparer(Box::new(Comparer::new(all[0], all[1]))))
            }
            none => none.insert(Maker::Joiner(Box::new(Joiner::new(&all)?))),
        };
        let mut earlier = None;
        let (listing, origins, parts) = match maker {
            Maker::Comparer(comparer) => {
                let Some(listing) = comparer.step(all[0], all[1]).map_err(|it| it.to_string())?
                else {
                    return Ok(Made::Partly(Progress::of(
                        comparer.percent(all[0], all[1]),
                        100,
                    )));
                };
                earlier = Some((chosen[0].id, std::mem::take(&mut comparer.earlier_rows)));
                let rows = rows_of_later(&listing, all[1]).into_iter();
                let origins = rows.map(|row| Some((chosen[1].id, row?))).collect();
                (listing, origins, Vec::new())
            }
            Maker::Joiner(joiner) => {
                let total = all.iter().map(|it| it.rows.len()).sum();
                let Some(listing) = joiner.step(&all) else {
                    return Ok(Made::Partly(Progress::of(joiner.rows_done(), total)));
                };
                let mut origins = Vec::with_capacity(total);
                for opened in &chosen {
                    origins.extend(
                        opened
                            .listing()
                            .rows
                            .ids()
                            .map(|row| Some((opened.id, row))),
                    );
                }
                let parts = chosen.iter().map(|it| Part { title: it.title() });
                (listing, origins, parts.collect())
            }
        };
        let listing = Box::new(listing);
        Ok(Made::Whole(
            Shown::Made {
                listing,
                origins,
                earlier,
            },
            parts,
        ))
    }
}

impl Shown {
    /// What a lens shows at once, and what is to be made for it. Listings are put together or compared
    /// only once they are complete.
    pub fn new(lens: &Lens, listings: &Listings) -> (Self, Option<Making>) {
        let chosen: Vec<_> = (lens.listings.iter())
            .filter_map(|key| listings.find(key))
            .collect();
        let all_complete = chosen.iter().all(|opened| opened.is_complete());
        let making = match (
            &chosen[..],
            lens.against.as_ref().map(|key| listings.find(key)),
        ) {
            // A part must not pass for the whole.
            _ if chosen.len() < lens.listings.len() => None,
            ([only], None) => return (Self::One(only.id), None),
            ([later], Some(Some(earlier))) if all_complete && earlier.is_complete() => {
                Some(Making::new(&[earlier, later], true))
            }
            ([_, _, ..], None) if all_complete => Some(Making::new(&chosen, false)),
            _ => None,
        };
        (Self::Nothing, making)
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

    /// Likewise the row of the listing that it is compared with.
    pub fn partner(&self, row: RowId) -> Option<(OpenedId, RowId)> {
        let Self::Made {
            earlier: Some((id, rows)),
            ..
        } = self
        else {
            return None;
        };
        Some((*id, rows[row.index()]?))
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
        let Self::Made {
            listing, origins, ..
        } = self
        else {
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
