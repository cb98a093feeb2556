//! All that the page draws, and what it must remember to decide its next step.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::action::{Dialog, Seed};
use super::effect::Effect;
use super::library::Library;
use super::pasting::Pasting;
use super::places::Places;
use super::preferences::Preferences;
use super::suspects::Suspects;
use crate::model::Verdict;
use crate::protocol::{
    Detail, Edit, Gesture, ListingInfo, ListingKey, Notice, Origin, Page, Request, Summary,
    TreeKey, Workspace,
};
use crate::query::QueryError;
use crate::view_state::{Steps, View};

#[derive(Default)]
pub struct State {
    pub view: View,
    pub places: Places,
    /// Counts the lenses sent, so that a result can be told to be the latest.
    pub generation: u32,
    pub workspace: Rc<Workspace>,
    pub summary: Rc<Summary>,
    pub page: Rc<Page>,
    pub detail: Option<Rc<Detail>>,
    pub seeds: Rc<[Seed]>,
    /// What the seeds that the user has closed were listed as.
    pub closed_seeds: BTreeMap<ListingKey, ClosedSeed>,
    /// What the page is still getting hold of, before the engine has heard of it.
    pub fetching: Vec<String>,
    /// The engine has yet to take up something that was opened or searched for.
    pub is_awaiting: bool,
    pub is_listing_folder: bool,
    pub listed_files: Option<u32>,
    pub search_error: Option<QueryError>,
    pub notices: Vec<(u32, Notice)>,
    pub dialog: Option<Dialog>,
    pub pasting: Pasting,
    /// The listings that the user does not want kept in this browser.
    pub declined: Vec<ListingKey>,
    pub preferences: Preferences,
    pub is_sidebar_open: bool,
    pub is_dragging: bool,
    pub has_update: bool,

    pub(super) library: Library,
    pub(super) steps: Steps,
    pub(super) line: Line,
    pub(super) pending: Pending,
    pub(super) last_notice: u32,
    /// The notice that says what is wrong with the view's link or symbol.
    pub(super) problem_of_view: Option<u32>,
    pub(super) meant: Meant,
    pub(super) suspects: Suspects,
    /// The effects of the action being handled.
    pub(super) effects: Vec<Effect>,
}

pub struct ClosedSeed {
    pub name: String,
    pub lines: u32,
}

/// The code that the user last opened, tried to open, or came for.
#[derive(Default)]
pub(super) enum Meant {
    #[default]
    Any,
    Site(String),
    /// With its name, unless the address is from before trees were named.
    Own(Option<String>),
}

impl Meant {
    pub fn of(tree: Option<TreeKey>) -> Self {
        match tree {
            None => Self::Any,
            Some(TreeKey::Site(name)) => Self::Site(name),
            Some(TreeKey::Local(name)) => Self::Own(Some(name)),
        }
    }
}

/// What has been said to the present worker, to tell how far behind it is.
#[derive(Default)]
pub(super) struct Line {
    pub last_echo: u32,
    /// For how many seconds it has been waited for since it last spoke. `None` before it first does.
    pub silence: Option<u32>,
    pub moves_sent: u32,
    pub moves_seen: u32,
    pub edits_sent: u32,
    /// The last thing that the user did was to mark a finding, and the cursor has moved on from it.
    pub follows_finding: bool,
}

/// What is to happen once something else has.
#[derive(Default)]
pub(super) struct Pending {
    /// The user has opened something, which may be a tree.
    pub has_opened_own: bool,
    /// A search that waits for a tree that the engine has not heard of yet.
    pub search: Option<String>,
    /// The searches of this view that have been run in the open tree, or are not meant for it.
    pub tried: Vec<String>,
    /// The shown search is to be run again, unless the user has asked for something else.
    pub has_new_tree: bool,
    /// The listing to attach to the next tree that is opened.
    pub attach: Option<ListingKey>,
    /// The latest listing to be opened, and the view to return to if it fails or is cancelled.
    pub before_opening: Option<(ListingKey, View)>,
    /// The address may lack the selected row, which is written only once the cursor rests.
    pub is_address_behind: bool,
}

impl State {
    /// Comes with the effects that start the page.
    pub fn new(preferences: Preferences) -> (Self, Vec<Effect>) {
        let mut state = Self {
            preferences,
            generation: 1,
            ..Self::default()
        };
        state.start_worker();
        let effects = std::mem::take(&mut state.effects);
        (state, effects)
    }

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
        let keys = self.view.lens.listings.iter();
        keys.filter_map(|key| self.workspace.listing(key)).collect()
    }

    /// The site's own trees: those that were published, and then its archives.
    pub fn archives(&self) -> impl Iterator<Item = &Seed> {
        self.seeds.iter().filter(|seed| seed.is_tree())
    }

    pub fn open_tree(&self) -> Option<TreeKey> {
        self.workspace.tree.as_ref().map(|tree| tree.key.clone())
    }

    pub fn is_loading_tree(&self) -> bool {
        self.workspace.jobs.iter().any(|job| job.tree.is_some())
    }

    /// The tree that a search typed now is for, open or not. The site's first stands in only for a
    /// user who has shown no sign of having their own.
    pub fn search_target(&self) -> Option<TreeKey> {
        let loading = self.workspace.jobs.iter().find_map(|job| job.tree.clone());
        match (loading.or_else(|| self.open_tree()), &self.meant) {
            (own @ Some(TreeKey::Local(_)), _) => own,
            (_, Meant::Own(name)) => name.clone().map(TreeKey::Local),
            (open @ Some(_), _) => open,
            (None, Meant::Site(name)) => Some(TreeKey::Site(name.clone())),
            (None, Meant::Any) => (self.archives().next()).map(|it| TreeKey::Site(it.name.clone())),
        }
    }

    /// Whether the open tree is the one that the view's searches are for. An address that names none
    /// is of the user's own code.
    pub fn is_views_tree_open(&self) -> bool {
        match (&self.view.tree, self.open_tree()) {
            (None, open) => matches!(open, Some(TreeKey::Local(_))),
            (named, open) => *named == open,
        }
    }

    pub fn has_stopped_engine(&self, query: &str) -> bool {
        self.suspects.has_query(query)
    }

    /// The open tree's [`Folder::handle`](super::Folder::handle).
    pub fn folder_handle(&self) -> Option<&super::FileHandle> {
        self.library.folder_handle(self.open_tree()?.name())
    }

    pub fn seed_position(&self, key: &ListingKey) -> Option<usize> {
        (self.seeds.iter()).position(|seed| ListingKey::file(&seed.name) == *key)
    }

    /// Marks and notes that the engine has not acted on yet.
    pub(super) fn unheard_edits(&self) -> u32 {
        self.line
            .edits_sent
            .saturating_sub(self.workspace.edits_seen)
    }

    pub fn would_lose_work(&self) -> bool {
        self.unheard_edits() > 0
            || self.workspace.is_saving
            || self
                .workspace
                .listings
                .iter()
                .any(|listing| listing.is_at_risk)
    }

    /// Whether it is time to ask, once, for a name to put to marks.
    pub fn wants_author(&self) -> bool {
        self.preferences.author.is_none() && self.workspace.can_undo
    }

    pub(super) fn start_worker(&mut self) {
        self.line = Line {
            last_echo: self.line.last_echo,
            ..Line::default()
        };
        self.effects.push(Effect::StartWorker);
        self.send(Request::Sign(self.preferences.name()));
    }

    pub(super) fn send(&mut self, request: Request) {
        self.line.moves_sent += u32::from(request.may_move_cursor());
        match &request {
            Request::Review(edit) => {
                if self.line.edits_sent == 0 {
                    self.effects.push(Effect::AskToPersist);
                }
                self.line.edits_sent += 1;
                self.line.follows_finding =
                    matches!(edit, Edit::Mark(Some(Verdict::Todo | Verdict::Bug)));
                self.notices
                    .retain(|(_, notice)| !matches!(notice, Notice::Choice { .. }));
            }
            Request::View(Gesture::Scroll(_)) => {}
            _ => self.line.follows_finding = false,
        }
        self.effects.push(Effect::Send(request));
    }

    /// The result counts as incomplete until the engine has seen all that was sent.
    pub(super) fn await_engine(&mut self) {
        self.line.last_echo += 1;
        self.is_awaiting = true;
        self.send(Request::Echo(self.line.last_echo));
    }

    /// A problem stays until it is dismissed; other news fades, a choice more slowly.
    pub(super) fn notify(&mut self, notice: Notice) {
        self.last_notice += 1;
        let milliseconds = match notice {
            Notice::Done(_) => Some(6000),
            Notice::Choice { .. } => Some(20_000),
            Notice::Problem(_) => None,
        };
        if let Some(milliseconds) = milliseconds {
            let kind = std::mem::discriminant(&notice);
            self.notices
                .retain(|(_, other)| std::mem::discriminant(other) != kind);
            self.effects
                .push(Effect::DismissLater(self.last_notice, milliseconds));
        }
        self.notices.retain(|(_, other)| *other != notice);
        self.notices.push((self.last_notice, notice));
    }

    /// Fetches a seed, unless that is under way.
    pub(super) fn fetch(&mut self, name: String, origin: Origin) {
        if !self.fetching.contains(&name) {
            self.fetching.push(name.clone());
            self.effects.push(Effect::FetchSeed(name, origin));
        }
    }

    /// Only the site's own files can be named in an address.
    pub(super) fn fetch_if_new(&mut self, key: &ListingKey) {
        let is_new = !self.library.has(key) && self.workspace.listing(key).is_none();
        if let Some(at) = self.seed_position(key).filter(|_| is_new) {
            self.fetch(self.seeds[at].name.clone(), Origin::Bundled);
        }
    }
}
