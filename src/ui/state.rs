//! All that the page draws.

use std::rc::Rc;

use super::action::Dialog;
use super::preferences::Preferences;
use crate::protocol::{Detail, ListingInfo, Notice, Page, Summary, Workspace, is_archive_name};
use crate::query::QueryError;
use crate::site::Seed;
use crate::view_state::View;

#[derive(Default)]
pub struct State {
    pub view: View,
    /// Counts the lenses sent, so that a result can be told to be the latest.
    pub generation: u32,
    pub workspace: Rc<Workspace>,
    pub summary: Rc<Summary>,
    pub page: Rc<Page>,
    pub detail: Option<Rc<Detail>>,
    pub seeds: Rc<[Seed]>,
    /// What the page is still getting hold of, before the engine has heard of it.
    pub fetching: Vec<String>,
    /// The engine has yet to take up something that was opened or searched for.
    pub is_awaiting: bool,
    pub is_listing_folder: bool,
    pub search_error: Option<QueryError>,
    pub notices: Vec<(u32, Notice)>,
    pub dialog: Option<Dialog>,
    /// The listings that the user does not want kept in this browser.
    pub declined: Vec<String>,
    pub preferences: Preferences,
    pub is_sidebar_open: bool,
    pub is_dragging: bool,
    pub has_update: bool,
}

impl State {
    pub fn is_busy(&self) -> bool {
        self.summary.generation != self.generation
            || self.summary.busy
            || self.is_starting()
            || self.is_listing_folder
    }

    /// Listings may yet appear that nobody has to open.
    pub fn is_starting(&self) -> bool {
        self.summary.generation == 0 || self.is_awaiting || !self.fetching.is_empty()
    }

    pub fn shown(&self) -> Vec<&ListingInfo> {
        self.view
            .lens
            .listings
            .iter()
            .filter_map(|key| self.workspace.listing(key))
            .collect()
    }

    /// The site's own source archives.
    pub fn archives(&self) -> impl Iterator<Item = &Seed> {
        self.seeds.iter().filter(|seed| is_archive_name(&seed.name))
    }
}
