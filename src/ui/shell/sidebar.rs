//! The sidebar: what is open, how far the review has come, and the facets.

use yew::prelude::*;

use super::facets::FacetList;
use crate::model::Verdict;
use crate::protocol::{
    Edit, Gesture, ListOf, ListingInfo, Motion, Progress, Request, SEARCH_KEY, StoredReview,
    counted, grouped, in_bytes, is_archive_name,
};
use crate::site::Seed;
use crate::ui::action::{Action, Commands, Dialog};
use crate::ui::browser;
use crate::ui::library::PASTE;
use crate::ui::state::State;
use crate::ui::widgets::{Icon, Menu, MenuItem, icon_button, progress_bar};
use crate::view_state::Change;

pub fn sidebar(state: &State, commands: &Commands) -> Html {
    let workspace = &state.workspace;
    let is_unopened = |seed: &&Seed| {
        !is_archive_name(&seed.name)
            && workspace.listing(&seed.name).is_none()
            && !state.is_starting()
    };
    // The site's own come first, in their own order whichever arrived first.
    let seed_position = |key: &str| state.seeds.iter().position(|seed| seed.name == key);
    let mut listings: Vec<_> = workspace.listings.iter().collect();
    listings.sort_by_key(|listing| seed_position(&listing.key).unwrap_or(usize::MAX));
    let has_own = listings
        .last()
        .is_some_and(|listing| seed_position(&listing.key).is_none());
    let waiting = workspace
        .stored
        .iter()
        .filter(|review| !review.is_open && !state.is_starting());
    html! {
        <nav class="sidebar" aria-label="Listings and facets" onkeydown={browser::arrow_through_buttons}>
            <section>
                <h2>{ "Listings" }</h2>
                <ul>
                    <>{ for listings.iter().map(|info| listing(info, state, commands)) }</>
                    <>{ for state.seeds.iter().filter(is_unopened).map(|seed| unopened(seed, commands)) }</>
                    <>{ for waiting.map(|review| to_reopen(review, commands)) }</>
                </ul>
                if !has_own {
                    <button class="invitation" onclick={|_| _ = browser::click(browser::FILE_PICKER)}>
                        { "Drop or paste your own listing or source. It stays on this machine." }
                    </button>
                }
            </section>
            { source(state, commands) }
            { review(state, commands) }
            { for state.summary.facets.iter().map(|facet| html! { <FacetList key={facet.field.word()} facet={facet.clone()} /> }) }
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
    let label = match key.strip_prefix(SEARCH_KEY) {
        _ if !has_namesake || state.seeds.iter().any(|seed| seed.name == *key) => name.to_owned(),
        Some(query) => query.to_owned(),
        None if key.contains(name) => key.clone(),
        None => format!("{name} in {key}"),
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
    let close = key.clone();
    html! {
        <li key={key.clone()} class="item">
            <button class="pick" aria-current={(is_shown || is_earlier).then_some("true")} title={format!("{}\n{key}", info.title())} {onclick}>
                <code>{ label }</code>{ " " }
                if is_earlier && !key.ends_with("(earlier)") { <span class="badge">{ "earlier" }</span> }
                else if info.progress.has_begun() && !has_namesake { { progress_bar(info.progress) } }
                <span class="count">{ grouped(info.progress.total) }</span>
            </button>
            <span class="actions">
                if !is_shown && lens.listings.len() == 1 { { icon_button(Icon::Compare, format!("Compare with {name} as the earlier"), commands.with(Change::Against(Some(key.clone())))) } }
                if !is_shown { { icon_button(Icon::Plus, format!("Show {name} too"), together) } }
                else if lens.listings.len() > 1 { { icon_button(Icon::Minus, format!("Stop showing {name}"), together) } }
                { icon_button(Icon::Close, format!("Close {name}"), commands.on(move || Action::Close(close.clone()))) }
            </span>
        </li>
    }
}

fn unopened(seed: &Seed, commands: &Commands) -> Html {
    let name = seed.name.clone();
    html! {
        <li key={seed.name.clone()} class="item unopened">
            <button class="pick" title="Comes with this site. Click to open it." onclick={commands.on(move || Action::OpenSeed(name.clone()))}>
                <span>{ seed.name.clone() }</span><span class="count">{ in_bytes(seed.size) }</span>
            </button>
        </li>
    }
}

fn to_reopen(review: &StoredReview, commands: &Commands) -> Html {
    let step = match review.key.strip_prefix(SEARCH_KEY) {
        Some(query) => format!("open its source and search for {query}"),
        None if review.key.starts_with(PASTE) => "paste it again".to_owned(),
        None => format!("reopen {}", review.key),
    };
    html! {
        <li key={review.id.clone()} class="to-reopen">
            <code>{ review.title.clone() }</code>
            <span class="hint">
                { format!("{} / {} reviewed. ", grouped(review.progress.reviewed()), grouped(review.progress.total)) }
                if review.is_kept { <button class="link" onclick={commands.with(Request::ReopenKept)}>{ "Reopen" }</button> } else { { format!("To go on, {step}.") } }
            </span>
        </li>
    }
}

fn source(state: &State, commands: &Commands) -> Html {
    let tree = state.workspace.tree.as_ref();
    let others: Vec<_> = state
        .archives()
        .filter(|seed| tree.is_none_or(|tree| tree.name != seed.name))
        .collect();
    if tree.is_none() && others.is_empty() {
        return Html::default();
    }
    let skipped = Dialog::List {
        title: "Files that were skipped".to_owned(),
        of: ListOf::SkippedFiles,
    };
    html! {
        <section>
            <h2>{ "Source" }</h2>
            <ul>
                if let Some(tree) = tree {
                    <li class="item">
                        <button class="pick tree" title="Find a file (f)" onclick={commands.with(Dialog::FindFile)}>
                            <span>{ tree.name.clone() }</span><span class="count">{ counted(tree.files, "file") }</span>
                        </button>
                        <span class="actions">{ icon_button(Icon::Close, format!("Close {}", tree.name), commands.with(Request::CloseTree)) }</span>
                    </li>
                    <li class="hint facts" title={tree.notices.join("\n")}>
                        { format!("{}, {}", in_bytes(tree.bytes), if tree.is_settled { "analysed" } else { "analysing…" }) }
                        if tree.skipped > 0 { <button class="link" onclick={commands.with(skipped)}>{ format!("{} skipped", grouped(tree.skipped)) }</button> }
                    </li>
                }
                <>{ for others.into_iter().map(|seed| unopened(seed, commands)) }</>
            </ul>
        </section>
    }
}

fn review(state: &State, commands: &Commands) -> Html {
    let shown = state.shown();
    if shown.is_empty() {
        return Html::default();
    }
    let progress = shown
        .iter()
        .fold(Progress::default(), |sum, listing| sum + listing.progress);
    let count = counted(state.summary.shown, "shown line");
    let mark_all = |verdict: Verdict| {
        MenuItem::new(
            format!("Mark {count} {}", verdict.word()),
            "",
            commands.with(Edit::MarkShown(Some(verdict))),
        )
    };
    let next = {
        let commands = commands.clone();
        Callback::from(move |()| {
            commands.emit(Gesture::Move {
                motion: Motion::NextUnreviewed,
                extend: false,
            });
            browser::focus(browser::RESULTS);
        })
    };
    let mut items = vec![MenuItem::new("Next unreviewed", "]", next)];
    items.extend(Verdict::ALL.iter().copied().map(mark_all));
    items[1].starts_group = true;
    items.push(MenuItem::new(
        format!("Clear {count}"),
        "",
        commands.with(Edit::MarkShown(None)),
    ));
    items.extend(
        state
            .workspace
            .can_undo
            .then(|| MenuItem::new("Undo", "u", commands.with(Edit::Undo)).apart()),
    );
    items.extend(
        state
            .workspace
            .can_redo
            .then(|| MenuItem::new("Redo", "U", commands.with(Edit::Redo))),
    );
    html! {
        <section class="review">
            <h2>{ "Review" }<span class="count">{ format!("{} / {}", grouped(progress.reviewed()), grouped(progress.total)) }</span></h2>
            <div class="facts">{ progress_bar(progress) }<Menu label="Mark" {items} /></div>
            if let [only] = shown[..] {
                if only.has_review || only.is_kept {
                    <label class="facts" title="Marks save themselves without the code. Other pages of this site's owner can read what is kept.">
                        <input type="checkbox" checked={only.is_kept} onchange={commands.with(Request::Keep { key: only.key.clone(), keep: !only.is_kept })} />
                        { "Keep the code in this browser" }
                    </label>
                }
            }
        </section>
    }
}
