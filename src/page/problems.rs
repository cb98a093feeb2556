//! Shows a problem where it belongs, and for no longer than its cause lasts.

use super::action::Dialog;
use super::pasting::Pasting;
use super::state::State;
use crate::protocol::{ListingKey, Notice};
use crate::view_state::View;

pub fn tell(state: &mut State, notice: Notice) {
    let Notice::Problem(problem) = &notice else {
        return state.notify(notice);
    };
    if let (Some(Dialog::Paste), Pasting::Submitted(text)) = (&state.dialog, &state.pasting) {
        state.pasting = Pasting::Refused(problem.clone(), text.clone());
        return;
    }
    state.notify(notice);
    // The engine refuses a link or a symbol before it answers the view that has it.
    let lens = &state.view.lens;
    let may_be_refused = lens.symbol.is_some() || lens.listings.contains(&ListingKey::SharedLink);
    if may_be_refused && state.summary.generation != state.generation {
        state.problem_of_view = Some(state.last_notice);
    }
}

/// Drops the problems of an earlier view's link, symbol or search.
pub fn leave(state: &mut State, before: &View) {
    let view = &state.view;
    let is_other_listing = view.lens.listings != before.lens.listings;
    if is_other_listing {
        state.search_error = None;
    }
    if is_other_listing || view.lens.symbol != before.lens.symbol || view.shared != before.shared {
        let outlived = state.problem_of_view.take();
        state.notices.retain(|(id, _)| Some(*id) != outlived);
    }
}
