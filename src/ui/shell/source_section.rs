//! The sidebar's part on trees: the open one, the one before it, and those that a click would open.

use yew::prelude::*;

use crate::page::{Action, Dialog, RememberedTree, Seed, State};
use crate::protocol::{ListingKey, Request, TreeInfo, TreeKey};
use crate::ui::browser;
use crate::ui::commands::Commands;
use crate::ui::widgets::{Icon, icon_button};
use crate::view_state::Change;
use crate::wording::{counted, grouped, in_bytes};

pub fn source_section(state: &State, commands: &Commands) -> Html {
    let tree = state.workspace.tree.as_ref();
    let others: Vec<_> = state
        .archives()
        .filter(|seed| tree.is_none_or(|tree| tree.key != TreeKey::Site(seed.name.clone())))
        .collect();
    let is_open = |it: &&RememberedTree| state.open_tree() == Some(TreeKey::Local(it.name.clone()));
    let closed = state.remembered.iter().filter(|it| !is_open(it));
    if tree.is_none() && others.is_empty() && state.remembered.is_empty() {
        return Html::default();
    }
    let close = commands.with(Request::CloseTree);
    html! {
        <section class="trees">
            <h2>{ "Source" }</h2>
            <ul>
                if let Some(tree) = tree {
                    <li class="item">
                        <button class="pick tree" title="Find a file (f)" onclick={commands.with(Dialog::FindFile)}>
                            <span>{ tree.name.clone() }</span>
                            { for tree.published_bytes.and(tree.revision.as_deref()).map(revision) }
                            <span class="count">{ counted(tree.files, "file") }</span>
                        </button>
                        <span class="actions">
                            if state.can_reread() {
                                { icon_button(Icon::Reread, "Read changed files (R)", commands.on(|| Action::Reread)) }
                            }
                            { icon_button(Icon::Close, format!("Close {}", tree.name), close) }
                        </span>
                    </li>
                    <li class="hint facts" title={tree.notices.join("\n")}>
                        { in_bytes(tree.bytes) }
                        if let Some(bytes) = tree.published_bytes {
                            { ", fetched as needed" }
                            <button class="link" onclick={commands.with(Request::KeepTreeOffline)}>
                                { format!("Keep offline ({})", in_bytes(bytes)) }
                            </button>
                        } else {
                            { if tree.is_settled { ", analysed" } else { ", analysing…" } }
                        }
                        { keeping(tree, state, commands) }
                        if tree.skipped > 0 {
                            <button class="link" onclick={commands.with(Dialog::SkippedFiles)}>
                                { format!("{} skipped", grouped(tree.skipped)) }
                            </button>
                        }
                        for caveat in &tree.caveats {
                            <button
                                class="link" title={caveat.sentence.clone()}
                                onclick={commands.with(Dialog::SkippedFiles)}
                            >{ caveat.label.clone() }</button>
                        }
                    </li>
                }
                if let Some(name) = &state.workspace.earlier_tree { { earlier_tree(name, state, commands) } }
                <>{ for closed.map(|it| remembered(it, commands)) }</>
                <>{ for others.into_iter().map(|seed| unopened(seed, state, commands)) }</>
            </ul>
        </section>
    }
}

/// A click compares the shown search with the same search of this tree.
fn earlier_tree(name: &str, state: &State, commands: &Commands) -> Html {
    let shown = state
        .view
        .lens
        .only()
        .and_then(|key| state.workspace.listing(key));
    let query = shown
        .filter(|it| it.has_source)
        .and_then(|it| it.key.query())
        .map(str::to_owned);
    let title = match &query {
        Some(query) => format!("Compare {query} in both trees"),
        None => "Show a search of the open tree to compare it with this one".to_owned(),
    };
    let onclick = query.map(|query| {
        let commands = commands.clone();
        Callback::from(move |_| {
            commands.emit(Request::SearchEarlier(query.clone()));
            commands.emit(Change::Against(Some(ListingKey::EarlierSearch(
                query.clone(),
            ))));
            commands.emit(Action::Sidebar(false));
        })
    });
    html! {
        <li class="item">
            <button class="pick earlier-tree" {title} disabled={onclick.is_none()} {onclick}>
                <span>{ format!("Compare with {name}") }</span>
            </button>
            <span class="actions">
                { icon_button(Icon::Close, "Close the earlier tree", commands.with(Request::CloseEarlierTree)) }
            </span>
        </li>
    }
}

pub fn unopened(seed: &Seed, state: &State, commands: &Commands) -> Html {
    let name = seed.name.clone();
    let onclick = commands.on(move || Action::OpenSeed(name.clone()));
    html! {
        <li key={seed.name.clone()} class="item unopened">
            <button class="pick" title="Comes with this site. Click to open it." {onclick}>
                if let Some(closed) = state.closed_seeds.get(&ListingKey::file(&seed.name)) {
                    <code>{ closed.name.clone() }</code><span class="count">{ grouped(closed.lines) }</span>
                } else {
                    <span>{ seed.name.clone() }</span>{ for seed.revision().map(revision) }
                    <span class="count">{ in_bytes(seed.size) }</span>
                }
            </button>
        </li>
    }
}

fn revision(commit: &str) -> Html {
    const SHOWN_DIGITS: usize = 7;
    let short: String = commit.chars().take(SHOWN_DIGITS).collect();
    html! { <span class="badge" title={format!("Commit {commit}")}>{ short }</span> }
}

/// A folder whose handle is remembered needs no copy to come back.
fn keeping(tree: &TreeInfo, state: &State, commands: &Commands) -> Html {
    let stored = state
        .remembered_tree(&tree.name)
        .map(|it| it.kept_bytes.is_some());
    let is_kept = stored == Some(true);
    let title = format!(
        "It then opens by itself next time. {} can read what is kept.",
        browser::storage_readers()
    );
    let toggle = commands.on(move || Action::KeepTree(!is_kept));
    html! {
        if matches!(tree.key, TreeKey::Local(_)) && stored != Some(false) {
            if is_kept {
                <span>{ "kept in this browser" }</span><button class="link" onclick={toggle}>{ "Erase" }</button>
            } else {
                <button class="link" {title} onclick={toggle}>{ "Keep this tree" }</button>
            }
        }
    }
}

fn remembered(tree: &RememberedTree, commands: &Commands) -> Html {
    let name = tree.name.clone();
    let onclick = commands.on(move || Action::Reopen(name.clone()));
    html! {
        <li key={format!("remembered {}", tree.name)} class="item unopened">
            <button class="pick" title="Click to open it again" {onclick}>
                <span>{ tree.name.clone() }</span>
                <span class="count">{ tree.kept_bytes.map_or("folder".to_owned(), in_bytes) }</span>
            </button>
        </li>
    }
}
