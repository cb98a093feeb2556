//! The sidebar: what is open, how far the review has come, and the facets.

use std::rc::Rc;

use web_sys::Element;
use yew::prelude::*;

use super::facets::FacetList;
use super::files::Files;
use super::review_section::review_section;
use super::source_section::{source_section, unopened};
use crate::page::{Action, Seed, State};
use crate::protocol::{Facet, ListingInfo, ListingKey, PutAway, Request, StoredReview};
use crate::ui::browser;
use crate::ui::commands::Commands;
use crate::ui::widgets::{Icon, icon, icon_button, progress_bar};
use crate::view_state::Change;
use crate::wording::grouped;

pub fn sidebar(state: &State, commands: &Commands) -> Html {
    let workspace = &state.workspace;
    let is_unopened = |seed: &&Seed| {
        !seed.is_tree()
            && workspace.listing(&ListingKey::file(&seed.name)).is_none()
            && !state.is_starting()
    };
    // The site's own come first, in their own order whichever arrived first.
    let mut listings: Vec<_> = state.listings().collect();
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
    let files = workspace.tree.as_ref().map(|tree| {
        let current = state.source().map(|at| at.path);
        html! { <Files key={tree.serial} is_shown={state.shows_files()} {current} revealed={state.revealed.clone()} /> }
    });
    html! {
        <nav class="sidebar" aria-label="Listings and facets" onkeydown={browser::arrow_through_buttons}>
            <section class="listings">
                <h2>{ "Listings" }</h2>
                <Scrolled shown={state.view.lens.listings.clone()} count={listings.len()}>
                    <>{ for listings.iter().map(|info| listing(info, state, commands)) }</>
                    <>{ for workspace.put_away.iter().map(|it| put_away(it, commands)) }</>
                    <>{ for state.seeds.iter().filter(is_unopened).map(|seed| unopened(seed, state, commands)) }</>
                    <>{ for waiting.map(|review| to_reopen(review, commands)) }</>
                </Scrolled>
                if !has_own && workspace.tree.is_none() {
                    <button class="invitation" onclick={|_| _ = browser::click(browser::FILE_PICKER)}>
                        { "Drop or paste your own listing or source. It stays on this machine." }
                    </button>
                }
            </section>
            { source_section(state, commands) }
            if workspace.tree.is_some() { { sides(state, commands) } }
            if !state.shows_files() {
                <div class="side">
                    { review_section(state, commands) }
                    <>{ for state.summary.facets.iter().map(facet) }</>
                </div>
            }
            <>{ for files }</>
        </nav>
    }
}

fn sides(state: &State, commands: &Commands) -> Html {
    html! {
        <div class="sides">
            <button
                aria-pressed={(!state.shows_files()).to_string()} disabled={state.view.lens.listings.is_empty()}
                onclick={commands.on(|| Action::Facets)}
            >{ "Facets" }</button>
            <button
                aria-pressed={state.shows_files().to_string()} title="Browse the tree (F)"
                onclick={commands.on(|| Action::Files(None))}
            >{ "Files" }</button>
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct ScrolledProps {
    shown: Vec<ListingKey>,
    count: usize,
    children: Html,
}

/// The list scrolls by itself, so that the facets stay in view, and follows what is shown.
#[component]
fn Scrolled(
    ScrolledProps {
        shown,
        count,
        children,
    }: &ScrolledProps,
) -> Html {
    let node = use_node_ref();
    use_effect_with((shown.clone(), *count, node.clone()), |(.., node)| {
        let current = node
            .cast::<Element>()
            .and_then(|list| list.query_selector("[aria-current]").ok()?);
        current.inspect(browser::reveal);
    });
    html! { <ul ref={node}>{ children.clone() }</ul> }
}

fn listing(info: &ListingInfo, state: &State, commands: &Commands) -> Html {
    let (lens, key, name) = (&state.view.lens, &info.key, info.caption());
    let (is_shown, is_earlier) = (
        lens.listings.contains(key),
        lens.against.as_ref() == Some(key),
    );
    let has_namesake = state
        .workspace
        .listings
        .iter()
        .any(|other| other.key != *key && other.caption() == name);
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
    let (is_pinned, pinned) = (state.pinned.contains(key), key.clone());
    let pin = commands.on(move || Action::Pin(pinned.clone(), !is_pinned));
    html! {
        <li key={key.to_string()} class="item">
            <button
                class="pick" aria-current={(is_shown || is_earlier).then_some("true")}
                title={format!("{}\n{key}", info.title())} {onclick}
            >
                <code>{ label }</code>{ " " }
                if is_pinned { { icon(Icon::Pin) } }
                if let Some(badge) = badge {
                    { badge }
                } else if info.coverage.has_begun() && !has_namesake {
                    { progress_bar(info.coverage) }
                }
                <span class="count">{ grouped(info.coverage.total()) }</span>
            </button>
            <span class="actions">
                if key.is_search() && !info.has_review {
                    { icon_button(Icon::Pin, format!("{} {name}", if is_pinned { "Unpin" } else { "Pin" }), pin) }
                }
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

fn to_reopen(review: &StoredReview, commands: &Commands) -> Html {
    let step = match &review.key {
        ListingKey::Search(query) | ListingKey::EarlierSearch(query) => {
            let source = review.place.as_deref().unwrap_or("its source");
            format!("open {source} and search for {query}")
        }
        ListingKey::Marked => format!("open {}", review.place.as_deref().unwrap_or("its source")),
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
