//! What stands in for a result with nothing in it: a title, a sentence and a next step.

use yew::prelude::*;

use crate::page::{Action, Dialog, State};
use crate::protocol::{ListingKey, Tab, TreeKey, is_archive_name};
use crate::ui::commands::Commands;
use crate::ui::{browser, intake};
use crate::view_state::Change;

pub fn empty(state: &State, commands: &Commands) -> Html {
    if state.page.total > 0 || state.is_busy() {
        return Html::default();
    }
    let lens = &state.view.lens;
    let missing = (lens.keys()).find(|key| state.workspace.listing(key).is_none());
    if let Some(key) = missing {
        return not_open(key, state, commands);
    }
    if lens.listings.is_empty() && state.view.tree.is_some() && !state.is_views_tree_open() {
        return tree_not_open(None, state, commands);
    }
    let searched = (state.shown().first()).and_then(|it| it.key.query().zip(it.tree.as_ref()));
    let (title, sentence, step) = match searched {
        _ if lens.listings.is_empty() && state.workspace.tree.is_some() => (
            "Nothing is shown",
            "Search the tree, or pick one of its files.".to_owned(),
            None,
        ),
        _ if lens.listings.is_empty() => (
            "Nothing is open",
            "Drop or paste the output of OpenGrok, grep or cscope, or drop a source folder."
                .to_owned(),
            Some(("Choose a file…", pick(browser::FILE_PICKER))),
        ),
        Some((query, tree)) if state.summary.total == 0 => (
            "Nothing found",
            format!(
                "No line of {} matches {query}. To look in comments and parts of names too, use full:.",
                tree.name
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
    let step = step.map(|(label, onclick)| (label.to_owned(), onclick));
    notice(title, sentence, Vec::from_iter(step))
}

type Step = (String, Callback<MouseEvent>);

fn pick(id: &'static str) -> Callback<MouseEvent> {
    Callback::from(move |_| _ = browser::click(id))
}

fn not_open(key: &ListingKey, state: &State, commands: &Commands) -> Html {
    let paste = || ("Paste…", commands.with(Dialog::Paste));
    let (what, (label, onclick)) = match key {
        ListingKey::Search(query) => return not_searched(query, state, commands),
        ListingKey::EarlierSearch(query) => {
            let sentence = format!(
                "It lasts only as long as the visit. Search the older tree for {query}, then open the newer."
            );
            let step = match &state.view.lens.against {
                Some(_) => (
                    "Stop comparing".to_owned(),
                    commands.with(Change::Against(None)),
                ),
                None => (
                    "Choose a folder…".to_owned(),
                    intake::folder_picker(commands),
                ),
            };
            return notice("The earlier result is not open", sentence, vec![step]);
        }
        ListingKey::Marked if state.is_views_tree_open() => {
            return notice(
                "No line is marked",
                "Mark a line in the source, and it is listed here.".to_owned(),
                Vec::new(),
            );
        }
        ListingKey::Marked => return tree_not_open(None, state, commands),
        ListingKey::Paste(_) => ("Paste the same text again".to_owned(), paste()),
        ListingKey::SharedLink => ("Follow or paste the whole link again".to_owned(), paste()),
        ListingKey::File(name) => (
            format!("Open {name} again"),
            ("Choose a file…", pick(browser::FILE_PICKER)),
        ),
    };
    let sentence = format!("{what} to return to this view. Its marks come back with it.");
    notice(
        "This listing is not open",
        sentence,
        vec![(label.to_owned(), onclick)],
    )
}

fn not_searched(query: &str, state: &State, commands: &Commands) -> Html {
    let search = |label: String| search_step(label, query, commands);
    let open = state.workspace.tree.as_ref().map(|tree| &tree.name);
    if state.has_stopped_engine(query) {
        let sentence =
            format!("The engine stopped while it searched for {query}. A narrower search may do.");
        let steps = Vec::from_iter(open.map(|_| search("Search anyway".to_owned())));
        return notice("This search was not run again", sentence, steps);
    }
    if let Some(open) = open.filter(|_| state.is_views_tree_open()) {
        let sentence = format!("The search of {open} for {query} did not finish.");
        return notice(
            "There is no result",
            sentence,
            vec![search("Search again".to_owned())],
        );
    }
    tree_not_open(Some(query), state, commands)
}

fn search_step(label: String, query: &str, commands: &Commands) -> Step {
    let query = query.to_owned();
    (
        label,
        commands.on(move || Action::SearchOpenTree(query.clone())),
    )
}

/// `query` is that of the search which waits for the view's tree.
fn tree_not_open(query: Option<&str>, state: &State, commands: &Commands) -> Html {
    let tree = state.view.tree.as_ref();
    let mut steps = match tree {
        Some(TreeKey::Site(name)) if state.archives().any(|seed| seed.name == *name) => {
            let (label, name) = (format!("Open {name}"), name.clone());
            vec![(label, commands.on(move || Action::OpenSeed(name.clone())))]
        }
        _ => vec![
            (
                "Choose a folder…".to_owned(),
                intake::folder_picker(commands),
            ),
            ("Choose an archive…".to_owned(), pick(browser::FILE_PICKER)),
        ],
    };
    if tree.is_some_and(|it| matches!(it, TreeKey::Local(name) if is_archive_name(name))) {
        steps.reverse();
    }
    if let Some(TreeKey::Local(name)) = tree
        .filter(|it| state.remembered_tree(it.name()).is_some())
        .cloned()
    {
        steps.insert(
            0,
            (
                format!("Reopen {name}"),
                commands.on(move || Action::Reopen(name.clone())),
            ),
        );
    }
    let open = state.workspace.tree.as_ref().zip(query);
    steps.extend(open.map(|(open, query)| {
        search_step(format!("Search {} instead", open.name), query, commands)
    }));
    let name = tree.map_or("its folder or archive", TreeKey::name);
    let sentence = match query {
        Some(query) => format!("Open {name}, and {query} is searched for there."),
        None => format!("Open {name} to go on where you were."),
    };
    notice("The source is not open", sentence, steps)
}

/// The first step is the likeliest.
fn notice(title: &'static str, sentence: String, steps: Vec<Step>) -> Html {
    let button = |(index, (label, onclick)): (usize, Step)| {
        html! { <button class={(index == 0).then_some("primary")} {onclick}>{ label }</button> }
    };
    html! {
        <div class="empty">
            <h2>{ title }</h2>
            <p>{ sentence }</p>
            if !steps.is_empty() { <div class="steps">{ for steps.into_iter().enumerate().map(button) }</div> }
        </div>
    }
}
