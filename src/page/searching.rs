//! Decides which tree a search is for, and when one that the view names is run again.
//!
//! Invariant: one of the site's trees answers only what was meant for it.

use super::effect::Effect;
use super::examples::{self, EXAMPLES, SAMPLE_TREE};
use super::state::{Meant, State};
use super::{address, returning};
use crate::protocol::{ListingInfo, ListingKey, Notice, Origin, Request, TreeInfo, TreeKey};
use crate::view_state::Change;

/// The user's own search, which goes to the tree that the search box names.
pub fn search(state: &mut State, query: String) {
    state.search_error = None;
    state.pending.browses = None;
    state.suspects.acquit(&query);
    (state.notices).retain(|(_, notice)| matches!(notice, Notice::Problem(_)));
    let on_its_way = (state.archives()).find(|seed| state.fetching.contains(&seed.name));
    let may_be_loading =
        state.is_loading_tree() || (state.is_awaiting && state.pending.has_opened_own);
    match state.search_target() {
        _ if state.is_listing_folder || on_its_way.is_some() => state.pending.search = Some(query),
        _ if may_be_loading => send(state, query),
        Some(tree) if state.open_tree() == Some(tree.clone()) => send(state, query),
        Some(TreeKey::Site(name)) => {
            state.pending.search = Some(query);
            state.fetch(name, Origin::Bundled);
        }
        tree => hold(state, query, tree),
    }
    state.await_engine();
}

pub fn search_open_tree(state: &mut State, query: String) {
    state.meant = Meant::of(state.open_tree());
    search(state, query);
}

pub fn search_example(state: &mut State, number: usize) {
    state.meant = Meant::Site(SAMPLE_TREE.to_owned());
    state.pending.example = Some(number);
    search(state, EXAMPLES[number].query.to_owned());
}

pub fn send(state: &mut State, query: String) {
    state.pending.is_searching = true;
    state.suspects.last_query = Some(query.clone());
    state.send(Request::Search(query));
}

/// Keeps a search in the view until its tree is opened.
pub fn hold(state: &mut State, query: String, tree: Option<TreeKey>) {
    let key = ListingKey::Search(query.clone());
    if state.workspace.listing(&key).is_some() {
        let name = tree.as_ref().map_or("The source", TreeKey::name);
        let news = format!("{name} is not open, so {query} was not searched for there.");
        return state.notify(Notice::Problem(news));
    }
    address::change(state, Change::Listing(key.clone()));
    address::change(state, Change::Tree(tree));
    state.pending.tried.push(query);
}

pub fn follow_tree(state: &mut State, before: Option<&TreeInfo>) {
    let workspace = state.workspace.clone();
    if workspace.tree.as_ref().map(|it| it.serial) != before.map(|it| it.serial) {
        let tree = state.open_tree();
        if tree.is_some() || matches!(state.meant, Meant::Site(_)) {
            state.meant = Meant::of(tree.clone());
        }
        state.pending.tried.clear();
        let suits_view = matches!(
            (&tree, &state.view.tree),
            (Some(TreeKey::Local(_)), _) | (Some(_), Some(TreeKey::Site(_)))
        );
        state.pending.has_new_tree = suits_view;
        take_up_tree(state, before);
        if suits_view && missing_queries(state).next().is_some() {
            address::change(state, Change::Tree(tree));
        }
    }
    if let Some(loading) = workspace.jobs.iter().find_map(|job| job.tree.clone()) {
        state.meant = Meant::of(Some(loading));
    }
    address::change(state, Change::Tree(address::tree_of_view(state)));
}

/// The open tree is another than `before`, or there is none any more.
fn take_up_tree(state: &mut State, before: Option<&TreeInfo>) {
    let tree = state.open_tree();
    if tree.is_none() && state.is_loading_tree() {
        return;
    }
    if let Some(TreeKey::Local(name)) = tree.clone() {
        returning::remember(state, name);
    }
    let is_of_tree = state.view.lens.keys().all(|key| *key == ListingKey::Marked);
    if before.is_some_and(|before| Some(&before.key) != tree.as_ref()) {
        state.view.apply(Change::Source(None));
        state.places.move_on(&state.view, &state.view, true);
        address::replace_address(state, &state.view.clone());
    }
    if tree.is_none() {
        returning::store_view(state, None);
    }
    let is_replaced = match state.pending.browses.take() {
        _ if state.view.tree == tree || is_of_tree => false,
        Some(true) => !state.view.lens.keys().any(ListingKey::is_search),
        Some(false) => state.shows_only_seeds() || state.shown_example().is_some(),
        None => false,
    };
    if is_replaced {
        address::change(state, Change::Browse);
    }
    if is_replaced || is_of_tree {
        address::change(state, Change::Tree(tree));
    }
}

/// A search that has just been completed takes the place of those that are neither shown, marked nor pinned.
fn replace_last_search(state: &mut State) {
    let Some(shown) = state
        .view
        .lens
        .listings
        .first()
        .filter(|key| state.workspace.listing(key).is_some())
    else {
        return;
    };
    let Some(query) = shown.query().map(str::to_owned) else {
        return;
    };
    state.preferences.remember_search(&query);
    state.effects.push(Effect::StorePreferences);
    let earlier = ListingKey::EarlierSearch(query);
    let is_spare = |it: &&ListingInfo| {
        let is_wanted =
            it.has_review || it.is_kept || state.pinned.contains(&it.key) || it.key == earlier;
        it.key.is_search() && !is_wanted && !state.view.lens.keys().any(|key| *key == it.key)
    };
    for key in Vec::from_iter(
        state
            .workspace
            .listings
            .iter()
            .filter(is_spare)
            .map(|it| it.key.clone()),
    ) {
        state.send(Request::Close(key));
    }
}

fn missing_queries(state: &State) -> impl Iterator<Item = &str> {
    let keys = state.view.lens.keys();
    (keys.filter(|key| state.workspace.listing(key).is_none())).filter_map(ListingKey::query)
}

/// Runs a search that the view names, if it is not open and its tree is, or if its tree has just
/// been replaced. Each is tried once, so one that fails or is cancelled stays so.
pub fn catch_up(state: &mut State) {
    if state.is_awaiting || state.pending.search.is_some() {
        return;
    }
    let has_new_tree = std::mem::take(&mut state.pending.has_new_tree);
    let jobs = &state.workspace.clone().jobs;
    if jobs.iter().any(|job| job.tree.is_some() || job.is_search) {
        return;
    }
    state.suspects.last_query = None;
    if std::mem::take(&mut state.pending.is_searching) && state.search_error.is_none() {
        replace_last_search(state);
        examples::present(state);
        if let Some(resume) = state.pending.resume.take() {
            state.send(Request::View(resume));
        }
    }
    let Some(serial) = state.workspace.tree.as_ref().map(|tree| tree.serial) else {
        return;
    };
    // One of a comparison is left, since running it would push out the result that it is compared with.
    let outdated = (state.view.lens.only())
        .and_then(|key| state.workspace.listing(key))
        .filter(|it| has_new_tree && jobs.is_empty() && it.searched_in.is_some() && !it.has_source)
        .and_then(|listing| listing.key.query());
    let missing = missing_queries(state).filter(|_| state.is_views_tree_open());
    let is_due = |query: &&str| {
        !state.pending.tried.iter().any(|it| it == query) && !state.suspects.has_query(query)
    };
    let due = missing.chain(outdated).find(is_due).map(str::to_owned);
    if let Some(query) = due {
        state.pending.tried.push(query.clone());
        state.suspects.last_query = Some(query.clone());
        state.pending.is_searching = true;
        state.send(Request::SearchAgain { query, serial });
        state.await_engine();
    }
}
