//! The one place that changes the page's state.

use super::action::Action;
use super::effect::{Effect, Target};
use super::pasting::Pasting;
use super::state::State;
use super::{
    address, opening, problems, pulse, recovery, replies, returning, reviewing, searching,
};
use crate::protocol::Request;

/// The effects are to be carried out in order.
pub fn update(state: &mut State, action: Action) -> Vec<Effect> {
    if is_users_wish(&action) {
        state.suspects.stops = 0;
    }
    match action {
        Action::Start(start) => opening::start(state, start),
        Action::Change(change) => address::change(state, change),
        Action::Shift(shift) => address::shift(state, shift),
        Action::Navigated(fragment) => address::follow(state, &fragment),
        Action::Send(request) => state.send(request),
        Action::Replies(replies) => replies::receive_all(state, replies),
        Action::Open(intake) => opening::open(state, intake),
        Action::ListingFolder(is_listing) => opening::listing_folder(state, is_listing),
        Action::Listed(count) => state.listed_files = count,
        Action::OpenSeed(name) => opening::open_seed(state, name),
        Action::Fetched(name, origin, file) => opening::fetched(state, &name, origin, file),
        Action::Refilter => address::show(state),
        Action::Search(query) => searching::search(state, query),
        Action::SearchOpenTree(query) => searching::search_open_tree(state, query),
        Action::Attach => opening::attach(state),
        Action::Home => {
            address::go_home(state);
            returning::store_view(state, None);
        }
        Action::Example(number) => searching::search_example(state, number),
        Action::Pin(key, is_pinned) => {
            state.pinned.retain(|other| *other != key);
            state.pinned.extend(is_pinned.then_some(key));
        }
        Action::CloseReader => address::close_reader(state),
        Action::ReadAlone(is_alone) => state.is_reading_alone = is_alone,
        Action::Files(path) => {
            state.prefers_files = true;
            state.is_sidebar_open = true;
            state.revealed =
                path.map_or(state.revealed.clone(), |path| (path, state.revealed.1 + 1));
            state.effects.push(Effect::Focus(Target::Files));
        }
        Action::Facets => state.prefers_files = false,
        Action::Remembered(trees) => state.remembered = trees,
        Action::Reopen(name) => state.effects.push(Effect::Reopen {
            name,
            is_asked: true,
        }),
        Action::KeepTree(keeps) => returning::keep(state, keeps),
        Action::Reread => returning::reread(state),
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
    returning::reopen_awaited(state);
    returning::note_view(state);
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
            | Example(_)
            | Send(Request::Review(_))
    )
}
