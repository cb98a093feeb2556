//! The bar across the top: the search of the source, and the ways in and out.

use yew::prelude::*;

use super::export_menu::ExportMenu;
use crate::page::{Action, Dialog, SAMPLE_TREE, State};
use crate::protocol::{ListingKey, TreeKey};
use crate::query::{Dialect, QueryError};
use crate::ui::commands::{Commands, use_commands};
use crate::ui::preferences::is_system_dark;
use crate::ui::widgets::{Icon, Menu, MenuItem, QueryBox, icon_button};
use crate::ui::{browser, intake};

pub fn top_bar(state: &State, commands: &Commands) -> Html {
    let example = "refs:name  defs:name  full:\"any text\"  path:folder";
    let target = state.search_target();
    let is_at_hand = target == state.open_tree() || state.is_loading_tree();
    let placeholder = match &target {
        Some(_) if is_at_hand => example.to_owned(),
        Some(TreeKey::Site(_)) => "Search this tree, or open a folder of your own".to_owned(),
        Some(TreeKey::Local(name)) => format!("Open {name}, then search it here"),
        None => "Open a folder or an archive, then search it here".to_owned(),
    };
    let scope = target.map(|tree| match &tree {
        TreeKey::Site(name) if name == SAMPLE_TREE => "sample driver".to_owned(),
        tree => tree.name().to_owned(),
    });
    let shown_query = state
        .view
        .lens
        .listings
        .first()
        .and_then(ListingKey::query)
        .map(str::to_owned);
    let (is_open, preferences) = (state.is_sidebar_open, state.preferences.clone());
    let theme = format!("Theme: {}", preferences.theme.word());
    let next_theme =
        commands.on(move || Action::Prefer(preferences.with_next_theme(is_system_dark())));
    html! {
        <header>
            { icon_button(Icon::Sidebar, "Listings and facets", commands.on(move || Action::Sidebar(!is_open))) }
            <button class="brand" title="The first screen" tabindex="-1" onclick={commands.on(|| Action::Home)}>
                { "ref" }<b>{ "sift" }</b>
            </button>
            <div class="search">
                if let Some(scope) = scope {
                    <span class="scope" onclick={|_| _ = browser::focus(browser::SEARCH)}>
                        <span class="verb">{ "Search " }</span><strong>{ scope }</strong>
                    </span>
                }
                <SearchBox
                    {placeholder} {shown_query} error={state.search_error.clone()}
                    history={state.preferences.searches.clone()}
                />
            </div>
            <Menus />
            { icon_button(Icon::Theme, theme, next_theme) }
            { icon_button(Icon::Help, "Help", commands.with(Dialog::Help)) }
        </header>
    }
}

#[derive(PartialEq, Properties)]
struct SearchBoxProps {
    placeholder: AttrValue,
    shown_query: Option<String>,
    error: Option<QueryError>,
    history: Vec<String>,
}

#[component]
fn SearchBox(
    SearchBoxProps {
        placeholder,
        shown_query,
        error,
        history,
    }: &SearchBoxProps,
) -> Html {
    let commands = use_commands();
    // What is typed, and whether it is still what was submitted.
    let typed = use_state(|| (String::new(), false));
    let setter = typed.setter();
    use_effect_with(shown_query.clone(), move |query| {
        if let Some(query) = query {
            setter.set((query.clone(), true));
        }
    });
    let setter = typed.setter();
    let on_input = Callback::from(move |text| setter.set((text, false)));
    let setter = typed.setter();
    let on_submit = Callback::from(move |text: String| {
        if !text.trim().is_empty() {
            commands.emit(Action::Search(text.trim().to_owned()));
            setter.set((text.trim().to_owned(), true));
        }
    });
    html! {
        <QueryBox
            id={browser::SEARCH} label="Search source" placeholder={placeholder.clone()} dialect={Dialect::Search}
            text={typed.0.clone()} error={error.clone().filter(|_| typed.1)} history={history.clone()}
            {on_input} {on_submit}
        />
    }
}

#[component]
fn Menus() -> Html {
    let commands = use_commands();
    let pick = |id| Callback::from(move |()| _ = browser::click(id));
    let open = vec![
        MenuItem::new(
            "Files…",
            "listings, reviews, archives",
            pick(browser::FILE_PICKER),
        ),
        MenuItem::new("Folder…", "a source tree", intake::folder_picker(&commands)),
        MenuItem::new("Paste…", "or paste anywhere", commands.with(Dialog::Paste)),
        MenuItem::new(
            "Stored in this browser…",
            "",
            commands.with(Dialog::Storage),
        )
        .apart(),
    ];

    let on_pick = |open: fn(_, &Commands)| {
        let commands = commands.clone();
        move |event: Event| open(event.target_unchecked_into(), &commands)
    };
    html! {
        <>
            <Menu label="Open" items={open} />
            <ExportMenu />
            <input
                id={browser::FILE_PICKER} class="unseen" type="file" multiple=true tabindex="-1"
                aria-label="Open files" onchange={on_pick(intake::picked_files)}
            />
            <input
                id={browser::FOLDER_PICKER} class="unseen" type="file" webkitdirectory=true tabindex="-1"
                aria-label="Open folder" onchange={on_pick(intake::picked_folder)}
            />
        </>
    }
}
