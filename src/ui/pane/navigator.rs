//! Beside the source: the file's outline, a function's callers as a tree, or a name's definitions.

use yew::prelude::*;

use crate::protocol::{ListEntry, ListOf, Location};
use crate::ui::action::{use_commands, use_list};
use crate::ui::browser;
use crate::ui::widgets::more_button;
use crate::view_state::Change;

#[derive(Clone, PartialEq)]
pub enum Inquiry {
    Outline,
    /// A function's name, and the file in which it was met.
    Callers(String, String),
    Definitions(String, Location),
}

#[derive(PartialEq, Properties)]
pub struct NavigatorProps {
    pub inquiry: Inquiry,
    pub on_inquiry: Callback<Inquiry>,
    pub at: Location,
}

#[component]
pub fn Navigator(
    NavigatorProps {
        inquiry,
        on_inquiry,
        at,
    }: &NavigatorProps,
) -> Html {
    let (enclosing, _) = use_list(&ListOf::Enclosing(at.clone()), 1);
    let function = enclosing
        .and_then(|list| list.ok()?.entries.pop())
        .map(|entry| entry.name);
    let (title, of) = match inquiry {
        Inquiry::Outline => (None, ListOf::Outline(at.path.clone())),
        Inquiry::Callers(name, file) => (
            Some(format!("Callers of {name}")),
            ListOf::Callers {
                name: name.clone(),
                in_file: Some(file.clone()),
            },
        ),
        Inquiry::Definitions(name, at) => (
            Some(format!("Definitions of {name}")),
            ListOf::Definitions(at.clone()),
        ),
    };
    // The outline points at the enclosing function, and other lists at the very line.
    let here = match (inquiry, &function) {
        (Inquiry::Outline, Some(name)) => Here::Function(name.clone()),
        _ => Here::Line(at.path.clone(), at.line),
    };
    let callers = function
        .as_ref()
        .map(|name| Inquiry::Callers(name.clone(), at.path.clone()));
    let show_callers = on_inquiry.filter_reform(move |_| callers.clone());
    html! {
        <nav class="navigator" aria-label="Around this line" onkeydown={browser::arrow_through_buttons}>
            <div class="switch">
                <button aria-pressed={(*inquiry == Inquiry::Outline).to_string()} onclick={on_inquiry.reform(|_| Inquiry::Outline)}>{ "Outline" }</button>
                <button
                    id="show-callers" aria-pressed={matches!(inquiry, Inquiry::Callers(..)).to_string()} disabled={function.is_none()}
                    title={function.as_ref().map(|name| format!("Who calls {name}? (c)"))} onclick={move |event| _ = show_callers.emit(event)}
                >{ "Callers" }</button>
            </div>
            <div class="entries">
                if let Some(title) = &title { <h2>{ title.clone() }</h2> }
                <>
                    <Entries key={title.unwrap_or_default()} {of} here={here} />
                </>
            </div>
        </nav>
    }
}

#[derive(Clone, PartialEq)]
enum Here {
    Function(String),
    Line(String, u32),
}

impl Here {
    fn is(&self, entry: &ListEntry) -> bool {
        match self {
            Self::Function(name) => entry.name == *name && entry.detail != "prototype",
            Self::Line(path, line) => entry
                .location
                .as_ref()
                .is_some_and(|at| (&at.path, at.line) == (path, *line)),
        }
    }
}

#[derive(PartialEq, Properties)]
struct EntriesProps {
    of: ListOf,
    here: Here,
}

#[component]
fn Entries(EntriesProps { of, here }: &EntriesProps) -> Html {
    let (list, more) = use_list(
        of,
        if matches!(of, ListOf::Outline(_)) {
            300
        } else {
            60
        },
    );
    // Only an entry that can open needs to know where the reader is; the rest need not be drawn again.
    let entry = |entry: &ListEntry| html! { <Entry entry={entry.clone()} is_here={here.is(entry)} here={entry.has_callers.then(|| here.clone())} /> };
    match list {
        None => html! { <p class="hint">{ "Looking…" }</p> },
        Some(Err(problem)) => html! { <p class="hint">{ problem }</p> },
        Some(Ok(list)) if list.total == 0 => html! { <p class="hint">{ "None in this tree." }</p> },
        Some(Ok(list)) => html! {
            <>
                <ul>{ for list.entries.iter().map(entry) }</ul>
                { more_button(&list, more) }
            </>
        },
    }
}

#[derive(PartialEq, Properties)]
struct EntryProps {
    entry: ListEntry,
    is_here: bool,
    here: Option<Here>,
}

#[component]
fn Entry(
    EntryProps {
        entry,
        is_here,
        here,
    }: &EntryProps,
) -> Html {
    let (commands, is_open) = (use_commands(), use_state(|| false));
    let toggle = {
        let is_open = is_open.clone();
        move |_| is_open.set(!*is_open)
    };
    let onkeydown = {
        let is_open = is_open.setter();
        move |event: KeyboardEvent| match event.key().as_str() {
            "ArrowRight" => is_open.set(true),
            "ArrowLeft" => is_open.set(false),
            _ => {}
        }
    };
    let in_file = entry
        .location
        .as_ref()
        .map(|location| location.path.clone());
    let node = use_node_ref();
    use_effect_with((*is_here, node.clone()), |(is_here, node)| {
        if *is_here {
            node.cast().iter().for_each(browser::reveal);
        }
    });
    html! {
        <li>
            <div ref={node} class="entry" {onkeydown}>
                if entry.has_callers {
                    <button class="twisty" tabindex="-1" aria-expanded={is_open.to_string()} aria-label={format!("Callers of {}", entry.name)} onclick={toggle} />
                }
                <button class="target" aria-current={is_here.then_some("true")} title={in_file.clone()} onclick={commands.with(Change::Source(entry.location.clone()))}>
                    <code>{ entry.name.clone() }</code><span class="hint">{ entry.detail.clone() }</span>
                </button>
            </div>
            if let Some(here) = here.clone().filter(|_| *is_open) { <Entries of={ListOf::Callers { name: entry.name.clone(), in_file }} {here} /> }
        </li>
    }
}
