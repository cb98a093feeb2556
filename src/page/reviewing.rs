//! The page's own part in reviewing: where a note goes, and whose name marks get.

use super::action::Dialog;
use super::effect::{Effect, Target};
use super::preferences::Preferences;
use super::state::State;
use crate::protocol::{Gesture, Request};

/// The dialog's note goes to whatever the engine has selected, so it is safe at any speed.
pub fn write_note(state: &mut State) {
    // `b` has moved on, but `n` right after it is meant to say what the bug is.
    if state.line.follows_finding {
        state.send(Request::View(Gesture::BackToMarked));
    }
    let is_cursor_known = state.line.moves_sent == state.line.moves_seen;
    let has_note_box = state.detail.as_ref().is_some_and(|it| it.owner.is_some());
    if is_cursor_known && has_note_box && state.page.selected.len() == 1 {
        state.effects.push(Effect::Focus(Target::Note));
    } else {
        state.dialog = Some(Dialog::Note);
    }
}

pub fn prefer(state: &mut State, preferences: Preferences) {
    if preferences.name() != state.preferences.name() {
        state.send(Request::Sign(preferences.name()));
    }
    state.preferences = Preferences {
        last_view: state.preferences.last_view.take(),
        ..preferences
    };
    state.effects.push(Effect::StorePreferences);
}
