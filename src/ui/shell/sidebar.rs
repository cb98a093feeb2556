//! The sidebar: what is open, how far the review has come, and the facets.

use std::rc::Rc;

use yew::prelude::*;

use super::facets::FacetList;
use super::review_section::review_section;
use crate::page::{Action, Dialog, Seed, State};
use crate::protocol::{Facet, ListingInfo, ListingKey, PutAway, Request, StoredReview, TreeKey};
use crate::ui::browser;
use crate::ui::commands::Commands;
use crate::ui::widgets::{Icon, icon_button, progress_bar};
use crate::view_state::Change;
use crate::wording::{counted, grouped, in_bytes};

pub fn sidebar(state: &State, commands: &Commands) -> Html {
    let workspace = &state.workspace;
    let is_unopened = |seed: &&Seed| {
        !seed.is_tree()
            && workspace.listing(&ListingKey::file(&seed.name)).is_none()
            && !state.is_starting()
    };
    // The site's own come first, in their own order whichever arrived first.
    let mut listings: Vec<_> = workspace.listings.iter().collect();
    listings.sort_by_key(|listing| state.seed_position(&listing.key).unwrap_or(usize::MAX));
    let has_own = listings
        .last()
        .is_some_and(|listing| state.seed_position(&listing.key).is_none());
    let waiting = workspace.stored.iter().filter(|review| {
        let is_put_away = workspace.put_away.iter().any(|it| it.key == review.key);
        !review.is_open
            && !is_put_away
            && (review.has_review || review.is_kept)
            && !state.is_starting()
    });
    let facet =
        |facet: &Rc<Facet>| html! { <FacetList key={facet.field.word()} facet={facet.clone()} /> };
    html! {
        <nav class="sidebar" aria-label="Listings and facets" onkeydown={browser::arrow_through_buttons}>
            <section>
                <h2>{ "Listings" }</h2>
                <ul>
                    <>{ for listings.iter().map(|info| listing(info, state, commands)) }</>
                    <>{ for workspace.put_away.iter().map(|it| put_away(it, commands)) }</>
                    <>{ for state.seeds.iter().filter(is_unopened).map(|seed| unopened(seed, state, commands)) }</>
                    <>{ for waiting.map(|review| to_reopen(review, commands)) }</>
                </ul>
                if !has_own {
                    <button class="invitation" onclick={|_| _ = browser::click(browser::FILE_PICKER)}>
                        { "Drop or paste your own listing or source. It stays on this machine." }
                    </button>
                }
            </section>
            { source(state, commands) }
            { review_section(state, commands) }
            <>{ for state.summary.facets.iter().map(facet) }</>
        </nav>
    }
}

fn listing(info: &ListingInfo, state: &State, commands: &Commands) -> Html {
    let (lens, key, name) = (&state.view.lens, &info.key, info.name());
    let (is_shown, is_earlier) = (
        lens.listings.contains(key),
        lens.against.as_ref() == Some(key),
    );
    let has_namesake = state
        .workspace
        .listings
        .iter()
        .any(|other| other.key != *key && other.name() == name);
    let label = match (key, key.label()) {
        _ if !has_namesake || state.seed_position(key).is_some() => name.clone(),
        (ListingKey::Search(query) | ListingKey::EarlierSearch(query), _) => query.clone(),
        (_, label) if label.contains(&name) => label,
        (_, label) => format!("{name} in {label}"),
    };
    // A search of another tree than the open one is told by that tree's name, if the name tells.
    let open = state.workspace.tree.as_ref().map(|tree| &tree.name);
    let found_in =
        (info.tree.as_ref().map(|tree| &tree.name)).filter(|_| key.is_search() && !info.has_source);
    let badge = match found_in {
        Some(name) if Some(name) != open && open.is_some() && !is_earlier => {
            Some(html! { <span class="badge origin">{ name.clone() }</span> })
        }
        _ => (is_earlier
            || matches!(key, ListingKey::EarlierSearch(_))
            || found_in.and(open).is_some())
        .then(|| html! { <span class="badge">{ "earlier" }</span> }),
    };
    let together = commands.with(Change::Together(key.clone()));
    let onclick = {
        let (alone, commands) = (Change::Listing(key.clone()), commands.clone());
        let together = together.clone();
        move |event: MouseEvent| {
            if event.ctrl_key() || event.meta_key() || event.shift_key() {
                return together.emit(event);
            }
            commands.emit(alone.clone());
            commands.emit(Action::Sidebar(false));
        }
    };
    let compare = commands.with(Change::Against(Some(key.clone())));
    let close = key.clone();
    html! {
        <li key={key.to_string()} class="item">
            <button
                class="pick" aria-current={(is_shown || is_earlier).then_some("true")}
                title={format!("{}\n{key}", info.title())} {onclick}
            >
                <code>{ label }</code>{ " " }
                if let Some(badge) = badge {
                    { badge }
                } else if info.coverage.has_begun() && !has_namesake {
                    { progress_bar(info.coverage) }
                }
                <span class="count">{ grouped(info.coverage.total()) }</span>
            </button>
            <span class="actions">
                if !is_shown && lens.listings.len() == 1 {
                    { icon_button(Icon::Compare, format!("Compare with {name} as the earlier"), compare) }
                }
                if !is_shown {
                    { icon_button(Icon::Plus, format!("Show {name} too"), together) }
                } else if lens.listings.len() > 1 {
                    { icon_button(Icon::Minus, format!("Stop showing {name}"), together) }
                }
                { icon_button(Icon::Close, format!("Close {name}"), commands.on(move || Action::Close(close.clone()))) }
            </span>
        </li>
    }
}

fn put_away(PutAway { key, lines }: &PutAway, commands: &Commands) -> Html {
    let title = "Put away to make room. Click to search again; its marks come back.";
    html! {
        <li key={key.to_string()} class="item unopened">
            <button class="pick" {title} onclick={commands.with(Change::Listing(key.clone()))}>
                <code>{ key.label() }</code><span class="count">{ grouped(*lines) }</span>
            </button>
        </li>
    }
}

fn unopened(seed: &Seed, state: &State, commands: &Commands) -> Html {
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

fn to_reopen(review: &StoredReview, commands: &Commands) -> Html {
    let step = match &review.key {
        ListingKey::Search(query) | ListingKey::EarlierSearch(query) => {
            let source = review.place.as_deref().unwrap_or("its source");
            format!("open {source} and search for {query}")
        }
        ListingKey::Paste(_) => "paste it again".to_owned(),
        ListingKey::SharedLink => "follow its link again".to_owned(),
        ListingKey::File(name) => format!("reopen {name}"),
    };
    html! {
        <li key={review.id.0} class="to-reopen">
            <code>{ review.title.clone() }</code>
            <span class="hint">
                { format!("{} / {} reviewed. ", grouped(review.coverage.reviewed()), grouped(review.coverage.total())) }
                if review.is_kept {
                    <button class="link" onclick={commands.with(Request::ReopenKept)}>{ "Reopen" }</button>
                } else {
                    { format!("To go on, {step}.") }
                }
            </span>
        </li>
    }
}

fn source(state: &State, commands: &Commands) -> Html {
    let tree = state.workspace.tree.as_ref();
    let others: Vec<_> = state
        .archives()
        .filter(|seed| tree.is_none_or(|tree| tree.key != TreeKey::Site(seed.name.clone())))
        .collect();
    if tree.is_none() && others.is_empty() {
        return Html::default();
    }
    let close = commands.with(Request::CloseTree);
    html! {
        <section>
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
