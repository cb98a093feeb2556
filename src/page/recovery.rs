//! Starts another worker when one stops, without what may have stopped it.
//!
//! Each stop that follows another with no word from the user gives up more: first the work in
//! progress, then the tree and the view, and then the worker itself.

use std::rc::Rc;

use super::effect::Effect;
use super::state::State;
use super::{address, problems};
use crate::protocol::{ListingKey, Notice, Workspace};
use crate::view_state::View;
use crate::wording::grouped;

/// `reason` is the browser's. There is none if the user stopped a worker that did not answer.
pub fn recover(state: &mut State, reason: Option<&str>) {
    let loss = loss(state);
    state.suspects.stops += 1;
    if state.suspects.stops > 2 {
        state.effects.push(Effect::StopWorker);
        state.line.silence = None;
        let reason = reason.unwrap_or("it did not answer");
        let problem = format!(
            "The engine stopped again: {reason}.{loss} Reload the page; saved marks are safe."
        );
        return problems::tell(state, Notice::Problem(problem));
    }
    let is_repeat = state.suspects.stops > 1;
    let was_working = state.is_busy() || !state.workspace.jobs.is_empty();
    let mut workspace = Rc::unwrap_or_clone(std::mem::take(&mut state.workspace));
    state.pending = Default::default();
    state.start_worker();
    let mut left_out = String::new();
    // A tree is analysed while nothing else is to be done.
    if let Some(tree) = (workspace.tree).take_if(|it| is_repeat || !(it.is_settled || was_working))
    {
        left_out += &format!(" {} was not opened again.", tree.name);
    }
    if was_working || is_repeat {
        left_out += &set_view_aside(state, &workspace);
    }
    state.effects.extend(state.library.reopen(&workspace));
    address::show(state);
    state.await_engine();
    let (cause, said) = match reason {
        Some(reason) => (
            "stopped, perhaps for lack of memory,",
            format!(" The browser said: {reason}"),
        ),
        None => ("was stopped,", String::new()),
    };
    let problem = format!(
        "The engine {cause} and was restarted with what had finished opening.{left_out}{loss}{said}"
    );
    problems::tell(state, Notice::Problem(problem));
}

fn loss(state: &State) -> String {
    match state.unheard_edits() {
        0 if state.workspace.is_saving || state.workspace.storage_problem.is_some() => {
            " The latest marks may not have been saved.".to_owned()
        }
        0 => String::new(),
        1 => " Your last mark or note was lost. Please make it again.".to_owned(),
        count => format!(
            " Your last {} edits to marks and notes were lost. Please make them again.",
            grouped(count)
        ),
    }
}

/// Leaves one finished listing in the view and the address, unfiltered. Says what went.
fn set_view_aside(state: &mut State, workspace: &Workspace) -> String {
    let is_finished = |key: &ListingKey| workspace.listing(key).is_some_and(|it| it.is_complete);
    let query = state.suspects.last_query.take();
    let is_safe = |key: &&ListingKey| {
        let is_accused = query.is_some() && key.query() == query.as_deref();
        is_finished(key) && !is_accused && !matches!(key, ListingKey::EarlierSearch(_))
    };
    let files = workspace.listings.iter().rev().map(|listing| &listing.key);
    let mut choices = (state.view.lens.listings.iter()).chain(files.filter(|key| !key.is_search()));
    let plain = state.view.plainly_of(choices.find(is_safe).cloned());
    let View { lens, .. } = std::mem::replace(&mut state.view, plain);
    address::replace_address(state, &state.view.clone());
    match query {
        Some(query) => {
            let news = format!(" The search for {query} was not run again.");
            state.suspects.accuse_query(query);
            news
        }
        None if lens == state.view.lens => String::new(),
        None => {
            state.suspects.accuse_lens(lens);
            " The view that it was working on was set aside.".to_owned()
        }
    }
}
