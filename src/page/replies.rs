//! Takes in what the engine says.

use std::rc::Rc;

use super::effect::{Effect, Target};
use super::state::State;
use super::{address, problems, searching};
use crate::protocol::{ListingKey, Reply, Workspace};
use crate::view_state::Change;

pub fn receive_all(state: &mut State, replies: Vec<Reply>) {
    state.line.silence = Some(0);
    for reply in replies {
        receive(state, reply);
    }
}

fn receive(state: &mut State, reply: Reply) {
    match reply {
        Reply::Workspace(workspace) => take_workspace(state, workspace),
        Reply::Opened { key, generation } => {
            state.pending.before_opening = Some((key.clone(), state.view.clone()));
            state.is_sidebar_open = false;
            if state.pasting.is_submitted() {
                state.effects.push(Effect::CloseDialog);
            }
            if key.query().is_none() {
                state.effects.push(Effect::Focus(Target::Results));
            }
            let is_shown_already = generation == state.generation;
            if address::apply(state, Change::Listing(key)) && !is_shown_already {
                address::show(state);
            }
        }
        Reply::Failed(key) => {
            state.library.forget(&key);
            let is_shown = state.view.lens.listings == [key.clone()];
            let before = state
                .pending
                .before_opening
                .take_if(|(opened, _)| *opened == key && is_shown);
            if let Some((_, view)) = before {
                address::replace_address(state, &view);
                state.view = view;
                address::show(state);
            }
        }
        Reply::Echo(number) => state.is_awaiting = number != state.line.last_echo,
        Reply::Pong => {}
        Reply::FellBack { generation, lens } if generation == state.generation => {
            (state.view.lens, state.view.row) = (lens, None);
            address::replace_address(state, &state.view.clone());
        }
        Reply::FellBack { .. } => {}
        Reply::Summary(summary) => {
            state.summary = summary;
            state.edition += 1;
        }
        Reply::Page {
            generation,
            moves,
            page,
            detail,
        } => {
            state.line.moves_seen = moves;
            state.page = page;
            if generation == state.generation && (state.detail.is_some() || detail.is_some()) {
                address::change(state, Change::Row(detail.as_ref().map(|detail| detail.row)));
            }
            state.detail = detail;
        }
        Reply::BadSearch(error) => state.search_error = Some(error),
        Reply::Unanswered { query, tree } => searching::hold(state, query, tree),
        Reply::Notice(notice) => problems::tell(state, notice),
        // Answers go straight to whoever asked.
        Reply::Answer(..) | Reply::File(_) => {}
    }
}

fn take_workspace(state: &mut State, workspace: Rc<Workspace>) {
    let before = std::mem::replace(&mut state.workspace, workspace);
    state.edition += 1;
    let name = state.workspace.tree.as_ref().map(|tree| &tree.name);
    if let Some(gone) = before.tree.as_ref().filter(|it| Some(&it.name) != name) {
        state.library.forget(&ListingKey::file(&gone.name));
    }
    searching::follow_tree(state, before.tree.as_ref());
}
