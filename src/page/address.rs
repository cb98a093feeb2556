//! Keeps the view, the address and the engine in step.

use super::effect::{Effect, Target};
use super::places::Shift;
use super::problems;
use super::state::{Meant, State};
use crate::protocol::{Gesture, ListingKey, Request, TreeKey};
use crate::view_state::{Change, Steps, View};

pub fn follow(state: &mut State, fragment: &str) {
    let mut view = View::from_fragment(fragment);
    match view.shared.clone() {
        Some(_)
            if state.view.shared == view.shared && state.library.has(&ListingKey::SharedLink) => {}
        Some(payload) => state.effects.push(state.library.open_shared(payload)),
        None => view.shared = state.view.shared.take(),
    }
    if view.lens.listings.is_empty() && view.tree.is_none() {
        let first = state.seeds.iter().find(|seed| !seed.is_tree());
        view.lens
            .listings
            .extend(first.map(|seed| ListingKey::file(&seed.name)));
    }
    for key in view.lens.keys() {
        state.fetch_if_new(key);
    }
    follow_tree(state, &mut view);
    let hash = view
        .paste()
        .and_then(|key| state.library.hash_of_paste(key));
    let is_of_other_paste = hash
        .zip(view.pasted)
        .is_some_and(|(open, named)| open != named);
    if is_of_other_paste || state.suspects.has_lens(&view.lens) {
        view = view.plainly_of(view.lens.listings.first().cloned());
        replace_address(state, &view);
    }
    let before = std::mem::replace(&mut state.view, view);
    problems::leave(state, &before);
    state
        .places
        .leave(&state.places.with_reading(&before), &state.page);
    state.is_reading_alone &= before.lens == state.view.lens;
    let resume = state.places.come_back(&before, &state.view);
    state.pending.tried.clear();
    state.steps = Steps::default();
    state.pending.is_address_behind = false;
    state.effects.push(Effect::LeaveAddress);
    show(state);
    let is_open = state
        .view
        .lens
        .keys()
        .all(|key| state.workspace.listing(key).is_some());
    state.pending.resume = resume.clone().filter(|_| !is_open);
    if let Some(resume) = resume {
        state.send(Request::View(resume));
    }
}

pub fn go_home(state: &mut State) {
    state.effects.push(Effect::SetAddress {
        fragment: "#".to_owned(),
        is_new_step: true,
    });
    follow(state, "");
}

pub fn shift(state: &mut State, shift: Shift) {
    let moves_cursor = matches!(shift, Shift::Reading(..));
    state.places.shift(
        shift,
        state.workspace.tree.as_ref().map_or(0, |tree| tree.serial),
    );
    if moves_cursor {
        state.pending.is_address_behind = true;
        state
            .effects
            .push(Effect::SetAddressOnceAtRest(fragment(state)));
    }
}

/// The selection goes too, since the reader would only open on it again.
pub fn close_reader(state: &mut State) {
    state.detail = None;
    state.is_reading_alone = false;
    apply(state, Change::Row(None));
    change(state, Change::Source(None));
    state.send(Request::View(Gesture::Deselect));
    state.effects.push(Effect::Focus(Target::Results));
}

fn fragment(state: &State) -> String {
    state.places.with_reading(&state.view).to_fragment()
}

fn follow_tree(state: &mut State, view: &mut View) {
    // Going back must not swap the user's own tree for the site's.
    if state.workspace.tree.is_none() && !state.is_loading_tree() {
        match &view.tree {
            Some(TreeKey::Site(name)) if state.archives().any(|seed| seed.name == *name) => {
                state.meant = Meant::Site(name.clone());
                state.fetch_if_new(&ListingKey::file(name));
            }
            tree if view.lens.keys().any(ListingKey::is_search)
                || matches!(tree, Some(TreeKey::Local(_))) =>
            {
                state.meant = Meant::Own(tree.as_ref().map(|it| it.name().to_owned()));
            }
            _ => {}
        }
    }
    // The result that the address is of may have become the earlier one since.
    if let Some(ListingKey::Search(query)) = view.lens.only().filter(|_| view.tree.is_some()) {
        let earlier = ListingKey::EarlierSearch(query.clone());
        let is_it =
            |key| (state.workspace.listing(key)).is_some_and(|it| it.searched_in == view.tree);
        if is_it(&earlier) && !is_it(&view.lens.listings[0]) {
            view.lens.listings = vec![earlier];
        }
    }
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
    let is_sent_to_source = matches!(change, Change::Source(_) | Change::Lines(..));
    // The reader stays open while the cursor is on a heading, and beside a new search.
    let keeps_reader = match &change {
        Change::Row(row) => row.is_none() && before.row.is_some(),
        Change::Listing(key) => key.is_search() && before.lens.only() != Some(key),
        _ => false,
    };
    // Back is to return to the name that was followed, and not to where the source was opened.
    let left = state.places.with_reading(&before);
    state.view.apply(change);
    if keeps_reader {
        state.view.source = left
            .source
            .clone()
            .or_else(|| state.detail.as_ref()?.source.clone());
    }
    if is_sent_to_source {
        state.is_sidebar_open = false;
        state.view.tree = tree_of_view(state);
    }
    state.is_reading_alone &= state.view.lens == before.lens;
    // A listing that is shown alone again has the symbol that was last chosen for it.
    let lens = &mut state.view.lens;
    if let Some(key) = lens.only().filter(|&key| before.lens.only() != Some(key)) {
        let listing = state.workspace.listing(key);
        lens.symbol = listing.and_then(|listing| listing.chosen_symbol.clone());
    }
    if !state.view.lens.keys().eq(before.lens.keys()) {
        state.pending.tried.clear();
        state.pending.browses = None;
        state.prefers_files &= state.view.lens.listings.is_empty();
        state.view.tree = tree_of_view(state);
    }
    let paste = state.view.paste();
    state.view.pasted =
        (paste.and_then(|key| state.library.hash_of_paste(key))).or(state.view.pasted);
    if state.view == before && !is_sent_to_source {
        return false;
    }
    if is_new_step {
        state.places.leave(&left, &state.page);
    }
    (state.places).move_on(&before, &state.view, is_sent_to_source);
    problems::leave(state, &before);
    let fragment = fragment(state);
    if follows_cursor {
        state.pending.is_address_behind = true;
        state.effects.push(Effect::SetAddressOnceAtRest(fragment));
        return false;
    }
    if (std::mem::take(&mut state.pending.is_address_behind) || left != before) && is_new_step {
        replace_address(state, &left);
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

/// The tree in the address: that of the shown search, else the one that is being read, else the site's that is in use.
pub fn tree_of_view(state: &State) -> Option<TreeKey> {
    let Some(key) = state.view.lens.keys().find(|key| key.is_search()) else {
        let is_of_tree = state.view.lens.keys().all(|key| *key == ListingKey::Marked);
        return match &state.meant {
            _ if is_of_tree => state.view.tree.clone().or_else(|| state.open_tree()),
            Meant::Site(name) => Some(TreeKey::Site(name.clone())),
            _ => None,
        };
    };
    let Some(listing) = state.workspace.listing(key) else {
        let is_put_away = state.workspace.put_away.iter().any(|it| it.key == *key);
        return if is_put_away {
            state.open_tree()
        } else {
            state.view.tree.clone()
        };
    };
    // A kept search, or a report's, knows only its tree's name.
    let by_name = || {
        let name = listing.tree.as_ref()?.name.clone();
        let is_sites = state.archives().any(|seed| seed.name == name);
        Some(if is_sites {
            TreeKey::Site(name)
        } else {
            TreeKey::Local(name)
        })
    };
    listing.searched_in.clone().or_else(by_name)
}
