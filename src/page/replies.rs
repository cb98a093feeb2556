//! Takes in what the engine says, and starts another if it stops.

use std::rc::Rc;

use super::address;
use super::effect::{Effect, Target};
use super::state::State;
use crate::protocol::{ListingKey, Notice, Reply, Workspace};
use crate::view_state::Change;
use crate::wording::grouped;

pub fn receive_all(state: &mut State, replies: Vec<Reply>) {
    for reply in replies {
        let is_awaiting = state.is_awaiting || !state.fetching.is_empty();
        for reply in state.first_screen.pass(reply, is_awaiting) {
            receive(state, reply);
        }
    }
}

pub fn receive(state: &mut State, reply: Reply) {
    match reply {
        Reply::Workspace(workspace) => take_workspace(state, workspace),
        Reply::Opened { key, generation } => {
            state.pending.before_opening = Some((key.clone(), state.view.clone()));
            state.is_sidebar_open = false;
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
        Reply::Summary(summary) => state.summary = summary,
        Reply::Page {
            generation,
            moves,
            page,
            detail,
        } => {
            state.line.moves_seen = moves;
            state.page = page;
            let had_detail = std::mem::replace(&mut state.detail, detail).is_some();
            if generation == state.generation && (state.detail.is_some() || had_detail) {
                let row = state.detail.as_ref().map(|detail| detail.row);
                address::change(state, Change::Row(row));
            }
        }
        Reply::BadSearch(error) => state.search_error = Some(error),
        Reply::Notice(notice) => notify(state, notice),
        // Answers go straight to whoever asked.
        Reply::Answer(..) | Reply::File(_) => {}
    }
}

fn take_workspace(state: &mut State, workspace: Rc<Workspace>) {
    let tree = workspace.tree.as_ref().map(|tree| tree.name.clone());
    let before = std::mem::replace(&mut state.workspace, workspace);
    let earlier = before.tree.as_ref().map(|tree| &tree.name);
    if tree.as_ref() != earlier {
        if let Some(name) = earlier {
            state.library.forget(&ListingKey::file(name));
        }
        let own = tree.filter(|name| state.archives().any(|seed| seed.name == *name));
        address::change(state, Change::Tree(own));
    }
}

/// News is about the real state of things, so it ends the first screen.
pub fn notify(state: &mut State, notice: Notice) {
    for reply in state.first_screen.end() {
        receive(state, reply);
    }
    state.notify(notice);
}

pub fn recover(state: &mut State, reason: &str, now: f64) {
    /// A second stop this soon would only repeat for ever.
    const TOO_SOON_MILLISECONDS: f64 = 3000.0;
    let loss = match state.unheard_edits() {
        0 if state.workspace.is_saving || state.workspace.storage_problem.is_some() => {
            " The latest marks may not have been saved.".to_owned()
        }
        0 => String::new(),
        1 => " Your last mark or note was lost. Please make it again.".to_owned(),
        count => format!(
            " Your last {} edits to marks and notes were lost. Please make them again.",
            grouped(count)
        ),
    };
    if (state.last_crash.replace(now)).is_some_and(|last| now - last < TOO_SOON_MILLISECONDS) {
        state.effects.push(Effect::StopWorker);
        let problem = format!(
            "The engine stopped again: {reason}.{loss} Reload the page; saved marks are safe."
        );
        return notify(state, Notice::Problem(problem));
    }
    state.start_worker();
    let workspace = std::mem::take(&mut state.workspace);
    state.effects.extend(state.library.reopen(&workspace));
    address::show(state);
    state.await_engine();
    let problem = format!(
        "The engine stopped, perhaps for lack of memory, and was restarted with what had finished \
         opening.{loss} The browser said: {reason}"
    );
    notify(state, Notice::Problem(problem));
}
