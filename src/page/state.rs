//! All that the page draws, and what it must remember to decide its next step.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::action::{Dialog, RememberedTree, Seed};
use super::effect::Effect;
use super::library::Library;
use super::pasting::Pasting;
use super::places::Places;
use super::preferences::Preferences;
use super::suspects::Suspects;
use crate::model::Verdict;
use crate::protocol::{
    Detail, Edit, Gesture, ListingInfo, ListingKey, Location, Notice, Origin, Page, Request,
    Summary, TreeKey, Workspace,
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
    pub pinned: Vec<ListingKey>,
    pub remembered: Vec<RememberedTree>,
    pub is_reading_alone: bool,
    /// The sidebar has the tree's files in place of the facets, though a listing is shown.
    pub prefers_files: bool,
    /// The path that the files are to be opened to, and how often that has been asked.
    pub revealed: (String, u32),
    /// Counts the news that may bear on the source's gutter.
    pub edition: u32,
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
    /// A search is under way, which takes the place of the last once it is complete.
    pub is_searching: bool,
    /// The tree that is being opened is to be shown, in place of the demo or, with `true`, of any listing.
    pub browses: Option<bool>,
    /// The tree that has been asked of this browser's storage, in vain or not.
    pub reopened: Option<String>,
    /// The example whose search is under way.
    pub example: Option<usize>,
    /// Scrolls a result as it was left, once it has been searched for again.
    pub resume: Option<Gesture>,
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

    /// Whether the open tree's folder can be listed again without being picked.
    pub fn can_reread(&self) -> bool {
        matches!(self.open_tree(), Some(TreeKey::Local(name)) if self.library.folder_handle(&name).is_some())
    }

    /// Whether a later visit can make the listing again, from a tree that needs no picking.
    pub fn comes_back(&self, listing: &ListingInfo) -> bool {
        match &listing.searched_in {
            Some(TreeKey::Site(_)) => true,
            Some(TreeKey::Local(name)) => self.remembered_tree(name).is_some(),
            None => false,
        }
    }

    pub fn remembered_tree(&self, name: &str) -> Option<&RememberedTree> {
        self.remembered.iter().find(|tree| tree.name == name)
    }

    /// Where the page has sent the reader. With no listing, that is at first the tree's first file.
    pub fn source(&self) -> Option<Location> {
        let (tree, is_browsing) = (
            self.workspace.tree.as_ref()?,
            self.view.lens.listings.is_empty(),
        );
        if is_browsing
            && self
                .view
                .tree
                .as_ref()
                .is_some_and(|named| *named != tree.key)
        {
            return None;
        }
        let of_row = || {
            self.detail
                .as_ref()?
                .source
                .clone()
                .filter(|_| !is_browsing)
        };
        let first = || {
            Some(Location::of_line(
                tree.first_file.as_deref().filter(|_| is_browsing)?,
                1,
            ))
        };
        self.view.source.clone().or_else(of_row).or_else(first)
    }

    /// If not, the source stands alone.
    pub fn shows_results(&self) -> bool {
        let has_results = !self.view.lens.listings.is_empty() || self.pending.is_searching;
        self.source().is_none() || (has_results && !self.is_reading_alone)
    }

    pub fn shows_files(&self) -> bool {
        self.workspace.tree.is_some() && (self.prefers_files || self.view.lens.listings.is_empty())
    }

    /// The listings that the user knows of. A tree's marked lines count only once there are any.
    pub fn listings(&self) -> impl DoubleEndedIterator<Item = &ListingInfo> {
        self.workspace
            .listings
            .iter()
            .filter(|it| it.key != ListingKey::Marked || it.has_review)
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

    /// Whether it shows seeds that are not marked.
    pub(super) fn shows_only_seeds(&self) -> bool {
        let is_marked = |key| self.workspace.listing(key).is_some_and(|it| it.has_review);
        self.view
            .lens
            .keys()
            .all(|key| self.seed_position(key).is_some() && !is_marked(key))
    }

    /// Only the site's own files can be named in an address.
    pub(super) fn fetch_if_new(&mut self, key: &ListingKey) {
        let is_new = !self.library.has(key) && self.workspace.listing(key).is_none();
        if let Some(at) = self.seed_position(key).filter(|_| is_new) {
            self.fetch(self.seeds[at].name.clone(), Origin::Bundled);
        }
    }
}
