//! Keeps the view, the address and the engine in step.

use super::effect::Effect;
use super::state::State;
use crate::protocol::{ListingKey, Request, is_archive_name};
use crate::view_state::{Change, Steps, View};

pub fn follow(state: &mut State, fragment: &str) {
    let mut view = View::from_fragment(fragment);
    match view.shared.clone() {
        Some(_)
            if state.view.shared == view.shared && state.library.has(&ListingKey::SharedLink) => {}
        Some(payload) => state.effects.push(state.library.open_shared(payload)),
        None => view.shared = state.view.shared.take(),
    }
    if view.lens.listings.is_empty() {
        let first = state.seeds.iter().find(|seed| !is_archive_name(&seed.name));
        view.lens
            .listings
            .extend(first.map(|seed| ListingKey::file(&seed.name)));
    }
    // Going back must not swap the user's own tree for the site's.
    let tree = view
        .tree
        .as_deref()
        .filter(|_| state.workspace.tree.is_none());
    for key in view.lens.keys().chain(&tree.map(ListingKey::file)) {
        state.fetch_if_new(key);
    }
    state.view = view;
    state.steps = Steps::default();
    state.pending.is_address_behind = false;
    state.effects.push(Effect::LeaveAddress);
    show(state);
}

pub fn change(state: &mut State, change: Change) {
    if apply(state, change) {
        show(state);
    }
}

/// Changes the view and the address. Returns whether the lens is another now.
pub fn apply(state: &mut State, change: Change) -> bool {
    let before = state.view.clone();
    let is_new_step = state.steps.begins_one(&change);
    let follows_cursor = matches!(change, Change::Row(_));
    state.view.apply(change);
    // A listing that is shown alone again has the symbol that was last chosen for it.
    let lens = &mut state.view.lens;
    if let Some(key) = lens.only().filter(|&key| before.lens.only() != Some(key)) {
        let listing = state.workspace.listing(key);
        lens.symbol = listing.and_then(|listing| listing.chosen_symbol.clone());
    }
    if state.view == before {
        return false;
    }
    let fragment = state.view.to_fragment();
    if follows_cursor {
        state.pending.is_address_behind = true;
        state.effects.push(Effect::SetAddressOnceAtRest(fragment));
        return false;
    }
    if std::mem::take(&mut state.pending.is_address_behind) && is_new_step {
        replace_address(state, &before);
    }
    state.effects.push(Effect::SetAddress {
        fragment,
        is_new_step,
    });
    state.view.lens != before.lens
}

pub fn replace_address(state: &mut State, view: &View) {
    state.effects.push(Effect::SetAddress {
        fragment: view.to_fragment(),
        is_new_step: false,
    });
}

pub fn show(state: &mut State) {
    state.generation += 1;
    state.send(Request::Show {
        generation: state.generation,
        lens: state.view.lens.clone(),
        row: state.view.row,
    });
}
