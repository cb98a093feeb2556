//! Brings the user back to the tree, the search and the line that they left, and to a folder's latest files.
//!
//! Invariant: what this browser remembers under a tree's name is the tree that was last opened under it.

use super::effect::Effect;
use super::state::State;
use crate::protocol::{ListingKey, Notice, TreeKey};

/// Stores the view, if it is one that an address can bring back with its tree.
pub fn note_view(state: &mut State) {
    let comes_back = |key: &ListingKey| matches!(key, ListingKey::Search(_) | ListingKey::Marked);
    if state.view.tree.is_some()
        && state.is_views_tree_open()
        && state.view.lens.keys().all(comes_back)
    {
        store_view(
            state,
            Some(state.places.with_reading(&state.view).to_fragment()),
        );
    }
}

pub fn store_view(state: &mut State, fragment: Option<String>) {
    if state.preferences.last_view != fragment {
        state.preferences.last_view.clone_from(&fragment);
        state.effects.push(Effect::StoreLastView(fragment));
    }
}

/// Opens the tree that the view waits for, if this browser remembers it and need not ask.
pub fn reopen_awaited(state: &mut State) {
    let is_idle =
        state.workspace.tree.is_none() && !state.pending.has_opened_own && !state.is_listing_folder;
    if let Some(TreeKey::Local(name)) = state.view.tree.clone().filter(|_| is_idle)
        && state.remembered_tree(&name).is_some()
        && state.pending.reopened.replace(name.clone()).as_ref() != Some(&name)
    {
        state.effects.push(Effect::Reopen {
            name,
            is_asked: false,
        });
    }
}

/// For a tree of the user's own that has just been opened.
pub fn remember(state: &mut State, name: String) {
    let stored = state
        .remembered_tree(&name)
        .map(|it| it.kept_bytes.is_some());
    match (state.library.folder_handle(&name), stored) {
        (Some((handle, true)), _) => state
            .effects
            .push(Effect::RememberFolder(name, handle.clone())),
        _ if state.library.is_from_kept_copy(&name) => {}
        (_, Some(true)) => state.effects.push(Effect::KeepTree(name)),
        (_, Some(false)) => state.effects.push(Effect::ForgetTree(name)),
        (_, None) => {}
    }
}

pub fn keep(state: &mut State, keeps: bool) {
    match state.open_tree() {
        Some(TreeKey::Local(name)) if keeps => state
            .effects
            .extend([Effect::AskToPersist, Effect::KeepTree(name)]),
        Some(TreeKey::Local(name)) => state.effects.push(Effect::ForgetTree(name)),
        _ => {}
    }
}

pub fn reread(state: &mut State) {
    let Some(TreeKey::Local(name)) = state.open_tree() else {
        return state.notify(Notice::Done(
            "No folder of yours is open, so there is nothing to read again.".to_owned(),
        ));
    };
    match state.library.folder_handle(&name) {
        _ if state.is_loading_tree() || state.is_listing_folder => {}
        Some((handle, _)) => {
            let earlier = state.library.parcel_of_tree(&name).cloned();
            state.effects.push(Effect::Reread(handle.clone(), earlier));
        }
        None => state.notify(Notice::Done(format!(
            "The browser cannot look at {name} again by itself. Open or drop it again, and the search is repeated."
        ))),
    }
}
