//! What stands in for a result with nothing in it: a title, a sentence and a next step.

use yew::prelude::*;

use crate::page::State;
use crate::protocol::{ListingKey, Tab};
use crate::ui::browser;
use crate::ui::commands::Commands;
use crate::view_state::Change;

pub fn empty(state: &State, commands: &Commands) -> Html {
    if state.page.total > 0 || state.is_busy() {
        return Html::default();
    }
    let lens = &state.view.lens;
    let pick = |label, id| Some((label, Callback::from(move |_| _ = browser::click(id))));
    let missing = lens
        .keys()
        .find(|key| state.workspace.listing(key).is_none());
    let query = lens.listings.first().and_then(ListingKey::query);
    let (title, sentence, step) = match (missing, query) {
        (Some(_), Some(query)) => (
            "The source is not open",
            format!("Open its folder or archive, and {query} is searched for again."),
            pick("Choose a folder…", browser::FOLDER_PICKER),
        ),
        (Some(key), None) => (
            "This listing is not open",
            format!("Open {key} again to return to this view. Its marks come back with it."),
            pick("Choose a file…", browser::FILE_PICKER),
        ),
        _ if lens.listings.is_empty() => (
            "Nothing is open",
            "Drop or paste the output of OpenGrok, grep or cscope, or drop a source folder."
                .to_owned(),
            pick("Choose a file…", browser::FILE_PICKER),
        ),
        (None, Some(query)) if state.summary.total == 0 => (
            "Nothing found",
            format!(
                "No line of the tree matches {query}. To look in comments and parts of names too, use full:."
            ),
            None,
        ),
        _ if state.summary.total == 0 => (
            "No lines",
            "This listing has no matching lines.".to_owned(),
            None,
        ),
        _ if state.summary.shown > 0 && lens.tab == Tab::Calls => (
            "No calls",
            "None of these lines passes the symbol to a function.".to_owned(),
            Some(("Show the lines", commands.with(Change::Tab(Tab::Lines)))),
        ),
        _ if state.summary.error.is_some() => return Html::default(),
        _ => (
            "No lines pass the filter",
            format!("Nothing matches {}.", lens.filter.trim()),
            Some((
                "Clear the filter",
                commands.with(Change::Filter(String::new())),
            )),
        ),
    };
    html! {
        <div class="empty">
            <h2>{ title }</h2>
            <p>{ sentence }</p>
            if let Some((label, onclick)) = step { <button class="primary" {onclick}>{ label }</button> }
        </div>
    }
}
