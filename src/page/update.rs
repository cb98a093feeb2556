//! The one place that changes the page's state.

use super::action::Action;
use super::effect::Effect;
use super::pasting::Pasting;
use super::state::State;
use super::{address, opening, problems, pulse, recovery, replies, reviewing, searching};
use crate::protocol::{Origin, Request};

/// The effects are to be carried out in order.
pub fn update(state: &mut State, action: Action) -> Vec<Effect> {
    if is_users_wish(&action) {
        state.suspects.stops = 0;
    }
    match action {
        Action::Start(start) => opening::start(state, start),
        Action::Change(change) => address::change(state, change),
        Action::Shift(shift) => {
            let tree = state.workspace.tree.as_ref();
            state
                .places
                .shift(shift, tree.map_or(0, |tree| tree.serial));
        }
        Action::Navigated(fragment) => address::follow(state, &fragment),
        Action::Send(request) => state.send(request),
        Action::Replies(replies) => replies::receive_all(state, replies),
        Action::Open(intake) => opening::open(state, intake),
        Action::ListingFolder(is_listing) => opening::listing_folder(state, is_listing),
        Action::Listed(count) => state.listed_files = count,
        Action::OpenSeed(name) => state.fetch(name, Origin::File),
        Action::Fetched(name, origin, file) => opening::fetched(state, &name, origin, file),
        Action::Refilter => address::show(state),
        Action::Search(query) => searching::search(state, query),
        Action::SearchOpenTree(query) => searching::search_open_tree(state, query),
        Action::Attach => opening::attach(state),
        Action::Close(key) => opening::close_if_safe(state, key),
        Action::CloseAnyway(key) => opening::close(state, key),
        Action::WriteNote => reviewing::write_note(state),
        Action::Save(what) => state.effects.push(Effect::Save(what)),
        Action::Dialog(dialog) => (state.dialog, state.pasting) = (dialog, Pasting::Editing),
        Action::Notify(notice) => problems::tell(state, notice),
        Action::Dismiss(id) => state.notices.retain(|(other, _)| *other != id),
        Action::DeclineKeeping(key) => state.declined.push(key),
        Action::Prefer(preferences) => reviewing::prefer(state, preferences),
        Action::Sidebar(is_open) => state.is_sidebar_open = is_open,
        Action::Dragging(is_dragging) => state.is_dragging = is_dragging,
        Action::UpdateReady(is_offered) => state.has_update = is_offered,
        Action::Tick => pulse::tick(state),
        Action::StopEngine => recovery::recover(state, None),
        Action::Crashed(reason) => recovery::recover(state, Some(&reason)),
    }
    searching::catch_up(state);
    std::mem::take(&mut state.effects)
}

/// Whether it gives the engine new work that the user asked for.
fn is_users_wish(action: &Action) -> bool {
    use Action::*;
    matches!(
        action,
        Change(_)
            | Navigated(_)
            | Open(_)
            | OpenSeed(_)
            | Search(_)
            | SearchOpenTree(_)
            | Save(_)
            | Attach
            | Send(Request::Review(_))
    )
}
